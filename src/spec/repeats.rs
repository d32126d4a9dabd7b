//! Sentences that only say again what another says, and so are no statements of their own.

use super::{PageId, SentenceId, Spec};
use crate::conventions::REFERENCE_PAGE;

impl Spec {
    /// A generated reference, which repeats the prose, and its own comments for each type that inherits them.
    pub(crate) fn is_reference(&self, page: PageId) -> bool {
        self[page].name_in_route() == REFERENCE_PAGE
    }

    /// A changelog, which tells of rules that stand elsewhere or no longer do.
    pub(crate) fn is_changelog(&self, page: PageId) -> bool {
        self[page].is_named_history || self.page(page).is_history
    }

    /// A proposal, also where it is served outside the proposals' own folder.
    pub(crate) fn is_proposal(&self, page: PageId) -> bool {
        let route = &self[page].route;
        let starts = std::iter::once(0).chain(route.match_indices('/').map(|(at, _)| at + 1));
        starts.into_iter().any(|at| self.conventions.proposal_of_page(&route[at..]).is_some())
    }

    /// Every sentence of its area with the same words under the same lead-ins, itself included.
    fn copies_of(&self, id: SentenceId) -> impl Iterator<Item = SentenceId> {
        let phrase = move |id: SentenceId| {
            self.page(id.page).phrase_of(id.index).into_iter().map(move |at| self.page(id.page).words_of(at))
        };
        let words = self.page(id.page).words_of(id.index);
        let pages = self.area_of(id.page).files().filter_map(|file| self.read(file).ok());
        let same = pages
            .flat_map(move |page| self.page(page).sentences_with(words).map(move |index| SentenceId { page, index }));
        same.filter(move |&other| phrase(other).eq(phrase(id)))
    }

    /// What a sentence of a reference counts as: its copy in the prose, or else its first. Any other counts as itself.
    pub(crate) fn original_of(&self, id: SentenceId) -> SentenceId {
        if !self.is_reference(id.page) || self[id].level.is_none() {
            return id;
        }
        let counts = |&other: &SentenceId| {
            self[other].level.is_some() && self[other.page].is_counted && !self.is_changelog(other.page)
        };
        self.copies_of(id).filter(counts).min_by_key(|other| self.is_reference(other.page)).unwrap_or(id)
    }
}
