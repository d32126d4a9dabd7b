//! Assembles a `Page` from elements and text. The result is well nested, whatever order the tags come in.

mod context;
mod inline;
mod leaves;
mod sections;

use std::{hash::BuildHasher, ops::Range};

use inline::Inline;

use super::{Dialect, origin::SourceMap};
use crate::{
    finding::{Code, Finding},
    limits,
    source::Place,
    spec::{
        marks::{Element, Extra, Mark},
        page::{Force, Page, Section},
        slug::Slugs,
    },
};

/// The syntax that opened an element. A stray HTML end tag cannot close what Markdown opened.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OpenedBy {
    Markdown,
    Html(u64),
}

impl OpenedBy {
    pub(super) fn html(name: &str) -> Self {
        Self::Html(rustc_hash::FxBuildHasher.hash_one(name))
    }
}

struct Block {
    opened_by: OpenedBy,
    /// This is None for a wrapper such as a `<div>`, which the parsed page does not keep.
    element: Option<Element>,
    /// The lead-in of the list or table that the block is or is in.
    lead_in: Option<u32>,
    first_leaf: u32,
    /// The paragraph directly before the block.
    follows: Option<u32>,
    /// Whether the block is a list, a table or a code block.
    is_sequel: bool,
    /// The innermost container that the block is or is in.
    container: Option<u32>,
    is_struck: bool,
}

/// The block of text that is being built.
struct OpenLeaf {
    element: Element,
    start: usize,
    /// The index of the leaf's `Open` among the marks.
    mark: usize,
}

#[derive(Default)]
struct Table {
    headers: Vec<Option<u32>>,
    row_start: u32,
    column: usize,
    /// The first leaf of the header row.
    head: Option<u32>,
    /// The column and the leaf of the latest cells, from left to right.
    cells_above: Vec<(usize, u32)>,
    /// The leaf of each cell that spans rows, with the number of rows that it has left.
    spanning: Vec<(u32, u16)>,
}

