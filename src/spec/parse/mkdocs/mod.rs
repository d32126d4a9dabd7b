//! Turns the Markdown of a MkDocs site into CommonMark that reads the same.
//!
//! Python-Markdown indents the content of an admonition, a tab or a definition by four spaces, which CommonMark takes
//! for code. Each becomes a block quote, so that it nests correctly, and a `ConvertedBlock` says what it really is.

mod inline;
mod lists;
mod opener;

use lists::Lists;
use opener::Opener;

use super::{markdown::ConvertedBlock, mdx::Fence, origin::OffsetMap};
use crate::{limits, spec::marks::Element};

const TAB: usize = 4;
/// Each blank line gets a `>` for every open block, so without a bound the result could outgrow the page.
const MOST_BLANK_LINES: usize = 4;

/// The extensions of Python-Markdown that change a page's text or its ids.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::spec) struct PythonExtensions {
    pub(in crate::spec) has_attribute_lists: bool,
    pub(in crate::spec) has_emoji: bool,
    pub(in crate::spec) has_abbreviations: bool,
    pub(in crate::spec) has_footnotes: bool,
    pub(in crate::spec) has_smart_dashes: bool,
}

#[derive(Default)]
pub(super) struct Converted {
    pub(super) markdown: String,
    /// Maps offsets in `markdown` to offsets in the text that was converted.
    pub(super) offsets: OffsetMap,
    pub(super) blocks: Vec<ConvertedBlock>,
    /// The ids that attribute lists set. A generated heading id must differ from them.
    pub(super) ids: Vec<String>,
}

/// A block that is open. The outermost one is the page.
#[derive(Default)]
struct OpenBlock {
    /// The column of the block's content in the source.
    column: usize,
    /// How far the block's `>` is from the start of its parent's content.
    offset: usize,
    /// Whether the block is a definition list, which has no indentation of its own.
    holds_definitions: bool,
    lists: Lists,
}

#[derive(Clone, Copy)]
struct IndentedLine<'a> {
    indent: usize,
    text: &'a str,
}

#[derive(Default)]
struct Converter<'a> {
    source: &'a str,
    extensions: PythonExtensions,
    open: Vec<OpenBlock>,
    fence: Fence,
    /// The indentation of the open fence, as it is written and in the result.
    fence_columns: (usize, usize),
    /// The blank lines that are not written yet, because the next line decides which block they are in.
    blank_lines: usize,
    /// The marker of the list item that the next written line starts.
    marker: &'a str,
    /// Whether the last line named an abbreviation, and left its meaning for the next line.
    awaits_meaning: bool,
    out: Converted,
}

