//! `sep-trace redact` copies test results for publishing, and leaves out what may hold secrets.

use std::path::PathBuf;

use super::{Succeeded, output};
use crate::{error::Result, io::paths, report::findings, results, text};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder of results; it is only read
    from: PathBuf,
    /// The folder for the copy; it must be new or empty
    to: PathBuf,
}

pub(super) fn run(Args { from, to }: Args) -> Result<Succeeded> {
    let redacted = results::redact(&from, &to)?;
    output::say(&findings::human(&redacted.warnings));
    if redacted.files == 0 {
        output::say_line(&format!("warning: {} holds no results, so the copy is empty", paths::as_given(&from)));
    } else {
        output::say_line(&format!("Wrote {} to {}.", text::count(redacted.files, "file"), paths::as_given(&to)));
    }
    Ok(true)
}
