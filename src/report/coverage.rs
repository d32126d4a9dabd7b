//! The spec's statements, and the rows that cover each.

use rayon::prelude::*;
use serde::Serialize;

use super::{
    document::{Bullet, Document, Line, Tone},
    escape,
    figures::Share,
};
use crate::{
    rows::citations::CitationKind,
    spec::{LeftOut, SentenceId, Spec, Statement},
    text::{count, keyword::Level},
    trace::{
        Standing, Trace, TracedRow,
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    citations: Vec<Citer>,
}

/// A citation, as the statement that it covers lists it.
#[derive(Serialize)]
pub(crate) struct Citer {
    kind: CitationKind,
    origin: String,
    url: Option<String>,
    standing: Standing,
}

impl Citer {
    pub(super) fn all_on(trace: &Trace, sentences: &[SentenceId]) -> Vec<Self> {
        let mut citations: Vec<_> = sentences.iter().flat_map(|&id| trace.citations_on(id)).collect();
        citations.sort_by_key(|each| each.id);
        citations.dedup_by_key(|each| each.id);
        let citer = |each: TracedRow| {
            Some(Self {
                kind: each.citation()?,
                origin: each.origin(),
                url: each.source_url(),
                standing: each.standing(),
            })
        };
        citations.into_iter().filter_map(citer).collect()
    }

    /// "src/frame.rs:12 (test, changed)"
    pub(super) fn line(&self) -> Line {
        let doubt =
            if self.standing == Standing::Confirmed { String::new() } else { format!(", {}", self.standing.name()) };
        Line::new(Tone::Code, &self.origin).toned(Tone::Faint, format!(" ({}{doubt})", self.kind.name()))
    }

    pub(super) fn linked_line(&self) -> Line {
        self.url.iter().fold(self.line(), |line, url| line.text(" ").link(url))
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
            rows: trace.rows_on(id).map(|row| row.label()).collect(),
            citations: Citer::all_on(trace, &[id]),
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
        let share = with_row(&trace.tally(on_page.iter().copied()));
        let heading =
            Line::from(&trace.spec[on_page[0].id.page].url).toned(Tone::Faint, format!("  {share} with a {noun}"));
        document.section(heading, on_page.iter().map(|&statement| entry(Record::new(trace, statement.id))));
    }
    let mut pages: Vec<_> = statements.iter().map(|statement| statement.id.page).collect();
    pages.dedup();
    let total = |corpus: &Corpus| {
        let tally =
            trace.tally(statements.iter().copied().filter(|each| corpus.pages.binary_search(&each.id.page).is_ok()));
        let states = trace.states_of_statements().map(|state| format!("{} {}", tally.of(state), state.name()));
        Line::new(Tone::Strong, with_row(&tally)).text(format!(
            " MUSTs and SHOULDs in {} have a {noun}: {}",
            corpus.name,
            states.collect::<Vec<_>>().join(", ")
        ))
    };
    trace.corpora(pages).iter().for_each(|corpus| document.paragraph(total(corpus)));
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

pub(crate) fn with_row(tally: &Tally) -> Share {
    Share { part: tally.with_row(), whole: tally.total() }
}

pub(super) fn entry(record: Record) -> Bullet {
    let (tone, state) = match record.state {
        State::Uncovered if record.level.is_none() => (Tone::Faint, "prose"),
        State::Uncovered if record.level == Some(Level::May) => (Tone::Faint, "optional"),
        State::Checked => (Tone::Good, record.state.name()),
        State::Drifted => (Tone::Bad, record.state.name()),
        State::Uncovered => (Tone::Doubtful, record.state.name()),
        State::Unverified | State::Untested | State::Excluded | State::Cited | State::Retired => {
            (Tone::Faint, record.state.name())
        }
    };
    let number = record.number.as_ref().filter(|&number| !record.text.contains(number));
    let line = Line::new(tone, format!("{state:<9}")).text(format!(" {:<6} ", record.level_name()));
    let line =
        number.into_iter().fold(line, |line, number| line.toned(Tone::Strong, number).text(": ")).text(&record.text);
    let rows = (!record.rows.is_empty()).then(|| Line::from(" ".repeat(13)).code(record.rows.join(", ")));
    let indented = |citer: &Citer| {
        let mut line = Line::from(" ".repeat(13));
        line.append(citer.line());
        line
    };
    Bullet { line, details: rows.into_iter().chain(record.citations.iter().map(indented)).collect() }
}

/// A statement that wants a row, as the gate and `impact` list it.
pub(super) fn wanting_row(trace: &Trace, statement: Statement) -> Line {
    let spec = &trace.spec;
    Line::new(Tone::Strong, statement.level.name())
        .text(format!(" “{}” ", statement.text(spec)))
        .text(if trace.is_partly_quoted(statement) { "(a row quotes only a part) " } else { "" })
        .link(spec.url_of(statement.id))
}
