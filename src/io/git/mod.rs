//! Asks the `git` program about other revisions. What git cannot answer is an error, and never an empty answer.

mod change;
mod log;
mod objects;
mod tree;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

pub(crate) use change::{CommitRange, MissingCommits, split_range};
pub(crate) use log::{LoggedCommit, log, log_following};
pub(crate) use objects::Objects;
pub(crate) use tree::{
    Entry, EntryKind, entry, not_checked_out, outside_sparse_checkout, tree, unfetched_and_unchanged,
};

/// How many links one path may go through, as on Linux.
pub(crate) const MOST_LINKS: usize = 40;

/// What to do about a shallow clone.
pub(crate) const UNSHALLOW: &str = "run `git fetch --unshallow`, or check out with `fetch-depth: 0`";
/// What to do about a clone that was made with `--filter`.
const REFETCH: &str = "run `git fetch --refetch --no-filter`, or clone without `--filter`";

/// Variables that git sets for a hook. They would point every command at the hook's repository, so they are removed.
const INHERITED: [&str; 13] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_GRAFT_FILE",
    "GIT_ICASE_PATHSPECS",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    for name in INHERITED {
        git.env_remove(name);
    }
    // A partial clone would otherwise fetch what it lacks, and sep-trace makes no connection.
    git.arg("-C").arg(folder).env("GIT_NO_LAZY_FETCH", "1").env("GIT_LITERAL_PATHSPECS", "1");
    git
}

/// Runs git in a folder, and returns its output or the first line of its error.
pub(crate) fn run(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = command(folder).args(arguments).output().map_err(|cause| format!("cannot run git: {cause}"))?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("git failed").to_owned())
    }
}

/// Runs git, and returns its one line of output without the line end.
fn line(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    run(folder, arguments).map(|answer| answer.trim_end_matches('\n').to_owned())
}

/// Runs a git command that reads old trees. If it fails in a partial clone, the error says how to fetch them.
fn run_on_trees(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let explain =
        |cause| if is_partial(folder) { format!("this partial clone lacks older folders; {REFETCH}") } else { cause };
    run(folder, arguments).map_err(explain)
}

/// The commit that a user's revision names. Only its hash reaches other git commands.
pub(crate) fn commit(folder: &Path, revision: &str) -> Result<String, String> {
    let explain = |cause| if is_shallow(folder) { format!("this shallow clone lacks it; {UNSHALLOW}") } else { cause };
    line(folder, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]).map_err(explain)
}

/// Whether the clone was made with `--filter`, so that it may not have the contents of files that were never checked out.
fn is_partial(folder: &Path) -> bool {
    run(folder, &["config", "--get-regexp", r"^remote\..*\.promisor$"]).is_ok()
}

pub(crate) fn is_shallow(folder: &Path) -> bool {
    line(folder, &["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true")
}

/// The merge base of two commits. None when their histories are unrelated.
pub(crate) fn fork_point(folder: &Path, one: &str, other: &str) -> Result<Option<String>, String> {
    let output = command(folder).args(["merge-base", one, other]).output().map_err(|cause| cause.to_string())?;
    match output.status.code() {
        Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())),
        _ if is_shallow(folder) => Err(format!("this shallow clone does not reach back that far; {UNSHALLOW}")),
        Some(1) => Ok(None),
        _ => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
    }
}

/// The top of the checkout that a folder is in, and the folder's path from there, which is empty or ends with `/`.
pub(crate) fn top(folder: &Path) -> Result<(PathBuf, String), String> {
    let answer = run(folder, &["rev-parse", "--show-toplevel", "--show-prefix"])?;
    let mut lines = answer.lines();
    Ok((lines.next().unwrap_or_default().into(), lines.next().unwrap_or_default().to_owned()))
}
