//! Tables for searching sentences by their words and their stems. Each table is built when it is first needed.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{
    AreaId, PageId, SentenceId, Spec,
    page::{Page, SentenceKind},
};
use crate::text::{
    terms::{self, Stem},
    words,
};

/// The word stems of each sentence of a page, followed by those of each section's title.
#[derive(Debug)]
pub(super) struct Stems {
    all: Vec<Stem>,
    starts: Vec<u32>,
}

/// The sentences of an area, sorted by a hash of their words and then in page order.
pub(super) type SentencesByWords = Vec<(u64, SentenceId)>;

impl Spec {
    /// Lists the sentences of an area that have exactly these normal words, in page order.
    pub(crate) fn sentences_with(&self, area: AreaId, words: &str) -> impl Iterator<Item = SentenceId> + Clone {
        self.sentences_from(area, None, words)
    }

    /// Lists the sentences of one page that have exactly these normal words, in order.
    pub(crate) fn sentences_on_page_with(&self, page: PageId, words: &str) -> impl Iterator<Item = SentenceId> + Clone {
        self.sentences_in_section_with(page, 0, words)
    }

    /// Lists the sentences of a section and its subsections that have exactly these normal words, in order.
    pub(crate) fn sentences_in_section_with(
        &self,
        page: PageId,
        section: usize,
        words: &str,
    ) -> impl Iterator<Item = SentenceId> + Clone {
        let sentences = &self.page(page).sections[section].sentences;
        let [start, end] = [sentences.start, sentences.end].map(|index| SentenceId { page, index });
        self.sentences_from(self[page].area, Some(start), words).take_while(move |&id| id < end)
    }

    fn sentences_from(
        &self,
        area: AreaId,
        first: Option<SentenceId>,
        words: &str,
    ) -> impl Iterator<Item = SentenceId> + Clone {
        let words_of = |id: SentenceId| self.page(id.page).words_of(id.index);
        let table = self[area].by_words.get_or_init(|| {
            let pages = self[area].files().filter_map(|file| self.read(file).ok());
            let ids = pages
                .flat_map(|page| (0..self.page(page).sentences.len()).map(move |index| SentenceId { page, index }));
            let mut table: SentencesByWords = ids.map(|id| (FxBuildHasher.hash_one(words_of(id)), id)).collect();
            table.sort_unstable();
            table
        });
        let hash = FxBuildHasher.hash_one(words);
        let start = table.partition_point(|&(other, id)| (other, Some(id)) < (hash, first));
        let same_hash = table[start..].iter().take_while(move |(other, _)| *other == hash);
        same_hash.map(|&(_, id)| id).filter(move |&id| words_of(id) == words)
    }
}

impl Page {
    /// The bullets under a lead-in that start with these normal words, or that these words start with.
    pub(crate) fn bullets_agreeing<'a>(&'a self, lead_in: usize, words: &'a str) -> impl Iterator<Item = usize> {
        let key = move |at: &u32| (self.sentences[*at as usize].lead_in(), self.words_of(*at as usize));
        let sort = move || {
            let mut bullets: Vec<u32> = (0..)
                .zip(&self.sentences)
                .filter(|(_, it)| it.kind == SentenceKind::Bullet)
                .map(|(at, _)| at)
                .collect();
            bullets.sort_by_key(key);
            bullets
        };
        let has_bullets = self.sentences[lead_in].last_bullet != 0;
        let starts = words.match_indices(' ').take_while(move |_| has_bullets).map(|(at, _)| &words[..=at]);
        starts.flat_map(move |start| {
            let all = self.sorted_bullets.get_or_init(sort);
            let from = &all[all.partition_point(|at| key(at) < (Some(lead_in), start))..];
            let agrees = move |at: &&u32| {
                let (above, own) = key(at);
                above == Some(lead_in) && if start == words { own.starts_with(start) } else { own == start }
            };
            from.iter().take_while(agrees).map(|&at| at as usize)
        })
    }

    pub(crate) fn stems_of(&self, index: usize) -> &[Stem] {
        let Stems { all, starts } = self.stems.get_or_init(|| self.build_stems());
        &all[starts[index] as usize..starts[index + 1] as usize]
    }

    pub(crate) fn stems_of_title(&self, section: usize) -> &[Stem] {
        self.stems_of(self.sentences.len() + section)
    }

    fn build_stems(&self) -> Stems {
        let mut stems = Stems { all: Vec::new(), starts: vec![0] };
        let mut add = |normal: &str| {
            stems.all.extend(terms::stems(normal));
            stems.starts.push(stems.all.len() as u32);
        };
        (0..self.sentences.len()).for_each(|index| add(self.words_of(index)));
        self.sections.iter().for_each(|section| add(&words::normal(&section.title)));
        stems
    }
}
