//! Feeds raw HTML and MDX components to the builder. Only the elements listed here are kept, which sanitises the page.

use std::cell::OnceCell;

use quick_xml::{
    events::attributes::Attributes,
    parser::{ElementParser, Parser},
};

use super::{
    builder::{Builder, OpenedBy},
    components::Components,
};
use crate::{
    finding::Code,
    spec::marks::{Callout, Element, Extra, Mark},
};

pub(super) fn is_inline_component(name: &str) -> bool {
    ["Badge", "Icon", "Tooltip"].contains(&name)
}

/// The elements whose content is not a part of the page's text.
const HIDDEN: [&str; 9] = ["script", "style", "svg", "button", "iframe", "object", "template", "textarea", "video"];

pub(super) struct HtmlReader<'a> {
    markdown: &'a str,
    /// The offset of the last end tag of each element in `HIDDEN`, found when it is first needed.
    last_ends: [OnceCell<Option<usize>>; HIDDEN.len()],
    is_mdx: bool,
    /// The name of the hidden element that is open, if there is one.
    hidden_by: Option<String>,
    components: Components,
}

pub(super) struct HtmlTag<'a> {
    written: &'a str,
    /// The tag's name in lower case.
    pub(super) name: String,
    attributes: &'a str,
}

enum TagRole {
    Element(Element),
    /// The tag separates paragraphs, and leaves no mark.
    Block,
    /// The tag is ignored.
    Inline,
    Hidden,
    /// The tag is really a placeholder such as `<id>`, and stays text.
    Text,
}

impl<'a> HtmlReader<'a> {
    pub(super) fn new(markdown: &'a str, is_mdx: bool) -> Self {
        Self { markdown, last_ends: Default::default(), is_mdx, hidden_by: None, components: Components::default() }
    }

    /// Reads a tag within a paragraph. An unknown one is skipped in MDX, and is text like `Promise<Result>` in
    /// Markdown.
    pub(super) fn read_inline(&mut self, html: &str, builder: &mut Builder) {
        match HtmlTag::new(html).filter(|tag| is_component(html) && matches!(role(&tag.name, html), TagRole::Block)) {
            Some(_) if self.is_mdx || self.is_hiding() => {}
            Some(_) => builder.text(html),
            None => {
                let start = builder.origin.start;
                self.read(html, |at| start + at, builder);
            }
        }
    }

    /// Reads a block of HTML. A block that is only `<del>` strikes out the following blocks, up to its end tag.
    pub(super) fn read_block(&mut self, html: &str, origin: impl Fn(usize) -> usize, builder: &mut Builder) {
        let name = html.trim().strip_prefix('<').and_then(|tag| tag.strip_suffix('>')).unwrap_or_default();
        match role(name, html) {
            TagRole::Element(Element::Strike) => builder.open(Some(Element::Deletion), OpenedBy::html(name)),
            _ => self.read(html, origin, builder),
        }
        self.show_again();
        builder.end_leaf();
    }

    pub(super) fn is_hiding(&self) -> bool {
        self.hidden_by.is_some()
    }

    /// Ends a hidden element, so that an unclosed `<svg>` hides only its own block. Returns whether one was open.
    pub(super) fn show_again(&mut self) -> bool {
        self.hidden_by.take().is_some()
    }

    /// Reads tags and text. `origin` maps offsets in `html` to offsets in the Markdown.
    fn read(&mut self, mut html: &str, origin: impl Fn(usize) -> usize, builder: &mut Builder) {
        let length = html.len();
        while !html.is_empty() && !builder.has_failed() {
            let markup = self.markup_length(html);
            let text_end = || memchr::memchr2(b'<', b'\n', &html.as_bytes()[1..]).map_or(html.len(), |at| at + 1);
            let (piece, rest) =
                html.split_at(markup.unwrap_or_else(|| if html.starts_with('\n') { 1 } else { text_end() }));
            let start = origin(length - html.len());
            builder.origin = start..start + piece.len();
            match markup.and_then(|_| HtmlTag::new(piece)) {
                Some(tag) if self.is_hiding() => drop(self.hidden_by.take_if(|name| *name == tag.name)),
                Some(tag) if piece.starts_with("</") => self.close(&tag, builder),
                Some(tag) => self.open(&tag, builder),
                None if markup.is_some() && piece.starts_with("<!--") && !self.comment_ends(start) => {
                    builder.fail(Code::InvalidSpec, "this comment is never closed with `-->`")
                }
                None if self.is_hiding() || piece.starts_with("<!") => {}
                None => builder.html_text(piece),
            }
            html = rest;
        }
    }

