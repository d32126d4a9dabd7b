//! The type that records one difference between two manifests.

use serde::Serialize;

use crate::{ids::CheckId, report::manifest::AnyRow, rows::Subject};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Change {
    pub(super) kind: Kind,
    /// The SEP or topic of the row. A check without a row has none.
    #[serde(serialize_with = "as_text")]
    pub(super) subject: Option<Subject>,
    pub(super) check: Option<CheckId>,
    pub(super) text: String,
    pub(super) implementation: Option<String>,
    /// The scenario, if the verdict changed in that scenario only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) scenario: Option<String>,
    pub(super) before: String,
    pub(super) after: String,
    /// Why a new pass is in doubt, if its row is not confirmed.
    #[serde(rename = "inDoubt", skip_serializing_if = "Option::is_none", serialize_with = "as_true")]
    pub(super) doubt: Option<&'static str>,
    #[serde(skip)]
    pub(super) context: Context,
}

/// Extra detail about a change for the readable report. JSON leaves it out, because scripts can read the manifests.
#[derive(Debug, Clone, Default)]
pub(super) enum Context {
    #[default]
    None,
    /// The scenarios in which a verdict got worse. For a `fail`, also whether that is a violation.
    Runs { scenarios: Vec<String>, is_violation: Option<bool> },
    /// The row's quote in the old manifest.
    OldText(String),
    /// The spec's sentence as the old and the new manifest record it.
    Spec { was: String, now: String, url: Option<String> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    File,
    Verdict,
    Status,
    Quote,
    Link,
    Row,
    Text,
}

fn as_true<S: serde::Serializer>(_: &Option<&str>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(true)
}

fn as_text<S: serde::Serializer>(subject: &Option<Subject>, serializer: S) -> Result<S::Ok, S::Error> {
    subject.as_ref().map(Subject::to_string).serialize(serializer)
}

impl Change {
    pub(super) fn of(kind: Kind, subject: Option<&Subject>, before: &str, after: &str) -> Self {
        let (subject, before, after) = (subject.cloned(), before.to_owned(), after.to_owned());
        Self {
            kind,
            subject,
            check: None,
            text: String::new(),
            implementation: None,
            scenario: None,
            before,
            after,
            doubt: None,
            context: Context::None,
        }
    }
}

pub(super) fn change(kind: Kind, subject: &Subject, row: AnyRow, before: &str, after: &str) -> Change {
    let check = row.check.map(|row| row.check.clone());
    Change { check, text: row.text.trim().to_owned(), ..Change::of(kind, Some(subject), before, after) }
}
