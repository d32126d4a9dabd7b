//! Undoes backslash escapes, XML entities and percent-encoding, and remembers where each character came from.

use std::ops::Range;

/// A text with one kind of escape undone.
pub(super) struct Decoded {
    pub(super) text: String,
    /// The offset just after each escape, in `text` and in the source.
    escape_ends: Vec<(usize, usize)>,
}

/// Takes the text after an escape's first character. Returns what the escape means, and how many more bytes it takes.
type Unescape = fn(&str) -> Option<(char, usize)>;

/// Undoes the first kind of escape that the text has. One kind at a time, so that `%22` cannot close a `\"` string.
pub(super) fn decode_one_layer(text: &str) -> Option<Decoded> {
    let kinds: [(char, Unescape); 3] = [('\\', backslash), ('&', entity), ('%', percent)];
    kinds.into_iter().find_map(|(mark, unescape)| decode(text, mark, unescape))
}

fn decode(source: &str, mark: char, unescape: Unescape) -> Option<Decoded> {
    let (mut text, mut escape_ends, mut copied) = (String::new(), Vec::new(), 0);
    for (at, _) in source.match_indices(mark) {
        if at >= copied
            && let Some((character, length)) = unescape(&source[at + 1..])
        {
            text.push_str(&source[copied..at]);
            text.push(character);
            copied = at + 1 + length;
            escape_ends.push((text.len(), copied));
        }
    }
    if escape_ends.is_empty() { None } else { Some(Decoded { text: text + &source[copied..], escape_ends }) }
}

fn backslash(rest: &str) -> Option<(char, usize)> {
    match rest.chars().next()? {
        itself @ ('\\' | '"' | '\'' | '/') => Some((itself, 1)),
        'n' => Some(('\n', 1)),
        'r' => Some(('\r', 1)),
        't' => Some(('\t', 1)),
        'u' => Some((code_point(rest.get(1..5)?, 16)?, 5)),
        'x' => Some((code_point(rest.get(1..3)?, 16)?, 3)),
        _ => None,
    }
}

fn entity(rest: &str) -> Option<(char, usize)> {
    let length = rest.bytes().take(8).position(|byte| byte == b';')?;
    let character = match &rest[..length] {
        "quot" => '"',
        "apos" => '\'',
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        name => match name.strip_prefix("#x") {
            Some(digits) => code_point(digits, 16)?,
            None => code_point(name.strip_prefix('#')?, 10)?,
        },
    };
    Some((character, length + 1))
}

fn percent(rest: &str) -> Option<(char, usize)> {
    Some((code_point(rest.get(..2)?, 16)?, 2))
}

fn code_point(digits: &str, radix: u32) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}

impl Decoded {
    /// The part of the source that became this part of the decoded text.
    pub(super) fn source_of(&self, span: Range<usize>) -> Range<usize> {
        let source = |offset: usize| {
            let before = &self.escape_ends[..self.escape_ends.partition_point(|(end, _)| *end <= offset)];
            before.last().map_or(offset, |(end, source_end)| source_end + (offset - end))
        };
        source(span.start)..source(span.end)
    }
}
