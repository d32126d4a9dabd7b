//! Formats the output of `sep-trace diff`: regressions, fixes, other changes, what to do, and then each SEP's figures.

use std::{collections::BTreeMap, sync::Arc};

use super::{Change, Context, Diff, Kind, tables};
use crate::{
    conventions::Conventions,
    report::{
        document::{Bullet, Document, Line, Tone},
        manifest::Manifest,
        score, summary,
    },
    results::Verdict,
    rows::Subject,
    spec::Link,
    text::{self, count, diff},
};

const QUOTED_CHARS: usize = 160;
/// The most characters of the spec's new text to show. It is more than for a quote, because a reviewer must judge it.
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
        "{}. Run `sep-trace review`. Until then their passes are not shown as green, and committing this manifest does not confirm them.",
        summary::need_decision(undecided, "row")
    );
    [
        has_failure.then(|| failures.to_owned()),
        (undecided > 0).then_some(review),
        new.scores.iter().any(|score| score.assumed).then(|| score::WHY_ASSUMED.to_owned()),
    ]
    .into_iter()
    .flatten()
}

/// Makes one list item for each group of a SEP's rows that changed in the same way. `with_text` adds each row's quote.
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
                describe(change, reference, false),
            ))
            .or_default()
            .push(change);
    }
    let entry = |same: Vec<&Change>| {
        let Change { subject, before, .. } = same[0];
        let name = subject.as_ref().map_or("Checks without a row".to_owned(), Subject::to_string);
        let title =
            subject.as_ref().and_then(title).map_or(String::new(), |title| format!(" {}", text::shorten(title, 80)));
        let is_uniform = same.iter().all(|change| change.before == *before);
        let what = describe(same[0], reference, is_uniform);
        let number = if same.len() > 1 { format!(" ({})", same.len()) } else { String::new() };
        let line = Line::new(Tone::Strong, name).text(format!("{title}: {what}{number}"));
        let rows = same.iter().filter(|change| change.kind != Kind::File);
        let lines = |change: &&Change| [detail(change, is_uniform, with_text)].into_iter().chain(words(change));
        Bullet { line, details: rows.flat_map(lines).collect() }
    };
    groups.into_values().map(entry).collect()
}

/// Describes a change in words. The old verdict is named only if the whole group shares it, which `is_uniform` says.
fn describe(change: &Change, reference: &str, is_uniform: bool) -> String {
    let Change { kind, implementation, before, after, .. } = change;
    let phrase = match (kind, after.as_str()) {
        (Kind::Verdict, _) => {
            let was = if is_uniform { format!(" from {before}") } else { String::new() };
            return format!("{} went{was} to {after}", implementation.as_deref().unwrap_or(reference));
        }
        (Kind::File, _) => return format!("added {after}"),
        (Kind::Status, _) => return format!("now {after} on {reference}"),
        (Kind::Row, "renamed") => return format!("the check {before} was renamed"),
        (Kind::Row, "deleted") => return format!("{before} deleted"),
        (Kind::Row, _) if before == "no row" => return format!("{after} added"),
        (Kind::Row, _) => return format!("{before} changed to {after}"),
        (Kind::Text, "new reason") => "the reason for the exclusion was edited",
        (Kind::Text, _) => "the quote was edited",
        (Kind::Link, _) if after == Link::Ok.name() => "the link works now",
        (Kind::Link, _) if after == Link::NoPage.name() => "the linked page does not exist",
        (Kind::Link, _) if after == Link::NoAnchor.name() => "the linked section does not exist",
        (Kind::Link, _) if after == Link::Redirected.name() => "the link now goes through a redirect",
        (Kind::Link, _) => "the link was not checked",
        (Kind::Quote, "keyword changed") => "the spec has a different keyword than the quote",
        (Kind::Quote, "rule changed") => "the spec has a different rule than the quote",
        (Kind::Quote, "reading changed") => "the spec changed this sentence or the text around it",
        (Kind::Quote, "changed again") => "the spec changed this sentence again",
        (Kind::Quote, "moved") => "the quoted sentence has moved to another section",
        (Kind::Quote, "moved, unconfirmed") => "the quoted sentence has moved, and needs a decision",
        (Kind::Quote, "gone") => "the quoted sentence is gone from the spec",
        (Kind::Quote, "reworded") => "the spec says this in other words",
        (Kind::Quote, "cut") => "the quote leaves out part of its sentence",
        (Kind::Quote, "confirmed") if before == "moved" => "the link leads to the quoted sentence again",
        (Kind::Quote, standing) => return format!("now {standing}"),
    };
    if before == "no row" { format!("in a new row, {phrase}") } else { phrase.to_owned() }
}

fn quoted(text: &str, chars: usize) -> String {
    format!("“{}”", text::shorten(&text.replace('`', ""), chars))
}

/// Names the row that changed, with the details in which it differs from the others in its group.
fn detail(change: &Change, is_uniform: bool, with_text: bool) -> Line {
    let Some(check) = &change.check else { return quoted(&change.text, QUOTED_CHARS).into() };
    let mut rest = if is_uniform { String::new() } else { format!(" (was {})", change.before) };
    rest.extend(change.scenario.as_ref().map(|scenario| format!(" in {scenario}")));
    if let Context::Runs { scenarios, is_violation } = &change.context {
        rest.extend((!scenarios.is_empty()).then(|| format!(" in {}", text::list(scenarios, MOST_SCENARIOS))));
        rest.extend(is_violation.map(|is| if is { ", a violation" } else { ", not a violation" }));
    }
    rest.extend(change.doubt.map(|doubt| format!(", {doubt}")));
    rest.extend((with_text && !change.text.is_empty()).then(|| format!(": {}", quoted(&change.text, QUOTED_CHARS))));
    Line::new(Tone::Code, check).text(rest)
}

/// Shows how the spec's sentence or the row's quote changed, if either did.
fn words(change: &Change) -> Option<Line> {
    match &change.context {
        Context::OldText(was) => {
            let with_context = || format!("the row now: {}", quoted(&change.text, QUOTED_CHARS));
            let brief = diff::in_brief(was, &change.text).map(|brief| text::shorten(&brief, SPEC_CHARS));
            Some(Line::new(Tone::Faint, "↳ ").text(brief.unwrap_or_else(with_context)))
        }
        Context::Spec { was, now, url } => {
            let line = if diff::hunks(was, now).iter().all(|hunk| hunk.same) {
                Line::new(Tone::Faint, "↳ the sentence itself is unchanged; read the text around it")
            } else {
                Line::new(Tone::Faint, "↳ the spec now says: ").text(quoted(now, SPEC_CHARS))
            };
            Some(line.link_if(url.as_ref()))
        }
        Context::None | Context::Runs { .. } => None,
    }
}
