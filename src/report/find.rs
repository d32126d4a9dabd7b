//! The sentences that `find` offers.

use rayon::prelude::*;
use serde::Serialize;

use super::{
    coverage::{self, Record},
    document::{Document, Line, Tone},
};
use crate::{
    edit::{find::Finder, review::MOST_CANDIDATES},
    ids::CheckId,
    spec::SentenceId,
    trace::{Check, Trace},
};

const MOST_FOR_WORDS: usize = 10;

pub(crate) enum Found<'a> {
    ForWords(Vec<SentenceId>),
    ForChecks(Vec<(Check<'a>, Vec<SentenceId>)>),
}

/// `schema/find.schema.json` describes a list of these.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum FoundJson<'a> {
    Sentence(Record),
    Check { check: &'a CheckId, candidates: Vec<Record> },
}

impl<'a> Found<'a> {
    /// Without words, for each id that has no row.
    pub(crate) fn new(trace: &'a Trace, finder: &Finder, words: Option<&str>) -> Self {
        if let Some(words) = words {
            return Self::ForWords(finder.for_words(words).take(MOST_FOR_WORDS).collect());
        }
        let find = |check| (check, finder.for_check(check).take(MOST_CANDIDATES).collect());
        Self::ForChecks(trace.undeclared_checks().collect::<Vec<_>>().into_par_iter().map(find).collect())
    }

    pub(crate) fn document(&self, trace: &Trace) -> Document {
        let mut document = Document::default();
        match self {
            Self::ForWords(found) if found.is_empty() => document.paragraph("No sentence has any of these words."),
            Self::ForWords(found) => document.list(coverage::found(trace, found)),
            Self::ForChecks(all) => {
                for (check, found) in all {
                    let description = check.description().unwrap_or_default();
                    document.heading(Line::new(Tone::Code, check.id).toned(Tone::Faint, format!("  {description}")));
                    document.list(coverage::found(trace, found));
                }
                document.paragraph(Line::default().advice(if all.is_empty() {
                    "Each id has a row."
                } else {
                    "`sep-trace fix --adopt CHECK --at STATEMENT` writes a row, and so does `sep-trace review`."
                }));
            }
        }
        document
    }

    pub(crate) fn json(&self, trace: &Trace) -> Vec<FoundJson<'a>> {
        let records = |found: &[SentenceId]| found.iter().map(|&id| Record::new(trace, id)).collect::<Vec<_>>();
        match self {
            Self::ForWords(found) => records(found).into_iter().map(FoundJson::Sentence).collect(),
            Self::ForChecks(all) => all
                .iter()
                .map(|(check, found)| FoundJson::Check { check: check.id, candidates: records(found) })
                .collect(),
        }
    }
}
