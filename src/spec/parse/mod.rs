//! A file's text → `Page`, which `builder` puts together.
//!
//! `mdx` and `mkdocs` make their dialects CommonMark, which `markdown` and `html` read. `rfc` reads plain text.

mod builder;
mod components;
mod html;
mod markdown;
mod mdx;
mod mkdocs;
mod origin;
mod rfc;

use builder::Builder;
use origin::Origins;

use super::{
    normative,
    page::Page,
    statements,
    syntax::{Flavor, Syntax},
};
use crate::finding::Finding;

/// An error names no file.
pub(super) fn page(source: &str, syntax: Syntax) -> Result<Page, Finding> {
    let mut page = if syntax == Syntax::Rfc { rfc::page(source)? } else { markdown_page(source, syntax)? };
    page.lines = (memchr::memchr_iter(b'\n', source.as_bytes()).count() + usize::from(!source.ends_with('\n'))) as u32;
    page.is_history = page.title.as_deref().is_some_and(normative::names_history);
    statements::mark(&mut page);
    page.mark_announcers();
    Ok(page)
}

fn markdown_page(source: &str, syntax: Syntax) -> Result<Page, Finding> {
    let prepared = mdx::prepare(source, matches!(syntax, Syntax::Mdx(_)))?;
    let converted = match syntax.flavor() {
        Flavor::MkDocs(site) => Some(mkdocs::convert(&prepared.markdown, site)),
        _ => None,
    };
    let seams: Vec<_> = converted.iter().map(|converted| &converted.seams).chain([&prepared.seams]).collect();
    let mut builder = Builder::new(syntax, source.len(), Origins::new(source, &seams));
    match &converted {
        Some(converted) => {
            converted.ids.iter().for_each(|id| builder.slugs.reserve(id.clone()));
            markdown::read(&converted.markdown, syntax, &converted.blocks, &mut builder);
        }
        None => markdown::read(&prepared.markdown, syntax, &[], &mut builder),
    }
    let mut page = builder.finish()?;
    let first_heading = page.sections.get(1).filter(|section| section.level == 1).map(|section| section.title.clone());
    page.title = prepared.title.or(first_heading);
    Ok(page)
}

#[cfg(test)]
impl Page {
    pub(crate) fn of(mdx: &str) -> Self {
        page(mdx, Syntax::Mdx(Flavor::Mintlify)).unwrap()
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
