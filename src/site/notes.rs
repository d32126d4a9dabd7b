//! The mark on each statement of the annotated spec, and the note beside it.
//!
//! A spec has thousands of these, so they are written here and not in a template.

use std::{collections::BTreeMap, fmt::Write};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Site,
    html::{self, escape},
    marks::{self, Label},
};
use crate::{
    edit::{citation, draft},
    rows::citations::CitationKind,
    spec::{PageId, SentenceId, Spec, Statement},
    text,
    trace::{Check, Claim, Mark, Placement, State, Trace},
};

const MOST_ROWS: usize = 8;
const FIRST_CITATIONS: usize = 4;
const MOST_NAMES: usize = 5;
const MOST_CITING: usize = 12;
const REASON_CHARS: usize = 110;

/// The CSS class of a statement. A MAY without a row lacks nothing, so it is not coloured as uncovered.
fn state_class(trace: &Trace, statement: Statement) -> &'static str {
    match trace.state_of(statement.id) {
        State::Uncovered if !statement.level.needs_row() => "optional",
        state => state.name(),
    }
}

/// "Page › Section"
pub(super) fn place_of(spec: &Spec, id: SentenceId) -> String {
    let (page, section) = (spec.title(id.page), &spec.page(id.page).sections[spec[id].section()].title);
    if section.is_empty() || section == page { page.to_owned() } else { [page, " › ", section].concat() }
}

/// A title, after the spec's own number for the statement if it has one.
pub(super) fn numbered(spec: &Spec, id: SentenceId, title: String) -> String {
    match spec.number_of(id).filter(|number| !title.contains(number)) {
        Some(number) => format!("{number} · {title}"),
        None => title,
    }
}

/// What the notes of all pages need.
pub(super) struct Shared<'a> {
    ids: FxHashSet<&'a str>,
    /// The ids without a row, by the sections that their references link.
    citing: FxHashMap<(PageId, usize), Vec<&'a Check>>,
}

impl<'a> Shared<'a> {
    pub(super) fn new(trace: &'a Trace) -> Self {
        let mut citing: FxHashMap<_, Vec<&Check>> = FxHashMap::default();
        for check in trace.undeclared_checks() {
            let targets = check.label.references().into_iter().filter_map(|each| trace.spec.resolve(&each.url?).ok());
            let sections: FxHashSet<_> = targets.filter_map(|target| target.page.zip(target.section)).collect();
            sections.into_iter().for_each(|section| citing.entry(section).or_default().push(check));
        }
        Self { ids: trace.checks.keys().map(|id| id.as_str()).collect(), citing }
    }
}

pub(super) struct Notes<'a> {
    site: &'a Site<'a>,
    shared: &'a Shared<'a>,
    page: PageId,
    /// A row or a citation for each MUST and SHOULD that has none.
    offers: FxHashMap<SentenceId, String>,
}

impl<'a> Notes<'a> {
    pub(super) fn new(site: &'a Site<'a>, shared: &'a Shared<'a>, page: PageId, statements: &[Statement]) -> Self {
        let lacks_row = |each: &&Statement| state_class(site.trace, **each) == State::Uncovered.name();
        let open: Vec<SentenceId> = statements.iter().filter(lacks_row).map(|each| each.id).collect();
        let drafts = if site.trace.only_cites() {
            open.iter().map(|&id| citation::draft(&site.trace.spec, id)).collect()
        } else {
            draft::loose_rows(&site.trace.spec, &open, &shared.ids)
        };
        let offers = open.into_iter().zip(drafts).collect();
        Self { site, shared, page, offers }
    }

    pub(super) fn has_note(&self, statement: Statement) -> bool {
        state_class(self.site.trace, statement) != "optional"
    }

    fn anchor(&self, statement: Statement) -> &str {
        self.site.addresses.statement_anchor(statement.id).unwrap_or_default()
    }

    pub(super) fn open_mark(&self, statement: Statement, html: &mut String) {
        let (trace, rows) = (self.site.trace, self.site.trace.rows_on(statement.id));
        html.extend(["<span class=\"statement ", state_class(trace, statement), "\" id=\"", self.anchor(statement)]);
        // The script marks the page by one of these, in the order of the implementations.
        let worst = |at: usize| rows.clone().filter_map(|(_, here)| Some(here.results.get(at)?.mark())).min();
        for (at, mark) in (0..trace.implementations.len()).map_while(worst).enumerate() {
            html.extend([if at == 0 { "\" data-marks=\"" } else { " " }, marks::class(mark)]);
        }
        html.push_str("\">");
    }

