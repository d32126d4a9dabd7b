//! Defines `Finding`, the one type for every error, warning and note about a project's input.

mod code;

pub use code::Code;
use serde::Serialize;

use crate::source::Place;

/// How much a finding matters, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The input cannot be used, or the config has raised the finding to an error.
    Error,
    /// The input can be used, but someone should fix or review something.
    Warning,
    /// The finding is only for information.
    Note,
}

/// Something that is wrong with the input, or worth knowing about it.
#[derive(Debug, Clone)]
pub struct Finding {
    /// The kind of finding.
    pub code: Code,
    /// The code's default severity, unless the config sets another.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// The file and position that the finding is about. It is boxed to keep `Result<_, Finding>` small.
    pub place: Box<Place>,
    /// Labelled lines under the snippet, such as `now` and `help`.
    pub(crate) notes: Vec<(&'static str, String)>,
    pub(crate) about: Option<Box<AboutRow>>,
}

/// The details that an editor or a script needs to act on a finding about a row's quote or link.
#[derive(Debug, Clone)]
pub(crate) struct AboutRow {
    pub(crate) name: String,
    /// The spec's current text of the quoted sentences.
    pub(crate) current: Option<String>,
    pub(crate) repair: Option<RepairCommand>,
    /// Where the row is written, if the finding itself points into the spec.
    pub(crate) written_at: Option<Place>,
    /// The name of the change in the spec, if other rows have a finding for the very same change.
    pub(crate) shared_change: Option<String>,
}

/// A command that would resolve a finding.
#[derive(Debug, Clone)]
pub(crate) struct RepairCommand {
    pub(crate) kind: &'static str,
    pub(crate) command: String,
    /// Whether the command is safe to run automatically. If not, running it records that a person reviewed the change.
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

    /// Adds a "did you mean" help line, if there is a suggestion.
    pub(crate) fn suggest(self, meant: Option<&str>) -> Self {
        self.help_if(meant.map(|meant| format!("did you mean `{meant}`?")))
    }

    pub(crate) fn help_if(self, text: Option<String>) -> Self {
        let Some(text) = text else { return self };
        self.help(text)
    }
}

pub(crate) fn sort_worst_first(findings: &mut [Finding]) {
    fn key(finding: &Finding) -> impl Ord {
        (finding.severity, finding.code, &finding.place.file, finding.place.span, &finding.message)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
}
