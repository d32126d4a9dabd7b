//! Lines that break within a word, as those of an RFC do, and so those of a quote that was copied from one.

/// A line may break after a hyphen or a slash in a word, unlike that of "client- and server-side".
pub(crate) fn breaks_word(line: &str, next: &str) -> bool {
    let is_within = |before: &str| before.ends_with(|last: char| !matches!(last, ' ' | '-'));
    let is_suspended = line.ends_with('-') && matches!(next.split(' ').next(), Some("and" | "or"));
    line.strip_suffix(['-', '/']).is_some_and(is_within) && !is_suspended
}

/// `text` has single spaces between its words.
pub(crate) fn with_whole_words(text: &str) -> String {
    let mut whole = String::with_capacity(text.len());
    for word in text.split(' ') {
        whole.extend((!whole.is_empty() && !breaks_word(&whole, word)).then_some(' '));
        whole.push_str(word);
    }
    whole
}
