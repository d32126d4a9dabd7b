//! Waits for an input to change.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use notify::{Event, RecursiveMode, Watcher as _};

use crate::{
    error::{Error, Result},
    io::paths,
    project::Config,
};

/// An editor saves in several steps. They count as one change when no more follow within this time.
const SETTLE: Duration = Duration::from_millis(15);

pub(super) struct Watcher {
    watcher: notify::RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    inputs: Vec<PathBuf>,
    /// Whether an input itself was made or replaced, which ends the watch on it.
    needs_renewal: bool,
}

impl Watcher {
    pub(super) fn new() -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender)
            .map_err(|cause| Error::CannotRun(format!("cannot watch files: {cause}")))?;
        Ok(Self { watcher, events, inputs: Vec::new(), needs_renewal: true })
    }

    /// Watches the config's inputs. While the config is broken, those of the last good one still count.
    pub(super) fn follow(&mut self, config_path: &Path, config: Option<&Config>) {
        let code: Vec<PathBuf> = config.iter().flat_map(|config| config.code.roots()).collect();
        let mut paths = vec![config_path];
        paths.extend(code.iter().map(PathBuf::as_path));
        if let Some(config) = config {
            paths.push(&config.seps);
            paths.extend(config.spec.iter().map(|mapping| mapping.folder.as_path()));
            let own = config
                .implementations
                .iter()
                .flat_map(|each| each.results.iter().chain(&each.baselines))
                .map(|input| &input.path)
                .chain(&config.sets);
            paths.extend(own.chain(&config.theme.templates).chain(&config.theme.stylesheet).map(PathBuf::as_path));
        }
        let paths: Vec<PathBuf> = paths.into_iter().filter_map(|path| paths::real(path).ok()).collect();
        if !std::mem::take(&mut self.needs_renewal) && (config.is_none() || paths == self.inputs) {
            return;
        }
        // The folder above sees an input being made, or replaced as a whole. One that cannot be watched is only missed.
        for above in paths.iter().filter_map(|path| path.ancestors().skip(1).find(|folder| folder.is_dir())) {
            if !paths.iter().any(|other| above.starts_with(other)) {
                let _ = self.watcher.watch(above, RecursiveMode::NonRecursive);
            }
        }
        for folder in paths.iter().filter(|path| path.is_dir()) {
            if let Err(cause) = self.watcher.watch(folder, RecursiveMode::Recursive) {
                crate::cli::output::say_line(&format!(
                    "warning: changes in {} will be missed: {cause}",
                    paths::display(folder)
                ));
            }
        }
        if config.is_some() || self.inputs.is_empty() {
            self.inputs = paths;
        }
    }

    /// False when no more changes can come.
    pub(super) fn wait_for_change(&mut self) -> bool {
        let Some(first) = self.events.iter().find(|event| self.concerns_input(event)) else { return false };
        let settling = std::iter::from_fn(|| self.events.recv_timeout(SETTLE).ok());
        for event in std::iter::once(first).chain(settling).flatten().filter(|event| !event.kind.is_access()) {
            self.needs_renewal |=
                event.paths.iter().any(|path| self.inputs.iter().any(|input| input.starts_with(path)));
        }
        true
    }

    fn concerns_input(&self, event: &notify::Result<Event>) -> bool {
        let Ok(event) = event else { return false };
        let concerns = |path: &PathBuf, input: &PathBuf| {
            let is_visible = |inner: &Path| !inner.iter().any(|name| paths::is_clutter(&name.to_string_lossy()));
            path.strip_prefix(input).is_ok_and(is_visible) || (input.starts_with(path) && event.kind.is_create())
        };
        let touches_input = event.paths.iter().any(|path| self.inputs.iter().any(|input| concerns(path, input)));
        event.need_rescan() || (touches_input && !event.kind.is_access())
    }
}
