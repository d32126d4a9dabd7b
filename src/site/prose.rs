//! A parsed page as HTML, with each statement marked.

use std::{fmt::Write, ops::Range};

use super::{
    Site,
    html::escape,
    notes::{self, Notes},
};
use crate::spec::{
    self, PageId, Statement,
    marks::{Element, Mark},
    page::{Kind, Page},
};

pub(super) fn render<'a>(site: &'a Site<'a>, shared: &'a notes::Shared<'a>, id: PageId) -> String {
    let page = site.trace.spec.page(id);
    let statements: Vec<Statement> = Statement::all_on(&site.trace.spec, id).collect();
    let mut writer = Writer {
        site,
        id,
        page,
        html: String::with_capacity(3 * page.text.len()),
        notes: Notes::new(site, shared, id, &statements),
        heading: None,
        statements: &statements,
        blocks: Vec::new(),
        inlines: Vec::new(),
        written_inlines: Vec::new(),
        marking: false,
        noted: Vec::new(),
        heading_levels: Vec::new(),
        folds_code: false,
    };
    let mut marks = page.marks.iter().map(|(at, mark)| (*at as usize, mark));
    let mut written = 0;
    writer.notes.write_citing(0, &mut writer.html);
    if starts_with_title(page) {
        writer.notes.write_citing(1, &mut writer.html);
        // The template shows the title, so only the anchors of its heading are kept.
        written = page.sentences[0].text_span().end + 1;
        let title = page.marks.iter().take_while(|(at, _)| (*at as usize) < written).count();
        marks
            .by_ref()
            .take(title)
            .filter(|(_, mark)| matches!(mark, Mark::Id(_)))
            .for_each(|(at, mark)| writer.mark(at, mark));
    }
    for (at, mark) in marks {
        writer.text(written..at);
        written = written.max(at);
        writer.mark(at, mark);
    }
    writer.html
}

pub(super) fn starts_with_title(page: &Page) -> bool {
    let first_block = page.marks.iter().find(|(_, mark)| !matches!(mark, Mark::Id(_)));
    matches!(first_block, Some((_, Mark::Open(Element::Heading(1)))))
        && page
            .sentences
            .first()
            .is_some_and(|first| first.kind == Kind::Heading && page.text[first.text_span().end..].starts_with('\n'))
        && page.title.as_deref() == Some(page.text_of(0))
}

struct Writer<'a> {
    site: &'a Site<'a>,
    id: PageId,
    page: &'a Page,
    notes: Notes<'a>,
    /// The section that the open heading starts.
    heading: Option<usize>,
    html: String,
    /// Those that are still to come.
    statements: &'a [Statement],
    /// The open blocks, each with its end tag.
    blocks: Vec<(&'a Element, &'static str)>,
    /// A statement can start or end inside these. So their tags are written only when text comes, and again after
    /// each such boundary, which keeps the HTML well nested.
    inlines: Vec<&'a Element>,
    written_inlines: Vec<&'static str>,
    /// Whether the next statement's tag is open.
    marking: bool,
    /// The statements of the open paragraph that get a note beside it.
    noted: Vec<Statement>,
    heading_levels: Vec<u8>,
    /// Whether the next code block is a diagram's source.
    folds_code: bool,
}

impl<'a> Writer<'a> {
    fn span_of(&self, statement: Statement) -> Range<usize> {
        self.page.sentences[statement.id.index].text_span()
    }

    fn text(&mut self, mut span: Range<usize>) {
        // Between blocks there is only the line break that ends each.
        if !self.blocks.last().is_some_and(|(element, _)| element.is_leaf()) {
            return;
        }
        while !span.is_empty() {
            let next = self.statements.first().copied();
            let marked = next.map_or(usize::MAX..usize::MAX, |statement| self.span_of(statement));
            if let Some(statement) = next.filter(|_| !self.marking && marked.start <= span.start) {
                self.close_inlines(0);
                self.notes.open_mark(statement, &mut self.html);
                self.marking = true;
            }
            let end = span.end.min(if self.marking { marked.end } else { marked.start });
            self.open_inlines();
            let text = &self.page.text[span.start..end];
            escape(text.strip_prefix('^').filter(|_| self.html.ends_with("<sup>")).unwrap_or(text), &mut self.html);
            span.start = end;
            if let Some(statement) = next.filter(|_| self.marking && end == marked.end) {
                self.close_inlines(0);
                notes::close_mark(&self.noted, statement, &mut self.html);
                self.marking = false;
                self.statements = &self.statements[1..];
            }
        }
    }

