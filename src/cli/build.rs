//! `sep-trace build`

use std::{mem::ManuallyDrop, path::PathBuf};

use super::{
    Holds,
    inputs::{self, Inputs},
    output, progress,
};
use crate::{
    error::Result,
    io::{Disk, paths},
    report::summary,
    text::count,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to write the manifest [default: traceability.json beside the requirement files]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Where to write the site [default: _site]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What the reference implementation's results were made from, such as typescript-sdk@582cea8
    #[arg(long, value_name = "REF")]
    source: Option<String>,
    /// Write nothing; exit 1 when the manifest or the lock would change
    #[arg(long)]
    check: bool,
    /// Write the manifest alone
    #[arg(long)]
    no_site: bool,
    /// Write exactly the manifest of `conformance traceability`, without sep-trace's additions
    #[arg(long)]
    compat: bool,
    /// Show what git knows on the site: the trend, and the commit that changed each sentence
    #[arg(long)]
    history: bool,
    /// Exit 1, after writing, when a check is untested
    #[arg(long)]
    strict: bool,
    /// Build although an implementation has no results, or there is none
    #[arg(long)]
    allow_empty: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let mut config = args.inputs.config()?;
    config.switches.no_site |= args.no_site;
    config.switches.compat |= args.compat;
    config.switches.history |= args.history;
    config.switches.strict |= args.strict;
    config.switches.allow_empty |= args.allow_empty;
    // A manifest that goes elsewhere is an experiment, which should leave no trace among the rows.
    let locks = args.manifest.is_none();
    config.manifest = args.manifest.or(config.manifest);
    config.out = args.out.unwrap_or(config.out);
    if let Some((reference, source)) = config.implementations.first_mut().zip(args.source.as_ref()) {
        reference.profile.source = Some(source.clone());
    }
    config.source = args.source.or(config.source);
    if !config.switches.allow_empty {
        config.require_results(&Disk)?;
    }

    let project = inputs::project(config);
    let (built, done) = progress::showing(project, || -> Result<_> {
        let built = ManuallyDrop::new(project.build(&Disk, locks)?);
        let done = built.refuse_empty().and_then(|()| if args.check { Ok(()) } else { project.write(&built) });
        Ok((built, done))
    })?;
    output::say_warnings(&built.loaded.input_findings);
    done?;

    let (trace, config, path) = (built.loaded.trace(), &project.config, project.config.manifest_path());
    output::say(&summary::document(trace, &built.overview).terminal());
    let is_current = !args.check || built.is_stored(&Disk);
    output::say("\n");
    output::say_line(&match (args.check, is_current, config.switches.no_site) {
        (true, true, _) => format!("{} is up to date.", paths::display(&path)),
        (true, false, _) => format!("{} is out of date; run `sep-trace build`.", paths::display(&path)),
        (false, _, true) => format!("Wrote {}", paths::as_given(&path)),
        (false, _, false) => {
            format!("Wrote {} and {}", paths::as_given(&path), paths::as_given(&config.out.join("index.html")))
        }
    });
    let (lock, missing) = (paths::display(&config.lock_path()), built.locking.locked);
    if missing > 0 {
        let rows = count(missing, &format!("confirmed {}", trace.noun()));
        output::say_line(&if args.check {
            format!("{lock} lacks {rows}; run `sep-trace build`.")
        } else {
            format!("Added {rows} to {lock}; commit it.")
        });
    }
    let untested: usize = built.manifest.entries().map(|entry| entry.summary.untested).sum();
    if config.switches.strict && untested > 0 {
        output::say_line(&format!("--strict: {} untested", count(untested, "check")));
    }
    Ok(is_current && !(args.check && missing > 0) && !(config.switches.strict && untested > 0))
}
