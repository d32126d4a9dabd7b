//! Data goes to stdout, everything else to stderr. Colour is dropped where it is no terminal.

use std::{
    borrow::Cow,
    io::{ErrorKind, Write},
};

use anstyle::AnsiColor;
use serde::Serialize;

use super::Format;
use crate::{
    error::{Error, Result},
    finding::{Finding, Severity},
    report::{self, document::Document, escape, findings},
};

/// More would push a command's own answer off the screen; `check` prints them all.
const MOST_WARNINGS: usize = 10;

/// A reader that has had enough, as `head` does, is no error.
pub(super) fn print(text: &str) -> Result<()> {
    match write(anstream::stdout(), std::io::stdout().lock(), text) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::CannotRun(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn say(text: &str) {
    // With stderr gone, there is nobody left to tell.
    let _ = write(anstream::stderr(), std::io::stderr().lock(), text);
}

/// Colour is stripped from the whole text first, since the stream would make a system call for each piece between codes.
fn write<S: anstream::stream::RawStream + anstream::stream::AsLockedWrite>(
    mut styled: anstream::AutoStream<S>,
    mut plain: impl Write,
    text: &str,
) -> std::io::Result<()> {
    if styled.current_choice() != anstream::ColorChoice::Never {
        return styled.write_all(text.as_bytes()).and_then(|()| styled.flush());
    }
    plain.write_all(without_colour(text).as_bytes()).and_then(|()| plain.flush())
}

pub(super) fn without_colour(text: &str) -> Cow<'_, str> {
    // Stripping can bring the parts of a workflow command together.
    if memchr::memchr(0x1b, text.as_bytes()).is_some() {
        escape::for_log(&anstream::adapter::strip_str(text).to_string()).into()
    } else {
        text.into()
    }
}

/// One line of sep-trace's own, which may hold a name or a path.
pub(super) fn say_line(text: &str) {
    say(&escape::for_log(&(escape::line(text) + "\n")));
}

pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    print(&escape::json_for_log(report::json(value)))
}

pub(super) fn print_as<J: Serialize>(
    format: Format,
    document: impl FnOnce() -> Document,
    json: impl FnOnce() -> J,
) -> Result<()> {
    match format {
        Format::Human => print(&document().terminal()),
        Format::Markdown => print(&document().markdown()),
        Format::Json => print_json(&json()),
    }
}

pub(super) fn describe(error: &Error) -> String {
    let style = AnsiColor::BrightRed.on_default().bold();
    let line = |message: &str| escape::for_log(&format!("{style}error{style:#}: {}\n", escape::line(message)));
    match error {
        Error::Input(found) => {
            let found = without_notes(found);
            findings::human(found) + &line(&format!("the input has {}; nothing was written", findings::tally(found)))
        }
        Error::Refused(message) | Error::CannotRun(message) => line(message),
    }
}

/// Notes are for `check` to print. `all` is sorted worst first.
fn without_notes(all: &[Finding]) -> &[Finding] {
    &all[..all.partition_point(|finding| finding.severity < Severity::Note)]
}

pub(super) fn say_warnings(all: &[Finding]) {
    say(&warnings(all));
}

pub(super) fn warnings(all: &[Finding]) -> String {
    let warnings = without_notes(all).len();
    let first = findings::human(&all[..warnings.min(MOST_WARNINGS)]);
    match warnings.saturating_sub(MOST_WARNINGS) {
        0 => first,
        more => format!("{first}… and {more} more; `sep-trace check` lists them\n\n"),
    }
}
