//! Renders a parsed spec page as HTML, with each statement highlighted.

use std::{fmt::Write, ops::Range};

use super::{
    SiteContext,
    html::escape,
    notes::{self, PageNotes},
};
use crate::spec::{
    self, PageId, Statement,
    marks::{Element, Mark, Numbering},
    page::{Page, SentenceKind},
};

/// The tags around the label of a picture that cannot be linked.
const UNLINKED_IMAGE: (&str, &str) = ("<span class=\"image\">", "</span>");

pub(super) fn render<'a>(site: &'a SiteContext<'a>, notes_index: &'a notes::NotesIndex<'a>, id: PageId) -> String {
    let page = site.trace.spec.page(id);
    let statements: Vec<Statement> = Statement::all_on(&site.trace.spec, id).collect();
    let mut writer = ProseWriter {
        site,
        id,
        page,
        html: String::with_capacity(3 * page.text.len()),
        notes: PageNotes::new(site, notes_index, id, &statements),
        heading: None,
        statements: &statements,
        blocks: Vec::new(),
        inlines: Vec::new(),
        written_inlines: Vec::new(),
        is_highlighting: false,
        noted: Vec::new(),
        heading_levels: Vec::new(),
        is_diagram_next: false,
    };
    let mut marks = page.marks.iter().map(|(offset, mark)| (*offset as usize, mark));
    let mut written = 0;
    writer.notes.write_referring_checks(0, &mut writer.html);
    if starts_with_title(page) {
        writer.notes.write_referring_checks(1, &mut writer.html);
        // The template shows the title, so only the anchors of its heading are kept.
        written = page.sentences[0].text_span().end + 1;
        let title_marks = page.marks.iter().take_while(|(offset, _)| (*offset as usize) < written).count();
        for (offset, mark) in marks.by_ref().take(title_marks) {
            if matches!(mark, Mark::Id(_)) {
                writer.write_mark(offset, mark);
            }
        }
    }
    for (offset, mark) in marks {
        writer.write_text(written..offset);
        written = written.max(offset);
        writer.write_mark(offset, mark);
    }
    writer.html
}

/// Returns whether the page's first block is a top-level heading that repeats the page's title.
pub(super) fn starts_with_title(page: &Page) -> bool {
    let first_block = page.marks.iter().find(|(_, mark)| !matches!(mark, Mark::Id(_)));
    matches!(first_block, Some((_, Mark::Open(Element::Heading(1)))))
        && page.sentences.first().is_some_and(|first| {
            first.kind == SentenceKind::Heading && page.text[first.text_span().end..].starts_with('\n')
        })
        && page.title.as_deref() == Some(page.text_of(0))
}

struct ProseWriter<'a> {
    site: &'a SiteContext<'a>,
    id: PageId,
    page: &'a Page,
    notes: PageNotes<'a>,
    /// While a heading is being written, this is the index of the section that it starts.
    heading: Option<usize>,
    html: String,
    /// The statements whose highlight has not been closed yet, in page order.
    statements: &'a [Statement],
    /// The open blocks, each with its end tag.
    blocks: Vec<(&'a Element, &'static str)>,
    /// The open inline elements, such as links and emphasis. A highlight can start or end inside one. To keep the HTML
    /// well nested, their tags are closed at each such boundary, and opened only when text follows.
    inlines: Vec<&'a Element>,
    /// The end tags of the inline elements whose start tags have been written.
    written_inlines: Vec<&'static str>,
    /// Whether the highlight of the first of `statements` is open.
    is_highlighting: bool,
    /// The statements of the open paragraph that get a note beside it.
    noted: Vec<Statement>,
    /// The source levels of the headings that enclose the current position.
    heading_levels: Vec<u8>,
    /// Whether the next code block is a diagram's source.
    is_diagram_next: bool,
}

impl<'a> ProseWriter<'a> {
    fn span_of(&self, statement: Statement) -> Range<usize> {
        self.page.sentences[statement.id.index].text_span()
    }

