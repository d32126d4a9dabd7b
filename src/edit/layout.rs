//! Replaces the words of a multi-line quote while keeping its line breaks, indentation and list markers.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::spec::{SentenceId, Spec, page::SentenceKind};

/// A changed line is wrapped at this width, or at the width of the quote's longest line if that is greater.
pub(super) const QUOTE_COLUMNS: usize = 72;

/// How a quote is laid out over the lines of its file.
pub(super) struct Layout<'a> {
    file: &'a str,
    /// The byte range of the quote's text on each line. Blank lines are left out.
    lines: Vec<Range<usize>>,
    /// For each line, the line break and prefix that start another line like it, or `None` if no line can be added.
    line_breaks: Vec<Option<String>>,
}

/// A word of a quote as it is written in the file, before the edit.
pub(super) struct QuoteWord<'a> {
    pub(super) text: &'a str,
    /// The text between the previous word and this one. At the start of a line it includes the comment prefix.
    gap: &'a str,
    line: usize,
    pub(super) starts_line: bool,
    pub(super) ends_line: bool,
    pub(super) is_on_last_line: bool,
}

/// A line of a quote after its words were replaced, before it is wrapped.
struct RewordedLine {
    /// The bytes between the previous line's text and this line's.
    gap: String,
    text: String,
    /// The index of the old line whose prefix is repeated if this line is wrapped.
    prefix_from: usize,
}

impl<'a> Layout<'a> {
    /// Creates the layout of a quote from the byte ranges of its lines. `can_repeat` says whether a line's prefix, such
    /// as `//# `, may start an added line too.
    pub(super) fn new(file: &'a str, lines: Vec<Range<usize>>, can_repeat: impl Fn(&str) -> bool) -> Self {
        let line_break = |line: &Range<usize>| {
            let line_end = file[..line.start].rfind(['\n', '\r'])?;
            let start = if file[..=line_end].ends_with("\r\n") { line_end - 1 } else { line_end };
            if can_repeat(&file[line_end + 1..line.start]) { Some(file[start..line.start].to_owned()) } else { None }
        };
        Self { file, line_breaks: lines.iter().map(line_break).collect(), lines }
    }

    /// Creates the layout of a YAML or TOML string. A string that is entirely on its key's line is never wrapped.
    pub(super) fn of_string(file: &'a str, span: Range<usize>) -> Self {
        let (mut lines, mut start) = (Vec::new(), span.start);
        for line in file[span].split_inclusive('\n') {
            let text_start = start + line.len() - line.trim_start().len();
            if !line.trim().is_empty() {
                lines.push(text_start..text_start + line.trim().len());
            }
            start += line.len();
        }
        let mut layout = Self::new(file, lines, |prefix| prefix.trim().is_empty());
        if let [first @ None, second, ..] = &mut layout.line_breaks[..] {
            first.clone_from(second);
        }
        layout
    }

    /// Returns the byte range from the quote's first word to its last.
    pub(super) fn span(&self) -> Option<Range<usize>> {
        Some(self.lines.first()?.start..self.lines.last()?.end)
    }

