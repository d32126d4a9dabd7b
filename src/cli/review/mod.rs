//! `sep-trace review` goes through the rows that need a decision, or the statements without a row, interactively or as a printed list.

mod keys;
mod screen;
mod session;
mod terminal;

use std::io::IsTerminal;

use super::{
    PlainFormat, Succeeded,
    coverage::FilterFlags,
    inputs::{self, InputFlags},
    output,
};
use crate::{
    edit::review,
    error::Result,
    project::{Project, jobs::Job},
    report,
    spec::SentenceId,
    trace::Trace,
};

#[derive(clap::Args)]
#[command(mut_group("FilterFlags", |group| group.requires("uncovered")))]
pub(super) struct Args {
    /// Go through the statements that have no row, MUSTs first
    #[arg(long)]
    uncovered: bool,
    /// With --uncovered, only this section, or the pages whose URL or path starts with this [default: the revisions and
    /// pages that rows link to, or else all]
    #[arg(value_name = "URL-PREFIX", requires = "uncovered")]
    prefix: Option<String>,
    #[command(flatten)]
    filters: FilterFlags,
    /// The proposal or topic that gets the new rows [default: the best guess for each]
    #[arg(long, value_name = "N|TOPIC")]
    into: Option<String>,
    /// Print the questions in this format [default: ask them one by one in a terminal, and otherwise print them]
    #[arg(long, value_enum)]
    format: Option<PlainFormat>,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let config = args.inputs.config_for(if args.uncovered { Job::Coverage } else { Job::Review })?;
    let filter = args.filters.into();
    let uncovered = |trace: &Trace| -> Result<Option<Vec<SentenceId>>> {
        if !args.uncovered {
            return Ok(None);
        }
        trace.uncovered_queue(args.prefix.as_deref(), &filter).map(Some)
    };
    if args.format.is_none() && std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        return session::run(&Project::new(config), uncovered, args.into).map(|()| true);
    }
    let judge = &inputs::load(inputs::project(config))?.judge;
    let trace = &judge.trace;
    if let Some(statements) = uncovered(trace)? {
        let questions = review::about_statements(judge, &statements, args.into.as_deref());
        match args.format {
            Some(PlainFormat::Json) => output::print_json(&report::uncovered::json(trace, &questions))?,
            _ => output::print(&report::uncovered::document(trace, &questions).terminal())?,
        }
        return Ok(true);
    }
    let items = trace.review_queue();
    let (questions, causes) = rayon::join(|| review::questions(judge, &items), || judge.causes_of(&trace.claims));
    match args.format {
        Some(PlainFormat::Json) => output::print_json(&report::review::json(trace, &questions, &causes))?,
        _ => output::print(&report::review::document(trace, &questions, &causes).terminal())?,
    }
    Ok(true)
}
