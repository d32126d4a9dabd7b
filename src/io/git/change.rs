//! Works out which commits a change to the spec is made of, given a merge, a squashed commit, a PR's ref or `A..B`.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{commit, fork_point, is_shallow, line, run, top};
use crate::io::paths;

/// The usual names of the branch that PRs are merged into. The first that exists is used.
const DEFAULT_BRANCHES: [&str; 5] = ["origin/HEAD", "origin/main", "main", "origin/master", "master"];

/// A change whose commits are in the clone.
pub(crate) struct CommitRange<'a> {
    folder: &'a Path,
    /// The hash of `A` in `A..B`.
    base: Option<String>,
    /// The hash of the change's last commit.
    pub(crate) end: String,
    end_name: &'a str,
    /// Whether the checked-out history has that commit.
    pub(crate) is_in_history: bool,
}

/// Why a change cannot be read, and what to do about that.
pub(crate) struct MissingCommits {
    pub(crate) problem: String,
    pub(crate) advice: String,
}

impl<'a> CommitRange<'a> {
    pub(crate) fn find(folder: &'a Path, written: &'a str) -> Result<Self, MissingCommits> {
        let hash = |name| commit(folder, name).map_err(|_| missing(folder, name));
        let (base, end_name) = match split_range(written) {
            Some((base, end)) if commit(folder, written).is_err() => (Some(hash(base)?), end),
            _ => (None, written),
        };
        let end = hash(end_name)?;
        let is_in_history = contains(folder, "HEAD", &end).map_err(|advice| MissingCommits {
            problem: format!("git cannot tell whether `{end_name}` is merged"),
            advice,
        })?;
        Ok(Self { folder, base, end, end_name, is_in_history })
    }

    /// Returns the hash of the commit that the change was made on.
    pub(crate) fn start(&self) -> Result<String, String> {
        let (folder, end) = (self.folder, self.end.as_str());
        let fork_from = |other: &str| {
            fork_point(folder, other, end)?.ok_or_else(|| "it shares no history with the checkout".to_owned())
        };
        if let Some(base) = &self.base {
            let fork = fork_point(folder, base, end)?.unwrap_or_else(|| base.clone());
            // `main..branch` is empty once the branch is merged, and the branch is still what it means.
            if fork != end || !self.is_branch() {
                return Ok(fork);
            }
        }
        // The default branch tells best how a commit was merged, because the checkout may be a branch or out of date.
        let default = DEFAULT_BRANCHES.iter().find_map(|name| commit(folder, name).ok());
        let (history, unmerged_in) = match &default {
            Some(default) if contains(folder, default, end)? => (default.as_str(), None),
            _ if self.is_in_history => ("HEAD", default.as_deref()),
            _ => return fork_from("HEAD"),
        };
        match (before_merge(folder, history, end)?, unmerged_in) {
            (Some(before), _) => fork_from(&before),
            // The branch itself is checked out.
            (None, Some(default)) if self.is_branch() => fork_from(default),
            (None, _) if is_shallow(folder) => commit(folder, &format!("{end}^")),
            (None, _) => commit(folder, &format!("{end}^")).map_err(|_| "it is the first commit".to_owned()),
        }
    }

    /// Whether the end is named by a branch or a PR's ref, and not by a hash, a tag or `HEAD`.
    pub(crate) fn is_branch(&self) -> bool {
        let arguments = ["rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", self.end_name];
        self.end_name != "HEAD"
            && line(self.folder, &arguments).is_ok_and(|name| !name.is_empty() && !name.starts_with("refs/tags/"))
    }
}

/// Splits `A..B` or `A...B` into its two revisions. An omitted one is `HEAD`, as in git. Returns `None` for a path.
pub(crate) fn split_range(range: &str) -> Option<(&str, &str)> {
    let (old, new) = range.split_once("...").or_else(|| range.split_once(".."))?;
    let is_path = old.ends_with(std::path::is_separator) || new.starts_with(std::path::is_separator);
    let [old, new] = [old, new].map(|end| if end.is_empty() { "HEAD" } else { end });
    if is_path { None } else { Some((old, new)) }
}

fn contains(folder: &Path, history: &str, hash: &str) -> Result<bool, String> {
    Ok(fork_point(folder, history, hash)?.is_some_and(|fork| fork == hash))
}

/// Finds the merge that brought a commit into a history, and returns that merge's first parent. Returns `None` if the
/// commit was made directly on that history's own line.
fn before_merge(folder: &Path, history: &str, hash: &str) -> Result<Option<String>, String> {
    let later = format!("{hash}..{history}");
    let descendants = run(folder, &["rev-list", "--ancestry-path", &later, "--"])?;
    let descendants: FxHashSet<&str> = descendants.lines().collect();
    let own_line = run(folder, &["rev-list", "--first-parent", "--parents", &later, "--"])?;
    let mut with_first_parent = own_line.lines().filter_map(|line| line.split(' ').next().zip(line.split(' ').nth(1)));
    let oldest = with_first_parent.rfind(|(commit, _)| descendants.contains(commit));
    Ok(oldest.filter(|(_, parent)| *parent != hash).map(|(_, parent)| parent.to_owned()))
}

fn missing(folder: &Path, revision: &str) -> MissingCommits {
    let shown = paths::as_given(folder);
    let name = revision.split(['^', '~']).next().unwrap_or_default();
    // The name comes from a file that anyone may propose, and the user will paste it into a shell.
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|each| each.is_ascii_alphanumeric() || "/._-".contains(each));
    let is_hash = name.chars().all(|each| each.is_ascii_hexdigit());
    // A server gives out a commit only by its full hash.
    let wanted = if !is_plain || name == "HEAD" || name.starts_with("origin/") || (is_hash && name.len() < 40) {
        String::new()
    } else if is_hash {
        format!(" {name}")
    } else if name.starts_with("pull/") {
        format!(" refs/{name}:refs/{name}")
    } else {
        format!(" {name}:{name}")
    };
    let fetch = format!("git fetch{} origin{wanted}", if is_shallow(folder) { " --unshallow" } else { "" });
    if top(folder).is_ok() {
        let problem = format!("the spec's clone does not have `{revision}`");
        MissingCommits { problem, advice: format!("run `{fetch}` in {shown}") }
    } else {
        let problem = format!("`{revision}` cannot be read, because {shown} is not a git checkout");
        MissingCommits { problem, advice: format!("use a clone of the spec's repository, and run `{fetch}` in it") }
    }
}