    /// Writes a range of the page's text, opening and closing the highlights of the statements in it.
    fn write_text(&mut self, mut span: Range<usize>) {
        // Between blocks there is only the line break that ends each.
        if !self.blocks.last().is_some_and(|(element, _)| element.is_leaf()) {
            return;
        }
        while !span.is_empty() {
            let next = self.statements.first().copied();
            let highlighted = next.map_or(usize::MAX..usize::MAX, |statement| self.span_of(statement));
            if let Some(statement) = next
                && !self.is_highlighting
                && highlighted.start <= span.start
            {
                self.close_inlines(0);
                self.notes.open_highlight(statement, &mut self.html);
                self.is_highlighting = true;
            }
            let end = span.end.min(if self.is_highlighting { highlighted.end } else { highlighted.start });
            self.open_inlines();
            let mut text = &self.page.text[span.start..end];
            if self.html.ends_with("<sup>") {
                // The parser writes a superscript as `2^53`, and the tag now shows that.
                text = text.strip_prefix('^').unwrap_or(text);
            }
            escape(text, &mut self.html);
            span.start = end;
            if let Some(statement) = next
                && self.is_highlighting
                && end == highlighted.end
            {
                self.close_inlines(0);
                notes::close_highlight(&self.noted, statement, &mut self.html);
                self.is_highlighting = false;
                self.statements = &self.statements[1..];
            }
        }
    }

    fn write_mark(&mut self, offset: usize, mark: &'a Mark) {
        match mark {
            Mark::Open(element) if element.is_inline() => self.inlines.push(element),
            Mark::Open(element) => self.open_block(offset, element),
            Mark::Close if self.inlines.pop().is_some() => self.close_inlines(self.inlines.len()),
            Mark::Close => self.close_block(),
            Mark::Id(id) => {
                // HTML allows no `<span>` directly inside a list or a table, so there the anchor is a hidden item, row
                // or cell.
                let (name, hidden) = match self.blocks.last() {
                    Some((Element::List { .. }, _)) => ("li", " hidden"),
                    Some((Element::Table, _)) => ("tr", " hidden"),
                    Some((Element::Row, _)) => ("td", " hidden"),
                    _ => ("span", ""),
                };
                self.html.extend(["<", name, hidden, " id=\""]);
                escape(self.page.extras.get(*id), &mut self.html);
                self.html.extend(["\"></", name, ">"]);
            }
            Mark::Break => self.html.push_str("<br>"),
            Mark::Rule => self.html.push_str("<hr>"),
            Mark::Unread(text) => {
                self.open_inlines();
                escape(self.page.extras.get(*text), &mut self.html);
            }
            Mark::Task(true) => self.html.push_str("<input type=\"checkbox\" aria-label=\"Done\" disabled checked> "),
            Mark::Task(false) => self.html.push_str("<input type=\"checkbox\" aria-label=\"To do\" disabled> "),
            Mark::Footnote(number) if self.is_inside_clickable() => drop(write!(self.html, "<sup>[{number}]</sup>")),
            Mark::Footnote(number) => drop(write!(self.html, "<sup><a href=\"#_note:{number}\">[{number}]</a></sup>")),
            Mark::CodeTitle(title) => {
                self.html.push_str("<p class=\"term\">");
                escape(self.page.extras.get(*title), &mut self.html);
                self.html.push_str("</p>");
            }
            Mark::Diagram => self.open_diagram(offset),
            Mark::LeftOut(what) => self.write_left_out(offset, self.page.extras.get(*what)),
            Mark::Remark(text) => {
                self.html.push_str("<p class=\"caption\">");
                escape(self.page.extras.get(*text), &mut self.html);
                self.html.push_str("</p>");
            }
        }
    }

    /// Says that the published page has something here that this copy lacks.
    fn write_left_out(&mut self, offset: usize, what: &str) {
        let name = match self.blocks.last() {
            // HTML allows no text directly inside these.
            Some((Element::List { .. } | Element::Table | Element::Row, _)) => return,
            Some((element, _)) if element.is_leaf() => "span",
            _ => "p",
        };
        self.html.extend(["<", name, " class=\"caption\">[Left out here: "]);
        escape(what, &mut self.html);
        if !self.is_inside_clickable() {
            self.html.push_str(". ");
            self.write_link_to_published(offset);
        }
        self.html.extend([".]</", name, ">"]);
    }

