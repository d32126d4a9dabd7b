//! `sep-trace lsp`: a `Workspace` for an editor. This file takes the messages in turn.

mod actions;
mod diagnostics;
mod documents;
mod requests;
mod text;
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

enum Event {
    Received(transport::Received),
    DiskChanged,
    ClientLeft,
}

struct Server {
    workspace: Workspace,
    /// What the client can do, as it said in `initialize`.
    capabilities: Value,
    /// The working directory, as the editor spells it.
    root: PathBuf,
    open: FxHashMap<PathBuf, documents::Open>,
    published: diagnostics::Published,
    /// The decisions whose edits the editor has yet to make.
    waiting: FxHashMap<RequestId, actions::Waiting>,
    requests_sent: i32,
}

/// Answers on stdin and stdout. True when the client ended it as the protocol asks.
pub(crate) fn serve(inputs: Inputs) -> bool {
    let (sender, events) = mpsc::channel();
    let from_client = sender.clone();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        let messages = std::iter::from_fn(|| transport::read(&mut input)).map(Event::Received);
        messages.chain([Event::ClientLeft]).try_for_each(|event| from_client.send(event).ok())
    });
    // A failed write means that the client has gone.
    let session = || -> io::Result<bool> {
        let Some(initialize) = refuse_until(&events, ErrorCode::ServerNotInitialized, "initialize")? else {
            return Ok(false);
        };
        let mut server = Server::start(inputs, initialize, sender)?;
        Ok(server.run(&events)? && refuse_until(&events, ErrorCode::InvalidRequest, "").is_ok())
    };
    session().unwrap_or(false)
}

/// Before `initialize` and after `shutdown`. None when the session ends first.
fn refuse_until(events: &Receiver<Event>, code: ErrorCode, method: &str) -> io::Result<Option<Request>> {
    for event in events {
        match event {
            Event::Received(Ok(Message::Request(request))) if request.method == method => return Ok(Some(request)),
            Event::Received(Ok(Message::Request(request))) => refuse(request.id, code, "the server is not running")?,
            Event::Received(Ok(Message::Notification(notice))) if notice.method == "exit" => break,
            Event::Received(Err(refusal)) => transport::send_refusal(&refusal)?,
            Event::ClientLeft => break,
            _ => {}
        }
    }
    Ok(None)
}

impl Server {
    fn start(inputs: Inputs, Request { id, mut params, .. }: Request, events: Sender<Event>) -> io::Result<Self> {
        let root = documents::enter_root(&params, inputs.config_path());
        let capabilities = json!({
            "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "completionProvider": { "triggerCharacters": [" ", "#", "/"] },
            "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QuickFix] },
            "executeCommandProvider": { "commands": [actions::COMMAND] }
        });
        let about = json!({ "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") });
        transport::send(Response::new_ok(id, json!({ "capabilities": capabilities, "serverInfo": about })))?;

