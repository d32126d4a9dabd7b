//! The answer to where a quote stands.

use std::ops::Range;

pub(super) use crate::trace::{Change, Cut, QuoteState};
use crate::{
    revision::Revision,
    spec::{SentenceId, Target},
};

#[derive(Debug, Clone, Default)]
pub(crate) struct Location {
    pub(crate) target: Target,
    pub(crate) quote: QuoteState,
    /// One sentence for each piece, first piece first.
    pub(crate) found: Vec<SentenceId>,
    /// Every sentence that the quote touches.
    pub(crate) touched: Vec<SentenceId>,
    /// The sentences that it is about, which the row covers.
    pub(crate) covers: Vec<SentenceId>,
    /// The bytes of each sentence's normal words that it has, or says in other words.
    pub(crate) quoted: Vec<(SentenceId, Range<usize>)>,
    pub(crate) cut: Option<Cut>,
    pub(crate) memory: Memory,
    /// Other places that a moved quote may as well mean.
    pub(crate) rivals: Vec<SentenceId>,
    /// What the spec says now, where that is not what the row says or what was confirmed.
    pub(crate) current: Option<String>,
    pub(crate) change: Option<Change>,
    /// Whether the sentences found lack much of a reworded quote, or demand more, so that a person should confirm them.
    pub(crate) is_loose: bool,
    /// The sentences of a reworded quote that demand nothing and were not found. They may be the author's own.
    pub(crate) remarks: Vec<String>,
    /// The revisions in which it stands word for word, or the sentences that it was confirmed on do.
    pub(crate) revisions: Vec<Revision>,
}

/// How a place compares with what a person saw.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Memory {
    /// Nobody has confirmed these words.
    #[default]
    None,
    Same,
    Different,
}
