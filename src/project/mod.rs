//! Loads a project: reads the inputs that a `Config` names, and returns a `Trace` with its findings.
//!
//! The submodules hold the jobs that also use git or write files, such as `build`, `init` and `--since`.

pub(crate) mod build;
pub(crate) mod changes;
pub(crate) mod config;
mod controls;
pub(crate) mod drafting;
mod duvet;
mod history;
pub(crate) mod init;
mod inputs;
pub(crate) mod jobs;
pub(crate) mod manifests;
pub(crate) mod progress;
pub(crate) mod since;
mod spec_change;
mod spec_origin;
mod suite;
mod theme;
pub(crate) mod watch;
pub(crate) mod workspace;

use std::{path::Path, sync::Arc};

pub use config::Config;
pub use inputs::Inputs;
use progress::{Progress, Stage};
use rayon::prelude::*;
use since::SpecVersion;

use crate::{
    edit::{plan::Plan, repair},
    error::{Error, Result},
    finding::{self, Code, Finding, Severity},
    io::{self, FileKind, Files},
    judge::{self, Judge, LockSource, Witnesses},
    limits,
    memo::Memo,
    report::{
        findings::baseline::{self, Since},
        manifest::Manifest,
    },
    results::Results,
    rows::{self, RequirementFile},
    spec::{self, Spec, Wanted},
    trace::{Claim, Trace},
};

/// A config, together with a cache of the files that earlier loads have parsed.
pub struct Project {
    /// The project's settings. They may be replaced between loads.
    pub config: Config,
    pub(crate) progress: Progress,
    rows: Memo<rows::Parsed>,
    pages: Memo<spec::Content>,
    /// The cache of parsed results. A project that is loaded only once has none, because computing the cache key reads
    /// every results file an extra time.
    results: Option<Memo<Results>>,
}

/// The outcome of loading a project: the trace and the findings. A file with errors is left out of the trace.
pub struct Loaded {
    pub(crate) judge: Judge,
    /// The findings about the input files, worst first. Findings that compare quotes with the spec are not included:
    /// few commands need them, so `findings` computes them on demand.
    pub(crate) input_findings: Vec<Finding>,
    /// The findings from parsing requirement files and citations, including the ones that the config turns off.
    parse_findings: Vec<Finding>,
    config: Config,
}

impl Project {
    /// Creates a project with an empty cache.
    pub fn new(config: Config) -> Self {
        Self { results: Some(Memo::default()), ..Self::for_one_load(config) }
    }

    /// Creates a project that does not cache results, for a command that loads it only once.
    pub(crate) fn for_one_load(config: Config) -> Self {
        Self { config, progress: Progress::default(), rows: Memo::default(), pages: Memo::default(), results: None }
    }

    /// Reads every input, and parses the files that changed since the last load.
    ///
    /// A broken file becomes a finding, and the other files are still traced. The load fails only if a folder is
    /// missing or the spec has no pages.
    pub fn load(&self, files: &dyn Files) -> Result<Loaded> {
        self.load_with(files, None, None)
    }

    /// Loads the project with today's spec and the unmerged changes to it, or else with exactly one `version` of the spec.
    fn load_with(
        &self,
        files: &dyn Files,
        baseline: Option<&Manifest>,
        version: Option<&SpecVersion>,
    ) -> Result<Loaded> {
        self.rows.sweep();
        self.pages.sweep();
        self.results.iter().for_each(Memo::sweep);
        self.progress.enter(Stage::Read);
        let spec = || self.open_at(files, version.unwrap_or(&SpecVersion::Current));
        let (((rows, lock), spec), suite) = rayon::join(
            || rayon::join(|| rayon::join(|| self.rows(files), || self.lock(files, baseline)), spec),
            || self.suite(files),
        );
        let (rows, mut findings) = rows?;
        let mut parse_findings = findings.clone();
        let lock = lock.map_err(|error| findings.push(error)).unwrap_or_default();
        let (spec, spec_findings) = match spec {
            Err(Error::Input(errors)) => (Spec::without_pages(&self.config.conventions), errors),
            spec => spec?,
        };
        let (suite, suite_findings) = suite?;
        parse_findings.extend(suite_findings.iter().filter(|finding| finding.code == Code::InvalidCitation).cloned());

        let (changes, change_findings) =
            if version.is_none() { self.unmerged_changes(files, &rows, &spec) } else { Default::default() };
        findings.extend(change_findings);
        findings.extend(theme::read(files, &self.config).warnings);

        self.progress.enter(Stage::Trace);
        let (judge, judge_findings) = Judge::new(rows, lock, spec, &changes, suite);
        findings.extend(suite_findings.into_iter().chain(spec_findings).chain(judge_findings));
        // These findings compare the inputs with each other, so they would be wrong if a file failed to load.
        if !findings.iter().any(|finding| finding.code.is_input_error()) {
            findings.extend(judge::findings::about_inputs(&judge));
        }
        Ok(Loaded { judge, input_findings: self.config.graded(findings), parse_findings, config: self.config.clone() })
    }