    fn write_link_to_published(&mut self, offset: usize) {
        let before = self.page.sentences.partition_point(|sentence| sentence.text_span().start < offset);
        let section = self.page.sentences[..before].last().map_or(0, |sentence| sentence.section());
        self.html.push_str("<a href=\"");
        escape(&self.site.trace.spec.section_url(self.id, section), &mut self.html);
        self.html.push_str("\">See it in the published spec</a>");
    }

    fn open_diagram(&mut self, offset: usize) {
        self.html.push_str("<div class=\"callout\"><p class=\"label\">Diagram</p><p>");
        self.write_link_to_published(offset);
        self.html.push_str("</p><details><summary>Mermaid source</summary>");
        self.is_diagram_next = true;
    }

    fn open_block(&mut self, offset: usize, element: &'a Element) {
        if element.is_leaf() {
            let end = memchr::memchr(b'\n', &self.page.text.as_bytes()[offset..])
                .map_or(self.page.text.len(), |length| offset + length);
            let in_block = self.statements.iter().copied().take_while(|&statement| self.span_of(statement).start < end);
            self.noted =
                in_block.filter(|&statement| *element != Element::Summary && self.notes.has_note(statement)).collect();
            if !self.noted.is_empty() {
                self.html.push_str("<div class=\"noted\">");
            }
        }
        let (start, end) = match element {
            Element::Heading(level) => {
                let sentence_index =
                    self.page.sentences.partition_point(|sentence| sentence.text_span().start < offset);
                let section = self.page.sentences.get(sentence_index).map(|sentence| sentence.section());
                self.heading = section
                    .filter(|&section| section > 0 && self.page.sections[section].sentences.start == sentence_index);
                self.heading_tags(*level)
            }
            Element::Callout(None) => ("<div class=\"callout\">", "</div>"),
            Element::Callout(Some(kind)) => {
                self.html.extend(["<div class=\"callout\"><p class=\"label\">", kind.name(), "</p>"]);
                ("", "</div>")
            }
            Element::List { start: Some(start), numbering } => {
                let _ = write!(self.html, "<ol start=\"{start}\"");
                if *numbering != Numbering::DECIMAL {
                    let _ = write!(self.html, " type=\"{}\"", numbering.0);
                }
                (">", "</ol>")
            }
            Element::List { start: None, .. } => ("<ul>", "</ul>"),
            Element::Term => ("<p class=\"term\">", "</p>"),
            Element::Footnote(number) => {
                let _ = write!(self.html, "<ol class=\"footnote\" start=\"{number}\"><li id=\"_note:{number}\">");
                ("", "</li></ol>")
            }
            Element::Label => ("<p class=\"label title\">", "</p>"),
            Element::Caption => ("<p class=\"caption\">", "</p>"),
            Element::TableCaption => ("<caption>", "</caption>"),
            Element::Inset => ("<div class=\"inset\">", "</div>"),
            Element::Definition => ("<div class=\"definition\">", "</div>"),
            Element::Deletion => ("<del>", "</del>"),
            Element::CodeBlock if std::mem::take(&mut self.is_diagram_next) => {
                ("<pre><code>", "</code></pre></details></div>")
            }
            Element::CodeBlock if self.page.has_drawn_figures() => {
                ("<pre class=\"figure\" tabindex=\"0\"><code>", "</code></pre>")
            }
            Element::CodeBlock => ("<pre><code>", "</code></pre>"),
            Element::Summary => ("<summary>", "</summary>"),
            Element::Item => ("<li>", "</li>"),
            Element::Quote => ("<blockquote>", "</blockquote>"),
            Element::Details => ("<details>", "</details>"),
            Element::Table => ("<div class=\"scroll\" tabindex=\"0\"><table>", "</table></div>"),
            Element::Row => ("<tr>", "</tr>"),
            Element::Cell { header, rows, columns } => {
                self.html.push_str(if *header { "<th" } else { "<td" });
                for (name, span) in [("rowspan", rows), ("colspan", columns)] {
                    if *span != 1 {
                        let _ = write!(self.html, " {name}=\"{span}\"");
                    }
                }
                (">", if *header { "</th>" } else { "</td>" })
            }
            _ => ("<p>", "</p>"),
        };
        self.html.push_str(start);
        self.blocks.push((element, end));
    }

