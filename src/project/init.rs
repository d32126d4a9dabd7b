//! Writes a config, and a workflow, for what it finds in the working directory.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use minijinja::{Environment, context, syntax::SyntaxConfig, value::Serde};
use serde::Serialize;

use super::{config, duvet, spec_origin};
use crate::{
    conventions::{BASELINE_STEM, BASELINES_FOLDER, REVISIONS_FOLDER, SCENARIO_GROUPS, SPEC_CHECKOUTS},
    error::{Error, Result},
    io::{FileKind, Files, Search, paths, write},
    results::{self, Leg, Naming},
    revision::Revision,
};

const CONFIG: &str = include_str!("../../templates/init/sep-trace.toml");
const CONFIG_FOR_CITATIONS: &str = include_str!("../../templates/init/citations.toml");
const WORKFLOW: &str = include_str!("../../templates/init/workflow.yml");
const WORKFLOW_PATH: &str = ".github/workflows/sep-trace.yml";
/// A binary cannot know which repository it was built from, and a guess could name somebody else's.
const UNKNOWN_ACTION: &str = "OWNER/sep-trace@0000000000000000000000000000000000000000";

#[derive(Default, Serialize)]
struct Found {
    name: String,
    /// None where all its results are in runs.
    results: Option<String>,
    baselines: Vec<String>,
    runs: Vec<Run>,
}

#[derive(Serialize)]
struct Run {
    revision: String,
    results: String,
    baselines: Vec<String>,
}

/// `action` is the `OWNER/REPO@COMMIT` that the workflow uses.
pub(crate) fn write(files: &dyn Files, github: bool, action: Option<&str>, tell: &dyn Fn(&str)) -> Result<()> {
    let existing = config::Config::of_file(files, None)?;
    let configured =
        existing.implementations.iter().map(|each| Found { name: each.profile.name.clone(), ..Found::default() });
    let implementations: Vec<Found> =
        if existing.path.is_some() { configured.collect() } else { implementations(files) };
    let (repository, commit) = action.unwrap_or(UNKNOWN_ACTION).split_once('@').unwrap_or_default();
    let spec = spec_checkout(files);
    let is_bare = existing.path.is_none() && !files.is_folder(&existing.seps);
    let cited = if is_bare { duvet::settings(files)? } else { None };
    let values = context! {
        cited => Serde(&cited),
        seps => paths::display(&existing.seps),
        spec => spec,
        origins => Serde(spec_origin::of(&existing, spec)),
        implementations => Serde(&implementations),
        repository, commit,
    };

    let template = if cited.is_some() { CONFIG_FOR_CITATIONS } else { CONFIG };
    let wanted = [(config::FILE_NAME, template)].into_iter().chain(github.then_some((WORKFLOW_PATH, WORKFLOW)));
    let (kept, missing): (Vec<_>, Vec<_>) = wanted.partition(|(path, _)| Path::new(path).symlink_metadata().is_ok());
    if missing.is_empty() {
        let names: Vec<&str> = kept.iter().map(|(path, _)| *path).collect();
        return Err(Error::Refused(format!(
            "nothing to write: {} already there, and init overwrites nothing",
            names.join(" and ")
        )));
    }
    kept.iter().for_each(|(path, _)| tell(&format!("Kept {path}, which exists.")));
    for (path, template) in missing {
        let text = environment().and_then(|environment| environment.render_str(template, values.clone()));
        write::file(Path::new(path), text.map_err(|cause| Error::cannot("make", Path::new(path), cause))?.as_bytes())?;
        tell(&format!("Wrote {path}"));
    }
    if spec.is_none() && existing.spec.is_empty() && cited.is_none_or(|cited| cited.spec.is_empty()) {
        tell("No checkout of the spec was found nearby. Set `spec` in sep-trace.toml to have quotes checked.");
    }
    if github {
        tell(&format!("Next: follow the comments marked EDIT in {WORKFLOW_PATH}."));
    }
    Ok(())
}

/// `<< >>` and `<% %>`, since a workflow is full of braces.
fn environment() -> Result<Environment<'static>, minijinja::Error> {
    let mut syntax = SyntaxConfig::builder();
    syntax.block_delimiters("<%", "%>").variable_delimiters("<<", ">>").trim_blocks(true).keep_trailing_newline(true);
    let mut environment = Environment::new();
    environment.set_syntax(syntax.build()?);
    // A JSON string is one in TOML and YAML too.
    environment.add_filter("quoted", |text: &str| serde_json::Value::from(text).to_string());
    Ok(environment)
}

fn spec_checkout(files: &dyn Files) -> Option<&'static str> {
    SPEC_CHECKOUTS.into_iter().find(|folder| files.is_folder(&Path::new(folder).join("docs").join(REVISIONS_FOLDER)))
}

/// `results/` holds one implementation's runs, or a folder for each implementation.
fn implementations(files: &dyn Files) -> Vec<Found> {
    let (root, name_of) =
        (Path::new("results"), |path: &Path| paths::display(Path::new(path.file_name().unwrap_or_default())));
    let all = files.folders_in(root);
    let sorts_runs =
        |name: &str| Leg::named(name).is_some() || Revision::is_likely(name) || SCENARIO_GROUPS.contains(&name);
    let is_one = all.iter().any(|folder| results::is_run(folder) || sorts_runs(&name_of(folder)));
    let has_results =
        |folder: &&PathBuf| !results::read(files, std::slice::from_ref(folder), &Naming::default(), &|| ()).is_empty();
    let each: Vec<&PathBuf> = all.iter().filter(|_| !is_one).filter(has_results).collect();

    let is_yaml = |name: &str, kind| {
        !paths::is_clutter(name) && (kind == FileKind::Folder || name.ends_with(".yaml") || name.ends_with(".yml"))
    };
    let is_baseline = |name: &str, kind| kind == FileKind::File && name.starts_with(BASELINE_STEM);
    let list = |folder: &str, wanted| {
        let found = files.files_under(Search::within(Path::new(folder), wanted)).flatten();
        found.map(|path| paths::display(&path)).collect::<BTreeSet<_>>()
    };
    let baselines = &list(BASELINES_FOLDER, is_yaml) | &list(".", is_baseline);
    let found = |name: String, folder: &Path| {
        let is_own = |path: &&String| {
            each.len() <= 1 || path.split('/').any(|part| part == name || part.starts_with(&format!("{name}.")))
        };
        let (mut left, inside): (Vec<String>, _) =
            (baselines.iter().filter(is_own).cloned().collect(), files.folders_in(folder));
        let run = |folder: &PathBuf| {
            let revision = name_of(folder);
            let baselines = left.extract_if(.., |path| name_of(Path::new(path)).contains(&revision)).collect();
            Run { revision, results: paths::display(folder), baselines }
        };
        let is_sorted = inside.iter().all(|folder| Revision::is_likely(&name_of(folder)));
        let runs: Vec<Run> = inside.iter().filter(|_| is_sorted).map(run).collect();
        Found { results: runs.is_empty().then(|| paths::display(folder)), baselines: left, runs, name }
    };
    if each.is_empty() {
        vec![found("reference".to_owned(), root)]
    } else {
        each.iter().map(|folder| found(name_of(folder), folder)).collect()
    }
}
