//! Why words of the spec no longer stand, as far as its git history tells.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::trace::RowId;

pub(crate) type Causes = FxHashMap<RowId, Cause>;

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
    pub(crate) fn commit(&self) -> Option<&Commit> {
        if let Self::ChangedBy(commit) = self { Some(commit) } else { None }
    }

    /// In lower case and without a full stop, to follow a label.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::ChangedBy(Commit { id, date, subject }) => format!("changed by {id:.10} on {date}: {subject}"),
            Self::NeverStood => {
                "these words never stood there on this branch, so they are a paraphrase or from elsewhere".to_owned()
            }
            Self::Unknown(reason) => reason.clone(),
        }
    }
}
