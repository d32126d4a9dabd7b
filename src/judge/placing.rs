//! Locates every row and citation in the spec, on all cores, and gives it its standing.
//!
//! Rows are independent: each is located by its own words, id and link, and by what is stored about it. The one exception
//! is `inherit_changes`.

use std::{collections::BTreeSet, sync::OnceLock};

use rayon::prelude::*;

use super::{
    locate::{Location, Locator, LockComparison, Query},
    lock::{
        ClaimEntries, Lock, LockEntry, Relinked, WitnessKey, Witnesses,
        matching::{self, UnreviewedChanges},
    },
    numbered,
};
use crate::{
    finding::Finding,
    revision::Revision,
    rows::{Written, names},
    spec::{AreaId, AreaKind, PageFileId, PageId, Reading, Spec, Target},
    trace::{QuoteState, Standing},
};

/// Everything that is known about one row, apart from its test results.
pub(super) struct Located {
    pub(super) name: String,
    pub(super) location: Location,
    pub(super) standing: Standing,
    /// The row's locations in the revisions that it does not link, oldest first.
    pub(super) other_revisions: Vec<Location>,
    pub(super) entries: ClaimEntries,
    /// The manifest's record of what the row was confirmed on, if it ever was.
    pub(super) witness: Option<String>,
    /// Whether only a manifest shows that the row's text has changed.
    pub(super) is_changed_by_witness: bool,
}

/// The result of placing all rows.
pub(super) struct Placed {
    pub(super) claims: Vec<Located>,
    pub(super) cited_pages: Vec<PageId>,
    /// One error for each page that was needed and cannot be read. A row that may be on such a page is unchecked.
    pub(super) errors: Vec<Finding>,
}

/// What all rows are placed with.
pub(super) struct Placing<'a> {
    pub(super) spec: &'a Spec,
    pub(super) locator: &'a Locator<'a>,
    pub(super) lock: &'a Lock,
    pub(super) witnesses: &'a Witnesses,
    /// The revisions that implementations claim or were run for. A check's rule is looked for there in other words too.
    pub(super) tested_revisions: &'a BTreeSet<Revision>,
}

/// A row with its name, the target of its link, and its lock entry.
struct ResolvedRow<'a> {
    row: Written<'a>,
    name: String,
    target: Result<Target, Finding>,
    entry: Option<usize>,
    witness_key: OnceLock<WitnessKey>,
}

impl ResolvedRow<'_> {
    /// Computes the row's key among the manifest's witnesses on first use, because a build without a spec never needs
    /// it.
    fn witness_key(&self) -> &WitnessKey {
        self.witness_key.get_or_init(|| WitnessKey::of(self.row))
    }
}

impl<'p> Placing<'p> {
    pub(super) fn place_all(&self, claims: &[Written]) -> Placed {
        let (spec, rows) = (self.spec, self.resolve(claims));
        let targets = || rows.iter().map(|each| each.target.as_ref());
        let mut errors: Vec<Finding> = targets().filter_map(Result::err).cloned().collect();

        // Every quote is looked for in every revision, so those are read and indexed first. The gate reads a proposal's page.
        let cited: BTreeSet<AreaId> = targets().flatten().filter_map(|target| target.area).collect();
        let revisions: BTreeSet<AreaId> = cited.iter().flat_map(|&area| spec.sibling_revisions(area)).collect();
        let whole = cited.iter().filter(|&&area| spec[area].kind != AreaKind::Aside);
        let proposals = claims.iter().filter_map(|claim| match claim {
            Written::Row(file, _) => Some(spec.proposals.get(&file.subject.proposal()?)?.file),
            Written::Citation(..) => None,
        });
        let proposals: BTreeSet<PageFileId> = proposals.collect();
        let needed = files_of(spec, revisions.iter().chain(whole.clone())).into_iter().chain(proposals);
        errors.extend(spec.read_each(needed).1);
        revisions.par_iter().for_each(|&area| self.locator.prepare(area));

        let mut placed: Vec<Located> = rows.par_iter().map(|row| self.place(row)).collect();
        self.inherit_changes(&mut placed);
        let relinked = self.witnesses.without_row(rows.par_iter().map(ResolvedRow::witness_key));
        placed.par_iter_mut().zip(&rows).for_each(|(located, row)| {
            self.consult_witnesses(row, &relinked, located);
            // A row with `retired` was judged like any other up to here. So it keeps its lock entry and its witness,
            // and an unreviewed change comes back when someone removes the key.
            if row.row.retirement().is_some() {
                located.location = without_sentence(std::mem::take(&mut located.location));
                located.standing = Standing::Retired;
            }
            located.other_revisions = self.in_other_revisions(row, located);
        });

        let locations = || placed.iter().map(|each| &each.location);
        let unchecked = locations().filter(|each| each.quote == QuoteState::Unchecked);
        errors.extend(spec.read_each(files_of(spec, unchecked.filter_map(|each| each.target.area.as_ref()))).1);
        errors.sort_by(|a, b| a.place.file.cmp(&b.place.file));
        errors.dedup_by(|a, b| a.place.file == b.place.file);

        let reached =
            locations().flat_map(|each| each.target.page.into_iter().chain(each.touched.iter().map(|id| id.page)));
        let elsewhere = placed.iter().flat_map(|each| &each.other_revisions).filter(|each| !each.is_guess);
        let areas = whole.chain(elsewhere.filter_map(|each| each.target.area.as_ref()));
        let cited_pages: BTreeSet<PageId> = reached.chain(spec.read_each(files_of(spec, areas)).0).collect();
        Placed { cited_pages: cited_pages.into_iter().collect(), claims: placed, errors }
    }

