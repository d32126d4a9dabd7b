//! Feeds raw HTML and MDX components to the builder. Only what is mapped here survives, which sanitises the page.

use std::convert::Infallible;

use html5gum::{
    Span, Tokenizer,
    emitters::callback::{CallbackEmitter, CallbackEvent},
};

use super::builder::{Builder, Owner};
use crate::spec::page::{Element, Mark};

pub(super) fn is_inline_component(name: &str) -> bool {
    ["Badge", "Icon", "Tooltip"].contains(&name)
}

#[derive(Default)]
pub(super) struct Reader {
    /// The element whose content readers never see, while it is open.
    hidden_by: Option<String>,
    tag: StartTag,
}

#[derive(Default)]
struct StartTag {
    name: String,
    /// Where it starts in the HTML.
    start: usize,
    attribute: Vec<u8>,
    id: Option<String>,
    link: Option<String>,
    title: Option<String>,
    is_signature: bool,
    is_term: bool,
}

enum Role {
    Element(Element),
    /// Parts paragraphs, and leaves no other trace.
    Block,
    /// Leaves no trace at all.
    Inline,
    Hidden,
    /// No element at all but a placeholder such as `<id>`, which stays text.
    Text,
}

impl Reader {
    pub(super) fn is_hiding(&self) -> bool {
        self.hidden_by.is_some()
    }

    /// An unclosed inline `<svg>` or `<script>` hides no more than its paragraph. Returns whether one was open.
    pub(super) fn show_again(&mut self) -> bool {
        self.hidden_by.take().is_some()
    }

    /// `lines` holds the source line of each line of `html`.
    pub(super) fn read(&mut self, html: &str, lines: &[u32], builder: &mut Builder) {
        let (mut counted, mut line) = (0, 0);
        let mut emitter = CallbackEmitter::new(|event: CallbackEvent, span: Span<usize>| -> Option<Infallible> {
            if let CallbackEvent::String { .. } = event {
                let passed = html.as_bytes().get(counted..span.start).unwrap_or_default();
                (counted, line) = (counted.max(span.start), line + memchr::memchr_iter(b'\n', passed).count());
            }
            self.handle(event, html, span, lines.get(line..).unwrap_or_default(), builder);
            None
        });
        emitter.naively_switch_states(true);
        let Ok(()) = Tokenizer::new_with_emitter(html, emitter).finish();
    }

    fn handle(&mut self, event: CallbackEvent, html: &str, span: Span<usize>, lines: &[u32], builder: &mut Builder) {
        let text = String::from_utf8_lossy;
        match event {
            CallbackEvent::EndTag { name } if self.is_hiding() => {
                drop(self.hidden_by.take_if(|by| by.as_bytes() == name))
            }
            _ if self.is_hiding() => {}
            CallbackEvent::OpenStartTag { name } => {
                let (mut reused, attribute) =
                    (std::mem::take(&mut self.tag.name), std::mem::take(&mut self.tag.attribute));
                reused.replace_range(.., &text(name));
                self.tag = StartTag { name: reused, start: span.start, attribute, ..StartTag::default() };
            }
            CallbackEvent::AttributeName { name } => name.clone_into(&mut self.tag.attribute),
            CallbackEvent::AttributeValue { value } => self.tag.set(value),
            CallbackEvent::CloseStartTag { self_closing } => {
                self.open(html.get(self.tag.start..span.end).unwrap_or_default(), self_closing, builder);
            }
            CallbackEvent::EndTag { name } => {
                let (name, written) = (text(name), html.get(span.start..span.end).unwrap_or_default());
                match role(&name, written) {
                    Role::Element(element) if element.is_inline() => builder.close_inline(Owner::html(&name)),
                    Role::Element(_) | Role::Block => builder.close(Owner::html(&name)),
                    Role::Text => builder.text(written),
                    Role::Inline | Role::Hidden => {}
                }
            }
            CallbackEvent::String { value } => {
                for (index, line) in text(value).split_inclusive('\n').enumerate() {
                    builder.line = lines.get(index).copied().unwrap_or(builder.line);
                    builder.html_text(line);
                }
            }
            _ => {}
        }
    }

