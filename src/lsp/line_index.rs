//! Converts between byte offsets and LSP positions, which count lines from 0 and columns in UTF-16 code units.

use std::ops::Range;

use gen_lsp_types as lsp;

use crate::source::{Position, Span};

/// A document's text, with the offset at which each line starts.
pub(super) struct LineIndex<'a> {
    /// The text without its byte-order mark (BOM). All offsets refer to this text.
    pub(super) text: &'a str,
    line_starts: Vec<usize>,
    /// This is 1 if the editor sent a BOM, which it then counts as a column of the first line, and otherwise 0.
    bom_width: u32,
}

impl<'a> LineIndex<'a> {
    pub(super) fn new(written: &'a str) -> Self {
        let text = written.strip_prefix('\u{feff}').unwrap_or(written);
        let breaks = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n"));
        let line_starts = std::iter::once(0).chain(breaks.map(|at| at + 1)).collect();
        Self { text, line_starts, bom_width: u32::from(text.len() < written.len()) }
    }

    /// Returns a line's offset and its text without the line break. A line past the last one is empty.
    fn line(&self, number: usize) -> (usize, &'a str) {
        let [start, end] = [number, number + 1].map(|at| self.line_starts.get(at).copied().unwrap_or(self.text.len()));
        (start, self.text[start..end].trim_end_matches(['\r', '\n']))
    }

    /// Converts a position to a byte offset. A column past the end of its line gives that end, and a column inside a
    /// character gives the character's start.
    pub(super) fn offset(&self, position: lsp::Position) -> usize {
        let (start, line) = self.line(position.line as usize);
        let wanted = position.character.saturating_sub(if position.line == 0 { self.bom_width } else { 0 }) as usize;
        let mut width = 0;
        for (offset, character) in line.char_indices() {
            width += character.len_utf16();
            if width > wanted {
                return start + offset;
            }
        }
        start + line.len()
    }

    /// Returns the number of the line that contains `offset`, and the text of that line up to `offset`.
    fn line_up_to(&self, offset: usize) -> (u32, &'a str) {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        (line as u32, &self.text[self.line_starts[line]..offset])
    }

    /// Returns the white space at the start of the line that contains `offset`.
    pub(super) fn indentation_at(&self, offset: usize) -> &'a str {
        let (_, before) = self.line_up_to(offset);
        &before[..before.len() - before.trim_start().len()]
    }

    pub(super) fn position(&self, offset: usize) -> lsp::Position {
        let (line, before) = self.line_up_to(offset);
        lsp::Position::new(line, before.encode_utf16().count() as u32 + if line == 0 { self.bom_width } else { 0 })
    }

    /// Converts a byte offset to a position as findings give it: lines and characters, both counted from 1.
    pub(super) fn source_position(&self, offset: usize) -> Position {
        let (line, before) = self.line_up_to(offset);
        Position { line: line + 1, column: before.chars().count() as u32 + 1 }
    }

    pub(super) fn range(&self, Span { start, end }: Span) -> lsp::Range {
        let position = |Position { line, column }| {
            let (start, line) = self.line(line as usize - 1);
            self.position(start + line.char_indices().nth(column as usize - 1).map_or(line.len(), |(at, _)| at))
        };
        lsp::Range::new(position(start), position(end))
    }

    pub(super) fn edit(&self, bytes: &Range<usize>, new: &str) -> lsp::TextEdit {
        lsp::TextEdit::new(lsp::Range::new(self.position(bytes.start), self.position(bytes.end)), new.to_owned())
    }

    /// Returns the edits that turn this text into `new`. Each replaces whole lines, so that none splits a CRLF.
    pub(super) fn edits_to(&self, new: &str) -> Vec<lsp::TextEdit> {
        let other = LineIndex::new(new);
        let changes = similar::TextDiff::from_lines(self.text, other.text).grouped_ops(0);
        let edit = |hunk: &Vec<similar::DiffOp>| {
            let (first, last) = (hunk.first()?, hunk.last()?);
            let old = self.line(first.old_range().start).0..self.line(last.old_range().end).0;
            let new = other.line(first.new_range().start).0..other.line(last.new_range().end).0;
            Some(self.edit(&old, &other.text[new]))
        };
        changes.iter().filter_map(edit).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn an_emoji_is_two_columns_and_a_line_ends_in_three_ways() {
        let text = LineIndex::new("\u{feff}a\r\n🙂é b\rc\n");
        let at = |piece| text.position(text.text.find(piece).unwrap());
        assert_eq!(
            ['a', 'b', 'c'].map(at),
            [(0, 1), (1, 4), (2, 0)].map(|(line, column)| lsp::Position::new(line, column))
        );
        assert_eq!(
            [(1, 1), (0, 99), (9, 0)].map(|(line, column)| text.offset(lsp::Position::new(line, column))),
            [3, 1, 14]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn edits_give_the_new_text(old in "[ab🙂\r\n]{0,24}", new in "[ab🙂\r\n]{0,24}") {
            let (text, mut edited) = (LineIndex::new(&old), old.clone());
            for edit in text.edits_to(&new).iter().rev() {
                edited.replace_range(text.offset(edit.range.start)..text.offset(edit.range.end), &edit.new_text);
            }
            prop_assert_eq!(edited, new);
        }
    }
}
