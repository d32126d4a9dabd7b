//! The one screen that `build` ends with.

use super::{
    document::{Document, Line, Tone},
    figures::{Figures, Verdicts},
};
use crate::{
    locate::{Change, QuoteState},
    text::count,
    trace::{Trace, TracedRow, evidence::Implementation},
};

const MOST_IMPLEMENTATIONS: usize = 6;
const MOST_CHANGED_RULES: usize = 3;

pub(crate) fn document(trace: &Trace, figures: &Figures) -> Document {
    let mut document = Document::default();
    let checks = figures.exercised.whole;
    let excluded = trace.rows().filter(|row| row.row.reason().is_some()).count();
    document.heading(format!(
        "{}: {}, {excluded} excluded",
        count(trace.files().len(), "requirement file"),
        count(checks, "check")
    ));

    let mut table: Vec<Vec<Line>> =
        figures.headlines().map(|(label, share)| vec![label.into(), Line::new(Tone::Strong, share)]).into();
    let having = |quote: QuoteState| trace.rows().filter(|row| row.location.quote == quote).count();
    let quotes = QuoteState::ALL
        .into_iter()
        .filter(|&quote| having(quote) > 0)
        .map(|quote| format!("{} {}", having(quote), quote.name()));
    let quotes = if trace.spec.is_empty() {
        "no quote was checked: there is no --spec".to_owned()
    } else {
        quotes.collect::<Vec<_>>().join(", ")
    };
    table[1].push(Line::new(Tone::Faint, quotes));
    document.table(table);

    if !trace.implementations.is_empty() {
        let shown = trace.implementations.iter().take(MOST_IMPLEMENTATIONS);
        let mut table: Vec<_> =
            shown.map(|each| vec![each.name.as_str().into(), verdicts(trace.rows(), each)]).collect();
        let more = trace.implementations.len() - table.len();
        table.extend((more > 0).then(|| vec![Line::new(Tone::Faint, format!("and {more} more"))]));
        document.table(table);
    }

    let drifted = trace.rows().filter(|row| row.drift().is_some()).count();
    if drifted > 0 {
        let mut changed: Vec<(TracedRow, Change)> =
            trace.rows().filter_map(|row| Some((row, row.location.change?))).collect();
        changed.sort_by_key(|(row, _)| (row.drift(), row.check().is_none()));
        let advice = format!(
            "{} drifted, {} with a changed rule; `sep-trace check` lists them",
            count(drifted, "row"),
            changed.len()
        );
        document.heading(Line::default().advice(&advice));
        let line = |(row, change): &(TracedRow, Change)| {
            Line::new(Tone::Code, row.name()).text(format!(": {}", change.describe()))
        };
        document.list(changed.iter().take(MOST_CHANGED_RULES).map(line));
    }
    document
}

/// "4 pass, 3 skip"
pub(super) fn verdicts<'a>(rows: impl Iterator<Item = TracedRow<'a>>, implementation: &'a Implementation) -> Line {
    if !implementation.has_results {
        return Line::new(Tone::Doubtful, "no results");
    }
    let add = |line: Line, (at, (verdict, text)): (usize, (crate::results::Verdict, String))| {
        line.text(if at > 0 { ", " } else { "" }).toned(verdict.into(), text)
    };
    Verdicts::new(rows, implementation).parts().enumerate().fold(Line::default(), add)
}
