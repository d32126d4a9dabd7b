//! Shows how much of each revision is tested: its counts by state, and a map with a small square for each MUST and
//! SHOULD.

use std::fmt::Write;

use minijinja::{Value, context, value::Serde};

use super::{SiteContext, html, lists::ListKind, spec::path_in_revision};
use crate::{
    spec::{PageId, Statement},
    trace::{State, coverage::StateLabels, overview::GroupCoverage},
};

/// The distance from one square to the next, in pixels.
const SQUARE_PITCH: usize = 10;
/// A square's width in pixels. The stylesheet sets its height.
const SQUARE_WIDTH: usize = 8;
const MIN_LINES: usize = 4;
/// This many columns of squares fit the narrowest screen.
const MAX_COLUMNS: usize = 28;
const MAX_SQUARES: usize = 1_500;
const MAX_PAGES: usize = 40;

/// Returns the counts by state of the revision or document at `index` in `Overview::coverage`.
pub(super) fn counts_view(site: &SiteContext, index: usize) -> Value {
    let GroupCoverage { group, states, .. } = &site.content.overview.coverage[index];
    let part = |state: State| {
        let counted = site.lists.linked_count(ListKind::Statements(index, Some(state)));
        Some(context! { state => state.name(), number => counted.number, href => counted.href? })
    };
    context! {
        name => &group.name,
        share => Serde(states.covered()),
        checked => Serde(states.checked()),
        checked_href => site.lists.linked_count(ListKind::Statements(index, Some(State::Checked))).href,
        href => site.lists.linked_count(ListKind::Statements(index, None)).href,
        bar => html::statement_bar(site.labels, states),
        states => site.labels.order().iter().copied().filter_map(part).collect::<Value>(),
    }
}

/// Returns the values of `counts_view` together with the map, which has a tile of squares for each page.
pub(super) fn map_view(site: &SiteContext, index: usize) -> Value {
    let spec = &site.trace.spec;
    let mut pages: Vec<(PageId, Vec<State>)> = Vec::new();
    for &page in &site.content.overview.coverage[index].group.pages {
        let statements = Statement::all_on(spec, page).filter(|each| each.level.needs_row());
        let states: Vec<State> = statements.map(|each| site.trace.state_of(each.id)).collect();
        if !states.is_empty() {
            pages.push((page, states));
        }
    }
    let (mut tiles, mut squares) = (Vec::new(), 0);
    for &(page, ref states) in pages.iter().take(MAX_PAGES) {
        squares += states.len();
        if squares > MAX_SQUARES {
            break;
        }
        let (title, path) = (spec.title(page), path_in_revision(spec, page));
        let is_title_ambiguous = pages.iter().any(|&(other, _)| other != page && spec.title(other) == title);
        tiles.push(context! {
            title => if is_title_ambiguous && !path.is_empty() { path } else { title },
            href => site.addresses.spec_page(page.file()),
            marks => Value::from_safe_string(squares_svg(site.labels, states)),
        });
    }
    context! { more_pages => pages.len() - tiles.len(), tiles, ..counts_view(site, index) }
}

/// Draws a square for each state. The squares fill each column from the top, in page order.
fn squares_svg(labels: StateLabels, states: &[State]) -> String {
    let lines = states.len().div_ceil(MAX_COLUMNS).max(MIN_LINES);
    let (width, height) = (states.len().div_ceil(lines) * SQUARE_PITCH, lines * SQUARE_PITCH);
    let mut svg = format!(r#"<svg width="{width}" height="{height}" role="img"><title>"#);
    let (mut paths, mut parts) = (String::new(), Vec::new());
    for &state in labels.order().iter().filter(|state| states.contains(state)) {
        let places = || (0..states.len()).filter(|&index| states[index] == state);
        parts.push(format!("{} {}", places().count(), labels.of(state)));
        let _ = write!(paths, r#"<path class="{}" d=""#, state.name());
        for index in places() {
            let _ = write!(
                paths,
                "M{} {}h{SQUARE_WIDTH}",
                index / lines * SQUARE_PITCH,
                index % lines * SQUARE_PITCH + SQUARE_PITCH / 2
            );
        }
        paths.push_str(r#""/>"#);
    }
    svg.extend([&parts.join(", "), "</title>", &paths, "</svg>"]);
    svg
}
