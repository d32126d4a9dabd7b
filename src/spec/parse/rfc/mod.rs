//! Parses the plain text of an RFC or an Internet-Draft, whose structure shows only in its layout.
//!
//! `lines` removes the page breaks. Each chunk of lines between blank ones is then a `heading`, a `table` or an `item`,
//! which `writer` nests by its indentation.

mod heading;
mod item;
mod lines;
mod names;
mod table;
mod writer;

use heading::{Heading, Outline, Rank};
use lines::{RfcLine, WIDTH};
use names::NameAnchors;
use writer::Writer;

use super::{Dialect, builder::Builder, origin::SourceMap};
use crate::{finding::Finding, spec::page::Page};

/// The first RFC whose text and HTML were both made by xml2rfc 3.
const FIRST_GENERATED: u32 = 8650;

pub(in crate::spec) fn page(source: &str) -> Result<Page, Finding> {
    let (lines, printed_pages) = lines::unpaginated(source);
    let mut reader = RfcReader {
        writer: Writer::new(Builder::new(Dialect::default(), SourceMap::new(source, &[]))),
        outline: Outline::default(),
        names: NameAnchors::default(),
        is_skipping: false,
    };
    let chunks: Vec<&[RfcLine]> = chunks(&lines).collect();
    let (title, front) = title(&chunks);
    let number = chunks.first().and_then(|head| rfc_number(head));
    reader.outline.is_generated = number.is_none_or(|number| number >= FIRST_GENERATED);
    reader.read(&chunks[front..]);
    let mut page = reader.writer.finish()?;
    for (number, lines) in printed_pages {
        page.aliases.insert(format!("page-{number}"), page.section_of_lines(lines.start..=lines.end));
    }
    Ok(Page { title, has_drawn_figures: true, ..page })
}

fn chunks<'l, 'a>(lines: &'l [RfcLine<'a>]) -> impl Iterator<Item = &'l [RfcLine<'a>]> {
    lines.split(RfcLine::is_blank).filter(|chunk| !chunk.is_empty())
}

/// Finds an RFC's number in the block at its top.
fn rfc_number(head: &[RfcLine]) -> Option<u32> {
    const KEYS: [&str; 4] = ["Request for Comments:", "Request For Comments:", "RFC:", "RFC "];
    head.iter().find_map(|line| {
        let rest = KEYS.iter().find_map(|key| line.text.strip_prefix(key))?;
        rest.split_whitespace().next()?.parse().ok()
    })
}

/// Returns the document's title, and how many chunks it takes together with the block that names the authors.
fn title(chunks: &[&[RfcLine]]) -> (Option<String>, usize) {
    let is_free = |chunk: &[RfcLine]| !chunk.iter().any(RfcLine::has_keyword);
    let Some(head) = chunks.first().filter(|head| is_free(head)) else { return (None, 0) };
    let number = rfc_number(head);
    let is_draft = |line: &RfcLine| line.text.to_ascii_lowercase().replace('-', " ").starts_with("internet draft");
    if number.is_none() && !head.iter().any(is_draft) {
        return (None, 0);
    }
    // An author without an employer leaves a blank line in the head.
    let is_flush_right =
        |chunk: &&&[RfcLine]| chunk.iter().all(|line| line.indent > WIDTH / 2 && line.width() >= WIDTH - 2);
    let length = 1 + chunks[1..].iter().take_while(|chunk| is_flush_right(chunk) && is_free(chunk)).count();
    let is_centred = |chunk: &[RfcLine]| chunk[0].indent > 0 || chunk[0].width() >= WIDTH - 2;
    let centred = chunks.get(length).filter(|chunk| is_centred(chunk) && chunk.len() <= 5 && is_free(chunk));
    let is_words = |text: &&str| {
        text.contains(char::is_alphabetic) && !text.starts_with(['<', '-']) && !text.starts_with("draft-")
    };
    let words = centred.map(|chunk| chunk.iter().map(|line| line.text).filter(is_words).collect::<Vec<_>>().join(" "));
    let parts: Vec<String> = number.map(|number| format!("RFC {number}")).into_iter().chain(words).collect();
    (Some(parts.join(": ")).filter(|title| !title.is_empty()), length + usize::from(centred.is_some()))
}

struct RfcReader<'a> {
    writer: Writer<'a>,
    outline: Outline,
    names: NameAnchors,
    /// Whether the reader is in boilerplate or in the table of contents.
    is_skipping: bool,
}

