//! A text as an editor counts it: lines from 0, and columns in UTF-16 code units.

use std::ops::Range;

use gen_lsp_types as lsp;

use crate::source::{Position, Span};

pub(super) struct Text<'a> {
    /// Without a byte-order mark, as sep-trace reads it.
    pub(super) text: &'a str,
    line_starts: Vec<usize>,
    /// An editor that sends the mark counts it.
    mark_width: u32,
}

impl<'a> Text<'a> {
    pub(super) fn new(written: &'a str) -> Self {
        let text = written.strip_prefix('\u{feff}').unwrap_or(written);
        let breaks = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n"));
        let line_starts = std::iter::once(0).chain(breaks.map(|at| at + 1)).collect();
        Self { text, line_starts, mark_width: u32::from(text.len() < written.len()) }
    }

    /// Where a line starts, and its text without its end. One past the last is empty.
    fn line(&self, number: usize) -> (usize, &'a str) {
        let [start, end] = [number, number + 1].map(|at| self.line_starts.get(at).copied().unwrap_or(self.text.len()));
        (start, self.text[start..end].trim_end_matches(['\r', '\n']))
    }

    /// A column past its line's end is that end, and one within a character is that character's start.
    pub(super) fn offset(&self, position: lsp::Position) -> usize {
        let (start, line) = self.line(position.line as usize);
        let wanted = position.character.saturating_sub(if position.line == 0 { self.mark_width } else { 0 }) as usize;
        let mut width = 0;
        let reaches = |(_, character): &(usize, char)| {
            width += character.len_utf16();
            width > wanted
        };
        start + line.char_indices().find(reaches).map_or(line.len(), |(at, _)| at)
    }

    fn before(&self, offset: usize) -> (u32, &'a str) {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        (line as u32, &self.text[self.line_starts[line]..offset])
    }

    pub(super) fn position(&self, offset: usize) -> lsp::Position {
        let (line, before) = self.before(offset);
        lsp::Position::new(line, before.encode_utf16().count() as u32 + if line == 0 { self.mark_width } else { 0 })
    }

    /// As sep-trace counts it.
    pub(super) fn own_position(&self, offset: usize) -> Position {
        let (line, before) = self.before(offset);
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

    /// They replace whole lines, so that none falls within a line's end.
    pub(super) fn edits_to(&self, new: &str) -> Vec<lsp::TextEdit> {
        let other = Text::new(new);
        let changes = similar::TextDiff::from_lines(self.text, other.text).grouped_ops(0);
        let edit = |run: &Vec<similar::DiffOp>| {
            let (first, last) = (run.first()?, run.last()?);
            let old = self.line(first.old_range().start).0..self.line(last.old_range().end).0;
            Some(
                self.edit(&old, &other.text[other.line(first.new_range().start).0..other.line(last.new_range().end).0]),
            )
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
        let text = Text::new("\u{feff}a\r\n🙂é b\rc\n");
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
            let (text, mut edited) = (Text::new(&old), old.clone());
            for edit in text.edits_to(&new).iter().rev() {
                edited.replace_range(text.offset(edit.range.start)..text.offset(edit.range.end), &edit.new_text);
            }
            prop_assert_eq!(edited, new);
        }
    }
}
