//! An implementation under test: what it claims, its scores by revision, and its totals.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{Check, ClaimId, Mark, ResultCounts, Run, Share, Trace};
use crate::{
    ids::CheckId,
    results::{Leg, Scenario, ScenarioAtRevision},
    revision::Revision,
};

pub(crate) struct Implementation {
    /// The implementation's position in `Trace::implementations`, and in each list of results.
    pub(crate) index: usize,
    pub(crate) name: String,
    /// What the results were made from, such as a commit.
    pub(crate) source: Option<String>,
    pub(crate) support: Support,
    /// The results folder, as messages name it.
    pub(crate) origin: String,
    pub(crate) has_results: bool,
    /// Whether some of its result files were not read, so that a failure may be unknown.
    pub(crate) has_unread_results: bool,
    pub(crate) has_baseline: bool,
    /// The revisions that its runs were made for.
    pub(crate) run_revisions: BTreeSet<Revision>,
    /// How each scenario went, over all revisions.
    pub(crate) grades: BTreeMap<Scenario, Grade>,
    /// The trials with a run that left no result.
    pub(crate) crashed: BTreeSet<ScenarioAtRevision>,
    /// The baseline entries whose scenario or check passes.
    pub(crate) stale: BTreeSet<String>,
    /// The baseline entries whose scenario is in no requirement set and no result, so that they may be mistyped.
    pub(crate) unknown_entries: BTreeSet<String>,
    /// A score for each claimed revision that has a requirement set, oldest first.
    pub(crate) scores: Vec<Score>,
    /// The claimed revisions that have no requirement set, and so no score.
    pub(crate) revisions_without_set: Vec<Revision>,
    /// The best tier that the scores allow, or why they allow none.
    pub(crate) tier: Result<&'static str, NoTier>,
    /// The totals over all checks.
    pub(crate) counts: ResultCounts,
    /// The checks that fail or warn: violations first, and among equals the strongest keyword first.
    pub(crate) failures: Vec<CheckId>,
    /// The messages that several failed scenarios share.
    pub(crate) common_failures: Vec<CommonFailure>,
    pub(crate) unexpected: Unexpected,
    /// Whether everything was read and run, and passes without doubt.
    pub(crate) is_spotless: bool,
    /// The citations whose test its reports do not tell from a namesake.
    pub(crate) ambiguous_citations: FxHashSet<ClaimId>,
}

/// Why an implementation's scores allow no tier.
pub(crate) struct NoTier {
    pub(crate) reason: String,
    /// The revision that is the cause, if one is.
    pub(crate) revision: Option<Revision>,
}

/// What makes `score --fail-on unexpected` fail, apart from results that were not read.
#[derive(Default)]
pub(crate) struct Unexpected {
    /// A phrase for each claimed revision or leg that has no results.
    pub(crate) missing_runs: Vec<String>,
    /// The scenarios and tests that failed without an excuse.
    pub(crate) failures: BTreeSet<String>,
    /// The required scenarios that have no run, although their leg has.
    pub(crate) not_run: BTreeSet<String>,
    /// The warnings that the baseline does not list, written as `leg:scenario:check`.
    pub(crate) warnings: BTreeSet<String>,
    /// The baseline entries for scored scenarios that pass.
    pub(crate) stale: BTreeSet<String>,
}

/// A message that several failed scenarios have in common, so that they are likely to have one cause.
pub(crate) struct CommonFailure {
    /// The score that the scenarios are required for. It is `None` for an implementation without scores.
    pub(crate) leg: Option<(Revision, Leg)>,
    /// The words that the messages share.
    pub(crate) cause: String,
    pub(crate) scenarios: BTreeSet<Scenario>,
    /// The checks that report the cause.
    pub(crate) checks: BTreeSet<CheckId>,
    /// How many scenarios failed, for any reason.
    pub(crate) out_of: usize,
    /// The whole messages that have the cause in them.
    pub(crate) messages: BTreeSet<String>,
}

impl CommonFailure {
    /// Says how many scenarios have the message, as in "3 of the 4 failed server scenarios of draft".
    pub(crate) fn describe_count(&self) -> String {
        let (count, out_of) = (self.scenarios.len(), self.out_of);
        match &self.leg {
            Some((revision, leg)) => format!("{count} of the {out_of} failed {} scenarios of {revision}", leg.name()),
            None => format!("{count} of the {out_of} scenarios and tests that failed or warned"),
        }
    }

    pub(crate) fn scenario_names(&self) -> Vec<&str> {
        self.scenarios.iter().map(|scenario| &*scenario.name).collect()
    }
}

/// The revisions and legs that an implementation claims to support. An empty list claims all.
#[derive(Debug, Clone, Default)]
pub(crate) struct Support {
    pub(crate) revisions: Vec<Revision>,
    pub(crate) legs: Vec<Leg>,
    /// The revision given to `score --revision`. When it is set, no other revision counts as claimed.
    pub(crate) asked: Option<Revision>,
}

