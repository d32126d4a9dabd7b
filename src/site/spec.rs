//! The annotated spec: a page for each of its pages, and their index.

use std::fmt::Write;

use minijinja::{Value, context, value::Serde};
use rayon::prelude::*;

use super::{Site, html, pager::Paged, prose};
use crate::{
    error::Result,
    report::coverage::with_row,
    spec::{self, Area, AreaKind, PageId, Statement},
    trace::coverage::{State, Tally},
};

const PAGES_TO_AN_INDEX: usize = 300;
/// Past this many headings, the outline keeps to the top level and the sections that hold a rule.
const LONGEST_OUTLINE: usize = 60;

pub(super) fn write_pages(site: &Site) -> Result<()> {
    let (trace, spec) = (site.trace, &site.trace.spec);
    trace.cited_pages.par_iter().enumerate().try_for_each(|(at, &id)| {
        let beside = |other: Option<usize>| {
            let page =
                *trace.cited_pages.get(other?).filter(|&&page| spec[page].area == spec[id].area)?;
            Some(context! { title => spec.title(page), href => site.addresses.spec_page(page.file()) })
        };
        let tally = trace.tally(Statement::all_on(spec, id));
        let values = context! {
            title => spec.title(id),
            area => area_name(spec.area_of(id), &spec.conventions.proposal),
            live => &spec[id].url,
            share => Serde(with_row(&tally)),
            states => trace.states_of_statements().map(|state| Serde((state.name(), tally.of(state)))).collect::<Value>(),
            outline => Value::from_safe_string(outline(site, id)),
            prose => Value::from_safe_string(prose::render(site, id)),
            previous => beside(at.checked_sub(1)),
            next => beside(Some(at + 1)),
        };
        site.page(site.addresses.spec_page(id.file()).unwrap_or_default(), "spec.html", values)
    })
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
        let tally = site.trace.tally(Statement::all_in(&site.trace.spec, id, at));
        let depth = std::iter::successors(Some(section.parent), |&at| Some(sections[at].parent))
            .take_while(|&at| at > title)
            .count();
        if depth == 0 || tally.total() > 0 || (depth == 1 && sections.len() <= LONGEST_OUTLINE) {
            let _ = write!(html, "<li class=\"depth-{}\"><a href=\"", depth.min(2));
            html::escape(&spec::with_anchor("", section.anchor.as_deref()), &mut html);
            html.push_str("\">");
            html::escape(&section.title, &mut html);
            html.push_str("</a>");
            if tally.total() > 0 {
                let _ = write!(html, "<span>{}/{}</span>", tally.with_row(), tally.total());
            }
            html.push_str("</li>");
        }
    }
    html
}

pub(super) fn write_index(site: &Site) -> Result<()> {
    let (trace, spec) = (site.trace, &site.trace.spec);
    let mut pages = trace.cited_pages.clone();
    // The newest revision comes first.
    pages.sort_by_key(|&page| std::cmp::Reverse(spec.area_of(page).revision().map(|_| spec[page].area)));
    let figures = |tally: Tally| context! { share => Serde(with_row(&tally)), checked => tally.of(State::Checked), bar => Value::from_safe_string(html::state_bar(&tally)) };
    let line = |&page: &PageId| {
        let route = &spec[page].route;
        let path = route.strip_prefix(&spec.area_of(page).route).unwrap_or(route).trim_start_matches('/');
        context! { title => spec.title(page), path, href => site.addresses.spec_page(page.file()), ..figures(trace.tally(Statement::all_on(spec, page))) }
    };
    let name = |page: &PageId| area_name(spec.area_of(*page), &spec.conventions.proposal);
    let group = |pages: &[PageId]| {
        context! { name => name(&pages[0]), pages => pages.iter().map(line).collect::<Value>(), ..figures(trace.tally(trace.statements_on(pages))) }
    };
    Paged { stem: "spec/index", template: "spec-index.html", items: &pages, size: PAGES_TO_AN_INDEX }.write(site, |pages| {
        context! { share => Serde(site.content.figures.coverage.first().map(|(_, tally)| with_row(tally))), groups => pages.chunk_by(|a, b| name(a) == name(b)).map(group).collect::<Value>() }
    })
}
