//! One difference between two manifests.

use serde::Serialize;

use crate::{ids::CheckId, report::manifest::AnyRow, rows::Subject};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Change {
    pub(super) kind: Kind,
    /// None for an id without a row.
    #[serde(serialize_with = "as_text")]
    pub(super) subject: Option<Subject>,
    pub(super) check: Option<CheckId>,
    pub(super) text: String,
    pub(super) implementation: Option<String>,
    /// Where the change is in one scenario alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) scenario: Option<String>,
    pub(super) before: String,
    pub(super) after: String,
    /// For a new pass of a check that is not confirmed, why that is no plain pass.
    #[serde(rename = "inDoubt", skip_serializing_if = "Option::is_none", serialize_with = "as_true")]
    pub(super) doubt: Option<&'static str>,
    #[serde(skip)]
    pub(super) context: Context,
}

/// What a reviewer needs beside the two states, and a script finds in the manifests.
#[derive(Debug, Clone, Default)]
pub(super) enum Context {
    #[default]
    None,
    /// The scenarios in which a verdict got worse. For a `fail`, also whether that is a violation.
    Runs { scenarios: Vec<String>, is_violation: Option<bool> },
    /// The row's words as they were.
    OldText(String),
    /// The spec's words where the row stands, on each side. They are the row's own where it is word for word.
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
