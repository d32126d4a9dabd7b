//! Turns each finished block of text into a leaf, and splits it into sentences.

use std::ops::Range;

use super::{Block, Builder, OpenLeaf};
use crate::{
    spec::{
        marks::{Element, Mark},
        page::{self, Sentence, SentenceKind},
        parse::origin::origin_of,
    },
    text::{sentences, words},
};

impl Builder<'_> {
    pub(super) fn ensure_leaf(&mut self) {
        if self.leaf.is_none() {
            self.start_leaf(Element::Paragraph);
        }
    }

    /// The index that the next leaf will have.
    pub(in super::super) fn next_leaf(&self) -> u32 {
        self.page.leaves.len() as u32
    }

    /// The text that the open leaf has so far.
    pub(in super::super) fn leaf_text(&self) -> &str {
        self.leaf.as_ref().map_or("", |leaf| &self.page.text[leaf.start..])
    }

    pub(super) fn start_leaf(&mut self, element: Element) {
        self.leaf = Some(OpenLeaf { element, start: self.page.text.len(), mark: self.page.marks.len() });
        self.mark(Mark::Open(element));
        self.pieces.clear();
        self.link_numbers.clear();
        self.heading.clear();
    }

    pub(in super::super) fn end_leaf(&mut self) {
        self.close_inlines(0);
        let Some(leaf) = self.leaf.take() else { return };
        let kind = match leaf.element {
            Element::Heading(level) => {
                self.start_section(&leaf, level);
                SentenceKind::Heading
            }
            Element::CodeBlock => SentenceKind::Code,
            _ => self.cell().unwrap_or(SentenceKind::Prose),
        };
        let text = &self.page.text[leaf.start..];
        let first = self.page.sentences.len();
        if kind == SentenceKind::Prose {
            let mut from = leaf.start;
            while let Some(mut span) = sentences::next(&self.page.text, from) {
                while self.link_numbers.binary_search(&span.end).is_ok()
                    && let Some(rest) = sentences::next(&self.page.text, span.end)
                {
                    span.end = rest.end;
                }
                from = span.end;
                self.add_sentence(span, kind);
            }
        } else {
            let start = self.page.text.len() - text.trim_start().len();
            self.add_sentence(start..start + text.trim().len(), kind);
        }
        if self.page.sentences.len() > first {
            self.fresh_ids.clear();
            self.previous = if kind == SentenceKind::Prose { Some(self.page.sentences.len() as u32 - 1) } else { None };
        }
        self.add_leaf(&leaf, kind);
        self.mark(Mark::Close);
        self.page.text.push('\n');
    }

    fn add_leaf(&mut self, leaf: &OpenLeaf, kind: SentenceKind) {
        let (leaves, is_code) = (&mut self.page.leaves, kind == SentenceKind::Code);
        let own = leaves.len() as u32;
        let is_unit =
            |block: &&Block| matches!(block.element, Some(Element::Item | Element::Row | Element::Definition));
        let around = self.blocks.iter().rfind(is_unit);
        let unit = if is_code { own } else { around.map_or(own, |block| block.first_leaf) };
        let (column, head) = match kind {
            SentenceKind::Cell { is_header: true, .. } => {
                (self.table.column as u32, Some(*self.table.head.get_or_insert(unit)))
            }
            SentenceKind::Cell { .. } => (self.table.column as u32, self.table.head),
            _ => (0, None),
        };
        let is_caption = matches!(leaf.element, Element::Caption | Element::Label)
            || self.blocks.iter().any(|block| block.element == Some(Element::TableCaption));
        leaves.push(page::Leaf {
            text: leaf.start as u32..self.page.text.len() as u32,
            unit,
            column,
            head,
            structure_end: if is_code { own + 1 } else { 0 },
            depth: self
                .blocks
                .iter()
                .filter(|it| matches!(it.element, Some(Element::Item | Element::Definition)))
                .count() as u8,
            is_code,
            force: self.force,
            is_label: matches!(leaf.element, Element::Term | Element::Summary),
            is_numbered_caption: self.dialect.numbers_its_captions && is_caption,
            is_aside: self.blocks.iter().any(|it| matches!(it.element, Some(Element::Quote | Element::Callout(_)))),
            ..page::Leaf::default()
        });
        leaves[unit as usize].unit_end = own + 1;
        self.record_context(own, leaf.element, kind);
    }

    fn cell(&mut self) -> Option<SentenceKind> {
        let Some(&Element::Cell { header: is_header, .. }) =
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
        Some(SentenceKind::Cell { row_start: table.row_start, header, is_header })
    }

    fn add_sentence(&mut self, span: Range<usize>, mut kind: SentenceKind) {
        let page = &mut self.page;
        let first_word = page.normal.len();
        words::append_normal(&page.text[span.clone()], &mut page.normal);
        if page.normal.len() == first_word {
            return;
        }
        let lead_in = self.blocks.last().and_then(|block| block.lead_in);
        if std::mem::take(&mut self.opens_bullet) && kind == SentenceKind::Prose {
            kind = SentenceKind::Bullet;
            if let Some(lead_in) = lead_in {
                page.sentences[lead_in as usize].last_bullet = page.sentences.len() as u32;
            }
        }
        let written = self.source_map.span(origin_of(&self.pieces, &span));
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
