//! Reads the `checks.json` that the conformance harness writes for each run of a scenario.

use std::{borrow::Cow, fmt, path::Path};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, de::Visitor};
use serde_json::{error::Category, value::RawValue};
use smallvec::SmallVec;

use super::{Label, Outcome, ScenarioOutcome, Verdict, scenario::Time};
use crate::{
    finding::{Code, Finding},
    ids::CheckId,
    io::paths,
    limits,
    source::Place,
};

/// A failed check with this name, or with a message that starts like this, could not be tested.
const UNTESTABLE_NAME: &str = "NotObserved";
const UNTESTABLE_PREFIX: &str = "Not testable:";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a check with `id` and `status`")]
struct ReportedCheck<'a> {
    #[serde(borrow)]
    id: Cow<'a, str>,
    status: Status,
    // These stay unparsed unless they are needed.
    #[serde(borrow)]
    spec_references: Option<&'a RawValue>,
    #[serde(borrow)]
    description: Option<&'a RawValue>,
    #[serde(borrow)]
    name: Option<&'a RawValue>,
    #[serde(borrow)]
    error_message: Option<&'a RawValue>,
    #[serde(skip)]
    is_marked_untestable: bool,
}

/// A check's `details`.
/// They are most of a file and slow to capture, so a second pass reads them only when they may matter.
#[derive(Deserialize)]
struct Details<'a> {
    #[serde(borrow)]
    details: Option<&'a RawValue>,
}

#[derive(Deserialize, Serialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
enum Status {
    Success,
    Failure,
    Warning,
    Skipped,
    Info,
}

/// The two keys that say whether a check could be tested. Nothing else is taken from `details`, which can hold secrets.
#[derive(Deserialize, Default)]
struct Testability {
    untestable: Option<serde_json::Value>,
    observed: Option<serde_json::Value>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(crate) struct ReportedReference {
    pub(crate) id: Option<String>,
    pub(crate) url: Option<String>,
}

pub(super) fn spec_references(json: &str) -> Vec<ReportedReference> {
    let masked = |text: Option<String>| text.map(|text| super::secrets::mask(&text).into_owned());
    let written: Vec<ReportedReference> = serde_json::from_str(json).unwrap_or_default();
    written
        .into_iter()
        .map(|ReportedReference { id, url }| ReportedReference { id: masked(id), url: masked(url) })
        .collect()
}

/// The time of one run, and the maps that its checks are added to.
pub(super) struct Destination<'a> {
    pub(super) time: Time,
    pub(super) outcomes: &'a mut FxHashMap<CheckId, Outcome>,
    pub(super) labels: &'a mut FxHashMap<CheckId, Label>,
}

/// Adds one run's checks to `run`, and returns how the run went as a whole. An empty list of checks gives `None`.
pub(super) fn read(path: &Path, json: &str, run: Destination) -> Result<Option<ScenarioOutcome>, Finding> {
    let mut checks = parse(path, json)?;
    if checks.is_empty() {
        return Ok(None);
    }
    // Any order brings equal ids together, and lengths are the cheapest to compare.
    checks.sort_by(|a, b| (a.id.len(), &a.id).cmp(&(b.id.len(), &b.id)));
    let (mut passed, mut failed) = (0, Vec::new());
    for same_id in checks.chunk_by(|a, b| a.id == b.id) {
        let id = &*same_id[0].id;
        update(run.labels, id, |label| same_id.iter().for_each(|check| check.add_to(label)));
        let judged: SmallVec<[_; 2]> = same_id.iter().map(ReportedCheck::judge).collect();
        let mut outcome =
            Outcome::of_run(judged.iter().map(|(verdict, _)| *verdict).min().unwrap_or(Verdict::Skip), None);
        judged.into_iter().for_each(|(verdict, message)| outcome.note(verdict, message));
        outcome.newest = run.time;
        passed += usize::from(outcome.has(Verdict::Pass));
        if outcome.verdict().is_failure() {
            failed.push(id);
        }
        update(run.outcomes, id, |known| known.merge(outcome));
    }
    if passed > failed.len() {
        failed.into_iter().for_each(|id| update(run.outcomes, id, |known| known.failed_among_passes = true));
    }
    let has = |status| checks.iter().any(|check| check.status == status);
    Ok(Some(ScenarioOutcome {
        has_reported: true,
        has_failure: has(Status::Failure),
        lacks_success: !has(Status::Success),
        crashed: None,
        last_broken: if has(Status::Failure) { run.time } else { 0 },
    }))
}

fn parse<'a>(path: &Path, json: &'a str) -> Result<Vec<ReportedCheck<'a>>, Finding> {
    if is_too_deep(json) {
        let message = format!("the JSON is nested past the limit of {} levels", limits::REPORT_DEPTH);
        return Err(Finding::new(Code::OverLimit, Place::file(paths::display(path)), message));
    }
    let mut checks: Vec<ReportedCheck> = serde_json::from_str(json).map_err(|error| invalid_json(path, &error))?;
    let is_unsuccessful = |check: &ReportedCheck| matches!(check.status, Status::Failure | Status::Warning);
    if checks.iter().any(is_unsuccessful) && Testability::KEYS.iter().any(|key| json.contains(key)) {
        let all: Vec<Details> = serde_json::from_str(json).map_err(|error| invalid_json(path, &error))?;
        for (check, own) in checks.iter_mut().zip(all).filter(|(check, _)| is_unsuccessful(check)) {
            check.is_marked_untestable = own.mark_as_untestable();
        }
    }
    Ok(checks)
}

