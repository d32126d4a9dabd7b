//! Builds the tables of a diff, which show figures before and after. The first row of each table is its header.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::verdicts;
use crate::{
    conventions::Conventions,
    report::{
        document::{Line, Tone},
        manifest::{self, Manifest, ManifestImplementation, TestStatus},
        score::ScoreRecord,
    },
    results::{Leg, Verdict},
    rows::Subject,
    trace::{Share, Standing},
};

const MAX_COLUMNS: usize = 6;

type EntriesBySubject<'a> = BTreeMap<Subject, &'a manifest::ManifestEntry>;

/// Builds the tables that have a row, each with its heading. A row whose figures did not change is left out.
pub(super) fn changed(
    old: &Manifest,
    new: &Manifest,
    conventions: &Arc<Conventions>,
) -> Vec<(&'static str, Vec<Vec<Line>>)> {
    let mut tables = vec![
        ("Scores that changed", scores(old, new)),
        ("Implementations whose figures changed", implementations(old, new)),
        (
            "Requirement files whose figures changed",
            subjects(&old.by_subject(conventions), &new.by_subject(conventions), new),
        ),
    ];
    tables.retain(|(_, table)| table.len() > 1);
    tables
}

/// Formats a figure as "3 of 5", or as "3 of 5 → 4 of 5" if it changed.
fn transition(before: Option<String>, after: Option<String>) -> Line {
    match (before, after) {
        (Some(before), Some(after)) if before != after => Line::from(format!("{before} → ")).toned(Tone::Strong, after),
        (Some(before), None) => format!("{before} → –").into(),
        (_, after) => after.unwrap_or_else(|| "–".to_owned()).into(),
    }
}

fn passing<'a>(rows: impl Iterator<Item = &'a manifest::CheckRow> + Clone, name: &str) -> Option<String> {
    let share = manifest::passing(rows.clone(), name);
    let in_doubt = manifest::passing(rows.filter(|row| row.doubt(name).is_some()), name).part;
    match (share.whole, in_doubt) {
        (0, _) => None,
        (_, 0) => Some(share.to_string()),
        _ => Some(format!("{share} ({in_doubt} in doubt)")),
    }
}

/// Makes a table row for each implementation and revision whose score changed.
fn scores(old: &Manifest, new: &Manifest) -> Vec<Vec<Line>> {
    let line = |same: &[ScoreRecord]| {
        let ScoreRecord { implementation, revision, .. } = &same[0];
        let share = |all: &[ScoreRecord], leg| {
            let score = all
                .iter()
                .find(|each| (&each.implementation, &each.revision, each.leg) == (implementation, revision, leg))?;
            Some(format!("{} of {}{}", score.passed, score.total, if score.assumed { " (assumed)" } else { "" }))
        };
        let legs = Leg::SCORED.map(|leg| (share(&old.scores, leg), share(same, leg)));
        if legs.iter().all(|(before, after)| before == after) {
            return None;
        }
        let cells = legs.map(|(before, after)| transition(before, after));
        Some([implementation.as_str(), revision].map(Line::from).into_iter().chain(cells).collect())
    };
    let same = new.scores.chunk_by(|a, b| (&a.implementation, &a.revision) == (&b.implementation, &b.revision));
    std::iter::once(["Implementation", "Revision", "Server", "Client"].map(Line::from).into())
        .chain(same.filter_map(line))
        .collect()
}

/// Makes a table row for each implementation whose violations or passes changed, with the version that was tested.
fn implementations(old: &Manifest, new: &Manifest) -> Vec<Vec<Line>> {
    let sides = [old, new].map(|side| (side.implementations(), side.rows(), verdicts::by_id(side), &side.citations));
    let line = |name: &str| {
        let [(was, passed, violated), (is, passes, violates)] = sides.each_ref().map(|(all, rows, ids, citations)| {
            let own = all.iter().find(|each| each.name == name && !each.no_results);
            // Manifests from sep-trace 0.1 record neither runs nor violations.
            let is_recorded = own.is_some()
                && (ids.values().any(|id| id.runs.contains_key(name))
                    || citations.iter().any(|each| each.results.is_some()));
            let violations = ids.values().map(|id| &id.violations).chain(citations.iter().map(|each| &each.violations));
            let violations = violations.filter(|each| each.get(name) == Some(&Verdict::Fail)).count();
            let passes = own.and(passing(rows.iter().filter_map(|row| row.check), name));
            (own, passes, if is_recorded { Some(violations.to_string()) } else { None })
        });
        if (&passed, &violated) == (&passes, &violates) {
            return None;
        }
        let source = match [was, is].map(|side| side.and_then(|each: &ManifestImplementation| each.source.as_ref())) {
            [Some(old), Some(new)] if old != new => Line::new(Tone::Code, old).text(" → ").code(new),
            [_, new] => new.map_or("–".into(), |new| Line::new(Tone::Code, new)),
        };
        Some(vec![name.into(), transition(violated, violates), transition(passed, passes), source])
    };
    let header = ["Implementation", "Violations", "Rows passed", "Source"].map(Line::from).into();
    std::iter::once(header).chain(verdicts::with_results(new).into_iter().filter_map(line)).collect()
}

/// Makes a table row for each SEP or topic whose figures changed.
fn subjects(before: &EntriesBySubject, after: &EntriesBySubject, new: &Manifest) -> Vec<Vec<Line>> {
    let names: Vec<&str> = verdicts::with_results(new).into_iter().take(MAX_COLUMNS).collect();
    let subjects: BTreeSet<&Subject> = before.keys().chain(after.keys()).collect();
    let kind = subjects.first().filter(|first| first.proposal().is_some()).map_or("Topic", |first| first.kind());
    let header = [kind, "Tested", "Excluded", "Quotes confirmed"].map(Line::from).into_iter();
    let header = header.chain(names.iter().map(|name| format!("{name} passes").into()));
    let cells = |entry: &manifest::ManifestEntry| -> Vec<Option<String>> {
        let tested = Share::of(&entry.requirements, |row| row.status == TestStatus::Tested);
        let quotes: Vec<Standing> = entry.rows().iter().filter_map(|row| Some(row.spec?.standing())).collect();
        let confirmed = Share::of(quotes, |standing| standing == Standing::Confirmed);
        let confirmed = if confirmed.whole > 0 { Some(confirmed.to_string()) } else { None };
        let own = [Some(tested.to_string()), Some(entry.excluded.len().to_string()), confirmed];
        own.into_iter().chain(names.iter().map(|name| passing(entry.requirements.iter(), name))).collect()
    };
    let row = |subject: &Subject| {
        let [old, new] = [before, after]
            .map(|side| side.get(subject).map_or_else(|| vec![None; 3 + names.len()], |entry| cells(entry)));
        if old == new {
            return None;
        }
        let changes = old.into_iter().zip(new).map(|(old, new)| transition(old, new));
        Some(std::iter::once(subject.to_string().into()).chain(changes).collect())
    };
    std::iter::once(header.collect()).chain(subjects.into_iter().filter_map(row)).collect()
}
