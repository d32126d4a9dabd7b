//! Gathers one implementation's results by check and by scenario, gives each run its revision, and decides which
//! failures are excused. None of this depends on where a row is in the spec.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    cited_tests::CitedTests,
    conditions, score,
    test_names::{self, Declared},
};
use crate::{
    finding::{Code, Finding},
    ids::CheckId,
    results::{
        FolderResults, Leg, Outcome, Results, Scenario, ScenarioAtRevision, ScenarioOutcome, Verdict,
        baseline::ExpectedFailure, sets::RequirementSet,
    },
    revision::Revision,
    source::Place,
    spec::Spec,
    text,
    trace::{
        ClaimId, Excuse, Implementation, ResultCounts, Run,
        implementation::{Grade, Support, Unexpected},
    },
};

/// What the config says about an implementation.
#[derive(Debug, Clone, Default)]
pub(crate) struct Profile {
    pub(crate) name: String,
    pub(crate) source: Option<String>,
    pub(crate) support: Support,
    /// Where the config names the implementation.
    pub(crate) place: Place,
    pub(crate) tests: Vec<TestPattern>,
}

/// Makes the unit tests whose name matches a pattern evidence for a check.
#[derive(Debug, Clone)]
pub(crate) struct TestPattern {
    pub(crate) check: CheckId,
    pub(crate) pattern: String,
    pub(crate) place: Place,
}

/// An implementation's inputs, as they were read.
pub(crate) struct Submission {
    pub(crate) profile: Profile,
    /// What messages call its results folder.
    pub(crate) origin: String,
    /// Each folder's results, with the revision that the config gives it.
    pub(crate) results: Vec<(Option<Revision>, Arc<Results>)>,
    pub(crate) has_unread_results: bool,
    /// The entries of its expected-failures files, if it has any such file.
    pub(crate) baseline: Option<Vec<ExpectedFailure>>,
}

impl Submission {
    /// The revisions that the implementation claims, and the names of its folders that may be revisions.
    pub(super) fn revisions(&self) -> impl Iterator<Item = Revision> {
        let configured = self.results.iter().filter_map(|(revision, _)| revision.as_ref());
        let folders = self.results.iter().flat_map(|(_, results)| &results.batches).flat_map(|(folders, _)| folders);
        self.profile.support.revisions.iter().chain(configured).chain(folders).cloned()
    }
}

/// What all implementations are judged against.
pub(super) struct SharedInputs<'a> {
    pub(super) spec: &'a Spec,
    pub(super) declared: Declared<'a>,
    pub(super) cited_tests: CitedTests<'a>,
    pub(super) sets: &'a [RequirementSet],
    /// The names that a results folder can have to say its revision.
    pub(super) revisions: BTreeSet<Revision>,
}

/// One implementation's runs.
#[derive(Default)]
pub(super) struct Evidence<'a> {
    /// Each check's runs, ordered by trial.
    pub(super) by_check: FxHashMap<CheckId, Vec<Run>>,
    /// The harness's runs, each scenario as a whole, with the ids that it emitted.
    pub(super) trials: BTreeMap<ScenarioAtRevision, (ScenarioOutcome, BTreeSet<CheckId>)>,
    pub(super) baseline: Baseline<'a>,
    ambiguous_citations: FxHashSet<ClaimId>,
}

/// The entries of the expected-failures files, by scenario and check id.
#[derive(Default)]
pub(super) struct Baseline<'a>(FxHashMap<(&'a Scenario, Option<&'a CheckId>), Vec<&'a ExpectedFailure>>);

impl Baseline<'_> {
    /// Whether an entry names the trial's whole scenario, or this check in it.
    pub(super) fn lists(&self, trial: &ScenarioAtRevision, check: Option<&CheckId>) -> bool {
        let entries = [None, check].into_iter().filter_map(|check| self.0.get(&(&trial.scenario, check)));
        entries.flatten().any(|entry| entry.applies_to(trial))
    }
}

