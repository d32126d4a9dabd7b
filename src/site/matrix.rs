//! Every id by implementations: who passes what? There is a view for each grouping and each revision.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::{Value, context};
use rayon::prelude::*;

use super::{
    Site,
    addresses::Names,
    html::{self, escape},
    listing::{Listing, Section},
    marks::Mark,
};
use crate::{
    error::Result,
    results::{Leg, Scenario},
    revision::Revision,
    trace::{Check, TracedRow, scope::Scope},
};

/// A page has every implementation, so that a filter sees them all. With many, it has fewer rows.
const CELLS_TO_A_PAGE: usize = 6_000;
const ROWS_TO_A_PAGE: std::ops::RangeInclusive<usize> = 20..=1_000;

#[derive(Clone, Copy, PartialEq)]
struct View<'a> {
    is_by_scenario: bool,
    revision: Option<&'a Revision>,
}

/// A check, and the scenario that it stands under.
type Line<'a> = (Check<'a>, Option<&'a Scenario>);

pub(super) fn write(site: &Site) -> Result<()> {
    let trace = site.trace;
    let of_runs =
        trace.implementations.iter().flat_map(|each| each.trials.keys()).filter_map(|each| each.revision.as_ref());
    let revisions: BTreeSet<&Revision> = trace.sets.iter().map(|set| &set.revision).chain(of_runs).collect();
    let revisions = || std::iter::once(None).chain(revisions.iter().rev().copied().map(Some));
    let mut names = Names::default();
    let mut named = |view: View| {
        let grouping = if view.is_by_scenario { "scenarios" } else { "" };
        names.take(&format!("matrix {grouping} {}", view.revision.map_or("", |revision| revision)))
    };
    let views = [false, true].map(|is_by_scenario| revisions().map(move |revision| View { is_by_scenario, revision }));
    let views: Vec<(View, String)> = views.into_iter().flatten().map(|view| (view, named(view))).collect();

    let size =
        (CELLS_TO_A_PAGE / (trace.implementations.len() + 1)).clamp(*ROWS_TO_A_PAGE.start(), *ROWS_TO_A_PAGE.end());
    let columns: Value =
        site.reports.iter().map(|each| context! { name => &each.implementation.name, href => &each.href }).collect();
    views.par_iter().try_for_each(|(view, stem)| {
        let link = |(other, stem): &(View, String)| {
            let revision = other.revision.map(ToString::to_string);
            context! { href => format!("{stem}.html"), is_own => other == view, is_by_scenario => other.is_by_scenario, revision }
        };
        let shared = context! {
            columns => columns.clone(),
            groupings => views.iter().filter(|(other, _)| other.revision == view.revision).map(link).collect::<Value>(),
            revisions => views.iter().filter(|(other, _)| other.is_by_scenario == view.is_by_scenario).map(link).collect::<Value>(),
        };
        let scope = Scope { revision: view.revision, scenario: None };
        let sections = if view.is_by_scenario { by_scenario(site, scope) } else { by_subject(site, scope) };
        Listing::new(stem, size, sections).write(site, "matrix.html", &shared, |lines, _| {
            let mut html = String::new();
            lines.iter().for_each(|&(check, scenario)| write_line(site, check, Scope { scenario, ..scope }, &mut html));
            Value::from_safe_string(html)
        })
    })
}

fn scenarios<'a>(check: Check<'a>, scope: Scope<'a>) -> impl Iterator<Item = &'a Scenario> {
    let claiming =
        check.trace.implementations.iter().filter(move |each| scope.revision.is_none_or(|own| each.claims.has(own)));
    claiming.flat_map(move |each| check.runs_in(scope, each)).map(|runs| &runs.trial.scenario)
}

/// Each of its rows, as it stands in the revision.
fn seen_in<'a>(check: Check<'a>, revision: &'a Revision) -> impl Iterator<Item = TracedRow<'a>> {
    check.rows().flat_map(|row| row.echoes().chain([row])).filter(move |row| row.revision() == Some(revision))
}

fn belongs(check: Check, scope: Scope) -> bool {
    scope
        .revision
        .is_none_or(|revision| scenarios(check, scope).next().is_some() || seen_in(check, revision).next().is_some())
}

fn by_subject<'a>(site: &Site<'a>, scope: Scope<'a>) -> Vec<Section<Line<'a>>> {
    let trace = site.trace;
    let line = |check: Check<'a>| belongs(check, scope).then_some((check, None));
    let of_file = |file| {
        let subject = &trace[file].subject;
        let head = context! { name => subject.to_string(), title => trace.title_of(subject), href => site.addresses.subject(file) };
        Section::new("", head, trace.rows_of(file).filter_map(TracedRow::as_check).filter_map(line))
    };
    let head = context! { name => "Without a row", href => "undeclared.html" };
    trace.files().map(of_file).chain([Section::new("", head, trace.undeclared_checks().filter_map(line))]).collect()
}

fn by_scenario<'a>(site: &Site<'a>, scope: Scope<'a>) -> Vec<Section<Line<'a>>> {
    let mut groups: BTreeMap<&Scenario, Vec<Line>> = BTreeMap::new();
    let (mut tested, mut unrun) = (Vec::new(), Vec::new());
    for check in site.trace.checks().filter(|&check| belongs(check, scope)) {
        let own: BTreeSet<&Scenario> = scenarios(check, scope).collect();
        let of_harness: Vec<_> = own.iter().copied().filter(|each| each.leg != Leg::Test).collect();
        of_harness.iter().for_each(|&each| groups.entry(each).or_default().push((check, Some(each))));
        if of_harness.is_empty() {
            if own.is_empty() { &mut unrun } else { &mut tested }.push((check, None));
        }
    }
    let named = groups.into_iter().map(|(scenario, lines)| (scenario.to_string(), lines));
    let others = [("In unit tests alone".to_owned(), tested), ("In no scenario".to_owned(), unrun)];
    named.chain(others).map(|(name, lines)| Section::new("", context! { name }, lines)).collect()
}

/// A matrix has thousands of cells, so they are written here and not in a template.
fn write_line(site: &Site, check: Check, scope: Scope, html: &mut String) {
    let level = check.level().map_or("", |level| level.name());
    html.extend(["<tr data-level=\"", level, "\"><th scope=\"row\">"]);
    html::link(site.addresses.check(check), check.id, html);
    if !level.is_empty() {
        html.extend([" <span class=\"tag\">", level, "</span>"]);
    }
    html.push_str("<p>");
    let text = check.rows().next().map(|row| row.text().replace('`', ""));
    escape(&text.or_else(|| check.description()).unwrap_or_default(), html);
    html.push_str("</p></th>");
    let mut seen = scope.revision.into_iter().flat_map(|revision| seen_in(check, revision)).peekable();
    let is_in_doubt = if seen.peek().is_some() { seen.any(TracedRow::is_in_doubt) } else { check.doubt().is_some() };
    for each in &site.trace.implementations {
        let mark = Mark::new(check, each, scope, is_in_doubt);
        html.extend(["<td class=\"", mark.tone.class(), "\">"]);
        mark.write(html);
        html.push_str("</td>");
    }
    html.push_str("</tr>");
}
