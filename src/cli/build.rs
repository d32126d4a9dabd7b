//! `sep-trace build`

use std::{
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

use super::{
    Holds,
    built::Built,
    inputs::{self, Inputs},
    output,
    progress::{Progress, Stage},
};
use crate::{
    config::{Config, Switches},
    error::{Error, Result},
    files::{self, Pending},
    limits,
    report::{manifest::Manifest, site::Staging, summary},
    sep,
    text::{self, count},
    trace::{Trace, locate::Quote},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to write the manifest [default: traceability.json in the seps folder]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Where to write the site [default: _site]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What the reference implementation's results were made from, such as typescript-sdk@582cea8
    #[arg(long, value_name = "REF")]
    source: Option<String>,
    /// Write nothing; exit 1 when the manifest on disk differs
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    switches: Switches,
    #[command(flatten)]
    inputs: Inputs,
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let mut config = args.inputs.config()?;
    config.switches = config.switches | args.switches;
    config.manifest = args.manifest.or(config.manifest);
    config.out = args.out.unwrap_or(config.out);
    if let Some((reference, source)) = config.implementations.first_mut().zip(args.source.as_ref()) {
        reference.profile.source = Some(source.clone());
    }
    config.source = args.source.or(config.source);
    if !config.switches.allow_empty {
        inputs::require_results(&config)?;
    }

    let progress = Progress::start();
    // Freeing a large trace would only delay the exit.
    let built = ManuallyDrop::new(Built::new(&config, &progress)?);
    let (trace, path) = (&built.loaded.trace, config.manifest_path());
    let done =
        refuse_empty(trace, &config).and_then(|()| if args.check { Ok(()) } else { write(&built, &config, &progress) });
    drop(progress);
    output::say_warnings(&built.loaded.findings);
    done?;

    output::say(&summary::document(trace, &built.figures).terminal());
    let is_current = !args.check || is_on_disk(&path, &built.json);
    output::say("\n");
    output::say_line(&match (args.check, is_current, config.switches.no_site) {
        (true, true, _) => format!("{} is up to date.", files::display(&path)),
        (true, false, _) => format!("{} is out of date; run `sep-trace build`.", files::display(&path)),
        (false, _, true) => format!("Wrote {}", path.display()),
        (false, _, false) => format!("Wrote {} and {}", path.display(), config.out.join("index.html").display()),
    });
    let untested: usize = built.manifest.entries().values().map(|entry| entry.summary.untested).sum();
    if config.switches.strict && untested > 0 {
        output::say_line(&format!("--strict: {} untested", count(untested, "check")));
    }
    Ok(is_current && !(config.switches.strict && untested > 0))
}

/// A run that went wrong must not pass for lost coverage.
fn refuse_empty(trace: &Trace, config: &Config) -> Result<()> {
    let without: Vec<&str> =
        trace.implementations.iter().filter(|each| !each.has_results).map(|each| each.name.as_str()).collect();
    let has_sep_ids = || trace.implementations[0].evidence.keys().any(|id| sep::number_in_id(id).is_some());
    let problem = if config.switches.allow_empty {
        return Ok(());
    } else if trace.implementations.is_empty() {
        "there are no results; name them with `--results PATH`".to_owned()
    } else if !without.is_empty() {
        format!("there are no results for {}", text::list(&without, 10))
    } else if config.switches.compat && !has_sep_ids() {
        "no result has an id that begins `sep-N-`".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::Refused(format!("{problem}. Nothing was written; `--allow-empty` builds all the same")))
}

/// Stages both outputs before it replaces either.
fn write(built: &Built, config: &Config, progress: &Progress) -> Result<()> {
    progress.enter(Stage::Write);
    let path = config.manifest_path();
    protect(&path, &built.loaded.trace, config)?;
    if config.switches.no_site {
        return files::write(&path, built.json.as_bytes());
    }
    let staging = Staging::new(&config.out, &path)?;
    built.render_site(config, &|name, bytes| {
        progress.count_file();
        staging.write(name, bytes)
    })?;
    let pending = Pending::new(&path, built.json.as_bytes())?;
    staging.commit()?;
    pending.commit()
}

/// Refuses to replace a file when that would lose what a slip on the command line cannot be meant to lose.
fn protect(path: &Path, trace: &Trace, config: &Config) -> Result<()> {
    let checks_no_quote = trace.rows().all(|row| row.location.quote == Quote::Unchecked);
    let is_json = path.extension().is_some_and(|extension| extension == "json");
    if !path.is_file() || (is_json && !checks_no_quote) {
        return Ok(());
    }
    let bytes = files::read(path, limits::REPORT_BYTES)?;
    let loss = match Manifest::parse("", &bytes) {
        Err(_) if !is_json && !bytes.is_empty() => "is no manifest; name another file with `--manifest`",
        Ok(old) if trace.files.is_empty() && !old.rows().is_empty() && !config.switches.allow_empty => {
            "has rows, and the seps folder has no requirement file; check `--seps`, or pass `--allow-empty`"
        }
        Ok(old)
            if checks_no_quote && (trace.spec.is_empty() || !trace.files.is_empty()) && old.has_verified_quotes() =>
        {
            "holds verified quotes, and this build checked none; pass the `--spec [URL=]DIR` that the rows cite, or write elsewhere with `--manifest`"
        }
        _ => return Ok(()),
    };
    Err(Error::Refused(format!("{} {loss}", path.display())))
}

/// Git may have given the committed file other line ends.
fn is_on_disk(path: &Path, json: &str) -> bool {
    files::read(path, limits::REPORT_BYTES).is_ok_and(|bytes| files::decode_lossy(&bytes).replace("\r\n", "\n") == json)
}
