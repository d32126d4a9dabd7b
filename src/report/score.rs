//! Formats the output of `sep-trace score`: each implementation's score for each revision, and the scenarios that it
//! does not pass.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::document::{Bullet, Document, Line, Tone};
use crate::{
    results::Leg,
    revision::Revision,
    text::{self, count},
    trace::{
        Check, Claim, Implementation, ResultCounts, Run, Trace,
        implementation::{CommonFailure, LegScore, ScenarioResult, Score},
    },
};

pub(super) const WHY_ASSUMED: &str = "A score is marked \"assumed\" when its results do not say which revision they tested. Put the results in a folder named after the revision, or list them under `[[implementation.run]]` in sep-trace.toml.";

const MAX_MESSAGE_CHARS: usize = 300;
const MAX_NAMES: usize = 12;

/// The score of one implementation on one leg (client or server) of one revision, in `score --format json` and the
/// manifest.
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

/// A score in `score --format json`. The manifest leaves the messages out, because they may differ from run to run.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ExplainedScore<'a> {
    #[serde(flatten)]
    score: ScoreRecord,
    common_failures: Vec<CommonFailureRecord<'a>>,
}

#[derive(Serialize)]
struct CommonFailureRecord<'a> {
    message: &'a str,
    scenarios: Vec<&'a str>,
    checks: Vec<&'a str>,
}

pub(crate) fn records_with_common_failures(implementations: &[Implementation]) -> Vec<ExplainedScore<'_>> {
    let mut explained = Vec::new();
    for implementation in implementations {
        for score in records(std::slice::from_ref(implementation)) {
            let leg = Some((score.revision.clone(), score.leg));
            let own = implementation.common_failures.iter().filter(|failure| failure.leg == leg);
            let common_failures = own.map(|failure| CommonFailureRecord {
                message: &failure.cause,
                scenarios: failure.scenario_names(),
                checks: failure.checks.iter().map(|id| id.as_str()).collect(),
            });
            explained.push(ExplainedScore { common_failures: common_failures.collect(), score });
        }
    }
    explained
}

pub(crate) fn records(implementations: &[Implementation]) -> Vec<ScoreRecord> {
    let mut records = Vec::new();
    for implementation in implementations {
        for (revision, leg) in implementation.legs().filter(|(_, leg)| leg.is_run) {
            let name = |each: &ScenarioResult| each.scenario.name.to_string();
            records.push(ScoreRecord {
                implementation: implementation.name.clone(),
                revision: revision.clone(),
                leg: leg.leg,
                passed: leg.passed.part,
                total: leg.passed.whole,
                failed: leg.obstacles().filter(|each| !each.grade.is_missing()).map(name).collect(),
                missing: leg.obstacles().filter(|each| each.grade.is_missing()).map(name).collect(),
                not_scored: leg.not_scored.iter().map(|(each, _)| name(each)).collect(),
                assumed: leg.is_assumed,
            });
        }
    }
    records
}

/// Adds a table with a row for each implementation and revision, unless there are no scores. An implementation's tier
/// is shown in its last row, or in the row of the revision that prevents a tier.
pub(crate) fn add_table(document: &mut Document, implementations: &[Implementation]) {
    let head = ["Implementation", "Revision", "Server", "Client", "Conformance"];
    let mut table = vec![Vec::from(head.map(|name| Line::new(Tone::Faint, name)))];
    for implementation in implementations {
        let Some(last) = implementation.scores.last() else { continue };
        let at_fault = implementation.tier.as_ref().err().and_then(|why| why.revision.as_ref());
        let mut rows: BTreeMap<&Revision, &[LegScore]> =
            implementation.scores.iter().map(|score| (&score.revision, &score.legs[..])).collect();
        rows.extend(implementation.revisions_without_set.iter().map(|revision| (revision, &[][..])));
        let number = rows.len();
        for (revision, legs) in rows {
            let cell = |wanted: Leg| match legs.iter().find(|leg| leg.leg == wanted) {
                None => Line::new(Tone::Faint, "–"),
                Some(leg) if !leg.is_run => Line::new(Tone::Faint, "not run"),
                Some(leg) if leg.passed.part < leg.passed.whole => Line::new(Tone::Bad, leg.passed),
                Some(leg) => Line::new(if leg.is_proven { Tone::Good } else { Tone::Plain }, leg.passed),
            };
            let tier = match &implementation.tier {
                _ if legs.iter().any(|leg| leg.is_assumed) => Line::new(Tone::Doubtful, "assumed"),
                _ if revision != at_fault.unwrap_or(&last.revision) => Line::default(),
                Ok(tier) if number > 1 => Line::from(format!("allows {tier}, over {number} revisions")),
                Ok(tier) => Line::from(format!("allows {tier}")),
                Err(why) => Line::new(Tone::Faint, format!("no tier: {}", why.reason)),
            };
            let names = [implementation.name.as_str(), revision].map(Line::from);
            table.push(names.into_iter().chain(Leg::SCORED.map(cell)).chain([tier]).collect());
        }
    }
    if table.len() > 1 {
        document.table(table);
    }
}

