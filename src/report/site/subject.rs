//! The page of one SEP or topic: may it go Final?

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{Site, html, implementation, rows::MOST_IMPLEMENTATIONS};
use crate::{
    error::Result,
    report::gate::outcome,
    sep::Subject,
    trace::{TracedRow, coverage::Statement, gate::Item, locate::Quote},
};

pub(super) fn write(site: &Site) -> Result<()> {
    let untracked = untracked_ids(site);
    (0..site.trace.files.len()).into_par_iter().try_for_each(|at| {
        let trace = site.trace;
        let rows = trace.rows_of(at);
        let shown = trace.implementations.len().min(MOST_IMPLEMENTATIONS);
        let view = |row: TracedRow| {
            let verdicts: Vec<_> = (0..shown).filter(|_| row.check().is_some()).map(|each| site.verdict_view(row, each)).collect();
            context! { row => Serde(site.row_view(row)), verdicts => Serde(verdicts) }
        };
        let (checks, others): (Vec<_>, Vec<_>) = rows.clone().partition(|row| row.check().is_some());
        let gate = site.content.figures.gates[at].as_ref();
        let values = context! {
            subject => heading(site, at),
            file => &trace.files[at].source.name,
            exemption => gate.and_then(|gate| gate.exemption.as_deref()),
            checklist => gate.into_iter().flat_map(|gate| &gate.items).map(|each| item(site, each)).collect::<Value>(),
            implementations => (0..shown).map(|each| implementation::standing(site, each, rows.clone())).collect::<Value>(),
            more_implementations => trace.implementations.len() - shown,
            excluded => others.iter().filter(|row| row.row.excluded.is_some()).count(),
            checks => checks.into_iter().map(view).collect::<Value>(),
            exclusions => others.into_iter().map(view).collect::<Value>(),
            untracked => Serde(untracked.get(&trace.files[at].subject)),
            badge => site.addresses.subject_badge(at),
        };
        site.page(&site.addresses.subject(at), "subject.html", values)
    })
}

/// What the overview's table and the page's head both say about a file.
pub(super) fn heading(site: &Site, at: usize) -> Value {
    let (trace, subject) = (site.trace, &site.trace.files[at].subject);
    let proposal = if let Subject::Sep(number) = subject { trace.spec.proposals.get(number) } else { None };
    let rows = trace.rows_of(at);
    context! {
        name => subject.to_string(),
        href => site.addresses.subject(at),
        is_topic => matches!(subject, Subject::Topic(_)),
        title => trace.title_of(subject),
        status => proposal.and_then(|proposal| proposal.status.as_deref()),
        kind => proposal.and_then(|proposal| proposal.kind.as_deref()),
        url => proposal.map(|proposal| trace.spec.entries[proposal.page].url.as_str()),
        gate => site.content.figures.gates[at].as_ref().map(outcome),
        rows => rows.clone().count(),
        bar => Value::from_safe_string(html::rows_bar(rows.clone())),
        drifted => rows.clone().filter(|row| row.location.quote.has_drifted()).count(),
        unchecked => rows.clone().any(|row| row.location.quote == Quote::Unchecked),
        changed => rows.filter(|row| row.doubt().is_some()).count(),
    }
}

fn item(site: &Site, item: &Item) -> Value {
    let spec = &site.trace.spec;
    let row = |(id, why): &(_, String)| context! { name => site.trace.row(*id).name(), anchor => site.addresses.row_anchor(*id), why };
    let statement = |statement: &Statement| {
        context! { text => statement.text(spec), is_partly_quoted => site.trace.is_partly_quoted(*statement), in_spec => site.addresses.sentence(spec, statement.id), live => spec.url_of(statement.id) }
    };
    context! {
        title => item.title,
        standing => Serde(item.standing),
        reason => &item.reason,
        next_step => item.next_step.as_deref(),
        rows => item.rows.iter().map(row).collect::<Value>(),
        statements => item.statements.iter().map(statement).collect::<Value>(),
    }
}

/// For each SEP, the emitted ids with its number that no row declares.
fn untracked_ids<'a>(site: &Site<'a>) -> rustc_hash::FxHashMap<Subject, Vec<&'a str>> {
    let mut by_sep: rustc_hash::FxHashMap<Subject, Vec<&str>> = rustc_hash::FxHashMap::default();
    for (number, id) in
        site.trace.undeclared_checks().into_iter().filter_map(|id| Some((crate::sep::number_in_id(id)?, id)))
    {
        by_sep.entry(Subject::Sep(number)).or_default().push(id);
    }
    by_sep
}
