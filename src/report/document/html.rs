//! Renders a `Document` as HTML, for a page at the root of the site.

use super::{
    Bullet, Document, DocumentBlock, Line, Tone,
    line::{Fragment, is_safe_url, label_of, show_edit},
};
use crate::report::command::Flags;

impl Document {
    /// Renders the document with at most `max_items` items in each list. `flags` are added to each command.
    ///
    /// The title becomes a paragraph and each heading an `h3`, so the page must put an `h2` above it.
    pub(crate) fn html(&self, max_items: usize, flags: &Flags) -> String {
        let list = |items: Vec<String>, total: usize| match total - items.len() {
            _ if total == 0 => String::new(),
            0 => format!("<ul>{}</ul>\n", items.concat()),
            more => format!("<ul>{}<li>… and {more} more</li></ul>\n", items.concat()),
        };
        let item = |Bullet { line, details }: &Bullet| {
            let shown = details.iter().take(max_items).map(|line| element("li", &line.html(flags)));
            element("li", &(line.html(flags) + &list(shown.collect(), details.len())))
        };
        let bullets = |all: &[Bullet]| list(all.iter().take(max_items).map(item).collect(), all.len());
        let row = |tag, cells: &[Line]| {
            element("tr", &cells.iter().map(|cell| element(tag, &cell.html(flags))).collect::<String>())
        };
        let block = |block: &DocumentBlock| match block {
            DocumentBlock::Title(line) => element("p", &element("strong", &line.html(flags))),
            DocumentBlock::Heading(line) => element("h3", &line.html(flags)),
            DocumentBlock::Paragraph(line) => element("p", &line.html(flags)),
            DocumentBlock::List(all) => bullets(all),
            DocumentBlock::Folded(heading, all) => {
                format!(
                    "<details class=\"folded\"><summary>{}</summary>{}</details>",
                    heading.html(flags),
                    bullets(all)
                )
            }
            DocumentBlock::Table(rows) => {
                let body: String = rows[1..].iter().map(|cells| row("td", cells)).collect();
                let table = element("thead", &row("th", &rows[0])) + &element("tbody", &body);
                format!("<div class=\"scroll\" tabindex=\"0\"><table>{table}</table></div>")
            }
        };
        self.0.iter().map(block).collect::<Vec<_>>().join("\n")
    }

    /// Keeps the title and the first `number` headings, with what is under them.
    pub(crate) fn keep_sections(&mut self, number: usize) {
        let is_heading = |block: &DocumentBlock| matches!(block, DocumentBlock::Heading(_) | DocumentBlock::Folded(..));
        if let Some((end, _)) = self.0.iter().enumerate().filter(|(_, block)| is_heading(block)).nth(number) {
            self.0.truncate(end);
        }
    }
}

impl Line {
    fn html(&self, flags: &Flags) -> String {
        let link = |label: &str, url: &str| format!("<a href=\"{}\">{}</a>", escaped(url), escaped(label));
        let show = |fragment: &Fragment| match fragment {
            Fragment::Text(Tone::Code, text) => element("code", &escaped(text)),
            Fragment::Text(Tone::Command, text) => element("code", &escaped(&flags.complete(text))),
            Fragment::Text(Tone::Strong, text) => element("strong", &escaped(text)),
            Fragment::Text(Tone::Faint, text) => format!("<span class=\"muted\">{}</span>", escaped(text)),
            Fragment::Link(url) if is_safe_url(url) => link(&label_of(url), url),
            // Without a colon, a URL has no scheme that could run a script.
            Fragment::Labelled { label, url } if is_safe_url(url) || !url.contains(':') => link(label, url),
            Fragment::Text(_, text) | Fragment::Link(text) | Fragment::Labelled { label: text, .. } => escaped(text),
            Fragment::Edit { deleted, inserted } => show_edit(
                (deleted, &|text| element("del", &escaped(text))),
                (inserted, &|text| element("ins", &escaped(text))),
            ),
            Fragment::Break => "<br>".to_owned(),
        };
        self.0.iter().map(show).collect()
    }
}

fn element(tag: &str, html: &str) -> String {
    format!("<{tag}>{html}</{tag}>")
}

fn escaped(text: &str) -> String {
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(&mut html, &crate::report::escape::line(text));
    html
}
