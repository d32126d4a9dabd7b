//! Builds the tables of a diff, which show figures before and after. The first row of each table is its header.

use std::collections::{BTreeMap, BTreeSet};

use super::verdicts;
use crate::{
    report::{
        document::{Line, Tone},
        manifest::{self, Manifest, ManifestImplementation, TestStatus},
        score::ScoreRecord,
    },
    results::{Leg, Verdict},
    rows::Subject,
    trace::{Share, Standing},
};

const MOST_COLUMNS: usize = 6;

type Entries<'a> = BTreeMap<Subject, &'a manifest::ManifestEntry>;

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
    (share.whole > 0).then(|| if in_doubt > 0 { format!("{share} ({in_doubt} in doubt)") } else { share.to_string() })
}

/// Makes a table row for each implementation and revision that has a score now.
pub(super) fn scores(old: &Manifest, new: &Manifest) -> Vec<Vec<Line>> {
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

/// Makes a table row for each implementation that has results, with its violations, passes and tested version.
pub(super) fn implementations(old: &Manifest, new: &Manifest) -> Vec<Vec<Line>> {
    let sides = [old, new].map(|side| (side.implementations(), side.rows(), verdicts::by_id(side)));
    let line = |name: &str| {
        let [(was, passed, violated), (is, passes, violates)] = sides.each_ref().map(|(all, rows, ids)| {
            let own = all.iter().find(|each| each.name == name && !each.no_results);
            // Manifests from sep-trace 0.1 record neither runs nor violations.
            let is_recorded = own.is_some() && ids.values().any(|id| id.runs.contains_key(name));
            let violations = ids.values().filter(|id| id.violations.get(name) == Some(&Verdict::Fail)).count();
            let passes = own.and(passing(rows.iter().filter_map(|row| row.check), name));
            (own, passes, is_recorded.then(|| violations.to_string()))
        });
        let source = match [was, is].map(|side| side.and_then(|each: &ManifestImplementation| each.source.as_ref())) {
            [Some(old), Some(new)] if old != new => Line::new(Tone::Code, old).text(" → ").code(new),
            [_, new] => new.map_or("–".into(), |new| Line::new(Tone::Code, new)),
        };
        vec![name.into(), transition(violated, violates), transition(passed, passes), source]
    };
    let header = ["Implementation", "Violations", "Rows passed", "Source"].map(Line::from).into();
    std::iter::once(header).chain(verdicts::present(new).into_iter().map(line)).collect()
}

/// Makes a table row for each SEP or topic whose figures changed.
pub(super) fn subjects(before: &Entries, after: &Entries, new: &Manifest) -> Vec<Vec<Line>> {
    let names: Vec<&str> = verdicts::present(new).into_iter().take(MOST_COLUMNS).collect();
    let subjects: BTreeSet<&Subject> = before.keys().chain(after.keys()).collect();
    let kind = subjects.first().filter(|first| first.proposal().is_some()).map_or("Topic", |first| first.kind());
    let header = [kind, "Tested", "Excluded", "Quotes confirmed"].map(Line::from).into_iter();
    let header = header.chain(names.iter().map(|name| format!("{name} passes").into()));
    let cells = |entry: &manifest::ManifestEntry| -> Vec<Option<String>> {
        let tested = Share::of(&entry.requirements, |row| row.status == TestStatus::Tested);
        let quotes: Vec<Standing> = entry.rows().iter().filter_map(|row| Some(row.spec?.standing())).collect();
        let confirmed =
            (!quotes.is_empty()).then(|| Share::of(quotes, |standing| standing == Standing::Confirmed).to_string());
        let own = [Some(tested.to_string()), Some(entry.excluded.len().to_string()), confirmed];
        own.into_iter().chain(names.iter().map(|name| passing(entry.requirements.iter(), name))).collect()
    };
    let row = |subject: &Subject| {
        let [old, new] = [before, after]
            .map(|side| side.get(subject).map_or_else(|| vec![None; 3 + names.len()], |entry| cells(entry)));
        let differs = old != new;
        let changes = old.into_iter().zip(new).map(|(old, new)| transition(old, new));
        differs.then(|| std::iter::once(subject.to_string().into()).chain(changes).collect())
    };
    std::iter::once(header.collect()).chain(subjects.into_iter().filter_map(row)).collect()
}
