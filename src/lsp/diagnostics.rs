//! Reloads the project, and publishes its findings as the diagnostics of each file.

use std::{collections::BTreeMap, io};

use gen_lsp_types as lsp;
use rustc_hash::FxHashMap;

use super::{
    ProjectServer,
    client::{log, show_message},
    line_index::LineIndex,
};
use crate::{
    finding::{Finding, Severity},
    report,
};

/// What the server last sent to the editor, so that it sends only what changed.
#[derive(Default)]
pub(super) struct PublishedDiagnostics {
    /// The diagnostics of each file that has any, keyed by the name that findings use for the file.
    files: FxHashMap<String, (lsp::Uri, Vec<lsp::Diagnostic>)>,
    /// The errors and warnings that are not about an existing file, such as a missing folder. They go to the log.
    logged: Vec<String>,
    /// The message about an error that kept the project from loading.
    failure: Option<String>,
}

impl ProjectServer {
    pub(super) fn clear_diagnostics(self) -> io::Result<()> {
        self.published
            .files
            .into_values()
            .try_for_each(|(uri, _)| self.client.publish(&self.root, uri, None, Vec::new()))
    }

    /// Traces the project again if an input has changed.
    pub(super) fn reload_if_changed(&mut self) -> io::Result<()> {
        if self.workspace.needs_reload() { self.reload() } else { Ok(()) }
    }

    pub(super) fn reload(&mut self) -> io::Result<()> {
        let edited_files = self.workspace.edited_files();
        let (findings, failure) = match self.workspace.reload() {
            Ok(findings) => (findings, None),
            Err(error) => {
                (Vec::new(), Some(format!("sep-trace cannot check the project in {}: {error}", self.root.display())))
            }
        };
        if failure != self.published.failure
            && let Some(message) = &failure
        {
            show_message(lsp::MessageType::Error, message)?;
        }
        self.published.failure = failure;

        let known = self.published.files.keys().chain(&edited_files);
        let mut by_file: BTreeMap<String, Vec<Finding>> = known.map(|file| (file.clone(), Vec::new())).collect();
        for finding in findings {
            by_file.entry(finding.place.file.clone()).or_default().push(finding);
        }
        let mut logged = Vec::new();
        for (file, findings) in by_file {
            if !self.publish(&file, &findings, edited_files.contains(&file))? {
                logged.extend(
                    findings.iter().filter(|each| each.severity < Severity::Note).map(report::findings::with_place),
                );
            }
        }
        for message in logged.iter().filter(|message| !self.published.logged.contains(message)) {
            log(message)?;
        }
        self.published.logged = logged;
        Ok(())
    }

    /// Sends a file's diagnostics if they changed, and returns false if the file does not exist.
    ///
    /// After an edit they are sent even if they are the same, because the editor has moved the old ones with the text.
    fn publish(&mut self, file: &str, findings: &[Finding], was_edited: bool) -> io::Result<bool> {
        let current = self.uri_and_text(file).map(|(uri, text)| {
            let text = LineIndex::new(&text);
            (uri, findings.iter().map(|finding| self.diagnostic(finding, &text)).collect::<Vec<_>>())
        });
        let version = self.open_document(file).map(|(open, _)| open.version);
        let send = |uri, version, diagnostics| self.client.publish(&self.root, uri, version, diagnostics);
        let previous = self.published.files.remove(file);
        // Clear the old diagnostics if the file is gone, or is now open under another URI.
        if let Some((old_uri, _)) = &previous
            && current.as_ref().is_none_or(|(uri, _)| uri != old_uri)
        {
            send(old_uri.clone(), None, Vec::new())?;
        }
        let Some(current) = current else { return Ok(false) };
        if was_edited || previous.as_ref() != Some(&current) {
            send(current.0.clone(), version, current.1.clone())?;
        }
        if !findings.is_empty() {
            self.published.files.insert(file.to_owned(), current);
        }
        Ok(true)
    }

    fn diagnostic(&self, finding: &Finding, text: &LineIndex) -> lsp::Diagnostic {
        let related = finding.about.iter().filter_map(|about| {
            let location = self.location(about.written_at.as_ref()?)?;
            Some(vec![lsp::DiagnosticRelatedInformation { location, message: about.name.clone() }])
        });
        lsp::Diagnostic {
            range: text.range(finding.place.span_or_start()),
            severity: Some(match finding.severity {
                Severity::Error => lsp::DiagnosticSeverity::Error,
                Severity::Warning => lsp::DiagnosticSeverity::Warning,
                Severity::Note => lsp::DiagnosticSeverity::Information,
            }),
            code: Some(lsp::Code::String(finding.code.name().to_owned())),
            code_description: None,
            source: Some(env!("CARGO_PKG_NAME").to_owned()),
            message: lsp::Message::String(report::findings::full_message(finding)),
            tags: None,
            related_information: related.last(),
            data: None,
        }
    }
}
