//! Removes the markup that came along when a quote was copied from a page's source.

use std::ops::Range;

const INLINE_TAGS: [&str; 14] =
    ["a", "b", "strong", "i", "em", "code", "kbd", "span", "sub", "sup", "br", "p", "ul", "li"];

/// `text` must have single spaces between its words.
pub(super) fn strip(text: &str) -> String {
    let text = without_tags(&without_link_targets(text.trim_start_matches("> ")));
    without_emphasis(&without_list_markers(&htmlize::unescape(text))).replace(". . .", "...")
}

/// Finds the bracket that closes the one that `text` starts with.
pub(super) fn closing(text: &str, open: char, close: char) -> Option<usize> {
    let mut depth = 0;
    let closes = |&(_, character): &(usize, char)| {
        depth += i32::from(character == open) - i32::from(character == close);
        depth == 0
    };
    text.char_indices().find(closes).map(|(at, _)| at)
}

fn without_link_targets(mut rest: &str) -> String {
    let mut plain = String::with_capacity(rest.len());
    while let Some(open) = rest.find('[') {
        let (before, bracket) = rest.split_at(open);
        let link = closing(bracket, '[', ']').and_then(|end| {
            let target = &bracket[end + 1..];
            let is_address = |&end: &usize| !target[..end].contains(' ') || target[..end].ends_with('"');
            let length = match target.chars().next()? {
                '(' => closing(target, '(', ')').filter(is_address)?,
                // `a["x"]["y"]` is code.
                '[' if !before.ends_with(char::is_alphanumeric) => closing(target, '[', ']')?,
                _ => return None,
            };
            Some((&bracket[1..end], &target[length + 1..]))
        });
        let (label, after) = link.unwrap_or_else(|| bracket.split_at(1));
        plain.extend([before, label]);
        rest = after;
    }
    plain + rest
}

/// Removes inline HTML tags. Any other `<name>` is a placeholder, and stays.
fn without_tags(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or_default();
        match tag.trim_start_matches('/').split([' ', '/']).next().unwrap_or_default() {
            "sup" if tag == "sup" => plain.extend(["^", after]),
            "br" | "p" | "li" => plain.extend([" ", after]),
            "http:" | "https:" => plain.extend([tag, after]),
            name if INLINE_TAGS.contains(&name) && (!tag.contains(' ') || tag.contains('"')) => plain.push_str(after),
            _ => plain.extend(["<", piece]),
        }
    }
    plain
}

/// Removes emphasis marks. Only those that come in pairs are removed, so `_meta` and `a * b` stay.
fn without_emphasis(text: &str) -> String {
    let (mut open, mut paired) = (Vec::<Range<usize>>::new(), Vec::new());
    let (mut end, mut in_code) = (0, false);
    for start in memchr::memchr3_iter(b'*', b'_', b'`', text.as_bytes()) {
        let mark = &text[start..=start];
        in_code ^= mark == "`";
        if in_code || mark == "`" || start < end {
            continue;
        }
        end = text.len() - text[start..].trim_start_matches(mark).len();
        let (before, after) = (text[..start].chars().next_back(), text[end..].chars().next());
        let is_attached = |inner: Option<char>, outer: Option<char>| {
            inner.is_some_and(|inner| !inner.is_whitespace()) && !outer.is_some_and(char::is_alphanumeric)
        };
        match open.iter().rposition(|opener| text[opener.clone()] == text[start..end]) {
            Some(at) if is_attached(before, after) => {
                paired.extend(open.drain(at..).take(1).chain(std::iter::once(start..end)))
            }
            _ if is_attached(after, before) => open.push(start..end),
            _ => {}
        }
    }
    paired.sort_by_key(|marks| marks.start);
    let kept = [0].into_iter().chain(paired.iter().flat_map(|marks| [marks.start, marks.end])).chain([text.len()]);
    kept.collect::<Vec<_>>().chunks(2).map(|part| &text[part[0]..part[1]]).collect()
}

/// Gives the bullet character of a list marker, or `1` for a number.
fn marker_kind(word: &str) -> Option<char> {
    match word.strip_suffix('.') {
        Some(number) if number.len() <= 2 && number.parse::<u8>().is_ok() => Some('1'),
        None if matches!(word, "-" | "*" | "o") => word.chars().next(),
        _ => None,
    }
}

/// Removes the markers of a list that was run into one line. A list starts the text or follows a colon.
fn without_list_markers(text: &str) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let mut list = None;
    let mut number = 0;
    let is_text = |&(at, word): &(usize, &&str)| {
        let (Some(kind), Some(_next)) = (marker_kind(word), words.get(at + 1)) else { return true };
        let written = word.trim_end_matches('.').parse().unwrap_or(0);
        let is_marker = at == 0
            || words[at - 1].trim_end_matches('*').ends_with(':')
            || (list == Some(kind) && (kind != '1' || written == number + 1));
        if is_marker {
            (list, number) = (Some(kind), written);
        }
        !is_marker
    };
    words.iter().enumerate().filter(is_text).map(|(_, word)| *word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_goes_and_signs_that_are_text_stay() {
        for (quote, plain) in [
            ("> It **MUST** use [`a`](https://a.example) &amp; <b>b</b>", "It MUST use `a` & b"),
            ("It MUST: - wait - retry", "It MUST: wait retry"),
            ("Send _meta, <token> and a * b - 1", "Send _meta, <token> and a * b - 1"),
        ] {
            assert_eq!(super::strip(quote), plain);
        }
    }
}
