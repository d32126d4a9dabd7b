//! Tells what a file among the results is: a format that is read, a test report that is not, or no result at all.

use std::{borrow::Cow, path::Path, sync::LazyLock};

use quick_xml::events::Event;
use regex::bytes::{RegexSet, RegexSetBuilder};

use crate::{
    conventions::CHECKS_FILE,
    finding::{Code, Finding},
    io::{self, Files},
    limits,
    source::Place,
};

/// A file that is not read whole is recognised by this many of its first bytes.
const SAMPLE_BYTES: u64 = 256 * 1024;

const STAND_IN_PREFIX: &str = "sep-trace redact left this file out. It was ";

/// What a file holds.
pub(super) enum Contents<'a> {
    /// The text of the conformance harness's list of checks.
    Checks(Cow<'a, str>),
    /// The text of what must be a JUnit report.
    Junit(Cow<'a, str>),
    /// Test results that sep-trace has no reader for.
    Unread(&'static UnreadFormat),
    /// A log, a coverage report or the like.
    NoResults,
}

/// A format of test reports that sep-trace recognises, and does not read.
#[derive(Debug, PartialEq)]
pub(super) struct UnreadFormat {
    /// Completes the sentence "this file is …".
    description: &'static str,
    sign: Sign,
    /// How to get results that sep-trace reads.
    advice: &'static str,
}

/// What gives a format away.
#[derive(Debug, PartialEq)]
enum Sign {
    /// One of these is the root element of the XML.
    Root(&'static [&'static str]),
    /// This pattern matches the text, whatever the file is called.
    Text(&'static str),
    /// This pattern matches a JSON file. In a log, it would match too much.
    Json(&'static str),
    /// This pattern matches the file's name.
    Name(&'static str),
}

const fn unread(description: &'static str, sign: Sign, advice: &'static str) -> UnreadFormat {
    UnreadFormat { description, sign, advice }
}

const DOTNET: &str = "add the package JunitXml.TestLogger, and run `dotnet test --logger junit` to get JUnit XML";
const TAP: &str = "have the runner write JUnit XML, as `node --test --test-reporter=junit`, \
    `bats --report-formatter junit` and `prove --formatter TAP::Formatter::JUnit` do";
const ANY_RUNNER: &str = "have the test runner write JUnit XML";

/// The first format whose sign fits is the file's.
#[rustfmt::skip]
static UNREAD_FORMATS: [UnreadFormat; 25] = [
    unread("an NUnit report", Sign::Root(&["test-run", "test-results"]), DOTNET),
    unread("an xUnit.net report", Sign::Root(&["assemblies", "assembly"]), DOTNET),
    unread("a Visual Studio (TRX) report", Sign::Root(&["TestRun"]), DOTNET),
    unread("a TestNG report", Sign::Root(&["testng-results"]), "use the JUnit XML that TestNG writes into `junitreports/`"),
    unread("a Robot Framework report", Sign::Root(&["robot"]), "run `robot --xunit FILE.xml` to get JUnit XML"),
    unread("a CTest dashboard file", Sign::Root(&["Site"]), "run `ctest --output-junit FILE.xml` to get JUnit XML"),
    unread("a Catch2 or doctest report", Sign::Root(&["Catch2TestRun", "Catch", "doctest"]), "run the tests with `--reporter junit` (Catch2) or `--reporters=junit` (doctest) to get JUnit XML"),
    unread("a Boost.Test report", Sign::Root(&["TestLog", "TestResult"]), "run the tests with `--log_format=JUNIT` to get JUnit XML"),
    unread("JUnit XML whose name does not end in `.xml`", Sign::Root(&JUNIT_ROOTS), "give the JUnit report a name that ends in `.xml` and does not start with a dot"),
    unread("the output of `go test -json`", Sign::Text(r#"(?m)^\{.*"Action": ?"(start|run|pass|fail|skip|output|build-\w+)""#), "run `gotestsum --junitfile FILE.xml` to get JUnit XML"),
    unread("the JSON output of `cargo test`", Sign::Text(r#"(?m)^\{ ?"type": ?"(suite|test)",.*"event":"#), "run `cargo nextest run` with `junit.path` set in its profile to get JUnit XML"),
    unread("a JSON report of Jest or Vitest", Sign::Text(r#""numFailedTests"\s*:"#), "run `jest --reporters=jest-junit` or `vitest --reporter=junit` to get JUnit XML"),
    unread("a JSON report of pytest", Sign::Text(r#""nodeid"\s*:"#), "run `pytest --junitxml=FILE.xml` to get JUnit XML"),
    unread("a JSON report of Mocha", Sign::Text(r#""passes"\s*:\s*\d+,\s*"pending""#), "run `mocha --reporter xunit --reporter-option output=FILE.xml` to get JUnit XML"),
    unread("a JSON report of Playwright", Sign::Text(r#""expectedStatus"\s*:\s*"passed""#), "run `playwright test --reporter=junit` to get JUnit XML"),
    unread("a JSON report of RSpec", Sign::Text(r#""full_description"\s*:"#), "add the gem rspec_junit_formatter, and run `rspec --format RspecJunitFormatter` to get JUnit XML"),
    unread("a JSON report of Dart", Sign::Text(r#""type": ?"testDone""#), "convert it to JUnit XML with `tojunit`, from the package junitreport"),
    unread("a TAP report", Sign::Text(r"(?m)^(TAP version \d|1\.\.\d+\r?$|not ok \d+)"), TAP),
    unread("a list of checks that is not called `checks.json`", Sign::Text(r#"(?s)^\s*\[\s*\{.*"status"\s*:\s*"(SUCCESS|FAILURE|WARNING)""#), "call it `checks.json`, in a folder of its own, or have the test runner write JUnit XML"),
    unread("a test report in JSON", Sign::Json(r#"(?i)"(status|result|outcome|state)"\s*:\s*"(pass(ed)?|fail(ed|ure)?|broken)"|"(passed|failed|failures)"\s*:\s*[\d\[tf]"#), ANY_RUNNER),
    unread("a TAP file", Sign::Name(r"(?i)\.tap$"), TAP),
    unread("a TRX file", Sign::Name(r"(?i)\.trx$"), DOTNET),
    unread("an archive that may hold results", Sign::Name(r"(?i)(result|report|junit|checks|\.xml).*\.(zip|tar|tgz|gz|xz|bz2|zst|7z)$"), "unpack it, so that its JUnit XML and `checks.json` files are read"),
    unread("XML that may be a test report", Sign::Name(r"(?i)^[^.].*\.xml$"), ANY_RUNNER),
    unread("a test report in XML", Sign::Text(r"(?s)^\s*<.*<test-?(case|suite)\b"), ANY_RUNNER),
];

const JUNIT_ROOTS: [&str; 2] = ["testsuites", "testsuite"];

/// The roots of XML that holds no test results: coverage, lint reports, build files and pictures. Any other XML may.
#[rustfmt::skip]
const HARMLESS_ROOTS: [&str; 20] = [
    "coverage", "CoverageSession", "CoverageDSPriv", "CoverageReport", "checkstyle", "pmd", "pmd-cpd", "BugCollection",
    "project", "Project", "configuration", "Configuration", "settings", "RunSettings", "phpunit", "bom", "svg", "html",
    "urlset", "sitemapindex",
];

/// Files that tools keep for themselves, and that would otherwise look like results.
const HARMLESS_NAMES: [&str; 3] = [".last-run.json", "traceability.json", "package-lock.json"];

/// One pattern for each of `UNREAD_FORMATS`. Most results folders never need them compiled.
static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    let patterns = UNREAD_FORMATS.iter().map(|format| match format.sign {
        Sign::Text(pattern) | Sign::Json(pattern) | Sign::Name(pattern) => pattern,
        Sign::Root(_) => "",
    });
    RegexSetBuilder::new(patterns).unicode(false).build().expect("the patterns are valid")
});

/// Reads as much of a file into `buffer` as is needed. A file that the user `is_named` is never `NoResults`.
pub(super) fn load<'a>(
    files: &dyn Files,
    path: &Path,
    is_named: bool,
    buffer: &'a mut Vec<u8>,
) -> Result<Contents<'a>, Finding> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if is_named || name == CHECKS_FILE || is_xml(&name) {
        files.reread(path, limits::REPORT_BYTES, buffer)?;
    } else if let Err(cause) = files.read_start(path, SAMPLE_BYTES, buffer) {
        if is_named_like_results(path) {
            return Err(io::unreadable(files.name(path), cause));
        }
        return Ok(Contents::NoResults);
    }
    Ok(identify(&name, io::decode_lossy(buffer), is_named))
}

/// Whether a file that cannot be opened would have been likely to hold results.
pub(super) fn is_named_like_results(path: &Path) -> bool {
    is_json(&path.to_string_lossy()) || has_extension(&path.to_string_lossy(), &["xml", "trx", "tap"])
}

fn identify<'a>(name: &str, text: Cow<'a, str>, is_named: bool) -> Contents<'a> {
    if name == CHECKS_FILE {
        return Contents::Checks(text);
    }
    if let Some(description) = text.strip_prefix(STAND_IN_PREFIX)
        && let Some(format) = UNREAD_FORMATS.iter().find(|format| format.description == description.trim_end())
    {
        return Contents::Unread(format);
    }
    let root = xml_root(&text);
    let is_junit = root.as_deref().is_some_and(|root| JUNIT_ROOTS.contains(&root));
    // An `.xml` file without a root is broken, and the JUnit reader says how.
    if (is_junit && is_named) || (is_xml(name) && (is_junit || root.is_none())) {
        return Contents::Junit(text);
    }
    let is_harmless = HARMLESS_NAMES.contains(&name) || root.as_deref().is_some_and(|root| is_harmless(root, &text));
    let format = if is_harmless { None } else { unread_format(name, root.as_deref(), &text) };
    match format {
        _ if is_named && text.trim_start().starts_with('[') => Contents::Checks(text),
        Some(format) => Contents::Unread(format),
        None if !is_named => Contents::NoResults,
        None if root.is_some() => Contents::Junit(text),
        None => Contents::Checks(text),
    }
}

fn is_harmless(root: &str, xml: &str) -> bool {
    // JaCoCo's root has a name that any report could have.
    let is_jacoco = root == "report" && ["JACOCO", "<sessioninfo", "<counter "].iter().any(|sign| xml.contains(sign));
    (is_jacoco || HARMLESS_ROOTS.contains(&root)) && !xml.contains("<testcase") && !xml.contains("<test-case")
}

fn unread_format(name: &str, root: Option<&str>, text: &str) -> Option<&'static UnreadFormat> {
    let (in_text, in_name) = (PATTERNS.matches(text.as_bytes()), PATTERNS.matches(name.as_bytes()));
    let fits = |(index, format): &(usize, &UnreadFormat)| match format.sign {
        Sign::Root(roots) => root.is_some_and(|root| roots.contains(&root)),
        Sign::Text(_) => in_text.matched(*index),
        Sign::Json(_) => is_json(name) && in_text.matched(*index),
        Sign::Name(_) => in_name.matched(*index),
    };
    UNREAD_FORMATS.iter().enumerate().find(fits).map(|(_, format)| format)
}

/// The name of the first element, if the text starts like XML.
fn xml_root(text: &str) -> Option<String> {
    if !text.trim_start().starts_with('<') {
        return None;
    }
    let mut events = quick_xml::Reader::from_str(text);
    loop {
        match events.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.local_name().as_ref().to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// A hidden `.xml` file is usually an editor's or macOS's, and is not expected to be XML.
fn is_xml(name: &str) -> bool {
    has_extension(name, &["xml"]) && !name.starts_with('.')
}

fn is_json(name: &str) -> bool {
    has_extension(name, &["json", "jsonl", "ndjson"])
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

impl UnreadFormat {
    /// The text that replaces such a report in a redacted copy. It is recognised as the same format.
    pub(super) fn stand_in(&self) -> String {
        format!("{STAND_IN_PREFIX}{}\n", self.description)
    }

    pub(super) fn finding(&self, file: String) -> Finding {
        let message = format!("not read: this file is {}, so a failure in it would go unseen", self.description);
        Finding::new(Code::UnreadReport, Place::file(file), message)
            .help(format!("{}; then keep this file out of the results", self.advice))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(name: &str, text: &str, is_named: bool) -> &'static str {
        match identify(name, text.into(), is_named) {
            Contents::Checks(_) => "checks",
            Contents::Junit(_) => "junit",
            Contents::Unread(format) => format.description,
            Contents::NoResults => "nothing",
        }
    }

    #[test]
    fn a_report_in_another_format_is_recognised() {
        for (name, text, expected) in [
            ("a.xml", "<?xml version='1.0'?>\n<!-- x --><test-run/>", "NUnit"),
            ("a.XML", "<assemblies/>", "xUnit"),
            ("a.trx", "<TestRun xmlns='urn:a'/>", "Visual Studio"),
            ("a.trx", "", "TRX"),
            ("a.xml", "<testng-results failed='0'/>", "TestNG"),
            ("a.xml", "<never-seen/>", "may be a test report"),
            ("a.xml", "<report><entry failed='1'/></report>", "may be a test report"),
            ("a.xml", "<project><testcase name='a'/></project>", "may be a test report"),
            ("a.out", "<all><testcase name='a'/></all>", "in XML"),
            ("a.junit", "<testsuite/>", "does not end in"),
            (".a.xml", "<testsuite/>", "does not end in"),
            ("go.log", "go: downloading\n{\"Time\":\"t\",\"Action\":\"fail\"}", "go test"),
            ("out", "{ \"type\": \"test\", \"name\": \"a\", \"event\": \"failed\" }", "cargo test"),
            ("a.json", "{\n  \"numFailedTests\": 0\n}", "Jest"),
            (".report.json", r#"{"tests": [{"nodeid": "a"}]}"#, "pytest"),
            ("a.json", r#"{"stats": {"passes": 1, "pending": 0}}"#, "Mocha"),
            ("a.txt", "1..2\r\nok 1\r\nnot ok 2\r\n", "TAP"),
            ("a.tap", "ok", "TAP"),
            ("checks (1).json", r#"[{"id": "a", "status": "FAILURE"}]"#, "not called"),
            ("a.json", r#"[{"steps": [{"result": {"status": "failed"}}]}]"#, "in JSON"),
            ("junit.xml.gz", "", "archive"),
        ] {
            assert!(kind(name, text, false).contains(expected), "{name}: {text}");
        }
    }

    #[test]
    fn coverage_logs_and_metadata_are_no_results() {
        for (name, text) in [
            ("coverage.xml", "<!DOCTYPE coverage><coverage line-rate='1'/>"),
            ("jacoco.xml", "<report name='a'><sessioninfo id='a'/></report>"),
            ("pom.xml", "<project/>"),
            ("._a.xml", "\0\u{5}"),
            ("coverage-summary.json", r#"{"total": {"lines": {"total": 2, "skipped": 0}}}"#),
            ("meta.json", r#"{"commit": "abc", "status": "completed"}"#),
            (".last-run.json", r#"{"status": "passed"}"#),
            ("server.log", "{\"status\":\"failed\"}\nok 200\n"),
            ("index.html", "<!DOCTYPE html><html><p>1..2"),
            ("trace.zip", "PK"),
        ] {
            assert_eq!(kind(name, text, false), "nothing", "{name}");
        }
    }

    #[test]
    fn a_named_file_is_read_by_its_contents_and_is_never_passed_over() {
        assert_eq!(kind("run.json", r#"[{"id": "a", "status": "FAILURE"}]"#, true), "checks");
        assert_eq!(kind("report", "<testsuites/>", true), "junit");
        assert_eq!(kind("coverage.xml", "<coverage/>", true), "junit");
        assert_eq!(kind("notes.txt", "text", true), "checks");
        assert_eq!(kind("a.xml", "<test-run/>", true), "an NUnit report");
    }
}
