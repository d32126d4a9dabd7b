//! `sep-trace find`

use super::{
    Holds, PlainFormat,
    inputs::{self, Inputs},
    output,
};
use crate::{edit::find::Finder, error::Result, project::jobs::Job, report::find};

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
    let trace = &inputs::load(inputs::project(config))?.trace;
    let finder = Finder::new(trace, args.within.as_deref())?;
    let found = find::Found::new(trace, &finder, (!args.undeclared).then_some(&args.words.join(" ")));
    output::print_as(args.format.into(), || found.document(trace), || found.json(trace)).map(|()| true)
}
