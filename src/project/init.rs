//! Writes a config, and a workflow, for what it finds in the working directory.

use std::path::{Path, PathBuf};

use minijinja::{Environment, context, syntax::SyntaxConfig, value::Serde};
use serde::Serialize;

use super::config;
use crate::{
    conventions::{PLAIN_LEG, PREFIXED_LEGS, REVISIONS_FOLDER, SPEC_CHECKOUTS},
    error::{Error, Result},
    io::{Files, git, paths, write},
    results,
};

const CONFIG: &str = include_str!("../../templates/init/sep-trace.toml");
const WORKFLOW: &str = include_str!("../../templates/init/workflow.yml");
const WORKFLOW_PATH: &str = ".github/workflows/sep-trace.yml";
/// A binary cannot know which repository it was built from, and a guess could name somebody else's.
const UNKNOWN_ACTION: &str = "OWNER/sep-trace@0000000000000000000000000000000000000000";

#[derive(Serialize)]
struct Found {
    name: String,
    results: String,
}

/// `action` is the `OWNER/REPO@COMMIT` that the workflow uses.
pub(crate) fn write(files: &dyn Files, github: bool, action: Option<&str>, tell: &dyn Fn(&str)) -> Result<()> {
    let existing = config::Config::of_file(files, None)?;
    let configured =
        existing.implementations.iter().map(|each| Found { name: each.profile.name.clone(), results: String::new() });
    let implementations: Vec<Found> =
        if existing.path.is_some() { configured.collect() } else { implementations(files) };
    let (repository, commit) = action.unwrap_or(UNKNOWN_ACTION).split_once('@').unwrap_or_default();
    let spec = spec_checkout(files);
    let values = context! {
        seps => paths::display(&existing.seps),
        spec => spec,
        spec_is_here => existing.spec.first().map(|mapping| &*mapping.folder).or(spec.map(Path::new)).is_some_and(is_committed_here),
        implementations => Serde(&implementations),
        repository, commit,
    };

    let wanted = [(config::FILE_NAME, CONFIG)].into_iter().chain(github.then_some((WORKFLOW_PATH, WORKFLOW)));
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
    if spec.is_none() && existing.spec.is_empty() {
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

fn is_committed_here(folder: &Path) -> bool {
    !folder.starts_with("..")
        && git::run(folder, &["rev-parse", "--show-cdup"])
            .is_ok_and(|up| folder == Path::new(".") || !up.trim().is_empty())
}

/// `results/` holds one implementation's runs, or a folder for each implementation.
fn implementations(files: &dyn Files) -> Vec<Found> {
    let all = files.folders_in(Path::new("results"));
    let is_one = all.iter().any(|folder| {
        results::is_run(folder) || PREFIXED_LEGS.iter().chain([&PLAIN_LEG]).any(|leg| folder.ends_with(leg))
    });
    let has_results = |folder: &PathBuf| !results::read(files, std::slice::from_ref(folder), &|| ()).is_empty();
    let each = all.into_iter().filter(|folder| !is_one && has_results(folder)).filter_map(|folder| {
        Some(Found { name: folder.file_name()?.to_str()?.to_owned(), results: paths::display(&folder) })
    });
    Some(each.collect::<Vec<_>>())
        .filter(|each| !each.is_empty())
        .unwrap_or_else(|| vec![Found { name: "reference".into(), results: "results".into() }])
}
