//! The answer to where a quote stands.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    revision::Revision,
    spec::{SentenceId, Target},
    text::keyword::Keyword,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum QuoteState {
    Exact,
    Moved,
    Reworded,
    Gone,
    #[default]
    Unchecked,
}

impl QuoteState {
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
}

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

/// What a quote that is word for word hides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    Unmarked,
    /// An insert stands in the place of whom the sentence binds.
    Subject,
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

/// How a rewording changed the rule itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Keyword {
        row: Option<Keyword>,
        spec: Option<Keyword>,
    },
    Negation,
    Number,
    Actor,
    /// One of the quote's rules stands, and another is gone.
    PartGone,
}

impl Change {
    pub(crate) fn describe(self) -> String {
        let name = |keyword: Option<Keyword>| keyword.map_or("no keyword".to_owned(), Keyword::name);
        match self {
            Self::Keyword { row, spec } => format!("the spec has {} where the row has {}", name(spec), name(row)),
            Self::Negation => "the spec and the row differ in a negation".to_owned(),
            Self::Number => "the spec and the row differ in a number or an operator".to_owned(),
            Self::Actor => "the spec and the row demand it of different parties".to_owned(),
            Self::PartGone => "one of the row's sentences is gone from the spec".to_owned(),
        }
    }
}
