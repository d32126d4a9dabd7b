//! Whether each check would notice a violation, and the runs that show it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Check, Claim, Trace};
use crate::results::{ScenarioAtRevision, controls::ControlKind};

/// Whether a check is known to tell a violation from correct behaviour.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Proof {
    /// The check has passed on an implementation, and has caught a fault.
    Proven,
    /// No run shows whether the check would notice a violation.
    #[default]
    Unproven,
    /// The check passes on an implementation that does nothing, and no broken control proves it.
    Vacuous,
}

impl Proof {
    pub(crate) const ALL: [Self; 3] = [Self::Proven, Self::Unproven, Self::Vacuous];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Unproven => "unproven",
            Self::Vacuous => "vacuous",
        }
    }
}

/// What all runs of a check, on implementations and on controls, say about the check itself.
#[derive(Debug, Default)]
pub(crate) struct ProofEvidence {
    /// The first implementation on which the check passed.
    pub(crate) passed_on: Option<String>,
    /// A run in which the check caught a fault: it failed or warned on a broken control, or in a run of an
    /// implementation in which most checks passed.
    pub(crate) caught: Option<ProofRun>,
    /// Whether the check failed or warned in some run that does not count as catching a fault.
    pub(crate) has_other_failure: bool,
    /// A run in which an empty control passed the check.
    pub(crate) passed_empty: Option<ProofRun>,
    /// Whether some empty control ran one of the check's scenarios.
    pub(crate) was_run_on_empty: bool,
    /// Whether the check might be vacuous without our knowing: one of its scenarios crashed on an empty control, and no
    /// broken control has shown that the check can fail.
    pub(crate) may_be_vacuous: bool,
    /// Whether the check reported a FAILURE on an implementation or a broken control.
    pub(crate) has_failed: bool,
    /// Whether the check reported a WARNING on an implementation or a broken control.
    pub(crate) has_warned: bool,
}

/// A run that is evidence about a check.
#[derive(Debug)]
pub(crate) struct ProofRun {
    /// The kind of control that the run was made against. It is `None` for an implementation.
    pub(crate) control: Option<ControlKind>,
    /// The name of that control or implementation.
    pub(crate) target: String,
    pub(crate) trial: ScenarioAtRevision,
}

impl fmt::Display for ProofRun {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let target = self.control.map_or(self.target.clone(), |kind| describe_control(kind, &self.target));
        write!(formatter, "{target}, in {}", self.trial)
    }
}

/// A run of the suite against an implementation that is wrong on purpose. It has no verdicts and no score.
pub(crate) struct Control {
    pub(crate) kind: ControlKind,
    pub(crate) name: String,
    /// The control's results folder, as messages name it.
    pub(crate) origin: String,
    pub(crate) has_results: bool,
    /// Whether some of its result files were not read.
    pub(crate) has_unread_results: bool,
}

impl fmt::Display for Control {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&describe_control(self.kind, &self.name))
    }
}

fn describe_control(kind: ControlKind, name: &str) -> String {
    if name == kind.name() { format!("the {name} control") } else { format!("the {} control {name}", kind.name()) }
}

impl Check {
    /// Says why the check has its proof, and names the run that shows it. The text starts in lower case.
    pub(crate) fn explain_proof(&self) -> String {
        let ProofEvidence { passed_on, caught, passed_empty, has_other_failure, .. } = &self.evidence;
        let mut explanation = match (self.proof, passed_empty, passed_on, caught) {
            (Proof::Vacuous, Some(run), ..) => {
                return format!("it passes even on an implementation that does nothing ({run})");
            }
            (_, _, Some(name), Some(run)) => format!("it caught a fault ({run}), and it passes on {name}"),
            (_, _, None, Some(run)) => format!("it reported a fault ({run}), but no implementation has passed it"),
            (_, _, None, None) => "no implementation has passed it".to_owned(),
            _ if *has_other_failure => {
                "it has failed only in unit tests, or in runs with no more passes than failures, which may have had another cause".to_owned()
            }
            _ => "it has never failed, so no run shows that it would notice a violation".to_owned(),
        };
        if let Some(run) = passed_empty {
            explanation += &format!(". It also passes on an implementation that does nothing ({run})");
        }
        explanation
    }
}

impl Trace {
    pub(crate) fn has_vacuous_check(&self, row: &Claim) -> bool {
        self.check_of(row).is_some_and(|check| check.proof == Proof::Vacuous)
    }

    /// The checks that some row declares.
    pub(crate) fn declared_checks(&self) -> impl Iterator<Item = &Check> + Clone {
        self.checks.values().filter(|check| !check.rows.is_empty())
    }
}
