//! Keeps users' text as text in a terminal, a CI log, Markdown and a spreadsheet.

use crate::text::written;

/// One line, with nothing that a terminal would obey or that reorders what a reader sees.
pub(crate) fn line(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = |character: char| match character {
        '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        _ if is_unsafe(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    if written::is_printable_ascii(text) { text.to_owned() } else { text.chars().map(shown).collect() }
}

/// GitHub's runner obeys `::` at the start of a log line, and `##[` anywhere.
pub(crate) fn for_log(output: &str) -> String {
    let defuse = |line: &str| {
        let line = line.replace("##[", "## [");
        if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
    };
    output.split_inclusive('\n').map(defuse).collect()
}

/// The same JSON value, safe to print in a log or a terminal.
pub(crate) fn json_for_log(json: String) -> String {
    // serde_json leaves the second block of control characters as it is.
    let escapes = [("##[", r"#\u0023["), ("\u{9b}", r"\u009b"), ("\u{9d}", r"\u009d")];
    escapes
        .iter()
        .fold(json, |json, (sign, escape)| if json.contains(sign) { json.replace(sign, escape) } else { json })
}

/// Text that formats nothing, links nothing and mentions nobody on GitHub.
pub(crate) fn markdown(text: &str) -> String {
    const JOINER: &str = "&#8203;";
    let mut escaped = String::with_capacity(text.len());
    for character in line(text).chars() {
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', character]),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // GitHub finds mentions, issue numbers and addresses after rendering, so a backslash would not stop it.
            '@' => escaped.extend(["@", JOINER]),
            '#' => escaped.extend(["\\#", JOINER]),
            '/' if escaped.ends_with(':') => escaped.extend([JOINER, "/"]),
            '.' if escaped.ends_with("www") => escaped.extend([JOINER, "."]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// CSV with a header row. No cell is a formula to a spreadsheet.
pub(crate) fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let cell = |text: &String| {
        let text = line(text);
        if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter()
        .try_for_each(|row| writer.write_record(row.iter().map(cell)))
        .expect("all rows are as long as the header");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
