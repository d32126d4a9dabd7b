//! Puts new words into a quote that is written over several lines, and keeps its line breaks, indentation and bullets.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::spec::{SentenceId, Spec, page::Kind};

/// A changed line is wrapped at this width, or at the width of the quote's longest line if that is greater.
pub(super) const QUOTE_COLUMNS: usize = 72;

/// A quote as it is written in a file.
pub(super) struct Layout<'a> {
    file: &'a str,
    /// The quote's text on each of its lines. None of them is empty.
    lines: Vec<Range<usize>>,
    /// For each line, the line break and prefix that would start another line like it, if one can be added.
    line_breaks: Vec<Option<String>>,
}

/// A word of the old quote.
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    /// The bytes between the previous word and this one. At the start of a line they include the comment's marks.
    gap: &'a str,
    line: usize,
    pub(super) starts_line: bool,
    pub(super) ends_line: bool,
    pub(super) is_on_last_line: bool,
}

/// A line of the new quote.
struct NewLine {
    /// The bytes between the previous line's text and this line's.
    gap: String,
    text: String,
    /// The old line whose prefix it shares.
    model: usize,
}

impl<'a> Layout<'a> {
    /// The layout of a comment's quote. `can_repeat` says whether a line's prefix may start an added line too.
    pub(super) fn new(file: &'a str, lines: Vec<Range<usize>>, can_repeat: impl Fn(&str) -> bool) -> Self {
        let line_break = |line: &Range<usize>| {
            let line_end = file[..line.start].rfind(['\n', '\r'])?;
            let start = if file[..=line_end].ends_with("\r\n") { line_end - 1 } else { line_end };
            can_repeat(&file[line_end + 1..line.start]).then(|| file[start..line.start].to_owned())
        };
        Self { file, line_breaks: lines.iter().map(line_break).collect(), lines }
    }

    /// The layout of a string in YAML or TOML. A string that is written on its key's line alone stays on that line.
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

    /// The bytes from the quote's first word to its last.
    pub(super) fn span(&self) -> Option<Range<usize>> {
        Some(self.lines.first()?.start..self.lines.last()?.end)
    }

    fn words(&self) -> Vec<Word<'a>> {
        let mut words = Vec::new();
        let mut previous_end = self.lines.first().map_or(0, |first| first.start);
        for (line, span) in self.lines.iter().enumerate() {
            let mut start = span.start;
            for text in self.file[span.clone()].split([' ', '\t']) {
                if !text.is_empty() {
                    words.push(Word {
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

    /// The list markers that open the quote's lines, each with the number of its line.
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

    /// If the old quote is written as a list, puts its markers before the bullets in `quote`, a quote of `sentences`.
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
            let Some(offset) = rest.find(&text).or(is_cut_short.then_some(0)) else { continue };
            let start = quote.len() - rest.len() + offset;
            searched = quote.len().min(start + text.len());
            if sentence.kind == Kind::Bullet && (quote[..start].ends_with(' ') || (start == 0 && first_line == 0)) {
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
    pub(super) fn reworded(&self, new: &str) -> (String, Vec<Word<'a>>) {
        let (old, new) = (self.words(), new.split_ascii_whitespace().collect::<Vec<_>>());
        let old_texts: Vec<&str> = old.iter().map(|word| word.text).collect();
        // For each new word, the old word whose place it takes.
        let mut places: Vec<Option<usize>> = vec![None; new.len()];
        let mut is_kept = vec![false; old.len()];
        for step in similar::capture_diff_slices(Algorithm::Myers, &old_texts, &new) {
            for (from, to) in step.old_range().zip(step.new_range()) {
                places[to] = Some(from);
                is_kept[from] = step.tag() == DiffTag::Equal;
            }
        }
        let longest = self.lines.iter().map(|line| textwrap::core::display_width(&self.file[line.clone()])).max();
        let width = longest.unwrap_or(0).max(QUOTE_COLUMNS);
        let text = self.new_lines(&old, &new, &places).into_iter().map(|line| self.wrapped(line, width)).collect();
        (text, old.into_iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).map(|(word, _)| word).collect())
    }

    /// A new line starts at each list marker, and where the words pass from one old line to a later one.
    fn new_lines(&self, old: &[Word], new: &[&str], places: &[Option<usize>]) -> Vec<NewLine> {
        let markers = self.markers();
        let opens_bullet = |line: usize| markers.iter().any(|&(marked, _)| marked == line);
        let gap_before = |line: usize| self.file[self.lines[line - 1].end..self.lines[line].start].to_owned();
        let mut lines: Vec<NewLine> = Vec::new();
        let mut old_line = 0;
        for (&text, place) in new.iter().zip(places) {
            let word = place.map(|at| &old[at]);
            let line = word.map_or(old_line, |word| word.line);
            let has_passed_line = std::mem::replace(&mut old_line, line) < line;
            let Some(last) = lines.last_mut() else {
                lines.push(NewLine { gap: String::new(), text: text.to_owned(), model: 0 });
                continue;
            };
            let is_like_a_marker = |&&(_, marker): &&(usize, &str)| {
                marker == text || (number_of(marker).is_some() && number_of(text).is_some())
            };
            let like_bullets = || markers.iter().filter(is_like_a_marker).map(|&(marked, _)| marked);
            let bullet = like_bullets().rfind(|&marked| marked <= line).or_else(|| like_bullets().next());
            let start = if is_marker(&last.text) {
                None
            } else if has_passed_line && opens_bullet(line) == bullet.is_some() {
                Some((gap_before(line), line))
            } else if let Some(model) = bullet.filter(|_| word.is_none_or(|word| word.starts_line || word.text != text))
            {
                let gap = if model > 0 { Some(gap_before(model)) } else { self.line_breaks[0].clone() };
                gap.map(|gap| (gap, model))
            } else {
                None
            };
            if let Some((gap, model)) = start {
                lines.push(NewLine { gap, text: text.to_owned(), model });
            } else {
                last.text.extend([word.filter(|word| !word.starts_line).map_or(" ", |word| word.gap), text]);
            }
        }
        lines
    }

    fn wrapped(&self, NewLine { gap, text, model }: NewLine, width: usize) -> String {
        let Some(line_break) = &self.line_breaks[model] else { return gap + &text };
        let marker = text.split(' ').next().filter(|word| is_marker(word));
        let indent = " ".repeat(marker.map_or(0, |marker| marker.chars().count() + 1));
        gap + &textwrap::wrap(&text, wrapping(width).subsequent_indent(&indent)).join(line_break)
    }
}

/// Options that break lines only at spaces.
pub(super) fn wrapping(width: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(width).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation)
}

fn is_marker(word: &str) -> bool {
    matches!(word, "-" | "*" | "+" | "o" | "•") || number_of(word).is_some()
}

/// The number of a marker such as `3.`.
fn number_of(marker: &str) -> Option<u8> {
    marker.strip_suffix('.')?.parse().ok()
}
