//! Converts a block quote like a page of its own, so that its lists follow Python-Markdown's rules too.

use super::{
    Converter, OpenBlock,
    line::{self, IndentedLine},
    lists,
};
use crate::spec::parse::mdx::Fence;

impl<'a> Converter<'a> {
    /// Converts the block quote whose first line has `first` after its `>`, and takes its other lines from `ahead`.
    /// `column` is where the content of the item or block around the quote starts in the source.
    pub(super) fn block_quote(&mut self, first: IndentedLine<'a>, column: usize, ahead: &mut &[IndentedLine<'a>]) {
        let others = ahead.iter().map_while(|&line| self.continue_quote(line, column));
        let quoted: Vec<IndentedLine> = std::iter::once(first).chain(others).collect();
        *ahead = &ahead[quoted.len() - 1..];

        let (depth, offset) = (self.open.len(), self.innermost().lists.column());
        self.start_block(OpenBlock { offset, ..OpenBlock::default() });
        self.lines(&quoted);
        self.open.truncate(depth);
        (self.fence, self.blank_lines) = (Fence::default(), 0);
    }

    /// Returns what a line adds to the quote above it. A line without a `>` is still in the quote, unless it starts
    /// another block or an item of the list around the quote.
    fn continue_quote(&self, line: IndentedLine<'a>, column: usize) -> Option<IndentedLine<'a>> {
        let block = self.open.last()?;
        let indent_in_block = line.indent.checked_sub(block.column)?;
        if let Some(quoted) = line::unquoted(line.text) {
            return Some(quoted);
        }
        let ends_quote = match lists::item(line.text, self.extensions) {
            Some(_) => block.lists.is_in_list(),
            None => line.text.is_empty() || line::starts_block(line.text) || line::may_interrupt(line.text),
        };
        let indent = line.indent.checked_sub(column).unwrap_or(indent_in_block);
        if ends_quote { None } else { Some(IndentedLine { indent, ..line }) }
    }
}
