//! Reads the raw HTML and the MDX components within Markdown. A tag that is neither stays text, such as `<id>`.

use std::cell::OnceCell;

use super::{
    HIDDEN, HtmlTag, ImpliedEnd, TagRole, add_own_content, mark_left_out, role_of_name,
    tokens::{Token, tokens},
    with_attributes,
};
use crate::{
    finding::Code,
    spec::{
        marks::{Callout, Element},
        parse::{
            builder::{Builder, OpenedBy},
            components::Components,
        },
    },
};

pub(in super::super) fn is_inline_component(name: &str) -> bool {
    ["Badge", "Icon", "Tooltip"].contains(&name)
}

/// The components that start a block of their own even in the middle of a line.
const PANELS: [&str; 5] = ["tab", "tabitem", "accordion", "step", "card"];

pub(in super::super) struct HtmlReader<'a> {
    markdown: &'a str,
    /// The offset of the last end tag of each element in `HIDDEN`, found when it is first needed.
    last_ends: [OnceCell<Option<usize>>; HIDDEN.len()],
    is_mdx: bool,
    /// The name of the hidden element that is open, if there is one.
    hidden_by: Option<String>,
    components: Components,
}

impl<'a> HtmlReader<'a> {
    pub(in super::super) fn new(markdown: &'a str, is_mdx: bool) -> Self {
        Self { markdown, last_ends: Default::default(), is_mdx, hidden_by: None, components: Components::default() }
    }

    /// Reads a tag within a paragraph. An unknown one is skipped in MDX, and is text like `Promise<Result>` in
    /// Markdown.
    pub(in super::super) fn read_inline(&mut self, html: &str, builder: &mut Builder) {
        let name = name_in(html).to_ascii_lowercase();
        let is_unknown = is_component(html) && role(&name, html) == Some(TagRole::Block);
        if !is_unknown || (self.is_mdx && PANELS.contains(&&*name)) {
            let start = builder.origin.start;
            self.read(html, |at| start + at, builder);
        } else if self.is_hiding() {
        } else if !self.is_mdx {
            builder.text(html);
        } else if html.ends_with("/>") {
            builder.left_out(&format!("the component {}", name_in(html)));
        }
    }

    /// Reads a block of HTML. A block that is only `<del>` strikes out the following blocks, up to its end tag.
    pub(in super::super) fn read_block(&mut self, html: &str, origin: impl Fn(usize) -> usize, builder: &mut Builder) {
        let name = html.trim().strip_prefix('<').and_then(|tag| tag.strip_suffix('>')).unwrap_or_default();
        match role_of_name(name) {
            Some(TagRole::Element(Element::Strike)) => builder.open(Some(Element::Deletion), OpenedBy::html(name)),
            _ => self.read(html, origin, builder),
        }
        self.show_again();
        builder.end_leaf();
    }

    pub(in super::super) fn is_hiding(&self) -> bool {
        self.hidden_by.is_some()
    }

    /// Ends a hidden element, so that an unclosed `<svg>` hides only its own block. Returns whether one was open.
    pub(in super::super) fn show_again(&mut self) -> bool {
        self.hidden_by.take().is_some()
    }

