//! JUnit XML, as unit test runners write it.

use std::path::Path;

use quick_xml::events::{BytesStart, Event};

use super::{Outcome, Verdict};
use crate::{
    finding::{Code, Finding},
    io::paths,
    limits,
    source::{Place, Position},
};

#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TestCase {
    pub(crate) class: String,
    pub(crate) name: String,
    /// The suites around it, outermost first.
    pub(crate) suites: std::sync::Arc<[String]>,
    /// The values of its properties.
    pub(crate) properties: Vec<String>,
    pub(crate) outcome: Outcome,
}

impl TestCase {
    pub(crate) fn full_name(&self) -> String {
        if self.class.is_empty() { self.name.clone() } else { format!("{}::{}", self.class, self.name) }
    }
}

/// A document with another root is an error when it `must_be_report`, and else holds no tests.
pub(super) fn read(path: &Path, xml: &str, must_be_report: bool) -> Result<Vec<TestCase>, Finding> {
    let mut events = quick_xml::Reader::from_str(xml);
    events.config_mut().expand_empty_elements = true;
    events.config_mut().allow_dangling_amp = true;
    let mut report = Report::default();
    let (code, message) = loop {
        let invalid =
            |cause: &dyn std::fmt::Display| (Code::InvalidResults, format!("not a valid JUnit report: {cause}"));
        match events.read_event() {
            Ok(Event::Start(tag))
                if report.depth == 0 && !matches!(tag.local_name().as_ref(), "testsuites" | "testsuite") =>
            {
                if !must_be_report {
                    return Ok(Vec::new());
                }
                break invalid(&"its root is neither <testsuites> nor <testsuite>");
            }
            Ok(Event::Start(_)) if report.depth >= limits::REPORT_DEPTH => {
                break (
                    Code::OverLimit,
                    format!("the XML is nested past the limit of {} levels", limits::REPORT_DEPTH),
                );
            }
            Ok(Event::Start(tag)) => match report.open(&tag) {
                Ok(()) => {}
                Err(cause) => break invalid(&cause),
            },
            Ok(Event::End(tag)) => report.close(tag.local_name().as_ref()),
            Ok(Event::Text(text)) => report.text(&text),
            Ok(Event::CData(text)) => report.text(&text),
            Ok(Event::GeneralRef(name)) => {
                report.text(&quick_xml::escape::unescape(&format!("&{};", &*name)).unwrap_or_default())
            }
            Ok(Event::DocType(declaration)) if declaration.contains("<!ENTITY") => {
                break invalid(&"it declares entities, which sep-trace never expands");
            }
            Ok(Event::Eof) if report.depth > 0 => {
                break invalid(&"it ends in the middle; the run may have been cut off");
            }
            Ok(Event::Eof) if !report.has_root => break invalid(&"it is empty"),
            Ok(Event::Eof) => return Ok(report.cases),
            Ok(_) => {}
            Err(cause) => break invalid(&cause),
        }
    };
    let read = &xml[..xml.floor_char_boundary(events.buffer_position() as usize)];
    Err(Finding::new(code, Place::point(paths::display(path), Position::START.after(read)), message))
}

#[derive(Default)]
struct Report {
    has_root: bool,
    depth: usize,
    suites: Vec<std::sync::Arc<[String]>>,
    open_case: Option<OpenCase>,
    cases: Vec<TestCase>,
}

struct OpenCase {
    case: TestCase,
    depth: usize,
    verdict: Verdict,
    flaky: bool,
    message: String,
    collects: Collects,
}

/// What the text that comes next belongs to.
enum Collects {
    Nothing,
    /// The failure had no `message`, so its text serves as one.
    Message,
    Property,
}

impl Report {
    fn open(&mut self, tag: &BytesStart) -> quick_xml::Result<()> {
        let attribute = |name: &str| -> quick_xml::Result<String> {
            // HTML's rules forgive what runners write here, such as half an emoji or a bare `&`.
            let found = tag.try_get_attribute(name)?;
            Ok(found.map(|found| htmlize::unescape_attribute(found.value).into_owned()).unwrap_or_default())
        };
        self.has_root = true;
        self.depth += 1;
        let suites = self.suites.last().cloned().unwrap_or_default();
        match (tag.local_name().as_ref(), &mut self.open_case) {
            ("testsuite", None) => self.suites.push(suites.iter().cloned().chain([attribute("name")?]).collect()),
            // A failure outside any case, as in a suite's teardown, is a failed case of that suite.
            (name @ ("testcase" | "failure" | "error"), None) => {
                let own_name =
                    if name == "testcase" { attribute("name")? } else { suites.last().cloned().unwrap_or_default() };
                let case = TestCase { class: attribute("classname")?, name: own_name, suites, ..TestCase::default() };
                // Some runners give the outcome in an attribute, not in an element.
                let verdict = match (name, attribute("status")?.to_lowercase().as_str()) {
                    ("failure" | "error", _) | (_, "fail" | "failed" | "failure" | "error") => Verdict::Fail,
                    (_, "notrun" | "skipped" | "disabled") => Verdict::Skip,
                    _ => Verdict::Pass,
                };
                let message = attribute("message")?;
                self.open_case = Some(OpenCase {
                    case,
                    depth: self.depth,
                    verdict,
                    flaky: false,
                    message,
                    collects: Collects::Nothing,
                });
            }
            ("property", Some(open)) => {
                open.case.properties.push(attribute("value")?);
                open.collects = Collects::Property;
            }
            ("flakyFailure" | "flakyError", Some(open)) => open.flaky = true,
            (name @ ("failure" | "error" | "skipped"), Some(open))
                if open.verdict != Verdict::Fail || (name != "skipped" && open.message.is_empty()) =>
            {
                open.verdict = if name == "skipped" { Verdict::Skip } else { Verdict::Fail };
                open.message = attribute("message")?;
                open.collects = if open.message.is_empty() { Collects::Message } else { Collects::Nothing };
            }
            (_, Some(open)) => open.collects = Collects::Nothing,
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        let Some(open) = &mut self.open_case else { return };
        match open.collects {
            Collects::Nothing => {}
            Collects::Message => open.message.push_str(text),
            Collects::Property => open.case.properties.last_mut().into_iter().for_each(|value| value.push_str(text)),
        }
    }

    fn close(&mut self, name: &str) {
        if let Some(OpenCase { mut case, verdict, flaky, message, .. }) =
            self.open_case.take_if(|open| open.depth == self.depth)
        {
            case.outcome = Outcome::of_run(verdict, super::clean_message(&message));
            case.outcome.flaky = flaky && verdict == Verdict::Pass;
            self.cases.push(case);
        } else if let Some(open) = &mut self.open_case {
            open.collects = Collects::Nothing;
        } else if name == "testsuite" {
            self.suites.pop();
        }
        self.depth = self.depth.saturating_sub(1);
    }
}
