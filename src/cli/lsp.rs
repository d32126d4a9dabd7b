//! `sep-trace lsp` runs the language server for editors.

use super::{Holds, inputs::Inputs};
use crate::lsp;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Ignored. Some editors pass this flag, and stdio is the only transport
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Holds {
    lsp::serve(args.inputs.into())
}
