//! What a run of lines is, judged by its layout: prose, an item of a list, a definition, a caption or a figure.
//!
//! A figure holds no statement, so lines with a keyword are prose unless they are plainly drawn or a comment in code.

use std::{cell::LazyCell, sync::LazyLock};

use memchr::memmem::Finder;

use super::lines::Line;
use crate::text::written;

/// In bytes.
const LONGEST_TERM: usize = 60;
/// Authors who filled their paragraphs by hand broke lines from this column on.
const NEARLY_FULL: usize = 58;

static GAP: LazyLock<Finder> = LazyLock::new(|| Finder::new("   "));

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    Bullet,
    Number(u32),
    /// Such as `a.` or `(ii)`.
    Letter,
}

pub(super) enum Shape<'a> {
    Paragraph,
    Item(Marker, Line<'a>),
    Definition(Line<'a>),
    Caption,
    Figure,
}

pub(super) struct Block<'l, 'a> {
    pub(super) shape: Shape<'a>,
    pub(super) lines: &'l [Line<'a>],
    /// What the first line has after its marker or term. It may be blank.
    pub(super) opening: Line<'a>,
}

/// The marker of a list item, and its length.
pub(super) fn marker(line: &Line) -> Option<(Marker, usize)> {
    let length = line.text.bytes().take(8).position(|byte| byte == b' ')?;
    let label = &line.text[..length];
    if matches!(label, "*" | "-" | "o" | "+" | "•" | "--") {
        return Some((Marker::Bullet, length));
    }
    let inner = label.strip_suffix(')').map(|inner| inner.trim_start_matches('(')).or(label.strip_suffix('.'))?;
    let is_letter = match inner.as_bytes() {
        [] => false,
        [b'a'..=b'z'] => true,
        // With one space it is an author's initial.
        [b'A'..=b'Z'] => line.text[length..].starts_with("  "),
        roman => roman.iter().all(|byte| b"ivx".contains(byte)),
    };
    let number = inner.parse().ok().filter(|_| inner.len() <= 3).map(Marker::Number);
    Some((number.or(is_letter.then_some(Marker::Letter))?, length))
}

/// The blocks of a run of lines with no blank one among them.
pub(super) fn blocks<'l, 'a>(lines: &'l [Line<'a>], is_before_inset: bool) -> Vec<Block<'l, 'a>> {
    let (mut blocks, mut rest) = (Vec::new(), lines);
    while !rest.is_empty() {
        let length = (1..rest.len()).find(|&at| starts_block(&rest[0], &rest[at - 1], &rest[at])).unwrap_or(rest.len());
        blocks.push(block(&rest[..length], is_before_inset && lines.len() == 1));
        rest = &rest[length..];
    }
    // The lines of a figure can look like anything, one by one.
    let is_figure = |block: &Block| matches!(block.shape, Shape::Figure);
    let is_led_in = blocks.len() == 2
        && !is_figure(&blocks[0])
        && blocks[0].lines.last().is_some_and(|last| last.text.ends_with(':'))
        && lines[0].text.contains(' ');
    if blocks.len() > 1 && blocks.iter().any(is_figure) && !is_led_in && !lines.iter().any(Line::binds) {
        return vec![Block { shape: Shape::Figure, lines, opening: lines[0] }];
    }
    blocks
}

fn starts_block(first: &Line, last: &Line, line: &Line) -> bool {
    let is_cut = last.text.ends_with(':') || !last.runs_into(line);
    if is_drawn(line) || is_drawn(last) {
        is_drawn(line) != is_drawn(last)
    } else if marker(line).is_some() {
        is_cut || line.indent < last.indent || (marker(first).is_some() && line.indent <= first.indent)
    } else if line.indent <= first.indent && line.indent < last.indent && last.at != first.at {
        // The next term of a compact list.
        true
    } else if line.indent == first.indent {
        is_cut
            && marker(first).is_none()
            && [line, first].iter().all(|line| term_length(line).is_some_and(|end| line.text[..end].ends_with(':')))
    } else {
        last.text.ends_with(':') && line.indent > last.indent && (last.at != first.at || !is_term(first.text))
    }
}

