//! Works out which repositories the workflow written by `init` must check out to get the spec, and where
//! the spec's commits are published.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::config::{self, Config};
use crate::{
    conventions::{SPEC_REPOSITORY, SPEC_URL},
    io::{git, paths},
    spec::Mapping,
};

const UNKNOWN_REPOSITORY: &str = "OWNER/SPEC";

/// The values that the workflow template needs to check out the spec.
#[derive(Default, Serialize)]
pub(super) struct SpecCheckouts {
    /// The spec's repository, if the spec is exactly one whole repository.
    only: Option<SpecRepository>,
    /// One `OWNER/REPO[@REF] FOLDER` line for each checkout that the config needs, if `only` is not set.
    clones: Vec<String>,
    has_submodule: bool,
    /// Whether a repository had to be guessed, so that the user must check it.
    is_guess: bool,
}

#[derive(Serialize)]
struct SpecRepository {
    repository: String,
    reference: Option<String>,
    /// The URL where the spec is published, or `None` for the workflow's default.
    url: Option<String>,
}

/// Lists the checkouts that the config's spec folders need. `found` is the spec folder that `init` found nearby, which
/// is used only if there is no config file yet.
pub(super) fn of(config: &Config, found: Option<&str>) -> SpecCheckouts {
    let found =
        if config.path.is_none() { found.map(|folder| config::parse_mapping(folder, Path::new(""))) } else { None };
    let mappings: Vec<&Mapping> = config.spec.iter().chain(&found).collect();
    if mappings.is_empty() {
        let only = SpecRepository { repository: SPEC_REPOSITORY.to_owned(), reference: None, url: None };
        return SpecCheckouts { only: Some(only), is_guess: true, ..SpecCheckouts::default() };
    }
    let mut origins = SpecCheckouts::default();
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

/// Returns the folder in an `OWNER/REPO[@REF] FOLDER` line.
fn folder_of(line: &str) -> Option<&str> {
    Some(line.split_once(' ')?.1)
}

/// Returns the root of the separate checkout that contains `folder`, or `None` if `folder` is part of this repository.
fn other_checkout(folder: &Path) -> Option<PathBuf> {
    let top = |folder: &Path| git::top(folder).ok();
    let is_separate = match (top(folder), top(Path::new("."))) {
        (Some((own, _)), Some((here, _))) if own == here => git::run(folder, &["check-ignore", "--quiet", "."]).is_ok(),
        (Some((_, inner)), _) => return folder.ancestors().nth(Path::new(&inner).iter().count()).map(Path::to_owned),
        (None, _) => {
            let shown = paths::display(folder);
            !folder.is_dir() || shown.starts_with("..") || Path::new(&shown).is_absolute()
        }
    };
    if is_separate { Some(folder.to_owned()) } else { None }
}

/// Finds the GitHub repository of a spec folder. The spec's URL is tried before the checkout's remote, because the
/// remote may be someone's fork.
fn origin(mapping: &Mapping, checkout: &Path) -> SpecRepository {
    let url = Some(mapping.url.clone()).filter(|url| url.trim_end_matches('/') != SPEC_URL);
    let remote = || {
        if !checkout.join(".git").exists() {
            return None;
        }
        on_github(git::run(checkout, &["config", "remote.origin.url"]).ok()?.trim())
    };
    let known = url.as_deref().map_or(Some((SPEC_REPOSITORY.to_owned(), None)), on_github).or_else(remote);
    let (repository, reference) = known.unwrap_or((UNKNOWN_REPOSITORY.to_owned(), None));
    SpecRepository { repository, reference, url }
}

/// Gives the URL under which GitHub shows the commits of the checkout that `folder` is in, if its origin is there.
pub(super) fn commits_url(folder: &Path) -> Option<String> {
    let (repository, _) = on_github(git::run(folder, &["config", "remote.origin.url"]).ok()?.trim())?;
    Some(format!("https://github.com/{repository}/commit"))
}

/// Extracts `OWNER/REPO` from a github.com remote or page URL. For a page, it also returns the branch.
fn on_github(address: &str) -> Option<(String, Option<String>)> {
    let (_, path) =
        ["://github.com/", "@github.com/", "@github.com:"].iter().find_map(|host| address.split_once(host))?;
    let is_plain =
        |part: &&str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let mut parts = path.split('/').take_while(is_plain);
    let repository = format!("{}/{}", parts.next()?, parts.next()?.trim_end_matches(".git"));
    Some((repository, parts.nth(1).map(str::to_owned)))
}
