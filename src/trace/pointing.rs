//! Finds the claim or the sentence under an editor's cursor, and the places that it leads to.

use std::collections::BTreeSet;

use super::{Check, Claim, Trace};
use crate::{
    source::{Place, Position},
    spec::{PageId, SentenceId},
};

/// The kinds of file that a person edits: a requirement file, a page of the spec, or source code.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum InputKind {
    Rows,
    Page,
    Source,
}

/// A position in a file that somebody is editing.
pub(crate) struct Cursor<'a> {
    /// The file's name, as findings give it.
    pub(crate) file: &'a str,
    pub(crate) text: &'a str,
    pub(crate) offset: usize,
    pub(crate) position: Position,
}

/// What the cursor is on.
#[derive(Clone, Copy)]
pub(crate) enum Pointed<'a> {
    Claim(&'a Claim),
    /// The cursor is on the check id of a row.
    Id(&'a Claim, &'a Check),
    Sentence(SentenceId),
}

impl Trace {
    pub(crate) fn pointed_at(&self, cursor: &Cursor) -> Option<Pointed<'_>> {
        self.claim_at(cursor).or_else(|| self.sentence_at(cursor).map(Pointed::Sentence))
    }

    /// Lists the claims or sentences that a selection touches. If there are none, it returns what the selection's start
    /// points at.
    pub(crate) fn selected(&self, start: &Cursor, end: &Cursor) -> Vec<Pointed<'_>> {
        let mut found = Vec::new();
        if start.offset < end.offset {
            let is_touched = |claim: &&Claim| {
                let written = self.written(claim);
                written.source().name == start.file
                    && written.extent().start < end.offset
                    && start.offset < written.extent().end
            };
            found.extend(self.claims.iter().filter(is_touched).map(Pointed::Claim));
            if let Some(page) = self.page_named(start.file) {
                let spans = self.spec.page(page).sentences.iter().map(|sentence| sentence.span).enumerate();
                let touched = spans.filter(|(_, span)| span.start < end.position && start.position < span.end);
                found.extend(touched.map(|(index, _)| Pointed::Sentence(SentenceId { page, index })));
            }
        }
        if found.is_empty() { Vec::from_iter(self.pointed_at(start)) } else { found }
    }

    pub(crate) fn page_named(&self, name: &str) -> Option<PageId> {
        self.spec.read(self.spec.file_named(name)?).ok()
    }

    /// Finds the claim on the cursor's line.
    fn claim_at(&self, &Cursor { file, offset, .. }: &Cursor) -> Option<Pointed<'_>> {
        let is_on_line = |claim: &&Claim| {
            let written = self.written(claim);
            let (source, bytes) = (written.source(), written.extent());
            source.name == file
                && (source.line_span(bytes.start).start..=source.line_span(bytes.end - 1).end).contains(&offset)
        };
        let on_line: Vec<&Claim> = self.claims.iter().filter(is_on_line).collect();
        let is_on_id = |claim: &&&Claim| self.written(claim).check().is_some_and(|id| id.span.contains(&offset));
        if let Some(row) = on_line.iter().find(is_on_id) {
            return Some(Pointed::Id(row, self.check_of(row)?));
        }
        let has_begun = |claim: &&&Claim| !claim.repeats_quote && self.written(claim).span().start <= offset;
        on_line.iter().rfind(has_begun).or(on_line.first()).map(|claim| Pointed::Claim(claim))
    }

    /// Finds the sentence under the cursor. Outside any sentence, as on a bullet's dash, it takes the next one on the line.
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

    /// The place of a section's heading, or of the top of the page.
    pub(crate) fn place_of_section(&self, page: PageId, section: usize) -> Place {
        let index = self.spec.page(page).sections[section].sentences.clone().next();
        index.map_or(Place::file(&self.spec[page].name), |index| self.place_of(SentenceId { page, index }))
    }

    /// Where "go to definition" leads: from a claim to its sentences, from an id to the suite's source, and from a
    /// sentence to its claims.
    pub(crate) fn definitions(&self, pointed: Pointed) -> Vec<Place> {
        let placement = match pointed {
            Pointed::Sentence(_) => return self.references(pointed),
            Pointed::Id(_, Check { source: Some(source), .. }) => return vec![source.place.clone()],
            Pointed::Id(claim, _) | Pointed::Claim(claim) => &claim.placement,
        };
        if placement.sentences.is_empty() {
            let linked = |page| self.place_of_section(page, placement.target.section.unwrap_or(0));
            return placement.target.page.into_iter().map(linked).collect();
        }
        self.spec.without_context(&placement.sentences).into_iter().map(|id| self.place_of(id)).collect()
    }

    /// The claims that quote a sentence, or that quote the same sentences as a claim.
    pub(crate) fn references(&self, pointed: Pointed) -> Vec<Place> {
        let sentences = match &pointed {
            Pointed::Id(claim, _) | Pointed::Claim(claim) => &claim.placement.covers[..],
            Pointed::Sentence(id) => std::slice::from_ref(id),
        };
        let claims = sentences.iter().flat_map(|&id| self.claims_on(id)).filter(|(claim, _)| !claim.repeats_quote);
        let ids: BTreeSet<_> = claims.map(|(claim, _)| claim.id).collect();
        ids.into_iter().map(|id| self.written(&self[id]).place()).collect()
    }
}
