//! Names for rows that no edit of another row changes.
//!
//! A row's name is its check id. Any other, and one whose id is shared, is like `sep-12.3fa9c1`: a digest of its words
//! and its reason. Rows of one file that agree in those go on with a digest of their link, and then with their number.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{RequirementFile, Row};
use crate::{memo::Digest, text::words};

/// For each file, for each row.
pub(crate) fn of_all(files: &[Arc<RequirementFile>]) -> Vec<Vec<String>> {
    let uses = counts(files.iter().flat_map(|file| &file.rows).filter_map(Row::check));
    let of_file = |file: &Arc<RequirementFile>| {
        let own = |row: &Row| row.check().filter(|id| uses[id] == 1 && is_plain(id)).map(ToString::to_string);
        let mut names: Vec<String> =
            file.rows.iter().map(|row| own(row).unwrap_or_else(|| by_words(file, row))).collect();
        lengthen(&mut names, |at, _| by_link(file, &file.rows[at]));
        let mut seen = FxHashMap::<String, usize>::default();
        lengthen(&mut names, |_, name| {
            format!("{name}-{}", seen.entry(name.to_owned()).and_modify(|n| *n += 1).or_insert(1))
        });
        names
    };
    files.par_iter().map(of_file).collect()
}

/// Names that a row had while it was told apart from others, or before. They still work where they fit one row.
pub(crate) fn others(file: &RequirementFile, row: &Row) -> impl Iterator<Item = String> {
    row.check().map(ToString::to_string).into_iter().chain([by_words(file, row), by_link(file, row)])
}

/// Whether it can stand in a command as it is.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(is_in_name)
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "-_./:".contains(character)
}

fn by_words(file: &RequirementFile, row: &Row) -> String {
    let subject = file.subject.to_string().to_lowercase();
    // Names are told apart within a file, so that of a source file must show in them, however it is spelt.
    let path = row.citation().map(|_| subject.replace(|each| !is_in_name(each), "_"));
    let stems = [
        row.check().map(|id| id.as_str()),
        path.as_ref().map(|path| path.trim_start_matches(['.', '/', '_', '-', ':'])),
        Some(&subject),
    ];
    let stem = stems.into_iter().flatten().find(|stem| is_plain(stem));
    let key = row.check().map_or(row.reason().unwrap_or_default(), |id| id);
    format!(
        "{}.{}",
        stem.unwrap_or("row"),
        Digest::of([&subject, &words::normal(row.text()), &words::normal(key)]).short(6)
    )
}

fn by_link(file: &RequirementFile, row: &Row) -> String {
    format!("{}.{}", by_words(file, row), Digest::of(super::value(&row.url)).short(4))
}

fn counts<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> FxHashMap<T, usize> {
    let mut counts = FxHashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// Replaces each name that stands more than once.
fn lengthen(names: &mut [String], mut longer: impl FnMut(usize, &str) -> String) {
    let uses = counts(names.iter());
    let repeated: Vec<usize> = (0..names.len()).filter(|&at| uses[&names[at]] > 1).collect();
    repeated.into_iter().for_each(|at| names[at] = longer(at, &names[at]));
}
