//! Adds to a change report what a manifest does not store: the locked text, commits, source lines, commands and failure
//! messages. They come from the `Trace` of the new version.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ChangeReport,
    change::{Difference, QuoteChange, QuoteStatus, RowChange, VerdictChange},
};
use crate::{
    report::{
        document::{Line, Tone},
        manifest::SpecState,
    },
    rows::{Subject, Written},
    text,
    trace::{
        Check, Claim, Placement, Standing, Trace,
        review::{Cause, Causes},
    },
};

#[derive(Clone, Default)]
pub(super) struct QuoteDetails {
    /// Where the row is written, as `file:line`.
    pub(super) origin: Option<String>,
    /// The link to the check's source line.
    pub(super) source: Option<Line>,
    /// The line that names the spec's commit.
    pub(super) commit: Option<Line>,
    pub(super) advice: Option<String>,
    /// The advice for all the rows that share this change. Rows with the same advice are listed together.
    pub(super) group_advice: Option<String>,
}

#[derive(Clone, Default)]
pub(super) struct FailureDetails {
    pub(super) message: Option<String>,
    /// The address of the check on the site.
    pub(super) url: Option<String>,
}

/// The project that a report's details come from.
pub(crate) struct DetailSources<'a> {
    pub(crate) trace: &'a Trace,
    pub(crate) causes: &'a Causes,
    /// Gives the URL under which the commits of a claim's spec are published, if that is known.
    pub(crate) commits_url: &'a dyn Fn(&Claim) -> Option<String>,
    /// Gives the address of a check on the site, if that is known.
    pub(crate) check_url: &'a dyn Fn(&Check) -> Option<String>,
}

impl ChangeReport {
    /// Whether the report has a changed rule or a new failure. Only those need details that a manifest does not have.
    pub(crate) fn wants_details(&self) -> bool {
        self.regressions.iter().any(|change| change.changed_rule().is_some() || change.new_failure().is_some())
    }

    /// Lists the claims for which the spec's history can name the commit of this change. A claim that already needed a
    /// decision comes with the spec's wording in the old version, since an older commit removed its confirmed text.
    pub(crate) fn claims_to_explain<'a>(&'a self, trace: &'a Trace) -> Vec<(&'a Claim, Option<&'a str>)> {
        let mut claims = Vec::new();
        for (change, claim) in self.regressions.iter().zip(claims_of(&self.regressions, trace)) {
            if let Some((claim, QuoteChange { old_state, .. })) = claim.zip(change.changed_rule()) {
                match (old_state.standing(), old_state.current.as_deref()) {
                    (Standing::Confirmed, _) => claims.push((claim, None)),
                    (Standing::Changed, None) => {}
                    (_, wording) => claims.push((claim, wording)),
                }
            }
        }
        claims
    }

    /// Adds details to each regression that the trace agrees with. The project may have changed since it was built.
    pub(crate) fn add_details(&mut self, sources: &DetailSources) {
        let claims = claims_of(&self.regressions, sources.trace);
        let cited_tests = cited_tests(sources.trace);
        for (change, claim) in self.regressions.iter_mut().zip(claims) {
            let check = match (&change.check, &change.difference) {
                (Some(id), _) => sources.trace.checks.get(id),
                (None, Difference::Verdict(verdict)) => {
                    verdict.scenarios.first().and_then(|test| cited_tests.get(&(&**test, &*change.text)).copied())
                }
                (None, _) => None,
            };
            match (&mut change.difference, claim, check) {
                (Difference::Quote(quote), Some(claim), _) => quote.add_details(sources, claim),
                (Difference::Verdict(verdict), _, Some(check)) => verdict.add_details(sources, check),
                _ => {}
            }
        }
    }
}

/// Gives the check of each joined citation, by the name of its first test and by its quote.
fn cited_tests(trace: &Trace) -> FxHashMap<(&str, &str), &Check> {
    let mut checks = FxHashMap::default();
    for citation in trace.citations() {
        if let Some(check) = trace.check_of(citation)
            && let Some(test) = check.scenarios.first()
        {
            checks.insert((&*test.name, citation.text.trim()), check);
        }
    }
    checks
}

