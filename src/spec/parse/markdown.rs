//! Feeds CommonMark to the builder.

use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    builder::{Builder, OpenedBy},
    html::embedded::HtmlReader,
    origin::OffsetMap,
};
use crate::spec::marks::{Callout, Element, Mark};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_GFM);

/// A block that CommonMark lacks, such as an admonition, which a converter wrote as a block quote.
pub(super) struct ConvertedBlock {
    /// The offset of the block quote's first `>`.
    pub(super) at: usize,
    pub(super) element: Element,
    /// The element for the first paragraph, if that paragraph is the block's title.
    pub(super) title: Option<Element>,
    /// For an admonition or a tab, its kind, such as `warning`.
    pub(super) container_kind: Option<String>,
}

/// Numbers footnotes in the order of their first mention.
#[derive(Default)]
struct Footnotes {
    numbers: FxHashMap<String, u32>,
    defined: FxHashSet<u32>,
    /// How often each label was mentioned so far.
    mentions: FxHashMap<String, usize>,
}

impl Footnotes {
    fn number(&mut self, label: &str) -> u32 {
        let next = self.numbers.len() as u32 + 1;
        *self.numbers.entry(label.to_lowercase()).or_insert(next)
    }

    fn define(&mut self, label: &str, builder: &mut Builder) {
        let number = self.number(label);
        let element = if self.defined.insert(number) { Some(Element::Footnote(number)) } else { None };
        builder.open(element, OpenedBy::Markdown);
        if builder.dialect.python_extensions.is_some_and(|extensions| extensions.has_footnotes) {
            builder.alias(format!("fn:{label}"));
        }
    }

    fn mention(&mut self, label: &str, builder: &mut Builder) {
        builder.inline_mark(Mark::Footnote(self.number(label)));
        let Some(extensions) = builder.dialect.python_extensions else { return };
        if extensions.has_footnotes {
            let count = *self.mentions.entry(label.to_owned()).and_modify(|count| *count += 1).or_insert(1);
            builder.alias(if count == 1 { format!("fnref:{label}") } else { format!("fnref{count}:{label}") });
        } else {
            // The site shows the label as text, so it is a part of a heading's id.
            builder.heading.push_str(label);
        }
    }
}

/// Whether a page has a line that starts a definition. The parser would also take `:::note` or `:warning:` for one.
fn has_definitions(markdown: &str) -> bool {
    markdown.lines().any(|line| starts_definition(line.trim_start_matches([' ', '>'])))
}

fn starts_definition(line: &str) -> bool {
    line.starts_with(": ") || line.starts_with(":\t")
}

