//! The language of specs: words, keywords and sentences. Quotes and pages go through the same code.

pub(crate) mod actor;
pub(crate) mod code;
pub(crate) mod diff;
pub(crate) mod harmless;
pub(crate) mod keyword;
pub(crate) mod sentences;
pub(crate) mod terms;
pub(crate) mod words;
pub(crate) mod wrapping;
pub(crate) mod written;

/// Finds the candidate that a mistyped name most likely meant.
pub(crate) fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let allowed = (name.len() / 3).clamp(1, 8);
    let near_in_length = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(name.len()) <= allowed);
    let distances = near_in_length.map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate));
    distances.filter(|&(distance, _)| distance <= allowed).min().map(|(_, candidate)| candidate)
}

/// Splits a name of the form `FILE:LINE`.
pub(crate) fn file_and_line(name: &str) -> Option<(&str, usize)> {
    let (file, line) = name.rsplit_once(':')?;
    Some((file, line.parse().ok()?))
}

/// Formats a number with its noun, as in "1 row" and "2 rows".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Cuts a text to `limit` characters, and adds an ellipsis if it was longer.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// Lists the first `limit` names, and says how many more there are.
pub(crate) fn list(names: &[impl ToString], limit: usize) -> String {
    let shown: Vec<String> = names.iter().take(limit).map(ToString::to_string).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Joins all the names with commas.
pub(crate) fn join(names: &[impl ToString]) -> String {
    list(names, names.len())
}
