//! A small document model of headings, paragraphs, lists and tables. A command builds its report once as a `Document`,
//! which renders it for a terminal, as Markdown or as HTML, and escapes all text on the way.

mod html;
mod pages;

use anstyle::{AnsiColor, Style};
pub(crate) use pages::DocumentPage;

use super::escape;
use crate::{
    spec,
    trace::{Mark, Standing},
};

/// The longest Markdown report. GitHub allows 65,536 characters in a PR body or comment, and a workflow may add some.
const MAX_MARKDOWN_BYTES: usize = 60_000;

/// The style of a piece of text. Each output format chooses a colour or markup for it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Doubtful,
    Code,
    /// Code inside a sentence. It keeps its backticks in a terminal, which may have no colour.
    Command,
    /// Words that a word diff shows as deleted.
    Removed,
    /// Words that a word diff shows as inserted.
    Added,
}

impl From<Standing> for Tone {
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::Confirmed => Self::Good,
            Standing::Changed | Standing::Gone => Self::Bad,
            _ => Self::Doubtful,
        }
    }
}

impl From<Mark> for Tone {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::Pass => Self::Good,
            Mark::Violation => Self::Bad,
            Mark::Warning | Mark::Excused | Mark::InDoubt => Self::Doubtful,
            Mark::Untestable | Mark::Skip | Mark::Missing | Mark::NotApplicable => Self::Faint,
        }
    }
}

#[derive(Debug, Clone)]
enum Fragment {
    Text(Tone, String),
    Link(String),
    /// A link that shows a label in place of its URL. The URL may be relative to the site's root.
    Labelled {
        label: String,
        url: String,
    },
    /// Words that were deleted and inserted at one place of a text. Either may be empty.
    Edit {
        deleted: String,
        inserted: String,
    },
    /// The start of a new line within a list item.
    Break,
}

/// One line of a report, made of styled text and links.
#[derive(Debug, Clone, Default)]
pub(crate) struct Line(Vec<Fragment>);

impl Line {
    pub(crate) fn new(tone: Tone, text: impl ToString) -> Self {
        Self::default().toned(tone, text)
    }

    pub(crate) fn toned(mut self, tone: Tone, text: impl ToString) -> Self {
        self.0.push(Fragment::Text(tone, text.to_string()));
        self
    }

    pub(crate) fn text(self, text: impl ToString) -> Self {
        self.toned(Tone::Plain, text)
    }

    pub(crate) fn code(self, text: impl ToString) -> Self {
        self.toned(Tone::Code, text)
    }

    pub(crate) fn link(mut self, url: impl ToString) -> Self {
        self.0.push(Fragment::Link(url.to_string()));
        self
    }

    /// Appends a link with a label, or only the label if `url` is `None`.
    pub(crate) fn labelled_link(mut self, label: impl ToString, url: Option<impl ToString>) -> Self {
        let Some(url) = url else { return self.code(label) };
        self.0.push(Fragment::Labelled { label: label.to_string(), url: url.to_string() });
        self
    }

    pub(crate) fn edit(mut self, deleted: String, inserted: String) -> Self {
        self.0.push(Fragment::Edit { deleted, inserted });
        self
    }

    pub(crate) fn line_break(mut self) -> Self {
        self.0.push(Fragment::Break);
        self
    }

    /// Appends a space and the link, or nothing if `url` is `None`.
    pub(crate) fn link_if(self, url: Option<impl ToString>) -> Self {
        let Some(url) = url else { return self };
        self.text(" ").link(url)
    }

    /// Appends a colon and the text, or nothing if `text` is `None`.
    pub(crate) fn detail(self, text: Option<&str>) -> Self {
        let Some(text) = text else { return self };
        self.text(format!(": {text}"))
    }

