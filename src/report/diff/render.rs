//! A diff as a release note: regressions, then fixes, then the rest, then the figures of each SEP.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{Change, Diff, Kind};
use crate::{
    conventions::Conventions,
    report::{
        document::{Bullet, Document, Line, Tone},
        figures::Share,
        manifest::{self, Manifest, Status},
        score::ScoreRecord,
    },
    results::Leg,
    rows::Subject,
    text::{self, count},
    trace::Standing,
};

const MOST_COLUMNS: usize = 6;
const QUOTED_CHARS: usize = 160;

type Entries<'a> = BTreeMap<Subject, &'a manifest::Entry>;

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
    if !new.scores.is_empty() {
        document.table(scores(old, new));
    }
    let notes = diff.notes.iter().map(Line::from);
    document.list(totals(old, new).chain(notes));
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
    document.section("Regressions", grouped(&diff.regressions, &title, true));
    document.section("Fixed", grouped(&diff.fixes, &title, false));
    document.section("Other changes", grouped(&diff.other, &title, false));
    diff.lock.add_to(&mut document);
    if !before.is_empty() || !after.is_empty() {
        document.heading("Before and after");
        document.table(table(&before, &after, new));
    }
    document
}

/// "3 of 5", or "3 of 5 → 4 of 5".
fn transition(before: Option<String>, after: Option<String>) -> Line {
    match (before, after) {
        (Some(before), Some(after)) if before != after => Line::from(format!("{before} → ")).toned(Tone::Strong, after),
        (Some(before), None) => format!("{before} → –").into(),
        (_, after) => after.unwrap_or_else(|| "–".to_owned()).into(),
    }
}

fn passing<'a>(rows: impl Iterator<Item = &'a manifest::Row> + Clone, name: &str) -> Option<String> {
    let share = manifest::passing(rows.clone(), name);
    let in_doubt = manifest::passing(rows.filter(|row| row.doubt().is_some()), name).part;
    (share.whole > 0).then(|| if in_doubt > 0 { format!("{share} ({in_doubt} in doubt)") } else { share.to_string() })
}

/// A line for each implementation and revision that has a score now.
fn scores(old: &Manifest, new: &Manifest) -> Vec<Vec<Line>> {
    let line = |same: &[ScoreRecord]| {
        let ScoreRecord { implementation, revision, .. } = &same[0];
        let share = |all: &[ScoreRecord], leg| {
            let score = all
                .iter()
                .find(|each| (&each.implementation, &each.revision, each.leg) == (implementation, revision, leg))?;
            Some(format!("{} of {}{}", score.passed, score.total, if score.assumed { " (assumed)" } else { "" }))
        };
        let legs = Leg::SCORED.map(|leg| transition(share(&old.scores, leg), share(same, leg)));
        [implementation.as_str(), revision].map(Line::from).into_iter().chain(legs).collect()
    };
    let same = new.scores.chunk_by(|a, b| (&a.implementation, &a.revision) == (&b.implementation, &b.revision));
    std::iter::once(["Implementation", "Revision", "Server", "Client"].map(Line::from).into())
        .chain(same.map(line))
        .collect()
}

/// A line for each implementation: what it passes, and what was run.
fn totals<'a>(old: &'a Manifest, new: &'a Manifest) -> impl Iterator<Item = Line> {
    let sides = [old, new].map(|side| (side.implementations(), side.rows()));
    new.implementations().iter().filter(|each| !each.no_results).map(move |each| {
        let find =
            |all: &'a [manifest::Implementation]| all.iter().find(|other| other.name == each.name && !other.no_results);
        let [before, after] =
            [0, 1].map(|at| find(sides[at].0).and(passing(sides[at].1.iter().filter_map(|row| row.check), &each.name)));
        let was = before
            .filter(|before| Some(before) != after.as_ref())
            .map_or(String::new(), |before| format!(", before {before}"));
        let line = Line::new(Tone::Strong, &each.name)
            .text(format!(" passes {} checks with a row{was}", after.unwrap_or_else(|| "no".to_owned())));
        match (find(sides[0].0).and_then(|old| old.source.as_ref()), &each.source) {
            (Some(old), Some(new)) if old != new => line.text(" · ").code(old).text(" → ").code(new),
            (_, Some(new)) => line.text(" · ").code(new),
            _ => line,
        }
    })
}

/// One entry for the rows of a SEP that changed in the same way. `with_text` quotes each row's sentence.
fn grouped<'a>(changes: &[Change], title: &dyn Fn(&Subject) -> Option<&'a str>, with_text: bool) -> Vec<Bullet> {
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
            _ => String::new(),
        };
        let is_uniform = same.iter().all(|change| change.before == *before);
        let before = if is_uniform { format!("{before} →") } else { "→".to_owned() };
        let number = if same.len() > 1 { format!(" ({})", same.len()) } else { String::new() };
        let line = Line::new(Tone::Strong, name).text(format!("{title}: {what}{before} {after}{number}"));
        let detail = |change: &&Change| {
            let quoted = format!("“{}”", text::shorten(&change.text, QUOTED_CHARS));
            let mut was = if is_uniform { String::new() } else { format!(" (was {})", change.before) };
            was.extend(change.scenario.as_ref().map(|scenario| format!(" in {scenario}")));
            was.extend(change.doubt.map(|doubt| format!(", {doubt}")));
            match &change.check {
                Some(check) if with_text && !change.text.is_empty() => {
                    Line::new(Tone::Code, check).text(format!("{was} {quoted}"))
                }
                Some(check) => Line::new(Tone::Code, check).text(was),
                None => quoted.into(),
            }
        };
        Bullet { line, details: same.iter().filter(|change| change.kind != Kind::File).map(detail).collect() }
    };
    groups.into_values().map(entry).collect()
}

fn table(before: &Entries, after: &Entries, new: &Manifest) -> Vec<Vec<Line>> {
    let names: Vec<&str> = super::present(new).into_iter().take(MOST_COLUMNS).collect();
    let subjects: BTreeSet<&Subject> = before.keys().chain(after.keys()).collect();
    let kind = subjects.first().filter(|first| first.proposal().is_some()).map_or("Topic", |first| first.kind());
    let header = [kind, "Tested", "Excluded", "Quotes confirmed"].map(Line::from).into_iter();
    let header = header.chain(names.iter().map(|name| format!("{name} passes").into()));
    let cells = |entry: &manifest::Entry| -> Vec<Option<String>> {
        let tested = Share::of(&entry.requirements, |row| row.status == Status::Tested);
        let quotes: Vec<Standing> = entry.rows().iter().filter_map(|row| Some(row.spec?.standing())).collect();
        let confirmed =
            (!quotes.is_empty()).then(|| Share::of(quotes, |standing| standing == Standing::Confirmed).to_string());
        let own = [Some(tested.to_string()), Some(entry.excluded.len().to_string()), confirmed];
        own.into_iter().chain(names.iter().map(|name| passing(entry.requirements.iter(), name))).collect()
    };
    let row = |subject: &Subject| {
        let [old, new] = [before, after]
            .map(|side| side.get(subject).map_or_else(|| vec![None; 3 + names.len()], |entry| cells(entry)));
        let changes = old.into_iter().zip(new).map(|(old, new)| transition(old, new));
        std::iter::once(subject.to_string().into()).chain(changes).collect()
    };
    std::iter::once(header.collect()).chain(subjects.into_iter().map(row)).collect()
}
