//! Adds entries to the lock, replaces them and drops them. Only a person's decision replaces the text of an entry.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{LockEntry, LockSource, LockedText};
use crate::{
    io::{paths, write::Edit},
    judge::Judge,
    revision::Revision,
    spec::SentenceId,
    text::written,
    trace::{Claim, Placement},
};

/// A claim's quote, and the sentences of the spec that it is confirmed on.
pub(crate) struct Confirmation<'a> {
    pub(crate) claim: &'a Claim,
    /// The claim's quote once its file has been edited.
    pub(crate) quote: &'a str,
    /// A retirement has no sentence.
    pub(crate) sentences: &'a [SentenceId],
    pub(crate) kind: ConfirmationKind,
    /// Whether the claim's file is edited together with the lock.
    pub(crate) edits_claim: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ConfirmationKind {
    /// The claim is confirmed already, and only its entry is missing or has no context yet.
    Automatic,
    Decision,
    /// A person confirms the text of one revision that the claim does not link.
    DecisionOnOtherRevision,
}

/// Tells whether a source file may still have citations, although it was not read. An old entry does not name its file.
pub(crate) type IsUnread<'a> = &'a dyn Fn(Option<&Path>) -> bool;

pub(crate) struct LockUpdate {
    /// There is no edit when the lock stays as it is.
    pub(crate) edit: Option<Edit>,
    /// How many entries were added or given their context, without a decision.
    pub(crate) added: usize,
    pub(crate) pruned: usize,
    pub(crate) resolves_conflict: bool,
}

impl Judge {
    pub(crate) fn lock_path(&self) -> &Path {
        &self.lock.source.path
    }

    /// Works out the lock's new text. With `prune`, the entries that belong to no claim are dropped.
    pub(crate) fn update_lock(&self, confirmations: &[Confirmation], prune: Option<IsUnread>) -> LockUpdate {
        let lock = &self.lock;
        let replaced = self.replaced_by(confirmations);
        let pruned = prune.map_or_else(FxHashSet::default, |is_unread| self.entries_without_claim(is_unread));
        let unpruned = || lock.entries.iter().enumerate().filter(|(index, _)| !pruned.contains(index));
        let kept: Vec<&LockEntry> =
            unpruned().filter(|(index, _)| !replaced.contains(index)).map(|(_, entry)| entry).collect();

        let known: FxHashSet<_> = kept.iter().map(|entry| entry.key()).collect();
        let mut new: Vec<_> = confirmations.par_iter().map(|each| (each, self.entry_for(each))).collect();
        new.retain(|(each, entry)| each.kind != ConfirmationKind::Automatic || !known.contains(&entry.key()));
        let added = new.iter().filter(|(each, _)| each.kind == ConfirmationKind::Automatic).count();
        let mut update = LockUpdate { edit: None, added, pruned: pruned.len(), resolves_conflict: lock.was_merged };
        if new.is_empty() && pruned.is_empty() && !lock.was_merged {
            return update;
        }

        // A decision that edits a row writes two files. If the program is killed between them, the row must still need a
        // decision. So the lock first gets the new entries as undecided ones, and keeps the old ones until the end.
        let unfinished = new.iter().filter(|(each, _)| each.edits_claim && each.kind != ConfirmationKind::Automatic);
        let unfinished: Vec<_> =
            unfinished.map(|(_, entry)| LockEntry { is_undecided: true, ..entry.clone() }).collect();
        let mut interim = None;
        if !unfinished.is_empty() {
            interim = Some(lock.render(unpruned().map(|(_, entry)| entry).chain(&unfinished).collect()));
        }
        let after = lock.render(kept.into_iter().chain(new.iter().map(|(_, entry)| entry)).collect());
        if Some(&after) != lock.source.text.as_ref() || interim.is_some() {
            update.edit = Some(self.lock_edit(interim, after));
        }
        update
    }

    /// Adds an entry for each row that is about to be written, given its name, its quote and its sentences.
    pub(crate) fn lock_new_rows(&self, rows: &[(&str, &str, &[SentenceId])]) -> Edit {
        let entry = |&(name, quote, sentences): &(&str, &str, &[SentenceId])| LockEntry {
            name: name.to_owned(),
            quote: written::with_single_spaces(quote),
            locked: self.locator().snapshot(sentences),
            ..LockEntry::default()
        };
        let new: Vec<LockEntry> = rows.par_iter().map(entry).collect();
        // An entry that a deleted row left behind must keep its unreviewed change.
        let known: FxHashSet<_> = self.lock.entries.iter().map(LockEntry::key).collect();
        let entries = self.lock.entries.iter().chain(new.iter().filter(|entry| !known.contains(&entry.key())));
        self.lock_edit(None, self.lock.render(entries.collect()))
    }

    fn lock_edit(&self, interim: Option<String>, after: String) -> Edit {
        let LockSource { path, text, .. } = &self.lock.source;
        Edit { path: path.clone(), before: text.clone(), interim, after: Some(after) }
    }

    /// Lists the revisions in which a claim is confirmed now, and would not be with a new quote on these sentences.
    pub(crate) fn revisions_given_up(&self, claim: &Claim, quote: &str, sentences: &[SentenceId]) -> Vec<Revision> {
        let area = sentences.first().map(|id| self.trace.spec[id.page].area);
        let is_lost = |each: &&Placement| {
            let is_kept = area.is_some() && (each.area(&self.trace.spec) == area || self.has_quote(claim, each, quote));
            each.is_confirmed() && !is_kept
        };
        claim.placements().filter(is_lost).filter_map(|each| each.revision.clone()).collect()
    }

