//! The numbers that a spec gives its own rules.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    SentenceId, Spec,
    page::{Kind, Page},
};

/// "Requirement 1.1.2", "Conditional Requirement 3.2.1", "Rule 4a", "REQ-12" or "NFR-AUTH-3". "SHA-256" is none.
const NUMBER: &str = "(?:[A-Z][a-z]+ )?(?:Requirement|REQUIREMENT|Condition|Rule|Req\\.?) [A-Z]{0,4}-?[0-9]+(?:[.-][0-9]+)*[a-z]?\
                      |(?:[A-Z]+[-_])*(?:REQ|RQ|N?FR|R)(?:[-_][A-Z]+)*[-_.]?[0-9]+(?:[.-][0-9]+)*[a-z]?";
/// A tag such as MQTT-3.1.0-1 is one only in brackets. With fewer parts it may be a reference, such as FIPS-180-4.
const TAG: &str = "[A-Z]+(?:-[A-Z]+)*-[0-9]+(?:\\.[0-9]+)+-[0-9]+|(?:[A-Z]+[-_])*REQ[-_A-Z]*[0-9]+(?:[.-][0-9]+)*";

/// In bytes, before the first digit of a number.
const LONGEST_NAME: usize = 40;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^\\[?({NUMBER})(?:$|[\\]:.]?(?: |$))")));
static OPENING: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("^(?:\\[({NUMBER}|{TAG})\\]|({NUMBER})(?::| [-–—] |\\.(?: |$)))")));
static CLOSING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("\\[({TAG})\\]\\.?$")));

fn number_in<'a>(text: &'a str, pattern: &LazyLock<Regex>) -> Option<&'a str> {
    Some(pattern.captures(text)?.iter().skip(1).flatten().next()?.as_str())
}

/// Most texts need no pattern to be compiled or run.
fn may_open_with_number(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(LONGEST_NAME)];
    start.bytes().position(|byte| byte.is_ascii_digit()).is_some_and(|digit| {
        let name = start[..digit].trim_start_matches('[');
        let is_abbreviation = name.bytes().all(|byte| byte.is_ascii_uppercase() || b"-_.".contains(&byte));
        (is_abbreviation && name != "RFC" && (name.contains('R') || text.starts_with('[')))
            || ["Req", "REQ", "Rule", "Condition"].iter().any(|word| name.contains(word))
    })
}

fn may_close_with_tag(text: &str) -> bool {
    let inner = text.trim_end_matches('.').strip_suffix(']').and_then(|inner| inner.rsplit_once('['));
    inner.is_some_and(|(_, tag)| tag.contains('-') || tag.contains("REQ"))
}

fn number_opening<'a>(text: &'a str, pattern: &LazyLock<Regex>) -> Option<&'a str> {
    may_open_with_number(text).then(|| number_in(text, pattern))?
}

impl Page {
    fn may_have_numbers(&self) -> bool {
        let mut texts = (0..self.sentences.len()).map(|index| self.text_of(index));
        *self.may_have_numbers.get_or_init(|| texts.any(|text| may_open_with_number(text) || may_close_with_tag(text)))
    }
}

impl Spec {
    /// From a label at its end or its start, or at the start of its paragraph, bullet or table row, or else from its heading.
    pub(crate) fn number_of(&self, id: SentenceId) -> Option<&str> {
        let page = Some(self.page(id.page)).filter(|page| page.may_have_numbers())?;
        let before = page.unit_of(id.index).filter(|&at| at <= id.index);
        let opening = |at: usize| {
            let text = page.text_of(at);
            let is_cell = matches!(page.sentences[at].kind, Kind::Cell { .. });
            let is_all = || number_opening(text, &HEADING).filter(|number| *number == text);
            number_opening(text, &OPENING).or_else(|| is_cell.then(is_all)?)
        };
        let own = page.text_of(id.index);
        may_close_with_tag(own)
            .then(|| number_in(own, &CLOSING))
            .flatten()
            .or_else(|| before.rev().find_map(opening))
            .or_else(|| number_opening(&page.sections[self[id].section()].title, &HEADING))
    }
}
