//! Collects elements and text into a `Page`, always well nested, whatever order the tags come in.

mod inline;
mod sections;

use std::{hash::BuildHasher, ops::Range};

use inline::Inline;

use super::origin::{Origins, origin_of};
use crate::{
    finding::{Code, Finding},
    limits,
    source::Place,
    spec::{
        page::{self, Element, Kind, Mark, Page, Sentence},
        slug::Slugs,
        syntax::{Flavor, Syntax},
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

struct Block {
    owner: Owner,
    /// None for a wrapper that leaves no mark.
    element: Option<Element>,
    /// For a list or a table, and everything in it.
    lead_in: Option<u32>,
    first_leaf: u32,
    /// For a list, a table or a code block, the leaf directly before it.
    follows: Option<u32>,
    is_struck: bool,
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
    pub(super) origins: Origins<'a>,
    page: Page,
    pub(super) slugs: Slugs,
    blocks: Vec<Block>,
    leaf: Option<Leaf>,
    inlines: Vec<(Owner, Inline)>,
    /// Each piece of the leaf's text, and its origin.
    pieces: Vec<(Range<usize>, Range<usize>)>,
    /// The text that the open heading's id is made from.
    heading: String,
    /// The id of the open heading, where the format itself gives one.
    pub(super) heading_id: Option<String>,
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
    pub(super) fn new(syntax: Syntax, source_length: usize, origins: Origins<'a>) -> Self {
        let buffer = || String::with_capacity(source_length);
        Self {
            origin: 0..0,
            origins,
            page: Page { syntax, text: buffer(), normal: buffer(), ..Page::default() },
            slugs: Slugs::new(syntax.flavor()),
            blocks: Vec::new(),
            leaf: None,
            inlines: Vec::new(),
            pieces: Vec::new(),
            heading: String::new(),
            heading_id: None,
            section: 0,
            fresh_ids: Vec::new(),
            previous: None,
            opens_bullet: false,
            table: Table::default(),
            failure: None,
        }
    }

    pub(super) fn flavor(&self) -> Flavor {
        self.page.syntax.flavor()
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
        page.leaves.shrink_to_fit();
        page.code.shrink_to_fit();
        page.sections.shrink_to_fit();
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

    fn open_block(&mut self, mut element: Option<Element>, owner: Owner) {
        self.end_leaf();
        // HTML lets these end tags be left out.
        let optional_end = ["p", "li", "td", "th", "tr", "dt", "dd"].iter().any(|name| owner == Owner::html(name));
        if optional_end && self.blocks.last().is_some_and(|block| block.owner == owner) {
            self.close(owner);
        }
        let mut lead_in = self.blocks.last().and_then(|block| block.lead_in);
        match &element {
            Some(Element::List { .. } | Element::Inset) => lead_in = self.previous.or(lead_in),
            Some(Element::Table) => (lead_in, self.table) = (self.previous.or(lead_in), Table::default()),
            Some(Element::Row) => (self.table.row_start, self.table.column) = (self.page.sentences.len() as u32, 0),
            Some(Element::Cell { .. }) => self.table.column += 1,
            Some(Element::Item) => self.opens_bullet = true,
            _ => {}
        }
        let is_sequel =
            matches!(element, Some(Element::List { .. } | Element::Table | Element::CodeBlock | Element::Inset));
        let follows = self.previous.filter(|_| is_sequel).map(|at| self.page.sentences[at as usize].leaf);
        if element.is_some() {
            self.previous = None;
        }
        if let Some(leaf) = element.take_if(|element| element.is_leaf()) {
            self.start_leaf(leaf);
        }
        self.page.marks.extend(element.clone().map(|element| (self.page.text.len() as u32, Mark::Open(element))));
        let is_struck = element == Some(Element::Deletion) || self.blocks.last().is_some_and(|block| block.is_struck);
        let first_leaf = self.page.leaves.len() as u32;
        self.blocks.push(Block { owner, element, lead_in, first_leaf, follows, is_struck });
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

    /// Another name for the section that is being written.
    pub(super) fn alias(&mut self, name: String) {
        self.page.aliases.entry(name).or_insert(self.section);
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
            let mut from = leaf.start;
            while let Some(span) = sentences::next(&self.page.text, from) {
                from = span.end;
                self.add_sentence(span, kind);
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
        let is_unit =
            |block: &&Block| matches!(block.element, Some(Element::Item | Element::Row | Element::Definition));
        let around = self.blocks.iter().rfind(is_unit);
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
