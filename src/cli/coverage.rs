//! `sep-trace coverage` lists the spec's statements, and says which of them have a row.

use super::{
    Succeeded,
    inputs::{self, InputFlags},
    output,
};
use crate::{
    error::{Error, Result},
    project::jobs::Job,
    report::{coverage, escape},
    results::controls::ControlKind,
    spec::Statement,
    text::{count, keyword::Level},
    trace::{
        State, Trace,
        filter::{self, StatementFilter},
    },
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// List only this section, or the pages whose URL or path starts with this [default: the revisions and pages that
    /// rows link to, or else all]
    #[arg(value_name = "URL-PREFIX")]
    prefix: Option<String>,
    #[command(flatten)]
    filters: FilterFlags,
    /// Exit 1 if a listed MUST or SHOULD has this state. Without a prefix, this lists every page that counts. Repeatable
    #[arg(long, value_name = "STATE")]
    fail_on: Vec<String>,
    /// How to print the statements
    #[arg(long, value_enum, default_value = "human")]
    format: CoverageFormat,
    #[command(flatten)]
    inputs: InputFlags,
}

#[derive(clap::Args)]
pub(super) struct FilterFlags {
    /// List only the statements with this state, such as uncovered or checked. Repeatable
    #[arg(long, value_name = "STATE")]
    state: Vec<String>,
    /// List only the statements of this level: MUST, SHOULD or MAY. Repeatable
    #[arg(long, value_name = "LEVEL")]
    level: Vec<String>,
    /// List only the statements that this party must follow, such as client or server. Repeatable
    #[arg(long, value_name = "ACTOR")]
    actor: Vec<String>,
}

impl From<FilterFlags> for StatementFilter {
    fn from(FilterFlags { state, level, actor }: FilterFlags) -> Self {
        Self { states: state, levels: level, actors: actor }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CoverageFormat {
    Human,
    Json,
    Csv,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let failing_states = filter::states_named(&args.fail_on)?;
    let filter = StatementFilter::from(args.filters);
    failing_states.iter().try_for_each(|&state| filter.allow_failing_on(state))?;
    let trace = inputs::load(inputs::project(args.inputs.config_for(Job::Coverage)?))?.trace();
    // A gate must not pass because nobody has cited a page yet.
    let is_gate = !failing_states.is_empty();
    let prefix = args.prefix.as_deref().or(if is_gate { Some("/") } else { None });
    let all = trace.statements_under(prefix)?;
    if is_gate {
        refuse_blind_gate(trace, &all, args.prefix.as_deref(), &filter, &failing_states)?;
    }
    let statements = trace.filtered(&all, &filter)?;
    match args.format {
        CoverageFormat::Human => output::print(&coverage::document(trace, &all, &statements).terminal())?,
        CoverageFormat::Json => output::print_json(&coverage::records(trace, &statements))?,
        CoverageFormat::Csv => output::print(&escape::for_log(&coverage::csv(trace, &statements)))?,
    }
    let left_out = trace.spec.left_out(prefix, &trace.cited_pages)?;
    let note = coverage::left_out(&trace.spec, &left_out).terminal();
    match args.format {
        _ if left_out.is_empty() => {}
        CoverageFormat::Human => output::print(&format!("\n{note}"))?,
        CoverageFormat::Json | CoverageFormat::Csv => output::say(&note),
    }
    let mut passes = true;
    for state in State::OF_STATEMENTS.into_iter().filter(|state| failing_states.contains(state)) {
        for level in [Level::Must, Level::Should] {
            let failing = trace.count_states(statements.iter().copied().filter(|each| each.level == level)).of(state);
            if failing > 0 {
                let noun = format!("{} {}", state.name(), level.name());
                output::say_line(&format!("Failed because of {}.", count(failing, &noun)));
                passes = false;
            }
        }
    }
    Ok(passes)
}

/// Refuses a `--fail-on` that would pass only because it cannot see what it is meant to test.
fn refuse_blind_gate(
    trace: &Trace,
    statements: &[Statement],
    prefix: Option<&str>,
    filter: &StatementFilter,
    failing_states: &[State],
) -> Result<()> {
    let place = prefix.map_or("in the spec".to_owned(), |prefix| format!("under {prefix}"));
    let of_actors = StatementFilter { actors: filter.actors.clone(), ..StatementFilter::default() };
    let missing_control = trace.controls.iter().find(|each| each.kind == ControlKind::Empty && !each.has_results);
    Err(Error::CannotRun(if statements.is_empty() {
        format!(
            "there is no statement {place}, so `--fail-on` has nothing to test; `sep-trace coverage /` lists the pages that have some"
        )
    } else if trace.filtered(statements, &of_actors)?.is_empty() {
        format!(
            "no statement {place} is for the actor {}, so `--fail-on` has nothing to test",
            filter.actors.join(" or ")
        )
    } else if let Some(control) = missing_control
        && failing_states.contains(&State::Untested)
    {
        format!(
            "there are no results for {control} in {}, so `--fail-on untested` would miss vacuous checks",
            control.origin
        )
    } else if let Some(check) = trace.declared_checks().find(|check| check.evidence.may_be_vacuous)
        && failing_states.contains(&State::Untested)
    {
        format!(
            "a scenario of `{}` left no results on an empty control, so the check may be vacuous; `sep-trace check` names the folder",
            check.id
        )
    } else {
        return Ok(());
    }))
}
