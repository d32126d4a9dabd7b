//! The annotated spec: a page for each of its pages, and their index.

use std::fmt::Write;

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    Site, html,
    listing::{Listing, Section},
    map, notes, prose,
};
use crate::{
    error::Result,
    spec::{self, Area, AreaKind, PageId, Spec, Statement},
    trace::State,
};

const PAGES_TO_AN_INDEX: usize = 300;
/// Past this many headings, the outline keeps to the top level and the sections that hold a rule.
const LONGEST_OUTLINE: usize = 60;

pub(super) fn write_pages(site: &Site) -> Result<()> {
    let (trace, spec) = (site.trace, &site.trace.spec);
    let shared = notes::Shared::new(trace);
    let by_place: FxHashMap<_, PageId> =
        trace.cited_pages.iter().map(|&page| ((spec[page].area, within_area(spec, page)), page)).collect();
    let firsts: FxHashMap<_, PageId> = trace.cited_pages.iter().rev().map(|&page| (spec[page].area, page)).collect();
    let implementations: Value = trace.implementations.iter().map(|each| each.name.as_str()).collect();
    trace.cited_pages.par_iter().enumerate().try_for_each(|(at, &id)| {
        let beside = |other: Option<usize>| {
            let page = *trace.cited_pages.get(other?).filter(|&&page| spec[page].area == spec[id].area)?;
            Some(context! { title => spec.title(page), href => site.addresses.spec_page(page.file()) })
        };
        // A revision that lacks the page is entered at its start.
        let in_revision = |area| {
            let same = by_place.get(&(area, within_area(spec, id)));
            let href = site.addresses.spec_page(same.or(firsts.get(&area))?.file());
            let name = Serde(spec[area].revision());
            Some(context! { name, href, is_own => area == spec[id].area, lacks_page => same.is_none() })
        };
        let revisions: Vec<Value> = spec.revisions_beside(spec[id].area).filter_map(in_revision).collect();
        let counts = trace.count_states(Statement::all_on(spec, id));
        let states = trace.states_of_statements().map(|state| Serde((state.name(), counts.of(state))));
        let values = context! {
            title => spec.title(id),
            area => area_name(spec.area_of(id), &spec.conventions.proposal),
            live => &spec[id].url,
            revisions,
            implementations => implementations.clone(),
            share => Serde(counts.covered()),
            states => states.collect::<Value>(),
            outline => Value::from_safe_string(outline(site, id)),
            prose => Value::from_safe_string(prose::render(site, &shared, id)),
            previous => beside(at.checked_sub(1)),
            next => beside(Some(at + 1)),
        };
        site.page(site.addresses.spec_page(id.file()).unwrap_or_default(), "spec.html", values)
    })
}

pub(super) fn within_area(spec: &Spec, page: PageId) -> &str {
    let route = &spec[page].route;
    route.strip_prefix(&spec.area_of(page).route).unwrap_or(route).trim_start_matches('/')
}

fn area_name(area: &Area, proposal: &str) -> String {
    match &area.kind {
        AreaKind::Revision(name) if name.is_draft() => "The draft".to_owned(),
        AreaKind::Revision(name) => format!("Revision {name}"),
        AreaKind::Proposal(_) => format!("{proposal}s"),
        AreaKind::Document => "Documents".to_owned(),
        AreaKind::Folder => "Pages".to_owned(),
        AreaKind::Aside => "Other pages".to_owned(),
    }
}

fn outline(site: &Site, id: PageId) -> String {
    let sections = &site.trace.spec.page(id).sections;
    // A first heading that is the page's title is no level of the outline.
    let title = usize::from(prose::starts_with_title(site.trace.spec.page(id)));
    let mut html = String::new();
    for (at, section) in sections.iter().enumerate().skip(1 + title) {
        let counts = site.trace.count_states(Statement::all_in(&site.trace.spec, id, at));
        let depth = std::iter::successors(Some(section.parent), |&at| Some(sections[at].parent))
            .take_while(|&at| at > title)
            .count();
        if depth == 0 || counts.covered().whole > 0 || (depth == 1 && sections.len() <= LONGEST_OUTLINE) {
            let _ = write!(html, "<li class=\"depth-{}\"><a href=\"", depth.min(2));
            html::escape(&spec::with_anchor("", section.anchor.as_deref()), &mut html);
            html.push_str("\">");
            html::escape(&section.title, &mut html);
            html.push_str("</a>");
            if counts.covered().whole > 0 {
                let _ = write!(html, "<span>{}/{}</span>", counts.covered().part, counts.covered().whole);
            }
            html.push_str("</li>");
        }
    }
    html
}

pub(super) fn write_index(site: &Site) -> Result<()> {
    let (trace, spec) = (site.trace, &site.trace.spec);
    let line = |&page: &PageId| {
        let counts = trace.count_states(Statement::all_on(spec, page));
        context! {
            title => spec.title(page),
            path => within_area(spec, page),
            href => site.addresses.spec_page(page.file()),
            share => Serde(counts.covered()),
            checked => counts.of(State::Checked),
            bar => html::state_bar(&counts),
        }
    };
    let groups = site.content.overview.coverage.iter().enumerate();
    let sections =
        groups.map(|(at, each)| Section::new(format!("_{}", at + 1), map::figures(site, at), each.group.pages.clone()));
    let listing = Listing::new("spec/index", PAGES_TO_AN_INDEX, sections);
    listing.write(site, "spec-index.html", &context! {}, |pages, _| pages.iter().map(line).collect())
}
