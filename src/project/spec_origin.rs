//! Where the workflow that `init` writes gets the spec folders that are not committed beside the rows.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::config::{self, Config};
use crate::{
    conventions::{SPEC_REPOSITORY, SPEC_URL},
    io::{git, paths},
    spec::Mapping,
};

const UNKNOWN_REPOSITORY: &str = "OWNER/SPEC";

/// The inputs of the reusable workflow.
#[derive(Default, Serialize)]
pub(super) struct Origins {
    /// Where the spec is one whole repository, which can take the place of the config's.
    only: Option<Origin>,
    /// Otherwise `OWNER/REPO[@REF] FOLDER` for each checkout that the config counts on.
    clones: Vec<String>,
    has_submodule: bool,
    is_guess: bool,
}

#[derive(Serialize)]
struct Origin {
    repository: String,
    reference: Option<String>,
    /// None for the workflow's default.
    url: Option<String>,
}

/// `found` is the checkout that `init` puts into a new config.
pub(super) fn of(config: &Config, found: Option<&str>) -> Origins {
    let found = found.filter(|_| config.path.is_none()).map(|folder| config::mapping(folder, Path::new("")));
    let mappings: Vec<&Mapping> = config.spec.iter().chain(&found).collect();
    if mappings.is_empty() {
        let only = Origin { repository: SPEC_REPOSITORY.to_owned(), reference: None, url: None };
        return Origins { only: Some(only), is_guess: true, ..Origins::default() };
    }
    let mut origins = Origins::default();
    for mapping in &mappings {
        let Some(checkout) = other_checkout(&mapping.folder) else { continue };
        if git::entry(Path::new("."), "HEAD", &paths::display(&checkout)).is_ok_and(|entry| entry.is_some()) {
            origins.has_submodule = true;
            continue;
        }
        let origin = origin(mapping, &checkout);
        origins.is_guess |= origin.repository == UNKNOWN_REPOSITORY;
        let reference = origin.reference.as_ref().map_or(String::new(), |reference| format!("@{reference}"));
        let line = format!("{}{reference} {}", origin.repository, paths::display(&checkout)).replace(['\r', '\n'], " ");
        if mappings.len() == 1 && checkout == mapping.folder {
            origins.only = Some(origin);
        } else if !origins.clones.iter().any(|known| folder_of(known) == folder_of(&line)) {
            origins.clones.push(line);
        }
    }
    origins
}

fn folder_of(line: &str) -> Option<&str> {
    Some(line.split_once(' ')?.1)
}

/// The top of the checkout that a folder is in, unless the folder is a part of this repository.
fn other_checkout(folder: &Path) -> Option<PathBuf> {
    let top = |folder: &Path| git::top(folder).ok();
    match (top(folder), top(Path::new("."))) {
        (Some((own, _)), Some((here, _))) if own == here => {
            git::run(folder, &["check-ignore", "--quiet", "."]).is_ok().then(|| folder.to_owned())
        }
        (Some((_, inner)), _) => folder.ancestors().nth(Path::new(&inner).iter().count()).map(Path::to_owned),
        (None, _) => (!folder.is_dir() || paths::display(folder).starts_with("..")).then(|| folder.to_owned()),
    }
}

/// The URL is asked before the checkout's remote, which may be somebody's fork.
fn origin(mapping: &Mapping, checkout: &Path) -> Origin {
    let url = Some(mapping.url.clone()).filter(|url| url.trim_end_matches('/') != SPEC_URL);
    let remote = || {
        checkout.join(".git").exists().then_some(())?;
        on_github(git::run(checkout, &["config", "remote.origin.url"]).ok()?.trim())
    };
    let known = url.as_deref().map_or(Some((SPEC_REPOSITORY.to_owned(), None)), on_github).or_else(remote);
    let (repository, reference) = known.unwrap_or((UNKNOWN_REPOSITORY.to_owned(), None));
    Origin { repository, reference, url }
}

/// The `OWNER/REPO` of a remote or of a page on github.com, and the branch that a page is of.
fn on_github(address: &str) -> Option<(String, Option<String>)> {
    let (_, path) =
        ["://github.com/", "@github.com/", "@github.com:"].iter().find_map(|host| address.split_once(host))?;
    let is_plain =
        |part: &&str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let mut parts = path.split('/').take_while(is_plain);
    let repository = format!("{}/{}", parts.next()?, parts.next()?.trim_end_matches(".git"));
    Some((repository, parts.nth(1).map(str::to_owned)))
}
