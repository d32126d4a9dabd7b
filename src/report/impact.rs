//! What a change to the spec does to the rows, for people and for scripts.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{
    coverage,
    document::{Bullet, Document, Line, Tone},
    manifest::{SpecState, spec_state},
};
use crate::{
    locate::{Change, QuoteState},
    revision::Revision,
    spec::Statement,
    text::{count, keyword::Keyword},
    trace::{
        Drift, Trace, TracedRow,
        findings::link_problem,
        impact::{Effect, News},
    },
};

pub(crate) fn document(trace: &Trace, news: &[News], without_row: &[Statement]) -> Document {
    let mut document = Document::default();
    if news.is_empty() && without_row.is_empty() {
        document.paragraph(format!(
            "This change to the spec affects no {}, and brings no MUST or SHOULD without one.",
            trace.noun()
        ));
        return document;
    }
    let statements = count(without_row.len(), "new statement");
    document.title(format!(
        "This change to the spec affects {}, and brings {statements} without one",
        count(news.iter().map(|each| each.before.id).collect::<BTreeSet<_>>().len(), trace.noun())
    ));
    for same in news.chunk_by(|a, b| a.effect == b.effect) {
        let (_, heading) = names(same[0].effect);
        document.section(format!("{heading} ({})", same.len()), same.iter().map(entry));
    }
    let lines = without_row.iter().map(|&statement| coverage::wanting_row(trace, statement));
    document.section(format!("New MUSTs and SHOULDs without a row ({})", without_row.len()), lines);
    document
}

/// In JSON, and as a heading.
fn names(effect: Effect) -> (&'static str, &'static str) {
    match effect {
        Effect::Drifted(Drift::Keyword) => ("keyword-changed", "Changed keywords"),
        Effect::Drifted(Drift::Rule) => ("rule-changed", "Changed rules"),
        Effect::Drifted(Drift::Gone) => ("broken", "Rows whose sentence is gone"),
        Effect::Drifted(Drift::Reworded) => ("reworded", "Reworded"),
        Effect::Drifted(Drift::Reading) => ("context-changed", "Sentences, or what they depend on, that changed"),
        Effect::Drifted(Drift::Cut | Drift::Moved) | Effect::Moved => ("moved", "Moved, or linked differently"),
        Effect::Repaired => ("repaired", "Repaired, or found again"),
    }
}

/// "SHOULD to MUST"
fn keyword_change(news: &News) -> Option<String> {
    let Change::Keyword { row, spec } = news.after().location.change? else { return None };
    let name = |keyword: Option<Keyword>| keyword.map_or("no keyword".to_owned(), Keyword::name);
    Some(format!("{} to {}", name(row), name(spec)))
}

fn entry(news: &News) -> Bullet {
    let (before, after) = (news.before.location, news.after().location);
    let (was, is) = (news.before.standing().name(), news.after().standing().name());
    let states = if was != is {
        format!("{was} → {is}")
    } else if before.quote != after.quote {
        format!("{} → {}", before.quote.name(), after.quote.name())
    } else {
        format!("still {}", if news.after().is_in_doubt() { is } else { after.quote.name() })
    };
    let what = keyword_change(news).filter(|_| news.effect == Effect::Drifted(Drift::Keyword));
    let what = what
        .or(after.change.filter(|_| news.effect == Effect::Drifted(Drift::Rule)).map(Change::describe))
        .unwrap_or(states);
    let revision = news.other_revision().map_or(String::new(), |revision| format!(" in {revision}"));
    let mut details = Vec::new();
    if matches!(news.effect, Effect::Drifted(_)) {
        let is_around = news.before.current() == news.after().current();
        let text = |row: TracedRow| {
            if is_around { Some(row.trace.spec.reading_of(&row.location.touched).text()) } else { row.current() }
        };
        let was = text(news.before).filter(|_| after.quote != QuoteState::Gone);
        details.push(Line::new(Tone::Faint, "was: ").text(was.as_deref().unwrap_or(news.before.text()).trim()));
        details.extend(text(news.after()).map(|now| Line::new(Tone::Faint, "now: ").text(now)));
    }
    let urls = news
        .after()
        .found_urls()
        .into_iter()
        .filter(|_| news.effect != Effect::Repaired || after.quote != QuoteState::Exact);
    details.extend(urls.map(|url| Line::new(Tone::Faint, "at: ").link(url)));
    let link = link_problem(news.after()).filter(|_| before.target.link != after.target.link);
    details.extend(link.map(|problem| Line::new(Tone::Faint, "link: ").text(problem)));
    Bullet { line: Line::new(Tone::Code, news.after().label()).text(format!("{revision}: {what}")), details }
}

/// `schema/impact.schema.json` describes this.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ImpactJson<'a> {
    rows: Vec<RowJson<'a>>,
    new_statements: Vec<coverage::Record>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    row: &'a str,
    file: &'a str,
    text: &'a str,
    effect: &'static str,
    keyword: Option<String>,
    revision: Option<&'a Revision>,
    before: SpecState,
    after: SpecState,
}

pub(crate) fn json<'a>(trace: &Trace, news: &'a [News], without_row: &[Statement]) -> impl Serialize {
    let row = |news: &'a News| RowJson {
        row: news.after().name(),
        file: &news.after().file.source.name,
        text: news.after().text(),
        effect: names(news.effect).0,
        keyword: keyword_change(news),
        revision: news.before.revision(),
        before: spec_state(news.before),
        after: spec_state(news.after()),
    };
    ImpactJson { rows: news.iter().map(row).collect(), new_statements: coverage::records(trace, without_row) }
}
