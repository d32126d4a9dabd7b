//! `sep-trace lsp`

use super::{Holds, inputs::Inputs};
use crate::lsp;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Some editors pass it. There is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Holds {
    lsp::serve(args.inputs.into())
}
