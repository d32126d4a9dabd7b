//! The numbers that a spec gives its own rules.

use std::sync::LazyLock;

use regex::Regex;

use super::{SentenceId, Spec};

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
fn number_opening<'a>(text: &'a str, pattern: &LazyLock<Regex>) -> Option<&'a str> {
    let start = &text.as_bytes()[..text.len().min(LONGEST_NAME)];
    let before_digit = &start[..start.iter().position(u8::is_ascii_digit)?];
    (before_digit.contains(&b'R') || text.starts_with(['[', 'C'])).then(|| number_in(text, pattern))?
}

impl Spec {
    /// From a label at its end or its start, or at the start of its paragraph, bullet or table row, or else from its heading.
    pub(crate) fn number_of(&self, id: SentenceId) -> Option<&str> {
        let page = self.page(id.page);
        let before: Vec<usize> = page.unit_of(id.index).filter(|&at| at <= id.index).collect();
        let opening = |&at: &usize| {
            let text = page.text_of(at);
            let is_cell = matches!(page.sentences[at].kind, super::page::Kind::Cell { .. });
            let is_all = || number_opening(text, &HEADING).filter(|number| *number == text);
            number_opening(text, &OPENING).or_else(|| is_cell.then(is_all)?)
        };
        let own = page.text_of(id.index);
        own.trim_end_matches('.')
            .ends_with(']')
            .then(|| number_in(own, &CLOSING))
            .flatten()
            .or_else(|| before.iter().rev().find_map(opening))
            .or_else(|| number_opening(&page.sections[self[id].section()].title, &HEADING))
    }
}
