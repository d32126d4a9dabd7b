//! Turns MDX into CommonMark that reads the same.
//!
//! CommonMark takes `<Note>` and the lines under it for raw HTML, and their indentation for code. So each component's
//! tag gets a block of its own, and its content loses the extra indentation. Front matter, `import` and `export`
//! lines and `{/* comments */}` are dropped.

use super::origin::OffsetMap;
use crate::{
    finding::{Code, Finding},
    source::{Place, Position, Source},
    yaml,
};

/// The most bytes that a tag may have, with its attributes.
const LONGEST_TAG: usize = 4096;

#[derive(Default)]
pub(super) struct Prepared {
    pub(super) title: Option<String>,
    pub(super) front_matter_fault: Option<Finding>,
    pub(super) markdown: String,
    /// Maps offsets in `markdown` to offsets in the source.
    pub(super) offsets: OffsetMap,
}

pub(super) fn prepare(source: &str, is_mdx: bool) -> Result<Prepared, Finding> {
    let (front_matter, body) = split_front_matter(source);
    let mut scanner = Scanner {
        rest: body,
        line: first_line(body),
        source_length: source.len(),
        is_mdx,
        after_blank: true,
        out: Prepared {
            title: title(front_matter),
            front_matter_fault: front_matter_fault(source, front_matter, body),
            ..Prepared::default()
        },
        ..Scanner::default()
    };
    while !scanner.rest.is_empty() && scanner.fault.is_none() {
        scanner.next_line();
    }
    match scanner.fault {
        Some((at, message)) => {
            Err(Finding::new(Code::InvalidSpec, Place::point("", Position::START.after(&source[..at])), message))
        }
        None => Ok(scanner.out),
    }
}

fn split_front_matter(source: &str) -> (&str, &str) {
    let mut lines = source.split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| line.trim_end() == "---") else { return ("", source) };
    let mut end = first.len();
    for line in lines {
        if line.trim_end() == "---" {
            return (&source[first.len()..end], &source[end + line.len()..]);
        }
        end += line.len();
    }
    ("", source)
}

/// Reports front matter that a site generator would refuse. A `---` that no `key:` follows is only a horizontal rule.
fn front_matter_fault(source: &str, front_matter: &str, body: &str) -> Option<Finding> {
    let mut lines = source.lines();
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if lines.next()?.trim_end() != "---" || !is_key(lines.next()?.split_once(':')?.0) {
        return None;
    }
    if body.len() == source.len() {
        // YAML's own end marker closes front matter too, and kramdown-rfc starts its first part with `--- abstract`.
        if lines.any(|line| line.trim_end() == "..." || line.starts_with("--- ")) {
            return None;
        }
        let message = "the front matter is not closed, so it is read as the page's text";
        return Some(
            Finding::new(Code::InvalidFrontMatter, Place::at("", 1, 1), message).help("end it with a line `---`"),
        );
    }
    // The empty line takes the place of the opening `---`, so that the error has the page's line number.
    let error = yaml::parse(&Source::new(String::new(), format!("\n{front_matter}"))).err()?;
    let message = format!("the front matter cannot be read: {}", error.message);
    Some(Finding::new(Code::InvalidFrontMatter, *error.place, message))
}

fn title(front_matter: &str) -> Option<String> {
    let line = front_matter.lines().find(|line| line.starts_with("title:"))?;
    let parsed = yaml::parse(&Source::new(String::new(), line.to_owned())).ok()?;
    parsed.get("title")?.text().map(str::to_owned)
}

fn first_line(text: &str) -> &str {
    text.split_once('\n').map_or(text, |(line, _)| line)
}

#[derive(Default)]
struct Scanner<'a> {
    rest: &'a str,
    /// The start of `rest`, up to its first line end.
    line: &'a str,
    source_length: usize,
    is_mdx: bool,
    after_blank: bool,
    fence: Fence,
    /// The offset and message of a syntax error that would otherwise hide rules.
    fault: Option<(usize, &'static str)>,
    components: Vec<Component<'a>>,
    out: Prepared,
}

