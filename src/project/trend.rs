//! The trend: a few figures from each committed version of the manifest.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    thread::JoinHandle,
};

use crate::{
    io::{git, paths},
    limits,
    report::{manifest::Manifest, trend::Point},
};

/// A small chart gains little from more. Longer histories are sampled evenly, with both ends kept.
const MOST_POINTS: usize = 24;

/// The committed versions. Git is slow to unpack them, so they are read while the trace is made.
pub(crate) struct History(Option<JoinHandle<Option<Vec<Point>>>>);

impl History {
    pub(crate) fn start(manifest: Option<PathBuf>) -> Self {
        Self(manifest.map(|path| std::thread::spawn(move || committed(&path))))
    }

    /// Oldest first, ending with `current`. Empty without a repository, and where a clone lacks a part of it.
    pub(crate) fn trend(self, current: &Manifest) -> Vec<Point> {
        let mut points = self.0.and_then(|reading| reading.join().ok()?).unwrap_or_default();
        points.extend((!points.is_empty()).then(|| Point::new(None, current)));
        points
    }
}

fn committed(path: &Path) -> Option<Vec<Point>> {
    let path = paths::real(path).ok()?;
    let (folder, name) = (paths::parent(&path), path.file_name()?.to_str()?);
    let mut commits = (!git::is_shallow(folder)).then(|| git::log(folder, "HEAD", name))?.ok()?;
    commits.reverse();
    let wanted = commits.len().min(MOST_POINTS);
    let sampled = (0..wanted).map(|at| &commits[at * (commits.len() - 1) / (wanted - 1).max(1)]);

    let objects = git::Objects::open(folder).ok()?;
    let mut points = Vec::new();
    for (date, version) in sampled.filter_map(|commit| Some((&commit.date, commit.after.first()?))) {
        let bytes = match objects.read(&version.id, limits::REPORT_BYTES) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return None,
            read => read.ok(),
        };
        // A version that was committed broken is a gap in the trend, not a reason to fail today's build.
        let manifest = bytes.and_then(|bytes| Manifest::parse(name, &bytes).ok());
        points.extend(manifest.map(|manifest| Point::new(Some(date.clone()), &manifest)));
    }
    Some(points)
}
