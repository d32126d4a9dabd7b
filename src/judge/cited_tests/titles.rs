//! Reads the titles of JavaScript tests, and matches a title that has parameters with the names in a report.

use std::sync::LazyLock;

use regex::Regex;

use super::outline::Form;

/// Takes the place of each part of a title that is only known when the test runs.
pub(super) const PARAMETER: char = '\0';

/// The modifiers that take arguments of their own before the title, as in `it.each([1, 2])("size %i", …)`.
const WITH_ARGUMENTS: [&str; 4] = ["each", "for", "skipIf", "runIf"];
/// A longer table of cases is not searched for its end, which keeps the work linear.
const MAX_ARGUMENT_BYTES: usize = 16 * 1024;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Reads the test or the `describe` that `code` starts with. The declaration may go on over several lines.
pub(super) fn declared_by(code: &str) -> Option<(Form, String)> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        let modifiers = "only|skip|todo|fails|failing|fixme|concurrent|sequential|serial|parallel|shuffle";
        let with_arguments = WITH_ARGUMENTS.join("|");
        regex(&format!(
            r"^(?:((?:test\.)?describe|suite|context)|it|test)(?:\.(?:{modifiers}))*(?:\.({with_arguments}))? *[(`]"
        ))
    });
    static TITLE: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"^\([ \t\r\n]*("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`)[ \t\r\n]*,"#));
    static INTERPOLATION: LazyLock<Regex> = LazyLock::new(|| regex(r"\$\{[^}]*\}"));
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"%[sdifjoOp#$]|\$[A-Za-z0-9_#]+(?:\.[A-Za-z0-9_]+)*"));

    let call = CALL.captures(code)?;
    let form = if call.get(1).is_some() { Form::Group } else { Form::Titled };
    let (modifier, mut rest) = (call.get(2).map(|name| name.as_str()), &code[call[0].len() - 1..]);
    if modifier.is_some() {
        rest = after_arguments(rest).unwrap_or_default().trim_start();
    }
    let parameter = PARAMETER.to_string();
    let Some(literal) = TITLE.captures(rest) else { return Some((form, parameter)) };
    let mut title = unescaped(&literal[1][1..literal[1].len() - 1]);
    if literal[1].starts_with('`') {
        title = INTERPOLATION.replace_all(&title, &parameter).into_owned();
    }
    if matches!(modifier, Some("each" | "for")) {
        title = PLACEHOLDER.replace_all(&title, &parameter).replace("%%", "%");
    }
    Some((form, title))
}

/// Skips the arguments of a call such as `.each([1, 2])`, and returns the code after them. The arguments may also be a
/// table in backticks.
fn after_arguments(code: &str) -> Option<&str> {
    let mut depth = 0;
    for (at, byte) in code.bytes().enumerate().take(MAX_ARGUMENT_BYTES) {
        match byte {
            b'`' if code.starts_with('`') => depth = i32::from(at == 0),
            b'(' if code.starts_with('(') => depth += 1,
            b')' if code.starts_with('(') => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(&code[at + 1..]);
        }
    }
    None
}

/// The value of a string literal, with a space for an escaped tab or line break.
pub(super) fn unescaped(literal: &str) -> String {
    let (mut value, mut characters) = (String::new(), literal.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => value.extend(characters.next().map(|next| if "nrt".contains(next) { ' ' } else { next })),
            _ => value.push(character),
        }
    }
    value
}

/// Whether a parameterised `title`, such as `size %i`, could have produced the case's `name`.
pub(super) fn fits(title: &str, name: &str) -> bool {
    let mut parts = title.split(PARAMETER);
    let (first, last) = (parts.next().unwrap_or_default(), parts.next_back().unwrap_or_default());
    let middle = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.is_some_and(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1)).is_some())
}
