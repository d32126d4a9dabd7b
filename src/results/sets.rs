//! Reads requirement sets: the harness's fixed list of the scenarios that each revision requires.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Leg, Scenario};
use crate::{
    finding::{Code, Finding},
    io::{FileKind, Files, Search},
    revision::Revision,
    yaml::{self, Node, Value},
};

#[derive(Debug)]
pub(crate) struct RequirementSet {
    pub(crate) revision: Revision,
    pub(crate) required: IndexSet<Scenario, FxBuildHasher>,
    /// The scenarios that run but do not count for the score, each with the reason.
    pub(crate) not_scored: IndexMap<Scenario, String, FxBuildHasher>,
}

impl RequirementSet {
    pub(crate) fn lists(&self, scenario: &Scenario) -> bool {
        self.required.contains(scenario) || self.not_scored.contains_key(scenario)
    }
}

const NOT_SCORED: &str = "not_scored";

/// The YAML files directly in a folder, with the revision that each is named after.
pub(crate) fn list(files: &dyn Files, folder: &Path) -> Vec<Result<(Revision, PathBuf), Finding>> {
    let wanted = |name: &str, kind| {
        kind == FileKind::File && !name.starts_with('.') && (name.ends_with(".yaml") || name.ends_with(".yml"))
    };
    let named = |path: PathBuf| (Revision::from(&*path.file_stem().unwrap_or_default().to_string_lossy()), path);
    files.files_under(Search::within(folder, wanted)).map(|path| path.map(named)).collect()
}

/// Returns the sets in a folder, oldest revision first, and a finding for each file that cannot be read.
pub(crate) fn read_folder(files: &dyn Files, folder: &Path) -> (Vec<RequirementSet>, Vec<Finding>) {
    let (mut sets, mut findings) = (Vec::<RequirementSet>::new(), Vec::new());
    for listed in list(files, folder) {
        match listed.and_then(|(revision, path)| read(files, &path, revision, &sets)) {
            Ok(set) => sets.push(set),
            Err(finding) => findings.push(finding),
        }
    }
    sets.sort_by(|a, b| a.revision.cmp(&b.revision));
    (sets, findings)
}

fn read(
    files: &dyn Files,
    path: &Path,
    revision: Revision,
    others: &[RequirementSet],
) -> Result<RequirementSet, Finding> {
    let source = files.read_source(path)?;
    let root = yaml::parse(&source)?;
    let invalid = |node: &Node, message: &str| {
        Finding::new(Code::InvalidSet, source.place(&node.span), format!("not a requirement set: {message}"))
    };
    if others.iter().any(|other| other.revision == revision) {
        return Err(invalid(&root, &format!("another file already holds the set for {revision}")));
    }
    let mut set = RequirementSet { revision, required: IndexSet::default(), not_scored: IndexMap::default() };
    for (key, list) in root.entries() {
        let leg = key.text().and_then(Leg::named).filter(|leg| Leg::SCORED.contains(leg));
        if leg.is_none() && key.text() != Some(NOT_SCORED) {
            return Err(invalid(key, "the keys are `server`, `client` and `not_scored`"));
        } else if !matches!(list.value, Value::List(_) | Value::Null) {
            return Err(invalid(key, "this must be a list"));
        }
        for item in list.items() {
            let field = |name: &str| item.get(name).and_then(Node::text).map(str::trim);
            let scenario = match leg {
                Some(leg) => item.text().map(|name| Scenario::new(leg, name.trim())),
                None => {
                    field("leg").and_then(Leg::named).zip(field("scenario")).map(|(leg, name)| Scenario::new(leg, name))
                }
            };
            let scenario = match scenario {
                Some(scenario) if leg.is_some() || field("reason").is_some() => scenario,
                _ if leg.is_some() => return Err(invalid(item, "write a scenario's name")),
                _ => return Err(invalid(item, "it needs `scenario`, `leg` and `reason`")),
            };
            if set.lists(&scenario) {
                return Err(invalid(item, &format!("it lists {scenario} twice")));
            }
            match field("reason") {
                Some(reason) => drop(set.not_scored.insert(scenario, reason.to_owned())),
                None => drop(set.required.insert(scenario)),
            }
        }
    }
    if set.required.is_empty() { Err(invalid(&root, "it requires no scenario")) } else { Ok(set) }
}
