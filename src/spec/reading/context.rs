//! Gathers a rule's context: the text outside its own paragraph that can change what it means.
//!
//! "It MUST be a non-empty string" under the heading `subject` is another rule under the heading `topic`. Each line of a
//! context starts with a label, as in "heading: Errors", "tab: Servers" or "links to: rfc6750".

use indexmap::IndexSet;

use crate::spec::{
    format::rfc,
    link,
    marks::{Element, Mark},
    page::{Container, Leaf, Page},
};

const HEADING: &str = "heading";
const INTRODUCTION: &str = "introduced by";
const ANNOUNCED: &str = "introduces";
const CONTINUED_CELL: &str = "continues";
const LINK: &str = "links to";

impl Page {
    /// Lists what is above and around some sentences: headings, containers, an introduction, continued cells and icons.
    pub(super) fn context_around(&self, sentences: &[usize]) -> IndexSet<String> {
        let mut context = IndexSet::new();
        context.extend(self.title.iter().map(|title| format!("{HEADING}: {title}")));
        for &index in sentences {
            let leaf = &self.leaves[self.sentences[index].leaf as usize];
            context.extend(self.headings_above(leaf));
            context.extend(self.containers_around(leaf));
            let outermost = self.lead_ins_of(index).last().unwrap_or(index);
            if let Some(introduction) = self.introduction_of(self.sentences[outermost].leaf) {
                context.insert(format!("{INTRODUCTION}: {}", self.leaf_text(introduction)));
            }
            for &cell in self.continued_cells.get(&leaf.unit).into_iter().flatten() {
                context.insert(format!("{CONTINUED_CELL}: {}", self.leaf_text(cell)));
            }
            context.extend(self.icons.get(&leaf.unit).into_iter().flatten().map(|icon| format!("icon: {icon}")));
        }
        context
    }

    /// Makes the context's line for the leaves of a block that a rule introduces.
    pub(super) fn line_for_announced(&self, leaves: &[u32]) -> Option<String> {
        let texts: Vec<String> = leaves.iter().map(|&at| self.leaf_text(at)).filter(|text| !text.is_empty()).collect();
        if texts.is_empty() { None } else { Some(format!("{ANNOUNCED}: {}", texts.join(" | "))) }
    }

    /// Turns a link to another document, or a ticked checkbox, into a line of the rule's context. Other marks give
    /// none.
    pub(super) fn line_for_mark(&self, mark: Mark, site_url: &str) -> Option<String> {
        match mark {
            Mark::Open(Element::Link(target)) => line_for_link(self.extras.get(target), site_url),
            Mark::Task(true) => Some("ticked".to_owned()),
            _ => None,
        }
    }

    /// Lists the headings above a leaf, outermost first. The page's title is left out, since it is listed already.
    fn headings_above(&self, leaf: &Leaf) -> Vec<String> {
        let outwards = std::iter::successors(leaf.heading, |&heading| self.leaves[heading as usize].heading);
        let is_page_title =
            |&heading: &u32| self.title.as_deref() == Some(self.text[self.leaves[heading as usize].text_span()].trim());
        let mut headings: Vec<u32> = outwards.collect();
        headings.pop_if(|outermost| is_page_title(outermost));
        headings.into_iter().rev().map(|heading| format!("{HEADING}: {}", self.leaf_text(heading))).collect()
    }

    /// Lists the tabs, accordions, notes and warnings that hold a leaf, outermost first.
    fn containers_around(&self, leaf: &Leaf) -> Vec<String> {
        let line = |container: &Container| {
            let kind = self.extras.get(container.kind);
            container.title.map_or(kind.to_owned(), |title| format!("{kind}: {}", self.leaf_text(title)))
        };
        let mut lines: Vec<String> = self.containers_of(leaf).map(line).collect();
        lines.reverse();
        lines
    }

    /// Finds the paragraph that introduces this one, which is the one before it if that ends in a colon.
    ///
    /// Bullets and table cells have none, because their lead-in is among the lines of the reading already.
    fn introduction_of(&self, leaf: u32) -> Option<u32> {
        let is_paragraph = |leaf: &Leaf| leaf.depth == 0 && leaf.column == 0 && !leaf.is_code;
        let own = &self.leaves[leaf as usize];
        let is_own_title = |at: u32| own.container.is_some_and(|it| self.containers[it as usize].title == Some(at));
        let before = (0..leaf).rev().find(|&at| !is_own_title(at))?;
        let ends_in_colon = self.text[self.leaves[before as usize].text_span()].trim_end().ends_with([':', '：']);
        let is_heading = own.heading == Some(before);
        if is_paragraph(own) && is_paragraph(&self.leaves[before as usize]) && ends_in_colon && !is_heading {
            Some(before)
        } else {
            None
        }
    }

    fn leaf_text(&self, leaf: u32) -> String {
        self.text_to_lock(&self.leaves[leaf as usize]).trim().to_owned()
    }

    /// A leaf's text on one line, without the number that a generator gives a caption.
    pub(super) fn text_to_lock(&self, leaf: &Leaf) -> String {
        let text = self.marked(leaf.text_span());
        if leaf.is_numbered_caption { without_caption_number(text.trim_start()).to_owned() } else { text }
    }
}

/// Makes the context's line for a link, unless the link stays within the spec, which is published at `site_url`.
fn line_for_link(target: &str, site_url: &str) -> Option<String> {
    let (address, anchor) = link::split_anchor(target.trim());
    if let Some(document) = rfc::name_at(address) {
        return Some(format!("{LINK}: {document}{anchor}"));
    }
    let address = link::without_scheme(address)?;
    let within_site = link::without_scheme(site_url).and_then(|site| link::strip_prefix_ignoring_case(address, site));
    if within_site.is_some_and(|path| path.is_empty() || path.starts_with('/')) {
        return None;
    }
    Some(format!("{LINK}: {}{anchor}", address.trim_end_matches('/')))
}

