//! `sep-trace check`

use std::mem::ManuallyDrop;

use super::{
    Holds,
    inputs::{self, Inputs},
    output, progress,
};
use crate::{
    error::{Error, Result},
    finding::{Finding, Severity},
    io::Disk,
    project::manifests,
    report::findings::{self, Format},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// How to print the findings
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// A manifest, as a file or a git revision. Drift that it already records is only a note
    #[arg(long, value_name = "MANIFEST")]
    baseline: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    // Errors in the input are findings like any other here, and are printed in the format that was asked for.
    let found = match gather(&args) {
        Ok(found) | Err(Error::Input(found)) => found,
        Err(other) => return Err(other),
    };
    output::print(&findings::render(&found, args.format))?;
    output::say_line(&findings::tally(&found));
    Ok(found.iter().all(|finding| finding.severity == Severity::Note))
}

fn gather(args: &Args) -> Result<Vec<Finding>> {
    let project = inputs::project(args.inputs.config()?);
    let loaded = ManuallyDrop::new(progress::showing(project, || project.load(&Disk))?);
    if project.config.spec.is_empty() {
        output::say_line("No quote was checked: there is no --spec.");
    }
    let read = |name: &String| manifests::read(&Disk, name, &project.config.manifest_path(), &output::say_line);
    Ok(loaded.findings_beyond(args.baseline.as_ref().map(read).transpose()?.as_ref()))
}
