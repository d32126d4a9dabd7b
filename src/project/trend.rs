//! The trend: a few figures from each committed version of the manifest.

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

/// A small chart gains little from more. Longer histories are sampled evenly, with both ends kept.
const MOST_POINTS: usize = 24;
const NO_HISTORY: &str = "git has no earlier version of the manifest";
const PART_MISSING: &str = "the clone lacks a part of the manifest's history";

/// The committed versions. Git is slow to unpack them, so they are read while the trace is made.
pub(crate) struct History(Option<JoinHandle<Trend>>);

impl History {
    pub(crate) fn start(manifest: Option<PathBuf>) -> Self {
        Self(manifest.map(|path| std::thread::spawn(move || committed(&path))))
    }

    /// None unless it was asked for.
    pub(crate) fn trend(self, current: &Manifest) -> Option<Trend> {
        let points = self.0?.join().unwrap_or(Err(NO_HISTORY));
        Some(points.map(|points| points.into_iter().chain([Point::new(None, current)]).collect()))
    }
}

fn committed(path: &Path) -> Trend {
    let path = paths::real(path).map_err(|_| NO_HISTORY)?;
    let (folder, name) = (paths::parent(&path), path.file_name().and_then(|name| name.to_str()).ok_or(NO_HISTORY)?);
    if git::is_shallow(folder) {
        return Err(PART_MISSING);
    }
    let mut commits = git::log_following(folder, name).map_err(|_| NO_HISTORY)?;
    commits.reverse();
    let wanted = commits.len().min(MOST_POINTS);
    let sampled = (0..wanted).map(|at| &commits[at * (commits.len() - 1) / (wanted - 1).max(1)]);

    let objects = git::Objects::open(folder).map_err(|_| NO_HISTORY)?;
    let mut points = Vec::new();
    for (date, version) in sampled.filter_map(|commit| Some((&commit.date, commit.after.first()?))) {
        let bytes = match objects.read(&version.id, limits::REPORT_BYTES) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Err(PART_MISSING),
            read => read.ok(),
        };
        // A version that was committed broken is a gap in the trend, not a reason to fail today's build.
        let manifest = bytes.and_then(|bytes| Manifest::parse(name, &bytes).ok());
        points.extend(manifest.map(|manifest| Point::new(Some(date.clone()), &manifest)));
    }
    if points.is_empty() { Err(NO_HISTORY) } else { Ok(points) }
}