    /// Whether the comment at `start` is closed before another one opens.
    fn comment_ends(&self, start: usize) -> bool {
        let comment = self.markdown.get(start + "<!".len()..).and_then(|rest| rest.split_once("-->"));
        comment.is_some_and(|(inner, _)| !inner.contains("<!--"))
    }

    fn ends_later(&self, name: &str, start: usize) -> bool {
        let last_end = || self.markdown.to_ascii_lowercase().rfind(&format!("</{name}"));
        let cell = HIDDEN.iter().position(|hidden| *hidden == name).map(|at| &self.last_ends[at]);
        cell.is_some_and(|cell| *cell.get_or_init(last_end) > Some(start))
    }

    /// The length of the tag or comment that `html` starts with. One that never ends takes all that is left.
    fn markup_length(&self, html: &str) -> Option<usize> {
        let inner = html.strip_prefix('<')?;
        let name = inner.strip_prefix('/').unwrap_or(inner);
        let ends_hiding = |hidden: &String| {
            inner.starts_with('/') && name.get(..hidden.len()).is_some_and(|name| name.eq_ignore_ascii_case(hidden))
        };
        let end = if !self.hidden_by.as_ref().is_none_or(ends_hiding) {
            return None;
        } else if inner.starts_with("!--") {
            html.find("-->").map(|at| at + 2)
        } else if name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '!') {
            ElementParser::default().feed(html.as_bytes())
        } else {
            return None;
        };
        Some(end.map_or(html.len(), |at| at + 1))
    }

    fn open(&mut self, tag: &HtmlTag, builder: &mut Builder) {
        let mut role = role(&tag.name, tag.written);
        if matches!(role, TagRole::Block) || matches!(&role, TagRole::Element(element) if !element.is_inline()) {
            builder.end_leaf();
        }
        if let Some(id) = tag.get("id").or_else(|| if tag.name == "a" { tag.get("name") } else { None }) {
            builder.anchor(id);
        }
        match &*tag.name {
            "dt" => builder.start_term(),
            "br" => builder.line_break(),
            "hr" => builder.block_mark(Mark::Rule),
            "img" => {
                if let Some(source) = tag.get("src").map(|source| builder.extra(&source)) {
                    let label = tag.get("alt").filter(|alt| !alt.trim().is_empty());
                    builder.label(Element::Image(source), label.as_deref().unwrap_or("untitled"));
                }
            }
            "a" => {
                role = tag.get("href").map_or(TagRole::Inline, |to| TagRole::Element(Element::Link(builder.extra(&to))))
            }
            // TypeDoc, which writes schema pages, marks declarations and member names in these two ways.
            "div" if tag.attributes.contains("\"tsd-signature\"") => role = TagRole::Element(Element::CodeBlock),
            "div" if tag.attributes.contains("data-typedoc-h") => role = TagRole::Element(Element::Term),
            _ => {}
        }
        match role {
            TagRole::Text => builder.text(tag.written),
            _ if tag.is_empty() => {}
            // Without an end tag, the tag is a placeholder, as in `List<object>`.
            TagRole::Hidden if !self.ends_later(&tag.name, builder.origin.start) => builder.text(tag.written),
            TagRole::Hidden => self.hidden_by = Some(tag.name.clone()),
            TagRole::Element(element) => builder.open(Some(element), OpenedBy::html(&tag.name)),
            TagRole::Block => builder.open(None, OpenedBy::html(&tag.name)),
            TagRole::Inline => {}
        }
        if matches!(&*tag.name, "td" | "th")
            && let Some(rows) = tag.get("rowspan").and_then(|rows| rows.parse().ok())
        {
            builder.span_rows(rows);
        }
        if is_component(tag.written) {
            self.components.open(tag, builder);
        }
    }

    fn close(&mut self, tag: &HtmlTag, builder: &mut Builder) {
        self.components.close(tag, builder);
        match role(&tag.name, tag.written) {
            TagRole::Element(element) if element.is_inline() => builder.close_inline(OpenedBy::html(&tag.name)),
            TagRole::Element(_) | TagRole::Block => builder.close(OpenedBy::html(&tag.name)),
            TagRole::Text => builder.text(tag.written),
            TagRole::Inline | TagRole::Hidden => {}
        }
    }
}

