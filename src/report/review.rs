//! The queue of decisions: printed, as JSON, or one question to a screen.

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

/// How much of a candidate that is not chosen a screen shows.
const GLIMPSE_CHARS: usize = 130;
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

/// One question, with the `chosen` candidate in full.
pub(crate) fn screen(
    spec: &Spec,
    Question { item, candidates }: &Question,
    cause: Option<&Cause>,
    chosen: Option<usize>,
) -> Document {
    let mut document = Document::default();
    document.heading(heading(*item));
    document.table(facts(*item, cause));
    let candidate = chosen.and_then(|at| candidates.get(at));
    let mut table = match (item, candidate) {
        (Item::Row(row), Some(candidate)) => comparison(*row, candidate),
        (Item::Row(row), None) => vec![labelled("row", row.text().trim())],
        (Item::Undeclared(_), Some(candidate)) => vec![labelled("spec", spec.reading_of(&candidate.sentences).text())],
        (Item::Undeclared(_), None) => Vec::new(),
    };
    let place = |candidate: &Candidate| {
        let origin = format!(" ({})", spec.origin_of(candidate.sentences[0]));
        labelled("at", Line::default().link(url_of(spec, candidate)).toned(Tone::Faint, origin))
    };
    table.extend(candidate.map(place));
    document.table(table);
    let glimpse = |(at, candidate): (usize, &Candidate)| {
        let (mark, tone) = if Some(at) == chosen { ("▸", Tone::Strong) } else { (" ", Tone::Plain) };
        let text = text::shorten(&text_of(spec, candidate), GLIMPSE_CHARS);
        vec![Line::new(tone, format!("{mark} {}", at + 1)), Line::new(tone, text)]
    };
    document.table(candidates.iter().enumerate().map(glimpse).collect());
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
fn comparison(row: TracedRow, candidate: &Candidate) -> Vec<Vec<Line>> {
    let spec = &row.trace.spec;
    let (text, reading) = (text_of(spec, candidate), spec.reading_of(&spec.in_full(&candidate.sentences)).text());
    let mut table = match row.seen() {
        Some(seen) => {
            let [was, now] = marked(&seen.reading.text(), &reading);
            vec![labelled("row", row.text().trim()), labelled("was", was), labelled("now", now)]
        }
        None => {
            let [ours, theirs] = marked(row.text(), &text);
            let around = (reading.len() > text.len()).then(|| labelled("around", Line::new(Tone::Faint, &reading)));
            [labelled("row", ours), labelled("spec", theirs)].into_iter().chain(around).collect()
        }
    };
    // It says in signs what colour says above.
    let before = row.seen().map_or((row.text().to_owned(), &text), |seen| (seen.reading.text(), &reading));
    table.extend(diff::in_brief(&before.0, before.1).map(|changes| labelled("diff", changes)));
    let accepted = candidate.accepted.as_ref().filter(|words| **words != text && *words != row.text().trim());
    table.extend(accepted.map(|words| labelled("accepted", words)));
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
    questions.iter().map(question).collect()
}
