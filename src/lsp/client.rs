//! The editor at the other end of the connection: what it supports, and the messages that the server sends to it.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Notification, Request, RequestId, Response};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::transport;

type DiagnosticsByProject = BTreeMap<PathBuf, Vec<lsp::Diagnostic>>;

/// The state that all projects share about the editor.
pub(super) struct LspClient {
    /// The capabilities that the client declared in its `initialize` request.
    pub(super) capabilities: Value,
    pub(super) is_neovim: bool,
    requests_sent: Cell<i32>,
    /// The diagnostics that the editor shows, by the URI of their file.
    diagnostics: RefCell<FxHashMap<String, DiagnosticsByProject>>,
}

impl LspClient {
    pub(super) fn new(initialize: &Value) -> Self {
        Self {
            capabilities: initialize["capabilities"].clone(),
            is_neovim: initialize["clientInfo"]["name"] == "Neovim",
            requests_sent: Cell::default(),
            diagnostics: RefCell::default(),
        }
    }

    /// Returns whether the client declared a capability, which is given as a JSON pointer such as
    /// `/workspace/applyEdit`.
    pub(super) fn supports(&self, capability: &str) -> bool {
        self.capabilities.pointer(capability) == Some(&Value::Bool(true))
    }

    /// Whether a code action may be a `CodeAction`. Otherwise it must be a bare `Command`.
    pub(super) fn takes_code_action_literals(&self) -> bool {
        self.capabilities["textDocument"]["codeAction"]["codeActionLiteralSupport"].is_object()
    }

    pub(super) fn send_request<R: lsp::Request>(&self, params: R::Params) -> io::Result<RequestId> {
        self.requests_sent.set(self.requests_sent.get().wrapping_add(1));
        let id = RequestId::from(self.requests_sent.get());
        transport::send(Request::new(id.clone(), R::METHOD.into(), params)).map(|()| id)
    }

    /// Replaces one project's diagnostics of a file. Those of the other projects are sent again with them, because the
    /// editor keeps only the latest list for each file.
    pub(super) fn publish(
        &self,
        project: &Path,
        uri: lsp::Uri,
        version: Option<i32>,
        own: Vec<lsp::Diagnostic>,
    ) -> io::Result<()> {
        let mut files = self.diagnostics.borrow_mut();
        let by_project = files.entry(uri.0.clone()).or_default();
        by_project.insert(project.to_owned(), own);
        let diagnostics = by_project.values().flatten().cloned().collect();
        notify::<lsp::PublishDiagnosticsNotification>(lsp::PublishDiagnosticsParams { uri, version, diagnostics })
    }
}

pub(super) fn send_error(id: RequestId, code: ErrorCode, message: &str) -> io::Result<()> {
    transport::send(Response::new_err(id, code as i32, message.to_owned()))
}

fn notify<N: lsp::Notification>(params: N::Params) -> io::Result<()> {
    transport::send(Notification::new(N::METHOD.into(), params))
}

pub(super) fn show_message(kind: lsp::MessageType, message: &str) -> io::Result<()> {
    notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams { kind, message: without_links(message) })
}

pub(super) fn log(message: &str) -> io::Result<()> {
    notify::<lsp::LogMessageNotification>(lsp::LogMessageParams {
        kind: lsp::MessageType::Warning,
        message: without_links(message),
    })
}

/// Makes a message safe to show. VS Code would turn `[text](command:…)` in it into a link that runs a command.
fn without_links(message: &str) -> String {
    crate::report::escape::line(message).replace("](", "] (")
}
