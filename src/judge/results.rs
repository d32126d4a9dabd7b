//! Joins the runs with the rows. `result` is the one place that says how an implementation did on a check.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use rayon::prelude::*;

use super::{
    cited_tests::{self, CitedTests},
    common_failures, conditions,
    implementation::{self, SharedInputs, Submission},
    proof::{self, ControlResults},
    test_names::Declared,
};
use crate::{
    finding::Finding,
    ids::{CheckId, ProposalId},
    results::{Label, Scenario, ScenarioAtRevision, Verdict},
    revision::Revision,
    trace::{
        Change, Check, CheckResult, Claim, ClaimId, Excuse, Implementation, Mark, Placement, QuoteState, Run, Standing,
        Trace, TracedFile,
        implementation::Score,
        proof::{Proof, ProofEvidence},
    },
};

/// Which runs a result is about. The default is the implementation's overall verdict.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'a> {
    pub(super) revision: Option<&'a Revision>,
    pub(super) scenario: Option<&'a Scenario>,
}

/// A check together with some of the rows that declare it. The rows decide whether a pass is in doubt.
#[derive(Clone, Copy)]
pub(super) struct DeclaredCheck<'a> {
    pub(super) check: &'a Check,
    pub(super) rows: &'a [&'a Claim],
    /// The worst standing of those rows, in the revision that is asked about.
    pub(super) standing: Standing,
}

impl<'a> DeclaredCheck<'a> {
    pub(super) fn new(check: &'a Check, rows: &'a [&'a Claim], revision: Option<&Revision>) -> Self {
        let is_there = |placement: &&Placement| revision.is_some() && placement.revision.as_ref() == revision;
        let with_rule = rows.iter().filter(|row| !says_check_tests_no_rule(row, check));
        let there = with_rule.clone().flat_map(|row| row.placements()).filter(is_there).map(|each| each.standing).min();
        let linked = with_rule.map(|row| row.placement.standing).min();
        Self { check, rows, standing: there.or(linked).unwrap_or(Standing::Confirmed) }
    }

    pub(super) fn for_each_implementation(self, trace: &Trace, scope: Scope) -> Vec<CheckResult> {
        trace.implementations.iter().map(|each| result(trace, self, each, scope)).collect()
    }
}

/// Whether a row is one that `fix --retire ID` wrote, to record that its check tests no rule. Such a row either has no
/// link, or inherits its file's link and has the check's description in place of a quote. The check's passes are never
/// in doubt, since it has no rule that could change.
fn says_check_tests_no_rule(row: &Claim, check: &Check) -> bool {
    let has_words_of_check =
        || row.text.split_whitespace().eq(check.description().unwrap_or(&check.id).split_whitespace());
    row.placement.standing == Standing::Retired
        && (row.url.is_none() || (row.witness.is_none() && has_words_of_check()))
}

fn result(trace: &Trace, declared: DeclaredCheck, implementation: &Implementation, scope: Scope) -> CheckResult {
    let DeclaredCheck { check, rows, standing } = declared;
    let support = &implementation.support;
    let is_for_other_revisions =
        !rows.is_empty() && rows.iter().all(|row| support.has_none_of(trace.written(row).revisions()));
    if is_for_other_revisions {
        return CheckResult::without_run(Verdict::NotApplicable);
    }
    let runs = runs_in(trace, check, implementation, scope);
    let verdict = match runs.clone().map(Run::verdict).min() {
        Some(verdict) => verdict,
        None if scope.revision.is_some_and(|revision| !support.has(revision)) => Verdict::NotApplicable,
        None if check.foreign_to.contains(&implementation.index) => Verdict::NotApplicable,
        None => Verdict::Missing,
    };

    let worst = || runs.clone().filter(|run| run.verdict() == verdict);
    let excuse_of = |run: &Run| excuse(run, rows, implementation);
    let excuse = if verdict.is_failure() { worst().map(excuse_of).min().flatten() } else { None };
    let is_violation = verdict == Verdict::Fail && excuse.is_none();
    CheckResult {
        verdict,
        doubt: if verdict == Verdict::Pass { doubt(standing, rows, worst()) } else { None },
        is_expected: verdict.is_unsuccessful() && worst().all(|run| run.is_expected),
        is_unexpected: implementation.has_baseline && verdict.is_failure() && excuse.is_none(),
        has_warning: !is_violation
            && runs.clone().any(|run| run.verdict() == Verdict::Warn && excuse_of(run).is_none()),
        is_flaky: verdict == Verdict::Pass && runs.clone().any(|run| run.outcome.flaky),
        runs_disagree: runs.clone().any(|run| run.outcome.runs().count() > 1),
        excuse,
    }
}

/// Says why a pass is in doubt: a row is not confirmed, or one of the runs was made for a revision in which it is not.
fn doubt<'a>(standing: Standing, rows: &[&Claim], runs: impl Iterator<Item = &'a Run>) -> Option<Standing> {
    let revisions: BTreeSet<&Revision> = runs.filter_map(|run| run.trial.revision.as_ref()).collect();
    let was_run = |placement: &&Placement| placement.revision.as_ref().is_some_and(|own| revisions.contains(own));
    let in_run_revisions = rows.iter().flat_map(|row| &row.other_revisions).filter(was_run).map(|each| each.standing);
    in_run_revisions.chain([standing]).min().filter(|&worst| worst != Standing::Confirmed)
}

