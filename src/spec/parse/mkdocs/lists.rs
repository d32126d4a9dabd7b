//! Python-Markdown nests by four spaces, and CommonMark by the width of the marker. Where they differ, prose could
//! turn into code, so each line is set to the column of its item's text.

use super::TAB;
use crate::limits;

/// The items that are open in one block, outermost first.
#[derive(Default)]
pub(super) struct Lists(Vec<Item>);

struct Item {
    /// That of its marker in the source.
    indent: usize,
    /// Where its text starts in the result.
    column: usize,
}

impl Lists {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The column for what is written at this indentation, and whether it is code. `ends_items` says whether it is
    /// more than the rest of a paragraph.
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

    /// One that was just placed. `marker` has no spaces after it.
    pub(super) fn open(&mut self, indent: usize, marker: &str) {
        let column = self.0.last().map_or(0, |item| item.column) + marker.len() + 1;
        if self.0.len() < limits::PAGE_DEPTH {
            self.0.push(Item { indent, column });
        }
    }
}

/// The bullet or number that a line starts with, and the text after it.
pub(super) fn item(line: &str) -> Option<(&str, &str)> {
    let (marker, text) = line.split_at(line.bytes().take(10).position(|byte| byte == b' ')?);
    let is_number = marker.strip_suffix('.').is_some_and(|digits| digits.parse::<u32>().is_ok());
    let is_rule = line.bytes().all(|byte| byte == b' ' || byte == line.as_bytes()[0]);
    ((is_number || matches!(marker, "-" | "*" | "+")) && !is_rule).then(|| (marker, text.trim_start_matches(' ')))
}
