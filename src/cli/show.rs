//! `sep-trace show` prints everything that is known about one name, such as a check id or a SEP's number.

use super::{
    PlainFormat, Succeeded,
    inputs::{self, InputFlags},
    output,
};
use crate::{
    error::Result,
    project::jobs::Job,
    report::show::{self, Shown},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A check id, a row's or a citation's name, a statement's id, a proposal's number, a topic, an implementation or a scenario
    #[arg(value_name = "NAME")]
    name: String,
    /// How to print the details
    #[arg(long, value_enum, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let config = args.inputs.config_for(Job::Show)?;
    let judge = &inputs::load(inputs::project(config))?.judge;
    let trace = &judge.trace;
    let shown = Shown::named(trace, &args.name)?;
    let causes = judge.causes_of(shown.claims(trace).into_iter().map(|(claim, _)| claim));
    match args.format {
        PlainFormat::Human => output::print(&show::document(trace, &shown, &causes).terminal())?,
        PlainFormat::Json => output::print_json(&show::json(trace, &shown, &causes))?,
    }
    Ok(true)
}
