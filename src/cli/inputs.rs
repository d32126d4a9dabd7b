//! Declares the input flags that most commands share, and loads the project that they describe.

use std::path::PathBuf;

use super::progress;
use crate::{
    error::Result,
    io::Disk,
    project::{self, Config, Loaded, Project, jobs::Job},
};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Inputs")]
pub(super) struct InputFlags {
    /// The config file [default: sep-trace.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder of requirement files [default: seps, or src/seps if only that exists]
    #[arg(long, value_name = "DIR")]
    seps: Option<PathBuf>,
    /// A checkout of the MCP spec, or a folder of spec pages with the URL at which they are published. Repeatable
    #[arg(long, value_name = "[URL=]DIR")]
    spec: Vec<String>,
    /// A file or folder with one implementation's test results (checks.json or JUnit). Repeatable; the first is the reference implementation
    #[arg(long, value_name = "[NAME=]PATH")]
    results: Vec<String>,
    /// The results of an empty control: an implementation that does nothing, and so should pass no check. Repeatable
    #[arg(long, value_name = "PATH")]
    empty: Vec<PathBuf>,
    /// The results of a broken control (an implementation with a planted fault), or a folder with a subfolder for each. Repeatable
    #[arg(long, value_name = "PATH")]
    broken: Vec<PathBuf>,
    /// A folder of downloaded GitHub workflow artifacts with the results of the implementations in the config
    #[arg(long, value_name = "DIR", conflicts_with = "results")]
    artifacts: Option<PathBuf>,
    /// The folder of requirement sets, which list the scenarios that each revision requires [default: requirements, or the one in the conformance suite's npm package]
    #[arg(long, value_name = "DIR")]
    sets: Option<PathBuf>,
    /// The side of the protocol that the implementations support: server or client [default: both]. Repeatable
    #[arg(long = "leg", value_name = "LEG")]
    legs: Vec<String>,
    /// Source files with check ids or citations, such as 'src/**/*.ts'. Repeatable
    #[arg(long, value_name = "GLOB")]
    code: Vec<String>,
}

impl From<InputFlags> for project::Inputs {
    fn from(
        InputFlags { config, seps, spec, results, empty, broken, artifacts, sets, legs, code }: InputFlags,
    ) -> Self {
        Self { config, seps, spec, results, empty, broken, artifacts, sets, legs, code }
    }
}

impl InputFlags {
    pub(super) fn config(&self) -> Result<Config> {
        Config::read(&Disk, &self.clone().into())
    }

    pub(super) fn config_for(&self, job: Job) -> Result<Config> {
        self.config()?.for_job(&Disk, job)
    }
}

/// Creates a project that is never freed. The command exits soon, and freeing the parsed data would only delay that.
pub(super) fn project(config: Config) -> &'static Project {
    Box::leak(Box::new(Project::for_one_load(config)))
}

/// Loads a project with a progress bar, and fails if the input has errors. The result is never freed, so the command
/// exits sooner.
pub(super) fn load(project: &Project) -> Result<&'static Loaded> {
    let loaded = progress::showing(project, || project.load(&Disk))?.require_valid_input()?;
    Ok(Box::leak(Box::new(loaded)))
}
