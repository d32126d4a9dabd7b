//! Implements `sep-trace build`: computes the manifest and the site, then replaces the old ones safely.

use std::{path::Path, thread};

use super::{Loaded, Project, history::BackgroundHistory, progress::Stage, theme};
use crate::{
    edit::plan::Plan,
    error::{Error, Result},
    io::{self, Disk, Files, paths, staging::Staging, write},
    judge::{self, search::Finder},
    limits,
    report::{
        self,
        diff::ChangeReport,
        history::History,
        manifest::{self, Manifest},
    },
    site::{self, Sink, SiteContent},
    text,
    trace::{QuoteState, overview::Overview},
};

/// Everything that `build` writes and `serve` shows.
pub(crate) struct Built {
    pub(crate) loaded: Loaded,
    pub(crate) overview: Overview,
    pub(crate) manifest: Manifest,
    /// The plan that adds the missing entries to the lock.
    pub(crate) locking: Plan,
    /// The manifest, serialized exactly as it will be written.
    json: String,
    /// The manifest's history if `--history` asks for it, or the reason why it cannot be read.
    history: Option<Result<History, &'static str>>,
    /// What changed since the manifest in git's HEAD, if there is one and a site is built.
    changes: Option<ChangeReport>,
}

impl Project {
    /// Computes the manifest and the site's data in memory. With `updates_lock`, it also plans the missing lock
    /// entries.
    pub(crate) fn build(&self, files: &dyn Files, updates_lock: bool) -> Result<Built> {
        let config = &self.config;
        let history =
            if config.switches.history { Some(BackgroundHistory::start(config.manifest_path())) } else { None };
        // Reading from git is mostly waiting, so it has a thread of its own.
        let (loaded, committed) = thread::scope(|scope| {
            let committed = scope.spawn(|| config.committed_manifest(files));
            (self.load(files), committed.join().unwrap_or_default())
        });
        let mut loaded = loaded?.require_valid_input()?;
        loaded.judge.take_in_whole_spec()?;
        let (judge, trace) = (&loaded.judge, loaded.trace());
        let compose = || {
            let source = config.source.as_deref().or_else(|| trace.implementations.first()?.source.as_deref());
            let mut manifest = manifest::compose(trace, source, config.switches.compat);
            if !config.switches.compat {
                manifest.statements = judge.rules_for_manifest();
            }
            let compare = || Some(loaded.changes_since(&committed?, &manifest));
            (rayon::join(|| report::json(&manifest), compare), manifest)
        };
        let locking = || if updates_lock { Plan::of_missing_entries(judge) } else { Plan::default() };
        let overview = || judge.overview(&config.policy, &|file| self.yardstick_of(files, trace, &file.written));
        let (overview, (((json, changes), manifest), locking)) =
            rayon::join(overview, || rayon::join(compose, locking));
        Ok(Built {
            history: history.map(|history| history.finish(&manifest)),
            loaded,
            overview,
            manifest,
            locking,
            json,
            changes,
        })
    }

    /// Writes the lock, the site and the manifest. The last two go to temporary paths first, so that a failure while
    /// rendering leaves the old ones in place.
    pub(crate) fn write(&self, built: &Built) -> Result<()> {
        self.progress.enter(Stage::Write);
        let path = self.config.manifest_path();
        let json = built.json.as_bytes();
        built.refuse_data_loss(&Disk, &path)?;
        if self.config.switches.no_site {
            let pending = write::Pending::new(&path, json)?;
            return write::apply(&built.locking.edits).and_then(|()| pending.commit());
        }
        let staging = Staging::new(&self.config.out, &path)?;
        built.render_site(&Disk, &|name, bytes| {
            self.progress.count_file();
            staging.write(name, bytes)
        })?;
        let pending = write::Pending::new(&path, json)?;
        write::apply(&built.locking.edits)?;
        staging.commit()?;
        pending.commit()
    }
}