/// Rewrites a `checks.json` with only what `read` keeps of it, and with secrets masked.
pub(super) fn redact(path: &Path, json: &str) -> Result<String, Finding> {
    let checks = parse(path, json)?;
    let redacted: Vec<RedactedCheck> = checks.iter().map(ReportedCheck::redacted).collect();
    Ok(serde_json::to_string_pretty(&redacted).expect("strings always serialise") + "\n")
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RedactedCheck<'a> {
    id: &'a str,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_message: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spec_references: Vec<ReportedReference>,
}

/// Changes the entry for an id, creating it if needed. Unlike `entry`, this copies the id only the first time.
fn update<T: Default>(map: &mut FxHashMap<CheckId, T>, id: &str, change: impl FnOnce(&mut T)) {
    match map.get_mut(id) {
        Some(known) => change(known),
        None => change(map.entry(id.into()).or_default()),
    }
}

impl ReportedCheck<'_> {
    fn redacted(&self) -> RedactedCheck<'_> {
        let (verdict, mut reason) = self.judge();
        // The name alone marks a check as untestable in the copy. A reason must not come to do so by being trimmed.
        if let Some(reason) = reason.as_mut().filter(|reason| reason.starts_with(UNTESTABLE_PREFIX))
            && verdict.is_failure()
        {
            reason.insert(0, ' ');
        }
        RedactedCheck {
            id: &self.id,
            status: self.status,
            name: if verdict == Verdict::Untestable { Some(UNTESTABLE_NAME) } else { None },
            description: self.description.and_then(|json| super::clean_message(&lossy_string(json.get())?)),
            error_message: reason,
            spec_references: self.spec_references.map(|json| spec_references(json.get())).unwrap_or_default(),
        }
    }

    fn add_to(&self, label: &mut Label) {
        label.has_info |= self.status == Status::Info;
        label.has_other_status |= self.status != Status::Info;
        if let Some(references) = self.spec_references.filter(|json| !label.references.contains(json.get())) {
            label.references.insert(references.get().into());
        }
        let is_failure = !matches!(self.status, Status::Success | Status::Info);
        let is_better = |json: &&RawValue| {
            label.description.as_ref().is_none_or(|(was, known)| (is_failure, json.get()) < (*was, known))
        };
        if let Some(description) = self.description.filter(is_better) {
            label.description = Some((is_failure, description.get().into()));
        }
    }

    /// The check's verdict, and its masked reason when it did not pass.
    fn judge(&self) -> (Verdict, Option<String>) {
        let verdict = match self.status {
            Status::Success => return (Verdict::Pass, None),
            Status::Info => return (Verdict::Skip, None),
            Status::Skipped => Verdict::Skip,
            Status::Failure => Verdict::Fail,
            Status::Warning => Verdict::Warn,
        };
        let text = |json: Option<&RawValue>| lossy_string(json?.get()).filter(|text| !text.trim().is_empty());
        let message = text(self.error_message);
        let is_untestable = verdict.is_failure()
            && (message.as_ref().is_some_and(|message| message.starts_with(UNTESTABLE_PREFIX))
                || text(self.name).is_some_and(|name| name == UNTESTABLE_NAME)
                || self.is_marked_untestable);
        let reason = message.or_else(|| text(self.description)).and_then(|reason| super::clean_message(&reason));
        (if is_untestable { Verdict::Untestable } else { verdict }, reason)
    }
}

impl Testability {
    const KEYS: [&str; 2] = ["\"untestable\"", "\"observed\""];
}

impl Details<'_> {
    fn mark_as_untestable(&self) -> bool {
        let details = self.details.map(RawValue::get).filter(|details| details.starts_with('{'));
        let marks: Testability = details.and_then(|details| serde_json::from_str(details).ok()).unwrap_or_default();
        marks.untestable == Some(true.into()) || marks.observed == Some(false.into())
    }
}

/// Parses a JSON string, and drops any half of a surrogate pair.
/// JavaScript leaves one when it cuts a message in an emoji.
pub(super) fn lossy_string(json: &str) -> Option<String> {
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
    serde_json::Deserializer::from_str(json).deserialize_bytes(Lossy).ok()
}

/// Whether the JSON is nested past the limit. serde_json does not check the parts that it skips, such as `details`.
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

fn invalid_json(path: &Path, error: &serde_json::Error) -> Finding {
    let cause = crate::text::shorten(&super::secrets::mask(&error.to_string()), 200);
    let message = match error.classify() {
        Category::Eof => "the file ends in the middle of its JSON; the run may have been cut off".to_owned(),
        Category::Data => format!("not a list of checks: {cause}"),
        Category::Syntax | Category::Io => format!("not valid JSON: {cause}"),
    };
    Finding::new(Code::InvalidResults, Place::at(paths::display(path), error.line(), error.column()), message)
}
