//! The parsers that the formats share. Each one feeds elements and text to `builder`, which assembles a `Page`.
//!
//! `mdx` and `mkdocs` convert their dialects to CommonMark, which `markdown` reads. `html` reads whole pages
//! and the tags within Markdown, and `rfc` reads plain text.

mod builder;
mod components;
pub(super) mod html;
mod markdown;
mod mdx;
mod mkdocs;
mod origin;
pub(super) mod rfc;

use builder::Builder;
pub(super) use mkdocs::PythonExtensions;
use origin::SourceMap;

use super::{format, page::Page, slug::Slugs};
use crate::finding::Finding;

/// The ways in which site generators differ when they turn Markdown into a page.
pub(super) struct Dialect<'a> {
    /// Makes an id from a heading's text and level. An empty id means that the heading has none.
    pub(super) heading_id: &'a dyn Fn(&mut Slugs, &str, u8) -> String,
    /// Whether `{#id}` after a heading sets its id.
    pub(super) takes_custom_ids: bool,
    /// Whether a heading that is written in HTML gets a generated id too.
    pub(super) names_html_headings: bool,
    /// Whether Mintlify's components get ids, and the words after a code fence are the block's title.
    pub(super) has_components: bool,
    /// Whether a sentence goes on after a link's section number, as in "see 4. Frames for more".
    pub(super) numbers_its_links: bool,
    /// Whether a generator has put numbers such as "Table 3:" into the captions.
    pub(super) numbers_its_captions: bool,
    /// This is set when the source is Python-Markdown, and not CommonMark.
    pub(super) python_extensions: Option<PythonExtensions>,
}

impl Default for Dialect<'_> {
    fn default() -> Self {
        Self {
            heading_id: &|_, _, _| String::new(),
            takes_custom_ids: true,
            names_html_headings: true,
            has_components: false,
            numbers_its_links: false,
            numbers_its_captions: false,
            python_extensions: None,
        }
    }
}

/// Parses Markdown, or MDX if `path` ends in `.mdx`. The error names no file.
pub(super) fn markdown(path: &str, source: &str, dialect: Dialect) -> Result<Page, Finding> {
    let is_mdx = format::extension(path) == Some("mdx");
    let prepared = mdx::prepare(source, is_mdx)?;
    let converted = dialect.python_extensions.map(|extensions| mkdocs::convert(&prepared.markdown, extensions));
    let offsets: Vec<_> = converted.iter().map(|converted| &converted.offsets).chain([&prepared.offsets]).collect();
    let mut builder = Builder::new(dialect, SourceMap::new(source, &offsets));
    match &converted {
        Some(converted) => {
            converted.ids.iter().for_each(|id| builder.slugs.reserve(id.clone()));
            markdown::read(&converted.markdown, is_mdx, &converted.blocks, &mut builder);
        }
        None => markdown::read(&prepared.markdown, is_mdx, &[], &mut builder),
    }
    let mut page = builder.finish()?;
    let first_heading = page.sections.get(1).filter(|section| section.level == 1).map(|section| section.title.clone());
    page.may_have_flattened_lists = converted.is_some();
    page.front_matter_fault = prepared.front_matter_fault;
    page.title = prepared.title.or(first_heading);
    Ok(page)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sentence_knows_where_it_starts_and_ends() {
        let source = "---\ntitle: A\n---\n<Note>\n    Größe one. It {/* x */}MUST be\n    `two`\n</Note>\n\n\
                      > <p>A &lt; b.  Four\n> five.</p>\n";
        let spans = Page::of(source).sentences.into_iter().map(|sentence| sentence.span);
        let spans: Vec<_> =
            spans.map(|span| (span.start.line, span.start.column, span.end.line, span.end.column)).collect();
        assert_eq!(spans, [(5, 5, 5, 15), (5, 16, 6, 10), (9, 6, 9, 15), (9, 17, 10, 8)]);
    }
}
