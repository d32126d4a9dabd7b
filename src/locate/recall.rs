//! Finds what a person saw by its text, wherever the row now links.
//!
//! A row was confirmed under `tools#listing`, while `prompts#listing` had the same sentence. If the first is deleted, the
//! second is no proof that the rule has moved. If the section is renamed, it is one of two again, and it has.

use super::{
    index::Indexes,
    nearness,
    probe::{Part, Probe},
    thresholds::MOST_TWINS,
};
use crate::{
    spec::{AreaId, PageId, Seen, SentenceId, Spec, Target, page::Page},
    text::words,
};

pub(super) struct Recall<'a, 's> {
    pub(super) spec: &'a Spec,
    pub(super) indexes: &'a Indexes<'s>,
}

/// Where the sentences of an entry stand now.
pub(super) struct Recalled {
    pub(super) sentences: Vec<SentenceId>,
    pub(super) has_same_reading: bool,
    /// Whether that is where the row links, or where it was confirmed.
    pub(super) is_at_home: bool,
}

type Place = (String, Option<String>);

impl Recall<'_, '_> {
    pub(super) fn snapshot(&self, sentences: &[SentenceId]) -> Option<Seen> {
        let (spec, sentences) = (self.spec, self.spec.with_phrases(sentences));
        let key = *sentences.last()?;
        let words: Vec<&str> = sentences.iter().map(|id| spec.page(id.page).words_of(id.index)).collect();
        let (url, reading) = (spec.url_of(key), spec.reading_of(&sentences));
        let twins =
            self.places(spec[key.page].area, &words).filter(|twin| twin.last() != Some(&key)).filter_map(|twin| {
                // In its own section, only one with the same reading could be taken for it.
                let at = spec.url_of(*twin.last()?);
                (at != url || spec.reading_of(&twin) == reading).then_some(at)
            });
        let texts = sentences.iter().map(|&id| spec.page(id.page).marked(spec[id].text_span())).collect();
        Some(Seen { twins: twins.take(MOST_TWINS).collect(), url, sentences: texts, reading })
    }

    pub(super) fn find(&self, seen: &Seen, target: &Target) -> Option<Recalled> {
        let (spec, words) = (self.spec, words_of(seen));
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (home, twins): (Place, Vec<Place>) =
            (spec.place_in_area(&seen.url), seen.twins.iter().map(|url| spec.place_in_area(url)).collect());
        let key = |sentences: &[SentenceId]| sentences[sentences.len() - 1];
        let place = |sentences: &[SentenceId]| spec.place_in_area(&spec.url_of(key(sentences)));
        let is_same = |sentences: &&Vec<SentenceId>| spec.reading_of(sentences) == seen.reading;
        let recalled = |sentences: &Vec<SentenceId>, is_at_home| Recalled {
            has_same_reading: is_same(&sentences),
            sentences: sentences.clone(),
            is_at_home,
        };

        // Most rows are where they were, and need no look at the rest of the area.
        let is_home = |sentences: &Vec<SentenceId>| place(sentences) == home;
        let on_cited_page = target.page.into_iter().flat_map(|page| self.on_page(page, &words, target.area));
        let mut at_home: Vec<_> = on_cited_page.filter(is_home).take(2 * MOST_TWINS).collect();
        let mut all = Vec::new();
        if at_home.is_empty() {
            all = self.places(target.area?, &words).take(4 * MOST_TWINS).collect();
            at_home = all.iter().filter(|sentences| is_home(sentences)).cloned().collect();
        }
        let copies = 1 + twins.iter().filter(|twin| **twin == home).count();
        match at_home.iter().filter(is_same).collect::<Vec<_>>()[..] {
            [] => {}
            ref same if same.len() >= copies => return Some(recalled(same[0], true)),
            // One of two equal places has changed, and nothing tells which.
            ref same => return Some(Recalled { has_same_reading: false, ..recalled(same[0], true) }),
        }
        if let [only] = &at_home[..] {
            return Some(recalled(only, true));
        }

        let has_moved = all.len() > twins.len() && twins.len() < MOST_TWINS;
        let is_new = |sentences: &&Vec<SentenceId>| {
            has_moved && !twins.contains(&place(sentences)) && spec.is_normative(key(sentences), target)
        };
        let rank = |sentences: &&Vec<SentenceId>| {
            let key = key(sentences);
            (!spec.reaches(target, key), !is_same(sentences), nearness::distance(spec, target, key.page))
        };
        let best = all.iter().filter(is_new).chain(&at_home).min_by_key(rank)?;
        Some(recalled(best, is_home(best) || spec.reaches(target, key(best))))
    }

