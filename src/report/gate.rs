//! The gate's checklist, for people and for scripts.

use serde_json::{Value, json};

use super::{
    coverage,
    document::{Document, Entry, Line, Tone},
};
use crate::{
    sep::Subject,
    trace::{
        Trace,
        gate::{Gate, Item, Standing},
    },
};

/// "SEP-12: Title"
pub(super) fn heading(trace: &Trace, subject: &Subject) -> String {
    trace.title_of(subject).map_or_else(|| subject.to_string(), |title| format!("{subject}: {title}"))
}

pub(super) fn outcome(gate: &Gate) -> &'static str {
    match (&gate.exemption, gate.is_met()) {
        (Some(_), _) => "exempt",
        (None, true) => "met",
        (None, false) => "not-met",
    }
}

pub(crate) fn document(trace: &Trace, sep: u32, gate: &Gate) -> Document {
    let mut document = Document::default();
    document.title(heading(trace, &Subject::Sep(sep)));
    document.list(gate.items.iter().map(|item| entry(trace, item)));
    let statements = gate.items.iter().flat_map(|item| &item.statements);
    document.section("Statements without a row", statements.map(|&statement| coverage::wanting_row(trace, statement)));
    let drift = gate.drift.iter().map(|&id| trace.row(id)).map(|row| {
        let change = row.location.change.map_or(String::new(), |change| format!("; {}", change.describe()));
        Line::new(Tone::Code, row.name()).text(format!(" is {}{change}", row.location.quote.name()))
    });
    document.section("Drift that does not block", drift);
    document.paragraph(match (&gate.exemption, gate.is_met()) {
        (Some(why), _) => Line::new(Tone::Strong, format!("SEP-{sep} is exempt")).text(": ").advice(why).text("."),
        (None, true) => Line::new(Tone::Good, format!("The gate is met: SEP-{sep} may go Final.")),
        (None, false) => Line::new(Tone::Bad, "The gate is not met."),
    });
    document
}

fn entry(trace: &Trace, item: &Item) -> Entry {
    let (tone, mark) = match item.standing {
        Standing::Met => (Tone::Good, "✓ met"),
        Standing::NotMet => (Tone::Bad, "✗ not met"),
        Standing::Unknown => (Tone::Doubtful, "? not checked"),
    };
    let rows = item.rows.iter().map(|(id, why)| Line::new(Tone::Code, trace.row(*id).name()).text(format!(": {why}")));
    let next_step = item.next_step.iter().map(|step| Line::new(Tone::Strong, "Next:").text(" ").advice(step));
    Entry {
        line: Line::new(tone, mark).text(format!(" · {}: {}", item.title, item.reason)),
        details: next_step.chain(rows).collect(),
    }
}

pub(crate) fn json(trace: &Trace, sep: u32, gate: &Gate) -> Value {
    let item = |item: &Item| {
        let rows: Value =
            item.rows.iter().map(|(id, why)| json!({ "row": trace.row(*id).name(), "why": why })).collect();
        json!({
            "item": item.key, "title": item.title, "state": item.standing, "reason": item.reason, "nextStep": item.next_step,
            "rows": rows, "statements": coverage::records(trace, &item.statements),
        })
    };
    let drift =
        gate.drift.iter().map(|&id| trace.row(id)).map(|row| json!({ "row": row.name(), "quote": row.location.quote }));
    json!({
        "sep": sep,
        "title": trace.title_of(&Subject::Sep(sep)),
        "outcome": outcome(gate),
        "exemption": gate.exemption,
        "items": gate.items.iter().map(item).collect::<Value>(),
        "drift": drift.collect::<Value>(),
    })
}
