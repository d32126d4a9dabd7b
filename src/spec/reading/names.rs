//! Gives each sentence the name that commands take after `--at`.

use std::sync::PoisonError;

use rustc_hash::FxHashMap;

use super::comparable_text;
use crate::{
    memo::Digest,
    spec::{SentenceId, Spec},
};

impl Spec {
    /// A sentence's name for `--at`. It holds digests of the page's URL and the reading's lines, so it expires when
    /// they change.
    ///
    /// If a page repeats a sentence with the same reading, the later names end in `-2`, `-3` and so on.
    pub(crate) fn name_of(&self, id: SentenceId) -> String {
        let (page, stem) = (self.page(id.page), self.unnumbered_name(id));
        let number_all = || {
            let mut seen: FxHashMap<String, u32> = FxHashMap::default();
            let number = |index| {
                let has_twin = self.sentences_on_page_with(id.page, page.words_of(index)).nth(1).is_some();
                if !has_twin {
                    return 1;
                }
                *seen
                    .entry(self.unnumbered_name(SentenceId { index, ..id }))
                    .and_modify(|count| *count += 1)
                    .or_insert(1)
            };
            (0..page.sentences.len()).map(number).collect()
        };
        let is_first = self.sentences_on_page_with(id.page, page.words_of(id.index)).next() == Some(id);
        match if is_first { 1 } else { page.twin_numbers.get_or_init(number_all)[id.index] } {
            1 => stem,
            number => format!("{stem}-{number}"),
        }
    }

    /// A sentence's name for a printed command. It adds a digest of the context, because the command may be pasted after
    /// a heading has changed.
    pub(crate) fn name_with_context(&self, id: SentenceId) -> String {
        format!("{}.{}", self.name_of(id), Digest::of(self.reading_of(&[id]).comparable_context()).short(4))
    }

    fn unnumbered_name(&self, id: SentenceId) -> String {
        let words = self.page(id.page).words_of(id.index);
        page_name(&self[id.page].url) + &Digest::of([&self.digest_of_lines(id), words]).short(8)
    }

    /// A digest of the lines of one sentence's reading, without its context.
    pub(crate) fn digest_of_lines(&self, id: SentenceId) -> String {
        let (page, sentence) = (self.page(id.page), &self[id]);
        let digest = || Digest::of([comparable_text(&self.reading_of(&[id]).lines)]).short(16);
        if page.is_in_long_paragraph(id.index) {
            return digest();
        }
        // A paragraph's sentences mostly share one reading. Hashing it for each of them would take quadratic time.
        let shared = (sentence.leaf, page.sequel_of(id.index), sentence.lead_in(), page.phrase_of(id.index).len());
        let mut digests = page.reading_digests.lock().unwrap_or_else(PoisonError::into_inner);
        digests.entry(shared).or_insert_with(digest).clone()
    }

    /// Finds a sentence by a name that `name_of` or `name_with_context` gave it. Returns None if the name has expired.
    pub(crate) fn sentence_named(&self, name: &str) -> Option<SentenceId> {
        let files = self.files().filter(|&file| name.starts_with(&page_name(&self[file].url)));
        let all_on = |page| (0..self.page(page).sentences.len()).map(move |index| SentenceId { page, index });
        let mut sentences = files.filter_map(|file| self.read(file).ok()).flat_map(all_on);
        let name_of = if name.contains('.') { Self::name_with_context } else { Self::name_of };
        sentences.find(|&id| name.starts_with(&self.unnumbered_name(id)) && name_of(self, id) == name)
    }
}

fn page_name(url: &str) -> String {
    format!("s{}-", Digest::of([url]).short(4))
}
