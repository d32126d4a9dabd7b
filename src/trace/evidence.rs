//! Each implementation's results, gathered by check id, and each run given its revision.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    bearing::Bearing,
    test_names::{self, Declared},
};
use crate::{
    finding::{Code, Finding},
    ids::CheckId,
    results::{
        Batch, Label, Leg, Outcome, Results, Scenario, ScenarioRuns, Trial, Verdict, baseline::Expectation,
        sets::RequirementSet,
    },
    revision::Revision,
    source::Place,
};

/// What the config says about an implementation.
#[derive(Debug, Clone, Default)]
pub(crate) struct Profile {
    pub(crate) name: String,
    pub(crate) source: Option<String>,
    pub(crate) claims: Claims,
    /// Where the config names it.
    pub(crate) place: Place,
    pub(crate) tests: Vec<TestPattern>,
}

/// What an implementation says that it implements. An empty list claims all.
#[derive(Debug, Clone, Default)]
pub(crate) struct Claims {
    pub(crate) revisions: Vec<Revision>,
    pub(crate) legs: Vec<Leg>,
    /// Where only one is asked about, no other counts as claimed. That does not say what a run was made for.
    pub(crate) asked: Option<Revision>,
}

impl Claims {
    pub(crate) fn has(&self, revision: &Revision) -> bool {
        (self.revisions.is_empty() || self.revisions.contains(revision))
            && self.asked.as_ref().is_none_or(|asked| asked == revision)
    }

    /// False when there are none to claim.
    pub(crate) fn has_none_of(&self, revisions: &[Revision]) -> bool {
        !revisions.is_empty() && !revisions.iter().any(|revision| self.has(revision))
    }

    pub(crate) fn has_leg(&self, leg: Leg) -> bool {
        self.legs.is_empty() || leg == Leg::Test || self.legs.contains(&leg)
    }
}

/// Makes the unit tests whose name matches evidence for a check.
#[derive(Debug, Clone)]
pub(crate) struct TestPattern {
    pub(crate) check: CheckId,
    pub(crate) pattern: String,
    pub(crate) place: Place,
}

/// An implementation's inputs, as they were read.
pub(crate) struct Submission {
    pub(crate) profile: Profile,
    /// What messages call its results.
    pub(crate) origin: String,
    /// Each with the revision that the config gives it.
    pub(crate) results: Vec<(Option<Revision>, Arc<Results>)>,
    /// Whether some of its result files were passed over, so that a failure may be unknown.
    pub(crate) is_partial: bool,
    /// None when it has no expected-failures file.
    pub(crate) baseline: Option<Vec<Expectation>>,
}

/// What all implementations are judged by.
pub(super) struct Frame<'a> {
    pub(super) declared: &'a Declared<'a>,
    pub(super) sets: &'a [RequirementSet],
    pub(super) revisions: &'a BTreeSet<Revision>,
}

pub(crate) struct Implementation {
    pub(crate) name: String,
    pub(crate) source: Option<String>,
    pub(crate) claims: Claims,
    pub(crate) place: Place,
    pub(super) origin: String,
    pub(crate) has_results: bool,
    /// Whether some of its result files were passed over, so that a failure may be unknown.
    pub(crate) has_unread_results: bool,
    pub(crate) has_baseline: bool,
    pub(crate) evidence: FxHashMap<CheckId, Evidence>,
    /// The harness's runs, each scenario as a whole.
    pub(crate) trials: BTreeMap<Trial, TrialRuns>,
    /// Expected failures that pass.
    pub(crate) stale: Vec<String>,
    pub(crate) findings: Vec<Finding>,
    /// The scenarios that its baselines list without naming a check.
    expected_whole: Vec<Expectation>,
    results: Vec<Arc<Results>>,
}

#[derive(Default)]
pub(crate) struct TrialRuns {
    pub(crate) whole: ScenarioRuns,
    pub(crate) checks: BTreeSet<CheckId>,
}

pub(crate) struct Evidence {
    pub(crate) verdict: Verdict,
    /// Ordered by trial.
    pub(crate) runs: Vec<Runs>,
}

/// The runs of one scenario or unit test at one revision, for one check.
pub(crate) struct Runs {
    pub(crate) trial: Trial,
    pub(crate) outcome: Outcome,
    pub(crate) expected: bool,
    /// What a failure here would be, as far as the scenario decides.
    pub(super) bearing: Bearing,
}

