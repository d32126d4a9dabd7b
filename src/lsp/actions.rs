//! Offers and applies quick fixes. The edits of a fix are computed only when the user chooses it, from the files as
//! they are then.
//!
//! A file that is open in the editor is changed in its buffer. Other files are saved to disk at once, and so is the
//! lock.

use std::{collections::HashMap, io};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Request, RequestId, Response};
use serde_json::{Value, json};

use super::{
    LanguageServer, ProjectServer,
    client::{send_error, show_message},
    line_index::LineIndex,
    transport,
};
use crate::{
    edit::{offers::Offer, repair},
    io::{
        paths,
        write::{self, Edit},
    },
};

pub(super) const COMMAND: &str = "sep-trace.fix";

/// The part of a quick fix that remains to be done once the editor has changed its buffers.
pub(super) struct PendingFix {
    request: RequestId,
    to_save: Vec<Edit>,
    /// The requirement file that got a new row. The editor is asked to open it.
    file_to_show: Option<String>,
}

impl LanguageServer {
    /// Runs the command of a quick fix that the user has chosen. Its arguments are the fix and the project's folder.
    pub(super) fn execute(&mut self, Request { id, params, .. }: Request) -> io::Result<()> {
        let (request, root) = match serde_json::from_value::<(repair::FixRequest, String)>(params["arguments"].clone())
        {
            Ok(arguments) if params["command"] == COMMAND => arguments,
            _ => {
                return send_error(
                    id,
                    ErrorCode::InvalidParams,
                    "sep-trace runs only the commands of its own quick fixes",
                );
            }
        };
        let project = self.projects.iter_mut().find(|project| project.root.to_string_lossy() == root);
        let outcome = project.and_then(|project| project.run(|project| project.fix(id.clone(), &request)));
        outcome.unwrap_or_else(|| report_failure(id, "its project's folder is no longer open"))
    }
}

impl ProjectServer {
    pub(super) fn code_actions(&self, params: &lsp::CodeActionParams) -> Option<Vec<Value>> {
        let kind = lsp::CodeActionKind::QuickFix;
        // In the protocol, a request for the empty kind of code action asks for all kinds.
        let is_wanted = |only: &lsp::CodeActionKind| *only == kind || json!(only) == "";
        if params.context.only.as_ref().is_some_and(|only| !only.iter().any(is_wanted)) {
            return None;
        }
        let (start, _) = self.cursor(&params.text_document.uri, params.range.start)?;
        let (end, _) = self.cursor(&params.text_document.uri, params.range.end)?;
        let action = |Offer { title, request, is_safe }| {
            let arguments = json!([request, self.root.to_string_lossy()]);
            let command = json!({ "title": title, "command": COMMAND, "arguments": arguments });
            if !self.client.takes_code_action_literals() {
                return command;
            }
            // An editor may apply a preferred fix without showing it, so only a safe fix is preferred.
            json!({ "title": title, "kind": kind, "isPreferred": is_safe, "command": command })
        };
        Some(self.workspace.offers(&start, &end).into_iter().map(action).collect())
    }

    fn fix(&mut self, id: RequestId, request: &repair::FixRequest) -> io::Result<()> {
        self.reload()?;
        let plan = match self.workspace.plan(request) {
            Ok(plan) => plan,
            Err(error) => return report_failure(id, &error.to_string()),
        };
        let (mut in_buffers, mut to_save) = (Vec::new(), Vec::new());
        for edit in plan.edits {
            let name = paths::display(&edit.path);
            match self.open_document(&name) {
                Some((open, text)) if self.workspace.reads_buffer_of(&name) => {
                    let edits = LineIndex::new(text).edits_to(edit.after.as_deref().unwrap_or_default());
                    in_buffers.push((open.uri.clone(), open.version, edits));
                }
                _ => to_save.push(edit),
            }
        }
        let pending = PendingFix { request: id, to_save, file_to_show: plan.added.first().map(|row| row.file.clone()) };
        if in_buffers.is_empty() {
            return self.save(pending);
        } else if !self.client.supports("/workspace/applyEdit") {
            return report_failure(
                pending.request,
                "this editor does not accept edits from a language server; run `sep-trace review` in a terminal instead",
            );
        }
        let params =
            lsp::ApplyWorkspaceEditParams { label: None, edit: self.workspace_edit(in_buffers), metadata: None };
        let request_id = self.client.send_request::<lsp::ApplyWorkspaceEditRequest>(params)?;
        self.pending_fixes.insert(request_id, pending);
        Ok(())
    }

    /// Combines the edits of several buffers. If the client supports it, each carries its buffer's version, so that the
    /// editor rejects the edit if the user has typed since.
    fn workspace_edit(&self, edits_by_file: Vec<(lsp::Uri, i32, Vec<lsp::TextEdit>)>) -> lsp::WorkspaceEdit {
        let versioned = |(uri, version, edits): (lsp::Uri, i32, Vec<lsp::TextEdit>)| {
            lsp::DocumentChange::TextDocumentEdit(lsp::TextDocumentEdit {
                text_document: lsp::OptionalVersionedTextDocumentIdentifier {
                    version: Some(version),
                    text_document_identifier: lsp::TextDocumentIdentifier { uri },
                },
                edits: edits.into_iter().map(lsp::Edit::TextEdit).collect(),
            })
        };
        if self.client.supports("/workspace/workspaceEdit/documentChanges") {
            lsp::WorkspaceEdit {
                document_changes: Some(edits_by_file.into_iter().map(versioned).collect()),
                ..Default::default()
            }
        } else {
            let changes: HashMap<_, _> = edits_by_file.into_iter().map(|(uri, _, edits)| (uri, edits)).collect();
            lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() }
        }
    }

    /// Handles the editor's response to an `applyEdit` request. The rest of the fix is saved only if the editor applied
    /// the edit.
    pub(super) fn finish_pending_fix(&mut self, Response { id, response_result }: &Response) -> io::Result<()> {
        match self.pending_fixes.remove(id) {
            Some(pending) if response_result.as_ref().is_ok_and(|result| result["applied"] == true) => {
                self.save(pending)
            }
            Some(pending) => report_failure(pending.request, "the editor did not make the edit"),
            None => Ok(()),
        }
    }

    fn save(&mut self, PendingFix { request, to_save, file_to_show }: PendingFix) -> io::Result<()> {
        let saved = write::apply(&to_save);
        self.reload()?;
        if let Err(error) = saved {
            return report_failure(request, &error.to_string());
        }
        if self.client.supports("/window/showDocument/support")
            && let Some(file) = file_to_show
            && let Some((uri, _)) = self.uri_and_text(&file)
        {
            let params = lsp::ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
            self.client.send_request::<lsp::ShowDocumentRequest>(params)?;
        }
        transport::send(Response::new_ok(request, Value::Null))
    }
}

/// Tells the user why a quick fix failed. It sends a message, because some editors do not show an error response.
fn report_failure(request: RequestId, reason: &str) -> io::Result<()> {
    show_message(lsp::MessageType::Error, &format!("The fix was not saved: {}", reason.trim_end()))?;
    transport::send(Response::new_ok(request, Value::Null))
}
