//! Gives each row and citation a name that stays the same when other rows are edited.
//!
//! A row's name is its check id. A row without a unique id, or a citation, gets a name like `sep-12.3fa9c1`, from a
//! hash of its quote and its reason. If two in one file still collide, a hash of the link is added, and then a counter.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Written;
use crate::{memo::Digest, text::words};

/// Returns the name of each row and citation in `claims`, where the ones from the same file must be adjacent.
pub(crate) fn of_all(claims: &[Written]) -> Vec<String> {
    let uses = counts(claims.iter().filter_map(|claim| Some(&claim.check()?.value)));
    let of_file = |claims: &[Written]| {
        let name = |&claim: &Written| match claim.check() {
            Some(id) if uses[&id.value] == 1 && is_plain(&id.value) => id.value.to_string(),
            _ => name_from_quote(claim),
        };
        let mut names: Vec<String> = claims.iter().map(name).collect();
        rename_duplicates(&mut names, |at, _| name_from_link(claims[at]));
        let mut seen = FxHashMap::<String, usize>::default();
        rename_duplicates(&mut names, |_, name| {
            format!("{name}-{}", seen.entry(name.to_owned()).and_modify(|n| *n += 1).or_insert(1))
        });
        names
    };
    claims.par_chunk_by(|a, b| std::ptr::eq(a.source(), b.source())).flat_map_iter(of_file).collect()
}

/// Returns the names that a row or citation gets when its short name collides with another. Commands still accept them
/// after the collision is gone.
pub(super) fn longer_names(claim: Written) -> [String; 2] {
    [name_from_quote(claim), name_from_link(claim)]
}

/// Whether a name can be written in a command without quotes.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(is_in_name)
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "-_./:".contains(character)
}

fn name_from_quote(claim: Written) -> String {
    let (file, stem, key) = match claim {
        Written::Row(file, row) => {
            let subject = file.subject.to_string().to_lowercase();
            let stem = row.check().filter(|id| is_plain(id)).map_or_else(|| subject.clone(), ToString::to_string);
            (subject, stem, row.check().map_or(row.reason().unwrap_or_default(), |id| id))
        }
        Written::Citation(file, _) => {
            // Collisions are resolved only within a file, so the name must include the file's path.
            let path = file.source.name.to_lowercase();
            let stem = path.replace(|each| !is_in_name(each), "_");
            (path, stem.trim_start_matches(['.', '/', '_', '-', ':']).to_owned(), "")
        }
    };
    let key = claim.occurrence().map_or_else(|| words::normal(key), |number| number.to_string());
    let digest = Digest::of([&file, &words::normal(claim.text()), &key]);
    format!("{}.{}", if is_plain(&stem) { &stem } else { "row" }, digest.short(6))
}

fn name_from_link(claim: Written) -> String {
    format!("{}.{}", name_from_quote(claim), Digest::of(claim.own_link().and(claim.url())).short(4))
}

fn counts<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> FxHashMap<T, usize> {
    let mut counts = FxHashMap::default();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// Replaces each name that occurs more than once with the result of `longer`, which gets its index and the name.
fn rename_duplicates(names: &mut [String], mut longer: impl FnMut(usize, &str) -> String) {
    let uses = counts(names.iter());
    let repeated: Vec<usize> = (0..names.len()).filter(|&at| uses[&names[at]] > 1).collect();
    for at in repeated {
        names[at] = longer(at, &names[at]);
    }
}