struct Component<'a> {
    name: &'a str,
    /// The indentation of the component's tags.
    indent: usize,
    /// How much indentation to remove from the component's content. The content's first line decides it.
    surplus: Option<usize>,
}

struct BlockTag<'a> {
    name: &'a str,
    text: &'a str,
    closes: bool,
}

impl<'a> Scanner<'a> {
    fn next_line(&mut self) {
        let line = self.line;
        let content = line.trim_start_matches([' ', '\t']);
        let written: usize =
            line[..line.len() - content.len()].bytes().map(|byte| if byte == b'\t' { 4 } else { 1 }).sum();
        let after_blank = std::mem::replace(&mut self.after_blank, content.is_empty());
        if content.is_empty() {
            self.emit(0, "");
            return self.finish_line();
        }
        let mut indent = self.dedent(written);
        if self.fence.holds(content) {
            self.advance(line.len() - content.len());
            self.emit(indent, content);
        } else if line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ") {
            self.fault = Some((self.offset(), "the page has a conflict marker; finish the merge"));
        } else if self.is_mdx
            && after_blank
            && written == 0
            && ["import ", "export "].iter().any(|w| line.starts_with(w))
        {
            self.skip_module_code();
        } else {
            self.advance(line.len() - content.len());
            while let Some(length) = self.opening_tags(&mut indent) {
                let line = std::mem::replace(&mut self.line, &self.rest[..length]);
                self.text_and_closing_tags(indent);
                self.line = line;
                self.advance(length);
            }
            self.text_and_closing_tags(indent);
        }
        self.finish_line();
    }

    /// Skips an `import` or `export`, up to the first blank line outside brackets.
    fn skip_module_code(&mut self) {
        let mut depth = 0;
        while !self.rest.is_empty() && (depth > 0 || !self.line.trim().is_empty()) {
            let count = |brackets: [char; 3]| self.line.matches(brackets).count() as isize;
            depth += count(['{', '(', '[']) - count(['}', ')', ']']);
            self.finish_line();
        }
    }

    /// Converts the block tags that the rest of a line starts with.
    ///
    /// If the text after them ends at another pair of tags, as in `One.</Tab><Tab>`, returns the length of that text.
    fn opening_tags(&mut self, indent: &mut usize) -> Option<usize> {
        // In plain Markdown, a line that is indented by four columns may be code that shows a tag.
        let may_hold_tags =
            self.is_mdx || *indent < 4 || !self.components.is_empty() || !self.out.markdown.ends_with("\n\n");
        while may_hold_tags && let Some(tag) = block_tag(self.rest) {
            *indent = self.tag(&tag, *indent);
            let after = self.rest[tag.text.len()..].trim_start_matches([' ', '\t']);
            self.advance(self.rest.len() - after.len());
        }
        let (text, after) = self.line.split_once(&format!("</{}>", self.components.last()?.name))?;
        let is_in_code = text.matches('`').count() % 2 == 1;
        let has_sibling = block_tag(after.trim_start()).is_some() && !is_in_code && comment_start(text).is_none();
        if has_sibling && may_hold_tags && !text.is_empty() { Some(text.len()) } else { None }
    }

    /// Converts the rest of a line that is not code: its text, and then the closing tags at its end.
    fn text_and_closing_tags(&mut self, indent: usize) {
        let origin = self.offset();
        let (text, offsets) = self.take_text();
        let mut text = text.as_ref();
        let mut closed = Vec::new();
        for component in self.components.iter().rev() {
            let inner = text.trim_end().strip_suffix('>').and_then(|text| text.strip_suffix(component.name));
            let Some(before) = inner.and_then(|text| text.strip_suffix("</")) else { break };
            text = before;
            closed.push(component.name);
        }
        if !text.trim().is_empty() {
            let start = self.emit_from(origin, indent, text);
            offsets
                .into_iter()
                .filter(|&(at, _)| at < text.len())
                .for_each(|(at, origin)| self.out.offsets.add(start + at, origin));
        }
        // A blank line after these tags makes CommonMark read what follows as Markdown, also inside a block quote.
        let (quoting, quoted) = text.split_at(text.len() - text.trim_start_matches(['>', ' ']).len());
        if text.trim_end().ends_with("</summary>") || block_tag(quoted).is_some_and(|tag| tag.text == quoted.trim_end())
        {
            self.emit(indent, quoting);
        }
        for name in closed {
            self.tag(&BlockTag { name, text: &format!("</{name}>"), closes: true }, indent);
        }
    }

    /// Returns the rest of the line without comments, and where the text resumes after each. A comment may span lines.
    fn take_text(&mut self) -> (std::borrow::Cow<'a, str>, Vec<(usize, usize)>) {
        let mut offsets = Vec::new();
        let mut text = std::borrow::Cow::Borrowed("");
        while self.is_mdx
            && let Some(start) = comment_start(self.line)
        {
            let comment = self.rest[start..].split_once("*/").filter(|(inner, _)| comment_start(&inner[1..]).is_none());
            let Some(after) = comment.and_then(|(_, after)| after.trim_start().strip_prefix('}')) else {
                self.fault = Some((self.offset() + start, "this comment is never closed with `*/}`"));
                break;
            };
            let end = self.rest.len() - after.len();
            text += &self.line[..start];
            self.advance(end);
            offsets.push((text.len(), self.offset()));
        }
        text += self.line;
        (text, offsets)
    }

    /// Writes a tag as a block of its own, and returns the indentation that it got.
    fn tag<'t>(&mut self, tag: &BlockTag<'t>, mut indent: usize) -> usize
    where
        'a: 't,
    {
        if tag.closes {
            if let Some(open) = self.components.iter().rposition(|component| component.name == tag.name) {
                indent = self.components[open].indent;
                self.components.truncate(open);
            }
        } else if !tag.text.ends_with("/>") && self.components.len() <= crate::limits::PAGE_DEPTH {
            self.components.push(Component { name: &self.rest[1..=tag.name.len()], indent, surplus: None });
        }
        self.emit(0, "");
        self.emit(indent, &without_expressions(tag.text));
        self.emit(0, "");
        self.after_blank = true;
        indent
    }

    fn dedent(&mut self, written: usize) -> usize {
        let Some(component) = self.components.last_mut() else { return written };
        let surplus = *component.surplus.get_or_insert(written.saturating_sub(component.indent));
        written.saturating_sub(surplus).max(component.indent.min(written))
    }

    fn advance(&mut self, length: usize) {
        self.rest = &self.rest[length..];
        self.line = self.line.get(length..).unwrap_or_else(|| first_line(self.rest));
    }

    fn finish_line(&mut self) {
        self.advance(self.rest.len().min(self.line.len() + 1));
    }

    fn offset(&self) -> usize {
        self.source_length - self.rest.len()
    }

    fn emit(&mut self, indent: usize, text: &str) {
        self.emit_from(self.offset(), indent, text);
    }

    /// Writes a line whose text is at `origin` in the source, and returns the text's offset in the result.
    fn emit_from(&mut self, origin: usize, indent: usize, text: &str) -> usize {
        self.out.markdown.extend(std::iter::repeat_n(' ', indent));
        let start = self.out.markdown.len();
        self.out.offsets.add(start, origin);
        self.out.markdown.extend([text, "\n"]);
        start
    }
}

