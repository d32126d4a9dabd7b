//! Computes the line fingerprints that GitHub's code scanning uses to follow an alert from commit to commit. They must
//! equal those that GitHub's `upload-sarif` action computes, or the action prints a warning for each.

use rustc_hash::FxHashMap;

/// A hash covers this many UTF-16 units from the start of its line, without spaces and tabs.
const WINDOW: usize = 100;
const BASE: u64 = 37;
const END_OF_FILE: u16 = 0xffff;

/// The hash of each line of a file, with a counter from 1 that tells apart lines with the same hash.
pub(super) struct LineHashes(Vec<(u64, usize)>);

impl LineHashes {
    pub(super) fn of(contents: &[u8]) -> Self {
        let text = String::from_utf8_lossy(contents).replace("\r\n", "\n").replace('\r', "\n").replace([' ', '\t'], "");
        let units: Vec<u16> = text.encode_utf16().chain([END_OF_FILE]).collect();
        let starts = (0..units.len()).filter(|&at| at == 0 || units[at - 1] == u16::from(b'\n'));
        let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
        let numbered = |start: usize| {
            let window = units[start..].iter().chain(std::iter::repeat(&0)).take(WINDOW);
            let hash = window.fold(0, |hash: u64, &unit| hash.wrapping_mul(BASE).wrapping_add(unit.into()));
            (hash, *seen.entry(hash).and_modify(|count| *count += 1).or_insert(1))
        };
        Self(starts.map(numbered).collect())
    }

    /// Returns the fingerprint of a line, counted from 1. A line past the end of the file gets its number as its
    /// fingerprint.
    pub(super) fn at(&self, line: u32) -> String {
        let (hash, number) = self.0.get(line as usize - 1).copied().unwrap_or((0, line as usize));
        format!("{hash:x}:{number}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_its_hash_when_it_moves_or_is_indented() {
        let at = |text: &str, line| LineHashes::of(text.as_bytes()).at(line);
        assert_eq!(at("sep: 1\ntext: größe\n", 2), at("# new\r\nsep: 1\r\n\t text:  größe\r\n", 3));
        assert_ne!(at("text: a\n", 1), at("text: b\n", 1));
        // GitHub's value for the end of a file.
        assert_eq!([at("", 1), at("a\n", 2)], ["c129715d7a2bc9a3:1"; 2]);
        assert!(at(&"one line\n".repeat(30), 2).ends_with(":2"));
    }
}
