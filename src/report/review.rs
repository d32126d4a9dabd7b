//! The queue of decisions: printed, as JSON, or one question to a screen.

use rayon::prelude::*;
use serde::Serialize;

use super::{
    cause::{Cause, Causes, Commit},
    document::{Document, Line, Tone, labelled},
};
use crate::{
    edit::review::{Candidate, Item, Question},
    ids::CheckId,
    spec::Spec,
    text::{self, count, diff},
    trace::{Standing, Trace, TracedRow},
};

/// What stands before and between a candidate's place and its words.
const CHOICE_MARGIN: usize = 11;
const PAGE_NAME_CHARS: usize = 14;
const MOST_SCENARIOS: usize = 4;

pub(crate) fn document(trace: &Trace, questions: &[Question], causes: &Causes) -> Document {
    let (spec, mut document) = (&trace.spec, Document::default());
    for Question { item, candidates } in questions {
        document.heading(heading(*item));
        let (mut table, mut next) = (facts(*item, cause_of(*item, causes)), None);
        if let Item::Row(row) = item {
            table.push(labelled("text", row.text().trim()));
            let changes = row.before_and_after().and_then(|(before, after)| diff::in_brief(&before, &after));
            table.extend(changes.map(|changes| labelled("diff", changes)));
            next = row.advice();
        }
        for (number, candidate) in (1..).zip(candidates) {
            table.push(labelled(&number.to_string(), text_of(spec, candidate)));
            table.push(labelled("", Line::new(Tone::Code, &candidate.name).text(" ").link(url_of(spec, candidate))));
        }
        table.extend(next.map(|advice| labelled("next", Line::default().advice(&advice))));
        document.table(table);
    }
    let rows = questions.iter().filter(|each| matches!(each.item, Item::Row(_))).count();
    document.paragraph(Line::default().advice(&match rows {
        0 => format!("No {} needs a decision.", trace.noun()),
        _ => format!(
            "{} to decide on, with `sep-trace fix --confirm|--accept ROW --at STATEMENT` or `--retire ROW`.",
            count(rows, trace.noun())
        ),
    }));
    if questions.len() > rows {
        let ids = count(questions.len() - rows, "id");
        document.paragraph(
            Line::default()
                .advice(&format!("{ids} without a row, which `sep-trace fix --adopt CHECK --at STATEMENT` writes.")),
        );
    }
    document
}

pub(crate) fn cause_of<'a>(item: Item, causes: &'a Causes) -> Option<&'a Cause> {
    if let Item::Row(row) = item { causes.get(&row.id) } else { None }
}

/// One question, with the `chosen` candidate in full. A brief one has only what the decision needs.
pub(crate) fn screen(
    spec: &Spec,
    Question { item, candidates }: &Question,
    cause: Option<&Cause>,
    chosen: Option<usize>,
    is_brief: bool,
) -> Document {
    let mut document = Document::default();
    document.heading(heading(*item));
    let mut facts = facts(*item, cause);
    facts.truncate(if is_brief { 1 } else { facts.len() });
    document.table(facts);
    let candidate = chosen.and_then(|at| candidates.get(at));
    let mut table = match (item, candidate) {
        (Item::Row(row), Some(candidate)) => comparison(*row, candidate, is_brief),
        (Item::Row(row), None) => vec![labelled("row", row.text().trim())],
        (Item::Undeclared(_), Some(candidate)) => vec![labelled("spec", spec.reading_of(&candidate.sentences).text())],
        (Item::Undeclared(_), None) => Vec::new(),
    };
    let place = |candidate: &Candidate| {
        let origin = format!(" ({})", spec.origin_of(candidate.sentences[0]));
        labelled("at", Line::default().link(url_of(spec, candidate)).toned(Tone::Faint, origin))
    };
    table.extend(candidate.filter(|_| !is_brief).map(place));
    document.table(table);
    document
}

/// A line for each candidate. Its place comes first, since the same words may stand in several.
pub(crate) fn choices(spec: &Spec, question: &Question, chosen: Option<usize>, columns: usize) -> Document {
    let cited = question.item.row().and_then(|row| row.location.target.area);
    let place = |candidate: &Candidate| {
        let id = candidate.sentences[0];
        let revision = spec.area_of(id.page).revision().filter(|_| Some(spec[id.page].area) != cited);
        let name = text::shorten(spec[id.page].name_in_route(), PAGE_NAME_CHARS);
        format!("{}{name}:{}", revision.map_or(String::new(), |name| format!("{name} ")), spec[id].span.start.line)
    };
    let places: Vec<String> = question.candidates.iter().map(place).collect();
    let room =
        columns.saturating_sub(CHOICE_MARGIN + places.iter().map(|each| each.chars().count()).max().unwrap_or(0));
    let glimpse = |(at, (candidate, place)): (usize, (&Candidate, &String))| {
        let (mark, tone) = if Some(at) == chosen { ("▸", Tone::Strong) } else { (" ", Tone::Plain) };
        // Bullets of one list differ only after their lead-in.
        let own = Some(text_of(spec, candidate)).filter(|whole| whole.chars().count() <= room);
        let text = text::shorten(&own.unwrap_or_else(|| spec.as_quote(&candidate.sentences)), room);
        vec![Line::new(tone, format!("{mark} {}", at + 1)), Line::new(Tone::Faint, place), Line::new(tone, text)]
    };
    let mut document = Document::default();
    document.table(question.candidates.iter().zip(&places).enumerate().map(glimpse).collect());
    document
}

