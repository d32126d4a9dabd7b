//! Decides whether an implementation meets the conditions of `score`, and names each cause if it does not.

use std::collections::BTreeSet;

use super::implementation::Submission;
use crate::{
    results::Leg,
    revision::Revision,
    text,
    trace::{
        Implementation,
        implementation::{Score, Unexpected},
    },
};

const MAX_NAMES: usize = 5;
pub(super) const UNREAD: &str = "some result files were not read";

/// Describes each revision and leg that the config or a flag names, and that has no results. If they name none, any one
/// run is enough.
pub(super) fn missing_runs(submission: &Submission, scores: &[Score], found: &BTreeSet<Revision>) -> Vec<String> {
    let support = &submission.profile.support;
    let of_folders = submission.results.iter().filter_map(|(revision, _)| revision.as_ref());
    let named: BTreeSet<&Revision> = support.revisions.iter().chain(&support.asked).chain(of_folders).collect();
    let has_run = |score: &Score| score.legs.iter().any(|leg| leg.is_run);
    let has_run_anywhere =
        |own: Leg| scores.iter().flat_map(|score| &score.legs).any(|leg| leg.leg == own && leg.is_run);

    let (mut missing, mut empty_revisions) = (Vec::new(), BTreeSet::new());
    for score in scores.iter().filter(|score| !score.legs.is_empty()) {
        if !has_run(score) && (named.contains(&score.revision) || !scores.iter().any(has_run)) {
            empty_revisions.insert(&score.revision);
            continue;
        }
        for leg in score.legs.iter().filter(|leg| !leg.is_run && support.legs.contains(&leg.leg)) {
            if has_run(score) || !has_run_anywhere(leg.leg) {
                missing.push(format!("no {} results for {}", leg.leg.name(), score.revision));
            }
        }
    }
    let has_score = |revision: &Revision| scores.iter().any(|score| score.revision == *revision);
    // A run of unknown revision counts for every revision.
    if !scores.iter().any(Score::is_assumed) {
        empty_revisions
            .extend(named.into_iter().filter(|own| support.has(own) && !has_score(own) && !found.contains(own)));
    }

    for revision in empty_revisions {
        missing.push(if found.contains(revision) {
            format!("the results for {revision} have no required scenario of a claimed leg")
        } else if !found.is_empty() {
            format!("no results for {revision}; found {}", text::join(&Vec::from_iter(found)))
        } else {
            format!("no results for {revision} in {}", submission.origin)
        });
    }
    missing
}

/// Lists the causes for which `score --fail-on unexpected` fails. There are none if it passes.
pub(crate) fn why_unexpected(implementation: &Implementation) -> Vec<String> {
    let Unexpected { missing_runs, failures, not_run, warnings, stale } = &implementation.unexpected;
    let mut causes = missing_runs.clone();
    if implementation.has_unread_results {
        causes.push(UNREAD.to_owned());
    }
    for (names, noun, remark) in [
        (failures, "unexpected failure", ""),
        (not_run, "required scenario", " did not run"),
        (warnings, "unexpected warning", ""),
        (stale, "expected failure", " passed, so update the baseline"),
    ] {
        if !names.is_empty() {
            let listed = text::list(&Vec::from_iter(names), MAX_NAMES);
            causes.push(format!("{}{remark}: {listed}", text::count(names.len(), noun)));
        }
    }
    causes
}

/// Lists the causes for which `score --min` fails. There are none if it passes.
pub(crate) fn why_below(implementation: &Implementation, percent: f64) -> Vec<String> {
    let without_set = implementation.revisions_without_set.iter();
    let mut causes: Vec<String> = without_set.map(|revision| format!("{revision} has no requirement set")).collect();
    if implementation.has_unread_results {
        causes.push(UNREAD.to_owned());
    }
    for (revision, leg) in implementation.legs() {
        let name = leg.leg.name();
        if !leg.is_run {
            causes.push(format!("no {name} results for {revision}"));
        } else if !leg.passed.reaches(percent) {
            causes.push(format!("{} {name} scenarios of {revision} pass", leg.passed));
        }
    }
    causes
}
