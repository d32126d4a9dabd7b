//! Writes the highlight on each statement of the annotated spec, and the note in the margin beside it.
//!
//! A spec has thousands of statements, and a template would be too slow for them.

use std::{collections::BTreeMap, fmt::Write};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    SiteContext,
    html::{self, escape},
    marks::{self, VerdictLabel},
};
use crate::{
    edit::{citation, draft},
    rows::citations::CitationKind,
    spec::{AreaId, PageId, SentenceId, Spec, Statement, is_web_url},
    text,
    trace::{Check, Claim, Mark, Placement, State, Trace, proof::Proof},
};

const MAX_ROWS: usize = 8;
const UNFOLDED_CITATIONS: usize = 4;
const MAX_NAMES: usize = 5;
const MAX_REFERRING_CHECKS: usize = 12;
const MAX_REASON_CHARS: usize = 140;

/// Returns the CSS class of a statement. A MAY does not need a row, so it is not coloured as uncovered.
fn state_class(trace: &Trace, statement: Statement) -> &'static str {
    match trace.state_of(statement.id) {
        State::Uncovered if !statement.level.needs_row() => "optional",
        state => state.name(),
    }
}

/// Returns the title of the section that holds a sentence, in the form "Page › Section".
pub(super) fn section_title(spec: &Spec, id: SentenceId) -> String {
    let (page, section) = (spec.title(id.page), &spec.page(id.page).sections[spec[id].section()].title);
    if section.is_empty() || section == page { page.to_owned() } else { [page, " › ", section].concat() }
}

/// Puts the number that the spec gives a statement before `title`, unless there is none or the title contains it.
pub(super) fn with_statement_number(spec: &Spec, id: SentenceId, title: String) -> String {
    match spec.number_of(id) {
        Some(number) if !title.contains(number) => format!("{number} · {title}"),
        _ => title,
    }
}

/// Lookup tables that are built once, for the notes of all pages.
pub(super) struct NotesIndex<'a> {
    /// The check ids in use, which a drafted row must avoid.
    check_ids: FxHashSet<&'a str>,
    /// The checks without a row, keyed by the page and the section that their spec references link to.
    referring_checks: FxHashMap<(PageId, usize), Vec<&'a Check>>,
    /// Each page's counterpart in the other revisions.
    counterparts: &'a FxHashMap<(PageId, AreaId), PageId>,
}

impl<'a> NotesIndex<'a> {
    pub(super) fn new(trace: &'a Trace, counterparts: &'a FxHashMap<(PageId, AreaId), PageId>) -> Self {
        let mut referring_checks: FxHashMap<_, Vec<&Check>> = FxHashMap::default();
        for check in trace.undeclared_checks() {
            let targets = check.label.references().into_iter().filter_map(|each| trace.spec.resolve(&each.url?).ok());
            let sections: FxHashSet<_> = targets.filter_map(|target| target.page.zip(target.section)).collect();
            sections.into_iter().for_each(|section| referring_checks.entry(section).or_default().push(check));
        }
        Self { check_ids: trace.checks.keys().map(|id| id.as_str()).collect(), referring_checks, counterparts }
    }

    /// Finds the uncovered statements of an older revision's page that are also uncovered in the newest revision.
    fn copies_in_newest(
        &self,
        trace: &Trace,
        page: PageId,
        uncovered: &[Statement],
    ) -> FxHashMap<SentenceId, SentenceId> {
        let spec = &trace.spec;
        let newest =
            spec.sibling_revisions(spec[page].area).last().and_then(|area| self.counterparts.get(&(page, area)));
        let Some(&newest) = newest.filter(|&&newest| newest != page) else { return FxHashMap::default() };
        let there = Statement::all_on(spec, newest).filter(|&each| state_class(trace, each) == State::Uncovered.name());
        let by_text: FxHashMap<_, _> = there.map(|each| (each.text(spec), each.id)).collect();
        uncovered.iter().filter_map(|each| Some((each.id, *by_text.get(&each.text(spec))?))).collect()
    }
}

/// Writes the highlights and the notes of one spec page.
pub(super) struct PageNotes<'a> {
    site: &'a SiteContext<'a>,
    index: &'a NotesIndex<'a>,
    page: PageId,
    /// A row or citation that the reader can copy, for each uncovered MUST and SHOULD.
    drafts: FxHashMap<SentenceId, String>,
    /// Maps an uncovered statement to its copy in the newest revision. Its note links there instead of repeating the
    /// drafted row.
    copies: FxHashMap<SentenceId, SentenceId>,
}

