//! Builds the small pieces of HTML that do not come from a template. All text from the inputs goes through `escape`.

use std::fmt::Write;

use minijinja::Value;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    report::command::Flags,
    text::{
        keyword::{self, Keyword},
        words,
    },
    trace::coverage::{State, StateCounts, StateLabels},
};

/// Appends `text` to `html`, escaped for use between tags or in a double-quoted attribute.
pub(super) fn escape(text: &str, html: &mut String) {
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(html, text);
}

/// Encodes text for use as a value in a URL's query.
pub(super) fn query_value(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// Appends a link to `html`.
pub(super) fn link(href: &str, text: &str, html: &mut String) {
    html.push_str("<a href=\"");
    escape(href, html);
    html.push_str("\">");
    escape(text, html);
    html.push_str("</a>");
}

/// Appends a link for a page that is one folder below the root of the site. `path` is relative to the root.
pub(super) fn link_from_subfolder(path: &str, text: &str, html: &mut String) {
    link(&format!("../{path}"), text, html);
}

/// Renders a quote or a message as HTML, with `<code>` for text in backticks and `<b>` for keywords such as MUST.
/// Each `sep-trace` command in backticks gets `flags` added.
pub(super) fn sentence(text: &str, flags: &Flags) -> String {
    let mut html = String::new();
    let mut rest = text.trim();
    while let Some((prose, after)) = rest.split_once('`')
        && let Some((code, after)) = after.split_once('`')
    {
        write_with_bold_keywords(&without_bold(prose), &mut html);
        // The script puts a Copy button after each command that changes files.
        html.push_str(if code.starts_with("sep-trace fix") { "<code class=\"copy\">" } else { "<code>" });
        escape(&flags.complete(code), &mut html);
        html.push_str("</code>");
        rest = after;
    }
    write_with_bold_keywords(&without_bold(rest), &mut html);
    html
}

/// Removes Markdown's `**` markers.
pub(super) fn without_bold(text: &str) -> String {
    text.replace("**", "")
}

fn write_with_bold_keywords(text: &str, html: &mut String) {
    if !keyword::is_in(text) {
        return escape(text, html);
    }
    let normal = words::normal(text);
    let keywords =
        words::spans(text).into_iter().zip(words::split(&normal)).filter(|(_, word)| Keyword::parse(word).is_some());
    let mut written = 0;
    for (span, _) in keywords {
        escape(&text[written..span.start], html);
        html.push_str("<b>");
        escape(&text[span.clone()], html);
        html.push_str("</b>");
        written = span.end;
    }
    escape(&text[written..], html);
}

/// Draws a stacked bar as SVG. Each part is a name and a count, and the name is both its CSS class and its label.
pub(super) fn bar(parts: impl IntoIterator<Item = (&'static str, usize)>) -> Value {
    labelled_bar(parts.into_iter().map(|(name, count)| (name, name, count)))
}

/// Draws a stacked bar as SVG. Each part is a CSS class, a label and a count.
pub(super) fn labelled_bar(parts: impl IntoIterator<Item = (&'static str, &'static str, usize)>) -> Value {
    let parts: Vec<_> = parts.into_iter().filter(|(.., count)| *count > 0).collect();
    let total: usize = parts.iter().map(|(.., count)| count).sum();
    if total == 0 {
        return Value::from("");
    }
    let label = parts.iter().map(|(_, label, count)| format!("{count} {label}")).collect::<Vec<_>>().join(", ");
    let mut svg = format!(
        r#"<svg class="bar" viewBox="0 0 {total} 1" preserveAspectRatio="none" role="img"><title>{label}</title>"#
    );
    let mut start = 0;
    for (name, _, count) in parts {
        let _ = write!(svg, r#"<rect class="{}" x="{start}" width="{count}" height="1"/>"#, name.replace(' ', "-"));
        start += count;
    }
    Value::from_safe_string(svg + "</svg>")
}

pub(super) fn statement_bar(labels: StateLabels, counts: &StateCounts) -> Value {
    labelled_bar(labels.order().iter().map(|&state| (state.name(), labels.of(state), counts.of(state))))
}

pub(super) fn state_bar(counts: &StateCounts) -> Value {
    bar(State::OF_ROWS.map(|state| (state.name(), counts.of(state))))
}