    /// Names each row, follows its link and finds its lock entry.
    fn resolve<'a>(&self, claims: &[Written<'a>]) -> Vec<ResolvedRow<'a>> {
        let names = names::of_all(claims);
        let entries = matching::assign(self.spec, &self.lock.entries, claims, &names);
        let resolve = |((&row, name), entry): ((&Written<'a>, String), _)| ResolvedRow {
            row,
            name,
            entry,
            target: row.url().map_or(Ok(Target::default()), |url| self.spec.resolve(url)),
            witness_key: OnceLock::new(),
        };
        claims.par_iter().zip(names).zip(entries).map(resolve).collect()
    }

    /// The row's lock entry, if the quote is still spelled as it was when a person decided on it.
    fn decision(&self, row: &ResolvedRow) -> Option<&LockEntry> {
        let entry = &self.lock.entries[row.entry?];
        if matching::has_same_spelling(entry, row.row.text()) { Some(entry) } else { None }
    }

    fn place(&self, resolved: &ResolvedRow) -> Located {
        let (row, target) = (resolved.row, resolved.target.clone().unwrap_or_default());
        let entry = resolved.entry.map(|index| &self.lock.entries[index]);
        let mut location = self.locator.locate(Query {
            text: row.text(),
            check: row.check().map_or("", |id| &id.value),
            is_citation: row.is_citation(),
            occurrence: row.occurrence(),
            locked: entry.and_then(|entry| entry.text_for(self.spec, target.area)),
            target,
        });
        numbered::prefer_own_rule(self.spec, self.locator, row, &mut location);
        let decision = self.decision(resolved);
        let mut is_retired = false;
        if entry.is_some_and(|entry| entry.is_undecided) {
            location.lock_comparison = LockComparison::Different;
        } else if decision.is_none() && location.lock_comparison == LockComparison::Same {
            location.lock_comparison = LockComparison::None;
        } else if decision.is_some_and(|entry| entry.locked.is_none()) {
            (location, is_retired) = (without_sentence(location), true);
        }
        Located {
            name: resolved.name.clone(),
            standing: if is_retired { Standing::Retired } else { location.standing() },
            location,
            other_revisions: Vec::new(),
            entries: ClaimEntries { own: resolved.entry, inherited: None },
            witness: None,
            is_changed_by_witness: false,
        }
    }

    /// Marks a row without a lock entry as changed when some entry has an unreviewed change to the row's sentence.
    ///
    /// Without this, trimming a quote by one word would hide the change.
    fn inherit_changes(&self, placed: &mut [Located]) {
        let Self { spec, locator, lock, .. } = *self;
        if lock.entries.is_empty() || !placed.iter().any(Located::may_inherit) {
            return;
        }
        let mut entry_locations: Vec<Option<&Location>> = vec![None; lock.entries.len()];
        for each in placed.iter().filter(|each| !each.may_inherit()) {
            if let Some(entry) = each.entries.own {
                entry_locations[entry] = Some(&each.location);
            }
        }
        let locate_entry = |(index, entry): (usize, &'p LockEntry)| {
            let locked = entry.locked.as_ref()?;
            // The change to an entry's text stays unreviewed even when its row is gone.
            let location = entry_locations[index].cloned().unwrap_or_else(|| {
                locator.locate(Query {
                    text: &entry.quote,
                    target: spec.resolve(&locked.url).unwrap_or_default(),
                    locked: Some(locked),
                    is_citation: entry.is_citation,
                    ..Query::default()
                })
            });
            Some((index, locked, location))
        };
        let located_entries: Vec<_> = lock.entries.par_iter().enumerate().filter_map(locate_entry).collect();
        let (mut changes, mut changes_on_copies) = (UnreviewedChanges::default(), UnreviewedChanges::default());
        for (index, locked, location) in located_entries {
            for id in locator.twins_left(locked, &location) {
                changes_on_copies.entry(id).or_default().push((index, locked));
            }
            if location.lock_comparison == LockComparison::Different {
                for id in location.touched {
                    changes.entry(id).or_default().push((index, locked));
                }
            }
        }
        for each in placed.iter_mut().filter(|each| each.may_inherit()) {
            each.entries.inherited = matching::inherited_change(spec, &changes, &each.location);
            if each.entries.inherited.is_none() && each.location.quote == QuoteState::Moved {
                each.entries.inherited = matching::inherited_change(spec, &changes_on_copies, &each.location);
            }
            if each.entries.inherited.is_some() {
                each.mark_as_changed();
            }
        }
    }

    /// Sets the row's witness for the next manifest. Where the lock does not know what the row was confirmed on and a
    /// manifest does, it also marks the row as changed if that text is different now.
    fn consult_witnesses(&self, row: &ResolvedRow, relinked: &Relinked, located: &mut Located) {
        let location = &located.location;
        let is_found = !location.touched.is_empty();
        let now = || if is_found { Some(self.spec.reading_of(&location.touched).digest()) } else { None };
        let locked = self.lock.entry(located.entries).and_then(|entry| entry.text_for(self.spec, location.target.area));
        let lock_decides = match locked {
            Some(locked) if location.lock_comparison == LockComparison::Same => locked.reading.context().is_some(),
            Some(_) => located.standing != Standing::Confirmed,
            None => located.standing == Standing::Retired,
        };
        let witnessed = if lock_decides || self.witnesses.is_empty() {
            None
        } else {
            self.other_witnessed_reading(row, relinked, location, now)
        };

        let is_changed = witnessed.is_some() && is_found;
        let confirmed = match locked {
            _ if witnessed.is_some() => witnessed,
            // No text has the digest of an empty reading, so a retired row stays open when the lock is lost.
            _ if located.standing == Standing::Retired => Some(Reading::default().digest()),
            Some(locked) if lock_decides => Some(locked.reading.digest()),
            _ if located.standing == Standing::Confirmed => now(),
            // A paraphrase whose entry was lost keeps its witness, although its text has not changed.
            _ if is_found && self.witnesses.of_row(row.witness_key()).is_some() => now(),
            _ => None,
        };
        if is_changed {
            located.mark_as_changed();
            located.is_changed_by_witness = true;
        }
        located.witness = confirmed.map(|reading| row.witness_key().witness(&reading));
    }

    /// Finds a reading that a manifest has recorded for the row, and that is not the one it has `now`.
    fn other_witnessed_reading(
        &self,
        row: &ResolvedRow,
        relinked: &Relinked,
        location: &Location,
        now: impl Fn() -> Option<String>,
    ) -> Option<String> {
        if let Some(readings) = self.witnesses.of_row(row.witness_key()) {
            let now = now();
            return readings.iter().find(|&reading| Some(reading) != now.as_ref()).cloned();
        }
        let readings = relinked.with_quote_of(row.witness_key());
        if readings.is_empty() || now().is_some_and(|now| readings.binary_search(&now.as_str()).is_ok()) {
            return None;
        }
        // A row may be linked to a copy of its sentence, as long as the text that it was confirmed on is still there.
        let unchanged = self.locator.digests_of_copies(&location.touched);
        readings.iter().map(|&reading| reading.to_owned()).find(|reading| !unchanged.contains(reading))
    }

    /// Finds the row in the other revisions: in those that it names, or in all if it names none.
    fn in_other_revisions(&self, resolved: &ResolvedRow, located: &Located) -> Vec<Location> {
        if matches!(located.standing, Standing::Retired | Standing::Unchecked) {
            return Vec::new();
        }
        let (row, named) = (resolved.row, resolved.row.revisions());
        let mut confirmed = Vec::new();
        if let Some(entry) = self.decision(resolved)
            && !(entry.is_undecided || located.is_confirmed_without_lock() || located.is_changed_by_witness)
        {
            confirmed.extend(entry.texts());
        }
        let is_tested = |revision: &Revision| row.check().is_some() && self.tested_revisions.contains(revision);
        let may_guess = |revision: &Revision| named.contains(revision) || is_tested(revision);
        let mut found =
            self.locator.in_other_revisions(row.text(), row.is_citation(), &located.location, &confirmed, &may_guess);
        if !named.is_empty() {
            let is_named = |area: AreaId| self.spec[area].revision().is_some_and(|revision| named.contains(revision));
            found.retain(|each| each.target.area.is_some_and(is_named));
        }
        found
    }
}

/// Turns a location into that of a retired row, which has no sentence, however similar one may be.
fn without_sentence(Location { quote, target, revisions, .. }: Location) -> Location {
    let quote = if quote == QuoteState::Reworded { QuoteState::Gone } else { quote };
    Location { quote, target, revisions, ..Location::default() }
}

fn files_of<'a>(spec: &Spec, areas: impl Iterator<Item = &'a AreaId>) -> Vec<PageFileId> {
    areas.collect::<BTreeSet<_>>().into_iter().flat_map(|&area| spec[area].files()).collect()
}

impl Located {
    fn is_confirmed_without_lock(&self) -> bool {
        self.standing == Standing::Confirmed && self.location.lock_comparison == LockComparison::None
    }

    /// Whether the row may inherit another entry's unreviewed change. It may if the spec has its exact words, even with
    /// an unmarked cut, and no lock entry of its own decides its standing.
    fn may_inherit(&self) -> bool {
        matches!(self.standing, Standing::Confirmed | Standing::Unconfirmed)
            && self.location.quote.is_word_for_word()
            && self.location.lock_comparison == LockComparison::None
    }

    fn mark_as_changed(&mut self) {
        (self.location.lock_comparison, self.standing) = (LockComparison::Different, Standing::Changed);
    }
}