/// The character and length of the code fence that is open.
#[derive(Default)]
pub(super) struct Fence(Option<(char, usize)>);

impl Fence {
    pub(super) fn is_open(&self) -> bool {
        self.0.is_some()
    }

    /// Takes the next line, and returns whether it belongs to a fenced block. The fences themselves do.
    pub(super) fn holds(&mut self, content: &str) -> bool {
        let run = |text: &str, character: char| text.len() - text.trim_start_matches(character).len();
        if let Some((character, length)) = self.0 {
            let bare = content.trim_start_matches(['>', ' ']).trim_end();
            if bare.len() >= length && run(bare, character) == bare.len() {
                self.0 = None;
            }
            return true;
        }
        let bare = content
            .trim_start_matches(|marker: char| matches!(marker, '0'..='9' | '-' | '>' | '*' | '+' | '.' | ')' | ' '));
        let opens =
            |&(character, length): &(char, usize)| length >= 3 && !(character == '`' && bare[length..].contains('`'));
        self.0 = ['`', '~'].into_iter().map(|character| (character, run(bare, character))).find(opens);
        self.is_open()
    }
}

/// The offset of the first `{/*` outside inline code.
fn comment_start(line: &str) -> Option<usize> {
    let mut in_code = false;
    memchr::memchr2_iter(b'{', b'`', line.as_bytes()).find(|&at| {
        in_code ^= line[at..].starts_with('`');
        !in_code && line[at..].strip_prefix('{').is_some_and(|inner| inner.trim_start_matches(' ').starts_with("/*"))
    })
}

