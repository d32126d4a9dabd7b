//! Recognises pages that repeat rules from elsewhere: changelogs, proposals and MCP's generated schema page.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Area, PageId, SentenceId, Spec};
use crate::text::words;

/// For each statement of a generated page, the statement that it is counted as.
pub(super) type Originals = FxHashMap<SentenceId, SentenceId>;

impl Spec {
    /// Whether a page is MCP's generated schema page, which repeats both the prose and itself.
    pub(crate) fn is_generated(&self, page: PageId) -> bool {
        self[page].is_generated
    }

    /// Whether a page only repeats rules from other pages, or lists rules that no longer apply.
    ///
    /// Its whole name or title must say so. "History" and "Changes" do not, since protocols have features of those names.
    pub(super) fn is_changelog(&self, page: PageId) -> bool {
        let (file, parsed) = (&self[page], self.page(page));
        let is_changelog = |name: &str| {
            let name = words::normal(name);
            let name: SmallVec<[&str; 8]> = words::split(&name).filter(|word| !words::is_quantity(word)).collect();
            matches!(name[..], ["changelog"] | ["change", "log"] | ["release", "notes"])
        };
        // The first of several top-level headings is not the title of the whole page.
        let is_titled_so = parsed.title.as_deref().is_some_and(is_changelog)
            && parsed.sections.iter().filter(|section| section.level == 1).count() <= 1;
        let is_included = file.is_configured && file.is_counted;
        !is_included && (is_changelog(file.name_in_route()) || is_titled_so)
    }

    /// Whether a page is a proposal, even if it is published outside the proposals' own folder.
    pub(crate) fn is_proposal(&self, page: PageId) -> bool {
        let route = &self[page].route;
        let starts = std::iter::once(0).chain(route.match_indices('/').map(|(at, _)| at + 1));
        starts.into_iter().any(|at| self.conventions.proposal_of_page(&route[at..]).is_some())
    }

    /// For a statement of a generated page, its copy in the prose or else its first copy. For any other, itself.
    pub(crate) fn original_of(&self, id: SentenceId) -> SentenceId {
        if !self.is_generated(id.page) || self[id].level.is_none() {
            return id;
        }
        let area = self.area_of(id.page);
        area.originals.get_or_init(|| self.originals_in(area)).get(&id).copied().unwrap_or(id)
    }

    /// Pairs the copies in an area. A copy has the same words under the same lead-ins.
    fn originals_in(&self, area: &Area) -> Originals {
        let pages = area.files().filter_map(|file| self.read(file).ok());
        let (references, prose): (Vec<PageId>, Vec<PageId>) = pages.partition(|&page| self.is_generated(page));
        let phrases = |&page: &PageId| {
            let parsed = self.page(page);
            (0..parsed.sentences.len()).filter(|&at| parsed.sentences[at].level.is_some()).map(move |index| {
                let words: SmallVec<[&str; 2]> =
                    parsed.phrase_of(index).iter().map(|&at| parsed.words_of(at)).collect();
                (words, SentenceId { page, index })
            })
        };
        let counted =
            prose.iter().chain(&references).filter(|&&page| self[page].is_counted && !self.is_changelog(page));
        // The order is reversed because a map keeps the last of equal keys.
        let firsts: FxHashMap<_, _> = counted.flat_map(phrases).rev().collect();
        references.iter().flat_map(phrases).filter_map(|(words, id)| Some((id, *firsts.get(&words)?))).collect()
    }
}
