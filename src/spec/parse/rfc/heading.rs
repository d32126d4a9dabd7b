//! Recognises the headings of an RFC, and tells them from the numbered lines of lists, tables of contents and figures.

use super::lines::RfcLine;

/// Unnumbered sections that only concern the document itself.
const BOILERPLATE: [&str; 9] = [
    "status of this",
    "copyright",
    "full copyright",
    "intellectual property",
    "disclaimer of validity",
    "table of contents",
    "contents",
    "index",
    "about this document",
];
/// Unnumbered sections that may follow numbered ones.
const BACK_MATTER: [&str; 12] = [
    "acknowledg",
    "contributor",
    "author",
    "editor",
    "references",
    "normative references",
    "informative references",
    "security considerations",
    "iana considerations",
    "glossary",
    "appendi",
    "change",
];
const LONGEST_TITLE: usize = 72;
/// Appendices are numbered from here, so that they sort after all sections.
const FIRST_APPENDIX: u32 = 1000;

pub(super) struct Heading<'a> {
    /// How many lines the heading takes, with its underline.
    pub(super) length: usize,
    pub(super) number: Option<Number<'a>>,
    /// The heading's text without its number.
    pub(super) title: String,
    pub(super) rank: Rank,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rank {
    Section,
    Boilerplate,
    /// An unnumbered heading within a numbered section. It does not end that section.
    Minor,
}

pub(super) struct Number<'a> {
    pub(super) written: &'a str,
    pub(super) is_appendix: bool,
    /// Whether "Appendix" or a full stop shows that this is a section number, and not just any number.
    is_marked: bool,
    pub(super) parts: Vec<u32>,
}

/// Splits a line that starts like `4.1.`, `A.2` or `Appendix B:` into its number and the rest.
pub(super) fn numbered<'a>(line: &RfcLine<'a>) -> Option<(Number<'a>, &'a str)> {
    let named = ["Appendix ", "APPENDIX ", "Annex "].iter().find_map(|word| line.text.strip_prefix(word));
    let text = named.map_or(line.text, str::trim_start);
    let (label, title) = text.split_once([' ', '\t', '\u{a0}']).unwrap_or((text, ""));
    let written = label.trim_end_matches(['.', ':']);
    let (first, rest) = written.split_once('.').map_or((written, None), |(first, rest)| (first, Some(rest)));
    let top = match first.as_bytes() {
        &[letter @ b'A'..=b'Z'] if named.is_some() || label.contains('.') => FIRST_APPENDIX + u32::from(letter - b'A'),
        [b'I' | b'V' | b'X', ..] if named.is_some() && first.bytes().all(|byte| b"IVX".contains(&byte)) => {
            2 * FIRST_APPENDIX
        }
        _ => part(first)? + if named.is_some() { FIRST_APPENDIX } else { 0 },
    };
    let lower = rest.into_iter().flat_map(|rest| rest.split('.')).map(part);
    let parts = [Some(top)].into_iter().chain(lower).collect::<Option<Vec<_>>>()?;
    let is_marked = named.is_some() || (label.contains('.') && (top < FIRST_APPENDIX || parts.len() > 1));
    let number = Number { written, is_appendix: top >= FIRST_APPENDIX, is_marked, parts };
    Some((number, title.trim_start_matches([' ', '\t', '\u{a0}', ':', '-'])))
}

fn part(digits: &str) -> Option<u32> {
    if digits.len() <= 3 && digits.bytes().all(|byte| byte.is_ascii_digit()) { digits.parse().ok() } else { None }
}

/// Tracks a document's section numbers, to judge whether a numbered line can be the next heading.
#[derive(Default)]
pub(super) struct Outline {
    last: Vec<u32>,
    /// Whether the body text is not indented, so that a list's numbers look like those of headings.
    pub(super) is_flush_left: bool,
    /// Whether xml2rfc 3 made the text. Then only a heading starts at the margin.
    pub(super) is_generated: bool,
    /// Whether an unnumbered heading starts an appendix here, instead of being a part of the last numbered section.
    expects_appendix: bool,
    /// How many appendices have started, with or without a number.
    appendices: u8,
}

