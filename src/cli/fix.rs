//! `sep-trace fix`

use super::{
    Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{
    edit::repair::{self, Options},
    error::Result,
    report,
    revision::Revision,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Also give reworded rows the spec's current words, unless a keyword, negation or number changed
    #[arg(long)]
    reworded: bool,
    /// Give this row the current words although its rule changed: a check id, or FILE:LINE. Repeatable
    #[arg(long, value_name = "CHECK")]
    accept: Vec<String>,
    /// Move links to the draft to this dated revision, where the quote stands in it
    #[arg(long, value_name = "REVISION")]
    pin: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let mut config = args.inputs.config()?;
    config.implementations.clear();
    config.require_spec()?;
    let loaded = inputs::load(inputs::project(config))?;
    let (trace, pin) = (&loaded.trace, args.pin.as_deref().map(Revision::from));
    let repairs = repair::plan(trace, Options { reworded: args.reworded, accept: &args.accept, pin: pin.as_ref() })?;
    if args.dry_run {
        output::print(&repairs.iter().map(|repair| report::fix::patch(trace, repair)).collect::<String>())?;
    } else {
        loaded.save(&repairs)?;
    }
    output::say(&report::fix::document(trace, &repairs, args.dry_run).terminal());
    Ok(true)
}