impl<'a> HtmlTag<'a> {
    fn new(written: &'a str) -> Option<Self> {
        let inner = written.strip_suffix('>')?.trim_start_matches(['<', '/']).trim_end_matches('/');
        let (name, attributes) =
            inner.split_at(inner.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(inner.len()));
        if name.starts_with('!') { None } else { Some(Self { written, name: name.to_ascii_lowercase(), attributes }) }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.written.ends_with("/>")
    }

    pub(super) fn get(&self, key: &str) -> Option<String> {
        let mut attributes = Attributes::html(self.attributes, 0);
        let found =
            attributes.with_checks(false).map_while(Result::ok).find(|attribute| attribute.key.as_ref() == key)?;
        Some(htmlize::unescape(found.value).into_owned())
    }
}

fn is_component(written: &str) -> bool {
    let inner = written.trim_start_matches(['<', '/']);
    let name = || inner.split(|gap: char| !gap.is_alphanumeric()).next().unwrap_or_default();
    inner.starts_with(char::is_uppercase) && !is_inline_component(name())
}

/// Decides what a tag becomes. `name` is in lower case, and `written` is the whole tag as it is written.
fn role(name: &str, written: &str) -> TagRole {
    TagRole::Element(match name {
        "span" | "badge" | "icon" | "tooltip" | "u" | "small" | "mark" | "abbr" | "font" | "ins" | "q" | "time"
        | "wbr" | "picture" | "source" | "input" | "col" | "colgroup" | "br" | "hr" | "img" | "link" | "meta" => {
            return TagRole::Inline;
        }
        "div" | "p" | "section" | "aside" | "article" | "header" | "footer" | "figure" | "center" | "dd" | "thead"
        | "tbody" | "tfoot" | "caption" | "form" | "nav" | "main" => return TagRole::Block,
        _ if HIDDEN.contains(&name) => return TagRole::Hidden,
        "a" => Element::Link(Extra::default()),
        "b" | "strong" => Element::Strong,
        "i" | "em" | "cite" | "var" | "dfn" => Element::Emphasis,
        "s" | "del" | "strike" => Element::Strike,
        "code" | "kbd" | "samp" | "tt" => Element::Code,
        "sup" => Element::Superscript,
        "sub" => Element::Subscript,
        "pre" => Element::CodeBlock,
        "dl" => Element::Inset,
        "dt" => Element::Term,
        "figcaption" => Element::Caption,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Element::Heading(name.as_bytes()[1] - b'0'),
        "ul" => Element::List { start: None },
        "ol" => Element::List { start: Some(1) },
        "li" => Element::Item,
        "blockquote" => Element::Quote,
        "details" => Element::Details,
        "summary" => Element::Summary,
        "table" => Element::Table,
        "tr" => Element::Row,
        "td" | "th" => Element::Cell { header: name == "th" },
        _ if !is_component(written) => return TagRole::Text,
        "note" | "callout" => Element::Callout(Some(Callout::Note)),
        "info" | "check" => Element::Callout(Some(Callout::Info)),
        "paramfield" | "responsefield" => Element::Definition,
        "tip" => Element::Callout(Some(Callout::Tip)),
        "warning" | "danger" => Element::Callout(Some(Callout::Warning)),
        _ => return TagRole::Block,
    })
}
