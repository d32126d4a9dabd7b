//! How far a row has come loose from the spec. Everything that ranks or counts drift goes by this.

use crate::locate::{Change, Location, QuoteState};

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Drift {
    Keyword,
    Rule,
    Gone,
    Reworded,
    Moved,
}

impl Drift {
    pub(crate) const ALL: [Self; 5] = [Self::Keyword, Self::Rule, Self::Gone, Self::Reworded, Self::Moved];

    /// From the facts that a trace and a manifest both have.
    pub(crate) fn of(quote: QuoteState, keyword_changed: bool, rule_changed: bool) -> Option<Self> {
        match quote {
            _ if keyword_changed => Some(Self::Keyword),
            _ if rule_changed => Some(Self::Rule),
            QuoteState::Gone => Some(Self::Gone),
            QuoteState::Reworded => Some(Self::Reworded),
            QuoteState::Moved => Some(Self::Moved),
            QuoteState::Exact | QuoteState::Unchecked => None,
        }
    }

    pub(crate) fn at(location: &Location) -> Option<Self> {
        Self::of(location.quote, matches!(location.change, Some(Change::Keyword { .. })), location.change.is_some())
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Keyword => "keyword",
            Self::Rule => "rule",
            Self::Gone => "gone",
            Self::Reworded => "reworded",
            Self::Moved => "moved",
        }
    }

    pub(crate) fn changes_rule(self) -> bool {
        self <= Self::Rule
    }

    /// Whether a pass may say nothing about the spec as it stands.
    pub(crate) fn casts_doubt(self) -> bool {
        self <= Self::Gone
    }
}
