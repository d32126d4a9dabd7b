//! Reads a proposal's title, status and type from the top of its file.

use super::PageFileId;
use crate::conventions::{CLOSED, Conventions, EXEMPT_TYPES};

/// How many lines are searched for the fields, which come right after the title.
const HEAD_LINES: usize = 60;

#[derive(Debug, Clone)]
pub(crate) struct Proposal {
    pub(crate) file: PageFileId,
    pub(crate) title: Option<String>,
    pub(crate) status: Option<String>,
    pub(crate) kind: Option<String>,
    pub(crate) is_final: bool,
}

impl Proposal {
    pub(crate) fn is_exempt(&self) -> bool {
        self.kind.as_ref().is_some_and(|kind| EXEMPT_TYPES.contains(&&*kind.to_lowercase()))
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.status.as_ref().is_some_and(|status| CLOSED.iter().any(|word| status.to_lowercase().starts_with(word)))
    }
}

pub(super) fn parse(text: &str, file: PageFileId, conventions: &Conventions) -> Proposal {
    let head = || text.lines().take(HEAD_LINES);
    // A field may be written as `- **Status**: Final`, `Status: Final` or `| **Status** | Final |`.
    let field = |name: &str| {
        head().find_map(|line| {
            let (key, value) = line.trim_start_matches(['-', '*', '|', ' ']).split_once([':', '|'])?;
            let value = value.trim_matches(['*', '|', '"', '`', ' ']);
            if key.trim_end_matches(['*', ' ']).eq_ignore_ascii_case(name) && !value.is_empty() {
                Some(value.to_owned())
            } else {
                None
            }
        })
    };
    let heading = || head().find_map(|line| line.strip_prefix("# ")).map(str::to_owned);
    let heading =
        if text.starts_with("---") { field("title").or_else(heading) } else { heading().or_else(|| field("title")) };
    let title = heading.map(|heading| {
        let bare = heading
            .split_once(':')
            .filter(|(label, _)| label.starts_with(&conventions.proposal))
            .map_or(&*heading, |(_, rest)| rest);
        bare.trim().replace('`', "")
    });
    let status = field("status");
    let is_final = status.as_ref().is_some_and(|status| status.eq_ignore_ascii_case(&conventions.final_status));
    Proposal { file, title, status, kind: field("type"), is_final }
}
