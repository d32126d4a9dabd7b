//! Which sentences of an area hold which words, so that no quote is compared with every sentence.

use std::hash::BuildHasher;

use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::quote::Piece;
use crate::{
    spec::{Area, SentenceId, Spec},
    text::{keyword::Keyword, words},
};

/// How much of each lead-in is indexed with a bullet. A bound keeps long lists linear.
const CONTEXT_WORDS: usize = 60;
/// A word in more sentences than this tells too little to be worth following.
const COMMON_WORD: usize = 2_000;

/// A word that carries meaning, hashed.
pub(super) type Term = u64;

#[derive(Default)]
pub(super) struct Index {
    /// Sentences that read the same, in the same context, are indexed once. Each has its places in page order.
    wordings: Vec<Vec<SentenceId>>,
    postings: FxHashMap<Term, Vec<u32>>,
}

pub(super) fn term(word: &str) -> Option<Term> {
    let stem =
        ["ing", "ed", "es", "s", "e"].iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2));
    (!words::is_filler(word) && Keyword::parse(word).is_none())
        .then(|| FxBuildHasher.hash_one(stem.unwrap_or(word).trim_end_matches('s')))
}

impl Index {
    pub(super) fn new(spec: &Spec, area: &Area) -> Self {
        let mut index = Self::default();
        let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
        for id in area.pages.clone() {
            let page = spec.page(id);
            let hashes: Vec<u64> =
                (0..page.sentences.len()).map(|at| FxBuildHasher.hash_one(page.words_of(at))).collect();
            for (at, &own) in hashes.iter().enumerate() {
                let key = page.context_of(at).fold(own, |key, context| FxBuildHasher.hash_one((key, hashes[context])));
                let wording = *seen.entry(key).or_insert_with(|| {
                    let context =
                        page.context_of(at).flat_map(|at| words::split(page.words_of(at)).take(CONTEXT_WORDS));

                    index.add(words::split(page.words_of(at)).chain(context))
                });
                index.wordings[wording].push(SentenceId { page: id, index: at });
            }
        }
        index
    }

    fn add<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> usize {
        let wording = self.wordings.len() as u32;
        for term in words.filter_map(term) {
            let postings = self.postings.entry(term).or_default();
            if postings.last() != Some(&wording) {
                postings.push(wording);
            }
        }
        self.wordings.push(Vec::new());
        wording as usize
    }

    fn postings(&self, term: Term) -> &[u32] {
        self.postings.get(&term).map_or(&[], Vec::as_slice)
    }

    /// The sentences that could hold the rarest word of some pieces. None when they have only filler words.
    pub(super) fn holders(&self, spec: &Spec, pieces: &[Piece]) -> Option<impl Iterator<Item = SentenceId>> {
        let each_word = pieces.iter().flat_map(|piece| {
            let starts = std::iter::once(0).chain(piece.words.match_indices(' ').map(|(at, _)| at + 1));
            starts.zip(words::split(&piece.words)).map(|(at, word)| (piece.words.split_at(at), word))
        });
        let with_postings = each_word.filter_map(|(around, word)| Some((self.postings(term(word)?), around, word)));
        let (rarest, (before, after), word) = with_postings.min_by_key(|(postings, ..)| postings.len())?;
        // Laid over the sentence at that word, the piece must agree with it until one of them ends.
        let agrees = move |places: &&Vec<SentenceId>| {
            let sentence = spec.page(places[0].page).words_of(places[0].index);
            memmem::find_iter(sentence.as_bytes(), word).any(|at| {
                let (left, right) = sentence.split_at(at);
                (left.ends_with(before) || before.ends_with(left))
                    && (right.starts_with(after) || after.starts_with(right))
            })
        };
        Some(rarest.iter().map(|&wording| &self.wordings[wording as usize]).filter(agrees).flatten().copied())
    }

    /// The places of each wording that shares some of the terms, most shared first.
    pub(super) fn sharing(&self, terms: &[Term]) -> impl Iterator<Item = &[SentenceId]> {
        let mut lists: Vec<&[u32]> =
            terms.iter().map(|&term| self.postings(term)).filter(|list| !list.is_empty()).collect();
        lists.sort_by_key(|list| list.len());
        let telling = lists.iter().enumerate().filter(|(rank, list)| *rank < 2 || list.len() <= COMMON_WORD);
        let mut shared: FxHashMap<u32, usize> = FxHashMap::default();
        for &wording in telling.flat_map(|(_, list)| *list) {
            *shared.entry(wording).or_default() += 1;
        }
        let least = shared.values().max().map_or(0, |most| most.div_ceil(3));
        let mut ranked: Vec<_> = shared.into_iter().filter(|&(_, count)| count >= least).collect();
        ranked.sort_unstable_by_key(|&(wording, count)| (std::cmp::Reverse(count), wording));
        ranked.into_iter().map(|(wording, _)| self.wordings[wording as usize].as_slice())
    }
}
