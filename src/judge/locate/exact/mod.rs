//! Finds the places that have a quote word for word, and chooses among them.
//!
//! Say a row links `tools#listing`, and its sentence is under `tools#calling`, in `tools/advanced` and in `schema`. None
//! of these is in the linked section, so the quote has moved. The linked page wins over its child and over the generated
//! reference.

mod code;
mod cuts;
mod omissions;
mod on_page;
mod token_cache;

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use on_page::{MatchedPiece, PieceMatch};

use super::{
    Locator,
    location::{Cut, Location, QuoteState},
    nearness,
    quote::{Pattern, Piece, Quote, QuotePart},
    thresholds::{MAX_COPIES, MAX_SCANNED},
};
use crate::{
    spec::{
        AreaId, PageId, SentenceId, Spec, Target, last_segment, names_history,
        page::{Page, SentenceKind},
    },
    text::terms::Term,
};

/// One place on a page that has some parts of a quote.
struct Occurrence<'q> {
    page: PageId,
    /// For each part, the pattern that matched, and where each of that pattern's pieces is.
    parts: Vec<(&'q Pattern, Vec<PieceMatch>)>,
}

impl Occurrence<'_> {
    fn start(&self) -> SentenceId {
        SentenceId { page: self.page, index: self.parts[0].1[0][0].sentence }
    }

    fn fragments(&self) -> impl Iterator<Item = &MatchedPiece> {
        self.parts.iter().flat_map(|(_, pieces)| pieces).flatten()
    }
}

/// A word-for-word search that starts at the target of a row's link.
#[derive(Clone, Copy)]
pub(super) struct ExactSearch<'a> {
    locator: &'a Locator<'a>,
    spec: &'a Spec,
    target: &'a Target,
    /// Whether text that is not normative counts too.
    takes_any_text: bool,
}

impl Locator<'_> {
    /// Lists, in order, the pages of an area on which a part of a quote could be.
    pub(super) fn pages_that_may_hold(&self, part: &QuotePart, area: AreaId) -> Vec<PageId> {
        let sentences = part.iter().filter_map(|pattern| self.index(area).may_hold(self.spec, &pattern.pieces));
        let mut pages: Vec<PageId> = sentences.flatten().map(|id| id.page).collect();
        pages.sort_unstable();
        pages.dedup();
        pages
    }
}

/// Whether a part of a quote is word for word and normative on an old version of a page, whose route ends in `name`.
pub(super) fn occurs_on(part: &QuotePart, target: &Target, name: &str, page: &Page) -> bool {
    let section = target.anchor.as_ref().and_then(|anchor| page.section_for_anchor(anchor)).unwrap_or(0);
    let linked = if last_segment(&target.route) == name { Some(section) } else { None };
    let (whole, is_history) = (&page.sections[0].sentences, names_history(name));
    let mut matches = part.iter().flat_map(|pattern| on_page::find(page, whole, pattern, |_, _| vec![whole.clone()]));
    matches.any(|pieces| on_page::is_normative(page, &pieces, |index| page.binds(is_history, index, linked)))
}

impl<'a> ExactSearch<'a> {
    pub(super) fn new(locator: &'a Locator, target: &'a Target) -> Self {
        Self { locator, spec: locator.spec, target, takes_any_text: false }
    }

    /// Makes a search that also looks in code, headings and other text that is not normative.
    pub(super) fn in_any_text(locator: &'a Locator, target: &'a Target) -> Self {
        Self { takes_any_text: true, ..Self::new(locator, target) }
    }

    /// Looks in the linked section, then for the nearest place with all parts of the quote, then for each part alone.
    ///
    /// `hints` are terms that are probably near the right place. They decide between copies within one section.
    pub(super) fn find(self, quote: &Quote, hints: &[Term]) -> Option<Location> {
        let in_section = |parts: &Vec<QuotePart>| {
            let (page, section) = self.target.page.zip(self.target.section)?;
            let places = self.on_page(parts, page, &self.spec.page(page).sections[section].sentences);
            let best =
                places.into_iter().min_by_key(|place| (self.weakness(place), Reverse(self.hints_near(place, hints))));
            Some(self.location(QuoteState::Exact, &[best?], Vec::new()))
        };
        let together = |parts: &Vec<QuotePart>| {
            let (best, rivals) = self.nearest(parts, hints)?;
            Some(self.location(QuoteState::Moved, &[best], rivals))
        };
        let apart = |parts: &Vec<QuotePart>| {
            let each = parts.chunks(1).map(|part| Some(self.nearest(part, hints)?.0));
            Some(self.location(QuoteState::Moved, &each.collect::<Option<Vec<_>>>()?, Vec::new()))
        };
        if let Some(found) = quote.splits.iter().find_map(in_section) {
            return Some(found);
        }
        let mut with_several_parts = quote.splits.iter().filter(|parts| parts.len() > 1);
        let moved = quote.splits.iter().find_map(together).or_else(|| with_several_parts.find_map(apart))?;
        let is_whole_statement = |(id, words): &(SentenceId, Range<usize>)| {
            self.spec[*id].level.is_some() && words.len() == self.spec.page(id.page).words_of(id.index).len()
        };
        if !quote.is_short_citation() || moved.quoted.iter().all(is_whole_statement) { Some(moved) } else { None }
    }

