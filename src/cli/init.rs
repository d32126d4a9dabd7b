//! `sep-trace init` writes a first config file, and optionally a GitHub workflow.

use super::{Succeeded, output};
use crate::{error::Result, io::Disk, project::init};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Also write a workflow that refreshes the manifest and publishes the site each week
    #[arg(long)]
    github: bool,
    /// The repository and commit of sep-trace that the workflow uses
    #[arg(long, value_name = "OWNER/REPO@COMMIT", requires = "github", value_parser = parse_action)]
    action: Option<String>,
}

fn parse_action(written: &str) -> Result<String, &'static str> {
    let is_plain = written.chars().all(|character| character.is_ascii_alphanumeric() || "-_./@".contains(character));
    let fits = is_plain && written.split_once('@').is_some_and(|(repository, _)| repository.contains('/'));
    if fits { Ok(written.to_owned()) } else { Err("expected OWNER/REPO@COMMIT") }
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    init::write(&Disk, args.github, args.action.as_deref(), &output::say_line).map(|()| true)
}
