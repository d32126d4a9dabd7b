//! The one screen that `build` ends with.

use super::{
    coverage::with_row,
    document::{Document, Line, Tone},
    figures::{Figures, Verdicts},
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
    document.heading(format!(
        "{}: {}, {excluded} excluded{undeclared}",
        count(trace.files().len(), "requirement file"),
        count(checks, "check")
    ));

    let mut table: Vec<Vec<Line>> = figures
        .headlines(trace)
        .into_iter()
        .map(|(label, share)| vec![label.into(), Line::new(Tone::Strong, share)])
        .collect();
    let having = |standing: Standing| trace.rows().filter(|row| row.standing() == standing).count();
    let quotes = Standing::ALL[1..]
        .iter()
        .filter(|&&each| having(each) > 0)
        .map(|&each| format!("{} {}", having(each), each.name()));
    let quotes = if trace.spec.is_empty() {
        "no quote was checked: there is no --spec".to_owned()
    } else {
        quotes.collect::<Vec<_>>().join(", ")
    };
    table[1].push(Line::new(Tone::Faint, quotes));
    let covered = |(corpus, tally): &(Corpus, Tally)| {
        let checked = Line::new(Tone::Faint, format!("{} checked", tally.of(State::Checked)));
        vec![format!("With a row in {}", corpus.name).into(), Line::new(Tone::Strong, with_row(tally)), checked]
    };
    table.extend(figures.coverage.iter().map(covered));
    document.table(table);
    let open = review::open_rows(trace);
    if !open.is_empty() {
        document.heading(
            Line::default()
                .advice(&format!("{} to decide on; `sep-trace review` goes through them", count(open.len(), "row"))),
        );
        let line = |row: &TracedRow| {
            Line::new(Tone::Code, row.label()).text(format!(": {}", row.trouble().unwrap_or_default()))
        };
        document.list(open.iter().take(MOST_OPEN_ROWS).map(line));
    }
    let mendable = trace.rows().filter(|row| !row.is_in_doubt() && row.remedy().is_some()).count();
    if mendable > 0 {
        document.paragraph(Line::default().advice(&format!("`sep-trace fix` mends {}.", count(mendable, "link"))));
    }
    document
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
