//! The checklist that a proposal must meet to become final (MCP's SEP-2484). A topic can be held to it too.

use serde::Serialize;

use super::ClaimId;
use crate::{spec::Statement, text::keyword::Level};

#[derive(Default)]
pub(crate) struct Gate {
    /// Why the proposal needs no conformance tests. An exempt proposal has no items.
    pub(crate) exemption: Option<String>,
    pub(crate) items: Vec<ChecklistItem>,
    /// The rows whose drift does not close the gate.
    pub(crate) drift: Vec<ClaimId>,
    /// The checks that are retired.
    pub(crate) retired: Vec<ClaimId>,
    /// The rows whose check is not known to notice a violation. They do not close the gate.
    pub(crate) unproven: Vec<ClaimId>,
    /// The rows of a MUST whose check only warns. They do not close the gate.
    pub(crate) only_warning: Vec<ClaimId>,
    /// MUSTs and SHOULDs without a row in the proposal's other sections. The process does not ask for those.
    pub(crate) elsewhere: Vec<Statement>,
    /// The statements that the proposal added, and that the spec has removed since. They need no row.
    pub(crate) removed: Vec<UnpublishedStatement>,
}

/// A statement that today's spec does not have, because its change is not merged or it was removed again.
pub(crate) struct UnpublishedStatement {
    pub(crate) name: String,
    pub(crate) level: Level,
    pub(crate) actors: Vec<String>,
    pub(crate) text: String,
    pub(crate) url: String,
}

pub(crate) struct ChecklistItem {
    pub(crate) key: &'static str,
    pub(crate) title: &'static str,
    pub(crate) state: ItemState,
    pub(crate) reason: String,
    pub(crate) next_step: Option<String>,
    /// The rows that keep the item from being met, each with the reason.
    pub(crate) rows: Vec<(ClaimId, String)>,
    /// The statements that lack a row.
    pub(crate) statements: Vec<Statement>,
    /// The statements of an unmerged change that lack a row.
    pub(crate) proposed_statements: Vec<UnpublishedStatement>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ItemState {
    Met,
    NotMet,
    /// The item could not be checked, so it is not met.
    Unknown,
}

impl Gate {
    pub(crate) fn is_met(&self) -> bool {
        self.items.iter().all(|item| item.state == ItemState::Met)
    }
}
