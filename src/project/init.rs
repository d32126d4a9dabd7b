//! Implements `sep-trace init`, which writes a config and a GitHub workflow for what it finds in the working directory.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use minijinja::{Environment, context, syntax::SyntaxConfig, value::Serde};
use serde::Serialize;

use super::{config, duvet, spec_origin};
use crate::{
    conventions::{
        BASELINE_STEM, BASELINES_FOLDER, REVISIONS_FOLDER, SCENARIO_GROUPS, SPEC_CHECKOUTS, SUITE_CODE, SUITE_SCENARIOS,
    },
    error::{Error, Result},
    io::{FileKind, Files, Search, paths, write},
    results::{self, FolderNames, Leg, controls::ControlKind},
    revision::Revision,
};

const CONFIG: &str = include_str!("../../templates/init/sep-trace.toml");
const CONFIG_FOR_CITATIONS: &str = include_str!("../../templates/init/citations.toml");
const WORKFLOW: &str = include_str!("../../templates/init/workflow.yml");
const WORKFLOW_PATH: &str = ".github/workflows/sep-trace.yml";
/// The placeholder for the action's repository. The binary cannot know where it was built from, and a guess could name
/// someone else's repository.
const UNKNOWN_ACTION: &str = "OWNER/sep-trace@0000000000000000000000000000000000000000";

/// An implementation found under `results/`, in the form that the templates use.
#[derive(Default, Serialize)]
struct DetectedImplementation {
    name: String,
    /// The folder of results, or `None` if the results are split by revision into `runs`.
    results: Option<String>,
    baselines: Vec<String>,
    runs: Vec<DetectedRun>,
}

#[derive(Serialize)]
struct DetectedRun {
    revision: String,
    results: String,
    baselines: Vec<String>,
}

/// Writes `sep-trace.toml`, and the workflow if `github` is set. Existing files are kept. `action` is the
/// `OWNER/REPO@COMMIT` of the sep-trace action that the workflow uses.
pub(crate) fn write(files: &dyn Files, github: bool, action: Option<&str>, inform: &dyn Fn(&str)) -> Result<()> {
    let existing = config::Config::from_file(files, None)?;
    let configured = existing
        .implementations
        .iter()
        .map(|each| DetectedImplementation { name: each.profile.name.clone(), ..DetectedImplementation::default() });
    let implementations: Vec<DetectedImplementation> =
        if existing.path.is_some() { configured.collect() } else { implementations(files) };
    let has_control = |kind: &ControlKind| match existing.path {
        Some(_) => existing.controls.iter().any(|control| control.kind == *kind),
        None => files.is_folder(&Path::new("controls").join(kind.name())),
    };
    let controls: Vec<&str> = ControlKind::ALL.into_iter().filter(has_control).map(ControlKind::name).collect();
    let (repository, commit) = action.unwrap_or(UNKNOWN_ACTION).split_once('@').unwrap_or_default();
    let spec = spec_checkout(files);
    let is_new_project = existing.path.is_none() && !files.is_folder(&existing.seps);
    let cited = if is_new_project { duvet::settings(files)? } else { None };
    let values = context! {
        cited => Serde(&cited),
        seps => paths::display(&existing.seps),
        spec => spec,
        code => SUITE_CODE,
        has_code => files.is_folder(Path::new(SUITE_SCENARIOS)),
        code_url => duvet::github_url(),
        origins => Serde(spec_origin::of(&existing, spec)),
        implementations => Serde(&implementations),
        controls => Serde(&controls),
        repository, commit,
    };

    let template = if cited.is_some() { CONFIG_FOR_CITATIONS } else { CONFIG };
    let mut wanted = vec![(config::FILE_NAME, template)];
    if github {
        wanted.push((WORKFLOW_PATH, WORKFLOW));
    }
    let (kept, missing): (Vec<_>, Vec<_>) =
        wanted.into_iter().partition(|(path, _)| Path::new(path).symlink_metadata().is_ok());
    if missing.is_empty() {
        let names: Vec<&str> = kept.iter().map(|(path, _)| *path).collect();
        return Err(Error::Refused(format!(
            "nothing to write: init found {}, and never overwrites a file",
            names.join(" and ")
        )));
    }
    for (path, _) in kept {
        inform(&format!("Kept {path}, which already exists."));
    }
    for (path, template) in missing {
        let text = environment().and_then(|environment| environment.render_str(template, values.clone()));
        write::file(Path::new(path), text.map_err(|cause| Error::cannot("make", Path::new(path), cause))?.as_bytes())?;
        inform(&format!("Wrote {path}"));
    }
    if spec.is_none() && existing.spec.is_empty() && cited.is_none_or(|cited| cited.spec.is_empty()) {
        inform("No checkout of the spec was found nearby. Set `spec` in sep-trace.toml to have quotes checked.");
    }
    if github {
        inform(&format!("Next: follow the comments marked EDIT in {WORKFLOW_PATH}."));
    }
    Ok(())
}

