//! Finds the commit that removed a row's text from the spec. It undoes the commits one by one, newest first, until the text
//! is back.

mod reader;
#[cfg(test)]
mod tests;
mod timeline;

use std::collections::BTreeMap;

use rayon::prelude::*;
use reader::{QuestionPart, Unread, VersionReader};
use rustc_hash::FxHashMap;
use timeline::Timeline;

use super::Judge;
use crate::{
    io::git::{self, Entry, LoggedCommit},
    judge::locate::{Locator, Probe},
    spec::{AreaId, Spec},
    trace::{
        Claim,
        review::{Cause, Causes, Commit},
    },
};

/// How many commits are read in one batch. That keeps every core busy, and reads little past the last answer.
const COMMITS_AT_ONCE: usize = 32;

impl Judge {
    /// For each of these claims that needs a decision, finds the commit that changed its locked text, or else its quote.
    pub(crate) fn causes_of<'a>(&self, claims: impl IntoIterator<Item = &'a Claim>) -> Causes {
        self.causes_since(claims.into_iter().map(|claim| (claim, None)))
    }

    /// Like `causes_of`. A claim may come with an earlier wording of its sentence, which is then looked for instead.
    pub(crate) fn causes_since<'a>(&self, claims: impl Iterator<Item = (&'a Claim, Option<&'a str>)>) -> Causes {
        let ask = |(claim, wording): (&Claim, Option<&str>)| {
            let target = &claim.placement.target;
            let area = target.area?;
            let probe = match (wording, self.locked_text(claim)) {
                (None, Some(locked)) => Probe::reading(locked, self.trace.spec.site_url(area)),
                _ => Probe::quote(wording.unwrap_or(&claim.text), target),
            };
            Some((claim.id, (area, probe)))
        };
        // The history of the published spec says nothing about a rule that is only proposed.
        let open = claims.filter(|(claim, _)| claim.placement.standing.needs_decision() && claim.proposed.is_none());
        let (ids, questions): (Vec<_>, Vec<_>) = open.filter_map(ask).unzip();
        let causes = causes(&self.trace.spec, &self.locator(), &questions);
        ids.into_iter().zip(causes).filter_map(|(id, cause)| Some((id, cause?))).collect()
    }
}

/// Says for each probe why the spec no longer has its text, by following the first parents of HEAD.
///
/// The answer is `None` if the spec still has the text, or if git tracks no page of the probe's area.
fn causes(spec: &Spec, locator: &Locator, questions: &[(AreaId, Probe)]) -> Vec<Option<Cause>> {
    let mut open: BTreeMap<usize, &Probe> = (questions.par_iter().enumerate())
        .filter(|(_, (area, probe))| !locator.has(probe, *area))
        .map(|(at, (_, probe))| (at, probe))
        .collect();
    let mut by_area: BTreeMap<AreaId, Vec<usize>> = BTreeMap::new();
    open.keys().for_each(|&at| by_area.entry(questions[at].0).or_default().push(at));
    let timelines: Vec<_> = by_area.par_iter().map(|(&area, _)| Timeline::of(spec, area)).collect();

    let (mut causes, mut reader) = (vec![None; questions.len()], VersionReader::new(spec));
    for ((area, asked), timeline) in by_area.into_iter().zip(timelines).rev() {
        let mut search =
            CommitWalk { area, asked, open: &mut open, causes: &mut causes, pages_with: Default::default() };
        let rest = match timeline {
            Ok(Some(timeline)) => Some(search.walk(&timeline, &mut reader)),
            Ok(None) => None,
            Err(reason) => Some(Cause::Unknown(reason)),
        };
        search.answer(|_| true, rest);
    }
    causes
}

/// A walk back through the commits of one area. A question is the index of a probe.
struct CommitWalk<'a, 'p> {
    area: AreaId,
    /// The questions about this area that have no answer yet.
    asked: Vec<usize>,
    /// The unanswered questions of all areas. Revisions share versions of pages, so each version is tested for them all.
    open: &'a mut BTreeMap<usize, &'p Probe>,
    causes: &'a mut [Option<Cause>],
    /// For each part of a probe, how many pages of the current commit have it.
    pages_with: FxHashMap<QuestionPart, isize>,
}

impl CommitWalk<'_, '_> {
    /// Answers each question whose text some commit had, and returns the cause for all the others.
    fn walk(&mut self, timeline: &Timeline, reader: &mut VersionReader) -> Cause {
        let unknown = |unread: Unread| Cause::Unknown(unread.reason);
        reader.read(self.area, &timeline.top, timeline.pages.iter(), self.open);
        let mut gap = self.tally(reader, &timeline.pages, 1);
        self.answer_those_found(Cause::Unknown(
            "the change is in the spec's working tree, and is not committed yet".to_owned(),
        ));

        for commits in timeline.commits.chunks(COMMITS_AT_ONCE) {
            reader.read(self.area, &timeline.top, commits.iter().flat_map(|commit| &commit.before), self.open);
            for commit in commits {
                // Beyond a page version that the clone does not have, the search could name the wrong commit.
                if let Some(missing) = gap.take_if(|gap| gap.is_missing) {
                    return unknown(missing);
                }
                // If a page that this commit wrote cannot be read, the text may still have been on it.
                let written = self.tally(reader, &commit.after, -1);
                gap = self.tally(reader, &commit.before, 1).max(gap);
                self.answer_those_found(written.map_or_else(|| changed_by(commit), unknown));
            }
            if self.asked.is_empty() {
                break;
            }
        }
        match gap {
            Some(gap) => unknown(gap),
            None if timeline.is_shallow => {
                Cause::Unknown(format!("this shallow clone does not have the older commits; {}", git::UNSHALLOW))
            }
            None => Cause::NeverInSpec,
        }
    }

    /// Adds page versions to the current commit's, or with -1 removes them. Returns the worst failure to read one.
    fn tally(&mut self, reader: &VersionReader, versions: &[Entry], change: isize) -> Option<Unread> {
        let mut worst = None;
        for version in versions {
            match reader.found(version) {
                Ok(found) => found.iter().for_each(|&part| *self.pages_with.entry(part).or_default() += change),
                Err(unread) => worst = worst.max(Some(unread.clone())),
            }
        }
        worst
    }

    fn answer_those_found(&mut self, cause: Cause) {
        let is_on_a_page =
            |question, part| self.pages_with.get(&QuestionPart { question, part }).is_some_and(|&pages| pages > 0);
        let is_found = |&question: &usize| self.open[&question].succeeds(|part| is_on_a_page(question, part));
        let found: Vec<usize> = self.asked.iter().copied().filter(is_found).collect();
        self.answer(|question| found.binary_search(question).is_ok(), Some(cause));
    }

    fn answer(&mut self, is_meant: impl Fn(&usize) -> bool, cause: Option<Cause>) {
        for question in self.asked.extract_if(.., |question| is_meant(question)) {
            self.open.remove(&question);
            self.causes[question] = cause.clone();
        }
    }
}

fn changed_by(commit: &LoggedCommit) -> Cause {
    Cause::ChangedBy(Commit { id: commit.id.clone(), date: commit.date.clone(), subject: commit.subject.clone() })
}
