//! The result of locating a quote.

use std::ops::Range;

pub(super) use crate::trace::{Change, Cut, QuoteState};
use crate::{
    revision::Revision,
    spec::{SentenceId, Target},
};

/// Where a quote is in the spec, and how it compares with the text there.
#[derive(Debug, Clone, Default)]
pub(crate) struct Location {
    pub(crate) target: Target,
    pub(crate) quote: QuoteState,
    /// One sentence for each piece of the quote, in the order of the pieces.
    pub(crate) found: Vec<SentenceId>,
    /// Every sentence that the quote touches.
    pub(crate) touched: Vec<SentenceId>,
    /// The sentences that the quote is about, which the row covers.
    pub(crate) covers: Vec<SentenceId>,
    /// The words that the quote has or paraphrases, as byte ranges of each sentence's normal words.
    pub(crate) quoted: Vec<(SentenceId, Range<usize>)>,
    pub(crate) cut: Option<Cut>,
    pub(crate) lock_comparison: LockComparison,
    /// Other places that a moved quote could equally well mean.
    pub(crate) rivals: Vec<SentenceId>,
    /// What the spec says now, where that is not what the row says or what was confirmed.
    pub(crate) current: Option<String>,
    pub(crate) change: Option<Change>,
    /// Whether the sentences found lack much of a reworded quote, or demand more, so that a person should confirm them.
    pub(crate) is_loose: bool,
    /// The sentences of a reworded quote that have no keyword and were not found. They may be remarks by its author.
    pub(crate) remarks: Vec<String>,
    /// The revisions that have the quote word for word, or have the sentences that a paraphrase was confirmed on.
    pub(crate) revisions: Vec<Revision>,
    /// Whether this is only a similar sentence in a revision that the row does not link. It covers nothing.
    pub(crate) is_guess: bool,
}

/// How the reading at a location compares with the one in the lock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum LockComparison {
    /// Nobody has confirmed these words.
    #[default]
    None,
    Same,
    Different,
}
