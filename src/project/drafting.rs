//! Implements `sep-trace new`, which writes a requirement file. It overwrites an existing file only with `--force`.

use std::path::PathBuf;

use super::{Project, since::SpecVersion};
use crate::{
    edit::{
        draft,
        selection::{self, Selection},
    },
    error::{Error, Result},
    io::{Files, paths, write},
    rows::{self, Subject},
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
        let old = versions.map(|versions| self.spec_at(files, &versions.old)).transpose()?;
        let url = request.spec_url.or_else(|| spec.draft_url(request.spec_path.as_ref()?));
        let selection = Selection { subject, url, since: request.since.as_deref().zip(old.as_ref()) };
        let (spec_url, statements) = selection::choose(&selection, &spec)?;
        let taken = others.iter().flat_map(|file| &file.rows).filter_map(|row| Some(row.check()?.as_str())).collect();
        write::file(&path, draft::file(&spec, &selection.subject, &spec_url, &statements, &taken).as_bytes())?;
        let schema = folder.join(draft::SCHEMA_FILE);
        if !files.exists(&schema) {
            write::file(&schema, rows::yaml::for_editors(&self.config.conventions).as_bytes())?;
        }
        Ok((path, statements.len()))
    }
}