    fn open(&mut self, written: &str, self_closing: bool, builder: &mut Builder) {
        let tag = &mut self.tag;
        let owner = Owner::html(&tag.name);
        let link = tag.link.take().map(String::into_boxed_str);
        let mut role = role(&tag.name, written);
        if matches!(role, Role::Block) || matches!(&role, Role::Element(element) if !element.is_inline()) {
            builder.end_leaf();
        }
        if let Some(id) = tag.id.take() {
            builder.anchor(id);
        }
        match (tag.name.as_str(), link.clone()) {
            ("br", _) => return builder.line_break(),
            ("hr", _) => return builder.block_mark(Mark::Rule),
            ("img", Some(source)) => {
                return builder.label(Element::Image(source), tag.title.as_deref().unwrap_or("Image"));
            }
            ("a", Some(target)) => role = Role::Element(Element::Link(target)),
            ("a" | "img", None) => return,
            // TypeDoc, which writes schema pages, marks declarations and member names in these two ways.
            ("div", _) if tag.is_signature => role = Role::Element(Element::CodeBlock),
            ("div", _) if tag.is_term => role = Role::Element(Element::Term),
            _ => {}
        }
        match role {
            Role::Text => builder.text(written),
            Role::Hidden if !self_closing => self.hidden_by = Some(tag.name.clone()),
            Role::Element(element) if !self_closing => builder.open(Some(element), owner),
            Role::Block if !self_closing => builder.open(None, owner),
            _ => {}
        }
        if let Some(title) = tag.title.as_deref().filter(|_| is_component(written)) {
            builder.open(Some(Element::Term), Owner::Markdown);
            builder.label(link.map_or(Element::Strong, Element::Link), title);
            builder.close(Owner::Markdown);
        }
    }
}

impl StartTag {
    fn set(&mut self, value: &[u8]) {
        let text = || Some(String::from_utf8_lossy(value).into_owned());
        match (self.attribute.as_slice(), self.name.as_str()) {
            (b"id", _) | (b"name", "a") => self.id = text(),
            (b"href" | b"src", _) => self.link = text(),
            (b"title" | b"alt", _) => self.title = text(),
            (b"class", _) => self.is_signature = value == b"tsd-signature",
            (b"data-typedoc-h", _) => self.is_term = true,
            _ => {}
        }
    }
}

fn is_component(written: &str) -> bool {
    let name =
        written.trim_start_matches(['<', '/']).split(|gap: char| !gap.is_alphanumeric()).next().unwrap_or_default();
    name.starts_with(char::is_uppercase) && !is_inline_component(name)
}

/// `name` is in lower case, while `written` is the tag as it stands.
fn role(name: &str, written: &str) -> Role {
    Role::Element(match name {
        "span" | "badge" | "icon" | "tooltip" | "u" | "small" | "mark" | "abbr" | "font" | "ins" | "q" | "time"
        | "wbr" | "picture" | "source" | "input" | "col" | "colgroup" | "br" | "hr" | "img" | "link" | "meta" => {
            return Role::Inline;
        }
        "div" | "p" | "section" | "aside" | "article" | "header" | "footer" | "figure" | "figcaption" | "center"
        | "dl" | "dd" | "thead" | "tbody" | "tfoot" | "caption" | "form" | "nav" | "main" => return Role::Block,
        "script" | "style" | "svg" | "button" | "iframe" | "object" | "template" | "textarea" | "video" => {
            return Role::Hidden;
        }
        "a" => Element::Link("".into()),
        "b" | "strong" => Element::Strong,
        "i" | "em" | "cite" | "var" | "dfn" => Element::Emphasis,
        "s" | "del" | "strike" => Element::Strike,
        "code" | "kbd" | "samp" | "tt" => Element::Code,
        "sup" => Element::Superscript,
        "sub" => Element::Subscript,
        "pre" => Element::CodeBlock,
        "dt" => Element::Term,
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
        _ if !is_component(written) => return Role::Text,
        "note" | "callout" => Element::Callout("Note"),
        "info" | "check" => Element::Callout("Info"),
        "tip" => Element::Callout("Tip"),
        "warning" | "danger" => Element::Callout("Warning"),
        _ => return Role::Block,
    })
}
