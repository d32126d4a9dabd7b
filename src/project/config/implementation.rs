//! The config's `[[implementation]]`.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::{ImplementationConfig, Input, Texts};
use crate::{
    finding::{Code, Finding},
    ids::CheckId,
    judge::implementation::{Profile, TestPattern},
    results::Leg,
    revision::Revision,
    source::Source,
    trace::implementation::Support,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ImplementationTable {
    pub(super) name: Spanned<String>,
    source: Option<String>,
    #[serde(default)]
    results: Texts,
    #[serde(default)]
    revisions: Texts,
    #[serde(default)]
    baselines: Texts,
    #[serde(default)]
    tests: BTreeMap<Spanned<String>, Texts>,
    legs: Option<Spanned<Texts>>,
    #[serde(default)]
    run: Vec<RunTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RunTable {
    revision: Spanned<Texts>,
    #[serde(default)]
    results: Texts,
    #[serde(default)]
    baselines: Texts,
}

impl ImplementationTable {
    pub(super) fn resolve(
        self,
        name: String,
        path: &dyn Fn(&String) -> PathBuf,
        source: &Source,
    ) -> Result<ImplementationConfig, Finding> {
        let invalid = |span, message| Finding::new(Code::InvalidConfig, source.place(&span), message);
        let tests = self.tests.into_iter().flat_map(|(check, patterns)| {
            let (place, check) = (source.place(&check.span()), CheckId::from(check.get_ref().as_str()));
            patterns.0.into_iter().map(move |pattern| TestPattern {
                check: check.clone(),
                pattern,
                place: place.clone(),
            })
        });
        let legs = self.legs.iter().flat_map(|legs| {
            legs.get_ref()
                .0
                .iter()
                .map(|name| Leg::named(name).ok_or_else(|| invalid(legs.span(), "a leg is `server` or `client`")))
        });
        let support = Support {
            revisions: self.revisions.0.iter().map(|name| name.as_str().into()).collect(),
            legs: legs.collect::<Result<_, _>>()?,
            asked: None,
        };
        let place = source.place(&self.name.span());
        let profile = Profile { name, source: self.source, support, place, tests: tests.collect() };
        let mut config = ImplementationConfig { profile, ..ImplementationConfig::default() };
        let mut add = |revision: Option<Revision>, results: &Texts, baselines: &Texts| {
            let input = |written| Input { revision: revision.clone(), path: path(written) };
            config.results.extend(results.0.iter().map(input));
            config.baselines.extend(baselines.0.iter().map(input));
        };
        add(None, &self.results, &self.baselines);
        for run in &self.run {
            let [revision] = &run.revision.get_ref().0[..] else {
                return Err(invalid(run.revision.span(), "a run is for one revision"));
            };
            add(Some(revision.as_str().into()), &run.results, &run.baselines);
        }
        Ok(config)
    }
}
