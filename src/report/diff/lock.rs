//! Formats the section of a diff that lists changes to the lock, which are the decisions that people made.

use super::words::{self, MAX_RULE_CHARS};
use crate::{
    report::document::{Bullet, Document, Line, Tone},
    text::count,
    trace::impact::{DecisionChange, DecisionChanges},
};

pub(super) fn add_to(document: &mut Document, changes: &DecisionChanges) {
    let mut items: Vec<Bullet> = changes.changed.iter().map(item).collect();
    if changes.added > 0 {
        let rows = count(changes.added, "row");
        items.push(Line::from(format!("Added {rows} whose quotes match the spec or were reviewed.")).into());
    }
    document.section("The lock", items);
}

fn item(DecisionChange { row, before, after }: &DecisionChange) -> Bullet {
    let (what, details) = match after {
        None => ("removed from the lock", vec![words::quoted(before, MAX_RULE_CHARS).into()]),
        Some(after) if after == before => ("its quote or link changed, and the locked text did not", Vec::new()),
        Some(after) => ("the locked text changed", vec![words::compared(before, after)]),
    };
    Bullet { line: Line::new(Tone::Code, row).detail(Some(what)), details }
}
