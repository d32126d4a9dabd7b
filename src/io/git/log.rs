//! Reads from `git log` which files each commit of a branch changed.

use std::path::Path;

use super::{Entry, run_on_trees};

/// The options of `git log`. Most only undo what a user's git config may ask for.
const OPTIONS: [&str; 14] = [
    "--first-parent",
    "--diff-merges=first-parent",
    "--root",
    "--raw",
    "-z",
    "--no-abbrev",
    "--no-renames",
    "--no-follow",
    "--no-color",
    "--no-show-signature",
    "--ignore-submodules=none",
    "--relative",
    "--encoding=UTF-8",
    "--format=%H%x00%P%x00%cs%x00%s",
];

/// A commit, compared with its first parent. A file that it changed is among both `before` and `after`.
pub(crate) struct LoggedCommit {
    pub(crate) id: String,
    pub(crate) parent: Option<String>,
    /// The commit's date, as YYYY-MM-DD.
    pub(crate) date: String,
    pub(crate) subject: String,
    pub(crate) before: Vec<Entry>,
    pub(crate) after: Vec<Entry>,
}

/// The first-parent commits among `commits` that changed anything at or under a path, newest first.
pub(crate) fn log(folder: &Path, commits: &str, path: &str) -> Result<Vec<LoggedCommit>, String> {
    log_with(folder, &[commits], path)
}

/// The first-parent commits that changed one file, following it through renames.
pub(crate) fn log_following(folder: &Path, file: &str) -> Result<Vec<LoggedCommit>, String> {
    log_with(folder, &["--follow", "--find-renames", "--no-relative", "HEAD"], file)
}

fn log_with(folder: &Path, choice: &[&str], path: &str) -> Result<Vec<LoggedCommit>, String> {
    let path = format!("./{path}");
    let printed = run_on_trees(folder, &[&["log"], &OPTIONS[..], choice, &["--", &path]].concat())?;
    let mut fields = printed.split('\0').peekable();
    let next = || {
        let (id, parents, date, subject) = (fields.next()?, fields.next()?, fields.next()?, fields.next()?);
        let (mut before, mut after) = (Vec::new(), Vec::new());
        while let Some(change) = fields.next_if(|field| field.trim_start().starts_with(':')) {
            let parts: Vec<&str> = change.trim_start_matches(['\n', ':']).split(' ').collect();
            let (&[old_mode, new_mode, old, new, status], path) = (&parts[..], fields.next()?) else { return None };
            before.extend(Entry::new(old_mode, old, path));
            let path = if status.starts_with(['R', 'C']) { fields.next()? } else { path };
            after.extend(Entry::new(new_mode, new, path));
        }
        let parent = parents.split_whitespace().next().map(str::to_owned);
        Some(LoggedCommit {
            id: id.to_owned(),
            parent,
            date: date.to_owned(),
            subject: subject.to_owned(),
            before,
            after,
        })
    };
    Ok(std::iter::from_fn(next).collect())
}
