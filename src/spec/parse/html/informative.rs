//! Finds the sections of an HTML page that say that they are not normative.

use super::HtmlTag;
use crate::spec::page::{Force, Page, SentenceKind};

/// What an element's classes say about its content.
pub(super) fn force_of(tag: &HtmlTag) -> Option<Force> {
    if tag.has_class(&["normative"]) {
        Some(Force::Normative)
    } else if tag.has_class(&["informative", "non-normative", "introductory"]) {
        Some(Force::Informative)
    } else {
        None
    }
}

/// Gives each block the force of its section, unless an element around the block has set one.
///
/// A section's force comes from its title, from its first sentence, from its heading's class, or from the section
/// around it.
pub(super) fn spread_over_sections(page: &mut Page) {
    for index in 0..page.sentences.len() {
        let sentence = &page.sentences[index];
        let mut declared = None;
        if sentence.kind == SentenceKind::Heading {
            let has_next = index + 1 < page.sentences.len();
            declared = in_title(page.text_of(index));
            if declared.is_none() && has_next {
                declared = in_first_sentence(page.words_of(index + 1));
            }
        }
        let leaf = &page.leaves[sentence.leaf as usize];
        let inherited = leaf.heading.and_then(|heading| page.leaves[heading as usize].force);
        page.leaves[sentence.leaf as usize].force = declared.or(leaf.force).or(inherited);
    }
}

/// Reads a title such as "Examples (Informative)" or "Annex A (informative) Examples".
fn in_title(title: &str) -> Option<Force> {
    let (remark, _) = title.rsplit_once('(')?.1.split_once(')')?;
    named(&remark.to_lowercase().replace('-', " "))
}

/// Reads the normal words of a sentence such as "This section is non-normative."
fn in_first_sentence(words: &str) -> Option<Force> {
    const FILLERS: [&str; 8] = ["note", "and", "its", "subsections", "entire", "entirely", "purely", "only"];
    let words: Vec<&str> = words.split_whitespace().filter(|word| !FILLERS.contains(word)).collect();
    match words[..] {
        ["this", "section" | "subsection" | "appendix" | "annex" | "chapter", "is" | "are", ref predicate @ ..] => {
            named(&predicate.join(" "))
        }
        _ => None,
    }
}

fn named(words: &str) -> Option<Force> {
    match words {
        "normative" => Some(Force::Normative),
        "informative" | "non normative" | "not normative" => Some(Force::Informative),
        _ => None,
    }
}
