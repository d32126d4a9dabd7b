//! `sep-trace gate`

use super::{
    Format, Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{
    error::Result,
    ids::ProposalId,
    io::Disk,
    report,
    trace::gate::{self, Request},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The SEP's number
    #[arg(value_name = "N", value_parser = super::sep_number)]
    sep: ProposalId,
    /// The implementation that must pass [default: the first]
    #[arg(long, value_name = "NAME")]
    reference: Option<String>,
    /// The spec before the SEP, as a git revision or a folder. Each MUST and SHOULD that it gained needs a row
    #[arg(long, value_name = "REV|DIR")]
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
    config.policy.complete.extend(args.complete.then_some(args.sep));
    config.keep_only(args.reference.as_deref())?;
    config.require_results(&Disk)?;
    let project = inputs::project(config);
    let loaded = inputs::load(project)?;
    output::say_warnings(&loaded.input_findings);
    let trace = &loaded.trace;
    let gained = |since: &String| trace.gained_since(&project.spec_at(&Disk, since, &output::say_line)?);
    let gained = args.since.as_ref().map(gained).transpose()?;
    let gate = gate::evaluate(
        trace,
        &Request { sep: args.sep, policy: &project.config.policy, reference: trace.implementations.first(), gained },
    );
    output::print_as(
        args.format,
        || report::gate::document(trace, args.sep, &gate),
        || report::gate::json(trace, args.sep, &gate),
    )?;
    Ok(gate.is_met())
}
