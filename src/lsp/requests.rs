//! Answers the editor's requests about the position of the cursor: hover, definition, references and completion.

use gen_lsp_types as lsp;

use super::LanguageServer;
use crate::{
    edit::completion::{self, Suggestion},
    report::hover,
    source::Place,
    trace::pointing::Pointed,
};

impl LanguageServer {
    /// Returns the row, citation, check or sentence at a position.
    fn pointed(&self, at: &lsp::TextDocumentPositionParams) -> Option<Pointed<'_>> {
        self.workspace.trace()?.pointed_at(&self.cursor(&at.text_document.uri, at.position)?.0)
    }

    fn locations(&self, places: &[Place]) -> Vec<lsp::Location> {
        places.iter().filter_map(|place| self.location(place)).collect()
    }

    pub(super) fn hover(&self, params: &lsp::HoverParams) -> Option<lsp::Hover> {
        let document = hover::document(self.workspace.trace()?, self.pointed(&params.text_document_position_params)?)?;
        let formats = self.capabilities.pointer("/textDocument/hover/contentFormat").and_then(|all| all.as_array());
        let content = if formats.is_some_and(|formats| formats.contains(&"markdown".into())) {
            lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: document.markdown() }
        } else {
            let value = anstream::adapter::strip_str(&document.terminal()).to_string();
            lsp::MarkupContent { kind: lsp::MarkupKind::PlainText, value }
        };
        Some(lsp::Hover { contents: lsp::Contents::MarkupContent(content), range: None })
    }

    pub(super) fn definition(&self, params: &lsp::DefinitionParams) -> Option<Vec<lsp::Location>> {
        Some(self.locations(&self.workspace.trace()?.definitions(self.pointed(&params.text_document_position_params)?)))
    }

    pub(super) fn references(&self, params: &lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
        Some(self.locations(&self.workspace.trace()?.references(self.pointed(&params.text_document_position_params)?)))
    }

    pub(super) fn completion(&self, params: &lsp::CompletionParams) -> Option<lsp::CompletionList> {
        let at = &params.text_document_position_params;
        let (cursor, text) = self.cursor(&at.text_document.uri, at.position)?;
        let item = |(rank, suggestion): (usize, Suggestion)| {
            let Suggestion { label, detail, replacement: (bytes, new), link } = suggestion;
            lsp::CompletionItem {
                label,
                detail,
                kind: Some(lsp::CompletionItemKind::Value),
                // The suggestions are already filtered and ranked. These two fields keep the editor from doing that
                // again.
                sort_text: Some(format!("{rank:04}")),
                filter_text: Some(text.text[bytes.start..cursor.offset].to_owned()),
                insert_text_mode: Some(lsp::InsertTextMode::AsIs),
                text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(text.edit(&bytes, &new))),
                additional_text_edits: link.map(|(bytes, new)| vec![text.edit(&bytes, &new)]),
                ..lsp::CompletionItem::default()
            }
        };
        let loaded = self.workspace.loaded()?;
        let suggestions = completion::at(&loaded.judge, loaded.kind_of(cursor.file), &cursor);
        let items: Vec<_> = suggestions.into_iter().enumerate().map(item).collect();
        Some(lsp::CompletionList { is_incomplete: !items.is_empty(), items, ..lsp::CompletionList::default() })
    }
}
