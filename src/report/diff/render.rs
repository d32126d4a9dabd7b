//! A diff as a release note: regressions, then fixes, then the rest, then what to do, then the figures of each SEP.

use std::{collections::BTreeMap, sync::Arc};

use super::{Change, Context, Diff, Kind, tables};
use crate::{
    conventions::Conventions,
    report::{
        document::{Bullet, Document, Line, Tone},
        manifest::Manifest,
        score,
    },
    results::Verdict,
    rows::Subject,
    text::{self, count, diff},
};

const QUOTED_CHARS: usize = 160;
/// A reviewer must decide on the spec's new words, so more of those is shown.
const SPEC_CHARS: usize = 400;
const MOST_SCENARIOS: usize = 3;

pub(crate) fn document(diff: &Diff, old: &Manifest, new: &Manifest, conventions: &Arc<Conventions>) -> Document {
    let mut document = Document::default();
    if !diff.changed {
        document.paragraph("No change.");
        return document;
    }
    let fixes = if diff.fixes.len() == 1 { "1 fix".to_owned() } else { format!("{} fixes", diff.fixes.len()) };
    document.title(format!(
        "Traceability: {}, {fixes}, {}",
        count(diff.regressions.len(), "regression"),
        count(diff.other.len(), "other change")
    ));
    for table in [tables::scores(old, new), tables::implementations(old, new)] {
        if table.len() > 1 {
            document.table(table);
        }
    }
    document.list(diff.notes.iter().map(Line::from));
    if diff.regressions.is_empty()
        && diff.fixes.is_empty()
        && diff.other.is_empty()
        && diff.notes.is_empty()
        && diff.lock.is_empty()
    {
        document.paragraph("Only details changed, such as links, scenarios or expected failures.");
    }

    let (before, after) = (old.by_subject(conventions), new.by_subject(conventions));
    let title = |subject: &Subject| after.get(subject).or(before.get(subject)).and_then(|entry| entry.title.as_deref());
    let reference = new.implementations().first().map_or("the reference", |first| &first.name);
    document.section("Regressions", grouped(&diff.regressions, &title, reference, true));
    document.section("Fixed", grouped(&diff.fixes, &title, reference, false));
    document.section("Other changes", grouped(&diff.other, &title, reference, false));
    super::lock::add_to(&mut document, &diff.lock);
    document.section("What to do", advice(diff, new).map(|text| Line::default().advice(&text)));
    let table = tables::subjects(&before, &after, new);
    if table.len() > 1 {
        document.heading("Before and after, where the figures changed");
        document.table(table);
    }
    document
}

fn advice(diff: &Diff, new: &Manifest) -> impl Iterator<Item = String> {
    let is_failure = |after: &str| [Verdict::Fail, Verdict::Warn].iter().any(|verdict| verdict.name() == after);
    let has_failure = diff.regressions.iter().any(|each| each.kind == Kind::Verdict && is_failure(&each.after));
    let failures = "Read each failure's message on the implementation's page of the site, or with `sep-trace show ID`.";
    let undecided =
        new.rows().iter().filter_map(|row| row.spec).filter(|spec| spec.standing().needs_decision()).count();
    let review = format!(
        "Run `sep-trace review` to decide on {} that the spec does not confirm. Until then a pass of such a row is in doubt, and committing this manifest confirms none.",
        count(undecided, "row")
    );
    [
        has_failure.then(|| failures.to_owned()),
        (undecided > 0).then_some(review),
        new.scores.iter().any(|score| score.assumed).then(|| score::WHY_ASSUMED.to_owned()),
    ]
    .into_iter()
    .flatten()
}

/// One entry for the rows of a SEP that changed in the same way. `with_text` quotes each row's sentence.
fn grouped<'a>(
    changes: &[Change],
    title: &dyn Fn(&Subject) -> Option<&'a str>,
    reference: &str,
    with_text: bool,
) -> Vec<Bullet> {
    let mut groups: BTreeMap<_, Vec<&Change>> = BTreeMap::new();
    for change in changes {
        groups
            .entry((
                change.subject.is_none(),
                &change.subject,
                change.kind,
                &change.implementation,
                &change.after,
                (change.kind != Kind::Verdict).then_some(&change.before),
            ))
            .or_default()
            .push(change);
    }
    let entry = |same: Vec<&Change>| {
        let Change { subject, kind, implementation, before, after, .. } = same[0];
        let name = subject.as_ref().map_or("Ids without a row".to_owned(), Subject::to_string);
        let title =
            subject.as_ref().and_then(title).map_or(String::new(), |title| format!(" {}", text::shorten(title, 80)));
        let what = match (kind, implementation) {
            (_, Some(name)) => format!("{name} "),
            (Kind::Quote, _) => "quote ".to_owned(),
            (Kind::Link, _) => "link ".to_owned(),
            (Kind::Status, _) => format!("on {reference}, "),
            _ => String::new(),
        };
        let is_uniform = same.iter().all(|change| change.before == *before);
        let before = if is_uniform { format!("{before} →") } else { "→".to_owned() };
        let number = if same.len() > 1 { format!(" ({})", same.len()) } else { String::new() };
        let line = Line::new(Tone::Strong, name).text(format!("{title}: {what}{before} {after}{number}"));
        let rows = same.iter().filter(|change| change.kind != Kind::File);
        let lines = |change: &&Change| [detail(change, is_uniform, with_text)].into_iter().chain(words(change));
        Bullet { line, details: rows.flat_map(lines).collect() }
    };
    groups.into_values().map(entry).collect()
}

fn quoted(text: &str, chars: usize) -> String {
    format!("“{}”", text::shorten(&text.replace('`', ""), chars))
}

/// Which row it is, and what sets it apart from the others of its entry.
fn detail(change: &Change, is_uniform: bool, with_text: bool) -> Line {
    let Some(check) = &change.check else { return quoted(&change.text, QUOTED_CHARS).into() };
    let mut rest = if is_uniform { String::new() } else { format!(" (was {})", change.before) };
    rest.extend(change.scenario.as_ref().map(|scenario| format!(" in {scenario}")));
    if let Context::Runs { scenarios, is_violation } = &change.context {
        rest.extend((!scenarios.is_empty()).then(|| format!(" in {}", text::list(scenarios, MOST_SCENARIOS))));
        rest.extend(is_violation.map(|is| if is { ", a violation" } else { ", no violation" }));
    }
    rest.extend(change.doubt.map(|doubt| format!(", {doubt}")));
    rest.extend((with_text && !change.text.is_empty()).then(|| format!(": {}", quoted(&change.text, QUOTED_CHARS))));
    Line::new(Tone::Code, check).text(rest)
}

/// How the spec's words changed, or the row's.
fn words(change: &Change) -> Option<Line> {
    match &change.context {
        Context::OldText(was) => {
            let in_full = || format!("the row now: {}", quoted(&change.text, QUOTED_CHARS));
            let brief = diff::in_brief(was, &change.text).map(|brief| text::shorten(&brief, SPEC_CHARS));
            Some(Line::new(Tone::Faint, "↳ ").text(brief.unwrap_or_else(in_full)))
        }
        Context::Spec { was, now, url } => {
            let line = if diff::hunks(was, now).iter().all(|hunk| hunk.same) {
                Line::new(Tone::Faint, "↳ the spec has the same sentence; read what stands around it")
            } else {
                Line::new(Tone::Faint, "↳ the spec now: ").text(quoted(now, SPEC_CHARS))
            };
            Some(line.link_if(url.as_ref()))
        }
        Context::None | Context::Runs { .. } => None,
    }
}
