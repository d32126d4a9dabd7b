//! `sep-trace mcp`

use super::{Holds, inputs::Inputs};
use crate::{error::Result, mcp};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Also offer `fix`, whose decisions stand for a review
    #[arg(long)]
    allow_edits: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    mcp::serve(args.inputs.into(), args.allow_edits).map(|()| true)
}
