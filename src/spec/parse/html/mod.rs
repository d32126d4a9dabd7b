//! Feeds HTML to the builder. Only the elements listed here are kept, and no attribute is copied, which sanitises a page.
//!
//! `document` reads a whole page, and `embedded` reads the tags within Markdown. This file has what the two share.

pub(in crate::spec) mod document;
pub(super) mod embedded;
mod informative;
mod purpose;
mod respec;
mod tokens;

pub(super) use tokens::HtmlTag;

use super::builder::Builder;
use crate::spec::marks::{Element, Mark, Numbering};

#[derive(Clone, Copy, PartialEq)]
enum TagRole {
    Element(Element),
    /// The tag separates paragraphs, and leaves no mark.
    Block,
    /// The tag is ignored, and its text is kept.
    Inline,
    /// The element's content is not a part of the page's text.
    Hidden,
}

impl TagRole {
    fn is_block(self) -> bool {
        self == Self::Block || matches!(self, Self::Element(element) if !element.is_inline())
    }
}

const HIDDEN: [&str; 9] = ["script", "style", "svg", "button", "iframe", "object", "template", "textarea", "video"];

/// Decides what an element becomes, by its name. A name that is not listed has no role.
fn role_of_name(name: &str) -> Option<TagRole> {
    Some(TagRole::Element(match name {
        "a" | "span" | "u" | "small" | "mark" | "abbr" | "font" | "ins" | "q" | "time" | "wbr" | "picture"
        | "source" | "input" | "col" | "colgroup" | "br" | "hr" | "img" | "link" | "meta" => {
            return Some(TagRole::Inline);
        }
        "div" | "p" | "section" | "aside" | "article" | "header" | "footer" | "figure" | "center" | "dd" | "thead"
        | "tbody" | "tfoot" | "form" | "nav" | "main" => return Some(TagRole::Block),
        _ if HIDDEN.contains(&name) => return Some(TagRole::Hidden),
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
        "ul" => Element::list(None),
        "ol" => Element::list(Some(1)),
        "li" => Element::Item,
        "blockquote" => Element::Quote,
        "details" => Element::Details,
        "summary" => Element::Summary,
        "table" => Element::Table,
        "caption" => Element::TableCaption,
        "tr" => Element::Row,
        "td" | "th" => Element::cell(name == "th"),
        _ => return None,
    }))
}

/// Adds to a role what the tag's attributes say: a link's target, a list's numbers, and the rows and columns of a cell.
fn with_attributes(role: TagRole, tag: &HtmlTag, builder: &mut Builder) -> TagRole {
    let number = |key| tag.get(key)?.trim().parse::<u32>().ok();
    // Browsers have a limit too, which is 1,000 for columns.
    let span = |key| number(key).unwrap_or(1).min(1000) as u16;
    TagRole::Element(match (role, tag.get("href")) {
        (TagRole::Inline, Some(target)) if tag.name == "a" => Element::Link(builder.extra(target)),
        (TagRole::Inline, None) if tag.name == "a" && tag.get("data-cite").is_some() => {
            respec::link_to_reference(tag.get("data-cite").unwrap_or_default(), builder)
        }
        (TagRole::Element(Element::List { start: Some(_), .. }), _) => Element::List {
            start: number("start").or(Some(1)),
            numbering: Numbering::of_type(tag.get("type").unwrap_or_default()),
        },
        (TagRole::Element(Element::Cell { header, .. }), _) => {
            Element::Cell { header, rows: span("rowspan"), columns: span("colspan").max(1) }
        }
        _ => return role,
    })
}

/// Adds what a start tag stands for by itself, such as a line break or a picture.
fn add_own_content(tag: &HtmlTag, builder: &mut Builder) {
    match &*tag.name {
        "dt" => builder.start_term(),
        "input" if tag.get("type") == Some("checkbox") && tag.get("disabled").is_some() => {
            builder.inline_mark(Mark::Task(tag.get("checked").is_some()));
        }
        "icon" | "i" => add_named_icon(tag, builder),
        "br" => builder.line_break(),
        "hr" => builder.block_mark(Mark::Rule),
        "img" => {
            if let Some(source) = tag.get("src").map(|source| builder.extra(source)) {
                let label = tag.get("alt").filter(|alt| !alt.trim().is_empty());
                builder.label(Element::Image(source), label.unwrap_or("untitled"));
            }
        }
        _ => {}
    }
}

/// Records Mintlify's `<Icon icon="check">`, or an `<i>` whose class chooses a sign from an icon font.
fn add_named_icon(tag: &HtmlTag, builder: &mut Builder) {
    let is_from_font = |class: &&str| ["fa-", "bi-", "icon"].iter().any(|part| class.contains(part));
    if let Some(name) = tag.get("icon").or(tag.get("class").filter(is_from_font)) {
        builder.icon(name);
    }
}

/// Leaves a mark for a hidden element that a reader of the published page would see, unless it is only an icon.
fn mark_left_out(tag: &HtmlTag, builder: &mut Builder) {
    match &*tag.name {
        "i" => add_named_icon(tag, builder),
        _ if tag.get("aria-hidden") == Some("true") => {}
        "svg" | "canvas" => builder.left_out("a picture"),
        "video" | "audio" => builder.left_out("a recording"),
        "iframe" | "object" => builder.left_out("an embedded document"),
        _ => {}
    }
}

/// The open elements that a start tag ends, because HTML lets their end tags be left out.
struct ImpliedEnd {
    ends: &'static [&'static str],
    /// An element outside one of these is not ended. For example, an item of an inner list leaves the outer item open.
    within: &'static [&'static str],
}

impl ImpliedEnd {
    fn of(name: &str, role: TagRole) -> Option<Self> {
        let (ends, within): (&[&str], &[&str]) = match name {
            "li" => (&["li", "p"], &["ul", "ol", "menu", "table"]),
            "dt" | "dd" => (&["dt", "dd", "p"], &["dl", "table"]),
            "td" | "th" => (&["td", "th"], &["table"]),
            "tr" => (&["tr", "td", "th", "caption", "colgroup"], &["table"]),
            "thead" | "tbody" | "tfoot" => {
                (&["thead", "tbody", "tfoot", "tr", "td", "th", "caption", "colgroup"], &["table"])
            }
            "a" => (&["a"], &["p", "div", "li", "dd", "table", "section", "pre"]),
            "option" => (&["option"], &["select"]),
            _ if role.is_block() => (&["p"], &["table", "object", "button", "template", "svg"]),
            _ => return None,
        };
        Some(Self { ends, within })
    }

    /// Finds the depth of the outermost element to end. `is_named` tells whether the element at a depth has a name.
    fn depth_among(&self, depths: std::ops::Range<usize>, is_named: impl Fn(usize, &str) -> bool) -> Option<usize> {
        let is_among = |depth: usize, names: &[&str]| names.iter().any(|name| is_named(depth, name));
        let reachable = depths.rev().take_while(|&depth| !is_among(depth, self.within));
        reachable.filter(|&depth| is_among(depth, self.ends)).last()
    }
}
