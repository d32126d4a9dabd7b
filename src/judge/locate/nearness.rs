//! Measures how near a page or a sentence is to the target of a row's link. Nearer places are searched first.

use std::cmp::Reverse;

use super::thresholds::MAX_SCANNED;
use crate::spec::{
    PageId, SentenceId, Spec, Target, anchor_letters, last_segment,
    page::{Page, SentenceKind},
};

/// How a page is related to the linked one, nearest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Proximity {
    LinkedPage,
    Child,
    /// A page of the same name in another folder.
    SameName,
    Unrelated,
    /// A generated reference, which only repeats the prose.
    Reference,
}

pub(super) fn proximity(spec: &Spec, target: &Target, page: PageId) -> Proximity {
    let route = &spec[page].route;
    if target.page == Some(page) {
        Proximity::LinkedPage
    } else if spec.is_generated(page) {
        Proximity::Reference
    } else if route.strip_prefix(&target.route).is_some_and(|rest| rest.starts_with('/'))
        && target.area.is_some_and(|area| spec[area].route != target.route)
    {
        Proximity::Child
    } else if last_segment(route) == last_segment(&target.route) {
        Proximity::SameName
    } else {
        Proximity::Unrelated
    }
}

/// Gives a key that sorts nearer pages first: by proximity, then by the folders that they share with the linked page.
pub(crate) fn distance(spec: &Spec, target: &Target, page: PageId) -> (Proximity, Reverse<usize>, PageId) {
    let folders = spec[page].route.split('/').zip(target.route.split('/'));
    (proximity(spec, target, page), Reverse(folders.take_while(|(a, b)| a == b).count()), page)
}

/// Whether a sentence is under the heading that the row's anchor names, on whichever page that heading is now.
pub(super) fn is_under_anchor(spec: &Spec, target: &Target, id: SentenceId) -> bool {
    let page = spec.page(id.page);
    if let Some(section) = target.section.filter(|&section| section != 0 && target.page == Some(id.page)) {
        return page.sections[section].sentences.contains(&id.index);
    }
    let Some(anchor) = target.anchor.as_deref() else { return false };
    // A heading that is too deep to have an id can still be what the author meant.
    let nearest_heading = (page.sections[spec[id].section()].sentences.start..id.index)
        .rev()
        .take(MAX_SCANNED)
        .find(|&at| page.sentences[at].kind == SentenceKind::Heading);
    let mut names = enclosing_sections(page, id.index)
        .filter_map(|at| page.sections[at].anchor.as_deref())
        .chain(nearest_heading.map(|at| page.words_of(at)));
    names.any(|name| anchor_letters(name).eq(anchor_letters(anchor)))
}

/// Lists the sections that hold a sentence, from the innermost to the whole page.
pub(super) fn enclosing_sections(page: &Page, sentence: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(page.sentences[sentence].section()), |&at| {
        if at == 0 { None } else { Some(page.sections[at].parent) }
    })
}
