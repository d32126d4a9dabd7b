//! The language server, `sep-trace lsp`. It keeps a `Workspace` for each project in step with the editor. This file has
//! the message loop.

mod actions;
mod client;
mod completions;
mod diagnostics;
mod documents;
mod folders;
mod line_index;
mod requests;
mod transport;
mod uris;

use std::{
    io,
    path::PathBuf,
    rc::Rc,
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use client::{LspClient, log, send_error};
use folders::ProjectServer;
use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::project::Inputs;

enum ServerEvent {
    Received(transport::IncomingMessage),
    /// An input file of the project in this folder has changed.
    DiskChanged(PathBuf),
    ClientLeft,
}

struct LanguageServer {
    inputs: Inputs,
    client: Rc<LspClient>,
    events: Sender<ServerEvent>,
    /// The editor's workspace folders, whether or not they hold a project.
    folders: Vec<PathBuf>,
    /// The directory that the server started in, which is the project if no workspace folder is one.
    start_folder: PathBuf,
    projects: Vec<ProjectServer>,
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
    fn start(inputs: Inputs, Request { id, params, .. }: Request, events: Sender<ServerEvent>) -> io::Result<Self> {
        let client = Rc::new(LspClient::new(&params));
        let code_actions = if client.takes_code_action_literals() {
            json!({ "codeActionKinds": [lsp::CodeActionKind::QuickFix] })
        } else {
            json!(true)
        };
        let capabilities = json!({
            "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "completionProvider": { "triggerCharacters": [" ", "#", "/"] },
            "codeActionProvider": code_actions,
            "executeCommandProvider": { "commands": [actions::COMMAND] },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } }
        });
        let server_info = json!({ "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") });
        transport::send(Response::new_ok(id, json!({ "capabilities": capabilities, "serverInfo": server_info })))?;

        let mut folders = folders::paths_in(&params["workspaceFolders"]);
        if folders.is_empty() {
            folders.extend(params["rootUri"].as_str().and_then(|uri| uris::path_of(&uri.into())));
        }
        let start_folder = std::env::current_dir().unwrap_or_default();
        let mut server = Self { inputs, client, events, folders, start_folder, projects: Vec::new() };
        server.update_projects()?;
        Ok(server)
    }

    /// Handles messages until the session ends. Returns whether it ended with a `shutdown` request.
    fn run(&mut self, events: &Receiver<ServerEvent>) -> io::Result<bool> {
        loop {
            match self.next_event(events)? {
                ServerEvent::ClientLeft => return Ok(false),
                ServerEvent::DiskChanged(root) => {
                    for project in self.projects.iter_mut().filter(|project| project.root == root) {
                        project.workspace.mark_stale();
                    }
                }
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
                ServerEvent::Received(Ok(Message::Response(response))) => {
                    self.in_each_project(|project| project.finish_pending_fix(&response))?
                }
            }
        }
    }

    /// Waits for the next event. A project is reloaded only when no event is queued, so that a burst of keystrokes
    /// costs one reload.
    fn next_event(&mut self, events: &Receiver<ServerEvent>) -> io::Result<ServerEvent> {
        if let Ok(event) = events.try_recv() {
            return Ok(event);
        }
        self.in_each_project(ProjectServer::reload_if_changed)?;
        Ok(events.recv().unwrap_or(ServerEvent::ClientLeft))
    }

    fn handle_notification(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let handled = match method.as_str() {
            "textDocument/didOpen" => self.tell_projects(params, ProjectServer::opened),
            "textDocument/didChange" => self.tell_projects(params, ProjectServer::changed),
            "textDocument/didClose" => self.tell_projects(params, ProjectServer::closed),
            "workspace/didChangeWorkspaceFolders" => return self.change_folders(&params["event"]),
            _ => Ok(()),
        };
        handled.or_else(|cause| {
            log(&format!("sep-trace ignored a {method} notification with invalid parameters: {cause}"))
        })
    }

    /// Passes a notification about a document to every project, because a project's inputs may be in any folder.
    fn tell_projects<P: DeserializeOwned>(
        &mut self,
        params: Value,
        handle: fn(&mut ProjectServer, &P),
    ) -> serde_json::Result<()> {
        let params = serde_json::from_value(params)?;
        for project in &mut self.projects {
            project.run(|project| handle(project, &params));
        }
        Ok(())
    }

    fn in_each_project(&mut self, mut job: impl FnMut(&mut ProjectServer) -> io::Result<()>) -> io::Result<()> {
        self.projects.iter_mut().filter_map(|project| project.run(&mut job)).collect()
    }

    fn handle_request(&mut self, request: Request) -> io::Result<()> {
        self.in_each_project(ProjectServer::reload_if_changed)?;
        match request.method.as_str() {
            "textDocument/hover" => self.respond(request, ProjectServer::hover, first),
            "textDocument/definition" => self.respond(request, ProjectServer::definition, joined),
            "textDocument/references" => self.respond(request, ProjectServer::references, joined),
            "textDocument/completion" => self.respond(request, ProjectServer::completion, first),
            "textDocument/codeAction" => self.respond(request, ProjectServer::code_actions, joined),
            "workspace/executeCommand" => self.execute(request),
            method => send_error(
                request.id,
                ErrorCode::MethodNotFound,
                &format!("sep-trace does not support the method {method}"),
            ),
        }
    }

    /// Asks every project about a document, and sends the `combine`d answers. Several projects have an answer if they
    /// share a spec.
    fn respond<P: DeserializeOwned, R: Serialize>(
        &mut self,
        request: Request,
        answer: fn(&ProjectServer, &P) -> Option<R>,
        combine: fn(Vec<R>) -> Option<R>,
    ) -> io::Result<()> {
        let params = match serde_json::from_value(request.params) {
            Ok(params) => params,
            Err(cause) => return send_error(request.id, ErrorCode::InvalidParams, &cause.to_string()),
        };
        let answers = self.projects.iter_mut().filter_map(|project| project.run(|project| answer(project, &params))?);
        transport::send(Response::new_ok(request.id, combine(answers.collect())))
    }
}

fn first<R>(answers: Vec<R>) -> Option<R> {
    answers.into_iter().next()
}

fn joined<R>(answers: Vec<Vec<R>>) -> Option<Vec<R>> {
    if answers.is_empty() { None } else { Some(answers.into_iter().flatten().collect()) }
}
