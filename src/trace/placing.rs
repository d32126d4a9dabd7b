//! Places every row in the spec, on all cores, and gives it its standing.

use std::{collections::BTreeSet, sync::Arc};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    Standing,
    claims::{self, Alarms, Claimant},
};
use crate::{
    finding::Finding,
    locate::{FirstLook, Location, Locator, Memory, Query, QuoteState},
    rows::{RequirementFile, Row, lock::Lock, names},
    spec::{AreaId, AreaKind, PageFileId, PageId, SentenceId, Spec, Target},
};

/// All that is known of one row but its results.
pub(super) struct Placement {
    pub(super) name: String,
    pub(super) location: Location,
    pub(super) standing: Standing,
    /// In the other revisions, oldest first.
    pub(super) echoes: Vec<Location>,
    /// Its own in the lock.
    pub(super) entry: Option<usize>,
    /// Another row's, whose alarm holds for it too.
    pub(super) alarmed_by: Option<usize>,
}

pub(super) struct Placed {
    /// For each file, for each row.
    pub(super) placements: Vec<Vec<Placement>>,
    pub(super) cited_pages: Vec<PageId>,
    /// One for each page that was needed and cannot be read. A row that may stand on it is unchecked.
    pub(super) errors: Vec<Finding>,
}

/// A row on its way to a `Placement`.
struct Pending<'a> {
    row: &'a Row,
    name: String,
    entry: Option<usize>,
    target: Result<Target, Finding>,
}

impl Pending<'_> {
    fn is_citation(&self) -> bool {
        self.row.citation().is_some()
    }
}

pub(super) fn place(files: &[Arc<RequirementFile>], lock: &Lock, spec: &Spec, locator: &Locator) -> Placed {
    let pending = pending(files, lock, spec);
    let targets = || pending.iter().flatten().map(|each| each.target.as_ref());
    let mut errors: Vec<Finding> = targets().filter_map(Result::err).cloned().collect();

    // Every quote is looked for in every revision, so those are read and indexed first. The gate reads a proposal's page.
    let cited: BTreeSet<AreaId> = targets().flatten().filter_map(|target| target.area).collect();
    let revisions: BTreeSet<AreaId> = cited.iter().flat_map(|&area| spec.revisions_beside(area)).collect();
    let whole = cited.iter().filter(|&&area| spec[area].kind != AreaKind::Aside);
    let proposals = files.iter().filter_map(|file| Some(spec.proposals.get(&file.subject.proposal()?)?.file));
    errors.extend(spec.read_each(files_of(spec, revisions.iter().chain(whole.clone())).into_iter().chain(proposals)).1);
    revisions.par_iter().for_each(|&area| locator.prepare(area));

    let looks: Vec<Vec<FirstLook>> =
        pending.par_iter().with_max_len(1).map(|rows| first_looks(locator, lock, rows)).collect();
    let taken = looks
        .iter()
        .flatten()
        .zip(pending.iter().flatten())
        .filter_map(|(look, each)| look.found.as_ref().filter(|_| !each.is_citation()))
        .flat_map(|found| quoted_whole(spec, found))
        .flat_map(|id| with_copies(spec, id, &cited))
        .collect();
    // Code cites one sentence many times, so a stale citation may well mean one that another has right.
    let none = FxHashSet::default();
    let place_row = |(row, look): (&Pending, FirstLook)| {
        placement(row, lock, locator.second_look(look, if row.is_citation() { &none } else { &taken }))
    };
    let mut placements: Vec<Vec<Placement>> = pending
        .par_iter()
        .zip(looks)
        .map(|(rows, looks)| rows.par_iter().zip(looks).map(place_row).collect())
        .collect();
    spread_alarms(locator, lock, spec, &mut placements);
    placements.par_iter_mut().zip(&pending).for_each(|(placements, rows)| {
        placements
            .par_iter_mut()
            .zip(rows)
            .for_each(|(each, row)| each.echoes = echoes(spec, locator, lock, row, each));
    });

    let all = || placements.iter().flatten().map(|each| &each.location);
    let searched =
        all().filter(|each| each.quote == QuoteState::Unchecked).filter_map(|each| each.target.area.as_ref());
    errors.extend(spec.read_each(files_of(spec, searched)).1);
    errors.sort_by(|a, b| a.place.file.cmp(&b.place.file));
    errors.dedup_by(|a, b| a.place.file == b.place.file);

    let reached = all().flat_map(|each| each.target.page.into_iter().chain(each.touched.iter().map(|id| id.page)));
    let echoed: BTreeSet<AreaId> =
        placements.iter().flatten().flat_map(|each| &each.echoes).filter_map(|echo| echo.target.area).collect();
    let cited_pages: BTreeSet<PageId> = reached.chain(spec.read_each(files_of(spec, whole.chain(&echoed))).0).collect();
    Placed { cited_pages: cited_pages.into_iter().collect(), placements, errors }
}

