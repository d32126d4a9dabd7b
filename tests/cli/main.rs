//! Tests through the real binary. Each is named after the behaviour that it holds the binary to.

#![allow(clippy::unwrap_used)]

mod action;
mod build;
mod diff;
mod docs;
mod example;
mod fix;
mod gate;
mod git;
mod hostile;
mod limits;
mod new_and_impact;
mod pages;
mod properties;
mod quotes;
mod real_data;
mod requirement_files;
mod results;
mod saved_files;
mod schemas;
mod serve;
mod site;
mod support;
