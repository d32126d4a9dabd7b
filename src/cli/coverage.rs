//! `sep-trace coverage`

use super::{
    Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{
    error::{Error, Result},
    report::{coverage, escape},
    trace::{Trace, coverage::Statement},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A page, a section, or the start of pages' URLs or paths [default: the revisions and pages that some row cites]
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
    let config = args.inputs.config()?;
    inputs::require_spec(&config)?;
    let trace = &inputs::load_once(&config)?.trace;
    let statements = match &args.prefix {
        Some(prefix) => under(trace, prefix)?,
        None => trace.statements_on(&trace.cited_pages).collect(),
    };
    inputs::require_readable(&trace.spec)?;
    match args.format {
        Format::Human => output::print(&coverage::document(trace, &statements).terminal())?,
        Format::Json => output::print_json(&coverage::records(trace, &statements))?,
        Format::Csv => output::print(&escape::for_log(&coverage::csv(trace, &statements)))?,
    }
    Ok(true)
}

fn under(trace: &Trace, prefix: &str) -> Result<Vec<Statement>> {
    let spec = &trace.spec;
    let path = prefix.trim_matches('/');
    let starts_so =
        |&page: &usize| spec.entries[page].url.starts_with(path) || spec.entries[page].route.starts_with(path);
    let pages: Vec<usize> = (0..spec.entries.len()).filter(starts_so).collect();
    if !pages.is_empty() {
        spec.load(pages.iter().copied());
        return Ok(trace.statements_on(&pages).collect());
    }
    let citation = spec.resolve(&spec.absolute_url(prefix));
    match citation.page.zip(citation.section) {
        Some((page, section)) => Ok(Statement::all_in(spec, page, section).collect()),
        None => Err(Error::CannotRun(format!("the spec has no page or section at {prefix}"))),
    }
}
