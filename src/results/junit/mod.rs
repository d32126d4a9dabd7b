//! Reads JUnit XML, as unit test runners write it.

mod ending;
mod runners;
mod write;

use std::{path::Path, sync::Arc};

use ending::Ending;
use quick_xml::events::{BytesStart, Event};
pub(crate) use runners::is_go_name;
use runners::{Runner, Totals};
pub(super) use write::write;

use super::{Outcome, Verdict, secrets};
use crate::{
    finding::{Code, Finding},
    io::paths,
    limits,
    source::{Place, Position},
};

/// One test case of a report.
///
/// Its names and properties are as written, so that masking cannot change which check it joins. They can hold a test's
/// secret arguments, so an output must show `full_name` and nothing else.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TestCase {
    pub(crate) class: String,
    pub(crate) name: String,
    /// The source file, if the runner names it.
    pub(crate) file: String,
    /// The suites around it, outermost first.
    pub(crate) suites: Arc<[Arc<str>]>,
    pub(crate) properties: Vec<Property>,
    pub(crate) outcome: Outcome,
    /// Whether the test failed and was marked to fail, as an xfail or a todo is.
    pub(crate) is_expected: bool,
}

/// A `<property>` of a test case.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Property {
    name: String,
    value: String,
}

impl Property {
    /// The parts of the value between commas or semicolons. Each may be a check id.
    pub(crate) fn values(&self) -> impl Iterator<Item = &str> {
        self.value.split([',', ';']).map(str::trim)
    }
}

impl TestCase {
    /// `class::name` with secrets masked, for outputs.
    pub(crate) fn full_name(&self) -> String {
        let [class, name] = [&self.class, &self.name].map(|part| secrets::for_output(part));
        if class.is_empty() { name } else { format!("{class}::{name}") }
    }

    /// `class::name` as the report has it, for matching only.
    pub(crate) fn unmasked_name(&self) -> String {
        if self.class.is_empty() { self.name.clone() } else { format!("{}::{}", self.class, self.name) }
    }

    fn skip(&mut self, reason: &str) {
        self.outcome = Outcome::of_run(Verdict::Skip, Some(reason.to_owned()));
    }
}

/// Whether a path in a report is absolute, a URL, or leaves the runner's folder. The report may be from any system.
pub(crate) fn is_outside_path(path: &str) -> bool {
    path.starts_with(['/', '\\', '~']) || path.starts_with("..") || path.contains(':')
}

pub(super) fn read(path: &Path, xml: &str) -> Result<Vec<TestCase>, Finding> {
    let mut events = quick_xml::Reader::from_str(xml);
    events.config_mut().expand_empty_elements = true;
    events.config_mut().allow_dangling_amp = true;
    let mut parser = Parser::default();
    let (code, message) = loop {
        let invalid =
            |cause: &dyn std::fmt::Display| (Code::InvalidResults, format!("not a valid JUnit report: {cause}"));
        match events.read_event() {
            Ok(Event::Start(tag))
                if parser.depth == 0 && !matches!(tag.local_name().as_ref(), "testsuites" | "testsuite") =>
            {
                break invalid(&"its root is neither <testsuites> nor <testsuite>");
            }
            Ok(Event::Start(_)) if parser.depth >= limits::REPORT_DEPTH => {
                break (
                    Code::OverLimit,
                    format!("the XML is nested past the limit of {} levels", limits::REPORT_DEPTH),
                );
            }
            Ok(Event::Start(tag)) => match parser.open(&tag) {
                Ok(()) => {}
                Err(cause) => break invalid(&cause),
            },
            Ok(Event::End(_)) => parser.close(),
            Ok(Event::Text(text)) => parser.text(&text),
            Ok(Event::CData(text)) => parser.text(&text),
            Ok(Event::GeneralRef(name)) => {
                let written = format!("&{};", &*name);
                parser.text(&htmlize::unescape_attribute(&written));
            }
            Ok(Event::DocType(declaration)) if declaration.contains("<!ENTITY") => {
                break invalid(&"it declares entities, which sep-trace never expands");
            }
            Ok(Event::Eof) if parser.depth > 0 => {
                break invalid(&"it ends in the middle; the run may have been cut off");
            }
            Ok(Event::Eof) if !parser.has_root => break invalid(&"it is empty"),
            Ok(Event::Eof) => {
                runners::skip_parents_of_skipped(&mut parser.cases);
                return Ok(parser.cases);
            }
            Ok(_) => {}
            Err(cause) => break invalid(&cause),
        }
    };
    let read = &xml[..xml.floor_char_boundary(events.buffer_position() as usize)];
    Err(Finding::new(code, Place::point(paths::display(path), Position::START.after(read)), message))
}

