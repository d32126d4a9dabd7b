//! A report that is written once, and shown in a terminal or as Markdown. All its text is escaped for either.

use anstyle::{AnsiColor, Style};

use super::escape;
use crate::{
    spec,
    trace::{Mark, Standing},
};

/// GitHub takes 65,536 characters in a PR body or comment. The rest is left for what a workflow adds.
const MARKDOWN_CHARS: usize = 60_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Doubtful,
    Code,
    /// Code within a sentence, which needs its backticks where there is no colour.
    Command,
    /// The two sides of a word diff.
    Removed,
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
enum Span {
    Text(Tone, String),
    Link(String),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Line(Vec<Span>);

impl Line {
    pub(crate) fn new(tone: Tone, text: impl ToString) -> Self {
        Self::default().toned(tone, text)
    }

    pub(crate) fn toned(mut self, tone: Tone, text: impl ToString) -> Self {
        self.0.push(Span::Text(tone, text.to_string()));
        self
    }

    pub(crate) fn text(self, text: impl ToString) -> Self {
        self.toned(Tone::Plain, text)
    }

    pub(crate) fn code(self, text: impl ToString) -> Self {
        self.toned(Tone::Code, text)
    }

    pub(crate) fn link(mut self, url: impl ToString) -> Self {
        self.0.push(Span::Link(url.to_string()));
        self
    }

    /// Adds a space and a link, if there is one.
    pub(crate) fn link_if(self, url: Option<impl ToString>) -> Self {
        url.into_iter().fold(self, |line, url| line.text(" ").link(url))
    }

    /// Adds a colon and some text, if there is any.
    pub(crate) fn detail(self, text: Option<&str>) -> Self {
        text.into_iter().fold(self, |line, text| line.text(format!(": {text}")))
    }

    pub(crate) fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Advice of sep-trace's own, in which backticks mark commands.
    pub(crate) fn advice(self, text: &str) -> Self {
        let spans = text.split('`').zip([Tone::Plain, Tone::Command].into_iter().cycle());
        spans.fold(self, |line, (text, tone)| line.toned(tone, text))
    }

    fn width(&self) -> usize {
        self.0.iter().map(|(Span::Text(_, text) | Span::Link(text))| text.chars().count()).sum()
    }

    fn terminal(&self) -> String {
        let show = |span: &Span| {
            let (style, text) = match span {
                Span::Link(url) => (Style::new().dimmed(), url),
                Span::Text(Tone::Plain, text) => (Style::new(), text),
                Span::Text(Tone::Strong, text) => (Style::new().bold(), text),
                Span::Text(Tone::Faint, text) => (Style::new().dimmed(), text),
                Span::Text(Tone::Good, text) => (AnsiColor::Green.on_default(), text),
                Span::Text(Tone::Bad, text) => (AnsiColor::Red.on_default().bold(), text),
                Span::Text(Tone::Doubtful, text) => (AnsiColor::Yellow.on_default(), text),
                Span::Text(Tone::Removed, text) => (AnsiColor::Red.on_default().underline(), text),
                Span::Text(Tone::Added, text) => (AnsiColor::Green.on_default().underline(), text),
                Span::Text(Tone::Code, text) => (AnsiColor::Cyan.on_default(), text),
                Span::Text(Tone::Command, text) => (AnsiColor::Cyan.on_default(), &format!("`{text}`")),
            };
            format!("{style}{}{style:#}", escape::line(text))
        };
        self.0.iter().map(show).collect()
    }

    /// Each word has its own style, so that none runs on into the margin.
    fn wrapped(&self, columns: usize) -> Vec<String> {
        let words = |span: &Span| match span {
            Span::Text(tone, text) if *tone != Tone::Command => {
                let word =
                    |(at, word)| [Span::Text(Tone::Plain, " ".repeat(usize::from(at > 0))), Span::Text(*tone, word)];
                text.split([' ', '\n']).map(str::to_owned).enumerate().flat_map(word).collect()
            }
            _ => vec![span.clone()],
        };
        let text = Self(self.0.iter().flat_map(words).collect()).terminal();
        let options = textwrap::Options::new(columns).word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(&text, options).into_iter().map(String::from).collect()
    }

