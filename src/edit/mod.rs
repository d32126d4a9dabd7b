//! Works out the edits that `fix`, `review`, `new` and the editor make to requirement files, citations and the lock.
//!
//! Nothing here writes a file. Start at `repair::plan`, which turns a request into a `Plan` that the caller saves.

pub(crate) mod addition;
mod adoption;
pub(crate) mod citation;
pub(crate) mod completion;
pub(crate) mod decision;
pub(crate) mod draft;
mod exclusion;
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
