//! Turns what is to happen to each claim into edits of its file and of the lock.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    adoption::Adopted,
    citation,
    rewrite::{self, Repair},
};
use crate::{
    io::write::Edit,
    judge::{Confirmation, Judge},
    revision::Revision,
    spec::SentenceId,
    trace::{ClaimId, ClaimKind, FileId, Trace},
};

/// What happens to one claim.
#[derive(Clone)]
pub(crate) struct Step {
    pub(crate) claim: ClaimId,
    pub(crate) action: Action,
    pub(crate) repair: Repair,
    /// The sentences that the lock is to hold for the claim. The list is empty for a retirement.
    pub(crate) locks: Option<Vec<SentenceId>>,
    /// The revisions in which the claim is confirmed now, and will not be after a decision.
    pub(crate) gives_up: Vec<Revision>,
    /// What a person must still do.
    pub(crate) left: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Action {
    /// A repair is no decision, so nobody can ask for it by name.
    #[serde(skip)]
    Repair,
    Confirm,
    Accept,
    Retire,
    /// An adoption is about an id that has no row yet, so no step has this action.
    Adopt,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) steps: Vec<Step>,
    pub(crate) adopted: Option<Adopted>,
    /// The claims' files come before the lock. If the program stops in between, no row is confirmed without a decision.
    pub(crate) edits: Vec<Edit>,
    pub(crate) changes_lock: bool,
    /// How many entries the lock gains without a decision.
    pub(crate) locked: usize,
    /// How many entries the lock loses.
    pub(crate) pruned: usize,
}

impl Step {
    /// A step that changes nothing.
    pub(super) fn new(claim: ClaimId, action: Action) -> Self {
        Self { claim, action, repair: Repair::default(), locks: None, gives_up: Vec::new(), left: None }
    }

    pub(crate) fn changes_claim(&self) -> bool {
        self.repair != Repair::default()
    }
}

impl Plan {
    /// Adds an entry to the lock for each confirmed claim that has none. This is all that `build` changes.
    pub(crate) fn of_missing_entries(judge: &Judge) -> Self {
        let unlocked = judge.trace.claims.iter().filter(|claim| claim.placement.needs_lock_entry());
        let steps = unlocked.map(|claim| Step {
            locks: Some(claim.placement.sentences.clone()),
            ..Step::new(claim.id, Action::Repair)
        });
        Self::new(judge, steps.collect(), BTreeMap::new(), false)
    }

    /// `spec_urls` has the files that get a new `spec_url`. With `prune`, entries that speak for no claim are dropped.
    pub(crate) fn new(judge: &Judge, mut steps: Vec<Step>, spec_urls: BTreeMap<FileId, String>, prune: bool) -> Self {
        let trace = &judge.trace;
        let mut by_file: BTreeMap<_, Vec<_>> = spec_urls.keys().map(|&file| (File::Rows(file), Vec::new())).collect();
        for step in steps.iter_mut().filter(|step| step.changes_claim()) {
            let (file, index) = match trace[step.claim].kind {
                ClaimKind::Row { file, index, .. } => (File::Rows(file), index),
                ClaimKind::Citation { file, index, .. } => (File::Source(file), index),
            };
            by_file.entry(file).or_default().push((index, step));
        }
        let edit = |(file, steps)| edit_file(trace, file, steps, &spec_urls);
        let mut edits: Vec<Edit> = by_file.into_par_iter().filter_map(edit).collect();

        let confirmations = steps.iter().filter_map(|step| {
            let claim = &trace[step.claim];
            Some(Confirmation {
                name: &claim.name,
                quote: step.repair.text.as_ref().unwrap_or(&claim.text),
                is_citation: claim.citation().is_some(),
                sentences: step.locks.as_ref()?,
                replaces: (step.action != Action::Repair).then_some(claim.id),
            })
        });
        let lock = judge.update_lock(&confirmations.collect::<Vec<_>>(), prune);
        let changes_lock = lock.edit.is_some();
        edits.extend(lock.edit);
        Self { steps, edits, changes_lock, locked: lock.added, pruned: lock.pruned, adopted: None }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum File {
    Rows(FileId),
    Source(usize),
}

/// Each step comes with its claim's position in the file. A step that cannot be written is left for a person.
fn edit_file(
    trace: &Trace,
    file: File,
    mut steps: Vec<(usize, &mut Step)>,
    spec_urls: &BTreeMap<FileId, String>,
) -> Option<Edit> {
    let repairs: Vec<_> = steps.iter().map(|(index, step)| (*index, step.repair.clone())).collect();
    let (path, before, rewrite) = match file {
        File::Rows(id) => {
            let file = &trace[id].written;
            (&file.path, &file.source.text, rewrite::apply(file, &repairs, spec_urls.get(&id).map(String::as_str)))
        }
        File::Source(at) => {
            let file = &trace.code.files[at];
            (&file.path, &file.source.text, citation::apply(file, &repairs))
        }
    };
    for (index, step) in &mut steps {
        if let Some(why) = rewrite.refused.get(index) {
            **step = Step { left: Some(why.to_string()), ..Step::new(step.claim, step.action) };
        }
    }
    (rewrite.text != *before).then(|| Edit {
        path: path.clone(),
        before: Some(before.clone()),
        after: Some(rewrite.text),
    })
}
