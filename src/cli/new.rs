//! `sep-trace new` drafts a requirement file from the spec's statements.

use super::{
    Succeeded,
    inputs::{self, InputFlags},
    output,
};
use crate::{
    error::Result,
    io::{Disk, paths},
    project::drafting::DraftRequest,
    rows::Subject,
    text::count,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The proposal's number, or a topic's name
    #[arg(value_name = "N|TOPIC")]
    name: String,
    /// Draft rows for the statements added since this git revision or older checkout, or between A and B
    #[arg(long, value_name = "REV|A..B|DIR")]
    since: Option<String>,
    /// Draft rows for this section, or for this page and the pages under it [default: the proposal's Specification section]
    #[arg(long, value_name = "URL")]
    spec_url: Option<String>,
    /// Like --spec-url, but as a path within the draft revision, such as server/tools#capabilities
    #[arg(long, value_name = "PATH", conflicts_with = "spec_url")]
    spec_path: Option<String>,
    /// Overwrite the requirement file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let Args { name, since, spec_url, spec_path, force, inputs } = args;
    let config = inputs.config()?;
    let request =
        DraftRequest { subject: Subject::named(&name, &config.conventions), since, spec_url, spec_path, force };
    let (path, rows) = inputs::project(config).draft(&Disk, request, &output::say_line)?;
    output::say_line(&format!("Wrote {} with {}.", paths::as_given(&path), count(rows, "row")));
    output::say_line(
        "Next: rename each check id to the one that your test reports, and mark rules that cannot be tested as `excluded`.",
    );
    Ok(true)
}
