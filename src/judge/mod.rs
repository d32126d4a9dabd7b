//! Makes every judgement about a project once, and stores it in a `Trace`.
//!
//! The locator and the lock are private to this module, so no output can ask them and come to another answer. What edits
//! need from them goes through the methods of `Judge`, in plain data.

mod advice;
mod cited_tests;
mod claim;
mod common_failures;
pub(crate) mod conditions;
mod coverage;
pub(crate) mod findings;
pub(crate) mod gate;
mod history;
pub(crate) mod impact;
pub(crate) mod implementation;
mod locate;
mod lock;
mod matrix;
mod near_misses;
mod numbered;
pub(crate) mod open_page;
mod overview;
mod placement;
mod placing;
pub(crate) mod proof;
mod results;
mod revisions;
pub(crate) mod rules;
mod score;
pub(crate) mod search;
mod shared_sentences;
pub(crate) mod spec_change;
mod suite_notes;
mod test_names;
#[cfg(test)]
mod tests;
mod wording;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use advice::{command, link_to};
use implementation::Submission;
use locate::{IndexCache, Locator, Query};
pub(crate) use lock::{Confirmation, ConfirmationKind, IsUnread, LockSource, Witnesses, decision_changes};
use lock::{Lock, LockedText};
pub(crate) use matrix::matrices;
use placing::Placing;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use spec_change::SpecChange;

use crate::{
    code::Codebase,
    error::Result,
    finding::Finding,
    results::sets::RequirementSet,
    revision::Revision,
    rows::RequirementFile,
    spec::{SentenceId, Spec, Target},
    trace::{Claim, FileId, Placement, Trace, TracedFile},
};

/// A finished trace, with the lock and the indexes that it was made with.
pub(crate) struct Judge {
    pub(crate) trace: Trace,
    lock: Lock,
    indexes: IndexCache,
    /// For each claim, its entries in the lock.
    entries: Vec<lock::ClaimEntries>,
}

/// The inputs that come from the tests and the source code.
#[derive(Default)]
pub(crate) struct Suite {
    pub(crate) sets: Vec<RequirementSet>,
    pub(crate) submissions: Vec<Submission>,
    /// The implementations that a command leaves out. They count only for the proof of checks.
    pub(crate) other_submissions: Vec<Submission>,
    pub(crate) controls: Vec<proof::ControlResults>,
    pub(crate) code: Codebase,
}

impl Judge {
    /// Judges a project. The findings are about the inputs: a lock or a page that cannot be read, or a stale baseline.
    pub(crate) fn new(
        files: Vec<Arc<RequirementFile>>,
        (lock, witnesses): (LockSource, Witnesses),
        mut spec: Spec,
        unmerged_changes: &[SpecChange],
        Suite { sets, submissions, other_submissions, controls, mut code }: Suite,
    ) -> (Self, Vec<Finding>) {
        let all_links = || files.iter().flat_map(|file| file.links()).chain(code.links());
        spec.adopt_form_of(all_links());
        let (lock, ()) = rayon::join(|| Lock::parse(lock), || spec.read_ahead(all_links()));
        let (lock, mut findings) = lock.map_or_else(|error| (Lock::default(), vec![error]), |lock| (lock, Vec::new()));
        code.resolve_links(&spec);
        let indexes = IndexCache::new(&spec);
        let locator = &Locator::with(&spec, indexes.clone());
        numbered::add_links(&mut code, &spec, locator);

        // First the spec: where each quote is, and whether the lock confirms it.
        let (kinds, written) = claim::list(&files, &code);
        let tested_revisions = &submissions.iter().flat_map(Submission::revisions).collect();
        let placed =
            Placing { spec: &spec, locator, lock: &lock, witnesses: &witnesses, tested_revisions }.place_all(&written);
        findings.extend(placed.errors);
        let entries: Vec<_> = placed.claims.iter().map(|each| each.entries).collect();
        let inputs = kinds.into_par_iter().zip(written).zip(placed.claims).enumerate();
        let claims = inputs.map(|(at, ((kind, written), found))| claim::judge(&spec, &lock, at, kind, written, found));
        let mut trace = Trace {
            claims: claims.collect(),
            cited_pages: placed.cited_pages.into_iter().filter(|&page| spec[page].is_counted).collect(),
            files: traced_files(files),
            spec,
            code,
            sets,
            implementations: Vec::new(),
            controls: Vec::new(),
            checks: BTreeMap::new(),
            untracked: BTreeMap::new(),
            covered: FxHashMap::default(),
            shared_changes: FxHashMap::default(),
            shared_sentences: FxHashMap::default(),
        };
        for change in unmerged_changes {
            change.place_rows(&mut trace, &lock, &entries, &witnesses);
        }

        // Then the results, whose doubt depends on the standings, and last the states, which depend on both.
        findings.extend(results::judge(&mut trace, &submissions, &other_submissions, &controls));
        trace.controls = controls.into_iter().map(|each| each.control).collect();
        coverage::judge(&mut trace);
        let mut judge = Self { trace, lock, indexes, entries };
        judge.judge_other_revisions();
        judge.group_changes();
        shared_sentences::group(&mut judge.trace);
        (judge, findings)
    }

