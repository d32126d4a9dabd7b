//! Formats the output of `sep-trace review --uncovered`: the statements without a row, each with the ids that may test
//! it. They are shown as a list, as JSON, or one at a time in an interactive session.

use serde::Serialize;

use super::{
    coverage::StatementJson,
    document::{Document, Line, Tone, labelled},
    review::{self, CheckJson},
};
use crate::{
    text::{self, count, keyword::Level},
    trace::{Check, Trace, review::StatementQuestion},
};

/// The width of everything on a choice's line other than the check's id and description.
const CHOICE_MARGIN: usize = 9;

pub(crate) fn document(trace: &Trace, questions: &[StatementQuestion]) -> Document {
    let mut document = Document::default();
    for question in questions {
        let mut table = add_statement(&mut document, trace, question);
        for (number, check) in (1..).zip(&question.checks) {
            table.push(labelled(&number.to_string(), Line::new(Tone::Code, &check.id).detail(check.description())));
        }
        document.table(table);
    }
    if questions.is_empty() {
        document.paragraph(format!("No statement here is without a {}.", trace.noun()));
        return document;
    }
    document.paragraph(Line::default().advice(&format!(
        "Found {} without a {}. Run `sep-trace review --uncovered` in a terminal, `sep-trace fix --adopt CHECK --at STATEMENT` with any check id, or `sep-trace fix --exclude STATEMENT --reason TEXT`.",
        count(questions.len(), "statement"),
        trace.noun()
    )));
    document
}

/// Adds the heading of a question, and returns the first rows of its table.
fn add_statement(document: &mut Document, trace: &Trace, question: &StatementQuestion) -> Vec<Vec<Line>> {
    let (spec, id) = (&trace.spec, question.statement);
    let (level, actors) = (spec[id].level.map_or("", Level::name), spec.actors_of(id));
    let about =
        if actors.is_empty() { level.to_owned() } else { format!("{level} for the {}", actors.join(" and the ")) };
    document.heading(Line::new(Tone::Code, spec.name_of(id)).toned(Tone::Faint, format!("  {about}")));
    let mut table = vec![labelled("spec", spec.quote_of(id))];
    table.extend(trace.claims_on(id).map(|(claim, _)| {
        labelled("in part", Line::new(Tone::Code, claim.label()).text(" quotes only: ").text(claim.text.trim()))
    }));
    table.push(labelled("at", Line::default().link(spec.url_of(id))));
    table
}

/// Formats one question of an interactive review, with the details of the `chosen` check. `is_brief` leaves out the
/// text around the statement, for a small terminal.
pub(crate) fn screen(trace: &Trace, question: &StatementQuestion, chosen: Option<usize>, is_brief: bool) -> Document {
    let mut document = Document::default();
    let mut table = add_statement(&mut document, trace, question);
    let context = trace.spec.reading_of(&[question.statement]).text();
    if !is_brief && context.len() > trace.spec.quote_of(question.statement).len() {
        table.push(labelled("context", Line::new(Tone::Faint, context)));
    }
    if let Some(check) = chosen.and_then(|at| question.checks.get(at)) {
        table.push(labelled("check", Line::new(Tone::Code, &check.id).detail(check.description())));
        table.extend(review::check_facts(trace, check, &check.results));
    }
    document.table(table);
    document
}

/// Lists the ids that may test the statement, one on each line.
pub(crate) fn choices(question: &StatementQuestion, chosen: Option<usize>, columns: usize) -> Document {
    let widest = question.checks.iter().map(|check| check.id.chars().count()).max().unwrap_or(0);
    let line = |(at, check): (usize, &&Check)| {
        let (mark, tone) = if Some(at) == chosen { ("▸", Tone::Strong) } else { (" ", Tone::Plain) };
        let description =
            text::shorten(check.description().unwrap_or_default(), columns.saturating_sub(CHOICE_MARGIN + widest));
        vec![
            Line::new(tone, format!("{mark} {}", at + 1)),
            Line::new(tone, &check.id),
            Line::new(Tone::Faint, description),
        ]
    };
    let mut document = Document::default();
    document.table(question.checks.iter().enumerate().map(line).collect());
    document
}

/// One question in `review --uncovered --format json`. `schema/review.schema.json` describes the format.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StatementQuestionJson<'a> {
    statement: StatementJson,
    reading: String,
    checks: Vec<CheckJson<'a>>,
    draft_id: &'a str,
    into: String,
}

pub(crate) fn json<'a>(trace: &'a Trace, questions: &'a [StatementQuestion]) -> impl Serialize {
    let question =
        |StatementQuestion { statement, checks, draft_id, subject }: &'a StatementQuestion| StatementQuestionJson {
            statement: StatementJson::new(trace, *statement),
            reading: trace.spec.reading_of(&[*statement]).text(),
            checks: checks.iter().map(|check| CheckJson::new(trace, check, &check.results)).collect(),
            draft_id,
            into: subject.name(),
        };
    questions.iter().map(question).collect::<Vec<_>>()
}
