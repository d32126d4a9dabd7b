//! Holds a file's text, and converts byte offsets in it to the lines and columns that findings show.

use std::{ops::Range, sync::OnceLock};

/// A line and column in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line number, starting at 1.
    pub line: u32,
    /// The column, counted in characters and starting at 1.
    pub column: u32,
}

/// A range of text in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// The position of the first character.
    pub start: Position,
    /// The position just after the last character.
    pub end: Position,
}

/// The location that a finding points at: a file, and usually a range in it.
#[derive(Debug, Clone, Default)]
pub struct Place {
    /// The file's path, relative to the working directory unless it was given as an absolute path.
    pub file: String,
    /// The range in the file, or `None` if the finding is about the whole file.
    pub span: Option<Span>,
    /// The text of the span's first line, and the byte range in it to underline.
    pub(crate) excerpt: Option<(String, Range<usize>)>,
}

impl Position {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// Returns the position at the end of `text`, if `text` starts at this position.
    pub(crate) fn after(self, text: &str) -> Self {
        let last_break = memchr::memrchr(b'\n', text.as_bytes());
        let (start, last_line) = last_break.map_or((self, text), |at| {
            let breaks = memchr::memchr_iter(b'\n', &text.as_bytes()[..=at]).count() as u32;
            (Self { line: self.line + breaks, column: 1 }, &text[at + 1..])
        });
        let width = if last_line.is_ascii() { last_line.len() } else { last_line.chars().count() };
        Self { column: start.column + width as u32, ..start }
    }
}

impl Span {
    pub(crate) fn at(position: Position) -> Self {
        Self { start: position, end: position }
    }
}

impl Place {
    pub(crate) fn file(name: impl Into<String>) -> Self {
        Self { file: name.into(), ..Self::default() }
    }

    /// Creates a location without an excerpt, for files whose lines may contain secrets.
    pub(crate) fn point(name: impl Into<String>, position: Position) -> Self {
        Self { span: Some(Span::at(position)), ..Self::file(name) }
    }

    /// Creates a location without an excerpt from a parser's line and column. A zero is treated as 1.
    pub(crate) fn at(name: impl Into<String>, line: usize, column: usize) -> Self {
        Self::point(name, Position { line: line.max(1) as u32, column: column.max(1) as u32 })
    }

    /// Returns the span, or the start of the file if there is none, for output formats that require a span.
    pub(crate) fn span_or_start(&self) -> Span {
        self.span.unwrap_or(Span::at(Position::START))
    }
}

/// A file's text, with the name that findings use for the file.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    /// The byte offset of each line. It is computed on first use, because most files never need it.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// The most bytes of a long line that an excerpt keeps before and after the start of the span.
    const EXCERPT_REACH: usize = 400;

    pub(crate) fn new(name: String, text: String) -> Self {
        Self { name, text, line_starts: OnceLock::new() }
    }

    fn line_starts(&self) -> &[usize] {
        let after_breaks = || memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_breaks()).collect())
    }

    /// Returns the number of the line that contains the byte `offset`, starting at 1.
    pub(crate) fn line(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// Formats the byte `offset` as `file:line`.
    pub(crate) fn origin(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line(offset))
    }

    /// Returns the byte range of the line that contains the byte `offset`, without its line ending.
    pub(crate) fn line_span(&self, offset: usize) -> Range<usize> {
        let line = self.line(offset);
        let start = self.line_starts()[line - 1];
        let end = self.line_starts().get(line).copied().unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    /// Returns a hint if there is a no-break space on the line of a syntax error or the line before. Text pasted from a
    /// web page often has one, and it is invisible in the error's excerpt.
    pub(crate) fn unseen_cause(&self, place: &Place) -> Option<String> {
        let line = place.span?.start.line as usize;
        let has_one = |line: &usize| self.text[self.line_span(self.line_starts()[line - 1])].contains('\u{a0}');
        let line = (line.max(2) - 1..=line).rfind(has_one)?;
        Some(format!("line {line} has a no-break space (U+00A0); type a plain space in its place"))
    }

    /// Converts a byte range to a location with lines, columns and an excerpt.
    pub(crate) fn place(&self, bytes: &Range<usize>) -> Place {
        let text = &self.text;
        let line = self.line_span(bytes.start.min(text.len()));
        let start = text.floor_char_boundary(bytes.start.min(line.end));
        let end = text.floor_char_boundary(bytes.end.max(start));
        let from = text.floor_char_boundary(line.start.max(start.saturating_sub(Self::EXCERPT_REACH)));
        let to = text.floor_char_boundary(line.end.min(start + Self::EXCERPT_REACH));
        let first = Position { line: self.line(start) as u32, column: 1 }.after(&text[line.start..start]);
        Place {
            file: self.name.clone(),
            span: Some(Span { start: first, end: first.after(text[start..end].trim_end()) }),
            excerpt: Some((text[from..to].to_owned(), start - from..end.min(to) - from)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_ends_after_its_last_character() {
        let source = Source::new(String::new(), "a: größe\r\n  two\r\nb".to_owned());
        let Span { start, end } = source.place(&(3..19)).span.unwrap();
        assert_eq!([(start.line, start.column), (end.line, end.column)], [(1, 4), (2, 6)]);
    }
}
