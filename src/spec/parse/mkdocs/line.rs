//! Tells what a line of Python-Markdown is from its own text.

use super::{TAB, lists, opener::Opener};

#[derive(Clone, Copy)]
pub(super) struct IndentedLine<'a> {
    pub(super) indent: usize,
    pub(super) text: &'a str,
}

impl<'a> IndentedLine<'a> {
    pub(super) fn of(written: &'a str) -> Self {
        let text = written.trim_start_matches(' ');
        Self { indent: written.len() - text.len(), text }
    }

    /// Whether this line is the term of a definition. One blank line may come between the two.
    pub(super) fn is_term(self, ahead: &[IndentedLine]) -> bool {
        let next = ahead.iter().take(2).find(|next| !next.text.is_empty());
        let defines_it = |next: &IndentedLine| {
            definition(next.text).is_some() && (self.indent..self.indent + TAB).contains(&next.indent)
        };
        next.is_some_and(defines_it) && definition(self.text).is_none() && !starts_block(self.text)
    }
}

/// What a line of a block quote has after its `>`.
pub(super) fn unquoted(line: &str) -> Option<IndentedLine<'_>> {
    let rest = line.strip_prefix('>')?;
    Some(IndentedLine::of(rest.strip_prefix(' ').unwrap_or(rest)))
}

/// Whether a line starts a new chunk without a blank line above it, as a heading or an admonition does.
pub(super) fn may_interrupt(line: &str) -> bool {
    line.starts_with('#')
        || is_rule(line)
        || Opener::of(line).is_some()
        || block_fence(line).is_some()
        || footnote(line).is_some()
}

/// Splits a line such as `/// tab | Title` into the number of its slashes and the rest. The closing `///` has no rest.
pub(super) fn block_fence(line: &str) -> Option<(usize, &str)> {
    let header = line.strip_prefix("///")?.trim_start_matches('/');
    let name = header.split('|').next()?.trim();
    if name.contains(' ') { None } else { Some((line.len() - header.len(), header.trim())) }
}

/// Splits the first line of a footnote into its label, such as `[^1]:`, and its text.
pub(super) fn footnote(line: &str) -> Option<(&str, &str)> {
    let (name, text) = line.strip_prefix("[^")?.split_once(']')?;
    let text = text.strip_prefix(':').filter(|_| !name.contains(' '))?;
    Some((&line[..line.len() - text.len()], text.trim_start()))
}

/// The meaning in a line like `*[TLS]: Transport Layer Security`. The site shows it only as a tooltip.
pub(super) fn abbreviation(line: &str) -> Option<&str> {
    let (_, rest) = line.strip_prefix("*[")?.split_once(']')?;
    rest.strip_prefix(' ').unwrap_or(rest).strip_prefix(':')
}

/// The text after the `:` that starts a definition.
pub(super) fn definition(line: &str) -> Option<&str> {
    Some(line.strip_prefix(": ")?.trim_start_matches(' ')).filter(|text| !text.is_empty())
}

/// Whether CommonMark would start an item, a heading, a block quote or fenced code at a line.
pub(super) fn starts_block(line: &str) -> bool {
    lists::looks_like_item(line) || ["#", ">", "```", "~~~"].iter().any(|start| line.starts_with(start))
}

/// Whether a line is a horizontal rule, such as `---` or `* * *`.
pub(super) fn is_rule(line: &str) -> bool {
    ['-', '*', '_'].into_iter().any(|mark| has_only(line, &[mark, ' ']) && line.matches(mark).count() >= 3)
}

/// Whether a line could make the line above it a heading.
pub(super) fn is_underline(line: &str) -> bool {
    has_only(line.trim_end(), &['=']) || has_only(line.trim_end(), &['-'])
}

/// Whether a line is the row of hyphens under a table's header.
pub(super) fn is_table_rule(line: &str) -> bool {
    has_only(line, &['|', '-', ':', ' ']) && line.contains('|') && line.contains('-')
}

/// Whether a line is an HTML block, a link's definition or a macro, and so is not a part of a paragraph.
pub(super) fn is_markup(line: &str) -> bool {
    let line = line.trim_end();
    let is_between = |start, end| line.starts_with(start) && line.ends_with(end);
    is_between('<', '>')
        || line.ends_with("-->")
        || is_between('{', '}')
        || (line.starts_with('[') && line.contains("]: "))
}

fn has_only(line: &str, characters: &[char]) -> bool {
    line.trim_start_matches(characters).is_empty()
}
