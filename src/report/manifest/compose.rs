//! Builds the `Manifest` from a finished `Trace`.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{
    CheckRow, Exclusion, Manifest, ManifestCitation, ManifestEntry, ManifestImplementation, Outcomes, RuleChange,
    SpecReference, SpecState, TestStatus, Undeclared, Unkeyed,
};
use crate::{
    conventions::MANIFEST_DOCS,
    report::score,
    results::Verdict,
    rows::{self, Subject, Written},
    spec::Spec,
    trace::{Change, Check, CheckResult, Claim, Placement, QuoteState, Run, Trace, TracedFile},
};

/// Builds the manifest. With `compat`, it has only the keys that `conformance traceability` writes.
pub(crate) fn compose(trace: &Trace, source: Option<&str>, compat: bool) -> Manifest {
    let (mut seps, mut topics) = (BTreeMap::new(), BTreeMap::new());
    for file in &trace.files {
        match &file.written.subject {
            Subject::Proposal(number, _) => seps.insert(*number, entry(trace, file, compat)),
            Subject::Topic(name) => topics.insert(name.clone(), entry(trace, file, compat)),
        };
    }
    for (number, ids) in &trace.untracked {
        let entry = seps.entry(*number).or_default();
        (entry.summary.untracked, entry.untracked) = (ids.len(), ids.clone());
    }
    let upstream = Manifest {
        schema_version: super::SCHEMA_VERSION,
        docs: MANIFEST_DOCS.to_owned(),
        source: source.map(str::to_owned),
        seps,
        ..Manifest::default()
    };
    if compat { upstream } else { with_additions(Manifest { topics: Some(topics), ..upstream }, trace) }
}

/// Adds the keys that sep-trace writes and `conformance traceability` does not.
fn with_additions(mut manifest: Manifest, trace: &Trace) -> Manifest {
    for (number, entry) in &mut manifest.seps {
        if let Some(proposal) = trace.spec.proposals.get(number) {
            (entry.title, entry.status) = (proposal.title.clone(), proposal.status.clone());
            entry.kind = proposal.kind.clone();
        }
    }
    let implementations = trace.implementations.iter().map(|each| ManifestImplementation {
        name: each.name.clone(),
        source: each.source.clone(),
        revisions: each.support.revisions.clone(),
        legs: each.support.legs.clone(),
        no_results: !each.has_results,
        empty_scenarios: each.crashed.iter().map(|trial| trial.scenario.to_string()).collect::<BTreeSet<_>>(),
        stale_expected_failures: each.stale.clone(),
    });
    let undeclared = trace.undeclared_checks().map(|check| {
        let references = check.label.references().into_iter().map(|each| SpecReference { id: each.id, url: each.url });
        let outcomes = outcomes(trace, check, &check.results, true);
        Undeclared {
            check: check.id.clone(),
            log_line: check.is_log_line(),
            spec_references: references.collect(),
            outcomes,
        }
    });
    Manifest {
        implementations: Some(implementations.collect()),
        undeclared: undeclared.collect(),
        scores: score::records(&trace.implementations),
        citations: trace.citations().par_iter().filter_map(|claim| citation(trace, claim)).collect(),
        ..manifest
    }
}

fn outcomes(trace: &Trace, check: &Check, results: &[CheckResult], lists_runs: bool) -> Outcomes {
    let mut outcomes = Outcomes::default();
    if lists_runs {
        outcomes.scenarios = Some(check.scenario_names());
    }
    let mut verdicts = IndexMap::new();
    for (implementation, result) in trace.implementations.iter().zip(results) {
        let (name, runs) = (&implementation.name, check.runs_of(implementation));
        if check.records(result) {
            verdicts.insert(name.clone(), result.verdict);
        }
        if result.is_expected {
            outcomes.expected_failures.push(name.clone());
        }
        if result.is_violation() || result.has_warning {
            outcomes.violations.insert(name.clone(), if result.has_warning { Verdict::Warn } else { Verdict::Fail });
        }
        if lists_runs && !runs.is_empty() && result.verdict != Verdict::NotApplicable {
            outcomes.runs.insert(name.clone(), runs.iter().map(|run| (run.trial.to_string(), run.verdict())).collect());
        }
    }
    let passes_empty = check.evidence.passed_empty.is_some();
    Outcomes { results: Some(verdicts), proof: Some(check.proof), passes_empty, ..outcomes }
}

