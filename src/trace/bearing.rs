//! Whether a failure is a violation, which it is only where the rule binds that implementation.

use std::sync::Arc;

use super::evidence::Claims;
use crate::{
    results::{Trial, sets::RequirementSet},
    revision::Revision,
};

/// What a `fail` or a `warn` comes to, worst first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bearing {
    Violation,
    /// The implementation says that it fails there.
    Expected,
    /// With the set's reason.
    NotScored(Arc<str>),
    /// Only revisions or legs that it does not claim require the scenario, or hold the sentence.
    NotClaimed,
}

impl Bearing {
    pub(super) fn of(trial: &Trial, is_expected: bool, claims: &Claims, sets: &[RequirementSet]) -> Self {
        let scenario = &trial.scenario;
        let binds = |set: &&RequirementSet| claims.has(&set.revision) && trial.counts_for(&set.revision);
        let requires = |set: &RequirementSet| set.required.contains(scenario);
        let reason = |set: &RequirementSet| Some(Self::NotScored(set.not_scored.get(scenario)?.as_str().into()));
        // Of a revision without a set, nobody can say that it does not need the scenario.
        let has_set = |revision: &Revision| sets.iter().any(|set| set.revision == *revision);
        let is_unneeded = claims.revisions.iter().filter(|each| claims.has(each)).all(has_set)
            && sets.iter().any(requires)
            && !sets.iter().any(|set| claims.has(&set.revision) && requires(set));
        let binding = if is_expected { Self::Expected } else { Self::Violation };
        if !claims.has_leg(scenario.leg) || trial.revision.as_ref().is_some_and(|own| !claims.has(own)) {
            Self::NotClaimed
        } else if sets.iter().filter(binds).any(requires) {
            binding
        } else if let Some(not_scored) = sets.iter().filter(binds).find_map(reason) {
            not_scored
        } else if is_unneeded {
            Self::NotClaimed
        } else {
            sets.iter().find_map(reason).filter(|_| !sets.iter().any(requires)).unwrap_or(binding)
        }
    }

    /// A violation has none.
    pub(crate) fn excuse(&self) -> Option<&'static str> {
        match self {
            Self::Violation => None,
            Self::Expected => Some("expected"),
            Self::NotScored(_) => Some("not scored"),
            Self::NotClaimed => Some("not claimed"),
        }
    }

    /// The excuse with its reason.
    pub(crate) fn remark(&self) -> Option<String> {
        let excuse = self.excuse()?;
        Some(if let Self::NotScored(reason) = self { format!("{excuse}: {reason}") } else { excuse.to_owned() })
    }
}
