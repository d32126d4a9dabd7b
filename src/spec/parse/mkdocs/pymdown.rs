//! Converts the inline markup that CommonMark would read otherwise: PyMdown's marks, and code that has a `|` in a table.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Converter;

/// Matches each kind of markup in a named group. Code, formulas, links and tags are matched too, so that they stay whole.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?<code>``.+?``|`[^`]+`) | (?<unclosed>`[^`]*$) | \\. | \$[^$`]+\$
        | https?://[^\ )>]+ | \]\([^)\ ]* | <[^<>\ ]+> | \[\^[^\[\]\ ]*\]
        | \{(?: --[^{]*?-- | >>[^{]*?<< | \+\+(?<added>[^{]*?)\+\+ | ==(?<stressed>[^{]*?)== )\}
        | \{~~[^{]*?~>(?<replacement>[^{]*?)~~\}
        | ==(?<marked>[^=\ ](?:[^=]*[^=\ ])?)==
        | \^\^(?<inserted>[^\^\ ](?:[^\^]*[^\^\ ])?)\^\^ | \^(?<raised>[^\^\ ]+)\^
        | ~~ | ~(?<lowered>[^~\ ]+)~";
    Regex::new(pattern).expect("the pattern is valid")
});

impl<'a> Converter<'a> {
    /// Copies prose, and converts the markup in it.
    pub(super) fn copy_prose(&mut self, mut prose: &'a str) {
        if self.is_in_code {
            let end = prose.find('`').map(|at| at + 1);
            let code;
            (code, prose) = prose.split_at(end.unwrap_or(prose.len()));
            self.copy(code);
            self.is_in_code = end.is_none();
        }
        let mut copied = 0;
        if prose.contains(['`', '{', '=', '^', '~']) {
            for found in MARKUP.captures_iter(prose) {
                let whole = found.get_match();
                self.copy(&prose[copied..whole.start()]);
                self.convert(&found, whole.as_str());
                copied = whole.end();
            }
        }
        self.copy(&prose[copied..]);
    }

    fn convert(&mut self, found: &Captures<'a>, whole: &'a str) {
        let on = self.extensions;
        let group = |name, is_on: bool| found.name(name).filter(|_| is_on).map(|group| group.as_str());
        self.is_in_code = found.name("unclosed").is_some();
        if found.name("code").is_some() {
            self.code(whole);
        } else if on.has_critic_markup && whole.starts_with('{') {
            // Critic markup is read with its edits accepted: deletions and comments are dropped, and new words are
            // kept.
            let kept = ["added", "stressed", "replacement"].into_iter().find_map(|name| group(name, true));
            self.copy(kept.unwrap_or_default());
        } else if let Some(text) = group("marked", on.has_marks).or(group("inserted", on.has_carets)) {
            self.copy(text);
        } else if let Some(text) = group("raised", on.has_carets) {
            self.copy_in_tag("sup", text);
        } else if let Some(text) = group("lowered", on.has_tildes) {
            self.copy_in_tag("sub", text);
        } else {
            self.copy(whole);
        }
    }

    fn copy_in_tag(&mut self, name: &str, text: &'a str) {
        self.out.markdown.extend(["<", name, ">"]);
        self.copy(text);
        self.out.markdown.extend(["</", name, ">"]);
    }

    /// Copies a code span. With `inlinehilite`, a span may start with its language, as in `#!json null`, and that is
    /// dropped.
    fn code(&mut self, span: &'a str) {
        let (backticks, mut code) = span.split_at(span.len() - span.trim_start_matches('`').len());
        if self.extensions.has_inline_highlighting
            && (code.starts_with("#!") || code.starts_with(":::"))
            && let Some((_, rest)) = code.split_once(' ').filter(|(language, _)| !language.contains('/'))
        {
            code = rest;
        }
        self.copy(backticks);
        // Python-Markdown ends no cell inside code, and CommonMark does unless the `|` is escaped.
        let is_in_table = self.innermost().lists.is_in_table();
        for piece in code.split_inclusive('|') {
            match piece.strip_suffix('|') {
                Some(before) if is_in_table && !before.ends_with('\\') => {
                    self.copy(before);
                    self.out.markdown.push_str("\\|");
                }
                _ => self.copy(piece),
            }
        }
    }
}
