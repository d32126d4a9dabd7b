//! Adds entries to the lock, replaces them and drops them. Only a person's decision replaces an entry.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::LockEntry;
use crate::{io::write::Edit, judge::Judge, spec::SentenceId, text::written, trace::ClaimId};

/// A claim's words, and the sentences of the spec that they are confirmed on.
pub(crate) struct Confirmation<'a> {
    pub(crate) name: &'a str,
    pub(crate) quote: &'a str,
    pub(crate) is_citation: bool,
    /// A retirement has no sentence.
    pub(crate) sentences: &'a [SentenceId],
    /// For a decision, the claim whose old entry it replaces.
    pub(crate) replaces: Option<ClaimId>,
}

pub(crate) struct LockUpdate {
    /// There is no edit when the lock stays as it is.
    pub(crate) edit: Option<Edit>,
    /// How many entries were added without a decision.
    pub(crate) added: usize,
    pub(crate) pruned: usize,
}

impl Judge {
    pub(crate) fn lock_path(&self) -> &Path {
        &self.lock.file.path
    }

    /// With `prune`, the entries that speak for no claim are dropped.
    pub(crate) fn update_lock(&self, confirmations: &[Confirmation], prune: bool) -> LockUpdate {
        let (lock, locator) = (&self.lock, self.locator());
        let replaced: FxHashSet<usize> =
            confirmations.iter().filter_map(|each| self.entries[each.replaces?.0].own).collect();
        let in_use: FxHashSet<usize> = self.entries.iter().flat_map(|each| [each.own, each.alarm]).flatten().collect();
        // Citations that were not read are not gone.
        let was_read = |entry: &LockEntry| !entry.is_citation || !self.trace.code.files.is_empty();
        let is_dropped =
            |at: usize| replaced.contains(&at) || (prune && !in_use.contains(&at) && was_read(&lock.entries[at]));
        let kept: Vec<&LockEntry> =
            (0..lock.entries.len()).filter(|&at| !is_dropped(at)).map(|at| &lock.entries[at]).collect();

        let known: FxHashSet<_> = kept.iter().map(|entry| entry.key()).collect();
        let new_entry = |each: &Confirmation| {
            let entry = LockEntry {
                name: each.name.to_owned(),
                quote: written::with_single_spaces(each.quote),
                seen: locator.snapshot(each.sentences),
                is_citation: each.is_citation,
            };
            (each.replaces.is_some() || !known.contains(&entry.key())).then_some(entry)
        };
        let new: Vec<LockEntry> = confirmations.par_iter().filter_map(new_entry).collect();
        let added = new.len() - confirmations.iter().filter(|each| each.replaces.is_some()).count();
        let pruned = lock.entries.len() - kept.len() - replaced.len();

        let mut edit = None;
        if !new.is_empty() || pruned > 0 {
            let (before, after) = (lock.file.text.clone(), Some(lock.render(kept.into_iter().chain(&new))));
            edit = (before != after).then(|| Edit { path: lock.file.path.clone(), before, after });
        }
        LockUpdate { edit, added, pruned }
    }
}
