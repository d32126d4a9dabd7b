//! What became of the lock's entries. A changed one stands for a person's decision, which its reviewer should see.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{
    report::document::{Bullet, Document, Line, Tone},
    rows::lock::{Lock, LockEntry},
    text::{count, diff},
};

#[derive(Debug, Default, Serialize)]
pub(crate) struct LockChanges {
    added: usize,
    changed: Vec<EntryChange>,
}

#[derive(Debug, Serialize)]
struct EntryChange {
    row: String,
    before: String,
    /// None when it was dropped.
    after: Option<String>,
}

fn content(entry: &LockEntry) -> String {
    entry.seen.as_ref().map_or_else(|| "retired".to_owned(), |seen| seen.reading.text())
}

impl LockChanges {
    pub(super) fn between(old: &Lock, new: &Lock) -> Self {
        let whole = |lock: &Lock| -> BTreeSet<_> {
            let url = |entry: &LockEntry| entry.seen.as_ref().map(|seen| seen.url.clone());
            lock.entries.iter().map(|each| (each.name.clone(), each.quote.clone(), url(each), content(each))).collect()
        };
        let (old, new) = (whole(old), whole(new));
        let mut fresh: Vec<_> = new.difference(&old).collect();
        let change = |(row, quote, _, before): &(String, String, _, String)| {
            let by_name = fresh.binary_search_by(|(name, ..)| name.cmp(row)).ok();
            let successor = by_name.or_else(|| fresh.iter().position(|(_, other, ..)| other == quote));
            EntryChange {
                row: row.clone(),
                before: before.clone(),
                after: successor.map(|at| fresh.remove(at).3.clone()),
            }
        };
        let changed = old.difference(&new).map(change).collect();
        Self { added: fresh.len(), changed }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.added == 0 && self.changed.is_empty()
    }

    pub(super) fn add_to(&self, document: &mut Document) {
        let entry = |EntryChange { row, before, after }: &EntryChange| {
            let (what, details) = match after {
                None => ("its entry was dropped", vec![format!("was: {before}")]),
                Some(after) if after == before => ("its entry has other words or another place", Vec::new()),
                Some(after) => {
                    let in_full = || vec![format!("was: {before}"), format!("now: {after}")];
                    ("its entry changed", diff::in_brief(before, after).map_or_else(in_full, |brief| vec![brief]))
                }
            };
            Bullet {
                line: Line::new(Tone::Code, row).text(format!(": {what}")),
                details: details.iter().map(Line::from).collect(),
            }
        };
        let told =
            format!("It gained {}, whose quotes stand in the spec or were decided on.", count(self.added, "row"));
        let added = (self.added > 0).then(|| Line::from(told).into());
        document.section("The lock", self.changed.iter().map(entry).chain(added));
    }
}
