//! Turns suggestions into the editor's completion items.

use gen_lsp_types as lsp;

use super::{ProjectServer, line_index::LineIndex};
use crate::edit::completion::{self, Suggestion};

impl ProjectServer {
    pub(super) fn completion(&self, params: &lsp::CompletionParams) -> Option<lsp::CompletionList> {
        let at = &params.text_document_position_params;
        let (cursor, text) = self.cursor(&at.text_document.uri, at.position)?;
        let loaded = self.workspace.loaded()?;
        let suggestions = completion::at(&loaded.judge, Some(loaded.kind_of(cursor.file)?), &cursor);
        let item = |(rank, suggestion)| self.completion_item(&text, cursor.offset, rank, suggestion);
        let items: Vec<_> = suggestions.into_iter().enumerate().map(item).collect();
        Some(lsp::CompletionList { is_incomplete: !items.is_empty(), items, ..lsp::CompletionList::default() })
    }

    fn completion_item(
        &self,
        text: &LineIndex,
        cursor: usize,
        rank: usize,
        suggestion: Suggestion,
    ) -> lsp::CompletionItem {
        let Suggestion { label, detail, replacement: (mut bytes, mut new), link } = suggestion;
        let mut other_edits: Vec<_> = link.iter().map(|(bytes, new)| text.edit(bytes, new)).collect();
        let takes_snippets = self.client.supports("/textDocument/completion/completionItem/snippetSupport");
        // Neovim never replaces text after the cursor, such as a closing quotation mark, so other edits delete the old
        // value. Their positions are right only if the main edit removes nothing, because Neovim removes that first.
        if self.client.is_neovim && takes_snippets && bytes.end > cursor {
            let old_parts = [bytes.start..cursor, cursor..bytes.end];
            other_edits.extend(old_parts.iter().filter(|part| !part.is_empty()).map(|part| text.edit(part, "")));
            bytes = cursor..cursor;
        }
        // Neovim cuts a plain edit at its first space (0.11) or line break (0.12), and inserts a snippet whole.
        let is_snippet = takes_snippets && (new.contains(char::is_whitespace) || !other_edits.is_empty());
        if is_snippet {
            new = as_snippet(&new, text.indentation_at(cursor));
        }
        lsp::CompletionItem {
            label,
            detail,
            kind: Some(lsp::CompletionItemKind::Value),
            // The suggestions are already filtered and ranked. These two fields keep the editor from doing that again.
            sort_text: Some(format!("{rank:04}")),
            filter_text: Some(text.text[bytes.start..cursor].to_owned()),
            insert_text_format: Some(if is_snippet {
                lsp::InsertTextFormat::Snippet
            } else {
                lsp::InsertTextFormat::PlainText
            }),
            insert_text_mode: Some(if is_snippet {
                lsp::InsertTextMode::AdjustIndentation
            } else {
                lsp::InsertTextMode::AsIs
            }),
            text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(text.edit(&bytes, &new))),
            additional_text_edits: Some(other_edits),
            ..lsp::CompletionItem::default()
        }
    }
}

/// Writes text as a snippet that inserts exactly that text. The editor supplies the line ends, and gives each further
/// line the `indentation` of the first.
fn as_snippet(text: &str, indentation: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('$', r"\$").replace('}', r"\}");
    escaped.replace("\r\n", "\n").replace(&format!("\n{indentation}"), "\n")
}
