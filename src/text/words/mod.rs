//! Text as the words that "word for word" compares.
//!
//! In the normal form each word is followed by one space. Letter case and punctuation are gone. Keywords keep their
//! capitals, and one with a NOT is a single word (`MUST_NOT`), so that no quote can part the two. A number keeps its
//! sign and separators, and an operator is a word.

mod plain;

use std::ops::Range;

use super::keyword::Keyword;

/// From zero.
pub(crate) const SMALL_NUMBERS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
/// From twenty.
pub(crate) const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

pub(crate) fn normal(text: &str) -> String {
    let mut normal = String::with_capacity(text.len() + 1);
    append_normal(text, &mut normal);
    normal
}

pub(crate) fn append_normal(text: &str, normal: &mut String) {
    scan(text, normal, None);
}

pub(crate) fn split(normal: &str) -> std::str::SplitAsciiWhitespace<'_> {
    normal.split_ascii_whitespace()
}

/// How many normal words there are.
pub(crate) fn count(normal: &str) -> usize {
    memchr::memchr_iter(b' ', normal.as_bytes()).count()
}

/// Where each word of the normal form stands in `text`.
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::with_capacity(text.len() / 4);
    scan(text, &mut String::with_capacity(text.len() + 1), Some(&mut spans));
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
    word != "&" && word.starts_with(|first: char| !first.is_alphabetic())
}

/// What a word says about an amount, in one spelling: a number, an operator, a bound, a unit, or a name such as `S256`.
pub(crate) fn measure(word: &str) -> Option<&str> {
    const UNITS: [&str; 9] = ["millisecond", "second", "minute", "hour", "day", "week", "bit", "byte", "character"];
    match word {
        "once" | "one" => Some("1"),
        "twice" => Some("2"),
        "ms" => Some("millisecond"),
        "least" | "minimum" => Some("least"),
        "most" | "maximum" => Some("most"),
        "more" | "greater" | "larger" | "longer" | "above" => Some("more"),
        "less" | "fewer" | "smaller" | "shorter" | "below" => Some("less"),
        "hundred" | "thousand" | "million" => Some(word),
        _ if SMALL_NUMBERS.contains(&word) || TENS.contains(&word) => Some(word),
        "exactly" | "kb" | "mb" | "gb" | "kib" | "mib" | "gib" => Some(word),
        _ if is_quantity(word) || word.contains(|character: char| character.is_ascii_digit()) => Some(word),
        _ => UNITS.into_iter().find(|unit| word.strip_suffix('s').unwrap_or(word) == *unit),
    }
}

fn scan(text: &str, normal: &mut String, mut spans: Option<&mut Vec<Range<usize>>>) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < text.len() {
        let end = at + plain::append(&bytes[at..], normal);
        spans.iter_mut().for_each(|spans| plain::add_spans(bytes, at..end, spans));
        at = end;
        while at < text.len() && (at == end || bytes[at - 1] != b' ') {
            at = step(text, at, normal, spans.as_deref_mut());
        }
    }
}

