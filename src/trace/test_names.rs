//! Finds declared check ids in the names of unit tests, however the language spells them.

use std::{collections::BTreeSet, ops::Range};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ids::CheckId, results::TestCase};

pub(super) struct Declared<'a> {
    ids: FxHashSet<&'a str>,
    /// Each id's words and each start of them, with the ids that are spelled just so. Built when a test needs it.
    spellings: std::sync::OnceLock<FxHashMap<String, Vec<&'a str>>>,
}

impl<'a> Declared<'a> {
    pub(super) fn new(ids: impl Iterator<Item = &'a CheckId>) -> Self {
        Self { ids: ids.map(CheckId::as_str).collect(), spellings: std::sync::OnceLock::new() }
    }

    pub(super) fn get(&self, id: &str) -> Option<&'a str> {
        self.ids.get(id).copied()
    }

    pub(super) fn contains(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &'a str> {
        self.ids.iter().copied()
    }

    pub(super) fn named_by(&self, test: &TestCase) -> BTreeSet<&'a str> {
        let names = [&test.name, &test.class].into_iter().chain(test.suites.iter());
        let in_properties =
            test.properties.iter().flat_map(|value| value.split(',')).filter_map(|id| self.get(id.trim()));
        names.flat_map(|name| self.within(name)).chain(in_properties).collect()
    }

    fn spellings(&self) -> &FxHashMap<String, Vec<&'a str>> {
        self.spellings.get_or_init(|| {
            let mut spellings: FxHashMap<String, Vec<&str>> = FxHashMap::default();
            for id in self.all() {
                let mut spelling = String::new();
                for word in words(id) {
                    append(word, &mut spelling);
                    spellings.entry(spelling.clone()).or_default();
                }
                spellings.entry(spelling).or_default().push(id);
            }
            spellings
        })
    }

    /// Of two ids that overlap in the name, only the longer counts.
    fn within(&self, name: &str) -> Vec<&'a str> {
        let words = words(name);
        let mut found: Vec<(Range<usize>, &[&str])> = Vec::new();
        let mut spelling = String::new();
        for start in 0..words.len() {
            spelling.clear();
            for (end, word) in words.iter().enumerate().skip(start) {
                append(word, &mut spelling);
                let Some(ids) = self.spellings().get(&spelling) else { break };
                found.extend((!ids.is_empty()).then_some((start..end + 1, ids.as_slice())));
            }
        }
        found.sort_by_key(|(span, _)| std::cmp::Reverse(span.len()));
        let mut taken = vec![false; words.len()];
        found.retain(|(span, _)| {
            let is_free = !taken[span.clone()].contains(&true);
            taken[span.clone()].iter_mut().for_each(|word| *word |= is_free);
            is_free
        });
        found.into_iter().flat_map(|(_, ids)| ids).copied().collect()
    }
}

fn append(word: &str, spelling: &mut String) {
    spelling.extend(word.chars().flat_map(char::to_lowercase).chain([' ']));
}

/// `sep-1699-x`, `sep_1699_x`, `Sep1699X` and `SEP1699x` have the same words.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in name.split(|gap: char| !gap.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let mut start = 0;
        for ((at, current), previous) in run.char_indices().skip(1).zip(run.chars()) {
            let lower_follows = || run[at..].chars().nth(1).is_some_and(char::is_lowercase);
            let starts_word = current.is_uppercase() && (previous.is_lowercase() || lower_follows());
            if starts_word || previous.is_numeric() != current.is_numeric() {
                words.push(&run[start..at]);
                start = at;
            }
        }
        words.push(&run[start..]);
    }
    words
}
