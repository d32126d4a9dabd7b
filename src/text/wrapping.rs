//! Joins words that a line break has split, as happens in an RFC and in a quote that was copied from one.

/// Whether a line ends within a word, after a hyphen or a slash. The hyphen of "client- and server-side" ends its word.
pub(crate) fn breaks_word(line: &str, next: &str) -> bool {
    let is_within = |before: &str| before.ends_with(|last: char| !matches!(last, ' ' | '-'));
    let is_suspended = line.ends_with('-') && matches!(next.split(' ').next(), Some("and" | "or"));
    line.strip_suffix(['-', '/']).is_some_and(is_within) && !is_suspended
}

/// Removes the space after each hyphen or slash within a word. `text` must have single spaces between its words.
pub(crate) fn with_whole_words(text: &str) -> String {
    let mut whole = String::with_capacity(text.len());
    for word in text.split(' ') {
        if !whole.is_empty() && !breaks_word(&whole, word) {
            whole.push(' ');
        }
        whole.push_str(word);
    }
    whole
}