impl<'a> PageNotes<'a> {
    pub(super) fn new(
        site: &'a SiteContext<'a>,
        index: &'a NotesIndex<'a>,
        page: PageId,
        statements: &[Statement],
    ) -> Self {
        let is_uncovered = |each: &&Statement| state_class(site.trace, **each) == State::Uncovered.name();
        let uncovered: Vec<Statement> = statements.iter().filter(is_uncovered).copied().collect();
        let copies = if site.trace.is_of_citations() {
            FxHashMap::default()
        } else {
            index.copies_in_newest(site.trace, page, &uncovered)
        };
        let uncovered: Vec<SentenceId> =
            uncovered.iter().map(|each| each.id).filter(|id| !copies.contains_key(id)).collect();
        let drafts = if site.trace.is_of_citations() {
            uncovered.iter().map(|&id| citation::draft(&site.trace.spec, id)).collect()
        } else {
            draft::loose_rows(&site.trace.spec, &uncovered, &index.check_ids)
        };
        let drafts = uncovered.into_iter().zip(drafts).collect();
        Self { site, index, page, drafts, copies }
    }

    pub(super) fn has_note(&self, statement: Statement) -> bool {
        state_class(self.site.trace, statement) != "optional"
    }

    fn anchor(&self, statement: Statement) -> &str {
        self.site.addresses.statement_anchor(statement.id).unwrap_or_default()
    }

    /// Appends the start tag of the `<span>` that highlights a statement.
    pub(super) fn open_highlight(&self, statement: Statement, html: &mut String) {
        let (trace, claims) = (self.site.trace, self.site.trace.claims_on(statement.id));
        html.extend(["<span class=\"statement ", state_class(trace, statement)]);
        if let Some(mark) = trace.failure_of(statement.id) {
            html.extend([" judged ", marks::class(mark)]);
        }
        html.extend(["\" id=\"", self.anchor(statement)]);
        // `data-marks` lists the worst result of each implementation. With it, `site.js` can colour the page by one of
        // them.
        let worst = |position: usize| {
            claims.clone().filter_map(|(_, placement)| Some(VerdictLabel::of(placement.results.get(position)?))).min()
        };
        for (position, label) in (0..trace.implementations.len()).map_while(worst).enumerate() {
            html.extend([if position == 0 { "\" data-marks=\"" } else { " " }, label.class()]);
        }
        html.push_str("\">");
    }

    /// Appends the margin notes for the statements of one paragraph.
    pub(super) fn write(&self, noted: &[Statement], html: &mut String) {
        html.push_str("<div class=\"notes\">");
        for (position, &statement) in noted.iter().enumerate() {
            let failure = self.site.trace.failure_of(statement.id);
            let state = failure.map_or(self.site.trace.state_of(statement.id).name(), marks::class);
            html.extend([
                "<div class=\"note ",
                state,
                "\"><a class=\"permalink\" href=\"#",
                self.anchor(statement),
                "\">",
            ]);
            if noted.len() > 1 {
                let _ = write!(html, "<span class=\"tie\">{}</span>", position + 1);
            }
            if let Some(number) = self.site.trace.spec.number_of(statement.id) {
                escape(number, html);
                html.push_str(" · ");
            }
            html.extend([statement.level.name(), "</a> "]);
            let (spec, noun) = (&self.site.trace.spec, self.site.trace.noun());
            let prefix = if self.site.trace.is_partly_quoted(statement.id) { "part of it has no " } else { "no " };
            if let Some(&copy) = self.copies.get(&statement.id) {
                let revision = spec.area_of(copy.page).revision().map_or("", |revision| revision);
                html.extend([prefix, noun, "; "]);
                let address = self.site.addresses.sentence(spec, copy).unwrap_or_default();
                html::link_from_subfolder(&address, &format!("copy one in {revision}"), html);
            } else if let Some(draft) = self.drafts.get(&statement.id) {
                html.extend(["<details><summary>", prefix, noun, "</summary><pre class=\"copy\">"]);
                escape(draft, html);
                html.push_str("</pre></details>");
            } else {
                let label = self.site.labels.of(self.site.trace.state_of(statement.id));
                html.extend(["<span class=\"state ", state, "\">", label]);
                html.push_str(if failure.is_some() { ", not passing</span>" } else { "</span>" });
            }
            let rows = self.site.trace.rows_on(statement.id);
            rows.clone().take(MAX_ROWS).for_each(|(row, placement)| self.write_row(row, placement, html));
            write_more(rows.count().saturating_sub(MAX_ROWS), html);
            self.write_citations(statement, html);
            html.push_str("</div>");
        }
        html.push_str("</div>");
    }

    /// Appends a link to a row, and the implementations grouped by their verdict on its check.
    fn write_row(&self, row: &Claim, placement: &Placement, html: &mut String) {
        let name = row.check().map_or_else(|| self.site.subject_of(row), ToString::to_string);
        html.push_str("<p>");
        html::link_from_subfolder(self.site.addresses.row(row.id), &name, html);
        end_with_remark(row, placement, html);
        if let Some(check) = self.site.trace.check_of(row) {
            write_proof(check, html);
        }
        self.write_verdicts(placement, html);
    }

