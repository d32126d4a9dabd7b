//! What `fix` did or would do, and what it left for a person.

use serde::Serialize;

use super::{
    document::{Document, Line, Tone},
    escape,
};
use crate::{
    edit::{
        adoption::Adopted,
        plan::{Action, Plan, Step},
    },
    io::{paths, write::Edit},
    revision::Revision,
    text::{self, count},
    trace::Trace,
};

/// More would bury what was done. `review` has them all.
const MOST_LEFT: usize = 10;

pub(crate) fn patch(plan: &Plan) -> String {
    let patch = |Edit { path, before, after }: &Edit| {
        let name = escape::line(&paths::display(path));
        let old_name = if before.is_some() { format!("a/{name}") } else { "/dev/null".to_owned() };
        let diff =
            similar::TextDiff::from_lines(before.as_deref().unwrap_or_default(), after.as_deref().unwrap_or_default());
        diff.unified_diff().header(&old_name, &format!("b/{name}")).to_string()
    };
    let all: String = plan.edits.iter().map(patch).collect();
    escape::for_log(&all.replace(|c: char| c.is_control() && !c.is_ascii_whitespace(), "\u{fffd}"))
}

/// In JSON, after the fact, and before it.
fn verbs(action: Action) -> [&'static str; 3] {
    match action {
        Action::Repair => ["repair", "Repaired", "Would repair"],
        Action::Confirm => ["confirm", "Confirmed", "Would confirm"],
        Action::Accept => ["accept", "Accepted", "Would accept"],
        Action::Retire => ["retire", "Retired", "Would retire"],
        Action::Adopt => ["adopt", "Adopted", "Would adopt"],
    }
}

pub(crate) fn done(action: Action) -> &'static str {
    verbs(action)[1]
}

fn given_up<'a>(trace: &'a Trace, step: &Step) -> Vec<&'a Revision> {
    let entry = step.entry.as_ref().filter(|_| step.action != Action::Repair);
    entry
        .map(|entry| trace.row(step.row).revisions_lost_by(entry.seen.as_ref().map(|seen| &seen.reading)))
        .unwrap_or_default()
}

pub(crate) fn document(trace: &Trace, plan: &Plan, is_dry_run: bool) -> Document {
    let mut document = Document::default();
    let verb = |action| verbs(action)[1 + usize::from(is_dry_run)];
    let (repairs, decisions): (Vec<&Step>, Vec<&Step>) =
        plan.steps.iter().partition(|step| step.action == Action::Repair);
    if let Some(Adopted { check, text, url, file }) = &plan.adopted {
        document.heading(Line::from(verb(Action::Adopt)).text(" ").code(check).text(format!(" into {file}")));
        document
            .list([("text: ", text), ("url:  ", url)].map(|(label, text)| Line::new(Tone::Faint, label).text(text)));
    }
    for step in &decisions {
        document.heading(Line::from(verb(step.action)).text(" ").code(trace.row(step.row).name()));
        let on =
            step.entry.iter().filter_map(|entry| entry.seen.as_ref()).map(|seen| ("on:   ", seen.sentences.join(" ")));
        let changes = [("text: ", &step.repair.text), ("url:  ", &step.repair.url)]
            .into_iter()
            .filter_map(|(label, value)| Some((label, value.clone()?)));
        document.list(
            on.filter(|_| step.repair.text.is_none())
                .chain(changes)
                .chain(
                    Some(given_up(trace, step))
                        .filter(|lost| !lost.is_empty())
                        .map(|lost| ("no longer green in: ", text::join(&lost))),
                )
                .map(|(label, text)| Line::new(Tone::Faint, label).text(text)),
        );
    }
    let mut done = Vec::new();
    if !repairs.is_empty() || (decisions.is_empty() && plan.adopted.is_none()) {
        let changed: Vec<_> = repairs.iter().filter(|step| step.changes_row()).map(|step| step.row.file).collect();
        done.push(format!(
            "{} {} in {}.",
            verb(Action::Repair),
            count(changed.len(), trace.noun()),
            count(plan.edits.iter().filter(|edit| edit.path != trace.lock.path).count(), "file")
        ));
    }
    let [add, drop] = if is_dry_run { ["Would add", "Would drop"] } else { ["Added", "Dropped"] };
    done.extend((plan.locked > 0).then(|| format!("{add} {} to the lock.", count(plan.locked, trace.noun()))));
    done.extend(
        (plan.pruned > 0)
            .then(|| format!("{drop} {} from the lock.", count(plan.pruned, &format!("old {}", trace.noun())))),
    );
    done.into_iter()
        .reduce(|first, second| format!("{first} {second}"))
        .into_iter()
        .for_each(|line| document.paragraph(line));

    let mut left: Vec<_> = repairs.iter().filter_map(|step| Some((trace.row(step.row), step.left.as_ref()?))).collect();
    left.sort_by_key(|(row, _)| row.drift());
    let mut lines: Vec<Line> = left
        .iter()
        .take(MOST_LEFT)
        .map(|(row, why)| {
            Line::new(Tone::Code, row.label()).text(format!(" is {}: ", row.standing().name())).advice(why)
        })
        .collect();
    let more = left.len() - lines.len();
    lines.extend((more > 0).then(|| {
        Line::default()
            .advice(&format!("… and {more} more; `sep-trace review` goes through them, and `--format json` lists them"))
    }));
    document.section(format!("Left for a person: {}", count(left.len(), trace.noun())), lines);
    document
}

/// `schema/fix.schema.json` describes this.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FixJson<'a> {
    dry_run: bool,
    rows: Vec<RowJson<'a>>,
    left: Vec<LeftJson<'a>>,
    locked: usize,
    pruned: usize,
    files: Vec<String>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    row: &'a str,
    action: &'static str,
    text: Option<&'a str>,
    url: Option<&'a str>,
    #[serde(rename = "givesUp")]
    gives_up: Vec<&'a Revision>,
}

#[derive(Serialize)]
struct LeftJson<'a> {
    row: &'a str,
    why: &'a str,
}

pub(crate) fn json<'a>(trace: &'a Trace, plan: &'a Plan, dry_run: bool) -> impl Serialize {
    let name = |step: &Step| trace.row(step.row).name();
    let done = plan.steps.iter().filter(|step| step.action != Action::Repair || step.changes_row());
    let row = |step: &'a Step| RowJson {
        row: name(step),
        action: verbs(step.action)[0],
        text: step.repair.text.as_deref(),
        url: step.repair.url.as_deref(),
        gives_up: given_up(trace, step),
    };
    let adopted = plan.adopted.iter().map(|Adopted { check, text, url, .. }| RowJson {
        row: check,
        action: verbs(Action::Adopt)[0],
        text: Some(text),
        url: Some(url),
        gives_up: Vec::new(),
    });
    FixJson {
        dry_run,
        rows: done.map(row).chain(adopted).collect(),
        left: plan
            .steps
            .iter()
            .filter_map(|step| Some(LeftJson { row: name(step), why: step.left.as_ref()? }))
            .collect(),
        locked: plan.locked,
        pruned: plan.pruned,
        files: plan.edits.iter().map(|edit| paths::display(&edit.path)).collect(),
    }
}
