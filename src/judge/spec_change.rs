//! Judges rows against the change to the spec that their file names, and follows that change's rules into today's spec.
//!
//! A row whose rule is only in an unmerged change is `proposed`. It has no sentence in today's spec, so it covers no
//! published statement, and the lock and the manifest remember nothing about it.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Judge, Suite, advice, impact,
    locate::Query,
    lock::{ClaimEntries, Lock, LockedText, WitnessKey, Witnesses},
};
use crate::{
    error::{Error, Result},
    rows::{RequirementFile, Subject},
    spec::{AreaId, SentenceId, Spec, Statement},
    text::words,
    trace::{
        Claim, Placement, QuoteState, Remedy, Standing, Trace,
        claim::{Advice, ProposedQuote},
        gate::UnpublishedStatement,
    },
};

/// The spec before and after the change that one requirement file is about.
pub(crate) struct SpecChange {
    /// The change as the user wrote it, such as `refs/pull/12/head`.
    pub(super) name: String,
    pub(super) is_merged: bool,
    subject: Subject,
    before: Spec,
    /// The spec after the change. While the change is not merged, the file's rows are judged against it, without the lock.
    pub(super) after: Judge,
    /// The MUSTs and SHOULDs that the change adds, as sentences of `after`.
    pub(super) added: Vec<Statement>,
}

/// What today's spec has of a statement that a change added.
pub(super) enum Successor {
    Same(SentenceId),
    Reworded(Vec<SentenceId>),
    None,
}

impl SpecChange {
    pub(crate) fn new(
        name: &str,
        file: &Arc<RequirementFile>,
        is_merged: bool,
        [before, after]: [Spec; 2],
        today: &Spec,
    ) -> Result<Self> {
        let rows = if is_merged { Vec::new() } else { vec![file.clone()] };
        let (after, errors) = Judge::new(rows, Default::default(), after, &[], Suite::default());
        if !errors.is_empty() {
            return Err(Error::Input(errors));
        }
        let spec = &after.trace.spec;
        let linked = file.links().filter_map(|link| spec.resolve(link).ok()?.area);
        let added = impact::gained_statements(&before, spec, linked)?;
        // A page of today's spec that cannot be read would make its statements look removed.
        let areas: BTreeSet<AreaId> = added.iter().map(|each| spec[each.id.page].area).collect();
        let areas = areas.into_iter().filter_map(|area| same_area(today, spec, area));
        today.read_all(areas.flat_map(|area| today[area].files()))?;
        Ok(Self { name: name.to_owned(), is_merged, subject: file.subject.clone(), before, after, added })
    }

    /// Gives the rows of the change's file their place in the change, where today's spec does not have their rule.
    pub(super) fn place_rows(&self, trace: &mut Trace, lock: &Lock, entries: &[ClaimEntries], witnesses: &Witnesses) {
        let Some(file) = trace.file_of(&self.subject) else { return };
        for (index, there) in file.rows.clone().zip(self.after.trace.rows()) {
            let row = &trace.claims[index];
            let has_witness = if row.placement.is_confirmed() {
                witnesses.of_row(&WitnessKey::of(trace.written(row))).is_some()
            } else {
                row.witness.is_some()
            };
            // Otherwise the ref of a squashed PR would keep a row safe from every later change to its rule.
            let was_published = has_witness || lock.entry(entries[index]).is_some();
            if !was_published && self.fits_better(row, there) && !self.was_locked(lock, there) {
                self.propose(&mut trace.claims[index], there);
            }
        }
    }

    /// Whether a row is about a sentence that the change brings, and not about one of today's spec.
    fn fits_better(&self, row: &Claim, there: &Claim) -> bool {
        let (today, there) = (&row.placement, &there.placement);
        let is_closer = if today.is_confirmed() {
            // Today's spec has the words in another section, and the change puts them where the row links.
            today.quote == QuoteState::Moved && there.quote == QuoteState::Exact && there.is_confirmed()
        } else {
            there.is_confirmed() || !(today.quote.is_word_for_word() || there.fits_loosely())
        };
        is_closer && today.standing != Standing::Retired && there.sentences.iter().any(|&id| self.brings(id))
    }

    /// Whether the change writes a sentence, or puts it into its section.
    fn brings(&self, id: SentenceId) -> bool {
        let after = &self.after.trace.spec;
        let target = self.before.resolve(&after.url_of(id)).unwrap_or_default();
        let Some((page, section)) = target.page.zip(target.section) else { return true };
        self.before.sentences_in_section_with(page, section, after.page(id.page).words_of(id.index)).next().is_none()
    }

