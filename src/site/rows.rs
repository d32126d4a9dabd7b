//! A row, a check and an implementation's runs of it, as the templates see them.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Site, marks::Mark};
use crate::{
    ids::CheckId,
    locate::QuoteState,
    report::{cause::Cause, show::run_counts},
    rows::{self, citations::CitationKind},
    spec::SentenceId,
    text::{self, diff::Hunk, keyword::Level},
    trace::{
        Check, Standing, TracedRow,
        evidence::{Implementation, Runs},
        findings::link_problem,
    },
};

/// A page names no more implementations than this beside a row. The matrix has them all.
pub(super) const MOST_IMPLEMENTATIONS: usize = 12;
const MOST_SCENARIOS: usize = 40;
/// Beside a check. Its results name the others.
const FIRST_SCENARIOS: usize = 3;
const MOST_OUTCOMES: usize = 30;
const MOST_RULES: usize = 5;

#[derive(Serialize)]
pub(super) struct RowView<'a> {
    anchor: Option<&'a str>,
    /// Its kind, if it is one.
    citation: Option<CitationKind>,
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
    source: Option<SourceView>,
    /// Those in which it is confirmed.
    revisions: String,
    drift: Option<DriftView>,
}

#[derive(Serialize)]
pub(super) struct SourceView {
    origin: String,
    url: Option<String>,
}

#[derive(Serialize)]
struct DriftView {
    trouble: Option<String>,
    /// Whether the old side is the locked reading, and not the row.
    was_locked: bool,
    cause: Option<String>,
    words: Vec<Hunk>,
    link: Option<String>,
    found: Vec<String>,
    advice: String,
}

/// A check with the sentences that it tests, or else with what it says of itself.
#[derive(Serialize)]
pub(super) struct CheckView<'a> {
    id: &'a CheckId,
    href: String,
    level: Option<Level>,
    description: Option<String>,
    source: Option<SourceView>,
    rules: Vec<RuleView<'a>>,
    more_rules: usize,
}

#[derive(Serialize)]
struct RuleView<'a> {
    text: &'a str,
    in_spec: Option<String>,
    trouble: Option<String>,
}

/// The runs that ended alike stand together.
#[derive(Serialize)]
pub(super) struct RunsView<'a> {
    outcomes: Vec<OutcomeView<'a>>,
    more: usize,
}

#[derive(Serialize)]
struct OutcomeView<'a> {
    outcome: String,
    scenarios: String,
    messages: Vec<&'a str>,
}

/// What a list calls a row or a citation.
pub(super) fn title(row: TracedRow) -> String {
    match row.citation() {
        Some(kind) => format!("{} · {}", row.origin(), kind.name()),
        None => format!("{} · {}", row.check().map_or("Exclusion", |check| check), row.file.subject),
    }
}

pub(super) fn source(check: Check) -> Option<SourceView> {
    check.source().map(|source| SourceView { origin: source.origin(), url: source.url() })
}

pub(super) fn scenarios(check: Check) -> String {
    text::list(&check.scenario_names(), FIRST_SCENARIOS)
}

pub(super) fn runs<'a>(all: impl Iterator<Item = &'a Runs>) -> RunsView<'a> {
    let mut alike: IndexMap<_, Vec<String>> = IndexMap::new();
    for runs in all {
        let outcome = (runs.outcome.verdict(), run_counts(runs), runs.outcome.messages().collect::<Vec<_>>());
        alike.entry(outcome).or_default().push(runs.trial.to_string());
    }
    alike.sort_by(|a, _, b, _| a.0.cmp(&b.0));
    let view = |((_, outcome, messages), names): (_, Vec<String>)| OutcomeView {
        outcome,
        scenarios: text::list(&names, MOST_SCENARIOS),
        messages,
    };
    let more = alike.len().saturating_sub(MOST_OUTCOMES);
    RunsView { outcomes: alike.into_iter().take(MOST_OUTCOMES).map(view).collect(), more }
}

/// One implementation's verdict on a check, with its runs.
pub(super) fn result<'a>(check: Check<'a>, of: &'a Implementation) -> minijinja::Value {
    let mark = Mark { remark: None, ..Mark::overall(check, of) };
    minijinja::context! {
        name => &of.name,
        mark => mark.html(),
        remarks => check.remarks(of).join(", "),
        runs => minijinja::value::Serde(runs(check.evidence(of).into_iter().flat_map(|evidence| &evidence.runs))),
    }
}

impl Site<'_> {
    /// A citation has no page of its own. It is shown in the queue while it needs a decision, and else by its sentence.
    pub(super) fn href_of(&self, row: TracedRow) -> String {
        if row.citation().is_none() {
            return self.addresses.row(row.id).to_owned();
        }
        let cited_page = || self.addresses.spec_page(row.location.target.page?.file()).map(str::to_owned);
        let in_queue = self.queue.counted(row.standing().name()).href;
        in_queue.or_else(|| self.in_spec(row)).or_else(cited_page).unwrap_or_else(|| "spec/index.html".to_owned())
    }

    /// Its statement, or else the section of its first sentence.
    fn in_spec(&self, row: TracedRow) -> Option<String> {
        let is_marked = |&&id: &&SentenceId| self.addresses.statement_anchor(id).is_some();
        let sentence = row.location.covers.iter().find(is_marked).or(row.location.found.first())?;
        self.addresses.sentence(&self.trace.spec, *sentence)
    }

    pub(super) fn row_view<'s>(&'s self, row: TracedRow<'s>) -> RowView<'s> {
        let found = row.found_urls();
        let drift = |advice: String| DriftView {
            trouble: row.trouble(),
            was_locked: row.seen().is_some(),
            cause: self.content.causes.get(&row.id).map(Cause::describe),
            words: row.before_and_after().map(|(before, after)| text::diff::hunks(&before, &after)).unwrap_or_default(),
            link: link_problem(row),
            found: found.clone(),
            advice,
        };
        let confirmed = row.echoes().chain([row]).filter(|each| !each.is_in_doubt());
        let revisions: std::collections::BTreeSet<_> = confirmed.filter_map(TracedRow::revision).collect();
        RowView {
            anchor: row.citation().is_none().then(|| self.addresses.row_anchor(row.id)),
            citation: row.citation(),
            href: self.href_of(row),
            subject: row.file.subject.to_string(),
            origin: row.origin(),
            check: row.check(),
            reason: row.reason(),
            issue: rows::value(&row.row.issue),
            level: row.level(),
            text: row.text(),
            state: row.state().name(),
            quote: row.location.quote,
            standing: row.standing(),
            in_spec: self.in_spec(row),
            live: found.first().map(String::as_str).or(row.url()).map(str::to_owned),
            source: match row.citation() {
                Some(_) => Some(SourceView { origin: row.origin(), url: row.source_url() }),
                None => row.as_check().and_then(source),
            },
            revisions: text::join(&Vec::from_iter(revisions)),
            drift: row.advice().map(drift),
        }
    }

    pub(super) fn check_view<'s>(&self, check: Check<'s>) -> CheckView<'s> {
        let rule = |row: TracedRow<'s>| RuleView {
            text: row.text(),
            in_spec: self.in_spec(row),
            trouble: row.trouble().filter(|_| row.is_in_doubt()),
        };
        CheckView {
            id: check.id,
            href: self.addresses.check(check).to_owned(),
            level: check.level(),
            description: (!check.has_row()).then(|| check.description()).flatten(),
            source: source(check),
            rules: check.rows().take(MOST_RULES).map(rule).collect(),
            more_rules: check.rows().count().saturating_sub(MOST_RULES),
        }
    }
}
