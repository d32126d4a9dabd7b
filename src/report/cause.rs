//! Why words of the spec no longer stand, as far as its git history tells.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Cause {
    /// They stood just before this commit, and never since.
    ChangedBy(Commit),
    /// No commit of the branch had them, so they are a paraphrase and no drift.
    NeverStood,
    /// Why no commit can be named, and what to do about that.
    Unknown(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Commit {
    /// The full hash.
    pub(crate) id: String,
    /// YYYY-MM-DD
    pub(crate) date: String,
    pub(crate) subject: String,
}

impl Cause {
    /// In lower case and without a full stop, to follow a label.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::ChangedBy(Commit { id, date, subject }) => format!("changed by {id:.10} on {date}: {subject}"),
            Self::NeverStood => "these words never stood on this branch, so they are a paraphrase".to_owned(),
            Self::Unknown(reason) => reason.clone(),
        }
    }
}
