//! Tests through the real binary. Each is named after the behaviour that it holds the binary to.

#![allow(clippy::unwrap_used)]

mod action;
mod addresses;
mod agreement;
mod build;
mod citations;
mod context;
mod conventions;
mod coverage;
mod diff;
mod docs;
mod editor;
mod edits;
mod example;
mod fix;
mod gate;
mod git;
mod hostile;
mod independence;
mod install;
mod job;
mod junit;
mod left_out;
mod limits;
mod lock;
mod lock_loss;
mod lock_revisions;
mod lsp;
mod mcp;
mod mkdocs;
mod new_and_impact;
mod overview;
mod pages;
mod properties;
mod quotes;
mod real_data;
mod real_rfcs;
mod released;
mod requirement_files;
mod results;
mod review;
mod rfcs;
mod safe_edits;
mod saved_files;
mod schemas;
mod score;
mod secrets;
mod serve;
mod site;
mod standing;
mod support;
#[cfg(unix)]
mod transcripts;
mod upload;
mod workflows;
