//! Applies the command line's input flags to the config, and checks that a command has the inputs that it needs.

use std::path::{Path, PathBuf};

use super::config::{self, Config, ImplementationConfig};
use crate::{
    error::{Error, Result},
    io::{Files, paths},
    report::command::{Flags, flag},
    results::{
        Leg,
        artifacts::{self, Artifact},
        controls::{ControlKind, ControlPath},
    },
    revision::Revision,
    text,
};

/// The input flags of the command line. Each flag that is set replaces the matching setting in the config file.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// The config file, if it is not `sep-trace.toml`.
    pub config: Option<PathBuf>,
    /// The folder of requirement files.
    pub seps: Option<PathBuf>,
    /// The spec's folders, each written as `[URL=]DIR`.
    pub spec: Vec<String>,
    /// The test results, each written as `[NAME=]PATH`, where `NAME` is the implementation.
    pub results: Vec<String>,
    /// The results of empty controls, which are implementations that do nothing.
    pub empty: Vec<PathBuf>,
    /// The results of broken controls, which are implementations with a planted fault.
    pub broken: Vec<PathBuf>,
    /// A folder of downloaded workflow artifacts.
    pub artifacts: Option<PathBuf>,
    /// The folder of requirement sets.
    pub sets: Option<PathBuf>,
    /// The legs (`client` or `server`) that every implementation claims to support.
    pub legs: Vec<String>,
    /// Globs that match the source files to search for citations and check ids.
    pub code: Vec<String>,
}

impl Inputs {
    /// Formats the inputs as command-line flags, so that suggested commands can repeat them.
    fn as_flags(&self) -> Flags {
        let texts = |all: &[PathBuf]| all.iter().map(|path| paths::as_given(path)).collect::<Vec<_>>();
        let of_rows = [
            ("config", texts(self.config.as_slice())),
            ("seps", texts(self.seps.as_slice())),
            ("spec", self.spec.clone()),
            ("code", self.code.clone()),
        ];
        let of_results = [
            ("results", self.results.clone()),
            ("empty", texts(&self.empty)),
            ("broken", texts(&self.broken)),
            ("artifacts", texts(self.artifacts.as_slice())),
            ("sets", texts(self.sets.as_slice())),
        ];
        let mut flags = Flags::default();
        flags.of_rows = of_rows.map(|(name, values)| flags.path_flags(name, &values)).concat();
        flags.of_results = of_results.map(|(name, values)| flags.path_flags(name, &values)).concat();
        flags.of_results.extend(self.legs.iter().map(|leg| flag("leg", leg)));
        flags
    }

    /// Changes the working directory to the config file's folder, and returns the same inputs as seen from there.
    pub(crate) fn enter_config_folder(mut self) -> Result<Self> {
        let named = paths::parent(self.config_path()).to_owned();
        let cannot_enter = |cause: std::io::Error| Error::cannot("enter", &named, cause);
        if named == Path::new(".") {
            return Ok(self);
        }
        let folder = paths::real(&named).map_err(cannot_enter)?;
        let moved = |path: &str| paths::relative(&folder, Path::new(path));
        self.config = self.config_path().file_name().map(PathBuf::from);
        let folders = [&mut self.seps, &mut self.artifacts, &mut self.sets].into_iter().flatten();
        for path in folders.chain(&mut self.empty).chain(&mut self.broken) {
            *path = paths::relative(&folder, path).into();
        }
        for written in &mut self.spec {
            let mapping = config::parse_mapping(written, Path::new(""));
            *written = format!("{}={}", mapping.url, paths::relative(&folder, &mapping.folder));
        }
        for written in &mut self.results {
            *written = match written.split_once('=') {
                Some((name, path)) if !name.is_empty() && !Path::new(written).exists() => {
                    format!("{name}={}", moved(path))
                }
                _ => moved(written),
            };
        }
        self.code = self.code.iter().map(|glob| moved(glob)).collect();
        std::env::set_current_dir(&folder).map_err(cannot_enter)?;
        Ok(self)
    }

    pub(crate) fn config_path(&self) -> &Path {
        self.config.as_deref().unwrap_or(Path::new(config::FILE_NAME))
    }
}

