//! Maps parsed text back to the lines and columns where it is written.

use std::ops::Range;

use crate::source::{Position, Span};

/// Maps offsets in a text that was put together from pieces of another, to offsets in that other text.
#[derive(Default)]
pub(super) struct OffsetMap(Vec<(usize, usize)>);

impl OffsetMap {
    /// Records that the text from `at` on is a copy of the other text from `origin` on.
    pub(super) fn add(&mut self, at: usize, origin: usize) {
        if self.0.last().is_none_or(|&(last, its_origin)| at + its_origin != origin + last) {
            self.0.push((at, origin));
        }
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn origin(&self, at: usize) -> usize {
        let piece = self.0.partition_point(|&(start, _)| start <= at).checked_sub(1);
        piece.map_or(at, |piece| self.0[piece].1 + at - self.0[piece].0)
    }
}

/// Turns offsets in the prepared text into lines and columns of the file.
#[derive(Default)]
pub(super) struct SourceMap<'a> {
    source: &'a str,
    /// The offset map of each conversion that the source went through, the last conversion first.
    offsets: &'a [&'a OffsetMap],
    /// The last offset that was looked up, with its position. Sentences mostly come in order, so one scan is enough.
    cursor: Option<(usize, Position)>,
}

impl<'a> SourceMap<'a> {
    pub(super) fn new(source: &'a str, offsets: &'a [&'a OffsetMap]) -> Self {
        Self { source, offsets, cursor: None }
    }

    pub(super) fn span(&mut self, prepared: Range<usize>) -> Span {
        let origin = |at| self.offsets.iter().fold(at, |at, offsets| offsets.origin(at));
        let (start, end) = (origin(prepared.start), origin(prepared.end.max(1) - 1) + 1);
        Span { start: self.advance(start), end: self.advance(end.max(start)) }
    }

    fn advance(&mut self, offset: usize) -> Position {
        let (mut from, mut position) = self.cursor.unwrap_or((0, Position::START));
        let to = self.source.ceil_char_boundary(offset.min(self.source.len()));
        // Some text is read out of order, such as the cells of a drawn table, which share their lines.
        if to < from {
            let skipped = &self.source[to..from];
            if skipped.contains('\n') {
                position = Position { line: position.line - skipped.matches('\n').count() as u32, column: 1 };
                from = self.source[..to].rfind('\n').map_or(0, |at| at + 1);
            } else {
                position.column -= skipped.chars().count() as u32;
                from = to;
            }
        }
        self.cursor.insert((to, position.after(&self.source[from..to]))).1
    }
}

/// Where a range of a leaf's text is written. A piece that is wholly in the range includes its markup, such as
/// backticks.
pub(super) fn origin_of(pieces: &[(Range<usize>, Range<usize>)], text: &Range<usize>) -> Range<usize> {
    let holding = |at: usize| pieces.get(pieces.partition_point(|(piece, _)| piece.end <= at)).or(pieces.last());
    let Some(((first, from), (last, to))) = holding(text.start).zip(holding(text.end - 1)) else { return 0..0 };
    let end = if text.end >= last.end { to.end } else { to.start + text.end.saturating_sub(last.start) };
    from.start + text.start.saturating_sub(first.start)..end
}
