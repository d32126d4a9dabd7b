//! Finds the lists that Python-Markdown finds, which are not always those of CommonMark.
//!
//! Python-Markdown splits a page into chunks at its blank lines. The first line of a chunk decides which item the chunk
//! is in, and whether it is a list or a table. An item nests for every four spaces, whatever the width of its marker.

use super::{
    PythonExtensions, TAB,
    line::{IndentedLine, footnote, is_table_rule, may_interrupt},
};
use crate::limits;

/// The lists of one block, such as the page or an admonition.
#[derive(Default)]
pub(super) struct Lists {
    /// The items that are open, outermost first.
    open: Vec<OpenItem>,
    chunk: Option<Chunk>,
}

#[derive(Clone, Copy)]
struct OpenItem {
    kind: ItemKind,
    /// The column of the item's text in the converted page.
    column: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum ItemKind {
    Bullet,
    Numbered,
    /// A footnote holds the indented blocks under it, as an item does.
    Footnote,
}

#[derive(Clone, Copy)]
struct Chunk {
    /// How many items the chunk is nested in.
    depth: usize,
    is_list: bool,
    is_table: bool,
}

/// What a line is, as far as its indentation and its marker tell.
pub(super) enum LineRole<'a> {
    /// The line starts an item or a footnote. `marker` is the one to write for CommonMark.
    Item {
        marker: &'a str,
        text: &'a str,
    },
    /// `indent` is the line's indentation within the item that it belongs to.
    Text {
        indent: usize,
    },
    Code {
        indent: usize,
    },
}

impl Lists {
    /// The column at which the text of the innermost item starts in the converted page.
    pub(super) fn column(&self) -> usize {
        self.open.last().map_or(0, |item| item.column)
    }

    pub(super) fn end_chunk(&mut self) {
        self.chunk = None;
    }

    /// Ends the current chunk unless it is a list, so that the next line can start a list or a table.
    pub(super) fn end_paragraph(&mut self) {
        self.chunk.take_if(|chunk| !chunk.is_list);
    }

    /// Whether the current chunk is a list.
    pub(super) fn is_in_list(&self) -> bool {
        self.chunk.is_some_and(|chunk| chunk.is_list)
    }

    /// Whether the current chunk is a table.
    pub(super) fn is_in_table(&self) -> bool {
        self.chunk.is_some_and(|chunk| chunk.is_table)
    }

    /// Takes the next line, and opens and closes items for it.
    pub(super) fn place<'a>(
        &mut self,
        line: IndentedLine<'a>,
        ahead: &[IndentedLine],
        extensions: PythonExtensions,
    ) -> LineRole<'a> {
        let Some(chunk) = self.chunk else { return self.start_chunk(line, ahead, extensions) };
        let step = extensions.list_indent.unwrap_or(TAB);
        // A line with less indentation than its chunk is still in that chunk.
        let indent = line.indent.checked_sub(chunk.depth * step).unwrap_or(line.indent);
        if let Some((marker, text)) = item(line.text, extensions) {
            let depth = chunk.depth + indent / step;
            let is_other_kind = self.open.get(depth).is_some_and(|last| last.kind != kind_of(marker));
            if chunk.is_list && depth <= self.open.len() && !(extensions.has_sane_lists && is_other_kind) {
                return LineRole::Item { marker: self.open_item(depth, marker, extensions), text };
            }
            if !chunk.is_list && extensions.has_breakless_lists {
                return self.start_chunk(line, ahead, extensions);
            }
        }
        let nested_in_chunk = self.open.len().saturating_sub(chunk.depth + 1);
        match indent - step * nested_in_chunk.min(indent / step) {
            0 if may_interrupt(line.text) => self.start_chunk(line, ahead, extensions),
            indent => LineRole::Text { indent },
        }
    }

    fn start_chunk<'a>(
        &mut self,
        line: IndentedLine<'a>,
        ahead: &[IndentedLine],
        extensions: PythonExtensions,
    ) -> LineRole<'a> {
        let step = extensions.list_indent.unwrap_or(TAB);
        let depth = self.open.len().min(line.indent / step);
        let indent = line.indent - depth * step;
        let item = item(line.text, extensions).filter(|_| indent < step);
        let is_table = ahead.first().is_some_and(|next| is_table_rule(next.text));
        self.chunk = Some(Chunk { depth, is_list: item.is_some(), is_table });
        if let Some((marker, text)) = item {
            return LineRole::Item { marker: self.open_item(depth, marker, extensions), text };
        }
        self.open.truncate(depth);
        if let Some((marker, text)) = footnote(line.text).filter(|_| line.indent < TAB && depth == 0) {
            self.open.push(OpenItem { kind: ItemKind::Footnote, column: TAB });
            self.chunk = (!text.is_empty()).then_some(Chunk { depth: 1, is_list: false, is_table: false });
            return LineRole::Item { marker, text };
        }
        if indent < TAB {
            return LineRole::Text { indent };
        }
        self.end_chunk();
        LineRole::Code { indent }
    }

    /// Opens an item, and returns the marker with which CommonMark puts it into the same list.
    fn open_item<'a>(&mut self, depth: usize, written: &'a str, extensions: PythonExtensions) -> &'a str {
        // Without `sane_lists`, the first item decides the kind of a list, and its numbers start at 1.
        let kind = match self.open.get(depth) {
            Some(last) if last.kind != ItemKind::Footnote && !extensions.has_sane_lists => last.kind,
            _ => kind_of(written),
        };
        let marker = match kind {
            ItemKind::Numbered if extensions.has_sane_lists => written,
            ItemKind::Numbered => "1.",
            _ => "-",
        };
        self.open.truncate(depth.min(limits::PAGE_DEPTH));
        self.open.push(OpenItem { kind, column: self.column() + marker.len() + 1 });
        marker
    }
}

fn kind_of(marker: &str) -> ItemKind {
    if marker.len() > 1 { ItemKind::Numbered } else { ItemKind::Bullet }
}

/// The bullet or number that a line starts with, and the text after it.
pub(super) fn item(line: &str, extensions: PythonExtensions) -> Option<(&str, &str)> {
    marked(line).filter(|(marker, _)| extensions.has_fancy_lists || !marker.ends_with(')'))
}

/// Whether CommonMark would start an item at a line. It also takes `1)` for a number.
pub(super) fn looks_like_item(line: &str) -> bool {
    marked(line).is_some()
}

fn marked(line: &str) -> Option<(&str, &str)> {
    let (marker, text) = line.split_at(line.bytes().take(10).position(|byte| matches!(byte, b' ' | b'\t'))?);
    let is_number = marker.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u32>().is_ok());
    let is_rule = line.bytes().all(|byte| byte == b' ' || byte == line.as_bytes()[0]);
    if (is_number || matches!(marker, "-" | "*" | "+")) && !is_rule {
        Some((marker, text.trim_start_matches([' ', '\t'])))
    } else {
        None
    }
}
