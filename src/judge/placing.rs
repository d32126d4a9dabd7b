//! Locates every row in the spec, on all cores, and gives it its standing.
//!
//! Rows are independent: each is located by its own words, id, link and lock entry. The one exception is
//! `inherit_alarms`.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::lock::{
    Entries, Lock, LockEntry,
    matching::{self, Alarms},
};
use crate::{
    finding::Finding,
    locate::{Location, Locator, Memory, Query},
    rows::{Written, names},
    spec::{AreaId, AreaKind, PageFileId, PageId, Spec, Target},
    trace::{QuoteState, Standing},
};

/// Everything that is known about one row, apart from its test results.
pub(super) struct Located {
    pub(super) name: String,
    pub(super) location: Location,
    pub(super) standing: Standing,
    /// The row's locations in the revisions that it does not link, oldest first.
    pub(super) echoes: Vec<Location>,
    pub(super) entries: Entries,
}

/// The result of placing all rows.
pub(super) struct Placed {
    pub(super) claims: Vec<Located>,
    pub(super) cited_pages: Vec<PageId>,
    /// One error for each page that was needed and cannot be read. A row that may be on such a page is unchecked.
    pub(super) errors: Vec<Finding>,
}

/// A row with its name, the target of its link, and its lock entry.
struct ResolvedRow<'a> {
    row: Written<'a>,
    name: String,
    target: Result<Target, Finding>,
    entry: Option<usize>,
}

pub(super) fn place(claims: &[Written], lock: &Lock, spec: &Spec, locator: &Locator) -> Placed {
    let rows = resolve(claims, lock, spec);
    let targets = || rows.iter().map(|each| each.target.as_ref());
    let mut errors: Vec<Finding> = targets().filter_map(Result::err).cloned().collect();

    // Every quote is looked for in every revision, so those are read and indexed first. The gate reads a proposal's page.
    let cited: BTreeSet<AreaId> = targets().flatten().filter_map(|target| target.area).collect();
    let revisions: BTreeSet<AreaId> = cited.iter().flat_map(|&area| spec.revisions_beside(area)).collect();
    let whole = cited.iter().filter(|&&area| spec[area].kind != AreaKind::Aside);
    let proposals = claims.iter().filter_map(|claim| match claim {
        Written::Row(file, _) => Some(spec.proposals.get(&file.subject.proposal()?)?.file),
        Written::Citation(..) => None,
    });
    let proposals: BTreeSet<PageFileId> = proposals.collect();
    errors.extend(spec.read_each(files_of(spec, revisions.iter().chain(whole.clone())).into_iter().chain(proposals)).1);
    revisions.par_iter().for_each(|&area| locator.prepare(area));

    let mut placements: Vec<Located> = rows.par_iter().map(|row| row.place(locator, lock)).collect();
    inherit_alarms(locator, lock, spec, &mut placements);
    placements.par_iter_mut().zip(&rows).for_each(|(each, row)| each.echoes = row.echoes(spec, locator, lock, each));

    let locations = || placements.iter().map(|each| &each.location);
    let unchecked = locations().filter(|each| each.quote == QuoteState::Unchecked);
    errors.extend(spec.read_each(files_of(spec, unchecked.filter_map(|each| each.target.area.as_ref()))).1);
    errors.sort_by(|a, b| a.place.file.cmp(&b.place.file));
    errors.dedup_by(|a, b| a.place.file == b.place.file);

    let reached =
        locations().flat_map(|each| each.target.page.into_iter().chain(each.touched.iter().map(|id| id.page)));
    let echoed = placements.iter().flat_map(|each| &each.echoes).filter_map(|echo| echo.target.area.as_ref());
    let cited_pages: BTreeSet<PageId> = reached.chain(spec.read_each(files_of(spec, whole.chain(echoed))).0).collect();
    Placed { cited_pages: cited_pages.into_iter().collect(), claims: placements, errors }
}

/// Names each row, follows its link and finds its lock entry.
fn resolve<'a>(claims: &[Written<'a>], lock: &Lock, spec: &Spec) -> Vec<ResolvedRow<'a>> {
    let names = names::of_all(claims);
    let entries = matching::assign(spec, &lock.entries, claims, &names);
    let resolve = |((&row, name), entry): ((&Written<'a>, String), _)| ResolvedRow {
        row,
        name,
        entry,
        target: row.url().map_or(Ok(Target::default()), |url| spec.resolve(url)),
    };
    claims.par_iter().zip(names).zip(entries).map(resolve).collect()
}