    fn rows(&self, files: &dyn Files) -> Result<(Vec<Arc<RequirementFile>>, Vec<Finding>)> {
        let Config { rows_are_optional, has_seps_flag, code, switches, spec, .. } = &self.config;
        // The folder of requirement files may be missing if the project only has citations, or only shows the spec.
        let may_be_missing = *rows_are_optional
            || (!has_seps_flag && (code.roots().next().is_some() || (!spec.is_empty() && switches.allow_empty)));
        if may_be_missing && !files.exists(&self.config.seps) {
            Ok(Default::default())
        } else {
            rows::read_folder(files, &self.config.seps, &self.config.conventions, &self.rows)
        }
    }

    /// Reads the lock, and what the manifests record of the same decisions.
    fn lock(&self, files: &dyn Files, baseline: Option<&Manifest>) -> Result<(LockSource, Witnesses), Finding> {
        let mut witnesses = Witnesses::default();
        // Without a spec, no row is confirmed or changed.
        if !self.config.spec.is_empty() {
            let manifests = [Some(self.config.manifest_path()), self.config.usual_manifest.clone()];
            for path in manifests.iter().flatten().filter(|path| files.kind(path) == Some(FileKind::File)) {
                witnesses.add_from(&io::decode_lossy(&files.read(path, limits::REPORT_BYTES)?));
            }
        }
        let states = baseline.into_iter().flat_map(Manifest::spec_states);
        states.filter_map(|state| state.confirmed_reading.as_ref()).for_each(|witness| witnesses.add(witness));
        let lock = LockSource::read(files, &self.config.lock_path())?;
        Ok((LockSource { resolves_conflicts: self.config.resolves_lock_conflicts, ..lock }, witnesses))
    }

    fn spec(&self, files: &dyn Files) -> Result<(Spec, Vec<Finding>)> {
        let mappings = self.config.spec.iter().map(|mapping| ((mapping, files), (mapping, files)));
        let wanted = Wanted { counting: &self.config.counting, links: &|| self.links(files) };
        let (mut spec, mut findings) = Spec::open_version(mappings, &self.config.conventions, wanted, &self.pages)?;
        findings.extend(spec.count_by(&self.config.counting));
        match spec.empty_mapping() {
            // A row that links a file in another format gets a finding of its own.
            Some(at) if !self.links(files).iter().any(|link| spec.unread_file_at(link).is_some()) => {
                Err(Error::cannot(
                    "read the spec in",
                    &self.config.spec[at].folder,
                    "the folder has no Markdown, no HTML and no RFC; if the spec has another format, build it and map the built HTML",
                ))
            }
            _ => Ok((spec, findings)),
        }
    }

    /// Lists the links of the rows and the citations. Errors are passed over, since loading the project reports them.
    fn links(&self, files: &dyn Files) -> Vec<String> {
        let (rows, code) = (self.rows(files).unwrap_or_default().0, self.code(files).unwrap_or_default().0);
        rows.iter().flat_map(|file| file.links()).chain(code.links()).map(str::to_owned).collect()
    }
}

impl Loaded {
    /// Returns the trace, which joins the rows, the spec and the results.
    pub fn trace(&self) -> &Trace {
        &self.judge.trace
    }

    /// Whether every input file was loaded without an error.
    pub fn is_whole(&self) -> bool {
        !self.input_findings.iter().any(|finding| finding.code.is_input_error())
    }

    /// Returns everything that `sep-trace check` reports, worst first.
    pub fn findings(&self) -> Vec<Finding> {
        self.findings_with_baseline(None)
    }

    /// Returns all findings, worst first. A finding about a quote or a vacuous check is lowered to a note if the `known` manifest already
    /// records it.
    pub(crate) fn findings_with_baseline(&self, known: Option<&Manifest>) -> Vec<Finding> {
        let known_vacuous = known.map(Manifest::vacuous_checks).unwrap_or_default();
        let known = known.map(|known| baseline::compare(self.trace(), known)).unwrap_or_default();
        let drift = |row: &Claim| {
            let mut findings = self.config.graded(judge::findings::about_claim(self.trace(), row));
            match known.get(&row.id) {
                Some(Since::Recorded) => findings.iter_mut().for_each(|finding| finding.severity = Severity::Note),
                Some(Since::NoLongerChecked) => findings.push(judge::findings::no_longer_checked(self.trace(), row)),
                None => {}
            }
            findings
        };
        let mut found: Vec<_> = self.trace().claims.par_iter().flat_map_iter(drift).collect();
        found.extend(self.input_findings.iter().cloned());
        if self.is_whole() {
            found.extend(self.config.graded(judge::findings::about_suite(self.trace())));
            for check in self.trace().declared_checks() {
                let vacuous = judge::findings::vacuous_check(self.trace(), check);
                let Some(mut finding) = vacuous.and_then(|finding| self.config.grade(finding)) else { continue };
                if known_vacuous.contains(&check.id) {
                    finding.severity = Severity::Note;
                }
                found.push(finding);
            }
        }
        finding::sort_worst_first(&mut found);
        found
    }

