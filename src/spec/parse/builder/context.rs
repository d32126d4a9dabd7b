//! Records what is above and around each leaf: its heading, its container, and the cells that its table row continues.

use super::{Builder, OpenedBy, Table};
use crate::spec::{
    marks::{Element, Mark},
    page::{Container, SentenceKind},
};

/// Only this many cells can span rows at once. It keeps the work for a table linear.
const MAX_SPANNING_CELLS: usize = 32;

impl Builder<'_> {
    /// Makes the block that was just opened a container, such as a tab. It does nothing if the block is one already.
    pub(in super::super) fn start_container(&mut self, kind: &str, opened_by: OpenedBy) {
        let parent = self.blocks.iter().nth_back(1).and_then(|outer| outer.container);
        if let Some(block) = self.blocks.last_mut()
            && block.opened_by == opened_by
            && block.container == parent
        {
            block.container = Some(self.page.containers.len() as u32);
            let kind = self.page.extras.add(kind);
            self.page.containers.push(Container { kind, title: None, parent, first_leaf: block.first_leaf });
        }
    }

    /// Makes the next leaf the title of the table or the figure that is open.
    pub(in super::super) fn start_caption(&mut self) {
        self.start_container("table", OpenedBy::html("table"));
        self.awaits_caption = self.blocks.last().and_then(|block| block.container);
    }

    /// Call this before a title. If the title is the first thing in its block, that block becomes a box with this
    /// title, and the title is then locked with the rules inside.
    pub(in super::super) fn start_title(&mut self) {
        if let Some(block) = self.blocks.last().filter(|block| block.first_leaf == self.next_leaf()) {
            self.start_container("box", block.opened_by);
        }
    }

    /// Makes the block that was just opened a tab, whose title is an earlier leaf.
    pub(in super::super) fn start_tab(&mut self, title: Option<u32>, opened_by: OpenedBy) {
        self.start_container("tab", opened_by);
        if let Some(tab) = self.blocks.last().and_then(|block| block.container) {
            self.page.containers[tab as usize].title = title;
        }
        // The site's copy shows all the tabs below each other, so it repeats a title that is not directly above its tab.
        if let Some(title) = title.filter(|title| title + 1 < self.next_leaf()) {
            let remark = self.page.extras.add(&self.page.text[self.page.leaves[title as usize].text_span()]);
            self.mark(Mark::Remark(remark));
        }
    }

    /// Records an icon if it is in a table cell, where it may be all that the cell says. Elsewhere it is decoration.
    pub(in super::super) fn icon(&mut self, name: &str) {
        if let Some(row) = self.blocks.iter().rfind(|block| block.element == Some(Element::Row)) {
            self.page.icons.entry(row.first_leaf).or_default().push(format!("{name} in column {}", self.table.column));
            self.left_out("an icon");
        }
    }

    pub(super) fn record_context(&mut self, leaf: u32, element: Element, kind: SentenceKind) {
        if let Element::Heading(level) = element {
            self.headings.retain(|&(outer, _)| outer < level);
        }
        let container = self.blocks.last().and_then(|block| block.container);
        let own = &mut self.page.leaves[leaf as usize];
        (own.heading, own.container) = (self.headings.last().map(|&(_, heading)| heading), container);
        let starts_row = own.unit == leaf;
        if let Some(captioned) = self.awaits_caption.take().filter(|&captioned| container == Some(captioned)) {
            self.page.containers[captioned as usize].title.get_or_insert(leaf);
        }

        match (element, kind) {
            (Element::Heading(level), _) => self.headings.push((level, leaf)),
            (_, SentenceKind::Cell { is_header: false, .. }) => {
                if starts_row {
                    let continued = self.table.continued_by(leaf);
                    if !continued.is_empty() {
                        self.page.continued_cells.insert(leaf, continued);
                    }
                }
                self.table.cells_above.push((self.table.column, leaf));
            }
            (Element::Term | Element::Summary | Element::Label, _) => {
                let container = container.map(|index| &mut self.page.containers[index as usize]);
                if let Some(container) = container.filter(|container| container.first_leaf == leaf) {
                    container.title = Some(leaf);
                }
            }
            _ => {}
        }
    }
}

impl Table {
    pub(super) fn start_row(&mut self, first_sentence: u32) {
        (self.row_start, self.column) = (first_sentence, 0);
        self.spanning.retain(|&(_, rows_left)| rows_left > 1);
        self.spanning.iter_mut().for_each(|(_, rows_left)| *rows_left -= 1);
    }

    pub(super) fn start_cell(&mut self, first_leaf: u32, rows: u16) {
        self.column += 1;
        if rows > 1 && self.spanning.len() < MAX_SPANNING_CELLS {
            self.spanning.push((first_leaf, rows));
        }
    }

    /// Lists the earlier cells that apply to the row which starts with this leaf.
    fn continued_by(&mut self, first_leaf: u32) -> Vec<u32> {
        self.cells_above.retain(|&(column, _)| column < self.column);
        let spanning = self.spanning.iter().map(|&(leaf, _)| leaf).filter(|&leaf| leaf < first_leaf);
        spanning.chain(self.cells_above.iter().map(|&(_, leaf)| leaf)).collect()
    }
}