fn pending<'a>(files: &'a [Arc<RequirementFile>], lock: &Lock, spec: &Spec) -> Vec<Vec<Pending<'a>>> {
    let resolve = |(file, names): (&'a Arc<RequirementFile>, Vec<String>)| -> Vec<Pending> {
        let target = |row| file.url_of(row).map_or(Ok(Target::default()), |url| spec.resolve(url));
        file.rows.iter().zip(names).map(|(row, name)| Pending { row, name, entry: None, target: target(row) }).collect()
    };
    let mut pending: Vec<Vec<Pending>> = files.par_iter().zip(names::of_all(files)).map(resolve).collect();
    let with_files = files.iter().zip(&pending).flat_map(|(file, rows)| rows.iter().map(move |each| (file, each)));
    let claimants = with_files.map(|(file, each)| Claimant {
        name: &each.name,
        text: each.row.text(),
        is_citation: each.is_citation(),
        url: file.url_of(each.row).unwrap_or_default(),
    });
    let entries = claims::assign(spec, &lock.entries, &claimants.collect::<Vec<_>>());
    pending.iter_mut().flatten().zip(entries).for_each(|(each, entry)| each.entry = entry);
    pending
}

fn files_of<'a>(spec: &Spec, areas: impl Iterator<Item = &'a AreaId>) -> Vec<PageFileId> {
    areas.collect::<BTreeSet<_>>().into_iter().flat_map(|&area| spec[area].files()).collect()
}

fn first_looks<'a>(locator: &Locator, lock: &'a Lock, rows: &'a [Pending]) -> Vec<FirstLook<'a>> {
    let mut above: Option<(SentenceId, &str)> = None;
    let look = |Pending { row, entry, target, .. }: &'a Pending| {
        // The same words twice in a row mean the next place that has them, if there is one.
        let previous = above.map(|(at, text)| SentenceId { index: at.index + usize::from(text == row.text()), ..at });
        let is_citation = row.citation().is_some();
        let look = locator.first_look(Query {
            text: row.text(),
            target: target.clone().unwrap_or_default(),
            check: row.check().map_or("", |id| id),
            previous: previous.filter(|_| !is_citation),
            is_citation,
            seen: entry.and_then(|entry| lock.entries[entry].seen.as_ref()),
        });
        above = look.found.as_ref().and_then(|found| Some((*found.found.first()?, row.text()))).or(above);
        look
    };
    rows.iter().map(look).collect()
}

/// The sentences that a row quotes word for word and whole. A lead-in is shared by its bullets.
fn quoted_whole(spec: &Spec, found: &Location) -> FxHashSet<SentenceId> {
    let is_whole = |(id, words): &&(SentenceId, std::ops::Range<usize>)| {
        found.quote.is_verified() && words.len() == spec.page(id.page).words_of(id.index).len()
    };
    found.quoted.iter().filter(is_whole).map(|(id, _)| *id).collect()
}

/// A sentence, and the same in the other `cited` revisions. So no row's standing depends on which of them another links.
fn with_copies(spec: &Spec, id: SentenceId, cited: &BTreeSet<AreaId>) -> Vec<SentenceId> {
    let (own, words) = (spec[id.page].area, spec.page(id.page).words_of(id.index));
    let heading = |id: SentenceId| spec.page(id.page).anchor_of(spec[id].section());
    let others = spec.revisions_beside(own).filter(|area| *area != own && cited.contains(area));
    let pages = others.filter_map(|area| spec.in_area(&Target::of_page(spec, id.page), area).page);
    let copies =
        pages.flat_map(|page| spec.page(page).sentences_with(words).map(move |index| SentenceId { page, index }));
    copies.filter(|&copy| heading(copy) == heading(id)).chain([id]).collect()
}

