//! The queue of decisions: printed, as JSON, or one question to a screen.

use serde::Serialize;

use super::{
    cause::{Cause, Causes, Commit},
    document::{Document, Line, Tone, labelled},
};
use crate::{
    edit::review::{Candidate, Question},
    spec::Spec,
    text::{self, count, diff},
    trace::{Standing, TracedRow},
};

/// How much of a candidate that is not chosen a screen shows.
const GLIMPSE_CHARS: usize = 130;

pub(crate) fn document(questions: &[Question], causes: &Causes) -> Document {
    let mut document = Document::default();
    for Question { row, candidates } in questions {
        let spec = &row.trace.spec;
        document.heading(heading(*row));
        let mut table = facts(*row, causes.get(&row.id));
        table.push(labelled("text", row.text().trim()));
        let changes = row.before_and_after().and_then(|(before, after)| diff::in_brief(&before, &after));
        table.extend(changes.map(|changes| labelled("diff", changes)));
        for (number, candidate) in (1..).zip(candidates) {
            table.push(labelled(&number.to_string(), text_of(spec, candidate)));
            table.push(labelled("", Line::new(Tone::Code, &candidate.name).text(" ").link(url_of(spec, candidate))));
        }
        table.extend(row.advice().map(|advice| labelled("next", Line::default().advice(&advice))));
        document.table(table);
    }
    document.paragraph(Line::default().advice(&match questions.len() {
        0 => "No row needs a decision.".to_owned(),
        rows => format!(
            "{} to decide on, with `sep-trace fix --confirm|--accept ROW --at STATEMENT` or `--retire ROW`.",
            count(rows, "row")
        ),
    }));
    document
}

/// One question, with the `chosen` candidate in full.
pub(crate) fn screen(
    Question { row, candidates }: &Question,
    cause: Option<&Cause>,
    chosen: Option<usize>,
) -> Document {
    let (spec, mut document) = (&row.trace.spec, Document::default());
    document.heading(heading(*row));
    let mut table = facts(*row, cause);
    document.table(std::mem::take(&mut table));
    match chosen.and_then(|at| candidates.get(at)) {
        Some(candidate) => table.extend(comparison(*row, candidate)),
        None => table.push(labelled("row", row.text().trim())),
    }
    document.table(table);
    let glimpse = |(at, candidate): (usize, &Candidate)| {
        let (mark, tone) = if Some(at) == chosen { ("▸", Tone::Strong) } else { (" ", Tone::Plain) };
        let text = text::shorten(&text_of(spec, candidate), GLIMPSE_CHARS);
        vec![Line::new(tone, format!("{mark} {}", at + 1)), Line::new(tone, text)]
    };
    document.table(candidates.iter().enumerate().map(glimpse).collect());
    document
}

fn heading(row: TracedRow) -> Line {
    Line::new(Tone::Code, row.name()).toned(Tone::Faint, format!("  {}", row.origin()))
}

fn facts(row: TracedRow, cause: Option<&Cause>) -> Vec<Vec<Line>> {
    let standing = Line::new(row.standing().into(), row.standing().name());
    let mut table = vec![labelled("is", standing.text(format!(": {}", row.trouble().unwrap_or_default())))];
    table.extend(cause.map(|cause| labelled("why", cause.describe())));
    table.extend(row.row.reason().map(|reason| labelled("excluded", reason.trim())));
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
    let is_news = candidate.accepted != text && candidate.accepted != row.text().trim();
    table.extend(is_news.then(|| labelled("accepted", &candidate.accepted)));
    let origin = format!(" ({})", spec.origin_of(candidate.sentences[0]));
    table.push(labelled("at", Line::default().link(url_of(spec, candidate)).toned(Tone::Faint, origin)));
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
struct QuestionJson<'a> {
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
struct CandidateJson<'a> {
    id: &'a str,
    url: String,
    text: String,
    origin: String,
    reading: String,
}

pub(crate) fn json<'a>(questions: &'a [Question], causes: &'a Causes) -> impl Serialize {
    let question = |Question { row, candidates }: &'a Question| {
        let (spec, cause) = (&row.trace.spec, causes.get(&row.id));
        let candidate = |candidate: &'a Candidate| CandidateJson {
            id: &candidate.name,
            url: url_of(spec, candidate),
            text: text_of(spec, candidate),
            origin: spec.origin_of(candidate.sentences[0]),
            reading: spec.reading_of(&candidate.sentences).text(),
        };
        QuestionJson {
            row: row.name(),
            standing: row.standing(),
            text: row.text(),
            was: row.seen().map(|seen| seen.reading.text()),
            commit: cause.and_then(Cause::commit),
            candidates: candidates.iter().map(candidate).collect(),
            origin: row.origin(),
            trouble: row.trouble(),
            cause: cause.map(Cause::describe),
        }
    };
    questions.iter().map(question).collect::<Vec<_>>()
}
