//! Formats what the commands print or store: terminal text, Markdown, JSON, CSV and the manifest. The input is a
//! finished `Trace`, or two manifests for `diff`.

pub(crate) mod command;
pub(crate) mod coverage;
pub(crate) mod diff;
pub(crate) mod document;
pub(crate) mod escape;
pub(crate) mod find;
pub(crate) mod findings;
pub(crate) mod fix;
pub(crate) mod gate;
pub(crate) mod history;
pub(crate) mod hover;
pub(crate) mod impact;
pub(crate) mod manifest;
pub(crate) mod review;
pub(crate) mod score;
pub(crate) mod show;
pub(crate) mod summary;
pub(crate) mod uncovered;

/// Serialises a value as `JSON.stringify` does with an indent of two spaces, and adds a final line break.
pub(crate) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("reports have string keys and no failing parts") + "\n"
}
