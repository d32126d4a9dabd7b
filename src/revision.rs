//! Names and orders the revisions of a spec.

use std::{cmp::Ordering, fmt, ops::Deref};

use serde::{Deserialize, Serialize};

use crate::conventions::DRAFT;

/// The name of one revision of a spec, such as `2025-06-18`, `v1.2` or `draft`. Revisions sort oldest first: numbers by
/// their value, a pre-release before its release, and the draft last.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Revision(Box<str>);

/// A run of letters or digits in a revision's name. The order of the variants is their sort order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NameSegment<'a> {
    /// Letters, such as the `rc` of `1.0-rc1`.
    Word(&'a str),
    /// The end of the name. It sorts after letters and before numbers, so `1.0-rc1` < `1.0` < `1.0.1`.
    End,
    /// The count of digits and the digits, without leading zeros, so that numbers of any length sort by value.
    Number(usize, &'a str),
}

impl Revision {
    /// Whether `name` looks like the name of a revision: `draft`, a date, `v2` or `1.1`.
    pub(crate) fn is_likely(name: &str) -> bool {
        let number = name.strip_prefix('v').unwrap_or(name);
        let is_version =
            number.starts_with(|first: char| first.is_ascii_digit()) && (number != name || name.contains('.'));
        name == DRAFT || is_date(name) || is_version
    }

    pub(crate) fn is_date(&self) -> bool {
        is_date(self)
    }

    pub(crate) fn is_draft(&self) -> bool {
        &*self.0 == DRAFT
    }

    fn segments(&self) -> impl Iterator<Item = NameSegment<'_>> {
        let mut rest = self.0.trim_start_matches('v');
        let next = move || {
            rest = rest.trim_start_matches(|gap: char| !gap.is_alphanumeric());
            let is_number = rest.chars().next()?.is_ascii_digit();
            let end = rest.find(|next: char| !next.is_alphanumeric() || next.is_ascii_digit() != is_number);
            let part;
            (part, rest) = rest.split_at(end.unwrap_or(rest.len()));
            let digits = part.trim_start_matches('0');
            Some(if is_number { NameSegment::Number(digits.len(), digits) } else { NameSegment::Word(part) })
        };
        std::iter::from_fn(next).chain([NameSegment::End])
    }
}

fn is_date(name: &str) -> bool {
    name.len() == 10 && name.contains('-') && name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}

impl Ord for Revision {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_segments = || self.segments().cmp(other.segments());
        self.is_draft().cmp(&other.is_draft()).then_with(by_segments).then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for Revision {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&str> for Revision {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl Deref for Revision {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Revision {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::Revision;

    #[test]
    fn revisions_sort_by_age() {
        let names = ["v1", "1.9", "1.10-rc2", "1.10-rc10", "1.10", "1.10.1", "v2", "2025-06-18", "2025-11-25", "draft"];
        assert!(names.map(Revision::from).is_sorted_by(|older, newer| older < newer));
    }
}
