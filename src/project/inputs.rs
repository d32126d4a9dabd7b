//! What a caller puts in the place of the config's settings, and what a command needs of the result.

use std::path::{Path, PathBuf};

use super::config::{self, Config, ImplementationConfig};
use crate::{
    error::{Error, Result},
    io::{Files, paths},
    report::command::{Flags, flag},
    results::{Leg, artifacts},
    revision::Revision,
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
    /// The folder of requirement sets.
    pub sets: Option<PathBuf>,
    /// The legs that every implementation claims.
    pub legs: Vec<String>,
    /// Globs of source files.
    pub code: Vec<String>,
}

impl Inputs {
    fn as_flags(&self) -> Flags {
        let path = |name, path: &Option<PathBuf>| path.as_deref().map(|path| flag(name, &paths::display(path)));
        let all = |name, values: &[String]| values.iter().map(|value| flag(name, value)).collect::<String>();
        let of_rows = [path("config", &self.config), path("seps", &self.seps), Some(all("spec", &self.spec))];
        let of_results =
            [Some(all("results", &self.results)), path("artifacts", &self.artifacts), path("sets", &self.sets)];
        Flags {
            of_rows: of_rows.into_iter().flatten().chain([all("code", &self.code)]).collect(),
            of_results: of_results.into_iter().flatten().chain([all("leg", &self.legs)]).collect(),
        }
    }

    pub(crate) fn config_path(&self) -> &Path {
        self.config.as_deref().unwrap_or(Path::new(config::FILE_NAME))
    }
}

impl Config {
    /// Reads the config file, if there is one, and applies the inputs.
    pub fn read(files: &dyn Files, inputs: &Inputs) -> Result<Self> {
        let mut config = Self::of_file(files, inputs.config.as_deref())?;
        config.flags = inputs.as_flags();
        config.seps = inputs.seps.clone().unwrap_or(config.seps);
        config.insists_on_rows = inputs.seps.is_some();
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
        if !inputs.code.is_empty() {
            (config.code.base, config.code.globs) = (PathBuf::new(), inputs.code.clone());
            config.code.kinds.clear();
        }
        config.sets = inputs.sets.clone().or(config.sets);
        let leg = |name: &String| {
            Leg::named(name)
                .ok_or_else(|| Error::CannotRun(format!("there is no leg `{name}`; it is `server` or `client`")))
        };
        let legs: Vec<Leg> = inputs.legs.iter().map(leg).collect::<Result<_>>()?;
        for each in config.implementations.iter_mut().filter(|_| !legs.is_empty()) {
            each.profile.support.legs.clone_from(&legs);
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
            each.results.push(artifact.folder.into());
            each.profile.source = artifact.source.or(each.profile.source.take());
        }
        Ok(())
    }

    /// The files and folders that a build reads, but for the config itself.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let of_spec = self.spec.iter().flat_map(|each| [each.folder.clone(), each.folder.join("../mkdocs.yml")]);
        let of_runs = self.implementations.iter().flat_map(|each| each.results.iter().chain(&each.baselines));
        let others = [&self.sets, &self.theme.templates, &self.theme.stylesheet].into_iter().flatten();
        of_runs
            .map(|input| &input.path)
            .chain(others)
            .chain([&self.seps])
            .cloned()
            .chain(of_spec)
            .chain(self.code.roots())
            .collect()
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

    /// Scores need results, and neither rows nor a spec.
    pub(crate) fn narrow_for_scores(
        &mut self,
        files: &dyn Files,
        name: Option<&str>,
        revision: Option<Revision>,
    ) -> Result<()> {
        self.needs_no_rows = true;
        if name.is_some() {
            self.keep_only(name)?;
        }
        self.require_some_results(files)?;
        self.implementations
            .retain(|each| name.is_some() || revision.iter().all(|asked| each.profile.support.has(asked)));
        self.implementations.iter_mut().for_each(|each| each.profile.support.asked.clone_from(&revision));
        match revision.filter(|_| self.implementations.is_empty()) {
            Some(revision) => Err(Error::CannotRun(format!("no implementation claims {revision}"))),
            None => Ok(()),
        }
    }

    pub(crate) fn require_some_results(&self, files: &dyn Files) -> Result<()> {
        let missing = || Error::CannotRun("there are no results; name them with `--results [NAME=]PATH`".to_owned());
        self.implementations.first().ok_or_else(missing).and_then(|_| self.require_results(files))
    }

    pub(crate) fn require_results(&self, files: &dyn Files) -> Result<()> {
        let mut paths =
            self.implementations.iter().flat_map(|each| each.results.iter().map(move |input| (each, &input.path)));
        paths.find(|(_, path)| !files.exists(path)).map_or(Ok(()), |(each, path)| {
            Err(Error::cannot(&format!("read the results of {} in", each.profile.name), path, "no such file or folder"))
        })
    }

    pub(crate) fn require_spec(&self) -> Result<()> {
        let missing = "this command needs the spec: pass `--spec DIR`, or set `spec` in sep-trace.toml";
        if self.spec.is_empty() { Err(Error::CannotRun(missing.to_owned())) } else { Ok(()) }
    }
}
