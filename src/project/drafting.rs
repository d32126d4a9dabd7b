//! Implements `sep-trace new`, which writes a requirement file. It overwrites an existing file only with `--force`.

use std::path::PathBuf;

use super::{
    Project,
    since::{ComparedVersions, SpecVersion},
};
use crate::{
    edit::{
        draft,
        selection::{self, Selection},
    },
    error::{Error, Result},
    io::{Files, git::CommitRange, paths, write},
    judge::{Judge, Suite},
    rows::{self, Subject},
    text::count,
};

/// The arguments of `sep-trace new`.
pub(crate) struct DraftRequest {
    pub(crate) subject: Subject,
    pub(crate) since: Option<String>,
    pub(crate) spec_url: Option<String>,
    /// The page or section to cover, as a path within the draft revision. It is an alternative to `spec_url`.
    pub(crate) spec_path: Option<String>,
    pub(crate) force: bool,
}

impl Project {
    /// Writes a new requirement file, and returns its path and its number of rows.
    pub(crate) fn draft(
        &self,
        files: &dyn Files,
        request: DraftRequest,
        inform: &dyn Fn(&str),
    ) -> Result<(PathBuf, usize)> {
        self.config.require_spec()?;
        let (folder, subject) = (&self.config.seps, request.subject);
        let (existing, findings) = if files.is_folder(folder) {
            rows::read_folder(files, folder, &self.config.conventions, &self.rows)?
        } else {
            Default::default()
        };
        let (own, others): (Vec<_>, Vec<_>) = existing.iter().partition(|file| file.subject == subject);
        // A file with errors is missing from `existing`, so its path has to come from the findings.
        let broken = findings.iter().map(|finding| PathBuf::from(&finding.place.file));
        let known = existing.iter().map(|file| file.path.clone()).chain(broken);
        let path = known
            .filter_map(|path| Some(folder.join(path.file_name()?)))
            .find(|path| {
                files.exists(path) && path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(subject.stem()))
            })
            .unwrap_or_else(|| folder.join(subject.file_name()));
        if let Some(file) = own.iter().find(|file| file.path != path).or(others.iter().find(|file| file.path == path)) {
            return Err(Error::Refused(format!(
                "{} has the rows of {}, but its file name does not say so; rename it first",
                file.source.name, file.subject
            )));
        } else if files.exists(&path) && !request.force {
            return Err(Error::Refused(format!(
                "{} already exists; use `--force` to replace it",
                paths::as_given(&path)
            )));
        }

        let versions =
            request.since.as_ref().map(|since| self.versions_to_compare(files, since, inform)).transpose()?;
        let mut spec =
            self.spec_at(files, versions.as_ref().map_or(&SpecVersion::Current, |versions| &versions.new))?;
        spec.adopt_form_of(existing.iter().flat_map(|file| file.links()));
        let other_files = others.iter().map(|&file| file.clone()).collect();
        let (judge, _) = Judge::new(other_files, self.lock(files, None)?, spec, &[], Suite::default());
        let spec = &judge.trace.spec;
        let old = versions.as_ref().map(|versions| self.spec_at(files, &versions.old)).transpose()?;
        let url = request.spec_url.or_else(|| spec.draft_url(request.spec_path.as_ref()?));
        let spec_change = versions.and_then(|versions| self.lasting_name(versions));
        let since = request.since.as_deref().zip(old.as_ref());
        let selection = Selection { subject, url, since, is_range: spec_change.is_some() };
        let (spec_url, mut statements) = selection::choose(&selection, spec)?;

        let selected = statements.len();
        statements.retain(|&id| !judge.has_row(id));
        if statements.is_empty() {
            return Err(Error::Refused("every MUST and SHOULD there has a row already, so nothing was written".into()));
        } else if statements.len() < selected {
            inform(&format!("Skipped {} with a row in another file.", count(selected - statements.len(), "statement")));
        }
        let taken = others.iter().flat_map(|file| &file.rows).filter_map(|row| Some(row.check()?.as_str())).collect();
        let text = draft::file(spec, &selection.subject, &spec_url, spec_change.as_deref(), &statements, &taken);
        write::file(&path, text.as_bytes())?;
        let schema = folder.join(draft::SCHEMA_FILE);
        if !files.exists(&schema) {
            write::file(&schema, rows::yaml::for_editors(&self.config.conventions).as_bytes())?;
        }
        Ok((path, statements.len()))
    }

    /// Turns the range of `--since A..B` into a `spec_change` that still means the same after `A` or `HEAD` has moved on.
    fn lasting_name(&self, versions: ComparedVersions) -> Option<String> {
        let (SpecVersion::Commit { id: start, .. }, SpecVersion::Commit { id: end, name, .. }) =
            (versions.old, versions.new)
        else {
            return None;
        };
        let folder = &self.config.spec[0].folder;
        let is_whole_branch = CommitRange::find(folder, &name).is_ok_and(|branch| {
            branch.is_branch() && !branch.is_in_history && branch.start().is_ok_and(|own| own == start)
        });
        Some(if is_whole_branch { name } else { format!("{start:.12}..{end:.12}") })
    }
}