    /// Returns the findings that could explain a wrong score: results that are missing, or a mistyped revision.
    pub(crate) fn result_findings(&self) -> Vec<Finding> {
        let affects_results = |finding: &&Finding| {
            matches!(finding.code, Code::SkippedFile | Code::UnreadReport | Code::UnknownRevision | Code::EmptyScenario)
        };
        self.input_findings.iter().filter(affects_results).cloned().collect()
    }

    /// Fails if any input file has an error. Jobs call this when a missing file would make their answer wrong.
    pub(crate) fn require_valid_input(self) -> Result<Self> {
        if self.is_whole() { Ok(self) } else { Err(Error::Input(self.input_findings)) }
    }

    /// Plans a run of `fix`. Refuses to prune the lock while some rows or citations cannot be read.
    pub(crate) fn plan(&self, request: &repair::FixRequest) -> Result<Plan> {
        // A row that could not be read looks deleted, so pruning would remove its lock entry.
        let hides_rows = |finding: &&Finding| {
            matches!(finding.code, Code::UnknownKey | Code::SkippedFile | Code::MissingText | Code::InvalidCitation)
        };
        if request.prune
            && let Some(finding) = self.parse_findings.iter().find(hides_rows)
        {
            return Err(Error::Refused(format!(
                "{}: {}; fix that before you use `--prune`",
                finding.place.file, finding.message
            )));
        }
        // An entry from version 1 of the lock does not name its file, so it is kept unless the usual sources were read.
        let reads_usual_sources = !self.config.code.is_from_flag && !self.trace().code.files.is_empty();
        repair::plan(&self.judge, request, &|file: Option<&Path>| file.map_or(!reads_usual_sources, Path::exists))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::Overlay;

    fn project() -> (Project, Overlay) {
        let mut files = Overlay::default();
        files.insert("sep-trace.toml", "spec = 'https://spec.example=spec'\nresults = 'results'");
        files.insert("results/checks.json", r#"[{"id": "a", "status": "SUCCESS"}]"#);
        for (sep, page) in [(1, "a"), (2, "b")] {
            let row = format!("{{check: {page}, text: Keys MUST rotate., url: 'https://spec.example/{page}.md'}}");
            files.insert(format!("seps/sep-{sep}.yaml"), format!("requirements: [{row}]"));
            files.insert(format!("spec/{page}.md"), "Keys MUST rotate.");
        }
        (Project::new(Config::read(&files, &Inputs::default()).unwrap()), files)
    }

    fn codes(loaded: &Loaded) -> Vec<&'static str> {
        loaded.findings().iter().map(|finding| finding.code.name()).collect()
    }

    #[test]
    fn a_second_load_parses_only_what_changed() {
        let (project, mut files) = project();
        let first = project.load(&files).unwrap();
        files.insert("spec/b.md", "Keys MUST rotate. Daily.");
        files.insert("seps/sep-1.yaml", format!("{} # why", first.trace().files[0].written.source.text));
        let second = project.load(&files).unwrap();
        let is_shared = |at: usize| {
            let [old, new] = [&first, &second].map(Loaded::trace);
            let [old_page, new_page] =
                [old, new].map(|trace| trace.spec.page(trace.claims[at].placement.sentences[0].page));
            (Arc::ptr_eq(&old.files[at].written, &new.files[at].written), std::ptr::eq(old_page, new_page))
        };
        assert_eq!([0, 1].map(is_shared), [(false, true), (true, false)]);

        let results = |files: &Overlay| project.suite(files).unwrap().0.submissions.remove(0).results.remove(0).1;
        let before = results(&files);
        assert!(Arc::ptr_eq(&before, &results(&files)));
        files.insert("results/checks.json", "[]");
        assert!(results(&files).is_empty());
    }

    #[test]
    fn a_broken_file_hides_no_other_files_drift() {
        let (project, mut files) = project();
        files.insert("seps/sep-1.yaml", "requirements: [");
        files.insert("spec/b.md", "Keys MAY rotate.");
        let loaded = project.load(&files).unwrap();
        assert_eq!((loaded.is_whole(), codes(&loaded)), (false, vec!["invalid-yaml", "keyword-changed"]));
    }

    #[test]
    fn a_page_that_cannot_be_read_is_one_error_and_no_drift() {
        let (project, mut files) = project();
        files.insert("spec/a.md", "> ".repeat(200));
        assert_eq!(codes(&project.load(&files).unwrap()), ["over-limit"]);
    }
}
