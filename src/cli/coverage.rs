//! `sep-trace coverage` lists the spec's statements, and says which of them have a row.

use super::{
    Succeeded,
    inputs::{self, InputFlags},
    output,
};
use crate::{
    error::Result,
    project::jobs::Job,
    report::{coverage, escape},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// List only this section, or the pages whose URL or path starts with this [default: the revisions and pages that
    /// rows link to, or else all]
    #[arg(value_name = "URL-PREFIX")]
    prefix: Option<String>,
    /// How to print the statements
    #[arg(long, value_enum, default_value = "human")]
    format: CoverageFormat,
    #[command(flatten)]
    inputs: InputFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CoverageFormat {
    Human,
    Json,
    Csv,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let trace = inputs::load(inputs::project(args.inputs.config_for(Job::Coverage)?))?.trace();
    let statements = trace.statements_under(args.prefix.as_deref())?;
    match args.format {
        CoverageFormat::Human => output::print(&coverage::document(trace, &statements).terminal())?,
        CoverageFormat::Json => output::print_json(&coverage::records(trace, &statements))?,
        CoverageFormat::Csv => output::print(&escape::for_log(&coverage::csv(trace, &statements)))?,
    }
    let left_out = trace.spec.left_out(args.prefix.as_deref(), &trace.cited_pages)?;
    let note = coverage::left_out(&trace.spec, &left_out).terminal();
    match args.format {
        _ if left_out.is_empty() => {}
        CoverageFormat::Human => output::print(&format!("\n{note}"))?,
        CoverageFormat::Json | CoverageFormat::Csv => output::say(&note),
    }
    Ok(true)
}
