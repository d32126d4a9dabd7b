//! Turns the Markdown of a MkDocs site into CommonMark that reads the same.
//!
//! Python-Markdown sets the content of an admonition, a tab or a definition in by four spaces, which CommonMark takes
//! for code. Each becomes a quotation, so that it nests as it should, and `Disguised` says what it really is.

mod inline;
mod opener;

use opener::Opener;

use super::{markdown::Disguised, mdx::Fence, origin::Seams};
use crate::{
    limits,
    spec::{page::Element, syntax::MkDocs},
};

const TAB: usize = 4;
/// Each blank line gets a `>` for every open block, so without a bound the result could outgrow the page.
const MOST_BLANK_LINES: usize = 4;

#[derive(Default)]
pub(super) struct Converted {
    pub(super) markdown: String,
    /// From `markdown` to the text that was converted.
    pub(super) seams: Seams,
    pub(super) blocks: Vec<Disguised>,
    /// Those that attribute lists give. No heading takes one of them.
    pub(super) ids: Vec<String>,
}

/// A block that is open. The first is the page.
#[derive(Default)]
struct Open {
    /// The column at which its content is written.
    column: usize,
    /// How far its `>` is from the start of its parent's content.
    offset: usize,
    /// The list that holds definitions has no indentation of its own.
    holds_definitions: bool,
    is_in_list: bool,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    indent: usize,
    text: &'a str,
}

struct Converter<'a> {
    source: &'a str,
    site: MkDocs,
    open: Vec<Open>,
    fence: Fence,
    /// Those that wait for the next line to say which block they are in.
    blank_lines: usize,
    out: Converted,
}

/// `source` is indented with spaces.
pub(super) fn convert(source: &str, site: MkDocs) -> Converted {
    let line = |written| {
        let text = str::trim_start_matches(written, ' ');
        Line { indent: written.len() - text.len(), text }
    };
    let lines: Vec<Line> = source.lines().map(line).collect();
    let out = Converted { markdown: String::with_capacity(source.len() + source.len() / 8), ..Converted::default() };
    let mut converter =
        Converter { source, site, open: vec![Open::default()], fence: Fence::default(), blank_lines: 1, out };
    for (at, &line) in lines.iter().enumerate() {
        if line.text.is_empty() {
            converter.blank_lines += 1;
        } else {
            converter.line(line, &lines[at + 1..]);
        }
    }
    converter.out
}

impl<'a> Converter<'a> {
    fn line(&mut self, line: Line<'a>, ahead: &[Line]) {
        let after_blank = self.blank_lines > 0;
        let is_term = !self.fence.is_open() && is_term(line, ahead);
        let starts_definition = definition(line.text).filter(|_| !self.fence.is_open());
        if !self.close_blocks(line, is_term, starts_definition.is_some()) {
            // CommonMark too lets a paragraph go on without the marks of its blocks.
            self.text(line.text, false);
            return self.out.markdown.push('\n');
        }
        (0..std::mem::take(&mut self.blank_lines).min(MOST_BLANK_LINES)).for_each(|_| self.write(0, ""));
        let depth = self.open.len() - 1;
        let block = &mut self.open[depth];
        if let Some(text) = starts_definition.filter(|_| line.indent < block.column) {
            self.write(0, "");
            return self.content(Line { indent: self.open[depth].column, text }, true);
        }
        let indent = line.indent - block.column;
        if is_term && (indent < TAB || block.is_in_list) && depth < limits::PAGE_DEPTH {
            if !block.holds_definitions {
                self.open(
                    Open { column: line.indent, offset: indent, holds_definitions: true, is_in_list: false },
                    Element::Inset,
                    None,
                );
            }
            self.open(Open { column: line.indent + TAB, ..Open::default() }, Element::Definition, Some(Element::Term));
            return self.write_prose(0, line.text, true);
        }
        self.content(line, after_blank);
    }

    /// Ends those that a line is outside of. Returns false if it goes on with a definition's paragraph all the same.
    fn close_blocks(&mut self, line: Line, is_term: bool, starts_definition: bool) -> bool {
        let known = self.open.len();
        while let [.., parent, block] = &self.open[..] {
            let is_inside = line.indent >= block.column;
            let is_in_definition = parent.holds_definitions && !is_inside;
            if is_in_definition && !starts_definition && !is_term && self.goes_on_with_paragraph(line) {
                return false;
            }
            let stays = match (block.holds_definitions, is_in_definition) {
                (true, _) => is_inside && is_term,
                (_, true) => starts_definition && line.indent >= parent.column,
                _ => is_inside,
            };
            if stays {
                break;
            }
            self.open.pop();
        }
        if self.open.len() < known {
            (self.fence, self.blank_lines) = (Fence::default(), 1);
        }
        true
    }

