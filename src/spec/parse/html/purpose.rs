//! Tells what an element of a whole page is for, from its name, its ARIA role and the classes that generators give it.

use super::{HtmlTag, TagRole, role_of_name};
use crate::spec::marks::{Callout, Element};

const HIDDEN_ELEMENTS: [&str; 10] =
    ["title", "nav", "noscript", "dialog", "select", "search", "canvas", "audio", "annotation", "annotation-xml"];
const HIDDEN_ROLES: [&str; 7] = ["navigation", "search", "banner", "contentinfo", "dialog", "doc-toc", "doc-backlink"];
const HIDDEN_IDS: [&str; 2] = ["toc", "table-of-contents"];
#[rustfmt::skip]
const HIDDEN_CLASSES: [&str; 21] = [
    // Text that is only for screen readers, or that Asciidoctor strikes out.
    "sr-only", "visually-hidden", "line-through",
    // Tables of contents and indexes.
    "toc", "toctree-l1", "spec-toc", "spec-index", "spec-sidebar", "sphinxsidebar",
    // The page header of xml2rfc, the numbers of code lines, and the footer of Material for MkDocs.
    "ears", "linenos", "md-source-file", "md-feedback",
    // What Bikeshed and ReSpec put beside the text, and what ReSpec removes.
    "dfn-panel", "mdn-anno", "mdn", "caniuse-status", "wpt-tests-block", "respec-tests-details", "remove", "removeOnSave",
];

/// Whether an element is no part of the spec, such as navigation, a table of contents, a script, or text that its
/// style hides or strikes out.
pub(super) fn is_hidden(tag: &HtmlTag) -> bool {
    let is_one_of = |key, values: &[&str]| tag.get(key).is_some_and(|value| values.contains(&value));
    let style = tag.get("style").unwrap_or_default().replace(char::is_whitespace, "").to_ascii_lowercase();
    let is_invisible = tag.get("hidden").is_some_and(|when| when != "until-found")
        // With Tailwind, `hidden md:block` is shown on all but narrow screens.
        || (tag.has_class(&["hidden"]) && !tag.classes().any(|class| class.contains(':')))
        || is_one_of("aria-hidden", &["true"])
        || style.split(';').any(|rule| rule.starts_with("display:none") || rule.starts_with("visibility:hidden"))
        || style.contains("line-through");
    if matches!(&*tag.name, "html" | "body") || is_one_of("role", &["tab", "tabpanel"]) {
        // A script shows a hidden body once it has loaded, and a hidden tab when it is chosen.
        return false;
    }
    is_invisible
        || role_of_name(&tag.name) == Some(TagRole::Hidden)
        || HIDDEN_ELEMENTS.contains(&&*tag.name)
        || is_one_of("role", &HIDDEN_ROLES)
        // Sphinx gives a section the id of its title, so a spec's own section may have one of these ids.
        || (tag.name != "section" && is_one_of("id", &HIDDEN_IDS))
        || tag.has_class(&HIDDEN_CLASSES)
        // Asciidoctor starts a footnote with its number, which links back to the text.
        || tag.get("href").is_some_and(|target| target.starts_with("#_footnoteref_"))
}

/// Whether an element holds the page's own content, as opposed to what the site puts around every page.
pub(super) fn is_main(tag: &HtmlTag) -> bool {
    tag.name == "main" || tag.get("role") == Some("main")
}

/// Whether a link is only a sign such as `¶`, which leads to its own paragraph. `after` is the source after the tag.
pub(super) fn is_permalink(tag: &HtmlTag, after: &str) -> bool {
    if tag.name != "a" || !tag.get("href").is_some_and(|target| target.starts_with('#')) {
        return false;
    }
    let (text, rest) = after.split_at(after.find('<').unwrap_or(0));
    let is_sign = |sign: char| sign.is_whitespace() || "¶§#🔗↩▲\u{200b}\u{fe0e}\u{f0c1}".contains(sign);
    rest.starts_with("</a") && htmlize::unescape(text).chars().all(is_sign)
}

/// Whether an element is the number that spec-md or Pandoc gives a heading, or that Sphinx gives a caption.
pub(super) fn is_generated_number(tag: &HtmlTag) -> bool {
    tag.has_class(&["spec-secid", "header-section-number", "caption-number"])
}

/// Whether a space must be added after an element, because only the stylesheet separates it from the next one. That holds
/// for a generated number, for the symbols of spec-md's grammars, and for the lines of Sphinx's line blocks.
pub(super) fn has_gap_after(tag: &HtmlTag, is_in_code_block: bool) -> bool {
    let is_in_grammar = is_in_code_block && tag.classes().any(|class| class.starts_with("spec-"));
    is_in_grammar || is_generated_number(tag) || (!is_in_code_block && tag.has_class(&["line"]))
}

