//! Feeds the blocks of an RFC to the builder, nested by their indentation.

use std::ops::Range;

use super::{
    item::{Block, Marker, Shape},
    lines::Line,
    table::Row,
};
use crate::{
    finding::Finding,
    spec::{
        ietf,
        marks::{Element, Mark},
        page::Page,
        parse::builder::{Builder, Owner},
    },
    text::wrapping::breaks_word,
};

/// An element that holds blocks.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    /// With the marker that its next item would have.
    List(Marker),
    Definitions,
    /// An item or a definition.
    Entry,
    /// Paragraphs that are set in under a lead-in.
    Inset,
    Note,
}

pub(super) struct Writer<'a> {
    pub(super) builder: Builder<'a>,
    /// Each with the indentation of its first line.
    open: Vec<(Holder, usize)>,
    /// The lines of a figure, which may go on after a blank one.
    figure: Vec<Line<'a>>,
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

    pub(super) fn heading(&mut self, lines: &[Line], id: String, level: u8) {
        self.move_to(0, None);
        self.builder.heading_id = Some(id);
        self.leaf(Element::Heading(level), lines);
    }

    pub(super) fn minor_heading(&mut self, lines: &[Line]) {
        self.move_to(0, None);
        self.leaf(Element::Term, lines);
    }

    pub(super) fn open_note(&mut self, indent: usize) {
        self.move_to(indent, None);
        self.push(Holder::Note, indent, Element::Quote);
    }

    pub(super) fn close_note(&mut self) {
        self.end_figure();
        while self.pop().is_some_and(|holder| holder != Holder::Note) {}
    }

    pub(super) fn block(&mut self, Block { shape, lines, opening }: &Block<'_, 'a>) {
        let (indent, lead_in) = (lines[0].indent, self.lead_in.take());
        let text: Vec<Line> =
            [opening].into_iter().filter(|line| !line.is_blank()).chain(&lines[1..]).copied().collect();
        match *shape {
            Shape::Figure => {
                // The blocks of one run have no blank line between them.
                let follows_directly =
                    self.figure.last().is_some_and(|last| last.at + last.text.len() + 1 + indent >= lines[0].at);
                self.figure.extend((!self.figure.is_empty() && !follows_directly).then(Line::default));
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
                    self.push(Holder::Inset, indent, Element::Inset);
                }
            }
            Shape::Item(marker, label) => {
                let (start, next) = match marker {
                    Marker::Number(number) => (Some(number), Marker::Number(number + 1)),
                    _ => (None, marker),
                };
                self.open_entry(Holder::List(marker), indent, Element::List { start }, Element::Item);
                self.open.iter_mut().nth_back(1).into_iter().for_each(|(list, _)| *list = Holder::List(next));
                if marker == Marker::Letter {
                    let letter = self.builder.extra(&format!("{} ", label.text));
                    self.builder.inline_mark(Mark::Unread(letter));
                }
            }
            Shape::Definition(term) => {
                self.open_entry(Holder::Definitions, indent, Element::Inset, Element::Definition);
                self.leaf(Element::Term, &[term]);
            }
        }
        self.prose(&text, true);
        self.builder.end_leaf();
        self.lead_in = text.last().filter(|last| last.text.ends_with(':')).map(|last| last.indent);
    }

    pub(super) fn table(&mut self, indent: usize, rows: &[Row]) {
        self.move_to(indent, None);
        self.builder.open(Some(Element::Table), Owner::Markdown);
        for row in rows {
            self.builder.open(Some(Element::Row), Owner::Markdown);
            let start = row.cells.iter().filter_map(|cell| cell.first()).map(|line| line.at).min();
            let bookmark = self.builder.origins.bookmark(start.unwrap_or(0));
            for cell in &row.cells {
                self.builder.origins.go_back(bookmark);
                self.builder.open(Some(Element::Cell { header: row.is_head }), Owner::Markdown);
                self.prose(cell, true);
                self.builder.close(Owner::Markdown);
            }
            self.builder.close(Owner::Markdown);
        }
        self.builder.close(Owner::Markdown);
    }

    fn open_entry(&mut self, list: Holder, indent: usize, list_element: Element, entry: Element) {
        self.move_to(indent, Some(list));
        if self.open.last().is_none_or(|&(holder, _)| holder != list) {
            self.push(list, indent, list_element);
        }
        self.push(Holder::Entry, indent, entry);
    }

    /// Closes what a block at this indentation is outside of. `list` is the one that it would be an entry of.
    fn move_to(&mut self, indent: usize, list: Option<Holder>) {
        self.end_figure();
        self.lead_in = None;
        while let Some(&(holder, start)) = self.open.last() {
            let stays = match holder {
                Holder::Note => true,
                Holder::Entry => indent > start + 1,
                Holder::Inset => indent >= start,
                // Numbers may be set flush right.
                Holder::List(_) | Holder::Definitions => list == Some(holder) && indent + 1 >= start,
            };
            if stays {
                break;
            }
            self.pop();
        }
    }

    fn push(&mut self, holder: Holder, indent: usize, element: Element) {
        self.open.push((holder, indent));
        self.builder.open(Some(element), Owner::Markdown);
    }

    fn pop(&mut self) -> Option<Holder> {
        let (holder, _) = self.open.pop()?;
        self.builder.close(Owner::Markdown);
        Some(holder)
    }

    fn end_figure(&mut self) {
        let lines = std::mem::take(&mut self.figure);
        let Some(margin) = lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent).min() else { return };
        self.move_to(margin, None);
        self.builder.open(Some(Element::CodeBlock), Owner::Markdown);
        for line in &lines {
            self.builder.text(&" ".repeat(line.indent.saturating_sub(margin)));
            self.piece(line.at, line.text);
            self.builder.text("\n");
        }
        self.builder.close(Owner::Markdown);
    }

    fn leaf(&mut self, element: Element, lines: &[Line]) {
        self.builder.open(Some(element), Owner::Markdown);
        self.prose(lines, false);
        self.builder.close(Owner::Markdown);
    }

    /// Lines as one text.
    fn prose(&mut self, lines: &[Line], has_links: bool) {
        for (index, line) in lines.iter().enumerate() {
            let next = lines.get(index + 1).map_or("", |next| next.text);
            let mut written = 0;
            for (span, target) in links(line.text, next).filter(|_| has_links) {
                self.piece(line.at + written, &line.text[written..span.start]);
                let link = Element::Link(self.builder.extra(&target));
                self.builder.open(Some(link), Owner::Markdown);
                self.piece(line.at + span.start, &line.text[span.clone()]);
                self.builder.close_inline(Owner::Markdown);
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

/// References to other RFCs, and to the sections of this one. `next` is the line after.
fn links<'t>(line: &'t str, next: &'t str) -> impl Iterator<Item = (Range<usize>, String)> + 't {
    memchr::memchr3_iter(b'S', b'A', b'[', line.as_bytes()).filter_map(move |start| {
        let (before, text) = line.split_at(start);
        if let Some(rest) = text.strip_prefix("[RFC") {
            let digits = rest.bytes().take(6).take_while(u8::is_ascii_digit).count();
            let url = rest[digits..].starts_with(']').then(|| ietf::url_of_rfc(&rest[..digits]))??;
            return Some((start..start + "[RFC]".len() + digits, url));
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
        is_own.then(|| (start..line.len() - after.len(), format!("#{}-{number}", word.to_lowercase())))
    })
}
