//! One type for everything that sep-trace has to say about its input.

mod code;

use std::ops::Range;

pub(crate) use code::Code;
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
    Note,
}

/// Boxed, so that a `Result` that fails with a finding stays small.
#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub(crate) code: Code,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) place: Box<Place>,
    /// Labelled lines under the snippet, such as `now` and `help`.
    pub(crate) notes: Vec<(&'static str, String)>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Place {
    pub(crate) file: String,
    /// Line and column, from 1. None when the finding is about the whole file.
    pub(crate) position: Option<(usize, usize)>,
    /// The source line and the bytes of it to underline.
    pub(crate) excerpt: Option<(String, Range<usize>)>,
}

impl Place {
    pub(crate) fn file(name: impl Into<String>) -> Self {
        Self { file: name.into(), ..Self::default() }
    }

    /// A position with no excerpt, for files whose lines may hold secrets.
    pub(crate) fn at(name: impl Into<String>, line: usize, column: usize) -> Self {
        Self { position: Some((line.max(1), column.max(1))), ..Self::file(name) }
    }
}

impl Finding {
    pub(crate) fn new(code: Code, place: Place, message: impl Into<String>) -> Self {
        let severity = code.default_severity();
        Self { code, severity, message: message.into(), place: Box::new(place), notes: Vec::new() }
    }

    pub(crate) fn note(mut self, label: &'static str, text: impl Into<String>) -> Self {
        self.notes.push((label, text.into()));
        self
    }

    pub(crate) fn help(self, text: impl Into<String>) -> Self {
        self.note("help", text)
    }

    pub(crate) fn suggest(self, meant: Option<&str>) -> Self {
        self.help_if(meant.map(|meant| format!("did you mean `{meant}`?")))
    }

    pub(crate) fn help_if(self, text: Option<String>) -> Self {
        text.into_iter().fold(self, Self::help)
    }
}

pub(crate) fn sort_worst_first(findings: &mut [Finding]) {
    fn key(finding: &Finding) -> impl Ord {
        (finding.severity, finding.code, &finding.place.file, finding.place.position, &finding.message)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
}

/// A file's text under the name that findings call it by.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// How much of a long line an excerpt keeps on each side of its start.
    const EXCERPT_REACH: usize = 400;

    pub(crate) fn new(name: String, text: String) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        Self { name, line_starts: std::iter::once(0).chain(after_breaks).collect(), text }
    }

    /// The number of the line that holds a byte, from 1.
    pub(crate) fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The bytes of the line that holds a byte, without its line end.
    pub(crate) fn line_span(&self, offset: usize) -> Range<usize> {
        let line = self.line(offset);
        let start = self.line_starts[line - 1];
        let end = self.line_starts.get(line).copied().unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    /// For a syntax error. Text from a web page brings no-break spaces, which no snippet shows.
    pub(crate) fn unseen_cause(&self, place: &Place) -> Option<String> {
        let (line, _) = place.position?;
        let has_one = |line: &usize| self.text[self.line_span(self.line_starts[line - 1])].contains('\u{a0}');
        let line = (line.max(2) - 1..=line).rfind(has_one)?;
        Some(format!("line {line} has a no-break space (U+00A0); type a plain space in its place"))
    }

    pub(crate) fn place(&self, span: &Range<usize>) -> Place {
        let text = &self.text;
        let line = self.line_span(span.start.min(text.len()));
        let start = text.floor_char_boundary(span.start.min(line.end));
        let from = text.floor_char_boundary(line.start.max(start.saturating_sub(Self::EXCERPT_REACH)));
        let to = text.floor_char_boundary(line.end.min(start + Self::EXCERPT_REACH));
        let end = text.floor_char_boundary(span.end.clamp(start, to));
        Place {
            excerpt: Some((text[from..to].to_owned(), start - from..end - from)),
            ..Place::at(&self.name, self.line(start), text[line.start..start].chars().count() + 1)
        }
    }
}
