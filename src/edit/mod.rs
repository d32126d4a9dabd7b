//! Repairs, decisions and drafts, as edits of requirement files, of citations and of the lock. `project` saves them.

pub(crate) mod adoption;
pub(crate) mod citation;
pub(crate) mod completion;
pub(crate) mod decision;
pub(crate) mod draft;
mod ids;
mod insertion;
mod layout;
pub(crate) mod offers;
mod pinning;
pub(crate) mod plan;
pub(crate) mod repair;
pub(crate) mod review;
mod rewrite;
mod scalar;
pub(crate) mod selection;
