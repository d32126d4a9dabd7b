//! A site's redirects, with the patterns `:name`, `:name*` and `prefix-*`.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::link::split_anchor;

#[derive(Default)]
pub(super) struct Redirects {
    all: Vec<Redirect>,
    /// The positions in `all`, by the part of the source that comes before its first pattern.
    by_prefix: FxHashMap<String, Vec<usize>>,
}

impl Redirects {
    pub(super) fn new(all: Vec<Redirect>) -> Self {
        let mut by_prefix: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (position, redirect) in all.iter().enumerate() {
            let segments = redirect.source.trim_matches('/').split('/');
            let literal: Vec<&str> =
                segments.take_while(|each| !each.starts_with(':') && !each.ends_with('*')).collect();
            by_prefix.entry(literal.join("/")).or_default().push(position);
        }
        Self { all, by_prefix }
    }

    /// Where the first redirect that matches a path sends it. The path has no slash at either end.
    pub(super) fn apply(&self, path: &str) -> Option<String> {
        let prefixes = path.match_indices('/').map(|(end, _)| &path[..end]).chain(["", path]);
        let first_match = |prefix| {
            self.by_prefix.get(prefix)?.iter().find_map(|&position| Some((position, self.all[position].apply(path)?)))
        };
        prefixes.filter_map(first_match).min().map(|(_, destination)| destination)
    }
}

#[derive(Deserialize)]
pub(super) struct Redirect {
    pub(super) source: String,
    pub(super) destination: String,
}

impl Redirect {
    fn apply(&self, path: &str) -> Option<String> {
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