fn placement(pending: &Pending, lock: &Lock, mut location: Location) -> Placement {
    let own = pending.entry.map(|entry| &lock.entries[entry]);
    let holds = own.filter(|entry| claims::has_same_spelling(entry, pending.row.text()));
    if holds.is_none() && location.memory == Memory::Same {
        location.memory = Memory::None;
    }
    let mut standing = Standing::at(&location);
    if holds.is_some_and(|entry| entry.seen.is_none()) {
        // It stands on nothing, whatever is like it.
        let quote = if location.quote == QuoteState::Reworded { QuoteState::Gone } else { location.quote };
        location = Location { quote, target: location.target, revisions: location.revisions, ..Location::default() };
        standing = Standing::Retired;
    }
    Placement {
        name: pending.name.clone(),
        location,
        standing,
        echoes: Vec::new(),
        entry: pending.entry,
        alarmed_by: None,
    }
}

fn echoes(spec: &Spec, locator: &Locator, lock: &Lock, pending: &Pending, placement: &Placement) -> Vec<Location> {
    let own = placement
        .entry
        .map(|entry| &lock.entries[entry])
        .filter(|entry| claims::has_same_spelling(entry, pending.row.text()));
    let seen = own.and_then(|entry| entry.seen.as_ref()).filter(|_| !placement.is_fresh());
    let stands = !matches!(placement.standing, Standing::Retired | Standing::Unchecked);
    let found = if stands {
        locator.echoes(pending.row.text(), pending.is_citation(), &placement.location, seen)
    } else {
        Vec::new()
    };
    let meant = &pending.row.revisions;
    let is_meant = |area: AreaId| spec[area].revision().is_some_and(|revision| meant.contains(revision));
    found.into_iter().filter(|echo| meant.is_empty() || echo.target.area.is_some_and(is_meant)).collect()
}

impl Placement {
    /// Whether it is confirmed by its words alone.
    fn is_fresh(&self) -> bool {
        self.standing == Standing::Confirmed && self.location.memory == Memory::None
    }
}

/// Without this, trimming a quote by one word would silence its alarm.
fn spread_alarms(locator: &Locator, lock: &Lock, spec: &Spec, placements: &mut [Vec<Placement>]) {
    let is_fresh = Placement::is_fresh;
    if lock.entries.is_empty() || !placements.iter().flatten().any(is_fresh) {
        return;
    }
    let mut owners: Vec<Option<&Location>> = vec![None; lock.entries.len()];
    for each in placements.iter().flatten().filter(|each| !is_fresh(each)) {
        each.entry.into_iter().for_each(|entry| owners[entry] = Some(&each.location));
    }
    let (mut alarms, mut on_twins) = (Alarms::default(), Alarms::default());
    for (at, entry) in lock.entries.iter().enumerate() {
        let Some(seen) = &entry.seen else { continue };
        let orphan = || {
            locator.locate(Query {
                text: &entry.quote,
                target: spec.resolve(&seen.url).unwrap_or_default(),
                seen: Some(seen),
                is_citation: entry.is_citation,
                ..Query::default()
            })
        };
        let location = owners[at].cloned().unwrap_or_else(orphan);
        for id in locator.twins_left(seen, &location) {
            on_twins.entry(id).or_default().push((at, seen));
        }
        for id in location.touched.into_iter().filter(|_| location.memory == Memory::Different) {
            alarms.entry(id).or_default().push((at, seen));
        }
    }
    for each in placements.iter_mut().flatten().filter(|each| is_fresh(each)) {
        let alarm_in = |alarms| claims::alarm_for(spec, alarms, &each.location);
        let has_moved = each.location.quote == QuoteState::Moved;
        each.alarmed_by = alarm_in(&alarms).or_else(|| alarm_in(&on_twins).filter(|_| has_moved));
        if each.alarmed_by.is_some() {
            (each.location.memory, each.standing) = (Memory::Different, Standing::Changed);
        }
    }
}
