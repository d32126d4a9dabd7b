//! Formats the output of `sep-trace review`: the rows that need a decision and the checks that have no row. They are
//! shown as a list, as JSON, or one at a time in an interactive session.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{
    document::{Document, Line, Tone, labelled},
    show,
};
use crate::{
    ids::CheckId,
    results::Verdict,
    revision::Revision,
    spec::Spec,
    text::{self, count, diff},
    trace::{
        Check, CheckResult, Claim, Excuse, Standing, Trace,
        proof::Proof,
        review::{Candidate, Cause, Causes, Commit, Item, Question},
    },
};

/// The width of everything on a candidate's line other than its location and its text.
const CHOICE_MARGIN: usize = 11;
/// How many of the facts about a question a small terminal shows.
const BRIEF_FACTS: usize = 2;
const PAGE_NAME_CHARS: usize = 14;
const MAX_SCENARIOS: usize = 4;
const MAX_IMPLEMENTATIONS: usize = 4;

pub(crate) fn document(trace: &Trace, questions: &[Question], causes: &Causes) -> Document {
    let (spec, mut document) = (&trace.spec, Document::default());
    let mut listed_changes = FxHashSet::default();
    for Question { item, candidates } in questions {
        let shared = item.claim().and_then(|claim| trace.shared_change(claim.placement_to_review()));
        if shared.as_ref().is_some_and(|shared| !listed_changes.insert(shared.name)) {
            continue;
        }
        document.heading(heading(*item));
        let mut table = facts(trace, *item, item.cause(causes));
        if let Item::Claim(claim) = item {
            table.push(labelled("text", claim.text.trim()));
            let changes = claim
                .placement_to_review()
                .comparison
                .as_ref()
                .and_then(|(before, after)| diff::in_brief(before, after));
            table.extend(changes.map(|changes| labelled("diff", changes)));
        }
        for (number, candidate) in (1..).zip(candidates) {
            table.push(labelled(&number.to_string(), text_of(spec, candidate)));
            table.push(labelled("", Line::new(Tone::Code, &candidate.name).text(" ").link(url_of(spec, candidate))));
        }
        let advice = item.claim().and_then(|claim| claim.placement_to_review().advice_text());
        table.extend(advice.map(|advice| labelled("next", Line::default().advice(advice))));
        let together = item.claim().and_then(|claim| Some(trace.sentence_group(claim)?.describe(claim)));
        table.extend(together.map(|text| labelled("also", Line::default().advice(&text))));
        document.table(table);
    }
    let claims = questions.iter().filter_map(|each| each.item.claim()).count();
    document.paragraph(Line::default().advice(&match claims {
        0 => format!("No {} needs a decision.", trace.noun()),
        _ => format!(
            "{}. Run `sep-trace review` in a terminal, or `sep-trace fix` with `--confirm ROW`, `--accept ROW` or `--retire ROW`. Add `--at STATEMENT` to choose the sentence.",
            super::summary::need_decision(claims, trace.noun())
        ),
    }));
    if questions.len() > claims {
        let ids = count(questions.len() - claims, "check id");
        let advice = format!(
            "Found {ids} without a row. To write a row, run `sep-trace fix --adopt CHECK --at STATEMENT`. For an id that tests no rule, use `--retire CHECK`."
        );
        document.paragraph(Line::default().advice(&advice));
    }
    document
}

/// Formats one question of an interactive review, and compares the row with the `chosen` candidate sentence. `is_brief`
/// leaves out the context, for a small terminal.
pub(crate) fn screen(
    trace: &Trace,
    Question { item, candidates }: &Question,
    cause: Option<&Cause>,
    chosen: Option<usize>,
    is_brief: bool,
) -> Document {
    let (spec, mut document) = (&trace.spec, Document::default());
    document.heading(heading(*item));
    let mut facts = facts(trace, *item, cause);
    if is_brief {
        facts.truncate(BRIEF_FACTS);
        facts.extend(item.check(trace).map(|(check, results)| check_in_brief(trace, check, results)));
    }
    document.table(facts);
    let candidate = chosen.and_then(|at| candidates.get(at));
    let mut table = match (item, candidate) {
        (Item::Claim(claim), Some(candidate)) => comparison(spec, claim, candidate, is_brief),
        (Item::Claim(claim), None) => {
            let proposed = claim.proposed.iter().map(|proposed| labelled("proposed", &proposed.text));
            std::iter::once(labelled("row", claim.text.trim())).chain(proposed).collect()
        }
        (Item::Undeclared(_), Some(candidate)) => vec![labelled("spec", spec.reading_of(&candidate.sentences).text())],
        (Item::Undeclared(_), None) => Vec::new(),
    };
    if let Some(candidate) = candidate
        && !is_brief
    {
        let origin = format!(" ({})", spec.origin_of(candidate.sentences[0]));
        table.push(labelled("at", Line::default().link(url_of(spec, candidate)).toned(Tone::Faint, origin)));
    }
    document.table(table);
    document
}