/// Creates the template engine. Its delimiters are `<< >>` and `<% %>`, because GitHub workflows use braces themselves.
fn environment() -> Result<Environment<'static>, minijinja::Error> {
    let mut syntax = SyntaxConfig::builder();
    syntax.block_delimiters("<%", "%>").variable_delimiters("<<", ">>").trim_blocks(true).keep_trailing_newline(true);
    let mut environment = Environment::new();
    environment.set_syntax(syntax.build()?);
    // A JSON string is also a valid string in TOML and in YAML.
    environment.add_filter("quoted", |text: &str| serde_json::Value::from(text).to_string());
    Ok(environment)
}

/// Looks for a checkout of the spec in the usual folders near the working directory.
fn spec_checkout(files: &dyn Files) -> Option<&'static str> {
    SPEC_CHECKOUTS.into_iter().find(|folder| files.is_folder(&Path::new(folder).join("docs").join(REVISIONS_FOLDER)))
}

/// Finds the implementations in `results/`, which holds either one implementation's runs or a folder for each
/// implementation.
fn implementations(files: &dyn Files) -> Vec<DetectedImplementation> {
    let root = Path::new("results");
    let mut folders = files.folders_in(root);
    let groups_runs =
        |name: &str| Leg::named(name).is_some() || Revision::is_likely(name) || SCENARIO_GROUPS.contains(&name);
    if folders.iter().any(|folder| results::is_run(folder) || groups_runs(&file_name(folder))) {
        folders.clear();
    }
    folders.retain(|folder| {
        !results::read(files, std::slice::from_ref(folder), &FolderNames::default(), &|| ()).is_empty()
    });

    let baselines = baselines(files);
    if folders.is_empty() {
        return vec![implementation(files, "reference".to_owned(), root, baselines.into_iter().collect())];
    }
    let detect = |folder: &PathBuf| {
        let name = file_name(folder);
        let is_own = |path: &&String| {
            folders.len() == 1 || path.split('/').any(|part| part == name || part.starts_with(&format!("{name}.")))
        };
        let own_baselines = baselines.iter().filter(is_own).cloned().collect();
        implementation(files, name, folder, own_baselines)
    };
    folders.iter().map(detect).collect()
}

/// Describes the implementation whose results are in `folder`. If every subfolder is named after a revision, each
/// becomes a run, together with the baselines that have that revision in their names.
fn implementation(
    files: &dyn Files,
    name: String,
    folder: &Path,
    mut baselines: Vec<String>,
) -> DetectedImplementation {
    let subfolders = files.folders_in(folder);
    if subfolders.is_empty() || !subfolders.iter().all(|folder| Revision::is_likely(&file_name(folder))) {
        return DetectedImplementation { name, results: Some(paths::display(folder)), baselines, runs: Vec::new() };
    }
    let mut runs = Vec::new();
    for folder in &subfolders {
        let revision = file_name(folder);
        let baselines = baselines.extract_if(.., |path| file_name(Path::new(path)).contains(&revision)).collect();
        runs.push(DetectedRun { revision, results: paths::display(folder), baselines });
    }
    DetectedImplementation { name, results: None, baselines, runs }
}

/// Finds the baseline files: the YAML files in `baselines/`, and `expected-failures*` in the working directory.
fn baselines(files: &dyn Files) -> BTreeSet<String> {
    let is_yaml = |name: &str, kind| {
        !paths::is_clutter(name) && (kind == FileKind::Folder || name.ends_with(".yaml") || name.ends_with(".yml"))
    };
    let is_baseline = |name: &str, kind| kind == FileKind::File && name.starts_with(BASELINE_STEM);
    let list = |folder: &str, wanted| {
        files.files_under(Search::within(Path::new(folder), wanted)).flatten().collect::<Vec<_>>()
    };
    [list(BASELINES_FOLDER, is_yaml), list(".", is_baseline)].concat().iter().map(|path| paths::display(path)).collect()
}

fn file_name(path: &Path) -> String {
    paths::display(Path::new(path.file_name().unwrap_or_default()))
}
