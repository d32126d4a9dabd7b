//! Chooses among the places at which a quote stands word for word.
//!
//! A row links `tools#listing`, and its sentence stands under `tools#calling`, in `tools/advanced` and in `schema`. None
//! is in the cited scope, so it has moved, and the cited page wins over its child and over the generated reference.

mod cuts;
mod on_page;
mod probing;
mod stretch;

use std::{collections::BTreeMap, ops::Range};

use stretch::Run;

use super::{
    index::Indexes,
    location::{Location, QuoteState},
    nearness,
    quote::{Part, Piece, Quote},
    thresholds::{LONG_SCOPE, MOST_RIVALS},
};
use crate::spec::{AreaId, PageId, SentenceId, Spec, Target, page::Kind};

/// One place at which some parts of a quote all stand.
struct Place {
    page: PageId,
    /// For each part, a run for each piece.
    parts: Vec<Vec<Run>>,
}

impl Place {
    fn start(&self) -> SentenceId {
        SentenceId { page: self.page, index: self.parts[0][0][0].sentence }
    }
}

pub(super) struct Exact<'a> {
    pub(super) spec: &'a Spec,
    pub(super) indexes: &'a Indexes<'a>,
}

impl Exact<'_> {
    pub(super) fn find(&self, quote: &Quote, target: &Target, previous: Option<SentenceId>) -> Option<Location> {
        let in_scope = |parts: &Vec<Part>| {
            let (page, section) = target.page.zip(target.section)?;
            let places = self.on_page(parts, page, &self.spec.page(page).sections[section].sentences);
            let comes_before = |place: &Place| {
                previous.is_some_and(|at| at.page == page && place.parts[0][0].iter().all(|s| s.sentence < at.index))
            };
            let best = places.into_iter().min_by_key(|place| (self.is_partial(place), comes_before(place)))?;
            Some(self.location(QuoteState::Exact, &[best], Vec::new()))
        };
        let together = |parts: &Vec<Part>| {
            let (best, rivals) = self.nearest(parts, target)?;
            Some(self.location(QuoteState::Moved, &[best], rivals))
        };
        let apart = |parts: &Vec<Part>| {
            let each = parts.chunks(1).map(|part| Some(self.nearest(part, target)?.0));
            Some(self.location(QuoteState::Moved, &each.collect::<Option<Vec<_>>>()?, Vec::new()))
        };
        let splits = || quote.splits.iter();
        let several = || splits().filter(|parts| parts.len() > 1).find_map(apart);
        splits().find_map(in_scope).or_else(|| splits().find_map(together)).or_else(several)
    }

    pub(super) fn stands_in(&self, quote: &Quote, area: AreaId) -> bool {
        let stands = |part: &[Part]| {
            self.pages_for(&part[0], area).into_iter().any(|page| !self.anywhere_on(part, page).is_empty())
        };
        quote.splits.iter().any(|parts| parts.chunks(1).all(stands))
    }

    fn pages_for(&self, part: &Part, area: AreaId) -> Vec<PageId> {
        let mut pages: Vec<PageId> = part
            .iter()
            .filter_map(|chain| self.indexes.of(area).holders(self.spec, &chain.pieces))
            .flatten()
            .map(|id| id.page)
            .collect();
        pages.sort_unstable();
        pages.dedup();
        pages
    }

    /// The best place in the cited area, and the other sections that are just as good.
    fn nearest(&self, parts: &[Part], target: &Target) -> Option<(Place, Vec<SentenceId>)> {
        let mut places = target.page.map_or(Vec::new(), |page| self.anywhere_on(parts, page));
        if places.is_empty() {
            let mut pages = self.pages_for(&parts[0], target.area?);
            pages.sort_by_cached_key(|&page| nearness::distance(self.spec, target, page));
            let kin = |page: &PageId| nearness::kin(self.spec, target, *page);
            let search = |pages: &[PageId]| {
                let found: Vec<Place> =
                    pages.iter().flat_map(|&page| self.anywhere_on(parts, page)).take(MOST_RIVALS).collect();
                (!found.is_empty()).then_some(found)
            };
            places = pages.chunk_by(|a, b| kin(a) == kin(b)).find_map(search)?;
        }
        let rank =
            |place: &Place| (!nearness::is_under_anchor(self.spec, target, place.start()), self.is_partial(place));
        places.sort_by_cached_key(rank);
        let best = places.remove(0);
        let section = |id: SentenceId| (id.page, self.spec.page(id.page).sentences[id.index].section());
        let equals = places.iter().take_while(|place| rank(place) == rank(&best)).map(Place::start);
        let mut rivals: Vec<SentenceId> = equals.filter(|&rival| section(rival) != section(best.start())).collect();
        rivals.dedup_by_key(|rival| section(*rival));
        Some((best, rivals))
    }

    fn anywhere_on(&self, parts: &[Part], page: PageId) -> Vec<Place> {
        self.on_page(parts, page, &self.spec.page(page).sections[0].sentences)
    }

    /// A place for each match of the first part, with the match of each other part that is closest to it.
    fn on_page(&self, parts: &[Part], id: PageId, scope: &Range<usize>) -> Vec<Place> {
        let page = self.spec.page(id);
        let find = |part: &Part| {
            part.iter()
                .map(|chain| on_page::find(page, scope, chain, |piece| self.starts(id, scope, piece)))
                .find(|found| !found.is_empty())
        };
        let Some(found) = parts.iter().map(find).collect::<Option<Vec<_>>>() else { return Vec::new() };
        let complete = |first: Vec<Run>| {
            let closest = |matches: &Vec<Vec<Run>>| {
                matches.iter().min_by_key(|runs| runs[0][0].sentence.abs_diff(first[0][0].sentence)).cloned()
            };
            let others: Vec<_> = found[1..].iter().filter_map(closest).collect();
            Place { page: id, parts: std::iter::once(first).chain(others).collect() }
        };
        found[0].iter().cloned().map(complete).collect()
    }

    /// The sentences in which a piece could start, in order. A short scope is cheaper to scan than to index.
    fn starts(&self, id: PageId, scope: &Range<usize>, piece: &Piece) -> Vec<Range<usize>> {
        let (page, pieces) = (self.spec.page(id), std::slice::from_ref(piece));
        let holders =
            (scope.len() > LONG_SCOPE).then(|| self.indexes.of(self.spec[id].area).holders(self.spec, pieces));
        let Some(holders) = holders.flatten() else { return vec![scope.clone()] };
        // Back from each holder, as far as the piece's length reaches, also from a bullet to its lead-in.
        let mut pending: Vec<_> =
            holders.filter(|holder| holder.page == id).map(|holder| (holder.index, piece.words.len())).collect();
        let mut reached: BTreeMap<usize, usize> = BTreeMap::new();
        while let Some((at, reach)) = pending.pop() {
            if scope.contains(&at) && reached.get(&at).is_none_or(|&known| known < reach) {
                reached.insert(at, reach);
                let earlier = [at.checked_sub(1), page.sentences[at].lead_in()].into_iter().flatten();
                pending.extend(
                    earlier
                        .map(|before| {
                            let may_be_skipped = page.sentences[before].kind == Kind::Code;
                            (
                                before,
                                if may_be_skipped { reach } else { reach.saturating_sub(page.words_of(before).len()) },
                            )
                        })
                        .filter(|_| reach > 0),
                );
            }
        }
        reached.into_keys().map(|at| at..at + 1).collect()
    }

    /// Whether the quote is only a part of a longer sentence there, or stands in no statement.
    fn is_partial(&self, place: &Place) -> (bool, bool) {
        let page = self.spec.page(place.page);
        let stretches = || place.parts.iter().flatten().flatten();
        (
            stretches().all(|s| page.sentences[s.sentence].level.is_none()),
            !stretches().all(|stretch| stretch.is_whole(page)),
        )
    }

    fn location(&self, quote: QuoteState, places: &[Place], rivals: Vec<SentenceId>) -> Location {
        let mut location = Location { quote, rivals, ..Location::default() };
        for place in places {
            let id = |index| SentenceId { page: place.page, index };
            for runs in &place.parts {
                location.found.extend(runs.iter().map(|run| id(run[run.len() - 1].sentence)));
                location.touched.extend(runs.iter().flatten().map(|stretch| id(stretch.sentence)));
                location
                    .quoted
                    .extend(runs.iter().flatten().map(|stretch| (id(stretch.sentence), stretch.words.clone())));
                location.covers.extend(on_page::credited(self.spec.page(place.page), runs).into_iter().map(id));
            }
        }
        location
    }
}
