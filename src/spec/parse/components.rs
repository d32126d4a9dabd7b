//! Shows the titles and other attributes of Mintlify's components as text, and gives the components their ids.

use std::ops::Range;

use super::{
    builder::{Builder, OpenedBy},
    html::HtmlTag,
};
use crate::spec::{
    marks::Element,
    slug::{self, Slugs},
};

#[derive(Default)]
pub(super) struct Components {
    /// Tabs, accordions and fields each number their repeated ids separately.
    tabs: Slugs,
    accordions: Slugs,
    fields: Slugs,
    /// The caption of each open `<Frame>`, and where it is written.
    captions: Vec<Option<(String, Range<usize>)>>,
}

impl Components {
    /// Starts a component, and returns whether it has a title to show.
    pub(super) fn open(&mut self, tag: &HtmlTag, builder: &mut Builder) -> bool {
        let title = match &*tag.name {
            "paramfield" | "responsefield" => {
                ["name", "query", "path", "body", "header"].iter().find_map(|key| tag.get(key))
            }
            "update" => tag.get("label"),
            _ => tag.get("title"),
        };
        if tag.name == "frame" && !tag.is_empty() {
            self.captions.push(tag.get("caption").map(|caption| (caption.to_owned(), builder.origin.clone())));
        }
        let Some(title) = title else { return false };
        if builder.dialect.has_components
            && tag.get("id").is_none()
            && let Some(id) = self.id(&tag.name, title, builder)
        {
            builder.anchor(id);
        }
        // A field's name is read together with its paragraphs, as a definition's term is.
        if !tag.is_empty() && !tag.name.ends_with("field") {
            builder.start_container(&tag.name, OpenedBy::html(&tag.name));
        }
        builder.open(Some(Element::Term), OpenedBy::Markdown);
        let element = tag.get("href").map_or(Element::Strong, |target| Element::Link(builder.extra(target)));
        builder.label(element, title);
        if tag.name.ends_with("field") || tag.name == "update" {
            facts(tag).for_each(|fact| builder.text(&format!(" · {fact}")));
        }
        builder.close(OpenedBy::Markdown);
        true
    }

    pub(super) fn close(&mut self, tag: &HtmlTag, builder: &mut Builder) {
        if tag.name == "frame"
            && let Some((caption, origin)) = self.captions.pop().flatten()
        {
            builder.origin = origin;
            builder.open(Some(Element::Caption), OpenedBy::Markdown);
            builder.text(&caption);
            builder.close(OpenedBy::Markdown);
        }
    }

    fn id(&mut self, name: &str, title: &str, builder: &mut Builder) -> Option<String> {
        match name {
            "update" => Some(builder.slugs.mintlify(title)),
            "tab" => Some(self.tabs.mintlify(title)),
            "accordion" | "view" => Some(self.accordions.numbered(slug::component(title, false), 1)),
            "paramfield" | "responsefield" => {
                Some(self.fields.numbered(slug::component(&format!("param-{title}"), true), 1))
            }
            _ => None,
        }
    }
}

/// The attributes that are shown beside the name of a field or an update.
fn facts(tag: &HtmlTag) -> impl Iterator<Item = String> {
    let value = |key| tag.get(key).filter(|value| !value.is_empty());
    let flags = ["required", "deprecated"].into_iter().filter(|key| tag.get(key).is_some_and(|value| value != "false"));
    let default = value("default").map(|value| format!("default: {value}"));
    value("type").into_iter().chain(value("description")).chain(flags).map(str::to_owned).chain(default)
}
