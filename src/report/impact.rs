//! Formats the output of `sep-trace impact --format json`. The readable report is the change report in `diff`.

use serde::Serialize;

use super::{coverage, manifest::SpecState};
use crate::{
    revision::Revision,
    spec::Spec,
    text::keyword::Keyword,
    trace::{
        Change, Drift, Placement, Trace,
        impact::{Affected, Effect, Impact},
        rules::SpecChanges,
    },
};

fn effect_name(effect: Effect) -> &'static str {
    match effect {
        Effect::Drifted(Drift::Keyword) => "keyword-changed",
        Effect::Drifted(Drift::Rule) => "rule-changed",
        Effect::Drifted(Drift::Gone) => "broken",
        Effect::Drifted(Drift::Reworded) => "reworded",
        Effect::Drifted(Drift::Reading) => "context-changed",
        Effect::Drifted(Drift::Cut | Drift::Moved) | Effect::Moved => "moved",
        Effect::Repaired => "repaired",
    }
}

/// Describes how the keyword changed, as in "SHOULD to MUST". Returns `None` if it did not.
fn keyword_change(after: &Placement) -> Option<String> {
    let Change::Keyword { row, spec } = after.change? else { return None };
    let name = |keyword: Option<Keyword>| keyword.map_or("no keyword".to_owned(), Keyword::name);
    Some(format!("{} to {}", name(row), name(spec)))
}

/// The output of `impact --format json`. `schema/impact.schema.json` describes the format.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ImpactJson<'a> {
    rows: Vec<AffectedJson<'a>>,
    new_statements: Vec<coverage::StatementJson>,
    #[serde(flatten)]
    spec: &'a SpecChanges,
}

#[derive(Serialize)]
struct AffectedJson<'a> {
    row: &'a str,
    file: &'a str,
    text: &'a str,
    effect: &'static str,
    keyword: Option<String>,
    revision: Option<&'a Revision>,
    before: SpecState,
    after: SpecState,
}

pub(crate) fn json<'a>(old: &Spec, trace: &'a Trace, impact: &'a Impact) -> impl Serialize {
    let row = |Affected { claim, effect, before, after, .. }: &'a Affected| AffectedJson {
        row: &trace[*claim].name,
        file: &trace.written(&trace[*claim]).source().name,
        text: &trace[*claim].text,
        effect: effect_name(*effect),
        keyword: keyword_change(after),
        revision: before.revision.as_ref(),
        before: SpecState::new(old, before),
        after: SpecState::new(&trace.spec, after),
    };
    let new_statements = coverage::records(trace, &impact.without_row);
    ImpactJson { rows: impact.affected.iter().map(row).collect(), new_statements, spec: &impact.spec }
}
