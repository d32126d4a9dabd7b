//! The change report, which says what changed and what a maintainer must do about it.
//!
//! `manifests` builds a report from two manifests, for `sep-trace diff` and the site. `impact` builds one from two
//! versions of the spec. `details` adds what only a loaded project knows, and `render` formats every report.

mod change;
mod citations;
mod details;
mod impact;
mod lock;
mod manifests;
mod render;
pub(crate) mod rules;
mod tables;
mod verdicts;
mod words;

use change::{Difference, QuoteChange, QuoteStatus, RowChange, VerdictChange};
pub(crate) use details::DetailSources;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::document::Line;
use crate::{
    rows::Subject,
    trace::{Drift, impact::DecisionChanges, rules::SpecChanges},
};

/// The changes between two versions of a project. Its JSON is the output of `diff --format json`.
#[derive(Default, Serialize)]
pub(crate) struct ChangeReport {
    /// Whether the versions differ in anything but a `source` key, or the place of a rule that has no row.
    pub(crate) changed: bool,
    pub(crate) regressions: Vec<RowChange>,
    fixes: Vec<RowChange>,
    other: Vec<RowChange>,
    /// Remarks about a manifest as a whole, such as a missing implementation. Each replaces a change for every row.
    notes: Vec<String>,
    /// The changes to the lock. It is empty unless both versions have a lock.
    lock: DecisionChanges,
    #[serde(flatten)]
    spec: SpecChanges,
    /// The start of the line of totals. It is the whole report if nothing changed.
    #[serde(skip)]
    title: String,
    #[serde(skip)]
    subject_titles: FxHashMap<Subject, String>,
    /// General advice, which follows the changes.
    #[serde(skip)]
    advice: Vec<String>,
    /// The tables of figures that changed, each with its heading.
    #[serde(skip)]
    tables: Vec<(&'static str, Vec<Vec<Line>>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Worse,
    Better,
    Neither,
}

impl ChangeReport {
    fn record(&mut self, direction: Direction, change: RowChange) {
        match direction {
            Direction::Worse => self.regressions.push(change),
            Direction::Better => self.fixes.push(change),
            Direction::Neither => self.other.push(change),
        }
    }
}

impl RowChange {
    /// For a regression, the change of the quote if the spec changed a rule that the row already had.
    fn changed_rule(&self) -> Option<&QuoteChange> {
        let Difference::Quote(quote) = &self.difference else { return None };
        let is_only_relinked = matches!(quote.after, QuoteStatus::Settled(_) | QuoteStatus::Drifted(Drift::Moved));
        if quote.before.is_none() || is_only_relinked { None } else { Some(quote) }
    }

    /// For a regression, the change of the verdict if the check now fails or warns.
    fn new_failure(&self) -> Option<&VerdictChange> {
        match &self.difference {
            Difference::Verdict(verdict) if verdict.after.is_failure() => Some(verdict),
            _ => None,
        }
    }
}