pub(super) fn runs_in<'a>(
    trace: &'a Trace,
    check: &'a Check,
    implementation: &'a Implementation,
    scope: Scope<'a>,
) -> impl Iterator<Item = &'a Run> + Clone {
    let mut runs = check.runs_of(implementation);
    if let Some(scenario) = scope.scenario {
        runs = &runs[runs.partition_point(|run| run.trial.scenario < *scenario)..];
        runs = &runs[..runs.partition_point(|run| run.trial.scenario == *scenario)];
    }
    runs.iter().filter(move |run| match (scope.revision, &run.trial.revision) {
        (None, _) => run.decides,
        (Some(wanted), Some(own)) => wanted == own,
        (Some(wanted), None) => implementation.support.has(wanted) && may_be_for(trace, &run.trial, wanted),
    })
}

/// Whether a run of unknown revision counts for a revision. It does, unless only other revisions' sets list its scenario.
fn may_be_for(trace: &Trace, trial: &ScenarioAtRevision, revision: &Revision) -> bool {
    let own = trace.sets.iter().find(|set| set.revision == *revision);
    own.is_none_or(|set| set.lists(&trial.scenario)) || !trace.sets.iter().any(|set| set.lists(&trial.scenario))
}

/// Says why a run's failure is not a violation. Besides the run's own excuse, the rule may be absent from every revision
/// that the implementation claims.
fn excuse(run: &Run, rows: &[&Claim], implementation: &Implementation) -> Option<Excuse> {
    if run.excuse <= Some(Excuse::Expected)
        && !rows.is_empty()
        && rows.iter().all(|row| is_unclaimed(row, implementation))
    {
        return Some(Excuse::NotClaimed);
    }
    run.excuse.clone()
}

/// Whether a revision of the spec lacks the rule of a check, according to both the rows' `revisions` and the spec's text.
/// A run for such a revision says nothing about the rule.
fn lacks_rule(trace: &Trace, revision: &Revision, rows: &[&Claim]) -> bool {
    let is_for_others = |row: &&Claim| {
        let listed = trace.written(row).revisions();
        !listed.is_empty()
            && !listed.contains(revision)
            && row.placements().all(|placement| placement.revision.as_ref() != Some(revision))
    };
    !rows.is_empty() && rows.iter().all(is_for_others) && trace.spec.revisions().any(|known| known == revision)
}

