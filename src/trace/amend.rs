//! A trace after a keystroke. Only the rows whose own words, link or reading have changed are looked for again.
//!
//! That is right for the file that was typed in. What a row's change means for others, such as a sentence that is no
//! longer taken, shows only in the next whole trace. So nothing is ever written from an amended one.

use std::{collections::VecDeque, sync::Arc};

use rustc_hash::FxHashMap;

use super::{Trace, citations, placing::Placement};
use crate::{
    finding::Finding,
    locate::{Location, QuoteState},
    memo::Digest,
    rows::{RequirementFile, Row},
    spec::{PageFileId, SentenceId, page::Page},
};

/// Where rows were found, by all of their own that it depends on.
#[derive(Default)]
pub(super) struct Earlier(FxHashMap<Digest, VecDeque<Placement>>);

impl Earlier {
    fn key(file: &RequirementFile, row: &Row, entry: Option<usize>) -> Digest {
        let entry = entry.map(|entry| entry.to_string()).unwrap_or_default();
        let own =
            [&*file.source.name, row.text(), file.url_of(row).unwrap_or_default(), row.check().map_or("", |id| id)];
        Digest::of(own.into_iter().chain([&*entry]).chain(row.revisions.iter().map(|revision| &**revision)))
    }

    pub(super) fn take(&mut self, file: &RequirementFile, row: &Row, entry: Option<usize>) -> Option<Placement> {
        if self.0.is_empty() { None } else { self.0.get_mut(&Self::key(file, row, entry))?.pop_front() }
    }
}

impl Trace {
    /// With these requirement files in the place of its own.
    pub(crate) fn amend_rows(&mut self, files: Vec<Arc<RequirementFile>>) {
        let (earlier, count) = (self.take_earlier(|_| true), files.len());
        self.files.splice(..self.requirement_files, files);
        self.requirement_files = count;
        self.join(earlier);
    }

    /// With these citations for a source file.
    pub(crate) fn amend_citations(&mut self, name: &str, citing: Option<RequirementFile>) {
        let earlier = self.take_earlier(|_| true);
        let old = self.citing_files().find(|&file| self[file].source.name == name);
        let place = old.map_or(self.files.len()..self.files.len(), |file| file.0..file.0 + 1);
        self.files.splice(place, citations::with_live_links(Vec::from_iter(citing), &self.spec));
        self.join(earlier);
    }

    /// With this text for a page. The findings are about pages that cannot be read.
    pub(crate) fn amend_page(&mut self, file: PageFileId, text: Result<String, Finding>) -> Vec<Finding> {
        let [old, new] = self.spec.replace(file, text);
        let pages = old.as_ref().zip(new.as_ref()).and_then(|(old, new)| old.page("").ok().zip(new.page("").ok()));
        let pages = pages.filter(|(old, new)| old.has_sections_of(new));
        let holds = |each: &Placement| each.echoes.iter().chain([&each.location]).all(|at| survives(at, file, pages));
        let earlier = self.take_earlier(holds);
        self.indexes.forget(self.spec[file].area);
        self.join(earlier)
    }

    fn take_earlier(&mut self, holds: impl Fn(&Placement) -> bool) -> Earlier {
        let mut earlier = Earlier::default();
        for (file, placements) in self.files.iter().zip(std::mem::take(&mut self.placements)) {
            for (row, placement) in file.rows.iter().zip(placements).filter(|(_, placement)| holds(placement)) {
                earlier.0.entry(Earlier::key(file, row, placement.entry)).or_default().push_back(placement);
            }
        }
        earlier
    }
}

/// Whether a place reads the same, at the same numbers, in the new text of a page. `pages` have the same sections.
fn survives(location: &Location, file: PageFileId, pages: Option<(&Page, &Page)>) -> bool {
    let Location { target, found, touched, covers, quoted, rivals, .. } = location;
    let here = |id: &SentenceId| (id.page.file() == file).then_some(id.index);
    let all = [found, touched, covers, rivals].into_iter().flatten().chain(quoted.iter().map(|(id, _)| id));
    let (all, touched): (Vec<_>, Vec<_>) = (all.filter_map(here).collect(), touched.iter().filter_map(here).collect());
    if all.is_empty() {
        // Its sentence may just have been typed where it links. One that could not be checked may now be.
        return target.page.is_none_or(|page| page.file() != file)
            && (location.quote != QuoteState::Unchecked || pages.is_some());
    }
    pages.is_some_and(|(old, new)| {
        let is_same = |&at: &usize| at < new.sentences.len() && old.text_of(at) == new.text_of(at);
        all.iter().all(is_same) && old.reading_of(&touched) == new.reading_of(&touched)
    })
}