/// The state of the parser, and the cases that it has read so far.
#[derive(Default)]
struct Parser {
    has_root: bool,
    runner: Runner,
    depth: usize,
    suites: Vec<OpenSuite>,
    case: Option<OpenCase>,
    /// The depth of the open element whose children are ignored, and the element itself if its text is wanted.
    leaf: Option<(usize, Option<XmlElement>)>,
    cases: Vec<TestCase>,
}

struct OpenSuite {
    depth: usize,
    names: Arc<[Arc<str>]>,
    totals: Totals,
    first_case: usize,
    /// The indexes of the suite's passes that took no time.
    instant: Vec<usize>,
}

struct OpenCase {
    depth: usize,
    case: TestCase,
    ending: Ending,
    is_instant: bool,
}

/// A child of a case. A property has its name as `kind`, and its value as `text`.
#[derive(Default)]
struct XmlElement {
    name: String,
    kind: String,
    message: String,
    text: String,
}

/// The values of the named attributes, which are empty where one is absent.
fn attributes<const N: usize>(tag: &BytesStart, names: [&str; N]) -> quick_xml::Result<[String; N]> {
    let mut values = [const { String::new() }; N];
    for attribute in tag.attributes() {
        let attribute = attribute?;
        if let Some(at) = names.iter().position(|name| *name == attribute.key.as_ref()) {
            // HTML's rules forgive what runners write here, such as half an emoji or a bare `&`.
            values[at] = htmlize::unescape_attribute(attribute.value).into_owned();
        }
    }
    Ok(values)
}

impl Parser {
    fn open(&mut self, tag: &BytesStart) -> quick_xml::Result<()> {
        self.has_root = true;
        self.depth += 1;
        if self.leaf.is_some() {
            return Ok(());
        }
        let local_name = tag.local_name();
        match (local_name.as_ref(), self.case.is_some()) {
            ("system-out" | "system-err" | "attachments" | "attachment", _) | ("properties", false) => {
                self.leaf = Some((self.depth, None));
            }
            ("testsuites", false) => self.runner = Runner::of_root(&attributes(tag, ["name"])?[0]),
            ("testsuite", false) => self.open_suite(tag)?,
            ("testcase", false) => self.open_case(tag)?,
            // Outside any case, as in a suite's teardown, it is a case of that suite.
            (name @ ("failure" | "error" | "skipped"), is_in_case) => {
                if !is_in_case {
                    let case = self.case_of_suite();
                    self.case =
                        Some(OpenCase { depth: self.depth, case, ending: Ending::default(), is_instant: false });
                }
                let [kind, message] = attributes(tag, ["type", "message"])?;
                self.leaf =
                    Some((self.depth, Some(XmlElement { name: name.into(), kind, message, text: String::new() })));
            }
            (_, false) | ("properties", true) => {}
            (name @ "property", true) => {
                let [kind, text] = attributes(tag, ["name", "value"])?;
                self.leaf =
                    Some((self.depth, Some(XmlElement { name: name.into(), kind, text, ..XmlElement::default() })));
            }
            (name, true) => {
                self.add_child(XmlElement { name: name.into(), ..XmlElement::default() });
                // An earlier attempt holds a failure and an output of its own.
                self.leaf = if name.starts_with("flaky") || name.starts_with("rerun") {
                    Some((self.depth, None))
                } else {
                    None
                };
            }
        }
        Ok(())
    }

