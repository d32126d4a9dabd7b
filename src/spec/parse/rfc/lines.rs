//! Splits an RFC into lines, and removes its page breaks, footers and headers.

use std::ops::Range;

use super::{heading, item};
use crate::text::keyword;

/// The width at which an RFC's paragraphs are wrapped.
pub(super) const WIDTH: usize = 72;
/// A line of this length may have been wrapped, in a document with a narrower width.
const LONG_LINE: usize = 50;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RfcLine<'a> {
    /// Where `text` starts in the file.
    pub(super) at: usize,
    pub(super) indent: usize,
    /// The line's text, without white space at either end.
    pub(super) text: &'a str,
}

/// A page of the printed document: its number, and its lines in the file.
pub(super) type PrintedPage = (u32, Range<u32>);

impl<'a> RfcLine<'a> {
    fn new(at: usize, written: &'a str) -> Self {
        let text = written.trim_start();
        let margin = &written[..written.len() - text.len()];
        let step = |column: usize, gap| match gap {
            '\t' => (column / 8 + 1) * 8,
            '\u{c}' => 0,
            _ => column + 1,
        };
        Self { at: at + margin.len(), indent: margin.chars().fold(0, step), text: text.trim_end() }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// The column at which the line ends.
    pub(super) fn width(&self) -> usize {
        self.indent + self.text.len()
    }

    /// The part of the line after its first `length` bytes.
    pub(super) fn after(&self, length: usize) -> Self {
        let rest = Self::new(self.at + length, &self.text[length..]);
        Self { indent: self.indent + length + rest.indent, ..rest }
    }

    pub(super) fn up_to(&self, length: usize) -> Self {
        Self { text: self.text[..length].trim_end(), ..*self }
    }

    /// Whether the line was broken because the next word did not fit.
    pub(super) fn is_full_before(&self, next: &Self) -> bool {
        self.width() + 2 + next.text.bytes().take_while(|&byte| byte != b' ').count() > WIDTH
    }

    /// Whether the line's end suggests that its paragraph continues on the next line.
    pub(super) fn runs_into(&self, next: &Self) -> bool {
        let is_open = self.text.ends_with(|last: char| last.is_alphabetic() || matches!(last, ',' | '-'));
        self.is_full_before(next) || (is_open && self.width() >= LONG_LINE)
    }

    /// Whether the line has an RFC 2119 keyword. Such a line is never dropped.
    pub(super) fn has_keyword(&self) -> bool {
        keyword::is_in(self.text)
    }

    /// If the line is a footer, returns its page number. A Roman number gives 0.
    fn footer(&self) -> Option<u32> {
        let label = match self.text.strip_prefix('[') {
            Some(rest) if self.indent == 0 => rest.split_once(']')?.0,
            _ => {
                let (before, label) = self.text.strip_suffix(']')?.rsplit_once('[')?;
                (self.indent == 0 || before.is_empty() || before.ends_with("  ")).then_some(label)?
            }
        };
        let number = label.split_once(' ').filter(|(word, _)| word.eq_ignore_ascii_case("page"))?.1.trim();
        let is_roman = number.bytes().all(|byte| b"ivxl".contains(&byte));
        if self.has_keyword() { None } else { number.parse().ok().or(is_roman.then_some(0)) }
    }
}

/// Removes the page breaks. A paragraph that a break cuts is joined, and any other break becomes a blank line.
pub(super) fn unpaginated(source: &str) -> (Vec<RfcLine<'_>>, Vec<PrintedPage>) {
    let (mut lines, mut printed_pages) = (Vec::<RfcLine>::new(), Vec::<PrintedPage>::new());
    // The index of the first line of each page after the first.
    let mut breaks = Vec::new();
    let mut at = 0;
    for (written, number) in source.split_inclusive('\n').zip(1..) {
        let line = RfcLine::new(at, written);
        let has_feed = source.as_bytes()[at..line.at].contains(&0xc);
        let footer = line.footer();
        at += written.len();
        if footer.is_some() || has_feed {
            breaks.push(lines.len());
        }
        match footer {
            Some(page) => printed_pages.push((page, printed_pages.last().map_or(1, |(_, lines)| lines.end)..number)),
            None => lines.push(line),
        }
    }
    let mut whole: Vec<RfcLine> = Vec::with_capacity(lines.len());
    let ends = breaks.iter().copied().chain([lines.len()]);
    for (start, end) in [0].into_iter().chain(breaks.iter().copied()).zip(ends) {
        let page = trimmed(&lines[start..end]);
        let page = if start == 0 { page } else { trimmed(&page[header_length(page)..]) };
        if page.first().is_some_and(|first| !continues_block(&whole, first)) {
            whole.push(RfcLine::default());
        }
        for line in page {
            mend_lost_break(&mut whole, line);
            whole.push(*line);
        }
    }
    (whole, printed_pages)
}

/// Removes blank lines from the middle of a sentence, where another tool has taken out a page break.
fn mend_lost_break(before: &mut Vec<RfcLine>, next: &RfcLine) {
    if next.text.starts_with(char::is_lowercase) && item::marker(next).is_none() {
        let length = before.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1);
        if let [.., earlier, last] = &before[..length]
            && [earlier, last].iter().all(|line| !line.is_blank() && line.indent == next.indent)
            && last.text.ends_with(char::is_alphabetic)
            && last.is_full_before(next)
        {
            before.truncate(length);
        }
    }
}

