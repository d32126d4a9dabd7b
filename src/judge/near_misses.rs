//! Finds probable typos in check ids: a row's id that no run reports, while the runs report a very similar id that has no row.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    finding::{Code, Finding},
    trace::{Claim, Trace},
};

/// The most single-letter edits by which a typo may differ from the right id.
const MAX_EDITS: usize = 2;
/// How many ids before and after an id's position in a sorted list are compared with it.
const NEIGHBOURS: usize = 8;

/// Ids sorted by their first letters, and again by their last letters.
///
/// A typo leaves either the start or the end of an id intact, so the right id is nearby in one of the two lists.
#[derive(Default)]
struct SortedIds<'a> {
    by_start: Vec<&'a str>,
    by_end: Vec<&'a str>,
}

impl<'a> SortedIds<'a> {
    /// Finds an id that differs from the given one by no more than a typo.
    fn similar_to(&self, id: &str) -> Option<&'a str> {
        let around =
            |all: &'_ [&'a str], at: usize| all[at.saturating_sub(NEIGHBOURS)..all.len().min(at + NEIGHBOURS)].to_vec();
        let by_start = around(&self.by_start, self.by_start.partition_point(|other| *other < id));
        let by_end =
            around(&self.by_end, self.by_end.partition_point(|other| other.bytes().rev().lt(id.bytes().rev())));
        let allowed = MAX_EDITS.min(id.len() / 6);
        let is_typo =
            |other: &&str| id.len().abs_diff(other.len()) <= allowed && strsim::osa_distance(id, other) <= allowed;
        by_start.into_iter().chain(by_end).find(is_typo)
    }
}

/// Reports each row whose id differs from a reported id by a typo, or only by its `sep-N-` prefix.
pub(super) fn all(trace: &Trace) -> Vec<Finding> {
    let conventions = trace.conventions();
    let without_prefix =
        |id: &str| conventions.split_check(id).map_or(id, |(_, rest)| rest).to_lowercase().replace('_', "-");
    let mut by_proposal: FxHashMap<_, SortedIds> = FxHashMap::default();
    let mut by_unprefixed_id: FxHashMap<String, &str> = FxHashMap::default();
    for id in trace.undeclared_checks().map(|check| &check.id) {
        by_proposal.entry(conventions.proposal_of_check(id)).or_default().by_start.push(id);
        by_unprefixed_id.entry(without_prefix(id)).or_insert(id);
    }
    for ids in by_proposal.values_mut() {
        ids.by_end.clone_from(&ids.by_start);
        ids.by_end.sort_by(|a, b| a.bytes().rev().cmp(b.bytes().rev()));
    }
    let report = |row: &Claim| {
        let id = trace.check_of(row).filter(|check| check.scenarios.is_empty())?.id.as_str();
        let with_typo = || by_proposal.get(&conventions.proposal_of_check(id))?.similar_to(id);
        let near = by_unprefixed_id.get(&without_prefix(id)).copied().or_else(with_typo)?;
        let finding =
            Finding::new(Code::NearMissId, trace.written(row).place_of_check()?, format!("no run emits `{id}`"));
        Some(finding.help(format!("runs emit `{near}`, which no row declares; rename one of the two")))
    };
    trace.rows().par_iter().filter_map(report).collect()
}
