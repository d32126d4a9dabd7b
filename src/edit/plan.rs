//! Gathers what is to happen to rows and to their entries, and makes it into edits of files.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    adoption::Adopted,
    citation,
    rewrite::{self, Repair},
};
use crate::{
    io::write::Edit,
    rows::{RequirementFile, lock::LockEntry},
    trace::{FileId, RowId, Trace, TracedRow},
};

/// What happens to one row.
pub(crate) struct Step {
    pub(crate) row: RowId,
    pub(crate) action: Action,
    pub(crate) repair: Repair,
    /// It takes the place of the row's own only when the action is a decision.
    pub(crate) entry: Option<LockEntry>,
    /// What a person must still do.
    pub(crate) left: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Action {
    /// It is no decision, so nobody can ask for it.
    #[serde(skip)]
    Repair,
    Confirm,
    Accept,
    Retire,
    /// It is about an id, so no step has it.
    Adopt,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) steps: Vec<Step>,
    pub(crate) adopted: Option<Adopted>,
    /// The requirement files, then the lock. If it stops between the two, no row is confirmed that nobody decided on.
    pub(crate) edits: Vec<Edit>,
    /// How many entries it adds without a decision, and how many it drops.
    pub(crate) locked: usize,
    pub(crate) pruned: usize,
}

impl Step {
    /// The ids of a `check` list share their quote, and so each decision on it.
    pub(super) fn for_sibling(&self, row: TracedRow) -> Self {
        let entry = self.entry.clone().map(|entry| LockEntry { name: row.name().to_owned(), ..entry });
        Self { row: row.id, action: self.action, repair: self.repair.clone(), entry, left: self.left.clone() }
    }

    pub(crate) fn changes_row(&self) -> bool {
        self.repair != Repair::default()
    }
}

impl Plan {
    /// Only an entry for each confirmed row that has none, which is what `build` writes.
    pub(crate) fn of_missing_entries(trace: &Trace) -> Self {
        let (locator, rows) = (trace.locator(), trace.quotes().filter(|row| row.wants_entry()).collect::<Vec<_>>());
        let step = |row: &TracedRow| {
            let entry = locator.snapshot(&row.location.touched).map(|seen| row.entry_for(row.text(), Some(seen)));
            Step { row: row.id, action: Action::Repair, repair: Repair::default(), entry, left: None }
        };
        Self::new(trace, rows.par_iter().map(step).collect(), BTreeMap::new(), false)
    }

    pub(super) fn of_adoption(trace: &Trace, adopted: Adopted, file: Edit, entry: &LockEntry) -> Self {
        let lock = &trace.lock;
        let after = Some(lock.render(lock.entries.iter().chain([entry])));
        let edits = vec![file, Edit { path: lock.path.clone(), before: lock.text.clone(), after }];
        Self { adopted: Some(adopted), edits, ..Self::default() }
    }

    /// With `prune`, entries that speak for no row are dropped.
    pub(crate) fn new(trace: &Trace, mut steps: Vec<Step>, spec_urls: BTreeMap<FileId, String>, prune: bool) -> Self {
        let mut by_file: BTreeMap<_, Vec<&mut Step>> = spec_urls.keys().map(|&file| (file, Vec::new())).collect();
        steps
            .iter_mut()
            .filter(|step| step.changes_row())
            .for_each(|step| by_file.entry(step.row.file).or_default().push(step));
        let mut edits: Vec<Edit> = by_file
            .into_par_iter()
            .filter_map(|(file, steps)| edit_file(&trace[file], steps, spec_urls.get(&file)))
            .collect();

        let lock = &trace.lock;
        let is_decided = |step: &&Step| step.action != Action::Repair && step.entry.is_some();
        let replaced: FxHashSet<usize> =
            steps.iter().filter(is_decided).filter_map(|step| trace.row(step.row).entry()).collect();
        let owned: FxHashSet<usize> =
            trace.quotes().flat_map(|row| [row.entry(), row.alarmed_by()]).flatten().collect();
        // Citations that were not read are not gone.
        let was_read = |entry: &LockEntry| !entry.is_citation || !trace.code.files.is_empty();
        let is_gone = |at: &usize, entry: &LockEntry| was_read(entry) && !owned.contains(at);
        let kept = lock
            .entries
            .iter()
            .enumerate()
            .filter(|(at, entry)| !(replaced.contains(at) || (prune && is_gone(at, entry))));
        let kept: Vec<&LockEntry> = kept.map(|(_, entry)| entry).collect();
        let key = |entry: &LockEntry| {
            (entry.name.clone(), entry.quote.clone(), entry.seen.as_ref().map(|seen| seen.url.clone()))
        };
        let known: FxHashSet<_> = kept.iter().map(|entry| key(entry)).collect();
        let new = steps
            .iter()
            .filter_map(|step| step.entry.as_ref().filter(|entry| is_decided(&step) || !known.contains(&key(entry))));
        let new: Vec<&LockEntry> = new.collect();
        let (locked, pruned) =
            (new.len() - steps.iter().filter(is_decided).count(), lock.entries.len() - kept.len() - replaced.len());
        if !new.is_empty() || pruned > 0 {
            let after = Some(lock.render(kept.into_iter().chain(new)));
            edits.extend((after != lock.text).then(|| Edit {
                path: lock.path.clone(),
                before: lock.text.clone(),
                after,
            }));
        }
        Self { steps, edits, locked, pruned, adopted: None }
    }
}

/// A step whose file cannot be changed is left for a person, with its entry.
fn edit_file(file: &RequirementFile, mut steps: Vec<&mut Step>, spec_url: Option<&String>) -> Option<Edit> {
    let repairs: Vec<_> = steps.iter().map(|step| (step.row.row, step.repair.clone())).collect();
    let rewrite = if file.rows.iter().any(|row| row.citation().is_some()) {
        citation::apply(file, &repairs)
    } else {
        rewrite::apply(file, &repairs, spec_url.map(String::as_str))
    };
    for step in &mut steps {
        if let Some(&(_, why)) = rewrite.refused.iter().find(|(row, _)| *row == step.row.row) {
            (step.repair, step.entry, step.left) = (Repair::default(), None, Some(why.to_owned()));
        }
    }
    let before = &file.source.text;
    (rewrite.text != *before).then(|| Edit {
        path: file.path.clone(),
        before: Some(before.clone()),
        after: Some(rewrite.text),
    })
}
