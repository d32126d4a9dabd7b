//! Chooses among the places at which a quote stands word for word.
//!
//! A row links `tools#listing`, and its sentence stands under `tools#calling`, in `tools/advanced` and in `schema`. None
//! is in the cited scope, so it has moved, and the cited page wins over its child and over the generated reference.

mod code;
mod cuts;
mod desk;
mod omissions;
mod on_page;
mod probing;
mod stretch;

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use stretch::{Run, Stretch};

use super::{
    index::Indexes,
    location::{Cut, Location, QuoteState},
    nearness,
    quote::{Chain, Part, Piece, Quote},
    thresholds::{LONG_SCOPE, MOST_RIVALS},
};
use crate::{
    spec::{AreaId, PageId, SentenceId, Spec, Target, page::Kind},
    text::terms::Term,
};

/// One place at which some parts of a quote all stand.
struct Place<'q> {
    page: PageId,
    /// For each part, the way in which it is read, and a run for each piece.
    parts: Vec<(&'q Chain, Vec<Run>)>,
}

impl Place<'_> {
    fn start(&self) -> SentenceId {
        SentenceId { page: self.page, index: self.parts[0].1[0][0].sentence }
    }

    fn stretches(&self) -> impl Iterator<Item = &Stretch> {
        self.parts.iter().flat_map(|(_, runs)| runs).flatten()
    }
}

/// What tells apart two places with the same words.
#[derive(Default)]
pub(crate) struct Hints {
    /// Those of the row's id and inserts.
    pub(super) terms: Vec<Term>,
}

#[derive(Clone, Copy)]
pub(super) struct Exact<'a, 's> {
    pub(super) spec: &'a Spec,
    pub(super) indexes: &'a Indexes<'s>,
    pub(super) target: &'a Target,
    /// Whether text that is not normative counts too.
    pub(super) takes_any_text: bool,
}

impl Exact<'_, '_> {
    pub(super) fn find(self, quote: &Quote, hints: &Hints) -> Option<Location> {
        let in_scope = |parts: &Vec<Part>| {
            let (page, section) = self.target.page.zip(self.target.section)?;
            let mut places = self.on_page(parts, page, &self.spec.page(page).sections[section].sentences);
            places.sort_by_cached_key(|place| (self.is_partial(place), self.misfit(place, hints)));
            Some(self.location(QuoteState::Exact, places.get(..1)?, Vec::new()))
        };
        let together = |parts: &Vec<Part>| {
            let (best, rivals) = self.nearest(parts, hints)?;
            Some(self.location(QuoteState::Moved, &[best], rivals))
        };
        let apart = |parts: &Vec<Part>| {
            let each = parts.chunks(1).map(|part| Some(self.nearest(part, hints)?.0));
            Some(self.location(QuoteState::Moved, &each.collect::<Option<Vec<_>>>()?, Vec::new()))
        };
        let splits = || quote.splits.iter();
        let several = || splits().filter(|parts| parts.len() > 1).find_map(apart);
        let elsewhere = || splits().find_map(together).or_else(several);
        let is_statement = |(id, words): &(SentenceId, Range<usize>)| {
            self.spec[*id].level.is_some() && words.len() == self.spec.page(id.page).words_of(id.index).len()
        };
        let may_move = |found: &Location| !quote.is_slight() || found.quoted.iter().all(is_statement);
        splits().find_map(in_scope).or_else(|| elsewhere().filter(may_move))
    }

    /// The quote where it is word for word on some of these sentences.
    pub(super) fn find_on(self, quote: &Quote, sentences: &[SentenceId]) -> Option<Location> {
        let on_one_page = |parts| {
            sentences.chunk_by(|a, b| a.page == b.page).find_map(|same| {
                let (page, first, last) = (same[0].page, same.iter().min()?.index, same.iter().max()?.index);
                let shared = |place: &Place| {
                    place.stretches().filter(|each| same.iter().any(|id| id.index == each.sentence)).count()
                };
                let is_all_there = |place: &Place| shared(place) == place.stretches().count();
                let within = self.on_page(parts, page, &(first..last + 1)).into_iter().find(is_all_there);
                let around = || {
                    self.anywhere_on(parts, page)
                        .into_iter()
                        .filter(|place| self.rests_on(place, same))
                        .max_by_key(shared)
                };
                within.or_else(around)
            })
        };
        let together = quote.splits.iter().find_map(|parts| Some(vec![on_one_page(&parts[..])?]));
        let places = together.or_else(|| quote.splits.last()?.chunks(1).map(on_one_page).collect())?;
        let location = self.location(QuoteState::Exact, &places, Vec::new());
        let is_reached = location.touched.iter().all(|&id| self.spec.reaches(self.target, id));
        Some(Location { quote: if is_reached { QuoteState::Exact } else { QuoteState::Moved }, ..location })
    }

    /// Whether a place has one of the sentences as more than a lead-in.
    fn rests_on(self, place: &Place, sentences: &[SentenceId]) -> bool {
        let principal = self.spec.principal(sentences);
        place.stretches().any(|each| principal.iter().any(|id| id.index == each.sentence))
    }

    pub(super) fn stands_in(self, quote: &Quote, area: AreaId) -> bool {
        let stands = |part: &[Part]| {
            self.pages_for(&part[0], area).into_iter().any(|page| !self.anywhere_on(part, page).is_empty())
        };
        quote.splits.iter().any(|parts| parts.chunks(1).all(stands))
    }

