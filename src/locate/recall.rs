//! Finds what a person saw by its text, wherever the row now links.
//!
//! A row was confirmed under `tools#listing`, while `prompts#listing` had the same sentence. If the first is deleted, the
//! second is no proof that the rule has moved. If the section is renamed, it is one of two again, and it has.

use std::cell::LazyCell;

use super::{
    nearness,
    probe::{Part, Probe},
    thresholds::MOST_TWINS,
};
use crate::{
    spec::{AreaId, PageId, Seen, SentenceId, Setting, Spec, Target, page::Page},
    text::words,
};

pub(super) struct Recall<'a> {
    pub(super) spec: &'a Spec,
}

/// Where the sentences of an entry stand now.
pub(super) struct Recalled {
    pub(super) sentences: Vec<SentenceId>,
    pub(super) has_same_reading: bool,
    /// Whether that is the section in which it was confirmed, and no aside that it was not in then.
    pub(super) is_at_home: bool,
}

/// What is looked for.
struct Sought<'a> {
    /// The normal words of each sentence. The last one is the key, which the others are found by.
    words: Vec<String>,
    area: Option<AreaId>,
    /// Where the others may stand, if not in the section of the key.
    sections: &'a [Target],
}

type Place = (String, Option<String>);

impl Recall<'_> {
    pub(super) fn snapshot(&self, sentences: &[SentenceId]) -> Option<Seen> {
        let (spec, sentences) = (self.spec, self.spec.with_phrases(sentences));
        let key = *sentences.last()?;
        let (url, reading) = (spec.url_of(key), spec.reading_of(&sentences));
        let apart = sentences.iter().filter(|&&id| !self.share_section(id, key));
        let mut sections: Vec<String> = apart.map(|&id| spec.url_of(id)).collect();
        sections.dedup();
        let sought = Sought {
            words: sentences.iter().map(|id| spec.page(id.page).words_of(id.index).to_owned()).collect(),
            area: Some(spec[key.page].area),
            sections: &sections.iter().map(|url| self.resolve(url, None)).collect::<Vec<_>>(),
        };
        let twins = self.places(&sought).filter(|twin| twin.last() != Some(&key)).filter_map(|twin| {
            // In its own section, only one with the same reading could be taken for it.
            let at = spec.url_of(*twin.last()?);
            (at != url || spec.reading_of(&twin) == reading).then_some(at)
        });
        let (twins, setting) = (twins.take(MOST_TWINS).collect(), spec.setting_of(&sentences));
        let texts = sentences.iter().map(|&id| spec.page(id.page).marked(spec[id].text_span())).collect();
        Some(Seen { url, sections, setting, sentences: texts, reading, twins })
    }

    pub(super) fn find(&self, seen: &Seen, target: &Target) -> Option<Recalled> {
        let spec = self.spec;
        let sections: Vec<Target> = seen.sections.iter().map(|url| self.resolve(url, target.area)).collect();
        let sought = Sought { words: words_of(seen), area: target.area, sections: &sections };
        let home = LazyCell::new(|| spec.place_in_area(&seen.url));
        let twins: Vec<Place> = seen.twins.iter().map(|url| spec.place_in_area(url)).collect();
        let key = |sentences: &[SentenceId]| sentences[sentences.len() - 1];
        let place = |sentences: &[SentenceId]| spec.place_in_area(&spec.url_of(key(sentences)));
        let is_same = |sentences: &&Vec<SentenceId>| spec.reading_of(sentences) == seen.reading;
        let is_demoted = |sentences: &[SentenceId]| spec.setting_of(sentences) > seen.setting;
        let still_binds =
            |sentences: &[SentenceId]| !is_demoted(sentences) || spec.setting_of(sentences) != Setting::NotNormative;
        let is_home = |sentences: &Vec<SentenceId>| {
            (spec.url_of(key(sentences)) == seen.url || place(sentences) == *home) && still_binds(sentences)
        };
        let recalled = |sentences: &Vec<SentenceId>, has_same_reading, is_home: bool| Recalled {
            sentences: sentences.clone(),
            has_same_reading,
            is_at_home: is_home && !is_demoted(sentences),
        };

        // Most rows are where they were, and need no look at the rest of the area.
        let on_cited_page = target.page.into_iter().flat_map(|page| self.on_page(page, &sought));
        let mut at_home: Vec<_> = on_cited_page.filter(is_home).take(2 * MOST_TWINS).collect();
        let mut all = Vec::new();
        if at_home.is_empty() {
            all = self.places(&sought).take(4 * MOST_TWINS).collect();
            at_home = all.iter().filter(|sentences| is_home(sentences)).cloned().collect();
        }
        let same: Vec<_> = at_home.iter().filter(is_same).collect();
        if let Some(best) = same.iter().min_by_key(|sentences| is_demoted(sentences)) {
            // When one of two equal places has changed, nothing tells which.
            return Some(recalled(best, same.len() > twins.iter().filter(|twin| **twin == *home).count(), true));
        } else if let [only] = &at_home[..] {
            return Some(recalled(only, false, true));
        }

        let has_moved = all.len() > twins.len() && twins.len() < MOST_TWINS;
        let is_new =
            |sentences: &&Vec<SentenceId>| has_moved && !twins.contains(&place(sentences)) && still_binds(sentences);
        let rank = |sentences: &&Vec<SentenceId>| {
            let key = key(sentences);
            (!spec.reaches(target, key), !is_same(sentences), nearness::distance(spec, target, key.page))
        };
        let best = all.iter().filter(is_new).chain(&at_home).min_by_key(rank)?;
        Some(recalled(best, is_same(&best), is_home(best)))
    }

    /// What a link of the lock reaches in the revision that the row now cites.
    pub(super) fn resolve(&self, url: &str, area: Option<AreaId>) -> Target {
        let target = self.spec.resolve(url).unwrap_or_default();
        match area {
            Some(area) if target.area != Some(area) => self.spec.in_area(&target, area),
            _ => target,
        }
    }

    pub(super) fn stands_in(&self, seen: &Seen, area: AreaId) -> bool {
        words_of(seen).iter().all(|words| self.spec.sentences_with(area, words).next().is_some())
    }

    pub(super) fn twins_in(&self, seen: &Seen, area: AreaId) -> Vec<SentenceId> {
        let key = seen.sentences.last().map(|key| normal(key)).unwrap_or_default();
        self.spec.sentences_with(area, &key).take(MOST_TWINS).filter(|&id| self.is_twin(seen, id)).collect()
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

    /// Where the sentences stand in another area, in the sections that they have there.
    pub(super) fn places_in(&self, seen: &Seen, area: AreaId) -> Vec<Vec<SentenceId>> {
        let sections: Vec<Target> = seen.sections.iter().map(|url| self.resolve(url, Some(area))).collect();
        self.places(&Sought { words: words_of(seen), area: Some(area), sections: &sections })
            .take(4 * MOST_TWINS)
            .collect()
    }

    fn places<'w>(&'w self, sought: &'w Sought) -> impl Iterator<Item = Vec<SentenceId>> {
        let wanted = sought.area.zip(sought.words.last());
        let keys = wanted.into_iter().flat_map(|(area, key)| self.spec.sentences_with(area, key));
        keys.filter_map(|key| self.around(key, sought))
    }

    fn on_page<'w>(&'w self, page: PageId, sought: &'w Sought) -> impl Iterator<Item = Vec<SentenceId>> {
        let keys = sought.words.last().into_iter().flat_map(move |key| self.spec.sentences_on_page_with(page, key));
        keys.filter_map(move |key| self.around(key, sought))
    }

    /// All the sentences, given the last. Each is the nearest one before the next, or else one on another page.
    ///
    /// A piece leaves its section only with the key, or when that section is gone. Else a twin could stand in for it.
    fn around(&self, key: SentenceId, sought: &Sought) -> Option<Vec<SentenceId>> {
        let may_stand = |id: &SentenceId| {
            let holds = |section: &Target| section.section.is_none() || self.spec.reaches(section, *id);
            self.share_section(*id, key) || sought.sections.iter().any(holds)
        };
        let mut found = vec![key];
        for words in sought.words.iter().rev().skip(1) {
            let next = found[found.len() - 1];
            let on_page = self.spec.sentences_on_page_with(next.page, words);
            let mut on_page = on_page.filter(may_stand);
            let before = on_page.clone().take_while(|id| id.index < next.index).last();
            let elsewhere = || {
                let all = self.spec.sentences_with(sought.area?, words);
                all.filter(may_stand).find(|id| id.page != next.page)
            };
            found.push(before.or_else(|| on_page.find(|id| !found.contains(id))).or_else(elsewhere)?);
        }
        found.reverse();
        Some(found)
    }

    fn share_section(&self, one: SentenceId, other: SentenceId) -> bool {
        one.page == other.page && self.spec[one].section() == self.spec[other].section()
    }
}

impl Probe {
    /// Stands where each sentence that was seen has the reading that it had.
    pub(crate) fn reading(seen: &Seen) -> Self {
        let part = |own: &String| {
            let (own, all, reading) = (own.clone(), words_of(seen), seen.reading.clone());
            Part::new(vec![own.clone()], move |_: &str, page: &Page| {
                with_words(page, &own).any(|index| {
                    let nearest = |words: &String| with_words(page, words).min_by_key(|other| other.abs_diff(index));
                    let together: Vec<usize> = all.iter().filter_map(nearest).collect();
                    let here = page.reading_of(&together);
                    if together.len() == all.len() { here == reading } else { here.is_part_of(&reading) }
                })
            })
        };
        Self::new([words_of(seen).iter().map(part).collect()])
    }
}

fn with_words(page: &Page, words: &str) -> impl Iterator<Item = usize> {
    (0..page.sentences.len()).filter(move |&index| page.words_of(index) == words)
}

fn normal(marked: &str) -> String {
    words::normal(&marked.replace('`', ""))
}

fn words_of(seen: &Seen) -> Vec<String> {
    seen.sentences.iter().map(|sentence| normal(sentence)).collect()
}