    /// Whether a claim's sentences in some revision still fit it once it has this quote.
    fn has_quote(&self, claim: &Claim, placement: &Placement, quote: &str) -> bool {
        quote == claim.text
            || self.locator().place_on(quote, &placement.target, &placement.sentences).quote.is_word_for_word()
    }

    /// The indexes of the entries that these confirmations replace.
    fn replaced_by(&self, confirmations: &[Confirmation]) -> FxHashSet<usize> {
        let is_decision = |each: &&Confirmation| each.kind != ConfirmationKind::Automatic;
        let replacing = confirmations.iter().filter(|each| is_decision(each) || each.claim.placement.is_locked);
        let mut replaced: FxHashSet<usize> = replacing.filter_map(|each| self.entries[each.claim.id.0].own).collect();

        // A conflict or an interrupted decision leaves a second entry for a row, which the decision settles too.
        let decisions = || confirmations.iter().filter(|each| each.kind == ConfirmationKind::Decision);
        let mut decided: FxHashSet<&str> = FxHashSet::default();
        for each in decisions() {
            decided.insert(&each.claim.name);
            decided.extend(self.entries[each.claim.id.0].own.map(|own| self.lock.entries[own].name.as_str()));
        }
        let in_use: FxHashSet<usize> = self.entries.iter().filter_map(|each| each.own).collect();
        for (index, entry) in self.lock.entries.iter().enumerate() {
            if entry.is_undecided && decided.contains(entry.name.as_str()) && !in_use.contains(&index) {
                replaced.insert(index);
            }
        }

        // An entry whose own row is gone is settled once every claim that inherited its change is decided.
        let decided_claims: FxHashSet<usize> = decisions().map(|each| each.claim.id.0).collect();
        let undecided = self.entries.iter().enumerate().filter(|(claim, _)| !decided_claims.contains(claim));
        let still_inherited: FxHashSet<usize> = undecided.filter_map(|(_, each)| each.inherited).collect();
        for &Confirmation { claim, .. } in decisions() {
            let Some(index) = self.entries[claim.id.0].inherited else { continue };
            // An entry from another source file may still have its citation, in a file that was not read.
            let entry = &self.lock.entries[index];
            let is_from_here = !entry.is_citation || entry.file == self.stored_file_of(claim);
            if is_from_here && !in_use.contains(&index) && !still_inherited.contains(&index) {
                replaced.insert(index);
            }
        }
        replaced
    }

    fn entries_without_claim(&self, is_unread: IsUnread) -> FxHashSet<usize> {
        let in_use: FxHashSet<usize> =
            self.entries.iter().flat_map(|each| [each.own, each.inherited]).flatten().collect();
        let was_read: FxHashSet<String> =
            self.trace.code.files.iter().map(|file| self.stored_path(&file.path)).collect();
        let may_have_claim = |entry: &LockEntry| match &entry.file {
            _ if !entry.is_citation => false,
            Some(file) => !was_read.contains(file) && is_unread(Some(&self.lock_folder().join(file))),
            None => is_unread(None),
        };
        let is_unused = |index: &usize| !in_use.contains(index) && !may_have_claim(&self.lock.entries[*index]);
        (0..self.lock.entries.len()).filter(is_unused).collect()
    }

    fn entry_for(&self, confirmation: &Confirmation) -> LockEntry {
        let &Confirmation { claim, quote, sentences, kind, .. } = confirmation;
        let (spec, locator) = (&self.trace.spec, self.locator());
        let old = self.entries[claim.id.0].own.map(|own| &self.lock.entries[own]);
        let confirmed = locator.snapshot(sentences);

        // The first text for each revision wins: the one that is confirmed now, one that stays confirmed, or an older one.
        let mut texts = Vec::new();
        if kind == ConfirmationKind::DecisionOnOtherRevision {
            texts.extend(locator.snapshot(&claim.placement.sentences));
        }
        if let Some(confirmed) = confirmed {
            texts.push(confirmed);
            let stays = |each: &&Placement| each.is_confirmed() && self.has_quote(claim, each, quote);
            // Without an entry, a row is confirmed only in revisions that read like the linked one.
            if old.is_some() || kind != ConfirmationKind::Automatic {
                texts.extend(claim.placements().filter(stays).filter_map(|each| locator.snapshot(&each.sentences)));
            }
            if let Some(old) = old
                && quote == claim.text
            {
                texts.extend(old.other_revisions.clone());
            }
        }
        let mut areas = FxHashSet::default();
        texts.retain(|text| areas.insert(text.area(spec)));
        let mut texts = texts.into_iter();
        let locked = texts.next();
        let is_needed = |text: &LockedText| {
            let is_revision = text.area(spec).is_some_and(|area| spec[area].revision().is_some());
            is_revision && locked.as_ref().is_some_and(|linked| linked.reading != text.reading)
        };
        let mut other_revisions: Vec<LockedText> = texts.filter(is_needed).collect();
        other_revisions.sort_by(|one, other| one.url.cmp(&other.url));
        LockEntry {
            name: claim.name.clone(),
            quote: written::with_single_spaces(quote),
            file: self.stored_file_of(claim),
            locked,
            other_revisions,
            is_citation: claim.citation().is_some(),
            is_undecided: false,
        }
    }

    fn stored_file_of(&self, claim: &Claim) -> Option<String> {
        self.trace.source_file_of(claim).map(|file| self.stored_path(&file.path))
    }

    fn lock_folder(&self) -> PathBuf {
        paths::parent(self.lock_path()).to_owned()
    }

    /// A source file's path from the lock's folder, which is the same from any working directory.
    fn stored_path(&self, file: &Path) -> String {
        paths::relative(&self.lock_folder(), file)
    }
}
