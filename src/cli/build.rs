//! `sep-trace build` writes the manifest and the site, adds confirmed rows to the lock, and prints a summary.

use std::{mem::ManuallyDrop, path::PathBuf};

use super::{
    Succeeded,
    inputs::{self, InputFlags},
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
    /// The version of the reference implementation that was tested, such as typescript-sdk@582cea8
    #[arg(long, value_name = "REF")]
    source: Option<String>,
    /// Write nothing, and exit 1 if the manifest or the lock would change
    #[arg(long)]
    check: bool,
    /// Do not write the site
    #[arg(long)]
    no_site: bool,
    /// Write the same manifest as `conformance traceability`, without the keys that sep-trace adds
    #[arg(long)]
    compat: bool,
    /// Add git history to the site: a trend chart, and the commit that changed each sentence
    #[arg(long)]
    history: bool,
    /// After writing, exit 1 if the reference implementation has no result for some check
    #[arg(long)]
    strict: bool,
    /// Build even if results or requirement files are missing
    #[arg(long)]
    allow_empty: bool,
    #[command(flatten)]
    inputs: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let mut config = args.inputs.config()?;
    config.switches.no_site |= args.no_site;
    config.switches.compat |= args.compat;
    config.switches.history |= args.history;
    config.switches.strict |= args.strict;
    config.switches.allow_empty |= args.allow_empty;
    config.allow_spec_alone();
    // A build with --manifest is an experiment, so it does not change the lock.
    let updates_lock = args.manifest.is_none();
    if args.manifest.is_some() {
        config.usual_manifest = Some(config.manifest_path());
        config.manifest = args.manifest;
    }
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
        let built = ManuallyDrop::new(project.build(&Disk, updates_lock)?);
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
            format!("{lock} is missing {rows}; run `sep-trace build`.")
        } else {
            format!("Added {rows} to {lock}; commit it.")
        });
    }
    let untested: usize = built.manifest.entries().map(|entry| entry.summary.untested).sum();
    let fails_strict = config.switches.strict && untested > 0;
    if fails_strict {
        output::say_line(&format!(
            "--strict failed: the reference implementation has no result for {}.",
            count(untested, "check")
        ));
    }
    let is_lock_current = !args.check || missing == 0;
    Ok(is_current && is_lock_current && !fails_strict)
}
