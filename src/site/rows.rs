//! The values that templates get for a claim, a check and an implementation's runs of it.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use minijinja::{Value, context, value::Serde};

use super::{Site, marks::Label};
use crate::{
    report::show::run_counts,
    spec::SentenceId,
    text,
    trace::{Check, CheckResult, Claim, Implementation, Run, review::Cause},
};

/// A page names no more implementations than this beside a row. The matrix has them all.
pub(super) const MOST_IMPLEMENTATIONS: usize = 12;
const MOST_SCENARIOS: usize = 40;
/// How many scenarios are named beside a check. Its results name the others.
const FIRST_SCENARIOS: usize = 3;
const MOST_OUTCOMES: usize = 30;
const MOST_RULES: usize = 5;

pub(super) fn scenarios(check: &Check) -> String {
    text::list(&check.scenario_names(), FIRST_SCENARIOS)
}

fn source(check: &Check) -> Option<Value> {
    check.source.as_ref().map(|source| context! { origin => &source.origin, url => source.url.as_deref() })
}

/// Runs that ended alike are listed together, worst first.
pub(super) fn runs<'a>(all: impl Iterator<Item = &'a Run>) -> Value {
    let mut alike: IndexMap<_, Vec<String>> = IndexMap::new();
    for run in all {
        let outcome = (run.verdict(), run_counts(run), run.outcome.messages().collect::<Vec<_>>());
        alike.entry(outcome).or_default().push(run.trial.to_string());
    }
    alike.sort_by(|a, _, b, _| a.0.cmp(&b.0));
    let more = alike.len().saturating_sub(MOST_OUTCOMES);
    let outcomes = alike.into_iter().take(MOST_OUTCOMES).map(|((_, outcome, messages), names)| {
        context! { outcome, scenarios => text::list(&names, MOST_SCENARIOS), messages => Serde(messages) }
    });
    context! { outcomes => outcomes.collect::<Value>(), more }
}

/// One implementation's result of a check, with its runs.
pub(super) fn result(check: &Check, implementation: &Implementation, result: &CheckResult) -> Value {
    context! {
        name => &implementation.name,
        mark => Label::bare(result.mark(), result.verdict).html(),
        remarks => result.remarks().join(", "),
        runs => runs(check.runs_of(implementation).iter()),
    }
}

impl Site<'_> {
    /// The proposal or topic of a row. A citation has none.
    pub(super) fn subject_of(&self, claim: &Claim) -> String {
        claim.file().map(|file| self.trace[file].written.subject.to_string()).unwrap_or_default()
    }

    /// What a list calls a claim.
    pub(super) fn title_of(&self, claim: &Claim) -> String {
        match claim.citation() {
            Some(kind) => format!("{} · {}", claim.origin, kind.name()),
            None => format!("{} · {}", claim.check().map_or("Exclusion", |check| check), self.subject_of(claim)),
        }
    }

    /// A citation has no page of its own. It is shown in the queue while it needs a decision, and else by its sentence.
    pub(super) fn href_of(&self, claim: &Claim) -> String {
        if claim.citation().is_none() {
            return self.addresses.row(claim.id).to_owned();
        }
        let linked_page = || self.addresses.spec_page(claim.placement.target.page?.file()).map(str::to_owned);
        let in_queue = self.queue.counted(claim.placement.standing.name()).href;
        in_queue.or_else(|| self.in_spec(claim)).or_else(linked_page).unwrap_or_else(|| "spec/index.html".to_owned())
    }

    /// The claim's statement in the annotated spec, or else the section of its first sentence.
    fn in_spec(&self, claim: &Claim) -> Option<String> {
        let is_marked = |&&id: &&SentenceId| self.addresses.statement_anchor(id).is_some();
        let sentence = claim.placement.covers.iter().find(is_marked).or(claim.placement.found.first())?;
        self.addresses.sentence(&self.trace.spec, *sentence)
    }

    pub(super) fn claim_view(&self, claim: &Claim) -> Value {
        let (placement, found) = (&claim.placement, claim.placement.urls(&self.trace.spec));
        let drift = claim.advice_text().map(|advice| {
            let words = claim.comparison.as_ref().map(|(before, after)| text::diff::hunks(before, after));
            context! {
                trouble => placement.problem.as_deref(),
                was_locked => claim.confirmed_text.is_some(),
                cause => self.content.causes.get(&claim.id).map(Cause::describe),
                words => Serde(words.unwrap_or_default()),
                link => placement.link_problem.as_deref(),
                found => found.clone(),
                advice,
            }
        });
        let confirmed = claim.placements().filter(|each| each.is_confirmed());
        let revisions: BTreeSet<_> = confirmed.filter_map(|each| each.revision.as_ref()).collect();
        context! {
            anchor => claim.file().map(|_| self.addresses.row_anchor(claim.id)),
            citation => Serde(claim.citation()),
            href => self.href_of(claim),
            subject => self.subject_of(claim),
            origin => &claim.origin,
            check => Serde(claim.check()),
            reason => claim.reason.as_deref(),
            issue => claim.issue.as_deref(),
            level => Serde(claim.level),
            text => &claim.text,
            state => placement.state.name(),
            quote => placement.quote.name(),
            standing => placement.standing.name(),
            in_spec => self.in_spec(claim),
            live => found.first().or(claim.url.as_ref()).map(String::as_str),
            source => match claim.citation() {
                Some(_) => Some(context! { origin => &claim.origin, url => claim.source_url() }),
                None => self.trace.check_of(claim).and_then(source),
            },
            revisions => text::join(&Vec::from_iter(revisions)),
            drift,
        }
    }

    /// A check with the sentences that it tests, or else with its own description.
    pub(super) fn check_view(&self, check: &Check) -> Value {
        let rule = |row: &Claim| {
            let trouble = if row.placement.is_confirmed() { None } else { row.placement.problem.as_deref() };
            context! { text => &row.text, in_spec => self.in_spec(row), trouble }
        };
        context! {
            id => &*check.id,
            href => self.addresses.check(check),
            level => Serde(check.level),
            description => if check.rows.is_empty() { check.description() } else { None },
            source => source(check),
            rules => self.trace.rows_declaring(check).take(MOST_RULES).map(rule).collect::<Value>(),
            more_rules => check.rows.len().saturating_sub(MOST_RULES),
        }
    }
}
