//! `sep-trace mcp` runs the MCP server for coding agents.

use super::{Succeeded, inputs::InputFlags};
use crate::{error::Result, mcp};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Also offer the `fix` tool, which lets the agent edit rows and confirm them without a person's review
    #[arg(long)]
    allow_edits: bool,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    mcp::serve(args.inputs.into(), args.allow_edits).map(|()| true)
}
