//! Writes the search page and its index of scenarios, rows, checks and statements.

use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap};

use indexmap::IndexMap;
use minijinja::context;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use smallvec::SmallVec;

use super::{SiteContext, addresses, data, html, notes, spec::path_in_revision};
use crate::{
    error::Result,
    results::{Leg, Scenario},
    revision::Revision,
    spec::{PageId, SentenceId, Statement},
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

/// What an entry is made from. The entries are made one part at a time, which saves memory on a large spec.
enum Searchable<'a> {
    Scenario(&'a Scenario, usize),
    Row(&'a Claim),
    Check(&'a Check),
    Statement(Copies),
}

/// A statement in each revision that has it, newest first.
type Copies = SmallVec<[SentenceId; 1]>;

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let trace = site.trace;
    let scenarios = checks_by_scenario(trace).into_iter();
    let mut all: Vec<_> = scenarios.map(|(scenario, checks)| Searchable::Scenario(scenario, checks)).collect();
    all.extend(trace.rows().iter().map(Searchable::Row));
    let is_without_row = |check: &&Check| trace.rows_declaring(check).all(|claim| claim.citation().is_some());
    all.extend(trace.checks.values().filter(is_without_row).map(Searchable::Check));
    all.extend(distinct_statements(site).into_iter().map(Searchable::Statement));

    all.par_chunks(ENTRIES_PER_PART).enumerate().try_for_each(|(part, items)| {
        data::write_part(site, "search", part, &items.iter().map(|item| entry(site, item)).collect::<Vec<_>>())
    })?;
    site.write_page("search.html", "search.html", context! { parts => all.len().div_ceil(ENTRIES_PER_PART) })
}

fn entry<'a>(site: &SiteContext<'a>, item: &Searchable<'a>) -> SearchEntry<'a> {
    let entry = match item {
        Searchable::Scenario(scenario, checks) => scenario_entry(scenario, *checks),
        Searchable::Row(row) => row_entry(site, row),
        Searchable::Check(check) => check_entry(site, check),
        Searchable::Statement(copies) => statement_entry(site, copies),
    };
    let state = State::OF_STATEMENTS.into_iter().find(|state| state.name() == entry.state);
    SearchEntry { label: state.map(|state| site.labels.of(state)).filter(|label| *label != entry.state), ..entry }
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

fn scenario_entry<'a>(scenario: &Scenario, checks: usize) -> SearchEntry<'a> {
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

/// Lists the statements. Revisions repeat most of each other's statements, so an older revision gets no entry for one
/// that a newer revision has on the same page and in the same state.
fn distinct_statements(site: &SiteContext) -> Vec<Copies> {
    let (trace, spec) = (site.trace, &site.trace.spec);
    let mut same_pages: IndexMap<_, Vec<PageId>, FxBuildHasher> = IndexMap::default();
    for &page in &trace.cited_pages {
        let oldest_revision = spec.sibling_revisions(spec[page].area).next().unwrap_or(spec[page].area);
        same_pages.entry((oldest_revision, path_in_revision(spec, page))).or_default().push(page);
    }
    let distinct_on = |pages: Vec<PageId>| {
        let mut copies: IndexMap<_, Copies, FxBuildHasher> = IndexMap::default();
        for each in pages.into_iter().flat_map(|page| Statement::all_on(spec, page)) {
            let key = (site.addresses.statement_anchor(each.id), trace.state_of(each.id).name(), each.text(spec));
            copies.entry(key).or_default().push(each.id);
        }
        copies.into_values().map(|mut copies| {
            copies.sort_by_key(|id| Reverse(spec[id.page].area));
            copies
        })
    };
    same_pages.into_values().flat_map(distinct_on).collect()
}

fn statement_entry<'a>(site: &SiteContext<'a>, copies: &Copies) -> SearchEntry<'a> {
    let (spec, id) = (&site.trace.spec, copies[0]);
    SearchEntry {
        title: notes::with_statement_number(spec, id, addresses::short_route(spec, id.page).to_owned()),
        state: site.trace.state_of(id).name(),
        text: spec.page(id.page).statement_text(id.index),
        href: site.addresses.sentence(spec, id).unwrap_or_default(),
        also: copies[1..].iter().filter_map(|older| spec.area_of(older.page).revision()).collect(),
        ..SearchEntry::default()
    }
}
