//! Resolves git's conflict markers in the lock, without losing an entry of either branch.

use std::{collections::BTreeMap, ops::Range};

use super::LockEntry;

const OURS: &str = "<<<<<<<";
/// With `merge.conflictStyle = diff3`, the common ancestor's lines follow this marker.
const ANCESTOR: &str = "|||||||";
const THEIRS: &str = "=======";
const END: &str = ">>>>>>>";

/// Finds the marker that opens the first conflict.
pub(super) fn first_marker(text: &str) -> Option<Range<usize>> {
    let is_at_line_start = |&at: &usize| at == 0 || text[..at].ends_with('\n');
    let start = text.match_indices(OURS).map(|(at, _)| at).find(is_at_line_start)?;
    Some(start..start + OURS.len())
}

/// Rebuilds the file as each of the two branches has it.
pub(super) fn sides(text: &str) -> [String; 2] {
    let mut sides = [String::new(), String::new()];
    let mut is_in_side = [true, true];
    for line in text.split_inclusive('\n') {
        let is_in_conflict = is_in_side != [true, true];
        let after_marker = match line.get(..OURS.len()) {
            Some(OURS) => Some([true, false]),
            Some(ANCESTOR) if is_in_conflict => Some([false, false]),
            Some(THEIRS) if is_in_conflict => Some([false, true]),
            Some(END) if is_in_conflict => Some([true, true]),
            _ => None,
        };
        is_in_side = after_marker.unwrap_or(is_in_side);
        for (side, has_line) in sides.iter_mut().zip(is_in_side) {
            if has_line && after_marker.is_none() {
                side.push_str(line);
            }
        }
    }
    sides
}

/// Keeps every entry of both branches. Where they confirmed one row on different text, both entries become undecided.
pub(super) fn merge(ours: Vec<LockEntry>, theirs: Vec<LockEntry>) -> Vec<LockEntry> {
    let mut by_row: BTreeMap<_, [Vec<LockEntry>; 2]> = BTreeMap::new();
    for (side, entries) in [ours, theirs].into_iter().enumerate() {
        for entry in entries {
            by_row.entry((entry.is_citation, entry.name.clone(), entry.quote.clone())).or_default()[side].push(entry);
        }
    }
    let mut merged = Vec::new();
    for [mut ours, mut theirs] in by_row.into_values() {
        let is_on_both_sides = !ours.is_empty() && !theirs.is_empty();
        let ours_has_more = ours.iter().any(|entry| !theirs.iter().any(|other| confirm_the_same(entry, other)));
        theirs.retain(|entry| !ours.iter().any(|other| confirm_the_same(entry, other)));
        let is_disputed = is_on_both_sides && (ours_has_more || !theirs.is_empty());
        ours.append(&mut theirs);
        merged.extend(
            ours.into_iter().map(|entry| LockEntry { is_undecided: entry.is_undecided || is_disputed, ..entry }),
        );
    }
    merged
}

fn confirm_the_same(one: &LockEntry, other: &LockEntry) -> bool {
    let [own_readings, other_readings] = [one, other].map(|entry| entry.texts().map(|text| &text.reading));
    one.is_undecided == other.is_undecided && own_readings.eq(other_readings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_has_its_own_lines_and_the_shared_ones() {
        let text = "a\n<<<<<<< HEAD\nours\n||||||| base\nold\n=======\ntheirs\n>>>>>>> other\n=======\n";
        assert_eq!(first_marker(text), Some(2..9));
        assert_eq!(sides(text), ["a\nours\n=======\n", "a\ntheirs\n=======\n"]);
        assert_eq!(first_marker("quote = 'a <<<<<<< b'"), None);
    }
}