impl<'a> RfcReader<'a> {
    fn read(&mut self, chunks: &[&[RfcLine<'a>]]) {
        for (at, &chunk) in chunks.iter().enumerate() {
            let mut chunk = chunk;
            while !chunk.is_empty()
                && let Some(heading) = self.outline.heading(chunk, self.is_skipping)
            {
                let (own, rest) = chunk.split_at(heading.length);
                self.heading(&heading, own);
                chunk = rest;
            }
            self.is_skipping = self.is_skipping && !chunk.iter().any(RfcLine::has_keyword);
            if !self.is_skipping && !chunk.is_empty() {
                self.outline.is_flush_left = chunk[0].indent == 0;
                self.body(chunk, chunks.get(at + 1).map(|next| &next[0]));
            }
            if self.writer.builder.has_failed() {
                return;
            }
        }
    }

    fn heading(&mut self, heading: &Heading, lines: &[RfcLine<'a>]) {
        let is_text = |line: &&RfcLine| line.text.contains(char::is_alphanumeric);
        let lines: Vec<RfcLine> = lines.iter().filter(is_text).copied().collect();
        if heading.rank == Rank::Minor {
            if !self.is_skipping {
                self.writer.minor_heading(&lines);
                self.writer.builder.alias(names::duvet_name(&heading.title));
            }
            return;
        }
        let name = self.names.next(&heading.title);
        self.is_skipping = heading.rank == Rank::Boilerplate;
        if self.is_skipping {
            return;
        }
        let (id, level) = match &heading.number {
            Some(number) => {
                let word = if number.is_appendix { "appendix" } else { "section" };
                (
                    format!("{word}-{}", number.written),
                    number.parts.iter().skip(1).filter(|&&part| part > 0).count() + 1,
                )
            }
            None if name == "name-abstract" => ("abstract".to_owned(), 1),
            None => (name.clone(), 1),
        };
        self.writer.heading(&lines, id.clone(), level.min(u8::MAX.into()) as u8);
        self.writer.builder.alias(name);
        if heading.number.is_none() {
            self.writer.builder.alias(names::duvet_name(&heading.title));
            self.writer.builder.alias(format!("section-{id}"));
            if let Some(anchor) = self.outline.appendix_anchor() {
                self.writer.builder.alias(anchor);
            }
        }
    }

    /// Reads a chunk of lines that is not a heading. `next` is the first line of the next chunk.
    fn body(&mut self, lines: &[RfcLine<'a>], next: Option<&RfcLine>) {
        let is_captioned = next.and_then(item::caption).is_some_and(|(word, ..)| word == "Table");
        if let Some(rows) = table::rows(lines, is_captioned) {
            return self.writer.table(lines[0].indent, &rows);
        }
        if let Some(inner) = note(lines) {
            self.writer.open_note(lines[0].indent);
            chunks(&inner).for_each(|chunk| self.blocks(chunk, None));
            return self.writer.close_note();
        }
        self.blocks(lines, next);
    }

    fn blocks(&mut self, lines: &[RfcLine<'a>], next: Option<&RfcLine>) {
        let is_before_inset = next.is_some_and(|next| {
            next.indent > lines[0].indent
                && next.text.starts_with(char::is_uppercase)
                && next.width() > 50
                && !next.text.contains("   ")
        });
        for block in item::blocks(lines, is_before_inset) {
            self.writer.block(&block);
            if let (item::Shape::Caption, Some((word, number, title))) = (&block.shape, item::caption(&block.lines[0]))
            {
                self.writer.builder.alias(format!("{}-{number}", word.to_lowercase()));
                if !title.is_empty() {
                    let title = [title].into_iter().chain(block.lines[1..].iter().map(|line| line.text));
                    self.writer.builder.alias(self.names.next(&title.collect::<Vec<_>>().join(" ")));
                }
            }
        }
    }
}

/// If a bar starts each line, as in a note or a quotation, returns the lines without it.
fn note<'a>(lines: &[RfcLine<'a>]) -> Option<Vec<RfcLine<'a>>> {
    let is_barred = |line: &RfcLine| {
        line.indent == lines[0].indent
            && (line.text == "|" || (line.text.starts_with("|  ") && !line.text.ends_with('|')))
    };
    let starts_with_text = lines[0].text.strip_prefix("|  ").is_some_and(|text| !text.starts_with(' '));
    if starts_with_text && lines.iter().all(is_barred) {
        Some(lines.iter().map(|line| line.after(1)).collect())
    } else {
        None
    }
}
