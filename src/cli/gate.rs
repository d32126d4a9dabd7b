//! `sep-trace gate`

use super::{
    Format, Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{
    error::{Error, Result},
    report, text,
    trace::gate::{self, Request},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The SEP's number
    #[arg(value_name = "N", value_parser = super::sep_number)]
    sep: u32,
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
    if let Some(name) = &args.reference {
        let names: Vec<String> = config.implementations.iter().map(|each| each.profile.name.clone()).collect();
        config.implementations.retain(|each| each.profile.name == *name);
        if config.implementations.is_empty() {
            return Err(Error::CannotRun(format!(
                "there is no implementation `{name}`; the names are: {}",
                text::list(&names, 20)
            )));
        }
    }
    config.implementations.truncate(1);
    inputs::require_results(&config)?;
    let loaded = inputs::load_once(&config)?;
    output::say_warnings(&loaded.findings);
    let trace = &loaded.trace;
    let old = args.since.as_ref().map(|since| inputs::spec_since(&config, since)).transpose()?;
    let gained = old.as_ref().map(|old| trace.gained_since(old));
    let gate = gate::evaluate(
        trace,
        &Request { sep: args.sep, policy: &config.policy, reference: trace.implementations.first(), gained },
    );
    old.iter().chain([&trace.spec]).try_for_each(inputs::require_readable)?;
    output::print_as(
        args.format,
        || report::gate::document(trace, args.sep, &gate),
        || report::gate::json(trace, args.sep, &gate),
    )?;
    Ok(gate.is_met())
}
