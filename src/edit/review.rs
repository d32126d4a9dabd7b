//! The rows that need a decision, each with the sentences that a person may mean.

use rayon::prelude::*;

use super::decision;
use crate::{
    locate::{Locator, Wanted},
    spec::SentenceId,
    trace::{Trace, TracedRow},
};

pub(crate) const MOST_CANDIDATES: usize = 5;

pub(crate) struct Question<'a> {
    pub(crate) row: TracedRow<'a>,
    /// Best first.
    pub(crate) candidates: Vec<Candidate>,
}

pub(crate) struct Candidate {
    /// What `--at` takes: the name of each piece, with commas between them.
    pub(crate) name: String,
    pub(crate) sentences: Vec<SentenceId>,
    /// The words that accepting it would give the row.
    pub(crate) accepted: String,
}

/// Worst first, and checks before exclusions.
pub(crate) fn queue(trace: &Trace) -> Vec<TracedRow<'_>> {
    let mut rows: Vec<TracedRow> = trace.rows().filter(|row| row.standing().needs_decision()).collect();
    rows.sort_by_key(|row| (row.drift(), row.check().is_none()));
    rows
}

pub(crate) fn questions<'a>(trace: &'a Trace, rows: &[TracedRow<'a>]) -> Vec<Question<'a>> {
    let (spec, locator) = (&trace.spec, Locator::new(&trace.spec));
    let ask = |&row: &TracedRow<'a>| {
        let was = row.seen().map(|seen| seen.sentences.join(" ")).unwrap_or_default();
        let candidate = |sentences: Vec<SentenceId>| Candidate {
            name: sentences.iter().map(|&id| spec.name_of(id)).collect::<Vec<_>>().join(","),
            accepted: decision::accepted_text(row, &sentences),
            sentences,
        };
        let wanted = Wanted::default().saying(row.text()).saying(&was).hinted(row.check().map_or("", |id| id));
        let candidates = locator.candidates(row.text(), &wanted, row.location, MOST_CANDIDATES);
        Question { row, candidates: candidates.into_iter().map(candidate).collect() }
    };
    rows.par_iter().map(ask).collect()
}
