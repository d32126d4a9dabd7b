//! Feeds the blocks of an RFC to the builder, nested by their indentation.

use std::ops::Range;

use super::{
    item::{Marker, RfcBlock, Shape},
    lines::RfcLine,
    table::TableRow,
};
use crate::{
    finding::Finding,
    spec::{
        format::rfc,
        marks::{Element, Mark},
        page::Page,
        parse::builder::{Builder, OpenedBy},
    },
    text::wrapping::breaks_word,
};

/// An element that holds blocks.
#[derive(Clone, Copy, PartialEq)]
enum OpenRfcElement {
    /// A list, with the marker that its next item would have.
    List(Marker),
    Definitions,
    /// An item or a definition.
    Entry,
    /// Paragraphs that are indented under a lead-in.
    Inset,
    Note,
}

pub(super) struct Writer<'a> {
    pub(super) builder: Builder<'a>,
    /// The open elements, each with the indentation of its first line.
    open: Vec<(OpenRfcElement, usize)>,
    /// The lines of the current figure, which may continue after a blank line.
    figure: Vec<RfcLine<'a>>,
    /// The indentation of the paragraph before, if that ends in a colon.
    lead_in: Option<usize>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(builder: Builder<'a>) -> Self {
        Self { builder, open: Vec::new(), figure: Vec::new(), lead_in: None }
    }

    pub(super) fn finish(mut self) -> Result<Page, Finding> {
        self.end_figure();
        self.builder.finish()
    }

    pub(super) fn heading(&mut self, lines: &[RfcLine], id: String, level: u8) {
        self.move_to(0, None);
        self.builder.heading_id = Some(id);
        self.leaf(Element::Heading(level), lines);
    }

    pub(super) fn minor_heading(&mut self, lines: &[RfcLine]) {
        self.move_to(0, None);
        self.leaf(Element::Term, lines);
    }

    pub(super) fn open_note(&mut self, indent: usize) {
        self.move_to(indent, None);
        self.push(OpenRfcElement::Note, indent, Element::Quote);
    }

    pub(super) fn close_note(&mut self) {
        self.end_figure();
        while self.pop().is_some_and(|container| container != OpenRfcElement::Note) {}
    }

    pub(super) fn block(&mut self, RfcBlock { shape, lines, opening }: &RfcBlock<'_, 'a>) {
        let (indent, lead_in) = (lines[0].indent, self.lead_in.take());
        let text: Vec<RfcLine> =
            [opening].into_iter().filter(|line| !line.is_blank()).chain(&lines[1..]).copied().collect();
        match *shape {
            Shape::Figure => {
                // The blocks of one chunk have no blank line between them.
                let follows_directly =
                    self.figure.last().is_some_and(|last| last.at + last.text.len() + 1 + indent >= lines[0].at);
                if !self.figure.is_empty() && !follows_directly {
                    self.figure.push(RfcLine::default());
                }
                return self.figure.extend(*lines);
            }
            Shape::Caption => {
                self.move_to(indent, None);
                return self.leaf(Element::Caption, lines);
            }
            Shape::Paragraph => {
                let follows_lead_in = self.figure.is_empty() && lead_in.is_some_and(|outer| outer < indent);
                self.move_to(indent, None);
                if follows_lead_in {
                    self.push(OpenRfcElement::Inset, indent, Element::Inset);
                }
            }
            Shape::Item(marker, label) => {
                let (start, next) = match marker {
                    Marker::Number(number) => (Some(number), Marker::Number(number + 1)),
                    _ => (None, marker),
                };
                self.open_entry(OpenRfcElement::List(marker), indent, Element::list(start), Element::Item);
                if let [.., (list, _), _] = &mut self.open[..] {
                    *list = OpenRfcElement::List(next);
                }
                if marker == Marker::Letter {
                    let letter = self.builder.extra(&format!("{} ", label.text));
                    self.builder.inline_mark(Mark::Unread(letter));
                }
            }
            Shape::Definition(term) => {
                self.open_entry(OpenRfcElement::Definitions, indent, Element::Inset, Element::Definition);
                self.leaf(Element::Term, &[term]);
            }
        }
        self.prose(&text, true);
        self.builder.end_leaf();
        self.lead_in = text.last().filter(|last| last.text.ends_with(':')).map(|last| last.indent);
    }

    pub(super) fn table(&mut self, indent: usize, rows: &[TableRow]) {
        self.move_to(indent, None);
        self.builder.open(Some(Element::Table), OpenedBy::Markdown);
        for row in rows {
            self.builder.open(Some(Element::Row), OpenedBy::Markdown);
            for cell in &row.cells {
                self.builder.open(Some(Element::cell(row.is_head)), OpenedBy::Markdown);
                self.prose(cell, true);
                self.builder.close(OpenedBy::Markdown);
            }
            self.builder.close(OpenedBy::Markdown);
        }
        self.builder.close(OpenedBy::Markdown);
    }

    fn open_entry(&mut self, list: OpenRfcElement, indent: usize, list_element: Element, entry: Element) {
        self.move_to(indent, Some(list));
        if self.open.last().is_none_or(|&(container, _)| container != list) {
            self.push(list, indent, list_element);
        }
        self.push(OpenRfcElement::Entry, indent, entry);
    }

    /// Closes the elements that a block with this indentation is outside of. `list` is the list that it would join.
    fn move_to(&mut self, indent: usize, list: Option<OpenRfcElement>) {
        self.end_figure();
        self.lead_in = None;
        while let Some(&(container, start)) = self.open.last() {
            let stays = match container {
                OpenRfcElement::Note => true,
                OpenRfcElement::Entry => indent > start + 1,
                OpenRfcElement::Inset => indent >= start,
                // A list's numbers may be aligned on the right.
                OpenRfcElement::List(_) | OpenRfcElement::Definitions => list == Some(container) && indent + 1 >= start,
            };
            if stays {
                break;
            }
            self.pop();
        }
    }

    fn push(&mut self, container: OpenRfcElement, indent: usize, element: Element) {
        self.open.push((container, indent));
        self.builder.open(Some(element), OpenedBy::Markdown);
    }

    fn pop(&mut self) -> Option<OpenRfcElement> {
        let (container, _) = self.open.pop()?;
        self.builder.close(OpenedBy::Markdown);
        Some(container)
    }

    fn end_figure(&mut self) {
        let lines = std::mem::take(&mut self.figure);
        let Some(margin) = lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent).min() else { return };
        self.move_to(margin, None);
        self.builder.open(Some(Element::CodeBlock), OpenedBy::Markdown);
        for line in &lines {
            self.builder.text(&" ".repeat(line.indent.saturating_sub(margin)));
            self.piece(line.at, line.text);
            self.builder.text("\n");
        }
        self.builder.close(OpenedBy::Markdown);
    }

    fn leaf(&mut self, element: Element, lines: &[RfcLine]) {
        self.builder.open(Some(element), OpenedBy::Markdown);
        self.prose(lines, false);
        self.builder.close(OpenedBy::Markdown);
    }

    /// Adds lines as one text, and joins the words that were broken after a hyphen.
    fn prose(&mut self, lines: &[RfcLine], has_links: bool) {
        for (index, line) in lines.iter().enumerate() {
            let next = lines.get(index + 1).map_or("", |next| next.text);
            let mut written = 0;
            for (span, target) in links(if has_links { line.text } else { "" }, next) {
                self.piece(line.at + written, &line.text[written..span.start]);
                let link = Element::Link(self.builder.extra(&target));
                self.builder.open(Some(link), OpenedBy::Markdown);
                self.piece(line.at + span.start, &line.text[span.clone()]);
                self.builder.close_inline(OpenedBy::Markdown);
                written = span.end;
            }
            self.piece(line.at + written, &line.text[written..]);
            if !next.is_empty() && !breaks_word(line.text, next) {
                self.builder.text(" ");
            }
        }
    }

    fn piece(&mut self, at: usize, text: &str) {
        if !text.is_empty() {
            self.builder.origin = at..at + text.len();
            self.builder.text(text);
        }
    }
}

