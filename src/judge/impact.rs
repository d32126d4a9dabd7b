//! What a change to the spec does to the rows, and which statements it brings.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Judge, coverage::state_of_sentence, rules};
use crate::{
    error::Result,
    judge::locate::Locator,
    spec::{AreaId, AreaKind, PageId, SentenceId, Spec, Statement},
    trace::{
        Claim, Drift, Placement, QuoteState, Standing, State,
        impact::{Affected, Effect, Impact},
        rules::{RuleBook, SpecChanges},
    },
};

/// How many repeats of a sentence are searched for a row. The bound keeps a page of equal sentences linear.
const MAX_REPEATS: usize = 32;

/// Compares the same claims in two versions of the spec.
pub(crate) fn between(old: &Judge, new: &Judge) -> Result<Impact> {
    let of_claim = |(before, after): (&Claim, &Claim)| {
        let linked = effect(&old.trace.spec, before, &new.trace.spec, after).map(|effect| Affected {
            claim: after.id,
            effect,
            before: before.placement.clone(),
            after: after.placement.clone(),
            is_in_other_revision: false,
        });
        let others =
            before.other_revisions.iter().filter_map(|placement| in_other_revision(old, placement, new, after));
        linked.into_iter().chain(others).collect::<Vec<_>>()
    };
    let mut affected: Vec<_> = old.trace.claims.par_iter().zip(&new.trace.claims).flat_map_iter(of_claim).collect();
    affected.sort_by_key(|each| each.effect);
    let mut without_row = new.gained_since(&old.trace.spec)?;
    without_row.retain(|each| !new.is_rule_covered(each.id, |_, _| true));
    Ok(Impact { affected, without_row, spec: changed_rules(old, new)? })
}

/// Compares the rules of the newest revision, of the pages beside the revisions, and of whatever the claims cite.
fn changed_rules(old: &Judge, new: &Judge) -> Result<SpecChanges> {
    let book = |judge: &Judge, other: &Judge| -> Result<RuleBook> {
        let (spec, other_spec) = (&judge.trace.spec, &other.trace.spec);
        let wanted_by_other = compared_areas(other);
        let mut areas = compared_areas(judge);
        areas.extend(
            spec.areas().filter(|&area| wanted_by_other.iter().any(|&id| other_spec[id].is_same_as(&spec[area]))),
        );
        spec.read_all(areas.iter().flat_map(|&area| spec[area].files()).filter(|&file| spec[file].is_counted))?;
        Ok(judge.rule_book(&areas))
    };
    let (mut before, mut after) = (book(old, new)?, book(new, old)?);
    // Both books are complete, so a document or folder that only one of them has was added or deleted with all its rules.
    let add_missing = |book: &mut RuleBook, other: &RuleBook| {
        let known: FxHashSet<String> = book.parts.iter().map(|part| part.name.clone()).collect();
        book.parts
            .extend(other.parts.iter().filter(|part| part.revision.is_none() && !known.contains(&part.name)).cloned());
    };
    add_missing(&mut before, &after);
    add_missing(&mut after, &before);
    Ok(rules::compare(&before, &after))
}

fn compared_areas(judge: &Judge) -> BTreeSet<AreaId> {
    let spec = &judge.trace.spec;
    current_areas(spec).chain(judge.trace.cited_pages.iter().map(|&page| spec[page].area)).collect()
}

/// The newest revision, and the pages that belong to no revision or proposal.
fn current_areas(spec: &Spec) -> impl Iterator<Item = AreaId> {
    spec.areas().filter(|&area| {
        matches!(spec[area].kind, AreaKind::Folder | AreaKind::Aside | AreaKind::Document)
            || spec.sibling_revisions(area).last() == Some(area)
    })
}

/// Follows a claim's sentences in a revision that it does not link into the new spec, as the lock would.
fn in_other_revision(old: &Judge, before: &Placement, new: &Judge, claim: &Claim) -> Option<Affected> {
    let (spec, reading) = (&new.trace.spec, old.trace.spec.reading_of(&before.sentences));
    let is_kept = |each: &Placement| each.revision == before.revision && spec.reading_of(&each.sentences) == reading;
    if claim.other_revisions.iter().any(is_kept) {
        return None;
    }
    let locked = old.locator().snapshot(&before.sentences)?;
    let target = spec.resolve(&locked.url).ok()?;
    if spec[target.area?].revision() != before.revision.as_ref() {
        return None;
    }
    let after = new.place(claim, &claim.text, target, Some(&locked));
    let effect = Effect::Drifted(after.drift?);
    (!after.is_locked).then(|| Affected {
        claim: claim.id,
        effect,
        before: before.clone(),
        after,
        is_in_other_revision: true,
    })
}

fn effect(old_spec: &Spec, before: &Claim, new_spec: &Spec, after: &Claim) -> Option<Effect> {
    let (old, new) = (&before.placement, &after.placement);
    let has_new_reading = old_spec.reading_of(&old.sentences) != new_spec.reading_of(&new.sentences);
    let is_same_place = old.target.link == new.target.link && old.urls(old_spec) == new.urls(new_spec);
    if new.standing == Standing::Retired || (!has_new_reading && is_same_place && old.drift == new.drift) {
        return None;
    }
    Some(match new.drift {
        // Without an entry in the lock, only the older spec shows that the reading has changed.
        None | Some(Drift::Moved | Drift::Cut) if has_new_reading && old.quote.is_word_for_word() && !new.is_locked => {
            Effect::Drifted(Drift::Reading)
        }
        Some(_) if has_new_reading && old.drift == new.drift && old.spec_text(old_spec) == new.spec_text(new_spec) => {
            Effect::Drifted(Drift::Reading)
        }
        None if old.advice.is_some() && new.advice.is_none() => Effect::Repaired,
        Some(Drift::Reworded | Drift::Cut | Drift::Moved) if old.quote == QuoteState::Gone => Effect::Repaired,
        // A rule that had changed in just this way before was only reworded once more.
        Some(Drift::Keyword | Drift::Rule) if has_new_reading && old.change == new.change => {
            Effect::Drifted(Drift::Reworded)
        }
        Some(drift) if drift < Drift::Cut && (has_new_reading || old.drift != new.drift) => Effect::Drifted(drift),
        _ => Effect::Moved,
    })
}