fn heading(item: Item) -> Line {
    let origin = if let Item::Row(row) = item { row.origin() } else { "no row declares it".to_owned() };
    Line::new(Tone::Code, item.name()).toned(Tone::Faint, format!("  {origin}"))
}

fn facts(item: Item, cause: Option<&Cause>) -> Vec<Vec<Line>> {
    let row = match item {
        Item::Row(row) => row,
        Item::Undeclared(check) => {
            let scenarios = labelled("in", text::list(&check.scenario_names(), MOST_SCENARIOS));
            return check.description().map(|text| labelled("tests", text)).into_iter().chain([scenarios]).collect();
        }
    };
    let standing = Line::new(row.standing().into(), row.standing().name());
    let mut table = vec![labelled("is", standing.text(format!(": {}", row.trouble().unwrap_or_default())))];
    table.extend(cause.map(|cause| labelled("why", cause.describe())));
    table.extend(row.reason().map(|reason| labelled("excluded", reason.trim())));
    table
}

/// What was seen against what would be locked. Without an entry, the row's words against the spec's.
fn comparison(row: TracedRow, candidate: &Candidate, is_brief: bool) -> Vec<Vec<Line>> {
    let spec = &row.trace.spec;
    let (text, reading) = (text_of(spec, candidate), spec.reading_of(&spec.in_full(&candidate.sentences)).text());
    let before = row.seen().map_or((row.text().to_owned(), &text), |seen| (seen.reading.text(), &reading));
    // It says in signs what colour says in the two texts.
    let changes = diff::in_brief(&before.0, before.1).map(|changes| labelled("diff", changes));
    let [old, new] = marked(&before.0, before.1);
    let mut table = match row.seen() {
        Some(_) if is_brief && changes.is_some() => vec![labelled("row", row.text().trim())],
        Some(_) => vec![labelled("row", row.text().trim()), labelled("was", old), labelled("now", new)],
        None => vec![labelled("row", old), labelled("spec", new)],
    };
    let has_more = row.seen().is_none() && !is_brief && reading.len() > text.len();
    table.extend(has_more.then(|| labelled("around", Line::new(Tone::Faint, &reading))));
    table.extend(changes.filter(|_| !is_brief || row.seen().is_some()));
    let accepted = candidate.accepted.as_ref().filter(|words| **words != text && *words != row.text().trim());
    table.extend(accepted.filter(|_| !is_brief).map(|words| labelled("accepted", words)));
    let lost = row.revisions_lost_by(Some(&spec.reading_of(&candidate.sentences)));
    table.extend((!lost.is_empty()).then(|| labelled("gives up", Line::new(Tone::Doubtful, text::join(&lost)))));
    table
}

/// Both texts, each with the words that the other lacks set off.
fn marked(old: &str, new: &str) -> [Line; 2] {
    let add = |line: Line, words: String, tone| if words.is_empty() { line } else { line.toned(tone, words).text(" ") };
    diff::hunks(old, new).into_iter().fold(Default::default(), |[before, after], hunk| {
        let [lost, gained] = if hunk.same { [Tone::Plain; 2] } else { [Tone::Removed, Tone::Added] };
        [add(before, hunk.old, lost), add(after, hunk.new, gained)]
    })
}

fn text_of(spec: &Spec, candidate: &Candidate) -> String {
    spec.as_quote(&spec.in_full(&candidate.sentences))
}

fn url_of(spec: &Spec, candidate: &Candidate) -> String {
    spec.url_of(candidate.sentences[0])
}

/// `schema/review.schema.json` describes this.
#[derive(Serialize)]
pub(crate) struct RowJson<'a> {
    row: &'a str,
    standing: Standing,
    text: &'a str,
    was: Option<String>,
    commit: Option<&'a Commit>,
    candidates: Vec<CandidateJson<'a>>,
    origin: String,
    trouble: Option<String>,
    cause: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct CandidateJson<'a> {
    id: &'a str,
    url: String,
    text: String,
    origin: String,
    reading: String,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum QuestionJson<'a> {
    Row(RowJson<'a>),
    Undeclared { check: &'a CheckId, description: Option<String>, candidates: Vec<CandidateJson<'a>> },
}

pub(crate) fn json<'a>(spec: &Spec, questions: &'a [Question], causes: &'a Causes) -> Vec<QuestionJson<'a>> {
    let candidate = |candidate: &'a Candidate| CandidateJson {
        id: &candidate.name,
        url: url_of(spec, candidate),
        text: text_of(spec, candidate),
        origin: spec.origin_of(candidate.sentences[0]),
        reading: spec.reading_of(&candidate.sentences).text(),
    };
    let question = |Question { item, candidates }: &'a Question| {
        let (cause, candidates) = (cause_of(*item, causes), candidates.iter().map(candidate).collect());
        match *item {
            Item::Undeclared(check) => {
                QuestionJson::Undeclared { check: check.id, description: check.description(), candidates }
            }
            Item::Row(row) => QuestionJson::Row(RowJson {
                row: row.name(),
                standing: row.standing(),
                text: row.text(),
                was: row.seen().map(|seen| seen.reading.text()),
                commit: cause.and_then(Cause::commit),
                candidates,
                origin: row.origin(),
                trouble: row.trouble(),
                cause: cause.map(Cause::describe),
            }),
        }
    };
    questions.par_iter().map(question).collect()
}
