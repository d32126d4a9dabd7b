//! Reads the manifest's git history for the site's trend chart.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    thread::JoinHandle,
};

use crate::{
    io::{git, paths},
    limits,
    report::{
        manifest::Manifest,
        trend::{Point, Trend},
    },
};

/// The most commits that the chart shows. A longer history is sampled evenly, keeping its first and last commits.
const MAX_POINTS: usize = 24;
const NO_HISTORY: &str = "git has no earlier version of the manifest";
const PART_MISSING: &str = "this clone has only part of the manifest's git history";

/// Reads the manifest's history on another thread while the project loads, because git is slow to unpack old versions.
pub(crate) struct BackgroundTrend(JoinHandle<Trend>);

impl BackgroundTrend {
    pub(crate) fn start(manifest: PathBuf) -> Self {
        Self(std::thread::spawn(move || read_history(&manifest)))
    }

    /// Waits for the history, and adds the `current` manifest as its last point.
    pub(crate) fn finish(self, current: &Manifest) -> Trend {
        let mut points = self.0.join().unwrap_or(Err(NO_HISTORY))?;
        points.push(Point::new(None, current));
        Ok(points)
    }
}

fn read_history(path: &Path) -> Trend {
    let path = paths::real(path).map_err(|_| NO_HISTORY)?;
    let (folder, name) = (paths::parent(&path), path.file_name().and_then(|name| name.to_str()).ok_or(NO_HISTORY)?);
    if git::is_shallow(folder) {
        return Err(PART_MISSING);
    }
    let mut commits = git::log_following(folder, name).map_err(|_| NO_HISTORY)?;
    commits.reverse();
    let wanted = commits.len().min(MAX_POINTS);
    let sampled = (0..wanted).map(|at| &commits[at * (commits.len() - 1) / (wanted - 1).max(1)]);

    let objects = git::Objects::open(folder).map_err(|_| NO_HISTORY)?;
    let mut points = Vec::new();
    for (date, version) in sampled.filter_map(|commit| Some((&commit.date, commit.after.first()?))) {
        let bytes = match objects.read(&version.id, limits::REPORT_BYTES) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Err(PART_MISSING),
            read => read.ok(),
        };
        // A broken manifest in an old commit leaves a gap in the trend, and does not fail the build.
        let manifest = bytes.and_then(|bytes| Manifest::parse(name, &bytes).ok());
        points.extend(manifest.map(|manifest| Point::new(Some(date.clone()), &manifest)));
    }
    if points.is_empty() { Err(NO_HISTORY) } else { Ok(points) }
}
