//! `Trace` → `Manifest`.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::{
    Entry, Exclusion, Implementation, Manifest, Outcomes, Row, RuleChange, SpecReference, SpecState, Status,
    Undeclared, Unkeyed,
};
use crate::{
    conventions::MANIFEST_DOCS,
    locate::{Change, Memory},
    report::score,
    results::Verdict,
    rows::{self, Field, Subject},
    trace::{Check, Drift, FileId, Trace, TracedRow, bearing::Bearing},
};

/// With `compat`, it is what upstream writes: no additions, and only ids that begin `sep-N-` are joined.
pub(crate) fn compose(trace: &Trace, source: Option<&str>, compat: bool) -> Manifest {
    let mut seps = BTreeMap::new();
    let mut topics = BTreeMap::new();
    for at in trace.files() {
        match &trace[at].subject {
            Subject::Proposal(number, _) => seps.insert(*number, entry(trace, at, compat)),
            Subject::Topic(name) => topics.insert(name.clone(), entry(trace, at, compat)),
        };
    }
    for (number, ids) in trace.untracked_checks() {
        let entry = seps.entry(number).or_default();
        (entry.summary.untracked, entry.untracked) = (ids.len(), ids.into_iter().cloned().collect());
    }
    let source = source.map(str::to_owned);
    let upstream = Manifest {
        schema_version: super::SCHEMA_VERSION,
        docs: MANIFEST_DOCS.to_owned(),
        source,
        seps,
        ..Manifest::default()
    };
    if compat { upstream } else { with_additions(Manifest { topics: Some(topics), ..upstream }, trace) }
}

fn with_additions(mut manifest: Manifest, trace: &Trace) -> Manifest {
    for (entry, proposal) in
        manifest.seps.iter_mut().filter_map(|(sep, entry)| Some((entry, trace.spec.proposals.get(sep)?)))
    {
        (entry.title, entry.status, entry.kind) =
            (proposal.title.clone(), proposal.status.clone(), proposal.kind.clone());
    }
    let implementations = trace.implementations.iter().map(|each| Implementation {
        name: each.name.clone(),
        source: each.source.clone(),
        revisions: each.claims.revisions.clone(),
        legs: each.claims.legs.clone(),
        no_results: !each.has_results,
        empty_scenarios: each
            .crashed()
            .map(|trial| trial.scenario.to_string())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect(),
        stale_expected_failures: each.stale.clone(),
    });
    let undeclared = trace.undeclared_checks().map(|check| {
        let references = check.references().into_iter().map(|each| SpecReference { id: each.id, url: each.url });
        Undeclared { check: check.id.clone(), spec_references: references.collect(), outcomes: outcomes(check) }
    });
    Manifest {
        implementations: Some(implementations.collect()),
        undeclared: undeclared.collect(),
        scores: score::records(&trace.scores()),
        ..manifest
    }
}

fn outcomes(check: Check) -> Outcomes {
    let mut outcomes = Outcomes { scenarios: Some(check.scenario_names()), ..Outcomes::default() };
    let mut results = IndexMap::new();
    for each in &check.trace.implementations {
        let (name, verdict) = (|| each.name.clone(), check.verdict(each));
        let violation = check.failure(each).filter(|failure| failure.bearing == Bearing::Violation);
        let runs = check.evidence(each).filter(|_| verdict != Verdict::NotApplicable).map(|evidence| {
            evidence.runs.iter().map(|runs| (runs.trial.to_string(), runs.outcome.verdict())).collect()
        });
        results.insert(name(), verdict);
        outcomes.expected_failures.extend(check.is_expected_to_fail(each).then(name));
        outcomes.violations.extend(violation.map(|failure| (name(), failure.verdict)));
        outcomes.runs.extend(runs.map(|runs| (name(), runs)));
    }
    Outcomes { results: Some(results), ..outcomes }
}

fn owned(field: &Option<Field>) -> Option<String> {
    rows::value(field).map(str::to_owned)
}

fn entry(trace: &Trace, at: FileId, compat: bool) -> Entry {
    let file = &trace[at];
    let mut entry = Entry { yaml: Some(file.source.name.clone()), spec_url: owned(&file.spec_url), ..Entry::default() };
    for row in trace.rows_of(at) {
        match (row.as_check(), row.row.reason().map(str::to_owned)) {
            (Some(check), _) => entry.requirements.push(requirement(row, check, compat)),
            (None, Some(reason)) => entry.excluded.push(exclusion(row, reason, compat)),
            (None, None) => {
                entry.unkeyed.push(Unkeyed { text: row.text().to_owned(), spec: (!compat).then(|| spec_state(row)) })
            }
        }
    }
    let summary = &mut entry.summary;
    summary.tested = entry.requirements.iter().filter(|row| row.status == Status::Tested).count();
    summary.untested = entry.requirements.len() - summary.tested;
    (summary.excluded, summary.unkeyed) = (entry.excluded.len(), entry.unkeyed.len());
    entry
}

fn requirement(row: TracedRow, check: Check, compat: bool) -> Row {
    let implementations = &row.trace.implementations;
    let evidence = implementations.first().and_then(|reference| check.evidence(reference));
    let is_joined = evidence.is_some_and(|evidence| {
        !compat || (evidence.is_from_harness() && row.trace.conventions().proposal_of_check(check.id).is_some())
    });
    let upstream = Row {
        check: check.id.clone(),
        status: if is_joined { Status::Tested } else { Status::Untested },
        text: row.text().to_owned(),
        url: owned(&row.row.url),
        issue: owned(&row.row.issue),
        ..Row::default()
    };
    if compat {
        return upstream;
    }
    Row {
        level: row.level(),
        revisions: row.row.revisions.clone(),
        spec: Some(spec_state(row)),
        outcomes: outcomes(check),
        ..upstream
    }
}

fn exclusion(row: TracedRow, reason: String, compat: bool) -> Exclusion {
    let upstream =
        Exclusion { text: row.text().to_owned(), reason, issue: owned(&row.row.issue), ..Exclusion::default() };
    if compat {
        return upstream;
    }
    Exclusion {
        url: owned(&row.row.url),
        level: row.level(),
        revisions: row.row.revisions.clone(),
        spec: Some(spec_state(row)),
        ..upstream
    }
}

pub(crate) fn spec_state(row: TracedRow) -> SpecState {
    let location = row.location;
    SpecState {
        standing: Some(row.standing()),
        cut: location.cut.is_some() && row.is_in_doubt(),
        reading: (location.memory == Memory::Different || row.drift() == Some(Drift::Cut))
            .then(|| row.trace.spec.reading_of(&location.touched).digest()),
        link: location.target.link,
        quote: location.quote,
        found: row.found_urls(),
        current: location.current.clone(),
        keyword_changed: matches!(location.change, Some(Change::Keyword { .. })),
        rule_changed: match location.change {
            Some(Change::Negation) => Some(RuleChange::Negation),
            Some(Change::Number) => Some(RuleChange::Number),
            Some(Change::Actor) => Some(RuleChange::Actor),
            Some(Change::PartGone) => Some(RuleChange::PartGone),
            Some(Change::Keyword { .. }) | None => None,
        },
        revisions: location.revisions.clone(),
    }
}
