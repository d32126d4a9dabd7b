//! Prints the sentences that `find` offers.

use serde::Serialize;

use super::{
    coverage::{self, Record},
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
        Found::ForWords(found) if found.is_empty() => document.paragraph("No sentence has any of these words."),
        Found::ForWords(found) => document.list(coverage::found(trace, found)),
        Found::ForChecks(all) if all.is_empty() => document.paragraph("Each id has a row."),
        Found::ForChecks(all) => {
            for (check, found) in all {
                let description = check.description().unwrap_or_default();
                document.heading(Line::new(Tone::Code, &check.id).toned(Tone::Faint, format!("  {description}")));
                document.list(coverage::found(trace, found));
            }
            let advice = "`sep-trace fix --adopt CHECK --at STATEMENT` writes a row, and so does `sep-trace review`.";
            document.paragraph(Line::default().advice(advice));
        }
    }
    document
}

/// `schema/find.schema.json` describes a list of these.
#[derive(Serialize)]
#[serde(untagged)]
enum FoundJson<'a> {
    Sentence(Record),
    Check { check: &'a CheckId, candidates: Vec<Record> },
}

pub(crate) fn json(trace: &Trace, found: &Found) -> impl Serialize {
    let records = |found: &[SentenceId]| found.iter().map(|&id| Record::new(trace, id)).collect::<Vec<_>>();
    match found {
        Found::ForWords(found) => records(found).into_iter().map(FoundJson::Sentence).collect::<Vec<_>>(),
        Found::ForChecks(all) => {
            all.iter().map(|(check, found)| FoundJson::Check { check: &check.id, candidates: records(found) }).collect()
        }
    }
}
