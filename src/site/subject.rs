//! The page of one SEP or topic: may it go Final?

use std::collections::BTreeMap;

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{
    Site,
    addresses::ROWS_TO_A_PAGE,
    html,
    implementation::Report,
    listing::{Listing, Section},
    marks::{Mark, Tone},
    rows::{self, MOST_IMPLEMENTATIONS},
};
use crate::{
    error::Result,
    ids::CheckId,
    report::{figures::Verdicts, gate::outcome},
    rows::Subject,
    spec::{Proposal, Statement},
    trace::{FileId, TracedRow, gate::Item},
};

/// Of each list in the checklist. `gate` prints all.
const MOST_LISTED: usize = 100;

pub(super) fn write(site: &Site) -> Result<()> {
    let (trace, untracked) = (site.trace, site.trace.untracked_checks());
    let reports = &site.reports[..site.reports.len().min(MOST_IMPLEMENTATIONS)];
    let view = |&row: &TracedRow| {
        let results =
            row.as_check().map(|check| reports.iter().map(move |each| rows::result(check, each.implementation)));
        context! {
            row => Serde(site.row_view(row)),
            scenarios => row.as_check().map(rows::scenarios),
            results => results.into_iter().flatten().collect::<Value>(),
        }
    };
    trace.par_files().try_for_each(|at| {
        let (checks, others): (Vec<_>, Vec<_>) = trace.rows_of(at).partition(|row| row.check().is_some());
        let sections = [
            Section::new("_checks", context! { title => "Checks" }, checks),
            Section::new("_excluded", context! { title => "Exclusions" }, others),
        ];
        let listing = Listing::new(site.addresses.subject_stem(at), ROWS_TO_A_PAGE, sections);
        let (gate, number) = (site.content.figures.gates.get(&at), trace[at].subject.proposal());
        let ids = number.and_then(|number| untracked.get(&number));
        let id = |id: &&CheckId| context! { id => Serde(id), href => trace.check(id).map(|check| site.addresses.check(check)) };
        let shared = context! {
            subject => heading(site, at),
            number => Serde(number),
            file => &trace[at].source.name,
            contents => listing.contents(),
            exemption => gate.and_then(|gate| gate.exemption.as_deref()),
            checklist => gate.into_iter().flat_map(|gate| &gate.items).map(|each| item(site, each)).collect::<Value>(),
            implementations => reports.iter().map(|report| results(site, at, report)).collect::<Value>(),
            more_implementations => site.reports.len() - reports.len(),
            untracked => ids.into_iter().flatten().take(MOST_LISTED).map(id).collect::<Value>(),
            more_untracked => ids.map_or(0, |ids| ids.len().saturating_sub(MOST_LISTED)),
            badge => site.addresses.subject_badge(at),
        };
        listing.write(site, "subject.html", &shared, |rows, _| rows.iter().map(view).collect())
    })
}

/// What the overview's table and the page's head both say about a file.
pub(super) fn heading(site: &Site, at: FileId) -> Value {
    let (trace, subject) = (site.trace, &site.trace[at].subject);
    let proposal = trace.proposal_of(subject);
    let rows = trace.rows_of(at);
    let gate = site.content.figures.gates.get(&at).map(outcome);
    context! {
        name => subject.to_string(),
        href => site.addresses.subject(at),
        is_topic => matches!(subject, Subject::Topic(_)),
        title => trace.title_of(subject),
        status => proposal.and_then(|proposal| proposal.status.as_deref()),
        kind => proposal.and_then(|proposal| proposal.kind.as_deref()),
        url => proposal.map(|proposal| trace.spec[proposal.file].url.as_str()),
        gate => if proposal.is_some_and(Proposal::is_closed) { Some("closed") } else { gate },
        rows => rows.clone().count(),
        checks => rows.clone().filter(|row| row.check().is_some()).count(),
        bar => html::state_bar(&rows.clone().map(TracedRow::state).collect()),
        open => rows.filter(|row| row.standing().needs_decision()).count(),
    }
}

/// One implementation's verdicts on a file's checks.
pub(super) fn results(site: &Site, at: FileId, report: &Report) -> Value {
    let (checks, of) = (|| site.trace.rows_of(at).filter_map(TracedRow::as_check), report.implementation);
    let mut counts: BTreeMap<Mark, usize> = BTreeMap::new();
    checks().for_each(|check| *counts.entry(Mark::overall(check, of)).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(mark, _)| (mark.tone != Tone::Pass, mark.tone != Tone::InDoubt));
    let part = |&(mark, number): &(Mark, usize)| {
        context! { number, class => mark.tone.class(), verdict => mark.verdict.name(), remark => mark.remark }
    };
    let applying = counts.iter().filter(|(mark, _)| mark.tone != Tone::NotApplicable);
    context! {
        name => &of.name,
        href => &report.href,
        passing => Serde(Verdicts::new(checks(), of).passing()),
        has_run => counts.iter().any(|(mark, _)| mark.tone < Tone::Missing),
        parts => counts.iter().map(part).collect::<Value>(),
        bar => html::bar(applying.map(|(mark, number)| (mark.tone.class(), *number))),
    }
}

fn item(site: &Site, item: &Item) -> Value {
    let spec = &site.trace.spec;
    let row = |(id, why): &(_, String)| context! { name => site.trace.row(*id).label(), href => site.addresses.row(*id), why };
    let statement = |statement: &Statement| {
        context! {
            text => statement.text(spec),
            is_partly_quoted => site.trace.is_partly_quoted(*statement),
            in_spec => site.addresses.sentence(spec, statement.id),
            live => spec.url_of(statement.id),
        }
    };
    context! {
        title => item.title,
        state => Serde(item.state),
        reason => &item.reason,
        next_step => item.next_step.as_deref(),
        rows => item.rows.iter().take(MOST_LISTED).map(row).collect::<Value>(),
        all_rows => item.rows.len(),
        statements => item.statements.iter().take(MOST_LISTED).map(statement).collect::<Value>(),
        all_statements => item.statements.len(),
    }
}
