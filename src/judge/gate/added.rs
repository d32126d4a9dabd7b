//! Finds out which of the statements that a change to the spec added have a row.

use crate::{
    judge::{
        Judge,
        spec_change::{SpecChange, Successor},
    },
    spec::{SentenceId, Statement},
    trace::{Claim, Placement, Standing, TracedFile},
};

use super::completeness::{answers_for, counts_as_row};

/// The statements that a change added, sorted by what the gate makes of them.
#[derive(Default)]
pub(super) struct AddedStatements {
    pub(super) with_row: usize,
    /// How many have no row. One of them may have become several of today's statements.
    pub(super) without_row: usize,
    /// The statements of today's spec that need a row.
    pub(super) published: Vec<Statement>,
    /// The statements of the unmerged change that need a row.
    pub(super) proposed: Vec<Statement>,
    /// The statements of the merged change that today's spec no longer has.
    pub(super) removed: Vec<Statement>,
}

pub(super) fn sort(judge: &Judge, file: &TracedFile, change: &SpecChange) -> AddedStatements {
    let answers = |claim: &Claim, placement: &Placement| answers_for(file, claim, placement);
    // A row that still has the old wording says nothing about the new one.
    let is_confirmed = |claim: &Claim, placement: &Placement| answers(claim, placement) && placement.is_confirmed();
    let mut sorted = AddedStatements::default();
    for &added in &change.added {
        let (successors, needs_confirmation) = match change.successor(judge, added.id) {
            Successor::Same(id) => (vec![id], false),
            Successor::Reworded(ids) => (ids, true),
            Successor::None => (Vec::new(), false),
        };
        let lacks_row = |&&id: &&SentenceId| {
            if needs_confirmation {
                !judge.is_rule_covered(id, is_confirmed)
            } else {
                !judge.is_rule_covered(id, answers)
            }
        };
        let open: Vec<SentenceId> = successors.iter().filter(lacks_row).copied().collect();
        if change.is_merged && successors.is_empty() {
            sorted.removed.push(added);
        } else if (!successors.is_empty() && open.is_empty()) || has_proposed_row(judge, file, change, added.id) {
            sorted.with_row += 1;
        } else if change.is_merged || (!successors.is_empty() && !needs_confirmation) {
            sorted.without_row += 1;
            let statement = |id| Some(Statement { id, level: judge.trace.spec[id].level? });
            sorted.published.extend(open.into_iter().filter_map(statement));
        } else {
            sorted.without_row += 1;
            sorted.proposed.push(added);
        }
    }
    sorted
}

/// Whether the file's rows cover a statement in the spec as an unmerged change would make it.
fn has_proposed_row(judge: &Judge, file: &TracedFile, change: &SpecChange, id: SentenceId) -> bool {
    let counts = |claim: &Claim, there: &Placement| {
        let today = &judge.trace.rows_of(file)[claim.id.0];
        let is_open = today.placement.standing.needs_decision();
        if is_open && today.check().is_some() {
            // Another item of the gate reports this row.
            return counts_as_row(claim, there);
        }
        let was_published = today.placement.standing == Standing::Retired || (is_open && today.witness.is_some());
        counts_as_row(claim, there) && there.is_confirmed() && !was_published
    };
    !change.is_merged && change.after.is_rule_covered(id, counts)
}
