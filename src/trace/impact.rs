//! What a change to the spec does to the rows, and which statements it brings.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Drift, Standing, Trace, TracedRow, pairing};
use crate::{
    error::Result,
    locate::{Memory, QuoteState},
    spec::{AreaId, AreaKind, PageId, Spec, Statement},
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
    pub(crate) after: TracedRow<'a>,
}

/// The rows whose link, place, reading or drift differs between the two sides.
pub(crate) fn affected_rows<'a>(old: &'a Trace, new: &'a Trace) -> Vec<News<'a>> {
    let mut news = Vec::new();
    for (file, old_file) in new.files().filter_map(|file| Some((file, old.file_of(&new[file].subject)?))) {
        let (before, after): (Vec<_>, Vec<_>) = (old.rows_of(old_file).collect(), new.rows_of(file).collect());
        let identities = |rows: &[TracedRow<'a>]| rows.iter().map(|row| (row.check(), row.text())).collect::<Vec<_>>();
        let partners = pairing::pair(&identities(&before), &identities(&after));
        let pairs = after.iter().zip(partners).filter_map(|(&after, partner)| Some((before[partner?], after)));
        news.extend(pairs.filter_map(|(before, after)| Some(News { effect: effect(before, after)?, before, after })));
    }
    news.sort_by_key(|news| news.effect);
    news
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

/// The MUST and SHOULD statements that `new` has and `old` had not. Rewrapped and moved sentences are not new.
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
            gained.extend(surplus(old, before, new, new.read_all(area.files())?));
        }
    }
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
        gained.retain(|each| !each.is_answered_by(&self.spec, self.rows_on(each.id).map(|row| row.location)));
        Ok(gained)
    }

    /// What the spec gained since `old`, wherever rows look.
    pub(crate) fn gained_since(&self, old: &Spec) -> Result<Vec<Statement>> {
        gained_statements(old, &self.spec, self.cited_pages.iter().map(|&page| self.spec[page].area))
    }
}
