//! Splits a paragraph into sentences.

use std::ops::Range;

const ABBREVIATIONS: [&str; 9] = ["e.g", "i.e", "vs", "cf", "viz", "approx", "incl", "resp", "sec"];

/// How many bytes a parenthesis may run for before it counts as never closed.
const LONGEST_ASIDE: usize = 600;

pub(crate) fn split(text: &str) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(next(text, 0), |last| next(text, last.end))
}

/// Finds the first sentence that starts at or after the byte `from`.
pub(crate) fn next(text: &str, from: usize) -> Option<Range<usize>> {
    let rest = text[from..].trim_start();
    let start = text.len() - rest.len();
    if rest.is_empty() { None } else { Some(start..start + rest[..first_end(rest)].trim_end().len()) }
}

fn first_end(text: &str) -> usize {
    let stops = memchr::memchr3_iter(b'.', b'?', b'!', text.as_bytes());
    let mut ends = stops.filter_map(|stop| {
        let after = text[stop + 1..].trim_start_matches([')', '"', '\'', '”', '’', '*', '_', ']']);
        let end = text.len() - after.len();
        (after.starts_with(char::is_whitespace) && is_full_stop(text, stop, after) && !is_in_aside(text, end))
            .then_some(end)
    });
    ends.next().unwrap_or(text.len())
}

fn is_full_stop(text: &str, stop: usize, after: &str) -> bool {
    let last_word = text[..stop].rsplit(|c: char| c.is_whitespace() || c == '(').next().unwrap_or_default();
    let capital_follows = after.trim_start().starts_with(char::is_uppercase);
    // A sentence may start in lower case, with a name from the protocol, but only after a plain full stop.
    let plain = text.as_bytes()[stop] == b'.'
        && last_word != "etc"
        && last_word.ends_with(|last: char| last != '.')
        && text[stop + 1..].starts_with(char::is_whitespace);
    let numbers_an_item = stop == last_word.len() && last_word.bytes().all(|byte| byte.is_ascii_digit());
    (plain || capital_follows) && !numbers_an_item && !ABBREVIATIONS.iter().any(|a| a.eq_ignore_ascii_case(last_word))
}

fn is_in_aside(text: &str, at: usize) -> bool {
    let bytes = text.as_bytes();
    let behind = &bytes[at.saturating_sub(LONGEST_ASIDE)..at];
    let ahead = &bytes[at..bytes.len().min(at + LONGEST_ASIDE)];
    memchr::memrchr2(b'(', b')', behind).is_some_and(|last| behind[last] == b'(')
        && memchr::memchr2(b'(', b')', ahead).is_some_and(|next| ahead[next] == b')')
}

#[cfg(test)]
mod tests {
    #[test]
    fn splits_at_full_stops_only() {
        let text = "Use a key (e.g. one. Or two), i.e. any. ttl is 1.5 s, etc. at most. Why? So ?= works";
        let sentences: Vec<_> = super::split(text).map(|span| &text[span]).collect();
        assert_eq!(
            sentences,
            ["Use a key (e.g. one. Or two), i.e. any.", "ttl is 1.5 s, etc. at most.", "Why?", "So ?= works"]
        );
    }
}
