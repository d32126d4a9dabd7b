//! Whether the spec says what a person saw. Every mark, rank and exit status goes by this.

use serde::{Deserialize, Serialize};

use crate::locate::{Change, Location, Memory, QuoteState};

/// How a row stands to the spec, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// Its reading is not the locked one. Or it has no entry, and a keyword, negation, number or actor differs.
    Changed,
    /// Nothing says it, or only text that is not normative.
    Gone,
    /// It has no entry, and is not plainly the spec's own words.
    Unconfirmed,
    /// No spec folder covers its link.
    Unchecked,
    /// A person has recorded that no sentence stands behind it.
    Retired,
    /// Its reading is the locked one. Or it has no entry, and is word for word and whole. Only this is green.
    Confirmed,
}

impl Standing {
    pub(crate) const ALL: [Self; 6] =
        [Self::Confirmed, Self::Unconfirmed, Self::Changed, Self::Gone, Self::Retired, Self::Unchecked];

    /// Of a row that is not retired.
    pub(crate) fn at(location: &Location) -> Self {
        match (location.quote, location.memory) {
            (QuoteState::Unchecked, _) => Self::Unchecked,
            (QuoteState::Gone, _) => Self::Gone,
            (_, Memory::Same) => Self::Confirmed,
            (_, Memory::Different) => Self::Changed,
            _ if location.change.is_some() => Self::Changed,
            (QuoteState::Reworded, _) => Self::Unconfirmed,
            _ if location.cut.is_some() || !location.rivals.is_empty() => Self::Unconfirmed,
            _ => Self::Confirmed,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Gone => "gone",
            Self::Unconfirmed => "unconfirmed",
            Self::Unchecked => "unchecked",
            Self::Retired => "retired",
            Self::Confirmed => "confirmed",
        }
    }

    pub(crate) fn needs_decision(self) -> bool {
        self <= Self::Unconfirmed
    }

    /// Why a pass is no plain pass. None for a confirmed row.
    pub(crate) fn doubt(self) -> Option<&'static str> {
        Some(match self {
            Self::Changed | Self::Gone => "in doubt: the rule has changed",
            Self::Unconfirmed => "in doubt: the quote is not confirmed",
            Self::Unchecked => "in doubt: the quote was not checked",
            Self::Retired => "in doubt: the row is retired",
            Self::Confirmed => return None,
        })
    }
}

/// Why a row has a finding, worst first. It sorts and explains the standings, and decides nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Drift {
    Keyword,
    Rule,
    Reading,
    Gone,
    Reworded,
    Cut,
    Moved,
}

/// What a trace and a manifest both know about a row.
pub(crate) struct Facts {
    pub(crate) standing: Standing,
    pub(crate) quote: QuoteState,
    pub(crate) keyword_changed: bool,
    pub(crate) rule_changed: bool,
    pub(crate) is_cut: bool,
    pub(crate) link_misses: bool,
}

impl Facts {
    pub(super) fn at(location: &Location, standing: Standing, link_misses: bool) -> Self {
        let keyword_changed = matches!(location.change, Some(Change::Keyword { .. }));
        let (rule_changed, is_cut) = (location.change.is_some(), location.cut.is_some());
        Self { standing, quote: location.quote, keyword_changed, rule_changed, is_cut, link_misses }
    }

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
            Standing::Confirmed | Standing::Retired | Standing::Unchecked => return None,
        })
    }
}

impl Drift {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Keyword => "keyword",
            Self::Rule => "rule",
            Self::Reading => "reading",
            Self::Gone => "gone",
            Self::Reworded => "reworded",
            Self::Cut => "cut",
            Self::Moved => "moved",
        }
    }
}
