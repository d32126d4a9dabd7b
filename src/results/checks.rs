//! The conformance harness's `checks.json`.

use std::{borrow::Cow, fmt, path::Path};

use serde::{Deserialize, Deserializer, de::Visitor};
use serde_json::{error::Category, value::RawValue};

use super::{Outcome, Results, Verdict};
use crate::{
    finding::{Code, Finding},
    io::paths,
    limits,
    source::Place,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a check with `id` and `status`")]
struct Check<'a> {
    #[serde(borrow)]
    id: Cow<'a, str>,
    status: Status,
    // These stay unparsed unless they are needed: `details` is most of a file's bytes.
    #[serde(borrow)]
    spec_references: Option<&'a RawValue>,
    #[serde(borrow)]
    error_message: Option<&'a RawValue>,
    #[serde(borrow)]
    details: Option<&'a RawValue>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "UPPERCASE")]
enum Status {
    Success,
    Failure,
    Warning,
    Skipped,
    Info,
}

/// All that is ever taken from `details`, which can hold secrets.
#[derive(Deserialize, Default)]
struct Testability {
    untestable: Option<serde_json::Value>,
    observed: Option<serde_json::Value>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct SpecReference {
    pub(crate) id: Option<String>,
    pub(crate) url: Option<String>,
}

pub(super) fn spec_references(json: &str) -> Vec<SpecReference> {
    let masked = |text: Option<String>| text.map(|text| super::secrets::mask(&text).into_owned());
    let written: Vec<SpecReference> = serde_json::from_str(json).unwrap_or_default();
    written.into_iter().map(|SpecReference { id, url }| SpecReference { id: masked(id), url: masked(url) }).collect()
}

pub(super) fn read(path: &Path, json: &str, scenario: &str, results: &mut Results) -> Result<(), Finding> {
    if is_too_deep(json) {
        let message = format!("the JSON is nested past the limit of {} levels", limits::REPORT_DEPTH);
        return Err(Finding::new(Code::OverLimit, Place::file(paths::display(path)), message));
    }
    let mut checks: Vec<Check> = serde_json::from_str(json).map_err(|error| explain(path, &error))?;
    // Any order brings equal ids together, and lengths are the cheapest to compare.
    checks.sort_by(|a, b| (a.id.len(), &a.id).cmp(&(b.id.len(), &b.id)));
    for same_id in checks.chunk_by(|a, b| a.id == b.id) {
        let id = &*same_id[0].id;
        // Looking up first spares an allocation for all but the first run.
        let emitted = match results.checks.get_mut(id) {
            Some(emitted) => emitted,
            None => results.checks.entry(id.into()).or_default(),
        };
        for references in same_id.iter().filter_map(|check| check.spec_references) {
            if !emitted.references.contains(references.get()) {
                emitted.references.insert(references.get().into());
            }
        }
        let worst = same_id.iter().map(Check::judge).min_by_key(|(verdict, message)| (*verdict, message.is_none()));
        let run = worst.map(|(verdict, message)| Outcome::of_run(verdict, message)).unwrap_or_default();
        match emitted.scenarios.get_mut(scenario) {
            Some(outcome) => outcome.merge(run),
            None => drop(emitted.scenarios.insert(scenario.to_owned(), run)),
        }
    }
    Ok(())
}

impl Check<'_> {
    fn judge(&self) -> (Verdict, Option<String>) {
        let verdict = match self.status {
            Status::Success => return (Verdict::Pass, None),
            Status::Info => return (Verdict::Skip, None),
            Status::Skipped => Verdict::Skip,
            Status::Failure => Verdict::Fail,
            Status::Warning => Verdict::Warn,
        };
        let message = self.error_message.and_then(lossy_string).unwrap_or_default();
        let untestable =
            verdict.is_violation() && (message.starts_with("Not testable:") || self.is_marked_untestable());
        (if untestable { Verdict::Untestable } else { verdict }, super::clean_message(&message))
    }

    fn is_marked_untestable(&self) -> bool {
        let details = self.details.map(RawValue::get).filter(|details| details.starts_with('{'));
        let marks: Testability = details.and_then(|details| serde_json::from_str(details).ok()).unwrap_or_default();
        marks.untestable == Some(true.into()) || marks.observed == Some(false.into())
    }
}

/// JavaScript can cut a string within a surrogate pair, which serde_json accepts only when it is read as bytes.
fn lossy_string(json: &RawValue) -> Option<String> {
    struct Lossy;
    impl Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(bytes.utf8_chunks().map(|chunk| chunk.valid()).collect())
        }
    }
    serde_json::Deserializer::from_str(json.get()).deserialize_bytes(Lossy).ok()
}

/// serde_json limits the depth only of what it keeps, and `details` is skipped.
fn is_too_deep(json: &str) -> bool {
    let opens = memchr::memchr_iter(b'[', json.as_bytes()).count() + memchr::memchr_iter(b'{', json.as_bytes()).count();
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    opens > limits::REPORT_DEPTH
        && json.bytes().any(|byte| {
            match byte {
                _ if std::mem::take(&mut escaped) => {}
                b'\\' => escaped = true,
                b'"' => in_string = !in_string,
                b'[' | b'{' if !in_string => depth += 1,
                b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth > limits::REPORT_DEPTH
        })
}

fn explain(path: &Path, error: &serde_json::Error) -> Finding {
    let cause = crate::text::shorten(&super::secrets::mask(&error.to_string()), 200);
    let message = match error.classify() {
        Category::Eof => "the file ends in the middle of its JSON; the run may have been cut off".to_owned(),
        Category::Data => format!("not a list of checks: {cause}"),
        Category::Syntax | Category::Io => format!("not valid JSON: {cause}"),
    };
    Finding::new(Code::InvalidResults, Place::at(paths::display(path), error.line(), error.column()), message)
}
