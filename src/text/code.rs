//! Finds the code within prose, which must match byte for byte: code spans, and identifiers with `_`, `/`, `.` or an
//! inner capital.

use std::{borrow::Cow, ops::Range};

use super::written;

/// Text as a reader sees it, and where its code spans are.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Spelling {
    pub(crate) text: String,
    pub(crate) spans: Vec<Range<usize>>,
}

impl Spelling {
    /// Reads text in which backticks mark the code spans. A backtick without a partner marks nothing.
    pub(crate) fn of_marked(marked: &str) -> Self {
        let mut spelling = Self { text: String::with_capacity(marked.len()), spans: Vec::new() };
        let mut parts = marked.split('`').enumerate().peekable();
        while let Some((at, part)) = parts.next() {
            let start = spelling.text.len();
            spelling.text.push_str(part);
            if at % 2 == 1 && parts.peek().is_some() {
                spelling.spans.push(start..spelling.text.len());
            }
        }
        spelling
    }

    /// Reads text in which backticks are characters of the page, which a match must have too.
    pub(crate) fn of_literal(text: &str) -> Self {
        Self { text: text.to_owned(), spans: text.match_indices('`').map(|(at, _)| at..at + 1).collect() }
    }

    /// Lists the byte ranges of the code spans and identifiers, in order and without overlaps.
    pub(crate) fn code(&self) -> Vec<Range<usize>> {
        let mut all: Vec<_> = self.spans.iter().cloned().chain(identifiers(&self.text)).collect();
        all.sort_by_key(|span| span.start);
        all.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        all
    }
}

fn identifiers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let runs = text.split(|gap: char| !gap.is_alphanumeric() && !matches!(gap, '_' | '/' | '.' | '-'));
    let names =
        runs.flat_map(|run| run.split("...")).map(|run| run.trim_end_matches(['.', '-']).trim_start_matches('-'));
    let is_identifier = |name: &&str| {
        (name.contains(['_', '/', '.']) || name.chars().skip(1).any(char::is_uppercase))
            && name.contains(char::is_alphanumeric)
    };
    names.filter(is_identifier).map(|name| {
        let start = name.as_ptr().addr() - text.as_ptr().addr();
        start..start + name.len()
    })
}

/// Undoes typesetting and wrapping: collapses runs of white space, and straightens curly quotes and hyphens.
pub(crate) fn untypeset(text: &str) -> impl Iterator<Item = char> + Clone {
    let mut after_space = false;
    text.chars().filter_map(move |character| {
        let is_space = character.is_whitespace();
        let is_repeat = std::mem::replace(&mut after_space, is_space) && is_space;
        (!is_repeat).then_some(match character {
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            '‐' | '‑' => '-',
            _ if is_space => ' ',
            _ => character,
        })
    })
}

/// Gives the result of `untypeset` as a string.
pub(crate) fn untypeset_text(text: &str) -> Cow<'_, str> {
    let is_plain = text.is_ascii() && written::is_on_one_line(text);
    if is_plain { text.into() } else { untypeset(text).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_and_identifiers_are_code() {
        let spelling = Spelling::of_marked("Send `a b`, _meta or tools/list... as a Well-known requestId (`x`s). a`b");
        let code: Vec<_> = spelling.code().into_iter().map(|span| &spelling.text[span]).collect();
        assert_eq!(code, ["a b", "_meta", "tools/list", "requestId", "x"]);
    }
}
