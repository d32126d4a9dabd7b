//! Formats the output of `sep-trace coverage`: the spec's statements, with the rows and citations that cover each.
//! Other commands that list statements use these formats too.

use std::collections::BTreeMap;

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
    trace::{Claim, Placement, Standing, State, Trace, coverage::StateCounts, gate::UnpublishedStatement},
};

/// The extra indentation that lines up a statement's details with its text.
const DETAIL_INDENT: usize = 13;

/// A statement in JSON output. `schema/coverage.schema.json` describes the format.
#[derive(Serialize)]
pub(crate) struct StatementJson {
    /// The statement's id, which `fix --at` accepts.
    id: String,
    url: String,
    /// The number that the spec itself gives the requirement, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<String>,
    /// The strength of the statement's keyword. `find` also lists sentences without a keyword, which have none.
    level: Option<Level>,
    #[serde(flatten)]
    actors: ActorsJson,
    text: String,
    state: State,
    /// The rows that cover the statement, each named by its check id or else by its file and line.
    rows: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    citations: Vec<CitationJson>,
}

#[derive(Serialize)]
struct ActorsJson {
    /// The party that must follow the statement. If it names several, this is the first.
    actor: Option<String>,
    /// Every party that must follow the statement, if it names more than one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    actors: Vec<String>,
}

impl ActorsJson {
    fn new(all: Vec<String>) -> Self {
        Self { actor: all.first().cloned(), actors: if all.len() > 1 { all } else { Vec::new() } }
    }
}

/// A citation in the list of those that cover a statement.
#[derive(Serialize)]
pub(crate) struct CitationJson {
    kind: CitationKind,
    origin: String,
    url: Option<String>,
    standing: Standing,
}

impl CitationJson {
    /// Lists the citations that quote any of the sentences, each once.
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

    /// Formats the citation as in "src/frame.rs:12 (test, changed)". The standing is left out if it is confirmed.
    pub(super) fn line(&self) -> Line {
        let doubt =
            if self.standing == Standing::Confirmed { String::new() } else { format!(", {}", self.standing.name()) };
        Line::new(Tone::Code, &self.origin).toned(Tone::Faint, format!(" ({}{doubt})", self.kind.name()))
    }

    pub(super) fn linked_line(&self) -> Line {
        self.line().link_if(self.url.as_ref())
    }
}

impl StatementJson {
    pub(crate) fn new(trace: &Trace, id: SentenceId) -> Self {
        let spec = &trace.spec;
        Self {
            id: spec.name_of(id),
            url: spec.url_of(id),
            number: spec.number_of(id).map(str::to_owned),
            level: spec[id].level,
            actors: ActorsJson::new(spec.actors_of(id).into_iter().map(str::to_owned).collect()),
            text: spec.page(id.page).statement_text(id.index).into_owned(),
            state: trace.state_of(id),
            rows: trace.rows_on(id).map(|(row, _)| row.label().to_owned()).collect(),
            citations: CitationJson::all_on(trace, &[id]),
        }
    }

    pub(super) fn unpublished(statement: &UnpublishedStatement) -> Self {
        Self {
            id: statement.name.clone(),
            url: statement.url.clone(),
            number: None,
            level: Some(statement.level),
            actors: ActorsJson::new(statement.actors.clone()),
            text: statement.text.clone(),
            state: State::Uncovered,
            rows: Vec::new(),
            citations: Vec::new(),
        }
    }

    fn level_name(&self) -> &'static str {
        self.level.map_or("", Level::name)
    }
}

pub(crate) fn records(trace: &Trace, statements: &[Statement]) -> Vec<StatementJson> {
    statements.par_iter().map(|statement| StatementJson::new(trace, statement.id)).collect()
}

pub(crate) fn csv(trace: &Trace, statements: &[Statement]) -> String {
    let mut header = Vec::from(["url", "level", "text", "state", "rows", "id"].map(str::to_owned));
    if trace.has_citations() {
        header.push("citations".to_owned());
    }
    let mut table = vec![header];
    for record in records(trace, statements) {
        let (level, state) = (record.level_name().to_owned(), record.state.name().to_owned());
        let mut cells = vec![record.url, level, record.text, state, record.rows.join(" "), record.id];
        if trace.has_citations() {
            cells.push(record.citations.iter().map(|citation| &*citation.origin).collect::<Vec<_>>().join(" "));
        }
        table.push(cells);
    }
    escape::csv(table)
}

