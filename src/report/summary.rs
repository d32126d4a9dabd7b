//! The one screen that `build` ends with.

use super::{
    coverage::with_row,
    document::{Document, Line, Tone},
    figures::{Figures, Headline, Share, Verdicts},
    score,
};
use crate::{
    edit::review,
    results::Verdict,
    text::count,
    trace::{
        Standing, Trace, TracedRow,
        coverage::{Corpus, State, Tally},
        evidence::Implementation,
    },
};

const MOST_IMPLEMENTATIONS: usize = 6;
const MOST_CORPORA: usize = 8;
const MOST_OPEN_ROWS: usize = 3;

pub(crate) fn document(trace: &Trace, figures: &Figures) -> Document {
    let mut document = Document::default();
    let shown = &trace.implementations[..trace.implementations.len().min(MOST_IMPLEMENTATIONS)];
    let scores: Vec<_> = shown.iter().flat_map(|each| trace.scores_of(each)).collect();
    if !scores.is_empty() {
        document.table(score::table(&scores));
    }
    if !shown.is_empty() {
        let line = |each: &Implementation| {
            let failures = if each.has_results {
                score::failure_counts(&trace.failures_of(each))
            } else {
                Line::new(Tone::Doubtful, "no results")
            };
            let passing =
                Verdicts::new(trace.checks(), each).parts().next().filter(|(verdict, _)| *verdict == Verdict::Pass);
            vec![each.name.as_str().into(), passing.map_or("0 pass".to_owned(), |(_, text)| text).into(), failures]
        };
        let mut table: Vec<_> = shown.iter().map(line).collect();
        let more = trace.implementations.len() - shown.len();
        table.extend((more > 0).then(|| vec![Line::new(Tone::Faint, format!("and {more} more"))]));
        document.table(table);
    }
    let checks = figures.exercised.whole;
    let excluded = trace.rows().filter(|row| row.row.reason().is_some()).count();
    let undeclared = match trace.undeclared_checks().count() {
        0 => String::new(),
        ids => format!("; {} without a row", count(ids, "id")),
    };
    if trace.files().len() > 0 || !trace.has_citations() {
        let files = count(trace.files().len(), "requirement file");
        document.heading(format!("{files}: {}, {excluded} excluded{undeclared}", count(checks, "check")));
    }
    if trace.has_citations() {
        let kinds: Vec<_> = trace.citation_kinds().iter().map(|(kind, n)| format!("{n} {}", kind.name())).collect();
        let (citations, files) =
            (count(figures.citations.whole, "citation"), count(trace.citing_files().len(), "file"));
        document.heading(format!("{citations} in {files}: {}", kinds.join(", ")));
    }

    let line = |(headline, label, share): (Headline, String, Share)| {
        let doubts = match headline {
            Headline::Quotes => Some(doubts(trace, trace.rows())),
            Headline::Citations => Some(doubts(trace, trace.citations())),
            Headline::Checks | Headline::Proposals => None,
        };
        [label.into(), Line::new(Tone::Strong, share)].into_iter().chain(doubts).collect()
    };
    let mut table: Vec<Vec<Line>> = figures.headlines(trace).into_iter().map(line).collect();
    table.extend(coverage(trace, figures));
    document.table(table);
    let open = review::open_rows(trace);
    if !open.is_empty() {
        document.heading(Line::default().advice(&format!(
            "{} to decide on; `sep-trace review` goes through them",
            count(open.len(), trace.noun())
        )));
        let line = |row: &TracedRow| {
            Line::new(Tone::Code, row.label()).text(format!(": {}", row.trouble().unwrap_or_default()))
        };
        document.list(open.iter().take(MOST_OPEN_ROWS).map(line));
    }
    let mendable = trace.quotes().filter(|row| !row.is_in_doubt() && row.remedy().is_some()).count();
    if mendable > 0 {
        document.paragraph(Line::default().advice(&format!("`sep-trace fix` mends {}.", count(mendable, "link"))));
    }
    document
}

/// "2 changed, 1 gone"
fn doubts<'a>(trace: &Trace, rows: impl Iterator<Item = TracedRow<'a>> + Clone) -> Line {
    if trace.spec.is_empty() {
        return Line::new(Tone::Faint, "no quote was checked: there is no --spec");
    }
    let having =
        Standing::ALL[1..].iter().map(|&each| (rows.clone().filter(|row| row.standing() == each).count(), each));
    let parts: Vec<_> = having.filter(|(n, _)| *n > 0).map(|(n, each)| format!("{n} {}", each.name())).collect();
    Line::new(Tone::Faint, parts.join(", "))
}

/// A line for each revision or document.
fn coverage(trace: &Trace, figures: &Figures) -> Vec<Vec<Line>> {
    let shown = &figures.coverage[..figures.coverage.len().min(MOST_CORPORA)];
    let covered = |(corpus, tally): &(Corpus, Tally)| {
        let states = [State::Checked, State::Cited].into_iter().filter(|&state| match state {
            State::Cited => trace.has_citations(),
            _ => !trace.only_cites(),
        });
        let states: Vec<_> = states.map(|state| format!("{} {}", tally.of(state), state.name())).collect();
        let counted = trace.statements_on(&corpus.pages).filter(|each| each.level.needs_row());
        let to_do = counted.take_while(|_| trace.has_citations()).filter(|each| trace.is_only_to_do(each.id)).count();
        let states = states.join(", ") + &if to_do > 0 { format!(" ({to_do} only by a to-do)") } else { String::new() };
        let label = format!("With a {} in {}", trace.noun(), corpus.name);
        vec![label.into(), Line::new(Tone::Strong, with_row(tally)), Line::new(Tone::Faint, states)]
    };
    let more = figures.coverage.len() - shown.len();
    shown
        .iter()
        .map(covered)
        .chain((more > 0).then(|| vec![Line::new(Tone::Faint, format!("and {more} more"))]))
        .collect()
}

/// "4 pass, 3 skip"
pub(super) fn verdicts<'a>(rows: impl Iterator<Item = TracedRow<'a>>, implementation: &'a Implementation) -> Line {
    if !implementation.has_results {
        return Line::new(Tone::Doubtful, "no results");
    }
    let add = |line: Line, (at, (verdict, text)): (usize, (Verdict, String))| {
        line.text(if at > 0 { ", " } else { "" }).toned(verdict.into(), text)
    };
    Verdicts::new(rows.filter_map(TracedRow::as_check), implementation).parts().enumerate().fold(Line::default(), add)
}
