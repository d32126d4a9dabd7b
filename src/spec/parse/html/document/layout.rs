//! Reads the elements whose meaning depends on the elements around them: titles, tabs, layout tables, icons and
//! formulas.

use super::DocumentReader;
use crate::{
    memo::Digest,
    spec::{
        marks::Element,
        parse::{
            builder::OpenedBy,
            html::{
                HtmlTag, TagRole, purpose,
                tokens::{Token, tokens},
            },
        },
    },
};

/// Pairs each tab with its title. Many generators write all the titles of a set first, and then all its panels.
#[derive(Default)]
pub(super) struct TabTitles {
    /// The leaves of the most recent row of tab titles, which no panel has followed yet.
    latest: std::ops::Range<u32>,
    /// The leaves of the titles whose panels have not started yet. The next panel's title is last.
    waiting: Vec<u32>,
}

impl TabTitles {
    fn add(&mut self, leaf: u32) {
        self.latest = if self.latest.end == leaf { self.latest.start } else { leaf }..leaf + 1;
    }

    /// Returns the title of the panel that starts at this leaf.
    fn take(&mut self, first_leaf: u32) -> Option<u32> {
        let latest = std::mem::take(&mut self.latest);
        if latest.end == first_leaf {
            self.waiting.extend(latest.rev());
        }
        self.waiting.pop()
    }
}

impl DocumentReader<'_> {
    /// Decides what an element becomes, by its own tag and by the elements that it is in.
    pub(super) fn role_in_place(&self, tag: &HtmlTag) -> TagRole {
        let mut outwards = self.open.iter().rev().map(|element| &element.tag);
        let is_table_part = |tag: &HtmlTag| matches!(&*tag.name, "table" | "tbody" | "tr" | "td");
        let is_in = |outer: Option<&HtmlTag>, class| outer.is_some_and(|outer| outer.has_class(&[class]));
        // Asciidoctor lays out an admonition with a table of one row.
        if is_table_part(tag) && is_in(outwards.clone().take(4).find(|outer| !is_table_part(outer)), "admonitionblock")
        {
            TagRole::Block
        } else if tag.has_class(&["line"]) && is_in(outwards.next(), "line-block") {
            TagRole::Inline
        } else {
            purpose::role(tag)
        }
    }

    /// Opens an element in the builder, and records what it says about the rules in it or after it.
    pub(super) fn open_with_context(&mut self, tag: &HtmlTag, role: TagRole) {
        let (opened_by, kind) = (OpenedBy::html(&tag.name), purpose::container(tag));
        let is_tab = role.is_block() && purpose::is_tab_panel(tag, &self.source[self.builder.origin.end..]);
        if matches!(&*tag.name, "caption" | "figcaption" | "legend") {
            self.builder.start_caption();
        } else if purpose::is_title(tag) {
            self.builder.start_title();
        } else if purpose::is_tab_title(tag) {
            self.tab_titles.add(self.builder.next_leaf());
        } else if let (TagRole::Element(Element::Details), Some(kind)) = (role, kind) {
            // `<details>` is a container already, so its class, such as `warning`, gets another around it.
            self.builder.open(None, opened_by);
            self.builder.start_container(kind, opened_by);
        }
        match role {
            TagRole::Block if is_tab => self.builder.open(Some(Element::Callout(None)), opened_by),
            TagRole::Block => self.builder.open(None, opened_by),
            TagRole::Element(element) => self.builder.open(Some(element), opened_by),
            TagRole::Inline | TagRole::Hidden => {}
        }
        if is_tab {
            let title = self.tab_titles.take(self.builder.next_leaf());
            self.builder.start_tab(title, opened_by);
        } else if let Some(kind) = kind {
            self.builder.start_container(kind, opened_by);
        }
    }

    /// Records the `<svg>` that has just started as an icon. It has no name, so a digest of its shapes stands for one.
    pub(super) fn add_icon(&mut self) {
        /// An icon has few tags, and the bound keeps the work linear if the `<svg>` is never closed.
        const MOST_TOKENS: usize = 32;
        let inside =
            tokens(&self.source[self.builder.origin.end..]).take(MOST_TOKENS).map_while(|(token, _)| match token {
                Token::End(tag) if tag.name == "svg" => None,
                Token::Start(tag) => {
                    Some(["d", "points", "href", "xlink:href"].map(|key| tag.get(key).unwrap_or_default()).concat())
                }
                _ => Some(String::new()),
            });
        self.builder.icon(&Digest::of(inside.filter(|shape| !shape.is_empty())).short(6));
    }

    /// Writes the layout of a MathML formula as text, so that 2ⁿ does not read as "2n".
    pub(super) fn add_math_sign(&mut self, tag: &HtmlTag) {
        let Some(parent) = self.open.last_mut() else { return };
        parent.child_count += 1;
        match (&*parent.tag.name, parent.child_count) {
            ("msup", 2) | ("msubsup", 3) => self.builder.text("^"),
            ("msub" | "msubsup", 2) => self.builder.text("_"),
            ("mfrac", 2) => self.builder.text("/"),
            _ => {}
        }
        if matches!(&*tag.name, "msqrt" | "mroot") {
            self.builder.text("√");
        }
    }
}
