//! Feeds CommonMark to the builder.

use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{
    builder::{Builder, Owner},
    html,
    origin::Seams,
};
use crate::spec::page::{Element, Mark};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_GFM);

pub(super) fn read(markdown: &str, is_mdx: bool, builder: &mut Builder) {
    let (mut html_block, mut html_seams) = (String::new(), Seams::default());
    let mut in_table_head = false;
    let mut html = html::Reader::new(markdown, is_mdx);

    for (event, span) in Parser::new_ext(markdown, OPTIONS).into_offset_iter() {
        builder.origin = span.clone();
        match event {
            Event::Start(Tag::HtmlBlock) => html_seams.clear(),
            Event::Html(text) => {
                html_seams.add(html_block.len(), span.start);
                html_block.push_str(&text);
            }
            Event::End(TagEnd::HtmlBlock) => {
                html.read(&html_block, |at| html_seams.origin(at), builder);
                html_block.clear();
                html.show_again();
                builder.end_leaf();
            }
            Event::InlineHtml(text) => html.read_inline(&text, builder),
            Event::End(TagEnd::Paragraph | TagEnd::Item) if html.show_again() => builder.close(Owner::Markdown),
            Event::Start(tag) => {
                in_table_head = tag == Tag::TableHead || (in_table_head && tag == Tag::TableCell);
                // MDX has no indented code, but its fences may be indented by any amount.
                let is_prose = is_mdx
                    && !["```", "~~~"].iter().any(|fence| markdown[span.clone()].trim_start().starts_with(fence));
                builder.open(element(tag, in_table_head, is_prose), Owner::Markdown);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image) => {
                builder.close_inline(Owner::Markdown);
            }
            Event::End(_) => builder.close(Owner::Markdown),
            _ if html.is_hiding() => {}
            Event::Text(text) => builder.text(&text),
            Event::Code(code) => {
                builder.open(Some(Element::Code), Owner::Markdown);
                builder.text(&code);
                builder.close_inline(Owner::Markdown);
            }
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

fn element(tag: Tag, in_table_head: bool, indented_is_prose: bool) -> Option<Element> {
    Some(match tag {
        Tag::Heading { level, .. } => Element::Heading(level as u8),
        Tag::CodeBlock(CodeBlockKind::Indented) if indented_is_prose => return None,
        Tag::CodeBlock(_) => Element::CodeBlock,
        Tag::BlockQuote(None) => Element::Quote,
        Tag::BlockQuote(Some(BlockQuoteKind::Warning | BlockQuoteKind::Caution)) => Element::Callout("Warning"),
        Tag::BlockQuote(Some(_)) => Element::Callout("Note"),
        Tag::List(start) => Element::List { start },
        Tag::Item => Element::Item,
        Tag::Table(_) => Element::Table,
        Tag::TableHead | Tag::TableRow => Element::Row,
        Tag::TableCell => Element::Cell { header: in_table_head },
        Tag::Emphasis => Element::Emphasis,
        Tag::Strong => Element::Strong,
        Tag::Strikethrough => Element::Strike,
        Tag::Link { link_type: LinkType::Email, dest_url, .. } => Element::Link(format!("mailto:{dest_url}").into()),
        Tag::Link { dest_url, .. } => Element::Link(dest_url.as_ref().into()),
        Tag::Image { dest_url, .. } => Element::Image(dest_url.as_ref().into()),
        _ => return None,
    })
}
