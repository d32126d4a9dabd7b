//! Reads a whole HTML page, from any generator.
//!
//! The reader keeps a stack of the open elements and builds no tree. The stack's depth has a limit, so the time and the
//! memory grow in step with the page.

mod layout;
mod sections;
mod survey;

use layout::TabTitles;
use rustc_hash::FxHashMap;
use sections::OpenSection;
use survey::Survey;

use super::{
    HtmlTag, ImpliedEnd, TagRole, add_own_content, informative, mark_left_out, purpose, respec,
    tokens::{Token, tokens},
    with_attributes,
};
use crate::{
    finding::{Code, Finding},
    limits,
    spec::{
        marks::{Callout, Element, Mark},
        page::{Force, Page},
        parse::{
            Dialect,
            builder::{Builder, OpenedBy},
            origin::SourceMap,
        },
    },
};

/// The elements that have no content and no end tag.
const VOID: [&str; 14] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"];

/// Parses a page. The error names no file.
pub(in crate::spec) fn page(source: &str) -> Result<Page, Finding> {
    let survey = Survey::of(source);
    // A ReSpec source may refer to a later section by its title, so a first parse collects the titles.
    let draft = if survey.is_respec_source { Some(read(source, &survey, None)?) } else { None };
    let mut page = read(source, &survey, draft.as_ref())?;
    if !survey.has_readable_source() {
        informative::spread_over_sections(&mut page);
    }
    let top_titles: Vec<&str> = page.top_headings().take(2).collect();
    page.title = match (&top_titles[..], survey.title.as_deref()) {
        ([only], _) => Some((*only).to_owned()),
        // A `<title>` often adds the site's name and version to the first heading.
        ([first, ..], title) if title.is_none_or(|title| title.starts_with(first)) => Some((*first).to_owned()),
        (_, title) => title.map(str::to_owned),
    };
    page.has_drawn_figures = survey.is_rfc;
    page.may_have_flattened_lists = survey.is_mkdocs;
    Ok(page)
}

fn read(source: &str, survey: &Survey, draft: Option<&Page>) -> Result<Page, Finding> {
    let dialect = Dialect {
        names_html_headings: false,
        numbers_its_links: !survey.has_readable_source(),
        numbers_its_captions: true,
        ..Dialect::default()
    };
    let mut reader = DocumentReader {
        source,
        survey,
        draft,
        builder: Builder::new(dialect, SourceMap::new(source, &[])),
        open: Vec::new(),
        outline: respec::Outline::new(survey.ids.clone()),
        footnotes: FxHashMap::default(),
        tab_titles: TabTitles::default(),
    };
    for (token, span) in tokens(source) {
        reader.builder.origin = span;
        match token {
            Token::Start(tag) => reader.start(tag),
            Token::End(tag) => reader.end(&tag.name),
            Token::Text(text) => reader.text(text),
            Token::Comment(comment)
                if comment.starts_with("<!--") && !comment.ends_with("-->") && !comment.ends_with("--!>") =>
            {
                reader.builder.fail(Code::InvalidSpec, "this comment is never closed with `-->`");
            }
            Token::Comment(_) => {}
        }
        if reader.builder.has_failed() {
            return reader.builder.finish();
        }
    }
    reader.finish()
}

/// What an element passes on to everything inside it.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    is_hidden: bool,
    /// Whether the page has a `<main>` that holds all of the spec, and the element is not in it.
    is_outside_main: bool,
    /// Whether the element is in a heading or a code block, which has no blocks inside it.
    is_in_leaf: bool,
    is_in_code_block: bool,
    is_in_footnote_reference: bool,
    force: Option<Force>,
}

struct OpenElement<'a> {
    tag: HtmlTag<'a>,
    child_count: usize,
    /// Where the start tag is written.
    start: usize,
    inside: Surroundings,
    role: TagRole,
    has_gap_after: bool,
    /// How many blocks the builder had open before this element.
    depth: usize,
    /// This is set for an element that ends the sections which start inside it.
    section: Option<OpenSection>,
}

