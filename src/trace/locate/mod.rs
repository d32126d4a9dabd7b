//! Where a row's quote stands in the spec: word for word if it does, else in other words, else nowhere.

mod change;
mod cuts;
mod index;
mod likeness;
mod markup;
mod nearness;
mod quote;
mod reworded;
mod second_look;
mod similar;
mod tokens;
mod verbatim;
mod word_for_word;

use std::{ops::Range, sync::OnceLock};

pub(crate) use change::Change;
use index::Index;
use quote::QuoteText;
pub(crate) use quote::inserts;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::spec::{AreaId, Citation, Link, PageId, SentenceId, Spec};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Quote {
    Exact,
    Moved,
    Reworded,
    Gone,
    #[default]
    Unchecked,
}

impl Quote {
    pub(crate) const ALL: [Self; 5] = [Self::Exact, Self::Moved, Self::Reworded, Self::Gone, Self::Unchecked];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Moved => "moved",
            Self::Reworded => "reworded",
            Self::Gone => "gone",
            Self::Unchecked => "unchecked",
        }
    }

    pub(crate) fn is_verified(self) -> bool {
        matches!(self, Self::Exact | Self::Moved)
    }

    pub(crate) fn has_drifted(self) -> bool {
        matches!(self, Self::Moved | Self::Reworded | Self::Gone)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Location {
    pub(crate) citation: Citation,
    pub(crate) quote: Quote,
    /// One sentence for each piece, first piece first.
    pub(crate) found: Vec<SentenceId>,
    /// Every sentence that the quote touches.
    pub(crate) touched: Vec<SentenceId>,
    /// The sentences that it is about, which the row covers.
    pub(crate) covers: Vec<SentenceId>,
    /// For a quote that is word for word, the bytes that it has of each sentence's normal words.
    pub(crate) quoted: Vec<(SentenceId, Range<usize>)>,
    /// Other sections that fit a moved quote just as well.
    pub(crate) rivals: Vec<SentenceId>,
    /// What the spec says now, for a reworded quote.
    pub(crate) current: Option<String>,
    pub(crate) change: Option<Change>,
    /// Whether the sentences found lack much of a reworded quote, or demand more, so that a person should confirm them.
    pub(crate) is_loose: bool,
    /// The sentences of a reworded quote that demand nothing and were not found. They may be the author's own.
    pub(crate) remarks: Vec<String>,
    /// The revisions in which it stands word for word.
    pub(crate) revisions: Vec<String>,
}

/// Finds quotes in one spec. Each area is indexed when a quote first needs it.
pub(crate) struct Locator<'a> {
    spec: &'a Spec,
    indexes: Vec<OnceLock<Index>>,
    namesakes: OnceLock<FxHashMap<(AreaId, &'a str), Vec<PageId>>>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(spec: &'a Spec) -> Self {
        Self { spec, indexes: spec.areas.iter().map(|_| OnceLock::new()).collect(), namesakes: OnceLock::new() }
    }

    fn index(&self, area: AreaId) -> &Index {
        self.indexes[area].get_or_init(|| Index::new(self.spec, &self.spec.areas[area]))
    }

    /// Indexes an area ahead of its use.
    pub(crate) fn prepare(&self, area: AreaId) {
        self.index(area);
    }

    /// `previous` is where the row above stands: rows tend to follow the page, which settles a sentence that stands twice.
    pub(crate) fn locate(&self, text: &str, citation: Citation, previous: Option<SentenceId>) -> Location {
        if citation.link == Link::External {
            return Location { citation, ..Location::default() };
        }
        let quote = QuoteText::new(text);
        let verbatim = self.word_for_word(&quote, &citation, previous);
        let changed = verbatim.as_ref().and_then(|found| {
            self.changed_sign(&quote, found).or_else(|| self.changed_in_place(&quote, &citation, found))
        });
        let verbatim = verbatim.filter(|_| changed.is_none());
        let revisions = citation.area.into_iter().flat_map(|area| self.spec.revisions_beside(area));
        let stands_in = |&area: &AreaId| {
            if Some(area) == citation.area { verbatim.is_some() } else { self.stands_in(&quote, area) }
        };
        let homes: Vec<AreaId> = revisions.filter(stands_in).collect();
        let gone = || Location { quote: Quote::Gone, ..Location::default() };
        let location = verbatim.or(changed).or_else(|| self.reworded(&quote, &citation, &homes)).unwrap_or_else(gone);
        let revisions = homes.iter().filter_map(|&area| self.spec.areas[area].revision()).map(str::to_owned).collect();
        Location { citation, revisions, ..location }
    }
}
