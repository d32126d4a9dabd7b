//! The language server, `sep-trace lsp`. It keeps a `Workspace` in step with the editor. This file has the message
//! loop.

mod actions;
mod diagnostics;
mod documents;
mod line_index;
mod requests;
mod transport;
mod uris;

use std::{
    io,
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use rustc_hash::FxHashMap;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    io::Disk,
    project::{Config, Inputs, watch::Watcher, workspace::Workspace},
};

enum ServerEvent {
    Received(transport::IncomingMessage),
    DiskChanged,
    ClientLeft,
}

struct LanguageServer {
    workspace: Workspace,
    /// The capabilities that the client declared in its `initialize` request.
    capabilities: Value,
    /// The project's folder, by the path that the editor uses for it, which may contain symbolic links.
    root: PathBuf,
    open_documents: FxHashMap<PathBuf, documents::OpenDocument>,
    published: diagnostics::PublishedDiagnostics,
    /// The quick fixes that wait for the editor to apply their edits, keyed by the id of the `applyEdit` request.
    pending_fixes: FxHashMap<RequestId, actions::PendingFix>,
    requests_sent: i32,
}

/// Runs the server on stdin and stdout. Returns whether the client sent `shutdown` before it left, as the protocol
/// requires.
pub(crate) fn serve(inputs: Inputs) -> bool {
    let (sender, events) = mpsc::channel();
    let from_client = sender.clone();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = transport::read(&mut input) {
            from_client.send(ServerEvent::Received(message)).ok()?;
        }
        from_client.send(ServerEvent::ClientLeft).ok()
    });
    // A failed write means that the client has gone.
    let session = || -> io::Result<bool> {
        let Some(initialize) = reject_requests_until(&events, ErrorCode::ServerNotInitialized, "initialize")? else {
            return Ok(false);
        };
        let mut server = LanguageServer::start(inputs, initialize, sender)?;
        Ok(server.run(&events)? && reject_requests_until(&events, ErrorCode::InvalidRequest, "").is_ok())
    };
    session().unwrap_or(false)
}

/// Answers each request with an error until one for `method` arrives, and returns that one. Returns `None` if the
/// session ends first. The protocol requires this before `initialize` and after `shutdown`.
fn reject_requests_until(events: &Receiver<ServerEvent>, code: ErrorCode, method: &str) -> io::Result<Option<Request>> {
    for event in events {
        match event {
            ServerEvent::Received(Ok(Message::Request(request))) if request.method == method => {
                return Ok(Some(request));
            }
            ServerEvent::Received(Ok(Message::Request(request))) => {
                send_error(request.id, code, "the server has not been initialized, or has been shut down")?
            }
            ServerEvent::Received(Ok(Message::Notification(notification))) if notification.method == "exit" => break,
            ServerEvent::Received(Err(error_response)) => transport::send_error_response(&error_response)?,
            ServerEvent::ClientLeft => break,
            _ => {}
        }
    }
    Ok(None)
}

impl LanguageServer {
    fn start(inputs: Inputs, Request { id, mut params, .. }: Request, events: Sender<ServerEvent>) -> io::Result<Self> {
        let root = documents::enter_project_root(&params, inputs.config_path());
        let capabilities = json!({
            "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "completionProvider": { "triggerCharacters": [" ", "#", "/"] },
            "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QuickFix] },
            "executeCommandProvider": { "commands": [actions::COMMAND] }
        });
        let server_info = json!({ "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") });
        transport::send(Response::new_ok(id, json!({ "capabilities": capabilities, "serverInfo": server_info })))?;

