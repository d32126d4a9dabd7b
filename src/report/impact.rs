//! What a change to the spec does to the rows, for people and for scripts.

use serde_json::{Value, json};

use super::{
    coverage,
    document::{Document, Entry, Line, Tone},
    manifest::spec_state,
};
use crate::{
    text::{count, keyword::Keyword},
    trace::{
        Trace,
        coverage::Statement,
        findings::link_problem,
        impact::{Effect, News},
        locate::{Change, Quote},
    },
};

pub(crate) fn document(trace: &Trace, news: &[News], without_row: &[Statement]) -> Document {
    let mut document = Document::default();
    if news.is_empty() && without_row.is_empty() {
        document.paragraph("This change to the spec affects no row, and brings no MUST or SHOULD without one.");
        return document;
    }
    let statements = count(without_row.len(), "new statement");
    document.title(format!(
        "This change to the spec affects {}, and brings {statements} without one",
        count(news.len(), "row")
    ));
    for same in news.chunk_by(|a, b| a.effect == b.effect) {
        let heading = match same[0].effect {
            Effect::KeywordChanged => "Changed keywords",
            Effect::RuleChanged => "Changed rules",
            Effect::Broken => "Rows whose sentence is gone",
            Effect::Reworded => "Reworded",
            Effect::ContextChanged => "Sentences that changed around their quote",
            Effect::Moved => "Moved, or linked differently",
            Effect::Repaired => "Repaired, or found again",
        };
        document.section(format!("{heading} ({})", same.len()), same.iter().map(entry));
    }
    let lines = without_row.iter().map(|&statement| coverage::wanting_row(trace, statement));
    document.section(format!("New MUSTs and SHOULDs without a row ({})", without_row.len()), lines);
    document
}

/// "SHOULD to MUST"
fn keyword_change(news: &News) -> Option<String> {
    let Change::Keyword { row, spec } = news.after.location.change? else { return None };
    let name = |keyword: Option<Keyword>| keyword.map_or("no keyword".to_owned(), Keyword::name);
    Some(format!("{} to {}", name(row), name(spec)))
}

fn entry(news: &News) -> Entry {
    let (before, after) = (news.before.location, news.after.location);
    let states = if before.quote == after.quote {
        format!("still {}", after.quote.name())
    } else {
        format!("{} → {}", before.quote.name(), after.quote.name())
    };
    let what = keyword_change(news).filter(|_| news.effect == Effect::KeywordChanged);
    let what =
        what.or(after.change.filter(|_| news.effect == Effect::RuleChanged).map(Change::describe)).unwrap_or(states);
    let mut details = Vec::new();
    if news.effect <= Effect::Reworded {
        let was = before.current.as_deref().filter(|_| after.quote != Quote::Gone).unwrap_or(news.before.row.text());
        details.push(Line::new(Tone::Faint, "was: ").text(was.trim()));
        details.extend(after.current.iter().map(|current| Line::new(Tone::Faint, "now: ").text(current)));
    } else if news.effect == Effect::ContextChanged {
        let sides = [("was: ", news.before), ("now: ", news.after)];
        details
            .extend(sides.map(|(label, row)| {
                Line::new(Tone::Faint, label).text(row.trace.spec.as_quote(&row.location.touched))
            }));
    }
    let urls =
        news.after.found_urls().into_iter().filter(|_| news.effect != Effect::Repaired || after.quote != Quote::Exact);
    details.extend(urls.map(|url| Line::new(Tone::Faint, "at: ").link(url)));
    let link = link_problem(news.after).filter(|_| before.citation.link != after.citation.link);
    details.extend(link.map(|problem| Line::new(Tone::Faint, "link: ").text(problem)));
    Entry { line: Line::new(Tone::Code, news.after.name()).text(format!(": {what}")), details }
}

pub(crate) fn json(trace: &Trace, news: &[News], without_row: &[Statement]) -> Value {
    let row = |news: &News| {
        json!({
            "row": news.after.name(), "file": news.after.file.source.name, "text": news.after.row.text(), "effect": news.effect,
            "keyword": keyword_change(news), "before": spec_state(news.before), "after": spec_state(news.after),
        })
    };
    json!({ "rows": news.iter().map(row).collect::<Value>(), "newStatements": coverage::records(trace, without_row) })
}