#[derive(Default)]
pub(super) struct Builder<'a> {
    pub(super) dialect: Dialect<'a>,
    /// Where the next text or element is written in the Markdown.
    pub(super) origin: Range<usize>,
    pub(super) source_map: SourceMap<'a>,
    page: Page,
    pub(super) slugs: Slugs,
    blocks: Vec<Block>,
    leaf: Option<OpenLeaf>,
    inlines: Vec<(OpenedBy, Inline)>,
    /// For each piece of the open leaf, its range in the page's text and its range in the Markdown.
    pieces: Vec<(Range<usize>, Range<usize>)>,
    /// The offsets in the open leaf at which a link's section number ends, in order.
    link_numbers: Vec<usize>,
    /// The text that the open heading's id is made from.
    pub(super) heading: String,
    /// The id of the open heading, where the format itself gives one.
    pub(super) heading_id: Option<String>,
    /// What the elements around the next leaf say about whether it is normative.
    pub(super) force: Option<Force>,
    section: usize,
    /// The level and the leaf of each heading above the current position, outermost first.
    headings: Vec<(u8, u32)>,
    /// Ids that no text has followed yet. If a heading comes next, they lead to its section.
    fresh_ids: Vec<String>,
    /// The last sentence, as long as nothing has come after its paragraph.
    previous: Option<u32>,
    opens_bullet: bool,
    /// The container whose title the next leaf is.
    awaits_caption: Option<u32>,
    table: Table,
    failure: Option<Finding>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(dialect: Dialect<'a>, source_map: SourceMap<'a>) -> Self {
        let page = Page { sections: vec![Section::default()], ..Page::default() };
        Self { dialect, source_map, page, ..Self::default() }
    }

    /// Stores a string for a mark to carry.
    pub(super) fn extra(&mut self, text: &str) -> Extra {
        self.page.extras.add(text)
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Records an error at the current position. The page is then not usable.
    pub(super) fn fail(&mut self, code: Code, message: &str) {
        let place = Place::point("", self.source_map.span(self.origin.clone()).start);
        self.failure.get_or_insert(Finding::new(code, place, message));
    }

    pub(super) fn fail_as_too_deep(&mut self) {
        self.fail(Code::OverLimit, &format!("the page is nested past the limit of {} levels", limits::PAGE_DEPTH));
    }

    pub(super) fn finish(mut self) -> Result<Page, Finding> {
        self.close_blocks(0);
        self.end_sections(0);
        self.page.sections[0].sentences.end = self.page.sentences.len();
        self.failure.map_or(Ok(self.page), Err)
    }

    pub(super) fn open(&mut self, element: Option<Element>, opened_by: OpenedBy) {
        if self.blocks.len() + self.inlines.len() >= limits::PAGE_DEPTH {
            return self.fail_as_too_deep();
        }
        match element {
            Some(element) if element.is_inline() => self.open_inline(element, opened_by),
            element => self.open_block(element, opened_by),
        }
    }

    fn open_block(&mut self, mut element: Option<Element>, opened_by: OpenedBy) {
        self.end_leaf();
        let mut lead_in = self.blocks.last().and_then(|block| block.lead_in);
        match &element {
            Some(Element::List { .. } | Element::Inset) => lead_in = self.previous.or(lead_in),
            Some(Element::Table) => (lead_in, self.table) = (self.previous.or(lead_in), Table::default()),
            Some(Element::Row) => self.table.start_row(self.page.sentences.len() as u32),
            Some(Element::Cell { rows, .. }) => self.table.start_cell(self.page.leaves.len() as u32, *rows),
            Some(Element::Item) => self.opens_bullet = true,
            _ => {}
        }
        let is_sequel =
            matches!(element, Some(Element::List { .. } | Element::Table | Element::CodeBlock | Element::Inset));
        let follows = self.previous.map(|at| self.page.sentences[at as usize].leaf);
        if element.is_some() {
            self.previous = None;
        }
        if let Some(leaf) = element.take_if(|element| element.is_leaf()) {
            self.start_leaf(leaf);
        }
        self.page.marks.extend(element.map(|element| (self.page.text.len() as u32, Mark::Open(element))));
        let is_struck = element == Some(Element::Deletion) || self.blocks.last().is_some_and(|block| block.is_struck);
        let first_leaf = self.page.leaves.len() as u32;
        let container = self.blocks.last().and_then(|block| block.container);
        self.blocks.push(Block { opened_by, element, lead_in, first_leaf, follows, is_sequel, container, is_struck });
        match element {
            Some(Element::Callout(Some(kind))) => self.start_container(&kind.name().to_lowercase(), opened_by),
            Some(Element::Details) => self.start_container("details", opened_by),
            _ => {}
        }
    }

    pub(super) fn close(&mut self, opened_by: OpenedBy) {
        let innermost =
            self.blocks.iter().rposition(|block| block.opened_by == opened_by || block.opened_by == OpenedBy::Markdown);
        if let Some(depth) = innermost.filter(|&depth| self.blocks[depth].opened_by == opened_by) {
            self.close_blocks(depth);
        }
    }

    /// How many blocks are open.
    pub(super) fn depth(&self) -> usize {
        self.blocks.len()
    }

    /// The depths of the innermost blocks that HTML opened, up to the first one that Markdown opened.
    pub(super) fn html_depths(&self) -> Range<usize> {
        self.blocks.iter().rposition(|block| block.opened_by == OpenedBy::Markdown).map_or(0, |at| at + 1)..self.depth()
    }

    pub(super) fn opener_at(&self, depth: usize) -> OpenedBy {
        self.blocks[depth].opened_by
    }

    pub(super) fn close_blocks(&mut self, depth: usize) {
        self.end_leaf();
        while self.blocks.len() > depth
            && let Some(block) = self.blocks.pop()
        {
            let end = self.page.leaves.len() as u32;
            if let Some(before) = block.follows.map(|before| &mut self.page.leaves[before as usize]) {
                before.next_block_end = end;
                if block.is_sequel {
                    before.sequel_end = end;
                }
            }
            match block.element {
                Some(Element::Cell { .. }) => {
                    let own = self.page.leaves[block.first_leaf as usize..].iter_mut();
                    own.filter(|leaf| leaf.column != 0).for_each(|leaf| leaf.next_block_end = end);
                }
                Some(Element::List { .. } | Element::Table) if block.first_leaf < end => {
                    self.page.leaves[block.first_leaf as usize].structure_end = end;
                }
                Some(Element::Footnote(number)) => _ = self.page.footnotes.insert(number, block.first_leaf..end),
                _ => {}
            }
            if let Some(element) = block.element {
                self.mark(Mark::Close);
                self.previous = None;
                self.opens_bullet &= element != Element::Item;
            }
        }
    }

    /// Starts a definition at a `<dt>`. HTML has no element around terms and their descriptions, but they are read
    /// together.
    pub(super) fn start_term(&mut self) {
        self.end_leaf();
        let (list, entry) = (OpenedBy::html("dl"), OpenedBy::html("dl entry"));
        let Some(around) = self.blocks.iter().rfind(|block| [list, entry].contains(&block.opened_by)) else { return };
        if around.opened_by == entry {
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

    /// Marks the place of something that the published page shows and the parsed page lacks, such as "a picture".
    pub(super) fn left_out(&mut self, what: &str) {
        let mark = Mark::LeftOut(self.extra(what));
        self.mark(mark);
    }

    /// Whether no text has followed an id yet, so that it can lead to the next heading.
    pub(super) fn is_fresh(&self, id: &str) -> bool {
        // Only the latest ids can be a heading's own, and searching all of them could take quadratic time.
        self.fresh_ids.iter().rev().take(limits::PAGE_DEPTH).any(|fresh| fresh == id)
    }

    pub(super) fn anchor(&mut self, id: String) {
        if !id.is_empty() && !self.page.anchors.contains_key(&id) {
            let mark = Mark::Id(self.extra(&id));
            self.mark(mark);
            self.page.anchors.insert(id.clone(), self.section);
            let text_precedes = self.leaf.as_ref().is_some_and(|leaf| leaf.start < self.page.text.len());
            if !text_precedes || matches!(self.leaf, Some(OpenLeaf { element: Element::Heading(_), .. })) {
                self.fresh_ids.push(id);
            }
        }
    }

    /// Gives the current section another anchor.
    pub(super) fn alias(&mut self, name: String) {
        self.page.aliases.entry(name).or_insert(self.section);
    }

    fn is_in_code_block(&self) -> bool {
        matches!(self.leaf, Some(OpenLeaf { element: Element::CodeBlock, .. }))
    }

    fn mark(&mut self, mark: Mark) {
        self.page.marks.push((self.page.text.len() as u32, mark));
    }
}
