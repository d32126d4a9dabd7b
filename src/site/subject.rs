//! The page of one proposal or topic: its gate, its results and its rows.

use std::collections::BTreeMap;

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{
    Site,
    addresses::ROWS_TO_A_PAGE,
    html,
    implementation::Report,
    listing::{Listing, Section},
    marks::{self, Label},
    rows::{self, MOST_IMPLEMENTATIONS},
};
use crate::{
    error::Result,
    ids::CheckId,
    report::gate::outcome,
    spec::{Proposal, Statement},
    trace::{Claim, ClaimId, Mark, TracedFile, gate::Item},
};

/// The longest list in the checklist. The `gate` command prints every entry.
const MOST_LISTED: usize = 100;

pub(super) fn write(site: &Site) -> Result<()> {
    let trace = site.trace;
    let reports = &site.reports[..site.reports.len().min(MOST_IMPLEMENTATIONS)];
    let view = |&row: &&Claim| {
        let check = trace.check_of(row);
        let own = reports.iter().zip(&row.results);
        let results = own.filter_map(|(report, result)| Some(rows::result(check?, report.implementation, result)));
        context! { row => site.claim_view(row), scenarios => check.map(rows::scenarios), results => results.collect::<Value>() }
    };
    trace.files.par_iter().zip(&site.content.overview.gates).try_for_each(|(file, gate)| {
        let (checks, others): (Vec<_>, Vec<_>) = trace.rows_of(file).iter().partition(|row| row.check().is_some());
        let sections = [
            Section::new("_checks", context! { title => "Checks" }, checks),
            Section::new("_excluded", context! { title => "Exclusions" }, others),
        ];
        let listing = Listing::new(site.addresses.subject_stem(file.id), ROWS_TO_A_PAGE, sections);
        let number = file.written.subject.proposal();
        let untracked = number.and_then(|number| trace.untracked.get(&number)).map_or(&[][..], Vec::as_slice);
        let link = |id: &CheckId| context! { id => &**id, href => site.addresses.check(&trace.checks[id]) };
        let shared = context! {
            subject => heading(site, file),
            number => Serde(number),
            file => &file.written.source.name,
            contents => listing.contents(),
            exemption => gate.exemption.as_deref(),
            checklist => gate.items.iter().map(|each| item(site, each)).collect::<Value>(),
            gate_command => format!("sep-trace gate {}", file.written.subject.argument()),
            implementations => reports.iter().map(|report| results(site, file, report)).collect::<Value>(),
            more_implementations => site.reports.len() - reports.len(),
            untracked => untracked.iter().take(MOST_LISTED).map(link).collect::<Value>(),
            more_untracked => untracked.len().saturating_sub(MOST_LISTED),
            badge => site.addresses.subject_badge(file.id),
        };
        listing.write(site, "subject.html", &shared, |rows, _| rows.iter().map(view).collect())
    })
}

/// What the overview's table and the top of the page both say about a file.
pub(super) fn heading(site: &Site, file: &TracedFile) -> Value {
    let (trace, subject) = (site.trace, &file.written.subject);
    let (proposal, rows) = (trace.proposal_of(subject), trace.rows_of(file));
    let gate = outcome(&site.content.overview.gates[file.id.0]);
    context! {
        name => subject.to_string(),
        href => site.addresses.subject(file.id),
        is_topic => subject.proposal().is_none(),
        title => trace.title_of(subject),
        status => proposal.and_then(|proposal| proposal.status.as_deref()),
        kind => proposal.and_then(|proposal| proposal.kind.as_deref()),
        url => proposal.map(|proposal| trace.spec[proposal.file].url.as_str()),
        gate => if proposal.is_some_and(Proposal::is_closed) { "closed" } else { gate },
        rows => rows.len(),
        checks => rows.iter().filter(|row| row.check().is_some()).count(),
        bar => html::state_bar(&rows.iter().map(|row| row.placement.state).collect()),
        open => rows.iter().filter(|row| row.placement.standing.needs_decision()).count(),
    }
}

/// One implementation's results of a file's checks, with the passes first.
pub(super) fn results(site: &Site, file: &TracedFile, report: &Report) -> Value {
    let at = report.implementation.index;
    let mut counts: BTreeMap<Label, usize> = BTreeMap::new();
    for result in site.trace.rows_of(file).iter().filter_map(|row| row.results.get(at)) {
        *counts.entry(Label::of(result)).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(label, _)| (label.mark != Mark::Pass, label.mark != Mark::InDoubt));
    let part = |&(label, number): &(Label, usize)| {
        context! { number, class => marks::class(label.mark), verdict => label.verdict.name(), remark => label.remark }
    };
    let applying = counts.iter().filter(|(label, _)| label.mark != Mark::NotApplicable);
    context! {
        name => &report.implementation.name,
        href => &report.href,
        passing => Serde(file.results[at].passing()),
        has_run => counts.iter().any(|(label, _)| label.mark < Mark::Missing),
        parts => counts.iter().map(part).collect::<Value>(),
        bar => html::bar(applying.map(|(label, number)| (marks::class(label.mark), *number))),
    }
}

fn item(site: &Site, item: &Item) -> Value {
    let spec = &site.trace.spec;
    let row = |(id, why): &(ClaimId, String)| context! { name => site.trace[*id].label(), href => site.addresses.row(*id), why };
    let statement = |statement: &Statement| {
        context! {
            text => statement.text(spec),
            is_partly_quoted => site.trace.is_partly_quoted(statement.id),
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
