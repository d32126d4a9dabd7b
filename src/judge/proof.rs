//! Decides whether each check would notice a violation, from its runs on implementations and on controls.
//!
//! Nothing here changes a verdict or a score.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rustc_hash::FxHashSet;

use super::{
    implementation::{SharedInputs, TestPattern},
    test_names,
};
use crate::{
    finding::{Code, Finding},
    ids::CheckId,
    results::{Outcome, Results, ScenarioAtRevision, Verdict, controls::ControlKind},
    source::Place,
    text::{
        keyword::{self, Level},
        words,
    },
    trace::{
        Check, Claim, Run, Trace,
        proof::{Control, Proof, ProofEvidence, ProofRun},
    },
};

/// A control, with its results as they were read.
pub(crate) struct ControlResults {
    pub(crate) control: Control,
    pub(crate) results: Arc<Results>,
}

/// Adds what one implementation's runs of a check show.
pub(super) fn add_runs(evidence: &mut ProofEvidence, implementation: &str, runs: &[Run]) {
    // A unit test can only fail, so unit tests alone do not show which status the suite gives a violation.
    let has_harness_run = runs.iter().any(Run::is_from_harness);
    for Run { trial, outcome, .. } in runs {
        if outcome.has(Verdict::Pass) {
            evidence.passed_on.get_or_insert_with(|| implementation.to_owned());
        }
        if outcome.failed_among_passes {
            let run = || ProofRun { control: None, target: implementation.to_owned(), trial: trial.clone() };
            evidence.caught.get_or_insert_with(run);
        } else if outcome.verdict().is_failure() {
            evidence.has_other_failure = true;
        }
        if has_harness_run {
            add_status(evidence, outcome);
        }
    }
}

fn add_status(evidence: &mut ProofEvidence, outcome: &Outcome) {
    evidence.has_failed |= outcome.verdict() == Verdict::Fail;
    evidence.has_warned |= outcome.verdict() == Verdict::Warn;
}

/// Adds what the controls show to checks that have their implementations' evidence, and gives each check its proof.
/// An id that only a control emits does not become a check.
///
/// `patterns` are those of all the implementations, since a control runs the same unit tests as one of them.
pub(super) fn judge(
    checks: &mut BTreeMap<CheckId, Check>,
    controls: &[ControlResults],
    patterns: &[TestPattern],
    context: &SharedInputs,
) {
    let (mut run_on_empty, mut crashed_on_empty) = (FxHashSet::default(), FxHashSet::default());
    for ControlResults { control, results } in controls {
        for (id, trial, outcome) in outcomes(results, patterns, context) {
            let Some(Check { evidence, .. }) = checks.get_mut(&id) else { continue };
            let run = ProofRun { control: Some(control.kind), target: control.name.clone(), trial };
            if control.kind == ControlKind::Empty {
                evidence.was_run_on_empty = true;
                if outcome.has(Verdict::Pass) {
                    evidence.passed_empty.get_or_insert(run);
                }
            } else if outcome.verdict().is_failure() {
                add_status(evidence, &outcome);
                // A planted fault is better evidence than an implementation's failure.
                if !is_caught_on_control(evidence) {
                    evidence.caught = Some(run);
                }
            }
        }
        if control.kind == ControlKind::Empty {
            for (scenario, (runs, _)) in results.batches.values().flat_map(|batch| &batch.scenarios) {
                let scenarios = if runs.crashed.is_some() { &mut crashed_on_empty } else { &mut run_on_empty };
                scenarios.insert(scenario);
            }
        }
    }
    for check in checks.values_mut() {
        check.evidence.was_run_on_empty |= check.scenarios.iter().any(|scenario| run_on_empty.contains(scenario));
        check.proof = proof(&check.evidence);
        check.evidence.may_be_vacuous = !is_caught_on_control(&check.evidence)
            && check.scenarios.iter().any(|scenario| crashed_on_empty.contains(scenario));
    }
}

fn proof(evidence: &ProofEvidence) -> Proof {
    let passes_empty = evidence.passed_empty.is_some();
    let has_caught_fault = if passes_empty { is_caught_on_control(evidence) } else { evidence.caught.is_some() };
    if evidence.passed_on.is_some() && has_caught_fault {
        Proof::Proven
    } else if passes_empty {
        Proof::Vacuous
    } else {
        Proof::Unproven
    }
}

