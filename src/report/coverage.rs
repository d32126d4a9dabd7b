//! The spec's statements, and the rows that cover each.

use serde::Serialize;

use super::{
    document::{Bullet, Document, Line, Tone},
    escape,
    figures::Share,
};
use crate::{
    spec::Statement,
    text::keyword::Level,
    trace::{
        Trace,
        coverage::{State, Tally},
    },
};

#[derive(Serialize)]
pub(crate) struct Record {
    url: String,
    level: Level,
    text: String,
    state: State,
    /// Check ids; an exclusion is named by its file and line.
    rows: Vec<String>,
}

impl Record {
    pub(crate) fn new(trace: &Trace, statement: Statement) -> Self {
        Self {
            url: trace.spec.url_of(statement.id),
            level: statement.level,
            text: statement.text(&trace.spec),
            state: trace.state_of(statement),
            rows: trace.rows_on(statement.id).map(|row| row.label()).collect(),
        }
    }
}

pub(crate) fn records(trace: &Trace, statements: &[Statement]) -> Vec<Record> {
    statements.iter().map(|&statement| Record::new(trace, statement)).collect()
}

pub(crate) fn csv(trace: &Trace, statements: &[Statement]) -> String {
    let header = ["url", "level", "text", "state", "rows"].map(str::to_owned).into();
    let cells = |r: Record| vec![r.url, r.level.name().to_owned(), r.text, r.state.name().to_owned(), r.rows.join(" ")];
    escape::csv(std::iter::once(header).chain(records(trace, statements).into_iter().map(cells)))
}

pub(crate) fn document(trace: &Trace, statements: &[Statement]) -> Document {
    let mut document = Document::default();
    for on_page in statements.chunk_by(|a, b| a.id.page == b.id.page) {
        let share = with_row(&trace.tally(on_page.iter().copied()));
        let heading =
            Line::from(&trace.spec[on_page[0].id.page].url).toned(Tone::Faint, format!("  {share} with a row"));
        document.section(heading, on_page.iter().map(|&statement| entry(Record::new(trace, statement))));
    }
    let tally = trace.tally(statements.iter().copied());
    let states = State::OF_STATEMENTS.map(|state| format!("{} {}", tally.of(state), state.name()));
    document.paragraph(
        Line::new(Tone::Strong, with_row(&tally)).text(format!(" MUSTs and SHOULDs have a row: {}", states.join(", "))),
    );
    document
}

pub(crate) fn with_row(tally: &Tally) -> Share {
    Share { part: tally.with_row(), whole: tally.total() }
}

fn entry(record: Record) -> Bullet {
    let (tone, state) = match record.state {
        State::Uncovered if !record.level.needs_row() => (Tone::Faint, "optional"),
        State::Checked => (Tone::Good, record.state.name()),
        State::Drifted => (Tone::Bad, record.state.name()),
        State::Uncovered => (Tone::Doubtful, record.state.name()),
        State::Unverified | State::Untested | State::Excluded | State::Retired => (Tone::Faint, record.state.name()),
    };
    let line = Line::new(tone, format!("{state:<9}")).text(format!(" {:<6} {}", record.level.name(), record.text));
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
