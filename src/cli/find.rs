//! `sep-trace find` searches the spec for the sentences that best match some words or a check id.

use super::{
    PlainFormat, Succeeded,
    inputs::{self, InputFlags},
    output,
};
use crate::{error::Result, judge::search::Finder, project::jobs::Job, report::find};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The words to search for. They do not have to match exactly
    #[arg(required_unless_present = "undeclared")]
    words: Vec<String>,
    /// Suggest sentences for each check id that is in the results but has no row
    #[arg(long, conflicts_with = "words")]
    undeclared: bool,
    /// Search only these pages or this section [default: the newest revision and every document without revisions, or what the check refers to]
    #[arg(long = "in", value_name = "URL-PREFIX")]
    within: Option<String>,
    /// How to print the sentences
    #[arg(long, value_enum, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let config = args.inputs.config_for(Job::Find { undeclared: args.undeclared })?;
    let judge = &inputs::load(inputs::project(config))?.judge;
    let words = args.words.join(" ");
    let query = if args.undeclared { None } else { Some(words.as_str()) };
    let found = Finder::new(judge, args.within.as_deref())?.find(query);
    output::print_as(args.format.into(), || find::document(&judge.trace, &found), || find::json(&judge.trace, &found))?;
    Ok(true)
}