/// Counts the failures by kind, as in "2 violations, 1 warning; other failures: 3 not scored".
pub(crate) fn failure_counts(counts: &ResultCounts) -> Line {
    let tone = if counts.violations > 0 { Tone::Bad } else { Tone::Plain };
    let mut line = Line::new(tone, count(counts.violations, "violation"));
    if counts.warnings > 0 {
        line = line.text(", ").toned(Tone::Doubtful, count(counts.warnings, "warning"));
    }
    let others =
        [(counts.expected, "expected"), (counts.not_scored, "not scored"), (counts.not_claimed, "not claimed")];
    let others: Vec<_> = others.iter().filter(|(number, _)| *number > 0).map(|(n, why)| format!("{n} {why}")).collect();
    if others.is_empty() { line } else { line.toned(Tone::Faint, format!("; other failures: {}", text::join(&others))) }
}

pub(crate) fn document(trace: &Trace, implementations: &[Implementation]) -> Document {
    let mut document = Document::default();
    add_table(&mut document, implementations);
    if implementations.iter().flat_map(|each| &each.scores).any(Score::is_assumed) {
        document.paragraph(Line::default().advice(WHY_ASSUMED));
    }
    for each in implementations {
        let totals = if each.has_results { failure_counts(&each.counts) } else { Line::new(Tone::Bad, "no results") };
        document.title(Line::from(format!("{}: ", each.name)).append(totals));
        document.section(
            "Failures with a common message",
            each.common_failures.iter().map(|failure| common_failure(trace, failure)),
        );
        for (revision, leg) in each.legs() {
            add_obstacles(&mut document, trace, each, revision, leg);
        }
        add_other_failures(&mut document, trace, each);
        document.section(
            "Listed as expected failures, but in no requirement set and no result (check the spelling)",
            each.unknown_entries.iter().map(|entry| Line::new(Tone::Code, entry)),
        );
        document.section(
            "Listed as expected failures, but now passing (remove them from the baseline)",
            each.stale.iter().map(|entry| Line::new(Tone::Code, entry)),
        );
    }
    document
}

/// Formats a common message with its scenarios and checks. If only one check reports it, that check's rule is the cause,
/// so its sentences follow.
fn common_failure(trace: &Trace, failure: &CommonFailure) -> Bullet {
    let checks: Vec<&str> = failure.checks.iter().map(|id| id.as_str()).collect();
    let mut details = vec![
        Line::new(Tone::Faint, format!("scenarios: {}", text::join(&failure.scenario_names()))),
        Line::new(Tone::Faint, format!("checks: {}", text::list(&checks, MAX_NAMES))),
    ];
    if let [only] = checks[..] {
        details.extend(sentences(trace, &trace.checks[only]));
    }
    let cause = text::shorten(&failure.cause, MAX_MESSAGE_CHARS);
    Bullet { line: Line::new(Tone::Strong, failure.describe_count()).detail(Some(&cause)), details }
}

/// Lists the required scenarios of one leg that did not pass. It leaves out what the common messages have already said.
fn add_obstacles(
    document: &mut Document,
    trace: &Trace,
    implementation: &Implementation,
    revision: &Revision,
    leg: &LegScore,
) {
    let is_own = |each: &&CommonFailure| each.leg == Some((revision.clone(), leg.leg));
    let common: Vec<&CommonFailure> = implementation.common_failures.iter().filter(is_own).collect();
    let mut bullets: Vec<Bullet> =
        leg.obstacles().filter_map(|each| obstacle(trace, implementation, each, &common)).collect();
    let total = leg.obstacles().count();
    if bullets.len() < total {
        let rest =
            format!("{} failed only with a common message, shown above", count(total - bullets.len(), "scenario"));
        bullets.push(Line::new(Tone::Faint, rest).into());
    }
    document
        .section(format!("Required {} scenarios of {revision} that did not pass ({total})", leg.leg.name()), bullets);
}

