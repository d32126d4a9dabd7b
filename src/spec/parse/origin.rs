//! The way back from parsed text to where it is written.

use std::ops::Range;

use crate::source::{Position, Span};

/// Maps the offsets of a text that was put together from pieces of another.
#[derive(Default)]
pub(super) struct Seams(Vec<(usize, usize)>);

impl Seams {
    /// From `at` on, the text is a copy of the other from `origin` on.
    pub(super) fn add(&mut self, at: usize, origin: usize) {
        if self.0.last().is_none_or(|&(last, its_origin)| at + its_origin != origin + last) {
            self.0.push((at, origin));
        }
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn origin(&self, at: usize) -> usize {
        let seam = self.0.partition_point(|&(start, _)| start <= at).checked_sub(1);
        seam.map_or(at, |seam| self.0[seam].1 + at - self.0[seam].0)
    }
}

/// Turns offsets in the prepared text into lines and columns of the file.
pub(super) struct Origins<'a> {
    source: &'a str,
    /// Those of each step that prepared it, the last step first.
    seams: &'a [&'a Seams],
    /// The last offset that was asked for. Sentences come in order, so the file is scanned only once.
    cursor: (usize, Position),
}

impl<'a> Origins<'a> {
    pub(super) fn new(source: &'a str, seams: &'a [&'a Seams]) -> Self {
        Self { source, seams, cursor: (0, Position::START) }
    }

    pub(super) fn span(&mut self, prepared: Range<usize>) -> Span {
        let origin = |at| self.seams.iter().fold(at, |at, seams| seams.origin(at));
        let (start, end) = (origin(prepared.start), origin(prepared.end.max(1) - 1) + 1);
        Span { start: self.advance(start), end: self.advance(end) }
    }

    /// For text that is read out of order: the cells of a drawn table share their lines.
    pub(super) fn bookmark(&mut self, offset: usize) -> (usize, Position) {
        self.advance(offset);
        self.cursor
    }

    pub(super) fn go_back(&mut self, bookmark: (usize, Position)) {
        self.cursor = bookmark;
    }

    fn advance(&mut self, offset: usize) -> Position {
        let (from, position) = self.cursor;
        let to = self.source.ceil_char_boundary(offset.clamp(from, self.source.len()));
        self.cursor = (to, position.after(&self.source[from..to]));
        self.cursor.1
    }
}

/// Where a stretch of a leaf's text is written. A piece that it has whole counts with its markup, such as backticks.
pub(super) fn origin_of(pieces: &[(Range<usize>, Range<usize>)], text: &Range<usize>) -> Range<usize> {
    let holding = |at: usize| pieces.get(pieces.partition_point(|(piece, _)| piece.end <= at)).or(pieces.last());
    let Some(((first, from), (last, to))) = holding(text.start).zip(holding(text.end - 1)) else { return 0..0 };
    let end = if text.end >= last.end { to.end } else { to.start + text.end.saturating_sub(last.start) };
    from.start + text.start.saturating_sub(first.start)..end
}
