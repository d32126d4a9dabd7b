//! Where ids and links are written in the source.

use aho_corasick::{AhoCorasick, MatchKind};
use rayon::prelude::*;

use super::{Codebase, SourceFile};
use crate::source::Place;

/// Where a source file has some name.
#[derive(Clone)]
pub(crate) struct Mention {
    pub(crate) place: Place,
    /// The place as `file:line`.
    pub(crate) origin: String,
    /// Where that line is published.
    pub(crate) url: Option<String>,
}

impl Codebase {
    /// For each name, its likeliest place: in quotes before elsewhere, and outside the suite's own tests before inside.
    pub(crate) fn find(&self, names: &[&str]) -> Vec<Option<Mention>> {
        let mut best = vec![None; names.len()];
        let searcher = (!self.files.is_empty() && !names.is_empty())
            .then(|| AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(names));
        let Some(Ok(searcher)) = searcher else { return best };
        let in_file = |(at, file): (usize, &SourceFile)| {
            let (text, name) = (&file.source.text, &file.source.name);
            let is_test = [".test.", "_test.", ".spec.", "/test_"].iter().any(|sign| name.contains(sign));
            let is_in_name = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
            let rank = |found: aho_corasick::Match| {
                let (before, after, id) = (&text[..found.start()], &text[found.end()..], &text[found.range()]);
                let is_quoted = before.ends_with(QUOTES) && after.starts_with(QUOTES);
                // A plain word such as `ping` is an id only in quotes.
                let is_whole =
                    !before.ends_with(is_in_name) && !after.starts_with(is_in_name) && id.contains(['-', '_']);
                (is_quoted || is_whole).then_some((
                    found.pattern().as_usize(),
                    (!is_quoted, is_test),
                    (at, found.start(), found.end()),
                ))
            };
            searcher.find_iter(text).filter_map(rank).collect::<Vec<_>>()
        };
        let mut found: Vec<_> = self.files.par_iter().enumerate().flat_map_iter(in_file).collect();
        found.sort_unstable();
        found.dedup_by_key(|(name, ..)| *name);
        for (name, _, (at, start, end)) in found {
            let file = &self.files[at];
            let (place, origin) = (file.source.place(&(start..end)), file.source.origin(start));
            best[name] = Some(Mention { place, origin, url: file.url_at(start) });
        }
        best
    }
}

const QUOTES: [char; 3] = ['\'', '"', '`'];
