//! The small pieces of HTML that are made in Rust. All text goes through `escape`.

use std::{borrow::Cow, fmt::Write};

use minijinja::Value;

use crate::{
    report::command::Flags,
    text::{
        keyword::{self, Keyword},
        words,
    },
    trace::coverage::{State, StateCounts},
};

/// Safe between tags and in a double-quoted attribute.
pub(super) fn escape(text: &str, html: &mut String) {
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(html, text);
}

/// `<a href="HREF">TEXT</a>`
pub(super) fn link(href: &str, text: &str, html: &mut String) {
    link_from("", href, text, html);
}

/// The same from a page in a folder, to a path from the site's root.
pub(super) fn link_up(path: &str, text: &str, html: &mut String) {
    link_from("../", path, text, html);
}

fn link_from(root: &str, href: &str, text: &str, html: &mut String) {
    html.extend(["<a href=\"", root]);
    escape(href, html);
    html.push_str("\">");
    escape(text, html);
    html.push_str("</a>");
}

/// Text with its code and its keywords set off. Its commands get the flags.
pub(super) fn sentence(text: &str, flags: &Flags) -> String {
    let mut html = String::with_capacity(text.len() + 32);
    let parts = 1 + memchr::memchr_iter(b'`', text.as_bytes()).count();
    for (at, part) in text.trim().split('`').enumerate() {
        if at % 2 == 1 && at + 1 < parts {
            html.push_str("<code>");
            escape(&flags.complete(part), &mut html);
            html.push_str("</code>");
        } else {
            html.extend((at % 2 == 1).then_some('`'));
            with_keywords(&without_bold(part), &mut html);
        }
    }
    html
}

pub(super) fn without_bold(text: &str) -> Cow<'_, str> {
    if text.contains('*') { text.replace("**", "").into() } else { text.into() }
}

fn with_keywords(text: &str, html: &mut String) {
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

/// A stacked bar. Each part is a CSS class, which is also its label, and a count.
pub(super) fn bar(parts: impl IntoIterator<Item = (&'static str, usize)>) -> Value {
    let parts: Vec<_> = parts.into_iter().filter(|(_, count)| *count > 0).collect();
    let total: usize = parts.iter().map(|(_, count)| count).sum();
    if total == 0 {
        return Value::from("");
    }
    let label = parts.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", ");
    let mut svg = format!(
        r#"<svg class="bar" viewBox="0 0 {total} 1" preserveAspectRatio="none" role="img"><title>{label}</title>"#
    );
    let mut start = 0;
    for (name, count) in parts {
        let _ = write!(svg, r#"<rect class="{}" x="{start}" width="{count}" height="1"/>"#, name.replace(' ', "-"));
        start += count;
    }
    Value::from_safe_string(svg + "</svg>")
}

pub(super) fn state_bar(counts: &StateCounts) -> Value {
    bar(State::OF_ROWS.map(|state| (state.name(), counts.of(state))))
}
