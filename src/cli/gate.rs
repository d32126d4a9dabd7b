//! `sep-trace gate`

use std::mem::ManuallyDrop;

use super::{
    Format, Holds,
    inputs::{self, Inputs},
    output, progress,
};
use crate::{
    error::Result,
    io::Disk,
    project::since::Side,
    report,
    rows::Subject,
    trace::gate::{self, Request},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The proposal's number, or a topic
    #[arg(value_name = "N|TOPIC")]
    name: String,
    /// The implementation that must pass [default: the first]
    #[arg(long, value_name = "NAME")]
    reference: Option<String>,
    /// The spec before the proposal, as a git revision or a folder, or before and after it as A..B. Each MUST and SHOULD that it gained needs a row
    #[arg(long, value_name = "REV|A..B|DIR")]
    since: Option<String>,
    /// Confirm, as the sponsor, that the file is complete, where that cannot be measured
    #[arg(long)]
    complete: bool,
    /// How to print the checklist
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let mut config = args.inputs.config()?;
    let subject = &Subject::named(&args.name, &config.conventions);
    config.policy.complete.extend(args.complete.then(|| subject.clone()));
    config.keep_only(args.reference.as_deref())?;
    config.require_results(&Disk)?;
    let project = inputs::project(config);
    let sides = args.since.map(|since| project.sides(&Disk, &since, &output::say_line)).transpose()?;
    let new = sides.as_ref().map_or(&Side::Today, |sides| &sides.new);
    let loaded = ManuallyDrop::new(progress::showing(project, || project.load_at(&Disk, new))?.whole()?);
    output::say_warnings(&loaded.input_findings);
    let trace = &loaded.trace;
    let gained = sides.map(|sides| trace.gained_since(&project.spec_at(&Disk, &sides.old)?)).transpose()?;
    let gate = gate::evaluate(
        trace,
        &Request { subject, policy: &project.config.policy, reference: trace.implementations.first(), gained },
    );
    output::print_as(
        args.format,
        || report::gate::document(trace, subject, &gate),
        || report::gate::json(trace, subject, &gate),
    )?;
    Ok(gate.is_met())
}
