//! One row with its whole chain: file, place in the spec, and evidence.

use super::{
    Drift, Trace,
    evidence::{Evidence, Implementation},
};
use crate::{
    ids::CheckId,
    locate::{Location, QuoteState},
    results::Verdict,
    revision::Revision,
    rows::{RequirementFile, Row},
    source::{Place, Span},
    spec::SentenceId,
    text::{keyword::Level, words},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FileId(pub(super) usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RowId {
    pub(crate) file: FileId,
    pub(crate) row: usize,
}

/// A row of a requirement file, as it stands against the spec and the results.
#[derive(Clone, Copy)]
pub struct TracedRow<'a> {
    pub(crate) trace: &'a Trace,
    pub(crate) id: RowId,
    pub(crate) file: &'a RequirementFile,
    pub(crate) row: &'a Row,
    pub(crate) location: &'a Location,
}

/// A sentence of the spec that a row stands on.
#[derive(Debug, Clone, Copy)]
pub struct Quoted<'a> {
    /// As its readers see it.
    pub text: &'a str,
    /// The page's file.
    pub file: &'a str,
    /// Where it is written there.
    pub span: Span,
}

impl<'a> TracedRow<'a> {
    /// The row's quote.
    pub fn text(self) -> &'a str {
        self.row.text()
    }

    /// Where the quote is written.
    pub fn place(self) -> Place {
        self.file.place_of(self.row)
    }

    /// The sentences that the quote was found in.
    pub fn sentences(self) -> impl Iterator<Item = Quoted<'a>> {
        let spec = &self.trace.spec;
        let quoted = |&id: &SentenceId| Quoted {
            text: spec.page(id.page).text_of(id.index),
            file: &spec[id.page].name,
            span: spec[id].span,
        };
        self.location.touched.iter().map(quoted)
    }

    /// None for an exclusion.
    pub fn check(self) -> Option<&'a CheckId> {
        self.row.check()
    }

    pub(crate) fn url(self) -> Option<&'a str> {
        self.file.url_of(self.row)
    }

    /// The check id, or for other rows where they stand.
    pub(crate) fn name(self) -> String {
        self.check().map_or_else(|| self.origin(), CheckId::to_string)
    }

    /// `file:line`
    pub(crate) fn origin(self) -> String {
        format!("{}:{}", self.file.source.name, self.file.source.line(self.row.span.start))
    }

    /// The row's strongest keyword. A quoted bullet has that of its lead-in.
    pub(crate) fn level(self) -> Option<Level> {
        let of_statement = |id: &SentenceId| self.trace.spec[*id].level;
        let inherited =
            || self.location.covers.iter().filter(|_| self.location.quote.is_verified()).filter_map(of_statement).max();
        Level::of(&words::normal(self.row.text())).or_else(inherited)
    }

    /// The innermost section of each piece, first piece first.
    pub(crate) fn found_urls(self) -> Vec<String> {
        let urls: indexmap::IndexSet<String> =
            self.location.found.iter().map(|&id| self.trace.spec.url_of(id)).collect();
        urls.into_iter().collect()
    }

    pub(crate) fn drift(self) -> Option<Drift> {
        Drift::at(self.location)
    }

    pub(crate) fn is_in_doubt(self) -> bool {
        self.drift().is_some_and(Drift::casts_doubt)
    }

    /// Why it is in doubt, in words.
    pub(crate) fn cause_of_doubt(self) -> Option<String> {
        let gone =
            || (self.location.quote == QuoteState::Gone).then(|| "the sentence is gone from the spec".to_owned());
        self.location.change.map(|change| change.describe()).or_else(gone)
    }

    pub(crate) fn evidence(self, implementation: &'a Implementation) -> Option<&'a Evidence> {
        implementation.evidence.get(self.check()?)
    }

    pub(crate) fn verdict(self, implementation: &'a Implementation) -> Verdict {
        if implementation.claims_none_of(&self.row.revisions) {
            return Verdict::NotApplicable;
        }
        self.evidence(implementation).map_or(Verdict::Missing, |evidence| evidence.verdict)
    }

    pub(crate) fn verdicts(self) -> impl Iterator<Item = Verdict> {
        self.trace.implementations.iter().map(move |implementation| self.verdict(implementation))
    }

    pub(crate) fn is_exercised(self) -> bool {
        self.verdicts().any(Verdict::is_exercised)
    }

    pub(crate) fn is_expected_to_fail(self, implementation: &'a Implementation) -> bool {
        self.verdict(implementation).is_unsuccessful()
            && self.evidence(implementation).is_some_and(Evidence::is_expected)
    }

    /// Whether the sentence stands only in revisions that the implementation does not claim.
    pub(crate) fn is_beyond(self, implementation: &Implementation) -> bool {
        let reworded_in = self.location.target.area.filter(|_| self.location.quote == QuoteState::Reworded);
        let cited = reworded_in.and_then(|area| self.trace.spec[area].revision());
        // A quote that is word for word nowhere could belong to any revision.
        let homes: Vec<Revision> = self.location.revisions.iter().chain(cited).cloned().collect();
        !self.location.revisions.is_empty() && implementation.claims_none_of(&homes)
    }

    /// The revisions that the row names and its quote does not stand in.
    pub(crate) fn missing_revisions(self) -> Vec<&'a Revision> {
        let checked = self.row.revisions.iter().filter(|_| self.location.quote != QuoteState::Unchecked);
        checked.filter(|revision| !self.location.revisions.contains(revision)).collect()
    }

    /// Every scenario and test that gave the check a result, sorted.
    pub(crate) fn scenarios(self) -> Vec<&'a str> {
        let evidence = self.trace.implementations.iter().filter_map(|implementation| self.evidence(implementation));
        let names: std::collections::BTreeSet<&str> =
            evidence.flat_map(|e| &e.runs).map(|run| run.name.as_str()).collect();
        names.into_iter().collect()
    }
}
