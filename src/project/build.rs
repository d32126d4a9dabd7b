//! The manifest and the site: made in memory, then written without losing anything.

use std::path::Path;

use super::{Loaded, Project, look, progress::Stage, trend::History};
use crate::{
    edit::plan::Plan,
    error::{Error, Result},
    io::{self, Disk, Files, paths, staging::Staging, write},
    judge::{self, search::Finder},
    limits,
    report::{
        self,
        manifest::{self, Manifest},
        trend::Trend,
    },
    site::{self, Content, Sink},
    text,
    trace::{QuoteState, overview::Overview},
};

/// Everything that `build` writes and `serve` shows.
pub(crate) struct Built {
    pub(crate) loaded: Loaded,
    pub(crate) overview: Overview,
    pub(crate) manifest: Manifest,
    /// The entries that the lock lacks.
    pub(crate) locking: Plan,
    /// The manifest as it is written.
    json: String,
    trend: Option<Trend>,
}

impl Project {
    /// Unless it `locks`, it leaves the lock as it is.
    pub(crate) fn build(&self, files: &dyn Files, locks: bool) -> Result<Built> {
        let config = &self.config;
        let history = History::start(config.switches.history.then(|| config.manifest_path()));
        let mut loaded = self.load(files)?.whole()?;
        loaded.judge.take_in_whole_spec()?;
        let (judge, trace) = (&loaded.judge, loaded.trace());
        let compose = || {
            let source = config.source.as_deref().or_else(|| trace.implementations.first()?.source.as_deref());
            let manifest = manifest::compose(trace, source, config.switches.compat);
            (report::json(&manifest), manifest)
        };
        let locking = || if locks { Plan::of_missing_entries(judge) } else { Plan::default() };
        let (overview, ((json, manifest), locking)) =
            rayon::join(|| judge.overview(&config.policy), || rayon::join(compose, locking));
        Ok(Built { trend: history.trend(&manifest), loaded, overview, manifest, locking, json })
    }

    /// Stages the manifest and the site before it replaces either.
    pub(crate) fn write(&self, built: &Built) -> Result<()> {
        self.progress.enter(Stage::Write);
        let path = self.config.manifest_path();
        let json = built.json.as_bytes();
        built.protect(&Disk, &path)?;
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
        let finder = Finder::everywhere(judge);
        let content = Content {
            trace: &judge.trace,
            overview: &self.overview,
            matrices: &judge::matrices(&judge.trace),
            candidates: &|item| finder.candidates(item),
            trend: self.trend.as_ref(),
            findings: input_findings,
            flags: &config.flags,
            causes: &if config.switches.history { judge.causes_of(&judge.trace.claims) } else { Default::default() },
            look: &look::read(files, config)?,
        };
        site::render(&content, sink)?;
        sink(site::MANIFEST, self.json.as_bytes())
    }

    /// Git may have given the committed file other line ends.
    pub(crate) fn is_stored(&self, files: &dyn Files) -> bool {
        let stored = files.read(&self.loaded.config.manifest_path(), limits::REPORT_BYTES);
        stored.is_ok_and(|bytes| io::decode_lossy(&bytes).replace("\r\n", "\n") == self.json)
    }

    /// A run that went wrong must not pass for lost coverage.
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
        let problem = if switches.allow_empty || trace.only_cites() {
            return Ok(());
        } else if trace.implementations.is_empty() {
            "there are no results; name them with `--results PATH`".to_owned()
        } else if !without.is_empty() {
            format!("there are no results for {}", text::list(&without, 10))
        } else if switches.compat && !has_prefixed_ids() {
            format!("no result has an id that begins `{}N-`", trace.conventions().prefix)
        } else {
            return Ok(());
        };
        Err(Error::Refused(format!("{problem}. Nothing was written; `--allow-empty` builds all the same")))
    }

    /// Refuses to replace a file when that would lose what a slip on the command line cannot be meant to lose.
    fn protect(&self, files: &dyn Files, path: &Path) -> Result<()> {
        let trace = self.loaded.trace();
        let checks_no_quote = trace.claims.iter().all(|claim| claim.placement.quote == QuoteState::Unchecked);
        if !path.is_file() {
            return Ok(());
        }
        let (bytes, has_files) =
            (files.read(path, limits::REPORT_BYTES)?, !trace.files.is_empty() || trace.has_citations());
        let old = checks_no_quote.then(|| Manifest::parse("", &bytes).ok()).flatten();
        let loss = match old {
            None if !Manifest::may_replace(&bytes) => "is no manifest; name another file with `--manifest`",
            Some(old) if !has_files && !old.rows().is_empty() && !self.loaded.config.switches.allow_empty => {
                "has rows, and the folder has no requirement file; check `--seps`, or pass `--allow-empty`"
            }
            Some(old) if !has_files && !old.citations.is_empty() && !self.loaded.config.switches.allow_empty => {
                "has citations, and this build found none; check `--code`, or pass `--allow-empty`"
            }
            Some(old) if (trace.spec.is_empty() || has_files) && old.has_verified_quotes() => {
                "holds verified quotes, and this build checked none; pass the `--spec [URL=]DIR` that the rows cite, or write elsewhere with `--manifest`"
            }
            _ => return Ok(()),
        };
        Err(Error::Refused(format!("{} {loss}", paths::as_given(path))))
    }
}