struct DocumentReader<'a> {
    source: &'a str,
    survey: &'a Survey,
    draft: Option<&'a Page>,
    builder: Builder<'a>,
    open: Vec<OpenElement<'a>>,
    outline: respec::Outline,
    /// The number of each footnote that the text has referred to, by the footnote's id.
    footnotes: FxHashMap<String, u32>,
    tab_titles: TabTitles,
}

impl<'a> DocumentReader<'a> {
    fn surroundings(&self) -> Surroundings {
        let top = Surroundings { is_outside_main: self.survey.is_all_in_main, ..Surroundings::default() };
        self.open.last().map_or(top, |element| element.inside)
    }

    fn start(&mut self, own_tag: HtmlTag<'a>) {
        let tag = &own_tag;
        let mut role = self.role_in_place(tag);
        if let Some(implied) = ImpliedEnd::of(&tag.name, role)
            && let Some(depth) =
                implied.depth_among(0..self.open.len(), |depth, name| self.open[depth].tag.name == name)
        {
            self.close_down_to(depth);
        }
        if self.open.len() >= limits::PAGE_DEPTH {
            return self.builder.fail_as_too_deep();
        }
        let (start, mut depth) = (self.builder.origin.start, self.builder.depth());
        let mut inside = self.surroundings();
        inside.is_outside_main &= !purpose::is_main(tag);
        let is_skipped = self.skips(tag, &mut inside);
        let mut section = None;
        if is_skipped || inside.is_outside_main {
            role = TagRole::Hidden;
        } else if inside.is_in_leaf && role.is_block() {
            role = TagRole::Inline;
            if !matches!(&*tag.name, "td" | "th" | "tbody" | "table") && !self.builder.leaf_text().is_empty() {
                self.builder.line_break();
            }
            self.add_anchor(tag);
        } else {
            if role == TagRole::Inline && self.informative_box(tag, &inside).is_some() {
                role = TagRole::Block;
            }
            if role.is_block() {
                self.builder.end_leaf_keeping_deletion();
                depth = self.builder.depth();
            }
            (role, section) = self.open_shown(tag, role, &mut inside);
        }
        let has_gap_after = role == TagRole::Inline && purpose::has_gap_after(tag, inside.is_in_code_block);
        // HTML ignores the slash in `<div/>`. A page that has such a tag is probably XHTML, where it closes the
        // element.
        let has_no_content = VOID.contains(&&*tag.name) || tag.is_empty();
        let element = OpenElement { tag: own_tag, child_count: 0, start, inside, role, has_gap_after, depth, section };
        self.open.push(element);
        if has_no_content {
            self.close_down_to(self.open.len() - 1);
        }
    }

    /// Decides whether an element is left out of the text. Its id still leads somewhere, and it may leave a mark.
    fn skips(&mut self, tag: &HtmlTag, inside: &mut Surroundings) -> bool {
        let is_outermost = !inside.is_hidden && !inside.is_outside_main;
        inside.is_in_footnote_reference |= is_outermost && purpose::is_footnote_reference(tag);
        let is_page_footer = tag.name == "footer" && self.open.last().is_none_or(|parent| parent.tag.name == "body");
        inside.is_hidden = inside.is_hidden
            || inside.is_in_footnote_reference
            || is_page_footer
            || self.is_label_of_box(tag)
            || purpose::is_hidden(tag)
            // ReSpec fills an empty link with the title of its target.
            || (!self.survey.is_respec_source && purpose::is_permalink(tag, &self.source[self.builder.origin.end..]));
        if !inside.is_hidden && !inside.is_outside_main {
            return false;
        }
        if is_outermost && !purpose::role(tag).is_block() {
            self.add_anchor(tag);
            // A picture in a link or in a span is an icon, which is only decoration outside a table.
            let is_icon = self.open.last().is_some_and(|parent| matches!(&*parent.tag.name, "a" | "span"));
            if tag.name == "svg" && self.open.iter().any(|element| element.tag.name == "tr") {
                self.add_icon();
            } else if !is_icon || tag.name == "i" {
                mark_left_out(tag, &mut self.builder);
            }
        } else if let Some(id) = tag.id() {
            self.builder.alias(id.to_owned());
        }
        if inside.is_in_footnote_reference
            && let Some((_, id)) = tag.get("href").and_then(|target| target.split_once('#'))
        {
            let next = self.footnotes.len() as u32 + 1;
            self.builder.inline_mark(Mark::Footnote(*self.footnotes.entry(id.to_owned()).or_insert(next)));
        }
        true
    }

