//! Code within prose, of which every byte counts: code spans, and identifiers with `_`, `/`, `.` or an inner capital.

use std::{borrow::Cow, ops::Range};

use super::written;

/// Text as a reader sees it, and where its code spans are.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Spelling {
    pub(crate) text: String,
    pub(crate) spans: Vec<Range<usize>>,
}

impl Spelling {
    /// Backticks mark the spans. One that has no partner marks nothing.
    pub(crate) fn of_marked(marked: &str) -> Self {
        let mut spelling = Self { text: String::with_capacity(marked.len()), spans: Vec::new() };
        let mut parts = marked.split('`').enumerate().peekable();
        while let Some((at, part)) = parts.next() {
            let start = spelling.text.len();
            spelling.text.push_str(part);
            spelling.spans.extend((at % 2 == 1 && parts.peek().is_some()).then_some(start..spelling.text.len()));
        }
        spelling
    }

    /// Backticks are text, and must be there.
    pub(crate) fn of_literal(text: &str) -> Self {
        Self { text: text.to_owned(), spans: text.match_indices('`').map(|(at, _)| at..at + 1).collect() }
    }

    /// The spans and the identifiers, in order and apart from each other.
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
    let runs = written::words_with(text, |byte| !byte.is_ascii_lowercase())
        .flat_map(|word| word.split(|gap: char| !gap.is_alphanumeric() && !matches!(gap, '_' | '/' | '.' | '-')));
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

/// The characters of a text, less what only typesetting and wrapping decide: runs of white space, and curly forms.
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

/// The same as one text.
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