impl Outline {
    /// The heading that a chunk of lines starts with, if there is one.
    pub(super) fn heading<'a>(&mut self, lines: &[RfcLine<'a>], is_in_contents: bool) -> Option<Heading<'a>> {
        let first = &lines[0];
        let is_underline =
            |line: &RfcLine| line.text.len() >= 3 && line.text.bytes().all(|byte| b"-=~".contains(&byte));
        let underline = usize::from(lines.get(1).is_some_and(is_underline));
        let Some((number, title)) = numbered(first) else {
            let rank = self.rank_of_unnumbered(first, lines.len() == 1 + underline)?;
            if self.expects_appendix {
                self.appendices = self.appendices.saturating_add(1);
            }
            return Some(Heading { length: 1 + underline, number: None, title: first.text.to_owned(), rank });
        };
        let wraps = |pair: &&[RfcLine]| {
            pair[0].runs_into(&pair[1]) && pair[1].indent > first.indent && !pair[0].text.ends_with('.')
        };
        let wrapped = if lines.len() <= 3 { lines.windows(2).take_while(wraps).count() } else { 0 };
        let (own, rest) = lines.split_at(1 + wrapped.max(underline));
        let is_listed = own.iter().any(is_entry)
            || rest.first().is_some_and(|next| is_entry(next) || (is_in_contents && numbered(next).is_some()));
        let is_paragraph =
            rest.first().is_some_and(|next| first.runs_into(next) && next.text.starts_with(char::is_lowercase));
        if is_listed
            || is_paragraph
            || title.contains("     ")
            || title.contains('|')
            || !self.fits(&number, title, own, rest.is_empty())
        {
            return None;
        }
        self.last.clone_from(&number.parts);
        if number.parts.len() == 1 {
            self.appendices = self.appendices.saturating_add(number.is_appendix.into());
            self.expects_appendix =
                if number.is_appendix { self.is_generated } else { title.to_lowercase().ends_with("references") };
        }
        let title =
            [title].into_iter().chain(own[1..=wrapped].iter().map(|line| line.text)).collect::<Vec<_>>().join(" ");
        Some(Heading { length: own.len(), number: Some(number), title, rank: Rank::Section })
    }

    /// The anchor that the HTML gives the unnumbered appendix that has just started. It has the next free letter.
    pub(super) fn appendix_anchor(&self) -> Option<String> {
        let letter = ('A'..='Z').nth(usize::from(self.appendices.checked_sub(1)?))?;
        if self.is_generated && self.expects_appendix { Some(format!("appendix-{letter}")) } else { None }
    }

    /// Whether a numbered line is a heading. A numbered step or rule must not be, since a heading holds no statement.
    fn fits(&self, number: &Number, title: &str, lines: &[RfcLine], stands_alone: bool) -> bool {
        let is_sentence = lines.last().is_some_and(|last| last.text.ends_with(['.', ',', ';'])) && !title.is_empty();
        let (is_next, is_nested) = (self.is_next(&number.parts), number.parts.len() > 1);
        let is_step =
            self.is_flush_left && is_sentence && !is_nested && !number.is_appendix && title.split(' ').count() > 4;
        if is_step || (lines.iter().any(RfcLine::has_keyword) && (is_sentence || !stands_alone)) {
            false
        } else if lines[0].indent > 0 {
            let is_in_capitals = title.contains(char::is_uppercase) && !title.contains(char::is_lowercase);
            is_next
                && stands_alone
                && !is_sentence
                && !title.contains("   ")
                && title.starts_with(char::is_uppercase)
                && (is_nested || is_in_capitals)
        } else {
            // Authors skip and repeat numbers.
            is_next
                || (number.is_marked && (is_nested || number.is_appendix || (number.parts > self.last && !is_sentence)))
        }
    }

    fn is_next(&self, parts: &[u32]) -> bool {
        let shared = parts.iter().zip(&self.last).take_while(|(ours, theirs)| ours == theirs).count();
        let Some((&differing, lower)) = parts[shared..].split_first() else { return false };
        let before = self.last.get(shared).copied().unwrap_or(0);
        let starts_appendices = shared == 0 && differing == FIRST_APPENDIX && (1..FIRST_APPENDIX).contains(&before);
        (differing == before + 1 || starts_appendices) && lower.iter().all(|&part| part <= 1)
    }

    fn rank_of_unnumbered(&self, line: &RfcLine, stands_alone: bool) -> Option<Rank> {
        if line.text.len() > LONGEST_TITLE
            || !line.text.starts_with(char::is_uppercase)
            || (line.indent > 0 && !stands_alone)
        {
            return None;
        }
        let title = line.text.to_ascii_lowercase();
        let is_among = |names: &[&str]| names.iter().any(|name| title.starts_with(name));
        let is_title =
            !title.ends_with(['.', ',', ';']) && !title.contains("   ") && !is_entry(line) && !line.has_keyword();
        let may_be_centred = title == "table of contents" || line.text.split([' ', ':']).next() == Some("APPENDIX");
        if !is_title || (line.indent > 0 && !may_be_centred) {
            None
        } else if is_among(&BOILERPLATE)
            && title.split(' ').count() <= 5
            && (stands_alone || title == "table of contents")
        {
            Some(Rank::Boilerplate)
        } else if !stands_alone || (title.ends_with(':') && !is_among(&BACK_MATTER)) {
            None
        } else if self.last.is_empty() || self.expects_appendix || is_among(&BACK_MATTER) {
            Some(Rank::Section)
        } else {
            Some(Rank::Minor)
        }
    }
}

/// Whether a line is an entry of a table of contents, which ends in dots or a gap and a page number.
fn is_entry(line: &RfcLine) -> bool {
    let before = line.text.trim_end_matches(|last: char| last.is_ascii_digit());
    let has_page =
        before.len() < line.text.len() && ["..", ". . ", ".. ", "   "].iter().any(|gap| before.ends_with(gap));
    has_page || line.text.contains(".....") || line.text.contains(". . . .")
}
