//! `checks.json`, JUnit reports and baselines → outcomes. Only what some output shows is kept.

pub(crate) mod artifacts;
pub(crate) mod baseline;
mod checks;
mod junit;
mod scenario;
mod verdict;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

pub(crate) use junit::TestCase;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub(crate) use scenario::is_run;
pub(crate) use verdict::{Outcome, Verdict};

use crate::{
    files,
    finding::{Code, Finding, Place},
    limits, text,
};

/// Everything that one implementation's runs left behind.
#[derive(Debug, Default)]
pub(crate) struct Results {
    pub(crate) checks: FxHashMap<String, Emitted>,
    pub(crate) tests: Vec<TestCase>,
    /// Scenarios with a run that left no `checks.json`, and one such folder for each.
    pub(crate) empty_scenarios: BTreeMap<String, String>,
    pub(crate) findings: Vec<Finding>,
}

/// All results with one check id.
#[derive(Debug, Default)]
pub(crate) struct Emitted {
    pub(crate) scenarios: BTreeMap<String, Outcome>,
    /// Each distinct `specReferences` as it is written. Most are never needed, so they are parsed on demand.
    references: BTreeSet<Box<str>>,
}

impl Emitted {
    pub(crate) fn spec_references(&self) -> impl Iterator<Item = checks::SpecReference> {
        self.references.iter().flat_map(|json| checks::spec_references(json))
    }
}

pub(crate) use checks::SpecReference;

impl Results {
    pub(crate) fn is_empty(&self) -> bool {
        self.checks.is_empty() && self.tests.is_empty()
    }

    /// The order of the parts makes no difference, so neither does the number of threads.
    fn merge(mut self, other: Self) -> Self {
        for (id, theirs) in other.checks {
            let ours = self.checks.entry(id).or_default();
            ours.references.extend(theirs.references);
            for (scenario, outcome) in theirs.scenarios {
                ours.scenarios.entry(scenario).or_default().merge(outcome);
            }
        }
        for (scenario, folder) in other.empty_scenarios {
            self.add_empty_scenario(scenario, folder);
        }
        self.tests.extend(other.tests);
        self.findings.extend(other.findings);
        self
    }

    fn add_empty_scenario(&mut self, scenario: String, folder: String) {
        let kept = self.empty_scenarios.entry(scenario).or_insert_with(|| folder.clone());
        *kept = folder.min(std::mem::take(kept));
    }
}

/// Reads folders and files, all of which exist. `progress` is called for each file.
pub(crate) fn read(paths: &[PathBuf], progress: &(dyn Fn() + Sync)) -> Results {
    let read_one = |path: &PathBuf| {
        if path.is_dir() {
            return read_folder(path, progress);
        }
        let mut reader = Reader::default();
        reader.file(files::parent(path), path, true);
        reader.results
    };
    let mut results = paths.iter().map(read_one).reduce(Results::merge).unwrap_or_default();
    results.tests.sort_unstable();
    for (scenario, folder) in &results.empty_scenarios {
        let finding =
            Finding::new(Code::EmptyScenario, Place::file(folder), format!("the scenario {scenario} left no results"));
        results.findings.push(finding.help("it crashed or was skipped; this run adds nothing to its checks"));
    }
    results
}

fn read_folder(root: &Path, progress: &(dyn Fn() + Sync)) -> Results {
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        if entry.file_type().is_dir() {
            !matches!(&*name, ".git" | "node_modules" | "__MACOSX")
        } else {
            name == "checks.json" || (name.to_lowercase().ends_with(".xml") && !name.starts_with('.'))
        }
    };
    let visit = |mut reader: Reader, entry: Result<walkdir::DirEntry, Finding>| {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                reader.file(root, entry.path(), false);
                progress();
            }
            Ok(entry) => reader.folder(root, entry.path()),
            Err(finding) => reader.results.findings.push(finding),
        }
        reader
    };
    let readers = files::walk(root, wanted).par_bridge().fold(Reader::default, visit);
    readers.map(|reader| reader.results).reduce(Results::default, Results::merge)
}

/// One thread's share of the results.
#[derive(Default)]
struct Reader {
    results: Results,
    buffer: Vec<u8>,
}

impl Reader {
    /// A file that the user `named` must be results; in a folder, other XML may lie beside them.
    fn file(&mut self, root: &Path, path: &Path, named: bool) {
        let read = files::read_into(path, limits::REPORT_BYTES, &mut self.buffer).and_then(|()| {
            let text = files::decode_lossy(&self.buffer);
            let is_xml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"));
            if is_xml || (named && text.trim_start().starts_with('<')) {
                junit::read(path, &text, named).map(|tests| self.results.tests.extend(tests))
            } else {
                checks::read(path, &text, &scenario::name(root, files::parent(path)), &mut self.results)
            }
        });
        self.results.findings.extend(read.err());
    }

    fn folder(&mut self, root: &Path, folder: &Path) {
        let holds_folders = || folder.read_dir().into_iter().flatten().flatten().any(|entry| entry.path().is_dir());
        if scenario::is_run(folder) && !folder.join("checks.json").exists() && !holds_folders() {
            self.results.add_empty_scenario(scenario::name(root, folder), files::display(folder));
        }
    }
}

/// A failure message without the terminal's colours, cut to a length that a page can hold.
fn clean_message(message: &str) -> Option<String> {
    let plain = anstream::adapter::strip_str(message).to_string().replace("\r\n", "\n");
    Some(text::shorten(plain.trim(), limits::MESSAGE_CHARS)).filter(|message| !message.is_empty())
}
