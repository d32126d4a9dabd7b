//! The spec's statements, and the rows that cover each.

use rayon::prelude::*;
use serde::Serialize;

use super::{
    document::{Bullet, Document, Line, Tone},
    escape,
    figures::Share,
};
use crate::{
    spec::{SentenceId, Statement},
    text::keyword::Level,
    trace::{
        Trace,
        coverage::{Corpus, State, Tally},
    },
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
}

impl Record {
    pub(crate) fn new(trace: &Trace, id: SentenceId) -> Self {
        let spec = &trace.spec;
        Self {
            id: spec.name_of(id),
            url: spec.url_of(id),
            number: spec.number_of(id).map(str::to_owned),
            level: spec[id].level,
            text: spec.page(id.page).statement_text(id.index),
            state: trace.state_of(id),
            rows: trace.rows_on(id).map(|row| row.label()).collect(),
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
    let header = ["url", "level", "text", "state", "rows", "id"].map(str::to_owned).into();
    let cells = |r: Record| {
        let level = r.level_name().to_owned();
        vec![r.url, level, r.text, r.state.name().to_owned(), r.rows.join(" "), r.id]
    };
    escape::csv(std::iter::once(header).chain(records(trace, statements).into_iter().map(cells)))
}

pub(crate) fn document(trace: &Trace, statements: &[Statement]) -> Document {
    let mut document = Document::default();
    for on_page in statements.chunk_by(|a, b| a.id.page == b.id.page) {
        let share = with_row(&trace.tally(on_page.iter().copied()));
        let heading =
            Line::from(&trace.spec[on_page[0].id.page].url).toned(Tone::Faint, format!("  {share} with a row"));
        document.section(heading, on_page.iter().map(|&statement| entry(Record::new(trace, statement.id))));
    }
    let mut pages: Vec<_> = statements.iter().map(|statement| statement.id.page).collect();
    pages.dedup();
    let total = |corpus: &Corpus| {
        let tally =
            trace.tally(statements.iter().copied().filter(|each| corpus.pages.binary_search(&each.id.page).is_ok()));
        let states = State::OF_STATEMENTS.map(|state| format!("{} {}", tally.of(state), state.name()));
        Line::new(Tone::Strong, with_row(&tally)).text(format!(
            " MUSTs and SHOULDs in {} have a row: {}",
            corpus.name,
            states.join(", ")
        ))
    };
    trace.corpora(pages).iter().for_each(|corpus| document.paragraph(total(corpus)));
    if statements.is_empty() {
        document.paragraph("There is no statement here.");
    }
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

pub(crate) fn with_row(tally: &Tally) -> Share {
    Share { part: tally.with_row(), whole: tally.total() }
}

fn entry(record: Record) -> Bullet {
    let (tone, state) = match record.state {
        State::Uncovered if record.level.is_none() => (Tone::Faint, "prose"),
        State::Uncovered if record.level == Some(Level::May) => (Tone::Faint, "optional"),
        State::Checked => (Tone::Good, record.state.name()),
        State::Drifted => (Tone::Bad, record.state.name()),
        State::Uncovered => (Tone::Doubtful, record.state.name()),
        State::Unverified | State::Untested | State::Excluded | State::Retired => (Tone::Faint, record.state.name()),
    };
    let number = record.number.as_ref().filter(|&number| !record.text.contains(number));
    let line = Line::new(tone, format!("{state:<9}")).text(format!(" {:<6} ", record.level_name()));
    let line =
        number.into_iter().fold(line, |line, number| line.toned(Tone::Strong, number).text(": ")).text(&record.text);
    let rows = (!record.rows.is_empty()).then(|| Line::from(" ".repeat(13)).code(record.rows.join(", ")));
    Bullet { line, details: rows.into_iter().collect() }
}

/// A statement that wants a row, as the gate and `impact` list it.
pub(super) fn wanting_row(trace: &Trace, statement: Statement) -> Line {
    let spec = &trace.spec;
    Line::new(Tone::Strong, statement.level.name())
        .text(format!(" “{}” ", statement.text(spec)))
        .text(if trace.is_partly_quoted(statement) { "(a row quotes only a part) " } else { "" })
        .link(spec.url_of(statement.id))
}