    fn write_verdicts(&self, placement: &Placement, html: &mut String) {
        let implementations = &self.site.trace.implementations;
        let mut by_label: BTreeMap<VerdictLabel, Vec<&str>> = BTreeMap::new();
        for (implementation, result) in implementations.iter().zip(&placement.results) {
            if result.mark() < Mark::Missing {
                by_label.entry(VerdictLabel::of(result)).or_default().push(&implementation.name);
            }
        }
        for (label, names) in by_label {
            html.push_str("<p class=\"who\">");
            label.write(html);
            if names.len() > 2 && names.len() == implementations.len() {
                let _ = write!(html, " all {} implementations", names.len());
            } else {
                escape(&format!(" {}", text::list(&names, MAX_NAMES)), html);
            }
            html.push_str("</p>");
        }
    }

    /// Appends the citations of a statement. All but the first few are folded away.
    fn write_citations(&self, statement: Statement, html: &mut String) {
        let mut citations: Vec<_> = self.site.trace.citations_on(statement.id).collect();
        citations.sort_by_key(|(each, placement)| (placement.is_confirmed(), each.citation()));
        for (position, &(each, placement)) in citations.iter().enumerate() {
            if position == UNFOLDED_CITATIONS {
                let _ = write!(html, "<details><summary>and {} more</summary>", citations.len() - position);
            }
            write_citation(each, placement, html);
            self.write_verdicts(placement, html);
        }
        if citations.len() > UNFOLDED_CITATIONS {
            html.push_str("</details>");
        }
    }

    /// Appends the checks without a row whose results link to this section. They are only a hint, and do not count as
    /// coverage.
    pub(super) fn write_referring_checks(&self, section: usize, html: &mut String) {
        let Some(checks) = self.index.referring_checks.get(&(self.page, section)) else { return };
        let verb = if checks.len() == 1 { "links to" } else { "link to" };
        let place = if section == 0 { "page" } else { "section" };
        let checks_count = text::count(checks.len(), "check");
        let _ = write!(
            html,
            "<details class=\"citing\"><summary>{checks_count} without a row {verb} this {place}</summary>"
        );
        for &check in checks.iter().take(MAX_REFERRING_CHECKS) {
            html.push_str("<p>");
            html::link_from_subfolder(self.site.addresses.check(check), &check.id, html);
            html.push_str("</p>");
        }
        write_more(checks.len().saturating_sub(MAX_REFERRING_CHECKS), html);
        html.push_str("</details>");
    }
}

/// Appends the proof of a check that has run.
fn write_proof(check: &Check, html: &mut String) {
    if check.scenarios.is_empty() && check.proof == Proof::Unproven {
        return;
    }
    html.push_str("<p>The check is");
    marks::write_proof_tag(check, html);
    html.push_str("</p>");
    marks::write_proof_run(check, html);
}

/// Appends a paragraph with a citation's kind, a link to its line, its tracking issue and its reason.
pub(super) fn write_citation(citation: &Claim, placement: &Placement, html: &mut String) {
    html.extend(["<p>", citation.citation().map_or("", CitationKind::name), " "]);
    match citation.source_url() {
        Some(url) => html::link(url, &citation.origin, html),
        None => {
            html.push_str("<code>");
            escape(&citation.origin, html);
            html.push_str("</code>");
        }
    }
    if let Some(issue) = &citation.issue {
        html.push_str(", ");
        if is_web_url(issue) { html::link(issue, "issue", html) } else { escape(&format!("issue {issue}"), html) }
    }
    end_with_remark(citation, placement, html);
}

/// Ends a paragraph with why a row or citation is not confirmed, or else with its reason. A long reason is folded.
fn end_with_remark(claim: &Claim, placement: &Placement, html: &mut String) {
    let problem = if placement.is_confirmed() { None } else { placement.problem.as_ref() };
    match (problem, &claim.reason) {
        (None, Some(reason)) if reason.chars().count() > MAX_REASON_CHARS => {
            html.push_str("</p><details class=\"long-reason\"><summary><span>");
            escape(&text::shorten(reason, MAX_REASON_CHARS), html);
            html.push_str("</span> <b>Whole reason</b></summary><p>");
            escape(reason, html);
            html.push_str("</p></details>");
        }
        (Some(remark), _) | (None, Some(remark)) => {
            html.push_str(": ");
            escape(remark, html);
            html.push_str("</p>");
        }
        (None, None) => html.push_str("</p>"),
    }
}

fn write_more(more: usize, html: &mut String) {
    if more > 0 {
        let _ = write!(html, "<p>and {more} more, in the <a href=\"../matrix.html\">matrix</a></p>");
    }
}

/// Ends a statement's highlight. If its paragraph has several notes, a number connects the statement with its note.
pub(super) fn close_highlight(noted: &[Statement], statement: Statement, html: &mut String) {
    html.push_str("</span>");
    if noted.len() > 1
        && let Ok(position) = noted.binary_search_by_key(&statement.id, |other| other.id)
    {
        let _ = write!(html, "<sup class=\"tie\">{}</sup>", position + 1);
    }
}