fn entry(trace: &Trace, file: &TracedFile, compat: bool) -> ManifestEntry {
    let owned = |field| rows::value(field).map(str::to_owned);
    let (yaml, spec_url) = (Some(file.written.source.name.clone()), owned(&file.written.spec_url));
    let mut entry = ManifestEntry { yaml, spec_url, ..ManifestEntry::default() };
    for (row, written) in trace.rows_of(file).iter().zip(&file.written.rows) {
        let (text, issue, url) = (row.text.clone(), row.issue.clone(), owned(&written.url));
        let (level, revisions, spec) = if compat {
            Default::default()
        } else {
            (row.level, written.revisions.clone(), Some(SpecState::of_claim(&trace.spec, row)))
        };
        if let Some(check) = trace.check_of(row) {
            let lists_runs = check.lists_runs_with(row.id);
            let mut outcomes =
                if compat { Outcomes::default() } else { outcomes(trace, check, &row.results, lists_runs) };
            if !compat && row.placement.is_confirmed() {
                let in_doubt = trace.implementations.iter().filter(|each| row.results[each.index].doubt.is_some());
                outcomes.in_doubt = in_doubt.map(|each| each.name.clone()).collect();
            }
            let (status, check) = (status(trace, check, compat), check.id.clone());
            entry.requirements.push(CheckRow { check, status, text, url, issue, level, revisions, spec, outcomes });
        } else if let Some(reason) = row.reason.clone() {
            let url = if compat { None } else { url };
            entry.excluded.push(Exclusion { text, reason, issue, url, level, revisions, spec });
        } else {
            entry.unkeyed.push(Unkeyed { text, spec });
        }
    }
    let summary = &mut entry.summary;
    summary.tested = entry.requirements.iter().filter(|row| row.status == TestStatus::Tested).count();
    summary.untested = entry.requirements.len() - summary.tested;
    (summary.excluded, summary.unkeyed) = (entry.excluded.len(), entry.unkeyed.len());
    entry
}

/// Marks a check as tested if the reference implementation has any result for it. With `compat`, only harness results
/// for ids that begin with `sep-N-` count, as in `conformance traceability`.
fn status(trace: &Trace, check: &Check, compat: bool) -> TestStatus {
    let counts_as_tested =
        |run: &Run| !compat || (run.is_from_harness() && trace.conventions().proposal_of_check(&check.id).is_some());
    if check.runs.first().is_some_and(|runs| runs.iter().any(counts_as_tested)) {
        TestStatus::Tested
    } else {
        TestStatus::Untested
    }
}

fn citation(trace: &Trace, claim: &Claim) -> Option<ManifestCitation> {
    let Written::Citation(file, written) = trace.written(claim) else { return None };
    let check = trace.check_of(claim);
    let Outcomes { results, violations, .. } =
        check.map(|check| outcomes(trace, check, &claim.results, false)).unwrap_or_default();
    Some(ManifestCitation {
        tests: check.iter().flat_map(|check| &check.scenarios).map(|test| test.name.to_string()).collect(),
        results,
        violations,
        file: file.source.name.clone(),
        kind: written.kind,
        url: if written.link.value.is_empty() { &written.url } else { &written.link.value }.clone(),
        text: claim.text.clone(),
        reason: claim.reason.clone(),
        issue: claim.issue.clone(),
        spec: SpecState::of_claim(&trace.spec, claim),
    })
}

impl SpecState {
    /// The state of a claim in the revision that it links, with what the manifest remembers about it.
    pub(crate) fn of_claim(spec: &Spec, claim: &Claim) -> Self {
        let open = claim.other_revisions.iter().filter(|other| other.is_asked);
        let digest = |other: &Placement| Some((other.revision.clone()?, spec.reading_of(&other.sentences).digest()));
        Self {
            confirmed_reading: claim.witness.clone(),
            changed_in: open.filter_map(digest).collect(),
            ..Self::new(spec, &claim.placement)
        }
    }

    pub(crate) fn new(spec: &Spec, placement: &Placement) -> Self {
        let is_moved = placement.quote == QuoteState::Moved;
        // The key is left out where a reader can infer it from `quote`.
        let is_link_unusual = placement.is_confirmed() && placement.link_misses != is_moved;
        Self {
            standing: Some(placement.standing),
            cut: placement.cut.is_some() && !placement.is_confirmed(),
            reading: placement.reading_digest.clone(),
            confirmed_reading: None,
            changed_in: BTreeMap::new(),
            link: placement.target.link,
            link_misses: if is_link_unusual { Some(placement.link_misses) } else { None },
            quote: placement.quote,
            found: placement.urls(spec),
            current: placement.current.clone(),
            keyword_changed: matches!(placement.change, Some(Change::Keyword { .. })),
            rule_changed: match placement.change {
                Some(Change::Negation) => Some(RuleChange::Negation),
                Some(Change::Number) => Some(RuleChange::Number),
                Some(Change::Actor) => Some(RuleChange::Actor),
                Some(Change::PartGone) => Some(RuleChange::PartGone),
                Some(Change::Keyword { .. }) | None => None,
            },
            revisions: placement.revisions.clone(),
        }
    }
}
