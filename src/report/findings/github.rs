//! Formats findings as GitHub Actions workflow commands, which GitHub shows on the lines of a pull request.

use crate::{
    finding::{Finding, Severity},
    io::Checkout,
    report::escape,
};

pub(super) fn render(findings: &[Finding], checkout: &Checkout) -> String {
    findings.iter().map(|finding| annotation(finding, checkout)).collect()
}

fn annotation(finding: &Finding, checkout: &Checkout) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let file = escape_data(&escape::line(&checkout.name(&finding.place.file))).replace(':', "%3A").replace(',', "%2C");
    let position =
        finding.place.span.map_or(String::new(), |span| format!(",line={},col={}", span.start.line, span.start.column));
    format!(
        "::{command} file={file}{position},title={}::{}\n",
        finding.code.name(),
        escape_data(&super::full_message(finding))
    )
}

/// Percent-encodes the characters that would end or corrupt a workflow command.
fn escape_data(text: &str) -> String {
    escape::for_log(text).replace('%', "%25").replace('\n', "%0A")
}
