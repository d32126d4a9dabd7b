//! The plain text of an RFC or an Internet-Draft, whose structure shows only in its layout.
//!
//! `lines` takes out the page breaks. Each run of lines is then a `heading`, a `table` or an `item`, which `writer`
//! nests by its indentation.

mod heading;
mod item;
mod lines;
mod names;
mod table;
mod writer;

use heading::{Heading, Outline, Rank};
use lines::{Line, WIDTH};
use names::Names;
use writer::Writer;

use super::{builder::Builder, origin::Origins};
use crate::{
    finding::Finding,
    spec::{page::Page, syntax::Syntax},
};

pub(super) fn page(source: &str) -> Result<Page, Finding> {
    let (lines, sheets) = lines::unpaginated(source);
    let mut reader = Reader {
        writer: Writer::new(Builder::new(Syntax::Rfc, source.len(), Origins::new(source, &[]))),
        outline: Outline::default(),
        names: Names::default(),
        is_skipping: false,
    };
    let runs: Vec<&[Line]> = runs(&lines).collect();
    let (title, front) = title(&runs);
    reader.read(&runs[front..]);
    let mut page = reader.writer.finish()?;
    for (number, lines) in sheets {
        page.aliases.insert(format!("page-{number}"), page.section_of_lines(lines.start..=lines.end));
    }
    Ok(Page { title, ..page })
}

fn runs<'l, 'a>(lines: &'l [Line<'a>]) -> impl Iterator<Item = &'l [Line<'a>]> {
    lines.split(Line::is_blank).filter(|run| !run.is_empty())
}

/// The document's title, and how many runs it takes with the head that names the document and its authors.
fn title(runs: &[&[Line]]) -> (Option<String>, usize) {
    let is_free = |run: &[Line]| !run.iter().any(Line::binds);
    let Some(head) = runs.first().filter(|head| is_free(head)) else { return (None, 0) };
    let number = head.iter().find_map(|line| {
        let rest = ["Request for Comments:", "Request For Comments:", "RFC:", "RFC "]
            .iter()
            .find_map(|key| line.text.strip_prefix(key))?;
        rest.split_whitespace().next()?.parse::<u32>().ok()
    });
    let is_draft = |line: &Line| line.text.to_ascii_lowercase().replace('-', " ").starts_with("internet draft");
    if number.is_none() && !head.iter().any(is_draft) {
        return (None, 0);
    }
    // An author without an employer leaves a blank line in the head.
    let is_flush_right = |run: &&&[Line]| run.iter().all(|line| line.indent > WIDTH / 2 && line.width() >= WIDTH - 2);
    let length = 1 + runs[1..].iter().take_while(|run| is_flush_right(run) && is_free(run)).count();
    let is_centred = |run: &[Line]| run[0].indent > 0 || run[0].width() >= WIDTH - 2;
    let centred = runs.get(length).filter(|run| is_centred(run) && run.len() <= 5 && is_free(run));
    let is_words = |text: &&str| {
        text.contains(char::is_alphabetic) && !text.starts_with(['<', '-']) && !text.starts_with("draft-")
    };
    let words = centred.map(|run| run.iter().map(|line| line.text).filter(is_words).collect::<Vec<_>>().join(" "));
    let parts: Vec<String> = number.map(|number| format!("RFC {number}")).into_iter().chain(words).collect();
    (Some(parts.join(": ")).filter(|title| !title.is_empty()), length + usize::from(centred.is_some()))
}

struct Reader<'a> {
    writer: Writer<'a>,
    outline: Outline,
    names: Names,
    /// Within boilerplate or the table of contents.
    is_skipping: bool,
}

impl<'a> Reader<'a> {
    fn read(&mut self, runs: &[&[Line<'a>]]) {
        for (at, &run) in runs.iter().enumerate() {
            let mut run = run;
            while let Some(heading) = (!run.is_empty()).then(|| self.outline.heading(run, self.is_skipping)).flatten() {
                let (own, rest) = run.split_at(heading.length);
                self.heading(&heading, own);
                run = rest;
            }
            self.is_skipping = self.is_skipping && !run.iter().any(Line::binds);
            if !self.is_skipping && !run.is_empty() {
                self.outline.is_flush_left = run[0].indent == 0;
                self.body(run, runs.get(at + 1).map(|next| &next[0]));
            }
            if self.writer.builder.has_failed() {
                return;
            }
        }
    }

    fn heading(&mut self, heading: &Heading, lines: &[Line<'a>]) {
        let is_text = |line: &&Line| line.text.contains(char::is_alphanumeric);
        let lines: Vec<Line> = lines.iter().filter(is_text).copied().collect();
        if heading.rank == Rank::Minor {
            if !self.is_skipping {
                self.writer.minor_heading(&lines);
                self.writer.builder.alias(names::in_full(&heading.title));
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
            self.writer.builder.alias(names::in_full(&heading.title));
            self.writer.builder.alias(format!("section-{id}"));
        }
    }

    /// `next` is the line after the blank one that ends these.
    fn body(&mut self, lines: &[Line<'a>], next: Option<&Line>) {
        let is_captioned = next.and_then(item::caption).is_some_and(|(word, ..)| word == "Table");
        if let Some(rows) = table::rows(lines, is_captioned) {
            return self.writer.table(lines[0].indent, &rows);
        }
        if let Some(inner) = note(lines) {
            self.writer.open_note(lines[0].indent);
            runs(&inner).for_each(|run| self.blocks(run, None));
            return self.writer.close_note();
        }
        self.blocks(lines, next);
    }

    fn blocks(&mut self, lines: &[Line<'a>], next: Option<&Line>) {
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

/// The lines of a note or a quotation, without the bar that stands before each.
fn note<'a>(lines: &[Line<'a>]) -> Option<Vec<Line<'a>>> {
    let is_barred = |line: &Line| {
        line.indent == lines[0].indent
            && (line.text == "|" || (line.text.starts_with("|  ") && !line.text.ends_with('|')))
    };
    let starts_with_text = lines[0].text.strip_prefix("|  ").is_some_and(|text| !text.starts_with(' '));
    (starts_with_text && lines.iter().all(is_barred)).then(|| lines.iter().map(|line| line.after(1)).collect())
}
