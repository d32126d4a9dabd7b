//! Waits for an input to change.
//!
//! The system's events are quick, but end when a folder is moved, and miss what links lead to. So the files are also
//! looked at from time to time.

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
    io::paths,
    project::Config,
};

/// An editor saves in several steps. They count as one change when no more follow within this time.
const SETTLE: Duration = Duration::from_millis(15);
const SHORTEST_PAUSE: Duration = Duration::from_millis(500);
/// A pause is so many times as long as a look.
const REST: u32 = 30;

pub(crate) struct Watcher {
    watcher: notify::RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    inputs: Vec<PathBuf>,
    /// Of the inputs as they were last read.
    fingerprint: u64,
    pause: Duration,
    /// Whether a change went by without an event.
    needs_renewal: bool,
}

impl Watcher {
    pub(crate) fn new() -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender)
            .map_err(|cause| Error::CannotRun(format!("cannot watch files: {cause}")))?;
        Ok(Self { watcher, events, inputs: Vec::new(), fingerprint: 0, pause: SHORTEST_PAUSE, needs_renewal: false })
    }

    /// Watches the config's inputs. While the config is broken, those of the last good one still count.
    pub(crate) fn follow(&mut self, config_path: &Path, config: Option<&Config>) {
        let named = config.map(Config::inputs).unwrap_or_default().into_iter().chain([config_path.to_owned()]);
        let mut inputs: Vec<PathBuf> = named.filter_map(|path| std::path::absolute(path).ok()).collect();
        if config.is_none() && !self.inputs.is_empty() {
            inputs.clone_from(&self.inputs);
        }
        if std::mem::take(&mut self.needs_renewal) || inputs != self.inputs {
            // What cannot be watched is still looked at.
            inputs.iter().for_each(|path| drop(self.watcher.watch(path, RecursiveMode::Recursive)));
        }
        self.inputs = inputs;
        self.fingerprint = self.look();
    }

    fn look(&mut self) -> u64 {
        let (start, mut hasher) = (Instant::now(), FxHasher::default());
        let is_input =
            |entry: &DirEntry| entry.depth() == 0 || !paths::is_clutter(&entry.file_name().to_string_lossy());
        let walk = |input| WalkDir::new(input).follow_links(true).into_iter().filter_entry(is_input);
        for entry in self.inputs.iter().flat_map(walk).flatten() {
            let state = entry.metadata().ok().filter(|own| own.is_file()).map(|own| (own.len(), own.modified().ok()));
            (entry.path(), state).hash(&mut hasher);
        }
        self.pause = SHORTEST_PAUSE.max(start.elapsed() * REST);
        hasher.finish()
    }

    /// False when no more changes can come.
    pub(crate) fn wait_for_change(&mut self) -> bool {
        let mut due = Instant::now() + self.pause;
        loop {
            match self.events.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Err(RecvTimeoutError::Disconnected) => return false,
                Ok(Ok(event)) if self.is_change(&event) => break,
                _ if Instant::now() < due => {}
                _ if self.look() == self.fingerprint => due = Instant::now() + self.pause,
                _ => {
                    self.needs_renewal = true;
                    break;
                }
            }
        }
        while self.events.recv_timeout(SETTLE).is_ok() {}
        true
    }

    fn is_change(&self, event: &Event) -> bool {
        let is_visible = |inner: &Path| !inner.iter().any(|name| paths::is_clutter(&name.to_string_lossy()));
        let is_input = |path: &PathBuf| self.inputs.iter().any(|input| path.strip_prefix(input).is_ok_and(is_visible));
        !event.kind.is_access() && event.paths.iter().any(is_input)
    }
}
