//! Parses and validates the `[[implementation]]` tables of `sep-trace.toml`.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::{ImplementationConfig, RevisionPath, StringList};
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
    results: StringList,
    #[serde(default)]
    revisions: StringList,
    #[serde(default)]
    baselines: StringList,
    #[serde(default)]
    tests: BTreeMap<Spanned<String>, StringList>,
    legs: Option<Spanned<StringList>>,
    #[serde(default)]
    run: Vec<RunTable>,
}

/// An `[[implementation.run]]` table, which holds the results and baselines of one revision.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RunTable {
    revision: Spanned<StringList>,
    #[serde(default)]
    results: StringList,
    #[serde(default)]
    baselines: StringList,
}

impl ImplementationTable {
    /// Validates the table. `path` turns a path written in the config into one relative to the working directory.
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
                .map(|name| Leg::named(name).ok_or_else(|| invalid(legs.span(), "a leg must be `server` or `client`")))
        });
        let support = Support {
            revisions: self.revisions.0.iter().map(|name| name.as_str().into()).collect(),
            legs: legs.collect::<Result<_, _>>()?,
            asked: None,
        };
        let place = source.place(&self.name.span());
        let profile = Profile { name, source: self.source, support, place, tests: tests.collect() };
        let mut config = ImplementationConfig { profile, ..ImplementationConfig::default() };
        let mut add = |revision: Option<Revision>, results: &StringList, baselines: &StringList| {
            let input = |written| RevisionPath { revision: revision.clone(), path: path(written) };
            config.results.extend(results.0.iter().map(input));
            config.baselines.extend(baselines.0.iter().map(input));
        };
        add(None, &self.results, &self.baselines);
        for run in &self.run {
            let [revision] = &run.revision.get_ref().0[..] else {
                return Err(invalid(run.revision.span(), "a run must name exactly one revision; add a table for each"));
            };
            add(Some(revision.as_str().into()), &run.results, &run.baselines);
        }
        Ok(config)
    }
}