/// The MUST and SHOULD statements that `new` has and `old` had not. Rewrapped and moved sentences are not new, nor are
/// repeats that follow the same words, nor what a reference only restates.
///
/// It looks at the newest revision, at pages that belong to no revision or SEP, and at `also`.
pub(crate) fn gained_statements(
    old: &Spec,
    new: &Spec,
    also: impl IntoIterator<Item = AreaId>,
) -> Result<Vec<Statement>> {
    let current: BTreeSet<AreaId> = current_areas(new).collect();
    let mut gained = Vec::new();
    for id in current.iter().copied().chain(also).collect::<BTreeSet<_>>() {
        let (area, is_current) = (&new[id], current.contains(&id));
        let same = old.areas().find(|&other| old[other].is_same_as(area));
        // A revision that was just cut is measured against the one before it.
        let earlier = || old.areas().rfind(|&other| old[other].revision().is_some() && area.revision().is_some());
        if same.is_some() || is_current {
            let before = old.read_all(same.or_else(earlier).into_iter().flat_map(|before| old[before].files()))?;
            let mut pages = new.read_all(area.files())?;
            pages.retain(|&page| !new.is_proposal(page) || matches!(area.kind, AreaKind::Proposal(_)));
            gained.extend(surplus(old, before, new, pages));
        }
    }
    let (locator, mut seen) = (Locator::new(new), FxHashSet::default());
    let mut is_first = |id: SentenceId| {
        let page = new.page(id.page);
        let said = page.context_of(id.index).chain(page.unit_of(id.index).filter(|&at| at <= id.index));
        seen.insert((new[id.page].area, said.map(|at| page.words_of(at)).collect::<Vec<_>>()))
    };
    gained.retain(|each| is_first(each.id) && !(new.is_generated(each.id.page) && locator.is_restatement(each.id)));
    Ok(gained)
}

/// Counts matter: a sentence that is copied to a second page is a new rule there.
fn surplus(old: &Spec, old_pages: Vec<PageId>, new: &Spec, new_pages: Vec<PageId>) -> Vec<Statement> {
    let keyed = |spec: &Spec, pages: Vec<PageId>| -> Vec<(String, String, Statement)> {
        let statements =
            pages.into_iter().flat_map(|page| Statement::all_on(spec, page)).filter(|s| s.level.needs_row());
        let key = |statement: Statement| {
            let page = spec.page(statement.id.page);
            let words = page.phrase_of(statement.id.index).into_iter().map(|at| page.words_of(at)).collect();
            (words, spec[statement.id.page].route.clone(), statement)
        };
        statements.map(key).collect()
    };
    let before = keyed(old, old_pages);
    let mut on_page: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    before.iter().for_each(|(words, route, _)| *on_page.entry((words, route)).or_default() += 1);
    let take = |count: Option<&mut usize>| count.filter(|count| **count > 0).map(|count| *count -= 1).is_some();

    let after = keyed(new, new_pages);
    let elsewhere: Vec<_> = after.iter().filter(|(words, route, _)| !take(on_page.get_mut(&(words, route)))).collect();
    let mut left: FxHashMap<&str, usize> = FxHashMap::default();
    on_page.into_iter().for_each(|((words, _), count)| *left.entry(words).or_default() += count);
    elsewhere
        .into_iter()
        .filter(|(words, ..)| !take(left.get_mut(words.as_str())))
        .map(|(.., statement)| *statement)
        .collect()
}

impl Judge {
    /// Whether the claims that `count` cover a sentence. A claim on a repeat of it with the same reading does too.
    pub(super) fn is_rule_covered(&self, id: SentenceId, count: impl Fn(&Claim, &Placement) -> bool) -> bool {
        let (trace, spec) = (&self.trace, &self.trace.spec);
        let is_covered_by = |sentences: &[SentenceId]| {
            let claims = sentences.iter().flat_map(|&each| trace.claims_on(each));
            let placements =
                claims.filter(|(claim, placement)| count(claim, placement)).map(|(_, placement)| placement);
            state_of_sentence(spec, id, placements) != State::Uncovered
        };
        let repeats = spec.sentences_with(spec[id.page].area, spec.page(id.page).words_of(id.index));
        let is_same_rule = |&other: &SentenceId| {
            trace.covered.contains_key(&other) && spec.digest_of_lines(other) == spec.digest_of_lines(id)
        };
        is_covered_by(&[id]) || is_covered_by(&repeats.take(MAX_REPEATS).filter(is_same_rule).collect::<Vec<_>>())
    }

    /// What the spec gained since `old`, in its newest revision and wherever the claims look.
    pub(crate) fn gained_since(&self, old: &Spec) -> Result<Vec<Statement>> {
        let spec = &self.trace.spec;
        gained_statements(old, spec, self.trace.cited_pages.iter().map(|&page| spec[page].area))
    }
}
