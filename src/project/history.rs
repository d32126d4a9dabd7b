//! Reads the manifest's git history, for the site's trend chart and its history of the rules.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    thread::JoinHandle,
};

use serde::Deserialize;
use serde_json::value::RawValue;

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
    let path = paths::real(path).map_err(|_| NO_HISTORY)?;
    let (folder, name) = (paths::parent(&path), path.file_name().and_then(|name| name.to_str()).ok_or(NO_HISTORY)?);
    if git::is_shallow(folder) {
        return Err(PART_MISSING);
    }
    let mut commits = git::log_following(folder, name).map_err(|_| NO_HISTORY)?;
    commits.reverse();
    let (points, rules) = std::thread::scope(|scope| {
        let points = scope.spawn(|| read_points(folder, &commits));
        let rules = read_rules(folder, &commits);
        (points.join().unwrap_or(Err(NO_HISTORY)), rules)
    });
    let (points, (history, last)) = (points?, rules?);
    if points.is_empty() { Err(NO_HISTORY) } else { Ok((History { points, ..history }, last)) }
}

/// Reads the manifest of a commit. One that is deleted or too large is empty, so that it only leaves a gap.
fn manifest_of(commit: &LoggedCommit, objects: &git::Objects) -> Result<Vec<u8>, &'static str> {
    match commit.after.first().map(|file| objects.read(&file.id, limits::REPORT_BYTES)) {
        Some(Err(cause)) if cause.kind() == ErrorKind::NotFound => Err(PART_MISSING),
        bytes => Ok(bytes.and_then(Result::ok).unwrap_or_default()),
    }
}

fn read_points(folder: &Path, commits: &[LoggedCommit]) -> Result<Vec<Point>, &'static str> {
    let objects = git::Objects::open(folder).map_err(|_| NO_HISTORY)?;
    let (mut points, wanted) = (Vec::new(), commits.len().min(MAX_POINTS));
    for commit in (0..wanted).map(|at| &commits[at * (commits.len() - 1) / (wanted - 1).max(1)]) {
        if let Ok(manifest) = Manifest::parse("", &manifest_of(commit, &objects)?) {
            points.push(Point::new(Some(commit.date.clone()), &manifest));
        }
    }
    Ok(points)
}

/// Compares the rules of the newest commits. The history that it returns has no points.
fn read_rules(folder: &Path, commits: &[LoggedCommit]) -> CommittedHistory {
    /// The one key of a manifest that the history of the rules needs. It is parsed only if its text has changed.
    #[derive(Deserialize)]
    struct OnlyStatements<'a> {
        #[serde(borrow)]
        statements: &'a RawValue,
    }

    let objects = git::Objects::open(folder).map_err(|_| NO_HISTORY)?;
    let (mut history, mut last, mut last_json) = (History::default(), RuleBook::default(), String::new());
    for commit in &commits[commits.len().saturating_sub(MAX_COMPARED)..] {
        let bytes = manifest_of(commit, &objects)?;
        let text = io::decode_lossy(&bytes);
        let Ok(OnlyStatements { statements }) = serde_json::from_str(&text) else { continue };
        if statements.get() == last_json {
            continue;
        }
        let Ok(book) = serde_json::from_str::<RuleBook>(statements.get()) else { continue };
        if last.is_empty() {
            history.rules_since = Some(commit.date.clone());
        }
        let changes = rules::compare(&last, &book);
        history.add_entry(HistoryEntry { commit: Some((commit.id.clone(), commit.date.clone())), changes });
        last = book;
        statements.get().clone_into(&mut last_json);
    }
    Ok((history, last))
}
