//! Normalises the white space of text that is otherwise kept as it is written.

use std::borrow::Cow;

/// Whether there is one plain space between the words, and none around them.
pub(crate) fn is_on_one_line(text: &str) -> bool {
    let has_line_break_or_tab = memchr::memchr3(b'\n', b'\r', b'\t', text.as_bytes()).is_some();
    !has_line_break_or_tab && !text.contains('\x0c') && !text.contains("  ") && text.trim_ascii().len() == text.len()
}

/// Collapses each run of ASCII white space to one space, and trims the ends.
pub(crate) fn on_one_line<'a>(text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let text = text.into();
    if is_on_one_line(&text) { text } else { text.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into() }
}

/// Collapses each run of any white space, including no-break spaces, to one space, and trims the ends.
pub(crate) fn with_single_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
