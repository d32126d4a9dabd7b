//! Repairs and drafts, as edits of requirement files. `project` saves them.

pub(crate) mod draft;
mod ids;
pub(crate) mod repair;
pub(crate) mod rewrite;
mod scalar;
pub(crate) mod selection;
