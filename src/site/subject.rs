//! Writes a page for each SEP or topic, with its gate's checklist, its results and its rows.

use std::collections::BTreeMap;

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{
    SiteContext,
    addresses::ROWS_PER_PAGE,
    html,
    implementation::ImplementationPage,
    listing::{Listing, ListingSection},
    marks::VerdictLabel,
    review,
    rows::{self, MAX_IMPLEMENTATIONS},
};
use crate::{
    error::Result,
    ids::CheckId,
    report::gate::outcome,
    spec::{Proposal, Statement},
    trace::{
        Claim, ClaimId, Mark, TracedFile,
        gate::{ChecklistItem, Gate},
    },
};

/// The most entries that one list in the checklist shows. `sep-trace gate` prints all of them.
const MAX_LISTED: usize = 100;

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let trace = site.trace;
    let pages = &site.implementation_pages[..site.implementation_pages.len().min(MAX_IMPLEMENTATIONS)];
    let decisions = review::decision_addresses(site);
    let row_view = |&row: &&Claim| {
        // The review page has the comparison and the commands for a row that needs a decision.
        let decision = decisions.get(&row.id);
        let drift = if decision.is_none() { site.drift_view(row) } else { None };
        let view = context! { row => site.claim_view(row, drift), decision };
        let Some(check) = trace.check_of(row) else { return view };
        let results = pages.iter().map(|page| page.implementation).zip(&row.results);
        context! {
            scenarios => rows::scenario_list(check),
            proof => rows::proof_view(check),
            results => rows::results_view(check, results, check.lists_runs_with(row.id)),
            ..view
        }
    };
    trace.files.par_iter().zip(&site.content.overview.gates).try_for_each(|(file, gate)| {
        let (checks, exclusions): (Vec<_>, Vec<_>) = trace.rows_of(file).iter().partition(|row| row.check().is_some());
        let sections = [
            ListingSection::new("_checks", context! { title => "Checks" }, checks),
            ListingSection::new("_excluded", context! { title => "Exclusions" }, exclusions),
        ];
        let listing = Listing::new(site.addresses.subject_stem(file.id), ROWS_PER_PAGE, sections);
        let number = file.written.subject.proposal();
        let untracked = number.and_then(|number| trace.untracked.get(&number)).map_or(&[][..], Vec::as_slice);
        let link = |id: &CheckId| context! { id => &**id, href => site.addresses.check(&trace.checks[id]) };
        let shared = context! {
            subject => summary_view(site, file),
            file => &file.written.source.name,
            contents => listing.contents(),
            exemption => gate.exemption.as_deref(),
            checklist => gate.items.iter().map(|each| checklist_item_view(site, each)).collect::<Value>(),
            removed => gate.removed.iter().take(MAX_LISTED).map(|each| each.text.as_str()).collect::<Value>(),
            all_removed => gate.removed.len(),
            elsewhere => gate.elsewhere.iter().take(MAX_LISTED).map(|each| statement_view(site, each)).collect::<Value>(),
            all_elsewhere => gate.elsewhere.len(),
            remarks => remarks_view(site, gate),
            gate_command => format!("sep-trace gate {}", file.written.subject.argument()),
            implementations => pages.iter().map(|page| results_view(site, file, page)).collect::<Value>(),
            more_implementations => site.implementation_pages.len() - pages.len(),
            untracked => untracked.iter().take(MAX_LISTED).map(link).collect::<Value>(),
            more_untracked => untracked.len().saturating_sub(MAX_LISTED),
            badge => site.addresses.subject_badge(file.id),
        };
        listing.write(site, "subject.html", &shared, |rows, _| rows.iter().map(row_view).collect())
    })
}

/// Returns the values about a SEP or topic that both the overview's table and its own page show.
pub(super) fn summary_view(site: &SiteContext, file: &TracedFile) -> Value {
    let (trace, subject) = (site.trace, &file.written.subject);
    let (proposal, rows) = (trace.proposal_of(subject), trace.rows_of(file));
    let gate = outcome(&site.content.overview.gates[file.id.0]);
    context! {
        name => subject.to_string(),
        href => site.addresses.subject(file.id),
        is_topic => subject.proposal().is_none(),
        is_final => proposal.is_some_and(|proposal| proposal.is_final),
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

/// Counts one implementation's verdicts on the checks of a requirement file. The passes come first.
pub(super) fn results_view(site: &SiteContext, file: &TracedFile, page: &ImplementationPage) -> Value {
    let index = page.implementation.index;
    let mut counts: BTreeMap<VerdictLabel, usize> = BTreeMap::new();
    for result in site.trace.rows_of(file).iter().filter_map(|row| row.results.get(index)) {
        *counts.entry(VerdictLabel::of(result)).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(label, _)| (label.mark != Mark::Pass, label.mark != Mark::InDoubt));
    let part = |&(label, number): &(VerdictLabel, usize)| {
        context! { number, class => label.class(), verdict => label.verdict.name(), remark => label.remark }
    };
    let applicable = counts.iter().filter(|(label, _)| label.mark != Mark::NotApplicable);
    context! {
        name => &page.implementation.name,
        href => &page.href,
        passing => Serde(file.results[index].passing()),
        has_run => counts.iter().any(|(label, _)| label.mark < Mark::Missing),
        parts => counts.iter().map(part).collect::<Value>(),
        bar => html::bar(applicable.map(|(label, number)| (label.class(), *number))),
    }
}

/// Returns the gate's lists of rows that deserve a look but do not block it. Empty lists are left out.
fn remarks_view(site: &SiteContext, gate: &Gate) -> Value {
    let lists = [
        ("Rows that differ from the spec", &gate.drift),
        ("Unproven checks, which may not notice a violation", &gate.unproven),
        ("MUSTs whose check reports a violation only as a warning", &gate.only_warning),
        ("Retired rows, whose rule is not in the spec", &gate.retired),
    ];
    let link = |&id: &ClaimId| context! { name => site.trace[id].label(), href => site.addresses.row(id) };
    let view = |(title, rows): (&str, &Vec<ClaimId>)| {
        context! { title, number => rows.len(), rows => rows.iter().take(MAX_LISTED).map(link).collect::<Value>() }
    };
    lists.into_iter().filter(|(_, rows)| !rows.is_empty()).map(view).collect()
}

fn statement_view(site: &SiteContext, statement: &Statement) -> Value {
    let spec = &site.trace.spec;
    context! {
        text => statement.text(spec),
        is_partly_quoted => site.trace.is_partly_quoted(statement.id),
        in_spec => site.addresses.sentence(spec, statement.id),
        live => spec.url_of(statement.id),
    }
}

fn checklist_item_view(site: &SiteContext, item: &ChecklistItem) -> Value {
    let row = |(id, why): &(ClaimId, String)| {
        context! { name => site.trace[*id].label(), href => site.addresses.row(*id), why }
    };
    let statement = |statement| statement_view(site, statement);
    let proposed = item.proposed_statements.iter().map(|each| context! { text => &each.text });
    context! {
        title => item.title,
        key => item.key,
        state => Serde(item.state),
        reason => &item.reason,
        next_step => item.next_step.as_deref(),
        rows => item.rows.iter().take(MAX_LISTED).map(row).collect::<Value>(),
        all_rows => item.rows.len(),
        statements => item.statements.iter().map(statement).chain(proposed).take(MAX_LISTED).collect::<Value>(),
        all_statements => item.statements.len() + item.proposed_statements.len(),
    }
}
