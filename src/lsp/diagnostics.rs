//! Findings, as each file's diagnostics.

use std::{collections::BTreeMap, io};

use gen_lsp_types as lsp;
use rustc_hash::FxHashMap;

use super::{Server, log, notify, show, text::Text};
use crate::{
    finding::{Finding, Severity},
    report::findings,
};

/// What the editor has been told.
#[derive(Default)]
pub(super) struct Published {
    /// By the file's name. None of the lists is empty.
    files: FxHashMap<String, (lsp::Uri, Vec<lsp::Diagnostic>)>,
    /// The warnings about what is no file, such as a folder.
    elsewhere: Vec<String>,
    failure: Option<String>,
}

impl Server {
    /// Traces the project again if an input has changed.
    pub(super) fn catch_up(&mut self) -> io::Result<()> {
        if self.workspace.needs_reload() { self.reload() } else { Ok(()) }
    }

    pub(super) fn reload(&mut self) -> io::Result<()> {
        let typed_in = self.workspace.typed_in();
        let (found, failure) = match self.workspace.reload() {
            Ok(found) => (found, None),
            Err(error) => (Vec::new(), Some(format!("sep-trace checks nothing: {error}"))),
        };
        if let Some(failure) = failure.as_ref().filter(|_| failure != self.published.failure) {
            show(lsp::MessageType::Error, failure)?;
        }
        self.published.failure = failure;

        let known = self.published.files.keys().chain(&typed_in);
        let mut by_file: BTreeMap<String, Vec<Finding>> = known.map(|file| (file.clone(), Vec::new())).collect();
        found.into_iter().for_each(|finding| by_file.entry(finding.place.file.clone()).or_default().push(finding));
        let mut elsewhere = Vec::new();
        for (file, found) in by_file {
            if !self.publish(&file, &found, typed_in.contains(&file))? {
                elsewhere.extend(found.iter().filter(|each| each.severity < Severity::Note).map(findings::with_place));
            }
        }
        elsewhere.iter().filter(|each| !self.published.elsewhere.contains(each)).try_for_each(|each| log(each))?;
        self.published.elsewhere = elsewhere;
        Ok(())
    }

    /// False when there is no such file. After typing even the same diagnostics are sent, as the editor has moved them.
    fn publish(&mut self, file: &str, found: &[Finding], is_typed_in: bool) -> io::Result<bool> {
        let now = self.document(file).map(|(uri, text)| {
            let text = Text::new(&text);
            (uri, found.iter().map(|finding| self.diagnostic(finding, &text)).collect::<Vec<_>>())
        });
        let version = self.open_as(file).map(|(open, _)| open.version);
        let send = |uri, version, diagnostics| {
            notify::<lsp::PublishDiagnosticsNotification>(lsp::PublishDiagnosticsParams { uri, version, diagnostics })
        };
        let before = self.published.files.remove(file);
        if let Some((old, _)) = before.as_ref().filter(|(old, _)| now.as_ref().is_none_or(|(uri, _)| uri != old)) {
            send(old.clone(), None, Vec::new())?;
        }
        let Some(now) = now else { return Ok(false) };
        if is_typed_in || before.as_ref() != Some(&now) {
            send(now.0.clone(), version, now.1.clone())?;
        }
        self.published.files.extend((!found.is_empty()).then(|| (file.to_owned(), now)));
        Ok(true)
    }

    fn diagnostic(&self, finding: &Finding, text: &Text) -> lsp::Diagnostic {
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
            message: lsp::Message::String(findings::full_message(finding)),
            tags: None,
            related_information: related.last(),
            data: None,
        }
    }
}
