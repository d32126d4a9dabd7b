//! Builds the template values for a row or citation, for a check, and for an implementation's runs of a check.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use minijinja::{Value, context, value::Serde};

use super::{SiteContext, marks::VerdictLabel};
use crate::{
    report::show::run_counts,
    spec::SentenceId,
    text,
    trace::{Check, CheckResult, Claim, Implementation, Run, review::Cause},
};

/// The most implementations whose results are shown beside a row. The matrix shows all of them.
pub(super) const MAX_IMPLEMENTATIONS: usize = 12;
const MAX_SCENARIOS_PER_OUTCOME: usize = 40;
/// The most scenarios that are named beside a check, or for a run that went well. The matrix has the others.
const MAX_SCENARIOS_PER_CHECK: usize = 3;
const MAX_OUTCOMES: usize = 30;
const MAX_RULES: usize = 5;

pub(super) fn scenario_list(check: &Check) -> String {
    text::list(&check.scenarios, MAX_SCENARIOS_PER_CHECK)
}

/// Returns the template values for a check's proof.
pub(super) fn proof_view(check: &Check) -> Value {
    context! { name => check.proof.name(), reason => check.explain_proof(), only_warns => check.only_warns }
}

fn source_view(check: &Check) -> Option<Value> {
    check.source.as_ref().map(|source| context! { origin => &source.origin, url => source.url.as_deref() })
}

/// Groups runs that have the same verdict, counts and messages. The worst group comes first.
pub(super) fn runs_view<'a>(runs: impl Iterator<Item = &'a Run>) -> Value {
    let mut scenarios_by_outcome: IndexMap<_, Vec<String>> = IndexMap::new();
    for run in runs {
        let outcome = (run.verdict(), run_counts(run), run.outcome.messages().collect::<Vec<_>>());
        scenarios_by_outcome.entry(outcome).or_default().push(run.trial.to_string());
    }
    scenarios_by_outcome.sort_by(|a, _, b, _| a.0.cmp(&b.0));
    let more = scenarios_by_outcome.len().saturating_sub(MAX_OUTCOMES);
    let outcomes = scenarios_by_outcome.into_iter().take(MAX_OUTCOMES).map(|((verdict, outcome, messages), names)| {
        let limit = if verdict.is_unsuccessful() { MAX_SCENARIOS_PER_OUTCOME } else { MAX_SCENARIOS_PER_CHECK };
        context! { outcome, scenarios => text::list(&names, limit), messages => Serde(messages) }
    });
    context! { outcomes => outcomes.collect::<Value>(), more }
}

/// The key by which results are grouped: their label and their remarks. A result that is shown with its runs also has
/// its implementation's index, so that it gets a group of its own.
type ResultGroup = (VerdictLabel, Vec<String>, Option<usize>);

/// Returns the template values for some implementations' results of a check. A result gets an entry with its runs if they
/// say more than the matrix does. The others are grouped by verdict.
pub(super) fn results_view<'a>(
    check: &Check,
    results: impl Iterator<Item = (&'a Implementation, &'a CheckResult)>,
    lists_runs: bool,
) -> Value {
    let says_more = |run: &Run| {
        run.verdict().is_unsuccessful() || !run.is_from_harness() || run.outcome.messages().next().is_some()
    };
    let mut groups: BTreeMap<ResultGroup, Vec<&str>> = BTreeMap::new();
    for (implementation, result) in results {
        let with_runs = if lists_runs && check.runs_of(implementation).iter().any(says_more) {
            Some(implementation.index)
        } else {
            None
        };
        let label = VerdictLabel::without_remark(result.mark(), result.verdict);
        groups.entry((label, result.remarks(), with_runs)).or_default().push(&implementation.name);
    }
    let view = |((label, remarks, with_runs), names): (ResultGroup, Vec<&str>)| {
        let runs = with_runs.map(|index| runs_view(check.runs[index].iter()));
        context! { names => Serde(names), mark => label.html(), remarks => remarks.join(", "), runs }
    };
    groups.into_iter().map(view).collect()
}

