//! The lines of an RFC without its page breaks, footers and headers.

use std::ops::Range;

use super::{heading, item};
use crate::text::keyword;

/// The width to which paragraphs are filled.
pub(super) const WIDTH: usize = 72;
/// A line of this length may have been filled to a narrower width.
const LONG_LINE: usize = 50;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Line<'a> {
    /// Where `text` starts in the file.
    pub(super) at: usize,
    pub(super) indent: usize,
    /// With no white space at either end.
    pub(super) text: &'a str,
}

/// A page of the printed document, by its number and its lines in the file.
pub(super) type Sheet = (u32, Range<u32>);

impl<'a> Line<'a> {
    fn new(at: usize, written: &'a str) -> Self {
        let spaces = written.bytes().take_while(|&byte| byte == b' ').count();
        let text = written[spaces..].trim_start();
        let margin = &written[..written.len() - text.len()];
        let step = |column: usize, gap| match gap {
            '\t' => (column / 8 + 1) * 8,
            '\u{c}' => 0,
            _ => column + 1,
        };
        Self { at: at + margin.len(), indent: margin[spaces..].chars().fold(spaces, step), text: text.trim_end() }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// The column at which it ends.
    pub(super) fn width(&self) -> usize {
        self.indent + self.text.len()
    }

    /// What follows its first `length` bytes.
    pub(super) fn after(&self, length: usize) -> Self {
        let rest = Self::new(self.at + length, &self.text[length..]);
        Self { indent: self.indent + length + rest.indent, ..rest }
    }

    pub(super) fn up_to(&self, length: usize) -> Self {
        Self { text: self.text[..length].trim_end(), ..*self }
    }

    /// Whether it was broken because the next word did not fit.
    pub(super) fn is_full_before(&self, next: &Self) -> bool {
        self.width() + 2 + next.text.bytes().take_while(|&byte| byte != b' ').count() > WIDTH
    }

    /// Whether it breaks off in the middle of a paragraph, as far as its end shows.
    pub(super) fn runs_into(&self, next: &Self) -> bool {
        let is_open = self.text.ends_with(|last: char| last.is_alphabetic() || matches!(last, ',' | '-'));
        self.is_full_before(next) || (is_open && self.width() >= LONG_LINE)
    }

    /// Whether it has an RFC 2119 keyword. No such line is ever left out.
    pub(super) fn binds(&self) -> bool {
        keyword::is_in(self.text)
    }

    /// The page number of a footer, which is 0 for a Roman one.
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
        number.parse().ok().or(is_roman.then_some(0)).filter(|_| !self.binds())
    }
}

/// A paragraph that a page break cuts is whole again, and elsewhere the break is a blank line.
pub(super) fn unpaginated(source: &str) -> (Vec<Line<'_>>, Vec<Sheet>) {
    let (mut lines, mut sheets) = (Vec::<Line>::new(), Vec::<Sheet>::new());
    // Where each page but the first starts among the lines.
    let mut breaks = Vec::new();
    let mut at = 0;
    let ends = memchr::memchr_iter(b'\n', source.as_bytes()).map(|end| end + 1);
    for (end, number) in ends.chain((!source.ends_with('\n')).then_some(source.len())).zip(1..) {
        let line = Line::new(at, &source[at..end]);
        let has_feed = source.as_bytes()[at..line.at].contains(&0xc);
        let footer = line.footer();
        at = end;
        if let Some(page) = footer {
            sheets.push((page, sheets.last().map_or(1, |(_, lines)| lines.end)..number));
        }
        breaks.extend((footer.is_some() || has_feed).then_some(lines.len()));
        lines.extend(footer.is_none().then_some(line));
    }
    let mut whole: Vec<Line> = Vec::with_capacity(lines.len());
    let ends = breaks.iter().copied().chain([lines.len()]);
    for (start, end) in [0].into_iter().chain(breaks.iter().copied()).zip(ends) {
        let page = trimmed(&lines[start..end]);
        let page = if start == 0 { page } else { trimmed(&page[header_length(page)..]) };
        if page.first().is_some_and(|first| !goes_on(&whole, first)) {
            whole.push(Line::default());
        }
        for line in page {
            mend_lost_break(&mut whole, line);
            whole.push(*line);
        }
    }
    (whole, sheets)
}

/// A tool that took the page breaks out may have left blank lines in the middle of a sentence.
fn mend_lost_break(before: &mut Vec<Line>, next: &Line) {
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

fn trimmed<'l, 'a>(lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
    let start = lines.iter().position(|line| !line.is_blank()).unwrap_or(lines.len());
    &lines[start..lines.iter().rposition(|line| !line.is_blank()).map_or(start, |last| last + 1)]
}

/// A header names the document or its date, set apart from the rest of its line.
fn header_length(page: &[Line]) -> usize {
    let head = &page[..page.iter().take(4).take_while(|line| !line.is_blank()).count()];
    let Some(first) = head.first().filter(|first| !first.binds()) else { return 0 };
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
        if head.len() < 4 && !head.iter().any(Line::binds) { head.len() } else { 1 }
    } else {
        0
    }
}

/// Whether the first line of a page belongs to the block that the page before ends with.
fn goes_on(before: &[Line], next: &Line) -> bool {
    let Some((last, earlier)) = before.split_last() else { return true };
    let is_drawn = |line: &Line| line.text.starts_with(['|', '+']) && item::marker(line).is_none();
    if is_drawn(last) || is_drawn(next) {
        return is_drawn(last) && is_drawn(next) && last.indent == next.indent;
    }
    let is_finished = last.text.trim_end_matches([')', '"']).ends_with(['.', ':', ';', '?', '!', '}']);
    let starts_block = earlier.last().is_none_or(Line::is_blank) || item::marker(last).is_some();
    let hangs = starts_block && next.indent > last.indent && !last.text.ends_with(':');
    let starts_anew = item::marker(next).is_some() || (next.indent == 0 && heading::numbered(next).is_some());
    (next.indent == last.indent || hangs)
        && !starts_anew
        && (last.runs_into(next) || (!is_finished && next.text.starts_with(char::is_lowercase)))
}