    pub(super) fn write(&self, noted: &[Statement], html: &mut String) {
        html.push_str("<div class=\"notes\">");
        for (at, &statement) in noted.iter().enumerate() {
            let state = self.site.trace.state_of(statement.id).name();
            html.extend([
                "<div class=\"note ",
                state,
                "\"><a class=\"permalink\" href=\"#",
                self.anchor(statement),
                "\">",
            ]);
            if noted.len() > 1 {
                let _ = write!(html, "<span class=\"tie\">{}</span>", at + 1);
            }
            if let Some(number) = self.site.trace.spec.number_of(statement.id) {
                escape(number, html);
                html.push_str(" · ");
            }
            html.extend([statement.level.name(), "</a> "]);
            if let Some(offer) = self.offers.get(&statement.id) {
                let is_partly_quoted = self.site.trace.is_partly_quoted(statement.id);
                let lack = if is_partly_quoted { "a keyword has no " } else { "no " };
                html.extend(["<details><summary>", lack, self.site.trace.noun(), "</summary><pre class=\"copy\">"]);
                escape(offer, html);
                html.push_str("</pre></details>");
            } else {
                html.extend(["<span class=\"state ", state, "\">", state, "</span>"]);
            }
            let rows = self.site.trace.rows_on(statement.id);
            rows.clone().take(MOST_ROWS).for_each(|(row, here)| self.write_row(row, here, html));
            write_more(rows.count().saturating_sub(MOST_ROWS), html);
            self.write_citations(statement, html);
            html.push_str("</div>");
        }
        html.push_str("</div>");
    }

    fn write_row(&self, row: &Claim, here: &Placement, html: &mut String) {
        let name = row.check().map_or_else(|| self.site.subject_of(row), ToString::to_string);
        html.push_str("<p>");
        html::link_up(self.site.addresses.row(row.id), &name, html);
        write_remark(row, here, html);
        html.push_str("</p>");

        let implementations = &self.site.trace.implementations;
        let mut by_label: BTreeMap<Label, Vec<&str>> = BTreeMap::new();
        for (each, result) in implementations.iter().zip(&here.results).filter(|(_, own)| own.mark() < Mark::Missing) {
            by_label.entry(Label::of(result)).or_default().push(&each.name);
        }
        for (label, names) in by_label {
            html.push_str("<p class=\"who\">");
            label.write(html);
            if names.len() > 2 && names.len() == implementations.len() {
                let _ = write!(html, " all {} implementations", names.len());
            } else {
                escape(&format!(" {}", text::list(&names, MOST_NAMES)), html);
            }
            html.push_str("</p>");
        }
    }

    /// The first few are in sight, and the rest folded.
    fn write_citations(&self, statement: Statement, html: &mut String) {
        let mut citations: Vec<_> = self.site.trace.citations_on(statement.id).collect();
        citations.sort_by_key(|(each, here)| (here.is_confirmed(), each.citation()));
        for (at, &(each, here)) in citations.iter().enumerate() {
            if at == FIRST_CITATIONS {
                let _ = write!(html, "<details><summary>and {} more</summary>", citations.len() - at);
            }
            html.extend(["<p>", each.citation().map_or("", CitationKind::name), " "]);
            match each.source_url() {
                Some(url) => html::link(url, &each.origin, html),
                None => {
                    html.push_str("<code>");
                    escape(&each.origin, html);
                    html.push_str("</code>");
                }
            }
            write_remark(each, here, html);
            html.push_str("</p>");
        }
        html.extend((citations.len() > FIRST_CITATIONS).then_some("</details>"));
    }

    /// Such a reference is a hint, and no coverage.
    pub(super) fn write_citing(&self, section: usize, html: &mut String) {
        let Some(checks) = self.shared.citing.get(&(self.page, section)) else { return };
        let (verb, place) =
            (if checks.len() == 1 { "cites" } else { "cite" }, if section == 0 { "page" } else { "section" });
        let checks_count = text::count(checks.len(), "check");
        let _ = write!(
            html,
            "<details class=\"citing\"><summary>{checks_count} without a row {verb} this {place}</summary>"
        );
        for &check in checks.iter().take(MOST_CITING) {
            html.push_str("<p>");
            html::link_up(self.site.addresses.check(check), &check.id, html);
            html.push_str("</p>");
        }
        write_more(checks.len().saturating_sub(MOST_CITING), html);
        html.push_str("</details>");
    }
}

/// What is wrong with a row, or else why it has no check.
fn write_remark(claim: &Claim, here: &Placement, html: &mut String) {
    let reason = || claim.reason.as_ref().map(|reason| text::shorten(reason, REASON_CHARS));
    let problem = if here.is_confirmed() { None } else { here.problem.clone() };
    if let Some(remark) = problem.or_else(reason) {
        html.push_str(": ");
        escape(&remark, html);
    }
}

fn write_more(more: usize, html: &mut String) {
    if more > 0 {
        let _ = write!(html, "<p>and {more} more, in the <a href=\"../matrix.html\">matrix</a></p>");
    }
}

/// Where a paragraph has several notes, a number ties each to its sentence.
pub(super) fn close_mark(noted: &[Statement], statement: Statement, html: &mut String) {
    html.push_str("</span>");
    if let Some(at) = noted.binary_search_by_key(&statement.id, |other| other.id).ok().filter(|_| noted.len() > 1) {
        let _ = write!(html, "<sup class=\"tie\">{}</sup>", at + 1);
    }
}
