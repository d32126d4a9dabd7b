//! Finds the functions, classes and titled tests of a source file, and the one that each citation belongs to.
//!
//! No language is parsed. A closed list of patterns recognises declarations, and indentation says what is inside what.

use std::sync::LazyLock;

use regex::Regex;

use super::{addresses::is_script, titles};
use crate::rows::citations::SourceFile;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// A module, a class or a `describe`, which holds tests and is not one itself.
    Group,
    Function,
    /// A test that is named by a string, as in `it("drops", …)` and `t.Run("drops", …)`.
    Titled,
    /// GoogleTest's `TEST(Suite, Name)`, whose name here is `Suite.Name`.
    Macro,
}

pub(super) struct Declaration {
    pub(super) form: Form,
    pub(super) name: String,
    /// Whether the test is declared as in `it.fails(…)`.
    pub(super) is_expected_to_fail: bool,
    is_class: bool,
    /// The position of the declaration that this one is inside.
    parent: Option<usize>,
}

#[derive(Default)]
pub(super) struct Outline {
    pub(super) declarations: Vec<Declaration>,
    /// For each citation of the file, the declaration that it is directly above, or else the innermost one around it.
    pub(super) owners: Vec<Option<usize>>,
}

/// Words such as `pub`, `async` and `@Test`, which may come before a declaration on its line.
const MODIFIERS: &str = r"(?:(?:[@A-Za-z]+(?:\([^)]*\))?|#\[[^\]]*\]) +)*";

fn at_start(pattern: &str) -> Regex {
    Regex::new(&format!("^{pattern}")).expect("the pattern is valid")
}

static PATTERNS: LazyLock<[(Form, Regex); 3]> = LazyLock::new(|| {
    let patterns = [
        (Form::Titled, r#"[a-z]+\.Run\( *(?:"((?:[^"\\]|\\.)*)"|`([^`]*)`) *,"#.to_owned()),
        (Form::Function, format!(r"{MODIFIERS}(?:fn|def|func|fun|void|Task) +(?:`([^`]+)`|([^ (<]+)) *[(<]")),
        (Form::Group, format!(r"{MODIFIERS}(?:(?:mod|class|trait) +([^ ({{<:;]+)|(impl)[ <])")),
    ];
    patterns.map(|(form, pattern)| (form, at_start(&pattern)))
});
/// Matches GoogleTest's `TEST(Suite, Name)`, which a formatter may have broken after its comma.
static MACRO: LazyLock<Regex> =
    LazyLock::new(|| at_start(r"(?:TYPED_)?TEST(?:_F|_P)?\([ \t\r\n]*([A-Za-z0-9_]+) *,[ \t\r\n]*([A-Za-z0-9_]+) *\)"));
/// Matches a method that returns a value, such as JUnit's `@TestFactory`. It would also match a statement, so it is
/// used only on a line that follows an annotation.
static ANNOTATED_METHOD: LazyLock<Regex> = LazyLock::new(|| at_start(r"[A-Za-z][^=(]* ([A-Za-z0-9_]+)\("));

/// Reads the declaration that a `line` starts with. `rest` is that line and all that follows it.
fn declared_by(file: &SourceFile, line: &str, rest: &str, is_annotated: bool) -> Option<(Form, String)> {
    if is_script(&file.source.name) {
        return titles::declared_by(rest);
    }
    if let Some(found) = MACRO.captures(rest) {
        return Some((Form::Macro, format!("{}.{}", &found[1], &found[2])));
    }
    let mut found = PATTERNS.iter().find_map(|(form, pattern)| Some((*form, pattern.captures(line)?)));
    if found.is_none() && is_annotated {
        found = ANNOTATED_METHOD.captures(line).map(|method| (Form::Function, method));
    }
    let (form, groups) = found?;
    Some((form, titles::unescaped(groups.iter().skip(1).flatten().next()?.as_str())))
}

fn starts_with_any(code: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| code.starts_with(prefix))
}

/// The text of a comment line, if a space follows its mark.
fn after_comment_mark(code: &str) -> Option<&str> {
    ["// ", "# ", "-- "].into_iter().find_map(|mark| code.strip_prefix(mark)).map(str::trim_start)
}

/// Whether a line declares a test that was commented out.
fn is_disabled_test(code: &str, file: &SourceFile) -> bool {
    let Some(text) = after_comment_mark(code) else { return false };
    declared_by(file, text, text, false).is_some_and(|(form, _)| form != Form::Group)
}