impl SiteContext<'_> {
    /// Returns what the review page shows of a row's check: its description, its proof and the first implementations' results.
    pub(super) fn evidence_view(&self, claim: &Claim) -> Option<Value> {
        let check = self.trace.check_of(claim)?;
        let results = self.trace.implementations.iter().zip(&claim.results).take(MAX_IMPLEMENTATIONS);
        let verdict = |(implementation, result): (&Implementation, &CheckResult)| {
            context! { name => &implementation.name, mark => VerdictLabel::without_remark(result.mark(), result.verdict).html() }
        };
        let proof = if check.scenarios.is_empty() { None } else { Some(proof_view(check)) };
        Some(context! { description => check.description(), proof, results => results.map(verdict).collect::<Value>() })
    }

    /// Returns the name of a row's SEP or topic. For a citation, the name is empty.
    pub(super) fn subject_of(&self, claim: &Claim) -> String {
        claim.file().map(|file| self.trace[file].written.subject.to_string()).unwrap_or_default()
    }

    /// Returns the title of a row or citation in a list or a search result.
    pub(super) fn title_of(&self, claim: &Claim) -> String {
        match claim.citation() {
            Some(kind) => format!("{} · {}", claim.origin, kind.name()),
            None => format!("{} · {}", claim.check().map_or("Exclusion", |check| check), self.subject_of(claim)),
        }
    }

    /// Returns the address of a row or citation. A citation has no entry of its own, so its link leads to the review
    /// page while it needs a decision, and otherwise to its sentence in the annotated spec.
    pub(super) fn href_of(&self, claim: &Claim) -> String {
        if claim.citation().is_none() {
            return self.addresses.row(claim.id).to_owned();
        }
        let linked_page = || self.addresses.spec_page(claim.placement.target.page?.file()).map(str::to_owned);
        let in_queue = self.review_queue.linked_count(claim.placement.standing.name()).href;
        in_queue
            .or_else(|| self.address_in_spec(claim))
            .or_else(linked_page)
            .unwrap_or_else(|| "spec/index.html".to_owned())
    }

    /// Returns the address of the quoted statement in the annotated spec. If the quote covers no statement, the address
    /// is that of the section with its first sentence.
    fn address_in_spec(&self, claim: &Claim) -> Option<String> {
        let has_anchor = |&&id: &&SentenceId| self.addresses.statement_anchor(id).is_some();
        let sentence = claim.placement.covers.iter().find(has_anchor).or(claim.placement.found.first())?;
        self.addresses.sentence(&self.trace.spec, *sentence)
    }

    /// Returns the template values that show how a row or citation differs from the spec, and what to do about that.
    pub(super) fn drift_view(&self, claim: &Claim) -> Option<Value> {
        let open = claim.placement_to_review();
        let advice = open.advice.as_ref()?;
        let words = open.comparison.as_ref().map(|(before, after)| text::diff::hunks(before, after));
        Some(context! {
            was_locked => open.confirmed.is_some(),
            shared => self.trace.shared_change(open).map(|shared| shared.describe(self.trace, claim)),
            cause => self.content.causes.get(&claim.id).map(Cause::describe),
            words => Serde(words.unwrap_or_default()),
            link => claim.placement.link_problem.as_deref(),
            found => claim.placement.urls(&self.trace.spec),
            advice => &advice.text_for_one_claim,
            together => self.trace.sentence_group(claim).map(|group| group.describe(claim)),
        })
    }

    /// Returns the template values for a row or citation. `drift` is its `drift_view`, if the page shows that.
    pub(super) fn claim_view(&self, claim: &Claim, drift: Option<Value>) -> Value {
        let (placement, found) = (&claim.placement, claim.placement.urls(&self.trace.spec));
        let open = claim.placement_to_review();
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
            retired => self.trace.written(claim).retirement(),
            issue => claim.issue.as_deref(),
            level => Serde(claim.level),
            text => &claim.text,
            state => placement.state.name(),
            quote => placement.quote.name(),
            standing => placement.standing.name(),
            proposed_in => claim.proposed.as_ref().map(|proposed| proposed.change.as_str()),
            in_spec => self.address_in_spec(claim),
            live => found.first().or(claim.url.as_ref()).map(String::as_str),
            source => match claim.citation() {
                Some(_) => Some(context! { origin => &claim.origin, url => claim.source_url() }),
                None => self.trace.check_of(claim).and_then(source_view),
            },
            revisions => text::join(&revisions.into_iter().collect::<Vec<_>>()),
            problem => open.advice.as_ref().and(open.problem.as_deref()),
            drift,
        }
    }

    /// Returns the template values for a check: the sentences that it tests, or its own description and spec
    /// references if it has no row.
    pub(super) fn check_view(&self, check: &Check) -> Value {
        let rule = |row: &Claim| {
            let problem = if row.placement.is_confirmed() { None } else { row.placement.problem.as_deref() };
            context! { text => &row.text, in_spec => self.address_in_spec(row), problem }
        };
        let references = if check.rows.is_empty() { check.label.references() } else { BTreeSet::new() };
        context! {
            id => &*check.id,
            references => references.into_iter().map(|each| context! { id => each.id, url => each.url }).collect::<Value>(),
            href => self.addresses.check(check),
            level => Serde(check.level),
            description => if check.rows.is_empty() { check.description() } else { None },
            source => source_view(check),
            rules => self.trace.rows_declaring(check).take(MAX_RULES).map(rule).collect::<Value>(),
            more_rules => check.rows.len().saturating_sub(MAX_RULES),
        }
    }
}
