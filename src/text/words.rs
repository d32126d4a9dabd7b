//! Text as the words that "word for word" compares.
//!
//! In the normal form each word is followed by one space. Letter case and punctuation are gone. Keywords keep their
//! capitals, and one with a NOT is a single word (`MUST_NOT`), so that no quote can part the two. A number keeps its
//! sign and separators, and an operator is a word.

use std::ops::Range;

use super::keyword::Keyword;

pub(crate) fn normal(text: &str) -> String {
    let mut normal = String::with_capacity(text.len() + 1);
    append_normal(text, &mut normal);
    normal
}

pub(crate) fn append_normal(text: &str, normal: &mut String) {
    scan(text, normal, |_| {});
}

pub(crate) fn split(normal: &str) -> std::str::SplitAsciiWhitespace<'_> {
    normal.split_ascii_whitespace()
}

/// Where each word of the normal form stands in `text`.
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    scan(text, &mut String::with_capacity(text.len() + 1), |span| spans.push(span));
    spans
}

/// A word that says nothing about what a sentence is about.
#[rustfmt::skip]
pub(crate) fn is_filler(word: &str) -> bool {
    matches!(word,
        "a" | "an" | "the" | "of" | "to" | "in" | "on" | "for" | "and" | "or" | "is" | "are" | "be" | "it" | "its"
        | "that" | "this" | "these" | "as" | "by" | "with" | "at" | "from" | "e" | "g" | "i" | "s" | "such" | "any"
        | "their" | "see")
}

/// A number or an operator.
pub(crate) fn is_quantity(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_alphabetic())
}

fn scan(text: &str, normal: &mut String, mut found: impl FnMut(Range<usize>)) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let length = match byte {
            b' ' | b',' | b'.' | b'"' | b':' | b'\n' => None,
            _ if byte.is_ascii_alphanumeric() => Some(word(text, at, normal)),
            _ => other(text, at, normal),
        };
        match length {
            Some(length) => {
                normal.push(' ');
                found(at..at + length);
                at += length;
            }
            None => at = text.ceil_char_boundary(at + 1),
        }
    }
}

/// Appends the word that starts at `start`, and returns its length in `text`.
fn word(text: &str, start: usize, normal: &mut String) -> usize {
    let rest = &text[start..];
    let run = rest.bytes().position(|byte| !byte.is_ascii_alphanumeric()).unwrap_or(rest.len());
    if run >= 3
        && rest.as_bytes()[1].is_ascii_uppercase()
        && let Some(length) = keyword(text, start, run, normal)
    {
        return length;
    }
    let from = normal.len();
    normal.push_str(&rest[..run]);
    normal[from..].make_ascii_lowercase();
    if rest.as_bytes().get(run).is_none_or(|&next| next == b' ') {
        return run;
    }
    let mut characters = rest[run..].char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        let next = characters.peek().map_or(' ', |&(_, next)| next);
        let between_digits = next.is_ascii_digit() && normal.ends_with(|last: char| last.is_ascii_digit());
        match character {
            '.' | ',' | '/' | ':' | '-' if between_digits => normal.push(character),
            '–' | '−' | '‑' if between_digits => normal.push('-'),
            '\'' | '’' if next.is_alphabetic() => {}
            '\u{ad}' => {}
            _ if is_letter(character) => normal.extend(character.to_lowercase()),
            _ => return run + at,
        }
    }
    rest.len()
}

fn keyword(text: &str, start: usize, run: usize, normal: &mut String) -> Option<usize> {
    let (before, first, after) = (&text[..start], &text[start..start + run], &text[start + run..]);
    let partner = match first {
        "MUST" | "SHALL" | "SHOULD" => "NOT",
        "NOT" => "RECOMMENDED",
        _ => Keyword::parse(first).map(|_| "")?,
    };
    // `MISSING_REQUIRED_FIELD` is a name, while `_MUST_` is emphasis.
    let goes_on = |rest: &str| rest.trim_start_matches('_').starts_with(char::is_alphanumeric);
    if before.trim_end_matches('_').ends_with(char::is_alphanumeric) || goes_on(after) {
        return None;
    }
    let next = after.trim_start_matches(|gap: char| gap.is_whitespace() || "*_`".contains(gap));
    match next.strip_prefix(partner).filter(|rest| !partner.is_empty() && !goes_on(rest)) {
        Some(rest) => {
            normal.extend([first, "_", partner]);
            Some(text.len() - start - rest.len())
        }
        None if first == "NOT" => None,
        None => {
            normal.push_str(first);
            Some(run)
        }
    }
}

