//! Escapes text from users' files, so that a terminal, a CI log, Markdown or a spreadsheet shows it and does not act on
//! it.

/// Makes text safe to print as one line. Line breaks become spaces, and control characters and text direction overrides
/// become U+FFFD.
pub(crate) fn line(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = |character: char| match character {
        '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        _ if is_unsafe(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}

/// Breaks up anything that GitHub Actions would run as a workflow command: `::` at the start of a line, and `##[`
/// anywhere.
pub(crate) fn for_log(output: &str) -> String {
    let defuse = |line: &str| {
        let line = line.replace("##[", "## [");
        if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
    };
    output.split_inclusive('\n').map(defuse).collect()
}

/// Escapes the characters in serialised JSON that a CI log or a terminal would act on. The JSON's value does not
/// change.
pub(crate) fn json_for_log(json: String) -> String {
    // serde_json does not escape the C1 control characters (U+0080 to U+009F).
    let escapes = [("##[", r"#\u0023["), ("\u{9b}", r"\u009b"), ("\u{9d}", r"\u009d")];
    escapes
        .iter()
        .fold(json, |json, (sign, escape)| if json.contains(sign) { json.replace(sign, escape) } else { json })
}

/// Escapes text for GitHub's Markdown, so that it cannot add formatting, make a link or mention a user.
pub(crate) fn markdown(text: &str) -> String {
    const ZERO_WIDTH_SPACE: &str = "&#8203;";
    let mut escaped = String::with_capacity(text.len());
    for character in line(text).chars() {
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', character]),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // GitHub finds mentions, issue numbers and addresses after rendering, so a backslash would not stop it.
            '@' => escaped.extend(["@", ZERO_WIDTH_SPACE]),
            '#' => escaped.extend(["\\#", ZERO_WIDTH_SPACE]),
            '/' if escaped.ends_with(':') => escaped.extend([ZERO_WIDTH_SPACE, "/"]),
            '.' if escaped.ends_with("www") => escaped.extend([ZERO_WIDTH_SPACE, "."]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Writes rows as CSV. A cell that a spreadsheet would run as a formula gets a leading apostrophe.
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
