//! Pairs the entries of the lock with rows, and finds the unreviewed change that a row without an entry inherits.
//!
//! An entry belongs to a row with its words, whatever that row's id, file, link or markup has become. Names and links
//! matter only among several rows with the same words.

use std::{borrow::Cow, collections::VecDeque};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::LockEntry;
use crate::judge::lock::LockedText;
use crate::{
    judge::locate::{self, Location},
    memo::Digest,
    rows::Written,
    spec::{SentenceId, Spec},
    text::{code, words},
};

/// How closely a row's link agrees with the section that an entry was locked in, closest first.
#[derive(Clone, Copy)]
enum LinkMatch {
    Section,
    /// The link leads to a section that contains the locked one.
    OuterSection,
    Page,
    Any,
}

impl LinkMatch {
    /// Lists the links that agree this closely with a URL, each in its standard spelling. The URL's own comes first.
    fn links<'a>(self, spec: &Spec, url: &'a str) -> Vec<Cow<'a, str>> {
        let outer_sections = || {
            let target = spec.resolve(url).ok()?;
            let page = target.page?;
            let parent =
                |&section: &usize| if section == 0 { None } else { Some(spec.page(page).sections[section].parent) };
            Some(std::iter::successors(target.section, parent).map(|at| spec.section_url(page, at).into()).collect())
        };
        match self {
            Self::Section => vec![url.into()],
            Self::OuterSection => outer_sections().unwrap_or_default(),
            Self::Page => vec![url.split('#').next().unwrap_or_default().into()],
            Self::Any => vec!["".into()],
        }
    }
}

/// Gives the index of each row's entry. No entry has two rows, so a decision touches its own row alone.
pub(in crate::judge) fn assign(
    spec: &Spec,
    entries: &[LockEntry],
    rows: &[Written],
    names: &[String],
) -> Vec<Option<usize>> {
    let mut assigned = vec![None; rows.len()];
    if entries.is_empty() {
        return assigned;
    }
    let wordings = |text: &str| {
        let spelling = spelled(text);
        [&words::normal(&spelling), &spelling].map(|each| Digest::of([each]))
    };
    // Nearly every entry has the same text as its row, so each distinct text is normalised once.
    let texts: FxHashSet<&str> =
        entries.iter().map(|entry| &*entry.quote).chain(rows.iter().map(|row| row.text())).collect();
    let known: FxHashMap<&str, _> = texts.into_par_iter().map(|text| (text, wordings(text))).collect();
    let entry_wordings: Vec<_> = entries.iter().map(|entry| known[&*entry.quote]).collect();
    let row_wordings: Vec<_> = rows.iter().map(|row| known[row.text()]).collect();
    let mut is_free = vec![true; entries.len()];
    for (by_name, by_spelling) in [(true, true), (true, false), (false, true), (false, false)] {
        for closeness in [LinkMatch::Section, LinkMatch::OuterSection, LinkMatch::Page, LinkMatch::Any] {
            let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
            for (at, entry) in entries.iter().enumerate().filter(|(at, _)| is_free[*at]) {
                let key = (
                    entry_wordings[at][usize::from(by_spelling)],
                    if by_name { &*entry.name } else { "" },
                    entry.is_citation,
                );
                for link in closeness.links(spec, entry.locked.as_ref().map_or("", |locked| &locked.url)) {
                    waiting.entry((key, link)).or_default().push_back(at);
                }
            }
            if waiting.is_empty() {
                continue;
            }
            for (at, row) in rows.iter().enumerate() {
                let key = (
                    row_wordings[at][usize::from(by_spelling)],
                    if by_name { &*names[at] } else { "" },
                    row.is_citation(),
                );
                assigned[at] = assigned[at].or_else(|| {
                    let queue = waiting
                        .get_mut(&(key, closeness.links(spec, row.url().unwrap_or_default()).into_iter().next()?))?;
                    std::iter::from_fn(|| queue.pop_front()).find(|&entry| std::mem::take(&mut is_free[entry]))
                });
            }
        }
    }
    assigned
}

/// Gives a quote in the form in which rows are matched with what is stored about them.
pub(super) fn normal_words(text: &str) -> String {
    words::normal(&spelled(text))
}

/// Gives a quote without its markup, typography and final full stop.
fn spelled(text: &str) -> String {
    code::untypeset_text(locate::plain(text).replace('`', "").trim_end_matches('.')).into_owned()
}

/// Whether a row spells its quote as the entry does. An entry confirms or retires only such a row, while an
/// unreviewed change applies to any spelling of the same words.
pub(in crate::judge) fn has_same_spelling(entry: &LockEntry, text: &str) -> bool {
    entry.quote == text || spelled(&entry.quote) == spelled(text)
}

/// For each sentence whose reading has changed, the lock entries that were confirmed on it, with their indexes.
pub(in crate::judge) type UnreviewedChanges<'a> = FxHashMap<SentenceId, Vec<(usize, &'a LockedText)>>;

/// Finds the entry whose unreviewed change a row inherits, because the row quotes that entry's sentence or a part of it.
///
/// The author of a row that quotes the whole new wording of the sentence has read that. Such a row inherits the change
/// only if the text around the sentence has changed too.
pub(in crate::judge) fn inherited_change(
    spec: &Spec,
    changes: &UnreviewedChanges,
    location: &Location,
) -> Option<usize> {
    let without_context = spec.without_context(&location.touched);
    location.quoted.iter().filter(|(id, _)| without_context.contains(id)).find_map(|(id, quoted)| {
        let all = spec.page(id.page).words_of(id.index);
        let was_locked = |sentence: &String| {
            let locked = words::normal(&sentence.replace('`', ""));
            if quoted.len() == all.len() { locked == all } else { locked.contains(&all[quoted.clone()]) }
        };
        let differs_around = |locked: &LockedText| {
            let (reading, sentences) = (spec.reading_of(&location.touched), spec.marked_texts(&location.touched));
            locked.reading.differs_around(&locked.sentences, &reading, &sentences)
        };
        let is_unread = |locked: &LockedText| locked.sentences.iter().any(was_locked) || differs_around(locked);
        changes.get(id)?.iter().find(|(_, locked)| is_unread(locked)).map(|(entry, _)| *entry)
    })
}