fn files_of<'a>(spec: &Spec, areas: impl Iterator<Item = &'a AreaId>) -> Vec<PageFileId> {
    areas.collect::<BTreeSet<_>>().into_iter().flat_map(|&area| spec[area].files()).collect()
}

impl ResolvedRow<'_> {
    /// The row's lock entry, if the quote is still spelled as it was when a person decided on it.
    fn decision<'l>(&self, lock: &'l Lock) -> Option<&'l LockEntry> {
        self.entry.map(|entry| &lock.entries[entry]).filter(|entry| matching::has_same_spelling(entry, self.row.text()))
    }

    fn place(&self, locator: &Locator, lock: &Lock) -> Located {
        let mut location = locator.locate(Query {
            text: self.row.text(),
            target: self.target.clone().unwrap_or_default(),
            check: self.row.check().map_or("", |id| &id.value),
            is_citation: self.row.is_citation(),
            seen: self.entry.and_then(|entry| lock.entries[entry].seen.as_ref()),
        });
        let decision = self.decision(lock);
        if decision.is_none() && location.memory == Memory::Same {
            location.memory = Memory::None;
        }
        let mut standing = location.standing();
        if decision.is_some_and(|entry| entry.seen.is_none()) {
            // A retired row has no sentence, however similar one may be.
            let Location { quote, target, revisions, .. } = location;
            let quote = if quote == QuoteState::Reworded { QuoteState::Gone } else { quote };
            location = Location { quote, target, revisions, ..Location::default() };
            standing = Standing::Retired;
        }
        let name = self.name.clone();
        Located { name, location, standing, echoes: Vec::new(), entries: Entries { own: self.entry, alarm: None } }
    }

    /// Finds the row in the other revisions: in those that it names, or in all if it names none.
    fn echoes(&self, spec: &Spec, locator: &Locator, lock: &Lock, placement: &Located) -> Vec<Location> {
        if matches!(placement.standing, Standing::Retired | Standing::Unchecked) {
            return Vec::new();
        }
        let decision = if placement.is_confirmed_without_lock() { None } else { self.decision(lock) };
        let seen = decision.and_then(|entry| entry.seen.as_ref());
        let mut echoes = locator.echoes(self.row.text(), self.row.is_citation(), &placement.location, seen);
        let named = self.row.revisions();
        if !named.is_empty() {
            let is_named = |area: AreaId| spec[area].revision().is_some_and(|revision| named.contains(revision));
            echoes.retain(|echo| echo.target.area.is_some_and(is_named));
        }
        echoes
    }
}

impl Located {
    fn is_confirmed_without_lock(&self) -> bool {
        self.standing == Standing::Confirmed && self.location.memory == Memory::None
    }
}

/// Marks a row without a lock entry as changed when some entry has an open alarm on the row's sentence.
///
/// Without this, trimming a quote by one word would silence its alarm.
fn inherit_alarms(locator: &Locator, lock: &Lock, spec: &Spec, placements: &mut [Located]) {
    if lock.entries.is_empty() || !placements.iter().any(Located::is_confirmed_without_lock) {
        return;
    }
    let mut entry_locations: Vec<Option<&Location>> = vec![None; lock.entries.len()];
    for each in placements.iter().filter(|each| !each.is_confirmed_without_lock()) {
        if let Some(entry) = each.entries.own {
            entry_locations[entry] = Some(&each.location);
        }
    }
    let (mut alarms, mut alarms_on_copies) = (Alarms::default(), Alarms::default());
    for (at, entry) in lock.entries.iter().enumerate() {
        let Some(seen) = &entry.seen else { continue };
        // An entry whose row is gone keeps its alarm.
        let location = entry_locations[at].cloned().unwrap_or_else(|| {
            locator.locate(Query {
                text: &entry.quote,
                target: spec.resolve(&seen.url).unwrap_or_default(),
                seen: Some(seen),
                is_citation: entry.is_citation,
                ..Query::default()
            })
        });
        for id in locator.twins_left(seen, &location) {
            alarms_on_copies.entry(id).or_default().push((at, seen));
        }
        if location.memory == Memory::Different {
            for id in location.touched {
                alarms.entry(id).or_default().push((at, seen));
            }
        }
    }
    for each in placements.iter_mut().filter(|each| each.is_confirmed_without_lock()) {
        each.entries.alarm = matching::alarm_for(spec, &alarms, &each.location);
        if each.entries.alarm.is_none() && each.location.quote == QuoteState::Moved {
            each.entries.alarm = matching::alarm_for(spec, &alarms_on_copies, &each.location);
        }
        if each.entries.alarm.is_some() {
            (each.location.memory, each.standing) = (Memory::Different, Standing::Changed);
        }
    }
}
