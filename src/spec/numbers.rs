//! Finds the numbers that a spec gives its own rules, such as "Requirement 1.1.2".

use std::sync::LazyLock;

use regex::Regex;

use super::{SentenceId, Spec, page::SentenceKind};

/// Matches "Requirement 1.1.2", "Conditional Requirement 3.2.1", "Rule 4a", "REQ-12" and "NFR-AUTH-3", but not "SHA-256".
const NUMBER: &str = "(?:[A-Z][a-z]+ )?(?:Requirement|REQUIREMENT|Condition|Rule|Req\\.?) [A-Z]{0,4}-?[0-9]+(?:[.-][0-9]+)*[a-z]?\
                      |(?:[A-Z]+[-_])*(?:REQ|RQ|N?FR|R)(?:[-_][A-Z]+)*[-_.]?[0-9]+(?:[.-][0-9]+)*[a-z]?";
/// Matches a tag such as MQTT-3.1.0-1, which counts only in brackets. A shorter one, such as FIPS-180-4, is a reference.
const TAG: &str = "[A-Z]+(?:-[A-Z]+)*-[0-9]+(?:\\.[0-9]+)+-[0-9]+|(?:[A-Z]+[-_])*REQ[-_A-Z]*[0-9]+(?:[.-][0-9]+)*";

static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^\\[?({NUMBER})(?:$|[\\]:.]?(?: |$))")));
static OPENING: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("^(?:\\[({NUMBER}|{TAG})\\]|({NUMBER})(?::| [-–—] |\\.(?: |$)))")));
static CLOSING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("\\[({TAG})\\]\\.?$")));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

fn number_in<'a>(text: &'a str, pattern: &LazyLock<Regex>) -> Option<&'a str> {
    // Few texts have a digit, and looking for one is much quicker than the pattern.
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(pattern.captures(text)?.iter().skip(1).flatten().next()?.as_str())
}

impl Spec {
    /// A sentence's number: a tag at its end, a label that opens its paragraph, bullet or table row, or its heading.
    pub(crate) fn number_of(&self, id: SentenceId) -> Option<&str> {
        let page = self.page(id.page);
        let label_of = |index: usize| {
            let text = page.text_of(index);
            let is_cell = matches!(page.sentences[index].kind, SentenceKind::Cell { .. });
            if is_cell && number_in(text, &HEADING) == Some(text) { Some(text) } else { number_in(text, &OPENING) }
        };
        number_in(page.text_of(id.index), &CLOSING)
            .or_else(|| page.unit_of(id.index).filter(|&at| at <= id.index).rev().find_map(label_of))
            .or_else(|| number_in(&page.sections[self[id].section()].title, &HEADING))
    }
}
