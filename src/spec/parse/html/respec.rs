//! Does for a ReSpec source what ReSpec's script does in the browser: it numbers the sections, gives them ids, and
//! expands shorthands such as `[=term=]`.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::HtmlTag;
use crate::spec::{
    marks::Element,
    page::Page,
    parse::builder::{Builder, OpenedBy},
    slug,
};

/// A longer title, in bytes, is not repeated in the links to its section. Otherwise the page could grow quadratically.
const LONGEST_TITLE: usize = 200;

/// Matches any of ReSpec's shorthands. A match ends where another of its kind starts, which keeps the search linear.
static SHORTHAND: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"\[\[\[[^\[\]]+\]\]\]",
        r"\[\[[!?]?[A-Za-z0-9_.-]+[^\[\]]*\]\]",
        r"\[=[^=]+=\]",
        r"\[\^[^^]+\^\]",
        r"\{\{[^{}]+\}\}",
        r"`[^`]+`",
        r"(?-u:\B)\|[A-Za-z0-9_][A-Za-z0-9_ \n]*(?::[^|]+)?\|(?-u:\B)",
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

pub(super) fn is_its_script(tag: &HtmlTag) -> bool {
    let name = tag.get("src").and_then(|source| source.rsplit('/').next()).unwrap_or_default();
    tag.name == "script" && name.starts_with("respec")
}

/// The heading that ReSpec gives a section with this id, if the source has none.
pub(super) fn supplied_title(id: &str) -> Option<&'static str> {
    match id {
        "abstract" => Some("Abstract"),
        "conformance" => Some("Conformance"),
        _ => None,
    }
}

/// Hands out the numbers and the ids of a page's sections.
#[derive(Default)]
pub(super) struct Outline {
    taken_ids: FxHashSet<String>,
    /// For each id that several titles make, the next suffix to try.
    suffixes: FxHashMap<String, usize>,
    /// The level and the number of the latest section, and of each one around it.
    numbers: Vec<(u8, u32)>,
    /// The number of the last section before the appendices, once they have begun.
    before_appendices: Option<u32>,
}

impl Outline {
    /// `taken_ids` are the ids that are written in the source.
    pub(super) fn new(taken_ids: FxHashSet<String>) -> Self {
        Self { taken_ids, ..Self::default() }
    }

    /// The next section's number, such as "4.", "4.2" or "A.1".
    pub(super) fn next_number(&mut self, level: u8, is_appendix: bool) -> String {
        let depth = self.numbers.partition_point(|&(outer, _)| outer < level);
        let previous = self.numbers.get(depth).map_or(0, |&(_, number)| number);
        self.numbers.truncate(depth);
        self.numbers.push((level, previous + 1));
        if is_appendix && depth == 0 {
            self.before_appendices.get_or_insert(previous);
        }
        let mut parts: Vec<String> = self.numbers.iter().map(|(_, number)| number.to_string()).collect();
        if let Some(letter) =
            self.before_appendices.and_then(|last| ('A'..='Z').nth((self.numbers[0].1 - last - 1) as usize))
        {
            parts[0] = letter.to_string();
        }
        parts.join(".") + if depth == 0 { "." } else { "" }
    }

    /// Makes an id from a title. A repeat gets `-0`, the next one `-1`, and so on.
    pub(super) fn id_for(&mut self, title: &str) -> String {
        let unaccented: String =
            title.to_lowercase().nfd().filter(|mark| !('\u{300}'..='\u{36f}').contains(mark)).collect();
        let hyphenated = slug::with_separator(&unaccented, '-', |gap| !gap.is_ascii_alphanumeric() && gap != '_');
        let base = match hyphenated.trim_matches('-') {
            "" => "generatedID".to_owned(),
            base if base.starts_with(|first: char| first.is_ascii_alphabetic()) => base.to_owned(),
            base => format!("x{base}"),
        };
        let mut id = base.clone();
        while !self.taken_ids.insert(id.clone()) {
            let suffix = self.suffixes.entry(base.clone()).or_default();
            id = format!("{base}-{suffix}");
            *suffix += 1;
        }
        id
    }
}

/// Adds text, with its shorthands expanded. `draft` is an earlier parse of the page, which has its sections' titles.
pub(super) fn add_text(text: &str, draft: Option<&Page>, builder: &mut Builder) {
    let (start, mut done) = (builder.origin.start, 0);
    for shorthand in SHORTHAND.find_iter(text) {
        builder.origin = start + done..start + shorthand.start();
        builder.html_text(&text[done..shorthand.start()]);
        builder.origin = start + shorthand.start()..start + shorthand.end();
        let written = htmlize::unescape(shorthand.as_str());
        expand(&written.split_ascii_whitespace().collect::<Vec<_>>().join(" "), draft, builder);
        done = shorthand.end();
    }
    builder.origin = start + done..start + text.len();
    builder.html_text(&text[done..]);
}

fn expand(shorthand: &str, draft: Option<&Page>, builder: &mut Builder) {
    let within = |open: &str| {
        let inner = shorthand.strip_prefix(open)?;
        Some(inner[..inner.len().saturating_sub(open.len())].trim())
    };
    // In `Request/body`, only the last name is shown.
    let last_name = |path: &str| path.replace("\\/", "\0").rsplit('/').next().unwrap_or_default().replace('\0', "/");
    if let Some(reference) = within("[[[").or_else(|| within("[[")) {
        let (target, label) =
            reference.split_once('|').map_or((reference, None), |(to, label)| (to, Some(label.trim())));
        let target = target.trim().trim_start_matches(['!', '?']);
        if target.starts_with('#') {
            let link = Element::Link(builder.extra(target));
            builder.label(link, label.unwrap_or_else(|| title_at(target, draft)));
        } else if let Some(label) = label {
            let link = link_to_reference(target, builder);
            builder.label(link, label);
        } else {
            // The title of another document comes from an online database, so its short name stands in for it.
            builder.text(&format!("[{target}]"));
        }
    } else if let Some(term) = within("[=") {
        let shown = term.split_once('|').map_or_else(|| last_name(term), |(_, label)| label.to_owned());
        builder.open(Some(Element::Emphasis), OpenedBy::Markdown);
        for (index, part) in shown.trim().split('`').enumerate() {
            if index % 2 == 1 { builder.label(Element::Code, part) } else { builder.text(part) }
        }
        builder.close_inline(OpenedBy::Markdown);
    } else if let Some(name) = within("{{").or_else(|| within("[^")) {
        builder.label(Element::Code, last_name(name).trim());
    } else if let Some(code) = within("`") {
        builder.label(Element::Code, code);
    } else if let Some(variable) = within("|") {
        builder.label(Element::Emphasis, variable.split(':').next().unwrap_or_default().trim());
    }
}

/// Links a document's short name to its entry in Specref, which is ReSpec's bibliography. The lock then notices when a
/// rule refers to another document.
pub(super) fn link_to_reference(name: &str, builder: &mut Builder) -> Element {
    Element::Link(builder.extra(&format!("https://www.specref.org/?q={}", name.trim_start_matches(['!', '?']))))
}

/// The text of a link to `#id` that has none of its own: the number and title of that section, or else the link.
pub(super) fn title_at<'a>(link: &'a str, draft: Option<&'a Page>) -> &'a str {
    let id = link.trim_start_matches('#');
    let section = draft.and_then(|page| Some(&page.sections[*page.anchors.get(id)?]));
    match section {
        Some(section) if section.anchor.as_deref() == Some(id) && section.title.len() <= LONGEST_TITLE => {
            &section.title
        }
        _ => link,
    }
}
