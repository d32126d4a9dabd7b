//! `sep-trace fix` updates rows to match the spec, and records a person's decisions in the lock.

use super::{
    PlainFormat, Succeeded,
    inputs::{self, InputFlags},
    output,
};
use crate::{
    edit::{plan::Action, repair::FixRequest},
    error::Result,
    io::write,
    project::jobs,
    report,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print the changes to rows as a diff, sum up those to the lock, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Also update quotes that differ from the spec only in trivial ways, such as "each" for "every"
    #[arg(long)]
    reworded: bool,
    /// Repair only this row, and leave all others as they are
    #[arg(long, value_name = "ROW", conflicts_with_all = ["pin", "prune"])]
    only: Option<String>,
    /// Point links to the draft or to an older revision at this revision, if it has the same text
    #[arg(long, value_name = "REVISION")]
    pin: Option<String>,
    /// Remove the lock's entries for rows that have been deleted
    #[arg(long)]
    prune: bool,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    decisions: Decisions,
    #[command(flatten)]
    inputs: InputFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Decisions (ROW is a check id, a name that `review` prints, or FILE:LINE)")]
struct Decisions {
    /// Record that the row is still right for the spec's current text. Keeps its quote and updates its link. Repeatable
    #[arg(long, value_name = "ROW")]
    confirm: Vec<String>,
    /// Confirm the row only for the text of this revision, and keep its link
    #[arg(long, value_name = "REVISION", requires = "confirm")]
    revision: Option<String>,
    /// Confirm the row, and replace its quote with the spec's current words. Repeatable
    #[arg(long, value_name = "ROW")]
    accept: Vec<String>,
    /// Record that the spec does not have the row's rule, or that a check id without a row tests no rule. Repeatable
    #[arg(long, value_name = "ROW")]
    retire: Vec<String>,
    /// Write a row for a check id that is in the results but has no row
    #[arg(long, value_name = "CHECK", conflicts_with_all = ["confirm", "accept", "retire", "reworded", "pin", "prune"])]
    adopt: Option<String>,
    /// Write an exclusion for this statement, or one for each uncovered MUST and SHOULD under this URL or path
    #[arg(long, value_name = "STATEMENT|URL", requires = "reason")]
    exclude: Option<String>,
    /// Why the statement is excluded, or why the row is retired
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// The issue that tracks the gap that --exclude records
    #[arg(long, value_name = "URL", requires = "exclude")]
    issue: Option<String>,
    /// The proposal or topic that gets the new rows [default: the best guess]
    #[arg(long, value_name = "N|TOPIC")]
    into: Option<String>,
    /// The id of the spec's sentence that the decision is about, as `review` and `find` print it. Repeat it if the quote spans several
    #[arg(long, value_name = "STATEMENT")]
    at: Vec<String>,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let Decisions { confirm, revision, accept, retire, adopt, exclude, reason, issue, into, at } = args.decisions;
    let named = [
        (Action::Confirm, confirm),
        (Action::Accept, accept),
        (Action::Retire, retire),
        (Action::Adopt, adopt.into_iter().collect()),
        (Action::Exclude, exclude.into_iter().collect()),
    ];
    let decisions =
        named.into_iter().flat_map(|(action, names)| names.into_iter().map(move |name| (action, name))).collect();
    let pin = args.pin.as_deref().map(Into::into);
    let (reworded, prune) = (args.reworded, args.prune);
    let revision = revision.as_deref().map(Into::into);
    let request = FixRequest { decisions, at, revision, into, reason, issue, only: args.only, reworded, pin, prune };
    let loaded = jobs::load_for_fix(&request, |job| inputs::load(inputs::project(args.inputs.config_for(job)?)))?;
    let plan = loaded.plan(&request)?;
    if !args.dry_run {
        write::apply(&plan.edits)?;
    }
    if args.format == PlainFormat::Json {
        output::print_json(&report::fix::json(loaded.trace(), &plan, args.dry_run))?;
        return Ok(true);
    }
    if args.dry_run {
        output::print(&report::fix::patch(&plan))?;
    }
    output::say(&report::fix::document(loaded.trace(), &plan, args.dry_run).terminal());
    Ok(true)
}
