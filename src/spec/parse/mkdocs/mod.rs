//! Turns the Markdown of a MkDocs site into CommonMark that reads the same.
//!
//! Python-Markdown indents the content of an admonition, a tab or a definition by four spaces, which CommonMark takes
//! for code. Each becomes a block quote, so that it nests correctly, and a `ConvertedBlock` says what it really is.
//!
//! This file decides which block each line is in. `lists` and `quotes` read those two kinds of block, `inline` and
//! `pymdown` convert a line's text, and `writer` writes the result.

mod inline;
mod line;
mod lists;
mod opener;
mod pymdown;
mod quotes;
mod writer;

use line::{IndentedLine, starts_block};
use lists::{LineRole, Lists};
use opener::Opener;

use super::{markdown::ConvertedBlock, mdx::Fence, origin::OffsetMap};
use crate::{limits, spec::marks::Element};

const TAB: usize = 4;
/// Each blank line gets a `>` for every open block, so without a bound the result could outgrow the page.
const MOST_BLANK_LINES: usize = 4;

/// The extensions of Python-Markdown that change a page's text, its lists or its ids.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::spec) struct PythonExtensions {
    pub(in crate::spec) has_attribute_lists: bool,
    pub(in crate::spec) has_emoji: bool,
    pub(in crate::spec) has_abbreviations: bool,
    pub(in crate::spec) has_footnotes: bool,
    pub(in crate::spec) has_smart_dashes: bool,
    /// This and the next four fields say whether PyMdown's `inlinehilite`, `mark`, `caret`, `tilde` and `critic` are
    /// on.
    pub(in crate::spec) has_inline_highlighting: bool,
    pub(in crate::spec) has_marks: bool,
    pub(in crate::spec) has_carets: bool,
    pub(in crate::spec) has_tildes: bool,
    pub(in crate::spec) has_critic_markup: bool,
    /// Whether a bullet and a numbered item are never in one list.
    pub(in crate::spec) has_sane_lists: bool,
    /// Whether `1)` starts an item too.
    pub(in crate::spec) has_fancy_lists: bool,
    /// Whether a list needs no blank line above it.
    pub(in crate::spec) has_breakless_lists: bool,
    /// How many spaces nest one list in another, if an extension sets another number than four.
    pub(in crate::spec) list_indent: Option<usize>,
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
    /// For a fenced block, the number of slashes that close it.
    slashes: usize,
    lists: Lists,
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
    /// Whether the last line ended inside a code span.
    is_in_code: bool,
    out: Converted,
}

/// Converts a page. `source` must be indented with spaces.
pub(super) fn convert(source: &str, extensions: PythonExtensions) -> Converted {
    let lines: Vec<IndentedLine> = source.lines().map(IndentedLine::of).collect();
    let mut converter =
        Converter { source, extensions, open: vec![OpenBlock::default()], blank_lines: 1, ..Converter::default() };
    converter.lines(&lines);
    converter.out
}