impl Config {
    /// Reads the config file, if there is one, and overrides its settings with `inputs`.
    pub fn read(files: &dyn Files, inputs: &Inputs) -> Result<Self> {
        let mut config = Self::from_file(files, inputs.config.as_deref())?;
        config.flags = inputs.as_flags();
        config.seps = inputs.seps.clone().unwrap_or(config.seps);
        config.has_seps_flag = inputs.seps.is_some();
        if !inputs.spec.is_empty() {
            config.spec = inputs.spec.iter().map(|written| config::parse_mapping(written, Path::new(""))).collect();
        }
        if !inputs.results.is_empty() {
            config.replace_results(files, &inputs.results);
            config.require_results(files)?;
        }
        config.replace_controls(files, ControlKind::Empty, &inputs.empty)?;
        config.replace_controls(files, ControlKind::Broken, &inputs.broken)?;
        if let Some(folder) = &inputs.artifacts {
            config.use_artifacts(files, folder)?;
        }
        if !inputs.code.is_empty() {
            (config.code.base, config.code.globs) = (PathBuf::new(), inputs.code.clone());
            config.code.kinds.clear();
            config.code.citation_patterns.clear();
            config.code.is_from_flag = true;
        }
        config.sets = inputs.sets.clone().or(config.sets);
        let leg = |name: &String| {
            Leg::named(name)
                .ok_or_else(|| Error::CannotRun(format!("there is no leg `{name}`; use `server` or `client`")))
        };
        let legs: Vec<Leg> = inputs.legs.iter().map(leg).collect::<Result<_>>()?;
        if !legs.is_empty() {
            for each in &mut config.implementations {
                each.profile.support.legs.clone_from(&legs);
            }
        }
        Ok(config)
    }

    /// Replaces the implementations with the ones that the `--results` flags name. An `[[implementation]]` table with
    /// the same name keeps its other settings.
    fn replace_results(&mut self, files: &dyn Files, flags: &[String]) {
        let configured = std::mem::take(&mut self.implementations);
        for flag in flags {
            config::add_results(files, &mut self.implementations, flag, Path::new(""));
        }
        if let ([table], [new]) = (&configured[..], &self.implementations[..]) {
            let (name, support) = (&table.profile.name, &table.profile.support);
            let has_settings = !(support.revisions.is_empty() && support.legs.is_empty() && table.baselines.is_empty());
            if has_settings && new.profile.name != *name && !flags[0].starts_with(&format!("{}=", new.profile.name)) {
                self.replaced_by_unnamed = Some((name.clone(), flags[0].clone()));
            }
        }
        for implementation in &mut self.implementations {
            if let Some(table) = configured.iter().find(|table| table.profile.name == implementation.profile.name) {
                *implementation =
                    ImplementationConfig { results: std::mem::take(&mut implementation.results), ..table.clone() };
            }
        }
    }

    /// Replaces the controls of one kind with the paths that its flags name, if there are any.
    fn replace_controls(&mut self, files: &dyn Files, kind: ControlKind, paths: &[PathBuf]) -> Result<()> {
        if let Some(missing) = paths.iter().find(|path| !files.exists(path)) {
            return Err(Error::cannot(
                &format!("read the {} control in", kind.name()),
                missing,
                "no such file or folder",
            ));
        }
        if !paths.is_empty() {
            self.controls.retain(|control| control.kind != kind);
            self.controls.extend(paths.iter().map(|path| ControlPath::new(kind, path.clone())));
        }
        Ok(())
    }

    /// Replaces the controls of each kind that was uploaded. The config must name that kind, so that a build can tell
    /// when its upload is missing.
    fn use_control_artifacts(&mut self, artifacts: &[Artifact]) -> Result<()> {
        for kind in ControlKind::ALL {
            let uploaded: Vec<_> = artifacts.iter().filter(|artifact| artifact.control == Some(kind)).collect();
            if uploaded.is_empty() {
                continue;
            }
            if self.controls.iter().all(|control| control.kind != kind) {
                let kind = kind.name();
                return Err(Error::Refused(format!(
                    "the artifacts include {kind} controls, but the config names none; add `{kind} = \"controls/{kind}\"` under [controls]"
                )));
            }
            self.controls.retain(|control| control.kind != kind);
            let control = |each: &Artifact| ControlPath { kind, name: each.name.clone(), path: each.folder.clone() };
            self.controls.extend(uploaded.into_iter().map(control));
        }
        Ok(())
    }

