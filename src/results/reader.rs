//! Reads one implementation's result files on all cores.

use std::{
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use super::{
    FolderNames, Results, ScenarioOutcome, checks,
    format::{self, Contents},
    junit,
    walk::{self, Entry, EntryKind},
};
use crate::{
    finding::Finding,
    io::{Files, paths},
    memo::Digest,
};

/// How many files a thread is given at once.
const CHUNK_FILES: usize = 16;
/// When this many chunks wait for each thread, the thread that walks the folders reads the next chunk itself.
/// That keeps every thread busy and the memory flat.
const WAITING_CHUNKS: usize = 4;

/// What one thread has read, and the buffer that it reads each file into.
#[derive(Default)]
struct Worker<'a> {
    results: Results,
    runs_without_checks: Vec<Entry<'a>>,
    /// The JUnit reports that hold a test.
    reports: Vec<PathBuf>,
    buffer: Vec<u8>,
}

/// Reads folders and files, all of which exist. `progress` is called for each file.
pub(crate) fn read(
    files: &dyn Files,
    paths: &[PathBuf],
    naming: &FolderNames,
    progress: &(dyn Fn() + Sync),
) -> Results {
    let workers: Vec<Mutex<Worker>> = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
    let waiting = AtomicUsize::new(0);
    let read = &|chunk: Vec<_>| {
        waiting.fetch_sub(1, Relaxed);
        let mut worker =
            workers[rayon::current_thread_index().unwrap_or(0)].lock().unwrap_or_else(PoisonError::into_inner);
        for entry in chunk {
            if let Err(finding) = worker.add(files, naming, entry) {
                worker.results.findings.push(finding);
            }
            progress();
        }
    };
    rayon::scope(|scope| {
        let mut entries = walk::entries(files, paths).peekable();
        while entries.peek().is_some() {
            let chunk = entries.by_ref().take(CHUNK_FILES).collect();
            if waiting.fetch_add(1, Relaxed) < WAITING_CHUNKS * workers.len() {
                scope.spawn(move |_| read(chunk));
            } else {
                read(chunk);
            }
        }
    });
    let workers = workers.into_iter().map(|worker| worker.into_inner().unwrap_or_else(PoisonError::into_inner));
    workers.reduce(Worker::merge).unwrap_or_default().finish(files, naming)
}

/// A digest that changes whenever `read` would give something else.
pub(crate) fn digest(files: &dyn Files, paths: &[PathBuf], naming: &FolderNames) -> Digest {
    let digest_of = |Entry { root, path, kind }| {
        let mut bytes = Vec::new();
        let is_read = match kind {
            EntryKind::File { is_named } => format::load(files, &path, is_named, &mut bytes).is_ok(),
            EntryKind::RunWithoutChecks { .. } | EntryKind::Skipped(_) => false,
        };
        let [root, path] = [root, &path].map(|path| path.as_os_str().as_encoded_bytes());
        Digest::of([root, path, &[u8::from(is_read)], &bytes]).bytes()
    };
    let mut digests: Vec<_> = walk::entries(files, paths).par_bridge().map(digest_of).collect();
    digests.sort_unstable();
    let revisions = naming.revisions.iter().map(|name| &**name);
    digests.push(Digest::of(naming.groups.iter().map(String::as_str).chain([""]).chain(revisions)).bytes());
    Digest::of(digests)
}

impl<'a> Worker<'a> {
    fn add(&mut self, files: &dyn Files, naming: &FolderNames, entry: Entry<'a>) -> Result<(), Finding> {
        let is_named = match entry.kind {
            EntryKind::File { is_named } => is_named,
            EntryKind::RunWithoutChecks { .. } => {
                self.runs_without_checks.push(entry);
                return Ok(());
            }
            EntryKind::Skipped(finding) => return Err(finding),
        };
        let (path, folder) = (&entry.path, paths::parent(&entry.path));
        let batch = self.results.batches.entry(naming.revisions(entry.root, folder));
        match format::load(files, path, is_named, &mut self.buffer)? {
            Contents::Checks(json) => {
                let (scenario, time) = naming.scenario(folder);
                let (runs, outcomes) = batch.or_default().scenarios.entry(scenario).or_default();
                let run = checks::read(
                    path,
                    &json,
                    checks::Destination { time, outcomes, labels: &mut self.results.labels },
                )?;
                let crash =
                    || ScenarioOutcome { has_reported: true, ..ScenarioOutcome::crash(files.name(folder), time) };
                runs.merge(run.unwrap_or_else(crash));
            }
            Contents::Junit(xml) => {
                let tests = junit::read(path, &xml)?;
                if !tests.is_empty() {
                    self.reports.push(path.clone());
                }
                batch.or_default().tests.extend(tests);
            }
            Contents::Unread(format) => return Err(format.finding(files.name(path))),
            Contents::NoResults => {}
        }
        Ok(())
    }

    fn merge(mut self, other: Self) -> Self {
        self.runs_without_checks.extend(other.runs_without_checks);
        self.reports.extend(other.reports);
        Self { results: self.results.merge(other.results), ..self }
    }

    /// Records the crashes, which can be told only when everything has been read.
    ///
    /// A run without a `checks.json` crashed, whatever else it left. The exception is a folder that only groups other
    /// results and happens to be named like a run: no other run of its scenario has left a `checks.json`.
    fn finish(mut self, files: &dyn Files, naming: &FolderNames) -> Results {
        self.reports.sort_unstable();
        let holds_report = |folder: &Path| {
            let next = self.reports.partition_point(|report| report.as_path() < folder);
            self.reports.get(next).is_some_and(|report| report.starts_with(folder))
        };
        let batches = &mut self.results.batches;
        for Entry { root, path, kind } in &self.runs_without_checks {
            let (scenario, time) = naming.scenario(path);
            let holds_results =
                matches!(kind, EntryKind::RunWithoutChecks { holds_other_runs: true }) || holds_report(path);
            let mut other_runs = batches.values().filter_map(|batch| batch.scenarios.get(&scenario));
            if !holds_results || other_runs.any(|(runs, _)| runs.has_reported) {
                let batch = batches.entry(naming.revisions(root, path)).or_default();
                batch.scenarios.entry(scenario).or_default().0.merge(ScenarioOutcome::crash(files.name(path), time));
            }
        }
        batches.values_mut().for_each(|batch| batch.tests.par_sort_unstable());
        self.results
    }
}