fn block<'l, 'a>(lines: &'l [Line<'a>], is_before_inset: bool) -> Block<'l, 'a> {
    let (first, rest) = (lines[0], &lines[1..]);
    let hangs = rest.first().map(|second| second.indent > first.indent);
    let is_own_line = is_term(first.text)
        && rest.first().map_or(is_before_inset, |second| hangs == Some(true) && !first.runs_into(second));
    let term = term_length(&first).filter(|&end| hangs.unwrap_or(first.text[..end].ends_with([':', ']'])));
    let (shape, opening) = match (marker(&first), term) {
        _ if caption(&first).is_some() && lines.len() <= 3 => (Shape::Caption, first),
        (Some((marker, length)), _) => (Shape::Item(marker, first.up_to(length)), first.after(length)),
        (_, Some(end)) => (Shape::Definition(first.up_to(end)), first.after(end)),
        _ if is_own_line => (Shape::Definition(first), first.after(first.text.len())),
        _ => (Shape::Paragraph, first),
    };
    let is_prose = match &shape {
        _ if lines.iter().any(is_drawn) => false,
        _ if lines.iter().any(Line::binds) => !is_commented_code(lines),
        Shape::Caption => true,
        Shape::Definition(term) if term.text.starts_with('[') && term.text.ends_with(']') && !opening.is_blank() => {
            !has_columns(opening.text)
        }
        Shape::Definition(_) if opening.is_blank() => {
            rest.split_first().is_none_or(|(second, rest)| is_prose(second, rest, true))
        }
        Shape::Paragraph => is_prose(&opening, rest, false),
        _ => is_prose(&opening, rest, true),
    };
    if is_prose { Block { shape, lines, opening } } else { Block { shape: Shape::Figure, lines, opening: first } }
}

/// Where the term ends that a gap parts from its definition.
fn term_length(line: &Line) -> Option<usize> {
    let start = &line.text[..line.text.floor_char_boundary(LONGEST_TERM + 2)];
    // The label of a reference may leave room for one space only.
    let label = || Some(start.strip_prefix('[')?.find("] ")? + 2).filter(|&end| end >= 10);
    start.as_bytes().windows(2).position(|two| two == b"  ").or_else(label).filter(|&end| is_term(&line.text[..end]))
}

fn is_term(text: &str) -> bool {
    text.len() <= LONGEST_TERM
        && text.bytes().filter(|&byte| byte == b' ').count() < 6
        && text.contains(char::is_alphanumeric)
        && !text.ends_with(['.', ',', ';', '{', '(', '?', '!'])
        && !text.contains(['=', '{', '}'])
        && !text.contains("  ")
        && !text.contains("()")
        && !starts_comment(text)
        && !Line { text, ..Line::default() }.binds()
}

/// The word, the number and the title of `Figure 3: Title`.
pub(super) fn caption<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str, &'a str)> {
    let (word, rest) = line.text.split_once([' ', '\u{a0}']).filter(|(word, _)| matches!(*word, "Figure" | "Table"))?;
    let (number, title) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let title = title
        .strip_prefix([':', '.'])
        .filter(|title| !title.starts_with(char::is_numeric))
        .or(title.is_empty().then_some(""))?;
    (!number.is_empty()).then_some((word, number, title.trim()))
}

fn is_drawn(line: &Line) -> bool {
    const STROKES: [&str; 7] = ["+--", "--+", "+-+", "+==", "----", "====", "____"];
    let text = line.text;
    let has_stroke = || STROKES.iter().any(|stroke| text.find(stroke).is_some_and(|at| !text[..at].ends_with('"')));
    // Every stroke has two signs in a row, and a hyphen in prose stands alone.
    let is_doubled = |at: usize| matches!(text.as_bytes().get(at + 1), Some(b'-' | b'=' | b'_' | b'+'));
    let has_sign = memchr::memchr3_iter(b'-', b'=', b'_', text.as_bytes()).any(is_doubled);
    text.starts_with('|') || text.ends_with("  |") || (has_sign && has_stroke() && !line.binds())
}

