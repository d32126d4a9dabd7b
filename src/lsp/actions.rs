//! Quick fixes. Each is planned only when it is chosen, on the files as they are by then.
//!
//! An open file changes in its buffer. Any other is saved at once, and so is the lock, which nobody has in sight.

use std::{collections::HashMap, io};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Request, RequestId, Response};
use serde_json::{Value, json};

use super::{Server, refuse, show, text::Text, transport};
use crate::{
    edit::{offers::Offer, repair},
    io::{
        paths,
        write::{self, Edit},
    },
};

pub(super) const COMMAND: &str = "sep-trace.fix";

/// What is left to do once the buffers have changed.
pub(super) struct Waiting {
    request: RequestId,
    to_save: Vec<Edit>,
    /// The file of a row that was drafted, which its author will want to see.
    drafted: Option<String>,
}

impl Server {
    pub(super) fn code_actions(&self, params: &lsp::CodeActionParams) -> Option<Vec<lsp::CodeAction>> {
        let kind = lsp::CodeActionKind::QuickFix;
        params.context.only.as_ref().is_none_or(|only| only.contains(&kind)).then_some(())?;
        let (cursor, _) = self.cursor(&params.text_document.uri, params.range.start)?;
        let action = |Offer { title, request, is_safe }| lsp::CodeAction {
            command: Some(lsp::Command {
                title: String::clone(&title),
                tooltip: None,
                command: COMMAND.to_owned(),
                arguments: Some(vec![json!(request)]),
            }),
            title,
            kind: Some(kind.clone()),
            // Editors apply a preferred one unread.
            is_preferred: Some(is_safe),
            ..lsp::CodeAction::default()
        };
        Some(self.workspace.offers(&cursor).into_iter().map(action).collect())
    }

    pub(super) fn execute(&mut self, Request { id, params, .. }: Request) -> io::Result<()> {
        let request = serde_json::from_value::<repair::Request>(params["arguments"][0].clone());
        let Some(request) = request.ok().filter(|_| params["command"] == COMMAND) else {
            return refuse(id, ErrorCode::InvalidParams, "the command is none that a quick fix gave");
        };
        self.reload()?;
        let plan = match self.workspace.plan(&request) {
            Ok(plan) => plan,
            Err(error) => return fail(id, &error.to_string()),
        };
        let (mut in_buffers, mut to_save) = (Vec::new(), Vec::new());
        for edit in plan.edits {
            let name = paths::display(&edit.path);
            match self.open_as(&name).filter(|_| self.workspace.reads_buffer_of(&name)) {
                Some((open, text)) => {
                    let edits = Text::new(text).edits_to(edit.after.as_deref().unwrap_or_default());
                    in_buffers.push((open.uri.clone(), open.version, edits));
                }
                None => to_save.push(edit),
            }
        }
        let waiting = Waiting { request: id, to_save, drafted: plan.adopted.map(|adopted| adopted.file) };
        if in_buffers.is_empty() {
            return self.save(waiting);
        } else if !self.can("/workspace/applyEdit") {
            return fail(waiting.request, "this editor takes no edits from a server; run `sep-trace review`");
        }
        let params = lsp::ApplyWorkspaceEditParams { label: None, edit: self.as_one(in_buffers), metadata: None };
        let asked = self.ask::<lsp::ApplyWorkspaceEditRequest>(params)?;
        self.waiting.insert(asked, waiting);
        Ok(())
    }

    /// With the versions, the editor refuses it if a buffer has changed since.
    fn as_one(&self, all: Vec<(lsp::Uri, i32, Vec<lsp::TextEdit>)>) -> lsp::WorkspaceEdit {
        let versioned = |(uri, version, edits): (lsp::Uri, i32, Vec<lsp::TextEdit>)| {
            lsp::DocumentChange::TextDocumentEdit(lsp::TextDocumentEdit {
                text_document: lsp::OptionalVersionedTextDocumentIdentifier {
                    version: Some(version),
                    text_document_identifier: lsp::TextDocumentIdentifier { uri },
                },
                edits: edits.into_iter().map(lsp::Edit::TextEdit).collect(),
            })
        };
        if self.can("/workspace/workspaceEdit/documentChanges") {
            lsp::WorkspaceEdit {
                document_changes: Some(all.into_iter().map(versioned).collect()),
                ..Default::default()
            }
        } else {
            let changes: HashMap<_, _> = all.into_iter().map(|(uri, _, edits)| (uri, edits)).collect();
            lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() }
        }
    }

    /// The editor's answer to an edit. Nothing is saved unless it made it.
    pub(super) fn finish(&mut self, Response { id, response_result }: Response) -> io::Result<()> {
        match self.waiting.remove(&id) {
            Some(waiting) if response_result.is_ok_and(|result| result["applied"] == true) => self.save(waiting),
            Some(waiting) => fail(waiting.request, "the editor did not make the edit"),
            None => Ok(()),
        }
    }

    fn save(&mut self, Waiting { request, to_save, drafted }: Waiting) -> io::Result<()> {
        let saved = write::apply(&to_save);
        self.reload()?;
        if let Err(error) = saved {
            return fail(request, &error.to_string());
        }
        if let Some((file, _)) =
            drafted.and_then(|file| self.document(&file)).filter(|_| self.can("/window/showDocument/support"))
        {
            let params = lsp::ShowDocumentParams { uri: file, external: None, take_focus: Some(true), selection: None };
            self.ask::<lsp::ShowDocumentRequest>(params)?;
        }
        transport::send(Response::new_ok(request, Value::Null))
    }
}

/// Not every editor shows why a command failed.
fn fail(request: RequestId, why: &str) -> io::Result<()> {
    show(lsp::MessageType::Error, &format!("Not saved: {}", why.trim_end()))?;
    transport::send(Response::new_ok(request, Value::Null))
}