    fn goes_on_with_paragraph(&self, line: Line) -> bool {
        let starts_block = starts_block(line.text) || Opener::of(line.text).is_some();
        self.blank_lines == 0 && !self.fence.is_open() && !starts_block
    }

    fn content(&mut self, line: Line<'a>, after_blank: bool) {
        let depth = self.open.len() - 1;
        let block = &mut self.open[depth];
        let indent = line.indent.saturating_sub(block.column);
        let marker = list_marker(line.text);
        if !self.fence.is_open() && indent < TAB {
            block.is_in_list = marker > 0 || (block.is_in_list && (!after_blank || indent > 0));
        }
        let is_code = indent >= TAB && !block.is_in_list;
        if (is_code && !self.fence.is_open()) || self.fence.holds(line.text) {
            return self.write(indent, line.text);
        }
        match Opener::of(&line.text[marker..]).filter(|_| depth < limits::PAGE_DEPTH) {
            Some(opener) => {
                if marker > 0 {
                    self.write(indent, &line.text[..marker]);
                }
                let column = line.indent + if marker > 0 { 2 * TAB } else { TAB };
                let offset = indent + if marker > 0 { line.text[..marker].trim_end().len() + 1 } else { 0 };
                let title = (!opener.title.is_empty()).then_some(Element::Label);
                self.open(Open { column, offset, ..Open::default() }, Element::Callout(""), title);
                match opener.title {
                    "" => self.write(0, ""),
                    // The name of its kind stands for a title.
                    kind if opener.is_kind => self.write_capitalised(kind),
                    title => self.write_prose(0, title, true),
                }
                self.blank_lines = 1;
            }
            None => self.write_prose(indent, line.text, false),
        }
    }

    /// Its `>` is written with the next line.
    fn open(&mut self, block: Open, element: Element, title: Option<Element>) {
        self.open.push(block);
        let at = self.out.markdown.len() + self.open[1..].iter().map(|block| block.offset + 2).sum::<usize>() - 2;
        self.out.blocks.push(Disguised { at, element, title });
    }

    fn start_line(&mut self, indent: usize) {
        let markdown = &mut self.out.markdown;
        for block in &self.open[1..] {
            markdown.extend(std::iter::repeat_n(' ', block.offset).chain(['>', ' ']));
        }
        markdown.extend(std::iter::repeat_n(' ', indent));
    }

    fn write(&mut self, indent: usize, text: &'a str) {
        self.start_line(indent);
        self.copy(text);
        self.out.markdown.push('\n');
    }

    fn write_capitalised(&mut self, word: &'a str) {
        self.start_line(0);
        let start = self.out.markdown.len();
        self.copy(word);
        self.out.markdown.get_mut(start..=start).into_iter().for_each(str::make_ascii_uppercase);
        self.out.markdown.push('\n');
    }

    /// `text` is a slice of the source.
    fn copy(&mut self, text: &'a str) {
        if !text.is_empty() {
            self.out.seams.add(self.out.markdown.len(), text.as_ptr().addr() - self.source.as_ptr().addr());
            self.out.markdown.push_str(text);
        }
    }
}

/// The text after the `:` that starts a definition.
fn definition(line: &str) -> Option<&str> {
    Some(line.strip_prefix(": ")?.trim_start_matches(' ')).filter(|text| !text.is_empty())
}

/// A blank line may stand between a term and its definition.
fn is_term(line: Line, ahead: &[Line]) -> bool {
    let next = ahead.iter().take(2).find(|next| !next.text.is_empty());
    next.is_some_and(|next| definition(next.text).is_some() && (line.indent..line.indent + TAB).contains(&next.indent))
        && definition(line.text).is_none()
        && !starts_block(line.text)
}

/// Whether a line starts an item, a heading, a quotation or fenced code.
fn starts_block(line: &str) -> bool {
    list_marker(line) > 0 || ["#", ">", "```", "~~~"].iter().any(|start| line.starts_with(start))
}

/// The length of the bullet or number that a line starts with, and of the spaces after it.
fn list_marker(line: &str) -> usize {
    let unnumbered = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let rest =
        if unnumbered.len() < line.len() { unnumbered.strip_prefix('.') } else { line.strip_prefix(['-', '*', '+']) };
    rest.filter(|rest| rest.starts_with(' ')).map_or(0, |rest| line.len() - rest.trim_start_matches(' ').len())
}
