//! Which drift a manifest already records, so that a team can gate on new drift alone.

use rustc_hash::FxHashSet;

use crate::{
    report::manifest::{self, AnyRow, Manifest},
    spec::Link,
    text::words,
    trace::{RowId, Trace, TracedRow, pairing},
};

pub(crate) fn recorded_rows(trace: &Trace, baseline: &Manifest) -> FxHashSet<RowId> {
    let entries = baseline.entries();
    let mut recorded = FxHashSet::default();
    for (at, entry) in trace.files().filter_map(|file| Some((file, entries.get(&trace[file].subject)?))) {
        let old = entry.rows();
        let new: Vec<_> = trace.rows_of(at).map(|row| (row.check(), row.text())).collect();
        let partners = pairing::pair(&old.iter().map(AnyRow::identity).collect::<Vec<_>>(), &new);
        let pairs = trace.rows_of(at).zip(partners).filter_map(|(row, partner)| Some((row, old[partner?])));
        recorded.extend(pairs.filter(|&(row, old)| is_recorded(row, old)).map(|(row, _)| row.id));
    }
    recorded
}

fn is_recorded(row: TracedRow, old: AnyRow) -> bool {
    let (Some(then), now) = (old.spec, manifest::spec_state(row)) else { return false };
    let was_missing = |revision| old.revisions.contains(revision) && !then.revisions.contains(revision);
    let current = |state: &manifest::SpecState| state.current.as_deref().map(words::normal);
    words::normal(old.text) == words::normal(row.text())
        && (then.quote, then.keyword_changed, then.rule_changed, current(then))
            == (now.quote, now.keyword_changed, now.rule_changed, current(&now))
        && (now.link == then.link || now.link == Link::Ok)
        && row.missing_revisions().into_iter().all(was_missing)
}
