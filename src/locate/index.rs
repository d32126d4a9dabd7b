//! Which sentences of an area hold which words, so that no quote is compared with every sentence.

use std::{
    collections::BTreeSet,
    hash::BuildHasher,
    sync::{Arc, OnceLock},
};

use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{
    quote::Piece,
    thresholds::{ALWAYS_FOLLOWED, COMMON_WORD, CONTEXT_TERMS, FAR_BEHIND},
    weights,
};
use crate::{
    spec::{Area, AreaId, PageId, SentenceId, Spec},
    text::{
        terms::{self, Stem, Term, term},
        words,
    },
};

/// Most wordings stand in one place.
type Places = SmallVec<[SentenceId; 1]>;

/// The indexes of one spec, which outlive a `Locator`. Its clones share them.
#[derive(Clone)]
pub(crate) struct Shelf(FxHashMap<AreaId, Arc<OnceLock<Index>>>);

impl Shelf {
    pub(crate) fn new(spec: &Spec) -> Self {
        Self(spec.areas().map(|area| (area, Arc::default())).collect())
    }
}

/// Each area is indexed when a quote first needs it.
pub(super) struct Indexes<'a> {
    spec: &'a Spec,
    shelf: Shelf,
}

impl<'a> Indexes<'a> {
    pub(super) fn new(spec: &'a Spec, shelf: Shelf) -> Self {
        Self { spec, shelf }
    }

    pub(super) fn of(&self, area: AreaId) -> &Index {
        self.shelf.0[&area].get_or_init(|| Index::new(self.spec, &self.spec[area]))
    }
}

#[derive(Default)]
pub(super) struct Index {
    /// Those that could be read, by route.
    pub(super) pages: Vec<PageId>,
    /// Whether all could.
    pub(super) is_whole: bool,
    /// The pages by the last part of their route.
    pub(super) namesakes: FxHashMap<String, Vec<PageId>>,
    /// The stems of that part, for each page.
    pub(super) names: FxHashMap<PageId, Vec<Stem>>,
    /// Sentences that read the same, in the same context, are indexed once. Each has its places in page order.
    wordings: Vec<Places>,
    postings: FxHashMap<Term, SmallVec<[u32; 4]>>,
}

impl Index {
    fn new(spec: &Spec, area: &Area) -> Self {
        let pages: Vec<PageId> = area.files().filter_map(|file| spec.read(file).ok()).collect();
        let mut index = Self { is_whole: pages.len() == area.files().len(), pages: pages.clone(), ..Self::default() };
        let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
        for id in pages {
            index.namesakes.entry(spec[id].name_in_route().to_owned()).or_default().push(id);
            index.names.insert(id, terms::stems(&words::normal(spec[id].name_in_route())).collect());
            let page = spec.page(id);
            let hashes: Vec<u64> =
                (0..page.sentences.len()).map(|at| FxBuildHasher.hash_one(page.words_of(at))).collect();
            for (at, &own) in hashes.iter().enumerate() {
                let key = page.context_of(at).fold(own, |key, context| FxBuildHasher.hash_one((key, hashes[context])));
                let wording = *seen.entry(key).or_insert_with(|| {
                    let context = page.context_of(at).flat_map(|at| page.stems_of(at).iter().take(CONTEXT_TERMS));
                    index.add(page.stems_of(at).iter().chain(context))
                });
                index.wordings[wording].push(SentenceId { page: id, index: at });
            }
        }
        index
    }