    pub(super) fn stands_in(&self, seen: &Seen, area: AreaId) -> bool {
        words_of(seen).iter().all(|words| !self.indexes.sentences_with(area, words).is_empty())
    }

    /// Whether a sentence is one that already stood elsewhere when the row was confirmed.
    pub(super) fn is_twin(&self, seen: &Seen, id: SentenceId) -> bool {
        let spec = self.spec;
        let is_listed = || {
            let place = spec.place_in_area(&spec.url_of(id));
            seen.twins.len() >= MOST_TWINS || seen.twins.iter().any(|url| spec.place_in_area(url) == place)
        };
        seen.sentences.last().is_some_and(|key| normal(key) == spec.page(id.page).words_of(id.index)) && is_listed()
    }

    pub(super) fn places<'w>(&'w self, area: AreaId, words: &'w [&'w str]) -> impl Iterator<Item = Vec<SentenceId>> {
        let keys = words.last().into_iter().flat_map(move |key| self.indexes.sentences_with(area, key));
        keys.filter_map(move |&key| self.around(key, words, Some(area)))
    }

    fn on_page<'w>(
        &'w self,
        page: PageId,
        words: &'w [&'w str],
        area: Option<AreaId>,
    ) -> impl Iterator<Item = Vec<SentenceId>> {
        let keys = words.last().into_iter().flat_map(move |key| self.spec.page(page).sentences_with(key));
        keys.filter_map(move |index| self.around(SentenceId { page, index }, words, area))
    }

    /// All the sentences, given the last. Each is the nearest one before the next, or else one on another page.
    fn around(&self, key: SentenceId, words: &[&str], area: Option<AreaId>) -> Option<Vec<SentenceId>> {
        let mut found = vec![key];
        for words in words.iter().rev().skip(1) {
            let next = found[found.len() - 1];
            let mut on_page = self.spec.page(next.page).sentences_with(words).map(|index| SentenceId { index, ..next });
            let before = on_page.clone().take_while(|id| id.index < next.index).last();
            let elsewhere =
                || self.indexes.sentences_with(area?, words).iter().copied().find(|id| id.page != next.page);
            found.push(before.or_else(|| on_page.find(|id| !found.contains(id))).or_else(elsewhere)?);
        }
        found.reverse();
        Some(found)
    }
}

impl Probe {
    /// Stands where each sentence that was seen has the reading that it had.
    pub(crate) fn reading(seen: &Seen) -> Self {
        let part = |own: &String| {
            let (own, all, reading) = (own.clone(), words_of(seen), seen.reading.clone());
            Part::new(vec![own.clone()], move |_: &str, page: &Page| {
                page.sentences_with(&own).any(|index| {
                    let nearest = |words: &String| page.sentences_with(words).min_by_key(|other| other.abs_diff(index));
                    let together: Vec<usize> = all.iter().filter_map(nearest).collect();
                    let here = page.reading_of(&together);
                    if together.len() == all.len() { here == reading } else { here.is_part_of(&reading) }
                })
            })
        };
        Self::new([words_of(seen).iter().map(part).collect()])
    }
}

fn normal(marked: &str) -> String {
    words::normal(&marked.replace('`', ""))
}

pub(super) fn words_of(seen: &Seen) -> Vec<String> {
    seen.sentences.iter().map(|sentence| normal(sentence)).collect()
}
