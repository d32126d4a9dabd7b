//! How near a page is to the one that a row cites. A sentence is looked for nearest first.

use std::cmp::Reverse;

use super::thresholds::HEADING_REACH;
use crate::spec::{PageId, SentenceId, Spec, Target, anchor_letters, last_name, page::Kind};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kin {
    CitedPage,
    Child,
    /// A page of the same name in another folder.
    Namesake,
    Stranger,
    /// A generated reference, which only repeats the prose.
    Reference,
}

pub(super) fn kin(spec: &Spec, target: &Target, page: PageId) -> Kin {
    let route = &spec[page].route;
    if target.page == Some(page) {
        Kin::CitedPage
    } else if spec.is_reference(page) {
        Kin::Reference
    } else if route.strip_prefix(&target.route).is_some_and(|rest| rest.starts_with('/'))
        && target.area.is_some_and(|area| spec[area].route != target.route)
    {
        Kin::Child
    } else if last_name(route) == last_name(&target.route) {
        Kin::Namesake
    } else {
        Kin::Stranger
    }
}

/// Sorts nearer pages first: by kinship, then by the folders that they share with the cited page.
pub(crate) fn distance(spec: &Spec, target: &Target, page: PageId) -> (Kin, Reverse<usize>, PageId) {
    let folders = spec[page].route.split('/').zip(target.route.split('/'));
    (kin(spec, target, page), Reverse(folders.take_while(|(a, b)| a == b).count()), page)
}

/// Whether a sentence is under the heading that the row's anchor names, on whichever page that now is.
pub(super) fn is_under_anchor(spec: &Spec, target: &Target, id: SentenceId) -> bool {
    let page = spec.page(id.page);
    if let Some(section) = target.section.filter(|&section| section != 0 && target.page == Some(id.page)) {
        return page.sections[section].sentences.contains(&id.index);
    }
    let Some(cited) = target.anchor.as_deref() else { return false };
    let innermost = page.sentences[id.index].section();
    let sections = std::iter::successors(Some(innermost), |&at| (at != 0).then(|| page.sections[at].parent));
    // A heading that is too deep to have an id can still be what the author meant.
    let nearest_heading = (page.sections[innermost].sentences.start..id.index)
        .rev()
        .take(HEADING_REACH)
        .find(|&at| page.sentences[at].kind == Kind::Heading);
    let names = sections
        .filter_map(|at| page.sections[at].anchor.as_deref())
        .chain(nearest_heading.map(|at| page.words_of(at)));
    names.into_iter().any(|name| anchor_letters(name).eq(anchor_letters(cited)))
}