    /// Finds the nth occurrence of the quote in the linked section, counted from 0.
    pub(super) fn find_nth(self, quote: &Quote, position: usize) -> Option<Location> {
        let (page, section) = self.target.page.zip(self.target.section)?;
        let scope = &self.spec.page(page).sections[section].sentences;
        let mut each_split = quote.splits.iter().map(|parts| self.on_page(parts, page, scope));
        let place = each_split.find(|places| !places.is_empty())?.into_iter().nth(position)?;
        Some(self.location(QuoteState::Exact, &[place], Vec::new()))
    }

    /// Looks for the quote on the given sentences. A match may also reach beyond them.
    pub(super) fn find_on(self, quote: &Quote, sentences: &[SentenceId]) -> Option<Location> {
        let on_one_page = |parts| {
            sentences.chunk_by(|a, b| a.page == b.page).find_map(|given| {
                let (page, first, last) = (given[0].page, given.iter().min()?.index, given.iter().max()?.index);
                let shared = |place: &Occurrence| {
                    place.fragments().filter(|each| given.iter().any(|id| id.index == each.sentence)).count()
                };
                let mut between = self.on_page(parts, page, &(first..last + 1)).into_iter();
                between.find(|place| shared(place) == place.fragments().count()).or_else(|| {
                    let anywhere = self.anywhere_on(parts, page).into_iter();
                    anywhere.filter(|place| self.rests_on(place, given)).max_by_key(shared)
                })
            })
        };
        let together = quote.splits.iter().find_map(|parts| Some(vec![on_one_page(&parts[..])?]));
        let places = together.or_else(|| quote.splits.last()?.chunks(1).map(on_one_page).collect())?;
        let location = self.location(QuoteState::Exact, &places, Vec::new());
        let is_linked = location.touched.iter().all(|&id| self.spec.reaches(self.target, id));
        Some(Location { quote: if is_linked { QuoteState::Exact } else { QuoteState::Moved }, ..location })
    }

    /// Whether a match has one of the given sentences, other than as a lead-in.
    fn rests_on(self, place: &Occurrence, sentences: &[SentenceId]) -> bool {
        let without_context = self.spec.without_context(sentences);
        place.fragments().any(|each| without_context.iter().any(|id| id.index == each.sentence))
    }

    /// Whether an area has every part of the quote somewhere.
    pub(super) fn occurs_in(self, quote: &Quote, area: AreaId) -> bool {
        let occurs = |part: &[QuotePart]| {
            let pages = self.locator.pages_that_may_hold(&part[0], area);
            pages.into_iter().any(|page| !self.anywhere_on(part, page).is_empty())
        };
        quote.splits.iter().any(|parts| parts.chunks(1).all(occurs))
    }

