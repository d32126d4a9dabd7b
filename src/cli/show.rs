//! `sep-trace show`

use super::{
    Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{error::Result, report::show};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A check id, a SEP's number or a topic
    #[arg(value_name = "CHECK|N")]
    name: String,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let trace = &inputs::load(inputs::project(args.inputs.config()?))?.trace;
    output::print(&show::document(trace, &args.name)?.terminal()).map(|()| true)
}
