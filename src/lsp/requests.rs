//! Answers the editor's requests about the position of the cursor: hover, definition and references.

use gen_lsp_types as lsp;

use super::ProjectServer;
use crate::{report::hover, source::Place, trace::pointing::Pointed};

impl ProjectServer {
    /// Returns the row, citation, check or sentence at a position.
    fn pointed(&self, at: &lsp::TextDocumentPositionParams) -> Option<Pointed<'_>> {
        self.workspace.trace()?.pointed_at(&self.cursor(&at.text_document.uri, at.position)?.0)
    }

    fn locations(&self, places: &[Place]) -> Vec<lsp::Location> {
        places.iter().filter_map(|place| self.location(place)).collect()
    }

    pub(super) fn hover(&self, params: &lsp::HoverParams) -> Option<lsp::Hover> {
        let document = hover::document(self.workspace.trace()?, self.pointed(&params.text_document_position_params)?)?;
        let formats =
            self.client.capabilities.pointer("/textDocument/hover/contentFormat").and_then(|all| all.as_array());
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
}
