//! Holds a file's text, and parses it into a page on first use.

use std::sync::{Arc, LazyLock};

use super::{format::Format, normative, page::Page, statements};
use crate::{finding::Finding, text::keyword::KeywordCase};

type Parse = Box<dyn FnOnce() -> Result<Page, Finding> + Send>;

/// A page that is parsed lazily. Its error names no file, so that checkouts with the same text can share it.
pub(crate) struct Content(pub(super) LazyLock<Result<Page, Finding>, Parse>);

impl Content {
    pub(super) fn new(format: Arc<dyn Format>, path: String, text: String, keywords: KeywordCase) -> Self {
        Self(LazyLock::new(Box::new(move || parse(format, &path, &text, keywords))))
    }

    /// Whether the page has a statement, or cannot be parsed.
    pub(super) fn may_have_statement(&self) -> bool {
        self.0.as_ref().map_or(true, |page| page.sentences.iter().any(|sentence| sentence.level.is_some()))
    }
}

/// Parses a page in its format, and then adds what is judged alike in every format, such as its statements.
pub(super) fn parse(format: Arc<dyn Format>, path: &str, text: &str, keywords: KeywordCase) -> Result<Page, Finding> {
    let mut page = format.parse(path, text)?;
    page.format = Some(format);
    page.line_count = text.lines().count().max(1) as u32;
    page.is_history = page.title.as_deref().is_some_and(normative::names_history);
    page.keyword_case = keywords;
    if keywords == KeywordCase::AnyCase {
        page.find_lower_case_keywords();
    }
    statements::mark(&mut page);
    page.mark_announcers();
    page.shrink_to_fit();
    Ok(page)
}

#[cfg(test)]
impl Page {
    pub(crate) fn of(mdx: &str) -> Self {
        parse(Arc::new(super::format::mintlify::Mintlify), "a.mdx", mdx, KeywordCase::UpperCase).unwrap()
    }
}
