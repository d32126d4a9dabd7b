//! A small document model of headings, paragraphs, lists and tables. A command builds its report once as a `Document`,
//! which renders it for a terminal, as Markdown or as HTML, and escapes all text on the way.

mod html;
mod line;
mod pages;

use anstyle::Style;
pub(crate) use line::{Line, Tone, labelled};
pub(crate) use pages::DocumentPage;

use super::escape;

/// The longest Markdown report. GitHub allows 65,536 characters in a PR body or comment, and a workflow may add some.
const MAX_MARKDOWN_BYTES: usize = 60_000;

/// A list item, with detail lines that are indented under it.
#[derive(Debug, Clone)]
pub(crate) struct Bullet {
    pub(crate) line: Line,
    pub(crate) details: Vec<Line>,
}

impl From<Line> for Bullet {
    fn from(line: Line) -> Self {
        Self { line, details: Vec::new() }
    }
}

enum DocumentBlock {
    Title(Line),
    Heading(Line),
    Paragraph(Line),
    List(Vec<Bullet>),
    /// A heading and a list that a reader must open to see, in the formats that allow that.
    Folded(Line, Vec<Bullet>),
    /// A table's first row is its header.
    Table(Vec<Vec<Line>>),
}

#[derive(Default)]
pub(crate) struct Document(Vec<DocumentBlock>);

impl Document {
    pub(crate) fn title(&mut self, line: impl Into<Line>) {
        self.0.push(DocumentBlock::Title(line.into()));
    }

    pub(crate) fn heading(&mut self, line: impl Into<Line>) {
        self.0.push(DocumentBlock::Heading(line.into()));
    }

    pub(crate) fn paragraph(&mut self, line: impl Into<Line>) {
        self.0.push(DocumentBlock::Paragraph(line.into()));
    }

    pub(crate) fn list(&mut self, entries: impl IntoIterator<Item = impl Into<Bullet>>) {
        let entries: Vec<Bullet> = entries.into_iter().map(Into::into).collect();
        if !entries.is_empty() {
            self.0.push(DocumentBlock::List(entries));
        }
    }

    /// Adds a heading and a list under it. Adds nothing if the list is empty.
    pub(crate) fn section(&mut self, heading: impl Into<Line>, entries: impl IntoIterator<Item = impl Into<Bullet>>) {
        let mut entries = entries.into_iter().peekable();
        if entries.peek().is_some() {
            self.heading(heading);
            self.list(entries);
        }
    }

    /// Like `section`, for a list that most readers do not need.
    pub(crate) fn folded(&mut self, heading: impl Into<Line>, entries: Vec<Bullet>) {
        if !entries.is_empty() {
            self.0.push(DocumentBlock::Folded(heading.into(), entries));
        }
    }

    /// Adds a table. Markdown treats the first row as the header, and the terminal skips rows that are empty.
    pub(crate) fn table(&mut self, rows: Vec<Vec<Line>>) {
        self.0.push(DocumentBlock::Table(rows));
    }

    pub(crate) fn terminal(&self) -> String {
        self.terminal_within(None)
    }

    /// Renders the document for a terminal. If `columns` is given, the last cell of each table row wraps to that width.
    pub(crate) fn terminal_within(&self, columns: Option<usize>) -> String {
        let bold = Style::new().bold();
        let mut out = String::new();
        for (at, block) in self.0.iter().enumerate() {
            if at > 0 && !matches!(self.0[at - 1], DocumentBlock::Heading(_)) {
                out.push('\n');
            }
            match block {
                DocumentBlock::Title(line) | DocumentBlock::Heading(line) => {
                    out += &format!("{bold}{}{bold:#}\n", line.terminal())
                }
                DocumentBlock::Paragraph(line) => out += &format!("{}\n", line.terminal()),
                DocumentBlock::List(entries) | DocumentBlock::Folded(_, entries) => {
                    if let DocumentBlock::Folded(heading, _) = block {
                        out += &format!("{bold}{}{bold:#}\n", heading.terminal());
                    }
                    for entry in entries {
                        out += &format!("  {}\n", entry.line.terminal());
                        out.extend(entry.details.iter().map(|detail| format!("      {}\n", detail.terminal())));
                    }
                }
                DocumentBlock::Table(rows) => out += &terminal_table(rows, columns),
            }
        }
        escape::for_log(&out)
    }

