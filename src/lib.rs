//! Traces a protocol's requirements from the spec's sentence to each implementation's test result.
//!
//! A [`Project`] reads the inputs of a [`Config`] from some [`Files`], and returns a [`Trace`] and [`Finding`]s:
//!
//! ```
//! use sep_trace::{Config, Inputs, Overlay, Project, State};
//!
//! let mut files = Overlay::default();
//! files.insert("sep-trace.toml", "spec = 'https://relay.example=spec'\nresults = 'results'");
//! files.insert("spec/frames.md", "# Frames\n\nA relay MUST drop stale frames.");
//! files.insert("results/checks.json", r#"[{"id": "sep-1-drop", "status": "SUCCESS"}]"#);
//! files.insert(
//!     "seps/sep-1.yaml",
//!     "spec_url: https://relay.example/frames.md
//! requirements:
//!   - check: sep-1-drop
//!     text: A relay MUST drop stale frames.",
//! );
//!
//! let project = Project::new(Config::read(&files, &Inputs::default())?);
//! let loaded = project.load(&files)?;
//! let row = &loaded.trace().rows()[0];
//! assert_eq!((row.name.as_str(), row.placement.state), ("sep-1-drop", State::Checked));
//!
//! // A second load parses only the page that changed.
//! files.insert("spec/frames.md", "# Frames\n\nA relay MAY drop stale frames.");
//! let loaded = project.load(&files)?;
//! assert_eq!(loaded.trace().rows()[0].placement.state, State::Drifted);
//! assert_eq!(loaded.findings()[0].code.name(), "keyword-changed");
//! # Ok::<(), sep_trace::Error>(())
//! ```
//!
//! `docs/architecture.md` shows how the modules fit together.

#![warn(missing_docs)]

mod cli;
mod code;
mod conventions;
mod edit;
mod error;
mod finding;
mod ids;
mod io;
mod judge;
mod limits;
mod lsp;
mod mcp;
mod memo;
mod project;
mod report;
mod results;
mod revision;
mod rows;
mod site;
mod source;
mod spec;
mod text;
mod trace;
mod yaml;

pub use cli::run;
pub use error::Error;
pub use finding::{Code, Finding, Severity};
pub use ids::CheckId;
pub use io::{Disk, FileKind, Files, GitRevision, Listed, Overlay, Search};
pub use project::{Config, Inputs, Loaded, Project};
pub use rows::citations::CitationKind;
pub use source::{Place, Position, Span};
pub use trace::{Claim, Placement, Standing, State, Trace};
