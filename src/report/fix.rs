//! Formats the output of `sep-trace fix`: what it changed or would change, and which rows still need a decision.

use indexmap::IndexSet;
use serde::Serialize;

use super::{
    document::{Document, Line, Tone},
    escape,
};
use crate::{
    edit::{
        addition::AddedRow,
        plan::{Action, Plan, Step},
    },
    io::{paths, write::Edit},
    revision::Revision,
    text::{self, count},
    trace::Trace,
};

/// The most unfixed rows to list. A longer list would bury the changes, and `review` shows them all.
const MAX_UNFIXED_ROWS: usize = 10;

/// The most new rows whose quotes are shown.
const MAX_ADDED_ROWS: usize = 10;

/// Formats the planned edits as a unified diff. The lock's diff is long, so it is left out, and `document` sums it up.
pub(crate) fn patch(plan: &Plan) -> String {
    let patch = |Edit { path, before, after, .. }: &Edit| {
        let name = escape::line(&paths::display(path));
        let old_name = if before.is_some() { format!("a/{name}") } else { "/dev/null".to_owned() };
        let diff =
            similar::TextDiff::from_lines(before.as_deref().unwrap_or_default(), after.as_deref().unwrap_or_default());
        diff.unified_diff().header(&old_name, &format!("b/{name}")).to_string()
    };
    let all: String = plan.edits[..plan.edits.len() - usize::from(plan.changes_lock)].iter().map(patch).collect();
    escape::for_log(&all.replace(|c: char| c.is_control() && !c.is_ascii_whitespace(), "\u{fffd}"))
}

/// The ways to name an action in the output.
struct Verb {
    json: &'static str,
    past: &'static str,
    dry_run: &'static str,
}

fn verb_for(action: Action) -> Verb {
    let (json, past, dry_run) = match action {
        Action::Repair => ("repair", "Repaired", "Would repair"),
        Action::Confirm => ("confirm", "Confirmed", "Would confirm"),
        Action::Accept => ("accept", "Accepted", "Would accept"),
        Action::Retire => ("retire", "Retired", "Would retire"),
        Action::Adopt => ("adopt", "Adopted", "Would adopt"),
        Action::Exclude => ("exclude", "Excluded", "Would exclude"),
    };
    Verb { json, past, dry_run }
}

pub(crate) fn past_tense(action: Action) -> &'static str {
    verb_for(action).past
}

pub(crate) fn document(trace: &Trace, plan: &Plan, is_dry_run: bool) -> Document {
    let mut document = Document::default();
    let verb = |action| if is_dry_run { verb_for(action).dry_run } else { verb_for(action).past };
    let (repairs, decisions): (Vec<&Step>, Vec<&Step>) =
        plan.steps.iter().partition(|step| step.action == Action::Repair);
    for AddedRow { action, name, text, url, file } in plan.added.iter().take(MAX_ADDED_ROWS) {
        document.heading(Line::from(verb(*action)).text(" ").code(name).text(format!(" into {file}")));
        let values = [("text: ", Some(text)), ("url:  ", url.as_ref())];
        document.list(values.into_iter().filter_map(|(label, text)| Some(Line::new(Tone::Faint, label).text(text?))));
    }
    if plan.added.len() > MAX_ADDED_ROWS {
        let files: IndexSet<&str> = plan.added.iter().map(|row| &*row.file).collect();
        let files = text::list(&files.into_iter().collect::<Vec<_>>(), MAX_ADDED_ROWS);
        document.paragraph(format!("… and {} more. The new rows are in {files}.", plan.added.len() - MAX_ADDED_ROWS));
    }
    for step in &decisions {
        document.heading(Line::from(verb(step.action)).text(" ").code(&trace[step.claim].name));
        document.list(decision_details(trace, step));
    }
    let mut done = Vec::new();
    if plan.has_nothing_to_exclude {
        done.push("Every MUST and SHOULD there has a row already, so nothing was excluded.".to_owned());
    } else if !repairs.is_empty() || (decisions.is_empty() && plan.added.is_empty()) {
        let changed: Vec<_> = repairs.iter().filter(|step| step.changes_claim()).collect();
        done.push(format!(
            "{} {} in {}.",
            verb(Action::Repair),
            count(changed.len(), trace.noun()),
            count(plan.edits.len() - usize::from(plan.changes_lock), "file")
        ));
    }
    let [add, drop] = if is_dry_run { ["Would add", "Would drop"] } else { ["Added", "Dropped"] };
    if plan.resolves_conflict {
        done.push(format!("{} the lock's merge conflict.", if is_dry_run { "Would resolve" } else { "Resolved" }));
    }
    if plan.locked > 0 {
        let noun = if plan.added.is_empty() { trace.noun() } else { "row" };
        done.push(format!("{add} {} to the lock.", count(plan.locked, noun)));
    }
    let recorded = decisions.iter().filter(|step| step.sentences_to_lock.is_some()).count();
    if recorded > 0 && is_dry_run {
        done.push(format!("Would record {} in the lock.", count(recorded, "decision")));
    }
    if plan.pruned > 0 {
        done.push(format!("{drop} {} from the lock.", count(plan.pruned, &format!("old {}", trace.noun()))));
    }
    if !done.is_empty() {
        document.paragraph(done.join(" "));
    }

    add_unfixed(&mut document, trace, &repairs);
    document
}

