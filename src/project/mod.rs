//! Config + `Files` → a `Trace` and its findings. The files beside this one are the jobs that also need git or write.

pub(crate) mod build;
pub(crate) mod config;
pub(crate) mod drafting;
mod duvet;
pub(crate) mod init;
mod inputs;
pub(crate) mod jobs;
mod look;
pub(crate) mod manifests;
pub(crate) mod progress;
pub(crate) mod since;
mod spec_origin;
mod suite;
mod trend;
pub(crate) mod watch;
pub(crate) mod workspace;

use std::sync::Arc;

pub use config::Config;
pub use inputs::Inputs;
use progress::{Progress, Stage};
use rayon::prelude::*;

use crate::{
    edit::{plan::Plan, repair},
    error::{Error, Result},
    finding::{self, Code, Finding, Severity},
    io::Files,
    judge::{self, Judge, LockText},
    memo::Memo,
    report::{
        findings::baseline::{self, Since},
        manifest::Manifest,
    },
    results::Results,
    rows::{self, RequirementFile},
    spec::{self, Spec},
    trace::{Claim, Trace},
};

/// A config, and what earlier loads of it have parsed.
pub struct Project {
    /// It may be replaced between loads.
    pub config: Config,
    pub(crate) progress: Progress,
    rows: Memo<rows::Parsed>,
    pages: Memo<spec::Content>,
    /// To know that results are unchanged means reading them twice, so a project that is loaded once has none.
    results: Option<Memo<Results>>,
}

/// All that could be traced. With errors, the trace lacks what they are about.
pub struct Loaded {
    pub(crate) judge: Judge,
    /// All but those about drift, which few commands need. Worst first.
    pub(crate) input_findings: Vec<Finding>,
    /// Those of the requirement files and the citations, whatever level the config gives them.
    unread: Vec<Finding>,
    config: Config,
}

impl Project {
    /// A project that has parsed nothing yet.
    pub fn new(config: Config) -> Self {
        Self { results: Some(Memo::default()), ..Self::for_one_load(config) }
    }

    pub(crate) fn for_one_load(config: Config) -> Self {
        Self { config, progress: Progress::default(), rows: Memo::default(), pages: Memo::default(), results: None }
    }

    /// Reads every input, and parses those that differ from the last load's.
    ///
    /// A broken file is among the findings, and hides nothing else. It fails only when a folder is missing.
    pub fn load(&self, files: &dyn Files) -> Result<Loaded> {
        self.load_with(files, || self.spec(files))
    }

    /// The same, with a spec that comes from elsewhere.
    fn load_with(
        &self,
        files: &dyn Files,
        spec: impl FnOnce() -> Result<(Spec, Vec<Finding>)> + Send,
    ) -> Result<Loaded> {
        self.rows.sweep();
        self.pages.sweep();
        self.results.iter().for_each(Memo::sweep);
        self.progress.enter(Stage::Read);
        let (((rows, lock), spec), suite) = rayon::join(
            || rayon::join(|| rayon::join(|| self.rows(files), || self.lock(files)), spec),
            || self.suite(files),
        );
        let (rows, mut findings) = rows?;
        let mut unread = findings.clone();
        let lock = lock.map_err(|error| findings.push(error)).unwrap_or_default();
        let (spec, of_spec) = match spec {
            Err(Error::Input(errors)) => (Spec::without_pages(&self.config.conventions), errors),
            spec => spec?,
        };
        let (suite, of_results) = suite?;
        unread.extend(of_results.iter().filter(|finding| finding.code == Code::InvalidCitation).cloned());

        self.progress.enter(Stage::Trace);
        let (judge, of_judge) = Judge::new(rows, lock, spec, suite);
        findings.extend(of_results.into_iter().chain(of_spec).chain(of_judge));
        // These compare whole inputs, so a part that is missing would make them wrong.
        if !findings.iter().any(|finding| finding.code.is_input_error()) {
            findings.extend(judge::findings::about_inputs(&judge));
        }
        Ok(Loaded { judge, input_findings: self.config.graded(findings), unread, config: self.config.clone() })
    }

    fn rows(&self, files: &dyn Files) -> Result<(Vec<Arc<RequirementFile>>, Vec<Finding>)> {
        let Config { needs_no_rows, insists_on_rows, code, switches, spec, .. } = &self.config;
        // Citations need no folder, and neither does a spec that is only to be shown.
        let may_lack = *needs_no_rows
            || (!insists_on_rows && !spec.is_empty() && (code.roots().next().is_some() || switches.allow_empty));
        if may_lack && !files.exists(&self.config.seps) {
            Ok(Default::default())
        } else {
            rows::read_folder(files, &self.config.seps, &self.config.conventions, &self.rows)
        }
    }

    fn lock(&self, files: &dyn Files) -> Result<LockText, Finding> {
        LockText::read(files, &self.config.lock_path())
    }

    fn spec(&self, files: &dyn Files) -> Result<(Spec, Vec<Finding>)> {
        let mappings = self.config.spec.iter().map(|mapping| (mapping, files));
        let mut opened = Spec::open(mappings, &self.config.conventions, &self.pages)?;
        opened.1.extend(opened.0.count_by(&self.config.counting));
        match opened.0.empty_mapping() {
            Some(at) => Err(Error::cannot(
                "read the spec in",
                &self.config.spec[at].folder,
                "it holds no .md or .mdx file, and no RFC",
            )),
            None => Ok(opened),
        }
    }
}

impl Loaded {
    /// The rows, the spec and the results, joined.
    pub fn trace(&self) -> &Trace {
        &self.judge.trace
    }

    /// Whether every input could be used.
    pub fn is_whole(&self) -> bool {
        !self.input_findings.iter().any(|finding| finding.code.is_input_error())
    }

    /// Everything that `sep-trace check` reports, worst first.
    pub fn findings(&self) -> Vec<Finding> {
        self.findings_beyond(None)
    }

    /// The same, except that drift which a baseline records is only a note.
    pub(crate) fn findings_beyond(&self, known: Option<&Manifest>) -> Vec<Finding> {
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
        }
        finding::sort_worst_first(&mut found);
        found
    }

    /// Those that say that results are missing, or that a revision is mistyped.
    pub(crate) fn result_findings(&self) -> Vec<Finding> {
        let bears = |finding: &&Finding| {
            matches!(finding.code, Code::SkippedFile | Code::UnreadReport | Code::UnknownRevision | Code::EmptyScenario)
        };
        self.input_findings.iter().filter(bears).cloned().collect()
    }

    /// For a job whose answer would be wrong with a part missing.
    pub(crate) fn whole(self) -> Result<Self> {
        if self.is_whole() { Ok(self) } else { Err(Error::Input(self.input_findings)) }
    }

    pub(crate) fn plan(&self, request: &repair::Request) -> Result<Plan> {
        // Rows that were not read look like rows that are gone.
        let hides_rows = |finding: &&Finding| {
            matches!(finding.code, Code::UnknownKey | Code::SkippedFile | Code::MissingText | Code::InvalidCitation)
        };
        match self.unread.iter().find(hides_rows).filter(|_| request.prune) {
            Some(finding) => {
                Err(Error::Refused(format!("{}: {}; mend that before `--prune`", finding.place.file, finding.message)))
            }
            None => repair::plan(&self.judge, request),
        }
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