/// Whether a row's rule is absent from every revision that an implementation claims.
fn is_unclaimed(row: &Claim, implementation: &Implementation) -> bool {
    let Placement { revisions, revision, quote, .. } = &row.placement;
    let is_reworded_in_claimed =
        *quote == QuoteState::Reworded && revision.as_ref().is_some_and(|own| implementation.support.has(own));
    let has_like_rule = row.other_revisions.iter().any(|other| {
        let is_other_rule = matches!(other.change, Some(Change::Keyword { .. } | Change::Negation | Change::Number));
        !is_other_rule
            && !other.fits_loosely()
            && other.revision.as_ref().is_some_and(|own| implementation.support.has(own))
    });
    // A quote that no revision has word for word could belong to any of them.
    implementation.support.has_none_of(revisions) && !is_reworded_in_claimed && !has_like_rule
}

/// Adds the implementations and the checks to a trace that has its claims, and gives each row its results.
pub(super) fn judge(
    trace: &mut Trace,
    submissions: &[Submission],
    others: &[Submission],
    controls: &[ControlResults],
) -> Vec<Finding> {
    let findings = add_checks(trace, submissions, others, controls);
    let mut checks = std::mem::take(&mut trace.checks);
    for check in checks.values_mut() {
        let rows: Vec<&Claim> = check.rows.iter().map(|&id| &trace[id]).collect();
        check.level = rows.iter().filter_map(|row| row.level).max();
        for run in check.runs.iter_mut().flatten() {
            run.decides &= !run.trial.revision.as_ref().is_some_and(|own| lacks_rule(trace, own, &rows));
        }
        check.only_warns = proof::only_warns(trace, check);
        check.results = DeclaredCheck::new(check, &rows, None).for_each_implementation(trace, Scope::default());
        for (runs, implementation) in check.runs.iter_mut().zip(&trace.implementations) {
            runs.iter_mut().for_each(|run| run.excuse = excuse(run, &rows, implementation));
        }
    }
    trace.checks = checks;

    let of_rows = results_of_rows(trace);
    for (claim, (overall, by_placement)) in trace.claims.iter_mut().zip(of_rows) {
        let Claim { results, placement, other_revisions, .. } = claim;
        *results = overall;
        other_revisions.iter_mut().chain([placement]).zip(by_placement).for_each(|(each, own)| each.results = own);
    }
    for at in 0..trace.files.len() {
        let checks = || trace.rows_of(&trace.files[at]).iter().filter(|row| row.check().is_some());
        let counts = |each: &Implementation| checks().map(|row| &row.results[each.index]).collect();
        let totals = (trace.implementations.iter().map(counts).collect(), unknown_results(trace, &trace.files[at]));
        (trace.files[at].results, trace.files[at].unknown_results) = totals;
    }
    let Trace { implementations, checks, .. } = trace;
    implementations.iter_mut().for_each(|each| add_totals(each, checks.values()));
    for at in 0..trace.implementations.len() {
        trace.implementations[at].common_failures = common_failures::find(trace, &trace.implementations[at]);
    }
    trace.untracked = untracked(trace);
    findings
}