/// Lists the candidate sentences, one on each line. The page and line number come first, because the same words may
/// appear in several places.
pub(crate) fn choices(spec: &Spec, question: &Question, chosen: Option<usize>, columns: usize) -> Document {
    let linked = question.item.claim().and_then(|claim| claim.placement.target.area);
    let place = |candidate: &Candidate| {
        let id = candidate.sentences[0];
        let name = text::shorten(spec[id.page].name_in_route(), PAGE_NAME_CHARS);
        match spec.area_of(id.page).revision() {
            Some(revision) if Some(spec[id.page].area) != linked => {
                format!("{revision} {name}:{}", spec[id].span.start.line)
            }
            _ => format!("{name}:{}", spec[id].span.start.line),
        }
    };
    let places: Vec<String> = question.candidates.iter().map(place).collect();
    let room =
        columns.saturating_sub(CHOICE_MARGIN + places.iter().map(|each| each.chars().count()).max().unwrap_or(0));
    let line = |(at, (candidate, place)): (usize, (&Candidate, &String))| {
        let (mark, tone) = if Some(at) == chosen { ("▸", Tone::Strong) } else { (" ", Tone::Plain) };
        // Items of one list share the sentence that introduces the list, so that is cut first from a long line.
        let mut text = text_of(spec, candidate);
        if text.chars().count() > room {
            let own = spec.as_quote(&candidate.sentences);
            let spare = room.saturating_sub(own.chars().count() + 1);
            text = match text.strip_suffix(&own) {
                Some(start) if spare > room / 2 => format!("{} {own}", text::shorten(start.trim_end(), spare)),
                _ => text::shorten(&own, room),
            };
        }
        vec![Line::new(tone, format!("{mark} {}", at + 1)), Line::new(Tone::Faint, place), Line::new(tone, text)]
    };
    let mut document = Document::default();
    document.table(question.candidates.iter().zip(&places).enumerate().map(line).collect());
    document
}

fn heading(item: Item) -> Line {
    let origin = item.claim().map_or("this check has no row", |claim| &claim.origin);
    Line::new(Tone::Code, item.name()).toned(Tone::Faint, format!("  {origin}"))
}

/// Makes the table rows that introduce a question, with the most important first.
fn facts(trace: &Trace, item: Item, cause: Option<&Cause>) -> Vec<Vec<Line>> {
    let mut table = Vec::new();
    match item {
        Item::Claim(claim @ Claim { reason, .. }) => {
            let placement = claim.placement_to_review();
            let standing = Line::new(placement.standing.into(), placement.standing.name());
            table.push(labelled("standing", standing.detail(placement.problem.as_deref())));
            table.extend(
                item.check(trace).and_then(|(check, _)| check.description()).map(|text| labelled("tests", text)),
            );
            table.extend(cause.map(|cause| labelled("why", cause.describe())));
            table.extend(reason.iter().map(|reason| labelled("excluded", reason.trim())));
            let shared = trace.shared_change(placement).map(|shared| shared.describe(trace, claim));
            table.extend(shared.map(|shared| labelled("also", Line::default().advice(&shared))));
        }
        Item::Undeclared(check) => {
            table.extend(check.description().map(|text| labelled("tests", text)));
            table.push(labelled("scenarios", text::list(&check.scenarios, MAX_SCENARIOS)));
        }
    }
    table.extend(item.check(trace).into_iter().flat_map(|(check, results)| check_facts(trace, check, results)));
    table
}

/// Makes the table rows that say where a check is written and how the implementations did on it.
pub(super) fn check_facts(trace: &Trace, check: &Check, results: &[CheckResult]) -> Vec<Vec<Line>> {
    let mut table = Vec::new();
    table.extend(check.source.iter().map(|source| labelled("source", Line::new(Tone::Code, &source.origin))));
    let describe =
        |(verdict, names): &(String, Vec<&str>)| format!("{verdict} on {}", text::list(names, MAX_IMPLEMENTATIONS));
    let verdicts: Vec<String> = by_verdict(trace, results).iter().map(describe).collect();
    if !verdicts.is_empty() {
        table.push(labelled("verdicts", verdicts.join("; ")));
    }
    if !check.scenarios.is_empty() || check.proof != Proof::Unproven {
        table.push(labelled("proof", show::proof(check)));
    }
    table
}

