//! Tracks the documents that are open in the editor, and converts between their URIs and sep-trace's file names.

use std::{borrow::Cow, path::Path};

use gen_lsp_types as lsp;

use super::{ProjectServer, line_index::LineIndex, uris};
use crate::{io::paths, source::Place, trace::pointing::Cursor};

#[derive(Clone)]
pub(super) struct OpenDocument {
    pub(super) uri: lsp::Uri,
    pub(super) version: i32,
}

impl ProjectServer {
    /// Opens the documents that the editor opened before this project was added.
    pub(super) fn open_documents_of(&mut self, other: &Self) {
        self.open_documents.clone_from(&other.open_documents);
        for path in other.open_documents.keys() {
            self.workspace.open(path, other.workspace.buffer(path).map_or("", |(_, text)| text).to_owned());
        }
    }

    pub(super) fn opened(&mut self, params: &lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document.clone();
        if let Some(path) = uris::path_of(&uri) {
            self.workspace.open(&path, text);
            self.open_documents.insert(path, OpenDocument { uri, version });
        }
    }

    pub(super) fn changed(&mut self, params: &lsp::DidChangeTextDocumentParams) {
        use lsp::TextDocumentContentChangeEvent::*;
        let Some(path) = uris::path_of(&params.text_document.text_document_identifier.uri) else { return };
        let Some(open) = self.open_documents.get_mut(&path) else { return };
        open.version = params.text_document.version;
        for change in &params.content_changes {
            let text = match change {
                TextDocumentContentChangeWholeDocument(whole) => whole.text.clone(),
                // The server asks for whole documents, but a client may still send only the changed range.
                TextDocumentContentChangePartial(part) => {
                    let old = LineIndex::new(self.workspace.buffer(&path).map_or("", |(_, text)| text));
                    let (start, end) = (old.offset(part.range.start), old.offset(part.range.end));
                    [&old.text[..start], &part.text, &old.text[end.max(start)..]].concat()
                }
            };
            self.workspace.change_text(&path, text);
        }
    }

    pub(super) fn closed(&mut self, params: &lsp::DidCloseTextDocumentParams) {
        if let Some(path) = uris::path_of(&params.text_document.uri) {
            self.workspace.close(&path);
            self.open_documents.remove(&path);
        }
    }

    /// Converts an editor's position to a cursor, and also returns the document's text. Returns `None` if the document
    /// is not open.
    pub(super) fn cursor(&self, uri: &lsp::Uri, position: lsp::Position) -> Option<(Cursor<'_>, LineIndex<'_>)> {
        let (file, text) = self.workspace.buffer(&uris::path_of(uri)?)?;
        let text = LineIndex::new(text);
        let offset = text.offset(position);
        Some((Cursor { file, text: text.text, offset, position: text.source_position(offset) }, text))
    }

    /// Returns the open document and its text for a file, which is named as in a finding.
    pub(super) fn open_document(&self, file: &str) -> Option<(&OpenDocument, &str)> {
        for (path, document) in &self.open_documents {
            if let Some((name, text)) = self.workspace.buffer(path)
                && name == file
            {
                return Some((document, text));
            }
        }
        None
    }

    /// Returns a file's URI and its text, from the editor if it is open and else from disk. Returns `None` for a folder
    /// or a missing file.
    pub(super) fn uri_and_text(&self, file: &str) -> Option<(lsp::Uri, Cow<'_, str>)> {
        if let Some((open, text)) = self.open_document(file) {
            return Some((open.uri.clone(), text.into()));
        }
        let real = paths::real(Path::new(file)).ok().filter(|path| path.is_file())?;
        // The editor knows the file by a path under its own spelling of the root, with symbolic links unresolved.
        let within_root =
            paths::real(&self.root).ok().and_then(|root| Some(self.root.join(real.strip_prefix(root).ok()?)));
        Some((uris::of_path(within_root.as_ref().unwrap_or(&real)), self.workspace.saved_text(file).into()))
    }

    pub(super) fn location(&self, place: &Place) -> Option<lsp::Location> {
        let (uri, text) = self.uri_and_text(&place.file)?;
        Some(lsp::Location { uri, range: LineIndex::new(&text).range(place.span_or_start()) })
    }
}
