//! `schema/show.schema.json` describes this.

use serde::Serialize;

use super::Shown;
use crate::{
    ids::CheckId,
    report::{
        cause::{Cause, Causes, Commit},
        manifest::{SpecState, spec_state},
    },
    results::Verdict,
    rows,
    text::keyword::Level,
    trace::{
        Trace, TracedRow,
        evidence::{Evidence, Implementation, Runs},
    },
};

#[derive(Serialize)]
struct ShowJson<'a> {
    rows: Vec<RowJson<'a>>,
    undeclared: Vec<UndeclaredJson<'a>>,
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
    results: Vec<ResultJson<'a>>,
}

#[derive(Serialize)]
struct UndeclaredJson<'a> {
    check: &'a CheckId,
    results: Vec<ResultJson<'a>>,
}

#[derive(Serialize)]
struct ResultJson<'a> {
    implementation: &'a str,
    verdict: Verdict,
    remarks: Vec<&'static str>,
    scenarios: Vec<ScenarioJson<'a>>,
}

#[derive(Serialize)]
struct ScenarioJson<'a> {
    scenario: &'a str,
    verdict: Verdict,
    message: Option<&'a str>,
}

pub(crate) fn json<'a>(trace: &'a Trace, shown: &'a Shown, causes: &'a Causes) -> impl Serialize {
    let undeclared = |check: &'a CheckId| {
        let result = |each: &'a Implementation| {
            let evidence = each.evidence.get(check)?;
            let scenarios = scenarios(Some(evidence));
            Some(ResultJson { implementation: &each.name, verdict: evidence.verdict, remarks: Vec::new(), scenarios })
        };
        UndeclaredJson { check, results: trace.implementations.iter().filter_map(result).collect() }
    };
    ShowJson {
        rows: shown.rows(trace).into_iter().map(|each| row(each, causes.get(&each.id))).collect(),
        undeclared: if let Shown::Undeclared(check) = shown { vec![undeclared(check)] } else { Vec::new() },
    }
}

fn row<'a>(row: TracedRow<'a>, cause: Option<&'a Cause>) -> RowJson<'a> {
    let result = |each: &'a Implementation| ResultJson {
        implementation: &each.name,
        verdict: row.verdict(each),
        remarks: super::remarks(row, each),
        scenarios: scenarios(row.evidence(each)),
    };
    RowJson {
        row: row.name(),
        origin: row.origin(),
        check: row.check(),
        excluded: row.row.reason(),
        issue: rows::value(&row.row.issue),
        text: row.text(),
        url: row.url(),
        level: row.level(),
        spec: spec_state(row),
        was: row.seen().filter(|_| row.standing().needs_decision()).map(|seen| seen.reading.text()),
        commit: cause.and_then(Cause::commit),
        cause: cause.map(Cause::describe),
        results: row.trace.implementations.iter().filter(|_| row.check().is_some()).map(result).collect(),
    }
}

fn scenarios<'a>(evidence: Option<&'a Evidence>) -> Vec<ScenarioJson<'a>> {
    let scenario = |runs: &'a Runs| ScenarioJson {
        scenario: &runs.name,
        verdict: runs.outcome.verdict(),
        message: runs.outcome.message(),
    };
    evidence.into_iter().flat_map(|evidence| &evidence.runs).map(scenario).collect()
}
