//! `sep-trace fix`

use super::{
    Holds, PlainFormat,
    inputs::{self, Inputs},
    output,
};
use crate::{
    edit::{plan::Action, repair::Request},
    error::Result,
    io::write,
    project::jobs::Job,
    report,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Also give the spec's words to rows that differ from them only harmlessly
    #[arg(long)]
    reworded: bool,
    /// Move links from the draft and from older revisions to this one, where their rows read the same in it
    #[arg(long, value_name = "REVISION")]
    pin: Option<String>,
    /// Drop the lock's entries whose rows are gone
    #[arg(long)]
    prune: bool,
    /// How to say what was done
    #[arg(long, value_enum, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    decisions: Decisions,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Decisions (ROW is a check id, a name that `review` prints, or FILE:LINE)")]
struct Decisions {
    /// Keep the row's words, lock the spec as it reads now, and mend the link. Repeatable
    #[arg(long, value_name = "ROW")]
    confirm: Vec<String>,
    /// The same, and give the row the spec's words. Repeatable
    #[arg(long, value_name = "ROW")]
    accept: Vec<String>,
    /// Record that no sentence stands behind the row. Repeatable
    #[arg(long, value_name = "ROW")]
    retire: Vec<String>,
    /// Write a row for an id that has none
    #[arg(long, value_name = "CHECK", conflicts_with_all = ["confirm", "accept", "retire", "reworded", "pin", "prune"])]
    adopt: Option<String>,
    /// The file for that row [default: the likeliest]
    #[arg(long, value_name = "N|TOPIC", requires = "adopt")]
    into: Option<String>,
    /// With one decision, the sentence that is meant. Repeat it for each piece
    #[arg(long, value_name = "STATEMENT")]
    at: Vec<String>,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let config = args.inputs.config_for(Job::Fix { adopts: args.decisions.adopt.is_some() })?;
    let loaded = inputs::load(inputs::project(config))?;

    let Decisions { confirm, accept, retire, adopt, into, at } = args.decisions;
    let named = [
        (Action::Confirm, confirm),
        (Action::Accept, accept),
        (Action::Retire, retire),
        (Action::Adopt, Vec::from_iter(adopt)),
    ];
    let decisions =
        named.into_iter().flat_map(|(action, names)| names.into_iter().map(move |name| (action, name))).collect();
    let pin = args.pin.as_deref().map(Into::into);
    let (reworded, prune) = (args.reworded, args.prune);
    let plan = loaded.plan(&Request { decisions, at, into, only: None, reworded, pin, prune })?;
    if !args.dry_run {
        write::apply(&plan.edits)?;
    }
    if args.format == PlainFormat::Json {
        return output::print_json(&report::fix::json(loaded.trace(), &plan, args.dry_run)).map(|()| true);
    } else if args.dry_run {
        output::print(&report::fix::patch(&plan))?;
    }
    output::say(&report::fix::document(loaded.trace(), &plan, args.dry_run).terminal());
    Ok(true)
}