    /// Finds the best match in the linked area, and the first sentence of an equally good one in each other section.
    fn nearest<'q>(self, parts: &'q [QuotePart], hints: &[Term]) -> Option<(Occurrence<'q>, Vec<SentenceId>)> {
        let (spec, target) = (self.spec, self.target);
        let mut places = target.page.map_or(Vec::new(), |page| self.anywhere_on(parts, page));
        if places.is_empty() {
            let mut pages = self.locator.pages_that_may_hold(&parts[0], target.area?);
            pages.sort_by_cached_key(|&page| nearness::distance(spec, target, page));
            let proximity = |page: &PageId| nearness::proximity(spec, target, *page);
            let search = |pages: &[PageId]| {
                let found: Vec<Occurrence> =
                    pages.iter().flat_map(|&page| self.anywhere_on(parts, page)).take(MAX_COPIES).collect();
                if found.is_empty() { None } else { Some(found) }
            };
            places = pages.chunk_by(|a, b| proximity(a) == proximity(b)).find_map(search)?;
        }
        let rank = |place: &Occurrence| (!nearness::is_under_anchor(spec, target, place.start()), self.weakness(place));
        let section = |place: &Occurrence| (place.page, spec[place.start()].section());
        places.sort_by_cached_key(rank);
        let (best_rank, best_section) = (rank(&places[0]), section(&places[0]));
        let equals = places.into_iter().filter(|place| rank(place) == best_rank);
        let (in_best_section, mut rivals): (Vec<_>, Vec<_>) = equals.partition(|place| section(place) == best_section);
        rivals.dedup_by_key(|rival| section(rival));
        let best = in_best_section.into_iter().min_by_key(|place| Reverse(self.hints_near(place, hints)))?;
        Some((best, rivals.iter().map(Occurrence::start).collect()))
    }

    fn anywhere_on<'q>(self, parts: &'q [QuotePart], page: PageId) -> Vec<Occurrence<'q>> {
        self.on_page(parts, page, &self.spec.page(page).sections[0].sentences)
    }

    /// Lists each match of the first part in `scope`, together with the closest match of each other part.
    fn on_page<'q>(self, parts: &'q [QuotePart], id: PageId, scope: &Range<usize>) -> Vec<Occurrence<'q>> {
        let page = self.spec.page(id);
        let find = |pattern: &'q Pattern| {
            let mut found =
                on_page::find(page, scope, pattern, |piece, limit| self.possible_starts(id, scope, piece, limit));
            let binds = |index| self.spec.is_normative(SentenceId { page: id, index }, self.target);
            let is_cited_code = |pieces: &[PieceMatch]| {
                pattern.is_citation && self.target.page == Some(id) && on_page::is_plain_code(page, pieces)
            };
            found.retain(|pieces| {
                self.takes_any_text || on_page::is_normative(page, pieces, binds) || is_cited_code(pieces)
            });
            if found.is_empty() { None } else { Some((pattern, found)) }
        };
        let Some(found) = parts.iter().map(|part| part.iter().find_map(find)).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let complete = |first: &Vec<PieceMatch>| {
            let closest = |(pattern, all): &(&'q Pattern, Vec<Vec<PieceMatch>>)| {
                let pieces = all.iter().min_by_key(|pieces| pieces[0][0].sentence.abs_diff(first[0][0].sentence))?;
                Some((*pattern, pieces.clone()))
            };
            let others = found[1..].iter().filter_map(closest);
            Occurrence { page: id, parts: std::iter::once((found[0].0, first.clone())).chain(others).collect() }
        };
        found[0].1.iter().map(complete).collect()
    }

    /// Lists, in order, the ranges of sentences in which a piece could start. A long scope is narrowed by the index.
    fn possible_starts(self, id: PageId, scope: &Range<usize>, piece: &Piece, limit: usize) -> Vec<Range<usize>> {
        if scope.len() <= MAX_SCANNED {
            return vec![scope.clone()];
        }
        let (page, index) = (self.spec.page(id), self.locator.index(self.spec[id].area));
        let Some(holders) = index.may_hold(self.spec, std::slice::from_ref(piece)) else { return vec![scope.clone()] };
        // Walk back from each sentence that has the rarest word, and from a bullet to its lead-in, for the piece's length.
        let in_scope = holders.filter(|holder| holder.page == id && scope.contains(&holder.index));
        let mut pending: Vec<_> = in_scope.take(limit).map(|holder| (holder.index, piece.words.len())).collect();
        let mut reached: BTreeMap<usize, usize> = BTreeMap::new();
        while let Some((at, reach)) = pending.pop() {
            if !scope.contains(&at) || reached.get(&at).is_some_and(|&known| known >= reach) {
                continue;
            }
            reached.insert(at, reach);
            if reach > 0 {
                for before in [at.checked_sub(1), page.sentences[at].lead_in()].into_iter().flatten() {
                    // A quote may skip a code block.
                    let length =
                        if page.sentences[before].kind == SentenceKind::Code { 0 } else { page.words_of(before).len() };
                    pending.push((before, reach.saturating_sub(length)));
                }
            }
        }
        reached.into_keys().map(|at| at..at + 1).collect()
    }

    /// Gives a key that sorts a match in a statement first, and then one that has whole sentences.
    fn weakness(self, place: &Occurrence) -> (bool, bool) {
        let page = self.spec.page(place.page);
        let is_in_statement = place.fragments().any(|fragment| page.sentences[fragment.sentence].level.is_some());
        (!is_in_statement, !place.fragments().all(|fragment| fragment.is_whole(page)))
    }

    /// Counts the hints that are in the sentences just before a match.
    fn hints_near(self, place: &Occurrence, hints: &[Term]) -> usize {
        let (page, start) = (self.spec.page(place.page), place.start().index);
        let before = || page.neighbours_of(start).flat_map(|at| page.stems_of(at)).filter_map(|stem| stem.term());
        hints.iter().filter(|&&hint| before().any(|term| term == hint)).count()
    }

    fn cut(self, place: &Occurrence) -> Option<Cut> {
        let all: Vec<&MatchedPiece> = place.fragments().collect();
        let (page, proposal) = (self.spec.page(place.page), &self.spec.conventions.proposal);
        let mut of_rows = place.parts.iter().filter(|(pattern, _)| !pattern.is_citation);
        of_rows.find_map(|(pattern, matches)| omissions::cut(page, pattern, matches, &all, proposal))
    }

    fn location(self, quote: QuoteState, places: &[Occurrence], rivals: Vec<SentenceId>) -> Location {
        let cut = places.iter().find_map(|place| self.cut(place));
        let mut location = Location { quote, rivals, cut, ..Location::default() };
        for place in places {
            let id = |index| SentenceId { page: place.page, index };
            location.touched.extend(place.fragments().map(|fragment| id(fragment.sentence)));
            location.quoted.extend(place.fragments().map(|fragment| (id(fragment.sentence), fragment.words.clone())));
            for (_, matches) in &place.parts {
                location.found.extend(matches.iter().map(|matched| id(matched[matched.len() - 1].sentence)));
                location.covers.extend(on_page::covered(self.spec.page(place.page), matches).into_iter().map(id));
            }
        }
        location
    }
}