    /// Whether the lock shows that a row's rule was published once. Trimming the quote then does not make it proposed.
    fn was_locked(&self, lock: &Lock, there: &Claim) -> bool {
        let after = &self.after.trace.spec;
        let sentences = after.with_phrases(&there.placement.sentences);
        let Some(last) = sentences.last() else { return false };
        let is_on_page = |url: &str| after.file_at(url).is_some_and(|(file, _)| file == last.page.file());
        let mut locked = lock.entries.iter().filter_map(|entry| entry.locked.as_ref());
        locked.any(|locked| {
            let has = |id: &SentenceId| {
                let own = after.page(id.page).words_of(id.index);
                locked.sentences.iter().any(|sentence| words::normal_of_marked(sentence) == own)
            };
            is_on_page(&locked.url) && sentences.iter().all(has)
        })
    }

    fn propose(&self, row: &mut Claim, there: &Claim) {
        let (name, spec, found) = (&self.name, &self.after.trace.spec, &there.placement);
        // The placement's ids are those of another spec, so none of them may be kept.
        let mut placement = Placement {
            target: row.placement.target.clone(),
            found: Vec::new(),
            sentences: Vec::new(),
            covers: Vec::new(),
            quoted: Vec::new(),
            rivals: Vec::new(),
            link_misses: false,
            ..found.clone()
        };
        if found.is_confirmed() {
            (placement.standing, placement.drift, placement.advice) = (Standing::Proposed, None, None);
            placement.problem = Some(format!("the rule is in {name}, which is not merged yet"));
        } else {
            let command = format!("sep-trace fix --accept {}", row.name);
            let text = format!("if the row is about that rule, run `{command}` to take its words");
            placement.advice = Some(Advice { remedy: Remedy::Accept, command, text_for_one_claim: text.clone(), text });
            placement.problem = found.problem.as_ref().map(|problem| format!("in {name}, {problem}"));
            placement.current = found.spec_text(spec);
        }
        row.proposed = Some(ProposedQuote {
            change: name.clone(),
            text: self.after.spec_wording(there, &found.sentences),
            url: advice::link_to(spec, there, &found.sentences),
        });
        (row.placement, row.level, row.missing_revisions) = (placement, there.level, there.missing_revisions.clone());
        (row.other_revisions, row.witness, row.new_link) = (Vec::new(), None, None);
    }

    /// Follows an added statement into today's spec, just as the lock follows a row.
    pub(super) fn successor(&self, today: &Judge, statement: SentenceId) -> Successor {
        let (after, spec) = (&self.after.trace.spec, &today.trace.spec);
        let Some(locked) = self.after.locator().snapshot(&[statement]) else { return Successor::None };
        let (area, mut url) = (after[statement.page].area, locked.url.clone());
        // The draft may have become the newest dated revision.
        if after[area].revision().is_some()
            && same_area(spec, after, area).is_none()
            && let Some(newest) = spec.areas().rfind(|&area| spec[area].revision().is_some())
        {
            url = url.replacen(&format!("/{}", after[area].route), &format!("/{}", spec[newest].route), 1);
        }
        let target = spec.resolve(&url).unwrap_or_default();
        let locked = LockedText { url, ..locked };
        let text = &after.quote_of(statement);
        let mut found =
            today.locator().locate(Query { text, target, locked: Some(&locked), ..Query::default() }).touched;
        found.retain(|&id| spec[id].level.is_some_and(|level| level.needs_row()));
        if let Some(&same) = found.iter().find(|&&id| phrase(spec, id) == phrase(after, statement)) {
            return Successor::Same(same);
        }
        // A similar rule that was there already is a neighbour, or the wording that the change replaced.
        let is_in = |old: &Spec, id: SentenceId| {
            let Some(area) = same_area(old, after, area) else { return false };
            let mut namesakes = old.sentences_with(area, spec.page(id.page).words_of(id.index));
            namesakes.any(|other| phrase(old, other) == phrase(spec, id))
        };
        found.retain(|&id| !is_in(&self.before, id) && !is_in(after, id));
        if found.is_empty() { Successor::None } else { Successor::Reworded(found) }
    }

    /// Copies a statement of the changed spec, for an output that has only today's.
    pub(super) fn unpublished(&self, statement: Statement) -> UnpublishedStatement {
        let spec = &self.after.trace.spec;
        UnpublishedStatement {
            name: spec.name_of(statement.id),
            level: statement.level,
            actors: spec.actors_of(statement.id).into_iter().map(str::to_owned).collect(),
            text: statement.text(spec).into_owned(),
            url: spec.url_of(statement.id),
        }
    }
}

/// Finds the area of `spec` that corresponds to one of `other`.
fn same_area(spec: &Spec, other: &Spec, area: AreaId) -> Option<AreaId> {
    spec.areas().find(|&own| spec[own].is_same_as(&other[area]))
}

/// The normal words of a sentence and of the lead-ins that it needs.
fn phrase(spec: &Spec, id: SentenceId) -> Vec<&str> {
    let page = spec.page(id.page);
    page.phrase_of(id.index).into_iter().map(|index| page.words_of(index)).collect()
}
