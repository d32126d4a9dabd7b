//! The mark on each statement of the annotated spec, and the note beside it.
//!
//! A spec has thousands of these, so they are written here and not in a template.

use std::fmt::Write;

use super::{Site, html, html::escape};
use crate::{
    edit::draft,
    results::Verdict,
    spec::Statement,
    text,
    trace::{Trace, TracedRow, coverage::State},
};

const MOST_ROWS: usize = 8;
const MOST_NAMES: usize = 5;
const REASON_CHARS: usize = 110;

/// The state, except that a MAY without a row lacks nothing.
pub(super) fn state_class(trace: &Trace, statement: Statement) -> &'static str {
    match trace.state_of(statement.id) {
        State::Uncovered if !statement.level.needs_row() => "optional",
        state => state.name(),
    }
}

pub(super) fn has_note(site: &Site, statement: Statement) -> bool {
    state_class(site.trace, statement) != "optional"
}

fn anchor<'a>(site: &'a Site, statement: Statement) -> &'a str {
    site.addresses.statement_anchor(statement.id).unwrap_or_default()
}

pub(super) fn open_mark(site: &Site, statement: Statement, html: &mut String) {
    html.extend([
        "<span class=\"statement ",
        state_class(site.trace, statement),
        "\" id=\"",
        anchor(site, statement),
        "\">",
    ]);
}

/// Where a paragraph has several notes, a number ties each to its sentence.
pub(super) fn close_mark(noted: &[Statement], statement: Statement, html: &mut String) {
    html.push_str("</span>");
    if let Some(at) = noted.binary_search_by_key(&statement.id, |other| other.id).ok().filter(|_| noted.len() > 1) {
        let _ = write!(html, "<sup class=\"tie\">{}</sup>", at + 1);
    }
}

pub(super) fn write(site: &Site, noted: &[Statement], html: &mut String) {
    html.push_str("<div class=\"notes\">");
    for (at, &statement) in noted.iter().enumerate() {
        let state = site.trace.state_of(statement.id);
        html.extend([
            "<div class=\"note ",
            state.name(),
            "\"><a class=\"permalink\" href=\"#",
            anchor(site, statement),
            "\">",
        ]);
        if noted.len() > 1 {
            let _ = write!(html, "<span class=\"tie\">{}</span>", at + 1);
        }
        html.extend([statement.level.name(), "</a> "]);
        if state == State::Uncovered {
            html.push_str("<details><summary>no row</summary><pre>");
            escape(&draft::loose_rows(&site.trace.spec, &[statement.id], &Default::default())[0], html);
            html.push_str("</pre></details>");
        } else {
            html.extend(["<span class=\"state ", state.name(), "\">", state.name(), "</span>"]);
            let rows = site.trace.rows_on(statement.id);
            rows.clone().take(MOST_ROWS).for_each(|row| write_row(site, row, html));
            if let Some(more) = rows.count().checked_sub(MOST_ROWS).filter(|&more| more > 0) {
                let _ = write!(html, "<p>and {}</p>", text::count(more, "more row"));
            }
        }
        html.push_str("</div>");
    }
    html.push_str("</div>");
}

fn write_row(site: &Site, row: TracedRow, html: &mut String) {
    html.extend(["<p><a href=\"../", &site.addresses.row(row.id), "\">"]);
    escape(&row.check().map_or_else(|| row.file.subject.to_string(), ToString::to_string), html);
    html.push_str("</a>");
    if let Some(remark) = row
        .trouble()
        .filter(|_| row.is_in_doubt())
        .or_else(|| row.row.reason().map(|reason| text::shorten(reason, REASON_CHARS)))
    {
        html.push_str(": ");
        escape(&remark, html);
    }
    html.push_str("</p>");

    let implementations = &site.trace.implementations;
    for verdict in [Verdict::Fail, Verdict::Warn, Verdict::Pass, Verdict::Untestable, Verdict::Skip]
        .into_iter()
        .filter(|_| row.check().is_some())
    {
        let names: Vec<&str> =
            implementations.iter().filter(|each| row.verdict(each) == verdict).map(|each| each.name.as_str()).collect();
        if !names.is_empty() {
            let class = html::verdict_class(verdict, row.is_in_doubt());
            html.extend(["<p class=\"who\"><span class=\"verdict ", class, "\">", verdict.name(), "</span> "]);
            let is_all = names.len() > 2 && names.len() == implementations.len();
            escape(
                &if is_all { format!("all {} implementations", names.len()) } else { text::list(&names, MOST_NAMES) },
                html,
            );
            html.push_str("</p>");
        }
    }
}
