//! Collects elements and text into a `Page`, always well nested, whatever order the tags come in.

mod sections;

use std::{hash::BuildHasher, ops::Range};

use super::origin::{Origins, origin_of};
use crate::{
    finding::{Code, Finding},
    limits,
    source::Place,
    spec::{
        mount::Flavor,
        page::{self, Element, Kind, Mark, Page, Sentence},
        slug::{self, Slugs},
    },
    text::{sentences, words},
};

/// Who opened an element. A stray HTML end tag cannot close what Markdown opened.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Markdown,
    Html(u64),
}

impl Owner {
    pub(super) fn html(name: &str) -> Self {
        Self::Html(rustc_hash::FxBuildHasher.hash_one(name))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Inline {
    Plain,
    Code,
    /// Text that is struck out binds nobody, so it is left out.
    Struck,
}

struct Block {
    owner: Owner,
    /// None for a wrapper that leaves no mark.
    element: Option<Element>,
    /// For a list or a table, and everything in it.
    lead_in: Option<u32>,
    first_leaf: u32,
    /// For a list, a table or a code block, the leaf directly before it.
    follows: Option<u32>,
}

/// The block of text that is being written.
struct Leaf {
    element: Element,
    start: usize,
    /// Where its `Open` stands among the marks.
    mark: usize,
}

#[derive(Default)]
struct Table {
    headers: Vec<Option<u32>>,
    row_start: u32,
    column: usize,
    /// The first leaf of the row that heads it.
    head: Option<u32>,
}

pub(super) struct Builder<'a> {
    /// Where what comes next is written in the Markdown.
    pub(super) origin: Range<usize>,
    origins: Origins<'a>,
    page: Page,
    slugs: Slugs,
    blocks: Vec<Block>,
    leaf: Option<Leaf>,
    inlines: Vec<(Owner, Inline)>,
    /// Each piece of the leaf's text, and its origin.
    pieces: Vec<(Range<usize>, Range<usize>)>,
    heading: String,
    section: usize,
    /// Ids that no text has followed yet. A heading that comes next is their scope.
    fresh_ids: Vec<String>,
    /// The last sentence, while nothing has come after its paragraph.
    previous: Option<u32>,
    opens_bullet: bool,
    table: Table,
    failure: Option<Finding>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(flavor: Flavor, source_length: usize, origins: Origins<'a>) -> Self {
        let buffer = || String::with_capacity(source_length);
        Self {
            origin: 0..0,
            origins,
            page: Page { text: buffer(), normal: buffer(), ..Page::default() },
            slugs: Slugs::new(flavor),
            blocks: Vec::new(),
            leaf: None,
            inlines: Vec::new(),
            pieces: Vec::new(),
            heading: String::new(),
            section: 0,
            fresh_ids: Vec::new(),
            previous: None,
            opens_bullet: false,
            table: Table::default(),
            failure: None,
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Gives up on the page, at what comes next.
    pub(super) fn fail(&mut self, code: Code, message: &str) {
        let place = Place::point("", self.origins.span(self.origin.clone()).start);
        self.failure.get_or_insert(Finding::new(code, place, message));
    }

    pub(super) fn finish(mut self) -> Result<Page, Finding> {
        self.close_blocks(0);
        self.end_sections(0);
        let page = &mut self.page;
        page.sections[0].sentences.end = page.sentences.len();
        page.text.shrink_to_fit();
        page.normal.shrink_to_fit();
        page.marks.shrink_to_fit();
        page.sentences.shrink_to_fit();
        self.failure.map_or(Ok(self.page), Err)
    }

    pub(super) fn open(&mut self, element: Option<Element>, owner: Owner) {
        if self.blocks.len() + self.inlines.len() >= limits::PAGE_DEPTH {
            return self
                .fail(Code::OverLimit, &format!("the page is nested past the limit of {} levels", limits::PAGE_DEPTH));
        }
        match element {
            Some(element) if element.is_inline() => self.open_inline(element, owner),
            element => self.open_block(element, owner),
        }
    }

    fn open_inline(&mut self, element: Element, owner: Owner) {
        self.ensure_leaf();
        let role = match element {
            Element::Code => Inline::Code,
            Element::Strike => Inline::Struck,
            _ => Inline::Plain,
        };
        if role == Inline::Code && !self.is_within(Inline::Code) && !self.is_in_code_block() {
            self.page.code.push(self.page.text.len() as u32..self.page.text.len() as u32);
        }
        self.inlines.push((owner, role));
        let is_superscript = element == Element::Superscript;
        self.mark(Mark::Open(element));
        self.page.text.extend(is_superscript.then_some('^'));
    }

    fn open_block(&mut self, mut element: Option<Element>, owner: Owner) {
        self.end_leaf();
        // HTML lets these end tags be left out.
        let optional_end = ["p", "li", "td", "th", "tr", "dt", "dd"].iter().any(|name| owner == Owner::html(name));
        if optional_end && self.blocks.last().is_some_and(|block| block.owner == owner) {
            self.close(owner);
        }
        let mut lead_in = self.blocks.last().and_then(|block| block.lead_in);
        match &element {
            Some(Element::List { .. }) => lead_in = self.previous.or(lead_in),
            Some(Element::Table) => (lead_in, self.table) = (self.previous.or(lead_in), Table::default()),
            Some(Element::Row) => (self.table.row_start, self.table.column) = (self.page.sentences.len() as u32, 0),
            Some(Element::Cell { .. }) => self.table.column += 1,
            Some(Element::Item) => self.opens_bullet = true,
            _ => {}
        }
        let is_sequel = matches!(element, Some(Element::List { .. } | Element::Table | Element::CodeBlock));
        let follows = self.previous.filter(|_| is_sequel).map(|at| self.page.sentences[at as usize].leaf);
        if element.is_some() {
            self.previous = None;
        }
        if let Some(leaf) = element.take_if(|element| element.is_leaf()) {
            self.start_leaf(leaf);
        }
        self.page.marks.extend(element.clone().map(|element| (self.page.text.len() as u32, Mark::Open(element))));
        self.blocks.push(Block { owner, element, lead_in, first_leaf: self.page.leaves.len() as u32, follows });
    }

    pub(super) fn close(&mut self, owner: Owner) {
        let innermost = self.blocks.iter().rposition(|block| block.owner == owner || block.owner == Owner::Markdown);
        if let Some(depth) = innermost.filter(|&depth| self.blocks[depth].owner == owner) {
            self.close_blocks(depth);
        }
    }

    fn close_blocks(&mut self, depth: usize) {
        self.end_leaf();
        while self.blocks.len() > depth
            && let Some(block) = self.blocks.pop()
        {
            if let Some(before) = block.follows {
                self.page.leaves[before as usize].sequel_end = self.page.leaves.len() as u32;
            }
            if let Some(Element::List { .. } | Element::Table) = block.element {
                let end = self.page.leaves.len() as u32;
                self.page.leaves.get_mut(block.first_leaf as usize).into_iter().for_each(|it| it.structure_end = end);
            }
            if let Some(element) = block.element {
                self.mark(Mark::Close);
                self.previous = None;
                self.opens_bullet &= element != Element::Item;
            }
        }
    }

    pub(super) fn close_inline(&mut self, owner: Owner) {
        let innermost = self.inlines.iter().rposition(|&(by, _)| by == owner || by == Owner::Markdown);
        if let Some(depth) = innermost.filter(|&depth| self.inlines[depth].0 == owner) {
            self.close_inlines(depth);
        }
    }

    fn close_inlines(&mut self, depth: usize) {
        for _ in depth..self.inlines.len() {
            self.mark(Mark::Close);
        }
        self.inlines.truncate(depth);
    }

    pub(super) fn text(&mut self, text: &str) {
        if (self.leaf.is_none() && text.trim().is_empty()) || self.is_within(Inline::Struck) {
            return;
        }
        self.ensure_leaf();
        self.pieces.push((self.page.text.len()..self.page.text.len() + text.len(), self.origin.clone()));
        self.page.text.push_str(text);
        if self.is_within(Inline::Code) && !self.is_in_code_block() {
            self.page.code.last_mut().into_iter().for_each(|span| span.end = self.page.text.len() as u32);
        }
        if let Some(Leaf { element: Element::Heading(_), .. }) = self.leaf {
            if self.is_within(Inline::Code) {
                self.heading.push_str(text);
            } else {
                slug::append_curled(text, &mut self.heading);
            }
        }
    }

    /// Text with entities, in which white space counts only inside a code block.
    pub(super) fn html_text(&mut self, html: &str) {
        if self.is_in_code_block() {
            return self.text(&htmlize::unescape(html));
        }
        let mut start = self.origin.start;
        for (index, word) in html.split(|gap: char| gap.is_ascii_whitespace()).enumerate() {
            self.origin = start..start + word.len();
            start = self.origin.end + 1;
            if index > 0 {
                self.space();
            }
            self.text(&htmlize::unescape(word));
        }
    }

    /// A whole inline element at once.
    pub(super) fn label(&mut self, element: Element, text: &str) {
        self.open(Some(element), Owner::Markdown);
        self.text(text);
        self.close_inline(Owner::Markdown);
    }

    pub(super) fn space(&mut self) {
        if !self.page.text.ends_with([' ', '\n']) {
            self.text(" ");
        }
    }

    pub(super) fn line_break(&mut self) {
        if self.is_in_code_block() {
            self.text("\n");
        } else if self.leaf.is_some() {
            self.space();
            self.mark(Mark::Break);
        }
    }

    pub(super) fn block_mark(&mut self, mark: Mark) {
        self.end_leaf();
        self.mark(mark);
    }

    pub(super) fn anchor(&mut self, id: String) {
        if !id.is_empty() && !self.page.anchors.contains_key(&id) {
            self.mark(Mark::Id(id.as_str().into()));
            self.page.anchors.insert(id.clone(), self.section);
            let text_precedes = self.leaf.as_ref().is_some_and(|leaf| leaf.start < self.page.text.len());
            if !text_precedes || matches!(self.leaf, Some(Leaf { element: Element::Heading(_), .. })) {
                self.fresh_ids.push(id);
            }
        }
    }

    fn is_within(&self, wanted: Inline) -> bool {
        self.inlines.iter().any(|&(_, inline)| inline == wanted)
    }

    fn is_in_code_block(&self) -> bool {
        matches!(self.leaf, Some(Leaf { element: Element::CodeBlock, .. }))
    }

    fn mark(&mut self, mark: Mark) {
        self.page.marks.push((self.page.text.len() as u32, mark));
    }

    fn ensure_leaf(&mut self) {
        if self.leaf.is_none() {
            self.start_leaf(Element::Paragraph);
        }
    }

    fn start_leaf(&mut self, element: Element) {
        self.leaf = Some(Leaf { element: element.clone(), start: self.page.text.len(), mark: self.page.marks.len() });
        self.mark(Mark::Open(element));
        self.pieces.clear();
        self.heading.clear();
    }

    pub(super) fn end_leaf(&mut self) {
        self.close_inlines(0);
        let Some(leaf) = self.leaf.take() else { return };
        let kind = match leaf.element {
            Element::Heading(level) => {
                self.start_section(&leaf, level);
                Kind::Heading
            }
            Element::CodeBlock => Kind::Code,
            _ => self.cell().unwrap_or(Kind::Prose),
        };
        let text = &self.page.text[leaf.start..];
        let first = self.page.sentences.len();
        if kind == Kind::Prose {
            for span in sentences::split(text).collect::<Vec<_>>() {
                self.add_sentence(leaf.start + span.start..leaf.start + span.end, kind);
            }
        } else {
            let start = self.page.text.len() - text.trim_start().len();
            self.add_sentence(start..start + text.trim().len(), kind);
        }
        if self.page.sentences.len() > first {
            self.fresh_ids.clear();
            self.previous = (kind == Kind::Prose).then(|| self.page.sentences.len() as u32 - 1);
        }
        self.add_leaf(&leaf, kind);
        self.mark(Mark::Close);
        self.page.text.push('\n');
    }

    fn add_leaf(&mut self, leaf: &Leaf, kind: Kind) {
        let (leaves, is_code) = (&mut self.page.leaves, kind == Kind::Code);
        let own = leaves.len() as u32;
        let around = self.blocks.iter().rfind(|block| matches!(block.element, Some(Element::Item | Element::Row)));
        let unit = around.filter(|_| !is_code).map_or(own, |block| block.first_leaf);
        let (column, head) = match kind {
            Kind::Cell { is_header: true, .. } => {
                (self.table.column as u32, Some(*self.table.head.get_or_insert(unit)))
            }
            Kind::Cell { .. } => (self.table.column as u32, self.table.head),
            _ => (0, None),
        };
        leaves.push(page::Leaf {
            text: leaf.start as u32..self.page.text.len() as u32,
            unit,
            column,
            head,
            structure_end: if is_code { own + 1 } else { 0 },
            is_code,
            is_label: matches!(leaf.element, Element::Term | Element::Summary),
            is_aside: self.blocks.iter().any(|it| matches!(it.element, Some(Element::Quote | Element::Callout(_)))),
            ..page::Leaf::default()
        });
        leaves[unit as usize].unit_end = own + 1;
    }

    fn cell(&mut self) -> Option<Kind> {
        let Some(&Element::Cell { header: is_header }) =
            self.blocks.iter().rev().find_map(|block| block.element.as_ref())
        else {
            return None;
        };
        let table = &mut self.table;
        if is_header {
            table.headers.resize(table.headers.len().max(table.column + 1), None);
            table.headers[table.column] = Some(self.page.sentences.len() as u32);
        }
        let is_earlier = |&at: &u32| at < table.row_start;
        let header = table.headers.get(table.column).copied().flatten().filter(is_earlier);
        Some(Kind::Cell { row_start: table.row_start, header, is_header })
    }

    fn add_sentence(&mut self, span: Range<usize>, mut kind: Kind) {
        let page = &mut self.page;
        let first_word = page.normal.len();
        words::append_normal(&page.text[span.clone()], &mut page.normal);
        if page.normal.len() == first_word {
            return;
        }
        let lead_in = self.blocks.last().and_then(|block| block.lead_in);
        if std::mem::take(&mut self.opens_bullet) && kind == Kind::Prose {
            kind = Kind::Bullet;
            if let Some(lead_in) = lead_in {
                page.sentences[lead_in as usize].last_bullet = page.sentences.len() as u32;
            }
        }
        let written = self.origins.span(origin_of(&self.pieces, &span));
        page.sentences.push(Sentence {
            text: span.start as u32..span.end as u32,
            words: first_word as u32..page.normal.len() as u32,
            section: self.section as u32,
            leaf: page.leaves.len() as u32,
            lead_in,
            last_bullet: 0,
            span: written,
            kind,
            inherits: None,
            level: None,
        });
    }
}
