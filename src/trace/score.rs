//! How much of a revision's requirement set an implementation passes, by the rules of upstream's tiers.

use super::{
    Trace,
    evidence::{Implementation, Runs},
};
use crate::{
    conventions::TIERS,
    error::Error,
    ids::CheckId,
    results::{Leg, Scenario, Trial, Verdict, sets::RequirementSet},
    revision::Revision,
    text,
};

/// One claimed revision.
pub(crate) struct Score<'a> {
    pub(crate) implementation: &'a Implementation,
    pub(crate) revision: &'a Revision,
    /// Those that are claimed, and of which the set requires something.
    pub(crate) legs: Vec<LegScore<'a>>,
    lacks_a_leg: bool,
}

pub(crate) struct LegScore<'a> {
    pub(crate) leg: Leg,
    /// By name.
    pub(crate) required: Vec<Attempt<'a>>,
    /// Each with its reason.
    pub(crate) not_scored: Vec<(Attempt<'a>, &'a str)>,
}

/// All the runs of one scenario that count for the revision.
#[derive(Clone)]
pub(crate) struct Attempt<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) grade: Grade,
    pub(crate) trials: Vec<&'a Trial>,
    /// Whether a baseline lists all that is in its way.
    pub(crate) is_expected: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grade {
    Passed,
    /// Some run has a FAILURE.
    Failed,
    /// Some run has no SUCCESS.
    Idle,
    /// Some run left no result, although another has a `checks.json`.
    Broken,
    /// No run has a `checks.json`.
    Crashed,
    NotRun,
}

impl Grade {
    /// Scores count these apart from those that failed.
    pub(crate) fn is_missing(self) -> bool {
        matches!(self, Self::Crashed | Self::NotRun)
    }

    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Idle => "passed no check",
            Self::Broken => "a run left no results",
            Self::Crashed => "left no results",
            Self::NotRun => "not run",
        }
    }
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(implementation: &'a Implementation, scenario: &'a Scenario, revision: Option<&Revision>) -> Self {
        let counts = |trial: &Trial| revision.is_none_or(|revision| trial.counts_for(revision));
        let (trials, runs): (Vec<&Trial>, Vec<_>) = implementation
            .trials_of(scenario)
            .filter(|(trial, _)| counts(trial))
            .map(|(trial, runs)| (trial, &runs.whole))
            .unzip();
        let grade = match () {
            () if runs.is_empty() => Grade::NotRun,
            () if runs.iter().all(|each| each.passes()) => Grade::Passed,
            () if runs.iter().any(|each| each.has_failure) => Grade::Failed,
            () if runs.iter().any(|each| each.lacks_success) => Grade::Idle,
            () if runs.iter().any(|each| each.has_reported) => Grade::Broken,
            () => Grade::Crashed,
        };
        let mut checks = trials.iter().flat_map(|trial| implementation.checks_at(trial));
        let is_each_listed = grade == Grade::Failed
            && checks.all(|(_, runs)| {
                runs.expected || !matches!(runs.outcome.verdict(), Verdict::Fail | Verdict::Untestable)
            });
        let whole = Trial { scenario: scenario.clone(), revision: revision.cloned() };
        let is_expected = grade != Grade::Passed && (is_each_listed || implementation.expects_failure_of(&whole));
        Self { scenario, grade, is_expected, trials }
    }

    /// The checks that tell why it did not pass.
    pub(crate) fn causes(&self, of: &'a Implementation) -> impl Iterator<Item = (&'a CheckId, &'a Runs)> {
        let checks = self.trials.iter().flat_map(|trial| of.checks_at(trial));
        checks.filter(|(_, runs)| runs.outcome.verdict().is_unsuccessful() || self.grade == Grade::Idle)
    }
}

impl<'a> LegScore<'a> {
    pub(crate) fn passed(&self) -> usize {
        self.required.iter().filter(|each| each.grade == Grade::Passed).count()
    }

    pub(crate) fn is_run(&self) -> bool {
        self.required.iter().any(|each| each.grade != Grade::NotRun)
    }

    /// Whether it counts a run of which nothing says that it was made for this revision.
    pub(crate) fn is_assumed(&self) -> bool {
        self.required.iter().flat_map(|each| &each.trials).any(|trial| trial.revision.is_none())
    }

    pub(crate) fn reaches(&self, percent: f64) -> bool {
        self.is_run() && 100.0 * self.passed() as f64 >= percent * self.required.len() as f64
    }

