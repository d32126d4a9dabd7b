//! Finds the line of the source files on which each check id or link is written.

use aho_corasick::{AhoCorasick, MatchKind};
use rayon::prelude::*;

use super::{Codebase, SourceFile};
use crate::source::Place;

/// The place in a source file where an id or a link is written.
#[derive(Clone)]
pub(crate) struct Mention {
    pub(crate) place: Place,
    /// The place as `file:line`.
    pub(crate) origin: String,
    /// The URL of that line in the published source.
    pub(crate) url: Option<String>,
}

impl Codebase {
    /// Finds the best mention of each name. One in quotes is preferred, and then one outside the suite's own unit tests.
    pub(crate) fn find(&self, names: &[&str]) -> Vec<Option<Mention>> {
        let mut best = vec![None; names.len()];
        if self.files.is_empty() || names.is_empty() {
            return best;
        }
        let Ok(searcher) = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(names) else {
            return best;
        };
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
                if !is_quoted && !is_whole {
                    return None;
                }
                Some((found.pattern().as_usize(), (!is_quoted, is_test), (at, found.start(), found.end())))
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
