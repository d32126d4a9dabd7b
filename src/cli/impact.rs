//! `sep-trace impact` shows which rules and rows a change to the spec affects.

use std::mem::ManuallyDrop;

use super::{
    Format, Succeeded,
    diff::FailOn,
    inputs::{self, InputFlags},
    output, progress,
};
use crate::{error::Result, io::Disk, project::jobs::Job, report};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The spec before the change, as a git revision or a folder. With A..B, the change from A to B
    #[arg(long, value_name = "REV|A..B|DIR")]
    since: String,
    /// How to print the impact
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Exit 1 if the change leaves a row needing a decision (regression), or if it has any effect (change)
    #[arg(long, value_enum, value_name = "WHAT")]
    fail_on: Option<FailOn>,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let project = inputs::project(args.inputs.config_for(Job::Impact)?);
    let compared = progress::showing(project, || project.impact(&Disk, &args.since, &output::say_line))?;
    let (old, trace, impact, changes) = &*ManuallyDrop::new(compared);
    output::print_as(args.format, || changes.document(None), || report::impact::json(old, trace, impact))?;
    Ok(match args.fail_on {
        Some(FailOn::Regression) => changes.regressions.is_empty(),
        Some(FailOn::Change) => !changes.changed,
        None => true,
    })
}
