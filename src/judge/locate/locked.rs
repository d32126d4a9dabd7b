//! Finds the sentences that the lock stores for a row, wherever the row now links.
//!
//! The lock also lists the copies that a sentence had when it was confirmed. Say a row was confirmed under
//! `tools#listing`, while `prompts#listing` had the same sentence. If the first is deleted, the second does not show that
//! the rule has moved. If the first section is renamed, there are two places again, so it has.

use std::cell::LazyCell;

use super::{
    Locator,
    location::{Location, LockComparison},
    nearness,
    thresholds::{MAX_COPIES, MAX_MATCHES},
};
use crate::judge::lock::LockedText;
use crate::{
    spec::{AreaId, SentenceId, Target, TextKind},
    text::words,
};

/// Where the sentences of a lock entry are now.
pub(super) struct LockedMatch {
    pub(super) sentences: Vec<SentenceId>,
    pub(super) has_same_reading: bool,
    /// Whether they are in the section that they were confirmed in, and have not been put into a note there.
    pub(super) is_in_locked_section: bool,
}

/// The sentences of a lock entry, as they are searched for in one area.
struct LockedSearch<'a> {
    locator: &'a Locator<'a>,
    area: AreaId,
    /// The normal words of each sentence before the last.
    earlier: Vec<String>,
    /// The normal words of the last sentence. It is looked up first, and the others are found from it.
    last: String,
    /// The sections that the earlier sentences were in, where that was not the section of the last.
    other_sections: Vec<Target>,
}

impl Locator<'_> {
    /// Makes what the lock stores for a row that is confirmed on these sentences.
    pub(crate) fn snapshot(&self, sentences: &[SentenceId]) -> Option<LockedText> {
        let (spec, sentences) = (self.spec, self.spec.with_phrases(sentences));
        let last = *sentences.last()?;
        let apart = sentences.iter().filter(|&&id| !self.share_section(id, last));
        let mut sections: Vec<String> = apart.map(|&id| spec.url_of(id)).collect();
        sections.dedup();
        let mut words: Vec<String> =
            sentences.iter().map(|id| spec.page(id.page).words_of(id.index).to_owned()).collect();
        let search = LockedSearch {
            locator: self,
            area: spec[last.page].area,
            last: words.pop()?,
            earlier: words,
            other_sections: sections.iter().map(|url| self.resolve_locked_url(url, None)).collect(),
        };
        let (url, reading) = (spec.url_of(last), spec.reading_of(&sentences));
        let copies = search.in_area().filter(|copy| last_of(copy) != last).filter_map(|copy| {
            // Within the same section, only a copy with the same reading could be mistaken for the sentence.
            let copy_url = spec.url_of(last_of(&copy));
            if copy_url != url || spec.reading_of(&copy) == reading { Some(copy_url) } else { None }
        });
        let (twins, setting) = (copies.take(MAX_COPIES).collect(), spec.setting_of(&sentences));
        let texts = sentences.iter().map(|&id| spec.page(id.page).marked(spec[id].text_span())).collect();
        Some(LockedText { url, sections, setting, sentences: texts, reading, twins })
    }

    /// Looks for the locked sentences in the section that they were confirmed in, and else for a place they moved to.
    pub(super) fn find_locked(&self, locked: &LockedText, target: &Target) -> Option<LockedMatch> {
        let (spec, search) = (self.spec, LockedSearch::new(self, locked, target.area?)?);
        let locked_section = LazyCell::new(|| spec.place_in_area(&locked.url));
        let known_copies: Vec<_> = locked.twins.iter().map(|url| spec.place_in_area(url)).collect();
        let section_of = |found: &[SentenceId]| spec.place_in_area(&spec.url_of(last_of(found)));
        let has_same_reading = |found: &[SentenceId]| spec.has_reading(found, &locked.reading);
        let is_demoted = |found: &[SentenceId]| spec.setting_of(found) > locked.setting;
        let still_binds = |found: &[SentenceId]| !is_demoted(found) || spec.setting_of(found) != TextKind::NotNormative;
        let has_stayed = |found: &[SentenceId]| {
            (spec.url_of(last_of(found)) == locked.url || section_of(found) == *locked_section) && still_binds(found)
        };
        let matched = |found: &[SentenceId], has_same_reading, has_stayed: bool| LockedMatch {
            sentences: found.to_vec(),
            has_same_reading,
            is_in_locked_section: has_stayed && !is_demoted(found),
        };

        let old_section = self.resolve_locked_url(&locked.url, target.area);
        let in_old_section = old_section.page.zip(old_section.section).into_iter();
        let in_old_section =
            in_old_section.flat_map(|(page, section)| spec.sentences_in_section_with(page, section, &search.last));
        let in_old_section = in_old_section.take(MAX_MATCHES).filter_map(|last| search.ending_at(last));
        let mut stayed: Vec<_> = in_old_section.filter(|found| has_stayed(found)).collect();
        let mut in_area = Vec::new();
        if stayed.is_empty() {
            in_area = search.in_area().take(MAX_MATCHES).collect();
            stayed = in_area.iter().filter(|found| has_stayed(found)).cloned().collect();
        }
        let unchanged: Vec<_> = stayed.iter().filter(|found| has_same_reading(found)).collect();
        if let Some(best) = unchanged.iter().min_by_key(|found| is_demoted(found)) {
            // When the section had equal copies and one of them has changed, nothing tells which one.
            let copies_in_section = known_copies.iter().filter(|copy| **copy == *locked_section).count();
            return Some(matched(best, unchanged.len() > copies_in_section, true));
        }
        if let [only] = &stayed[..] {
            return Some(matched(only, false, true));
        }

        let has_moved = in_area.len() > known_copies.len() && known_copies.len() < MAX_COPIES;
        let new_places = in_area
            .iter()
            .filter(|found| has_moved && !known_copies.contains(&section_of(found)) && still_binds(found));
        let best = new_places.chain(&stayed).min_by_key(|found| {
            let last = last_of(found);
            (!spec.reaches(target, last), !has_same_reading(found), nearness::distance(spec, target, last.page))
        })?;
        Some(matched(best, has_same_reading(best), has_stayed(best)))
    }

    /// Gives the digest of the reading of each place that has the same words as these sentences.
    pub(crate) fn digests_of_copies(&self, sentences: &[SentenceId]) -> Vec<String> {
        let Some(text) = self.snapshot(sentences) else { return Vec::new() };
        let copies = self.locked_places(&text, self.spec[sentences[0].page].area);
        copies.iter().map(|copy| self.spec.reading_of(copy).digest()).collect()
    }

    /// Lists every place in an area that has the locked sentences.
    pub(super) fn locked_places(&self, locked: &LockedText, area: AreaId) -> Vec<Vec<SentenceId>> {
        LockedSearch::new(self, locked, area).map_or(Vec::new(), |search| search.in_area().take(MAX_MATCHES).collect())
    }

    /// Follows a URL of the lock into `area`, which may be another revision than the one that the URL names.
    pub(super) fn resolve_locked_url(&self, url: &str, area: Option<AreaId>) -> Target {
        let target = self.spec.resolve(url).unwrap_or_default();
        match area {
            Some(area) if target.area != Some(area) => self.spec.in_area(&target, area),
            _ => target,
        }
    }

    /// Lists the known copies of a locked sentence that has changed. A quote of that sentence has not moved to them.
    pub(crate) fn twins_left(&self, locked: &LockedText, now: &Location) -> Vec<SentenceId> {
        let (Some(area), Some(last)) = (now.target.area, locked.sentences.last()) else { return Vec::new() };
        if now.lock_comparison == LockComparison::Same || locked.twins.is_empty() {
            return Vec::new();
        }
        let last = words::normal_of_marked(last);
        self.spec.sentences_with(area, &last).take(MAX_COPIES).filter(|&id| self.is_known_copy(locked, id)).collect()
    }

    /// Whether a sentence is a copy of the locked one that already existed when the row was confirmed.
    pub(super) fn is_known_copy(&self, locked: &LockedText, id: SentenceId) -> bool {
        let spec = self.spec;
        let has_locked_words = |last: &String| words::normal_of_marked(last) == spec.page(id.page).words_of(id.index);
        if locked.twins.is_empty() || !locked.sentences.last().is_some_and(has_locked_words) {
            return false;
        }
        if locked.twins.len() >= MAX_COPIES {
            return true;
        }
        let section = spec.place_in_area(&spec.url_of(id));
        locked.twins.iter().any(|url| spec.place_in_area(url) == section)
    }

    fn share_section(&self, one: SentenceId, other: SentenceId) -> bool {
        one.page == other.page && self.spec[one].section() == self.spec[other].section()
    }
}