fn trimmed<'l, 'a>(lines: &'l [RfcLine<'a>]) -> &'l [RfcLine<'a>] {
    let start = lines.iter().position(|line| !line.is_blank()).unwrap_or(lines.len());
    &lines[start..lines.iter().rposition(|line| !line.is_blank()).map_or(start, |last| last + 1)]
}

/// How many lines a page's header takes. A header has the document's name or date, set apart from the rest of its line.
fn header_length(page: &[RfcLine]) -> usize {
    let head = &page[..page.iter().take(4).take_while(|line| !line.is_blank()).count()];
    let Some(first) = head.first().filter(|first| !first.has_keyword()) else { return 0 };
    let is_year = |word: &str| word.len() == 4 && word.parse().is_ok_and(|year: u32| (1960..2200).contains(&year));
    let is_date = |part: &str| part.split(' ').count() <= 3 && part.rsplit(' ').next().is_some_and(is_year);
    let (left, right) =
        (first.text.split("  ").next().unwrap_or_default(), first.text.rsplit("  ").next().unwrap_or_default());
    let name = left.to_ascii_lowercase();
    let is_named = first.indent == 0
        && ["rfc", "internet-draft", "internet draft"].iter().any(|start| name.starts_with(start))
        && (left.len() < first.text.len() || first.text.rsplit(' ').next().is_some_and(is_year));
    if is_named {
        1
    } else if (is_date(left) || is_date(right.trim())) && (first.indent == 0 || first.width() > LONG_LINE) {
        if head.len() < 4 && !head.iter().any(RfcLine::has_keyword) { head.len() } else { 1 }
    } else {
        0
    }
}

/// Whether the first line of a page belongs to the block that the page before ends with.
fn continues_block(before: &[RfcLine], next: &RfcLine) -> bool {
    let Some((last, earlier)) = before.split_last() else { return true };
    let is_drawn = |line: &RfcLine| line.text.starts_with(['|', '+']) && item::marker(line).is_none();
    if is_drawn(last) || is_drawn(next) {
        return is_drawn(last) && is_drawn(next) && last.indent == next.indent;
    }
    let is_finished = last.text.trim_end_matches([')', '"']).ends_with(['.', ':', ';', '?', '!', '}']);
    let starts_block = earlier.last().is_none_or(RfcLine::is_blank) || item::marker(last).is_some();
    let hangs = starts_block && next.indent > last.indent && !last.text.ends_with(':');
    let starts_anew = item::marker(next).is_some() || (next.indent == 0 && heading::numbered(next).is_some());
    (next.indent == last.indent || hangs)
        && !starts_anew
        && (last.runs_into(next) || (!is_finished && next.text.starts_with(char::is_lowercase)))
}
