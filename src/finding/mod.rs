//! One type for everything that sep-trace has to say about its input.

mod code;

pub use code::Code;
use serde::Serialize;

use crate::source::Place;

/// How much a finding matters, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The input cannot be used, or the config says to treat it so.
    Error,
    /// A person should act.
    Warning,
    /// Nothing need be done.
    Note,
}

/// Something that is wrong with the input, or worth knowing about it.
#[derive(Debug, Clone)]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// The code's, unless the config gives it another.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where. It is boxed, so that a `Result` that fails with a finding stays small.
    pub place: Box<Place>,
    /// Labelled lines under the snippet, such as `now` and `help`.
    pub(crate) notes: Vec<(&'static str, String)>,
    pub(crate) about: Option<Box<AboutRow>>,
}

/// What a program needs to act on a finding about a row's place in the spec.
#[derive(Debug, Clone)]
pub(crate) struct AboutRow {
    pub(crate) name: String,
    /// Its sentences as they stand now.
    pub(crate) current: Option<String>,
    pub(crate) repair: Option<Repair>,
    /// Where the row is, when the finding is on its sentence.
    pub(crate) written_at: Option<Place>,
}

#[derive(Debug, Clone)]
pub(crate) struct Repair {
    pub(crate) kind: &'static str,
    pub(crate) command: String,
    /// Whether it may be run unread. Any other stands for a person's review.
    pub(crate) is_safe: bool,
}

impl Finding {
    pub(crate) fn new(code: Code, place: Place, message: impl Into<String>) -> Self {
        let severity = code.default_severity();
        Self { code, severity, message: message.into(), place: Box::new(place), notes: Vec::new(), about: None }
    }

    pub(crate) fn note(mut self, label: &'static str, text: impl Into<String>) -> Self {
        self.notes.push((label, text.into()));
        self
    }

    pub(crate) fn help(self, text: impl Into<String>) -> Self {
        self.note("help", text)
    }

    pub(crate) fn suggest(self, meant: Option<&str>) -> Self {
        self.help_if(meant.map(|meant| format!("did you mean `{meant}`?")))
    }

    pub(crate) fn help_if(self, text: Option<String>) -> Self {
        text.into_iter().fold(self, Self::help)
    }
}

pub(crate) fn sort_worst_first(findings: &mut [Finding]) {
    fn key(finding: &Finding) -> impl Ord {
        (finding.severity, finding.code, &finding.place.file, finding.place.span, &finding.message)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
}
