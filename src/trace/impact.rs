//! What changed between two versions: of the spec under the same claims, or of the decisions in the lock.

use serde::Serialize;

use super::{ClaimId, Drift, Placement, rules::SpecChanges};
use crate::spec::Statement;

pub(crate) struct Impact {
    /// Worst first. A claim is listed once for each revision in which it is affected.
    pub(crate) affected: Vec<Affected>,
    /// The MUSTs and SHOULDs that the spec gained, and that have no row.
    pub(crate) without_row: Vec<Statement>,
    pub(crate) spec: SpecChanges,
}

impl Impact {
    pub(crate) fn is_empty(&self) -> bool {
        self.affected.is_empty() && self.spec.is_empty()
    }
}

pub(crate) struct Affected {
    pub(crate) claim: ClaimId,
    pub(crate) effect: Effect,
    /// The claim's place in the old spec.
    pub(crate) before: Placement,
    /// The claim's place in the new spec.
    pub(crate) after: Placement,
    /// Whether the change is in another revision than the one that the claim links.
    pub(crate) is_in_other_revision: bool,
}

/// What the change did to one claim, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    /// The claim now needs a decision, for a worse reason than a cut or a move.
    Drifted(Drift),
    /// The sentence moved, or its link changed.
    Moved,
    Repaired,
}

/// What people decided between two versions of a project, as the lock shows it.
#[derive(Debug, Default, Serialize)]
pub(crate) struct DecisionChanges {
    /// How many claims were confirmed for the first time.
    pub(crate) added: usize,
    pub(crate) changed: Vec<DecisionChange>,
}

#[derive(Debug, Serialize)]
pub(crate) struct DecisionChange {
    pub(crate) row: String,
    /// The spec's text that the row was confirmed on, or "retired".
    pub(crate) before: String,
    /// There is no new text when the entry was dropped.
    pub(crate) after: Option<String>,
}

impl DecisionChanges {
    pub(crate) fn is_empty(&self) -> bool {
        self.added == 0 && self.changed.is_empty()
    }
}
