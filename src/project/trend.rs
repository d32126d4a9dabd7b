//! The trend: a few figures from each committed version of the manifest.

use std::{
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

    /// Oldest first, ending with `current`. Empty without a repository, and in a shallow clone, which would mislead.
    pub(crate) fn trend(self, current: &Manifest) -> Vec<Point> {
        let mut points = self.0.and_then(|reading| reading.join().ok()?).unwrap_or_default();
        points.extend((!points.is_empty()).then(|| Point::new(None, current)));
        points
    }
}

fn committed(path: &Path) -> Option<Vec<Point>> {
    let (folder, name) = (paths::parent(path), path.file_name()?.to_str()?);
    git::run(folder, &["rev-parse", "--is-shallow-repository"]).ok().filter(|answer| answer.trim() == "false")?;
    let log =
        git::run(folder, &["log", "--no-show-signature", "--first-parent", "--reverse", "--format=%H %cs", "--", name])
            .ok()?;
    let commits: Vec<(&str, &str)> = log.lines().filter_map(|line| line.split_once(' ')).collect();
    let wanted = commits.len().min(MOST_POINTS);
    let sampled = (0..wanted).map(|at| commits[at * (commits.len() - 1) / (wanted - 1).max(1)]);

    let mut objects = git::Objects::open(folder).ok()?;
    // A version that was committed broken is a gap in the trend, not a reason to fail today's build.
    let point = |(commit, date): (&str, &str)| {
        let bytes = objects.read(commit, name, limits::REPORT_BYTES).ok()??;
        Some(Point::new(Some(date.to_owned()), &Manifest::parse(name, &bytes).ok()?))
    };
    Some(sampled.filter_map(point).collect())
}
