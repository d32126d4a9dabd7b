//! Text, and the elements within a paragraph.

use super::{Builder, Leaf, Owner};
use crate::{
    spec::{
        marks::{Element, Mark},
        slug,
    },
    text::written,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inline {
    Plain,
    Code,
    /// Its text is no part of a heading's id.
    Image,
    /// Text that is struck out binds nobody, so it is kept apart from the sentences.
    Struck,
}

impl Builder<'_> {
    pub(super) fn open_inline(&mut self, element: Element, owner: Owner) {
        self.ensure_leaf();
        let role = match element {
            Element::Code => Inline::Code,
            Element::Image(_) => Inline::Image,
            Element::Strike => Inline::Struck,
            _ => Inline::Plain,
        };
        let is_read = !self.is_struck();
        if is_read && role == Inline::Code && !self.is_within(Inline::Code) && !self.is_in_code_block() {
            self.page.code.push(self.page.text.len() as u32..self.page.text.len() as u32);
        }
        self.inlines.push((owner, role));
        let is_superscript = element == Element::Superscript;
        self.mark(Mark::Open(element));
        self.page.text.extend((is_read && is_superscript).then_some('^'));
    }

    /// An end tag that closes nothing in its paragraph may be that of a `<del>` round several.
    pub(in super::super) fn close_inline(&mut self, owner: Owner) {
        let innermost = self.inlines.iter().rposition(|&(by, _)| by == owner || by == Owner::Markdown);
        match innermost.filter(|&depth| self.inlines[depth].0 == owner) {
            Some(depth) => self.close_inlines(depth),
            None if owner != Owner::Markdown => self.end_deletion(owner),
            None => {}
        }
    }

    /// Within a paragraph or a list, the block cannot end yet, but the striking does.
    fn end_deletion(&mut self, owner: Owner) {
        if let Some(depth) = self.blocks.iter().rposition(|block| block.owner == owner) {
            self.blocks[depth..].iter_mut().for_each(|block| block.is_struck = false);
            self.close(owner);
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
        if matches!(self.leaf, Some(Leaf { element: Element::Heading(_), .. })) && !self.is_within(Inline::Image) {
            if self.is_within(Inline::Code) {
                self.heading.push_str(text);
            } else {
                slug::append_curled(text, &mut self.heading);
            }
        }
        if self.is_struck() {
            let mark = Mark::Unread(self.extra(text));
            return self.mark(mark);
        }
        self.pieces.push((self.page.text.len()..self.page.text.len() + text.len(), self.origin.clone()));
        self.page.text.push_str(text);
        if self.is_within(Inline::Code) && !self.is_in_code_block() {
            self.page.code.last_mut().into_iter().for_each(|span| span.end = self.page.text.len() as u32);
        }
    }

    /// Text with entities, in which white space counts only inside a code block.
    pub(in super::super) fn html_text(&mut self, html: &str) {
        if self.is_in_code_block() {
            return self.text(&htmlize::unescape(html));
        }
        let inner = html.trim_ascii();
        // Most text is shown just as it is written, and need not be taken word by word.
        let is_as_shown = memchr::memchr(b'&', inner.as_bytes()).is_none() && written::is_on_one_line(inner);
        let (mut start, mut rest) = (self.origin.start, html);
        loop {
            let is_whole = is_as_shown && !rest.starts_with(|first: char| first.is_ascii_whitespace());
            let word = || rest.bytes().take_while(|byte| !byte.is_ascii_whitespace()).count();
            let (stretch, after) = rest.split_at(if is_whole { rest.trim_ascii_end().len() } else { word() });
            self.origin = start..start + stretch.len();
            if rest.len() < html.len() {
                self.space();
            }
            self.text(&htmlize::unescape(stretch));
            let Some(after_gap) = after.get(1..) else { return };
            (start, rest) = (self.origin.end + 1, after_gap);
        }
    }

    /// A whole inline element at once.
    pub(in super::super) fn label(&mut self, element: Element, text: &str) {
        self.open(Some(element), Owner::Markdown);
        self.text(text);
        self.close_inline(Owner::Markdown);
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
