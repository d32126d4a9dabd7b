//! Markdown or MDX → `Page`: `mdx` makes it CommonMark, `markdown` and `html` read it, `builder` keeps the result.

mod builder;
mod html;
mod markdown;
mod mdx;
mod origin;

use super::{mount::Flavor, page::Page, statements};
use crate::finding::Finding;

/// An error names no file.
pub(super) fn page(source: &str, is_mdx: bool, flavor: Flavor) -> Result<Page, Finding> {
    let prepared = mdx::prepare(source, is_mdx)?;
    let mut builder = builder::Builder::new(flavor, source.len(), origin::Origins::new(source, &prepared.seams));
    markdown::read(&prepared.markdown, is_mdx, &mut builder);
    let mut page = builder.finish()?;
    let first_heading = page.sections.get(1).filter(|section| section.level == 1).map(|section| section.title.clone());
    page.title = prepared.title.or(first_heading);
    statements::mark(&mut page);
    page.mark_announcers();
    Ok(page)
}

#[cfg(test)]
impl Page {
    pub(crate) fn of(mdx: &str) -> Self {
        page(mdx, true, Flavor::Mintlify).unwrap()
    }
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
