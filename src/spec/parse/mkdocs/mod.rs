//! Turns the Markdown of a MkDocs site into CommonMark that reads the same.
//!
//! Python-Markdown sets the content of an admonition, a tab or a definition in by four spaces, which CommonMark takes
//! for code. Each becomes a quotation, so that it nests as it should, and `Disguised` says what it really is.

mod inline;
mod lists;
mod opener;

use lists::Lists;
use opener::Opener;

use super::{markdown::Disguised, mdx::Fence, origin::Seams};
use crate::{
    limits,
    spec::{marks::Element, syntax::MkDocs},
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
    lists: Lists,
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
    /// The indentation of the open fence, as it is written and in the result.
    fence_columns: (usize, usize),
    /// Those that wait for the next line to say which block they are in.
    blank_lines: usize,
    /// That of the item which the next line starts.
    marker: &'a str,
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
    let mut converter = Converter {
        source,
        site,
        open: vec![Open::default()],
        fence: Fence::default(),
        fence_columns: (0, 0),
        blank_lines: 1,
        marker: "",
        out,
    };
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
        if is_term
            && depth < limits::PAGE_DEPTH
            && let (offset, false) = block.lists.place(line.indent - block.column, true)
        {
            if !block.holds_definitions {
                let list = Open { column: line.indent, offset, holds_definitions: true, ..Open::default() };
                self.open(list, Element::Inset, None);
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
        let Open { column, lists, .. } = &mut self.open[depth];
        let indent = line.indent.saturating_sub(*column);
        if self.fence.is_open() {
            self.fence.holds(line.text);
            return self.write(self.fence_columns.1 + indent.saturating_sub(self.fence_columns.0), line.text);
        }
        // A number other than 1 in the middle of a paragraph is text.
        let may_start = |marker: &str| after_blank || !lists.is_empty() || marker.len() == 1 || marker == "1.";
        let item = lists::item(line.text).filter(|(marker, _)| may_start(marker));
        let text = item.map_or(line.text, |(_, text)| text);
        let opener = Opener::of(text).filter(|_| depth < limits::PAGE_DEPTH);
        let (mut offset, is_code) = lists.place(indent, after_blank || starts_block(line.text) || opener.is_some());
        if is_code {
            return self.write(offset, line.text);
        }
        if let Some((marker, _)) = item {
            lists.open(indent, marker);
            self.write(0, "");
            (self.marker, offset) = (marker, offset + marker.len() + 1);
        }
        let column = line.indent + if item.is_some() { 2 * TAB } else { TAB };
        match opener {
            Some(opener) => {
                if item.is_some() {
                    self.write(offset, "");
                }
                self.open_callout(&opener, Open { column, offset, ..Open::default() });
            }
            None if self.fence.holds(text) => {
                self.fence_columns = (indent + line.text.len() - text.len(), offset);
                self.write(offset, text);
            }
            None => self.write_prose(offset, text, false),
        }
    }

    fn open_callout(&mut self, opener: &Opener<'a>, block: Open) {
        self.open(block, Element::Callout(None), (!opener.title.is_empty()).then_some(Element::Label));
        match opener.title {
            "" => self.write(0, ""),
            kind if opener.is_kind => self.write_capitalised(kind),
            title => self.write_prose(0, title, true),
        }
        self.blank_lines = 1;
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
        let marker = std::mem::take(&mut self.marker);
        let gap = if marker.is_empty() { "" } else { " " };
        markdown.extend(std::iter::repeat_n(' ', indent.saturating_sub(marker.len() + gap.len())));
        markdown.extend([marker, gap]);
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
    lists::item(line).is_some() || ["#", ">", "```", "~~~"].iter().any(|start| line.starts_with(start))
}