    /// Returns the start and end tags of a heading. Levels are renumbered so that they start below the page's title and
    /// skip none.
    fn heading_tags(&mut self, level: u8) -> (&'static str, &'static str) {
        const TAGS: [(&str, &str); 5] =
            [("<h2>", "</h2>"), ("<h3>", "</h3>"), ("<h4>", "</h4>"), ("<h5>", "</h5>"), ("<h6>", "</h6>")];
        self.heading_levels.retain(|&open| open < level);
        self.heading_levels.push(level);
        TAGS[self.heading_levels.len().min(TAGS.len()) - 1]
    }

    fn close_block(&mut self) {
        match self.blocks.pop().map(|(_, end)| end) {
            // An empty header cell is written as a data cell, because screen readers expect a header to have text.
            Some("</th>") if self.html.ends_with("<th>") => self.html.replace_range(self.html.len() - 4.., "<td></td>"),
            end => self.html.extend(end),
        }
        if let Some(section) = self.heading.take() {
            self.notes.write_referring_checks(section, &mut self.html);
        }
        if !self.noted.is_empty() {
            self.notes.write(&std::mem::take(&mut self.noted), &mut self.html);
            self.html.push_str("</div>");
        }
    }

    fn open_inlines(&mut self) {
        while let Some(&element) = self.inlines.get(self.written_inlines.len()) {
            let (start, end) = match element {
                Element::Link(_) if self.is_inside_clickable() => ("", ""),
                Element::Image(_) if self.is_inside_clickable() => UNLINKED_IMAGE,
                Element::Link(target) | Element::Image(target) => {
                    match self.link_address(self.page.extras.get(*target)) {
                        Some(href) => {
                            let class = if matches!(element, Element::Image(_)) { " class=\"image\"" } else { "" };
                            self.html.extend(["<a", class, " href=\""]);
                            escape(&href, &mut self.html);
                            ("\">", "</a>")
                        }
                        None if matches!(element, Element::Image(_)) => UNLINKED_IMAGE,
                        None => ("", ""),
                    }
                }
                Element::Strong => ("<strong>", "</strong>"),
                Element::Emphasis => ("<em>", "</em>"),
                Element::Strike => ("<del>", "</del>"),
                Element::Superscript => ("<sup>", "</sup>"),
                Element::Subscript => ("<sub>", "</sub>"),
                _ => ("<code>", "</code>"),
            };
            self.html.push_str(start);
            self.written_inlines.push(end);
        }
    }

    /// Returns whether the current position is inside a link or a `<summary>`, where another link is not allowed.
    fn is_inside_clickable(&self) -> bool {
        self.written_inlines.contains(&"</a>") || matches!(self.blocks.last(), Some((Element::Summary, _)))
    }

    /// Writes the end tags of all inline elements except the outermost `keep`.
    fn close_inlines(&mut self, keep: usize) {
        self.html.extend(self.written_inlines.drain(keep.min(self.written_inlines.len())..).rev());
    }

    /// Returns where a link in the spec's text should lead: into this site if possible, and else to the published spec.
    fn link_address(&self, target: &str) -> Option<String> {
        let url = self.site.trace.spec.follow_link(self.id, target.trim())?;
        Some(self.address_in_site(&url).unwrap_or(url))
    }

    /// Returns the relative address of a spec URL, or `None` if the site does not have its page or its anchor.
    fn address_in_site(&self, url: &str) -> Option<String> {
        let spec = &self.site.trace.spec;
        let (file, anchor) = spec.file_at(url)?;
        let path = self.site.addresses.spec_page(file)?.strip_prefix("spec/")?;
        let page_id = spec.read(file).ok()?;
        let page = spec.page(page_id);
        let anchor = match anchor.as_deref() {
            Some(alias) if !page.anchors.contains_key(alias) => page.anchor_of(page.section_for_anchor(alias)?),
            anchor => anchor,
        };
        Some(spec::with_anchor(if page_id == self.id && anchor.is_some() { "" } else { path }, anchor))
    }
}
