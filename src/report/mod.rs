//! Every output, each a function of a `Trace` or of two manifests.

pub(crate) mod command;
pub(crate) mod coverage;
pub(crate) mod diff;
pub(crate) mod document;
pub(crate) mod escape;
pub(crate) mod find;
pub(crate) mod findings;
pub(crate) mod fix;
pub(crate) mod gate;
pub(crate) mod hover;
pub(crate) mod impact;
pub(crate) mod manifest;
pub(crate) mod review;
pub(crate) mod score;
pub(crate) mod show;
pub(crate) mod summary;
pub(crate) mod trend;

/// Two-space indentation and a final line break, as JavaScript writes it.
pub(crate) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("reports have string keys and no failing parts") + "\n"
}
