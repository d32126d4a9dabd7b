//! Reads the manifest's git history, for the site's trend chart and its history of the rules.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    thread::JoinHandle,
};

use serde::Deserialize;

use crate::{
    io::{
        self,
        git::{self, LoggedCommit},
        paths,
    },
    judge::rules,
    limits,
    report::{
        history::{History, HistoryEntry, Point},
        manifest::Manifest,
    },
    trace::rules::RuleBook,
};

/// The most commits that the chart shows. A longer history is sampled evenly, keeping its first and last commits.
const MAX_POINTS: usize = 24;
/// The rules are compared over at most this many of the newest commits, which is a year of weekly ones.
const MAX_COMPARED: usize = 53;
const NO_HISTORY: &str = "git has no earlier version of the manifest";
const PART_MISSING: &str = "this clone has only part of the manifest's git history";

/// The history up to HEAD, with the rules that HEAD's manifest records. The error says why there is none.
type CommittedHistory = Result<(History, RuleBook), &'static str>;

/// Reads the manifest's history on another thread while the project loads, because git is slow to unpack old versions.
pub(crate) struct BackgroundHistory(JoinHandle<CommittedHistory>);

impl BackgroundHistory {
    pub(crate) fn start(manifest: PathBuf) -> Self {
        Self(std::thread::spawn(move || read_history(&manifest)))
    }

    /// Waits for the history, and adds the `current` manifest to it.
    pub(crate) fn finish(self, current: &Manifest) -> Result<History, &'static str> {
        let (mut history, committed) = self.0.join().unwrap_or(Err(NO_HISTORY))?;
        history.points.push(Point::new(None, current));
        history.add_entry(HistoryEntry { commit: None, changes: rules::compare(&committed, &current.statements) });
        Ok(history)
    }
}

fn read_history(path: &Path) -> CommittedHistory {
    /// The one key of a manifest that the history of the rules needs.
    #[derive(Deserialize)]
    struct OnlyStatements {
        statements: RuleBook,
    }

    let path = paths::real(path).map_err(|_| NO_HISTORY)?;
    let (folder, name) = (paths::parent(&path), path.file_name().and_then(|name| name.to_str()).ok_or(NO_HISTORY)?);
    if git::is_shallow(folder) {
        return Err(PART_MISSING);
    }
    let mut commits = git::log_following(folder, name).map_err(|_| NO_HISTORY)?;
    commits.reverse();
    let objects = git::Objects::open(folder).map_err(|_| NO_HISTORY)?;
    // A manifest that is deleted or broken in an old commit leaves a gap, and does not fail the build.
    let read =
        |commit: &LoggedCommit| match commit.after.first().map(|file| objects.read(&file.id, limits::REPORT_BYTES)) {
            Some(Err(cause)) if cause.kind() == ErrorKind::NotFound => Err(PART_MISSING),
            bytes => Ok(bytes.and_then(Result::ok).unwrap_or_default()),
        };

    let (mut history, wanted) = (History::default(), commits.len().min(MAX_POINTS));
    for commit in (0..wanted).map(|at| &commits[at * (commits.len() - 1) / (wanted - 1).max(1)]) {
        if let Ok(manifest) = Manifest::parse(name, &read(commit)?) {
            history.points.push(Point::new(Some(commit.date.clone()), &manifest));
        }
    }
    let mut last = RuleBook::default();
    for commit in &commits[commits.len().saturating_sub(MAX_COMPARED)..] {
        let Ok(OnlyStatements { statements }) = serde_json::from_str(&io::decode_lossy(&read(commit)?)) else {
            continue;
        };
        if last.is_empty() {
            history.rules_since = Some(commit.date.clone());
        }
        if statements != last {
            let changes = rules::compare(&last, &statements);
            history.add_entry(HistoryEntry { commit: Some((commit.id.clone(), commit.date.clone())), changes });
            last = statements;
        }
    }
    if history.points.is_empty() { Err(NO_HISTORY) } else { Ok((history, last)) }
}