/// Appends what starts with anything but an ASCII letter or digit, unless it is punctuation.
fn other(text: &str, start: usize, normal: &mut String) -> Option<usize> {
    let (before, rest) = text.split_at(start);
    let character = rest.chars().next()?;
    let after = &rest[character.len_utf8()..];
    let digit_first = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    let mut operator = |spelling: &str, length: usize| {
        normal.push_str(spelling);
        Some(length)
    };
    match character {
        '-' | '−' | '–' if digit_first(after) && !before.ends_with(|c: char| c.is_alphanumeric() || c == '-') => {
            normal.push('-');
            Some(character.len_utf8() + word(text, text.len() - after.len(), normal))
        }
        '-' | '*' | '/' if is_between_operands(before, after) => operator(&rest[..1], 1),
        '−' => operator("-", character.len_utf8()),
        // An arrow is punctuation.
        '>' if before.ends_with('-') => None,
        '<' | '>' | '!' | '=' if after.starts_with('=') => operator(&rest[..2], 2),
        '&' | '|' if after.starts_with(character) => operator(&rest[..2], 2),
        '!' if after.starts_with(char::is_alphabetic) && !before.ends_with(char::is_alphanumeric) => operator("!", 1),
        '<' | '>' | '=' | '+' | '^' | '%' => operator(&rest[..1], 1),
        '≤' => operator("<=", character.len_utf8()),
        '≥' => operator(">=", character.len_utf8()),
        '≠' => operator("!=", character.len_utf8()),
        _ if character.is_ascii() => None,
        _ if is_letter(character) => Some(word(text, start, normal)),
        _ if character.is_alphanumeric() || is_symbol(character) => {
            operator(&rest[..character.len_utf8()], character.len_utf8())
        }
        _ => None,
    }
}

/// `n - 1`, `2 * n` and `2*3` are arithmetic; elsewhere these signs are punctuation or markup.
fn is_between_operands(before: &str, after: &str) -> bool {
    let digit = |character: char| character.is_ascii_digit();
    let spaced = before.strip_suffix(' ').zip(after.strip_prefix(' '));
    spaced.is_some_and(|(left, right)| {
        left.ends_with(char::is_alphanumeric)
            && right.starts_with(char::is_alphanumeric)
            && (left.ends_with(digit) || right.starts_with(digit))
    }) || (before.ends_with(digit) && after.starts_with(digit))
}

/// Scripts that put no space between words are compared character by character.
fn is_letter(character: char) -> bool {
    let combining = ('\u{300}'..='\u{36f}').contains(&character);
    combining || (character.is_alphanumeric() && !('\u{2e80}'..='\u{9fff}').contains(&character))
}

/// Mathematical signs, currencies, ticks and crosses.
fn is_symbol(character: char) -> bool {
    matches!(character, '±' | '×' | '÷' | '¬' | '£' | '¥' | '€' | '\u{2200}'..='\u{22ff}' | '\u{2705}' | '\u{2713}'..='\u{2718}' | '\u{274c}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_carries_meaning() {
        for (text, expected) in [
            ("It **MUST** _NOT_ send `a/b`.", "it MUST_NOT send a b "),
            ("must not, Must, MUST, NOT", "must not must MUST not "),
            ("code -32021, not x-1 or −7", "code -32021 not x 1 or -7 "),
            ("n ≥ 1.5 and n != 2^53 - 1", "n >= 1.5 and n != 2 ^ 53 - 1 "),
            ("the server’s Größe -> 2025-06-18.", "the servers größe 2025-06-18 "),
            ("MISSING_REQUIRED_FIELD is NOT RECOMMENDED", "missing required field is NOT_RECOMMENDED "),
        ] {
            assert_eq!(normal(text), expected);
            assert_eq!(spans(text).len(), split(expected).count());
        }
    }
}
