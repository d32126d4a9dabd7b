//! The inverted index of an area: for each term, the sentences that have it. With it, no quote is compared with every
//! sentence.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    hash::BuildHasher,
    sync::{Arc, OnceLock},
};

use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{
    Locator,
    quote::Piece,
    thresholds::{COMMON_TERM, FAR_BEHIND, MAX_CONTEXT_TERMS, MAX_COPIES, MAX_MATCHES, SHORTLIST},
};
use crate::{
    spec::{AreaId, PageId, SentenceId, Spec},
    text::{
        terms::{Term, term},
        words,
    },
};

/// A cache with one index for each area of a spec. An index is built on first use, and clones of the cache share it.
#[derive(Clone)]
pub(crate) struct IndexCache(Arc<FxHashMap<AreaId, OnceLock<Index>>>);

impl IndexCache {
    pub(crate) fn new(spec: &Spec) -> Self {
        Self(Arc::new(spec.areas().map(|area| (area, OnceLock::new())).collect()))
    }
}

impl Locator<'_> {
    /// Indexes an area ahead of its use.
    pub(crate) fn prepare(&self, area: AreaId) {
        self.index(area);
    }

    pub(super) fn index(&self, area: AreaId) -> &Index {
        self.indexes.0[&area].get_or_init(|| Index::new(self.spec, area))
    }
}

/// All sentences that have the same words in the same context, in page order. They are indexed once.
type Copies = SmallVec<[SentenceId; 1]>;

#[derive(Default)]
pub(super) struct Index {
    /// False when some page of the area cannot be read.
    pub(super) has_every_page: bool,
    wordings: Vec<Copies>,
    /// For each term, the numbers of the wordings that have it, in their own words or in their context.
    postings: FxHashMap<Term, SmallVec<[u32; 4]>>,
}

impl Index {
    fn new(spec: &Spec, area: AreaId) -> Self {
        let pages: Vec<PageId> = spec[area].files().filter_map(|file| spec.read(file).ok()).collect();
        let mut index = Self { has_every_page: pages.len() == spec[area].files().len(), ..Self::default() };
        let mut numbers: FxHashMap<u64, usize> = FxHashMap::default();
        for id in pages {
            let page = spec.page(id);
            let hashes: Vec<u64> =
                (0..page.sentences.len()).map(|at| FxBuildHasher.hash_one(page.words_of(at))).collect();
            for (at, &own) in hashes.iter().enumerate() {
                let key = page.context_of(at).fold(own, |key, context| FxBuildHasher.hash_one((key, hashes[context])));
                let wording = *numbers.entry(key).or_insert_with(|| {
                    let context = page.context_of(at).flat_map(|at| page.stems_of(at).iter().take(MAX_CONTEXT_TERMS));
                    index.add_wording(page.stems_of(at).iter().chain(context).filter_map(|stem| stem.term()))
                });
                index.wordings[wording].push(SentenceId { page: id, index: at });
            }
        }
        index
    }

    fn add_wording(&mut self, terms: impl Iterator<Item = Term>) -> usize {
        let wording = self.wordings.len() as u32;
        for term in terms {
            let postings = self.postings.entry(term).or_default();
            if postings.last() != Some(&wording) {
                postings.push(wording);
            }
        }
        self.wordings.push(Copies::new());
        wording as usize
    }

    fn postings(&self, term: Term) -> &[u32] {
        self.postings.get(&term).map_or(&[], SmallVec::as_slice)
    }

    /// The inverse document frequency of a term, as BM25 defines it.
    pub(super) fn rarity(&self, term: Term) -> f32 {
        let (all, with_term) = (self.wordings.len() as f32, self.postings(term).len() as f32);
        (1.0 + (all - with_term + 0.5) / (with_term + 0.5)).ln()
    }