/// Whether an element is the title of a box, a listing or a list, such as Asciidoctor's `<div class="title">`.
pub(super) fn is_title(tag: &HtmlTag) -> bool {
    let names_title = |class: &str| matches!(class, "title" | "code-block-caption") || class.ends_with("-title");
    matches!(&*tag.name, "p" | "div") && tag.classes().any(names_title)
}

pub(super) fn is_tab_title(tag: &HtmlTag) -> bool {
    (tag.name == "label" && tag.get("for").is_some()) || tag.get("role") == Some("tab")
}

/// Whether an element holds the content of one tab. `after` is the source after the tag.
pub(super) fn is_tab_panel(tag: &HtmlTag, after: &str) -> bool {
    // In PyMdown's newer style, `tabbed-content` holds a `tabbed-block` for each tab.
    let holds_blocks = || after.trim_start().starts_with("<div class=\"tabbed-block\"");
    tag.get("role") == Some("tabpanel")
        || tag.has_class(&["tabbed-block", "sd-tab-content"])
        || (tag.has_class(&["tabbed-content"]) && !holds_blocks())
}

pub(super) fn is_footnote_reference(tag: &HtmlTag) -> bool {
    (tag.name == "sup" && (tag.has_class(&["footnote"]) || tag.id().is_some_and(|id| id.starts_with("fnref"))))
        || tag.has_class(&["footnote-reference", "footnote-ref"])
        || tag.get("role") == Some("doc-noteref")
}

/// The kind of a note, an example or an issue. ReSpec, Bikeshed and spec-md define these as not normative.
pub(super) fn informative_box(tag: &HtmlTag) -> Option<Callout> {
    let is_box = tag.name == "span" || role(tag).is_block();
    if !is_box || admonition(tag).is_some() {
        return None;
    }
    tag.classes().chain(tag.get("role")).find_map(|class| match class {
        "note" | "ednote" | "practice" | "spec-note" => Some(Callout::Note),
        "example" | "doc-example" | "illegal-example" | "spec-example" | "spec-counter-example" => {
            Some(Callout::Example)
        }
        "issue" | "spec-todo" => Some(Callout::Issue),
        _ => None,
    })
}

/// The kind of an admonition of a documentation generator, such as `warning`. Its rules count, as in Markdown.
pub(super) fn admonition<'a>(tag: &'a HtmlTag) -> Option<&'a str> {
    const CLASSES: [&str; 4] = ["admonition", "admonitionblock", "theme-admonition", "custom-block"];
    if tag.has_class(&CLASSES) { tag.classes().find(|class| !CLASSES.contains(class)).or(Some("note")) } else { None }
}

/// The kind of an element that gives context to the rules inside it.
pub(super) fn container<'a>(tag: &'a HtmlTag) -> Option<&'a str> {
    #[rustfmt::skip]
    const KINDS: [&str; 12] = [
        "warning", "caution", "important", "tip", "advisement", "topic", "sidebar", "sidebarblock",
        "deprecated", "versionadded", "versionchanged", "versionremoved",
    ];
    match &*tag.name {
        "details" => tag.classes().next(),
        "figure" | "fieldset" => Some(&tag.name),
        // Some AsciiDoc specs put their requirements into such a block, so it is not informative.
        _ if tag.has_class(&["exampleblock"]) => Some("example"),
        "div" | "aside" => admonition(tag).or_else(|| tag.classes().find(|class| KINDS.contains(class))),
        _ => admonition(tag),
    }
}

/// Decides what an element that is shown becomes.
pub(super) fn role(tag: &HtmlTag) -> TagRole {
    match &*tag.name {
        "body" | "address" | "fieldset" | "legend" | "hgroup" => TagRole::Block,
        "xmp" => TagRole::Element(Element::CodeBlock),
        "menu" => TagRole::Element(Element::list(None)),
        _ if is_title(tag) || is_tab_title(tag) => TagRole::Element(Element::Label),
        _ if tag.get("role") == Some("tablist") => TagRole::Block,
        // Sphinx's rubric is a heading that starts no section.
        "p" if tag.has_class(&["rubric"]) => TagRole::Element(Element::Heading(6)),
        "div" if tag.has_class(&["marker"]) => TagRole::Element(Element::Label),
        "div" if tag.has_class(&["spec-production"]) => TagRole::Element(Element::CodeBlock),
        "div" if admonition(tag).is_some() => TagRole::Element(Element::Callout(None)),
        name => role_of_name(name).unwrap_or(TagRole::Inline),
    }
}
