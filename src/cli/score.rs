//! `sep-trace score` prints how many of each revision's required scenarios the implementations pass.

use super::{
    Format, Succeeded,
    inputs::{self, InputFlags},
    output,
};
use crate::{error::Result, judge::conditions, project::jobs::Job, report::score};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The implementation to score [default: all]
    name: Option<String>,
    /// Score only this revision
    #[arg(long, value_name = "R")]
    revision: Option<String>,
    /// How to print the scores
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Exit 1 if a client or server score is below this percentage, or its scenarios were not run
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    min: Option<f64>,
    /// Exit 1 on a violation, if a required scenario does not pass and is not in the baseline of expected failures, or if
    /// a revision or leg that the config or a flag names has no results.
    /// With a baseline, also exit 1 on a warning that it does not list, or on a listed failure that now passes
    #[arg(long, value_enum, value_name = "WHAT")]
    fail_on: Option<FailOn>,
    #[command(flatten)]
    inputs: InputFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Unexpected,
}

fn parse_percent(written: &str) -> Result<f64, &'static str> {
    match written.trim_end_matches('%').parse() {
        Ok(number) if (0.0..=100.0).contains(&number) => Ok(number),
        _ => Err("expected 0 to 100"),
    }
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let config =
        args.inputs.config_for(Job::Score { name: args.name.as_deref(), revision: args.revision.as_deref() })?;
    let loaded = inputs::load(inputs::project(config))?;
    output::say_warnings(&loaded.result_findings());
    let (trace, implementations) = (loaded.trace(), loaded.scored_implementations()?);
    output::print_as(
        args.format,
        || score::document(trace, implementations),
        || score::records_with_common_failures(implementations),
    )?;

    let mut failures = Vec::new();
    for each in implementations {
        let name = &each.name;
        if let Some(percent) = args.min {
            let causes = conditions::why_below(each, percent);
            failures.extend(causes.iter().map(|cause| format!("{name} fails --min {percent}: {cause}")));
        }
        if args.fail_on.is_some() {
            let causes = conditions::why_unexpected(each);
            failures.extend(causes.iter().map(|cause| format!("{name} fails --fail-on unexpected: {cause}")));
        }
    }
    failures.iter().for_each(|line| output::say_line(line));
    Ok(failures.is_empty())
}
