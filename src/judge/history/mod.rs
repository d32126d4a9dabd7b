//! Finds the commit after which words no longer stood, by undoing an area's commits one by one, newest first.

mod reader;
#[cfg(test)]
mod tests;
mod timeline;

use std::collections::BTreeMap;

use rayon::prelude::*;
use reader::{Found, Reader, Unread};
use rustc_hash::FxHashMap;
use timeline::Timeline;

use super::Judge;
use crate::{
    io::git::{self, Entry, Logged},
    locate::{Locator, Probe},
    spec::{AreaId, Spec},
    trace::{
        Claim,
        review::{Cause, Causes, Commit},
    },
};

/// Enough pages to keep every core busy, and few enough that little is read past the last answer.
const COMMITS_AT_ONCE: usize = 32;

impl Judge {
    /// For each of these claims that needs a decision, finds what ended its confirmed text, or else its quote.
    pub(crate) fn causes_of<'a>(&self, claims: impl IntoIterator<Item = &'a Claim>) -> Causes {
        let ask = |claim: &Claim| {
            let target = &claim.placement.target;
            let probe = self.seen(claim).map_or_else(|| Probe::quote(&claim.text, target), Probe::reading);
            Some((claim.id, (target.area?, probe)))
        };
        let open = claims.into_iter().filter(|claim| claim.placement.standing.needs_decision());
        let (ids, questions): (Vec<_>, Vec<_>) = open.filter_map(ask).unzip();
        let causes = causes(&self.trace.spec, &self.locator(), &questions);
        ids.into_iter().zip(causes).filter_map(|(id, cause)| Some((id, cause?))).collect()
    }
}

/// For each probe, why it does not stand in its area, along the first parents of HEAD.
///
/// None where it does stand, and where git tracks no page of the area.
fn causes(spec: &Spec, locator: &Locator, questions: &[(AreaId, Probe)]) -> Vec<Option<Cause>> {
    let mut open: BTreeMap<usize, &Probe> = (questions.par_iter().enumerate())
        .filter(|(_, (area, probe))| !locator.has(probe, *area))
        .map(|(at, (_, probe))| (at, probe))
        .collect();
    let mut by_area: BTreeMap<AreaId, Vec<usize>> = BTreeMap::new();
    open.keys().for_each(|&at| by_area.entry(questions[at].0).or_default().push(at));
    let timelines: Vec<_> = by_area.par_iter().map(|(&area, _)| Timeline::of(spec, area)).collect();

    let (mut causes, mut reader) = (vec![None; questions.len()], Reader::new(spec));
    for ((area, asked), timeline) in by_area.into_iter().zip(timelines).rev() {
        let mut search = Search { area, asked, open: &mut open, causes: &mut causes, holders: Default::default() };
        let rest = match timeline {
            Ok(Some(timeline)) => Some(search.walk(&timeline, &mut reader)),
            Ok(None) => None,
            Err(reason) => Some(Cause::Unknown(reason)),
        };
        search.answer(|_| true, rest);
    }
    causes
}

/// The questions about one area, at one commit after another.
struct Search<'a, 'p> {
    area: AreaId,
    /// Those that have no answer yet.
    asked: Vec<usize>,
    /// The same for all areas. Revisions share versions of pages, so each version is tested for them all.
    open: &'a mut BTreeMap<usize, &'p Probe>,
    causes: &'a mut [Option<Cause>],
    /// How many of the commit's pages each part stands on.
    holders: FxHashMap<Found, isize>,
}

impl Search<'_, '_> {
    /// Answers each question that stood at some commit, and returns the cause for the others.
    fn walk(&mut self, timeline: &Timeline, reader: &mut Reader) -> Cause {
        let unknown = |unread: Unread| Cause::Unknown(unread.reason);
        reader.read(self.area, &timeline.top, timeline.pages.iter(), self.open);
        let mut gap = self.tally(reader, &timeline.pages, 1);
        self.answer_standing(Cause::Unknown(
            "the change is in the spec's working tree, and is not committed yet".to_owned(),
        ));

        for commits in timeline.commits.chunks(COMMITS_AT_ONCE) {
            reader.read(self.area, &timeline.top, commits.iter().flat_map(|commit| &commit.before), self.open);
            for commit in commits {
                // Past a version that the clone lacks, any commit that was named could be the wrong one.
                if let Some(lacking) = gap.take_if(|gap| gap.is_lacking) {
                    return unknown(lacking);
                }
                // The words may have gone on standing in what this commit wrote.
                let written = self.tally(reader, &commit.after, -1);
                gap = self.tally(reader, &commit.before, 1).max(gap);
                self.answer_standing(written.map_or_else(|| changed_by(commit), unknown));
            }
            if self.asked.is_empty() {
                break;
            }
        }
        match gap {
            Some(gap) => unknown(gap),
            None if timeline.is_cut => {
                Cause::Unknown(format!("this shallow clone does not have the older commits; {}", git::UNSHALLOW))
            }
            None => Cause::NeverInSpec,
        }
    }

    /// Adds versions of pages to those at hand, or takes them away. Returns the worst that could not be read.
    fn tally(&mut self, reader: &Reader, versions: &[Entry], change: isize) -> Option<Unread> {
        let mut worst = None;
        for version in versions {
            match reader.found(version) {
                Ok(found) => found.iter().for_each(|&part| *self.holders.entry(part).or_default() += change),
                Err(unread) => worst = worst.max(Some(unread.clone())),
            }
        }
        worst
    }

    fn answer_standing(&mut self, cause: Cause) {
        let is_held = |question, part| self.holders.get(&Found { question, part }).is_some_and(|&pages| pages > 0);
        let stands = |&question: &usize| self.open[&question].stands(|part| is_held(question, part));
        let standing: Vec<usize> = self.asked.iter().copied().filter(stands).collect();
        self.answer(|question| standing.binary_search(question).is_ok(), Some(cause));
    }

    fn answer(&mut self, is_meant: impl Fn(&usize) -> bool, cause: Option<Cause>) {
        for question in self.asked.extract_if(.., |question| is_meant(question)) {
            self.open.remove(&question);
            self.causes[question] = cause.clone();
        }
    }
}

fn changed_by(commit: &Logged) -> Cause {
    Cause::ChangedBy(Commit { id: commit.id.clone(), date: commit.date.clone(), subject: commit.subject.clone() })
}
