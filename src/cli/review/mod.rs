//! `sep-trace review` goes through the rows that need a decision, interactively or as a printed list.

mod session;
mod terminal;

use std::io::IsTerminal;

use super::{
    PlainFormat, Succeeded,
    inputs::{self, InputFlags},
    output,
};
use crate::{
    edit::review,
    error::Result,
    project::{Project, jobs::Job},
    report,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print the questions in this format [default: ask them one by one in a terminal, and otherwise print them]
    #[arg(long, value_enum)]
    format: Option<PlainFormat>,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let config = args.inputs.config_for(Job::Review)?;
    if args.format.is_none() && std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        return session::run(&Project::new(config)).map(|()| true);
    }
    let judge = &inputs::load(inputs::project(config))?.judge;
    let (trace, items) = (&judge.trace, judge.trace.review_queue());
    let (questions, causes) = rayon::join(|| review::questions(judge, &items), || judge.causes_of(&trace.claims));
    match args.format {
        Some(PlainFormat::Json) => output::print_json(&report::review::json(trace, &questions, &causes))?,
        _ => output::print(&report::review::document(trace, &questions, &causes).terminal())?,
    }
    Ok(true)
}
