//! The sentences that have a keyword and are not counted as statements, with the reason for each.

use std::collections::{BTreeMap, BTreeSet};

use super::{PageId, SentenceId, Spec, page::SentenceKind, statements::is_boilerplate};
use crate::{error::Result, text::keyword::Level};

/// Why a sentence with a keyword is not counted as a statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Omission {
    /// The config's `include` or `exclude` leaves the page out.
    Config,
    /// The page is in a folder such as `tests/`, beside the spec's folder.
    ProgramFolder,
    /// The page is one of MCP's tutorials or other guides.
    Guide,
    Changelog,
    /// The sentence is on MCP's generated schema page, and another statement has the same words.
    GeneratedRepeat,
    Boilerplate,
    Heading,
    Code,
    /// The sentence is in a note, an example or a section that its HTML page marks as not normative.
    Informative,
    /// The sentence introduces a list in which each item has a keyword of its own.
    LeadIn,
}

impl Omission {
    /// Completes "3 sentences …".
    pub(crate) fn explanation(self) -> &'static str {
        match self {
            Self::Config => "on pages that `include` or `exclude` leaves out",
            Self::ProgramFolder => "in folders of tests or tools (add a page to `include` to count it)",
            Self::Guide => "in MCP's guides and tutorials (add a page to `include` to count it)",
            Self::Changelog => "in changelogs (add a page to `include` to count it)",
            Self::GeneratedRepeat => "that the generated schema page repeats (add it to `include` to count them)",
            Self::Boilerplate => "in the text that lists the keywords of BCP 14",
            Self::Heading => "in headings",
            Self::Code => "in code blocks",
            Self::Informative => "in notes, examples and informative sections",
            Self::LeadIn => "at the head of a list whose items are counted instead",
        }
    }
}

/// The sentences that are left out for each reason, in page order.
pub(crate) type LeftOut = BTreeMap<Omission, Vec<SentenceId>>;

impl Spec {
    /// Finds what a listing of statements leaves out.
    ///
    /// The listing covers the pages under `prefix`. Without a prefix it covers `listed`, and then the uncounted pages
    /// of the same areas are looked at too. Without either, it covers the whole spec.
    pub(crate) fn left_out(&self, prefix: Option<&str>, listed: &[PageId]) -> Result<LeftOut> {
        let mut sections = if prefix.is_none() && !listed.is_empty() {
            let areas: BTreeSet<_> = listed.iter().map(|&page| self[page].area).collect();
            let uncounted = self.files().filter(|&file| !self[file].is_counted && areas.contains(&self[file].area));
            // An uncounted page may be a broken fixture, which is no error.
            let (uncounted, _) = self.read_each(uncounted);
            listed.iter().chain(&uncounted).map(|&page| (page, 0)).collect()
        } else {
            self.sections_under(prefix.unwrap_or("/"))?
        };
        sections.sort_unstable();
        let mut left_out = LeftOut::new();
        for (page, section) in sections {
            let whole_page = self.omission_of_page(page);
            for index in self.page(page).sections[section].sentences.clone() {
                let id = SentenceId { page, index };
                if Level::of(self.page(page).keyword_words_of(index)).is_some()
                    && let Some(reason) = whole_page.or_else(|| self.omission_of_sentence(id))
                {
                    left_out.entry(reason).or_default().push(id);
                }
            }
        }
        Ok(left_out)
    }

    fn omission_of_page(&self, page: PageId) -> Option<Omission> {
        if self[page].is_counted {
            if self.is_changelog(page) { Some(Omission::Changelog) } else { None }
        } else if self[page].is_configured {
            Some(Omission::Config)
        } else if self.has_guides(self[page].area) {
            Some(Omission::Guide)
        } else {
            Some(Omission::ProgramFolder)
        }
    }

    fn omission_of_sentence(&self, id: SentenceId) -> Option<Omission> {
        let page = self.page(id.page);
        match self[id].kind {
            SentenceKind::Heading => Some(Omission::Heading),
            SentenceKind::Code => Some(Omission::Code),
            _ if page.is_informative(id.index) => Some(Omission::Informative),
            _ if self[id].level.is_some() => {
                if self.original_of(id) != id {
                    Some(Omission::GeneratedRepeat)
                } else {
                    None
                }
            }
            _ if is_boilerplate(page.keyword_words_of(id.index)) => Some(Omission::Boilerplate),
            // A lead-in that is printed as the start of an item's statement is not left out.
            _ if page.bullets_of(id.index).any(|item| page.phrase_of(item).contains(&id.index)) => None,
            _ => Some(Omission::LeadIn),
        }
    }
}
