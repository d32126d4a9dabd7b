//! Tells from their layout whether an RFC's lines are prose, a list item, a definition, a caption or a figure.
//!
//! A figure holds no statement, so lines with a keyword are prose unless they are plainly drawn or a comment in code.

use super::lines::RfcLine;

/// The most bytes that the term of a definition may have.
const LONGEST_TERM: usize = 60;
/// Authors who wrapped their paragraphs by hand broke lines from this column on.
const NEARLY_FULL: usize = 58;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    Bullet,
    Number(u32),
    /// A marker such as `a.` or `(ii)`.
    Letter,
}

pub(super) enum Shape<'a> {
    Paragraph,
    Item(Marker, RfcLine<'a>),
    Definition(RfcLine<'a>),
    Caption,
    Figure,
}

pub(super) struct RfcBlock<'l, 'a> {
    pub(super) shape: Shape<'a>,
    pub(super) lines: &'l [RfcLine<'a>],
    /// The rest of the first line after its marker or term. It may be blank.
    pub(super) opening: RfcLine<'a>,
}

/// The marker of a list item, and its length.
pub(super) fn marker(line: &RfcLine) -> Option<(Marker, usize)> {
    let length = line.text.bytes().take(8).position(|byte| byte == b' ')?;
    let label = &line.text[..length];
    if matches!(label, "*" | "-" | "o" | "+" | "•" | "--") {
        return Some((Marker::Bullet, length));
    }
    let inner = label.strip_suffix(')').map(|inner| inner.trim_start_matches('(')).or(label.strip_suffix('.'))?;
    let is_letter = match inner.as_bytes() {
        [] => false,
        [b'a'..=b'z'] => true,
        // With only one space after it, a capital is an author's initial.
        [b'A'..=b'Z'] => line.text[length..].starts_with("  "),
        roman => roman.iter().all(|byte| b"ivx".contains(byte)),
    };
    let number = if inner.len() <= 3 { inner.parse().ok().map(Marker::Number) } else { None };
    Some((number.or(is_letter.then_some(Marker::Letter))?, length))
}

/// Splits lines that have no blank line among them into blocks.
pub(super) fn blocks<'l, 'a>(lines: &'l [RfcLine<'a>], is_before_inset: bool) -> Vec<RfcBlock<'l, 'a>> {
    let (mut blocks, mut rest) = (Vec::new(), lines);
    while !rest.is_empty() {
        let length = (1..rest.len()).find(|&at| starts_block(&rest[0], &rest[at - 1], &rest[at])).unwrap_or(rest.len());
        blocks.push(block(&rest[..length], is_before_inset && lines.len() == 1));
        rest = &rest[length..];
    }
    // A single line of a figure can look like anything, so a figure takes in the blocks next to it.
    let is_figure = |block: &RfcBlock| matches!(block.shape, Shape::Figure);
    let is_led_in = blocks.len() == 2
        && !is_figure(&blocks[0])
        && blocks[0].lines.last().is_some_and(|last| last.text.ends_with(':'))
        && lines[0].text.contains(' ');
    if blocks.len() > 1 && blocks.iter().any(is_figure) && !is_led_in && !lines.iter().any(RfcLine::has_keyword) {
        return vec![RfcBlock { shape: Shape::Figure, lines, opening: lines[0] }];
    }
    blocks
}

fn starts_block(first: &RfcLine, last: &RfcLine, line: &RfcLine) -> bool {
    let is_cut = last.text.ends_with(':') || !last.runs_into(line);
    if is_drawn(line) || is_drawn(last) {
        is_drawn(line) != is_drawn(last)
    } else if marker(line).is_some() {
        is_cut || line.indent < last.indent || (marker(first).is_some() && line.indent <= first.indent)
    } else if line.indent <= first.indent && line.indent < last.indent && last.at != first.at {
        // This line is the next term of a compact list.
        true
    } else if line.indent == first.indent {
        is_cut
            && marker(first).is_none()
            && [line, first].iter().all(|line| term_length(line).is_some_and(|end| line.text[..end].ends_with(':')))
    } else {
        last.text.ends_with(':') && line.indent > last.indent && (last.at != first.at || !is_term(first.text))
    }
}

fn block<'l, 'a>(lines: &'l [RfcLine<'a>], is_before_inset: bool) -> RfcBlock<'l, 'a> {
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
        _ if lines.iter().any(RfcLine::has_keyword) => !is_commented_code(lines),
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
    if is_prose { RfcBlock { shape, lines, opening } } else { RfcBlock { shape: Shape::Figure, lines, opening: first } }
}

/// The length of the term that a line starts with, if a gap separates one from its definition.
fn term_length(line: &RfcLine) -> Option<usize> {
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
        && !RfcLine { text, ..RfcLine::default() }.has_keyword()
}

