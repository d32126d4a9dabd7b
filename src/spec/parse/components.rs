//! What Mintlify's components show of their attributes, and the ids that they get.

use std::ops::Range;

use super::{
    builder::{Builder, Owner},
    html::Tag,
};
use crate::spec::{
    marks::Element,
    slug::{self, Slugs},
    syntax::Flavor,
};

pub(super) struct Components {
    /// Each kind counts its repeats on its own.
    tabs: Slugs,
    accordions: Slugs,
    fields: Slugs,
    /// That of each open frame, and where it is written.
    captions: Vec<Option<(String, Range<usize>)>>,
}

impl Default for Components {
    fn default() -> Self {
        let slugs = || Slugs::new(Flavor::Mintlify);
        Self { tabs: slugs(), accordions: slugs(), fields: slugs(), captions: Vec::new() }
    }
}

impl Components {
    pub(super) fn open(&mut self, tag: &Tag, builder: &mut Builder) {
        let title = match &*tag.name {
            "paramfield" | "responsefield" => {
                ["name", "query", "path", "body", "header"].iter().find_map(|key| tag.get(key))
            }
            "update" => tag.get("label"),
            _ => tag.get("title"),
        };
        if tag.name == "frame" && !tag.is_empty() {
            self.captions.push(tag.get("caption").map(|caption| (caption, builder.origin.clone())));
        }
        let Some(title) = title else { return };
        if builder.flavor() == Flavor::Mintlify
            && tag.get("id").is_none()
            && let Some(id) = self.id(&tag.name, &title, builder)
        {
            builder.anchor(id);
        }
        builder.open(Some(Element::Term), Owner::Markdown);
        let element = tag.get("href").map_or(Element::Strong, |target| Element::Link(builder.extra(&target)));
        builder.label(element, &title);
        if tag.name.ends_with("field") || tag.name == "update" {
            facts(tag).for_each(|fact| builder.text(&format!(" · {fact}")));
        }
        builder.close(Owner::Markdown);
    }

    pub(super) fn close(&mut self, tag: &Tag, builder: &mut Builder) {
        if tag.name == "frame"
            && let Some((caption, origin)) = self.captions.pop().flatten()
        {
            builder.origin = origin;
            builder.open(Some(Element::Caption), Owner::Markdown);
            builder.text(&caption);
            builder.close(Owner::Markdown);
        }
    }

    fn id(&mut self, name: &str, title: &str, builder: &mut Builder) -> Option<String> {
        match name {
            "update" => builder.slugs.next(title, 1),
            "tab" => self.tabs.next(title, 1),
            "accordion" | "view" => Some(self.accordions.numbered(slug::component(title, false), 1)),
            "paramfield" | "responsefield" => {
                Some(self.fields.numbered(slug::component(&format!("param-{title}"), true), 1))
            }
            _ => None,
        }
    }
}

/// What stands beside the name of a field or an update.
fn facts(tag: &Tag) -> impl Iterator<Item = String> {
    let value = |key| tag.get(key).filter(|value| !value.is_empty());
    let flags = ["required", "deprecated"].into_iter().filter(|key| tag.get(key).is_some_and(|value| value != "false"));
    let default = value("default").map(|value| format!("default: {value}"));
    value("type").into_iter().chain(value("description")).chain(flags.map(str::to_owned)).chain(default)
}
