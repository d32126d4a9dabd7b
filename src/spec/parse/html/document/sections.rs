//! Gives each heading of a whole page its level and its id. Generators put the id on the heading or on its `<section>`.

use super::{DocumentReader, OpenElement};
use crate::spec::{
    marks::{Element, Mark},
    page::Force,
    parse::{
        builder::OpenedBy,
        html::{
            HtmlTag, TagRole, purpose, respec,
            tokens::{Token, tokens},
        },
    },
};

/// A `<section>`, or a box whose headings do not apply to the text after it.
pub(super) struct OpenSection {
    pub(super) id: Option<String>,
    pub(super) is_informative_box: bool,
    pub(super) first_leaf: u32,
    /// The level of the section's own heading, once that has been read.
    level: Option<u8>,
    /// The force that ReSpec gives the section, whatever its classes are.
    pub(super) force: Option<Force>,
    /// In a ReSpec source, these tell how the section is numbered and what is said under its heading.
    is_numbered: bool,
    is_appendix: bool,
    is_informative: bool,
}

impl DocumentReader<'_> {
    pub(super) fn section_of(&self, tag: &HtmlTag, is_informative_box: bool) -> Option<OpenSection> {
        let is_section = tag.name == "section" || (tag.name == "div" && tag.has_class(&["section"]));
        if !is_section && !is_informative_box && tag.name != "aside" && purpose::admonition(tag).is_none() {
            return None;
        }
        let force = match tag.id() {
            Some("abstract" | "sotd") if self.survey.is_respec_source => Some(Force::Informative),
            Some("conformance") if self.survey.is_respec_source => Some(Force::Normative),
            _ => None,
        };
        let is_numbered = is_section
            && force != Some(Force::Informative)
            && !tag.has_class(&["notoc", "introductory"])
            && self.innermost_section().is_none_or(|outer| outer.is_numbered);
        Some(OpenSection {
            id: tag.id().map(str::to_owned),
            is_informative_box,
            first_leaf: self.builder.next_leaf(),
            level: None,
            force,
            is_numbered,
            is_appendix: tag.has_class(&["appendix"]),
            is_informative: force.is_none() && tag.has_class(&["informative"]),
        })
    }

    fn innermost_section(&self) -> Option<&OpenSection> {
        self.open.iter().rev().find_map(|element| element.section.as_ref())
    }

    /// Chooses a heading's id, and returns the heading with a level that agrees with the sections around it.
    pub(super) fn start_heading(&mut self, tag: &HtmlTag, written_level: u8) -> TagRole {
        let mut sections = self.open.iter().rev().filter_map(|element| element.section.as_ref());
        let is_first = self.innermost_section().is_some_and(|section| section.level.is_none());
        let outer_level = sections.find_map(|section| section.level).unwrap_or(0);
        // ReSpec's authors write `<h2>` at any depth, and only the nesting of the sections tells the level.
        let level = written_level.max(outer_level + u8::from(is_first));
        let mut id = tag.id().map(str::to_owned);
        if is_first && let Some(section) = self.open.iter_mut().rev().find_map(|element| element.section.as_mut()) {
            section.level = Some(level);
            // The section's id comes first, since a generator may put the section's number into the heading's.
            id = section.id.clone().filter(|id| self.builder.is_fresh(id)).or(id);
        }
        self.builder.heading_id = id.filter(|id| self.builder.is_fresh(id));
        TagRole::Element(Element::Heading(level))
    }

    pub(super) fn end_heading(&mut self, heading: &OpenElement) {
        let is_respec_section = self.survey.is_respec_source && heading.tag.name != "h1";
        if is_respec_section && self.builder.heading_id.is_none() {
            let is_numbered = self.innermost_section().is_none_or(|section| section.is_numbered);
            let text = self.builder.leaf_text().trim();
            let title = if is_numbered { text.split_once(' ').map_or("", |(_, title)| title) } else { text };
            self.builder.heading_id = Some(self.outline.id_for(title));
        }
        self.builder.close(OpenedBy::html(&heading.tag.name));
        let is_own = |section: &&OpenSection| section.first_leaf + 1 == self.builder.next_leaf();
        if is_respec_section && self.innermost_section().filter(is_own).is_some_and(|section| section.is_informative) {
            let remark = self.builder.extra("This section is non-normative.");
            self.builder.block_mark(Mark::Remark(remark));
        }
    }

    /// Adds what ReSpec puts at the start of an element: a section's number, a missing heading, or a link's text.
    pub(super) fn add_what_respec_adds(&mut self, tag: &HtmlTag, role: TagRole, section: Option<&mut OpenSection>) {
        let after = &self.source[self.builder.origin.end..];
        if let Some(file) = tag.get("data-include") {
            self.builder.left_out(&format!("the file {file}"));
        }
        match role {
            TagRole::Element(Element::Heading(level)) if tag.name != "h1" => {
                let around = self.innermost_section();
                if around.is_none_or(|section| section.is_numbered) {
                    let is_appendix = tag.has_class(&["appendix"]) || around.is_some_and(|section| section.is_appendix);
                    self.builder.text(&(self.outline.next_number(level, is_appendix) + " "));
                }
            }
            TagRole::Element(Element::Link(_)) if after.starts_with("</a") => {
                if let Some(link) = tag.get("href").filter(|link| link.starts_with('#')) {
                    self.builder.text(respec::title_at(link, self.draft));
                }
            }
            _ => {
                if let Some(section) = section
                    && let Some(title) = section.id.as_deref().and_then(respec::supplied_title)
                    && !starts_with_heading(after)
                {
                    self.supply_heading(section, title);
                }
            }
        }
    }

    fn supply_heading(&mut self, section: &mut OpenSection, title: &str) {
        let level = self.open.iter().rev().find_map(|element| element.section.as_ref()?.level).unwrap_or(1) + 1;
        (section.level, self.builder.heading_id) = (Some(level), section.id.clone());
        self.builder.open(Some(Element::Heading(level)), OpenedBy::Markdown);
        if section.is_numbered {
            self.builder.text(&(self.outline.next_number(level, section.is_appendix) + " "));
        }
        self.builder.text(title);
        self.builder.close(OpenedBy::Markdown);
    }
}

fn starts_with_heading(html: &str) -> bool {
    let first_tag = tokens(html).find_map(|(token, _)| match token {
        Token::Start(tag) | Token::End(tag) => Some(purpose::role(&tag)),
        _ => None,
    });
    matches!(first_tag, Some(TagRole::Element(Element::Heading(_))))
}
