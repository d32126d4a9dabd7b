//! `sep-trace impact`

use std::mem::ManuallyDrop;

use super::{
    Format, Holds,
    diff::FailOn,
    inputs::{self, Inputs},
    output, progress,
};
use crate::{error::Result, io::Disk, project::jobs::Job, report, trace::impact};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The spec before the change, as a git revision or a folder. With A..B, the change from A to B
    #[arg(long, value_name = "REV|A..B|DIR")]
    since: String,
    /// How to print the impact
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Exit 1 when a row needs a person's decision, or when anything is listed
    #[arg(long, value_enum, value_name = "WHAT")]
    fail_on: Option<FailOn>,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let project = inputs::project(args.inputs.config_for(Job::Impact)?);
    let sides = progress::showing(project, || project.before_and_after(&Disk, &args.since, &output::say_line))?;
    let [old, new] = &*ManuallyDrop::new(sides);
    let (news, without_row) = (impact::affected_rows(old, new), new.gained_without_row(&old.spec)?);
    let document = || report::impact::document(new, &news, &without_row);
    output::print_as(args.format, document, || report::impact::json(new, &news, &without_row))?;
    Ok(match args.fail_on {
        Some(FailOn::Regression) => !news.iter().any(|each| matches!(each.effect, impact::Effect::Drifted(_))),
        Some(FailOn::Change) => news.is_empty() && without_row.is_empty(),
        None => true,
    })
}
