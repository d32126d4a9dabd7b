//! Gives each row and citation a name that no edit of another one changes.
//!
//! A row's name is its check id. A claim without an id of its own is named like `sep-12.3fa9c1`, after a digest of its
//! words and its reason. If claims of one file agree in those, a digest of their link follows, and then their number.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Written;
use crate::{memo::Digest, text::words};

/// The claims of one file must be next to each other.
pub(crate) fn of_all(claims: &[Written]) -> Vec<String> {
    let uses = counts(claims.iter().filter_map(|claim| Some(&claim.check()?.value)));
    let of_file = |claims: &[Written]| {
        let name = |&claim: &Written| match claim.check() {
            Some(id) if uses[&id.value] == 1 && is_plain(&id.value) => id.value.to_string(),
            _ => by_words(claim),
        };
        let mut names: Vec<String> = claims.iter().map(name).collect();
        lengthen(&mut names, |at, _| by_link(claims[at]));
        let mut seen = FxHashMap::<String, usize>::default();
        lengthen(&mut names, |_, name| {
            format!("{name}-{}", seen.entry(name.to_owned()).and_modify(|n| *n += 1).or_insert(1))
        });
        names
    };
    claims.par_chunk_by(|a, b| std::ptr::eq(a.source(), b.source())).flat_map_iter(of_file).collect()
}

/// The names that a claim has while it must be told apart from others. They still work where they fit only one claim.
pub(super) fn longer_names(claim: Written) -> [String; 2] {
    [by_words(claim), by_link(claim)]
}

/// Whether a name can be written in a command without quotes.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(is_in_name)
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "-_./:".contains(character)
}

fn by_words(claim: Written) -> String {
    let (file, stem, key) = match claim {
        Written::Row(file, row) => {
            let subject = file.subject.to_string().to_lowercase();
            let stem = row.check().filter(|id| is_plain(id)).map_or_else(|| subject.clone(), ToString::to_string);
            (subject, stem, row.check().map_or(row.reason().unwrap_or_default(), |id| id))
        }
        Written::Citation(file, _) => {
            // Names are told apart only within a file, so the file's path must show in them, however it is spelt.
            let path = file.source.name.to_lowercase();
            let stem = path.replace(|each| !is_in_name(each), "_");
            (path, stem.trim_start_matches(['.', '/', '_', '-', ':']).to_owned(), "")
        }
    };
    let digest = Digest::of([&file, &words::normal(claim.text()), &words::normal(key)]);
    format!("{}.{}", if is_plain(&stem) { &stem } else { "row" }, digest.short(6))
}

fn by_link(claim: Written) -> String {
    format!("{}.{}", by_words(claim), Digest::of(claim.own_link().and(claim.url())).short(4))
}

fn counts<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> FxHashMap<T, usize> {
    let mut counts = FxHashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// Replaces each name that occurs more than once.
fn lengthen(names: &mut [String], mut longer: impl FnMut(usize, &str) -> String) {
    let uses = counts(names.iter());
    let repeated: Vec<usize> = (0..names.len()).filter(|&at| uses[&names[at]] > 1).collect();
    repeated.into_iter().for_each(|at| names[at] = longer(at, &names[at]));
}
