//! Writes test cases as the plainest JUnit report that reads back as the same cases, with secrets masked.

use std::{path::Path, sync::Arc};

use quick_xml::escape::escape;

use super::{Property, TestCase, is_outside_path};
use crate::results::{Verdict, secrets};

/// A longer value of a property is no check id.
const LONGEST_ID: usize = 200;

pub(in crate::results) fn write(cases: &[TestCase]) -> String {
    let mut xml = String::from("<testsuites>\n");
    let checkout = std::env::current_dir().unwrap_or_default();
    let mut open: &[Arc<str>] = &[];
    for case in cases {
        let shared = open.iter().zip(&*case.suites).take_while(|(a, b)| Arc::ptr_eq(a, b)).count();
        xml += &"</testsuite>\n".repeat(open.len() - shared);
        for suite in &case.suites[shared..] {
            xml += &format!("<testsuite name=\"{}\">\n", name(suite));
        }
        open = &case.suites;
        let file = without_private_folders(&case.file, &checkout);
        let file = if file.is_empty() { String::new() } else { format!(" file=\"{}\"", name(file)) };
        xml += &format!("<testcase classname=\"{}\" name=\"{}\"{file}>", name(&case.class), name(&case.name));
        for id in case.properties.iter().flat_map(possible_ids) {
            xml += &format!("<property value=\"{}\"/>", escape(id));
        }
        xml += &ending(case);
        xml += "</testcase>\n";
    }
    xml + &"</testsuite>\n".repeat(open.len()) + "</testsuites>\n"
}

/// An absolute path can name a user or a machine. Only its part inside `checkout` is kept, or else the file's name.
fn without_private_folders<'a>(file: &'a str, checkout: &Path) -> &'a str {
    match Path::new(file).strip_prefix(checkout).ok().and_then(Path::to_str) {
        Some(inside) if checkout.parent().is_some() => inside,
        _ if is_outside_path(file) => file.rsplit(['/', '\\']).next().unwrap_or_default(),
        _ => file,
    }
}

fn name(name: &str) -> String {
    escape(secrets::mask_keeping_ids(name)).into_owned()
}

/// The parts of a property's value that could be check ids. The others are never read, and may be secrets or logs.
fn possible_ids(property: &Property) -> impl Iterator<Item = &str> {
    property.values().filter(|value| {
        let written = format!("{}={value}", property.name);
        value.len() <= LONGEST_ID && !value.contains('\n') && secrets::mask_keeping_ids(&written) == written
    })
}

fn ending(case: &TestCase) -> String {
    let message = escape(case.outcome.messages().next().unwrap_or_default());
    match case.outcome.verdict() {
        Verdict::Pass if case.outcome.flaky => "<flakyFailure/>".to_owned(),
        Verdict::Pass => String::new(),
        Verdict::Fail if case.is_expected => format!("<skipped type=\"xfail\">{message}</skipped>"),
        Verdict::Fail => format!("<failure>{message}</failure>"),
        _ => format!("<skipped>{message}</skipped>"),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::{super::read, write};

    #[test]
    fn a_written_report_reads_back_as_the_same_cases() {
        let xml = "<testsuite name='a &amp; b'><testcase name='passes' classname='c' file='c.py'/>\
            <testsuite name='inner'><testcase name='fails'><failure message='1 &lt; 2'/><error>later</error></testcase>\
            <testcase name='expected'><skipped type='pytest.xfail' message='known'/></testcase></testsuite>\
            <testcase name='flaky'><flakyError/></testcase><testcase name='odd' status='paused'/><error/></testsuite>";
        let cases = read(Path::new("a.xml"), xml).expect("the report is valid");
        assert_eq!(cases.len(), 6);
        assert_eq!(read(Path::new("a.xml"), &write(&cases)).expect("the copy is valid"), cases);
    }
}
