//! The sizes past which input is refused. `docs/limits.md` states them for users.

const MIB: u64 = 1024 * 1024;

/// A requirement file, a baseline or the config.
pub(crate) const SETTINGS_BYTES: u64 = 8 * MIB;
pub(crate) const PAGE_BYTES: u64 = 16 * MIB;
/// A `checks.json`, a JUnit report, a manifest or the lock.
pub(crate) const REPORT_BYTES: u64 = 256 * MIB;
/// One message of an editor. It may hold a whole page, with each character escaped.
pub(crate) const RPC_BYTES: u64 = 64 * MIB;

/// Levels of JSON or XML.
pub(crate) const REPORT_DEPTH: usize = 1000;
/// Levels of lists, quotations and elements on a page.
pub(crate) const PAGE_DEPTH: usize = 100;

pub(crate) const QUOTE_CHARS: usize = 10_000;
/// A longer failure message is cut, not refused.
pub(crate) const MESSAGE_CHARS: usize = 2_000;
