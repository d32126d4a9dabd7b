//! `sep-trace diff` compares two versions of the manifest.

use std::path::PathBuf;

use super::{
    Format, Succeeded,
    inputs::{self, InputFlags},
    output,
};
use crate::{
    error::{Error, Result},
    io::Disk,
    project::{Config, changes, manifests},
    report::{diff::ChangeReport, manifest::Manifest},
    site, spec,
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
    /// Where the site is published. The report then links to it
    #[arg(long, value_name = "URL", value_parser = site_url)]
    site_url: Option<String>,
    #[command(flatten)]
    inputs: InputFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum FailOn {
    Regression,
    Change,
}

pub(super) fn run(args: Args) -> Result<Succeeded> {
    let config = args.inputs.config()?;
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
    let mut report = config.compare_manifests(&old, &new, decisions);
    if args.new.is_none() && !matches!(args.format, Format::Json) && report.wants_details() {
        add_details(&mut report, config, args.site_url.as_deref());
    }
    let whole_report = args.site_url.map(|url| url + site::CHANGES);
    output::print_as(args.format, || report.document(whole_report.as_deref()), || &report)?;
    Ok(match args.fail_on {
        Some(FailOn::Regression) => report.regressions.is_empty(),
        Some(FailOn::Change) => !report.changed,
        None => true,
    })
}

/// Loads the project for the details that a manifest does not have. The comparison itself does not need it.
fn add_details(report: &mut ChangeReport, config: Config, site_url: Option<&str>) {
    let Ok(loaded) = inputs::load(inputs::project(config)) else {
        return output::say_line(
            "The report has no commits, commands or failure messages, because the project could not be loaded. `sep-trace check` says why.",
        );
    };
    changes::add_details(report, &loaded.judge, true, site_url);
}

/// Checks the value of `--site-url`, and ends it with a slash.
fn site_url(url: &str) -> Result<String, &'static str> {
    if spec::is_web_url(url) {
        Ok(format!("{}/", url.trim_end_matches('/')))
    } else {
        Err("it must start with https:// or http://")
    }
}