    /// Lists the sentences that may hold the rarest word of some pieces. None when the pieces have only filler words.
    pub(super) fn may_hold(&self, spec: &Spec, pieces: &[Piece]) -> Option<impl Iterator<Item = SentenceId>> {
        let each_word = pieces.iter().flat_map(|piece| {
            let starts = std::iter::once(0).chain(piece.words.match_indices(' ').map(|(at, _)| at + 1));
            starts.zip(words::split(&piece.words)).map(|(at, word)| (piece.words.split_at(at), word))
        });
        let with_postings = each_word.filter_map(|(around, word)| Some((self.postings(term(word)?), around, word)));
        let (rarest, (before, after), word) = with_postings.min_by_key(|(postings, ..)| postings.len())?;
        let finder = memmem::Finder::new(word);
        // Laid over the sentence at that word, the piece must agree with the sentence until one of the two ends.
        let agrees = move |copies: &&Copies| {
            let sentence = spec.page(copies[0].page).words_of(copies[0].index);
            finder.find_iter(sentence.as_bytes()).any(|at| {
                let (left, right) = sentence.split_at(at);
                (left.ends_with(before) || before.ends_with(left))
                    && (right.starts_with(after) || after.starts_with(right))
            })
        };
        Some(rarest.iter().map(|&wording| &self.wordings[wording as usize]).filter(agrees).flatten().copied())
    }

    /// Lists the allowed sentences that share the most terms by weight, and so are worth scoring.
    ///
    /// A sentence that is far behind the best one is listed only to reach `at_least` wordings. The linked page has a
    /// quota of its own, so that other pages cannot crowd it out.
    pub(super) fn shortlist(
        &self,
        terms: &[(Term, f32)],
        linked: Option<PageId>,
        at_least: usize,
        is_allowed: impl Fn(SentenceId) -> bool,
    ) -> Vec<SentenceId> {
        let mut heap = self.wordings_by_weight(terms);
        let best = heap.peek().map_or(0, |&(weight, _)| weight);
        let (mut shortlist, mut taken) = (Vec::new(), 0);
        while let Some((weight, Reverse(wording))) = heap.pop() {
            if taken >= 2 * SHORTLIST || (taken >= at_least && weight * FAR_BEHIND < best) {
                break;
            }
            // The copies next to the linked page in page order are those that share the most folders with it.
            let copies = &self.wordings[wording as usize];
            let (before, after) = copies.split_at(copies.partition_point(|copy| Some(copy.page) < linked));
            if taken < SHORTLIST || after.first().is_some_and(|copy| Some(copy.page) == linked) {
                let length = shortlist.len();
                shortlist.extend(before.iter().rev().take(MAX_MATCHES).find(|&&id| is_allowed(id)));
                shortlist.extend(after.iter().take(MAX_MATCHES).filter(|&&id| is_allowed(id)).take(MAX_COPIES));
                taken += usize::from(shortlist.len() > length);
            }
        }
        shortlist
    }

    /// Gives each wording that has some of the terms, with their total weight in hundredths.
    fn wordings_by_weight(&self, terms: &[(Term, f32)]) -> BinaryHeap<(u32, Reverse<u32>)> {
        let mut lists: Vec<_> = terms.iter().map(|&(term, weight)| (self.postings(term), weight)).collect();
        lists.retain(|(postings, _)| !postings.is_empty());
        lists.sort_by_key(|(postings, _)| postings.len());
        // The rarest term is looked up even when it is common.
        lists.truncate(lists.partition_point(|(postings, _)| postings.len() <= COMMON_TERM).max(1));
        let mut totals: FxHashMap<u32, u32> = FxHashMap::default();
        totals.reserve(lists.iter().map(|(postings, _)| postings.len()).sum());
        for (postings, weight) in lists {
            for &wording in postings {
                *totals.entry(wording).or_default() += (100.0 * weight) as u32;
            }
        }
        totals.into_iter().map(|(wording, total)| (total, Reverse(wording))).collect()
    }
}
