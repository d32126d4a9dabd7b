//! What a caller puts in the place of the config's settings, and what a command needs of the result.

use std::path::{Path, PathBuf};

use super::config::{self, Config, ImplementationConfig};
use crate::{
    error::{Error, Result},
    io::Files,
    results::artifacts,
    text,
};

/// The input flags. Each replaces its setting in the config.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// The config file, if it is not `sep-trace.toml`.
    pub config: Option<PathBuf>,
    /// The folder of requirement files.
    pub seps: Option<PathBuf>,
    /// Each `[URL=]DIR`.
    pub spec: Vec<String>,
    /// Each `[NAME=]PATH`.
    pub results: Vec<String>,
    /// A folder of downloaded workflow artifacts.
    pub artifacts: Option<PathBuf>,
}

impl Config {
    /// Reads the config file, if there is one, and applies the inputs.
    pub fn read(files: &dyn Files, inputs: &Inputs) -> Result<Self> {
        let mut config = Self::of_file(files, inputs.config.as_deref())?;
        config.seps = inputs.seps.clone().unwrap_or(config.seps);
        if !inputs.spec.is_empty() {
            config.spec = inputs.spec.iter().map(|written| config::mapping(written, Path::new(""))).collect();
        }
        if !inputs.results.is_empty() {
            config.replace_results(files, &inputs.results);
            config.require_results(files)?;
        }
        if let Some(folder) = &inputs.artifacts {
            config.use_artifacts(files, folder)?;
        }
        Ok(config)
    }

    /// The flags decide who takes part and with which files; the rest of a same-named table still applies.
    fn replace_results(&mut self, files: &dyn Files, flags: &[String]) {
        let configured = std::mem::take(&mut self.implementations);
        flags.iter().for_each(|flag| config::add_results(files, &mut self.implementations, flag, Path::new("")));
        for implementation in &mut self.implementations {
            if let Some(table) = configured.iter().find(|table| table.profile.name == implementation.profile.name) {
                *implementation =
                    ImplementationConfig { results: std::mem::take(&mut implementation.results), ..table.clone() };
            }
        }
    }

    fn use_artifacts(&mut self, files: &dyn Files, folder: &Path) -> Result<()> {
        self.implementations.iter_mut().for_each(|each| each.results.clear());
        for artifact in artifacts::find(files, folder)? {
            let Some(each) = self.implementations.iter_mut().find(|each| each.profile.name == artifact.name) else {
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

    /// Leaves out every implementation but the named one, or the first.
    pub(crate) fn keep_only(&mut self, name: Option<&str>) -> Result<()> {
        let names: Vec<String> = self.implementations.iter().map(|each| each.profile.name.clone()).collect();
        self.implementations.retain(|each| name.is_none_or(|name| each.profile.name == name));
        self.implementations.truncate(1);
        match name.filter(|_| self.implementations.is_empty()) {
            Some(name) => Err(Error::CannotRun(format!(
                "there is no implementation `{name}`; the names are: {}",
                text::list(&names, 20)
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn require_results(&self, files: &dyn Files) -> Result<()> {
        let mut paths = self.implementations.iter().flat_map(|each| each.results.iter().map(move |path| (each, path)));
        paths.find(|(_, path)| !files.exists(path)).map_or(Ok(()), |(each, path)| {
            Err(Error::cannot(&format!("read the results of {} in", each.profile.name), path, "no such file or folder"))
        })
    }

    pub(crate) fn require_spec(&self) -> Result<()> {
        let missing = "this command needs the spec: pass `--spec DIR`, or set `spec` in sep-trace.toml";
        if self.spec.is_empty() { Err(Error::CannotRun(missing.to_owned())) } else { Ok(()) }
    }
}