    fn mark(&mut self, at: usize, mark: &'a Mark) {
        match mark {
            Mark::Open(element) if element.is_inline() => self.inlines.push(element),
            Mark::Open(element) => self.open_block(at, element),
            Mark::Close if self.inlines.pop().is_some() => self.close_inlines(self.inlines.len()),
            Mark::Close => self.close_block(),
            Mark::Id(id) => {
                // A list or a table holds only its own kind of children, so there the anchor is a hidden one of those.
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
            Mark::Footnote(number) if self.is_in_control() => drop(write!(self.html, "<sup>[{number}]</sup>")),
            Mark::Footnote(number) => drop(write!(self.html, "<sup><a href=\"#_note:{number}\">[{number}]</a></sup>")),
            Mark::CodeTitle(title) => {
                self.html.push_str("<p class=\"term\">");
                escape(self.page.extras.get(*title), &mut self.html);
                self.html.push_str("</p>");
            }
            Mark::Diagram => self.open_diagram(at),
        }
    }

    fn open_diagram(&mut self, at: usize) {
        let before = self.page.sentences.partition_point(|sentence| sentence.text_span().start < at);
        let section = self.page.sentences[..before].last().map_or(0, |sentence| sentence.section());
        self.html.push_str("<div class=\"callout\"><p class=\"label\">Diagram</p><p><a href=\"");
        escape(&self.site.trace.spec.section_url(self.id, section), &mut self.html);
        self.html.push_str("\">See it on the live page</a></p><details><summary>Mermaid source</summary>");
        self.folds_code = true;
    }

    fn open_block(&mut self, at: usize, element: &'a Element) {
        if element.is_leaf() {
            let end = memchr::memchr(b'\n', &self.page.text.as_bytes()[at..])
                .map_or(self.page.text.len(), |length| at + length);
            let ahead = self.statements.iter().copied().take_while(|&statement| self.span_of(statement).start < end);
            self.noted =
                ahead.filter(|&statement| *element != Element::Summary && self.notes.has_note(statement)).collect();
            self.html.extend((!self.noted.is_empty()).then_some("<div class=\"noted\">"));
        }
        let (start, end) = match element {
            Element::Heading(level) => {
                let own = self.page.sentences.partition_point(|sentence| sentence.text_span().start < at);
                let section = self.page.sentences.get(own).map(|sentence| sentence.section());
                self.heading =
                    section.filter(|&section| section > 0 && self.page.sections[section].sentences.start == own);
                self.heading_tags(*level)
            }
            Element::Callout(None) => ("<div class=\"callout\">", "</div>"),
            Element::Callout(Some(kind)) => {
                self.html.extend(["<div class=\"callout\"><p class=\"label\">", kind.name(), "</p>"]);
                ("", "</div>")
            }
            Element::List { start: Some(start) } => {
                let _ = write!(self.html, "<ol start=\"{start}\">");
                ("", "</ol>")
            }
            Element::List { start: None } => ("<ul>", "</ul>"),
            Element::Term => ("<p class=\"term\">", "</p>"),
            Element::Footnote(number) => {
                let _ = write!(self.html, "<ol class=\"footnote\" start=\"{number}\"><li id=\"_note:{number}\">");
                ("", "</li></ol>")
            }
            Element::Label => ("<p class=\"label title\">", "</p>"),
            Element::Caption => ("<p class=\"caption\">", "</p>"),
            Element::Inset => ("<div class=\"inset\">", "</div>"),
            Element::Definition => ("<div class=\"definition\">", "</div>"),
            Element::Deletion => ("<del>", "</del>"),
            Element::CodeBlock if std::mem::take(&mut self.folds_code) => {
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
            Element::Cell { header: true } => ("<th>", "</th>"),
            Element::Cell { .. } => ("<td>", "</td>"),
            _ => ("<p>", "</p>"),
        };
        self.html.push_str(start);
        self.blocks.push((element, end));
    }

    /// Levels are renumbered to go down by one from the page's title, whatever the source skips.
    fn heading_tags(&mut self, level: u8) -> (&'static str, &'static str) {
        const TAGS: [(&str, &str); 5] =
            [("<h2>", "</h2>"), ("<h3>", "</h3>"), ("<h4>", "</h4>"), ("<h5>", "</h5>"), ("<h6>", "</h6>")];
        self.heading_levels.retain(|&open| open < level);
        self.heading_levels.push(level);
        TAGS[self.heading_levels.len().min(TAGS.len()) - 1]
    }

    fn close_block(&mut self) {
        match self.blocks.pop().map(|(_, end)| end) {
            // An empty corner cell heads nothing.
            Some("</th>") if self.html.ends_with("<th>") => self.html.replace_range(self.html.len() - 4.., "<td></td>"),
            end => self.html.extend(end),
        }
        if let Some(section) = self.heading.take() {
            self.notes.write_citing(section, &mut self.html);
        }
        if !self.noted.is_empty() {
            self.notes.write(&std::mem::take(&mut self.noted), &mut self.html);
            self.html.push_str("</div>");
        }
    }

    fn open_inlines(&mut self) {
        while let Some(&element) = self.inlines.get(self.written_inlines.len()) {
            let (start, end) = match element {
                Element::Link(target) | Element::Image(target) => {
                    match self.link(self.page.extras.get(*target)).filter(|_| !self.is_in_control()) {
                        Some(href) => {
                            self.html.push_str(if matches!(element, Element::Image(_)) {
                                "<a class=\"image\" href=\""
                            } else {
                                "<a href=\""
                            });
                            escape(&href, &mut self.html);
                            ("\">", "</a>")
                        }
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

    /// A link cannot stand inside another, nor inside a summary.
    fn is_in_control(&self) -> bool {
        self.written_inlines.contains(&"</a>") || matches!(self.blocks.last(), Some((Element::Summary, _)))
    }

    fn close_inlines(&mut self, keep: usize) {
        self.html.extend(self.written_inlines.drain(keep.min(self.written_inlines.len())..).rev());
    }

    /// Within the site where it has the page and the anchor, else to the live spec.
    fn link(&self, target: &str) -> Option<String> {
        let spec = &self.site.trace.spec;
        let url = spec.follow_link(self.id, target.trim())?;
        let within = spec.file_at(&url).and_then(|(page, anchor)| {
            let path = self.site.addresses.spec_page(page)?.strip_prefix("spec/")?;
            let page = spec.read(page).ok()?;
            let anchor = match anchor.as_deref() {
                Some(id) if !spec.page(page).anchors.contains_key(id) => {
                    spec.page(page).anchor_of(spec.page(page).scope_of(id)?)
                }
                id => id,
            };
            Some(spec::with_anchor(if page == self.id && anchor.is_some() { "" } else { path }, anchor))
        });
        Some(within.unwrap_or(url))
    }
}