    /// None of a leg that was not run.
    pub(crate) fn obstacles(&self) -> impl Iterator<Item = &Attempt<'a>> {
        self.required.iter().filter(|each| each.grade != Grade::Passed).filter(|_| self.is_run())
    }
}

impl Score<'_> {
    pub(crate) fn is_assumed(&self) -> bool {
        self.legs.iter().any(LegScore::is_assumed)
    }

    /// The best that the results allow, or why they do not tell.
    pub(crate) fn tier(&self) -> Result<&'static str, &'static str> {
        if self.legs.is_empty() || !self.legs.iter().all(LegScore::is_run) {
            return Err("a leg was not run");
        } else if self.is_assumed() {
            return Err("the runs' revision is assumed");
        } else if self.implementation.has_unread_results {
            return Err("some results were not read");
        } else if self.lacks_a_leg {
            return Err("a tier needs both legs");
        }
        let allows = |(_, percent): &(&str, usize)| self.legs.iter().all(|leg| leg.reaches(*percent as f64));
        TIERS.into_iter().find(allows).map(|(name, _)| name).ok_or("too little passes")
    }

    /// Only this is green.
    pub(crate) fn is_proven(&self, leg: &LegScore) -> bool {
        leg.reaches(100.0) && !leg.is_assumed() && !self.implementation.has_unread_results
    }

    pub(crate) fn is_proven_full(&self) -> bool {
        !self.legs.is_empty() && self.legs.iter().all(|leg| self.is_proven(leg))
    }
}

impl Trace {
    /// For each revision that it claims and that has a set, oldest first.
    pub(crate) fn scores_of<'a>(&'a self, implementation: &'a Implementation) -> Vec<Score<'a>> {
        let score = |set: &'a RequirementSet| {
            let attempt = |scenario| Attempt::new(implementation, scenario, Some(&set.revision));
            let on = |leg: Leg| {
                let mut required: Vec<_> = set.required.iter().filter(|each| each.leg == leg).map(attempt).collect();
                required.sort_by_key(|each| each.scenario);
                let not_scored = set.not_scored.iter().filter(|(each, _)| each.leg == leg);
                LegScore {
                    leg,
                    required,
                    not_scored: not_scored.map(|(each, why)| (attempt(each), why.as_str())).collect(),
                }
            };
            let legs = Leg::SCORED.into_iter().filter(|&leg| implementation.claims.has_leg(leg)).map(on);
            Score {
                lacks_a_leg: set.required.iter().any(|each| !implementation.claims.has_leg(each.leg)),
                implementation,
                revision: &set.revision,
                legs: legs.filter(|leg| !leg.required.is_empty()).collect(),
            }
        };
        self.sets.iter().filter(|set| implementation.claims.has(&set.revision)).map(score).collect()
    }

    /// The same for all, for a caller who has asked for scores and would take none for a pass.
    pub(crate) fn required_scores(&self) -> Result<Vec<Score<'_>>, Error> {
        let known: Vec<&Revision> = self.sets.iter().map(|set| &set.revision).collect();
        let problem = match self.implementations.iter().find(|each| self.scores_of(each).iter().all(|score| score.legs.is_empty())) {
        None => return Ok(self.scores()),
        Some(_) if known.is_empty() => {
            "there is no requirement set; install the harness's npm package here, or name their folder with `--sets DIR`".to_owned()
        }
        Some(each) => format!("nothing that {} claims and that was asked for has a requirement set; there are sets for {}", each.name, text::join(&known)),
    };
        Err(Error::CannotRun(problem))
    }

    pub(crate) fn scores(&self) -> Vec<Score<'_>> {
        self.implementations.iter().flat_map(|each| self.scores_of(each)).collect()
    }
}

/// Whether anything is in an implementation's way that its baselines do not list. No run at all is, too.
pub(crate) fn has_unexpected(trace: &Trace, scores: &[Score]) -> bool {
    trace.implementations.iter().any(|each| {
        let legs =
            || scores.iter().filter(|score| std::ptr::eq(score.implementation, each)).flat_map(|score| &score.legs);
        each.has_unread_results
            || !legs().any(LegScore::is_run)
            || legs().flat_map(LegScore::obstacles).any(|attempt| !attempt.is_expected)
            || trace.failures_of(each).iter().any(|(failure, _)| failure.is_violation())
    })
}