    fn words(&self) -> Vec<QuoteWord<'a>> {
        let mut words = Vec::new();
        let mut previous_end = self.lines.first().map_or(0, |first| first.start);
        for (line, span) in self.lines.iter().enumerate() {
            let mut start = span.start;
            for text in self.file[span.clone()].split([' ', '\t']) {
                if !text.is_empty() {
                    words.push(QuoteWord {
                        text,
                        gap: &self.file[previous_end..start],
                        line,
                        starts_line: start == span.start,
                        ends_line: start + text.len() == span.end,
                        is_on_last_line: line + 1 == self.lines.len(),
                    });
                    previous_end = start + text.len();
                }
                start += text.len() + 1;
            }
        }
        words
    }

    /// Returns the list markers, such as `-` or `2.`, that start the quote's lines, each with its line's index.
    fn markers(&self) -> Vec<(usize, &'a str)> {
        let (mut markers, mut may_open_list) = (Vec::new(), true);
        for (line, span) in self.lines.iter().enumerate() {
            let text = &self.file[span.clone()];
            let first_word = text.split_once(' ').map_or("", |(word, _)| word);
            // In wrapped prose, a line may start with a number that ends a sentence.
            if is_marker(first_word) && (may_open_list || !first_word.ends_with('.')) {
                markers.push((line, first_word));
            }
            may_open_list = !markers.is_empty() || text.trim_end_matches('*').ends_with(':');
        }
        markers
    }

    /// Adds list markers to `quote`, the new text of `sentences`, if the old quote is written as a list. Each sentence
    /// that is a list item in the spec gets one.
    pub(super) fn with_markers(&self, quote: String, spec: &Spec, sentences: &[SentenceId]) -> String {
        let markers = self.markers();
        let (Some(&(first_line, first_marker)), Some(first)) = (markers.first(), sentences.iter().min()) else {
            return quote;
        };
        let page = spec.page(first.page);
        let last = sentences.iter().filter(|id| id.page == first.page).max().unwrap_or(first);
        let (mut bullets, mut searched) = (Vec::new(), 0);
        for sentence in &page.sentences[first.index..=last.index] {
            let (text, rest) = (page.marked(sentence.text_span()), quote[searched..].trim_start());
            // The quote may end in the middle of its last sentence.
            let is_cut_short = !rest.is_empty() && text.starts_with(rest);
            let offset = match rest.find(&text) {
                Some(offset) => offset,
                None if is_cut_short => 0,
                None => continue,
            };
            let start = quote.len() - rest.len() + offset;
            searched = quote.len().min(start + text.len());
            if sentence.kind == SentenceKind::Bullet
                && (quote[..start].ends_with(' ') || (start == 0 && first_line == 0))
            {
                bullets.push(start);
            }
        }
        let mut marked = quote;
        for (at, &start) in bullets.iter().enumerate().rev() {
            let marker = if bullets.len() == markers.len() {
                markers[at].1.to_owned()
            } else if let Some(number) = number_of(first_marker) {
                format!("{}.", usize::from(number) + at)
            } else {
                first_marker.to_owned()
            };
            marked.insert_str(start, &(marker + " "));
        }
        marked
    }

    /// Returns the text that replaces `span()` so that the quote says `new`, and the old words that this removes.
    pub(super) fn reworded(&self, new: &str) -> (String, Vec<QuoteWord<'a>>) {
        let (old, new) = (self.words(), new.split_ascii_whitespace().collect::<Vec<_>>());
        let old_texts: Vec<&str> = old.iter().map(|word| word.text).collect();
        // For each new word, the index of the old word that it keeps or replaces.
        let mut old_positions: Vec<Option<usize>> = vec![None; new.len()];
        let mut is_kept = vec![false; old.len()];
        for step in similar::capture_diff_slices(Algorithm::Myers, &old_texts, &new) {
            for (from, to) in step.old_range().zip(step.new_range()) {
                old_positions[to] = Some(from);
                is_kept[from] = step.tag() == DiffTag::Equal;
            }
        }
        let longest = self.lines.iter().map(|line| textwrap::core::display_width(&self.file[line.clone()])).max();
        let width = longest.unwrap_or(0).max(QUOTE_COLUMNS);
        let text =
            self.new_lines(&old, &new, &old_positions).into_iter().map(|line| self.wrapped(line, width)).collect();
        (text, old.into_iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).map(|(word, _)| word).collect())
    }

    /// Distributes the `new` words over lines. A line starts at each list marker, and wherever the old quote had a line
    /// break. `old_positions` gives the index in `old` of the word that each new word keeps or replaces.
    fn new_lines(&self, old: &[QuoteWord], new: &[&str], old_positions: &[Option<usize>]) -> Vec<RewordedLine> {
        let markers = self.markers();
        let opens_bullet = |line: usize| markers.iter().any(|&(marked, _)| marked == line);
        let gap_before = |line: usize| self.file[self.lines[line - 1].end..self.lines[line].start].to_owned();
        let mut lines: Vec<RewordedLine> = Vec::new();
        let mut old_line = 0;
        for (&text, old_position) in new.iter().zip(old_positions) {
            let word = old_position.map(|at| &old[at]);
            let line = word.map_or(old_line, |word| word.line);
            let has_passed_line = std::mem::replace(&mut old_line, line) < line;
            let Some(last) = lines.last_mut() else {
                lines.push(RewordedLine { gap: String::new(), text: text.to_owned(), prefix_from: 0 });
                continue;
            };
            let is_like_a_marker = |&&(_, marker): &&(usize, &str)| {
                marker == text || (number_of(marker).is_some() && number_of(text).is_some())
            };
            let like_bullets = || markers.iter().filter(is_like_a_marker).map(|&(marked, _)| marked);
            let bullet = like_bullets().rfind(|&marked| marked <= line).or_else(|| like_bullets().next());
            let may_be_marker = word.is_none_or(|word| word.starts_line || word.text != text);
            let start = if is_marker(&last.text) {
                None
            } else if has_passed_line && opens_bullet(line) == bullet.is_some() {
                Some((gap_before(line), line))
            } else if may_be_marker && let Some(prefix_from) = bullet {
                let gap = if prefix_from > 0 { Some(gap_before(prefix_from)) } else { self.line_breaks[0].clone() };
                gap.map(|gap| (gap, prefix_from))
            } else {
                None
            };
            if let Some((gap, prefix_from)) = start {
                lines.push(RewordedLine { gap, text: text.to_owned(), prefix_from });
            } else {
                last.text.extend([word.filter(|word| !word.starts_line).map_or(" ", |word| word.gap), text]);
            }
        }
        lines
    }

    fn wrapped(&self, RewordedLine { gap, text, prefix_from }: RewordedLine, width: usize) -> String {
        let Some(line_break) = &self.line_breaks[prefix_from] else { return gap + &text };
        let marker = text.split(' ').next().filter(|word| is_marker(word));
        let indent = " ".repeat(marker.map_or(0, |marker| marker.chars().count() + 1));
        gap + &textwrap::wrap(&text, wrapping(width).subsequent_indent(&indent)).join(line_break)
    }
}

/// Returns wrapping options that break lines only at spaces.
pub(super) fn wrapping(width: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(width).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation)
}

fn is_marker(word: &str) -> bool {
    matches!(word, "-" | "*" | "+" | "o" | "•") || number_of(word).is_some()
}

/// Returns the number in a list marker such as `3.`.
fn number_of(marker: &str) -> Option<u8> {
    marker.strip_suffix('.')?.parse().ok()
}