/// Says what one decision writes: the sentences that it locks, and the row's new quote and link.
fn decision_details(trace: &Trace, step: &Step) -> Vec<Line> {
    let line = |label: &str, text: &str| Line::new(Tone::Faint, label).text(text);
    let mut lines = Vec::new();
    if let Some(text) = &step.repair.text {
        lines.push(line("text: ", text));
    } else if let Some(sentences) = &step.sentences_to_lock
        && !sentences.is_empty()
    {
        lines.push(line("spec: ", &trace.spec.marked_texts(sentences).join(" ")));
    }
    if let Some(reason) = &step.repair.retired {
        lines.push(line("reason: ", reason));
    } else if step.action == Action::Retire {
        lines.push("A citation is retired in the lock, which does not store a reason.".into());
    }
    if let Some(url) = &step.repair.url {
        lines.push(line("url:  ", url));
    }
    lines.extend(step.other_revision.iter().map(|revision| line("in revision: ", revision)));
    if !step.gives_up.is_empty() {
        lines.push(line("no longer confirmed in: ", &text::join(&step.gives_up)));
    }
    lines
}

/// Lists the rows that `fix` could not repair without a person's decision, worst first.
fn add_unfixed(document: &mut Document, trace: &Trace, repairs: &[&Step]) {
    let mut unfixed: Vec<_> =
        repairs.iter().filter_map(|step| Some((&trace[step.claim], step.manual_fix.as_ref()?))).collect();
    unfixed.sort_by_key(|(row, _)| row.placement.drift);
    let mut lines = Vec::new();
    for (row, why) in unfixed.iter().take(MAX_UNFIXED_ROWS) {
        // A generated name cannot be searched for in the file, so the row's file and line are added.
        let place = if row.name == row.label() { String::new() } else { format!(" ({})", row.origin) };
        let standing = row.placement.standing.name();
        lines.push(Line::new(Tone::Code, &row.name).text(format!("{place} is {standing}: ")).advice(why));
    }
    let more = unfixed.len() - lines.len();
    if more > 0 {
        let advice = format!(
            "… and {more} more. Run `sep-trace review` to go through them, or add `--format json` to list them."
        );
        lines.push(Line::default().advice(&advice));
    }
    document.section(format!("Not fixed automatically: {}", count(unfixed.len(), trace.noun())), lines);
}

/// The output of `fix --format json`. `schema/fix.schema.json` describes the format.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FixJson<'a> {
    dry_run: bool,
    rows: Vec<StepJson<'a>>,
    left: Vec<UnfixedJson<'a>>,
    locked: usize,
    pruned: usize,
    files: Vec<String>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    row: &'a str,
    action: &'static str,
    text: Option<&'a str>,
    url: Option<&'a str>,
    #[serde(rename = "givesUp")]
    gives_up: &'a [Revision],
}

#[derive(Serialize)]
struct UnfixedJson<'a> {
    row: &'a str,
    why: &'a str,
}

pub(crate) fn json<'a>(trace: &'a Trace, plan: &'a Plan, dry_run: bool) -> impl Serialize {
    let name = |step: &Step| trace[step.claim].name.as_str();
    let done = plan.steps.iter().filter(|step| step.action != Action::Repair || step.changes_claim());
    let row = |step: &'a Step| StepJson {
        row: name(step),
        action: verb_for(step.action).json,
        text: step.repair.text.as_deref(),
        url: step.repair.url.as_deref(),
        gives_up: &step.gives_up,
    };
    let added = plan.added.iter().map(|AddedRow { action, name, text, url, .. }| StepJson {
        row: name,
        action: verb_for(*action).json,
        text: Some(text),
        url: url.as_deref(),
        gives_up: &[],
    });
    FixJson {
        dry_run,
        rows: done.map(row).chain(added).collect(),
        left: plan
            .steps
            .iter()
            .filter_map(|step| Some(UnfixedJson { row: name(step), why: step.manual_fix.as_ref()? }))
            .collect(),
        locked: plan.locked,
        pruned: plan.pruned,
        files: plan.edits.iter().map(|edit| paths::display(&edit.path)).collect(),
    }
}
