//! Renders a check's verdict as a coloured label, and its proof as a tag.

use std::fmt::Write;

use super::html::escape;
use crate::{
    results::Verdict,
    trace::{Check, CheckResult, Excuse, Mark},
};

/// Returns the CSS class that gives a mark its colour and its shape.
pub(super) fn class(mark: Mark) -> &'static str {
    match mark {
        Mark::Violation => "fail",
        Mark::Warning => "warn",
        Mark::Excused => "excused",
        Mark::Untestable => "untestable",
        Mark::InDoubt => "in-doubt",
        Mark::Pass => "pass",
        Mark::Skip => "skip",
        Mark::Missing => "missing",
        Mark::NotApplicable => "na",
    }
}

/// Appends a tag with a check's proof. Its tooltip gives the reason and names the run.
pub(super) fn write_proof(check: &Check, html: &mut String) {
    html.extend([" <span class=\"tag ", check.proof.name(), "\" title=\""]);
    escape(&check.explain_proof(), html);
    html.extend(["\">", check.proof.name(), "</span>"]);
}

/// A verdict as a page shows it. Results with equal labels are counted together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VerdictLabel {
    pub(super) mark: Mark,
    pub(super) verdict: Verdict,
    /// A short phrase, such as "expected", that says why the verdict does not have its usual colour.
    pub(super) remark: Option<&'static str>,
}

impl VerdictLabel {
    pub(super) fn of(result: &CheckResult) -> Self {
        let remark = if result.doubt.is_some() { Some("in doubt") } else { result.excuse.as_ref().map(Excuse::name) };
        Self { mark: result.mark(), verdict: result.verdict, remark }
    }

    /// Makes a label for a page that shows the full remarks beside it.
    pub(super) fn without_remark(mark: Mark, verdict: Verdict) -> Self {
        Self { mark, verdict, remark: None }
    }

    pub(super) fn write(self, html: &mut String) {
        html.extend(["<span class=\"verdict ", class(self.mark), "\">", self.verdict.name(), "</span>"]);
        if let Some(remark) = self.remark {
            let _ = write!(html, " <small>{remark}</small>");
        }
    }

    pub(super) fn html(self) -> minijinja::Value {
        let mut html = String::new();
        self.write(&mut html);
        minijinja::Value::from_safe_string(html)
    }
}