fn add_checks(
    trace: &mut Trace,
    submissions: &[Submission],
    others: &[Submission],
    controls: &[ControlResults],
) -> Vec<Finding> {
    let configured = submissions.iter().flat_map(|each| {
        let of_folders = each.results.iter().filter_map(|(revision, _)| revision.as_ref());
        each.profile.support.revisions.iter().chain(of_folders)
    });
    let of_sets = trace.sets.iter().map(|set| &set.revision);
    let has_tests = |each: &Submission| {
        each.results.iter().flat_map(|(_, results)| results.batches.values()).any(|batch| !batch.tests.is_empty())
    };
    let context = SharedInputs {
        cited_tests: if submissions.iter().any(has_tests) { CitedTests::new(trace) } else { CitedTests::default() },
        spec: &trace.spec,
        declared: Declared::new(trace.claims.iter().filter_map(Claim::check)),
        sets: &trace.sets,
        revisions: trace.spec.revisions().chain(of_sets).chain(configured).cloned().collect(),
    };
    let judged: Vec<_> =
        submissions.par_iter().enumerate().map(|(at, each)| implementation::judge(at, each, &context)).collect();

    let new_check = |id: &CheckId| Check {
        id: id.clone(),
        rows: Vec::new(),
        level: None,
        source: None,
        scenarios: Vec::new(),
        label: Label::default(),
        description: OnceLock::new(),
        runs: submissions.iter().map(|_| Vec::new()).collect(),
        results: Vec::new(),
        proof: Proof::default(),
        evidence: ProofEvidence::default(),
        only_warns: false,
        foreign_to: Vec::new(),
    };
    let (mut checks, mut implementations) = (BTreeMap::new(), Vec::new());
    for (row, id) in trace.claims.iter().filter_map(|row| Some((row.id, row.check()?))) {
        checks.entry(id.clone()).or_insert_with_key(new_check).rows.push(row);
    }
    let mut findings = Vec::new();
    for ((implementation, by_check, found), submission) in judged.into_iter().zip(submissions) {
        for (id, runs) in by_check {
            let check = checks.entry(id).or_insert_with_key(new_check);
            let labels = submission.results.iter().filter_map(|(_, results)| results.labels.get(&check.id));
            labels.for_each(|label| check.label.merge(label));
            proof::add_runs(&mut check.evidence, &implementation.name, &runs);
            check.runs[implementation.index] = runs;
        }
        implementations.push(implementation);
        findings.extend(found);
    }
    for citation in trace.citations() {
        if let Some(check) = checks.get_mut(citation.origin.as_str()) {
            check.rows.push(citation.id);
        }
    }
    cited_tests::mark_foreign_tests(trace, &mut checks);
    let is_joined = |claim: &Claim| checks.contains_key(claim.origin.as_str());
    let is_ambiguous = |claim: &Claim| implementations.iter().any(|each| each.ambiguous_citations.contains(&claim.id));
    findings.extend(context.cited_tests.findings(trace, is_joined, is_ambiguous));
    for other in others {
        for (id, runs) in implementation::judge(0, other, &context).1 {
            if let Some(check) = checks.get_mut(&id) {
                proof::add_runs(&mut check.evidence, &other.profile.name, &runs);
            }
        }
    }
    let sources = trace.code.find(&checks.keys().map(CheckId::as_str).collect::<Vec<_>>());
    for (check, source) in checks.values_mut().zip(sources) {
        let scenarios: BTreeSet<&Scenario> = check.runs.iter().flatten().map(|run| &run.trial.scenario).collect();
        check.scenarios = scenarios.into_iter().cloned().collect();
        check.source = source;
    }
    let patterns: Vec<_> = submissions.iter().chain(others).flat_map(|each| each.profile.tests.clone()).collect();
    proof::judge(&mut checks, controls, &patterns, &context);
    (trace.checks, trace.implementations) = (checks, implementations);
    let has_suite_run = trace.implementations.iter().any(|each| each.has_results);
    findings.extend(controls.iter().filter_map(|control| proof::finding(control, has_suite_run)));
    findings.extend(controls.iter().flat_map(proof::crashes));
    findings
}

/// A row's overall results, and its results in each revision that has its sentence.
type RowResults = (Vec<CheckResult>, Vec<Vec<CheckResult>>);

/// Maps each claim to the first row of the same check that `result` would judge in the same way. Judging a row reads
/// all the runs of its check, so equivalent rows share the work.
pub(super) fn first_alike_rows<'a>(trace: &'a Trace) -> Vec<ClaimId> {
    let mut first = BTreeMap::new();
    let first_alike = |row: &'a Claim| {
        let Some(check) = trace.check_of(row).filter(|check| check.rows.len() > 1) else { return row.id };
        let standings: Vec<_> = row.placements().map(|each| (&each.revision, each.standing)).collect();
        let unclaimed: Vec<bool> = trace.implementations.iter().map(|each| is_unclaimed(row, each)).collect();
        *first.entry((&check.id, trace.written(row).revisions(), standings, unclaimed)).or_insert(row.id)
    };
    trace.claims.iter().map(first_alike).collect()
}

