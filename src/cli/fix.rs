//! `sep-trace fix`

use rayon::prelude::*;

use super::{
    Holds,
    inputs::{self, Inputs},
    output,
};
use crate::{
    edit::{
        repair::{self, Options, Planner},
        rewrite,
    },
    error::{Error, Result},
    files::Pending,
    report::{
        document::{Document, Entry, Line, Tone},
        escape,
    },
    sep::RequirementFile,
    text::{self, count},
    trace::{RowId, Trace, locate::Quote},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Also give reworded rows the spec's current words, unless a keyword, negation or number changed
    #[arg(long)]
    reworded: bool,
    /// Give this row the current words although its rule changed: a check id, or FILE:LINE. Repeatable
    #[arg(long, value_name = "CHECK")]
    accept: Vec<String>,
    /// Move links to the draft to this dated revision, where the quote stands in it
    #[arg(long, value_name = "REVISION")]
    pin: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
}

struct Outcome<'a> {
    file: &'a RequirementFile,
    text: String,
    repaired: usize,
    left: Vec<(RowId, String)>,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let mut config = args.inputs.config()?;
    config.implementations.clear();
    inputs::require_spec(&config)?;
    let trace = &inputs::load_once(&config)?.trace;
    validate(&args, trace)?;
    let planner =
        Planner::new(trace, Options { reworded: args.reworded, accept: &args.accept, pin: args.pin.as_deref() });
    let outcomes: Vec<Outcome> =
        (0..trace.files.len()).into_par_iter().map(|file| repair_file(trace, &planner, file)).collect();

    let changed = || outcomes.iter().filter(|outcome| outcome.repaired > 0);
    if args.dry_run {
        output::print(&changed().map(patch).collect::<String>())?;
    } else {
        let staged: Vec<Pending> =
            changed().map(|outcome| rewrite::stage(outcome.file, &outcome.text)).collect::<Result<_>>()?;
        staged.into_iter().try_for_each(Pending::commit)?;
    }
    let rows = count(changed().map(|outcome| outcome.repaired).sum(), "row");
    let done = format!(
        "{} {rows} in {}.",
        if args.dry_run { "Would repair" } else { "Repaired" },
        count(changed().count(), "file")
    );
    output::say(&report(trace, &outcomes, done).terminal());
    Ok(true)
}

fn validate(args: &Args, trace: &Trace) -> Result<()> {
    if let Some(name) = args.accept.iter().find(|name| !trace.rows().any(|row| repair::is_named(row, name))) {
        let near = text::nearest(name, trace.declared_checks())
            .map_or(String::new(), |near| format!("; did you mean `{near}`?"));
        return Err(Error::CannotRun(format!("no row is named `{name}`{near}")));
    }
    let dated: Vec<&str> =
        trace.spec.areas.iter().filter_map(|area| area.revision()).filter(|name| *name != "draft").collect();
    match args.pin.as_deref().filter(|pin| !dated.contains(pin)) {
        Some(pin) => {
            Err(Error::CannotRun(format!("the spec has no dated revision `{pin}`; it has: {}", text::list(&dated, 20))))
        }
        None => Ok(()),
    }
}

fn repair_file<'a>(trace: &'a Trace, planner: &Planner, at: usize) -> Outcome<'a> {
    let (mut repairs, mut left) = (Vec::new(), Vec::new());
    for row in trace.rows_of(at) {
        let decision = planner.decide(row);
        left.extend(decision.left.map(|why| (row.id, why)));
        repairs.extend((decision.repair != repair::Repair::default()).then_some((row.id.row, decision.repair)));
    }
    let file = &trace.files[at];
    let rewrite = rewrite::apply(file, &repairs);
    let shared = "its YAML cannot be changed without changing more, as when an anchor shares it; change it by hand";
    left.extend(rewrite.refused.iter().map(|&row| (RowId { file: at, row }, shared.to_owned())));
    Outcome { file, text: rewrite.text, repaired: repairs.len() - rewrite.refused.len(), left }
}

fn patch(outcome: &Outcome) -> String {
    let (source, name) = (&outcome.file.source, escape::line(&outcome.file.source.name));
    let diff = similar::TextDiff::from_lines(&source.text, &outcome.text);
    let patch = diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string();
    escape::for_log(&patch.replace(|c: char| c.is_control() && !c.is_ascii_whitespace(), "\u{fffd}"))
}

/// What was done, then what is left for a person, with the rows that need the same thing together.
fn report(trace: &Trace, outcomes: &[Outcome], done: String) -> Document {
    let mut left: Vec<_> =
        outcomes.iter().flat_map(|outcome| &outcome.left).map(|(id, why)| (trace.row(*id), why)).collect();
    left.sort_by_key(|(row, why)| (row.location.change.is_none(), row.location.quote != Quote::Gone, *why));
    let entry = |same: &[(crate::trace::TracedRow, &String)]| {
        let (first, why) = same[0];
        let state = first.location.change.map_or(first.location.quote.name().to_owned(), |change| change.describe());
        let name = |(row, _): &(crate::trace::TracedRow, _)| {
            Line::from(row.origin()).code(row.check().map_or(String::new(), |check| format!(" {check}")))
        };
        Entry { line: Line::new(Tone::Strong, state).text(": ").advice(why), details: same.iter().map(name).collect() }
    };
    let mut document = Document::default();
    document.paragraph(done);
    let alike = left.chunk_by(|a, b| a.1 == b.1 && a.0.location.quote == b.0.location.quote);
    document.section(format!("Left for a person: {}", count(left.len(), "row")), alike.map(entry));
    document
}
