//! The input flags that commands share, and the pipeline from them to a `Trace`.

use std::{
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{
    output,
    progress::{Progress, Stage},
};
use crate::{
    config::{self, Config, ImplementationConfig},
    error::{Error, Result},
    files,
    finding::{self, Code, Finding, Place},
    git,
    results::{self, artifacts, baseline},
    sep,
    spec::{Checkout, Mapping, Spec},
    trace::{self, Trace, evidence::Submission},
};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Inputs")]
pub(super) struct Inputs {
    /// The config file [default: sep-trace.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder of requirement files [default: seps, or src/seps where only that exists]
    #[arg(long, value_name = "DIR")]
    seps: Option<PathBuf>,
    /// A checkout of the MCP spec, or a folder of Markdown that is served at URL. Repeatable
    #[arg(long, value_name = "[URL=]DIR")]
    spec: Vec<String>,
    /// One implementation's checks.json or JUnit files: a folder or a file. Repeatable; the first is the reference
    #[arg(long, value_name = "[NAME=]PATH")]
    results: Vec<String>,
    /// A folder of downloaded workflow artifacts, which hold the results of the config's implementations
    #[arg(long, value_name = "DIR", conflicts_with = "results")]
    artifacts: Option<PathBuf>,
}

/// A trace, with the findings of its inputs.
pub(super) struct Loaded {
    pub(super) trace: Trace,
    /// All but those about drift, which `trace::findings::drift` gives for each row.
    pub(super) findings: Vec<Finding>,
}

impl Inputs {
    /// The config, with each setting that a flag replaces replaced.
    pub(super) fn config(&self) -> Result<Config> {
        let mut config = Config::read(self.config.as_deref())?;
        config.seps = self.seps.clone().unwrap_or(config.seps);
        if !self.spec.is_empty() {
            config.spec = self.spec.iter().map(|written| config::mapping(written, Path::new(""))).collect();
        }
        if !self.results.is_empty() {
            config.replace_results(&self.results);
            require_results(&config)?;
        }
        if let Some(folder) = &self.artifacts {
            use_artifacts(&mut config, folder)?;
        }
        Ok(config)
    }

    pub(super) fn config_path(&self) -> &Path {
        self.config.as_deref().unwrap_or(Path::new(config::FILE_NAME))
    }
}

pub(super) fn require_results(config: &Config) -> Result<()> {
    let paths = config.implementations.iter().flat_map(|each| each.results.iter().map(move |path| (each, path)));
    match paths.into_iter().find(|(_, path)| !path.exists()) {
        Some((each, path)) => {
            Err(Error::cannot(&format!("read the results of {} in", each.profile.name), path, "no such file or folder"))
        }
        None => Ok(()),
    }
}

pub(super) fn require_spec(config: &Config) -> Result<()> {
    let missing = || {
        Error::CannotRun("this command needs the spec: pass `--spec DIR`, or set `spec` in sep-trace.toml".to_owned())
    };
    if config.spec.is_empty() { Err(missing()) } else { Ok(()) }
}

fn use_artifacts(config: &mut Config, folder: &Path) -> Result<()> {
    config.implementations.iter_mut().for_each(|each| each.results.clear());
    for artifact in artifacts::find(folder)? {
        let Some(each) = config.implementations.iter_mut().find(|each| each.profile.name == artifact.name) else {
            return Err(Error::Refused(format!(
                "there are results for `{}`, which no [[implementation]] in the config names",
                artifact.name
            )));
        };
        each.results.push(artifact.folder);
        each.profile.source = artifact.source.or(each.profile.source.take());
    }
    Ok(())
}

/// For a command that ends soon after: freeing a large trace would only delay its exit.
pub(super) fn load_once(config: &Config) -> Result<ManuallyDrop<Loaded>> {
    load(config, &Progress::start()).map(ManuallyDrop::new)
}

/// Reads everything before it stops on an error, so that one run shows them all.
pub(super) fn load(config: &Config, progress: &Progress) -> Result<Loaded> {
    let submit = |each| submission(each, progress);
    let ((files, spec), submissions) = rayon::join(
        || rayon::join(|| sep::read_folder(&config.seps), || Spec::open(&config.spec)),
        || config.implementations.par_iter().map(submit).collect::<Vec<_>>(),
    );
    let (files, mut findings) = files?;
    let (submissions, found): (Vec<_>, Vec<_>) = submissions.into_iter().unzip();
    findings.extend(found.into_iter().flatten());

    progress.enter(Stage::Trace);
    let trace = Trace::new(files, spec?, submissions);
    findings.extend(trace.spec.findings());
    if findings.iter().any(|finding| finding.code.is_input_error()) {
        return Err(Error::Input(graded(config, findings)));
    }
    findings.extend(trace::findings::others(&trace));
    Ok(Loaded { trace, findings: graded(config, findings) })
}

/// At the levels that the config gives them, worst first.
pub(super) fn graded(config: &Config, findings: Vec<Finding>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = findings.into_iter().filter_map(|finding| config.grade(finding)).collect();
    finding::sort_worst_first(&mut findings);
    findings
}

/// Results that a config names may not have been made yet, which only `build` and `gate` mind.
fn submission(config: &ImplementationConfig, progress: &Progress) -> (Submission, Vec<Finding>) {
    let (paths, absent): (Vec<PathBuf>, Vec<PathBuf>) = config.results.iter().cloned().partition(|path| path.exists());
    let mut results = results::read(&paths, &|| progress.count_file());
    let skipped = |path: &PathBuf| {
        Finding::new(Code::SkippedFile, Place::file(files::display(path)), "not read: these results do not exist")
    };
    results.findings.extend(absent.iter().filter(|_| !paths.is_empty()).map(skipped));
    let mut findings = results.findings.clone();
    let read =
        config.baselines.iter().filter_map(|path| baseline::read(path).map_err(|finding| findings.push(finding)).ok());
    let expectations = read.flatten().collect();
    let baseline = (!config.baselines.is_empty()).then_some(expectations);
    (Submission { profile: config.profile.clone(), results, baseline }, findings)
}

/// The spec as it was. A folder replaces the first mapped one; a revision applies to all in the first one's repository.
pub(super) fn spec_since(config: &Config, since: &str) -> Result<Spec> {
    require_spec(config)?;
    let mut mappings: Vec<Mapping> = config.spec.clone();
    let commit = git::commit(&mappings[0].checkout.folder, since).ok();
    let is_folder = Path::new(since).is_dir();
    if is_folder && commit.is_some() && !since.starts_with(['.', '/']) {
        return Err(Error::CannotRun(format!(
            "`{since}` is both a folder and a git revision; write ./{since} or {since}^0"
        )));
    }
    // What another branch did since the two parted is no part of this one's change.
    let fork =
        commit.as_ref().filter(|_| !is_folder).and_then(|commit| git::fork_point(&mappings[0].checkout.folder, commit));
    if let Some(fork) = &fork {
        output::say_line(&format!("Comparing with {fork:.10}, where this branch left {since}."));
    }
    for (at, Mapping { checkout, .. }) in mappings.iter_mut().enumerate() {
        if is_folder && at == 0 {
            *checkout = Checkout { folder: since.into(), revision: None };
        } else if !is_folder && (at == 0 || git::commit(&checkout.folder, since).ok() == commit) {
            checkout.revision = Some(fork.as_deref().unwrap_or(since).to_owned());
        } else {
            output::say_line(&format!(
                "warning: `--since` does not reach {}, which is taken as unchanged",
                checkout.folder.display()
            ));
        }
    }
    let spec = Spec::open(&mappings)?;
    if spec.entries.is_empty() {
        return Err(Error::CannotRun(format!("{} holds no page at {since}", mappings[0].checkout.folder.display())));
    }
    Ok(spec)
}

/// Pages are read on first use, so a command that reads more of them after `load` asks again.
pub(super) fn require_readable(spec: &Spec) -> Result<()> {
    let mut errors = spec.findings();
    errors.retain(|finding| finding.code != Code::SkippedFile);
    finding::sort_worst_first(&mut errors);
    if errors.is_empty() { Ok(()) } else { Err(Error::Input(errors)) }
}
