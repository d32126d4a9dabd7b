//! Formats the output of `sep-trace show --format json`, which `schema/show.schema.json` describes.

use serde::Serialize;

use super::Shown;
use crate::{
    ids::CheckId,
    report::{
        coverage::CitationJson,
        manifest::SpecState,
        score::{self, ScoreRecord},
    },
    results::{Verdict, controls::ControlKind},
    revision::Revision,
    rows::citations::CitationKind,
    text::keyword::Level,
    trace::{
        Check, CheckResult, Claim, Implementation, Placement, Run, Trace,
        proof::{Proof, ProofRun},
        review::{Cause, Causes, Commit},
    },
};

#[derive(Serialize)]
struct ShowJson<'a> {
    rows: Vec<ClaimJson<'a>>,
    undeclared: Vec<UndeclaredJson<'a>>,
    scores: Vec<ScoreRecord>,
}

#[derive(Serialize)]
struct ClaimJson<'a> {
    row: &'a str,
    origin: &'a str,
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
    source: Option<&'a str>,
    results: Vec<ResultJson<'a>>,
    #[serde(flatten)]
    proof: Option<ProofJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<CitationKind>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    citations: Vec<CitationJson>,
}

#[derive(Serialize)]
struct UndeclaredJson<'a> {
    check: &'a CheckId,
    description: Option<&'a str>,
    source: Option<&'a str>,
    results: Vec<ResultJson<'a>>,
    #[serde(flatten)]
    proof: ProofJson<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ProofJson<'a> {
    proof: Proof,
    proof_reason: String,
    caught_in: Option<ProofRunJson<'a>>,
    passes_empty_in: Option<ProofRunJson<'a>>,
}

#[derive(Serialize)]
struct ProofRunJson<'a> {
    name: &'a str,
    control: Option<&'static str>,
    scenario: String,
    revision: Option<&'a Revision>,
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

/// Builds the JSON. For an implementation it lists the checks that do not pass, and for a scenario all of its checks.
pub(crate) fn json<'a>(trace: &'a Trace, shown: &Shown<'a>, causes: &'a Causes) -> impl Serialize + use<'a> {
    let (mut implementations, mut scores) = (&trace.implementations[..], Vec::new());
    let checks: Vec<&Check> = match shown {
        Shown::Check(check) => vec![check],
        Shown::Implementation(own) => {
            implementations = std::slice::from_ref(*own);
            scores = score::records(implementations);
            trace.checks.values().filter(|check| check.result(own).verdict.is_unsuccessful()).collect()
        }
        Shown::Scenarios(named) => {
            trace.checks.values().filter(|check| check.scenarios.iter().any(|each| named.contains(each))).collect()
        }
        Shown::Claim(_) | Shown::File(_) | Shown::Statement(_) => Vec::new(),
    };
    let mut claims = shown.claims(trace);
    if claims.is_empty() {
        claims.extend(checks.iter().flat_map(|check| trace.rows_declaring(check)).map(|row| (row, &row.placement)));
    }
    let claim = |(claim, placement): (&'a Claim, &Placement)| {
        let (check, cause) = (trace.check_of(claim), causes.get(&claim.id));
        let lists_runs = shown.lists_runs_with(trace, claim);
        ClaimJson {
            row: &claim.name,
            origin: &claim.origin,
            check: claim.check(),
            excluded: claim.reason.as_deref(),
            issue: claim.issue.as_deref(),
            text: &claim.text,
            url: claim.url.as_deref(),
            level: claim.level,
            spec: SpecState::new(&trace.spec, placement),
            was: placement.confirmed_text(&trace.spec),
            commit: cause.and_then(Cause::commit),
            cause: cause.map(Cause::describe),
            source: check.and_then(source),
            results: check.map(|check| results(check, &claim.results, implementations, lists_runs)).unwrap_or_default(),
            proof: check.map(proof),
            kind: claim.citation(),
            citations: super::citing_code(trace, claim, placement),
        }
    };
    let undeclared = |check: &'a Check| UndeclaredJson {
        check: &check.id,
        description: check.description(),
        source: source(check),
        results: results(check, &check.results, implementations, true),
        proof: proof(check),
    };
    ShowJson {
        rows: claims.into_iter().map(claim).collect(),
        undeclared: checks.into_iter().filter(|check| check.rows.is_empty()).map(undeclared).collect(),
        scores,
    }
}

fn proof<'a>(check: &'a Check) -> ProofJson<'a> {
    let run = |run: &'a ProofRun| ProofRunJson {
        name: &run.target,
        control: run.control.map(ControlKind::name),
        scenario: run.trial.scenario.to_string(),
        revision: run.trial.revision.as_ref(),
    };
    ProofJson {
        proof: check.proof,
        proof_reason: check.explain_proof(),
        caught_in: check.evidence.caught.as_ref().map(run),
        passes_empty_in: check.evidence.passed_empty.as_ref().map(run),
    }
}

fn source(check: &Check) -> Option<&str> {
    Some(&check.source.as_ref()?.origin)
}

fn results<'a>(
    check: &'a Check,
    results: &[CheckResult],
    implementations: &'a [Implementation],
    lists_runs: bool,
) -> Vec<ResultJson<'a>> {
    let scenario = |run: &'a Run| ScenarioJson {
        scenario: run.trial.scenario.to_string(),
        revision: run.trial.revision.as_ref(),
        verdict: run.verdict(),
        messages: run.outcome.messages().collect(),
    };
    let result = |each: &'a Implementation| ResultJson {
        implementation: &each.name,
        verdict: results[each.index].verdict,
        violation: results[each.index].is_violation(),
        remarks: results[each.index].remarks(),
        scenarios: if lists_runs { check.runs_of(each).iter().map(scenario).collect() } else { Vec::new() },
    };
    implementations.iter().map(result).collect()
}