pub(super) fn read(markdown: &str, is_mdx: bool, converted: &[ConvertedBlock], builder: &mut Builder) {
    let (mut footnotes, mut title) = (Footnotes::default(), None);
    let (mut html_block, mut html_seams) = (String::new(), OffsetMap::default());
    let (mut in_table_head, mut follows_definition) = (false, false);
    // The parser drops the first colon of a line like `:path MUST be set`, since it takes the line for a definition.
    let mut after_lost_colon = None;
    let mut options = OPTIONS;
    let is_plain = !is_mdx && builder.dialect.python_extensions.is_none();
    options.set(Options::ENABLE_DEFINITION_LIST, is_plain && has_definitions(markdown));
    let mut html = HtmlReader::new(markdown, is_mdx);

    for (event, span) in Parser::new_ext(markdown, options).into_offset_iter() {
        builder.origin = span.clone();
        let awaited_title = title.take();
        let starts_next_term = follows_definition && event == Event::Start(Tag::DefinitionListTitle);
        follows_definition = event == Event::End(TagEnd::DefinitionListDefinition);
        match event {
            Event::Start(Tag::HtmlBlock) => html_seams.clear(),
            Event::Html(text) => {
                html_seams.add(html_block.len(), span.start);
                html_block.push_str(&text);
            }
            Event::End(TagEnd::HtmlBlock) => {
                html.read_block(&html_block, |at| html_seams.origin(at), builder);
                html_block.clear();
            }
            Event::InlineHtml(text) => {
                // A tag is no part of a heading's id, even one like the `<T>` of `List<T>`, which is kept as text.
                let length = builder.heading.len();
                html.read_inline(&text, builder);
                if !is_mdx {
                    builder.heading.truncate(length);
                }
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item) if html.show_again() => builder.close(OpenedBy::Markdown),
            Event::Start(tag @ Tag::BlockQuote(_)) => {
                let block = converted.binary_search_by_key(&span.start, |block| block.at).ok().map(|at| &converted[at]);
                title = block.and_then(|block| block.title);
                let element = block.map(|block| block.element).or(element(tag, false, false, builder));
                builder.open(element, OpenedBy::Markdown);
                if let Some(kind) = block.and_then(|block| block.container_kind.as_ref()) {
                    builder.start_container(kind, OpenedBy::Markdown);
                }
            }
            Event::Start(Tag::Paragraph) => builder.open(awaited_title, OpenedBy::Markdown),
            Event::Start(Tag::FootnoteDefinition(label)) => footnotes.define(&label, builder),
            // A term and its definitions are read together, so one element holds them.
            Event::Start(Tag::DefinitionList) => {
                builder.open(Some(Element::Inset), OpenedBy::Markdown);
                builder.open(Some(Element::Definition), OpenedBy::Markdown);
            }
            Event::Start(Tag::DefinitionListTitle) => {
                if starts_next_term {
                    builder.close(OpenedBy::Markdown);
                    builder.open(Some(Element::Definition), OpenedBy::Markdown);
                }
                builder.open(Some(Element::Term), OpenedBy::Markdown);
            }
            Event::Start(Tag::DefinitionListDefinition) => {
                builder.open(None, OpenedBy::Markdown);
                let written = markdown[span.clone()].trim_start();
                if !starts_definition(written) {
                    after_lost_colon = Some(span.end - written.len() + 1);
                }
            }
            Event::End(TagEnd::DefinitionList) => {
                builder.close(OpenedBy::Markdown);
                builder.close(OpenedBy::Markdown);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                if let Some(mark) = code_mark(&info, builder) {
                    builder.block_mark(mark);
                }
                builder.open(Some(Element::CodeBlock), OpenedBy::Markdown);
            }
            Event::Start(tag) => {
                in_table_head = tag == Tag::TableHead || (in_table_head && tag == Tag::TableCell);
                // MDX has no indented code, but its fences may be indented by any amount.
                let is_prose = is_mdx
                    && !["```", "~~~"].iter().any(|fence| markdown[span.clone()].trim_start().starts_with(fence));
                let element = element(tag, in_table_head, is_prose, builder);
                builder.open(element, OpenedBy::Markdown);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image) => {
                builder.close_inline(OpenedBy::Markdown);
            }
            Event::End(_) => builder.close(OpenedBy::Markdown),
            _ if html.is_hiding() => {}
            Event::Text(text) if after_lost_colon == Some(span.start) => builder.text(&format!(":{text}")),
            Event::Text(text) => builder.text(&text),
            Event::Code(code) => builder.label(Element::Code, &code),
            Event::FootnoteReference(label) => footnotes.mention(&label, builder),
            Event::TaskListMarker(is_done) => builder.inline_mark(Mark::Task(is_done)),
            Event::SoftBreak => builder.space(),
            Event::HardBreak => builder.line_break(),
            Event::Rule => builder.block_mark(Mark::Rule),
            _ => {}
        }
        if builder.has_failed() {
            return;
        }
    }
}

/// The mark for a code fence's info string, which may name a diagram or give a title.
fn code_mark(info: &str, builder: &mut Builder) -> Option<Mark> {
    const OPTIONS: [&str; 6] = ["lines", "wrap", "expandable", "twoslash", "nocopy", "diff"];
    let mut words = info.split_whitespace();
    if words.next() == Some("mermaid") {
        return Some(Mark::Diagram);
    }
    let named = info.split_once("title=\"").and_then(|(_, rest)| Some(rest.split_once('"')?.0.to_owned()));
    let bare = || {
        let words = words.take_while(|word| !word.contains(['=', '{'])).filter(|word| !OPTIONS.contains(word));
        if builder.dialect.has_components { Some(words.collect::<Vec<_>>().join(" ")) } else { None }
    };
    named.or_else(bare).filter(|title| !title.is_empty()).map(|title| Mark::CodeTitle(builder.extra(&title)))
}

fn element(tag: Tag, in_table_head: bool, indented_is_prose: bool, builder: &mut Builder) -> Option<Element> {
    Some(match tag {
        Tag::Heading { level, .. } => Element::Heading(level as u8),
        Tag::CodeBlock(CodeBlockKind::Indented) if indented_is_prose => return None,
        Tag::CodeBlock(_) => Element::CodeBlock,
        Tag::BlockQuote(None) => Element::Quote,
        Tag::BlockQuote(Some(BlockQuoteKind::Warning | BlockQuoteKind::Caution)) => {
            Element::Callout(Some(Callout::Warning))
        }
        Tag::BlockQuote(Some(_)) => Element::Callout(Some(Callout::Note)),
        Tag::List(start) => Element::list(start.and_then(|start| start.try_into().ok())),
        Tag::Item => Element::Item,
        Tag::Table(_) => Element::Table,
        Tag::TableHead | Tag::TableRow => Element::Row,
        Tag::TableCell => Element::cell(in_table_head),
        Tag::Emphasis => Element::Emphasis,
        Tag::Strong => Element::Strong,
        Tag::Strikethrough => Element::Strike,
        Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
            Element::Link(builder.extra(&format!("mailto:{dest_url}")))
        }
        Tag::Link { dest_url, .. } => Element::Link(builder.extra(&dest_url)),
        Tag::Image { dest_url, .. } => Element::Image(builder.extra(&dest_url)),
        _ => return None,
    })
}