/// Judges one implementation, and returns its runs by check. Its totals are filled in once the rows have been joined with these runs.
pub(super) fn judge(
    index: usize,
    submission: &Submission,
    context: &SharedInputs,
) -> (Implementation, FxHashMap<CheckId, Vec<Run>>, Vec<Finding>) {
    let Submission { profile, results, baseline, has_unread_results, .. } = submission;
    let (evidence, mut findings) = gather(submission, context);
    let stale: Vec<&ExpectedFailure> = baseline.iter().flatten().filter(|entry| evidence.is_stale(entry)).collect();
    findings.extend(stale.iter().map(|entry| {
        let message = format!("{} is expected to fail, and passes", entry.name());
        Finding::new(Code::StaleBaseline, entry.place.clone(), message).help("remove the entry")
    }));
    let mut crashed = BTreeSet::new();
    for (trial, (runs, _)) in &evidence.trials {
        let Some(folder) = &runs.crashed else { continue };
        crashed.insert(trial.clone());
        if !evidence.baseline.lists(trial, None) {
            let message = format!("the scenario {} left no results", trial.scenario);
            let help = "it crashed or was skipped, so it does not pass; run it again, into an empty folder";
            findings.push(Finding::new(Code::EmptyScenario, Place::file(folder), message).help(help));
        }
    }
    let run_revisions: BTreeSet<_> = evidence.trials.keys().filter_map(|trial| trial.revision.clone()).collect();
    findings.extend(unknown_revisions(profile, &run_revisions, context));

    let scores = score::scores(&evidence, &profile.support, context.sets, *has_unread_results);
    let missing_runs = conditions::missing_runs(submission, &scores, &run_revisions);
    let mut unexpected = Unexpected { missing_runs, ..Unexpected::default() };
    let obstacles = scores.iter().flat_map(|score| &score.legs).flat_map(|leg| leg.obstacles());
    for each in obstacles.filter(|each| !each.is_expected) {
        let names = if each.grade == Grade::NotRun { &mut unexpected.not_run } else { &mut unexpected.failures };
        names.insert(each.scenario.to_string());
    }
    // With a baseline, the harness fails on a stale entry and on anything unlisted, in the scenarios that it scores.
    if baseline.is_some() {
        let is_scored = |entry: &ExpectedFailure| excuse(&entry.trial, true, &profile.support, context.sets).is_none();
        unexpected.stale = stale.iter().filter(|entry| is_scored(entry)).map(|entry| entry.name()).collect();
        evidence.add_unlisted(&mut unexpected);
    }
    let is_unknown = |entry: &&ExpectedFailure| {
        let scenario = &entry.trial.scenario;
        evidence.trials_of(scenario).next().is_none() && !context.sets.iter().any(|set| set.lists(scenario))
    };
    let grade = |trial: &ScenarioAtRevision| (trial.scenario.clone(), score::grade(&evidence, &trial.scenario, None));
    let implementation = Implementation {
        index,
        name: profile.name.clone(),
        source: profile.source.clone(),
        support: profile.support.clone(),
        origin: submission.origin.clone(),
        has_results: results.iter().any(|(_, results)| !results.is_empty()),
        has_unread_results: *has_unread_results,
        has_baseline: baseline.is_some(),
        run_revisions,
        grades: evidence.trials.keys().map(grade).collect(),
        crashed,
        stale: stale.iter().map(|entry| entry.name()).collect(),
        unknown_entries: baseline.iter().flatten().filter(is_unknown).map(ExpectedFailure::name).collect(),
        revisions_without_set: score::claimed_without_set(&profile.support, context.sets).cloned().collect(),
        tier: score::tier(&scores, &profile.support, context.sets, *has_unread_results),
        unexpected,
        scores,
        counts: ResultCounts::default(),
        failures: Vec::new(),
        common_failures: Vec::new(),
        is_spotless: false,
        ambiguous_citations: evidence.ambiguous_citations,
    };
    (implementation, evidence.by_check, findings)
}

