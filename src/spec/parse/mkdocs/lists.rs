//! Re-indents lists. Python-Markdown nests by four spaces and CommonMark by the marker's width, so prose could
//! otherwise turn into code.

use super::TAB;
use crate::limits;

/// The items that are open in one block, outermost first.
#[derive(Default)]
pub(super) struct Lists(Vec<ListItem>);

struct ListItem {
    /// The indentation of the item's marker in the source.
    indent: usize,
    /// The column of the item's text in the result.
    column: usize,
}

impl Lists {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the result's column for a line with this indentation, and whether the line is code. `ends_items` is
    /// false for a line that only continues a paragraph.
    pub(super) fn place(&mut self, indent: usize, ends_items: bool) -> (usize, bool) {
        let depth = self.0.partition_point(|item| item.indent + 1 < indent);
        let (column, code) = match self.0[..depth].last() {
            Some(item) => (item.column, (TAB * (depth + 1)).max(item.indent + 2 * TAB)),
            None => (0, TAB),
        };
        if ends_items {
            self.0.truncate(depth);
        }
        if indent >= code { (column + TAB + indent - code, true) } else { (column, false) }
    }

    /// Opens an item on the line that was just placed. `marker` has no spaces after it.
    pub(super) fn open(&mut self, indent: usize, marker: &str) {
        let column = self.0.last().map_or(0, |item| item.column) + marker.len() + 1;
        if self.0.len() < limits::PAGE_DEPTH {
            self.0.push(ListItem { indent, column });
        }
    }
}

/// The bullet or number that a line starts with, and the text after it.
pub(super) fn item(line: &str) -> Option<(&str, &str)> {
    let (marker, text) = line.split_at(line.bytes().take(10).position(|byte| byte == b' ')?);
    let is_number = marker.strip_suffix('.').is_some_and(|digits| digits.parse::<u32>().is_ok());
    let is_rule = line.bytes().all(|byte| byte == b' ' || byte == line.as_bytes()[0]);
    if (is_number || matches!(marker, "-" | "*" | "+")) && !is_rule {
        Some((marker, text.trim_start_matches(' ')))
    } else {
        None
    }
}