    /// Whether an element is the "Note:" or "Example 3" that a generator puts in a box. The site shows a label of its own.
    fn is_label_of_box(&self, tag: &HtmlTag) -> bool {
        let Some(parent) = self.open.last() else { return false };
        let Some(section) = parent.section.as_ref().filter(|section| section.is_informative_box) else { return false };
        let links_box =
            section.id.is_some() && tag.get("href").and_then(|to| to.strip_prefix('#')) == section.id.as_deref();
        links_box || (tag.name == "span" && tag.has_class(&["marker"]))
    }

    /// Whether a class such as `note` or `example` makes an element informative at this place.
    fn has_boxes(&self, inside: &Surroundings) -> bool {
        !self.survey.has_readable_source() && !inside.is_in_leaf
    }

    fn informative_box(&self, tag: &HtmlTag, inside: &Surroundings) -> Option<Callout> {
        if self.has_boxes(inside) { purpose::informative_box(tag) } else { None }
    }

    /// Opens an element whose content is a part of the spec.
    fn open_shown(
        &mut self,
        tag: &HtmlTag,
        role: TagRole,
        inside: &mut Surroundings,
    ) -> (TagRole, Option<OpenSection>) {
        let opened_by = OpenedBy::html(&tag.name);
        let mut role = with_attributes(role, tag, &mut self.builder);
        let informative_box = self.informative_box(tag, inside);
        let mut section = self.section_of(tag, informative_box.is_some());
        if self.has_boxes(inside) && role.is_block() {
            let of_box = informative_box.map(|_| Force::Informative);
            let of_section = section.as_ref().and_then(|section| section.force);
            inside.force = of_section.or(informative::force_of(tag)).or(of_box).or(inside.force);
            self.builder.force = inside.force;
        }
        self.add_anchor(tag);
        add_own_content(tag, &mut self.builder);
        self.add_math_sign(tag);

        if role.is_block()
            && let Some(&number) = tag.id().and_then(|id| self.footnotes.get(id))
        {
            role = TagRole::Element(Element::Footnote(number));
        }
        match role {
            TagRole::Element(Element::Heading(level)) => role = self.start_heading(tag, level),
            // These elements must stay directly inside their lists and tables, so they get no box around them.
            TagRole::Element(Element::Item | Element::Row | Element::Cell { .. } | Element::Term) => {}
            TagRole::Element(Element::List { .. }) if self.is_at_footnotes() => role = TagRole::Block,
            _ if informative_box.is_some() => self.builder.open(Some(Element::Callout(informative_box)), opened_by),
            _ => {}
        }
        self.open_with_context(tag, role);
        inside.is_in_code_block |= role == TagRole::Element(Element::CodeBlock);
        inside.is_in_leaf |= matches!(role, TagRole::Element(Element::CodeBlock | Element::Heading(_)));
        if self.survey.is_respec_source {
            self.add_what_respec_adds(tag, role, section.as_mut());
        }
        (role, section)
    }

    fn add_anchor(&mut self, tag: &HtmlTag) {
        if let Some(id) = tag.id() {
            self.builder.anchor(id.to_owned());
        }
    }

    /// Whether the next element starts the list of footnotes, which is shown without numbers of its own.
    fn is_at_footnotes(&self) -> bool {
        if self.footnotes.is_empty() {
            return false;
        }
        let next = tokens(&self.source[self.builder.origin.end..]).take(2).find_map(|(token, _)| match token {
            Token::Start(tag) => Some(tag.id().is_some_and(|id| self.footnotes.contains_key(id))),
            _ => None,
        });
        next == Some(true)
    }