    /// Replaces every implementation's results with the workflow artifacts that were downloaded into `folder`.
    fn use_artifacts(&mut self, files: &dyn Files, folder: &Path) -> Result<()> {
        self.implementations.iter_mut().for_each(|each| each.results.clear());
        let artifacts = artifacts::find(files, folder)?;
        self.use_control_artifacts(&artifacts)?;
        for artifact in artifacts.into_iter().filter(|artifact| artifact.control.is_none()) {
            let Some(each) = self.implementations.iter_mut().find(|each| each.profile.name == artifact.name) else {
                return Err(Error::Refused(format!(
                    "there are results for `{}`, but the config has no [[implementation]] with that name; add one",
                    artifact.name
                )));
            };
            each.results.push(artifact.folder.into());
            each.profile.source = artifact.source.or(each.profile.source.take());
        }
        Ok(())
    }

    /// Lists the files and folders that a build reads, apart from the config file.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let spec_paths = self.spec.iter().flat_map(|each| [each.folder.clone(), each.folder.join("../mkdocs.yml")]);
        let result_paths = self.implementations.iter().flat_map(|each| each.results.iter().chain(&each.baselines));
        let others = [&self.sets, &self.theme.templates, &self.theme.stylesheet].into_iter().flatten();
        result_paths
            .map(|input| &input.path)
            .chain(others)
            .chain(self.controls.iter().map(|control| &control.path))
            .chain([&self.seps])
            .cloned()
            .chain(spec_paths)
            .chain(self.code.roots())
            .collect()
    }

    /// Removes every implementation except the one called `name`, and returns the removed ones. Without a name, it
    /// keeps the first.
    pub(crate) fn keep_only(&mut self, name: Option<&str>) -> Result<Vec<ImplementationConfig>> {
        let names: Vec<String> = self.implementations.iter().map(|each| each.profile.name.clone()).collect();
        let kept = name.or(names.first().map(String::as_str));
        let others = self.implementations.extract_if(.., |each| Some(each.profile.name.as_str()) != kept).collect();
        if let Some(name) = name
            && self.implementations.is_empty()
        {
            return Err(Error::CannotRun(format!(
                "there is no implementation `{name}`; the names are: {}",
                text::list(&names, 20)
            )));
        }
        Ok(others)
    }

    /// Keeps the implementations that `score` should report: the one called `name`, or all that claim `revision`.
    /// Scoring needs results, but no rows and no spec.
    pub(crate) fn narrow_for_scores(
        &mut self,
        files: &dyn Files,
        name: Option<&str>,
        revision: Option<Revision>,
    ) -> Result<()> {
        if let Some((configured, path)) = &self.replaced_by_unnamed {
            return Err(Error::CannotRun(format!(
                "`--results {path}` does not say whose results these are; write `--results {configured}={path}` to use the claims and baselines in the config, or give another name to score without them"
            )));
        }
        self.rows_are_optional = true;
        if name.is_some() {
            self.keep_only(name)?;
        }
        self.require_some_results(files)?;
        self.implementations
            .retain(|each| name.is_some() || revision.iter().all(|asked| each.profile.support.has(asked)));
        self.implementations.iter_mut().for_each(|each| each.profile.support.asked.clone_from(&revision));
        if let Some(revision) = revision
            && self.implementations.is_empty()
        {
            return Err(Error::CannotRun(format!(
                "no implementation claims {revision}; check `revisions` in the config"
            )));
        }
        Ok(())
    }

    /// Fails unless there is at least one implementation, and all the results paths exist.
    pub(crate) fn require_some_results(&self, files: &dyn Files) -> Result<()> {
        if self.implementations.is_empty() {
            return Err(Error::CannotRun("there are no results; name them with `--results [NAME=]PATH`".to_owned()));
        }
        self.require_results(files)
    }

    /// Fails if a results path of any implementation does not exist.
    pub(crate) fn require_results(&self, files: &dyn Files) -> Result<()> {
        for each in &self.implementations {
            if let Some(missing) = each.results.iter().find(|input| !files.exists(&input.path)) {
                let action = format!("read the results of {} in", each.profile.name);
                return Err(Error::cannot(&action, &missing.path, "no such file or folder"));
            }
        }
        Ok(())
    }

    /// Lets a project that names only a spec be built before it has a folder of requirement files.
    pub(crate) fn allow_spec_alone(&mut self) {
        self.rows_are_optional |= !self.has_seps_flag && !self.spec.is_empty() && self.implementations.is_empty();
    }

    pub(crate) fn require_spec(&self) -> Result<()> {
        let missing = "this command needs the spec: pass `--spec DIR`, or set `spec` in sep-trace.toml";
        if self.spec.is_empty() { Err(Error::CannotRun(missing.to_owned())) } else { Ok(()) }
    }
}
