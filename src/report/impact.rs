//! Formats the output of `sep-trace impact`: the rows and citations that a change to the spec affects.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{
    coverage,
    document::{Bullet, Document, Line, Tone},
    manifest::SpecState,
};
use crate::{
    revision::Revision,
    spec::Spec,
    text::{count, keyword::Keyword},
    trace::{
        Change, Drift, Placement, QuoteState, Trace,
        impact::{Affected, Effect, Impact},
    },
};

/// Builds the report. `old` is the spec before the change, and `trace` has the spec after it.
pub(crate) fn document(old: &Spec, trace: &Trace, Impact { affected, without_row }: &Impact) -> Document {
    let (mut document, noun) = (Document::default(), trace.noun());
    if affected.is_empty() && without_row.is_empty() {
        document
            .paragraph(format!("This change to the spec affects no {noun}, and adds no MUST or SHOULD without one."));
        return document;
    }
    let claims = count(affected.iter().map(|each| each.claim).collect::<BTreeSet<_>>().len(), noun);
    let statements = count(without_row.len(), "statement");
    document.title(format!("This change to the spec affects {claims}, and adds {statements} without a {noun}"));
    for same in affected.chunk_by(|a, b| a.effect == b.effect) {
        let (_, heading) = names(same[0].effect);
        document.section(format!("{heading} ({})", same.len()), same.iter().map(|each| entry(old, trace, each)));
    }
    let lines = without_row.iter().map(|&statement| coverage::without_row(trace, statement));
    document.section(format!("New MUSTs and SHOULDs without a row ({})", without_row.len()), lines);
    document
}

/// Returns an effect's name in JSON, and its heading in the report.
fn names(effect: Effect) -> (&'static str, &'static str) {
    match effect {
        Effect::Drifted(Drift::Keyword) => ("keyword-changed", "Changed keywords"),
        Effect::Drifted(Drift::Rule) => ("rule-changed", "Changed rules"),
        Effect::Drifted(Drift::Gone) => ("broken", "Rows whose sentence is gone"),
        Effect::Drifted(Drift::Reworded) => ("reworded", "Reworded"),
        Effect::Drifted(Drift::Reading) => ("context-changed", "Changed sentences, or changed text around them"),
        Effect::Drifted(Drift::Cut | Drift::Moved) | Effect::Moved => ("moved", "Moved, or linked differently"),
        Effect::Repaired => ("repaired", "Repaired, or found again"),
    }
}

/// Describes how the keyword changed, as in "SHOULD to MUST". Returns `None` if it did not.
fn keyword_change(after: &Placement) -> Option<String> {
    let Change::Keyword { row, spec } = after.change? else { return None };
    let name = |keyword: Option<Keyword>| keyword.map_or("no keyword".to_owned(), Keyword::name);
    Some(format!("{} to {}", name(row), name(spec)))
}

fn entry(old: &Spec, trace: &Trace, affected: &Affected) -> Bullet {
    let (Affected { effect, before, after, .. }, new, claim) = (affected, &trace.spec, &trace[affected.claim]);
    let what = match (effect, keyword_change(after), after.change) {
        (Effect::Drifted(Drift::Keyword), Some(keywords), _) => keywords,
        (Effect::Drifted(Drift::Rule), _, Some(change)) => change.describe(),
        _ if before.standing != after.standing => {
            format!("was {}, now {}", before.standing.name(), after.standing.name())
        }
        _ => format!("still {}", after.standing.name()),
    };
    let mut details = Vec::new();
    if matches!(effect, Effect::Drifted(_)) {
        let (mut was, mut now) = (before.spec_text(old), after.spec_text(new));
        if was == now {
            // The sentences are the same, so the change is in the text around them.
            let texts = old.reading_of(&before.sentences).texts_to_compare(&new.reading_of(&after.sentences));
            (was, now) = (Some(texts.0), Some(texts.1));
        }
        let was = if after.quote == QuoteState::Gone { None } else { was.as_ref() };
        details.push(Line::new(Tone::Faint, "was: ").text(was.unwrap_or(&claim.text).trim()));
        details.extend(now.map(|now| Line::new(Tone::Faint, "now: ").text(now)));
    }
    if *effect != Effect::Repaired || after.quote != QuoteState::Exact {
        details.extend(after.urls(new).into_iter().map(|url| Line::new(Tone::Faint, "at: ").link(url)));
    }
    if before.target.link != after.target.link {
        details.extend(after.link_problem.iter().map(|problem| Line::new(Tone::Faint, "link: ").text(problem)));
    }
    let revision = match &before.revision {
        Some(revision) if affected.is_in_other_revision => format!(" in {revision}"),
        _ => String::new(),
    };
    Bullet { line: Line::new(Tone::Code, claim.label()).text(format!("{revision}: {what}")), details }
}

/// The output of `impact --format json`. `schema/impact.schema.json` describes the format.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ImpactJson<'a> {
    rows: Vec<AffectedJson<'a>>,
    new_statements: Vec<coverage::StatementJson>,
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
        effect: names(*effect).0,
        keyword: keyword_change(after),
        revision: before.revision.as_ref(),
        before: SpecState::new(old, before),
        after: SpecState::new(&trace.spec, after),
    };
    let new_statements = coverage::records(trace, &impact.without_row);
    ImpactJson { rows: impact.affected.iter().map(row).collect(), new_statements }
}
