//! Which entry of the lock is whose, and which rows without one it still speaks for.
//!
//! An entry belongs to a row with its words, whatever that row's id, file, link or markup has become. Names and links
//! matter only among several rows with the same words.

use std::collections::VecDeque;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    locate::{self, Location},
    rows::lock::LockEntry,
    spec::{Seen, SentenceId, Spec},
    text::{code, words},
};

/// A row, as far as it tells which entry is its own.
pub(super) struct Claimant<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a str,
    pub(super) url: &'a str,
}

/// For each row, its entry. No entry has two rows, so a decision touches its own row alone.
pub(super) fn assign(entries: &[LockEntry], rows: &[Claimant]) -> Vec<Option<usize>> {
    let mut claimed = vec![None; rows.len()];
    if entries.is_empty() {
        return claimed;
    }
    let theirs: Vec<Claimant> = entries
        .iter()
        .map(|entry| Claimant {
            name: &entry.name,
            text: &entry.quote,
            url: entry.seen.as_ref().map_or("", |seen| &seen.url),
        })
        .collect();
    let keys = |side: &[Claimant]| side.par_iter().map(|each| words::normal(&bare(each.text))).collect::<Vec<_>>();
    let (their_words, our_words) = (keys(&theirs), keys(rows));
    let mut is_free = vec![true; entries.len()];
    let links: [fn(&str) -> &str; 3] = [|url| url, |url| url.split('#').next().unwrap_or_default(), |_| ""];
    for (by_name, link) in [true, false].into_iter().flat_map(|by_name| links.map(|link| (by_name, link))) {
        let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
        for (at, entry) in theirs.iter().enumerate().filter(|(at, _)| is_free[*at]) {
            waiting
                .entry((&their_words[at], by_name.then_some(entry.name), link(entry.url)))
                .or_default()
                .push_back(at);
        }
        for (at, row) in rows.iter().enumerate() {
            let key = (&our_words[at], by_name.then_some(row.name), link(row.url));
            claimed[at] =
                claimed[at].or_else(|| waiting.get_mut(&key)?.pop_front().inspect(|&entry| is_free[entry] = false));
        }
    }
    claimed
}

fn bare(text: &str) -> String {
    locate::plain(text).replace('`', "")
}

/// An alarm goes by words alone. To be confirmed or retired, a row needs the very spelling too.
pub(super) fn has_same_spelling(entry: &LockEntry, text: &str) -> bool {
    let spelled = |text: &str| code::untypeset(bare(text).trim_end_matches('.')).collect::<String>();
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
