//! The harness's expected-failures files.

use std::path::Path;

use crate::{
    conventions::{PLAIN_LEG, PREFIXED_LEGS},
    finding::{Code, Finding},
    ids::CheckId,
    io::Files,
    source::Place,
    yaml::{self, Node, Value},
};

/// A scenario, or one check in it, that is expected to fail.
#[derive(Debug, Clone)]
pub(crate) struct Expectation {
    role: String,
    scenario: String,
    pub(crate) check: Option<CheckId>,
    pub(crate) place: Place,
}

impl Expectation {
    /// `scenario` is `role:name`. The name may carry a folder that the user sorted the run into.
    pub(crate) fn is_about(&self, scenario: &str) -> bool {
        let Some((role, name)) = scenario.split_once(':') else { return false };
        let rest = name.strip_suffix(&self.scenario);
        role == self.role && rest.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    }

    pub(crate) fn name(&self) -> String {
        let check = self.check.as_ref().map_or(String::new(), |check| format!(":{check}"));
        format!("{}:{}{check}", self.role, self.scenario)
    }
}

pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Vec<Expectation>, Finding> {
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
        let role = key.text().filter(|role| *role == PLAIN_LEG || PREFIXED_LEGS.contains(role));
        let role = role.ok_or_else(|| invalid(key, "the keys are `server` and `client`"))?;
        if !matches!(list.value, Value::List(_) | Value::Null) {
            return Err(invalid(key, &format!("`{role}` must be a list")));
        }
        for item in list.items() {
            let entry =
                item.text().ok_or_else(|| invalid(item, "write `scenario` or `scenario:check-id`, with no space"))?;
            let (scenario, check) =
                entry.split_once(':').map_or((entry, None), |(scenario, id)| (scenario, Some(id.trim())));
            let (scenario, check) = (scenario.trim().to_owned(), check.map(CheckId::from));
            expectations.push(Expectation { role: role.to_owned(), scenario, check, place: source.place(&item.span) });
        }
    }
    Ok(expectations)
}
