//! A row, and an implementation's verdict on it, as the templates see them.

use serde::Serialize;

use super::{Site, html};
use crate::{
    ids::CheckId,
    locate::QuoteState,
    report::{cause::Cause, show::run_counts},
    results::Verdict,
    rows,
    text::{self, diff::Hunk, keyword::Level},
    trace::{Drift, Standing, TracedRow, findings::link_problem},
};

/// A page names no more implementations than this beside a row. The matrix has them all.
pub(super) const MOST_IMPLEMENTATIONS: usize = 12;
const MOST_RUNS: usize = 8;

#[derive(Serialize)]
pub(super) struct RowView<'a> {
    anchor: &'a str,
    href: String,
    subject: String,
    origin: String,
    check: Option<&'a CheckId>,
    reason: Option<&'a str>,
    issue: Option<&'a str>,
    level: Option<Level>,
    text: &'a str,
    state: &'static str,
    quote: QuoteState,
    standing: Standing,
    /// The sentence in the annotated spec, and in the live one.
    in_spec: Option<String>,
    live: Option<String>,
    scenarios: String,
    revisions: String,
    drift: Option<DriftView>,
}

#[derive(Serialize)]
struct DriftView {
    change: Option<String>,
    /// Whether the old side is the locked reading, and not the row.
    was_locked: bool,
    cause: Option<String>,
    words: Vec<Hunk>,
    link: Option<String>,
    found: Vec<String>,
    advice: String,
}

#[derive(Serialize)]
pub(super) struct VerdictView<'a> {
    name: &'a str,
    verdict: Verdict,
    class: &'static str,
    remarks: String,
    runs: Vec<RunView<'a>>,
}

#[derive(Serialize)]
struct RunView<'a> {
    name: String,
    outcome: String,
    message: Option<&'a str>,
}

impl<'a> Site<'a> {
    pub(super) fn row_view<'s>(&'s self, row: TracedRow<'s>) -> RowView<'s> {
        let (location, found) = (row.location, row.found_urls());
        let statement = location.covers.iter().find(|&&id| self.addresses.statement_anchor(id).is_some());
        let drift = || DriftView {
            change: row.trouble().filter(|_| row.standing() == Standing::Changed || row.drift() == Some(Drift::Cut)),
            was_locked: row.seen().is_some(),
            cause: self.content.causes.get(&row.id).map(Cause::describe),
            words: row.before_and_after().map(|(before, after)| text::diff::hunks(&before, &after)).unwrap_or_default(),
            link: link_problem(row),
            found: found.clone(),
            advice: row.advice().unwrap_or_default(),
        };
        RowView {
            anchor: self.addresses.row_anchor(row.id),
            href: self.addresses.row(row.id),
            subject: row.file.subject.to_string(),
            origin: row.origin(),
            check: row.check(),
            reason: row.row.reason(),
            issue: rows::value(&row.row.issue),
            level: row.level(),
            text: row.text(),
            state: row.state().name(),
            quote: location.quote,
            standing: row.standing(),
            in_spec: statement.or(location.found.first()).and_then(|&id| self.addresses.sentence(&self.trace.spec, id)),
            live: found.first().map(String::as_str).or(row.url()).map(str::to_owned),
            scenarios: text::list(&row.as_check().map(|check| check.scenario_names()).unwrap_or_default(), MOST_RUNS),
            revisions: text::join(&location.revisions),
            drift: row.drift().is_some().then(drift),
        }
    }

    pub(super) fn verdict_view(&self, row: TracedRow<'a>, at: usize) -> VerdictView<'a> {
        let implementation = &self.trace.implementations[at];
        let verdict = row.verdict(implementation);
        let mut runs: Vec<_> = row
            .as_check()
            .and_then(|check| check.evidence(implementation))
            .into_iter()
            .flat_map(|evidence| &evidence.runs)
            .collect();
        runs.sort_by_key(|runs| runs.outcome.verdict());
        let run = |runs: &'a crate::trace::evidence::Runs| RunView {
            name: runs.trial.to_string(),
            outcome: run_counts(runs),
            message: runs.outcome.messages().next(),
        };
        VerdictView {
            name: &implementation.name,
            verdict,
            class: html::verdict_class(verdict, row.is_in_doubt()),
            remarks: row.as_check().map(|check| check.remarks(implementation).join(", ")).unwrap_or_default(),
            runs: runs.into_iter().take(MOST_RUNS).map(run).collect(),
        }
    }
}