/// Formats the `listed` statements, which are the ones among `all` that pass the filters. The totals are about `all`.
pub(crate) fn document(trace: &Trace, all: &[Statement], listed: &[Statement]) -> Document {
    let mut document = Document::default();
    let by_page: BTreeMap<_, _> =
        all.chunk_by(|a, b| a.id.page == b.id.page).map(|each| (each[0].id.page, each)).collect();
    for on_page in listed.chunk_by(|a, b| a.id.page == b.id.page) {
        let page = on_page[0].id.page;
        let counts = trace.count_states(by_page[&page].iter().copied());
        let mut figures = format!("{} with a {}", counts.covered(), trace.noun());
        if !trace.only_cites() {
            figures = format!("{} checked, {} with a {}", counts.checked(), counts.covered().part, trace.noun());
        }
        let heading = Line::from(&trace.spec[page].url).toned(Tone::Faint, format!("  {figures}"));
        // Writing a row or a citation for an uncovered statement takes its id or its link.
        let records = on_page.iter().map(|statement| StatementJson::new(trace, statement.id));
        let bullet = |record: StatementJson| {
            if record.state == State::Uncovered { entry_with_link(record) } else { entry(record) }
        };
        document.section(heading, records.map(bullet));
    }
    if listed.len() < all.len() {
        document.paragraph(format!("The filters keep {} of {}.", listed.len(), count(all.len(), "statement")));
    }
    for group in &trace.page_groups(by_page.keys().copied()) {
        let counts = trace.count_states(group.pages.iter().flat_map(|page| by_page[page]).copied());
        document.paragraph(total(trace, &group.name, counts));
    }
    if all.is_empty() {
        document.paragraph("These pages have no statements (sentences with MUST, SHOULD or MAY).");
    }
    document
}

/// Sums up one revision or document. The checked statements come first, because drafting alone gives a statement a row.
fn total(trace: &Trace, name: &str, counts: StateCounts) -> Line {
    let (noun, covered) = (trace.noun(), counts.covered());
    let states: Vec<_> =
        trace.states_of_statements().map(|state| format!("{} {}", counts.of(state), state.name())).collect();
    let line = if trace.only_cites() {
        Line::new(Tone::Strong, covered).text(format!(" MUSTs and SHOULDs in {name} have a {noun}"))
    } else {
        Line::new(Tone::Strong, counts.checked())
            .text(format!(" MUSTs and SHOULDs in {name} are checked, and {} have a {noun}", covered.part))
    };
    line.text(format!(": {}", states.join(", ")))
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

/// Formats each sentence that `find` returned, with its id and link.
pub(crate) fn search_results(trace: &Trace, sentences: &[SentenceId]) -> impl Iterator<Item = Bullet> {
    sentences.iter().map(|&id| entry_with_link(StatementJson::new(trace, id)))
}

fn entry_with_link(record: StatementJson) -> Bullet {
    let place = Line::from(" ".repeat(DETAIL_INDENT)).code(&record.id).text(" ").link(&record.url);
    let mut entry = entry(record);
    entry.details.insert(0, place);
    entry
}

/// Formats a statement with its state and keyword, and lists the rows and citations that cover it.
pub(super) fn entry(record: StatementJson) -> Bullet {
    let tone = match record.state {
        State::Checked => Tone::Good,
        State::Drifted => Tone::Bad,
        State::Uncovered if record.level.is_some_and(Level::needs_row) => Tone::Doubtful,
        _ => Tone::Faint,
    };
    let mut line = Line::new(tone, format!("{:<9}", record.state.name())).text(format!(" {:<6} ", record.level_name()));
    if let Some(number) = &record.number
        && !record.text.contains(number)
    {
        line = line.toned(Tone::Strong, number).text(": ");
    }
    let indent = || Line::from(" ".repeat(DETAIL_INDENT));
    let mut details = Vec::new();
    if !record.rows.is_empty() {
        details.push(indent().code(record.rows.join(", ")));
    }
    details.extend(record.citations.iter().map(|citation| indent().append(citation.line())));
    Bullet { line: line.text(&record.text), details }
}

/// Formats a statement that does not have a row, for `gate` and `impact`.
pub(super) fn without_row(trace: &Trace, statement: Statement) -> Line {
    let spec = &trace.spec;
    Line::new(Tone::Strong, statement.level.name())
        .text(format!(" “{}” ", statement.text(spec)))
        .text(if trace.is_partly_quoted(statement.id) { "(a row quotes only part of it) " } else { "" })
        .link(spec.url_of(statement.id))
}
