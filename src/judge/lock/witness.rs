//! Makes the manifest a second record of what each row was confirmed on, so that deleting the lock confirms nothing.
//!
//! A witness is the value of a row's `confirmedReading`: three digests, of its quote, its link and the confirmed reading.
//! It needs no other key to be understood. So witnesses are found by a text search, which also works on a manifest that
//! has conflict markers or is cut off.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching;
use crate::{memo::Digest, rows::Written};

const KEY: &str = "\"confirmedReading\":";

/// The digests of confirmed readings that some manifests record, by the digests of the quote and of the link.
#[derive(Default)]
pub(crate) struct Witnesses(FxHashMap<String, FxHashMap<String, Vec<String>>>);

/// The part of a witness that says which row it is for.
#[derive(PartialEq, Eq, Hash)]
pub(in crate::judge) struct WitnessKey {
    quote: String,
    link: String,
}

impl WitnessKey {
    pub(in crate::judge) fn of(row: Written) -> Self {
        let quote = Digest::of([row.noun(), &matching::normal_words(row.text())]).short(10);
        let occurrence = row.occurrence().map(|number| number.to_string());
        Self { quote, link: Digest::of(row.url().into_iter().chain(occurrence.as_deref())).short(6) }
    }

    /// Makes the row's `confirmedReading` for the manifest, by adding the digest of the text that it was confirmed on.
    pub(in crate::judge) fn witness(&self, reading: &str) -> String {
        format!("{}-{}-{reading}", self.quote, self.link)
    }
}

impl Witnesses {
    /// Adds every `confirmedReading` value that appears in the text of a `traceability.json`.
    pub(crate) fn add_from(&mut self, manifest: &str) {
        for start in memchr::memmem::find_iter(manifest.as_bytes(), KEY) {
            if let Some(witness) = manifest[start + KEY.len()..].split('"').nth(1) {
                self.add(witness);
            }
        }
    }

    pub(in crate::judge) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn add(&mut self, witness: &str) {
        if let [quote, link, reading] = witness.split('-').collect::<Vec<_>>()[..] {
            let readings = self.0.entry(quote.to_owned()).or_default().entry(link.to_owned()).or_default();
            readings.push(reading.to_owned());
        }
    }

    /// The readings that a row with this quote and this link was confirmed on. A conflict can leave several.
    pub(in crate::judge) fn of_row(&self, key: &WitnessKey) -> Option<&[String]> {
        Some(self.0.get(&key.quote)?.get(&key.link)?)
    }

    /// Gathers the witnesses whose link no row has any more, as happens when `fix` updates links after a build.
    pub(in crate::judge) fn without_row<'a>(&self, rows: impl ParallelIterator<Item = &'a WitnessKey>) -> Relinked<'_> {
        if self.is_empty() {
            return Relinked(FxHashMap::default());
        }
        let rows: FxHashSet<(&str, &str)> = rows.map(|key| (&*key.quote, &*key.link)).collect();
        let mut by_quote: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for (quote, by_link) in &self.0 {
            for (_, readings) in by_link.iter().filter(|(link, _)| !rows.contains(&(quote, link))) {
                by_quote.entry(quote).or_default().extend(readings.iter().map(String::as_str));
            }
        }
        by_quote.values_mut().for_each(|readings| readings.sort_unstable());
        Relinked(by_quote)
    }
}

/// The readings of the witnesses whose row has another link by now, by the digest of the quote.
pub(in crate::judge) struct Relinked<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl Relinked<'_> {
    pub(in crate::judge) fn with_quote_of(&self, key: &WitnessKey) -> &[&str] {
        self.0.get(&*key.quote).map_or(&[], Vec::as_slice)
    }
}
