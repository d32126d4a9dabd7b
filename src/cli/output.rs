//! Writes the commands' output. Data goes to stdout (`print*`), and messages go to stderr (`say*`). Colour is removed
//! when the stream is not a terminal.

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

/// The most warnings that a command other than `check` prints. More would push its own output off the screen.
const MAX_WARNINGS: usize = 10;

/// Writes text to stdout. A closed pipe, as with `| head`, is not an error.
pub(super) fn print(text: &str) -> Result<()> {
    match write(anstream::stdout(), std::io::stdout().lock(), text) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::CannotRun(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes text to stderr.
pub(super) fn say(text: &str) {
    // If stderr is closed, there is nowhere to report the error.
    let _ = write(anstream::stderr(), std::io::stderr().lock(), text);
}

/// Writes text with or without its colour codes, as the stream requires. The codes are removed here in one pass,
/// because `AutoStream` would make a system call for each piece of text between them.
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
    // Removing colour codes can join text into a GitHub workflow command, so the result is escaped again.
    if memchr::memchr(0x1b, text.as_bytes()).is_some() {
        escape::for_log(&anstream::adapter::strip_str(text).to_string()).into()
    } else {
        text.into()
    }
}

/// Writes one line to stderr. The text is escaped, because it may contain a name or a path from the user's files.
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

/// Formats an error for the terminal, with a source snippet for each problem in the input.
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

/// Returns the errors and warnings of `all`, which must be sorted worst first. Only `check` prints notes.
fn without_notes(all: &[Finding]) -> &[Finding] {
    &all[..all.partition_point(|finding| finding.severity < Severity::Note)]
}

pub(super) fn say_warnings(all: &[Finding]) {
    say(&warnings(all));
}

/// Formats the first few errors and warnings, and counts the rest.
pub(super) fn warnings(all: &[Finding]) -> String {
    let warnings = without_notes(all).len();
    let first = findings::human(&all[..warnings.min(MAX_WARNINGS)]);
    match warnings.saturating_sub(MAX_WARNINGS) {
        0 => first,
        more => format!("{first}… and {more} more; `sep-trace check` lists them\n\n"),
    }
}
