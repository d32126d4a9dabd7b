//! The page of one SEP or topic: may it go Final?

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{Site, html, implementation, rows::MOST_IMPLEMENTATIONS};
use crate::{
    error::Result,
    locate::QuoteState,
    report::gate::outcome,
    rows::Subject,
    spec::Statement,
    trace::{FileId, TracedRow, gate::Item},
};

pub(super) fn write(site: &Site) -> Result<()> {
    let untracked = site.trace.untracked_checks();
    site.trace.par_files().try_for_each(|at| {
        let trace = site.trace;
        let rows = trace.rows_of(at);
        let shown = trace.implementations.len().min(MOST_IMPLEMENTATIONS);
        let view = |row: TracedRow| {
            let verdicts: Vec<_> = (0..shown).filter(|_| row.check().is_some()).map(|each| site.verdict_view(row, each)).collect();
            context! { row => Serde(site.row_view(row)), verdicts => Serde(verdicts) }
        };
        let (checks, others): (Vec<_>, Vec<_>) = rows.clone().partition(|row| row.check().is_some());
        let gate = site.content.figures.gates.get(&at);
        let values = context! {
            subject => heading(site, at),
            file => &trace[at].source.name,
            exemption => gate.and_then(|gate| gate.exemption.as_deref()),
            checklist => gate.into_iter().flat_map(|gate| &gate.items).map(|each| item(site, each)).collect::<Value>(),
            implementations => (0..shown).map(|each| implementation::figures(site, each, rows.clone())).collect::<Value>(),
            more_implementations => trace.implementations.len() - shown,
            excluded => others.iter().filter(|row| row.row.reason().is_some()).count(),
            checks => checks.into_iter().map(view).collect::<Value>(),
            exclusions => others.into_iter().map(view).collect::<Value>(),
            untracked => Serde(trace[at].subject.proposal().and_then(|number| untracked.get(&number))),
            badge => site.addresses.subject_badge(at),
        };
        site.page(&site.addresses.subject(at), "subject.html", values)
    })
}

/// What the overview's table and the page's head both say about a file.
pub(super) fn heading(site: &Site, at: FileId) -> Value {
    let (trace, subject) = (site.trace, &site.trace[at].subject);
    let proposal = trace.proposal_of(subject);
    let rows = trace.rows_of(at);
    context! {
        name => subject.to_string(),
        href => site.addresses.subject(at),
        is_topic => matches!(subject, Subject::Topic(_)),
        title => trace.title_of(subject),
        status => proposal.and_then(|proposal| proposal.status.as_deref()),
        kind => proposal.and_then(|proposal| proposal.kind.as_deref()),
        url => proposal.map(|proposal| trace.spec[proposal.file].url.as_str()),
        gate => site.content.figures.gates.get(&at).map(outcome),
        rows => rows.clone().count(),
        bar => Value::from_safe_string(html::state_bar(&rows.clone().map(TracedRow::state).collect())),
        drifted => rows.clone().filter(|row| row.drift().is_some()).count(),
        unchecked => rows.clone().any(|row| row.location.quote == QuoteState::Unchecked),
        changed => rows.filter(|row| row.standing().needs_decision()).count(),
    }
}

fn item(site: &Site, item: &Item) -> Value {
    let spec = &site.trace.spec;
    let row = |(id, why): &(_, String)| context! { name => site.trace.row(*id).label(), anchor => site.addresses.row_anchor(*id), why };
    let statement = |statement: &Statement| {
        context! { text => statement.text(spec), is_partly_quoted => site.trace.is_partly_quoted(*statement), in_spec => site.addresses.sentence(spec, statement.id), live => spec.url_of(statement.id) }
    };
    context! {
        title => item.title,
        state => Serde(item.state),
        reason => &item.reason,
        next_step => item.next_step.as_deref(),
        rows => item.rows.iter().map(row).collect::<Value>(),
        statements => item.statements.iter().map(statement).collect::<Value>(),
    }
}