    fn add<'a>(&mut self, stems: impl Iterator<Item = &'a Stem>) -> usize {
        let wording = self.wordings.len() as u32;
        stems.filter_map(|stem| stem.term()).for_each(|term| {
            let postings = self.postings.entry(term).or_default();
            if postings.last() != Some(&wording) {
                postings.push(wording);
            }
        });
        self.wordings.push(Places::new());
        wording as usize
    }

    fn postings(&self, term: Term) -> &[u32] {
        self.postings.get(&term).map_or(&[], SmallVec::as_slice)
    }

    /// The sentences that could hold the rarest word of some pieces. None when they have only filler words.
    pub(super) fn holders(&self, spec: &Spec, pieces: &[Piece]) -> Option<impl Iterator<Item = SentenceId>> {
        let each_word = pieces.iter().flat_map(|piece| {
            let starts = std::iter::once(0).chain(piece.words.match_indices(' ').map(|(at, _)| at + 1));
            starts.zip(words::split(&piece.words)).map(|(at, word)| (piece.words.split_at(at), word))
        });
        let with_postings = each_word.filter_map(|(around, word)| Some((self.postings(term(word)?), around, word)));
        let (rarest, (before, after), word) = with_postings.min_by_key(|(postings, ..)| postings.len())?;
        let finder = memmem::Finder::new(word);
        // Laid over the sentence at that word, the piece must agree with it until one of them ends.
        let agrees = move |places: &&Places| {
            let sentence = spec.page(places[0].page).words_of(places[0].index);
            finder.find_iter(sentence.as_bytes()).any(|at| {
                let (left, right) = sentence.split_at(at);
                (left.ends_with(before) || before.ends_with(left))
                    && (right.starts_with(after) || after.starts_with(right))
            })
        };
        Some(rarest.iter().map(|&wording| &self.wordings[wording as usize]).filter(agrees).flatten().copied())
    }

    /// Those that have the two rarest terms of some normal words, or all when there is no term.
    pub(super) fn pages_that_may_say(&self, normal: &str) -> BTreeSet<PageId> {
        let mut lists: Vec<&[u32]> = words::split(normal).filter_map(term).map(|term| self.postings(term)).collect();
        lists.sort_by_key(|list| list.len());
        let pages = |list: &&[u32]| -> BTreeSet<PageId> {
            list.iter().flat_map(|&wording| &self.wordings[wording as usize]).map(|id| id.page).collect()
        };
        let shared = lists.iter().take(2).map(pages).reduce(|one, other| &one & &other);
        shared.unwrap_or_else(|| self.pages.iter().copied().collect())
    }

    /// BM25's weight for a term: the fewer sentences have it, the more it tells.
    pub(super) fn rarity(&self, term: Term) -> f32 {
        let (all, holders) = (self.wordings.len() as f32, self.postings(term).len() as f32);
        (1.0 + (all - holders + 0.5) / (holders + 0.5)).ln()
    }

    /// The places of the wordings that have some of these terms, by their weight.
    pub(super) fn heaviest(&self, terms: &[(Term, f32)]) -> impl Iterator<Item = &[SentenceId]> {
        let lists = terms.iter().map(|&(term, weight)| (self.postings(term), weight));
        self.by_weight(lists.filter(|(list, _)| list.len() <= COMMON_WORD).collect()).map(|(_, places)| places)
    }

    /// The places of each wording that shares some of the terms, most shared first.
    pub(super) fn sharing(&self, terms: &[Term]) -> impl Iterator<Item = &[SentenceId]> {
        let mut lists: Vec<&[u32]> =
            terms.iter().map(|&term| self.postings(term)).filter(|list| !list.is_empty()).collect();
        lists.sort_by_key(|list| list.len());
        let telling =
            lists.iter().enumerate().filter(|(rank, list)| *rank < ALWAYS_FOLLOWED || list.len() <= COMMON_WORD);
        let mut ranked = self.by_weight(telling.map(|(_, &list)| (list, 1.0)).collect()).peekable();
        let most = ranked.peek().map_or(0.0, |(most, _)| *most);
        ranked.take_while(move |(shared, _)| shared * FAR_BEHIND as f32 >= most).map(|(_, places)| places)
    }

    /// Each wording that some list has, with the sum of those lists' weights.
    fn by_weight(&self, lists: Vec<(&[u32], f32)>) -> impl Iterator<Item = (f32, &[SentenceId])> + use<'_> {
        weights::heaviest_first(&lists, self.wordings.len()).map(|(weight, at)| (weight, &self.wordings[at][..]))
    }
}
