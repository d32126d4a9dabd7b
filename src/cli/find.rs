//! `sep-trace find`

use super::{
    Holds, PlainFormat,
    inputs::{self, Inputs},
    output,
};
use crate::{error::Result, judge::search::Finder, project::jobs::Job, report::find};

#[derive(clap::Args)]
pub(super) struct Args {
    /// What the sentence says, in any words
    #[arg(required_unless_present = "undeclared")]
    words: Vec<String>,
    /// Do so for each id that runs emit and no row declares
    #[arg(long, conflicts_with = "words")]
    undeclared: bool,
    /// Look only in these pages, or in this section [default: the newest revision, or the one that an id is for]
    #[arg(long = "in", value_name = "URL-PREFIX")]
    within: Option<String>,
    /// How to print the sentences
    #[arg(long, value_enum, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let config = args.inputs.config_for(Job::Find { undeclared: args.undeclared })?;
    let judge = &inputs::load(inputs::project(config))?.judge;
    let found = Finder::new(judge, args.within.as_deref())?.find((!args.undeclared).then_some(&args.words.join(" ")));
    output::print_as(args.format.into(), || find::document(&judge.trace, &found), || find::json(&judge.trace, &found))?;
    Ok(true)
}
