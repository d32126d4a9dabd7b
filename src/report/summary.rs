//! Formats the summary that `sep-trace build` prints when it finishes. The summary fits on one screen.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    document::{Document, Line, Tone},
    score,
};
use crate::{
    results::Verdict,
    text::{self, count},
    trace::{
        Claim, Implementation, ResultCounts, Standing, State, Trace,
        overview::{GroupCoverage, Headline, Overview, Readiness},
        proof::Proof,
    },
};

const MAX_IMPLEMENTATIONS: usize = 6;
const MAX_PAGE_GROUPS: usize = 8;
const MAX_PROPOSALS: usize = 5;
const MAX_UNDECIDED_ROWS: usize = 3;

pub(crate) fn document(trace: &Trace, overview: &Overview) -> Document {
    let mut document = Document::default();
    let all = &trace.implementations;
    score::add_table(&mut document, &all[..all.len().min(MAX_IMPLEMENTATIONS)]);
    let results = first_lines(all, MAX_IMPLEMENTATIONS, |each| totals(trace, each));
    if !all.is_empty() && !trace.is_of_citations() {
        document.table(results.clone());
    }
    if !trace.files.is_empty() || !trace.has_citations() {
        document.heading(about_rows(trace));
    }
    if trace.has_citations() {
        document.heading(about_citations(trace));
    }

    let mut table = first_lines(&overview.coverage, MAX_PAGE_GROUPS, |group| coverage(trace, group));
    for &(headline, share) in &overview.headlines {
        let others = match headline {
            Headline::QuotesConfirmed => Some(other_standings(trace, trace.rows())),
            Headline::CitationsConfirmed => Some(other_standings(trace, trace.citations())),
            Headline::ChecksProven => Some(other_proofs(trace)),
            Headline::ProposalsReady => unready_proposals(trace, overview),
            Headline::ChecksExercised => None,
        };
        table.push([headline.label(trace).into(), Line::new(Tone::Strong, share)].into_iter().chain(others).collect());
    }
    document.table(table);
    if !all.is_empty() && trace.is_of_citations() {
        document.heading("Results of the tests that cite the spec");
        document.table(results);
    }

    let without_result = trace.citations().iter().filter(|claim| trace.is_test_without_result(claim)).count();
    if without_result > 0 {
        let fact = format!("There is no result for {}. ", count(without_result, "test citation"));
        document.paragraph(Line::from(fact).advice(test_results_advice(trace)));
    }

    let open = trace.open_claims();
    if !open.is_empty() {
        document.heading(
            Line::default().advice(&format!("{}. Run `sep-trace review`.", need_decision(open.len(), trace.noun()))),
        );
        let line = |claim: &&Claim| {
            Line::new(Tone::Code, claim.label()).detail(claim.placement_to_review().problem.as_deref())
        };
        document.list(open.iter().take(MAX_UNDECIDED_ROWS).map(line));
    }
    if let Some(advice) = link_advice(trace) {
        document.paragraph(Line::default().advice(&advice));
    }
    document
}

/// Formats a count such as "1 row needs a decision" or "3 rows need a decision".
pub(crate) fn need_decision(number: usize, noun: &str) -> String {
    format!("{} {} a decision", count(number, noun), if number == 1 { "needs" } else { "need" })
}

/// Says what to do about a citation in a test that has no result.
pub(crate) fn test_results_advice(trace: &Trace) -> &'static str {
    if trace.implementations.iter().any(|each| each.has_results) {
        "`sep-trace check --only unjoined-citation` says why."
    } else {
        "Run the tests, and name their JUnit reports under `results` in the config."
    }
}

/// Suggests running `fix`, if there are links that it would update.
pub(crate) fn link_advice(trace: &Trace) -> Option<String> {
    match trace.claims_with_new_link().count() {
        0 => None,
        links => Some(format!("Run `sep-trace fix` to update {}.", count(links, "link"))),
    }
}

/// Makes a table row for each of the first `max` items, and a last row that says how many were left out.
fn first_lines<T>(items: &[T], max: usize, line: impl Fn(&T) -> Vec<Line>) -> Vec<Vec<Line>> {
    let mut lines: Vec<_> = items.iter().take(max).map(line).collect();
    if items.len() > max {
        lines.push(vec![Line::new(Tone::Faint, format!("and {} more", items.len() - max))]);
    }
    lines
}

