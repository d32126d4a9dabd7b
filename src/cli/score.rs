//! `sep-trace score`

use super::{
    Format, Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{error::Result, project::jobs::Job, report::score};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The implementation [default: all]
    name: Option<String>,
    /// Score this revision alone
    #[arg(long, value_name = "R")]
    revision: Option<String>,
    /// How to print the scores
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Exit 1 when a claimed leg passes less than this, or was not run
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min: Option<f64>,
    /// Exit 1 on a violation, or when a required scenario does not pass and no baseline lists it. With a baseline, also on a warning that it does not list, and on an entry that passes
    #[arg(long, value_enum, value_name = "WHAT")]
    fail_on: Option<FailOn>,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Unexpected,
}

fn percent(written: &str) -> Result<f64, &'static str> {
    written
        .trim_end_matches('%')
        .parse()
        .ok()
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or("expected 0 to 100")
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let config =
        args.inputs.config_for(Job::Score { name: args.name.as_deref(), revision: args.revision.as_deref() })?;
    let loaded = inputs::load(inputs::project(config))?;
    output::say_warnings(&loaded.result_findings());
    let (trace, implementations) = (loaded.trace(), loaded.scored_implementations()?);
    output::print_as(args.format, || score::document(trace, implementations), || score::records(implementations))?;

    let mut legs = implementations.iter().flat_map(|each| each.legs());
    let misses_min = args.min.filter(|&percent| legs.any(|(_, leg)| !leg.is_run || !leg.passed.reaches(percent)));
    let is_surprising = args.fail_on.is_some() && implementations.iter().any(|each| each.has_unexpected);
    misses_min.inspect(|percent| {
        output::say_line(&format!("--min: a claimed leg passes less than {percent}%, or was not run"))
    });
    if is_surprising {
        output::say_line(
            "--fail-on: something does not pass that no baseline lists, or a baseline lists something that passes",
        );
    }
    Ok(misses_min.is_none() && !is_surprising)
}
