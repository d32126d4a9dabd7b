//! `sep-trace gate` checks whether a SEP is ready to become Final.

use std::mem::ManuallyDrop;

use super::{
    Format, Succeeded,
    inputs::{self, InputFlags},
    output, progress,
};
use crate::{error::Result, io::Disk, project::jobs::Job, report, rows::Subject};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The proposal's number, or a topic's name
    #[arg(value_name = "N|TOPIC")]
    name: String,
    /// The implementation that must pass [default: the first]
    #[arg(long, value_name = "NAME")]
    reference: Option<String>,
    /// The spec before the proposal, as a git revision or a folder, or the proposal's commits as A..B. Each MUST and SHOULD added since then needs a row [default: the file's `spec_change`]
    #[arg(long, value_name = "REV|A..B|DIR")]
    since: Option<String>,
    /// Confirm, as the proposal's sponsor, that every MUST and SHOULD has a row. This counts only if sep-trace cannot check it
    #[arg(long)]
    complete: bool,
    /// How to print the checklist
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let mut config = args.inputs.config_for(Job::Gate { reference: args.reference.as_deref() })?;
    let subject = &Subject::named(&args.name, &config.conventions);
    if args.complete {
        config.policy.complete.extend([subject.clone()]);
    }
    let project = inputs::project(config);
    let judge = || project.gate(&Disk, subject, args.since.as_deref(), &output::say_line);
    let (loaded, gate) = progress::showing(project, judge)?;
    let loaded = ManuallyDrop::new(loaded);
    output::say_warnings(&loaded.input_findings);
    let trace = loaded.trace();
    output::print_as(
        args.format,
        || report::gate::document(trace, subject, &gate),
        || report::gate::json(trace, subject, &gate),
    )?;
    Ok(gate.is_met())
}
