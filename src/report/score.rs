//! Scores by revision, and what is in each implementation's way.

use serde::{Deserialize, Serialize};

use super::{
    document::{Bullet, Document, Line, Tone},
    figures::Share,
};
use crate::{
    results::Leg,
    revision::Revision,
    text::{self, count},
    trace::{
        Check, Failure, Trace,
        bearing::Bearing,
        evidence::{Implementation, Runs},
        score::{Attempt, LegScore, Score},
    },
};

pub(super) const WHY_ASSUMED: &str = "A score is assumed when nothing says which revision its runs were made for. Put them in a folder that is named after it, or in an `[[implementation.run]]`.";

const MESSAGE_CHARS: usize = 300;
const MOST_NAMES: usize = 12;

/// One leg that ran, in `score --format json` and in the manifest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ScoreRecord {
    pub(crate) implementation: String,
    pub(crate) revision: Revision,
    pub(crate) leg: Leg,
    pub(crate) passed: usize,
    pub(crate) total: usize,
    failed: Vec<String>,
    missing: Vec<String>,
    not_scored: Vec<String>,
    pub(crate) assumed: bool,
}

pub(crate) fn records(scores: &[Score]) -> Vec<ScoreRecord> {
    let record = |(score, leg): (&Score, &LegScore)| {
        let names = |missing: bool| {
            leg.obstacles()
                .filter(|each| each.grade.is_missing() == missing)
                .map(|each| each.scenario.name.to_string())
                .collect()
        };
        ScoreRecord {
            implementation: score.implementation.name.clone(),
            revision: score.revision.clone(),
            leg: leg.leg,
            passed: leg.passed(),
            total: leg.required.len(),
            failed: names(false),
            missing: names(true),
            not_scored: leg.not_scored.iter().map(|(each, _)| each.scenario.name.to_string()).collect(),
            assumed: leg.is_assumed(),
        }
    };
    scores
        .iter()
        .flat_map(|score| score.legs.iter().filter(|leg| leg.is_run()).map(move |leg| (score, leg)))
        .map(record)
        .collect()
}

impl LegScore<'_> {
    pub(crate) fn share(&self) -> Share {
        Share { part: self.passed(), whole: self.required.len() }
    }
}

/// A line for each score.
pub(crate) fn table(scores: &[Score]) -> Vec<Vec<Line>> {
    let line = |score: &Score| {
        let cell = |wanted: Leg| match score.legs.iter().find(|leg| leg.leg == wanted) {
            None => Line::new(Tone::Faint, "–"),
            Some(leg) if !leg.is_run() => Line::new(Tone::Faint, "not run"),
            Some(leg) if !leg.reaches(100.0) => Line::new(Tone::Bad, leg.share()),
            Some(leg) => Line::new(if score.is_proven(leg) { Tone::Good } else { Tone::Plain }, leg.share()),
        };
        let tier = match score.tier() {
            Ok(tier) => Line::from(format!("allows {tier}")),
            Err(_) if score.is_assumed() => Line::new(Tone::Doubtful, "assumed"),
            Err(why) => Line::new(Tone::Faint, format!("no tier: {why}")),
        };
        let names = [score.implementation.name.as_str(), score.revision].map(Line::from);
        names.into_iter().chain(Leg::SCORED.map(cell)).chain([tier]).collect()
    };
    let head =
        ["Implementation", "Revision", "Server", "Client", "Conformance"].map(|name| Line::new(Tone::Faint, name));
    std::iter::once(head.into()).chain(scores.iter().map(line)).collect()
}

/// "2 violations, 1 warning; apart: 3 not scored"
pub(crate) fn failure_counts(failures: &[(Failure, Check)]) -> Line {
    let having = |test: &dyn Fn(&Failure) -> bool| failures.iter().filter(|(failure, _)| test(failure)).count();
    let violations = having(&Failure::is_violation);
    let warnings = having(&|each| each.bearing == Bearing::Violation) - violations;
    let mut line = Line::new(if violations > 0 { Tone::Bad } else { Tone::Plain }, count(violations, "violation"));
    if warnings > 0 {
        line = line.text(", ").toned(Tone::Doubtful, count(warnings, "warning"));
    }
    let apart = [
        (having(&|each| each.bearing == Bearing::Expected), "expected"),
        (having(&|each| matches!(each.bearing, Bearing::NotScored(_))), "not scored"),
        (having(&|each| each.bearing == Bearing::NotClaimed), "not claimed"),
    ];
    let apart: Vec<String> =
        apart.iter().filter(|(number, _)| *number > 0).map(|(n, why)| format!("{n} {why}")).collect();
    if apart.is_empty() { line } else { line.toned(Tone::Faint, format!("; other failures: {}", text::join(&apart))) }
}