/// A citation that no line of code has followed yet.
struct Waiting {
    citation: usize,
    indent: usize,
    /// Whether more than one empty line separates this citation from the next citation.
    is_parted: bool,
}

impl Outline {
    pub(super) fn of(file: &SourceFile) -> Self {
        let mut outline = Self::default();
        // The declarations around the line, each with its indentation.
        let mut open = Vec::<(usize, usize)>::new();
        let mut waiting = Vec::<Waiting>::new();
        let (mut end, mut empty_lines, mut annotation_indent) = (0, 0, None);
        let (text, is_go) = (&file.source.text, file.source.name.ends_with(".go"));
        // The lines of a long string may have any indentation, and so may Go's labels.
        let (long_quote, mut is_in_string) = (if is_go { "`" } else { "\"\"\"" }, false);
        for line in text.split_inclusive('\n') {
            let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
            let rest = &text[end + indent..];
            end += line.len();
            while file.citations.get(outline.owners.len()).is_some_and(|citation| citation.span.start < end) {
                // One empty line may stand between two citations of the same test.
                if let Some(last) = waiting.last_mut() {
                    last.is_parted = empty_lines > 1;
                }
                empty_lines = 0;
                // A citation that was commented out looks like `// //= URL` or `// @Specification(…)`.
                if after_comment_mark(code)
                    .is_some_and(|inner| inner.starts_with('@') || inner.get(..1) == code.get(..1))
                {
                    outline.owners.push(None);
                    continue;
                }
                waiting.push(Waiting { citation: outline.owners.len(), indent, is_parted: false });
                outline.owners.push(open.iter().rfind(|(_, outer)| *outer < indent).map(|(at, _)| *at));
            }
            empty_lines += usize::from(code.is_empty());
            if !waiting.is_empty() && is_disabled_test(code, file) {
                waiting.drain(..).for_each(|each| outline.owners[each.citation] = None);
            }
            let is_comment = starts_with_any(code, &["//", "/*", "*", "--", "#"]) && !code.starts_with("#[");
            let is_continuation = starts_with_any(code, &[")", "]", "{", "where"]);
            let is_in_annotation = annotation_indent.is_some_and(|first| indent > first || is_continuation);
            let is_label = is_go && code.ends_with(':') && !code.contains(' ');
            let is_text = is_in_string;
            is_in_string ^= (is_text || !is_comment) && code.matches(long_quote).count() % 2 == 1;
            if code.is_empty() || is_comment || is_in_annotation || is_label {
                continue;
            }
            let declared = declared_by(file, code, rest, annotation_indent.is_some());
            if is_text && declared.is_none() {
                waiting.clear();
                continue;
            }
            // A stray quotation mark must not hide the tests after it.
            is_in_string &= !is_text;
            while open.pop_if(|(_, outer)| *outer > indent || (*outer == indent && !is_continuation)).is_some() {}
            if declared.is_none() && starts_with_any(code, &["@", "#[", "["]) {
                annotation_indent = Some(indent);
                continue;
            }
            annotation_indent = None;
            if let Some((form, name)) = declared {
                let at = outline.declarations.len();
                let mut words = code.split('(').next().unwrap_or_default().split([' ', '.']);
                outline.declarations.push(Declaration {
                    is_expected_to_fail: form == Form::Titled && words.any(|word| matches!(word, "fails" | "failing")),
                    is_class: form == Form::Group && words.any(|word| word == "class"),
                    form,
                    name,
                    parent: open.last().map(|(at, _)| *at),
                });
                open.push((at, indent));
                // After an empty line, a citation may as well be about the code before it.
                let mut is_parted = empty_lines > 0;
                for each in waiting.iter().rev().filter(|each| each.indent == indent) {
                    is_parted |= each.is_parted;
                    outline.owners[each.citation] = if is_parted { None } else { Some(at) };
                }
            }
            waiting.clear();
        }
        outline
    }

    pub(super) fn is_in_class(&self, at: usize) -> bool {
        self.declarations[at].parent.is_some_and(|parent| self.declarations[parent].is_class)
    }

    /// The names of the declarations around one, outermost first, and then its own.
    pub(super) fn path_of(&self, at: usize) -> Vec<&str> {
        let outwards = std::iter::successors(Some(at), |&at| self.declarations[at].parent);
        let mut names: Vec<&str> = outwards.map(|at| self.declarations[at].name.as_str()).collect();
        names.reverse();
        names
    }
}
