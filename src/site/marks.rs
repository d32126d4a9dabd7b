//! Renders a check's verdict as a coloured label, and its proof as a tag.

use std::fmt::Write;

use super::html::escape;
use crate::{
    results::Verdict,
    trace::{Check, CheckResult, Excuse, Mark, proof::Proof},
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

/// Appends a tag with a check's proof.
pub(super) fn write_proof_tag(check: &Check, html: &mut String) {
    html.extend([" <span class=\"tag ", check.proof.name(), "\">", check.proof.name(), "</span>"]);
}

/// Appends a paragraph that names the run which makes a check proven or vacuous. An unproven check has no such run.
pub(super) fn write_proof_run(check: &Check, html: &mut String) {
    if check.proof != Proof::Unproven {
        html.push_str("<p class=\"reason\">");
        escape(&check.explain_proof(), html);
        html.push_str(".</p>");
    }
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

    /// Returns the CSS class. An excused warning has its own, so that its sign is not that of a failure.
    pub(super) fn class(self) -> &'static str {
        if self.mark == Mark::Excused && self.verdict == Verdict::Warn { "excused-warn" } else { class(self.mark) }
    }

    pub(super) fn write(self, html: &mut String) {
        html.extend(["<span class=\"verdict ", self.class(), "\">", self.verdict.name(), "</span>"]);
        self.write_remark(html);
    }

    /// Appends a cell of the matrix that spans `columns` implementations.
    pub(super) fn write_cell(self, columns: usize, html: &mut String) {
        html.extend(["<td class=\"", self.class()]);
        if columns > 1 {
            let _ = write!(html, "\" colspan=\"{columns}");
        }
        html.extend(["\">", self.verdict.name()]);
        self.write_remark(html);
        html.push_str("</td>");
    }

    fn write_remark(self, html: &mut String) {
        if let Some(remark) = self.remark {
            html.extend([" <small>", remark, "</small>"]);
        }
    }

    pub(super) fn html(self) -> minijinja::Value {
        let mut html = String::new();
        self.write(&mut html);
        minijinja::Value::from_safe_string(html)
    }
}
