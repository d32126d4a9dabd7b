//! Formats the output of `sep-trace gate`: the checklist that a SEP must meet before it becomes Final.

use serde::Serialize;

use super::{
    coverage::{self, StatementJson},
    document::{Bullet, Document, Line, Tone},
};
use crate::{
    ids::ProposalId,
    rows::Subject,
    trace::{
        Check, Claim, ClaimId, QuoteState, Standing, Trace,
        gate::{ChecklistItem, Gate, ItemState, UnpublishedStatement},
    },
};

/// Names a SEP or a topic with its title, as in "SEP-12: Remove sessions".
pub(super) fn heading(trace: &Trace, subject: &Subject) -> String {
    trace.title_of(subject).map_or_else(|| subject.to_string(), |title| format!("{subject}: {title}"))
}

/// Returns the gate's overall result, as JSON spells it.
pub(crate) fn outcome(gate: &Gate) -> &'static str {
    match (&gate.exemption, gate.is_met()) {
        (Some(_), _) => "exempt",
        (None, true) => "met",
        (None, false) => "not-met",
    }
}

pub(crate) fn document(trace: &Trace, subject: &Subject, gate: &Gate) -> Document {
    let mut document = Document::default();
    document.title(heading(trace, subject));
    document.list(gate.items.iter().map(|item| entry(trace, item)));
    let statements = gate.items.iter().flat_map(|item| &item.statements);
    let published = statements.map(|&statement| coverage::without_row(trace, statement));
    let proposed = gate.items.iter().flat_map(|item| &item.proposed_statements).map(unpublished);
    document.section("Statements without a row", published.chain(proposed));
    document.section(
        format!("Statements that the {} added and that are gone from the spec (these need no row)", subject.kind()),
        gate.removed.iter().map(unpublished),
    );
    let elsewhere = gate.elsewhere.iter().map(|&statement| coverage::without_row(trace, statement));
    document.section(
        format!("Statements without a row in the {}'s other sections (these do not block the gate)", subject.kind()),
        elsewhere,
    );
    let line = |row: &Claim, detail: Option<&str>| Line::new(Tone::Code, row.label()).detail(detail);
    let retired = gate.retired.iter().map(|&id| line(&trace[id], Some(trace[id].text.trim())));
    document.section("Retired rows, whose rule is not in the spec", retired);
    let drift = gate.drift.iter().map(|&id| line(&trace[id], trace[id].placement.problem.as_deref()));
    document.section("Rows that differ from the spec (these do not block the gate)", drift);
    let unproven = |&id: &ClaimId| line(&trace[id], Some(&why_unproven(trace, id)));
    document.section(
        "Unproven checks, which may not notice a violation (these do not block the gate)",
        gate.unproven.iter().map(unproven),
    );
    let only_warning = gate.only_warning.iter().map(|&id| line(&trace[id], Some(trace[id].text.trim())));
    document
        .section("MUSTs whose check reports a violation only as a warning (these do not block the gate)", only_warning);
    document.paragraph(match (&gate.exemption, gate.is_met()) {
        (Some(why), _) => Line::new(Tone::Strong, format!("{subject} is exempt")).text(": ").advice(why).text("."),
        (None, true) if subject.proposal().is_none() => Line::new(Tone::Good, "The gate is met."),
        (None, true) => {
            Line::new(Tone::Good, format!("The gate is met: {subject} may go {}.", trace.conventions().final_status))
        }
        (None, false) => Line::new(Tone::Bad, "The gate is not met."),
    });
    document
}

fn why_unproven(trace: &Trace, row: ClaimId) -> String {
    trace.check_of(&trace[row]).map(Check::explain_proof).unwrap_or_default()
}

fn unpublished(statement: &UnpublishedStatement) -> Line {
    Line::new(Tone::Strong, statement.level.name()).text(format!(" “{}” ", statement.text)).link(&statement.url)
}

fn entry(trace: &Trace, item: &ChecklistItem) -> Bullet {
    let (tone, mark) = match item.state {
        ItemState::Met => (Tone::Good, "✓ met"),
        ItemState::NotMet => (Tone::Bad, "✗ not met"),
        ItemState::Unknown => (Tone::Doubtful, "? not checked"),
    };
    let rows = item.rows.iter().map(|(id, why)| Line::new(Tone::Code, trace[*id].label()).text(format!(": {why}")));
    let next_step = item.next_step.iter().map(|step| Line::new(Tone::Strong, "Next:").text(" ").advice(step));
    Bullet {
        line: Line::new(tone, mark).text(format!(" · {}: {}", item.title, item.reason)),
        details: next_step.chain(rows).collect(),
    }
}

/// The output of `gate --format json`. `schema/gate.schema.json` describes the format.
#[derive(Serialize)]
struct GateJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    sep: Option<ProposalId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    topic: Option<String>,
    title: Option<&'a str>,
    outcome: &'static str,
    exemption: Option<&'a str>,
    items: Vec<ChecklistItemJson<'a>>,
    drift: Vec<DriftJson<'a>>,
    retired: Vec<&'a str>,
    unproven: Vec<&'a str>,
    #[serde(rename = "onlyWarns")]
    only_warning: Vec<&'a str>,
    elsewhere: Vec<StatementJson>,
    removed: Vec<StatementJson>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChecklistItemJson<'a> {
    item: &'static str,
    title: &'static str,
    state: ItemState,
    reason: &'a str,
    next_step: Option<&'a str>,
    rows: Vec<BlockerJson<'a>>,
    statements: Vec<StatementJson>,
}

#[derive(Serialize)]
struct BlockerJson<'a> {
    row: &'a str,
    why: &'a str,
}

#[derive(Serialize)]
struct DriftJson<'a> {
    row: &'a str,
    quote: QuoteState,
    standing: Standing,
}

pub(crate) fn json<'a>(trace: &'a Trace, subject: &Subject, gate: &'a Gate) -> impl Serialize {
    let item = |item: &'a ChecklistItem| ChecklistItemJson {
        item: item.key,
        title: item.title,
        state: item.state,
        reason: &item.reason,
        next_step: item.next_step.as_deref(),
        rows: item.rows.iter().map(|(id, why)| BlockerJson { row: &trace[*id].name, why }).collect(),
        statements: coverage::records(trace, &item.statements)
            .into_iter()
            .chain(item.proposed_statements.iter().map(StatementJson::unpublished))
            .collect(),
    };
    let drift = gate.drift.iter().map(|&id| &trace[id]);
    GateJson {
        sep: subject.proposal(),
        topic: if subject.proposal().is_none() { Some(subject.to_string()) } else { None },
        title: trace.title_of(subject),
        outcome: outcome(gate),
        exemption: gate.exemption.as_deref(),
        items: gate.items.iter().map(item).collect(),
        drift: drift
            .map(|row| DriftJson { row: &row.name, quote: row.placement.quote, standing: row.placement.standing })
            .collect(),
        retired: gate.retired.iter().map(|&id| trace[id].name.as_str()).collect(),
        unproven: gate.unproven.iter().map(|&id| trace[id].name.as_str()).collect(),
        only_warning: gate.only_warning.iter().map(|&id| trace[id].name.as_str()).collect(),
        elsewhere: coverage::records(trace, &gate.elsewhere),
        removed: gate.removed.iter().map(StatementJson::unpublished).collect(),
    }
}