    fn open_suite(&mut self, tag: &BytesStart) -> quick_xml::Result<()> {
        let [name, tests, failures, skipped] = attributes(tag, ["name", "tests", "failures", "skipped"])?;
        let not_passed =
            [failures, skipped].iter().filter_map(|count| count.parse().ok()).fold(0, usize::saturating_add);
        let outer = self.suites.last().into_iter().flat_map(|suite| suite.names.iter().cloned());
        self.suites.push(OpenSuite {
            depth: self.depth,
            names: outer.chain([secrets::without_colours(&name).into()]).collect(),
            totals: Totals { tests: tests.parse().ok(), not_passed },
            first_case: self.cases.len(),
            instant: Vec::new(),
        });
        Ok(())
    }

    fn open_case(&mut self, tag: &BytesStart) -> quick_xml::Result<()> {
        let [name, class, status, result, message, time, file] =
            attributes(tag, ["name", "classname", "status", "result", "message", "time", "file"])?;
        let mut ending = Ending::default();
        ending.add_status(if self.runner.only_lists(&class, &status, &time) { "notrun" } else { &status }, &message);
        ending.add_status(&result, if status.is_empty() { &message } else { "" });
        let case = if name.is_empty() {
            self.case_of_suite()
        } else {
            self.case_named(secrets::without_colours(&name).into())
        };
        let case = TestCase { class: secrets::without_colours(&class).into(), file, ..case };
        self.case = Some(OpenCase { depth: self.depth, case, ending, is_instant: time == "0" });
        Ok(())
    }

    fn case_named(&self, name: String) -> TestCase {
        let suites = self.suites.last().map(|suite| Arc::clone(&suite.names)).unwrap_or_default();
        TestCase { name, suites, ..TestCase::default() }
    }

    fn case_of_suite(&self) -> TestCase {
        let name = self.suites.last().and_then(|suite| suite.names.last()).map_or("", |name| name);
        self.case_named(crate::text::shorten(name, limits::MESSAGE_CHARS))
    }

    fn text(&mut self, text: &str) {
        if let Some((_, Some(element))) = &mut self.leaf {
            element.text.push_str(text);
        }
    }

    fn add_child(&mut self, child: XmlElement) {
        let Some(open) = &mut self.case else { return };
        if child.name != "property" {
            return open.ending.add_child(&child);
        }
        open.case.properties.push(Property { name: child.kind, value: child.text });
    }

    fn close(&mut self) {
        let depth = self.depth;
        if let Some((_, Some(child))) = self.leaf.take_if(|(opened_at, _)| *opened_at == depth) {
            self.add_child(child);
        }
        if let Some(OpenCase { mut case, ending, is_instant, .. }) = self.case.take_if(|case| case.depth == depth) {
            case.outcome = Outcome::of_run(ending.verdict(), super::clean_message(&ending.message()));
            case.outcome.flaky = ending.is_flaky();
            case.is_expected = ending.is_expected();
            if is_instant
                && ending.verdict() == Verdict::Pass
                && let Some(suite) = self.suites.last_mut()
            {
                suite.instant.push(self.cases.len());
            }
            self.cases.push(case);
        } else if self.suites.last().is_some_and(|suite| suite.depth == depth) {
            self.close_suite();
        }
        self.depth = depth.saturating_sub(1);
    }

    fn close_suite(&mut self) {
        let mut omitted = self.case_of_suite();
        let Some(OpenSuite { totals, first_case, instant, .. }) = self.suites.pop() else { return };
        if self.runner.hides_todo(totals, &self.cases[first_case..]) {
            for at in instant {
                self.cases[at]
                    .skip("it may be a todo: it took no time, and its suite lists more passes than it counts");
            }
        } else if self.runner.omits_cases(totals, &self.cases[first_case..]) {
            omitted.skip("the suite counts tests that it does not list");
            self.cases.push(omitted);
        }
        self.runner.detach_other_describes(&mut self.cases[first_case..]);
    }
}