    pub(crate) fn append(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Appends text in which backticks mark commands or code.
    pub(crate) fn advice(self, text: &str) -> Self {
        let spans = text.split('`').zip([Tone::Plain, Tone::Command].into_iter().cycle());
        spans.fold(self, |line, (text, tone)| line.toned(tone, text))
    }

    fn width(&self) -> usize {
        let width = |fragment: &Fragment| match fragment {
            Fragment::Text(_, text) | Fragment::Link(text) => text.chars().count(),
            // No table cell has these.
            Fragment::Labelled { .. } | Fragment::Edit { .. } | Fragment::Break => 0,
        };
        self.0.iter().map(width).sum()
    }

    fn terminal(&self) -> String {
        let show = |fragment: &Fragment| {
            let (style, text) = match fragment {
                Fragment::Break => return "\n      ".to_owned(),
                Fragment::Labelled { label, url } => return Self::from(label).link_if(Some(url)).terminal(),
                Fragment::Edit { deleted, inserted } => {
                    let show = |tone, text: String| Self::new(tone, text).terminal();
                    return show_edit(
                        (deleted, &|text| show(Tone::Removed, format!("[-{text}-]"))),
                        (inserted, &|text| show(Tone::Added, format!("{{+{text}+}}"))),
                    );
                }
                Fragment::Link(url) => (Style::new().dimmed(), url),
                Fragment::Text(Tone::Plain, text) => (Style::new(), text),
                Fragment::Text(Tone::Strong, text) => (Style::new().bold(), text),
                Fragment::Text(Tone::Faint, text) => (Style::new().dimmed(), text),
                Fragment::Text(Tone::Good, text) => (AnsiColor::Green.on_default(), text),
                Fragment::Text(Tone::Bad, text) => (AnsiColor::Red.on_default().bold(), text),
                Fragment::Text(Tone::Doubtful, text) => (AnsiColor::Yellow.on_default(), text),
                Fragment::Text(Tone::Removed, text) => (AnsiColor::Red.on_default().underline(), text),
                Fragment::Text(Tone::Added, text) => (AnsiColor::Green.on_default().underline(), text),
                Fragment::Text(Tone::Code, text) => (AnsiColor::Cyan.on_default(), text),
                Fragment::Text(Tone::Command, text) => (AnsiColor::Cyan.on_default(), &format!("`{text}`")),
            };
            format!("{style}{}{style:#}", escape::line(text))
        };
        self.0.iter().map(show).collect()
    }

    /// Renders the line for a terminal, wrapped to `columns`. Each word is styled separately, so that an underline does
    /// not continue into the next line's indentation.
    fn wrapped(&self, columns: usize) -> Vec<String> {
        let mut words = Self::default();
        for fragment in &self.0 {
            match fragment {
                Fragment::Text(tone, text) if *tone != Tone::Command => {
                    for (index, word) in text.split([' ', '\n']).enumerate() {
                        words = words.text(if index > 0 { " " } else { "" }).toned(*tone, word);
                    }
                }
                _ => words.0.push(fragment.clone()),
            }
        }
        let text = words.terminal();
        let options = textwrap::Options::new(columns).word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(&text, options).into_iter().map(String::from).collect()
    }

    fn markdown(&self) -> String {
        let is_safe_in_backticks = |text: &str| {
            text.chars().all(|c| c.is_alphanumeric() || " -_./:=$[]@".contains(c))
                && !text.starts_with('@')
                && !text.contains(" @")
        };
        let show = |fragment: &Fragment| match fragment {
            Fragment::Text(_, text) if text.trim().is_empty() => text.clone(),
            Fragment::Text(Tone::Code | Tone::Command, text) if is_safe_in_backticks(text) => format!("`{text}`"),
            Fragment::Text(Tone::Strong | Tone::Bad, text) if text.trim() == text => {
                format!("**{}**", escape::markdown(text))
            }
            Fragment::Link(url) => markdown_link(&label_of(url), url),
            Fragment::Labelled { label, url } => markdown_link(label, url),
            Fragment::Edit { deleted, inserted } => show_edit(
                (deleted, &|text| format!("<del>{}</del>", escape::markdown(text))),
                (inserted, &|text| format!("<ins>{}</ins>", escape::markdown(text))),
            ),
            Fragment::Break => "<br>".to_owned(),
            Fragment::Text(_, text) => escape::markdown(text),
        };
        self.0.iter().map(show).collect()
    }
}

/// One side of an edit: its words, and the function that marks them.
type EditSide<'a> = (&'a str, &'a dyn Fn(&str) -> String);

/// Marks the sides of an edit that are not empty, and puts a space between them.
fn show_edit(deleted: EditSide, inserted: EditSide) -> String {
    let sides = [deleted, inserted].into_iter().filter(|(words, _)| !words.is_empty());
    sides.map(|(words, mark)| mark(words)).collect::<Vec<_>>().join(" ")
}

/// Whether a URL may become a link. Any other is shown as text.
fn is_safe_url(url: &str) -> bool {
    spec::is_web_url(url) && !url.contains(|c: char| c.is_whitespace() || c.is_control() || "<>\\|".contains(c))
}

/// Shortens the URL of a link to its path and section.
fn label_of(url: &str) -> String {
    if !is_safe_url(url) {
        return url.to_owned();
    }
    url.splitn(4, '/').nth(3).filter(|path| !path.is_empty()).unwrap_or(url).replacen('#', " § ", 1)
}

fn markdown_link(label: &str, url: &str) -> String {
    let label = escape::markdown(label);
    if is_safe_url(url) { format!("[{label}](<{}>)", url.replace('@', "%40")) } else { label }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::new(Tone::Plain, text.as_ref())
    }
}

/// Makes a two-column table row from a dimmed label and its value.
pub(crate) fn labelled(label: &str, line: impl Into<Line>) -> Vec<Line> {
    vec![Line::new(Tone::Faint, label), line.into()]
}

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
