//! The errors that stop a command. The kind of error decides the exit status.

use std::fmt::{self, Display};

use crate::finding::Finding;

/// The reason why a command could not produce its result.
#[derive(Debug)]
pub enum Error {
    /// An input file has errors, which the findings describe. The exit status is 1.
    Input(Vec<Finding>),
    /// The command declined to continue, for example because it would lose data. The exit status is 1.
    Refused(String),
    /// The command could not run, for example because of wrong usage, a missing path or a failed write. The exit status
    /// is 2.
    CannotRun(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Returns the findings of an input error, for a caller that reports them like any others. Other errors stay
    /// errors.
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
