//! `sep-trace diff` compares two versions of the manifest.

use std::path::PathBuf;

use super::{Format, Succeeded, output};
use crate::{
    error::{Error, Result},
    io::Disk,
    project::{Config, Inputs, manifests},
    report::{diff, manifest::Manifest},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The old manifest: a file, a git revision, or REV:PATH
    old: String,
    /// The new manifest: a file, a git revision, or REV:PATH [default: the manifest on disk]
    new: Option<String>,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Exit 1 on a regression, or on any change. A new `source` version alone does not count as a change
    #[arg(long, value_enum, value_name = "WHAT")]
    fail_on: Option<FailOn>,
    /// The file to read at a git revision [default: traceability.json beside the requirement files]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// The config file [default: sep-trace.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder of requirement files [default: seps, or src/seps if only that exists]
    #[arg(long, value_name = "DIR")]
    seps: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum FailOn {
    Regression,
    Change,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let config = Config::read(&Disk, &Inputs { config: args.config, seps: args.seps, ..Inputs::default() })?;
    let path = args.manifest.unwrap_or_else(|| config.manifest_path());
    let read = |name: &str| manifests::read(&Disk, name, &path, &output::say_line);
    let read_new = || args.new.as_deref().map_or_else(|| manifests::read_file(&Disk, &path), read);
    let (old, new) = rayon::join(|| read(&args.old), read_new);
    let (old, new) = (old?, new?);
    if old == Manifest::default() && new == Manifest::default() {
        return Err(Error::cannot(
            "read",
            &path,
            "it does not exist in either version; run `sep-trace build` to write it",
        ));
    }
    let decisions = manifests::decisions(&Disk, &args.old, args.new.as_deref(), &config.lock_path())?;
    let diff = diff::compare(&old, &new, decisions, &config.conventions);
    output::print_as(args.format, || diff::document(&diff, &old, &new, &config.conventions), || &diff)?;
    Ok(match args.fail_on {
        Some(FailOn::Regression) => diff.regressions.is_empty(),
        Some(FailOn::Change) => !diff.changed,
        None => true,
    })
}
