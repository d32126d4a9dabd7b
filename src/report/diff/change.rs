//! The type that records one difference in a row or a check, and its form in JSON.

use serde::{Serialize, Serializer};

use super::details::{FailureDetails, QuoteDetails};
use crate::{
    ids::CheckId,
    report::manifest::{AnyRow, SpecState, TestStatus},
    results::Verdict,
    revision::Revision,
    rows::Subject,
    spec::Link,
    text::count,
    trace::{Drift, Standing, proof::Proof},
};

#[derive(Clone)]
pub(crate) struct RowChange {
    /// The SEP or topic of the row, or the file of a citation. A check without a row has none.
    pub(super) subject: Option<Subject>,
    pub(super) check: Option<CheckId>,
    /// The row's quote.
    pub(super) text: String,
    pub(super) difference: Difference,
}

#[derive(Clone)]
pub(super) enum Difference {
    FileAdded {
        checks: usize,
        exclusions: usize,
    },
    Verdict(VerdictChange),
    /// The reference implementation started or stopped running the check. The value is the new status.
    Status(TestStatus),
    Quote(Box<QuoteChange>),
    Link {
        before: Link,
        after: Link,
    },
    RowAdded(RowRole),
    RowDeleted(RowRole),
    Role {
        before: RowRole,
        after: RowRole,
    },
    Renamed {
        old_id: CheckId,
    },
    /// The check now passes against an implementation that does nothing. A new row has no `before`.
    Vacuous {
        before: Option<Proof>,
    },
    ReasonEdited,
    TextEdited {
        old_text: String,
    },
}

#[derive(Clone)]
pub(super) struct VerdictChange {
    pub(super) implementation: String,
    pub(super) before: Verdict,
    pub(super) after: Verdict,
    /// The scenario, if the verdict changed in that scenario only.
    pub(super) scenario: Option<String>,
    /// The scenarios behind an overall verdict that got worse.
    pub(super) scenarios: Vec<String>,
    /// Whether a new `fail` is a violation, if the manifest records that.
    pub(super) is_violation: Option<bool>,
    /// Why a new pass is in doubt, if its row is not confirmed.
    pub(super) doubt: Option<&'static str>,
    pub(super) details: FailureDetails,
}

/// A change in how a row's quote matches the spec.
#[derive(Clone)]
pub(super) struct QuoteChange {
    /// The status in the old version. A new row has none.
    pub(super) before: Option<QuoteStatus>,
    pub(super) after: QuoteStatus,
    /// The spec's text in the old version and in the new one, if they should be compared.
    pub(super) texts: Option<(String, String)>,
    /// How the quote matched the spec in the old version. It is empty for a new row.
    pub(super) old_state: SpecState,
    /// How the quote matches the spec in the new version.
    pub(super) state: SpecState,
    pub(super) details: QuoteDetails,
}

#[derive(Clone, PartialEq)]
pub(super) enum QuoteStatus {
    /// The quote has no finding.
    Settled(Standing),
    Drifted(Drift),
    /// The quote is in another section than it links, and a person must choose which one.
    MovedUnconfirmed,
    /// The row already needed a decision, and the spec has changed once more.
    ChangedAgain,
    /// The row needs a decision in a revision that it does not link.
    ChangedIn(Revision),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowRole {
    Check,
    Exclusion,
    Unkeyed,
}

impl RowChange {
    pub(super) fn new(subject: &Subject, row: AnyRow, difference: Difference) -> Self {
        let check = row.check.map(|row| row.check.clone());
        Self { subject: Some(subject.clone()), check, text: row.text.trim().to_owned(), difference }
    }
}

impl QuoteChange {
    /// Whether the new version records another wording of the quoted sentence than the old one.
    pub(super) fn has_new_wording(&self) -> bool {
        self.state.current.is_some() && self.state.current != self.old_state.current
    }
}

impl RowRole {
    pub(super) fn of(row: AnyRow) -> Self {
        match (row.check, row.reason) {
            (Some(_), _) => Self::Check,
            (None, Some(_)) => Self::Exclusion,
            (None, None) => Self::Unkeyed,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Check => "check",
            Self::Exclusion => "exclusion",
            Self::Unkeyed => "unkeyed row",
        }
    }
}

impl QuoteStatus {
    pub(super) fn of(state: &SpecState) -> Self {
        match state.drift() {
            Some(Drift::Moved) if state.standing() == Standing::Unconfirmed => Self::MovedUnconfirmed,
            Some(drift) => Self::Drifted(drift),
            None => Self::Settled(state.standing()),
        }
    }

