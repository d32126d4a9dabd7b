//! Applies repairs to the citations of a source file, and changes no other byte.

use std::{borrow::Cow, ops::Range};

use super::rewrite::{Repair, Rewrite};
use crate::{
    rows::{
        self, RequirementFile, Row,
        citations::{self, CitationKind},
    },
    source::Source,
    spec::{SentenceId, Spec, is_web_url},
};

const QUOTE_COLUMNS: usize = 72;
/// In some language each of these ends a comment, or makes code of what follows. No word of a spec may do that.
const BREAKOUTS: [&str; 14] =
    ["*/", "/*", "*)", "(*", "-->", "-}", "?>", "#>", "=#", "]]", "\"\"\"", "'''", "\\", "??/"];

/// The result has been read back, and says just what was meant.
pub(super) fn apply(file: &RequirementFile, repairs: &[(usize, Repair)]) -> Rewrite {
    let source = &file.source;
    let mut expected: Vec<_> = file.rows.iter().map(meaning).collect();
    let (mut splices, mut refused) = (Vec::new(), Vec::new());
    for (at, repair) in repairs {
        match change(source, &file.rows[*at], repair) {
            Some((own, link)) => {
                splices.extend(own);
                expected[*at] = (repair.text.clone().unwrap_or_else(|| file.rows[*at].text().to_owned()), link);
            }
            None => refused.push(*at),
        }
    }
    splices.sort_by_key(|(span, _): &(Range<usize>, String)| std::cmp::Reverse(span.start));
    let mut text = source.text.clone();
    splices.into_iter().for_each(|(span, new)| text.replace_range(span, &new));

    let changed = Source::new(source.name.clone(), text);
    // What could not be decoded cannot be written back.
    if citations::parse(&changed, CitationKind::default()).0.iter().map(meaning).eq(expected)
        && !source.text.contains('\u{fffd}')
    {
        Rewrite { text: changed.text, refused }
    } else {
        Rewrite { text: source.text.clone(), refused: repairs.iter().map(|(at, _)| *at).collect() }
    }
}

/// A new citation of a statement, in the comments of C's family.
pub(crate) fn draft(spec: &Spec, id: SentenceId) -> String {
    let quote = spec.as_quote(&[id]);
    format!("//= {}\n//# {}\n", spec.url_of(id), wrapped(&quote).join("\n//# "))
}

fn wrapped(text: &str) -> Vec<Cow<'_, str>> {
    let options = textwrap::Options::new(QUOTE_COLUMNS).break_words(false);
    textwrap::wrap(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

fn meaning(row: &Row) -> (String, String) {
    (row.text().to_owned(), row.citation().map(|citation| citation.link.clone()).unwrap_or_default())
}

type Splices = Vec<(Range<usize>, String)>;

/// The link's before the quote's, with the link that the citation then has.
pub(super) fn change(source: &Source, row: &Row, repair: &Repair) -> Option<(Splices, String)> {
    let (citation, url) = (row.citation()?, row.url.as_ref()?);
    let requote = repair.text.as_ref().map_or(Some(None), |text| Some(Some((text, row.text.as_ref()?))))?;
    let link = repair.url.as_ref().map_or(Some(citation.link.clone()), |new| as_written(row, new))?;
    let is_safe = is_safe_in_comment(&link, &citation.link)
        && repair.text.as_ref().is_none_or(|new| is_safe_in_comment(new, row.text()));
    if !citation.is_table && !is_safe {
        return None;
    }

    let head = source.line_span(row.span.start);
    let newline = if source.text[head.end..].starts_with('\r') { "\r\n" } else { "\n" };
    let mut splices = Vec::new();
    splices.extend((link != citation.link).then(|| match citation.is_table {
        false => (url.span.clone(), link.clone()),
        true if row.span.contains(&url.span.start) => (url.span.clone(), toml_string(&link)),
        // The file's own target is that of its other tables too.
        true => (head.end..head.end, format!("{newline}target = {}", toml_string(&link))),
    }));
    splices.extend(requote.map(|(text, quote)| {
        let lines = wrapped(text);
        let mark = &source.text[source.line_span(quote.span.start).start..quote.span.start];
        let written = match citation.is_table {
            false => lines.join(&format!("{newline}{mark}")),
            true if text.contains("'''") => toml_string(text),
            true => format!("'''{newline}{}{newline}'''", lines.join(newline)),
        };
        (quote.span.clone(), written)
    }));
    Some((splices, link))
}

/// A sign that the `old` words had does no harm in this language.
pub(super) fn is_safe_in_comment(new: &str, old: &str) -> bool {
    !BREAKOUTS.iter().any(|sign| new.contains(sign) && (*sign == "\\" || !old.contains(sign)))
}

/// A link to the same page keeps its spelling. None where a file's path would have to become another.
fn as_written(row: &Row, new: &str) -> Option<String> {
    let page = |link: &str| link.split('#').next().unwrap_or_default().to_owned();
    let written = &row.citation()?.link;
    if page(new) == page(rows::value(&row.url)?) {
        Some(page(written) + &new[page(new).len()..])
    } else {
        is_web_url(written).then(|| new.to_owned())
    }
}

fn toml_string(text: &str) -> String {
    toml::Value::from(text).to_string()
}
