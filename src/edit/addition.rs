//! Plans new rows and their lock entries, for `fix --adopt`, `fix --exclude`, and `fix --retire` with a check id.

use indexmap::IndexMap;

use super::{
    draft, insertion,
    plan::{Action, Plan},
    rewrite::RowValues,
};
use crate::{
    error::{Error, Result},
    io::{paths, write::Edit},
    judge::Judge,
    rows::{self, RequirementFile, Subject, Written, names},
    source::Source,
    spec::SentenceId,
};

/// A row that a plan adds.
pub(crate) struct AddedRow {
    pub(crate) action: Action,
    /// What commands will call the row.
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) url: Option<String>,
    pub(crate) file: String,
}

/// The quote and the link of a new row, with the sentences that its lock entry records.
pub(super) struct NewQuote {
    pub(super) text: String,
    pub(super) url: Option<String>,
    pub(super) sentences: Vec<SentenceId>,
}

impl NewQuote {
    /// Quotes some sentences of the spec. The list must not be empty.
    pub(super) fn of(judge: &Judge, sentences: &[SentenceId]) -> Result<Self> {
        let spec = &judge.trace.spec;
        let whole = spec.to_quote(sentences);
        let url = spec.url_around(&whole).unwrap_or_else(|| spec.url_of(sentences[0]));
        let text = if let [only] = *sentences { spec.quote_of(only) } else { spec.as_quote(&whole) };
        let touched = judge.sentences_of(&text, &spec.resolve(&url)?, &whole);
        Ok(Self { text, url: Some(url), sentences: [&touched, sentences].concat() })
    }
}

/// Plans a row for each quote, in the file of its subject. Each row also gets the values in `shared`, such as a reason.
pub(super) fn plan(judge: &Judge, action: Action, shared: RowValues, quotes: &[(Subject, NewQuote)]) -> Result<Plan> {
    let mut by_subject: IndexMap<&Subject, Vec<&NewQuote>> = IndexMap::new();
    quotes.iter().for_each(|(subject, quote)| by_subject.entry(subject).or_default().push(quote));
    let mut plan = Plan::default();
    for (&subject, quotes) in &by_subject {
        let existing = judge.trace.file_of(subject).map(|file| &*file.written);
        let file = match existing {
            Some(file) => file,
            None => &empty_file(judge, subject)?,
        };
        let values =
            quotes.iter().map(|quote| RowValues { text: Some(&quote.text), url: quote.url.as_deref(), ..shared });
        let Some((edited, first)) = insertion::insert(file, &values.collect::<Vec<_>>()) else {
            let name = &file.source.name;
            return Err(Error::Refused(format!(
                "{name} has a YAML layout that sep-trace cannot safely edit; add the row by hand"
            )));
        };
        let names = names::of_all(&edited.rows.iter().map(|row| Written::Row(&edited, row)).collect::<Vec<_>>());
        for (quote, name) in quotes.iter().zip(names.into_iter().skip(first)) {
            let (text, url) = (quote.text.clone(), quote.url.clone());
            plan.added.push(AddedRow { action, name, text, url, file: paths::display(&file.path) });
        }
        let before = existing.map(|file| file.source.text.clone());
        plan.edits.push(Edit { path: file.path.clone(), before, interim: None, after: Some(edited.source.text) });
    }
    let added = plan.added.iter().zip(by_subject.values().flatten()).filter(|(_, quote)| !quote.sentences.is_empty());
    let entries: Vec<_> = added.map(|(row, quote)| (&*row.name, &*quote.text, &*quote.sentences)).collect();
    if !entries.is_empty() {
        let (lock, locked) = (judge.lock_new_rows(&entries), entries.len());
        plan.edits.push(lock);
        (plan.changes_lock, plan.locked) = (true, locked);
    }
    Ok(plan)
}

/// Makes the requirement file of a subject that has none yet. It is not written.
fn empty_file(judge: &Judge, subject: &Subject) -> Result<RequirementFile> {
    let path = paths::parent(judge.lock_path()).join(subject.file_name());
    let name = paths::display(&path);
    if let Some(other) = judge.trace.files.iter().find(|file| file.written.path == path) {
        let owner = &other.written.subject;
        return Err(Error::Refused(format!("{name} is the file of {owner}; choose a file with `--into`")));
    }
    let source = Source::new(name, draft::subject_line(subject) + "\n");
    let file = rows::yaml::parse(&path, source, judge.trace.conventions()).0;
    file.ok_or_else(|| {
        Error::CannotRun(format!("`{subject}` cannot be the name of a topic; give another with `--into`"))
    })
}
