//! Pairs the rows of an old and a new version of a requirement file. `diff` and `check --baseline` both use this.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::{ids::CheckId, text::words};

/// A row's check id, if it has one, and its text.
pub(crate) type Identity<'a> = (Option<&'a CheckId>, &'a str);

/// Gives each new row the index of its old version. Rows are paired by their check id and text, then by the id
/// alone, and last by the text alone.
pub(crate) fn pair(old: &[Identity], new: &[Identity]) -> Vec<Option<usize>> {
    let mut partners = vec![None; new.len()];
    pair_by(old, new, &mut partners, |(check, text)| check.map(|check| format!("{check}\n{text}")));
    pair_by(old, new, &mut partners, |(check, _)| check.map(CheckId::to_string));
    pair_by(old, new, &mut partners, |(_, text)| Some(words::normal(text)));
    partners
}

fn pair_by(old: &[Identity], new: &[Identity], partners: &mut [Option<usize>], key: fn(&Identity) -> Option<String>) {
    let mut waiting: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
    for at in unpaired(old.len(), partners) {
        if let Some(key) = key(&old[at]) {
            waiting.entry(key).or_default().push_back(at);
        }
    }
    for (row, partner) in new.iter().zip(partners).filter(|(_, partner)| partner.is_none()) {
        *partner = key(row).and_then(|key| waiting.get_mut(&key)?.pop_front());
    }
}

/// Lists the indexes of the old rows that have no new version.
pub(crate) fn unpaired(old_rows: usize, partners: &[Option<usize>]) -> Vec<usize> {
    let mut taken = vec![false; old_rows];
    partners.iter().flatten().for_each(|&at| taken[at] = true);
    (0..old_rows).filter(|&at| !taken[at]).collect()
}