/// Converts a page. `source` must be indented with spaces.
pub(super) fn convert(source: &str, extensions: PythonExtensions) -> Converted {
    let line = |written| {
        let text = str::trim_start_matches(written, ' ');
        IndentedLine { indent: written.len() - text.len(), text }
    };
    let lines: Vec<IndentedLine> = source.lines().map(line).collect();
    let mut converter =
        Converter { source, extensions, open: vec![OpenBlock::default()], blank_lines: 1, ..Converter::default() };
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
    fn line(&mut self, line: IndentedLine<'a>, ahead: &[IndentedLine]) {
        let after_blank = self.blank_lines > 0;
        if std::mem::take(&mut self.awaits_meaning) && !after_blank {
            return;
        }
        let is_term = !self.fence.is_open() && is_term(line, ahead);
        let starts_definition = if self.fence.is_open() { None } else { definition(line.text) };
        if !self.close_blocks(line, is_term, starts_definition.is_some()) {
            // CommonMark also lets a paragraph continue without the `>` of its blocks.
            self.text(line.text, false);
            return self.out.markdown.push('\n');
        }
        (0..std::mem::take(&mut self.blank_lines).min(MOST_BLANK_LINES)).for_each(|_| self.write(0, ""));
        let depth = self.open.len() - 1;
        let block = &mut self.open[depth];
        if line.indent < block.column
            && let Some(text) = starts_definition
        {
            self.write(0, "");
            return self.content(IndentedLine { indent: self.open[depth].column, text }, true);
        }
        if is_term
            && depth < limits::PAGE_DEPTH
            && let (offset, false) = block.lists.place(line.indent - block.column, true)
        {
            if !block.holds_definitions {
                let list = OpenBlock { column: line.indent, offset, holds_definitions: true, ..OpenBlock::default() };
                self.open(list, Element::Inset, None);
            }
            self.open(
                OpenBlock { column: line.indent + TAB, ..OpenBlock::default() },
                Element::Definition,
                Some(Element::Term),
            );
            return self.write_prose(0, line.text, true);
        }
        self.content(line, after_blank);
    }

    /// Closes the blocks that a line is outside of. Returns false if the line continues a definition's paragraph
    /// instead.
    fn close_blocks(&mut self, line: IndentedLine, is_term: bool, starts_definition: bool) -> bool {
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

    fn goes_on_with_paragraph(&self, line: IndentedLine) -> bool {
        let starts_block = starts_block(line.text) || Opener::of(line.text).is_some();
        self.blank_lines == 0 && !self.fence.is_open() && !starts_block
    }

    fn content(&mut self, line: IndentedLine<'a>, after_blank: bool) {
        let depth = self.open.len() - 1;
        let OpenBlock { column, lists, .. } = &mut self.open[depth];
        let indent = line.indent.saturating_sub(*column);
        if self.fence.is_open() {
            self.fence.holds(line.text);
            return self.write(self.fence_columns.1 + indent.saturating_sub(self.fence_columns.0), line.text);
        }
        // A number other than 1 in the middle of a paragraph is text.
        let may_start = |marker: &str| after_blank || !lists.is_empty() || marker.len() == 1 || marker == "1.";
        let item = lists::item(line.text).filter(|(marker, _)| may_start(marker));
        let text = item.map_or(line.text, |(_, text)| text);
        let opener = if depth < limits::PAGE_DEPTH { Opener::of(text) } else { None };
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
                self.open_callout(&opener, OpenBlock { column, offset, ..OpenBlock::default() });
            }
            None if self.fence.holds(text) => {
                self.fence_columns = (indent + line.text.len() - text.len(), offset);
                self.write(offset, text);
            }
            None if item.is_none() && indent % TAB != 0 => self.write_unaligned(offset, text),
            None => match abbreviation(text) {
                Some(meaning) if self.extensions.has_abbreviations => self.awaits_meaning = meaning.trim().is_empty(),
                _ => self.write_prose(offset, text, false),
            },
        }
    }

    /// Writes a line that is indented past the start of its block. Unlike CommonMark, Python-Markdown takes no such
    /// line for a heading or its underline.
    fn write_unaligned(&mut self, indent: usize, line: &'a str) {
        let is_run_of = |mark: u8| line.trim_end().bytes().all(|byte| byte == mark);
        if is_run_of(b'-') && line.starts_with("---") {
            self.start_line(indent);
            self.out.markdown.push_str("***\n");
        } else if line.starts_with('#') || is_run_of(b'=') {
            self.start_line(indent);
            self.out.markdown.push('\\');
            self.text(line, false);
            self.out.markdown.push('\n');
        } else {
            self.write_prose(indent, line, false);
        }
    }

    fn open_callout(&mut self, opener: &Opener<'a>, block: OpenBlock) {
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

    /// Opens a block. Its `>` is written with the next line.
    fn open(&mut self, block: OpenBlock, element: Element, title: Option<Element>) {
        self.open.push(block);
        let at = self.out.markdown.len() + self.open[1..].iter().map(|block| block.offset + 2).sum::<usize>() - 2;
        self.out.blocks.push(ConvertedBlock { at, element, title, container_kind: None });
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
        if let Some(initial) = self.out.markdown.get_mut(start..=start) {
            initial.make_ascii_uppercase();
        }
        self.out.markdown.push('\n');
    }

    /// Copies `text`, which must be a slice of the source, and records where it came from.
    fn copy(&mut self, text: &'a str) {
        if !text.is_empty() {
            self.out.offsets.add(self.out.markdown.len(), text.as_ptr().addr() - self.source.as_ptr().addr());
            self.out.markdown.push_str(text);
        }
    }
}

/// The meaning in a line like `*[TLS]: Transport Layer Security`. The site shows it only as a tooltip.
fn abbreviation(line: &str) -> Option<&str> {
    let (_, rest) = line.strip_prefix("*[")?.split_once(']')?;
    rest.strip_prefix(' ').unwrap_or(rest).strip_prefix(':')
}

/// The text after the `:` that starts a definition.
fn definition(line: &str) -> Option<&str> {
    Some(line.strip_prefix(": ")?.trim_start_matches(' ')).filter(|text| !text.is_empty())
}

/// Whether a line is the term of a definition. One blank line may come between the two.
fn is_term(line: IndentedLine, ahead: &[IndentedLine]) -> bool {
    let next = ahead.iter().take(2).find(|next| !next.text.is_empty());
    next.is_some_and(|next| definition(next.text).is_some() && (line.indent..line.indent + TAB).contains(&next.indent))
        && definition(line.text).is_none()
        && !starts_block(line.text)
}

/// Whether a line starts an item, a heading, a quotation or fenced code.
fn starts_block(line: &str) -> bool {
    lists::item(line).is_some() || ["#", ">", "```", "~~~"].iter().any(|start| line.starts_with(start))
}
