//! How a verdict is shown: green only where it is true, and red only where it is fair.

use std::fmt::Write;

use crate::{
    results::Verdict,
    trace::{Check, Failure, bearing::Bearing, evidence::Implementation, scope::Scope},
};

/// Worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tone {
    Fail,
    Warn,
    /// A failure that is no violation.
    Excused,
    Untestable,
    /// A pass of a check whose row is not confirmed.
    InDoubt,
    Pass,
    Skip,
    Missing,
    NotApplicable,
}

impl Tone {
    pub(super) fn of(verdict: Verdict, failure: Option<&Failure>, is_in_doubt: bool) -> Self {
        match verdict {
            _ if failure.is_some_and(|failure| failure.bearing != Bearing::Violation) => Self::Excused,
            Verdict::Fail => Self::Fail,
            Verdict::Warn => Self::Warn,
            Verdict::Untestable => Self::Untestable,
            Verdict::Pass if is_in_doubt => Self::InDoubt,
            Verdict::Pass => Self::Pass,
            Verdict::Skip => Self::Skip,
            Verdict::Missing => Self::Missing,
            Verdict::NotApplicable => Self::NotApplicable,
        }
    }

    pub(super) fn class(self) -> &'static str {
        ["fail", "warn", "excused", "untestable", "in-doubt", "pass", "skip", "missing", "na"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark {
    pub(super) tone: Tone,
    pub(super) verdict: Verdict,
    /// Why the tone is not the verdict's own.
    pub(super) remark: Option<&'static str>,
}

impl Mark {
    pub(super) fn new<'a>(check: Check<'a>, of: &'a Implementation, scope: Scope<'a>, is_in_doubt: bool) -> Self {
        let (verdict, failure) = check.outcome_in(scope, of);
        let tone = Tone::of(verdict, failure.as_ref(), is_in_doubt);
        let remark = failure.and_then(|failure| failure.bearing.excuse());
        Self { tone, verdict, remark: remark.or((tone == Tone::InDoubt).then_some("in doubt")) }
    }

    pub(super) fn overall<'a>(check: Check<'a>, of: &'a Implementation) -> Self {
        Self::new(check, of, Scope::default(), check.doubt().is_some())
    }

    pub(super) fn write(self, html: &mut String) {
        html.extend(["<span class=\"verdict ", self.tone.class(), "\">", self.verdict.name(), "</span>"]);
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
