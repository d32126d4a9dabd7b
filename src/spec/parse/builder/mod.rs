//! Collects elements and text into a `Page`, always well nested, whatever order the tags come in.

mod inline;
mod leaves;
mod sections;

use std::{hash::BuildHasher, ops::Range};

use inline::Inline;

use super::origin::Origins;
use crate::{
    finding::{Code, Finding},
    limits,
    source::Place,
    spec::{
        marks::{Element, Extra, Mark},
        page::{Page, Section},
        slug::Slugs,
        syntax::{Flavor, Syntax},
    },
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
            page: Page {
                syntax,
                text: buffer(),
                normal: buffer(),
                sections: vec![Section::default()],
                ..Page::default()
            },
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

    /// For a mark to carry.
    pub(super) fn extra(&mut self, text: &str) -> Extra {
        self.page.extras.add(text)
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
        self.page.marks.extend(element.map(|element| (self.page.text.len() as u32, Mark::Open(element))));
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
            if let Some(Element::Footnote(number)) = block.element {
                self.page.footnotes.insert(number, block.first_leaf..self.page.leaves.len() as u32);
            }
            if let Some(element) = block.element {
                self.mark(Mark::Close);
                self.previous = None;
                self.opens_bullet &= element != Element::Item;
            }
        }
    }

    /// Before a `<dt>`. HTML has no element round some terms and their descriptions, which are read together.
    pub(super) fn start_term(&mut self) {
        self.end_leaf();
        let (list, entry) = (Owner::html("dl"), Owner::html("dl entry"));
        let Some(around) = self.blocks.iter().rfind(|block| [list, entry].contains(&block.owner)) else { return };
        if around.owner == entry {
            if self.page.leaves.last().is_some_and(|last| last.is_label) {
                return;
            }
            self.close(entry);
        }
        self.open(Some(Element::Definition), entry);
    }

    pub(super) fn block_mark(&mut self, mark: Mark) {
        self.end_leaf();
        self.mark(mark);
    }

    pub(super) fn anchor(&mut self, id: String) {
        if !id.is_empty() && !self.page.anchors.contains_key(&id) {
            let mark = Mark::Id(self.extra(&id));
            self.mark(mark);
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
}
