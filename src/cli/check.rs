//! `sep-trace check` prints the findings about a project, and writes nothing.

use std::mem::ManuallyDrop;

use super::{
    Succeeded,
    inputs::{self, InputFlags},
    output, progress,
};
use crate::{
    error::{Error, Result},
    finding::{Code, Finding, Severity},
    io::{Checkout, Disk},
    project::jobs::Job,
    report::findings::{self, FindingsFormat},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// How to print the findings
    #[arg(long, value_enum, default_value = "human")]
    format: FindingsFormat,
    /// An older manifest, as a file or a git revision. Problems that it already records become notes, so only new ones fail
    #[arg(long, value_name = "MANIFEST")]
    baseline: Option<String>,
    /// Print every finding. By default the human format prints only the first few of each code
    #[arg(long)]
    all: bool,
    /// Print only the findings with this code, such as quote-gone. Repeatable
    #[arg(long, value_name = "CODE", value_parser = parse_code)]
    only: Vec<Code>,
    #[command(flatten)]
    inputs: InputFlags,
}

fn parse_code(name: &str) -> Result<Code, &'static str> {
    Code::from_name(name).ok_or("expected a finding's code, such as quote-gone")
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    // Errors in the input are findings like any other here, and are printed in the format that was asked for.
    let found = gather(&args).or_else(Error::into_findings)?;
    let shown = if args.only.is_empty() && !args.all && args.format == FindingsFormat::Human {
        findings::first_of_each(&found)
    } else {
        found.iter().filter(|finding| args.only.is_empty() || args.only.contains(&finding.code)).cloned().collect()
    };
    output::print(&findings::render(&shown, args.format, &Checkout::here()))?;
    output::say(&findings::totals(&found, shown.len(), !args.only.is_empty()).terminal());
    Ok(found.iter().all(|finding| finding.severity == Severity::Note))
}

fn gather(args: &Args) -> Result<Vec<Finding>> {
    let project = inputs::project(args.inputs.config_for(Job::Check)?);
    let baseline = project.baseline(&Disk, args.baseline.as_deref(), &output::say_line)?;
    let loaded = ManuallyDrop::new(progress::showing(project, || project.load_for_check(&Disk, baseline.as_ref()))?);
    Ok(loaded.check(baseline.as_ref(), &output::say_line))
}