/// Says on one line what `check_facts` says, for a small terminal.
fn check_in_brief(trace: &Trace, check: &Check, results: &[CheckResult]) -> Vec<Line> {
    let verdicts = by_verdict(trace, results).into_iter().map(|(verdict, names)| format!("{} {verdict}", names.len()));
    let source = check.source.iter().map(|source| source.origin.clone());
    labelled("check", verdicts.chain([check.proof.name().to_owned()]).chain(source).collect::<Vec<_>>().join(", "))
}

/// Groups the implementations' names by their verdict, worst first. A failure that is not a violation says why.
fn by_verdict<'a>(trace: &'a Trace, results: &[CheckResult]) -> Vec<(String, Vec<&'a str>)> {
    let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (implementation, result) in trace.implementations.iter().zip(results) {
        groups
            .entry((result.verdict, result.excuse.as_ref().map(Excuse::name)))
            .or_default()
            .push(&implementation.name);
    }
    let label = |verdict: Verdict, excuse: Option<&str>| match excuse {
        Some(excuse) => format!("{} ({excuse})", verdict.name()),
        None => verdict.name().to_owned(),
    };
    groups.into_iter().map(|((verdict, excuse), names)| (label(verdict, excuse), names)).collect()
}

/// Lists the other rows that a decision applies to, each with its quote and what its check tests.
pub(crate) fn other_rows(trace: &Trace, others: &[&Claim], columns: usize) -> Document {
    const MAX_ROWS: usize = 5;
    let room = columns.saturating_sub(CHOICE_MARGIN);
    let mut table = Vec::new();
    for claim in others.iter().take(MAX_ROWS) {
        let description = trace.check_of(claim).and_then(Check::description).or(claim.reason.as_deref());
        let about = description.map_or(claim.label().to_owned(), |text| format!("{}: {text}", claim.label()));
        table.push(labelled("and", text::shorten(&about, room)));
        table.push(labelled("", Line::new(Tone::Faint, text::shorten(claim.text.trim(), room))));
    }
    if others.len() > MAX_ROWS {
        table.push(labelled("and", format!("{} more", others.len() - MAX_ROWS)));
    }
    let mut document = Document::default();
    document.table(table);
    document
}

/// Makes the table rows that compare the locked text with the candidate's text. For a row that was never confirmed,
/// they compare its quote with the candidate.
fn comparison(spec: &Spec, claim: &Claim, candidate: &Candidate, is_brief: bool) -> Vec<Vec<Line>> {
    let (text, reading) = (text_of(spec, candidate), spec.reading_of(&spec.with_context(&candidate.sentences)));
    let (confirmed, context) = (&claim.placement_to_review().confirmed, reading.text());
    let (before, after) = &match confirmed {
        Some(confirmed) => confirmed.texts_to_compare(&reading),
        None => (claim.text.clone(), text.clone()),
    };
    // The diff repeats what the colours show, for terminals without colour.
    let diff = diff::in_brief(before, after).map(|changes| labelled("diff", changes));
    let ([old, new], mut table) = (highlight_changes(before, after), Vec::new());
    if confirmed.is_some() {
        table.push(labelled("row", claim.text.trim()));
        if !is_brief || diff.is_none() {
            table.extend([labelled("was", old), labelled("now", new)]);
        }
        table.extend(diff);
    } else {
        table.extend([labelled("row", old), labelled("spec", new)]);
        if !is_brief {
            if context.len() > text.len() {
                table.push(labelled("context", Line::new(Tone::Faint, &context)));
            }
            table.extend(diff);
        }
    }
    if let Some(accepted) = &candidate.accepted
        && !is_brief
        && *accepted != text
        && accepted != claim.text.trim()
    {
        table.push(labelled("if accepted", accepted));
    }
    if !candidate.gives_up.is_empty() {
        let warning =
            format!("if accepted, the row would no longer be confirmed in {}", text::join(&candidate.gives_up));
        table.push(labelled("note", Line::new(Tone::Doubtful, warning)));
    }
    table
}

/// Returns the old text with its deleted words highlighted, and the new text with its inserted words highlighted.
fn highlight_changes(old: &str, new: &str) -> [Line; 2] {
    let add = |line: Line, words: String, tone| if words.is_empty() { line } else { line.toned(tone, words).text(" ") };
    diff::hunks(old, new).into_iter().fold(Default::default(), |[before, after], hunk| {
        let [lost, gained] = if hunk.same { [Tone::Plain; 2] } else { [Tone::Removed, Tone::Added] };
        [add(before, hunk.old, lost), add(after, hunk.new, gained)]
    })
}

