//! The editor's documents, and places in them.

use std::{
    borrow::Cow,
    env,
    path::{Path, PathBuf},
};

use gen_lsp_types as lsp;
use serde_json::Value;

use super::{Server, text::Text, uris};
use crate::{io::paths, source::Place, trace::pointing::Cursor};

pub(super) struct Open {
    pub(super) uri: lsp::Uri,
    pub(super) version: i32,
}

/// Makes the project's folder the working directory, which editors start a server in only sometimes.
///
/// It is the first of the editor's folders and the working directory that has the config, or else the very first.
pub(super) fn enter_root(initialize: &Value, config: &Path) -> PathBuf {
    let folders = initialize["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let named = folders.chain([&initialize["rootUri"]]).filter_map(|uri| uris::path_of(&uri.as_str()?.into()));
    let all: Vec<PathBuf> = named.chain(env::current_dir()).collect();
    let mut best_first = all.iter().filter(|folder| folder.join(config).is_file()).chain(&all);
    best_first.find(|folder| env::set_current_dir(folder).is_ok()).cloned().unwrap_or_default()
}

impl Server {
    pub(super) fn opened(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document;
        if let Some(path) = uris::path_of(&uri) {
            self.workspace.open(&path, text);
            self.open.insert(path, Open { uri, version });
        }
    }

    pub(super) fn changed(&mut self, params: lsp::DidChangeTextDocumentParams) {
        use lsp::TextDocumentContentChangeEvent::*;
        let Some(path) = uris::path_of(&params.text_document.text_document_identifier.uri) else { return };
        let Some(open) = self.open.get_mut(&path) else { return };
        open.version = params.text_document.version;
        for change in params.content_changes {
            let text = match change {
                TextDocumentContentChangeWholeDocument(whole) => whole.text,
                // The server asks for whole texts, and must not take a part for one.
                TextDocumentContentChangePartial(part) => {
                    let old = Text::new(self.workspace.buffer(&path).map_or("", |(_, text)| text));
                    let (start, end) = (old.offset(part.range.start), old.offset(part.range.end));
                    [&old.text[..start], &part.text, &old.text[end.max(start)..]].concat()
                }
            };
            self.workspace.type_in(&path, text);
        }
    }

    pub(super) fn closed(&mut self, params: &lsp::DidCloseTextDocumentParams) {
        if let Some(path) = uris::path_of(&params.text_document.uri) {
            self.workspace.close(&path);
            self.open.remove(&path);
        }
    }

    /// None unless the document is open.
    pub(super) fn cursor(&self, uri: &lsp::Uri, position: lsp::Position) -> Option<(Cursor<'_>, Text<'_>)> {
        let (file, text) = self.workspace.buffer(&uris::path_of(uri)?)?;
        let text = Text::new(text);
        let offset = text.offset(position);
        Some((Cursor { file, text: text.text, offset, position: text.own_position(offset) }, text))
    }

    /// The document of a file as findings name it, with its text.
    pub(super) fn open_as(&self, file: &str) -> Option<(&Open, &str)> {
        self.open.iter().find_map(|(path, open)| {
            self.workspace.buffer(path).filter(|(name, _)| *name == file).map(|(_, text)| (open, text))
        })
    }

    /// None for a folder, and for a file that does not exist.
    pub(super) fn document(&self, file: &str) -> Option<(lsp::Uri, Cow<'_, str>)> {
        if let Some((open, text)) = self.open_as(file) {
            return Some((open.uri.clone(), text.into()));
        }
        let real = paths::real(Path::new(file)).ok().filter(|path| path.is_file())?;
        let within_root =
            paths::real(&self.root).ok().and_then(|root| Some(self.root.join(real.strip_prefix(root).ok()?)));
        Some((uris::of_path(within_root.as_ref().unwrap_or(&real)), self.workspace.saved_text(file).into()))
    }

    pub(super) fn location(&self, place: &Place) -> Option<lsp::Location> {
        let (uri, text) = self.document(&place.file)?;
        Some(lsp::Location { uri, range: Text::new(&text).range(place.span_or_start()) })
    }
}
