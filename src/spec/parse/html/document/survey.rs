//! A first look at a whole page, for the facts that change how all of it is read.

use rustc_hash::FxHashSet;

use crate::spec::parse::html::{
    purpose, respec,
    tokens::{Token, tokens},
};

#[derive(Default)]
pub(super) struct Survey {
    /// The text of the page's `<title>`.
    pub(super) title: Option<String>,
    /// Whether the page has a `<main>`, and what is outside it belongs to the site and not to the spec.
    pub(super) is_all_in_main: bool,
    pub(super) is_rfc: bool,
    pub(super) is_mkdocs: bool,
    /// Whether ReSpec has yet to run on the page.
    pub(super) is_respec_source: bool,
    /// The ids in a ReSpec source.
    pub(super) ids: FxHashSet<String>,
}

impl Survey {
    pub(super) fn of(source: &str) -> Self {
        let (mut survey, mut generators, mut previous) = (Self::default(), String::new(), String::new());
        for (token, _) in tokens(source) {
            match token {
                Token::Start(tag) => {
                    if tag.name == "meta" && tag.get("name") == Some("generator") {
                        generators += &tag.get("content").unwrap_or_default().to_lowercase();
                    }
                    survey.is_all_in_main |= purpose::is_main(&tag);
                    survey.is_respec_source |= respec::is_its_script(&tag);
                    survey.ids.extend(tag.get("id").map(str::to_owned));
                    previous = tag.name;
                }
                Token::Text(text) if previous == "title" && survey.title.is_none() => {
                    survey.title = Some(htmlize::unescape(text).split_whitespace().collect::<Vec<_>>().join(" "));
                }
                Token::Text(text) if previous == "script" => survey.is_respec_source |= text.contains("respecConfig"),
                _ => previous.clear(),
            }
        }
        survey.title.take_if(|title| title.is_empty());
        survey.is_rfc = generators.contains("xml2rfc");
        survey.is_mkdocs = generators.contains("mkdocs");
        survey.is_respec_source &= !generators.contains("respec");
        // Bikeshed and ReSpec may have the abstract, the conformance section or the appendices outside `<main>`.
        survey.is_all_in_main &=
            !generators.contains("bikeshed") && !generators.contains("respec") && !survey.is_respec_source;
        if !survey.is_respec_source {
            survey.ids = FxHashSet::default();
        }
        survey
    }

    /// Whether MkDocs or xml2rfc built the page. It must then give the same statements as its Markdown or its text, so
    /// none of its notes and sections is informative.
    pub(super) fn has_readable_source(&self) -> bool {
        self.is_rfc || self.is_mkdocs
    }
}