fn text_of(spec: &Spec, candidate: &Candidate) -> String {
    spec.as_quote(&spec.to_quote(&candidate.sentences))
}

fn url_of(spec: &Spec, candidate: &Candidate) -> String {
    spec.url_of(candidate.sentences[0])
}

/// One question in `review --format json`. `schema/review.schema.json` describes the format.
#[derive(Serialize)]
#[serde(untagged)]
enum QuestionJson<'a> {
    Claim {
        row: &'a str,
        standing: Standing,
        text: &'a str,
        was: Option<String>,
        commit: Option<&'a Commit>,
        candidates: Vec<CandidateJson<'a>>,
        origin: &'a str,
        trouble: Option<&'a str>,
        cause: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        revision: Option<&'a Revision>,
        #[serde(skip_serializing_if = "Option::is_none")]
        group: Option<GroupJson<'a>>,
        #[serde(rename = "sameSentence", skip_serializing_if = "Option::is_none")]
        same_sentence: Option<SameSentenceJson<'a>>,
        #[serde(rename = "testedBy", skip_serializing_if = "Option::is_none")]
        tested_by: Option<Box<CheckJson<'a>>>,
    },
    Undeclared {
        #[serde(flatten)]
        check: CheckJson<'a>,
        candidates: Vec<CandidateJson<'a>>,
    },
}

/// What a person needs to know about a check to decide on its row.
#[derive(Serialize)]
pub(super) struct CheckJson<'a> {
    check: &'a CheckId,
    description: Option<&'a str>,
    source: Option<&'a str>,
    results: IndexMap<&'a str, Verdict>,
    proof: Proof,
}

impl<'a> CheckJson<'a> {
    pub(super) fn new(trace: &'a Trace, check: &'a Check, results: &[CheckResult]) -> Self {
        let results = trace.implementations.iter().zip(results).map(|(each, result)| (&*each.name, result.verdict));
        Self {
            check: &check.id,
            description: check.description(),
            source: check.source.as_ref().map(|source| &*source.origin),
            results: results.collect(),
            proof: check.proof,
        }
    }
}

#[derive(Serialize)]
struct SameSentenceJson<'a> {
    name: &'a str,
    rows: Vec<&'a str>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    name: &'a str,
    size: usize,
    command: String,
}

#[derive(Serialize)]
struct CandidateJson<'a> {
    id: &'a str,
    url: String,
    text: String,
    origin: String,
    reading: String,
}

pub(crate) fn json<'a>(trace: &'a Trace, questions: &'a [Question], causes: &'a Causes) -> impl Serialize {
    let spec = &trace.spec;
    let question = |Question { item, candidates }: &'a Question| {
        let confirmed = item.claim().and_then(|claim| claim.placement_to_review().confirmed.as_ref());
        let candidate = |candidate: &'a Candidate| {
            let reading = spec.reading_of(&candidate.sentences);
            CandidateJson {
                id: &candidate.name,
                url: url_of(spec, candidate),
                text: text_of(spec, candidate),
                origin: spec.origin_of(candidate.sentences[0]),
                reading: confirmed.map_or_else(|| reading.text(), |confirmed| confirmed.texts_to_compare(&reading).1),
            }
        };
        let (cause, candidates) = (item.cause(causes), candidates.iter().map(candidate).collect());
        let claim = match *item {
            Item::Undeclared(check) => {
                return QuestionJson::Undeclared { check: CheckJson::new(trace, check, &check.results), candidates };
            }
            Item::Claim(claim) => claim,
        };
        let placement = claim.placement_to_review();
        let group = trace.shared_change(placement);
        QuestionJson::Claim {
            row: &claim.name,
            standing: placement.standing,
            text: &claim.text,
            was: placement.confirmed_text(spec),
            commit: cause.and_then(Cause::commit),
            candidates,
            origin: &claim.origin,
            trouble: placement.problem.as_deref(),
            cause: cause.map(Cause::describe),
            revision: claim.open_revision().and_then(|other| other.revision.as_ref()),
            same_sentence: trace.sentence_group(claim).map(|group| SameSentenceJson {
                name: group.name,
                rows: group.claims.iter().map(|each| &*each.name).collect(),
            }),
            tested_by: item.check(trace).map(|(check, results)| Box::new(CheckJson::new(trace, check, results))),
            group: group.map(|group| GroupJson {
                name: group.name,
                size: group.claims.len(),
                command: group.command(),
            }),
        }
    };
    questions.par_iter().map(question).collect::<Vec<_>>()
}
