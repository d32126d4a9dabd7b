//! Where the words of a quote stand on a page.

use std::ops::Range;

use crate::spec::page::Page;

/// Quoted words within one sentence.
#[derive(Debug, Clone)]
pub(super) struct Stretch {
    pub(super) sentence: usize,
    /// Bytes of the sentence's normal words.
    pub(super) words: Range<usize>,
}

/// Where one piece stands. It has at least one stretch.
pub(super) type Run = Vec<Stretch>;

impl Stretch {
    pub(super) fn is_whole(&self, page: &Page) -> bool {
        self.words.len() == page.words_of(self.sentence).len()
    }
}