impl<'a> LockedSearch<'a> {
    fn new(locator: &'a Locator, locked: &LockedText, area: AreaId) -> Option<Self> {
        let mut words = locked_words(locked);
        let other_sections = locked.sections.iter().map(|url| locator.resolve_locked_url(url, Some(area))).collect();
        Some(Self { locator, area, last: words.pop()?, earlier: words, other_sections })
    }

    fn in_area(&self) -> impl Iterator<Item = Vec<SentenceId>> {
        self.locator.spec.sentences_with(self.area, &self.last).filter_map(|last| self.ending_at(last))
    }

    /// Finds all the sentences, given the last. Each is the nearest one before the next, or else one on another page.
    ///
    /// A sentence may leave its section only together with the last one, or when that section is gone. Otherwise a copy
    /// could be taken for it.
    fn ending_at(&self, last: SentenceId) -> Option<Vec<SentenceId>> {
        let spec = self.locator.spec;
        let is_allowed = |id: &SentenceId| {
            let holds = |section: &Target| section.section.is_none() || spec.reaches(section, *id);
            self.locator.share_section(*id, last) || self.other_sections.iter().any(holds)
        };
        let mut found = vec![last];
        for words in self.earlier.iter().rev() {
            let next = last_of(&found);
            let mut on_page = spec.sentences_on_page_with(next.page, words).filter(is_allowed);
            let before = on_page.clone().take_while(|id| id.index < next.index).last();
            let elsewhere = || spec.sentences_with(self.area, words).filter(is_allowed).find(|id| id.page != next.page);
            found.push(before.or_else(|| on_page.find(|id| !found.contains(id))).or_else(elsewhere)?);
        }
        found.reverse();
        Some(found)
    }
}

/// The normal words of each sentence of a lock entry.
pub(super) fn locked_words(locked: &LockedText) -> Vec<String> {
    locked.sentences.iter().map(|sentence| words::normal_of_marked(sentence)).collect()
}

fn last_of(sentences: &[SentenceId]) -> SentenceId {
    sentences[sentences.len() - 1]
}
