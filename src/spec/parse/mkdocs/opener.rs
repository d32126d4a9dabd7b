//! Parses the line that opens an admonition (`!!! note "Title"`), details (`??? note`), a tab (`=== "Title"`), or one of
//! PyMdown's fenced blocks (`/// tab | Title`).
//!
//! All of them are shown as callouts, so that no rule is folded away.

use super::line::IndentedLine;

pub(super) struct Opener<'a> {
    /// The admonition's kind, such as `note`, or else `tab`.
    pub(super) kind: &'a str,
    pub(super) title: &'a str,
    /// Whether the block has no title of its own, so that `title` is its kind, such as `note`.
    pub(super) is_kind: bool,
}

impl<'a> Opener<'a> {
    pub(super) fn of(line: &'a str) -> Option<Self> {
        let (mark, rest) = line.split_at_checked(3).filter(|(mark, _)| matches!(*mark, "!!!" | "???" | "==="))?;
        let rest = rest.trim_start_matches(['+', '!']).trim_end();
        let (kinds, title) = match rest.split_once('"') {
            Some((kinds, title)) => (kinds, Some(title.strip_suffix('"')?)),
            None => (rest, None),
        };
        let is_name = |character: char| character.is_alphanumeric() || matches!(character, ' ' | '-' | '_');
        let is_valid =
            if mark == "===" { title.is_some() && kinds.trim().is_empty() } else { kinds.chars().all(is_name) };
        let written = title.map(str::trim).or(kinds.split_whitespace().next())?;
        is_valid.then_some(Self {
            kind: kinds.split_whitespace().next().unwrap_or("tab"),
            title: written,
            is_kind: title.is_none(),
        })
    }

    /// Reads what follows the slashes of a fenced block. `options` are the indented lines under it.
    pub(super) fn of_fenced_block(header: &'a str, options: &[IndentedLine<'a>]) -> Self {
        let (name, title) = header.split_once('|').unwrap_or((header, ""));
        let kind = options.iter().find_map(|option| option.text.strip_prefix("type:")).unwrap_or(name).trim();
        // The argument of an `html` block is a tag's name.
        Self { kind, title: if kind == "html" { "" } else { title.trim() }, is_kind: false }
    }
}
