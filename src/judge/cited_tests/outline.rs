//! Finds the functions, classes and titled tests of a source file, and the one that each citation belongs to.
//!
//! No language is parsed. A closed list of patterns recognises declarations, and indentation says what is inside what.

use std::sync::LazyLock;

use regex::Regex;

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
    /// The position of the declaration that this one is inside.
    parent: Option<usize>,
}

#[derive(Default)]
pub(super) struct Outline {
    pub(super) declarations: Vec<Declaration>,
    /// For each citation of the file, the declaration that it is directly above, or else the innermost one around it.
    pub(super) owners: Vec<Option<usize>>,
}

static PATTERNS: LazyLock<Vec<(Form, Regex)>> = LazyLock::new(|| {
    let modifiers = r"(?:(?:[@A-Za-z]+(?:\([^)]*\))?|#\[[^\]]*\]) +)*";
    let title = r#"\( *(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|`([^`$]*)`) *,"#;
    let patterns = [
        (Form::Macro, r"(?:TYPED_)?TEST(?:_F|_P)?\( *([^ ,]+) *, *([^ )]+) *\)".to_owned()),
        (Form::Group, format!(r"(?:test\.)?(?:describe|suite|context)(?:\.[a-z]+)*{title}")),
        (Form::Titled, format!(r"(?:(?:it|test)(?:\.[a-z]+)*|[a-z]+\.Run){title}")),
        (Form::Function, format!(r"{modifiers}(?:fn|def|func|fun|void|Task) +(?:`([^`]+)`|([^ (<]+)) *[(<]")),
        (Form::Group, format!(r"{modifiers}(?:(?:mod|class|trait) +([^ ({{<:;]+)|(impl)[ <])")),
    ];
    let compile = |pattern| Regex::new(&format!("^{pattern}")).expect("the pattern is valid");
    patterns.into_iter().map(|(form, pattern)| (form, compile(pattern))).collect()
});

fn declared_by(code: &str) -> Option<(Form, String)> {
    let (form, found) = PATTERNS.iter().find_map(|(form, pattern)| Some((*form, pattern.captures(code)?)))?;
    let parts: Vec<&str> = found.iter().skip(1).flatten().map(|part| part.as_str()).collect();
    Some((form, parts.join(".").replace('\\', "")))
}

fn starts_with_any(code: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| code.starts_with(prefix))
}

impl Outline {
    pub(super) fn of(file: &SourceFile) -> Self {
        let mut outline = Self::default();
        // The declarations around the line, and the citations since the last line of code, each with its indentation.
        let (mut open, mut waiting) = (Vec::<(usize, usize)>::new(), Vec::<(usize, usize)>::new());
        let (mut end, mut has_gap, mut annotation_indent) = (0, false, None);
        for line in file.source.text.split_inclusive('\n') {
            end += line.len();
            let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
            while file.citations.get(outline.owners.len()).is_some_and(|citation| citation.span.start < end) {
                waiting.push((outline.owners.len(), indent));
                outline.owners.push(open.iter().rfind(|(_, outer)| *outer < indent).map(|(at, _)| *at));
                has_gap = false;
            }
            has_gap |= code.is_empty();
            let is_comment = starts_with_any(code, &["//", "/*", "*", "--", "#"]) && !code.starts_with("#[");
            let is_continuation = starts_with_any(code, &[")", "]", "{", "where"]);
            let is_in_annotation = annotation_indent.is_some_and(|first| indent > first || is_continuation);
            if code.is_empty() || is_comment || is_in_annotation {
                continue;
            }
            while open.pop_if(|(_, outer)| *outer > indent || (*outer == indent && !is_continuation)).is_some() {}
            let declared = declared_by(code);
            if declared.is_none() && starts_with_any(code, &["@", "#[", "["]) {
                annotation_indent = Some(indent);
                continue;
            }
            annotation_indent = None;
            if let Some((form, name)) = declared {
                let at = outline.declarations.len();
                outline.declarations.push(Declaration { form, name, parent: open.last().map(|(at, _)| *at) });
                open.push((at, indent));
                // After an empty line, a citation may as well be about the code before it.
                for &(citation, _) in waiting.iter().filter(|(_, own)| *own == indent) {
                    outline.owners[citation] = if has_gap { None } else { Some(at) };
                }
            }
            waiting.clear();
        }
        outline
    }

    /// The names of the declarations around one, outermost first, and then its own.
    pub(super) fn path_of(&self, at: usize) -> Vec<&str> {
        let outwards = std::iter::successors(Some(at), |&at| self.declarations[at].parent);
        let mut names: Vec<&str> = outwards.map(|at| self.declarations[at].name.as_str()).collect();
        names.reverse();
        names
    }
}
