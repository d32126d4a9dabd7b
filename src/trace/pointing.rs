//! What stands at a place in a file, and what is at the other end of its chain.

use std::ops::Range;

use super::{Check, Trace, TracedRow};
use crate::{
    rows::Row,
    source::{Place, Position},
    spec::{PageId, SentenceId},
};

/// The inputs that are typed in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum InputKind {
    Rows,
    Page,
    Source,
}

/// A place in a file that somebody is editing.
pub(crate) struct Cursor<'a> {
    /// As findings name it.
    pub(crate) file: &'a str,
    pub(crate) text: &'a str,
    pub(crate) offset: usize,
    pub(crate) position: Position,
}

#[derive(Clone, Copy)]
pub(crate) enum Pointed<'a> {
    /// A row or a citation.
    Row(TracedRow<'a>),
    /// The id of a row.
    Id(TracedRow<'a>, Check<'a>),
    Sentence(&'a Trace, SentenceId),
}

impl Trace {
    pub(crate) fn pointed_at(&self, cursor: &Cursor) -> Option<Pointed<'_>> {
        self.row_at(cursor).or_else(|| Some(Pointed::Sentence(self, self.sentence_at(cursor)?)))
    }

    /// The rows or citations of a file.
    pub(crate) fn quotes_in(&self, name: &str) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        let files = self.files().chain(self.citing_files());
        files.filter(move |&file| self[file].source.name == name).flat_map(|file| self.rows_of(file))
    }

    pub(crate) fn page_named(&self, name: &str) -> Option<PageId> {
        self.spec.read(self.spec.file_named(name)?).ok()
    }

    /// A row has the whole of its lines.
    fn row_at(&self, &Cursor { file, text, offset, .. }: &Cursor) -> Option<Pointed<'_>> {
        let all = self.quotes_in(file);
        let source = all.clone().next().map(|row| &row.file.source).filter(|source| source.text == text)?;
        let on_line = all.filter(|row| {
            let bytes = extent(row.row);
            (source.line_span(bytes.start).start..=source.line_span(bytes.end - 1).end).contains(&offset)
        });
        let is_on_id = |row: &TracedRow| row.row.check_field().is_some_and(|id| id.span.contains(&offset));
        let on_id = on_line.clone().find(is_on_id).and_then(|row| Some(Pointed::Id(row, row.as_check()?)));
        let begun = on_line.clone().filter(|row| row.speaks_for_quote() && row.row.span.start <= offset).last();
        on_id.or(begun.or(on_line.clone().next()).map(Pointed::Row))
    }

    /// Beside any sentence, as on a bullet's mark, it is the next one of the line.
    fn sentence_at(&self, &Cursor { file, position, .. }: &Cursor) -> Option<SentenceId> {
        let page = self.page_named(file)?;
        let spans = self.spec.page(page).sentences.iter().map(|sentence| sentence.span).enumerate();
        let mut on_line = spans.filter(|(_, span)| (span.start.line..=span.end.line).contains(&position.line));
        let last = on_line.clone().next_back();
        on_line.find(|(_, span)| position < span.end).or(last).map(|(index, _)| SentenceId { page, index })
    }

    pub(crate) fn place_of(&self, id: SentenceId) -> Place {
        Place { span: Some(self.spec[id].span), ..Place::file(&self.spec[id.page].name) }
    }

    /// The heading of a section, or the page's top.
    pub(super) fn place_of_section(&self, page: PageId, section: usize) -> Place {
        let index = self.spec.page(page).sections[section].sentences.clone().next();
        index.map_or(Place::file(&self.spec[page].name), |index| self.place_of(SentenceId { page, index }))
    }
}

/// Never empty.
fn extent(row: &Row) -> Range<usize> {
    let fields = [&row.text, &row.url, &row.issue].into_iter().flatten().chain(row.reason_field());
    let ends = fields.map(|field| field.span.end).chain(row.check_field().map(|id| id.span.end));
    row.span.start..ends.fold(row.span.end.max(row.span.start + 1), usize::max)
}

impl Pointed<'_> {
    /// For a row its sentences, or else what it links. For an id its line in the source, and for a sentence its rows.
    pub(crate) fn counterparts(self) -> Vec<Place> {
        match self {
            Self::Id(row, check) => check.source().map_or_else(|| Self::Row(row).counterparts(), |at| vec![at.place()]),
            Self::Row(TracedRow { trace, location, .. }) if location.touched.is_empty() => {
                let linked = |page| trace.place_of_section(page, location.target.section.unwrap_or(0));
                location.target.page.into_iter().map(linked).collect()
            }
            Self::Row(TracedRow { trace, location, .. }) => {
                trace.spec.principal(&location.touched).into_iter().map(|id| trace.place_of(id)).collect()
            }
            Self::Sentence(..) => self.users(),
        }
    }

    /// The rows and citations on a sentence, or on the sentences of a row.
    pub(crate) fn users(self) -> Vec<Place> {
        let (trace, sentences) = match &self {
            Self::Id(row, _) | Self::Row(row) => (row.trace, &row.location.covers[..]),
            Self::Sentence(trace, id) => (*trace, std::slice::from_ref(id)),
        };
        let rows = sentences.iter().flat_map(|&id| trace.quotes_on(id)).filter(|row| row.speaks_for_quote());
        let ids: std::collections::BTreeSet<_> = rows.map(|row| row.id).collect();
        ids.into_iter().map(|id| trace.row(id).place()).collect()
    }
}
