//! The closed list of differences between two wordings that cannot change a rule.
//!
//! "A relay SHALL wait thirty seconds (see Section 9.4)" and "The relay MUST wait 30 seconds" differ only in these ways.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};

use super::{code::Spelling, keyword::Keyword, words};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Text in round or square brackets, with the space before it.
static BRACKETED: LazyLock<Regex> = LazyLock::new(|| pattern(r" ?[(\[](?<inner>[^()\[\]]+)[)\]]"));

/// What the brackets of a cross-reference hold: "see Errors", "RFC 2119" or "RFC 9110, Section 4.2".
static CROSS_REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    let part = r"(?:(?:RFC|BCP)[ -]?[0-9]+|(?:Sections?|Appendix|§) ?[A-Z0-9][0-9.]*)";
    pattern(&format!(r"^(?:(?:[Ss]ee|[Cc]f\.) (?<title>[^,;:]+)|{part}(?:,? (?:and )?{part})*)$"))
});

/// The words that have more than one spelling.
static SPELLINGS: LazyLock<Regex> = LazyLock::new(|| {
    let (tens, small) = (words::TENS.join("|"), words::SMALL_NUMBERS.join("|"));
    pattern(&format!(
        r"(?i-u)\b(?:(?<tens>{tens})(?:[- ](?<unit>{small}))?\b|(?<small>{small})\b|0x0*(?<hex>[0-9a-f]+)\b|non-(?<negated>[a-z]+)|(?<section>section|appendix) [A-Z]?[0-9.]*[0-9]\b)"
    ))
});

/// Removes each cross-reference in brackets. `proposal` is the protocol's word for a proposal, such as "EIP".
pub(crate) fn without_cross_references<'a>(text: &'a str, proposal: &str) -> Cow<'a, str> {
    BRACKETED.replace_all(text, |found: &Captures| {
        if is_cross_reference(&found["inner"], proposal) { String::new() } else { found[0].to_owned() }
    })
}

/// Whether text only points to another place. Text that holds a keyword or a condition does more than that.
fn is_cross_reference(text: &str, proposal: &str) -> bool {
    let binds =
        |word| Keyword::parse(word).is_some() || matches!(word, "if" | "unless" | "except" | "only" | "not" | "but");
    // A proposal is referred to in the same way as an RFC.
    let standard = text.replace(proposal, "RFC");
    let Some(found) = CROSS_REFERENCE.captures(&standard) else { return false };
    found.name("title").is_none_or(|title| is_title(title.as_str())) && !words::split(&words::normal(text)).any(binds)
}

/// Whether text only names a place, as "the Errors section below" does. "below for when it is optional" says more.
fn is_title(text: &str) -> bool {
    const MOST_PLAIN_WORDS: usize = 2;
    const LONGEST: usize = 80;
    let is_short = text.chars().nth(LONGEST).is_none();
    let endings = [" for details", " for more details", " for more information"];
    let text = endings.iter().find_map(|ending| text.strip_suffix(ending)).unwrap_or(text);
    let points =
        |word: &str| matches!(word, "the" | "also" | "and" | "of" | "in" | "on" | "section" | "above" | "below");
    let plain: Vec<&str> =
        text.split(' ').filter(|word| word.starts_with(char::is_lowercase) && !points(word)).collect();
    is_short && plain.len() <= MOST_PLAIN_WORDS && !plain.contains(&"for")
}

/// Gives one spelling to "thirty" and "30", to `0x178` and `0x0178`, and to "non-negative" and "nonnegative". It also
/// drops the number from "Section 9.4".
pub(crate) fn respelled(text: &str) -> Cow<'_, str> {
    SPELLINGS.replace_all(text, |found: &Captures| {
        let place = |group, names: &[&str]| {
            found.name(group).and_then(|word| names.iter().position(|name| name.eq_ignore_ascii_case(word.as_str())))
        };
        let small = place("small", &words::SMALL_NUMBERS).or(place("unit", &words::SMALL_NUMBERS));
        match (place("tens", &words::TENS), small, found.name("hex")) {
            (None, None, Some(digits)) => format!("0x{}", digits.as_str().to_lowercase()),
            (None, None, None) => match found.name("negated") {
                Some(word) => format!("non{}", word.as_str()),
                None => found["section"].to_owned(),
            },
            // "One" is a pronoun as often as a number.
            (None, Some(1), _) => found[0].to_owned(),
            (tens, small, _) => (tens.map_or(0, |tens| 10 * (tens + 2)) + small.unwrap_or(0)).to_string(),
        }
    })
}

/// Whether two texts differ only in cross-references, spellings, articles, "each" and "every", a final "s", or a
/// synonym of a keyword.
///
/// Backticks mark the code in both texts, and their code must be the same.
pub(crate) fn say_the_same(old: &str, new: &str, proposal: &str) -> bool {
    let [old, new] = [old, new].map(|text| Spelling::of_marked(&respelled(&without_cross_references(text, proposal))));
    canonical_words(&old.text) == canonical_words(&new.text) && has_code_of(&old, &new) && has_code_of(&new, &old)
}

fn canonical_words(text: &str) -> Vec<String> {
    let canonical = |word: &str| match Keyword::parse(word) {
        Some(keyword) => keyword.name(),
        None if word == "every" => "each".to_owned(),
        None => word.strip_suffix('s').filter(|stem| stem.len() > 3 && *stem != "http").unwrap_or(word).to_owned(),
    };
    words::split(&words::normal(text)).filter(|word| !matches!(*word, "a" | "an" | "the")).map(canonical).collect()
}

fn has_code_of(one: &Spelling, other: &Spelling) -> bool {
    let goes_on = |rest: &str| rest.starts_with(|next: char| next.is_alphanumeric() || next == '_');
    let occurs = |code: &str| {
        let is_whole =
            |(at, _): (usize, &str)| !one.text[..at].ends_with('_') && !goes_on(&one.text[at + code.len()..]);
        code == "NOT" || Keyword::parse(code).is_some() || one.text.match_indices(code).any(is_whole)
    };
    other.code().into_iter().all(|span| occurs(&other.text[span]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_listed_differences_are_harmless() {
        let old = "A relay SHALL send `tool` with 0x178 within thirty-five non-zero ticks of POST, as in Section 9.4.";
        let same =
            "The relays MUST send tool with 0x0178 within 35 nonzero ticks of POST (see Ticks), as in Section 9.5.";
        assert!(say_the_same(old, same, "EIP"));
        for (from, to) in [
            ("`tool`", "`tools`"),
            ("`tool`", "`_tool`"),
            ("0x178", "0x1780"),
            ("thirty", "forty"),
            ("POST", "GET"),
            ("POST", "post"),
            ("A relay", "A hub"),
            ("SHALL", "SHOULD"),
            ("non-zero", "zero"),
            ("ticks", "ticks (see below if idle)"),
            ("ticks", "ticks (see below for exceptions)"),
            ("ticks", "ticks (see how hubs can skip it)"),
        ] {
            assert!(!say_the_same(old, &old.replace(from, to), "EIP"), "{to}");
        }
    }

    #[test]
    fn a_reference_to_a_proposal_has_the_protocols_own_word() {
        let text = "Burn it (EIP-1559, Section 2) [SEP-7].";
        assert_eq!(without_cross_references(text, "EIP"), "Burn it [SEP-7].");
        assert_eq!(without_cross_references(text, "SEP"), "Burn it (EIP-1559, Section 2).");
    }
}
