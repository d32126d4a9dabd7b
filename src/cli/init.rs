//! `sep-trace init`

use std::path::{Path, PathBuf};

use minijinja::{Environment, context, syntax::SyntaxConfig, value::Serde};
use serde::Serialize;

use super::{Holds, output};
use crate::{
    config,
    error::{Error, Result},
    files, results,
};

const CONFIG: &str = include_str!("../../templates/init/sep-trace.toml");
const WORKFLOW: &str = include_str!("../../templates/init/workflow.yml");
const WORKFLOW_PATH: &str = ".github/workflows/sep-trace.yml";
/// A binary cannot know which repository it was built from, and a guess could name somebody else's.
const UNKNOWN_ACTION: &str = "OWNER/sep-trace@0000000000000000000000000000000000000000";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Also write a workflow that refreshes the manifest and publishes the site each week
    #[arg(long)]
    github: bool,
    /// The repository and commit of sep-trace that the workflow uses
    #[arg(long, value_name = "OWNER/REPO@COMMIT", requires = "github", value_parser = action)]
    action: Option<String>,
}

#[derive(Serialize)]
struct Found {
    name: String,
    results: String,
}

fn action(written: &str) -> Result<String, &'static str> {
    let is_plain = written.chars().all(|character| character.is_ascii_alphanumeric() || "-_./@".contains(character));
    let fits = is_plain && written.split_once('@').is_some_and(|(repository, _)| repository.contains('/'));
    if fits { Ok(written.to_owned()) } else { Err("expected OWNER/REPO@COMMIT") }
}

pub(super) fn run(args: Args) -> Result<Holds> {
    let existing = config::Config::read(None)?;
    let configured =
        existing.implementations.iter().map(|each| Found { name: each.profile.name.clone(), results: String::new() });
    let implementations: Vec<Found> = if existing.path.is_some() { configured.collect() } else { implementations() };
    let (repository, commit) = args.action.as_deref().unwrap_or(UNKNOWN_ACTION).split_once('@').unwrap_or_default();
    let spec = spec_checkout();
    let values = context! {
        seps => files::display(&existing.seps),
        spec => spec,
        spec_is_here => existing.spec.first().map(|mapping| &*mapping.checkout.folder).or(spec.map(Path::new)).is_some_and(is_committed_here),
        implementations => Serde(&implementations),
        repository, commit,
    };

    let wanted = [(config::FILE_NAME, CONFIG)].into_iter().chain(args.github.then_some((WORKFLOW_PATH, WORKFLOW)));
    let (kept, missing): (Vec<_>, Vec<_>) = wanted.partition(|(path, _)| Path::new(path).symlink_metadata().is_ok());
    if missing.is_empty() {
        let names: Vec<&str> = kept.iter().map(|(path, _)| *path).collect();
        return Err(Error::Refused(format!(
            "nothing to write: {} already there, and init overwrites nothing",
            names.join(" and ")
        )));
    }
    kept.iter().for_each(|(path, _)| output::say_line(&format!("Kept {path}, which exists.")));
    for (path, template) in missing {
        let text = environment().and_then(|environment| environment.render_str(template, values.clone()));
        files::write(Path::new(path), text.map_err(|cause| Error::cannot("make", Path::new(path), cause))?.as_bytes())?;
        output::say_line(&format!("Wrote {path}"));
    }
    if spec.is_none() && existing.spec.is_empty() {
        output::say_line(
            "No checkout of the spec was found nearby. Set `spec` in sep-trace.toml to have quotes checked.",
        );
    }
    if args.github {
        output::say_line(&format!("Next: follow the comments marked EDIT in {WORKFLOW_PATH}."));
    }
    Ok(true)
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

fn spec_checkout() -> Option<&'static str> {
    let usual = [".", "spec", "modelcontextprotocol", "../modelcontextprotocol", "../spec"];
    usual.into_iter().find(|folder| Path::new(folder).join("docs/specification").is_dir())
}

fn is_committed_here(folder: &Path) -> bool {
    !folder.starts_with("..")
        && crate::git::run(folder, &["rev-parse", "--show-cdup"])
            .is_ok_and(|up| folder == Path::new(".") || !up.trim().is_empty())
}

/// `results/` holds one implementation's runs, or a folder for each implementation.
fn implementations() -> Vec<Found> {
    let folders = |parent: &Path| -> Vec<PathBuf> {
        let mut folders: Vec<PathBuf> =
            parent.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        folders.retain(|path| path.is_dir());
        folders.sort();
        folders
    };
    let all = folders(Path::new("results"));
    let is_one =
        all.iter().any(|folder| results::is_run(folder) || folder.ends_with("server") || folder.ends_with("client"));
    let has_results = |folder: &PathBuf| !results::read(std::slice::from_ref(folder), &|| ()).is_empty();
    let each = all.into_iter().filter(|folder| !is_one && has_results(folder)).filter_map(|folder| {
        Some(Found { name: folder.file_name()?.to_str()?.to_owned(), results: files::display(&folder) })
    });
    Some(each.collect::<Vec<_>>())
        .filter(|each| !each.is_empty())
        .unwrap_or_else(|| vec![Found { name: "reference".into(), results: "results".into() }])
}
