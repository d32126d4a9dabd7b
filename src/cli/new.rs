//! `sep-trace new`

use super::{
    Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{
    error::Result,
    io::{Disk, paths},
    project::drafting::Request,
    rows::Subject,
    text::count,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The proposal's number, or a topic
    #[arg(value_name = "N|TOPIC")]
    name: String,
    /// Take the statements that the spec gained since this git revision or older checkout, or from A to B
    #[arg(long, value_name = "REV|A..B|DIR")]
    since: Option<String>,
    /// Take the statements of this page and those under it, or of this section [default: the proposal's Specification section]
    #[arg(long, value_name = "URL")]
    spec_url: Option<String>,
    /// The same, as a path in the draft, such as server/tools#capabilities
    #[arg(long, value_name = "PATH", conflicts_with = "spec_url")]
    spec_path: Option<String>,
    /// Replace the file if there is one
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let Args { name, since, spec_url, spec_path, force, inputs } = args;
    let config = inputs.config()?;
    let request = Request { subject: Subject::named(&name, &config.conventions), since, spec_url, spec_path, force };
    let (path, rows) = inputs::project(config).draft(&Disk, request, &output::say_line)?;
    output::say_line(&format!("Wrote {} with {}.", paths::as_given(&path), count(rows, "row")));
    output::say_line(
        "Next: rename the ids to those that your scenario emits, and exclude what no scenario can observe.",
    );
    Ok(true)
}