fn gather<'a>(submission: &'a Submission, context: &SharedInputs) -> (Evidence<'a>, Vec<Finding>) {
    let Submission { profile, results, baseline, .. } = submission;
    let mut evidence = Evidence::default();
    for entry in baseline.iter().flatten() {
        evidence.baseline.0.entry((&entry.trial.scenario, entry.check.as_ref())).or_default().push(entry);
    }
    let mut outcomes: FxHashMap<CheckId, Vec<(ScenarioAtRevision, Outcome)>> = FxHashMap::default();
    let mut tests = Vec::new();
    for (revision, batch) in batches(results, &profile.support, &context.revisions) {
        for (scenario, (whole, checks)) in &batch.scenarios {
            let trial = ScenarioAtRevision { scenario: scenario.clone(), revision: revision.clone() };
            for (id, outcome) in checks {
                outcomes.entry(id.clone()).or_default().push((trial.clone(), outcome.clone()));
            }
            let (runs, ids) = evidence.trials.entry(trial).or_default();
            runs.merge(whole.clone());
            ids.extend(checks.keys().cloned());
        }
        tests.extend(batch.tests.iter().map(|test| (revision.clone(), test)));
    }

    let (mut findings, mut expected_by_test) = (Vec::new(), FxHashSet::default());
    if results.iter().any(|(_, results)| !results.is_empty()) {
        let joined = test_names::join(&tests, &profile.tests, &profile.name, &context.declared);
        findings = joined.findings;
        let cited = context.cited_tests.join(&tests);
        for (id, tests) in joined.checks.into_iter().chain(cited.runs()) {
            for (trial, test) in tests {
                if context.cited_tests.is_misnumbered(id, &trial.scenario.name) {
                    continue;
                }
                if test.is_expected {
                    expected_by_test.insert((CheckId::from(id), trial.clone()));
                }
                outcomes.entry(id.into()).or_default().push((trial, test.outcome));
            }
        }
        evidence.ambiguous_citations = cited.ambiguous;
    }

    for (id, outcomes) in outcomes {
        let is_claimed =
            |trial: &ScenarioAtRevision| trial.revision.as_ref().is_none_or(|own| profile.support.has(own));
        let has_claimed_run = outcomes.iter().any(|(trial, _)| is_claimed(trial));
        let run = |(trial, mut outcome): (ScenarioAtRevision, Outcome)| {
            if let Some((whole, _)) = evidence.trials.get(&trial) {
                outcome = outcome.outdated_by(whole);
            }
            let is_expected = outcome.verdict().is_unsuccessful()
                && (evidence.baseline.lists(&trial, Some(&id))
                    || expected_by_test.contains(&(id.clone(), trial.clone())));
            let excuse = excuse(&trial, outcome.is_named_by_harness(), &profile.support, context.sets);
            let excuse = if excuse.is_none() && is_expected { Some(Excuse::Expected) } else { excuse };
            Run { decides: is_claimed(&trial) || !has_claimed_run, trial, outcome, is_expected, excuse }
        };
        let runs = merge_reruns(outcomes).into_iter().map(run).collect();
        evidence.by_check.insert(id, runs);
    }
    (evidence, findings)
}

/// Pairs each batch of results with its revision: the one in the config, else the name of a folder around it, else the
/// only revision that the implementation claims.
fn batches<'a>(
    results: &'a [(Option<Revision>, Arc<Results>)],
    support: &'a Support,
    known: &'a BTreeSet<Revision>,
) -> impl Iterator<Item = (Option<Revision>, &'a FolderResults)> {
    let only = if let [only] = &support.revisions[..] { Some(only) } else { None };
    results.iter().flat_map(move |(configured, results)| {
        results.batches.iter().map(move |(folders, batch)| {
            let named = folders.iter().find(|name| known.contains(name));
            // A folder may be named after the day of its run. But a date before the revision's is probably another revision.
            let is_older = |only: &Revision| only.is_date() && folders.iter().any(|name| name.is_date() && name < only);
            (configured.as_ref().or(named).or(only.filter(|only| !is_older(only))).cloned(), batch)
        })
    })
}

fn merge_reruns(mut outcomes: Vec<(ScenarioAtRevision, Outcome)>) -> Vec<(ScenarioAtRevision, Outcome)> {
    outcomes.sort_by(|a, b| a.0.cmp(&b.0));
    outcomes.dedup_by(|(trial, later), (earlier, first)| {
        if trial == earlier {
            first.merge(std::mem::take(later));
        }
        trial == earlier
    });
    outcomes
}

