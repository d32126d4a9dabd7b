//! The numbers that a spec gives its own rules.

use std::sync::LazyLock;

use regex::Regex;

use super::{SentenceId, Spec};

/// "Requirement 1.1.2", "Conditional Requirement 3.2.1", "Rule 4a", "REQ-12" or "NFR-AUTH-3". "SHA-256" is none.
const NUMBER: &str = "(?:[A-Z][a-z]+ )?(?:Requirement|REQUIREMENT|Rule|Req\\.?) [A-Z]{0,4}-?[0-9]+(?:[.-][0-9]+)*[a-z]?\
                      |(?:[A-Z]+[-_])*(?:REQ|RQ|N?FR|R)(?:[-_][A-Z]+)*[-_.]?[0-9]+(?:[.-][0-9]+)*[a-z]?";
/// A tag such as MQTT-3.1.0-1 is one only in brackets. With fewer parts it may be a reference, such as FIPS-180-4.
const TAG: &str = "[A-Z]+(?:-[A-Z]+)*-[0-9]+(?:\\.[0-9]+)+-[0-9]+|(?:[A-Z]+[-_])*REQ[-_A-Z]*[0-9]+(?:[.-][0-9]+)*";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^\\[?({NUMBER})(?:$|[\\]:.]?(?: |$))")));
static OPENING: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("^(?:\\[({NUMBER}|{TAG})\\]|({NUMBER})(?::| [-–—] |\\.(?: |$)))")));
static CLOSING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("\\[({TAG})\\]\\.?$")));

fn number_in<'a>(text: &'a str, pattern: &LazyLock<Regex>) -> Option<&'a str> {
    // Most texts need no pattern to be compiled.
    let may_have = text.contains(|each: char| each.is_ascii_digit()) && (text.contains('R') || text.contains('['));
    Some(may_have.then(|| pattern.captures(text))??.iter().skip(1).flatten().next()?.as_str())
}

impl Spec {
    /// From a label at its end or its start, or at the start of its paragraph, bullet or table row, or else from its heading.
    pub(crate) fn number_of(&self, id: SentenceId) -> Option<&str> {
        let page = self.page(id.page);
        let before: Vec<usize> = page.unit_of(id.index).filter(|&at| at <= id.index).collect();
        let opening = |&at: &usize| {
            let text = page.text_of(at);
            let is_cell = matches!(page.sentences[at].kind, super::page::Kind::Cell { .. });
            number_in(text, &OPENING).or_else(|| number_in(text, &HEADING).filter(|number| is_cell && *number == text))
        };
        number_in(page.text_of(id.index), &CLOSING)
            .or_else(|| before.iter().rev().find_map(opening))
            .or_else(|| number_in(&page.sections[self[id].section()].title, &HEADING))
    }
}
