//! The one screen that `build` ends with.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    document::{Document, Line, Tone},
    score,
};
use crate::{
    results::Verdict,
    text::count,
    trace::{
        Claim, Implementation, ResultCounts, Standing, State, Trace,
        overview::{GroupCoverage, Headline, Overview},
    },
};

const MOST_IMPLEMENTATIONS: usize = 6;
const MOST_GROUPS: usize = 8;
const MOST_OPEN_CLAIMS: usize = 3;

pub(crate) fn document(trace: &Trace, overview: &Overview) -> Document {
    let mut document = Document::default();
    let all = &trace.implementations;
    score::add_table(&mut document, &all[..all.len().min(MOST_IMPLEMENTATIONS)]);
    if !all.is_empty() {
        document.table(first_lines(all, MOST_IMPLEMENTATIONS, totals));
    }
    if !trace.files.is_empty() || !trace.has_citations() {
        document.heading(about_rows(trace));
    }
    if trace.has_citations() {
        document.heading(about_citations(trace));
    }

    let mut table = Vec::new();
    for &(headline, share) in &overview.headlines {
        let others = match headline {
            Headline::QuotesConfirmed => Some(other_standings(trace, trace.rows())),
            Headline::CitationsConfirmed => Some(other_standings(trace, trace.citations())),
            Headline::ChecksExercised | Headline::ProposalsReady => None,
        };
        table.push([headline.label(trace).into(), Line::new(Tone::Strong, share)].into_iter().chain(others).collect());
    }
    table.extend(first_lines(&overview.coverage, MOST_GROUPS, |group| coverage(trace, group)));
    document.table(table);

    let open = trace.open_claims();
    if !open.is_empty() {
        let claims = count(open.len(), trace.noun());
        document
            .heading(Line::default().advice(&format!("{claims} to decide on; `sep-trace review` goes through them")));
        let line = |claim: &&Claim| Line::new(Tone::Code, claim.label()).detail(claim.placement.problem.as_deref());
        document.list(open.iter().take(MOST_OPEN_CLAIMS).map(line));
    }
    if let Some(advice) = links_to_mend(trace) {
        document.paragraph(Line::default().advice(&advice));
    }
    document
}

pub(crate) fn links_to_mend(trace: &Trace) -> Option<String> {
    let links = trace.links_to_mend().count();
    (links > 0).then(|| format!("`sep-trace fix` mends {}.", count(links, "link")))
}

/// A table line for each of the first few items, and one that counts the rest.
fn first_lines<T>(items: &[T], most: usize, line: impl Fn(&T) -> Vec<Line>) -> Vec<Vec<Line>> {
    let mut lines: Vec<_> = items.iter().take(most).map(line).collect();
    if items.len() > most {
        lines.push(vec![Line::new(Tone::Faint, format!("and {} more", items.len() - most))]);
    }
    lines
}

fn totals(implementation: &Implementation) -> Vec<Line> {
    let Implementation { name, has_results, counts, .. } = implementation;
    let failures = if *has_results { score::failure_counts(counts) } else { Line::new(Tone::Doubtful, "no results") };
    vec![name.into(), verdict_count(counts, Verdict::Pass).into(), failures]
}

fn about_rows(trace: &Trace) -> String {
    let files = count(trace.files.len(), "requirement file");
    let checks = count(trace.rows().iter().filter(|row| row.check().is_some()).count(), "check");
    let excluded = trace.rows().iter().filter(|row| row.reason.is_some()).count();
    match trace.undeclared_checks().count() {
        0 => format!("{files}: {checks}, {excluded} excluded"),
        ids => format!("{files}: {checks}, {excluded} excluded; {} without a row", count(ids, "id")),
    }
}

fn about_citations(trace: &Trace) -> String {
    let mut kinds = BTreeMap::<_, usize>::new();
    trace.citations().iter().filter_map(Claim::citation).for_each(|kind| *kinds.entry(kind).or_default() += 1);
    let kinds: Vec<_> = kinds.iter().map(|(kind, number)| format!("{number} {}", kind.name())).collect();
    let files: BTreeSet<_> = trace.citations().iter().map(|each| &trace.written(each).source().name).collect();
    format!("{} in {}: {}", count(trace.citations().len(), "citation"), count(files.len(), "file"), kinds.join(", "))
}

/// Counts the claims that are not confirmed, as in "2 changed, 1 gone".
fn other_standings(trace: &Trace, claims: &[Claim]) -> Line {
    if trace.spec.is_empty() {
        return Line::new(Tone::Faint, "no quote was checked: there is no --spec");
    }
    let part = |standing: Standing| {
        let number = claims.iter().filter(|claim| claim.placement.standing == standing).count();
        (number > 0 && standing != Standing::Confirmed).then(|| format!("{number} {}", standing.name()))
    };
    Line::new(Tone::Faint, Standing::ALL.into_iter().filter_map(part).collect::<Vec<_>>().join(", "))
}

fn coverage(trace: &Trace, GroupCoverage { group, states, only_todo }: &GroupCoverage) -> Vec<Line> {
    let mut parts = Vec::new();
    if !trace.only_cites() {
        parts.push(format!("{} checked", states.of(State::Checked)));
    }
    if trace.has_citations() {
        let todo = if *only_todo > 0 { format!(" ({only_todo} only by a to-do)") } else { String::new() };
        parts.push(format!("{} cited{todo}", states.of(State::Cited)));
    }
    let label = format!("With a {} in {}", trace.noun(), group.name);
    vec![label.into(), Line::new(Tone::Strong, states.covered()), Line::new(Tone::Faint, parts.join(", "))]
}

/// A count such as "3 skip" or "4 pass (1 in doubt)".
pub(crate) fn verdict_count(counts: &ResultCounts, verdict: Verdict) -> String {
    match counts.in_doubt {
        in_doubt @ 1.. if verdict == Verdict::Pass => format!("{} pass ({in_doubt} in doubt)", counts.of(verdict)),
        _ => format!("{} {}", counts.of(verdict), verdict.name()),
    }
}
