//! The rows that need a decision and the ids that need a row, each with the sentences that a person may mean.

use rayon::prelude::*;

use super::{decision, find::Finder};
use crate::{
    locate::Wanted,
    spec::{SentenceId, Spec},
    trace::{Check, Trace, TracedRow},
};

pub(crate) const MOST_CANDIDATES: usize = 5;

#[derive(Clone, Copy)]
pub(crate) enum Item<'a> {
    Row(TracedRow<'a>),
    Undeclared(Check<'a>),
}

pub(crate) struct Question<'a> {
    pub(crate) item: Item<'a>,
    /// Best first.
    pub(crate) candidates: Vec<Candidate>,
}

pub(crate) struct Candidate {
    pub(crate) name: String,
    pub(crate) sentences: Vec<SentenceId>,
    /// The words that accepting it would give the row.
    pub(crate) accepted: Option<String>,
}

impl<'a> Item<'a> {
    pub(crate) fn name(self) -> &'a str {
        match self {
            Self::Row(row) => row.name(),
            Self::Undeclared(check) => check.id,
        }
    }

    pub(crate) fn row(self) -> Option<TracedRow<'a>> {
        if let Self::Row(row) = self { Some(row) } else { None }
    }

    /// None once it needs nothing more.
    pub(crate) fn named(trace: &'a Trace, name: &str) -> Option<Self> {
        let row = || trace.row_named(name).ok().filter(|row| row.standing().needs_decision()).map(Self::Row);
        trace.check(name).filter(|check| !check.has_row()).map(Self::Undeclared).or_else(row)
    }
}

/// Worst first, and checks before exclusions and citations.
pub(crate) fn open_rows(trace: &Trace) -> Vec<TracedRow<'_>> {
    let mut rows: Vec<_> =
        trace.quotes().filter(|row| row.standing().needs_decision() && row.speaks_for_quote()).collect();
    rows.sort_by_key(|row| (row.drift(), row.check().is_none()));
    rows
}

pub(crate) fn queue(trace: &Trace) -> Vec<Item<'_>> {
    open_rows(trace).into_iter().map(Item::Row).chain(trace.undeclared_checks().map(Item::Undeclared)).collect()
}

pub(crate) fn questions<'a>(trace: &'a Trace, items: &[Item<'a>]) -> Vec<Question<'a>> {
    // One finder builds each index once.
    let finder = Finder::everywhere(trace);
    let ask = |&item: &Item<'a>| {
        let candidate = |sentences: Vec<SentenceId>| Candidate {
            name: name_of(&trace.spec, &sentences),
            accepted: item.row().map(|row| decision::accepted_text(row, &sentences)),
            sentences,
        };
        Question { item, candidates: may_mean(&finder, item).into_iter().map(candidate).collect() }
    };
    items.par_iter().map(ask).collect()
}

/// The sentences of each candidate, best first.
pub(crate) fn may_mean(finder: &Finder, item: Item) -> Vec<Vec<SentenceId>> {
    match item {
        Item::Undeclared(check) => finder.for_check(check).take(MOST_CANDIDATES).map(|id| vec![id]).collect(),
        Item::Row(row) => {
            let was = row.seen().map(|seen| seen.sentences.join(" ")).unwrap_or_default();
            let mut wanted = Wanted::default().saying(row.text()).saying(&was).hinted(row.check().map_or("", |id| id));
            wanted.near.push(row.location.target.clone());
            finder.locator.candidates(row.text(), &wanted, row.location, MOST_CANDIDATES)
        }
    }
}

/// What `--at` takes: the name of each piece, with commas between them.
pub(crate) fn name_of(spec: &Spec, sentences: &[SentenceId]) -> String {
    sentences.iter().map(|&id| spec.name_of(id)).collect::<Vec<_>>().join(",")
}
