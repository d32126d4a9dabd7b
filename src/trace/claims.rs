//! Which entry of the lock is whose, and which rows without one it still speaks for.
//!
//! An entry belongs to a row with its words, whatever that row's id, file, link or markup has become. Names and links
//! matter only among several rows with the same words.

use std::{borrow::Cow, collections::VecDeque};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    locate::{self, Location},
    memo::Digest,
    rows::lock::LockEntry,
    spec::{Seen, SentenceId, Spec},
    text::{code, words},
};

/// A row, as far as it tells which entry is its own.
pub(super) struct Claimant<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a str,
    pub(super) url: &'a str,
    pub(super) is_citation: bool,
}

/// How well a row's link fits the section of an entry, best first.
#[derive(Clone, Copy)]
enum Fit {
    Section,
    /// It leads to a section around that one.
    Around,
    Page,
    Any,
}

impl Fit {
    /// Each link that fits a URL so, in one spelling. The first is the URL's own.
    fn links<'a>(self, spec: &Spec, url: &'a str) -> Vec<Cow<'a, str>> {
        let around = || {
            let target = spec.resolve(url).ok()?;
            let page = target.page?;
            let parent = |&section: &usize| (section != 0).then(|| spec.page(page).sections[section].parent);
            Some(std::iter::successors(target.section, parent).map(|at| spec.section_url(page, at).into()).collect())
        };
        match self {
            Self::Section => vec![url.into()],
            Self::Around => around().unwrap_or_default(),
            Self::Page => vec![url.split('#').next().unwrap_or_default().into()],
            Self::Any => vec!["".into()],
        }
    }
}

/// For each row, its entry. No entry has two rows, so a decision touches its own row alone.
pub(super) fn assign(spec: &Spec, entries: &[LockEntry], rows: &[Claimant]) -> Vec<Option<usize>> {
    let mut claimed = vec![None; rows.len()];
    if entries.is_empty() {
        return claimed;
    }
    let wordings = |text: &str| {
        let spelling = spelled(text);
        [&words::normal(&spelling), &spelling].map(|each| Digest::of([each]))
    };
    // Nearly every entry has its row's very text.
    let texts: FxHashSet<&str> =
        entries.iter().map(|entry| &*entry.quote).chain(rows.iter().map(|row| row.text)).collect();
    let known: FxHashMap<&str, _> = texts.into_par_iter().map(|text| (text, wordings(text))).collect();
    let theirs: Vec<_> = entries.iter().map(|entry| known[&*entry.quote]).collect();
    let ours: Vec<_> = rows.iter().map(|row| known[row.text]).collect();
    let mut is_free = vec![true; entries.len()];
    for (by_name, by_spelling) in [(true, true), (true, false), (false, true), (false, false)] {
        for fit in [Fit::Section, Fit::Around, Fit::Page, Fit::Any] {
            let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
            for (at, entry) in entries.iter().enumerate().filter(|(at, _)| is_free[*at]) {
                let who = (theirs[at][usize::from(by_spelling)], by_name.then_some(&*entry.name), entry.is_citation);
                for link in fit.links(spec, entry.seen.as_ref().map_or("", |seen| &seen.url)) {
                    waiting.entry((who, link)).or_default().push_back(at);
                }
            }
            if waiting.is_empty() {
                continue;
            }
            for (at, row) in rows.iter().enumerate() {
                let who = (ours[at][usize::from(by_spelling)], by_name.then_some(row.name), row.is_citation);
                claimed[at] = claimed[at].or_else(|| {
                    let queue = waiting.get_mut(&(who, fit.links(spec, row.url).into_iter().next()?))?;
                    std::iter::from_fn(|| queue.pop_front()).find(|&entry| std::mem::take(&mut is_free[entry]))
                });
            }
        }
    }
    claimed
}

fn spelled(text: &str) -> String {
    code::untypeset_text(locate::plain(text).replace('`', "").trim_end_matches('.')).into_owned()
}

/// An alarm goes by words alone. To be confirmed or retired, a row needs the very spelling too.
pub(super) fn has_same_spelling(entry: &LockEntry, text: &str) -> bool {
    entry.quote == text || spelled(&entry.quote) == spelled(text)
}

/// The sentences on which an entry's reading no longer stands, each with those entries.
pub(super) type Alarms<'a> = FxHashMap<SentenceId, Vec<(usize, &'a Seen)>>;

/// The entry whose alarm holds for a row that has none: it quotes that entry's sentence, or a part of it.
///
/// A row that quotes all of a sentence which the entry never saw starts afresh.
pub(super) fn alarm_for(spec: &Spec, alarms: &Alarms, location: &Location) -> Option<usize> {
    let principal = spec.principal(&location.touched);
    location.quoted.iter().filter(|(id, _)| principal.contains(id)).find_map(|(id, quoted)| {
        let all = spec.page(id.page).words_of(id.index);
        let was_seen = |sentence: &String| {
            let seen = words::normal(&sentence.replace('`', ""));
            if quoted.len() == all.len() { seen == all } else { seen.contains(&all[quoted.clone()]) }
        };
        alarms.get(id)?.iter().find(|(_, seen)| seen.sentences.iter().any(was_seen)).map(|(entry, _)| *entry)
    })
}