        let mut server = Self {
            workspace: Workspace::new(inputs.clone()),
            capabilities: params.get_mut("capabilities").map(Value::take).unwrap_or_default(),
            root,
            open_documents: FxHashMap::default(),
            published: diagnostics::PublishedDiagnostics::default(),
            pending_fixes: FxHashMap::default(),
            requests_sent: 0,
        };
        match Watcher::new() {
            Ok(watcher) => watch(watcher, inputs, events),
            Err(error) => show_message(lsp::MessageType::Warning, &error.to_string())?,
        }
        server.reload()?;
        Ok(server)
    }

    /// Handles messages until the session ends. Returns whether it ended with a `shutdown` request.
    fn run(&mut self, events: &Receiver<ServerEvent>) -> io::Result<bool> {
        loop {
            match self.next_event(events)? {
                ServerEvent::ClientLeft => return Ok(false),
                ServerEvent::DiskChanged => self.workspace.mark_stale(),
                ServerEvent::Received(Err(error_response)) => transport::send_error_response(&error_response)?,
                ServerEvent::Received(Ok(Message::Request(request))) if request.method == "shutdown" => {
                    return transport::send(Response::new_ok(request.id, ())).map(|()| true);
                }
                ServerEvent::Received(Ok(Message::Request(request))) => self.handle_request(request)?,
                ServerEvent::Received(Ok(Message::Notification(notification))) if notification.method == "exit" => {
                    return Ok(false);
                }
                ServerEvent::Received(Ok(Message::Notification(notification))) => {
                    self.handle_notification(notification)?
                }
                ServerEvent::Received(Ok(Message::Response(response))) => self.finish_pending_fix(response)?,
            }
        }
    }

    /// Waits for the next event. The project is reloaded only when no event is queued, so that a burst of keystrokes
    /// costs one reload.
    fn next_event(&mut self, events: &Receiver<ServerEvent>) -> io::Result<ServerEvent> {
        if let Ok(event) = events.try_recv() {
            return Ok(event);
        }
        self.reload_if_changed()?;
        Ok(events.recv().unwrap_or(ServerEvent::ClientLeft))
    }

    fn handle_notification(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let handled = match method.as_str() {
            "textDocument/didOpen" => serde_json::from_value(params).map(|params| self.opened(params)),
            "textDocument/didChange" => serde_json::from_value(params).map(|params| self.changed(params)),
            "textDocument/didClose" => serde_json::from_value(params).map(|params| self.closed(&params)),
            _ => Ok(()),
        };
        handled.or_else(|cause| {
            log(&format!("sep-trace ignored a {method} notification with invalid parameters: {cause}"))
        })
    }

    fn handle_request(&mut self, request: Request) -> io::Result<()> {
        self.reload_if_changed()?;
        match request.method.as_str() {
            "textDocument/hover" => respond(request, |params| self.hover(&params)),
            "textDocument/definition" => respond(request, |params| self.definition(&params)),
            "textDocument/references" => respond(request, |params| self.references(&params)),
            "textDocument/completion" => respond(request, |params| self.completion(&params)),
            "textDocument/codeAction" => respond(request, |params| self.code_actions(&params)),
            "workspace/executeCommand" => self.execute(request),
            method => send_error(
                request.id,
                ErrorCode::MethodNotFound,
                &format!("sep-trace does not support the method {method}"),
            ),
        }
    }

    /// Returns whether the client declared a capability, which is given as a JSON pointer such as
    /// `/workspace/applyEdit`.
    fn client_supports(&self, capability: &str) -> bool {
        self.capabilities.pointer(capability) == Some(&Value::Bool(true))
    }

    fn send_request<R: lsp::Request>(&mut self, params: R::Params) -> io::Result<RequestId> {
        self.requests_sent = self.requests_sent.wrapping_add(1);
        let id = RequestId::from(self.requests_sent);
        transport::send(Request::new(id.clone(), R::METHOD.into(), params)).map(|()| id)
    }
}

/// Sends `DiskChanged` whenever one of the project's input files changes. Call this before the first load, so that no
/// change is missed.
fn watch(mut watcher: Watcher, inputs: Inputs, events: Sender<ServerEvent>) {
    let follow =
        move |watcher: &mut Watcher| watcher.follow(inputs.config_path(), Config::read(&Disk, &inputs).ok().as_ref());
    follow(&mut watcher);
    thread::spawn(move || {
        while watcher.wait_for_change() {
            follow(&mut watcher);
            if events.send(ServerEvent::DiskChanged).is_err() {
                break;
            }
        }
    });
}

fn respond<P: DeserializeOwned, R: Serialize>(request: Request, answer: impl FnOnce(P) -> R) -> io::Result<()> {
    match serde_json::from_value(request.params) {
        Ok(params) => transport::send(Response::new_ok(request.id, answer(params))),
        Err(cause) => send_error(request.id, ErrorCode::InvalidParams, &cause.to_string()),
    }
}

fn send_error(id: RequestId, code: ErrorCode, message: &str) -> io::Result<()> {
    transport::send(Response::new_err(id, code as i32, message.to_owned()))
}

fn notify<N: lsp::Notification>(params: N::Params) -> io::Result<()> {
    transport::send(Notification::new(N::METHOD.into(), params))
}

fn show_message(kind: lsp::MessageType, message: &str) -> io::Result<()> {
    notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams { kind, message: without_links(message) })
}

fn log(message: &str) -> io::Result<()> {
    notify::<lsp::LogMessageNotification>(lsp::LogMessageParams {
        kind: lsp::MessageType::Warning,
        message: without_links(message),
    })
}

/// Makes a message safe to show. VS Code would turn `[text](command:…)` in it into a link that runs a command.
fn without_links(message: &str) -> String {
    crate::report::escape::line(message).replace("](", "] (")
}