    fn pages_for(self, part: &Part, area: AreaId) -> Vec<PageId> {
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
    fn nearest<'q>(self, parts: &'q [Part], hints: &Hints) -> Option<(Place<'q>, Vec<SentenceId>)> {
        let (spec, target) = (self.spec, self.target);
        let mut places = target.page.map_or(Vec::new(), |page| self.anywhere_on(parts, page));
        if places.is_empty() {
            let mut pages = self.pages_for(&parts[0], target.area?);
            pages.sort_by_cached_key(|&page| nearness::distance(spec, target, page));
            let kin = |page: &PageId| nearness::kin(spec, target, *page);
            let search = |pages: &[PageId]| {
                let found: Vec<Place> =
                    pages.iter().flat_map(|&page| self.anywhere_on(parts, page)).take(MOST_RIVALS).collect();
                (!found.is_empty()).then_some(found)
            };
            places = pages.chunk_by(|a, b| kin(a) == kin(b)).find_map(search)?;
        }
        let rank = |place: &Place| (!nearness::is_under_anchor(spec, target, place.start()), self.is_partial(place));
        let section = |place: &Place| (place.page, spec[place.start()].section());
        places.sort_by_cached_key(rank);
        let (best_rank, best_section) = (rank(&places[0]), section(&places[0]));
        let equals = places.into_iter().filter(|place| rank(place) == best_rank);
        let (twins, mut rivals): (Vec<_>, Vec<_>) = equals.partition(|place| section(place) == best_section);
        rivals.dedup_by_key(|rival| section(rival));
        Some((
            twins.into_iter().min_by_key(|place| self.misfit(place, hints))?,
            rivals.iter().map(Place::start).collect(),
        ))
    }

    fn anywhere_on<'q>(self, parts: &'q [Part], page: PageId) -> Vec<Place<'q>> {
        self.on_page(parts, page, &self.spec.page(page).sections[0].sentences)
    }

    /// A place for each match of the first part, with the match of each other part that is closest to it.
    fn on_page<'q>(self, parts: &'q [Part], id: PageId, scope: &Range<usize>) -> Vec<Place<'q>> {
        let page = self.spec.page(id);
        let matches = |chain: &'q Chain| {
            let mut found = on_page::find(page, scope, chain, |piece| self.starts(id, scope, piece));
            let binds = |index| self.spec.is_normative(SentenceId { page: id, index }, self.target);
            let is_cited =
                |runs: &[Run]| chain.is_free && self.target.page == Some(id) && on_page::is_plain_code(page, runs);
            found.retain(|runs| self.takes_any_text || on_page::is_normative(page, runs, binds) || is_cited(runs));
            (!found.is_empty()).then_some((chain, found))
        };
        let Some(found) = parts.iter().map(|part| part.iter().find_map(matches)).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let complete = |first: &Vec<Run>| {
            let closest = |(chain, matches): &(&'q Chain, Vec<Vec<Run>>)| {
                let runs = matches.iter().min_by_key(|runs| runs[0][0].sentence.abs_diff(first[0][0].sentence))?;
                Some((*chain, runs.clone()))
            };
            let others = found[1..].iter().filter_map(closest);
            Place { page: id, parts: std::iter::once((found[0].0, first.clone())).chain(others).collect() }
        };
        found[0].1.iter().map(complete).collect()
    }

    /// The sentences in which a piece could start, in order. A short scope is cheaper to scan than to index.
    fn starts(self, id: PageId, scope: &Range<usize>, piece: &Piece) -> Vec<Range<usize>> {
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

    /// Whether the quote stands in no statement there, and whether it is only a part of a longer sentence.
    fn is_partial(self, place: &Place) -> (bool, bool) {
        let page = self.spec.page(place.page);
        (
            place.stretches().all(|stretch| page.sentences[stretch.sentence].level.is_none()),
            !place.stretches().all(|stretch| stretch.is_whole(page)),
        )
    }

    /// Sorts first the place whose neighbours have more of the hinted terms.
    fn misfit(self, place: &Place, hints: &Hints) -> Reverse<usize> {
        let (page, start) = (self.spec.page(place.page), place.start().index);
        let around = || page.neighbours_of(start).flat_map(|at| page.stems_of(at)).filter_map(|stem| stem.term());
        let hinted = hints.terms.iter().filter(|&&hint| around().any(|term| term == hint)).count();
        Reverse(hinted)
    }

    fn cut(self, place: &Place) -> Option<Cut> {
        let all: Vec<&Stretch> = place.stretches().collect();
        let (page, proposal) = (self.spec.page(place.page), &self.spec.conventions.proposal);
        let mut bound = place.parts.iter().filter(|(chain, _)| !chain.is_free);
        bound.find_map(|(chain, runs)| omissions::cut(page, chain, runs, &all, proposal))
    }

    fn location(self, quote: QuoteState, places: &[Place], rivals: Vec<SentenceId>) -> Location {
        let cut = places.iter().find_map(|place| self.cut(place));
        let mut location = Location { quote, rivals, cut, ..Location::default() };
        for place in places {
            let id = |index| SentenceId { page: place.page, index };
            location.touched.extend(place.stretches().map(|stretch| id(stretch.sentence)));
            location.quoted.extend(place.stretches().map(|stretch| (id(stretch.sentence), stretch.words.clone())));
            for (_, runs) in &place.parts {
                location.found.extend(runs.iter().map(|run| id(run[run.len() - 1].sentence)));
                location.covers.extend(on_page::credited(self.spec.page(place.page), runs).into_iter().map(id));
            }
        }
        location
    }
}
