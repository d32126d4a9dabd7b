//! The part of the gate that asks whether the checks would notice a violation.

use crate::{
    results::controls::ControlKind,
    text::count,
    trace::{
        Check, Claim, Standing, Trace,
        gate::{ChecklistItem, Gate, ItemState},
        proof::Proof,
    },
};

const PROOF: (&str, &str) = ("proof", "No check was found to pass without testing anything");

/// Adds the item that a vacuous check fails, and lists the checks that are only weak.
pub(super) fn add(gate: &mut Gate, trace: &Trace, rows: &[&Claim]) {
    let current = rows.iter().filter(|row| row.placement.standing != Standing::Retired);
    let checks: Vec<(&Claim, &Check)> = current.filter_map(|&row| Some((row, trace.check_of(row)?))).collect();
    gate.items.extend(item(trace, &checks));
    for (row, check) in checks {
        if check.proof == Proof::Unproven {
            gate.unproven.push(row.id);
        }
        if check.only_warns {
            gate.only_warning.push(row.id);
        }
    }
}

/// Returns `None` for a project without an empty control, since only such a control can show that a check is vacuous.
fn item(trace: &Trace, checks: &[(&Claim, &Check)]) -> Option<ChecklistItem> {
    let mut controls = trace.controls.iter().filter(|control| control.kind == ControlKind::Empty).peekable();
    if controls.peek().is_none() || checks.is_empty() {
        return None;
    }
    let vacuous = checks.iter().filter(|(_, check)| check.proof == Proof::Vacuous);
    let rows: Vec<_> = vacuous.map(|(row, check)| (row.id, check.explain_proof())).collect();
    if !rows.is_empty() {
        let reason = format!(
            "the suite was also run against an implementation that does nothing, and it passed {}. Such a check is called vacuous: its pass does not show that the rule is followed",
            count(rows.len(), "check")
        );
        let next_step = "make the check pass only after it has seen the behaviour that it tests. Or prove that it works: add a broken control (an implementation that breaks this rule on purpose) on which it fails";
        return Some(ChecklistItem {
            rows,
            ..ChecklistItem::new(PROOF, ItemState::NotMet, reason).next_step(next_step)
        });
    }
    if let Some(control) = controls.find(|control| !control.has_results || control.has_unread_results) {
        let reason = format!("the results of {control} are missing, or were not all read");
        return Some(
            ChecklistItem::new(PROOF, ItemState::Unknown, reason)
                .next_step("`sep-trace check` names each file and folder"),
        );
    }
    let unknown = checks.iter().filter(|(_, check)| check.evidence.may_be_vacuous).count();
    if unknown > 0 {
        let reason = format!("on an empty control, the scenarios of {} left no results", count(unknown, "check"));
        return Some(
            ChecklistItem::new(PROOF, ItemState::Unknown, reason).next_step("`sep-trace check` names each folder"),
        );
    }
    let proven = checks.iter().filter(|(_, check)| check.proof == Proof::Proven).count();
    let mut reason = format!("{proven} proven, {} unproven, none vacuous", checks.len() - proven);
    let not_run = checks.iter().filter(|(_, check)| !check.evidence.was_run_on_empty).count();
    if not_run > 0 {
        reason += &format!("; no empty control ran the scenarios of {}", count(not_run, "check"));
    }
    Some(ChecklistItem::new(PROOF, ItemState::Met, reason))
}
