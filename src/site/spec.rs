//! Writes the annotated spec: a copy of each spec page with notes on its statements, and an index of those pages.

use std::fmt::Write;

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    SiteContext, html,
    listing::{Listing, ListingSection},
    map, notes, prose,
};
use crate::{
    error::Result,
    spec::{self, Area, AreaId, AreaKind, PageId, Spec, Statement, Target},
    trace::State,
};

const PAGES_PER_INDEX: usize = 300;
/// On a page with more headings than this, the outline lists only the top level and the sections with a MUST or SHOULD.
const MAX_FULL_OUTLINE: usize = 60;

pub(super) fn write_pages(site: &SiteContext) -> Result<()> {
    let (trace, spec) = (site.trace, &site.trace.spec);
    let counterparts = counterparts(spec, &trace.cited_pages);
    let notes_index = notes::NotesIndex::new(trace, &counterparts);
    let first_pages: FxHashMap<_, PageId> =
        trace.cited_pages.iter().rev().map(|&page| (spec[page].area, page)).collect();
    let implementations: Value = trace.implementations.iter().map(|each| each.name.as_str()).collect();
    trace.cited_pages.par_iter().enumerate().try_for_each(|(index, &id)| {
        let neighbour = |other: Option<usize>| {
            let page = *trace.cited_pages.get(other?).filter(|&&page| spec[page].area == spec[id].area)?;
            Some(context! { title => spec.title(page), href => site.addresses.spec_page(page.file()) })
        };
        // If a revision does not have this page, its tab leads to its first page.
        let in_revision = |area| {
            let same_page = counterparts.get(&(id, area));
            let href = site.addresses.spec_page(same_page.or(first_pages.get(&area))?.file());
            let name = Serde(spec[area].revision());
            Some(context! { name, href, is_own => area == spec[id].area, is_page_missing => same_page.is_none() })
        };
        let revisions: Vec<Value> = spec.sibling_revisions(spec[id].area).filter_map(in_revision).collect();
        let counts = trace.count_states(Statement::all_on(spec, id));
        let states = site.labels.order().iter().map(|&state| Serde((state.name(), counts.of(state))));
        let values = context! {
            title => spec.title(id),
            area => group_title(spec.area_of(id), &spec.conventions.proposal),
            live => &spec[id].url,
            revisions,
            implementations => implementations.clone(),
            share => Serde(counts.covered()),
            checked => counts.of(State::Checked),
            states => states.collect::<Value>(),
            outline => Value::from_safe_string(outline(site, id)),
            prose => Value::from_safe_string(prose::render(site, &notes_index, id)),
            previous => neighbour(index.checked_sub(1)),
            next => neighbour(Some(index + 1)),
        };
        site.write_page(site.addresses.spec_page(id.file()).unwrap_or_default(), "spec.html", values)
    })
}

/// Finds each page in the other revisions: at the same path, or else where a redirect leads to or comes from.
fn counterparts(spec: &Spec, pages: &[PageId]) -> FxHashMap<(PageId, AreaId), PageId> {
    let by_path: FxHashMap<_, PageId> =
        pages.iter().map(|&page| ((spec[page].area, path_in_revision(spec, page)), page)).collect();
    let is_on_site = |&page: &PageId| by_path.contains_key(&(spec[page].area, path_in_revision(spec, page)));
    let (mut found, mut moves) = (FxHashMap::default(), Vec::new());
    for &page in pages {
        for area in spec.sibling_revisions(spec[page].area) {
            if let Some(&same) = by_path.get(&(area, path_in_revision(spec, page))) {
                found.insert((page, area), same);
            } else if let Some(moved) = spec.in_area(&Target::of_page(spec, page), area).page.filter(is_on_site) {
                found.insert((page, area), moved);
                moves.push((page, moved));
            }
        }
    }
    for (old, new) in moves {
        found.entry((new, spec[old].area)).or_insert(old);
    }
    found
}

/// Returns a page's URL path relative to the revision or folder that holds it.
pub(super) fn path_in_revision(spec: &Spec, page: PageId) -> &str {
    let route = &spec[page].route;
    route.strip_prefix(&spec.area_of(page).route).unwrap_or(route).trim_start_matches('/')
}

fn group_title(area: &Area, proposal: &str) -> String {
    match &area.kind {
        AreaKind::Revision(name) if name.is_draft() => "The draft".to_owned(),
        AreaKind::Revision(name) => format!("Revision {name}"),
        AreaKind::Proposal(_) => format!("{proposal}s"),
        AreaKind::Document => "Documents".to_owned(),
        AreaKind::Folder => "Pages".to_owned(),
        AreaKind::Aside => "Other pages".to_owned(),
    }
}

/// Renders a page's table of contents as list items, each with how many of the section's MUSTs and SHOULDs are covered.
fn outline(site: &SiteContext, id: PageId) -> String {
    let sections = &site.trace.spec.page(id).sections;
    // A first heading that repeats the page title is left out of the outline.
    let title_sections = usize::from(prose::starts_with_title(site.trace.spec.page(id)));
    let mut html = String::new();
    for (index, section) in sections.iter().enumerate().skip(1 + title_sections) {
        let counts = site.trace.count_states(Statement::all_in(&site.trace.spec, id, index));
        let depth = std::iter::successors(Some(section.parent), |&index| Some(sections[index].parent))
            .take_while(|&index| index > title_sections)
            .count();
        if depth == 0 || counts.covered().whole > 0 || (depth == 1 && sections.len() <= MAX_FULL_OUTLINE) {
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

pub(super) fn write_index(site: &SiteContext) -> Result<()> {
    let (trace, spec) = (site.trace, &site.trace.spec);
    let line = |&page: &PageId| {
        let counts = trace.count_states(Statement::all_on(spec, page));
        context! {
            title => spec.title(page),
            path => path_in_revision(spec, page),
            href => site.addresses.spec_page(page.file()),
            share => Serde(counts.covered()),
            checked => counts.of(State::Checked),
            bar => html::statement_bar(site.labels, &counts),
        }
    };
    let groups = site.content.overview.coverage.iter().enumerate();
    let sections = groups.map(|(index, each)| {
        ListingSection::new(format!("_{}", index + 1), map::counts_view(site, index), each.group.pages.clone())
    });
    let listing = Listing::new("spec/index", PAGES_PER_INDEX, sections);
    listing.write(site, "spec-index.html", &context! {}, |pages, _| pages.iter().map(line).collect())
}