/// Formats one implementation for `show`, which also lists the failures that are not violations.
pub(crate) fn full_document(trace: &Trace, implementation: &Implementation) -> Document {
    let mut document = document(trace, std::slice::from_ref(implementation));
    let rest = other_failures(trace, implementation);
    for same in rest.chunk_by(|a, b| a.result(implementation).excuse == b.result(implementation).excuse) {
        if let Some(excuse) = &same[0].result(implementation).excuse {
            let ids = text::list(&same.iter().map(|check| check.id.as_str()).collect::<Vec<_>>(), MAX_NAMES);
            let line = format!("Failures that are not violations ({}): {ids}", excuse.describe());
            document.paragraph(Line::new(Tone::Faint, line));
        }
    }
    document
}

/// Returns the failing checks that are not listed under a required scenario.
fn other_failures<'a>(trace: &'a Trace, implementation: &Implementation) -> Vec<&'a Check> {
    let obstacles = implementation.legs().flat_map(|(_, leg)| leg.obstacles());
    let shown: FxHashSet<_> = obstacles.flat_map(|scenario| &scenario.causes).map(|(_, trial)| trial).collect();
    let is_new = |run: &Run| run.decides && run.verdict().is_failure() && !shown.contains(&run.trial);
    let failing = implementation.failures.iter().map(|id| &trace.checks[id]);
    failing.filter(|check| check.runs_of(implementation).iter().any(is_new)).collect()
}

/// Lists the violations and warnings that were not already listed under a required scenario.
fn add_other_failures(document: &mut Document, trace: &Trace, implementation: &Implementation) {
    let unexcused = other_failures(trace, implementation).into_iter().filter_map(|check| {
        let runs =
            check.runs_of(implementation).iter().filter(|run| run.verdict().is_failure() && run.excuse.is_none());
        let names: Vec<String> = runs.clone().map(|run| run.trial.to_string()).collect();
        let details = reasons(trace, check, runs.min_by_key(|run| run.verdict())?);
        Some(Bullet { line: text::list(&names, MAX_NAMES).into(), details })
    });
    document.section("Other violations and warnings", unexcused);
}

/// Formats a required scenario that did not pass, with the checks that are the cause. A check whose messages are all
/// `common` is left out, and so is a scenario that has no other check.
fn obstacle(
    trace: &Trace,
    implementation: &Implementation,
    scenario: &ScenarioResult,
    common: &[&CommonFailure],
) -> Option<Bullet> {
    let is_common = |message: &str| {
        common.iter().any(|each| each.scenarios.contains(&scenario.scenario) && each.messages.contains(message))
    };
    let is_shown_above = |run: &Run| run.outcome.messages().next().is_some() && run.outcome.messages().all(is_common);
    let rest = trace.causes(implementation, scenario).filter(|(_, run)| !is_shown_above(run));
    let details: Vec<Line> = rest.flat_map(|(check, run)| reasons(trace, check, run)).collect();
    if details.is_empty() && !scenario.causes.is_empty() {
        return None;
    }
    let (grade, expected) = (scenario.grade.describe(), if scenario.is_expected { ", as expected" } else { "" });
    Some(Bullet { line: Line::new(Tone::Code, &scenario.scenario.name).text(format!(": {grade}{expected}")), details })
}

/// Explains a check's result in one run: a line for each message, and then the spec's sentences that the check tests.
fn reasons(trace: &Trace, check: &Check, run: &Run) -> Vec<Line> {
    let head = || Line::new(run.mark().into(), run.verdict().name()).text(" ").code(&check.id);
    let mut lines: Vec<Line> =
        run.outcome.messages().map(|message| head().detail(Some(&text::shorten(message, MAX_MESSAGE_CHARS)))).collect();
    if lines.is_empty() {
        lines.push(head());
    }
    lines.extend(sentences(trace, check));
    lines
}

/// Quotes the spec's sentences that a check tests.
fn sentences(trace: &Trace, check: &Check) -> Vec<Line> {
    let sentence = |row: &Claim| {
        let placement = &row.placement;
        let mut words = format!("“{}”", placement.spec_text(&trace.spec).as_deref().unwrap_or(row.text.trim()));
        if !placement.is_confirmed() {
            words += &format!(" (its row is {})", placement.standing.name());
        }
        Line::new(Tone::Faint, words).link_if(placement.urls(&trace.spec).first())
    };
    trace.rows_declaring(check).map(sentence).collect()
}
