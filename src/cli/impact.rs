//! `sep-trace impact`

use std::mem::ManuallyDrop;

use super::{
    Format, Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{error::Result, io::Disk, report, trace::impact};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The spec before the change, as a git revision or a folder
    #[arg(long, value_name = "REV|DIR")]
    since: String,
    /// How to print the impact
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let mut config = args.inputs.config()?;
    // Which statements have a row does not depend on any result.
    config.implementations.clear();
    let project = inputs::project(config);
    let new = &inputs::load(project)?.trace;
    let old = ManuallyDrop::new(project.trace_at(&Disk, &args.since, &output::say_line)?);
    let (news, without_row) = (impact::affected_rows(&old, new), new.gained_without_row(&old.spec)?);
    let document = || report::impact::document(new, &news, &without_row);
    output::print_as(args.format, document, || report::impact::json(new, &news, &without_row)).map(|()| true)
}