    /// Counts every page as cited if the project has no claim yet, so that the site shows all that is left to cover.
    pub(crate) fn take_in_whole_spec(&mut self) -> Result<()> {
        let Trace { spec, claims, cited_pages, .. } = &mut self.trace;
        if claims.is_empty() {
            *cited_pages = spec.read_all(spec.files().filter(|&file| spec[file].is_counted))?;
        }
        Ok(())
    }

    fn locator(&self) -> Locator<'_> {
        Locator::with(&self.trace.spec, self.indexes.clone())
    }

    /// The spec's text that a claim was confirmed on, in the revision that it links.
    fn locked_text(&self, claim: &Claim) -> Option<&LockedText> {
        self.lock.entry(self.entries[claim.id.0])?.text_for(&self.trace.spec, claim.placement.target.area)
    }

    /// Works out where a claim would be with another link or another quote. A new quote does not use the lock.
    pub(crate) fn try_edit(&self, claim: &Claim, text: Option<&str>, url: Option<&str>) -> Placement {
        let target = url.and_then(|url| self.trace.spec.resolve(url).ok()).unwrap_or_default();
        let entry = if text.is_some() { None } else { self.lock.entry(self.entries[claim.id.0]) };
        let locked = entry.and_then(|entry| entry.text_for(&self.trace.spec, target.area));
        self.place(claim, text.unwrap_or(&claim.text), target, locked)
    }

    fn place(&self, claim: &Claim, text: &str, target: Target, locked: Option<&LockedText>) -> Placement {
        let (check, is_citation) = (claim.check().map_or("", |id| id), claim.citation().is_some());
        let occurrence = self.trace.written(claim).occurrence();
        let location = self.locator().locate(Query { text, target, check, is_citation, occurrence, locked });
        placement::judge(&self.trace.spec, self.trace.written(claim), locked, location.standing(), location)
    }

    /// Finds the sentences of a claim in a revision that it does not link, in other words if need be.
    pub(crate) fn sentences_in(&self, claim: &Claim, revision: &Revision) -> Option<Vec<SentenceId>> {
        if let Some(placement) = claim.placements().find(|each| each.revision.as_ref() == Some(revision)) {
            return Some(placement.sentences.clone());
        }
        let spec = &self.trace.spec;
        let area = spec
            .sibling_revisions(claim.placement.area(spec)?)
            .find(|&area| spec[area].revision() == Some(revision))?;
        let (locator, is_citation) = (self.locator(), claim.citation().is_some());
        Some(locator.guess_in(area, &claim.text, is_citation, &locator.snapshot(&claim.placement.sentences)?)?.touched)
    }

    /// The sentences that a quote touches when a person puts it on these. A word-for-word quote may reach further.
    pub(crate) fn sentences_of(&self, text: &str, target: &Target, sentences: &[SentenceId]) -> Vec<SentenceId> {
        self.locator().place_on(text, target, sentences).touched
    }
}

fn traced_files(files: Vec<Arc<RequirementFile>>) -> Vec<TracedFile> {
    let mut end = 0;
    let traced = |(at, written): (usize, Arc<RequirementFile>)| {
        let rows = end..end + written.rows.len();
        end = rows.end;
        TracedFile { id: FileId(at), written, rows, results: Vec::new(), unknown_results: None }
    };
    files.into_iter().enumerate().map(traced).collect()
}
