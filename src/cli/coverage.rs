//! `sep-trace coverage`

use super::{
    Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{
    error::Result,
    report::{coverage, escape},
    spec::Statement,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A page, a section, or the start of pages' URLs or paths [default: the revisions and pages that rows stand in, or else all]
    #[arg(value_name = "URL-PREFIX")]
    prefix: Option<String>,
    /// How to print the statements
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Json,
    Csv,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let mut config = args.inputs.config()?;
    config.require_spec()?;
    config.needs_no_rows = true;
    let trace = &inputs::load(inputs::project(config))?.trace;
    let statements = match &args.prefix {
        Some(prefix) => Statement::all_under(&trace.spec, prefix)?,
        None if trace.cited_pages.is_empty() => Statement::all_under(&trace.spec, "/")?,
        None => trace.statements_on(&trace.cited_pages).collect(),
    };
    match args.format {
        Format::Human => output::print(&coverage::document(trace, &statements).terminal())?,
        Format::Json => output::print_json(&coverage::records(trace, &statements))?,
        Format::Csv => output::print(&escape::for_log(&coverage::csv(trace, &statements)))?,
    }
    Ok(true)
}