    /// Renders the document as Markdown. If it is too long for a PR body, its lists and tables are shortened until it
    /// fits. The first blocks matter most, so they lose the least.
    pub(crate) fn markdown(&self) -> String {
        const ITEM_LIMITS: [usize; 11] = [usize::MAX, 200, 100, 70, 50, 35, 25, 18, 12, 8, 3];
        let size = |blocks: &[String]| blocks.iter().map(|block| block.len() + 1).sum::<usize>();
        let all_with = |max_items| self.0.iter().map(|block| block.markdown(max_items)).collect::<Vec<_>>();
        let mut blocks = all_with(usize::MAX);
        if size(&blocks) <= MAX_MARKDOWN_BYTES {
            return blocks.join("\n");
        }
        // All blocks share half of the room equally, and then each one in turn takes what it can of the rest.
        for max_items in &ITEM_LIMITS[1..] {
            blocks = all_with(*max_items);
            if 2 * size(&blocks) <= MAX_MARKDOWN_BYTES {
                break;
            }
        }
        let mut spare = MAX_MARKDOWN_BYTES.saturating_sub(size(&blocks));
        for (block, text) in self.0.iter().zip(&mut blocks) {
            let room = spare + text.len();
            if let Some(longer) = ITEM_LIMITS.iter().map(|&max| block.markdown(max)).find(|each| each.len() <= room) {
                spare = room - longer.len();
                *text = longer;
            }
        }
        let mut text = blocks.join("\n");
        if text.len() > MAX_MARKDOWN_BYTES {
            text.truncate(text[..text.floor_char_boundary(MAX_MARKDOWN_BYTES)].rfind('\n').unwrap_or(0));
            text += "\n\n… the rest is cut off to fit GitHub's size limit.\n";
        }
        text
    }
}

impl DocumentBlock {
    /// Renders the block as Markdown, with at most `max_items` items in each list and table.
    fn markdown(&self, max_items: usize) -> String {
        let rest = |total: usize, prefix: &str| {
            if total > max_items { format!("{prefix}… and {} more\n", total - max_items) } else { String::new() }
        };
        let entry = |entry: &Bullet| {
            let details: String =
                entry.details.iter().take(max_items).map(|detail| format!("  - {}\n", detail.markdown())).collect();
            format!("- {}\n{details}{}", entry.line.markdown(), rest(entry.details.len(), "  - "))
        };
        let row =
            |cells: &Vec<Line>| format!("| {} |\n", cells.iter().map(Line::markdown).collect::<Vec<_>>().join(" | "));
        let list = |entries: &[Bullet]| {
            entries.iter().take(max_items).map(entry).collect::<String>() + &rest(entries.len(), "- ")
        };
        match self {
            DocumentBlock::Title(line) => format!("## {}\n", line.markdown()),
            DocumentBlock::Heading(line) => format!("### {}\n", line.markdown()),
            DocumentBlock::Paragraph(line) => format!("{}\n", line.markdown()),
            DocumentBlock::List(entries) => list(entries),
            DocumentBlock::Folded(heading, entries) => {
                format!("<details><summary>{}</summary>\n\n{}\n</details>\n", heading.markdown(), list(entries))
            }
            DocumentBlock::Table(rows) => {
                let rule = "---|".repeat(rows[0].len());
                let body: String = rows[1..].iter().take(max_items).map(row).collect();
                format!("{}|{rule}\n{body}{}", row(&rows[0]), rest(rows.len() - 1, "\n"))
            }
        }
    }
}

/// Pads a table's cells so that its columns line up. If `columns` is given, the last cell of each row wraps to that
/// width.
fn terminal_table(rows: &[Vec<Line>], columns: Option<usize>) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(Line::width).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let show = |row: &Vec<Line>| {
        let Some((last, first)) = row.split_last() else { return String::new() };
        let padded =
            first.iter().zip(&widths).map(|(cell, width)| cell.terminal() + &" ".repeat(width - cell.width() + 2));
        let indent = 2 + widths[..first.len()].iter().map(|width| width + 2).sum::<usize>();
        let last = match columns {
            Some(columns) => last.wrapped(columns.saturating_sub(indent)).join(&format!("\n{:indent$}", "")),
            None => last.terminal(),
        };
        format!("  {}{last}", padded.collect::<String>()).trim_end().to_owned() + "\n"
    };
    rows.iter().filter(|row| row.iter().any(|cell| cell.width() > 0)).map(show).collect()
}