    fn markdown(&self) -> String {
        let is_inert = |text: &str| {
            text.chars().all(|c| c.is_alphanumeric() || " -_./:=$[]@".contains(c))
                && !text.starts_with('@')
                && !text.contains(" @")
        };
        let show = |span: &Span| match span {
            Span::Text(_, text) if text.trim().is_empty() => text.clone(),
            Span::Text(Tone::Code | Tone::Command, text) if is_inert(text) => format!("`{text}`"),
            Span::Text(Tone::Strong | Tone::Bad, text) if text.trim() == text => {
                format!("**{}**", escape::markdown(text))
            }
            Span::Link(url)
                if spec::is_web_url(url)
                    && !url.contains(|c: char| c.is_whitespace() || c.is_control() || "<>\\|".contains(c)) =>
            {
                let label = url.splitn(4, '/').nth(3).filter(|path| !path.is_empty()).unwrap_or(url);
                format!("[{}](<{}>)", escape::markdown(&label.replacen('#', " § ", 1)), url.replace('@', "%40"))
            }
            Span::Text(_, text) | Span::Link(text) => escape::markdown(text),
        };
        self.0.iter().map(show).collect()
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::new(Tone::Plain, text.as_ref())
    }
}

/// A row of a table with two columns.
pub(crate) fn labelled(label: &str, line: impl Into<Line>) -> Vec<Line> {
    vec![Line::new(Tone::Faint, label), line.into()]
}

/// A list entry: one line, and those that stand indented under it.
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

enum Block {
    Title(Line),
    Heading(Line),
    Paragraph(Line),
    List(Vec<Bullet>),
    /// The first row is the header.
    Table(Vec<Vec<Line>>),
}

#[derive(Default)]
pub(crate) struct Document(Vec<Block>);

impl Document {
    pub(crate) fn title(&mut self, line: impl Into<Line>) {
        self.0.push(Block::Title(line.into()));
    }

    pub(crate) fn heading(&mut self, line: impl Into<Line>) {
        self.0.push(Block::Heading(line.into()));
    }

    pub(crate) fn paragraph(&mut self, line: impl Into<Line>) {
        self.0.push(Block::Paragraph(line.into()));
    }

    pub(crate) fn list(&mut self, entries: impl IntoIterator<Item = impl Into<Bullet>>) {
        let entries: Vec<Bullet> = entries.into_iter().map(Into::into).collect();
        self.0.extend((!entries.is_empty()).then_some(Block::List(entries)));
    }

    /// A heading over a list, or nothing when the list is empty.
    pub(crate) fn section(&mut self, heading: impl Into<Line>, entries: impl IntoIterator<Item = impl Into<Bullet>>) {
        let mut entries = entries.into_iter().peekable();
        if entries.peek().is_some() {
            self.heading(heading);
            self.list(entries);
        }
    }

    /// A header of empty lines is left out in the terminal.
    pub(crate) fn table(&mut self, rows: Vec<Vec<Line>>) {
        self.0.push(Block::Table(rows));
    }

    pub(crate) fn terminal(&self) -> String {
        self.terminal_within(None)
    }

    /// With `columns`, the last cell of each table row is wrapped to fit.
    pub(crate) fn terminal_within(&self, columns: Option<usize>) -> String {
        let bold = Style::new().bold();
        let mut out = String::new();
        for (at, block) in self.0.iter().enumerate() {
            if at > 0 && !matches!(self.0[at - 1], Block::Heading(_)) {
                out.push('\n');
            }
            match block {
                Block::Title(line) | Block::Heading(line) => out += &format!("{bold}{}{bold:#}\n", line.terminal()),
                Block::Paragraph(line) => out += &format!("{}\n", line.terminal()),
                Block::List(entries) => {
                    for entry in entries {
                        out += &format!("  {}\n", entry.line.terminal());
                        out.extend(entry.details.iter().map(|detail| format!("      {}\n", detail.terminal())));
                    }
                }
                Block::Table(rows) => out += &terminal_table(rows, columns),
            }
        }
        escape::for_log(&out)
    }

    /// Long lists are cut, all to the same length, until the whole fits in a PR body.
    pub(crate) fn markdown(&self) -> String {
        let attempts = [usize::MAX, 200, 100, 50, 25, 10, 3].into_iter().map(|most| self.markdown_with(most));
        let mut text = String::new();
        for attempt in attempts {
            text = attempt;
            if text.len() <= MARKDOWN_CHARS {
                return text;
            }
        }
        text.truncate(text[..text.floor_char_boundary(MARKDOWN_CHARS)].rfind('\n').unwrap_or(0));
        text + "\n\n… cut here, to fit GitHub's limit.\n"
    }

    fn markdown_with(&self, most: usize) -> String {
        let rest = |all: usize, prefix: &str| (all > most).then(|| format!("{prefix}… and {} more\n", all - most));
        let entry = |entry: &Bullet| -> String {
            let details = entry.details.iter().take(most).map(|detail| format!("  - {}\n", detail.markdown()));
            [format!("- {}\n", entry.line.markdown())]
                .into_iter()
                .chain(details)
                .chain(rest(entry.details.len(), "  - "))
                .collect()
        };
        let row =
            |cells: &Vec<Line>| format!("| {} |\n", cells.iter().map(Line::markdown).collect::<Vec<_>>().join(" | "));
        let block = |block: &Block| match block {
            Block::Title(line) => format!("## {}\n", line.markdown()),
            Block::Heading(line) => format!("### {}\n", line.markdown()),
            Block::Paragraph(line) => format!("{}\n", line.markdown()),
            Block::List(entries) => entries.iter().take(most).map(entry).chain(rest(entries.len(), "- ")).collect(),
            Block::Table(rows) => {
                let head = [row(&rows[0]), format!("|{}\n", "---|".repeat(rows[0].len()))];
                head.into_iter().chain(rows[1..].iter().take(most).map(row)).chain(rest(rows.len() - 1, "\n")).collect()
            }
        };
        self.0.iter().map(block).collect::<Vec<String>>().join("\n")
    }
}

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
