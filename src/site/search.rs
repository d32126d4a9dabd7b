//! Writes the search page and its index of scenarios, rows, checks and statements.

use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap};

use indexmap::IndexMap;
use minijinja::context;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::{SiteContext, addresses, data, html, notes, spec::path_in_revision};
use crate::{
    error::Result,
    results::{Leg, Scenario},
    revision::Revision,
    spec::Statement,
    text::count,
    trace::{Check, Claim, State, Trace},
};

const ENTRIES_PER_PART: usize = 4_000;

/// One search result. `site/script/search.js` describes the same fields.
#[derive(Default, Serialize)]
struct SearchEntry<'a> {
    title: String,
    state: &'static str,
    /// The project's own word for the state, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'static str>,
    text: Cow<'a, str>,
    href: String,
    /// The older revisions that have the same statement on the same page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    also: Vec<&'a Revision>,
    /// The id of the entry's check.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    /// The check's scenarios. Only the first entry with an id has them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scenarios: Vec<String>,
}

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let trace = site.trace;
    let mut entries: Vec<SearchEntry> = checks_by_scenario(trace).into_iter().map(scenario_entry).collect();
    entries.extend(trace.rows().iter().map(|row| row_entry(site, row)));
    let is_without_row = |check: &&Check| trace.rows_declaring(check).all(|claim| claim.citation().is_some());
    entries.extend(trace.checks.values().filter(is_without_row).map(|check| check_entry(site, check)));
    entries.extend(statement_entries(site));
    for entry in &mut entries {
        let state = State::OF_STATEMENTS.into_iter().find(|state| state.name() == entry.state);
        entry.label = state.map(|state| site.labels.of(state)).filter(|label| *label != entry.state);
    }

    let parts = entries.par_chunks(ENTRIES_PER_PART).enumerate();
    parts.try_for_each(|(part, entries)| data::write_part(site, "search", part, &entries))?;
    site.write_page("search.html", "search.html", context! { parts => entries.len().div_ceil(ENTRIES_PER_PART) })
}

/// Counts the checks of each scenario that some implementation ran, or that a requirement set lists.
fn checks_by_scenario(trace: &Trace) -> BTreeMap<&Scenario, usize> {
    let run = trace.implementations.iter().flat_map(|each| each.grades.keys());
    let required = trace.sets.iter().flat_map(|set| &set.required);
    let not_scored = trace.sets.iter().flat_map(|set| set.not_scored.iter().map(|(scenario, _)| scenario));
    let mut counts: BTreeMap<_, usize> = run.chain(required).chain(not_scored).map(|each| (each, 0)).collect();
    for scenario in trace.checks.values().flat_map(|check| &check.scenarios) {
        *counts.entry(scenario).or_default() += 1;
    }
    counts.retain(|scenario, _| scenario.leg != Leg::Test);
    counts
}

fn scenario_entry<'a>((scenario, checks): (&Scenario, usize)) -> SearchEntry<'a> {
    let name = scenario.to_string();
    let (text, href) = if checks == 0 {
        ("No run of it has reported a check.".to_owned(), "implementation/index.html".to_owned())
    } else {
        let filter = html::query_value(&name);
        (format!("Its runs report {}.", count(checks, "check")), format!("matrix-scenarios.html?text={filter}"))
    };
    SearchEntry {
        title: name.clone(),
        state: "scenario",
        text: text.into(),
        href,
        scenarios: vec![name],
        ..SearchEntry::default()
    }
}

fn row_entry<'a>(site: &SiteContext, row: &'a Claim) -> SearchEntry<'a> {
    let reason = row.reason.as_ref().map_or(String::new(), |reason| format!(" Reason: {reason}"));
    let first_declared = site.trace.check_of(row).filter(|check| check.rows[0] == row.id);
    SearchEntry {
        text: format!("{}{reason}", row.text.trim()).replace('`', "").into(),
        title: site.title_of(row),
        state: row.placement.state.name(),
        href: site.href_of(row),
        id: row.check().map(|id| id.as_str()),
        scenarios: first_declared.map(Check::scenario_names).unwrap_or_default(),
        ..SearchEntry::default()
    }
}

/// Makes the entry of a check that no row declares. It may be a test that cites the spec.
fn check_entry<'a>(site: &SiteContext<'a>, check: &'a Check) -> SearchEntry<'a> {
    let (state, text) = match site.trace.rows_declaring(check).next() {
        Some(citation) => (citation.placement.state.name(), citation.text.as_str()),
        None => ("no row", check.description().unwrap_or_default()),
    };
    SearchEntry {
        text: text.into(),
        title: check.id.to_string(),
        state,
        href: site.addresses.check(check).to_owned(),
        id: Some(check.id.as_str()),
        scenarios: check.scenario_names(),
        ..SearchEntry::default()
    }
}

/// Makes the entries of the statements. Revisions repeat most of each other's statements, so an older revision gets no
/// entry for one that a newer revision has on the same page and in the same state.
fn statement_entries<'a>(site: &SiteContext<'a>) -> Vec<SearchEntry<'a>> {
    let (trace, spec) = (site.trace, &site.trace.spec);
    let mut copies: IndexMap<_, Vec<Statement>, FxBuildHasher> = IndexMap::default();
    for &page in &trace.cited_pages {
        let oldest_revision = spec.sibling_revisions(spec[page].area).next().unwrap_or(spec[page].area);
        for statement in Statement::all_on(spec, page) {
            let place = (oldest_revision, path_in_revision(spec, page), site.addresses.statement_anchor(statement.id));
            copies
                .entry((place, trace.state_of(statement.id).name(), statement.text(spec)))
                .or_default()
                .push(statement);
        }
    }
    let entry = |((_, state, text), mut copies): ((_, &'static str, Cow<'a, str>), Vec<Statement>)| {
        copies.sort_by_key(|each| Reverse(spec[each.id.page].area));
        let id = copies[0].id;
        SearchEntry {
            title: notes::with_statement_number(spec, id, addresses::short_route(spec, id.page).to_owned()),
            state,
            text,
            href: site.addresses.sentence(spec, id).unwrap_or_default(),
            also: copies[1..].iter().filter_map(|each| spec.area_of(each.id.page).revision()).collect(),
            ..SearchEntry::default()
        }
    };
    copies.into_iter().map(entry).collect()
}
