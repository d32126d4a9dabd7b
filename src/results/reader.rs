//! Finds one implementation's result files, and reads them on all cores.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use rayon::prelude::*;

use super::{Results, checks, junit, scenario};
use crate::{
    files,
    finding::{Code, Finding, Place},
    folders::Entry,
    limits,
};

const CHECKS_FILE: &str = "checks.json";

/// One thread's share of the results, and the buffer that it reads each file into.
#[derive(Default)]
struct Share {
    results: Results,
    buffer: Vec<u8>,
}

struct Reader<'a> {
    shares: Vec<Mutex<Share>>,
    progress: &'a (dyn Fn() + Sync),
}

/// Reads folders and files, all of which exist. `progress` is called for each file.
pub(crate) fn read(paths: &[PathBuf], progress: &(dyn Fn() + Sync)) -> Results {
    let reader = Reader { shares: (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect(), progress };
    for path in paths {
        if path.is_dir() {
            reader.folder(path, &Entry::root(path));
        } else {
            reader.file(files::parent(path), path, true);
        }
    }
    let shares =
        reader.shares.into_iter().map(|share| share.into_inner().unwrap_or_else(PoisonError::into_inner).results);
    let mut results = shares.reduce(Results::merge).unwrap_or_default();
    results.tests.par_sort_unstable();
    for (scenario, folder) in &results.empty_scenarios {
        let finding =
            Finding::new(Code::EmptyScenario, Place::file(folder), format!("the scenario {scenario} left no results"));
        results.findings.push(finding.help("it crashed or was skipped; this run adds nothing to its checks"));
    }
    results
}

fn may_hold_results(Entry { name, is_folder, .. }: &Entry) -> bool {
    if *is_folder {
        !matches!(name.as_str(), ".git" | "node_modules" | "__MACOSX")
    } else {
        name == CHECKS_FILE || (name.to_lowercase().ends_with(".xml") && !name.starts_with('.'))
    }
}

impl Reader<'_> {
    fn share(&self) -> MutexGuard<'_, Share> {
        self.shares[rayon::current_thread_index().unwrap_or(0)].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn folder(&self, root: &Path, folder: &Entry) {
        let children = folder.children(root, &may_hold_results);
        if children.is_empty() && scenario::is_run(&folder.path) {
            self.share().results.add_empty_scenario(scenario::name(root, &folder.path), files::display(&folder.path));
        }
        children.into_par_iter().for_each(|child| match child {
            Ok(inner) if inner.is_folder => self.folder(root, &inner),
            Ok(file) => self.file(root, &file.path, false),
            Err(finding) => self.share().results.findings.push(finding),
        });
    }

    /// A file that the user `named` must be results; in a folder, other XML may lie beside them.
    fn file(&self, root: &Path, path: &Path, named: bool) {
        let Share { results, buffer } = &mut *self.share();
        let read = files::read_into(path, limits::REPORT_BYTES, buffer).and_then(|()| {
            let text = files::decode_lossy(buffer);
            let is_xml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"));
            if is_xml || (named && text.trim_start().starts_with('<')) {
                junit::read(path, &text, named).map(|tests| results.tests.extend(tests))
            } else {
                checks::read(path, &text, &scenario::name(root, files::parent(path)), results)
            }
        });
        results.findings.extend(read.err());
        (self.progress)();
    }
}