/// Says why a failure in this run would not count against the implementation, whatever its baseline says.
///
/// The harness marks a client's run only by leaving out the `server-` prefix. So a folder that it did not name, and that
/// no set lists, is of an unknown leg, and an unknown leg excuses nothing.
fn excuse(
    trial: &ScenarioAtRevision,
    is_named_by_harness: bool,
    support: &Support,
    sets: &[RequirementSet],
) -> Option<Excuse> {
    let scenario = &trial.scenario;
    let is_leg_known = scenario.leg != Leg::Client
        || is_named_by_harness
        || scenario.name.contains('/')
        || sets.iter().any(|set| set.lists(scenario));
    let is_other_leg = is_leg_known && !support.has_leg(scenario.leg);
    if is_other_leg || trial.revision.as_ref().is_some_and(|own| !support.has(own)) {
        return Some(Excuse::NotClaimed);
    }

    let requires = |set: &RequirementSet| set.required.contains(scenario);
    let not_scored = |set: &RequirementSet| Some(Excuse::NotScored(set.not_scored.get(scenario)?.as_str().into()));
    let claimed = sets.iter().filter(|set| support.has(&set.revision));
    let mut binding = claimed.clone().filter(|set| trial.counts_for(&set.revision));
    if binding.clone().any(requires) {
        return None;
    } else if let Some(excuse) = binding.find_map(not_scored) {
        return Some(excuse);
    } else if !sets.iter().any(requires) {
        return sets.iter().find_map(not_scored);
    }
    // Only other sets require the scenario. But a claimed revision without a set may need any scenario.
    let is_unneeded = score::claimed_without_set(support, sets).next().is_none() && !claimed.into_iter().any(requires);
    if is_unneeded { Some(Excuse::NotClaimed) } else { None }
}

/// Reports revisions that the spec does not have. A mistyped one would silently turn verdicts into `n/a`.
fn unknown_revisions(profile: &Profile, of_runs: &BTreeSet<Revision>, context: &SharedInputs) -> Vec<Finding> {
    if context.spec.revisions().next().is_none() {
        return Vec::new();
    }
    let known: BTreeSet<&Revision> =
        context.spec.revisions().chain(context.sets.iter().map(|set| &set.revision)).collect();
    let named: BTreeSet<&Revision> = profile.support.revisions.iter().chain(of_runs).collect();
    let report = |revision| {
        let message = format!("{} names revision {revision}, which the spec does not have", profile.name);
        let help = format!("it has {}", text::list(&Vec::from_iter(&known), 20));
        Finding::new(Code::UnknownRevision, profile.place.clone(), message).help(help)
    };
    named.difference(&known).map(report).collect()
}

impl Evidence<'_> {
    /// The trials of one scenario, at any revision.
    pub(super) fn trials_of<'s>(
        &'s self,
        scenario: &'s Scenario,
    ) -> impl Iterator<Item = (&'s ScenarioAtRevision, &'s ScenarioOutcome)> + Clone {
        let from = self.trials.range(ScenarioAtRevision { scenario: scenario.clone(), revision: None }..);
        from.take_while(move |(trial, _)| trial.scenario == *scenario).map(|(trial, (runs, _))| (trial, runs))
    }

    /// The checks that a trial emitted, each with its run.
    pub(super) fn checks_at<'s>(
        &'s self,
        trial: &'s ScenarioAtRevision,
    ) -> impl Iterator<Item = (&'s CheckId, &'s Run)> {
        let ids = self.trials.get(trial).into_iter().flat_map(|(_, ids)| ids);
        ids.filter_map(|id| Some((id, self.run(id, trial)?)))
    }

    fn run(&self, id: &CheckId, trial: &ScenarioAtRevision) -> Option<&Run> {
        let runs = self.by_check.get(id)?;
        Some(&runs[runs.binary_search_by(|run| run.trial.cmp(trial)).ok()?])
    }

    /// Adds the failures and warnings that have no excuse.
    fn add_unlisted(&self, unexpected: &mut Unexpected) {
        for (id, runs) in &self.by_check {
            for run in runs.iter().filter(|run| run.verdict().is_unsuccessful() && run.excuse.is_none()) {
                if run.verdict() == Verdict::Warn {
                    unexpected.warnings.insert(format!("{}:{id}", run.trial.scenario));
                } else {
                    unexpected.failures.insert(run.trial.scenario.to_string());
                }
            }
        }
    }

    /// An entry is stale when what it names passes. One that is absent or skipped is tolerated.
    fn is_stale(&self, entry: &ExpectedFailure) -> bool {
        let mut trials = self.trials_of(&entry.trial.scenario).filter(|(trial, _)| entry.applies_to(trial));
        let verdict = |(trial, _): (&ScenarioAtRevision, _)| match &entry.check {
            Some(id) => self.run(id, trial).map(Run::verdict),
            None => self.checks_at(trial).map(|(_, run)| run.verdict()).min(),
        };
        trials.clone().filter_map(verdict).min() == Some(Verdict::Pass)
            && trials.all(|(_, runs)| runs.crashed.is_none())
    }
}