fn results_of_rows(trace: &Trace) -> Vec<RowResults> {
    let mut all: Vec<RowResults> = Vec::with_capacity(trace.claims.len());
    for (row, first) in trace.claims.iter().zip(first_alike_rows(trace)) {
        all.push(if first == row.id { results_of_row(trace, row) } else { all[first.0].clone() });
    }
    all
}

fn results_of_row(trace: &Trace, row: &Claim) -> RowResults {
    let Some(check) = trace.check_of(row) else { return RowResults::default() };
    let rows = &[row];
    let in_revision = |placement: &Placement| {
        let declared = DeclaredCheck { check, rows, standing: placement.standing };
        let of = |implementation: &Implementation| {
            // Few implementations claim the draft. For the others, the draft shows their overall verdict.
            let has_own_runs = |own: &&Revision| !own.is_draft() || implementation.support.revisions.contains(own);
            let revision = placement.revision.as_ref().filter(has_own_runs);
            result(trace, declared, implementation, Scope { revision, scenario: None })
        };
        trace.implementations.iter().map(of).collect()
    };
    let overall = DeclaredCheck::new(check, rows, None).for_each_implementation(trace, Scope::default());
    (overall, row.placements().map(in_revision).collect())
}

/// Says why the reference may have failed a check of this file although no result shows it.
fn unknown_results(trace: &Trace, file: &TracedFile) -> Option<String> {
    let reference = trace.implementations.first()?;
    let mut seen = BTreeSet::new();
    let checks =
        trace.rows_of(file).iter().filter_map(|row| trace.check_of(row)).filter(|check| seen.insert(&check.id));
    let mut runs = checks.flat_map(|check| runs_in(trace, check, reference, Scope::default()));
    match runs.find(|run| reference.crashed.contains(&run.trial)) {
        Some(run) => Some(format!("a run of {} left no results", run.trial.scenario)),
        None if reference.has_unread_results => Some(conditions::UNREAD.to_owned()),
        None => None,
    }
}

fn add_totals<'a>(implementation: &mut Implementation, checks: impl Iterator<Item = &'a Check> + Clone) {
    let at = implementation.index;
    let mut failing: Vec<&Check> = checks.clone().filter(|check| check.results[at].verdict.is_failure()).collect();
    failing.sort_by_key(|check| (&check.results[at].excuse, check.results[at].verdict, Reverse(check.level)));
    implementation.failures = failing.into_iter().map(|check| check.id.clone()).collect();
    implementation.counts = checks.clone().map(|check| &check.results[at]).collect();
    let violated = checks.clone().filter(|check| check.results[at].mark() == Mark::Violation);
    let violating =
        violated.flat_map(|check| &check.runs[at]).filter(|run| run.decides && run.mark() == Mark::Violation);
    implementation.unexpected.failures.extend(violating.map(|run| run.trial.scenario.to_string()));

    let is_clean = |check: &Check| match check.results[at].mark() {
        Mark::Pass | Mark::NotApplicable => true,
        Mark::Missing => check.rows.is_empty(),
        _ => false,
    };
    implementation.is_spotless = implementation.counts.of(Verdict::Pass) > 0
        && checks.into_iter().all(is_clean)
        && implementation.crashed.is_empty()
        && implementation.stale.is_empty()
        && !implementation.has_unread_results
        && implementation.scores.iter().all(Score::is_proven);
}

fn untracked(trace: &Trace) -> BTreeMap<ProposalId, Vec<CheckId>> {
    let mut untracked = BTreeMap::<_, Vec<_>>::new();
    for check in trace.checks.values() {
        let Some(number) = trace.conventions().proposal_of_check(&check.id) else { continue };
        let mut files = trace.rows_declaring(check).filter_map(Claim::file);
        let is_declared = files.any(|file| trace[file].written.subject.proposal() == Some(number));
        if !is_declared && check.runs.first().is_some_and(|runs| runs.iter().any(Run::is_from_harness)) {
            untracked.entry(number).or_default().push(check.id.clone());
        }
    }
    untracked
}
