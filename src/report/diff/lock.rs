//! Formats the section of a diff that lists changes to the lock, which are the decisions that people made.

use crate::{
    report::document::{Bullet, Document, Line, Tone},
    text::{count, diff},
    trace::impact::{DecisionChange, DecisionChanges},
};

pub(super) fn add_to(document: &mut Document, changes: &DecisionChanges) {
    let entry = |DecisionChange { row, before, after }: &DecisionChange| {
        let (what, details) = match after {
            None => ("removed from the lock", vec![format!("was: {before}")]),
            Some(after) if after == before => ("its quote or link changed, and the locked text did not", Vec::new()),
            Some(after) => {
                let with_context = || vec![format!("was: {before}"), format!("now: {after}")];
                (
                    "the locked text changed",
                    diff::in_brief(before, after).map_or_else(with_context, |brief| vec![brief]),
                )
            }
        };
        Bullet {
            line: Line::new(Tone::Code, row).detail(Some(what)),
            details: details.iter().map(Line::from).collect(),
        }
    };
    let added = format!("Added {} whose quotes match the spec or were reviewed.", count(changes.added, "row"));
    let added = (changes.added > 0).then(|| Line::from(added).into());
    document.section("The lock", changes.changed.iter().map(entry).chain(added));
}