fn starts_comment(text: &str) -> bool {
    ["//", "/*", "; ", "# "].iter().any(|mark| text.starts_with(mark))
}

/// Whether every keyword stands in a comment.
fn is_commented_code(lines: &[Line]) -> bool {
    let mut is_in_comment = false;
    lines.iter().all(|line| {
        let marks = [" // ", " /* ", "  ; "].iter().filter_map(|mark| line.text.find(mark));
        let code = if is_in_comment || starts_comment(line.text) { 0 } else { marks.min().unwrap_or(line.text.len()) };
        let opens = line.text[code..].trim_start().starts_with("/*");
        is_in_comment = (is_in_comment || opens) && !line.text.contains("*/");
        !line.up_to(code).binds()
    })
}

/// Gaps that are wider than those between sentences, or than those that justify a line.
fn has_columns(text: &str) -> bool {
    let is_wide = || text.contains("     ") || (text.matches("  ").count() <= 3 && !text.contains(".   "));
    memchr::memchr(b'\t', text.as_bytes()).is_some() || (GAP.find(text.as_bytes()).is_some() && is_wide())
}

fn is_code(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    starts_comment(text)
        || (text.ends_with(['{', '}']) && !text.contains(". "))
        || text.starts_with('}')
        || text.ends_with("*/")
        || words.nth(1).is_some_and(|second| matches!(second, "=" | "=/" | "::=" | ":=" | "+=" | "-="))
}

/// Only letters stand between its punctuation.
fn is_plain(word: &str) -> bool {
    let bare = word.trim_matches(|sign: char| !sign.is_alphanumeric());
    !bare.is_empty() && bare.chars().all(|letter| letter.is_alphabetic() || matches!(letter, '-' | '\''))
}

/// `is_set_apart` says that a marker or a term already shows it to be text.
fn is_prose(first: &Line, rest: &[Line], is_set_apart: bool) -> bool {
    let all = || [first].into_iter().chain(rest);
    let total: usize = all().map(|line| written::count(line.text)).sum();
    let with_signs = || all().flat_map(|line| written::words_with(line.text, |byte| !byte.is_ascii_alphabetic()));
    let plain = LazyCell::new(|| total - with_signs().filter(|word| !is_plain(word)).count());
    // In most paragraphs even the signs are fewer than that.
    let is_mostly_plain =
        || 2 * all().map(|line| written::signs(line.text)).sum::<usize>() <= total || 2 * *plain >= total;
    let last = rest.last().unwrap_or(first).text.trim_end_matches([')', '"', ']']);
    let is_finished = last.ends_with(['.', ':', '?', '!']) && !last.ends_with("..");
    let is_even = rest.windows(2).all(|pair| pair[0].indent.abs_diff(pair[1].indent) <= 1);
    let filled = all().zip(rest).filter(|(line, next)| line.runs_into(next) || line.width() >= NEARLY_FULL).count();
    let is_filled = is_even && !rest.is_empty() && 4 * filled >= 3 * rest.len();
    if is_code(first.text) {
        false
    } else if is_filled && is_finished && is_mostly_plain() {
        // What ends a line of a filled paragraph is chance.
        2 * all().filter(|line| has_columns(line.text)).count() <= rest.len()
    } else if all().any(|line| is_code(line.text) || has_columns(line.text)) {
        false
    } else if rest.is_empty() {
        let is_call = last.ends_with("):") && !first.text.contains(" (");
        let starts_sentence = first.text.starts_with(char::is_uppercase) || total >= 6;
        is_set_apart
            || (!is_call
                && is_mostly_plain()
                && ((is_finished && starts_sentence)
                    || (*plain == total && first.indent <= 3)
                    || (*plain >= 6 && !last.ends_with(';'))))
    } else {
        (is_filled && (is_finished || is_set_apart || 4 * *plain >= 3 * total) && 3 * *plain >= total)
            || (is_even && is_finished && 5 * *plain >= 4 * total && first.indent + 3 >= rest[0].indent)
    }
}
