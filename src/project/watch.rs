//! Waits for an input file to change, for `serve` and the language server.
//!
//! File system events are fast, but they stop when a folder is moved and miss changes behind symbolic links. So the
//! inputs are also polled.

use std::{
    hash::{Hash, Hasher},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use notify::{Event, RecursiveMode, Watcher as _};
use rustc_hash::FxHasher;
use walkdir::{DirEntry, WalkDir};

use crate::{
    error::{Error, Result},
    io::{Disk, paths},
    project::{Config, theme},
};

/// Events that arrive within this time of each other count as one change, because editors save in several steps.
const DEBOUNCE: Duration = Duration::from_millis(15);
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(500);
/// The wait between polls is at least this many times as long as one poll takes, which limits CPU use.
const POLL_INTERVAL_FACTOR: u32 = 30;

/// Lists the absolute paths of everything that a build reads, apart from the config file.
pub(crate) fn inputs(config: &Config) -> Vec<PathBuf> {
    let of_theme = theme::read(&Disk, config).named_files;
    config.inputs().into_iter().chain(of_theme).filter_map(|path| std::path::absolute(path).ok()).collect()
}

pub(crate) struct Watcher {
    watcher: notify::RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    inputs: Vec<PathBuf>,
    /// A hash of the inputs' paths, sizes and modification times when they were last read.
    fingerprint: u64,
    poll_interval: Duration,
    /// Whether polling found a change that had no event, so that the watches must be set up again.
    missed_event: bool,
}

impl Watcher {
    pub(crate) fn new() -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender)
            .map_err(|cause| Error::CannotRun(format!("cannot watch files: {cause}")))?;
        Ok(Self {
            watcher,
            events,
            inputs: Vec::new(),
            fingerprint: 0,
            poll_interval: MIN_POLL_INTERVAL,
            missed_event: false,
        })
    }

    /// Starts watching the config file and its `inputs`. If those are `None` because the file is broken, the previous
    /// inputs stay watched.
    pub(crate) fn follow(&mut self, config_path: PathBuf, inputs: Option<Vec<PathBuf>>) {
        let mut inputs = inputs.unwrap_or_else(|| self.inputs.clone());
        let config_path = std::path::absolute(&config_path).unwrap_or(config_path);
        if !inputs.contains(&config_path) {
            inputs.push(config_path);
        }
        if std::mem::take(&mut self.missed_event) || inputs != self.inputs {
            // Errors are ignored, because a path that cannot be watched is still polled.
            inputs.iter().for_each(|path| drop(self.watcher.watch(path, RecursiveMode::Recursive)));
        }
        self.inputs = inputs;
        self.fingerprint = self.poll();
    }

    /// Returns the inputs' current fingerprint, and adapts the poll interval to how long computing it took.
    fn poll(&mut self) -> u64 {
        let (start, mut hasher) = (Instant::now(), FxHasher::default());
        let is_input =
            |entry: &DirEntry| entry.depth() == 0 || !paths::is_clutter(&entry.file_name().to_string_lossy());
        let walk = |input| WalkDir::new(input).follow_links(true).into_iter().filter_entry(is_input);
        for entry in self.inputs.iter().flat_map(walk).flatten() {
            let state = entry.metadata().ok().filter(|own| own.is_file()).map(|own| (own.len(), own.modified().ok()));
            (entry.path(), state).hash(&mut hasher);
        }
        self.poll_interval = MIN_POLL_INTERVAL.max(start.elapsed() * POLL_INTERVAL_FACTOR);
        hasher.finish()
    }

    /// Blocks until an input changes. Returns false if the watcher has stopped.
    pub(crate) fn wait_for_change(&mut self) -> bool {
        let mut next_poll = Instant::now() + self.poll_interval;
        loop {
            match self.events.recv_timeout(next_poll.saturating_duration_since(Instant::now())) {
                Err(RecvTimeoutError::Disconnected) => return false,
                Ok(Ok(event)) if self.is_change(&event) => break,
                _ if Instant::now() < next_poll => {}
                _ if self.poll() == self.fingerprint => next_poll = Instant::now() + self.poll_interval,
                _ => {
                    self.missed_event = true;
                    break;
                }
            }
        }
        while self.events.recv_timeout(DEBOUNCE).is_ok() {}
        true
    }

    fn is_change(&self, event: &Event) -> bool {
        let is_visible = |inner: &Path| !inner.iter().any(|name| paths::is_clutter(&name.to_string_lossy()));
        let is_input = |path: &PathBuf| self.inputs.iter().any(|input| path.strip_prefix(input).is_ok_and(is_visible));
        !event.kind.is_access() && event.paths.iter().any(is_input)
    }
}