/// The scores of some implementations.
pub(crate) fn document(trace: &Trace, implementations: &[&Implementation], scores: &[Score]) -> Document {
    let mut document = Document::default();
    if !scores.is_empty() {
        document.table(table(scores));
    }
    if scores.iter().any(Score::is_assumed) {
        document.paragraph(Line::default().advice(WHY_ASSUMED));
    }
    for &each in implementations {
        let failures = trace.failures_of(each);
        let mut heading = Line::from(format!("{}: ", each.name));
        heading.append(if each.has_results { failure_counts(&failures) } else { Line::new(Tone::Bad, "no results") });
        document.title(heading);
        let own = || scores.iter().filter(|score| std::ptr::eq(score.implementation, each));
        for (score, leg) in own().flat_map(|score| score.legs.iter().map(move |leg| (score, leg))) {
            let heading = format!("In the way of {}, {} ({})", score.revision, leg.leg.name(), leg.obstacles().count());
            document.section(heading, leg.obstacles().map(|attempt| obstacle(trace, each, attempt)));
        }
        let told: rustc_hash::FxHashSet<_> =
            own().flat_map(|score| &score.legs).flat_map(LegScore::obstacles).flat_map(|each| &each.trials).collect();
        let is_told = |check: &Check| {
            let mut all = check.evidence(each).into_iter().flat_map(|evidence| &evidence.runs);
            all.all(|runs| !runs.outcome.verdict().is_failure() || told.contains(&&runs.trial))
        };
        let rest: Vec<_> = failures.iter().filter(|(_, check)| !is_told(check)).collect();
        for same in rest.chunk_by(|a, b| a.0.bearing == b.0.bearing) {
            match same[0].0.bearing.remark() {
                None => document
                    .section("Other violations and warnings", same.iter().map(|(_, check)| failure(*check, each))),
                Some(why) => {
                    let ids: Vec<&str> = same.iter().map(|(_, check)| check.id.as_str()).collect();
                    document.paragraph(Line::new(
                        Tone::Faint,
                        format!("No violation ({why}): {}", text::list(&ids, MOST_NAMES)),
                    ));
                }
            }
        }
        document.section("Expected to fail, and passing", each.stale.iter().map(|entry| Line::new(Tone::Code, entry)));
    }
    document
}

fn obstacle(trace: &Trace, implementation: &Implementation, attempt: &Attempt) -> Bullet {
    let expected = if attempt.is_expected { ", as expected" } else { "" };
    let line = Line::new(Tone::Code, &attempt.scenario.name).text(format!(": {}{expected}", attempt.grade.describe()));
    let causes = attempt.causes(implementation).filter_map(|(id, runs)| Some(reasons(trace.check(id)?, runs)));
    Bullet { line, details: causes.flatten().collect() }
}

fn failure(check: Check, implementation: &Implementation) -> Bullet {
    let all = check.evidence(implementation).into_iter().flat_map(|evidence| &evidence.runs);
    let binding = all
        .filter(|runs| check.failure_in(runs, implementation).is_some_and(|each| each.bearing == Bearing::Violation));
    let binding: Vec<&Runs> = binding.collect();
    let names: Vec<String> = binding.iter().map(|runs| runs.trial.to_string()).collect();
    Bullet {
        line: text::list(&names, MOST_NAMES).into(),
        details: binding.first().into_iter().flat_map(|runs| reasons(check, runs)).collect(),
    }
}

/// The check with each of its messages, and the sentences that it tests.
fn reasons(check: Check, runs: &Runs) -> Vec<Line> {
    let verdict = runs.outcome.verdict();
    let head = || Line::new(verdict.into(), verdict.name()).text(" ").code(check.id);
    let mut lines: Vec<Line> = runs
        .outcome
        .messages()
        .map(|message| head().text(format!(": {}", text::shorten(message, MESSAGE_CHARS))))
        .collect();
    lines.extend(lines.is_empty().then(head));
    let sentence = |row: crate::TracedRow| {
        let words = row.current().unwrap_or_else(|| row.text().trim().to_owned());
        let doubt = row.is_in_doubt().then(|| format!(" (its row is {})", row.standing().name()));
        let line = Line::new(Tone::Faint, format!("“{words}”{}", doubt.unwrap_or_default()));
        row.found_urls().into_iter().take(1).fold(line, |line, url| line.text(" ").link(url))
    };
    lines.extend(check.rows().map(sentence));
    lines
}
