//! What an implementation's results say about a check for one revision, or in one scenario.

use super::{
    Check, Failure, Trace,
    evidence::{Implementation, Runs},
};
use crate::{
    results::{Scenario, Trial, Verdict},
    revision::Revision,
};

/// Which runs count. The default is all.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'a> {
    pub(crate) revision: Option<&'a Revision>,
    pub(crate) scenario: Option<&'a Scenario>,
}

impl Trace {
    /// A run of no known revision is for each, unless only the sets of others list its scenario.
    fn is_for(&self, trial: &Trial, revision: &Revision) -> bool {
        let Some(set) = self.sets.iter().find(|set| set.revision == *revision).filter(|_| trial.revision.is_none())
        else {
            return trial.counts_for(revision);
        };
        set.lists(&trial.scenario) || !self.sets.iter().any(|set| set.lists(&trial.scenario))
    }
}

impl<'a> Check<'a> {
    pub(crate) fn runs_in(
        self,
        scope: Scope<'a>,
        implementation: &'a Implementation,
    ) -> impl Iterator<Item = &'a Runs> + Clone {
        let all = self.evidence(implementation).map_or(&[][..], |evidence| &evidence.runs);
        let from = scope.scenario.map_or(0, |wanted| all.partition_point(|runs| runs.trial.scenario < *wanted));
        let of_scenario =
            all[from..].iter().take_while(move |runs| scope.scenario.is_none_or(|own| runs.trial.scenario == *own));
        of_scenario.filter(move |runs| scope.revision.is_none_or(|revision| self.trace.is_for(&runs.trial, revision)))
    }

    pub(crate) fn outcome_in(self, scope: Scope<'a>, implementation: &'a Implementation) -> (Verdict, Option<Failure>) {
        let is_unclaimed = scope.revision.is_some_and(|revision| !implementation.claims.has(revision));
        if is_unclaimed || self.verdict(implementation) == Verdict::NotApplicable {
            return (Verdict::NotApplicable, None);
        }
        let runs = self.runs_in(scope, implementation);
        match runs.clone().filter_map(|runs| self.failure_in(runs, implementation)).min() {
            Some(failure) => (failure.verdict, Some(failure)),
            None => (runs.map(|runs| runs.outcome.verdict()).min().unwrap_or(Verdict::Missing), None),
        }
    }
}