fn is_caught_on_control(evidence: &ProofEvidence) -> bool {
    evidence.caught.as_ref().is_some_and(|run| run.control.is_some())
}

/// Whether a check is for a MUST, and has warned but never failed. If its sentence has a SHOULD too, a warning is right.
pub(super) fn only_warns(trace: &Trace, check: &Check) -> bool {
    let has_should = |row: &Claim| {
        let words = words::normal(row.placement.spec_text(&trace.spec).as_ref().unwrap_or(&row.text));
        keyword::keywords(&trace.spec.conventions.keywords.capitalise(&words)).any(|each| each.level == Level::Should)
    };
    let ProofEvidence { has_warned, has_failed, .. } = check.evidence;
    check.level == Some(Level::Must) && has_warned && !has_failed && !trace.rows_declaring(check).any(has_should)
}

/// Lists how each check ended in each scenario and unit test of a control, in a fixed order.
fn outcomes(
    results: &Results,
    patterns: &[TestPattern],
    context: &SharedInputs,
) -> Vec<(CheckId, ScenarioAtRevision, Outcome)> {
    let (mut all, mut tests) = (Vec::new(), Vec::new());
    for (folders, batch) in &results.batches {
        let revision = folders.iter().find(|name| context.revisions.contains(name));
        for (scenario, (_, checks)) in &batch.scenarios {
            let trial = ScenarioAtRevision { scenario: scenario.clone(), revision: revision.cloned() };
            all.extend(checks.iter().map(|(id, outcome)| (id.clone(), trial.clone(), outcome.clone())));
        }
        tests.extend(batch.tests.iter().filter(|test| !test.is_expected).map(|test| (revision.cloned(), test)));
    }
    let (named, cited) = (test_names::join(&tests, patterns, "", &context.declared), context.cited_tests.join(&tests));
    for (id, tests) in named.checks.into_iter().chain(cited.runs()) {
        all.extend(tests.into_iter().map(|(trial, test)| (id.into(), trial, test.outcome)));
    }
    all.sort();
    all
}

/// Reports the runs of an empty control that left no results, because they may hide a vacuous check.
pub(super) fn crashes(ControlResults { control, results }: &ControlResults) -> Vec<Finding> {
    if control.kind != ControlKind::Empty {
        return Vec::new();
    }
    let scenarios = results.batches.values().flat_map(|batch| &batch.scenarios);
    let crashed = scenarios.filter_map(|(scenario, (runs, _))| Some((runs.crashed.as_ref()?, scenario)));
    let finding = |(folder, scenario)| {
        let message = format!("the scenario {scenario} left no results on {control}");
        Finding::new(Code::EmptyScenario, Place::file(folder), message)
            .help("run it again, into an empty folder; if it cannot run against this control, delete its folder")
    };
    crashed.collect::<BTreeSet<_>>().into_iter().map(finding).collect()
}

/// Reports a broken control that no check caught, and a control without results. The latter is expected before the suite
/// has run, so it is reported only if `has_suite_run`.
pub(super) fn finding(ControlResults { control, results }: &ControlResults, has_suite_run: bool) -> Option<Finding> {
    let place = Place::file(&control.origin);
    if !control.has_results {
        let finding = Finding::new(Code::SkippedFile, place, format!("{control} has no results"))
            .help("run the suite against it, with the output in this folder");
        return if has_suite_run { Some(finding) } else { None };
    }
    let fails_a_check = results.batches.values().any(|batch| {
        let of_scenarios = batch.scenarios.values().flat_map(|(_, checks)| checks.values());
        let of_tests = batch.tests.iter().filter(|test| !test.is_expected).map(|test| &test.outcome);
        of_scenarios.chain(of_tests).any(|outcome| outcome.verdict().is_failure())
    });
    if control.kind == ControlKind::Empty || fails_a_check || control.has_unread_results {
        return None;
    }
    let message = format!("{control} fails no check, so the suite missed its planted fault");
    Some(
        Finding::new(Code::MissedFault, place, message)
            .help("run the scenario that tests the fault, or write a check for it"),
    )
}
