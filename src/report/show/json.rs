//! `schema/show.schema.json` describes this.

use serde::Serialize;

use super::Shown;
use crate::{
    code::Mention,
    ids::CheckId,
    report::{
        cause::{Cause, Causes, Commit},
        coverage::Citer,
        manifest::{SpecState, spec_state},
        score::{self, ScoreRecord},
    },
    results::Verdict,
    revision::Revision,
    rows::{self, citations::CitationKind},
    text::keyword::Level,
    trace::{
        Check, Trace, TracedRow,
        evidence::{Implementation, Runs},
    },
};

#[derive(Serialize)]
struct ShowJson<'a> {
    rows: Vec<RowJson<'a>>,
    undeclared: Vec<UndeclaredJson<'a>>,
    scores: Vec<ScoreRecord>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    row: &'a str,
    origin: String,
    check: Option<&'a CheckId>,
    excluded: Option<&'a str>,
    issue: Option<&'a str>,
    text: &'a str,
    url: Option<&'a str>,
    level: Option<Level>,
    spec: SpecState,
    was: Option<String>,
    commit: Option<&'a Commit>,
    cause: Option<String>,
    source: Option<String>,
    results: Vec<ResultJson<'a>>,
    /// Of a citation.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<CitationKind>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    citations: Vec<Citer>,
}

#[derive(Serialize)]
struct UndeclaredJson<'a> {
    check: &'a CheckId,
    description: Option<String>,
    source: Option<String>,
    results: Vec<ResultJson<'a>>,
}

#[derive(Serialize)]
struct ResultJson<'a> {
    implementation: &'a str,
    verdict: Verdict,
    violation: bool,
    remarks: Vec<String>,
    scenarios: Vec<ScenarioJson<'a>>,
}

#[derive(Serialize)]
struct ScenarioJson<'a> {
    scenario: String,
    revision: Option<&'a Revision>,
    verdict: Verdict,
    messages: Vec<&'a str>,
}

/// An implementation is shown by the checks that it does not pass, and a scenario by all of its own.
pub(crate) fn json<'a>(trace: &'a Trace, shown: &Shown<'a>, causes: &'a Causes) -> impl Serialize + use<'a> {
    let (checks, whose, scores): (Vec<Check>, _, _) = match shown {
        Shown::Check(check) => (vec![*check], &trace.implementations[..], Vec::new()),
        Shown::Implementation(each) => {
            let unsuccessful = trace.checks().filter(|check| check.verdict(each).is_unsuccessful());
            (unsuccessful.collect(), std::slice::from_ref(*each), score::records(&trace.scores_of(each)))
        }
        Shown::Scenarios(named) => (
            trace.checks().filter(|check| !check.scenarios().is_disjoint(named)).collect(),
            &trace.implementations[..],
            Vec::new(),
        ),
        Shown::Row(_) | Shown::File(_) | Shown::Statement(_) => (Vec::new(), &trace.implementations[..], Vec::new()),
    };
    let rows =
        if checks.is_empty() { shown.rows(trace) } else { checks.iter().flat_map(|check| check.rows()).collect() };
    let undeclared = |check: Check<'a>| UndeclaredJson {
        check: check.id,
        description: check.description(),
        source: check.source().map(Mention::origin),
        results: results(check, whose),
    };
    ShowJson {
        rows: rows.into_iter().map(|each| row(each, causes.get(&each.id), whose)).collect(),
        undeclared: checks.into_iter().filter(|check| !check.has_row()).map(undeclared).collect(),
        scores,
    }
}

fn row<'a>(row: TracedRow<'a>, cause: Option<&'a Cause>, whose: &'a [Implementation]) -> RowJson<'a> {
    RowJson {
        row: row.name(),
        origin: row.origin(),
        check: row.check(),
        excluded: row.reason(),
        issue: rows::value(&row.row.issue),
        text: row.text(),
        url: row.url(),
        level: row.level(),
        spec: spec_state(row),
        was: row.seen().filter(|_| row.standing().needs_decision()).map(|seen| seen.reading.text()),
        commit: cause.and_then(Cause::commit),
        cause: cause.map(Cause::describe),
        source: row.as_check().and_then(Check::source).map(Mention::origin),
        results: row.as_check().map(|check| results(check, whose)).unwrap_or_default(),
        kind: row.citation(),
        citations: super::citers(row),
    }
}

fn results<'a>(check: Check<'a>, whose: &'a [Implementation]) -> Vec<ResultJson<'a>> {
    let scenario = |runs: &'a Runs| ScenarioJson {
        scenario: runs.trial.scenario.to_string(),
        revision: runs.trial.revision.as_ref(),
        verdict: runs.outcome.verdict(),
        messages: runs.outcome.messages().collect(),
    };
    let result = |each: &'a Implementation| ResultJson {
        implementation: &each.name,
        verdict: check.verdict(each),
        violation: check.failure(each).is_some_and(|failure| failure.is_violation()),
        remarks: check.remarks(each),
        scenarios: check.evidence(each).into_iter().flat_map(|evidence| &evidence.runs).map(scenario).collect(),
    };
    whose.iter().map(result).collect()
}
