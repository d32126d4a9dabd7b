//! Finds one implementation's result files, and reads them on all cores.

use std::{
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use super::{Naming, Results, ScenarioRuns, checks, junit, scenario};
use crate::{
    conventions::CHECKS_FILE,
    finding::Finding,
    io::{self, FileKind, Files, Listed, Search, paths},
    limits,
    memo::Digest,
};

/// So many files are handed to a thread at once.
const BATCH: usize = 16;
/// With so many batches waiting for each thread, the one that walks stops to read. So none idles, and memory stays flat.
const BACKLOG: usize = 4;

/// Something under the `root` that the user named.
struct Found<'a> {
    root: &'a Path,
    path: PathBuf,
    kind: FoundKind,
}

enum FoundKind {
    /// A file that the user named must be results; in a folder, other XML may lie beside them.
    File {
        is_named: bool,
    },
    EmptyRun,
    Skipped(Finding),
}

/// One thread's share of the results, and the buffer that it reads each file into.
#[derive(Default)]
struct Share {
    results: Results,
    buffer: Vec<u8>,
}

/// Reads folders and files, all of which exist. `progress` is called for each file.
pub(crate) fn read(files: &dyn Files, paths: &[PathBuf], naming: &Naming, progress: &(dyn Fn() + Sync)) -> Results {
    let shares: Vec<Mutex<Share>> = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
    let waiting = AtomicUsize::new(0);
    let read = &|batch: Vec<Found>| {
        waiting.fetch_sub(1, Relaxed);
        let mut share =
            shares[rayon::current_thread_index().unwrap_or(0)].lock().unwrap_or_else(PoisonError::into_inner);
        for found in batch {
            share.add(files, naming, found);
            progress();
        }
    };
    rayon::scope(|scope| {
        let mut all = find(files, paths).fuse();
        while let Some(batch) = Some(Vec::from_iter(all.by_ref().take(BATCH))).filter(|some| !some.is_empty()) {
            if waiting.fetch_add(1, Relaxed) < BACKLOG * shares.len() {
                scope.spawn(move |_| read(batch));
            } else {
                read(batch);
            }
        }
    });
    let shares = shares.into_iter().map(|share| share.into_inner().unwrap_or_else(PoisonError::into_inner).results);
    let mut results = shares.reduce(Results::merge).unwrap_or_default();
    results.batches.values_mut().for_each(|batch| batch.tests.par_sort_unstable());
    results
}

/// Changes whenever `read` would give something else.
pub(crate) fn digest(files: &dyn Files, paths: &[PathBuf], naming: &Naming) -> Digest {
    let of = |Found { root, path, kind }| {
        let bytes = matches!(kind, FoundKind::File { .. }).then(|| files.read(&path, limits::REPORT_BYTES).ok());
        let names = [root, &path].map(|path| path.as_os_str().as_encoded_bytes());
        Digest::of(names.into_iter().chain(bytes.flatten().as_deref())).bytes()
    };
    let mut each: Vec<_> = find(files, paths).par_bridge().map(of).collect();
    each.sort_unstable();
    let revisions = naming.revisions.iter().map(|name| &**name);
    each.push(Digest::of(naming.groups.iter().map(String::as_str).chain([""]).chain(revisions)).bytes());
    Digest::of(each)
}

fn find<'a>(files: &'a dyn Files, paths: &'a [PathBuf]) -> impl Iterator<Item = Found<'a>> + Send {
    let (folders, named): (Vec<_>, Vec<_>) = paths.iter().partition(|path| files.is_folder(path));
    let file = |path: &'a PathBuf| Found {
        root: paths::parent(path),
        path: path.clone(),
        kind: FoundKind::File { is_named: true },
    };
    named.into_iter().map(file).chain(folders.into_iter().flat_map(|root| under(files, root)))
}

fn under<'a>(files: &'a dyn Files, root: &'a Path) -> impl Iterator<Item = Found<'a>> + Send {
    let top = Listed { path: root.to_owned(), kind: Ok(FileKind::Folder) };
    let mut walk = std::iter::once(top).chain(files.walk(Search::within(root, may_hold_results))).peekable();
    std::iter::from_fn(move || {
        loop {
            let Listed { path, kind } = walk.next()?;
            let mut is_empty = || walk.peek().is_none_or(|next| !next.path.starts_with(&path));
            let kind = match kind {
                Ok(FileKind::Folder) if scenario::is_run(&path) && is_empty() => FoundKind::EmptyRun,
                Ok(FileKind::Folder) => continue,
                Ok(FileKind::File) => FoundKind::File { is_named: false },
                Err(finding) => FoundKind::Skipped(finding),
            };
            return Some(Found { root, path, kind });
        }
    })
}

fn may_hold_results(name: &str, kind: FileKind) -> bool {
    match kind {
        FileKind::Folder => !matches!(name, ".git" | "node_modules" | "__MACOSX"),
        FileKind::File => name == CHECKS_FILE || (name.to_lowercase().ends_with(".xml") && !name.starts_with('.')),
    }
}

impl Share {
    fn add(&mut self, files: &dyn Files, naming: &Naming, Found { root, path, kind }: Found) {
        let folder = if matches!(kind, FoundKind::EmptyRun) { &path } else { paths::parent(&path) };
        let batch = self.results.batches.entry(naming.revisions(root, folder)).or_default();
        let (scenario, time) = naming.scenario(folder);
        let crash = |has_reported| ScenarioRuns {
            has_reported,
            crashed: Some(files.name(folder)),
            last_broken: time,
            ..ScenarioRuns::default()
        };
        let add = || {
            let is_named = match kind {
                FoundKind::File { is_named } => is_named,
                FoundKind::EmptyRun => {
                    batch.scenarios.entry(scenario).or_default().0.merge(crash(false));
                    return Ok(());
                }
                FoundKind::Skipped(finding) => return Err(finding),
            };
            files.reread(&path, limits::REPORT_BYTES, &mut self.buffer)?;
            let text = io::decode_lossy(&self.buffer);
            let is_xml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"));
            if is_xml || (is_named && text.trim_start().starts_with('<')) {
                return junit::read(&path, &text, is_named).map(|tests| batch.tests.extend(tests));
            }
            let (runs, outcomes) = batch.scenarios.entry(scenario).or_default();
            let run = checks::read(&path, &text, checks::Run { time, outcomes, labels: &mut self.results.labels })?;
            runs.merge(run.unwrap_or_else(|| crash(true)));
            Ok(())
        };
        let failure = add().err();
        self.results.findings.extend(failure);
    }
}
