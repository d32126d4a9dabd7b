//! Makes every judgement about a project once, and stores it in a `Trace`.
//!
//! The locator and the lock are private to this module, so no output can ask them and come to another answer. What edits
//! need from them goes through the methods of `Judge`, in plain data.

mod advice;
mod claim;
mod coverage;
pub(crate) mod findings;
pub(crate) mod gate;
mod history;
pub(crate) mod impact;
pub(crate) mod implementation;
mod lock;
mod matrix;
mod near_misses;
pub(crate) mod open_page;
mod overview;
mod placement;
mod placing;
mod results;
mod score;
pub(crate) mod search;
mod suite_notes;
mod test_names;
#[cfg(test)]
mod tests;
mod wording;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use advice::{command, link_to};
use implementation::Submission;
use lock::Lock;
pub(crate) use lock::{Confirmation, LockText, decision_changes};
pub(crate) use matrix::matrices;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    code::Codebase,
    error::Result,
    finding::Finding,
    locate::{self, Locator, Query, Shelf},
    results::sets::RequirementSet,
    rows::RequirementFile,
    spec::{Seen, SentenceId, Spec, Target},
    trace::{Claim, FileId, Placement, Trace, TracedFile},
};

/// A finished trace, with the lock and the indexes that it was made with.
pub(crate) struct Judge {
    pub(crate) trace: Trace,
    lock: Lock,
    indexes: Shelf,
    /// For each claim, its entries in the lock.
    entries: Vec<lock::Entries>,
}

/// The inputs that come from the tests and the source code.
#[derive(Default)]
pub(crate) struct Suite {
    pub(crate) sets: Vec<RequirementSet>,
    pub(crate) submissions: Vec<Submission>,
    pub(crate) code: Codebase,
}

impl Judge {
    /// Judges a project. The findings are about the inputs: a lock or a page that cannot be read, or a stale baseline.
    pub(crate) fn new(
        files: Vec<Arc<RequirementFile>>,
        lock: LockText,
        mut spec: Spec,
        Suite { sets, submissions, mut code }: Suite,
    ) -> (Self, Vec<Finding>) {
        let all_links = || files.iter().flat_map(|file| file.links()).chain(code.links());
        spec.adopt_form_of(all_links());
        let (lock, ()) = rayon::join(|| Lock::parse(lock), || spec.read_ahead(all_links()));
        let (lock, mut findings) = lock.map_or_else(|error| (Lock::default(), vec![error]), |lock| (lock, Vec::new()));
        code.resolve_links(&spec);

        // First the spec: where each quote is, and whether the lock confirms it.
        let (kinds, written) = claim::list(&files, &code);
        let indexes = Shelf::new(&spec);
        let placed = placing::place(&written, &lock, &spec, &Locator::with(&spec, indexes.clone()));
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
            checks: BTreeMap::new(),
            untracked: BTreeMap::new(),
            covered: FxHashMap::default(),
        };

        // Then the results, whose doubt depends on the standings, and last the states, which depend on both.
        findings.extend(results::judge(&mut trace, submissions));
        coverage::judge(&mut trace);
        (Self { trace, lock, indexes, entries }, findings)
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

    /// What the lock remembers of the spec for a claim.
    fn seen(&self, claim: &Claim) -> Option<&Seen> {
        self.lock.seen(self.entries[claim.id.0])
    }

    /// Works out where a claim would be with another link or another quote. A new quote does not use the lock.
    pub(crate) fn try_edit(&self, claim: &Claim, text: Option<&str>, url: Option<&str>) -> Placement {
        let target = url.and_then(|url| self.trace.spec.resolve(url).ok()).unwrap_or_default();
        let seen = if text.is_some() { None } else { self.seen(claim) };
        self.place(claim, text.unwrap_or(&claim.text), target, seen)
    }

    fn place(&self, claim: &Claim, text: &str, target: Target, seen: Option<&Seen>) -> Placement {
        let (check, is_citation) = (claim.check().map_or("", |id| id), claim.citation().is_some());
        let location = self.locator().locate(Query { text, target, check, is_citation, seen });
        placement::judge(&self.trace.spec, self.trace.written(claim), seen, location.standing(), location)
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
