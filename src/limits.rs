//! The size limits on input. Larger input is rejected with an error. `docs/limits.md` lists them for users.

const MIB: u64 = 1024 * 1024;

/// The largest requirement file, baseline or config file.
pub(crate) const SETTINGS_BYTES: u64 = 8 * MIB;
/// The largest spec page.
pub(crate) const PAGE_BYTES: u64 = 16 * MIB;
/// The largest `checks.json`, JUnit report, manifest or lock.
pub(crate) const REPORT_BYTES: u64 = 256 * MIB;
/// The largest JSON-RPC message from an editor. A message may hold a whole page with every character escaped.
pub(crate) const RPC_BYTES: u64 = 64 * MIB;

/// The deepest nesting in a JSON or XML file.
pub(crate) const REPORT_DEPTH: usize = 1000;
/// The deepest nesting of lists, block quotes and HTML elements on a spec page.
pub(crate) const PAGE_DEPTH: usize = 100;

/// The longest quote in a row or a citation.
pub(crate) const QUOTE_CHARS: usize = 10_000;
/// The longest failure message that is kept from test results. A longer one is truncated, not rejected.
pub(crate) const MESSAGE_CHARS: usize = 2_000;