        let mut server = Self {
            workspace: Workspace::new(inputs.clone()),
            capabilities: params.get_mut("capabilities").map(Value::take).unwrap_or_default(),
            root,
            open: FxHashMap::default(),
            published: diagnostics::Published::default(),
            waiting: FxHashMap::default(),
            requests_sent: 0,
        };
        match Watcher::new() {
            Ok(watcher) => watch(watcher, inputs, events),
            Err(error) => show(lsp::MessageType::Warning, &error.to_string())?,
        }
        server.reload()?;
        Ok(server)
    }

    /// True after `shutdown`.
    fn run(&mut self, events: &Receiver<Event>) -> io::Result<bool> {
        loop {
            match self.next(events)? {
                Event::ClientLeft => return Ok(false),
                Event::DiskChanged => self.workspace.forget_disk(),
                Event::Received(Err(refusal)) => transport::send_refusal(&refusal)?,
                Event::Received(Ok(Message::Request(request))) if request.method == "shutdown" => {
                    return transport::send(Response::new_ok(request.id, ())).map(|()| true);
                }
                Event::Received(Ok(Message::Request(request))) => self.answer(request)?,
                Event::Received(Ok(Message::Notification(notice))) if notice.method == "exit" => return Ok(false),
                Event::Received(Ok(Message::Notification(notice))) => self.note(notice)?,
                Event::Received(Ok(Message::Response(response))) => self.finish(response)?,
            }
        }
    }

    /// Work is done only when no message waits, so that a burst of changes costs as much as one.
    fn next(&mut self, events: &Receiver<Event>) -> io::Result<Event> {
        if let Ok(event) = events.try_recv() {
            return Ok(event);
        }
        self.catch_up()?;
        Ok(events.recv().unwrap_or(Event::ClientLeft))
    }

    fn note(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let noted = match method.as_str() {
            "textDocument/didOpen" => serde_json::from_value(params).map(|params| self.opened(params)),
            "textDocument/didChange" => serde_json::from_value(params).map(|params| self.changed(params)),
            "textDocument/didClose" => serde_json::from_value(params).map(|params| self.closed(&params)),
            _ => Ok(()),
        };
        noted.or_else(|cause| log(&format!("{method} was not understood: {cause}")))
    }

    fn answer(&mut self, request: Request) -> io::Result<()> {
        self.catch_up()?;
        match request.method.as_str() {
            "textDocument/hover" => respond(request, |params| self.hover(&params)),
            "textDocument/definition" => respond(request, |params| self.definition(&params)),
            "textDocument/references" => respond(request, |params| self.references(&params)),
            "textDocument/completion" => respond(request, |params| self.completion(&params)),
            "textDocument/codeAction" => respond(request, |params| self.code_actions(&params)),
            "workspace/executeCommand" => self.execute(request),
            method => refuse(request.id, ErrorCode::MethodNotFound, &format!("there is no method {method}")),
        }
    }

    fn can(&self, capability: &str) -> bool {
        self.capabilities.pointer(capability) == Some(&Value::Bool(true))
    }

    fn ask<R: lsp::Request>(&mut self, params: R::Params) -> io::Result<RequestId> {
        self.requests_sent = self.requests_sent.wrapping_add(1);
        let id = RequestId::from(self.requests_sent);
        transport::send(Request::new(id.clone(), R::METHOD.into(), params)).map(|()| id)
    }
}

/// Watching starts before reading, so that no change falls between the two.
fn watch(mut watcher: Watcher, inputs: Inputs, events: Sender<Event>) {
    let follow =
        move |watcher: &mut Watcher| watcher.follow(inputs.config_path(), Config::read(&Disk, &inputs).ok().as_ref());
    follow(&mut watcher);
    thread::spawn(move || {
        while watcher.wait_for_change() {
            follow(&mut watcher);
            if events.send(Event::DiskChanged).is_err() {
                break;
            }
        }
    });
}

fn respond<P: DeserializeOwned, R: Serialize>(request: Request, answer: impl FnOnce(P) -> R) -> io::Result<()> {
    match serde_json::from_value(request.params) {
        Ok(params) => transport::send(Response::new_ok(request.id, answer(params))),
        Err(cause) => refuse(request.id, ErrorCode::InvalidParams, &cause.to_string()),
    }
}

fn refuse(id: RequestId, code: ErrorCode, message: &str) -> io::Result<()> {
    transport::send(Response::new_err(id, code as i32, message.to_owned()))
}

fn notify<N: lsp::Notification>(params: N::Params) -> io::Result<()> {
    transport::send(Notification::new(N::METHOD.into(), params))
}

fn show(kind: lsp::MessageType, message: &str) -> io::Result<()> {
    notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams { kind, message: inert(message) })
}

fn log(message: &str) -> io::Result<()> {
    notify::<lsp::LogMessageNotification>(lsp::LogMessageParams {
        kind: lsp::MessageType::Warning,
        message: inert(message),
    })
}

/// VS Code makes a link of `[text](command:…)` in a message.
fn inert(message: &str) -> String {
    crate::report::escape::line(message).replace("](", "] (")
}