/// Appends the word that starts here, if one does, and returns where to go on.
fn step(text: &str, at: usize, normal: &mut String, spans: Option<&mut Vec<Range<usize>>>) -> usize {
    let length = match text.as_bytes()[at] {
        b' ' | b',' | b'"' | b':' | b'\n' => None,
        byte if byte.is_ascii_alphanumeric() => Some(word(text, at, normal)),
        _ => other(text, at, normal),
    };
    let Some(length) = length else { return text.ceil_char_boundary(at + 1) };
    normal.push(' ');
    spans.into_iter().for_each(|spans| spans.push(at..at + length));
    at + length + usize::from(text.as_bytes().get(at + length) == Some(&b' '))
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
    if rest
        .as_bytes()
        .get(run)
        .is_none_or(|&next| next.is_ascii() && !matches!(next, b',' | b'.' | b'/' | b':' | b'-' | b'\''))
    {
        return run;
    }
    let mut characters = rest[run..].char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        let next = characters.peek().map_or(' ', |&(_, next)| next);
        let between_digits = next.is_ascii_digit() && normal.ends_with(|last: char| last.is_ascii_digit());
        match character {
            ',' if between_digits && rest[run + at + 1..].bytes().take_while(u8::is_ascii_digit).count() == 3 => {}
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
    let next = after.trim_start_matches(|gap: char| gap.is_whitespace() || matches!(gap, '*' | '_' | '`'));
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
    // A quote may carry markup that the page does not, so a sign is judged by what stands past that.
    let (left, right) = (before.trim_end_matches(['`', '*', '_']), after.trim_start_matches(['`', '*', '_']));
    let starts_word = !left.ends_with(|last: char| last.is_alphanumeric() || last == character);
    let digit_first = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    let mut operator = |spelling: &str, length: usize| {
        normal.push_str(spelling);
        Some(length)
    };
    match character {
        '-' | '−' | '–' | '‑' | '‐' if starts_word && digit_first(right) => {
            normal.push('-');
            Some(rest.len() - right.len() + word(text, text.len() - right.len(), normal))
        }
        '.' if starts_word && digit_first(after) => {
            normal.push('.');
            Some(1 + word(text, start + 1, normal))
        }
        '-' if starts_word && !left.ends_with([')', ']', '}', '"']) && is_variable(right.chars()) => operator("-", 1),
        '-' | '*' | '/' if is_between_operands(before, character, after) => operator(&rest[..1], 1),
        '~' | '$' if starts_word && digit_first(after) => operator(&rest[..1], 1),
        '{' | '[' if rest.starts_with("{}") || rest.starts_with("[]") => operator(&rest[..2], 2),
        '−' => operator("-", character.len_utf8()),
        '+' | '=' if is_in_border(before, rest) => None,
        // An arrow is punctuation.
        '>' if before.ends_with('-') => None,
        '<' | '>' | '!' | '=' if after.starts_with('=') => operator(&rest[..2], 2),
        '&' | '|' if after.starts_with(character) => operator(&rest[..2], 2),
        '!' if starts_word && after.starts_with(|next: char| next.is_alphabetic() || next == '(') => operator("!", 1),
        '<' | '>' | '=' | '+' | '^' | '%' | '&' => operator(&rest[..1], 1),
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

/// The `+----+` or `+====+` of a drawn table, which a quote may carry and the page does not.
fn is_in_border(before: &str, rest: &str) -> bool {
    let is_stroke = |byte: &u8| b"+-=".contains(byte);
    before.bytes().rev().take(4).take_while(is_stroke).count() + rest.bytes().take(5).take_while(is_stroke).count() >= 5
}

/// A letter on its own, read from either end.
fn is_variable(mut characters: impl Iterator<Item = char>) -> bool {
    characters.next().is_some_and(char::is_alphabetic) && !characters.next().is_some_and(char::is_alphanumeric)
}

/// `n - 1`, `a * b` and `limit*2` are arithmetic; elsewhere these signs are punctuation or markup.
fn is_between_operands(before: &str, sign: char, after: &str) -> bool {
    let digit = |character: char| character.is_ascii_digit();
    let is_operation = |(left, right): (&str, &str)| {
        let (left, right) = (left.trim_end_matches('`'), right.trim_start_matches('`'));
        let is_numeric = left.ends_with(digit)
            || right.starts_with(digit)
            || (is_variable(left.chars().rev()) && is_variable(right.chars()));
        is_numeric && left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric)
    };
    let is_spaced = before.ends_with(char::is_whitespace) && after.starts_with(char::is_whitespace);
    if is_spaced {
        is_operation((before.trim_end(), after.trim_start()))
    } else {
        sign == '*' && is_operation((before, after))
    }
}

/// Scripts that put no space between words are compared character by character.
fn is_letter(character: char) -> bool {
    let combining = ('\u{300}'..='\u{36f}').contains(&character);
    combining || (character.is_alphanumeric() && !is_unspaced(character))
}

/// A character of those scripts, or their punctuation.
pub(crate) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{ff01}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff1f}')
}

/// Mathematical signs, currencies, ticks and crosses.
fn is_symbol(character: char) -> bool {
    matches!(character, '←' | '±' | '×' | '÷' | '¬' | '£' | '¥' | '€' | '\u{2200}'..='\u{22ff}' | '\u{2705}' | '\u{2713}'..='\u{2718}' | '\u{274c}')
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_quick_way_reads_what_single_steps_read(
            text in "(MUST|NOT|MAY|[a-c]{1,40}|[A-B]|[0-9]{1,3}| | |[ -~]|[-.,:/`'\n]|[é’−中]){0,40}",
        ) {
            let (mut expected, mut expected_spans, mut at) = (String::new(), Vec::new(), 0);
            while at < text.len() {
                at = step(&text, at, &mut expected, Some(&mut expected_spans));
            }
            prop_assert_eq!((normal(&text), spans(&text)), (expected, expected_spans));
        }
    }

    #[test]
    fn keeps_what_carries_meaning() {
        for (text, expected) in [
            ("It **MUST** _NOT_ send `a/b`.", "it MUST_NOT send a b "),
            ("must not, Must, MUST, NOT", "must not must MUST not "),
            ("code -32021, not x-1 or −7", "code -32021 not x 1 or -7 "),
            ("n ≥ 1.5 and n != 2^53 - 1", "n >= 1.5 and n != 2 ^ 53 - 1 "),
            ("the server’s Größe -> 2025-06-18.", "the servers größe 2025-06-18 "),
            ("1,000 or .5, -`7`, `x`-1, -n, !(a), {}", "1000 or .5 -7 x 1 - n ! a {} "),
            ("~1.2, ~~3~~, $5, $ref", "~ 1.2 3 $ 5 ref "),
            ("MISSING_REQUIRED_FIELD is NOT RECOMMENDED", "missing required field is NOT_RECOMMENDED "),
        ] {
            assert_eq!(normal(text), expected);
            assert_eq!(spans(text).len(), split(expected).count());
        }
    }
}
