//! One line of a `Document`: styled text, links and edits, and how each is written for a terminal and in Markdown.

use anstyle::{AnsiColor, Style};

use crate::{
    report::escape,
    spec,
    trace::{Mark, Standing},
};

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
pub(super) enum Fragment {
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
pub(crate) struct Line(pub(super) Vec<Fragment>);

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

    pub(super) fn width(&self) -> usize {
        let width = |fragment: &Fragment| match fragment {
            Fragment::Text(_, text) | Fragment::Link(text) => text.chars().count(),
            // No table cell has these.
            Fragment::Labelled { .. } | Fragment::Edit { .. } | Fragment::Break => 0,
        };
        self.0.iter().map(width).sum()
    }

    pub(super) fn terminal(&self) -> String {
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
    pub(super) fn wrapped(&self, columns: usize) -> Vec<String> {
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

    pub(super) fn markdown(&self) -> String {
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
pub(super) fn show_edit(deleted: EditSide, inserted: EditSide) -> String {
    let sides = [deleted, inserted].into_iter().filter(|(words, _)| !words.is_empty());
    sides.map(|(words, mark)| mark(words)).collect::<Vec<_>>().join(" ")
}

/// Whether a URL may become a link. Any other is shown as text.
pub(super) fn is_safe_url(url: &str) -> bool {
    spec::is_web_url(url) && !url.contains(|c: char| c.is_whitespace() || c.is_control() || "<>\\|".contains(c))
}

/// Shortens the URL of a link to its path and section.
pub(super) fn label_of(url: &str) -> String {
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