impl<'a> Converter<'a> {
    fn lines(&mut self, mut lines: &[IndentedLine<'a>]) {
        while let Some((&line, mut ahead)) = lines.split_first() {
            if line.text.is_empty() {
                self.blank_lines += 1;
            } else {
                self.line(line, &mut ahead);
            }
            lines = ahead;
        }
    }

    /// Converts a line. If it starts a block quote, the rest of the quote is taken from `ahead`.
    fn line(&mut self, line: IndentedLine<'a>, ahead: &mut &[IndentedLine<'a>]) {
        let after_blank = self.blank_lines > 0;
        self.is_in_code &= !after_blank && !starts_block(line.text) && !self.innermost().lists.is_in_table();
        if std::mem::take(&mut self.awaits_meaning) && !after_blank {
            return;
        }
        let is_term = !self.fence.is_open() && line.is_term(ahead);
        let starts_definition = if self.fence.is_open() { None } else { line::definition(line.text) };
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
            block.lists.end_chunk();
            self.write(0, "");
            return self.content(IndentedLine { indent: 0, text }, ahead);
        }
        if after_blank && !self.fence.is_open() {
            block.lists.end_chunk();
        }
        let inside = IndentedLine { indent: line.indent.saturating_sub(block.column), ..line };
        if is_term && depth < limits::PAGE_DEPTH { self.term(inside) } else { self.content(inside, ahead) }
    }

    /// Opens a definition at its term, whose indentation is counted from the start of the innermost block.
    fn term(&mut self, line: IndentedLine<'a>) {
        let (extensions, block) = (self.extensions, self.innermost());
        block.lists.end_chunk();
        let role = block.lists.place(line, &[], extensions);
        let (column, offset) = (block.column + line.indent, block.lists.column());
        if let LineRole::Code { indent } = role {
            return self.write(offset + indent, line.text);
        }
        if !block.holds_definitions {
            let list = OpenBlock { column, offset, holds_definitions: true, ..OpenBlock::default() };
            self.open(list, Element::Inset, None);
        }
        let definition = OpenBlock { column: column + TAB, ..OpenBlock::default() };
        self.open(definition, Element::Definition, Some(Element::Term));
        self.write_prose(0, line.text, true);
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
        let starts_block = starts_block(line.text) || line::may_interrupt(line.text);
        self.blank_lines == 0 && !self.fence.is_open() && !starts_block
    }

    fn innermost(&mut self) -> &mut OpenBlock {
        let depth = self.open.len() - 1;
        &mut self.open[depth]
    }

    /// Converts a line whose indentation is counted from the start of the innermost block.
    fn content(&mut self, line: IndentedLine<'a>, ahead: &mut &[IndentedLine<'a>]) {
        if self.fence.is_open() {
            self.fence.holds(line.text);
            return self.write(self.fence_columns.1 + line.indent.saturating_sub(self.fence_columns.0), line.text);
        }
        let (extensions, block) = (self.extensions, self.innermost());
        let role = block.lists.place(line, ahead, extensions);
        let offset = block.lists.column();
        let (indent, text) = match role {
            LineRole::Code { indent } => return self.write(offset + indent, line.text),
            LineRole::Text { indent } => (indent, line.text),
            LineRole::Item { marker, text } => {
                self.write(0, "");
                self.marker = marker;
                (0, text)
            }
        };
        // The column in the source at which the content of the innermost item or block starts.
        let column = self.innermost().column + line.indent - indent + if self.marker.is_empty() { 0 } else { TAB };
        let may_nest = self.open.len() <= limits::PAGE_DEPTH;
        if let Some(opener) = Opener::of(text).filter(|_| may_nest && indent == 0) {
            self.innermost().lists.end_chunk();
            self.open_callout(&opener, OpenBlock { column: column + TAB, offset, ..OpenBlock::default() });
        } else if let Some((slashes, header)) = line::block_fence(text).filter(|_| may_nest && indent < TAB) {
            self.innermost().lists.end_chunk();
            self.fenced_block(header, OpenBlock { column, offset, slashes, ..OpenBlock::default() }, ahead);
        } else if let Some(first) = line::unquoted(text).filter(|_| may_nest && indent < TAB) {
            self.block_quote(first, column, ahead);
        } else if self.fence.holds(text) {
            self.fence_columns = (line.indent + line.text.len() - text.len(), offset);
            self.write(offset, text);
        } else {
            self.write_text(offset, IndentedLine { indent, text });
        }
    }

    /// Opens or closes one of PyMdown's fenced blocks, whose content is not indented. Takes its options from `ahead`.
    fn fenced_block(&mut self, header: &'a str, block: OpenBlock, ahead: &mut &[IndentedLine<'a>]) {
        if header.is_empty() {
            self.open.pop_if(|innermost| innermost.slashes == block.slashes);
            self.blank_lines = 1;
        } else {
            let has_key = |text: &str| text.split_once(':').is_some_and(|(key, _)| !key.contains(' '));
            let is_option = |line: &&IndentedLine| line.indent >= block.column + TAB && has_key(line.text);
            let (options, rest) = ahead.split_at(ahead.iter().take_while(is_option).count());
            *ahead = rest;
            self.open_callout(&Opener::of_fenced_block(header, options), block);
        }
    }
}
