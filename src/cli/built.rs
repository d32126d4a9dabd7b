//! Everything that `build` writes and `serve` shows, still in memory.

use super::{
    inputs::{self, Loaded},
    progress::Progress,
};
use crate::{
    config::Config,
    error::Result,
    report::{
        self,
        figures::Figures,
        history::{History, Point},
        manifest::{self, Manifest},
        site::{self, Content, Sink},
    },
};

pub(super) struct Built {
    pub(super) loaded: Loaded,
    pub(super) figures: Figures,
    pub(super) manifest: Manifest,
    pub(super) json: String,
    trend: Vec<Point>,
}

impl Built {
    pub(super) fn new(config: &Config, progress: &Progress) -> Result<Self> {
        let history = History::start(config.switches.history.then(|| config.manifest_path()));
        let loaded = inputs::load(config, progress)?;
        let trace = &loaded.trace;
        let compose = || {
            let source = config.source.as_deref().or_else(|| trace.implementations.first()?.source.as_deref());
            let manifest = manifest::compose(trace, source, config.switches.compat);
            (report::json(&manifest), manifest)
        };
        let (figures, (json, manifest)) = rayon::join(|| Figures::new(trace, &config.policy), compose);
        inputs::require_readable(&trace.spec)?;
        Ok(Self { trend: history.trend(&manifest), loaded, figures, manifest, json })
    }

    pub(super) fn render_site(&self, config: &Config, sink: &Sink) -> Result<()> {
        let (trace, figures) = (&self.loaded.trace, &self.figures);
        site::render(&Content { trace, figures, manifest: &self.json, trend: &self.trend, look: &config.look }, sink)
    }
}