    /// Reads tags and text. `origin` maps offsets in `html` to offsets in the Markdown.
    fn read(&mut self, html: &str, origin: impl Fn(usize) -> usize, builder: &mut Builder) {
        for (token, span) in tokens(html) {
            let start = origin(span.start);
            builder.origin = start..start + span.len();
            match token {
                Token::End(tag) if self.is_hiding() => drop(self.hidden_by.take_if(|name| *name == tag.name)),
                _ if self.is_hiding() => {}
                Token::Start(tag) => self.open(&tag, builder),
                Token::End(tag) => self.close(&tag, builder),
                Token::Comment(comment) if comment.starts_with("<!--") && !self.comment_ends(start) => {
                    builder.fail(Code::InvalidSpec, "this comment is never closed with `-->`");
                }
                Token::Comment(comment) if comment.starts_with("<!") => {}
                Token::Text(text) | Token::Comment(text) => {
                    // Each line is placed by itself, because Markdown may have a `>` or an indent before it.
                    let mut at = span.start;
                    for line in text.split_inclusive('\n') {
                        builder.origin = origin(at)..origin(at) + line.len();
                        builder.html_text(line);
                        at += line.len();
                    }
                }
            }
            if builder.has_failed() {
                return;
            }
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

    fn open(&mut self, tag: &HtmlTag, builder: &mut Builder) {
        let role = match role(&tag.name, tag.written) {
            // TypeDoc, which writes schema pages, marks declarations and member names in these two ways.
            _ if tag.name == "div" && tag.get("class") == Some("tsd-signature") => {
                Some(TagRole::Element(Element::CodeBlock))
            }
            _ if tag.name == "div" && tag.get("data-typedoc-h").is_some() => Some(TagRole::Element(Element::Term)),
            role => role.map(|role| with_attributes(role, tag, builder)),
        };
        if let Some(role) = role.filter(|role| role.is_block()) {
            builder.end_leaf_keeping_deletion();
            let is_named = |depth, name: &str| builder.opener_at(depth) == OpenedBy::html(name);
            if let Some(implied) = ImpliedEnd::of(&tag.name, role)
                && let Some(depth) = implied.depth_among(builder.html_depths(), is_named)
            {
                builder.close_blocks(depth);
            }
        }
        if let Some(id) = tag.id() {
            builder.anchor(id.to_owned());
        }
        add_own_content(tag, builder);
        match role {
            None => builder.text(tag.written),
            // Without an end tag, the tag is a placeholder, as in `List<object>`.
            Some(TagRole::Hidden) if !tag.is_empty() && !self.ends_later(&tag.name, builder.origin.start) => {
                builder.text(tag.written);
            }
            Some(TagRole::Hidden) => {
                mark_left_out(tag, builder);
                self.hidden_by = if tag.is_empty() { None } else { Some(tag.name.clone()) };
            }
            Some(_) if tag.is_empty() => {}
            Some(TagRole::Element(element)) => builder.open(Some(element), OpenedBy::html(&tag.name)),
            Some(TagRole::Block) => builder.open(None, OpenedBy::html(&tag.name)),
            Some(TagRole::Inline) => {}
        }
        if is_component(tag.written) {
            let is_shown = self.components.open(tag, builder);
            // An empty component that shows nothing here brings its content from elsewhere, as an imported snippet does.
            if !is_shown && tag.is_empty() && role == Some(TagRole::Block) {
                builder.left_out(&format!("the component {}", name_in(tag.written)));
            }
        }
    }

    fn close(&mut self, tag: &HtmlTag, builder: &mut Builder) {
        self.components.close(tag, builder);
        match role(&tag.name, tag.written) {
            None => builder.text(tag.written),
            Some(role) if role.is_block() => builder.close(OpenedBy::html(&tag.name)),
            Some(_) => builder.close_inline(OpenedBy::html(&tag.name)),
        }
    }
}

/// The name of a tag, in the letter case that it is written in.
fn name_in(written: &str) -> &str {
    written.trim_start_matches(['<', '/']).split(|gap: char| !gap.is_alphanumeric()).next().unwrap_or_default()
}

fn is_component(written: &str) -> bool {
    let name = name_in(written);
    name.starts_with(char::is_uppercase) && !is_inline_component(name)
}

/// Decides what a tag becomes. `name` is in lower case. A placeholder such as `<id>` has no role.
fn role(name: &str, written: &str) -> Option<TagRole> {
    if let Some(role) = role_of_name(name) {
        return Some(role);
    }
    Some(TagRole::Element(match name {
        "badge" | "icon" | "tooltip" => return Some(TagRole::Inline),
        _ if !is_component(written) => return None,
        "note" | "callout" => Element::Callout(Some(Callout::Note)),
        "info" | "check" => Element::Callout(Some(Callout::Info)),
        "paramfield" | "responsefield" => Element::Definition,
        "tip" => Element::Callout(Some(Callout::Tip)),
        "warning" | "danger" => Element::Callout(Some(Callout::Warning)),
        _ => return Some(TagRole::Block),
    }))
}
