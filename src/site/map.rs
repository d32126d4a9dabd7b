//! How much of each revision is tested: its figures, and a map in which each MUST and SHOULD is one mark.

use std::fmt::Write;

use minijinja::{Value, context, value::Serde};

use super::{Site, html, lists::List, spec::within_area};
use crate::{
    spec::{PageId, Statement},
    trace::{State, overview::GroupCoverage},
};

/// In pixels. The stylesheet gives a mark its height.
const PITCH: usize = 10;
const MARK: usize = 8;
const USUAL_LINES: usize = 4;
/// So many fit the narrowest screen.
const MOST_COLUMNS: usize = 28;
const MOST_MARKS: usize = 1_500;
const MOST_PAGES: usize = 40;

/// The figures of one revision or document, by its position in `Overview::coverage`.
pub(super) fn figures(site: &Site, at: usize) -> Value {
    let GroupCoverage { group, states, .. } = &site.content.overview.coverage[at];
    let part = |state: State| {
        let counted = site.lists.counted(List::Statements(at, Some(state)));
        (counted.number > 0).then(|| context! { state => state.name(), ..Value::from(Serde(counted)) })
    };
    context! {
        name => &group.name,
        share => Serde(states.covered()),
        href => site.lists.counted(List::Statements(at, None)).href,
        bar => html::state_bar(states),
        states => State::OF_STATEMENTS.into_iter().filter_map(part).collect::<Value>(),
    }
}

pub(super) fn with_map(site: &Site, at: usize) -> Value {
    let states_on = |&page: &PageId| {
        let counted = Statement::all_on(&site.trace.spec, page).filter(|each| each.level.needs_row());
        (page, counted.map(|each| site.trace.state_of(each.id)).collect::<Vec<_>>())
    };
    let pages = site.content.overview.coverage[at].group.pages.iter().map(states_on);
    let pages: Vec<_> = pages.filter(|(_, states)| !states.is_empty()).collect();
    let mut marks = 0;
    let fits = |(_, states): &&(PageId, Vec<State>)| {
        marks += states.len();
        marks <= MOST_MARKS
    };
    let spec = &site.trace.spec;
    let title = |own: PageId| {
        let is_shared = pages.iter().any(|&(other, _)| other != own && spec.title(other) == spec.title(own));
        Some(within_area(spec, own)).filter(|path| is_shared && !path.is_empty()).unwrap_or(spec.title(own))
    };
    let tile = |(page, states): &(PageId, Vec<State>)| {
        context! {
            title => title(*page),
            href => site.addresses.spec_page(page.file()),
            marks => Value::from_safe_string(marks_of(states)),
        }
    };
    let tiles: Vec<Value> = pages.iter().take(MOST_PAGES).take_while(fits).map(tile).collect();
    context! { more_pages => pages.len() - tiles.len(), tiles, ..figures(site, at) }
}

/// In the order of the page, down each column.
fn marks_of(states: &[State]) -> String {
    let lines = states.len().div_ceil(MOST_COLUMNS).max(USUAL_LINES);
    let (width, height) = (states.len().div_ceil(lines) * PITCH, lines * PITCH);
    let mut svg = format!(r#"<svg width="{width}" height="{height}" role="img"><title>"#);
    let (mut paths, mut parts) = (String::new(), Vec::new());
    for state in State::OF_STATEMENTS.into_iter().filter(|state| states.contains(state)) {
        let places = || (0..states.len()).filter(|&at| states[at] == state);
        parts.push(format!("{} {}", places().count(), state.name()));
        let _ = write!(paths, r#"<path class="{}" d=""#, state.name());
        for at in places() {
            let _ = write!(paths, "M{} {}h{MARK}", at / lines * PITCH, at % lines * PITCH + PITCH / 2);
        }
        paths.push_str(r#""/>"#);
    }
    svg.extend([&parts.join(", "), "</title>", &paths, "</svg>"]);
    svg
}