/// Finds a line's references to other RFCs and to sections of this one. `next` is the following line.
fn links<'t>(line: &'t str, next: &'t str) -> impl Iterator<Item = (Range<usize>, String)> + 't {
    memchr::memchr3_iter(b'S', b'A', b'[', line.as_bytes()).filter_map(move |start| {
        let (before, text) = line.split_at(start);
        if let Some(rest) = text.strip_prefix("[RFC") {
            let digits = rest.bytes().take(6).take_while(u8::is_ascii_digit).count();
            let url = rfc::url_of_rfc(&rest[..digits])?;
            return if rest[digits..].starts_with(']') {
                Some((start..start + "[RFC]".len() + digits, url))
            } else {
                None
            };
        }
        let (word, rest) = ["Section", "Appendix"].iter().find_map(|word| Some((word, text.strip_prefix(word)?)))?;
        let rest = rest.strip_prefix([' ', '\u{a0}'])?;
        let is_in_number =
            |&(at, byte): &(usize, u8)| byte.is_ascii_digit() || byte == b'.' || (at == 0 && byte.is_ascii_uppercase());
        let number = rest[..rest.bytes().enumerate().take_while(is_in_number).count()].trim_end_matches('.');
        let after = &rest[number.len()..];
        let following = if after.is_empty() { next } else { after.trim_start_matches([' ', ',']) };
        // "Section 4 of [TLS]" and "[TLS], Section 4" are another document's.
        let is_foreign = ["of", "in ["].iter().any(|word| following.starts_with(word))
            || before.trim_end_matches([' ', ',']).ends_with(|last: char| last == ']' || last.is_ascii_digit())
            || before.is_empty() && !following.starts_with(char::is_lowercase);
        let is_own = !number.is_empty() && !after.starts_with(char::is_alphanumeric) && !is_foreign;
        if is_own {
            Some((start..line.len() - after.len(), format!("#{}-{number}", word.to_lowercase())))
        } else {
            None
        }
    })
}
