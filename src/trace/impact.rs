//! What a change to the spec does to the rows, and which statements it brings.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Drift, Standing, Trace, TracedRow};
use crate::{
    error::Result,
    locate::{Location, Locator, Memory, Query, QuoteState},
    revision::Revision,
    spec::{AreaId, AreaKind, PageId, SentenceId, Spec, Statement},
};

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    /// Any that is worse than a cut.
    Drifted(Drift),
    /// Or it is linked differently.
    Moved,
    Repaired,
}

pub(crate) struct News<'a> {
    pub(crate) effect: Effect,
    pub(crate) before: TracedRow<'a>,
    row: TracedRow<'a>,
    /// Where it stands now, when the news is from a revision that it does not link.
    elsewhere: Option<Location>,
}

impl News<'_> {
    pub(crate) fn after(&self) -> TracedRow<'_> {
        self.elsewhere.as_ref().map_or(self.row, |location| self.row.at(location))
    }

    /// The revision that changed, unless that is the one that the row links.
    pub(crate) fn other_revision(&self) -> Option<&Revision> {
        self.elsewhere.as_ref().and(self.before.revision())
    }
}

/// The rows whose link, place, reading or drift differs between the two sides, in any revision that they stand in.
pub(crate) fn affected_rows<'a>(old: &'a Trace, new: &'a Trace) -> Vec<News<'a>> {
    let locators = [old, new].map(Trace::locator);
    let of_row = |(before, row): (TracedRow<'a>, TracedRow<'a>)| {
        let own = effect(before, row).map(|effect| News { effect, before, row, elsewhere: None });
        own.into_iter().chain(before.echoes().filter_map(|echo| in_revision(echo, row, &locators))).collect::<Vec<_>>()
    };
    // Both sides have the same rows.
    let pairs: Vec<_> = old.quotes().zip(new.quotes()).collect();
    let mut news: Vec<News> = pairs.into_par_iter().flat_map_iter(of_row).collect();
    news.sort_by_key(|news| news.effect);
    news
}

/// Follows an echo into the new spec, as the lock would.
fn in_revision<'a>(before: TracedRow<'a>, row: TracedRow<'a>, [old, new]: &[Locator; 2]) -> Option<News<'a>> {
    let spec = &row.trace.spec;
    let reading = before.trace.spec.reading_of(&before.location.touched);
    let is_kept =
        |echo: TracedRow| echo.revision() == before.revision() && spec.reading_of(&echo.location.touched) == reading;
    let seen = (!row.echoes().any(is_kept)).then(|| old.snapshot(&before.location.touched))??;
    let target = spec
        .resolve(&seen.url)
        .ok()
        .filter(|target| target.area.is_some_and(|area| spec[area].revision() == before.revision()))?;
    let is_citation = row.citation().is_some();
    let location = new.locate(Query { text: row.text(), target, seen: Some(&seen), is_citation, ..Query::default() });
    let drift = row.at(&location).drift().filter(|_| location.memory != Memory::Same)?;
    Some(News { effect: Effect::Drifted(drift), before, row, elsewhere: Some(location) })
}

fn effect(before: TracedRow, after: TracedRow) -> Option<Effect> {
    let (old, new) = (before.location, after.location);
    let reading = |row: TracedRow| row.trace.spec.reading_of(&row.location.touched);
    let is_same_reading = reading(before) == reading(after);
    let is_same_place = old.target.link == new.target.link && before.found_urls() == after.found_urls();
    if after.standing() == Standing::Retired || (is_same_reading && is_same_place && before.drift() == after.drift()) {
        return None;
    }
    let was_sound = before.remedy().is_none();
    Some(match after.drift() {
        // Without an entry in the lock, only the older spec shows that the reading has changed.
        None | Some(Drift::Moved | Drift::Cut)
            if !is_same_reading && old.quote.is_verified() && new.memory != Memory::Same =>
        {
            Effect::Drifted(Drift::Reading)
        }
        Some(drift) if !is_same_reading && before.drift() == Some(drift) && before.current() == after.current() => {
            Effect::Drifted(Drift::Reading)
        }
        None if !was_sound && after.remedy().is_none() => Effect::Repaired,
        Some(Drift::Reworded | Drift::Cut | Drift::Moved) if old.quote == QuoteState::Gone => Effect::Repaired,
        // A rule that had changed just so before was only reworded once more.
        Some(Drift::Keyword | Drift::Rule) if !is_same_reading && old.change == new.change => {
            Effect::Drifted(Drift::Reworded)
        }
        Some(drift) if drift < Drift::Cut && (!is_same_reading || before.drift() != Some(drift)) => {
            Effect::Drifted(drift)
        }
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
    let is_current = |&area: &AreaId| {
        matches!(new[area].kind, AreaKind::Folder | AreaKind::Aside | AreaKind::Document)
            || new.revisions_beside(area).last() == Some(area)
    };
    let current: BTreeSet<AreaId> = new.areas().filter(is_current).collect();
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
    gained.retain(|each| is_first(each.id) && !(new.is_reference(each.id.page) && locator.is_restatement(each.id)));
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

impl Trace {
    pub(crate) fn gained_without_row(&self, old: &Spec) -> Result<Vec<Statement>> {
        let mut gained = self.gained_since(old)?;
        gained.retain(|each| !each.is_answered_by(&self.spec, self.quotes_on_rule(each.id).map(|row| row.location)));
        Ok(gained)
    }

    /// Those on a sentence, or on a repeat of it with the same reading.
    pub(super) fn quotes_on_rule(&self, id: SentenceId) -> impl Iterator<Item = TracedRow<'_>> + Clone {
        let spec = &self.spec;
        let repeats = spec.sentences_with(spec[id.page].area, spec.page(id.page).words_of(id.index));
        let alike = repeats.filter(|other| self.rows_on.contains_key(other));
        let reading = spec.reading_of(&[id]);
        let same: Vec<SentenceId> = alike.filter(|&other| spec.reading_of(&[other]) == reading).collect();
        same.into_iter().flat_map(|id| self.quotes_on(id))
    }

    /// What the spec gained since `old`, wherever rows look.
    pub(crate) fn gained_since(&self, old: &Spec) -> Result<Vec<Statement>> {
        gained_statements(old, &self.spec, self.cited_pages.iter().map(|&page| self.spec[page].area))
    }
}
