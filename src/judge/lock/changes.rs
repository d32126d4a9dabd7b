//! Compares two versions of the lock. A changed entry records a person's decision, which a reviewer should see.

use std::collections::BTreeMap;

use super::{Lock, LockEntry, LockSource, LockedText};
use crate::{
    finding::Finding,
    trace::impact::{DecisionChange, DecisionChanges},
};

pub(crate) fn decision_changes(old: LockSource, new: LockSource) -> Result<DecisionChanges, Finding> {
    let (old, new) = (Lock::parse(old)?, Lock::parse(new)?);
    let [old, new] = [&old, &new].map(|lock| lock.entries.iter().map(|entry| (entry.key(), entry)));
    let mut new: BTreeMap<_, &LockEntry> = new.collect();
    let mut replaced = Vec::new();
    for (key, entry) in old {
        if new.get(&key).is_some_and(|later| is_same_decision(entry, later)) {
            new.remove(&key);
        } else {
            replaced.push(entry);
        }
    }
    let mut fresh: Vec<&LockEntry> = new.into_values().collect();
    let mut changed = Vec::new();
    for entry in replaced {
        let by_name = fresh.binary_search_by(|later| later.name.cmp(&entry.name)).ok();
        let successor = by_name.or_else(|| fresh.iter().position(|later| later.quote == entry.quote));
        changed.push(describe(entry, successor.map(|index| fresh.remove(index))));
    }
    Ok(DecisionChanges { added: fresh.len(), changed })
}

/// An entry from version 1 that has only gained its context is the same decision.
fn is_same_decision(old: &LockEntry, new: &LockEntry) -> bool {
    let [before, after] = [old, new].map(|entry| entry.texts().map(|text| &text.reading).collect::<Vec<_>>());
    let is_upgraded = before.first().is_some_and(|reading| reading.context().is_none());
    before == after || (is_upgraded && before.first() == after.first())
}

fn describe(old: &LockEntry, new: Option<&LockEntry>) -> DecisionChange {
    let text = |entry: &LockEntry| entry.locked.as_ref().map_or("retired".to_owned(), |locked| locked.reading.text());
    let (mut before, mut after) = (text(old), new.map(text));
    // The decision may be about another revision, or only about the context.
    let is_new = |later: &&LockedText| old.texts().all(|earlier| earlier.reading != later.reading);
    if let Some((earlier, later)) = old.locked.as_ref().zip(new.and_then(|new| new.texts().find(is_new))) {
        let texts = earlier.reading.texts_to_compare(&later.reading);
        (before, after) = (texts.0, Some(texts.1));
    }
    DecisionChange { row: old.name.clone(), before, after }
}
