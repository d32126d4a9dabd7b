//! Tests whether a quote or a locked reading is present in a set of pages that are seen one at a time, as the pages of
//! a git history are.

use std::ops::Range;

use super::{
    Locator, exact,
    locked::locked_words,
    quote::{Quote, QuotePart, inserts, without_inserts},
    vocabulary::Vocabulary,
};
use crate::judge::lock::LockedText;
use crate::spec::{AreaId, Reading, Target, page::Page};

/// A search for a row's quote, or for the text that the lock stores for it. It has parts, which may be on different pages.
pub(crate) struct Probe {
    parts: Vec<ProbePart>,
    /// The search succeeds when all the parts in one of these ranges are present.
    alternatives: Vec<Range<usize>>,
}

/// Text that must be on a single page.
pub(crate) struct ProbePart(Text);

enum Text {
    /// A part of a quote, which must be word for word and normative.
    Quoted(QuotePart, Target),
    /// One of the locked sentences, which must still have its reading. Sentences are given as their normal words.
    Locked { own: String, all: Vec<String>, reading: Reading, site_url: String },
}

impl Probe {
    pub(crate) fn quote(text: &str, target: &Target) -> Self {
        let mut probe = Self { parts: Vec::new(), alternatives: Vec::new() };
        let mut splits = Quote::new(text, false).splits;
        // An author's remark can keep a quote from matching, although the spec had all of its own words.
        if !inserts(text).is_empty() {
            splits.extend(Quote::new(&without_inserts(text), false).splits);
        }
        for split in splits {
            probe.alternatives.push(probe.parts.len()..probe.parts.len() + split.len());
            probe.parts.extend(split.into_iter().map(|part| ProbePart(Text::Quoted(part, target.clone()))));
        }
        probe
    }

    /// Makes a search that succeeds when every locked sentence is present, with the same text around it as in the lock.
    pub(crate) fn reading(locked: &LockedText, site_url: &str) -> Self {
        let all = locked_words(locked);
        let part = |own| {
            ProbePart(Text::Locked {
                own,
                all: all.clone(),
                reading: locked.reading.clone(),
                site_url: site_url.to_owned(),
            })
        };
        Self { parts: all.iter().cloned().map(part).collect(), alternatives: std::iter::once(0..all.len()).collect() }
    }

    pub(crate) fn parts(&self) -> &[ProbePart] {
        &self.parts
    }

    /// Whether the search succeeds. `is_found` says whether the part with a given index is on some page.
    pub(crate) fn succeeds(&self, is_found: impl Fn(usize) -> bool) -> bool {
        self.alternatives.iter().any(|parts| !parts.is_empty() && parts.clone().all(&is_found))
    }
}

impl ProbePart {
    /// False when the source of a page lacks one of the words, so that the page need not be parsed.
    pub(crate) fn may_be_in(&self, source: &Vocabulary) -> bool {
        match &self.0 {
            Text::Quoted(part, _) => {
                part.iter().any(|each| each.pieces.iter().all(|piece| source.may_have(&piece.words)))
            }
            Text::Locked { own, .. } => source.may_have(own),
        }
    }

    /// Whether the part is on a page. `name` is the last segment of the page's route.
    pub(crate) fn is_on(&self, name: &str, page: &Page) -> bool {
        let (own, all, reading, site_url) = match &self.0 {
            Text::Quoted(part, target) => return exact::occurs_on(part, target, name, page),
            Text::Locked { own, all, reading, site_url } => (own, all, reading, site_url),
        };
        let with_words = |words| (0..page.sentences.len()).filter(move |&index| page.words_of(index) == words);
        with_words(own).any(|index| {
            let nearest = |words| with_words(words).min_by_key(|other| other.abs_diff(index));
            let together: Vec<usize> = all.iter().filter_map(nearest).collect();
            let here = page.reading_of(&together, site_url);
            if together.len() == all.len() { here == *reading } else { here.is_part_of(reading) }
        })
    }
}

impl Locator<'_> {
    /// Whether a probe succeeds in an area as that area is today.
    pub(crate) fn has(&self, probe: &Probe, area: AreaId) -> bool {
        probe.succeeds(|at| {
            let part = &probe.parts[at];
            let mut pages = match &part.0 {
                Text::Quoted(quoted, _) => self.pages_that_may_hold(quoted, area),
                Text::Locked { own, .. } => self.spec.sentences_with(area, own).map(|id| id.page).collect(),
            };
            pages.dedup();
            pages.into_iter().any(|id| part.is_on(self.spec[id].name_in_route(), self.spec.page(id)))
        })
    }
}
