//! `sep-trace lsp` runs the language server for editors.

use super::{Succeeded, inputs::InputFlags};
use crate::lsp;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Ignored. Some editors pass this flag, and stdio is the only transport
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Succeeded {
    lsp::serve(args.inputs.into())
}
