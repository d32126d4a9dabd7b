//! Declared ids that no run emits, beside an undeclared one that differs by a slip of the pen or by its prefix.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    finding::{Code, Finding},
    trace::{Claim, Trace},
};

/// In edits of one letter.
const SLIP: usize = 2;
/// An id is compared with so many on each side of it, in each order.
const NEIGHBOURS: usize = 8;

/// Ids in order by their start, and by their end. A slip leaves one of the two alone, so its id is near in that order.
#[derive(Default)]
struct SortedIds<'a> {
    by_start: Vec<&'a str>,
    by_end: Vec<&'a str>,
}

impl<'a> SortedIds<'a> {
    fn slip_of(&self, id: &str) -> Option<&'a str> {
        let around =
            |all: &'_ [&'a str], at: usize| all[at.saturating_sub(NEIGHBOURS)..all.len().min(at + NEIGHBOURS)].to_vec();
        let by_start = around(&self.by_start, self.by_start.partition_point(|other| *other < id));
        let by_end =
            around(&self.by_end, self.by_end.partition_point(|other| other.bytes().rev().lt(id.bytes().rev())));
        let allowed = SLIP.min(id.len() / 6);
        let is_slip =
            |other: &&str| id.len().abs_diff(other.len()) <= allowed && strsim::osa_distance(id, other) <= allowed;
        by_start.into_iter().chain(by_end).find(is_slip)
    }
}

pub(super) fn all(trace: &Trace) -> Vec<Finding> {
    let conventions = trace.conventions();
    let bare = |id: &str| conventions.split_check(id).map_or(id, |(_, rest)| rest).to_lowercase().replace('_', "-");
    let mut by_proposal: FxHashMap<_, SortedIds> = FxHashMap::default();
    let mut by_bare: FxHashMap<String, &str> = FxHashMap::default();
    for id in trace.undeclared_checks().map(|check| &check.id) {
        by_proposal.entry(conventions.proposal_of_check(id)).or_default().by_start.push(id);
        by_bare.entry(bare(id)).or_insert(id);
    }
    for ids in by_proposal.values_mut() {
        ids.by_end.clone_from(&ids.by_start);
        ids.by_end.sort_by(|a, b| a.bytes().rev().cmp(b.bytes().rev()));
    }
    let report = |row: &Claim| {
        let id = trace.check_of(row).filter(|check| check.scenarios.is_empty())?.id.as_str();
        let slip = || by_proposal.get(&conventions.proposal_of_check(id))?.slip_of(id);
        let near = by_bare.get(&bare(id)).copied().or_else(slip)?;
        let finding =
            Finding::new(Code::NearMissId, trace.written(row).place_of_check()?, format!("no run emits `{id}`"));
        Some(finding.help(format!("runs emit `{near}`, which no row declares; rename one of the two")))
    };
    trace.rows().par_iter().filter_map(report).collect()
}
