//! Compares two versions of the lock. A changed entry stands for a person's decision, which a reviewer should see.

use std::collections::BTreeSet;

use super::{Lock, LockEntry, LockText};
use crate::{
    finding::Finding,
    trace::impact::{DecisionChange, DecisionChanges},
};

pub(crate) fn decision_changes(old: LockText, new: LockText) -> Result<DecisionChanges, Finding> {
    let (old, new) = (Lock::parse(old)?, Lock::parse(new)?);
    let content = |entry: &LockEntry| entry.seen.as_ref().map_or("retired".to_owned(), |seen| seen.reading.text());
    let [old, new] = [&old, &new]
        .map(|lock| lock.entries.iter().map(|entry| (entry.key(), content(entry))).collect::<BTreeSet<_>>());
    let mut fresh: Vec<_> = new.difference(&old).collect();
    let mut changed = Vec::new();
    for ((row, quote, _), before) in old.difference(&new) {
        let by_name = fresh.binary_search_by(|((name, ..), _)| name.cmp(row)).ok();
        let successor = by_name.or_else(|| fresh.iter().position(|((_, other, _), _)| other == quote));
        let after = successor.map(|at| fresh.remove(at).1.clone());
        changed.push(DecisionChange { row: (*row).to_owned(), before: before.clone(), after });
    }
    Ok(DecisionChanges { added: fresh.len(), changed })
}