/// Splits a line like `Figure 3: Title` into its word, number and title.
pub(super) fn caption<'a>(line: &RfcLine<'a>) -> Option<(&'a str, &'a str, &'a str)> {
    let (word, rest) = line.text.split_once([' ', '\u{a0}']).filter(|(word, _)| matches!(*word, "Figure" | "Table"))?;
    let (number, title) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let title = title
        .strip_prefix([':', '.'])
        .filter(|title| !title.starts_with(char::is_numeric))
        .or(title.is_empty().then_some(""))?;
    if number.is_empty() { None } else { Some((word, number, title.trim())) }
}

fn is_drawn(line: &RfcLine) -> bool {
    const STROKES: [&str; 7] = ["+--", "--+", "+-+", "+==", "----", "====", "____"];
    let text = line.text;
    let has_stroke = || STROKES.iter().any(|stroke| text.find(stroke).is_some_and(|at| !text[..at].ends_with('"')));
    // Searching for each stroke is slow, and most lines lack the two signs in a row that every stroke has.
    let is_doubled = |at: usize| matches!(text.as_bytes().get(at + 1), Some(b'-' | b'=' | b'_' | b'+'));
    let has_sign = memchr::memchr3_iter(b'-', b'=', b'_', text.as_bytes()).any(is_doubled);
    text.starts_with('|') || text.ends_with("  |") || (has_sign && has_stroke() && !line.has_keyword())
}

fn starts_comment(text: &str) -> bool {
    ["//", "/*", "; ", "# "].iter().any(|mark| text.starts_with(mark))
}

/// Whether every keyword in some lines is inside a code comment.
fn is_commented_code(lines: &[RfcLine]) -> bool {
    let mut is_in_comment = false;
    lines.iter().all(|line| {
        let marks = [" // ", " /* ", "  ; "].iter().filter_map(|mark| line.text.find(mark));
        let code = if is_in_comment || starts_comment(line.text) { 0 } else { marks.min().unwrap_or(line.text.len()) };
        let opens = line.text[code..].trim_start().starts_with("/*");
        is_in_comment = (is_in_comment || opens) && !line.text.contains("*/");
        !line.up_to(code).has_keyword()
    })
}

/// Whether a line has gaps that are wider than those between sentences, or than those of justified text.
fn has_columns(text: &str) -> bool {
    let is_wide = || text.contains("     ") || (text.matches("  ").count() <= 3 && !text.contains(".   "));
    text.contains('\t') || (text.contains("   ") && is_wide())
}

fn is_code(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    starts_comment(text)
        || (text.ends_with(['{', '}']) && !text.contains(". "))
        || text.starts_with('}')
        || text.ends_with("*/")
        || words.nth(1).is_some_and(|second| matches!(second, "=" | "=/" | "::=" | ":=" | "+=" | "-="))
}

/// Whether a word has only letters, apart from the punctuation around it.
fn is_plain(word: &str) -> bool {
    let bare = word.trim_matches(|sign: char| !sign.is_alphanumeric());
    !bare.is_empty() && bare.chars().all(|letter| letter.is_alphabetic() || matches!(letter, '-' | '\''))
}

/// Whether lines are prose and not a figure. `is_set_apart` means that a list marker or a term suggests prose.
fn is_prose(first: &RfcLine, rest: &[RfcLine], is_set_apart: bool) -> bool {
    let all = || [first].into_iter().chain(rest);
    let words = || all().flat_map(|line| line.text.split_ascii_whitespace());
    let (total, plain) = (words().count(), words().filter(|word| is_plain(word)).count());
    let is_mostly_plain = 2 * plain >= total;
    let last = rest.last().unwrap_or(first).text.trim_end_matches([')', '"', ']']);
    let is_finished = last.ends_with(['.', ':', '?', '!']) && !last.ends_with("..");
    let is_even = rest.windows(2).all(|pair| pair[0].indent.abs_diff(pair[1].indent) <= 1);
    let filled = all().zip(rest).filter(|(line, next)| line.runs_into(next) || line.width() >= NEARLY_FULL).count();
    let is_filled = is_even && !rest.is_empty() && 4 * filled >= 3 * rest.len();
    if is_code(first.text) {
        false
    } else if is_filled && is_finished && is_mostly_plain {
        // In a wrapped paragraph, a line may end like code by chance, so only columns count against it.
        2 * all().filter(|line| has_columns(line.text)).count() <= rest.len()
    } else if all().any(|line| is_code(line.text) || has_columns(line.text)) {
        false
    } else if rest.is_empty() {
        let is_call = last.ends_with("):") && !first.text.contains(" (");
        let starts_sentence = first.text.starts_with(char::is_uppercase) || total >= 6;
        is_set_apart
            || (!is_call
                && is_mostly_plain
                && ((is_finished && starts_sentence)
                    || (plain == total && first.indent <= 3)
                    || (plain >= 6 && !last.ends_with(';'))))
    } else {
        (is_filled && (is_finished || is_set_apart || 4 * plain >= 3 * total) && 3 * plain >= total)
            || (is_even && is_finished && 5 * plain >= 4 * total && first.indent + 3 >= rest[0].indent)
    }
}