    fn name_in_json(&self) -> String {
        let name = match self {
            Self::Settled(standing) => standing.name(),
            Self::Drifted(Drift::Keyword) => "keyword changed",
            Self::Drifted(Drift::Rule) => "rule changed",
            Self::Drifted(Drift::Reading) => "reading changed",
            Self::Drifted(Drift::Gone) => "gone",
            Self::Drifted(Drift::Reworded) => "reworded",
            Self::Drifted(Drift::Cut) => "cut",
            Self::Drifted(Drift::Moved) => "moved",
            Self::MovedUnconfirmed => "moved, unconfirmed",
            Self::ChangedAgain => "changed again",
            Self::ChangedIn(revision) => return format!("changed in {revision}"),
        };
        name.to_owned()
    }
}

impl Difference {
    /// Gives the values of `kind`, `before` and `after` in JSON.
    fn names_in_json(&self) -> (&'static str, String, String) {
        let (kind, before, after): (_, &str, &str) = match self {
            Self::FileAdded { checks, exclusions } => (
                "file",
                "no file",
                &format!("a file with {} and {}", count(*checks, "check"), count(*exclusions, "exclusion")),
            ),
            Self::Verdict(change) => ("verdict", change.before.name(), change.after.name()),
            Self::Status(TestStatus::Tested) => ("status", "untested", "tested"),
            Self::Status(TestStatus::Untested) => ("status", "tested", "untested"),
            Self::Quote(change) => (
                "quote",
                &change.before.as_ref().map_or("no row".to_owned(), QuoteStatus::name_in_json),
                &change.after.name_in_json(),
            ),
            Self::Link { before, after } => ("link", before.name(), after.name()),
            Self::RowAdded(role) => ("row", "no row", role.name()),
            Self::RowDeleted(role) => ("row", role.name(), "deleted"),
            Self::Role { before, after } => ("row", before.name(), after.name()),
            Self::Renamed { old_id } => ("row", &format!("id {old_id}"), "renamed"),
            Self::Vacuous { before } => ("proof", before.map_or("no row", Proof::name), Proof::Vacuous.name()),
            Self::ReasonEdited => ("text", "old reason", "new reason"),
            Self::TextEdited { .. } => ("text", "old text", "new text"),
        };
        (kind, before.to_owned(), after.to_owned())
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RowChangeJson<'a> {
    kind: &'static str,
    subject: Option<String>,
    check: Option<&'a CheckId>,
    text: &'a str,
    implementation: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scenario: Option<&'a str>,
    before: String,
    after: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    in_doubt: bool,
}

impl Serialize for RowChange {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, before, after) = self.difference.names_in_json();
        let verdict = if let Difference::Verdict(verdict) = &self.difference { Some(verdict) } else { None };
        let json = RowChangeJson {
            kind,
            subject: self.subject.as_ref().map(Subject::to_string),
            check: self.check.as_ref(),
            text: &self.text,
            implementation: verdict.map(|verdict| verdict.implementation.as_str()),
            scenario: verdict.and_then(|verdict| verdict.scenario.as_deref()),
            before,
            after,
            in_doubt: verdict.is_some_and(|verdict| verdict.doubt.is_some()),
        };
        json.serialize(serializer)
    }
}