/// The heading that a claim is listed under. A source file is treated like a topic.
pub(super) fn subject_of(trace: &Trace, claim: &Claim) -> Subject {
    match trace.written(claim) {
        Written::Row(file, _) => file.subject.clone(),
        Written::Citation(file, _) => Subject::Topic(file.source.name.clone()),
    }
}

/// Finds the claim of each change of a rule: one with the same quote and check, which matches the spec as was recorded.
fn claims_of<'a>(changes: &[RowChange], trace: &'a Trace) -> Vec<Option<&'a Claim>> {
    let mut by_quote: FxHashMap<_, Vec<&Claim>> = FxHashMap::default();
    for claim in &trace.claims {
        by_quote.entry((subject_of(trace, claim), claim.check(), claim.text.trim())).or_default().push(claim);
    }
    let mut found = Vec::new();
    // Twin rows have a change each, so a claim is given out only once for each revision.
    let mut taken = FxHashSet::default();
    for change in changes {
        let Some((quote, subject)) = change.changed_rule().zip(change.subject.clone()) else {
            found.push(None);
            continue;
        };
        let revision = if let QuoteStatus::ChangedIn(revision) = &quote.after { Some(revision) } else { None };
        let is_as_recorded = |claim: &&Claim| {
            let state = SpecState::new(&trace.spec, &claim.placement);
            (state.standing, &state.found) == (quote.state.standing, &quote.state.found)
                && state.has_same_spec_text(&quote.state)
        };
        let twins = by_quote.get(&(subject, change.check.as_ref(), change.text.as_str())).into_iter().flatten();
        found.push(twins.copied().filter(is_as_recorded).find(|claim| taken.insert((claim.id, revision))));
    }
    found
}

impl QuoteChange {
    fn add_details(&mut self, sources: &DetailSources, claim: &Claim) {
        let trace = sources.trace;
        self.details.origin = Some(claim.origin.clone());
        if let Some(mention) = trace.check_of(claim).and_then(|check| check.source.as_ref()) {
            self.details.source = Some(Line::default().labelled_link(&mention.origin, mention.url.as_ref()));
        }
        let placement = match &self.after {
            QuoteStatus::ChangedIn(revision) => {
                claim.other_revisions.iter().find(|each| each.revision.as_ref() == Some(revision))
            }
            _ => {
                self.details.commit = commit_line(sources, claim);
                Some(&claim.placement)
            }
        };
        let Some(placement) = placement else { return };
        // The lock has the text around the sentence too, and a command confirms all that differs from it.
        if placement.confirmed.is_some() && placement.comparison.is_some() {
            self.texts = placement.comparison.clone();
        }
        self.details.advice = placement.advice_text().map(str::to_owned);
        self.details.group_advice = group_advice(trace, placement);
    }
}

fn group_advice(trace: &Trace, placement: &Placement) -> Option<String> {
    let shared = trace.shared_change(placement)?;
    let claims = text::count(shared.claims.len(), trace.noun());
    Some(format!("if their rules are still the same, confirm the {claims} at once with `{}`", shared.command()))
}

fn commit_line(sources: &DetailSources, claim: &Claim) -> Option<Line> {
    let commit = sources.causes.get(&claim.id).and_then(Cause::commit)?;
    let url = (sources.commits_url)(claim).map(|commits| format!("{commits}/{}", commit.id));
    let line = Line::new(Tone::Faint, "Changed by ").labelled_link(format!("{:.10}", commit.id), url);
    Some(line.text(format!(" on {}: {}", commit.date, commit.subject)))
}

impl VerdictChange {
    fn add_details(&mut self, sources: &DetailSources, check: &Check) {
        let Some(implementation) = sources.trace.implementations.iter().find(|each| each.name == self.implementation)
        else {
            return;
        };
        let message = match &self.scenario {
            None if check.result(implementation).verdict == self.after => check.message(implementation),
            None => None,
            Some(scenario) => (check.runs_of(implementation).iter())
                .find(|run| run.trial.to_string() == *scenario && run.verdict() == self.after)
                .and_then(|run| run.outcome.messages().next()),
        };
        self.details = FailureDetails { message: message.map(str::to_owned), url: (sources.check_url)(check) };
    }
}
