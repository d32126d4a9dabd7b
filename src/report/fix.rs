//! What `fix` did or would do, and what it left for a person.

use super::{
    document::{Bullet, Document, Line, Tone},
    escape,
};
use crate::{
    edit::repair::FileRepair,
    text::count,
    trace::{Drift, Trace, TracedRow},
};

pub(crate) fn patch(trace: &Trace, outcome: &FileRepair) -> String {
    let source = &trace[outcome.file].source;
    let name = escape::line(&source.name);
    let diff = similar::TextDiff::from_lines(&source.text, &outcome.text);
    let patch = diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string();
    escape::for_log(&patch.replace(|c: char| c.is_control() && !c.is_ascii_whitespace(), "\u{fffd}"))
}

/// What was done, then what is left for a person, with the rows that need the same thing together.
pub(crate) fn document(trace: &Trace, outcomes: &[FileRepair], is_dry_run: bool) -> Document {
    let mut left: Vec<_> =
        outcomes.iter().flat_map(|outcome| &outcome.left).map(|(id, why)| (trace.row(*id), why)).collect();
    left.sort_by_key(|(row, why)| (!row.drift().is_some_and(Drift::changes_rule), !row.is_in_doubt(), *why));
    let entry = |same: &[(TracedRow, &String)]| {
        let (first, why) = same[0];
        let state = first.location.change.map_or(first.location.quote.name().to_owned(), |change| change.describe());
        let name = |(row, _): &(TracedRow, _)| {
            Line::from(row.origin()).code(row.check().map_or(String::new(), |check| format!(" {check}")))
        };
        Bullet { line: Line::new(Tone::Strong, state).text(": ").advice(why), details: same.iter().map(name).collect() }
    };
    let mut document = Document::default();
    let rows = count(outcomes.iter().map(|outcome| outcome.repaired).sum(), "row");
    let files = count(outcomes.iter().filter(|outcome| outcome.repaired > 0).count(), "file");
    document.paragraph(format!("{} {rows} in {files}.", if is_dry_run { "Would repair" } else { "Repaired" }));
    let alike = left.chunk_by(|a, b| a.1 == b.1 && a.0.location.quote == b.0.location.quote);
    document.section(format!("Left for a person: {}", count(left.len(), "row")), alike.map(entry));
    document
}
