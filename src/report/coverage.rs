//! The spec's statements, and the rows that cover each.

use rayon::prelude::*;
use serde::Serialize;

use super::{
    document::{Bullet, Document, Line, Tone},
    escape,
};
use crate::{
    rows::citations::CitationKind,
    spec::{LeftOut, SentenceId, Spec, Statement},
    text::{count, keyword::Level},
    trace::{Claim, Placement, Standing, State, Trace, coverage::PageGroup},
};

#[derive(Serialize)]
pub(crate) struct Record {
    /// What `fix --at` takes.
    id: String,
    url: String,
    /// The spec's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<String>,
    /// None for a sentence without a keyword, which only `find` lists.
    level: Option<Level>,
    text: String,
    state: State,
    /// Check ids; an exclusion is named by its file and line.
    rows: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    citations: Vec<CitationRecord>,
}

/// A citation, as the statement that it covers lists it.
#[derive(Serialize)]
pub(crate) struct CitationRecord {
    kind: CitationKind,
    origin: String,
    url: Option<String>,
    standing: Standing,
}

impl CitationRecord {
    pub(super) fn all_on(trace: &Trace, sentences: &[SentenceId]) -> Vec<Self> {
        let mut citations: Vec<_> = sentences.iter().flat_map(|&id| trace.citations_on(id)).collect();
        citations.sort_by_key(|(claim, _)| claim.id);
        citations.dedup_by_key(|(claim, _)| claim.id);
        let record = |(claim, placement): (&Claim, &Placement)| {
            let (origin, url) = (claim.origin.clone(), claim.source_url().map(str::to_owned));
            Some(Self { kind: claim.citation()?, origin, url, standing: placement.standing })
        };
        citations.into_iter().filter_map(record).collect()
    }

    /// "src/frame.rs:12 (test, changed)"
    pub(super) fn line(&self) -> Line {
        let doubt =
            if self.standing == Standing::Confirmed { String::new() } else { format!(", {}", self.standing.name()) };
        Line::new(Tone::Code, &self.origin).toned(Tone::Faint, format!(" ({}{doubt})", self.kind.name()))
    }

    pub(super) fn linked_line(&self) -> Line {
        self.line().link_if(self.url.as_ref())
    }
}

impl Record {
    pub(crate) fn new(trace: &Trace, id: SentenceId) -> Self {
        let spec = &trace.spec;
        Self {
            id: spec.name_of(id),
            url: spec.url_of(id),
            number: spec.number_of(id).map(str::to_owned),
            level: spec[id].level,
            text: spec.page(id.page).statement_text(id.index).into_owned(),
            state: trace.state_of(id),
            rows: trace.rows_on(id).map(|(row, _)| row.label().to_owned()).collect(),
            citations: CitationRecord::all_on(trace, &[id]),
        }
    }

    fn level_name(&self) -> &'static str {
        self.level.map_or("", Level::name)
    }
}

pub(crate) fn records(trace: &Trace, statements: &[Statement]) -> Vec<Record> {
    statements.par_iter().map(|statement| Record::new(trace, statement.id)).collect()
}

pub(crate) fn csv(trace: &Trace, statements: &[Statement]) -> String {
    let columns =
        ["url", "level", "text", "state", "rows", "id"].into_iter().chain(trace.has_citations().then_some("citations"));
    let header = columns.map(str::to_owned).collect();
    let cells = |r: Record| {
        let level = r.level_name().to_owned();
        let citations =
            trace.has_citations().then(|| r.citations.iter().map(|each| &*each.origin).collect::<Vec<_>>().join(" "));
        [r.url, level, r.text, r.state.name().to_owned(), r.rows.join(" "), r.id].into_iter().chain(citations).collect()
    };
    escape::csv(std::iter::once(header).chain(records(trace, statements).into_iter().map(cells)))
}

pub(crate) fn document(trace: &Trace, statements: &[Statement]) -> Document {
    let (mut document, noun) = (Document::default(), trace.noun());
    for on_page in statements.chunk_by(|a, b| a.id.page == b.id.page) {
        let share = trace.count_states(on_page.iter().copied()).covered();
        let heading =
            Line::from(&trace.spec[on_page[0].id.page].url).toned(Tone::Faint, format!("  {share} with a {noun}"));
        document.section(heading, on_page.iter().map(|&statement| entry(Record::new(trace, statement.id))));
    }
    let mut pages: Vec<_> = statements.iter().map(|statement| statement.id.page).collect();
    pages.dedup();
    let total = |group: &PageGroup| {
        let counts = trace
            .count_states(statements.iter().copied().filter(|each| group.pages.binary_search(&each.id.page).is_ok()));
        let states = trace.states_of_statements().map(|state| format!("{} {}", counts.of(state), state.name()));
        Line::new(Tone::Strong, counts.covered()).text(format!(
            " MUSTs and SHOULDs in {} have a {noun}: {}",
            group.name,
            states.collect::<Vec<_>>().join(", ")
        ))
    };
    trace.page_groups(pages).iter().for_each(|group| document.paragraph(total(group)));
    if statements.is_empty() {
        document.paragraph("There is no statement here.");
    }
    document
}

/// Says how many sentences with a keyword are not listed, and why.
pub(crate) fn left_out(spec: &Spec, left_out: &LeftOut) -> Document {
    let total = count(left_out.values().map(Vec::len).sum(), "sentence");
    let reasons = left_out.iter().map(|(reason, sentences)| {
        let first = format!(", first at {}", spec.origin_of(sentences[0]));
        Line::from(format!("{} {}", sentences.len(), reason.explanation())).toned(Tone::Faint, first)
    });
    let mut document = Document::default();
    document.section(format!("Left out {total} with a keyword:"), reasons);
    document
}

/// The sentences that `find` offers, best first.
pub(crate) fn found(trace: &Trace, sentences: &[SentenceId]) -> impl Iterator<Item = Bullet> {
    sentences.iter().map(|&id| {
        let record = Record::new(trace, id);
        let place = Line::from(" ".repeat(13)).code(&record.id).text(" ").link(&record.url);
        let mut entry = entry(record);
        entry.details.insert(0, place);
        entry
    })
}

pub(super) fn entry(record: Record) -> Bullet {
    let tone = match record.state {
        State::Checked => Tone::Good,
        State::Drifted => Tone::Bad,
        State::Uncovered if record.level.is_some_and(Level::needs_row) => Tone::Doubtful,
        _ => Tone::Faint,
    };
    let number = record.number.as_ref().filter(|&number| !record.text.contains(number));
    let line = Line::new(tone, format!("{:<9}", record.state.name())).text(format!(" {:<6} ", record.level_name()));
    let line =
        number.into_iter().fold(line, |line, number| line.toned(Tone::Strong, number).text(": ")).text(&record.text);
    let rows = (!record.rows.is_empty()).then(|| Line::from(" ".repeat(13)).code(record.rows.join(", ")));
    let indented = |citation: &CitationRecord| Line::from(" ".repeat(13)).then(citation.line());
    Bullet { line, details: rows.into_iter().chain(record.citations.iter().map(indented)).collect() }
}

/// A statement that lacks a row, as the gate and `impact` list it.
pub(super) fn without_row(trace: &Trace, statement: Statement) -> Line {
    let spec = &trace.spec;
    Line::new(Tone::Strong, statement.level.name())
        .text(format!(" “{}” ", statement.text(spec)))
        .text(if trace.is_partly_quoted(statement.id) { "(a row quotes only a part) " } else { "" })
        .link(spec.url_of(statement.id))
}
