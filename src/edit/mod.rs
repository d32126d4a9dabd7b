//! Writes and repairs requirement files.

pub(crate) mod draft;
mod ids;
pub(crate) mod repair;
pub(crate) mod rewrite;
mod scalar;