    fn text(&mut self, text: &str) {
        let inside = self.surroundings();
        if inside.is_hidden || inside.is_outside_main {
            return;
        }
        if inside.is_in_code_block {
            // A browser drops the line break after `<pre>`.
            let is_first =
                self.open.last().is_some_and(|parent| parent.role.is_block()) && self.builder.leaf_text().is_empty();
            let text = if is_first { text.strip_prefix('\n').unwrap_or(text) } else { text };
            self.builder.origin.start = self.builder.origin.end - text.len();
            return self.builder.html_text(text);
        }
        if self.builder.origin.end == self.source.len()
            && let Some((at, _)) =
                text.match_indices('<').find(|(at, _)| text[at + 1..].starts_with(char::is_alphabetic))
        {
            self.builder.origin.start += at;
            return self
                .builder
                .fail(Code::InvalidSpec, "this tag is never closed; look for a missing `>` or quotation mark");
        }
        // The dot after the number of an Asciidoctor footnote is left out with that number.
        let mut text = if self.builder.leaf_text().is_empty() { text.strip_prefix(". ").unwrap_or(text) } else { text };
        self.builder.origin.start = self.builder.origin.end - text.len();
        if self.open.last().is_some_and(|parent| purpose::is_generated_number(&parent.tag)) {
            text = text.trim_end();
        }
        if self.survey.is_respec_source {
            respec::add_text(text, self.draft, &mut self.builder);
        } else {
            self.builder.html_text(text);
        }
    }

    fn end(&mut self, name: &str) {
        let is_heading = |name: &str| matches!(name, "h1" | "h2" | "h3" | "h4" | "h5" | "h6");
        let is_block = super::role_of_name(name).is_some_and(TagRole::is_block);
        for (depth, element) in self.open.iter().enumerate().rev() {
            if element.tag.name == name || (is_heading(name) && is_heading(&element.tag.name)) {
                // Browsers show what follows `</body>` too.
                if !matches!(name, "body" | "html") {
                    self.close_down_to(depth);
                }
                return;
            }
            // A stray end tag does not reach out of a table, and that of an inline element does not end a section.
            if element.tag.name == "table" || (!is_block && element.section.is_some() && name != "del") {
                return;
            }
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(element) = self.open.pop()
        {
            match element.role {
                TagRole::Element(Element::Heading(_)) => self.end_heading(&element),
                TagRole::Element(inline) if inline.is_inline() => {
                    self.builder.close_inline(OpenedBy::html(&element.tag.name))
                }
                role if role.is_block() => self.builder.close(OpenedBy::html(&element.tag.name)),
                _ => {}
            }
            if element.has_gap_after {
                // The dot tells the lock that this is a generated number, which may change without a review.
                if purpose::is_generated_number(&element.tag) && !self.builder.leaf_text().ends_with('.') {
                    self.builder.text(".");
                }
                self.builder.space();
            }
            if element.role.is_block() && element.tag.name != "dt" && self.builder.depth() > element.depth {
                // The element also opened a box around itself.
                self.builder.close_blocks(element.depth);
            }
            if let Some(section) = element.section {
                self.builder.end_headings_after(section.first_leaf);
            }
            self.builder.force = self.surroundings().force;
        }
    }

    fn finish(mut self) -> Result<Page, Finding> {
        // An unclosed `<script>`, `<svg>` or `<title>` would silently hide the rest of the page.
        let swallows = |element: &&OpenElement| {
            super::role_of_name(&element.tag.name) == Some(TagRole::Hidden) || element.tag.name == "title"
        };
        if let Some(element) = self.open.iter().find(swallows) {
            self.builder.origin = element.start..element.start + 1;
            self.builder
                .fail(Code::InvalidSpec, &format!("this element is never closed with `</{}>`", element.tag.name));
        }
        self.close_down_to(0);
        self.builder.finish()
    }
}
