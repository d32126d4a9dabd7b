//! Citations are traced as rows are. They have no results, so they are never green, and they count apart.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;

use super::{FileId, Standing, State, Trace, TracedRow};
use crate::{
    rows::{RequirementFile, citations::CitationKind},
    spec::{SentenceId, Spec},
};

/// Gives each citation the link that a row would have.
pub(super) fn with_live_links(citing: Vec<RequirementFile>, spec: &Spec) -> Vec<Arc<RequirementFile>> {
    let links = citing.iter().flat_map(RequirementFile::links).collect::<rustc_hash::FxHashSet<_>>();
    let live: rustc_hash::FxHashMap<String, String> =
        links.into_par_iter().filter_map(|link| Some((link.to_owned(), spec.url_of_cited(link)?))).collect();
    let relink = |mut file: RequirementFile| {
        for url in file.rows.iter_mut().filter_map(|row| row.url.as_mut()) {
            live.get(&url.value).into_iter().for_each(|live| url.value.clone_from(live));
        }
        Arc::new(file)
    };
    citing.into_iter().map(relink).collect()
}

impl Trace {
    /// Every citation in the source files, by file and line.
    pub fn citations(&self) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        self.citing_files().flat_map(|file| self.rows_of(file))
    }

    /// The rows, and then the citations.
    pub(crate) fn quotes(&self) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        self.rows().chain(self.citations())
    }

    pub(crate) fn citing_files(&self) -> impl ExactSizeIterator<Item = FileId> + Clone + use<> {
        (self.requirement_files..self.files.len()).map(FileId)
    }

    pub(crate) fn has_citations(&self) -> bool {
        self.citing_files().len() > 0
    }

    /// Whether it has citations, and neither checks nor results.
    pub(crate) fn only_cites(&self) -> bool {
        self.has_citations() && self.checks.is_empty() && self.implementations.is_empty()
    }

    /// What a message calls one of `quotes`.
    pub(crate) fn noun(&self) -> &'static str {
        match (self.has_citations(), self.rows().next()) {
            (false, _) => "row",
            (true, None) => "citation",
            (true, Some(_)) => "quote",
        }
    }

    /// Those that cover a sentence, each as it stands there.
    pub(crate) fn citations_on(&self, sentence: SentenceId) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        self.quotes_on(sentence).filter(|each| each.citation().is_some())
    }

    /// Whether all that cites a statement says that it is not done yet.
    pub(crate) fn is_only_to_do(&self, sentence: SentenceId) -> bool {
        let is_to_do = |each: TracedRow| each.citation() == Some(CitationKind::Todo);
        self.state_of(sentence) == State::Cited && self.citations_on(sentence).all(is_to_do)
    }

    /// How many there are of each kind that occurs.
    pub(crate) fn citation_kinds(&self) -> BTreeMap<CitationKind, usize> {
        let mut counts = BTreeMap::new();
        self.citations().filter_map(TracedRow::citation).for_each(|kind| *counts.entry(kind).or_default() += 1);
        counts
    }
}

impl<'a> TracedRow<'a> {
    /// None for a row of a requirement file.
    pub fn citation(self) -> Option<CitationKind> {
        self.row.citation().map(|citation| citation.kind)
    }

    /// Why an exclusion or a citation is one.
    pub(crate) fn reason(self) -> Option<&'a str> {
        self.row.reason().or_else(|| self.row.citation()?.reason.as_deref())
    }

    /// Where a citation's line is published.
    pub(crate) fn source_url(self) -> Option<String> {
        self.trace.code.mention_in(&self.file.source.name, &self.row.span).filter(|_| self.citation().is_some())?.url()
    }

    pub(crate) fn noun(self) -> &'static str {
        if self.citation().is_some() { "citation" } else { "row" }
    }

    /// A citation that ends with a lead-in is about its whole list. A row must quote the bullet that it checks.
    pub(super) fn bullets_cited(self) -> impl Iterator<Item = SentenceId> {
        let spec = &self.trace.spec;
        let last =
            self.location.covers.iter().max().filter(|id| self.citation().is_some() && spec[**id].level.is_none());
        last.into_iter().flat_map(|&lead_in| {
            let page = spec.page(lead_in.page);
            let is_below = move |&index: &usize| page.lead_ins_of(index).any(|above| above == lead_in.index);
            let list = (lead_in.index + 1..page.sentences.len()).take_while(is_below);
            list.filter(|&index| page.sentences[index].inherits.is_some())
                .map(move |index| SentenceId { index, ..lead_in })
        })
    }

    pub(super) fn state_as(self, kind: CitationKind) -> State {
        match (self.standing(), kind) {
            (_, CitationKind::Spec) => State::Uncovered,
            (Standing::Retired, _) => State::Retired,
            (standing, _) if standing.needs_decision() => State::Drifted,
            (_, CitationKind::Exception) => State::Excluded,
            _ => State::Cited,
        }
    }
}
