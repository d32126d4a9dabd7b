//! Converts one line of Python-Markdown prose: its attribute lists, its icons, and headings that CommonMark would miss.

use super::{
    Converter, TAB,
    line::{self, IndentedLine, starts_block},
    lists,
};

/// The most bytes that an attribute list or an emoji's name may have.
const LONGEST: usize = 512;
const ICON_SETS: [&str; 4] = ["material-", "fontawesome-", "octicons-", "simple-"];

impl<'a> Converter<'a> {
    /// Writes a line of a paragraph, a heading or a table. What only CommonMark would take for a block stays text.
    pub(super) fn write_text(&mut self, offset: usize, line: IndentedLine<'a>) {
        let (text, starts_item) = (line.text, !self.marker.is_empty());
        let is_heading_line = text.starts_with('#') || line::is_underline(text);
        if line::is_rule(text) && (1..TAB).contains(&line.indent) {
            self.start_line(offset);
            self.out.markdown.push_str("***\n");
        } else if (line.indent > 0 && (is_heading_line || starts_block(text)))
            || (lists::looks_like_item(text) && !starts_item)
            || (line::is_table_rule(text) && !self.innermost().lists.is_in_table())
        {
            return self.write_plain(offset, text);
        } else if let Some(meaning) = line::abbreviation(text).filter(|_| self.extensions.has_abbreviations) {
            self.awaits_meaning = meaning.trim().is_empty();
        } else {
            self.write_prose(offset, text, false);
        }
        if is_heading_line || line::is_rule(text) || line::is_markup(text) {
            self.innermost().lists.end_paragraph();
        }
    }

    /// Writes a line of prose. A title is written as plain text, even if it starts like a heading or a list.
    pub(super) fn write_prose(&mut self, indent: usize, line: &'a str, is_title: bool) {
        self.start_line(indent);
        let level = line.bytes().take(6).take_while(|&byte| byte == b'#').count();
        if is_title {
            self.title(line);
        } else if level > 0 {
            self.heading(line.split_at(level));
        } else if let Some(id) = self.attributes_alone(line.trim_end()) {
            self.anchor(id, true);
        } else {
            self.text(line, false);
        }
        self.out.markdown.push('\n');
        // An element with the `markdown` attribute holds Markdown, which CommonMark reads only after a blank line.
        if line.starts_with('<') && line.trim_end().ends_with('>') && line.contains(" markdown") {
            self.blank_lines = 1;
        }
    }

    /// Writes a line so that CommonMark takes it for text, whatever it starts with.
    fn write_plain(&mut self, indent: usize, line: &'a str) {
        self.start_line(indent);
        self.anchor(None, true);
        self.text(line, false);
        self.out.markdown.push('\n');
    }

