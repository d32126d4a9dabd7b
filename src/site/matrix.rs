//! Writes the matrix, which has a line for each check and a column for each implementation. Each grouping (by SEP or by
//! scenario) of each revision gets its own page.

use minijinja::{Value, context};
use rayon::prelude::*;

use super::{
    SiteContext,
    addresses::UniqueNames,
    html::{self, escape},
    listing::{Listing, ListingSection},
    marks::{self, VerdictLabel},
};
use crate::{
    error::Result,
    trace::overview::{Matrix, MatrixGroup, MatrixLine},
};

/// Every page has all implementations, so that the filters see all of them. The more there are, the fewer lines fit on
/// a page.
const CELLS_PER_PAGE: usize = 6_000;
const MIN_LINES: usize = 20;
const MAX_LINES: usize = 1_000;

pub(super) fn write(site: &SiteContext) -> Result<()> {
    let mut names = UniqueNames::default();
    let mut name = |matrix: &Matrix| {
        let grouping = if matrix.is_by_scenario { "scenarios" } else { "" };
        names.add(&format!("matrix {grouping} {}", matrix.revision.map_or("", |revision| revision)))
    };
    let views: Vec<(&Matrix, String)> = site.content.matrices.iter().map(|matrix| (matrix, name(matrix))).collect();
    let lines_per_page = (CELLS_PER_PAGE / (site.trace.implementations.len() + 1)).clamp(MIN_LINES, MAX_LINES);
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
        let shared = context! {
            columns => columns.clone(),
            groupings => groupings.map(link).collect::<Value>(),
            revisions => revisions.map(link).collect::<Value>(),
        };
        let sections =
            matrix.groups.iter().map(|(group, lines)| ListingSection::new("", heading_view(site, *group), lines));
        Listing::new(stem, lines_per_page, sections).write(site, "matrix.html", &shared, |lines, _| {
            let mut html = String::new();
            lines.iter().for_each(|line| write_line(site, line, &mut html));
            Value::from_safe_string(html)
        })
    })
}

fn heading_view(site: &SiteContext, group: MatrixGroup) -> Value {
    match group {
        MatrixGroup::File(file) => {
            let (subject, href) = (&site.trace[file].written.subject, site.addresses.subject(file));
            context! { name => subject.to_string(), title => site.trace.title_of(subject), href }
        }
        MatrixGroup::Citations => context! { name => "Tests that cite the spec" },
        MatrixGroup::WithoutRow => context! { name => "Checks without a row", href => "undeclared.html" },
        MatrixGroup::Scenario(scenario) => context! { name => scenario.to_string() },
        MatrixGroup::UnitTestsOnly => context! { name => "Only in unit tests" },
        MatrixGroup::NoScenario => context! { name => "Not seen in any scenario" },
    }
}

/// Appends one table row to `html`. A matrix has thousands of cells, and a template would be too slow for them.
fn write_line(site: &SiteContext, &MatrixLine { check, row, ref cells }: &MatrixLine, html: &mut String) {
    let level = row.map_or(check.level, |row| row.level).map_or("", |level| level.name());
    html.extend(["<tr data-level=\"", level, "\"><th scope=\"row\">"]);
    html::link(row.map_or_else(|| site.addresses.check(check), |row| site.addresses.row(row.id)), &check.id, html);
    if !level.is_empty() {
        html.extend([" <span class=\"tag\">", level, "</span>"]);
    }
    // A check that has never run has only `missing` cells, which say enough.
    if !check.scenarios.is_empty() {
        marks::write_proof(check, html);
    }
    html.push_str("<p>");
    match row.or_else(|| site.trace.rows_declaring(check).next()) {
        Some(row) => escape(&row.text.replace('`', ""), html),
        None => escape(check.description().unwrap_or_default(), html),
    }
    html.push_str("</p></th>");
    for result in cells {
        html.extend(["<td class=\"", marks::class(result.mark()), "\">"]);
        VerdictLabel::of(result).write(html);
        html.push_str("</td>");
    }
    html.push_str("</tr>");
}
