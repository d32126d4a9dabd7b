//! Traces a protocol's requirements from the spec's sentence to each implementation's test result.
//!
//! ```text
//! sep/      requirement files → rows with source spans ─┐
//! spec/     pages → sections, sentences, statements ────┼→ trace/ ──→ report/   manifest, site, findings, diff, gate
//! results/  checks.json, JUnit, baselines → outcomes ───┘          └→ edit/     fix, new
//! ```
//!
//! `cli/` has one file for each command. `docs/architecture.md` explains the rest.

mod cli;
mod config;
mod edit;
mod error;
mod files;
mod finding;
mod folders;
mod git;
mod limits;
mod report;
mod results;
mod sep;
mod spec;
mod text;
mod trace;
mod yaml;

pub use cli::run;
