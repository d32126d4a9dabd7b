//! Turns the changes planned for rows and citations into edits of their files and of the lock.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    addition::AddedRow,
    citation,
    rewrite::{self, ClaimEdit},
};
use crate::{
    io::write::Edit,
    judge::{Confirmation, ConfirmationKind, IsUnread, Judge},
    revision::Revision,
    spec::SentenceId,
    trace::{ClaimId, ClaimKind, FileId, Trace},
};

/// The planned change to one row or citation.
#[derive(Clone)]
pub(crate) struct Step {
    pub(crate) claim: ClaimId,
    pub(crate) action: Action,
    pub(crate) repair: ClaimEdit,
    /// The sentences to record in the lock, or `None` to leave the lock alone. Retiring a citation records an empty list.
    pub(crate) sentences_to_lock: Option<Vec<SentenceId>>,
    /// The revision that the step confirms, if that is not the one that the row links.
    pub(crate) other_revision: Option<Revision>,
    /// The revisions in which the row is confirmed now, but will not be after this step.
    pub(crate) gives_up: Vec<Revision>,
    /// A message that says what a person must still do by hand.
    pub(crate) manual_fix: Option<String>,
}

/// The kind of change that `fix` makes: an automatic repair, or a decision that a person asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Action {
    /// An automatic repair. It is not a decision, so a request cannot name it.
    #[serde(skip)]
    Repair,
    Confirm,
    Accept,
    Retire,
    /// Writes a row for a check id that has none. It appears in requests only, because a `Step` needs an existing row.
    Adopt,
    /// Writes an exclusion for a statement that has no row. Like `Adopt`, it is never the action of a `Step`.
    Exclude,
}

/// All the changes that one run of `fix` will make. Nothing has been written yet.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) steps: Vec<Step>,
    pub(crate) added: Vec<AddedRow>,
    /// The file edits, in the order to write them. The lock comes last, so that an interrupted run cannot confirm a row
    /// whose file was not updated.
    pub(crate) edits: Vec<Edit>,
    pub(crate) changes_lock: bool,
    /// The number of entries that are added to the lock for new rows, or automatically for confirmed ones.
    pub(crate) locked: usize,
    /// The number of entries that are removed from the lock.
    pub(crate) pruned: usize,
    /// Whether the lock had a merge conflict, which the plan resolves.
    pub(crate) resolves_conflict: bool,
    /// Whether `--exclude` named an address where every MUST and SHOULD has a row.
    pub(crate) has_nothing_to_exclude: bool,
}

impl Step {
    /// Creates a step that changes nothing yet.
    pub(super) fn new(claim: ClaimId, action: Action) -> Self {
        Self {
            claim,
            action,
            repair: ClaimEdit::default(),
            sentences_to_lock: None,
            other_revision: None,
            gives_up: Vec::new(),
            manual_fix: None,
        }
    }

    /// Whether the step changes the row or the citation, as opposed to only the lock.
    pub(crate) fn changes_claim(&self) -> bool {
        self.repair != ClaimEdit::default()
    }
}

impl Plan {
    /// Plans a lock entry for each confirmed row or citation that has none. `build` makes no other edit.
    pub(crate) fn of_missing_entries(judge: &Judge) -> Self {
        let unlocked = judge.trace.claims.iter().filter(|claim| claim.placement.needs_lock_entry());
        let steps = unlocked.map(|claim| Step {
            sentences_to_lock: Some(claim.placement.sentences.clone()),
            ..Step::new(claim.id, Action::Repair)
        });
        Self::new(judge, steps.collect(), BTreeMap::new(), None)
    }

    /// Works out the file edits for `steps`.
    ///
    /// `spec_urls` lists the requirement files that get a new `spec_url`. With `prune`, lock entries that no longer
    /// belong to a row or citation are removed.
    pub(crate) fn new(
        judge: &Judge,
        mut steps: Vec<Step>,
        spec_urls: BTreeMap<FileId, String>,
        prune: Option<IsUnread>,
    ) -> Self {
        let trace = &judge.trace;
        let mut by_file: BTreeMap<_, Vec<_>> =
            spec_urls.keys().map(|&file| (EditedFile::Rows(file), Vec::new())).collect();
        for step in steps.iter_mut().filter(|step| step.changes_claim()) {
            let (file, index) = match trace[step.claim].kind {
                ClaimKind::Row { file, index, .. } => (EditedFile::Rows(file), index),
                ClaimKind::Citation { file, index, .. } => (EditedFile::Source(file), index),
            };
            by_file.entry(file).or_default().push((index, step));
        }
        let edit = |(file, steps)| edit_file(trace, file, steps, &spec_urls);
        let mut edits: Vec<Edit> = by_file.into_par_iter().filter_map(edit).collect();

        let confirmations = steps.iter().filter_map(|step| {
            let claim = &trace[step.claim];
            Some(Confirmation {
                claim,
                quote: step.repair.text.as_ref().unwrap_or(&claim.text),
                sentences: step.sentences_to_lock.as_ref()?,
                kind: match (step.action, &step.other_revision) {
                    (Action::Repair, _) => ConfirmationKind::Automatic,
                    (_, None) => ConfirmationKind::Decision,
                    (_, Some(_)) => ConfirmationKind::DecisionOnOtherRevision,
                },
                edits_claim: step.changes_claim(),
            })
        });
        let lock = judge.update_lock(&confirmations.collect::<Vec<_>>(), prune);
        let changes_lock = lock.edit.is_some();
        edits.extend(lock.edit);
        Self {
            steps,
            edits,
            changes_lock,
            locked: lock.added,
            pruned: lock.pruned,
            resolves_conflict: lock.resolves_conflict,
            ..Self::default()
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum EditedFile {
    Rows(FileId),
    Source(usize),
}

/// Applies steps to one file, and returns the edit if the text changed. Each step is paired with the index of its row
/// or citation in the file. A step that cannot be applied safely is replaced by a message for the user.
fn edit_file(
    trace: &Trace,
    file: EditedFile,
    mut steps: Vec<(usize, &mut Step)>,
    spec_urls: &BTreeMap<FileId, String>,
) -> Option<Edit> {
    let repairs: Vec<_> = steps.iter().map(|(index, step)| (*index, step.repair.clone())).collect();
    let (path, before, rewrite) = match file {
        EditedFile::Rows(id) => {
            let file = &trace[id].written;
            (&file.path, &file.source.text, rewrite::apply(file, &repairs, spec_urls.get(&id).map(String::as_str)))
        }
        EditedFile::Source(at) => {
            let file = &trace.code.files[at];
            (&file.path, &file.source.text, citation::apply(file, &repairs))
        }
    };
    for (index, step) in &mut steps {
        if let Some(why) = rewrite.refused.get(index) {
            **step = Step { manual_fix: Some(why.to_string()), ..Step::new(step.claim, step.action) };
        }
    }
    if rewrite.text == *before {
        return None;
    }
    Some(Edit { path: path.clone(), before: Some(before.clone()), interim: None, after: Some(rewrite.text) })
}