fn totals(trace: &Trace, implementation: &Implementation) -> Vec<Line> {
    let Implementation { name, has_results, counts, .. } = implementation;
    let failures = if !has_results {
        Line::new(Tone::Doubtful, "no results")
    } else if trace.is_of_citations() && counts.of(Verdict::Fail) + counts.of(Verdict::Warn) == 0 {
        Line::default()
    } else {
        score::failure_counts(counts)
    };
    vec![name.into(), verdict_count(counts, Verdict::Pass).into(), failures]
}

fn about_rows(trace: &Trace) -> String {
    let files = count(trace.files.len(), "requirement file");
    let checks = count(trace.rows().iter().filter(|row| row.check().is_some()).count(), "check");
    let excluded = trace.rows().iter().filter(|row| row.reason.is_some()).count();
    match trace.checks_needing_row().count() {
        0 => format!("{files}: {checks}, {excluded} excluded"),
        ids => format!("{files}: {checks}, {excluded} excluded; {} without a row", count(ids, "check id")),
    }
}

fn about_citations(trace: &Trace) -> String {
    let mut kinds = BTreeMap::<_, usize>::new();
    for kind in trace.citations().iter().filter_map(Claim::citation) {
        *kinds.entry(kind).or_default() += 1;
    }
    let kinds: Vec<_> = kinds.iter().map(|(kind, number)| format!("{number} {}", kind.name())).collect();
    let files: BTreeSet<_> = trace.citations().iter().map(|each| &trace.written(each).source().name).collect();
    format!("{} in {}: {}", count(trace.citations().len(), "citation"), count(files.len(), "file"), kinds.join(", "))
}

/// Counts the checks that are not proven, as in "4 unproven, 1 vacuous".
fn other_proofs(trace: &Trace) -> Line {
    let having = |proof| trace.declared_checks().filter(|check| check.proof == proof).count();
    Line::new(Tone::Faint, format!("{} unproven, {} vacuous", having(Proof::Unproven), having(Proof::Vacuous)))
}

/// Names the proposals that the headline counts and that are not ready.
fn unready_proposals(trace: &Trace, overview: &Overview) -> Option<Line> {
    let unready =
        overview.readiness.iter().filter(|(_, each)| matches!(each, Readiness::NotReady | Readiness::NotStarted));
    let names: Vec<_> = unready.map(|(&number, _)| trace.proposal(number)).collect();
    if names.is_empty() {
        return None;
    }
    Some(Line::new(Tone::Faint, format!("not ready: {}", text::list(&names, MAX_PROPOSALS))))
}

/// Counts the rows or citations that are not confirmed, as in "2 changed, 1 gone".
fn other_standings(trace: &Trace, claims: &[Claim]) -> Line {
    if trace.spec.is_empty() {
        return Line::new(Tone::Faint, "no quote was checked, because no --spec was given");
    }
    let mut parts = Vec::new();
    for standing in Standing::ALL {
        let number = claims.iter().filter(|claim| claim.placement.standing == standing).count();
        if number > 0 && standing != Standing::Confirmed {
            parts.push(format!("{number} {}", standing.name()));
        }
    }
    Line::new(Tone::Faint, parts.join(", "))
}

fn coverage(trace: &Trace, GroupCoverage { group, states }: &GroupCoverage) -> Vec<Line> {
    if trace.is_of_citations() {
        let labels = trace.state_labels();
        let shown = labels.order().iter().filter(|&&state| state != State::Drifted || states.of(state) > 0);
        let parts: Vec<_> = shown.map(|&state| format!("{} {}", states.of(state), labels.of(state))).collect();
        let label = format!("MUSTs and SHOULDs in {}", group.name);
        return vec![label.into(), Line::new(Tone::Strong, states.covered().whole), parts.join(", ").into()];
    }
    let mut parts = vec![format!("{} with a {}", states.covered().part, trace.noun())];
    if trace.has_citations() {
        let others = [State::Cited, State::Excluded, State::Todo, State::Uncovered];
        parts.extend(others.map(|state| format!("{} {}", states.of(state), state.name())));
    }
    let label = format!("Statements checked in {}", group.name);
    vec![label.into(), Line::new(Tone::Strong, states.checked()), Line::new(Tone::Faint, parts.join(", "))]
}

/// Formats how many checks have a verdict, as in "3 skip" or "4 pass (1 in doubt)".
pub(crate) fn verdict_count(counts: &ResultCounts, verdict: Verdict) -> String {
    match counts.in_doubt {
        in_doubt @ 1.. if verdict == Verdict::Pass => format!("{} pass ({in_doubt} in doubt)", counts.of(verdict)),
        _ => format!("{} {}", counts.of(verdict), verdict.name()),
    }
}