/// For a line with a heading or a title, gives the form that it is compared in. Other lines are compared as plain text.
///
/// Outside code, the form has no letter case, no punctuation and no section number such as "4.2.".
pub(super) fn comparable_title(line: &str) -> Option<String> {
    let (label, title) = line.split_once(": ")?;
    if [INTRODUCTION, ANNOUNCED, CONTINUED_CELL, LINK].contains(&label) {
        return None;
    }
    let mut form = format!("{label}:");
    for (index, part) in without_section_number(without_caption_number(title)).split('`').enumerate() {
        let is_code = index % 2 == 1;
        if is_code {
            form.push_str(part);
            continue;
        }
        let mut is_after_gap = false;
        for character in part.chars() {
            if !character.is_alphanumeric() && !"<>=+≤≥≠".contains(character) {
                is_after_gap = true;
                continue;
            }
            // "1.2" must not read as "12".
            if std::mem::take(&mut is_after_gap) && character.is_numeric() && form.ends_with(char::is_numeric) {
                form.push('.');
            }
            form.extend(character.to_lowercase());
        }
    }
    Some(form)
}

/// Removes a leading "Table 3:" or "Figure 2.1.", whose number changes when an earlier caption is added.
fn without_caption_number(text: &str) -> &str {
    const KINDS: [&str; 5] = ["Table ", "Figure ", "Fig. ", "Example ", "Listing "];
    let numbered = KINDS.into_iter().find_map(|kind| text.strip_prefix(kind));
    let Some((number, rest)) = numbered.map(|text| text.split_once(' ').unwrap_or((text, ""))) else { return text };
    let is_number = |digits: &str| digits.split('.').all(|part| part.parse::<u32>().is_ok());
    if number.strip_suffix([':', '.']).is_some_and(is_number) { rest } else { text }
}

/// Removes a leading "4.", "4.2", "A.1." or "Appendix A.". A number without a dot, as in "404 Not Found", stays.
fn without_section_number(title: &str) -> &str {
    let appendix = title.strip_prefix("Appendix ");
    let Some((number, rest)) = appendix.unwrap_or(title).split_once(' ') else { return title };
    let number = if appendix.is_some() { number.replace(':', ".") } else { number.to_owned() };
    let is_part = |part: &str| {
        let is_letter = part.len() == 1 && part.starts_with(|letter: char| letter.is_ascii_uppercase());
        is_letter || (!part.is_empty() && part.bytes().all(|digit| digit.is_ascii_digit()))
    };
    if number.contains('.') && number.trim_end_matches('.').split('.').all(is_part) { rest } else { title }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The context of the page's last sentence.
    fn context(source: &str) -> Vec<String> {
        let page = Page::of(source);
        page.reading_of(&[page.sentences.len() - 1], "https://spec.example").context().unwrap().to_vec()
    }

    #[test]
    fn a_context_has_each_heading_above_the_rule_and_no_other() {
        let source = "# Wire\n\n## Clients\n\n### Keys\n\nText.\n\n## Servers\n\n#### The `id`\n\nIt MUST be set.";
        assert_eq!(context(source), ["heading: Wire", "heading: Servers", "heading: The `id`"]);
    }

    #[test]
    fn a_context_has_the_containers_around_the_rule() {
        let source = "<Note>\n\nText.\n\n</Note>\n\n<Tab title=\"Servers\">\n\n<Warning>\n\nIt MUST be set.\n\n</Warning>\n\n</Tab>";
        assert_eq!(context(source), ["tab: Servers", "warning"]);
        assert_eq!(context("<details>\n<summary>Old</summary>\n\nIt MUST be set.\n\n</details>"), ["details: Old"]);
    }

    #[test]
    fn a_context_has_an_introduction_and_continued_cells() {
        assert_eq!(context("On UDP:\n\nIt MUST:\n\n- retry"), ["introduced by: On UDP:"]);
        assert!(context("On UDP.\n\nIt MUST retry.").is_empty());
        let table =
            "| Who | When | Rule |\n|-|-|-|\n| Server | Idle | One. |\n| | Busy | Two. |\n| | | It MUST wait. |";
        assert_eq!(context(table), ["continues: Server", "continues: Busy"]);
        let table = "<table><tr><td rowspan=2>Server<td>One.</tr><tr><td>It MUST wait.</tr></table>";
        assert_eq!(context(table), ["continues: Server"]);
    }

    #[test]
    fn only_links_to_other_documents_are_in_a_context() {
        let source = "It MUST [a](/b), [c](https://spec.example/d), [e](https://tools.ietf.org/html/rfc6750#section-3) \
                      and [f](http://other.example/g/).";
        assert_eq!(context(source), ["links to: rfc6750#section-3", "links to: other.example/g"]);
    }

    #[test]
    fn titles_are_compared_without_case_punctuation_or_number() {
        let form = |title: &str| comparable_title(&format!("heading: {title}")).unwrap();
        for title in ["4.2. Client Errors", "4.2 client errors:", "Appendix A. Client-Errors", "B.1 *Client* errors"] {
            assert_eq!(form(title), form("Client errors"));
        }
        for (one, other) in [("404 Errors", "410 Errors"), ("`Id`", "`id`"), ("TLS 1.2", "TLS 12"), ("< 5", "> 5")] {
            assert_ne!(form(one), form(other));
        }
    }
}
