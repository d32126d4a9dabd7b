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
        document.heading(Line::from(verb(step.action)).text(" ").code(&trace[step.claim].name));
        let sentences = step.locks.as_ref().filter(|locked| !locked.is_empty() && step.repair.text.is_none());
        let facts = [
            ("on:   ", sentences.map(|locked| trace.spec.marked_texts(locked).join(" "))),
            ("text: ", step.repair.text.clone()),
            ("url:  ", step.repair.url.clone()),
            ("no longer green in: ", (!step.gives_up.is_empty()).then(|| text::join(&step.gives_up))),
        ];
        document.list(facts.into_iter().filter_map(|(label, text)| Some(Line::new(Tone::Faint, label).text(text?))));
    }
    let mut done = Vec::new();
    if !repairs.is_empty() || (decisions.is_empty() && plan.adopted.is_none()) {
        let changed: Vec<_> = repairs.iter().filter(|step| step.changes_claim()).collect();
        done.push(format!(
            "{} {} in {}.",
            verb(Action::Repair),
            count(changed.len(), trace.noun()),
            count(plan.edits.len() - usize::from(plan.changes_lock), "file")
        ));
    }
    let [add, drop] = if is_dry_run { ["Would add", "Would drop"] } else { ["Added", "Dropped"] };
    done.extend((plan.locked > 0).then(|| format!("{add} {} to the lock.", count(plan.locked, trace.noun()))));
    done.extend(
        (plan.pruned > 0)
            .then(|| format!("{drop} {} from the lock.", count(plan.pruned, &format!("old {}", trace.noun())))),
    );
    if !done.is_empty() {
        document.paragraph(done.join(" "));
    }

    let mut left: Vec<_> = repairs.iter().filter_map(|step| Some((&trace[step.claim], step.left.as_ref()?))).collect();
    left.sort_by_key(|(row, _)| row.placement.drift);
    let mut lines: Vec<Line> = left
        .iter()
        .take(MOST_LEFT)
        .map(|(row, why)| {
            Line::new(Tone::Code, row.label()).text(format!(" is {}: ", row.placement.standing.name())).advice(why)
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
    rows: Vec<StepJson<'a>>,
    left: Vec<LeftJson<'a>>,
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
struct LeftJson<'a> {
    row: &'a str,
    why: &'a str,
}

pub(crate) fn json<'a>(trace: &'a Trace, plan: &'a Plan, dry_run: bool) -> impl Serialize {
    let name = |step: &Step| trace[step.claim].name.as_str();
    let done = plan.steps.iter().filter(|step| step.action != Action::Repair || step.changes_claim());
    let row = |step: &'a Step| StepJson {
        row: name(step),
        action: verbs(step.action)[0],
        text: step.repair.text.as_deref(),
        url: step.repair.url.as_deref(),
        gives_up: &step.gives_up,
    };
    let adopted = plan.adopted.iter().map(|Adopted { check, text, url, .. }| StepJson {
        row: check,
        action: verbs(Action::Adopt)[0],
        text: Some(text),
        url: Some(url),
        gives_up: &[],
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
