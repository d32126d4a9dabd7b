//! Gives rows and citations a common interface. Each is a "claim": a quote and a link, written in some file.

use std::{num::NonZeroUsize, ops::Range};

use super::{
    Field, RequirementFile, Row,
    citations::{Citation, SourceFile, Syntax},
    names, value,
};
use crate::{
    ids::CheckId,
    revision::Revision,
    source::{Place, Source},
    text,
};

/// A row or a citation as it is written, together with its file.
#[derive(Clone, Copy)]
pub(crate) enum Written<'a> {
    Row(&'a RequirementFile, &'a Row),
    Citation(&'a SourceFile, &'a Citation),
}

impl<'a> Written<'a> {
    pub(crate) fn source(self) -> &'a Source {
        match self {
            Self::Row(file, _) => &file.source,
            Self::Citation(file, _) => &file.source,
        }
    }

    pub(crate) fn span(self) -> &'a Range<usize> {
        match self {
            Self::Row(_, row) => &row.span,
            Self::Citation(_, citation) => &citation.span,
        }
    }

    pub(crate) fn quote(self) -> Option<&'a Field> {
        match self {
            Self::Row(_, row) => row.text.as_ref(),
            Self::Citation(_, citation) => citation.quote.as_ref(),
        }
    }

    pub(crate) fn text(self) -> &'a str {
        self.quote().map_or("", |quote| &quote.value)
    }

    /// Returns the link that is written in the row or citation itself, ignoring the file's `spec_url`.
    pub(crate) fn own_link(self) -> Option<&'a Field> {
        match self {
            Self::Row(_, row) => row.url.as_ref(),
            Self::Citation(_, citation) => Some(&citation.link),
        }
    }

    /// Returns the row's or citation's own link, or else its file's `spec_url`.
    pub(crate) fn link(self) -> Option<&'a Field> {
        if let Self::Row(file, row) = self { row.url.as_ref().or(file.spec_url.as_ref()) } else { self.own_link() }
    }

    /// Returns the link as a URL. It differs from `link` for a citation that names a spec file by its path.
    pub(crate) fn url(self) -> Option<&'a str> {
        if let Self::Citation(_, citation) = self { Some(&citation.url) } else { self.link().map(|link| &*link.value) }
    }

    pub(crate) fn reason(self) -> Option<&'a str> {
        match self {
            Self::Row(_, row) => row.reason(),
            Self::Citation(_, citation) => citation.reason.as_deref(),
        }
    }

    pub(crate) fn issue(self) -> Option<&'a str> {
        match self {
            Self::Row(_, row) => value(&row.issue),
            Self::Citation(_, citation) => value(&citation.issue),
        }
    }

    /// Returns the reason under a row's `retired` key. A citation has no such key, and is retired in the lock.
    pub(crate) fn retirement(self) -> Option<&'a str> {
        if let Self::Row(_, row) = self { value(&row.retired) } else { None }
    }

    pub(crate) fn check(self) -> Option<&'a Field<CheckId>> {
        if let Self::Row(_, row) = self { row.check_field() } else { None }
    }

    /// Returns the revisions that a row is limited to. An empty list means all revisions.
    pub(crate) fn revisions(self) -> &'a [Revision] {
        if let Self::Row(_, row) = self { &row.revisions } else { &[] }
    }

    /// Returns the `occurrence` that a citation gives, to choose between equal sentences in the linked section.
    pub(crate) fn occurrence(self) -> Option<NonZeroUsize> {
        if let Self::Citation(_, citation) = self { citation.occurrence } else { None }
    }

    /// Returns the spec's own number for the rule, if a citation gives one.
    pub(crate) fn number(self) -> Option<&'a Field> {
        if let Self::Citation(_, citation) = self { citation.number.as_ref() } else { None }
    }

    /// Whether this is a citation in the project's own syntax, which sep-trace reads and never rewrites.
    pub(crate) fn is_from_pattern(self) -> bool {
        matches!(self, Self::Citation(_, citation) if citation.syntax == Syntax::Pattern)
    }

    pub(crate) fn is_citation(self) -> bool {
        matches!(self, Self::Citation(..))
    }

    pub(crate) fn cites_whole_section(self) -> bool {
        self.is_citation() && self.text().is_empty()
    }

    pub(crate) fn noun(self) -> &'static str {
        if self.is_citation() { "citation" } else { "row" }
    }

    /// Returns where the row or citation starts, as `file:line`.
    pub(crate) fn origin(self) -> String {
        self.source().origin(self.span().start)
    }

    /// Returns the location for findings about the quote, or the whole row or citation if it has no quote.
    pub(crate) fn place(self) -> Place {
        self.source().place(self.quote().map_or(self.span(), |quote| &quote.span))
    }

    pub(crate) fn place_of_check(self) -> Option<Place> {
        Some(self.source().place(&self.check()?.span))
    }

    /// Returns the byte range from the start of the row or citation to the end of its last value. It is never empty.
    pub(crate) fn extent(self) -> Range<usize> {
        let span = self.span();
        let others = if let Self::Row(_, row) = self {
            [row.issue.as_ref(), row.reason_field(), row.retired.as_ref()]
        } else {
            [None; 3]
        };
        let fields = [self.quote(), self.own_link()].into_iter().chain(others).flatten();
        let ends = fields.map(|field| field.span.end).chain(self.check().map(|id| id.span.end));
        span.start..ends.fold(span.end.max(span.start + 1), usize::max)
    }

    /// Whether `name` is an alternative name for this row or citation: the `FILE:LINE` of any of its lines, or one of the
    /// longer names that it gets when another has the same short name.
    pub(crate) fn answers_to(self, name: &str) -> bool {
        let Some((file, line)) = text::file_and_line(name) else {
            return names::longer_names(self).contains(&name.to_owned());
        };
        let (source, bytes) = (self.source(), self.extent());
        (source.name == file || source.name.ends_with(&format!("/{file}")))
            && (source.line(bytes.start)..=source.line(bytes.end - 1)).contains(&line)
    }
}
