//! `sep-trace impact`

use std::mem::ManuallyDrop;

use super::{
    Format, Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{
    error::Result,
    report, sep,
    trace::{Trace, impact},
};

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
    let before = || -> Result<_> {
        let spec = inputs::spec_since(&config, &args.since)?;
        Ok(ManuallyDrop::new(Trace::new(sep::read_folder(&config.seps)?.0, spec, Vec::new())))
    };
    let (new, old) = (inputs::load_once(&config)?, before()?);
    let new = &new.trace;
    let news = impact::affected_rows(&old, new);
    let mut without_row = new.gained_since(&old.spec);
    without_row
        .retain(|statement| !statement.is_answered_by(&new.spec, new.rows_on(statement.id).map(|row| row.location)));
    [&old.spec, &new.spec].into_iter().try_for_each(inputs::require_readable)?;
    let document = || report::impact::document(new, &news, &without_row);
    output::print_as(args.format, document, || report::impact::json(new, &news, &without_row)).map(|()| true)
}
