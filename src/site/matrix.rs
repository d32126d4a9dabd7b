//! Writes the matrix, which has a line for each check and a column for each implementation. Each grouping (by SEP or by
//! scenario) of each revision gets its own page.

use std::fmt::Write;

use minijinja::{Value, context};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    SiteContext,
    addresses::UniqueNames,
    data,
    html::{self, escape},
    listing::{Listing, ListingPage, ListingSection},
    marks::{self, VerdictLabel},
};
use crate::{
    error::Result,
    trace::{
        overview::{Matrix, MatrixGroup, MatrixLine},
        proof::Proof,
    },
};

/// Every page has all implementations. The more cells its lines have, the fewer lines fit on it.
const CELLS_PER_PAGE: usize = 6_000;
const MIN_LINES: usize = 20;
const MAX_LINES: usize = 1_000;
/// With more implementations than this, a cell has only a sign, and neighbours without a result share one cell.
const MAX_COLUMNS_WITH_WORDS: usize = 9;
/// The most columns that HTML lets one cell span.
const MAX_SPAN: usize = 1_000;

/// A line of the matrix, and whether it is the first for its check. Later lines do not repeat what the first one says.
type ShownLine<'a> = (&'a MatrixLine<'a>, bool);

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let mut names = UniqueNames::default();
    let mut name = |matrix: &Matrix| {
        let grouping = if matrix.is_by_scenario { "scenarios" } else { "" };
        names.add(&format!("matrix {grouping} {}", matrix.revision.map_or("", |revision| revision)))
    };
    let views: Vec<(&Matrix, String)> = site.content.matrices.iter().map(|matrix| (matrix, name(matrix))).collect();
    let columns: Value = site
        .implementation_pages
        .iter()
        .map(|each| context! { name => &each.implementation.name, href => &each.href })
        .collect();
    views.par_iter().try_for_each(|(matrix, stem)| {
        let link = |(other, name): &(&Matrix, String)| {
            let (revision, is_by_scenario) = (other.revision.map(ToString::to_string), other.is_by_scenario);
            context! { href => format!("{name}.html"), is_own => name == stem, is_by_scenario, revision }
        };
        let groupings = views.iter().filter(|(other, _)| other.revision == matrix.revision);
        let revisions = views.iter().filter(|(other, _)| other.is_by_scenario == matrix.is_by_scenario);
        let (listing, checks) = listing(site, matrix, stem);
        let shared = context! {
            columns => columns.clone(),
            is_wide => is_wide(site),
            groupings => groupings.map(link).collect::<Value>(),
            revisions => revisions.map(link).collect::<Value>(),
            is_by_scenario => matrix.is_by_scenario,
            checks,
            stem,
        };
        let is_split = listing.pages().len() > 1;
        listing.pages().try_for_each(|page| {
            let lines = table_bodies(site, matrix, &page);
            // A filter loads the lines of the other pages, so that it finds every match.
            if is_split {
                data::write_part(site, &format!("matrix/{stem}"), page.index, &lines)?;
            }
            let values = context! { lines => Value::from_safe_string(lines), pager => page.pager, ..shared.clone() };
            site.write_page(&page.path, "matrix.html", values)
        })
    })
}

fn is_wide(site: &SiteContext) -> bool {
    site.trace.implementations.len() > MAX_COLUMNS_WITH_WORDS
}

/// Splits a matrix into pages, and counts its distinct checks.
fn listing<'a>(site: &SiteContext, matrix: &'a Matrix<'a>, stem: &str) -> (Listing<ShownLine<'a>>, usize) {
    let mut seen = FxHashSet::default();
    let mut sections = Vec::new();
    for (group, lines) in &matrix.groups {
        let lines = lines.iter().map(|line| (line, seen.insert(&line.check.id)));
        sections.push(ListingSection::new("", Value::from(heading(site, *group)), lines));
    }
    let weight = |(line, _): &ShownLine| {
        let cells = if is_wide(site) { line.cells.len() } else { site.trace.implementations.len() };
        (cells + 1).clamp(CELLS_PER_PAGE / MAX_LINES, CELLS_PER_PAGE / MIN_LINES)
    };
    (Listing::by_weight(stem, CELLS_PER_PAGE, sections, weight), seen.len())
}

/// Renders the heading of a group of lines.
fn heading(site: &SiteContext, group: MatrixGroup) -> String {
    let mut html = String::new();
    let name = match group {
        MatrixGroup::File(file) => {
            let subject = &site.trace[file].written.subject;
            html::link(&site.addresses.subject(file), &subject.to_string(), &mut html);
            escape(&format!(" {}", site.trace.title_of(subject).unwrap_or_default()), &mut html);
            return html;
        }
        MatrixGroup::WithoutRow => {
            html::link("undeclared.html", "Checks without a row", &mut html);
            return html;
        }
        MatrixGroup::Scenario(scenario) => &scenario.to_string(),
        MatrixGroup::Citations => "Tests that cite the spec",
        MatrixGroup::UnitTestsOnly => "Only in unit tests",
        MatrixGroup::NoScenario => "Not seen in any scenario",
    };
    html.push_str("<b>");
    escape(name, &mut html);
    html + "</b>"
}

/// Renders a `<tbody>` for each group on a page. A matrix has thousands of cells, and a template would be too slow.
fn table_bodies(site: &SiteContext, matrix: &Matrix, page: &ListingPage<ShownLine>) -> String {
    let mut html = String::new();
    let columns = site.trace.implementations.len() + 1;
    for (section, lines) in &page.sections {
        let heading = &section.heading;
        let _ = write!(
            html,
            r#"<tbody><tr class="group"><th scope="rowgroup" colspan="{columns}"><div>{heading}</div></th></tr>"#
        );
        lines.iter().for_each(|&line| write_line(site, matrix, line, &mut html));
        html.push_str("</tbody>\n");
    }
    html
}

fn write_line(site: &SiteContext, matrix: &Matrix, (line, is_first): ShownLine, html: &mut String) {
    let &MatrixLine { check, row, ref cells } = line;
    let level = row.map_or(check.level, |row| row.level).map_or("", |level| level.name());
    html.extend(["<tr data-level=\"", level]);
    if is_first && !matrix.is_by_scenario && !check.scenarios.is_empty() {
        html.push_str("\" data-scenarios=\"");
        escape(&check.scenario_names().join("\n"), html);
    }
    html.push_str("\"><th scope=\"row\">");
    html::link(row.map_or_else(|| site.addresses.check(check), |row| site.addresses.row(row.id)), &check.id, html);
    if !level.is_empty() {
        html.extend([" <span class=\"tag\">", level, "</span>"]);
    }
    // A check that has never run has only `missing` cells, which say enough.
    // A project of citations seldom has controls, so "unproven" would be on every line.
    let is_plain_test = site.trace.is_of_citations() && check.proof == Proof::Unproven;
    if !check.scenarios.is_empty() && !is_plain_test {
        marks::write_proof_tag(check, html);
    }
    if is_first || row.is_some() {
        html.push_str("<p>");
        match row.or_else(|| site.trace.rows_declaring(check).next()) {
            Some(row) => escape(&row.text.replace('`', ""), html),
            None => escape(check.description().unwrap_or_default(), html),
        }
        html.push_str("</p>");
    }
    if is_first {
        marks::write_proof_run(check, html);
    }
    html.push_str("</th>");
    let max_span = if is_wide(site) { MAX_SPAN } else { 1 };
    for &(ref result, columns) in cells {
        for written in (0..columns).step_by(max_span) {
            VerdictLabel::of(result).write_cell(max_span.min(columns - written), html);
        }
    }
    html.push_str("</tr>");
}