impl Evidence {
    pub(crate) fn is_expected(&self) -> bool {
        let mut failing = self.runs.iter().filter(|runs| runs.outcome.verdict().is_unsuccessful());
        self.verdict.is_unsuccessful() && failing.all(|runs| runs.expected)
    }

    pub(crate) fn is_flaky(&self) -> bool {
        self.verdict == Verdict::Pass && self.runs.iter().any(|runs| runs.outcome.flaky)
    }

    /// Whether runs of one scenario ended differently.
    pub(crate) fn runs_disagree(&self) -> bool {
        self.runs.iter().any(|runs| runs.outcome.runs().count() > 1)
    }

    pub(crate) fn is_from_harness(&self) -> bool {
        self.runs.iter().any(|runs| runs.trial.scenario.leg != Leg::Test)
    }

    pub(crate) fn message(&self) -> Option<&str> {
        let worst = self.runs.iter().filter(|runs| runs.outcome.verdict() == self.verdict);
        worst.flat_map(|runs| runs.outcome.messages()).next()
    }

    pub(crate) fn at(&self, trial: &Trial) -> Option<&Runs> {
        self.runs.binary_search_by(|runs| runs.trial.cmp(trial)).ok().map(|at| &self.runs[at])
    }
}

type Outcomes = FxHashMap<CheckId, Vec<(Trial, Outcome)>>;

/// In their order.
fn one_for_each_trial(mut outcomes: Vec<(Trial, Outcome)>) -> Vec<(Trial, Outcome)> {
    outcomes.sort_by(|a, b| a.0.cmp(&b.0));
    outcomes.dedup_by(|(trial, later), (earlier, first)| {
        if trial == earlier {
            first.merge(std::mem::take(later));
        }
        trial == earlier
    });
    outcomes
}

impl Implementation {
    pub(super) fn new(
        Submission { profile, origin, results, is_partial, baseline }: Submission,
        frame: &Frame,
    ) -> Self {
        let has_results = results.iter().any(|(_, results)| !results.is_empty());
        let (mut outcomes, mut trials) = (Outcomes::default(), BTreeMap::<Trial, TrialRuns>::new());
        let mut tests = Vec::new();
        for (revision, batch) in batches(&results, &profile.claims, frame) {
            for (scenario, (whole, checks)) in &batch.scenarios {
                let trial = Trial { scenario: scenario.clone(), revision: revision.clone() };
                for (id, outcome) in checks {
                    outcomes.entry(id.clone()).or_default().push((trial.clone(), outcome.clone()));
                }
                let runs = trials.entry(trial).or_default();
                runs.whole.merge(whole.clone());
                runs.checks.extend(checks.keys().cloned());
            }
            tests.extend(batch.tests.iter().map(|test| (revision.clone(), test)));
        }
        let (mut findings, mut xfails) = (Vec::new(), FxHashSet::default());
        if has_results {
            let joined = test_names::join(&tests, &profile.tests, &profile.name, frame.declared);
            findings = joined.findings;
            for (id, tests) in joined.checks {
                for (trial, test) in tests {
                    xfails.extend(test.is_expected.then(|| (CheckId::from(id), trial.clone())));
                    outcomes.entry(id.into()).or_default().push((trial, test.outcome));
                }
            }
        }

        let expectations = baseline.as_deref().unwrap_or_default();
        let mut by_scenario: FxHashMap<&Scenario, Vec<&Expectation>> = FxHashMap::default();
        expectations.iter().for_each(|each| by_scenario.entry(&each.trial.scenario).or_default().push(each));
        let gather = |(id, outcomes): (CheckId, Vec<(Trial, Outcome)>)| {
            let runs = |(trial, outcome): (Trial, Outcome)| {
                let outcome = trials.get(&trial).into_iter().fold(outcome, |own, runs| own.outdated_by(&runs.whole));
                let names_it =
                    |each: &&Expectation| each.is_about(&trial) && each.check.as_ref().is_none_or(|check| *check == id);
                let is_listed = by_scenario.get(&trial.scenario).is_some_and(|listed| listed.iter().any(names_it));
                let expected =
                    outcome.verdict().is_unsuccessful() && (is_listed || xfails.contains(&(id.clone(), trial.clone())));
                Runs { bearing: Bearing::of(&trial, expected, &profile.claims, frame.sets), expected, trial, outcome }
            };
            let runs: Vec<Runs> = one_for_each_trial(outcomes).into_iter().map(runs).collect();
            let verdict = runs.iter().map(|runs| runs.outcome.verdict()).min().unwrap_or(Verdict::Missing);
            (id, Evidence { verdict, runs })
        };
        let mut implementation = Self {
            evidence: outcomes.into_iter().map(gather).collect(),
            name: profile.name,
            source: profile.source,
            claims: profile.claims,
            place: profile.place,
            origin,
            has_results,
            has_unread_results: is_partial,
            has_baseline: baseline.is_some(),
            trials,
            stale: Vec::new(),
            findings,
            expected_whole: expectations.iter().filter(|each| each.check.is_none()).cloned().collect(),
            results: results.into_iter().map(|(_, results)| results).collect(),
        };
        implementation.report_on(expectations);
        implementation
    }