/// The tag that `text` starts with, if it is a component, or a `<div>` or `<details>` that is alone on its line.
fn block_tag(text: &str) -> Option<BlockTag<'_>> {
    let inner = text.strip_prefix('<')?;
    let (closes, inner) = inner.strip_prefix('/').map_or((false, inner), |inner| (true, inner));
    let (name, after) = inner.split_at(inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '.')?);
    let is_component =
        name.starts_with(|first: char| first.is_ascii_uppercase()) && !super::html::embedded::is_inline_component(name);
    if !(is_component || matches!(name, "div" | "details")) || !after.starts_with([' ', '>', '/', '\n', '\t']) {
        return None;
    }
    let (tag, rest) = text.split_at(tag_end(text)?);
    let alone = rest.trim_start_matches([' ', '\t']).chars().next().is_none_or(|next| next == '\n');
    if is_component || alone { Some(BlockTag { name, text: tag, closes }) } else { None }
}

fn tag_end(text: &str) -> Option<usize> {
    let mut nesting = TagNesting::default();
    let mut characters = text.char_indices().take_while(|&(at, _)| at < LONGEST_TAG);
    characters.find(|&(_, character)| nesting.step(character) && character == '>').map(|(at, _)| at + 1)
}

/// Rewrites a tag as valid HTML on one line. An `{expression}` is emptied, unless it is a number, `true` or `false`.
fn without_expressions(tag: &str) -> String {
    let mut nesting = TagNesting::default();
    let mut html = String::with_capacity(tag.len());
    for (at, character) in tag.char_indices() {
        let was_in_expression = nesting.braces > 0;
        nesting.step(character);
        match (was_in_expression, nesting.braces > 0) {
            (false, true) if html.ends_with('=') => {
                let inner = tag[at + 1..].split('}').next().unwrap_or_default().trim();
                let is_literal = matches!(inner, "true" | "false") || inner.parse::<f64>().is_ok();
                html.extend(["\"", if is_literal { inner } else { "" }, "\""]);
            }
            (false, false) => html.push(if character.is_whitespace() { ' ' } else { character }),
            _ => {}
        }
    }
    html
}

/// Tracks the quotes and braces that are open within a tag.
#[derive(Default)]
struct TagNesting {
    quote: Option<char>,
    braces: usize,
}

impl TagNesting {
    /// Takes the next character, and returns whether no quote or brace is open after it.
    fn step(&mut self, character: char) -> bool {
        match (self.quote, character) {
            (Some(open), _) if open == character => self.quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => self.quote = Some(character),
            (None, '{') => self.braces += 1,
            (None, '}') => self.braces = self.braces.saturating_sub(1),
            _ => {}
        }
        self.quote.is_none() && self.braces == 0
    }
}
