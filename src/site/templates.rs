//! Sets up MiniJinja with the built-in templates, the user's replacements for them, and the filters that they use.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use minijinja::{AutoEscape, Environment, Value, context, syntax::SyntaxConfig};
use rustc_hash::FxHashMap;

use super::{SiteContent, html};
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

/// The name and the text of each built-in template.
pub(crate) const BUILT_IN_TEMPLATES: [(&str, &str); 20] = built_in![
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
    "changes.html",
    "history.html",
    "history.xml",
    "search.html",
    "badge.svg"
];

/// The user's settings for the site's appearance.
#[derive(Default)]
pub(crate) struct SiteTheme {
    pub(crate) title: Option<String>,
    pub(crate) notice: Option<String>,
    /// The files to publish unchanged, keyed by their paths in the site.
    pub(crate) assets: BTreeMap<String, Vec<u8>>,
    /// Whether the user's stylesheet loads anything from another site.
    pub(crate) is_partly_remote: bool,
    /// The text of each of the user's templates, keyed by its name.
    pub(crate) templates: Arc<FxHashMap<String, String>>,
    pub(crate) templates_folder: PathBuf,
}

/// Whether every site may have a file at this path, whatever its theme.
pub(crate) fn writes_asset(path: &str) -> bool {
    path == super::OWN_STYLESHEET || path.starts_with("badges/") || super::ASSETS.iter().any(|(name, _)| *name == path)
}

pub(super) fn environment(content: &SiteContent) -> Result<Environment<'static>> {
    let theme = content.theme;
    let user_templates = Arc::clone(&theme.templates);
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    environment.set_syntax(syntax.map_err(|error| template_error(&error, theme))?);
    environment.set_loader(move |name| {
        // `default/layout.html` is always the built-in one, so that a user's template can extend it.
        let built_in = || {
            BUILT_IN_TEMPLATES
                .iter()
                .find(|(known, _)| *known == name.trim_start_matches("default/"))
                .map(|(_, text)| (*text).to_owned())
        };
        Ok(user_templates.get(name).cloned().or_else(built_in))
    });
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    // MiniJinja's own formatter also escapes each slash, which would make every link longer.
    environment.set_formatter(|out, state, value| match value.as_str() {
        Some(text) if !value.is_safe() => {
            Ok(pulldown_cmark_escape::escape_html(pulldown_cmark_escape::FmtWriter(out), text)?)
        }
        _ if value.is_none() => Ok(()),
        _ => minijinja::escape_formatter(out, state, value),
    });
    environment.add_filter("sentence", |text: &str| Value::from_safe_string(html::sentence(text, &Flags::default())));
    let (flags, command_flags) = (content.flags.clone(), content.flags.clone());
    environment.add_filter("advice", move |text: &str| Value::from_safe_string(html::sentence(text, &flags)));
    environment.add_filter("command", move |text: &str| command_flags.complete(text));
    environment.add_filter("bare", |text: &str| html::without_bold(&text.replace('`', "")));
    environment.add_filter("urlencode", |text: &str| html::query_value(text));
    environment.add_filter("counted", |number: usize, noun: &str| text::count(number, noun));
    environment.add_test("web_url", |text: &str| crate::spec::is_web_url(text));
    let trace = content.trace;
    let labels = trace.state_labels();
    environment.add_filter("state_label", move |name: &str| {
        labels.order().iter().find(|state| state.name() == name).map_or(name, |&state| labels.of(state)).to_owned()
    });
    let site = context! {
        title => theme.title.as_deref().unwrap_or("Requirement coverage"),
        notice => theme.notice.as_deref(),
        proposal => &trace.conventions().proposal,
        final_status => &trace.conventions().final_status,
        noun => trace.noun(),
        has_stylesheet => theme.assets.contains_key(super::OWN_STYLESHEET),
        is_partly_remote => theme.is_partly_remote,
        has_proposals => trace.has_proposals(),
        has_citations => trace.has_citations(),
        has_controls => !trace.controls.is_empty(),
        is_of_citations => trace.is_of_citations(),
        only_cites => trace.only_cites(),
        variables => content.flags.variables.clone(),
        has_sets => !trace.sets.is_empty(),
        has_results => !trace.implementations.is_empty(),
        has_spec => !trace.spec.is_empty(),
    };
    environment.add_global("site", site);
    Ok(environment)
}

/// Turns a MiniJinja error into a finding that points at the line of the user's template.
pub(super) fn template_error(error: &minijinja::Error, theme: &SiteTheme) -> Error {
    // When one template includes another, the innermost error names the one at fault.
    let causes = std::iter::successors(Some(error), |&error| std::error::Error::source(error)?.downcast_ref());
    let error = causes.last().unwrap_or(error);
    let path = theme.templates_folder.join(error.name().unwrap_or_default());
    let message = format!(
        "this template cannot be rendered: {}",
        error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)
    );
    Finding::new(Code::InvalidConfig, Place::at(paths::display(&path), error.line().unwrap_or(1), 1), message).into()
}

/// Renders a self-contained page with a message. `sep-trace serve` shows it when the build fails or a page does not
/// exist.
pub(crate) fn message_page(title: &str, text: &str) -> String {
    let mut escaped = String::new();
    html::escape(text, &mut escaped);
    include_str!("../../templates/message.html").replace("{{ title }}", title).replacen("{{ text }}", &escaped, 1)
}

/// Renders a box with a warning, which `sep-trace serve` inserts at the top of each page.
pub(crate) fn notice(title: &str, text: &str, is_open: bool) -> String {
    let open = if is_open { " open" } else { "" };
    let mut html = format!("<details id=\"_warnings\" class=\"notice warn\"{open}><summary>{title}</summary><pre>");
    html::escape(text, &mut html);
    html + "</pre></details>"
}
