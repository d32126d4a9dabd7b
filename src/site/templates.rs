//! The built-in templates, and a user's in their place.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use minijinja::{AutoEscape, Environment, Value, context, syntax::SyntaxConfig};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;

use super::{Content, html};
use crate::{
    error::{Error, Result},
    finding::{Code, Finding},
    io::paths,
    report::command::Flags,
    source::Place,
    text,
};

macro_rules! built_in {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../templates/", $name)))),*] };
}

const BUILT_IN: [(&str, &str); 17] = built_in![
    "layout.html",
    "macros.html",
    "rows.html",
    "tables.html",
    "overview.html",
    "subject.html",
    "matrix.html",
    "implementation.html",
    "implementations.html",
    "undeclared.html",
    "subjects.html",
    "list.html",
    "spec.html",
    "spec-index.html",
    "drift.html",
    "search.html",
    "badge.svg"
];

/// What the user has set about how the site looks.
#[derive(Default)]
pub(crate) struct Look {
    pub(crate) title: Option<String>,
    pub(crate) notice: Option<String>,
    /// Files to publish as they are, by their paths in the site.
    pub(crate) assets: BTreeMap<String, Vec<u8>>,
    /// Whether the stylesheet asks other sites for something.
    pub(crate) is_partly_remote: bool,
    /// By name.
    pub(crate) templates: Arc<FxHashMap<String, String>>,
    pub(crate) templates_folder: PathBuf,
}

pub(crate) fn is_template(name: &str) -> bool {
    BUILT_IN.iter().any(|(known, _)| *known == name)
}

pub(super) fn environment(content: &Content) -> Result<Environment<'static>> {
    let look = content.look;
    let own = Arc::clone(&look.templates);
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    environment.set_syntax(syntax.map_err(|error| explain(&error, look))?);
    environment.set_loader(move |name| {
        // `default/layout.html` is always the built-in one, so that a user's template can extend it.
        let built_in = || {
            BUILT_IN
                .iter()
                .find(|(known, _)| *known == name.trim_start_matches("default/"))
                .map(|(_, text)| (*text).to_owned())
        };
        Ok(own.get(name).cloned().or_else(built_in))
    });
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    // The default also escapes each slash, which bloats every link.
    environment.set_formatter(|out, state, value| match value.as_str().filter(|_| !value.is_safe()) {
        Some(text) => Ok(pulldown_cmark_escape::escape_html(pulldown_cmark_escape::FmtWriter(out), text)?),
        None if value.is_none() => Ok(()),
        None => minijinja::escape_formatter(out, state, value),
    });
    environment.add_filter("sentence", |text: &str| Value::from_safe_string(html::sentence(text, &Flags::default())));
    let (flags, same) = (content.flags.clone(), content.flags.clone());
    environment.add_filter("advice", move |text: &str| Value::from_safe_string(html::sentence(text, &flags)));
    environment.add_filter("command", move |text: &str| same.complete(text));
    environment.add_filter("bare", |text: &str| html::without_bold(&text.replace('`', "")).into_owned());
    environment.add_filter("urlencode", |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string());
    environment.add_filter("counted", |number: usize, noun: &str| text::count(number, noun));
    environment.add_test("web_url", |text: &str| crate::spec::is_web_url(text));
    let trace = content.trace;
    let site = context! {
        title => look.title.as_deref().unwrap_or("Requirement coverage"),
        notice => look.notice.as_deref(),
        proposal => &trace.conventions().proposal,
        final_status => &trace.conventions().final_status,
        noun => trace.noun(),
        has_stylesheet => look.assets.contains_key(super::OWN_STYLESHEET),
        is_partly_remote => look.is_partly_remote,
        has_proposals => trace.has_proposals(),
        has_citations => trace.has_citations(),
        only_cites => trace.only_cites(),
        has_spec => !trace.spec.is_empty(),
    };
    environment.add_global("site", site);
    Ok(environment)
}

pub(super) fn explain(error: &minijinja::Error, look: &Look) -> Error {
    // The innermost error is the one in the template that is at fault.
    let causes = std::iter::successors(Some(error), |&error| std::error::Error::source(error)?.downcast_ref());
    let error = causes.last().unwrap_or(error);
    let path = look.templates_folder.join(error.name().unwrap_or_default());
    let message =
        format!("the template failed: {}", error.detail().map_or_else(|| error.kind().to_string(), str::to_owned));
    Finding::new(Code::InvalidConfig, Place::at(paths::display(&path), error.line().unwrap_or(1), 1), message).into()
}

/// A page that needs no build, for when there is none.
pub(crate) fn message_page(title: &str, text: &str) -> String {
    let mut escaped = String::new();
    html::escape(text, &mut escaped);
    include_str!("../../templates/message.html").replace("{{ title }}", title).replacen("{{ text }}", &escaped, 1)
}

/// Text to put at the top of a page's `main`.
pub(crate) fn notice(title: &str, text: &str) -> String {
    let mut html = format!("<details class=\"notice warn\" open><summary>{title}</summary><pre>");
    html::escape(text, &mut html);
    html + "</pre></details>"
}
