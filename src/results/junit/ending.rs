//! Decides how a test case ended from its attributes and child elements.
//! Only a test that clearly ran and passed is a pass.

use super::XmlElement;
use crate::results::Verdict;

/// Messages that give no reason.
#[rustfmt::skip]
const HEADINGS: [&str; 12] = [
    "assertion failed", "build error", "collection failure", "error", "failed", "failure", "none", "runtime error",
    "skipped", "test failed", "test failure", "true",
];
/// The lines that `go test` prints around a test's own.
const GO_FRAMES: [&str; 7] =
    ["=== RUN ", "=== PAUSE ", "=== CONT ", "=== NAME ", "--- FAIL: ", "--- SKIP: ", "--- PASS: "];

#[derive(Default)]
pub(super) struct Ending {
    /// The reason of each failure, which may be empty.
    failures: Vec<String>,
    /// The reason of each sign that the test did not run.
    skips: Vec<String>,
    /// A message about a status or element that sep-trace does not know. Such a case is not counted as a pass.
    unknown: Option<String>,
    /// Whether the runner says that the test ran to its end, even if it skipped something on the way.
    is_completed: bool,
    expects_failure: bool,
    has_error: bool,
    was_retried: bool,
}

impl Ending {
    /// Records the value of a case's `status` or `result` attribute.
    pub(super) fn add_status(&mut self, status: &str, message: &str) {
        match normalise(status).as_str() {
            "" | "run" | "pass" | "passed" | "ok" | "success" | "successful" | "succeeded" => {}
            "completed" => self.is_completed = true,
            "fail" | "failed" | "failure" | "error" | "errored" | "hookerror" | "cleanuperror" | "broken"
            | "crashed" | "timeout" | "timedout" => self.failures.push(message.to_owned()),
            "skip" | "skipped" | "notrun" | "disabled" | "suppressed" => self.skips.push(message.to_owned()),
            status if is_expected_failure(status) => {
                self.expects_failure = true;
                self.failures.push(message.to_owned());
            }
            _ => self.unknown = Some(format!("the report calls it `{status}`, which is not known as a pass")),
        }
    }

    pub(super) fn add_child(&mut self, child: &XmlElement) {
        match child.name.as_str() {
            "failure" => {
                // node's todo and Catch2's `!mayfail` announce the failure with a skip.
                self.expects_failure |= self.failures.is_empty() && !self.skips.is_empty() && !self.is_completed;
                self.failures.push(reason(child));
            }
            "error" => {
                self.has_error = true;
                self.failures.push(reason(child));
            }
            "skipped" if is_expected_failure(&normalise(&child.kind)) => {
                self.expects_failure = true;
                self.failures.push(reason(child));
            }
            "skipped" => {
                self.expects_failure |= normalise(&child.kind) == "todo";
                self.skips.push(reason(child));
            }
            "rerunFailure" | "rerunError" => self.failures.push(String::new()),
            "flakyFailure" | "flakyError" | "rerun" => self.was_retried = true,
            name => self.unknown = Some(format!("the report marks it `<{name}>`, which is not known as a pass")),
        }
    }

    pub(super) fn verdict(&self) -> Verdict {
        if !self.failures.is_empty() {
            Verdict::Fail
        } else if !self.skips.is_empty() || self.unknown.is_some() {
            Verdict::Skip
        } else {
            Verdict::Pass
        }
    }

    /// Whether the test failed as it was marked to. An `<error>`, as in a teardown, is never the expected failure.
    pub(super) fn is_expected(&self) -> bool {
        self.verdict() == Verdict::Fail && self.expects_failure && !self.has_error
    }

    pub(super) fn is_flaky(&self) -> bool {
        self.verdict() == Verdict::Pass && self.was_retried
    }

    pub(super) fn message(&self) -> String {
        let is_frame = |line: &str| GO_FRAMES.iter().any(|frame| line.trim_start().starts_with(frame));
        let reasons = if self.failures.is_empty() { &self.skips } else { &self.failures };
        let lines = reasons.iter().flat_map(|reason| reason.trim_ascii().lines()).filter(|line| !is_frame(line));
        let message = lines.collect::<Vec<_>>().join("\n");
        if message.is_empty() && self.failures.is_empty() { self.unknown.clone().unwrap_or_default() } else { message }
    }
}

/// Why a case failed or was skipped. That is its `message`, unless the element's text says more, as in Go and nextest.
fn reason(XmlElement { name, kind, message, text }: &XmlElement) -> String {
    let (message, text) = (message.trim_ascii(), text.trim_ascii());
    let kind = if name == "skipped" { "" } else { kind.trim_ascii() };
    let candidates = [if text.starts_with(message) { text } else { message }, text, kind];
    let says_why =
        |reason: &&str| !reason.is_empty() && !HEADINGS.iter().any(|heading| heading.eq_ignore_ascii_case(reason));
    candidates.into_iter().find(says_why).unwrap_or_default().to_owned()
}

fn is_expected_failure(word: &str) -> bool {
    matches!(word, "xfail" | "xfailed" | "pytestxfail" | "expectedfailure")
}

/// Gives `NOT_RUN`, `not run` and `notRun` one spelling.
fn normalise(word: &str) -> String {
    word.replace([' ', '_', '-', '.'], "").to_ascii_lowercase()
}
