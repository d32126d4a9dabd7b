//! Splits a long `Document` into pages.

use super::{Bullet, Document, DocumentBlock, Line};

/// One page of a document, with the number of lines on it.
#[derive(Default)]
pub(crate) struct DocumentPage {
    pub(crate) document: Document,
    pub(crate) lines: usize,
}

impl Document {
    /// Splits the document into pages of about `max_lines` lines. A list or table that continues on another page has its
    /// heading there again, and so has a list item whose details continue.
    pub(crate) fn into_pages(self, max_lines: usize) -> Vec<DocumentPage> {
        let mut pages =
            PageWriter { pages: vec![DocumentPage::default()], max_lines, heading: None, has_heading: true };
        for block in self.0 {
            match block {
                DocumentBlock::Heading(line) => (pages.heading, pages.has_heading) = (Some(line), false),
                DocumentBlock::List(bullets) => pages.add_bullets(bullets, DocumentBlock::List),
                DocumentBlock::Folded(heading, bullets) => {
                    pages.heading = None;
                    pages.add_bullets(bullets, |part| DocumentBlock::Folded(heading.clone(), part));
                }
                DocumentBlock::Table(rows) => {
                    for part in rows[1..].chunks(max_lines) {
                        pages.make_room(part.len()).push(DocumentBlock::Table([&rows[..1], part].concat()));
                    }
                }
                DocumentBlock::Title(_) | DocumentBlock::Paragraph(_) => pages.make_room(1).push(block),
            }
        }
        pages.pages
    }
}

struct PageWriter {
    pages: Vec<DocumentPage>,
    max_lines: usize,
    /// The heading that the next blocks belong under.
    heading: Option<Line>,
    /// Whether `heading` has been written on the page that is being filled.
    has_heading: bool,
}

impl PageWriter {
    /// Returns the blocks of the page that gets the next lines, which is a new page if the last one is too full.
    fn make_room(&mut self, lines: usize) -> &mut Vec<DocumentBlock> {
        if self.pages.last().is_some_and(|page| page.lines > 0 && page.lines + lines > self.max_lines) {
            self.pages.push(DocumentPage::default());
            self.has_heading = false;
        }
        let last = self.pages.len() - 1;
        let page = &mut self.pages[last];
        if !self.has_heading {
            page.document.0.extend(self.heading.clone().map(DocumentBlock::Heading));
            self.has_heading = true;
        }
        page.lines += lines;
        &mut page.document.0
    }

    fn add_bullets(&mut self, bullets: Vec<Bullet>, as_block: impl Fn(Vec<Bullet>) -> DocumentBlock) {
        // The number of pages that there were when the list was last started.
        let mut started_at = 0;
        for Bullet { line, details } in bullets {
            let parts = if details.is_empty() { vec![&details[..]] } else { details.chunks(self.max_lines).collect() };
            for part in parts {
                let bullet = Bullet { line: line.clone(), details: part.to_vec() };
                self.make_room(1 + part.len());
                let count = self.pages.len();
                let blocks = &mut self.pages[count - 1].document.0;
                match blocks.last_mut() {
                    Some(DocumentBlock::List(list) | DocumentBlock::Folded(_, list)) if started_at == count => {
                        list.push(bullet)
                    }
                    _ => blocks.push(as_block(vec![bullet])),
                }
                started_at = count;
            }
        }
    }
}