    /// If a line is only an attribute list, returns the id that it gives the paragraph above, if any.
    fn attributes_alone(&self, line: &'a str) -> Option<Option<&'a str>> {
        let (length, id) = self.attributes(line)?;
        if length == line.len() && looks_like_attributes(line) { Some(id) } else { None }
    }

    fn title(&mut self, line: &'a str) {
        let has_attributes = line.rfind(" {").is_some_and(|at| looks_like_attributes(&line[at + 1..]));
        let (line, id) = if has_attributes { self.without_final_attributes(line) } else { (line, None) };
        self.anchor(id, starts_block(line) || line.starts_with('<'));
        self.text(line, false);
    }

    /// Writes a heading. Python-Markdown needs no space after the opening `#`, nor before the closing ones.
    fn heading(&mut self, (marks, title): (&'a str, &'a str)) {
        let title = title.trim_end();
        let title = if title.ends_with("\\#") { title } else { title.trim_end_matches('#') };
        let (title, id) = self.without_final_attributes(title.trim());
        self.copy(marks);
        self.out.markdown.push(' ');
        self.text(if id.is_some() { title.trim_end_matches('#') } else { title }, true);
        if let Some(id) = id {
            self.out.markdown.extend([" {#", &id.replace('_', "\\_"), "}"]);
            self.out.ids.push(id.to_owned());
        }
    }

    fn without_final_attributes(&self, line: &'a str) -> (&'a str, Option<&'a str>) {
        let last = line.rfind(" {").and_then(|at| Some((at, self.attributes(&line[at + 1..])?)));
        match last.filter(|(at, (length, _))| at + 1 + length == line.len()) {
            Some((at, (_, id))) => (line[..at].trim_end(), id),
            None => (line, None),
        }
    }

    /// Copies a line with an `<icon>` tag for each icon, and without the attribute lists after links, images, code
    /// and emphasis.
    pub(super) fn text(&mut self, line: &'a str, is_heading: bool) {
        let (mut copied, mut is_in_code) = (0, false);
        for at in memchr::memchr3_iter(b'`', b'{', b':', line.as_bytes()) {
            let (before, rest) = line.split_at(at);
            is_in_code ^= rest.starts_with('`') && !before.ends_with('`');
            if is_in_code || at < copied {
                continue;
            }
            let follows_link = before.ends_with([')', ']']) && !is_heading;
            let follows_element = (before.ends_with([')', ']', '`', '*', '_']) || (at == copied && at > 0))
                && (looks_like_attributes(rest) || (follows_link && rest.starts_with("{ ")));
            let dropped = if follows_element {
                self.attributes(rest)
            } else {
                self.emoji(before, rest, is_heading).map(|length| (length, None))
            };
            if let Some((length, id)) = dropped {
                self.copy_prose(&line[copied..at]);
                self.anchor(id, !is_heading);
                if !follows_element && !is_heading {
                    self.out.markdown.extend(["<icon icon=\"", rest[..length].trim_matches(':'), "\"/>"]);
                }
                copied = at + length;
            }
        }
        self.copy_prose(&line[copied..]);
    }

    /// Writes an empty `<a>` for an id. With `is_needed` it is written anyway, so that the next text starts no block.
    fn anchor(&mut self, id: Option<&str>, is_needed: bool) {
        if id.is_some() || is_needed {
            self.out.markdown.extend(["<a id=\"", id.unwrap_or_default(), "\"></a>"]);
            self.out.ids.extend(id.map(str::to_owned));
        }
    }

    /// The length of the attribute list that `text` starts with, and the id that it gives.
    fn attributes(&self, text: &'a str) -> Option<(usize, Option<&'a str>)> {
        let inner =
            inside_braces(text).filter(|inner| self.extensions.has_attribute_lists && !inner.trim().is_empty())?;
        let id = |word: &'a str| {
            word.strip_prefix('#').or_else(|| Some(word.strip_prefix("id=")?.trim_matches(['"', '\''])))
        };
        let id = inner.trim_start_matches(':').split(' ').filter_map(id).next_back();
        Some((inner.len() + 2, id.filter(|id| !id.is_empty() && !id.contains(['"', '<', '>', '\\']))))
    }

    /// The length of the `:name:` that `text` starts with. Outside headings only icons count, since others may be text.
    fn emoji(&self, before: &str, text: &str, is_heading: bool) -> Option<usize> {
        let rest = text.strip_prefix(':')?;
        if !self.extensions.has_emoji || before.ends_with(char::is_alphanumeric) {
            return None;
        }
        let is_in_name = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_+-".contains(byte);
        let (name, after) = rest.split_at(rest.bytes().take(LONGEST).take_while(is_in_name).count());
        let is_emoji = (is_heading && !name.is_empty()) || ICON_SETS.iter().any(|set| name.starts_with(set));
        if is_emoji && after.starts_with(':') { Some(name.len() + 2) } else { None }
    }
}

fn inside_braces(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('{')?;
    let end = memchr::memchr2(b'}', b'{', &rest.as_bytes()[..rest.len().min(LONGEST)])?;
    if rest[end..].starts_with('}') { Some(&rest[..end]) } else { None }
}

/// Whether braces start with a class, an id or a setting, unlike those of `{"a": 1}` or `/tasks/{id}`.
fn looks_like_attributes(text: &str) -> bool {
    let first = inside_braces(text).and_then(|inner| inner.split_whitespace().next()).unwrap_or_default();
    (first.starts_with([':', '.', '#']) && !first.starts_with("..")) || first.contains('=')
}