    /// Those of one scenario, at any revision.
    pub(crate) fn trials_of<'a>(
        &'a self,
        scenario: &'a Scenario,
    ) -> impl Iterator<Item = (&'a Trial, &'a TrialRuns)> + Clone {
        let first = Trial { scenario: scenario.clone(), revision: None };
        self.trials.range(first..).take_while(move |(trial, _)| trial.scenario == *scenario)
    }

    /// The checks of a trial, each with what it says there.
    pub(crate) fn checks_at<'a>(&'a self, trial: &'a Trial) -> impl Iterator<Item = (&'a CheckId, &'a Runs)> {
        let ids = self.trials.get(trial).into_iter().flat_map(|runs| &runs.checks);
        ids.filter_map(|id| Some((id, self.evidence.get(id)?.at(trial)?)))
    }

    /// Whether a baseline lists the scenario as a whole.
    pub(crate) fn expects_failure_of(&self, trial: &Trial) -> bool {
        self.expected_whole.iter().any(|each| each.is_about(trial))
    }

    /// Those with a run that left no result.
    pub(crate) fn crashed(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|(_, runs)| runs.whole.crashed.is_some()).map(|(trial, _)| trial)
    }

    pub(super) fn labels_of<'a>(&'a self, id: &'a CheckId) -> impl Iterator<Item = &'a Label> {
        self.results.iter().filter_map(move |results| results.labels.get(id))
    }

    /// An entry is stale when what it names passes. One that is absent or skipped is tolerated.
    fn report_on(&mut self, expectations: &[Expectation]) {
        let is_stale = |entry: &&Expectation| {
            let trials = self.trials_of(&entry.trial.scenario).filter(|(trial, _)| entry.is_about(trial));
            let checks = trials.clone().flat_map(|(trial, _)| self.checks_at(trial));
            let named = checks.filter(|(id, _)| entry.check.as_ref().is_none_or(|check| check == *id));
            named.map(|(_, runs)| runs.outcome.verdict()).min() == Some(Verdict::Pass)
                && trials.into_iter().all(|(_, runs)| runs.whole.crashed.is_none())
        };
        let stale: Vec<&Expectation> = expectations.iter().filter(is_stale).collect();
        let passing = stale.iter().map(|entry| {
            let message = format!("{} is expected to fail, and passes", entry.name());
            Finding::new(Code::StaleBaseline, entry.place.clone(), message).help("remove the entry")
        });
        let crashed =
            self.trials.iter().filter(|(trial, _)| !self.expects_failure_of(trial)).filter_map(|(trial, runs)| {
                let message = format!("the scenario {} left no results", trial.scenario);
                let finding = Finding::new(Code::EmptyScenario, Place::file(runs.whole.crashed.as_ref()?), message);
                Some(finding.help("it crashed or was skipped, so it does not pass; run it again, into an empty folder"))
            });
        let findings: Vec<Finding> = passing.chain(crashed).collect();
        self.findings.extend(findings);
        self.stale = stale.iter().map(|entry| entry.name()).collect::<BTreeSet<_>>().into_iter().collect();
    }
}

/// A run's revision is the config's, else that of a folder around it, else the only one that is claimed.
fn batches<'a>(
    results: &'a [(Option<Revision>, Arc<Results>)],
    claims: &'a Claims,
    frame: &'a Frame,
) -> impl Iterator<Item = (Option<Revision>, &'a Batch)> {
    let only = claims.revisions.first().filter(|_| claims.revisions.len() == 1);
    results.iter().flat_map(move |(configured, results)| {
        results.batches.iter().map(move |(folders, batch)| {
            let named = folders.iter().find(|name| frame.revisions.contains(name));
            (configured.as_ref().or(named).or(only).cloned(), batch)
        })
    })
}
