//! Formats the output of `sep-trace find`: the spec's sentences that best match some words or a check id.

use serde::Serialize;

use super::{
    coverage::{self, StatementJson},
    document::{Document, Line, Tone},
};
use crate::{
    ids::CheckId,
    spec::SentenceId,
    trace::{Trace, review::Found},
};

pub(crate) fn document(trace: &Trace, found: &Found) -> Document {
    let mut document = Document::default();
    match found {
        Found::ForWords(found) if found.is_empty() => {
            document.paragraph("No sentence of the searched pages contains any of these words.")
        }
        Found::ForWords(found) => document.list(coverage::search_results(trace, found)),
        Found::ForChecks(all) if all.is_empty() => {
            document.paragraph("Every check id in the results already has a row.")
        }
        Found::ForChecks(all) => {
            for (check, found) in all {
                let description = check.description().unwrap_or_default();
                document.heading(Line::new(Tone::Code, &check.id).toned(Tone::Faint, format!("  {description}")));
                document.list(coverage::search_results(trace, found));
            }
            let advice =
                "To write a row for a check, run `sep-trace review` or `sep-trace fix --adopt CHECK --at STATEMENT`.";
            document.paragraph(Line::default().advice(advice));
        }
    }
    document
}

/// One search result in `find --format json`. `schema/find.schema.json` describes the format.
#[derive(Serialize)]
#[serde(untagged)]
enum FoundJson<'a> {
    Sentence(StatementJson),
    Check { check: &'a CheckId, candidates: Vec<StatementJson> },
}

pub(crate) fn json(trace: &Trace, found: &Found) -> impl Serialize {
    let records = |found: &[SentenceId]| found.iter().map(|&id| StatementJson::new(trace, id)).collect::<Vec<_>>();
    match found {
        Found::ForWords(found) => records(found).into_iter().map(FoundJson::Sentence).collect::<Vec<_>>(),
        Found::ForChecks(all) => {
            all.iter().map(|(check, found)| FoundJson::Check { check: &check.id, candidates: records(found) }).collect()
        }
    }
}
