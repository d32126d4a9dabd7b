//! Lists the decisions that people made between two versions of a project.

use crate::{
    report::document::{Bullet, Document, Line, Tone},
    text::{count, diff},
    trace::impact::{DecisionChange, DecisionChanges},
};

pub(super) fn add_to(document: &mut Document, changes: &DecisionChanges) {
    let entry = |DecisionChange { row, before, after }: &DecisionChange| {
        let (what, details) = match after {
            None => ("its entry was dropped", vec![format!("was: {before}")]),
            Some(after) if after == before => ("its entry has other words or another place", Vec::new()),
            Some(after) => {
                let in_full = || vec![format!("was: {before}"), format!("now: {after}")];
                ("its entry changed", diff::in_brief(before, after).map_or_else(in_full, |brief| vec![brief]))
            }
        };
        Bullet {
            line: Line::new(Tone::Code, row).detail(Some(what)),
            details: details.iter().map(Line::from).collect(),
        }
    };
    let added =
        format!("It gained {}, whose quotes stand in the spec or were decided on.", count(changes.added, "row"));
    let added = (changes.added > 0).then(|| Line::from(added).into());
    document.section("The lock", changes.changed.iter().map(entry).chain(added));
}