impl Built {
    pub(crate) fn render_site(&self, files: &dyn Files, sink: &Sink) -> Result<()> {
        let Loaded { judge, config, input_findings, .. } = &self.loaded;
        let theme = theme::read(files, config);
        if let Some(error) = theme.error {
            return Err(error);
        }
        let finder = Finder::everywhere(judge);
        let content = SiteContent {
            trace: &judge.trace,
            overview: &self.overview,
            matrices: &judge::matrices(&judge.trace),
            candidates: &|item| finder.candidates(item),
            history: self.history.as_ref(),
            changes: self.changes.as_ref(),
            findings: input_findings,
            flags: &config.flags,
            causes: &if config.switches.history { judge.causes_of(&judge.trace.claims) } else { Default::default() },
            theme: &theme.site,
        };
        site::render(&content, sink)?;
        sink(site::MANIFEST, self.json.as_bytes())
    }

    /// Whether the manifest on the disk is up to date. Line endings are ignored, because git may convert them.
    pub(crate) fn is_stored(&self, files: &dyn Files) -> bool {
        let stored = files.read(&self.loaded.config.manifest_path(), limits::REPORT_BYTES);
        stored.is_ok_and(|bytes| io::decode_lossy(&bytes).replace("\r\n", "\n") == self.json)
    }

    /// Fails if results are missing, so that a test run that crashed is not published as a drop in coverage.
    pub(crate) fn refuse_empty(&self) -> Result<()> {
        let (trace, switches) = (self.loaded.trace(), self.loaded.config.switches);
        let without: Vec<&str> =
            trace.implementations.iter().filter(|each| !each.has_results).map(|each| each.name.as_str()).collect();
        let has_prefixed_ids = || {
            trace
                .checks
                .values()
                .any(|check| !check.runs[0].is_empty() && trace.conventions().proposal_of_check(&check.id).is_some())
        };
        let is_only_a_spec = trace.files.is_empty() && trace.implementations.is_empty() && !trace.spec.is_empty();
        let problem = if switches.allow_empty || trace.only_cites() || is_only_a_spec {
            return Ok(());
        } else if trace.implementations.is_empty() {
            "there are no results; name them with `--results PATH`".to_owned()
        } else if !without.is_empty() {
            format!("there are no results for {}", text::list(&without, 10))
        } else if let Some(control) = trace.controls.iter().find(|control| !control.has_results) {
            format!("there are no results for {control} in {}", control.origin)
        } else if switches.compat && !has_prefixed_ids() {
            format!("no result has a check id that starts with `{}N-`", trace.conventions().prefix)
        } else {
            return Ok(());
        };
        Err(Error::Refused(format!("{problem}. Nothing was written; use `--allow-empty` to build anyway")))
    }

    /// Fails if overwriting the file at `path` would lose data because of a likely mistake on the command line, such as
    /// a wrong `--seps` or a forgotten `--spec`.
    fn refuse_data_loss(&self, files: &dyn Files, path: &Path) -> Result<()> {
        let trace = self.loaded.trace();
        let checks_no_quote = trace.claims.iter().all(|claim| claim.placement.quote == QuoteState::Unchecked);
        if !path.is_file() {
            return Ok(());
        }
        let bytes = files.read(path, limits::REPORT_BYTES)?;
        let has_files = !trace.files.is_empty() || trace.has_citations();
        let old = if checks_no_quote { Manifest::parse("", &bytes).ok() } else { None };
        let loss = match old {
            None if !Manifest::may_replace(&bytes) => {
                "exists and is not a manifest; name another file with `--manifest`"
            }
            Some(old) if !has_files && !old.rows().is_empty() && !self.loaded.config.switches.allow_empty => {
                "has rows, but this build found no requirement file; check `--seps`, or pass `--allow-empty`"
            }
            Some(old) if !has_files && !old.citations.is_empty() && !self.loaded.config.switches.allow_empty => {
                "has citations, but this build found none; check `--code`, or pass `--allow-empty`"
            }
            Some(old) if (trace.spec.is_empty() || has_files) && old.has_verified_quotes() => {
                "has verified quotes, but this build checked none; pass the spec that the rows link to with `--spec [URL=]DIR`, or write elsewhere with `--manifest`"
            }
            _ => return Ok(()),
        };
        Err(Error::Refused(format!("{} {loss}", paths::as_given(path))))
    }
}
