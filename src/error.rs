//! Why a command stopped, which decides its exit status.

use std::fmt::{self, Display};

use crate::finding::Finding;

/// Why there is no answer at all.
#[derive(Debug)]
pub enum Error {
    /// The input has errors. Exit 1.
    Input(Vec<Finding>),
    /// Going on would lose something. Exit 1.
    Refused(String),
    /// Wrong usage, a missing path, a failed write. Exit 2.
    CannotRun(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// For a job to which errors in the input are findings like any other.
    pub(crate) fn into_findings(self) -> Result<Vec<Finding>> {
        if let Self::Input(findings) = self { Ok(findings) } else { Err(self) }
    }
}

impl From<Finding> for Error {
    fn from(finding: Finding) -> Self {
        Self::Input(vec![finding])
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Input(findings) => {
                findings.iter().try_for_each(|each| writeln!(formatter, "{}: {}", each.place.file, each.message))
            }
            Self::Refused(message) | Self::CannotRun(message) => formatter.write_str(message),
        }
    }
}

impl std::error::Error for Error {}
