//! Adds text and inline elements, such as links and code, to the page that is being built.

use super::{Builder, OpenLeaf, OpenedBy};
use crate::spec::{
    marks::{Element, Mark},
    slug,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inline {
    Plain,
    Code,
    Link,
    /// An image's label is not a part of a heading's id.
    Image,
    /// Struck-out text is not normative, so it is kept out of the sentences.
    Struck,
}

impl Builder<'_> {
    pub(super) fn open_inline(&mut self, element: Element, opened_by: OpenedBy) {
        self.ensure_leaf();
        let role = match element {
            Element::Code => Inline::Code,
            Element::Link(_) => Inline::Link,
            Element::Image(_) => Inline::Image,
            Element::Strike => Inline::Struck,
            _ => Inline::Plain,
        };
        let is_read = !self.is_struck();
        if is_read && role == Inline::Code && !self.is_within(Inline::Code) && !self.is_in_code_block() {
            self.page.code.push(self.page.text.len() as u32..self.page.text.len() as u32);
        }
        self.inlines.push((opened_by, role));
        self.mark(Mark::Open(element));
        if is_read && element == Element::Superscript {
            self.page.text.push('^');
        }
    }

    /// Closes an inline element. An end tag that matches nothing in its paragraph may end a `<del>` around several.
    pub(in super::super) fn close_inline(&mut self, opened_by: OpenedBy) {
        let innermost = self.inlines.iter().rposition(|&(by, _)| by == opened_by || by == OpenedBy::Markdown);
        match innermost.filter(|&depth| self.inlines[depth].0 == opened_by) {
            Some(depth) => self.close_inlines(depth),
            None if opened_by != OpenedBy::Markdown => self.end_deletion(opened_by),
            None => {}
        }
    }

    /// Ends the open paragraph, because a block starts. If a `<del>` is open in the paragraph, it strikes out that
    /// block too.
    pub(in super::super) fn end_leaf_keeping_deletion(&mut self) {
        let struck = self.inlines.iter().find(|&&(by, inline)| inline == Inline::Struck && by != OpenedBy::Markdown);
        match struck {
            Some(&(opened_by, _)) => self.open(Some(Element::Deletion), opened_by),
            None => self.end_leaf(),
        }
    }

    /// Ends a `<del>` that is around blocks. Its text stops being struck out even if an inner block is still open.
    fn end_deletion(&mut self, opened_by: OpenedBy) {
        if let Some(depth) = self.blocks.iter().rposition(|block| block.opened_by == opened_by) {
            self.blocks[depth..].iter_mut().for_each(|block| block.is_struck = false);
            self.close(opened_by);
        }
    }

    pub(super) fn close_inlines(&mut self, depth: usize) {
        for _ in depth..self.inlines.len() {
            self.mark(Mark::Close);
        }
        self.inlines.truncate(depth);
    }

    pub(in super::super) fn text(&mut self, text: &str) {
        if self.leaf.is_none() && text.trim().is_empty() {
            return;
        }
        self.ensure_leaf();
        if matches!(self.leaf, Some(OpenLeaf { element: Element::Heading(_), .. })) && !self.is_within(Inline::Image) {
            if self.is_within(Inline::Code) {
                self.heading.push_str(text);
            } else if self.dialect.python_extensions.is_some_and(|extensions| extensions.has_smart_dashes) {
                slug::append_with_dashes(text, &mut self.heading);
            } else {
                slug::append_curled(text, &mut self.heading);
            }
        }
        if self.is_struck() {
            let mark = Mark::Unread(self.extra(text));
            return self.mark(mark);
        }
        self.pieces.push((self.page.text.len()..self.page.text.len() + text.len(), self.origin.clone()));
        if self.dialect.numbers_its_links && self.is_within(Inline::Link) {
            self.link_numbers.extend(section_number_ends(text).map(|end| self.page.text.len() + end));
        }
        self.page.text.push_str(text);
        let is_inline_code = self.is_within(Inline::Code) && !self.is_in_code_block();
        if is_inline_code && let Some(span) = self.page.code.last_mut() {
            span.end = self.page.text.len() as u32;
        }
    }

    /// Adds HTML text. Entities are decoded, and white space is collapsed except in a code block.
    pub(in super::super) fn html_text(&mut self, html: &str) {
        if self.is_in_code_block() {
            return self.text(&htmlize::unescape(html));
        }
        let mut start = self.origin.start;
        for (index, word) in html.split(|gap: char| gap.is_ascii_whitespace()).enumerate() {
            self.origin = start..start + word.len();
            if index > 0 {
                self.space();
            }
            self.text(&htmlize::unescape(word));
            start += word.len() + 1;
        }
    }

    /// Adds an inline element that holds only this text.
    pub(in super::super) fn label(&mut self, element: Element, text: &str) {
        self.open(Some(element), OpenedBy::Markdown);
        self.text(text);
        self.close_inline(OpenedBy::Markdown);
    }

    pub(in super::super) fn inline_mark(&mut self, mark: Mark) {
        self.ensure_leaf();
        self.mark(mark);
    }

    pub(in super::super) fn space(&mut self) {
        if self.is_struck() || !self.page.text.ends_with([' ', '\n']) {
            self.text(" ");
        }
    }

    pub(in super::super) fn line_break(&mut self) {
        if self.is_in_code_block() {
            self.text("\n");
        } else if self.leaf.is_some() {
            self.space();
            self.mark(Mark::Break);
        }
    }

    fn is_within(&self, wanted: Inline) -> bool {
        self.inlines.iter().any(|&(_, inline)| inline == wanted)
    }

    fn is_struck(&self) -> bool {
        self.is_within(Inline::Struck) || self.blocks.last().is_some_and(|block| block.is_struck)
    }
}

/// Lists the offsets in a text at which a number such as "4." or "B." ends.
fn section_number_ends(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('.').map(|(at, _)| at + 1).filter(|&end| {
        let before = &text[..end - 1];
        let number = before.rsplit(|gap: char| !gap.is_ascii_alphanumeric()).next().unwrap_or_default();
        (number.len() == 1 && number.starts_with(char::is_uppercase)) || number.parse::<u8>().is_ok()
    })
}
