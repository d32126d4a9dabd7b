//! Parses the line that opens an admonition (`!!! note "Title"`), details (`??? note`) or a tab (`=== "Title"`).
//!
//! All three are shown as callouts, so that no rule is folded away.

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
}
