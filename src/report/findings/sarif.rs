//! Formats findings as a SARIF 2.1.0 log, with every property that GitHub's code scanning requires.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::line_hash::LineHashes;
use crate::{
    finding::{Code, Finding},
    io::Checkout,
    source::Span,
};

/// GitHub rejects a log with more results than this. Findings are sorted worst first, so the mildest are dropped.
const MAX_RESULTS: usize = 25_000;
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn log(findings: &[Finding], checkout: &Checkout) -> Value {
    let mut hashes: FxHashMap<&str, LineHashes> = FxHashMap::default();
    let results = findings.iter().take(MAX_RESULTS).map(|finding| {
        let file = &finding.place.file;
        let hashes = hashes.entry(file).or_insert_with(|| LineHashes::of(&checkout.contents(file)));
        result(finding, &checkout.name(file), hashes)
    });
    let rules: Value = Code::ALL.iter().copied().map(rule).collect();
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "sep-trace", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    })
}

fn rule(code: Code) -> Value {
    let (name, summary) = (code.name(), code.summary());
    let consequence = if code.is_input_error() {
        "The input cannot be used, so sep-trace writes nothing until it is corrected."
    } else {
        "This does not stop a build. To change its level, use `levels` in sep-trace.toml."
    };
    let help = format!("`sep-trace check --only {name}` lists every finding of this kind, and says what to do.");
    json!({
        "id": name,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": format!("{summary} {consequence}") },
        "help": { "text": help, "markdown": help },
        "defaultConfiguration": { "level": code.default_severity() },
    })
}

fn result(finding: &Finding, path: &str, hashes: &LineHashes) -> Value {
    let Span { start, end } = finding.place.span_or_start();
    // In a SARIF message, square brackets make links and braces make placeholders.
    let text =
        super::full_message(finding).replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
    json!({
        "ruleId": finding.code.name(),
        "level": finding.severity,
        "message": { "text": text },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(path, ESCAPED_IN_PATH).to_string() },
            "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
        }}],
        "partialFingerprints": { "primaryLocationLineHash": hashes.at(start.line) },
    })
}
