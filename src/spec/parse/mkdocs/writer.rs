//! Writes the converted page. Each line starts with a `>` for every open block.

use super::{Converter, OpenBlock, opener::Opener};
use crate::spec::{marks::Element, parse::markdown::ConvertedBlock};

impl<'a> Converter<'a> {
    pub(super) fn open_callout(&mut self, opener: &Opener<'a>, block: OpenBlock) {
        self.open(block, Element::Callout(None), (!opener.title.is_empty()).then_some(Element::Label));
        if let Some(opened) = self.out.blocks.last_mut() {
            opened.container_kind = Some(opener.kind.to_lowercase());
        }
        match opener.title {
            "" => self.write(0, ""),
            kind if opener.is_kind => self.write_capitalised(kind),
            title => self.write_prose(0, title, true),
        }
        self.blank_lines = 1;
    }

    /// Opens a block that is written as a block quote, and records which element it really is.
    pub(super) fn open(&mut self, block: OpenBlock, element: Element, title: Option<Element>) {
        self.start_block(block);
        let at = self.out.markdown.len() + self.open[1..].iter().map(|block| block.offset + 2).sum::<usize>() - 2;
        self.out.blocks.push(ConvertedBlock { at, element, title, container_kind: None });
    }

    /// Opens a block. Its `>` is written with the next line.
    pub(super) fn start_block(&mut self, block: OpenBlock) {
        if !self.marker.is_empty() {
            self.write(block.offset, "");
        }
        self.open.push(block);
    }

    pub(super) fn start_line(&mut self, indent: usize) {
        let markdown = &mut self.out.markdown;
        for block in &self.open[1..] {
            markdown.extend(std::iter::repeat_n(' ', block.offset).chain(['>', ' ']));
        }
        let marker = std::mem::take(&mut self.marker);
        let gap = if marker.is_empty() { "" } else { " " };
        markdown.extend(std::iter::repeat_n(' ', indent.saturating_sub(marker.len() + gap.len())));
        markdown.extend([marker, gap]);
    }

    pub(super) fn write(&mut self, indent: usize, text: &'a str) {
        self.start_line(indent);
        self.copy(text);
        self.out.markdown.push('\n');
    }

    fn write_capitalised(&mut self, word: &'a str) {
        self.start_line(0);
        let start = self.out.markdown.len();
        self.copy(word);
        if let Some(initial) = self.out.markdown.get_mut(start..=start) {
            initial.make_ascii_uppercase();
        }
        self.out.markdown.push('\n');
    }

    /// Copies `text`, which must be a slice of the source, and records where it came from.
    pub(super) fn copy(&mut self, text: &'a str) {
        if !text.is_empty() {
            self.out.offsets.add(self.out.markdown.len(), text.as_ptr().addr() - self.source.as_ptr().addr());
            self.out.markdown.push_str(text);
        }
    }
}
