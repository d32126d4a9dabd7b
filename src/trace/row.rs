//! One row with its whole chain: file, place in the spec, and evidence.

use super::{
    Trace,
    evidence::{Evidence, Implementation},
    locate::{Location, Quote},
};
use crate::{
    results::Verdict,
    sep::{RequirementFile, Row},
    spec::SentenceId,
    text::{keyword::Level, words},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RowId {
    pub(crate) file: usize,
    pub(crate) row: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct TracedRow<'a> {
    pub(crate) trace: &'a Trace,
    pub(crate) id: RowId,
    pub(crate) file: &'a RequirementFile,
    pub(crate) row: &'a Row,
    pub(crate) location: &'a Location,
}

impl<'a> TracedRow<'a> {
    pub(crate) fn check(self) -> Option<&'a str> {
        self.row.check()
    }

    pub(crate) fn url(self) -> Option<&'a str> {
        self.file.url_of(self.row)
    }

    /// The check id, or for other rows where they stand.
    pub(crate) fn name(self) -> String {
        self.check().map_or_else(|| self.origin(), str::to_owned)
    }

    /// `file:line`
    pub(crate) fn origin(self) -> String {
        format!("{}:{}", self.file.source.name, self.file.source.line(self.row.span.start))
    }

    /// The row's strongest keyword. A quoted bullet has that of its lead-in.
    pub(crate) fn level(self) -> Option<Level> {
        let of_statement = |id: &SentenceId| self.trace.spec.page(id.page).sentences[id.index].level;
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

    /// Why a pass may say nothing about the spec as it stands.
    pub(crate) fn doubt(self) -> Option<String> {
        let gone = || (self.location.quote == Quote::Gone).then(|| "the sentence is gone from the spec".to_owned());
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
        let reworded_in = self.location.citation.area.filter(|_| self.location.quote == Quote::Reworded);
        let cited = reworded_in.and_then(|area| self.trace.spec.areas[area].revision());
        // A quote that is word for word nowhere could belong to any revision.
        let homes: Vec<String> = self.location.revisions.iter().cloned().chain(cited.map(str::to_owned)).collect();
        !self.location.revisions.is_empty() && implementation.claims_none_of(&homes)
    }

    /// The revisions that the row names and its quote does not stand in.
    pub(crate) fn missing_revisions(self) -> Vec<&'a str> {
        let checked = self.row.revisions.iter().filter(|_| self.location.quote != Quote::Unchecked);
        checked.filter(|revision| !self.location.revisions.contains(revision)).map(String::as_str).collect()
    }

    /// Every scenario and test that gave the check a result, sorted.
    pub(crate) fn scenarios(self) -> Vec<&'a str> {
        let evidence = self.trace.implementations.iter().filter_map(|implementation| self.evidence(implementation));
        let names: std::collections::BTreeSet<&str> =
            evidence.flat_map(|e| &e.runs).map(|run| run.name.as_str()).collect();
        names.into_iter().collect()
    }
}
