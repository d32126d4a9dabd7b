//! Which drift a manifest already records, so that a team can gate on new drift alone.

use rustc_hash::FxHashMap;

use crate::{
    locate::QuoteState,
    report::manifest::{self, AnyRow, Manifest},
    spec::Link,
    text::words,
    trace::{RowId, Standing, Trace, TracedRow, pairing},
};

/// What became of a row since the baseline.
pub(crate) enum Since {
    /// Whatever drift it has, it had.
    Recorded,
    NoLongerChecked,
}

pub(crate) fn compare(trace: &Trace, baseline: &Manifest) -> FxHashMap<RowId, Since> {
    let entries = baseline.by_subject(trace.conventions());
    let mut known = FxHashMap::default();
    for (at, entry) in trace.files().filter_map(|file| Some((file, entries.get(&trace[file].subject)?))) {
        let old = entry.rows();
        let new: Vec<_> = trace.rows_of(at).map(|row| (row.check(), row.text())).collect();
        let partners = pairing::pair(&old.iter().map(AnyRow::identity).collect::<Vec<_>>(), &new);
        known.extend(
            trace.rows_of(at).zip(partners).filter_map(|(row, partner)| Some((row.id, since(row, old[partner?])?))),
        );
    }
    known
}

fn since(row: TracedRow, old: AnyRow) -> Option<Since> {
    let (then, now) = (old.spec?, manifest::spec_state(row));
    if row.standing() == Standing::Unchecked && then.quote != QuoteState::Unchecked {
        return Some(Since::NoLongerChecked);
    }
    let was_missing = |revision| old.revisions.contains(revision) && !then.revisions.contains(revision);
    // A manifest without standings cannot say whether a quote was cut.
    let has_same_drift = then.drift() == now.drift() || (then.standing.is_none() && now.cut && then.quote == now.quote);
    let is_recorded = words::normal(old.text) == words::normal(row.text())
        && has_same_drift
        && then.reads_like(&now)
        && (now.link == then.link || now.link == Link::Ok)
        && row.missing_revisions().into_iter().all(was_missing);
    is_recorded.then_some(Since::Recorded)
}
