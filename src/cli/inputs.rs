//! The input flags that commands share.

use std::path::PathBuf;

use super::progress;
use crate::{
    error::Result,
    io::Disk,
    project::{self, Config, Loaded, Project, jobs::Job},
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
    /// The folder of requirement sets [default: requirements, or that of the harness's npm package]
    #[arg(long, value_name = "DIR")]
    sets: Option<PathBuf>,
    /// The leg that the implementations claim: server or client [default: both]. Repeatable
    #[arg(long = "leg", value_name = "LEG")]
    legs: Vec<String>,
    /// Source files with check ids or citations, such as 'src/**/*.ts'. Repeatable
    #[arg(long, value_name = "GLOB")]
    code: Vec<String>,
}

impl From<Inputs> for project::Inputs {
    fn from(Inputs { config, seps, spec, results, artifacts, sets, legs, code }: Inputs) -> Self {
        Self { config, seps, spec, results, artifacts, sets, legs, code }
    }
}

impl Inputs {
    pub(super) fn config(&self) -> Result<Config> {
        Config::read(&Disk, &self.clone().into())
    }

    pub(super) fn config_for(&self, job: Job) -> Result<Config> {
        self.config()?.for_job(&Disk, job)
    }
}

/// For a command that ends soon after: freeing what it parsed would only delay its exit.
pub(super) fn project(config: Config) -> &'static Project {
    Box::leak(Box::new(Project::for_one_load(config)))
}

/// Fails on an error in the input. Like the project, the trace is never freed.
pub(super) fn load(project: &Project) -> Result<&'static Loaded> {
    let loaded = progress::showing(project, || project.load(&Disk))?.whole()?;
    Ok(Box::leak(Box::new(loaded)))
}
