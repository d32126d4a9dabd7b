//! Reads the harness's expected-failures files, which are also called baselines.

use std::path::Path;

use super::{Leg, Scenario, ScenarioAtRevision};
use crate::{
    finding::{Code, Finding},
    ids::CheckId,
    io::Files,
    revision::Revision,
    source::Place,
    yaml::{self, Node, Value},
};

/// A scenario, or one check in it, that is expected to fail.
#[derive(Debug, Clone)]
pub(crate) struct ExpectedFailure {
    /// The scenario and revision. An entry without a revision applies to every revision.
    pub(crate) trial: ScenarioAtRevision,
    pub(crate) check: Option<CheckId>,
    pub(crate) place: Place,
}

impl ExpectedFailure {
    pub(crate) fn applies_to(&self, trial: &ScenarioAtRevision) -> bool {
        self.trial.scenario == trial.scenario && self.trial.revision.as_ref().is_none_or(|own| trial.counts_for(own))
    }

    pub(crate) fn name(&self) -> String {
        let check = self.check.as_ref().map_or(String::new(), |check| format!(":{check}"));
        let revision = self.trial.revision.as_ref().map_or(String::new(), |revision| format!("@{revision}"));
        format!("{}{check}{revision}", self.trial.scenario)
    }
}

/// Reads one file. Unknown keys are ignored, as the harness does, but a list under one may be a typo and gets a warning.
pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    revision: Option<&Revision>,
    warnings: &mut Vec<Finding>,
) -> Result<Vec<ExpectedFailure>, Finding> {
    let source = files.read_source(path)?;
    let root = yaml::parse(&source)?;
    let invalid = |node: &Node, message: &str| {
        Finding::new(
            Code::InvalidResults,
            source.place(&node.span),
            format!("not an expected-failures file: {message}"),
        )
    };
    if !matches!(root.value, Value::Map(_) | Value::Null) {
        return Err(invalid(&root, "it must be a mapping with `server` and `client` lists"));
    }
    let mut expectations = Vec::new();
    for (key, list) in root.entries() {
        let Some(leg) = key.text().and_then(Leg::named) else {
            if !list.items().is_empty() {
                let finding = Finding::new(Code::UnknownKey, source.place(&key.span), "this list is not read");
                warnings.push(finding.help("the keys are `server` and `client`"));
            }
            continue;
        };
        if !matches!(list.value, Value::List(_) | Value::Null) {
            return Err(invalid(key, &format!("`{}` must be a list", leg.name())));
        }
        for item in list.items() {
            let entry =
                item.text().ok_or_else(|| invalid(item, "write `scenario` or `scenario:check-id`, with no space"))?;
            let (scenario, check) =
                entry.split_once(':').map_or((entry, None), |(scenario, id)| (scenario, Some(id.trim())));
            let trial =
                ScenarioAtRevision { scenario: Scenario::new(leg, scenario.trim()), revision: revision.cloned() };
            expectations.push(ExpectedFailure {
                trial,
                check: check.map(CheckId::from),
                place: source.place(&item.span),
            });
        }
    }
    Ok(expectations)
}
