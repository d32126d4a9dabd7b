//! A SEP's title, status and type, from the head of its file.

use super::PageId;

/// The fields stand right under the title.
const HEAD_LINES: usize = 60;

#[derive(Debug, Clone)]
pub(crate) struct Proposal {
    pub(crate) page: PageId,
    pub(crate) title: Option<String>,
    pub(crate) status: Option<String>,
    pub(crate) kind: Option<String>,
}

impl Proposal {
    /// Only these two types need no conformance tests.
    pub(crate) fn is_exempt(&self) -> bool {
        self.kind.as_ref().is_some_and(|kind| ["process", "informational"].contains(&&*kind.to_lowercase()))
    }

    pub(crate) fn is_final(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.eq_ignore_ascii_case("final"))
    }
}

/// The N of `seps/N-title.md`.
pub(super) fn number_of(path: &str) -> Option<u32> {
    let name = path.strip_prefix("seps/").filter(|name| !name.contains('/'))?;
    name.split(['-', '.']).next()?.parse().ok()
}

pub(super) fn parse(text: &str, page: PageId) -> Proposal {
    let head = || text.lines().take(HEAD_LINES);
    // `- **Status**: Final`, `Status: Final` and `| **Status** | Final |` alike.
    let field = |name: &str| {
        head().find_map(|line| {
            let (key, value) = line.trim_start_matches(['-', '*', '|', ' ']).split_once([':', '|'])?;
            let value = value.trim_matches(['*', '|', '"', '`', ' ']);
            (key.trim_end_matches(['*', ' ']).eq_ignore_ascii_case(name) && !value.is_empty()).then(|| value.to_owned())
        })
    };
    let heading = head().find_map(|line| line.strip_prefix("# ")).map(str::to_owned).or_else(|| field("title"));
    let title = heading.map(|heading| {
        let bare =
            heading.split_once(':').filter(|(label, _)| label.starts_with("SEP")).map_or(&*heading, |(_, rest)| rest);
        bare.trim().replace('`', "")
    });
    Proposal { page, title, status: field("status"), kind: field("type") }
}
