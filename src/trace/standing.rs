//! The types that say how a quote relates to the spec. Only `Standing` decides a mark; the others explain it.

use serde::{Deserialize, Serialize};

use crate::text::keyword::Keyword;

/// Whether the spec still says what it said when the claim was written or confirmed. The worst case comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The spec's text differs from the lock's. Or the lock has no entry, and a keyword, negation, number or actor differs.
    Changed,
    /// No normative text says what the quote says.
    Gone,
    /// The lock has no entry, and the quote is reworded, cut without `...`, or fits several places.
    Unconfirmed,
    /// No spec folder covers the link.
    Unchecked,
    /// The quote is word for word in the unmerged change that the row's file names, and not in today's spec.
    Proposed,
    /// A person has recorded that the spec has no sentence for the claim.
    Retired,
    /// The spec's text equals the lock's. Or the lock has no entry, and the quote is word for word. Only this is green.
    Confirmed,
}

impl Standing {
    pub(crate) const ALL: [Self; 7] =
        [Self::Confirmed, Self::Proposed, Self::Unconfirmed, Self::Changed, Self::Gone, Self::Retired, Self::Unchecked];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Gone => "gone",
            Self::Unconfirmed => "unconfirmed",
            Self::Unchecked => "unchecked",
            Self::Proposed => "proposed",
            Self::Retired => "retired",
            Self::Confirmed => "confirmed",
        }
    }

    pub(crate) fn needs_decision(self) -> bool {
        self <= Self::Unconfirmed
    }

    /// Why a pass of a row with this standing is in doubt. A confirmed row leaves no doubt.
    pub(crate) fn doubt(self) -> Option<&'static str> {
        Some(match self {
            Self::Changed | Self::Gone => "in doubt, because the rule has changed",
            Self::Unconfirmed => "in doubt, because the quote is not confirmed",
            Self::Unchecked => "in doubt, because the quote was not checked",
            Self::Proposed => "in doubt, because the rule is not in the published spec yet",
            Self::Retired => "in doubt, because the row is retired",
            Self::Confirmed => return None,
        })
    }
}

/// Whether the quote's words were found in the spec, whatever the lock says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum QuoteState {
    Exact,
    /// The words are in the spec, but not where the claim links.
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

    pub(crate) fn is_word_for_word(self) -> bool {
        matches!(self, Self::Exact | Self::Moved)
    }
}

/// A way in which a word-for-word quote hides part of its sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    /// The quote leaves words out, and has no `...` there.
    Unmarked,
    /// An `[insert]` replaces the party that the sentence binds.
    Subject,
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
    /// The quote has several rules, and the spec no longer has one of them.
    PartGone,
}

impl Change {
    pub(crate) fn describe(self) -> String {
        let name = |keyword: Option<Keyword>| keyword.map_or("no keyword".to_owned(), Keyword::name);
        match self {
            Self::Keyword { row, spec } => format!("the spec has {} where the row has {}", name(spec), name(row)),
            Self::Negation => "the spec and the row differ in a \"not\" or another negation".to_owned(),
            Self::Number => "the spec and the row differ in a number or an operator".to_owned(),
            Self::Actor => "the spec and the row disagree on who must follow this rule".to_owned(),
            Self::PartGone => "one of the row's sentences is gone from the spec".to_owned(),
        }
    }
}

/// How a claim differs from the spec, worst first. It chooses the finding's code and order, but never a mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Drift {
    /// The spec has another keyword, such as MUST for SHOULD.
    Keyword,
    /// A negation, a number or an actor differs, or a part of the rule is gone.
    Rule,
    /// The sentence, or the text around it, differs from what the lock holds.
    Reading,
    Gone,
    Reworded,
    Cut,
    Moved,
}

/// The facts from which a claim's `Drift` follows. A stored manifest has them too, so `diff` agrees with `check`.
pub(crate) struct DriftFacts {
    pub(crate) standing: Standing,
    pub(crate) quote: QuoteState,
    pub(crate) keyword_changed: bool,
    pub(crate) rule_changed: bool,
    pub(crate) is_cut: bool,
    pub(crate) link_misses: bool,
}

impl DriftFacts {
    pub(crate) fn drift(self) -> Option<Drift> {
        Some(match self.standing {
            Standing::Changed if self.keyword_changed => Drift::Keyword,
            Standing::Changed if self.rule_changed => Drift::Rule,
            Standing::Changed => Drift::Reading,
            Standing::Gone => Drift::Gone,
            Standing::Unconfirmed if self.quote == QuoteState::Reworded => Drift::Reworded,
            Standing::Unconfirmed if self.is_cut => Drift::Cut,
            Standing::Unconfirmed => Drift::Moved,
            Standing::Confirmed if self.link_misses => Drift::Moved,
            Standing::Confirmed | Standing::Proposed | Standing::Retired | Standing::Unchecked => return None,
        })
    }
}
