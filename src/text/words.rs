//! Turns text into its normal words, which are what "word for word" compares.
//!
//! In the normal form each word is followed by one space. Letter case and punctuation are gone. Keywords keep their
//! capitals, and one with a NOT is a single word (`MUST_NOT`), so that no quote can separate the two. A number keeps its
//! sign and separators, and an operator is a word.

use std::ops::Range;

use super::keyword::Keyword;

/// The names of the numbers from zero on.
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
/// The names of the tens from twenty on.
pub(crate) const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

pub(crate) fn normal(text: &str) -> String {
    let mut normal = String::with_capacity(text.len() + 1);
    append_normal(text, &mut normal);
    normal
}

/// Gives the normal form of text with backticks around its code. They split no word: `` `Tool`s `` is one.
pub(crate) fn normal_of_marked(text: &str) -> String {
    normal(&text.replace('`', ""))
}

pub(crate) fn append_normal(text: &str, normal: &mut String) {
    scan(text, normal, drop);
}

pub(crate) fn split(normal: &str) -> std::str::SplitAsciiWhitespace<'_> {
    normal.split_ascii_whitespace()
}

/// Counts the words of a text in normal form.
pub(crate) fn count(normal: &str) -> usize {
    memchr::memchr_iter(b' ', normal.as_bytes()).count()
}

/// Lists the byte range in `text` of each of its normal words.
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::with_capacity(text.len() / 4);
    scan(text, &mut String::with_capacity(text.len() + 1), |span| spans.push(span));
    spans
}

/// Whether a normal word says nothing about what a sentence is about.
#[rustfmt::skip]
pub(crate) fn is_filler(word: &str) -> bool {
    matches!(word,
        "a" | "an" | "the" | "of" | "to" | "in" | "on" | "for" | "and" | "or" | "is" | "are" | "be" | "it" | "its"
        | "that" | "this" | "these" | "as" | "by" | "with" | "at" | "from" | "e" | "g" | "i" | "s" | "such" | "any"
        | "their" | "see")
}

/// Whether a normal word is a number or an operator.
pub(crate) fn is_quantity(word: &str) -> bool {
    word != "&" && word.starts_with(|first: char| !first.is_alphabetic())
}

/// Gives one spelling for each word about an amount: a number, an operator, a bound, a unit, or a name such as `S256`.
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

/// Appends the normal form of `text`, and calls `on_word` with the byte range of each word.
fn scan(text: &str, normal: &mut String, mut on_word: impl FnMut(Range<usize>)) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        let length = match bytes[at] {
            b' ' | b',' | b'"' | b':' | b'\n' => None,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => Some(word(text, at, normal)),
            _ => symbol(text, at, normal),
        };
        if let Some(length) = length {
            normal.push(' ');
            on_word(at..at + length);
            at += length + usize::from(at + length < bytes.len() && bytes[at + length] == b' ');
        } else {
            at = text.ceil_char_boundary(at + 1);
        }
    }
}

/// Appends the word that starts at `start`, and returns its length in `text`.
fn word(text: &str, start: usize, normal: &mut String) -> usize {
    let rest = &text[start..];
    let (bytes, mut run) = (rest.as_bytes(), 0);
    while run < bytes.len() && bytes[run].is_ascii_lowercase() {
        run += 1;
    }
    if run == bytes.len() || bytes[run] == b' ' {
        // Most words are already in normal form.
        normal.push_str(&rest[..run]);
        return run;
    }
    run += bytes[run..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    if run >= 3
        && bytes[1].is_ascii_uppercase()
        && let Some(length) = keyword(text, start, run, normal)
    {
        return length;
    }
    let from = normal.len();
    normal.push_str(&rest[..run]);
    normal[from..].make_ascii_lowercase();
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

/// Appends the keyword that starts at `start`, if the `run` letters there begin one, and returns its length in `text`.
fn keyword(text: &str, start: usize, run: usize, normal: &mut String) -> Option<usize> {
    let (before, first, after) = (&text[..start], &text[start..start + run], &text[start + run..]);
    let partner = match first {
        "MUST" | "SHALL" | "SHOULD" => "NOT",
        "NOT" => "RECOMMENDED",
        _ if Keyword::parse(first).is_some() => "",
        _ => return None,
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

/// Appends the operator, signed number or non-ASCII word at `start`, and returns its length. None for punctuation.
fn symbol(text: &str, start: usize, normal: &mut String) -> Option<usize> {
    let (before, rest) = text.split_at(start);
    let character = rest.chars().next()?;
    let after = &rest[character.len_utf8()..];
    // A quote may carry markup that the page does not, so a sign is judged by the text beyond that markup.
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

/// Whether a sign is in the `+----+` of a drawn table, which a quote may carry and the page does not.
fn is_in_border(before: &str, rest: &str) -> bool {
    let is_stroke = |byte: &u8| b"+-=".contains(byte);
    before.bytes().rev().take(4).take_while(is_stroke).count() + rest.bytes().take(5).take_while(is_stroke).count() >= 5
}

/// Whether the characters start with a letter on its own.
fn is_variable(mut characters: impl Iterator<Item = char>) -> bool {
    characters.next().is_some_and(char::is_alphabetic) && !characters.next().is_some_and(char::is_alphanumeric)
}

/// Whether a sign is arithmetic, as in `n - 1`, `a * b` and `limit*2`. Elsewhere it is punctuation or markup.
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

/// Whether a character continues a word. In scripts without spaces between words, each character is a word.
fn is_letter(character: char) -> bool {
    let combining = ('\u{300}'..='\u{36f}').contains(&character);
    combining || (character.is_alphanumeric() && !is_unspaced(character))
}

/// Whether a character belongs to Chinese or Japanese, which put no space between words.
pub(crate) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{ff01}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff1f}')
}

/// Whether a character is a mathematical sign, a currency, a tick or a cross.
fn is_symbol(character: char) -> bool {
    matches!(character, '←' | '±' | '×' | '÷' | '¬' | '£' | '¥' | '€' | '\u{2200}'..='\u{22ff}' | '\u{2705}' | '\u{2713}'..='\u{2718}' | '\u{274c}')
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
            ("1,000 or .5, -`7`, `x`-1, -n, !(a), {}", "1000 or .5 -7 x 1 - n ! a {} "),
            ("~1.2, ~~3~~, $5, $ref", "~ 1.2 3 $ 5 ref "),
            ("MISSING_REQUIRED_FIELD is NOT RECOMMENDED", "missing required field is NOT_RECOMMENDED "),
        ] {
            assert_eq!(normal(text), expected);
            assert_eq!(spans(text).len(), split(expected).count());
        }
    }
}