impl Support {
    pub(crate) fn has(&self, revision: &Revision) -> bool {
        (self.revisions.is_empty() || self.revisions.contains(revision))
            && self.asked.as_ref().is_none_or(|asked| asked == revision)
    }

    /// Whether some revisions are given, and none of them is claimed.
    pub(crate) fn has_none_of(&self, revisions: &[Revision]) -> bool {
        !revisions.is_empty() && !revisions.iter().any(|revision| self.has(revision))
    }

    pub(crate) fn has_leg(&self, leg: Leg) -> bool {
        self.legs.is_empty() || leg == Leg::Test || self.legs.contains(&leg)
    }
}

/// How much of one revision's requirement set an implementation passes.
pub(crate) struct Score {
    pub(crate) revision: Revision,
    /// The claimed legs of which the set requires something.
    pub(crate) legs: Vec<LegScore>,
}

pub(crate) struct LegScore {
    pub(crate) leg: Leg,
    /// The required scenarios, by name.
    pub(crate) required: Vec<ScenarioResult>,
    /// The scenarios that the set lists but does not score, each with the set's reason.
    pub(crate) not_scored: Vec<(ScenarioResult, String)>,
    pub(crate) passed: Share,
    /// Whether any required scenario ran.
    pub(crate) is_run: bool,
    /// Whether the score counts a run whose revision is unknown.
    pub(crate) is_assumed: bool,
    /// Whether every scenario passed, in runs that were all read and made for this revision. Only this is green.
    pub(crate) is_proven: bool,
}

/// The result of one scenario at one revision, over all its runs.
pub(crate) struct ScenarioResult {
    pub(crate) scenario: Scenario,
    pub(crate) grade: Grade,
    /// Whether the scenario did not pass, and a baseline lists every failure in it.
    pub(crate) is_expected: bool,
    /// The checks that kept the scenario from passing.
    pub(crate) causes: Vec<(CheckId, ScenarioAtRevision)>,
}

/// How a scenario went as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grade {
    Passed,
    /// Some run has a FAILURE.
    Failed,
    /// Some run has no SUCCESS.
    NothingPassed,
    /// Some run left no result, although another has a `checks.json`.
    PartlyCrashed,
    /// No run has a `checks.json`.
    Crashed,
    NotRun,
}

impl Grade {
    /// Whether the scenario has no result at all. Scores list such a scenario as "missing", and not as "failed".
    pub(crate) fn is_missing(self) -> bool {
        matches!(self, Self::Crashed | Self::NotRun)
    }

    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::NothingPassed => "passed no check",
            Self::PartlyCrashed => "a run left no results",
            Self::Crashed => "left no results",
            Self::NotRun => "not run",
        }
    }
}

impl ScenarioResult {
    /// The scenario's colour. It is red only for a failure that no baseline lists.
    pub(crate) fn mark(&self) -> Mark {
        match self.grade {
            Grade::Passed => Mark::Pass,
            Grade::NotRun => Mark::Missing,
            _ if self.is_expected => Mark::Excused,
            Grade::Failed => Mark::Violation,
            Grade::NothingPassed | Grade::PartlyCrashed | Grade::Crashed => Mark::Untestable,
        }
    }
}

impl LegScore {
    /// The required scenarios that did not pass. There are none if the leg never ran.
    pub(crate) fn obstacles(&self) -> impl Iterator<Item = &ScenarioResult> {
        self.required.iter().filter(|each| self.is_run && each.grade != Grade::Passed)
    }
}

impl Score {
    pub(crate) fn is_assumed(&self) -> bool {
        self.legs.iter().any(|leg| leg.is_assumed)
    }

    pub(crate) fn is_proven(&self) -> bool {
        !self.legs.is_empty() && self.legs.iter().all(|leg| leg.is_proven)
    }
}

impl Implementation {
    /// Whether it has a full score on every leg and revision that it claims, in results that were all read.
    pub(crate) fn passes_all_required(&self) -> bool {
        self.legs().next().is_some()
            && self.legs().all(|(_, leg)| leg.passed.part == leg.passed.whole)
            && self.revisions_without_set.is_empty()
            && !self.has_unread_results
    }

    /// Every scored leg, with its revision.
    pub(crate) fn legs(&self) -> impl Iterator<Item = (&Revision, &LegScore)> + Clone {
        self.scores.iter().flat_map(|score| score.legs.iter().map(|leg| (&score.revision, leg)))
    }
}

impl Trace {
    /// The checks that kept a scenario from passing, each with its run.
    pub(crate) fn causes<'a>(
        &'a self,
        implementation: &'a Implementation,
        scenario: &'a ScenarioResult,
    ) -> impl Iterator<Item = (&'a Check, &'a Run)> {
        scenario.causes.iter().filter_map(|(id, trial)| {
            let check = self.checks.get(id)?;
            let runs = check.runs_of(implementation);
            Some((check, &runs[runs.binary_search_by(|run| run.trial.cmp(trial)).ok()?]))
        })
    }
}
