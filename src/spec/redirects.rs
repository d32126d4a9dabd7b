//! A site's redirects, with the patterns `:name`, `:name*` and `prefix-*`.

use serde::Deserialize;

use super::link::split_anchor;

/// The first redirect that matches a path applies.
pub(super) type Redirects = Vec<Redirect>;

#[derive(Deserialize)]
pub(super) struct Redirect {
    pub(super) source: String,
    pub(super) destination: String,
}

impl Redirect {
    /// Where the redirect sends a path, if it matches. The path has no slash at either end.
    pub(super) fn apply(&self, path: &str) -> Option<String> {
        let mut rest = path;
        let mut captures = Vec::new();
        for pattern in self.source.trim_matches('/').split('/') {
            let (segment, after) = rest.split_once('/').unwrap_or((rest, ""));
            if let Some(start) = pattern.strip_suffix('*') {
                let (name, start) = if start.starts_with(':') { (start, "") } else { ("*", start) };
                captures.push((name, std::mem::take(&mut rest).strip_prefix(start)?));
                continue;
            } else if pattern.starts_with(':') && !segment.is_empty() {
                captures.push((pattern, segment));
            } else if pattern != segment {
                return None;
            }
            rest = after;
        }
        let captured = |name: &str| captures.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
        let fill = |segment: &str| match segment.strip_suffix('*').filter(|start| !start.starts_with(':')) {
            Some(start) => format!("{start}{}", captured("*").unwrap_or("*")),
            None => captured(segment.trim_end_matches('*')).unwrap_or(segment).to_owned(),
        };
        let (destination, anchor) = split_anchor(&self.destination);
        if rest.is_empty() {
            Some(destination.split('/').map(fill).collect::<Vec<_>>().join("/") + anchor)
        } else {
            None
        }
    }
}
