//! The `redirects` of a Mintlify `docs.json`.

use serde::Deserialize;

use crate::{
    finding::{Code, Finding},
    source::Place,
};

#[derive(Default, Deserialize)]
pub(super) struct Redirects {
    #[serde(default)]
    redirects: Vec<Redirect>,
}

#[derive(Deserialize)]
struct Redirect {
    source: String,
    destination: String,
}

impl Redirects {
    pub(super) fn parse(name: &str, text: &str) -> Result<Self, Finding> {
        serde_json::from_str(text).map_err(|error| {
            Finding::new(
                Code::InvalidSpec,
                Place::at(name, error.line(), error.column()),
                format!("not a valid docs.json: {error}"),
            )
        })
    }

    /// Where the first rule that matches sends a path, which has no slash at either end.
    pub(super) fn follow(&self, path: &str) -> Option<String> {
        self.redirects.iter().find_map(|redirect| redirect.apply(path))
    }
}

impl Redirect {
    fn apply(&self, path: &str) -> Option<String> {
        let mut rest = path;
        let mut captures = Vec::new();
        for pattern in self.source.trim_matches('/').split('/') {
            let (segment, after) = rest.split_once('/').unwrap_or((rest, ""));
            if pattern == "*" || (pattern.starts_with(':') && pattern.ends_with('*')) {
                captures.push((pattern, std::mem::take(&mut rest)));
                continue;
            } else if pattern.starts_with(':') && !segment.is_empty() {
                captures.push((pattern, segment));
            } else if pattern != segment {
                return None;
            }
            rest = after;
        }
        let captured = |segment: &str| {
            let same = |(name, _): &&(&str, &str)| {
                !segment.is_empty() && name.trim_end_matches('*') == segment.trim_end_matches('*')
            };
            captures.iter().find(same).map(|(_, value)| *value)
        };
        let filled = self.destination.split('/').map(|segment| captured(segment).unwrap_or(segment));
        rest.is_empty().then(|| filled.collect::<Vec<_>>().join("/"))
    }
}
