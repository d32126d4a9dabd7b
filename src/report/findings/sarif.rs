//! Findings as a SARIF 2.1.0 log.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{
    finding::{Code, Finding},
    source::Position,
};

/// GitHub rejects a log with more. The findings come worst first.
const MOST_RESULTS: usize = 25_000;
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn log(findings: &[Finding]) -> Value {
    let rule = |code: &Code| json!({ "id": code.name(), "shortDescription": { "text": code.summary() }, "defaultConfiguration": { "level": code.default_severity() } });
    let driver = json!({ "name": "sep-trace", "version": env!("CARGO_PKG_VERSION"), "rules": Code::ALL.iter().map(rule).collect::<Value>() });
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "columnKind": "unicodeCodePoints",
            "results": findings.iter().take(MOST_RESULTS).map(result).collect::<Value>(),
        }],
    })
}

fn result(finding: &Finding) -> Value {
    let Position { line, column } = finding.place.span_or_start().start;
    // In a SARIF message, square brackets make links and braces make placeholders.
    let text =
        super::full_message(finding).replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
    json!({
        "ruleId": finding.code.name(),
        "level": finding.severity,
        "message": { "text": text },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(&finding.place.file, NOT_IN_PATH).to_string() },
            "region": { "startLine": line, "startColumn": column },
        }}],
    })
}
