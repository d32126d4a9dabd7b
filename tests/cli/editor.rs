//! An editor for `sep-trace lsp` to talk to.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Stdio},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use serde_json::{Value, json};

use crate::support::{BINARY, Project};

/// Only a server that hangs takes so long.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Editor<'a> {
    project: &'a Project,
    pub(crate) server: Child,
    received: Receiver<Value>,
    /// It numbers both requests and versions.
    count: i64,
    pub(crate) buffers: BTreeMap<String, String>,
    pub(crate) diagnostics: BTreeMap<String, Vec<Value>>,
    /// The messages and documents that it was asked to show.
    pub(crate) shown: Vec<String>,
    pub(crate) takes_edits: bool,
}

impl<'a> Editor<'a> {
    /// The server starts elsewhere, and learns the folder from `initialize`.
    pub(crate) fn start(project: &'a Project) -> Self {
        Self::start_with(project, &[""], |_| ())
    }

    /// Starts with these workspace folders, and with the capabilities that `adjust` leaves.
    pub(crate) fn start_with(project: &'a Project, folders: &[&str], adjust: fn(&mut Value)) -> Self {
        let mut command = project.command(BINARY);
        let pipes = command.arg("lsp").current_dir(project.path("..")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let (mut server, (sender, received)) = (pipes.spawn().unwrap(), mpsc::channel());
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || std::iter::from_fn(|| read(&mut output)).try_for_each(|each| sender.send(each)));
        let (buffers, diagnostics, shown) = Default::default();
        let mut editor = Self { project, server, received, count: 0, buffers, diagnostics, shown, takes_edits: true };
        let mut capabilities = json!({
            "workspace": { "applyEdit": true, "workspaceEdit": { "documentChanges": true } },
            "textDocument": {
                "hover": { "contentFormat": ["markdown"] },
                "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } }
            },
            "window": { "showDocument": { "support": true } }
        });
        adjust(&mut capabilities);
        let mut params = json!({ "rootUri": editor.uri(folders[0]), "capabilities": capabilities });
        if folders.len() > 1 {
            params["workspaceFolders"] = editor.folders(folders);
        }
        editor.request("initialize", params);
        editor.notify("initialized", json!({}));
        editor
    }

    pub(crate) fn folders(&self, names: &[&str]) -> Value {
        names.iter().map(|name| json!({ "uri": self.uri(name), "name": name })).collect()
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        url::Url::from_file_path(self.project.path(name)).unwrap().into()
    }

    pub(crate) fn name(&self, uri: &Value) -> String {
        let path = url::Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
        path.strip_prefix(self.project.path("")).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub(crate) fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// The whole response.
    #[track_caller]
    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(json!({ "id": id, "method": method, "params": params }));
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.received.recv_timeout(PATIENCE).expect("the server has stopped answering");
            let params = &message["params"];
            match message["method"].as_str().unwrap_or_default() {
                "textDocument/publishDiagnostics" => {
                    self.diagnostics
                        .insert(self.name(&params["uri"]), params["diagnostics"].as_array().unwrap().clone());
                }
                "window/showMessage" => self.shown.push(params["message"].as_str().unwrap().to_owned()),
                "window/showDocument" => self.shown.push(self.name(&params["uri"])),
                "workspace/applyEdit" => {
                    let (changes, applied) = (params["edit"]["documentChanges"].as_array().unwrap(), self.takes_edits);
                    for change in changes.iter().filter(|_| applied) {
                        self.apply(&self.name(&change["textDocument"]["uri"]), change["edits"].as_array().unwrap());
                    }
                    self.send(json!({ "id": message["id"], "result": { "applied": applied } }));
                }
                _ => {}
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    pub(crate) fn open(&mut self, name: &str) {
        let text = self.project.read(name);
        let document = json!({ "uri": self.uri(name), "languageId": "any", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.buffers.insert(name.to_owned(), text);
        self.settle();
    }

    pub(crate) fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
        self.buffers.remove(name);
        self.settle();
    }

    fn set(&mut self, name: &str, text: String) {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.buffers.insert(name.to_owned(), text);
    }

    /// Replaces some text, and waits only for the first diagnostics that follow.
    #[track_caller]
    pub(crate) fn type_in(&mut self, name: &str, old: &str, new: &str) {
        assert!(self.buffers[name].contains(old), "no {old:?} in {}", self.buffers[name]);
        self.set(name, self.buffers[name].replacen(old, new, 1));
        let version = self.count;
        self.wait_for(|message| message["params"]["version"] == version && message["params"]["diagnostics"].is_array());
    }

    pub(crate) fn apply(&mut self, name: &str, edits: &[Value]) {
        let mut text = self.buffers[name].clone();
        let mut edits: Vec<_> = edits.iter().map(|edit| (bytes(&text, &edit["range"]), &edit["newText"])).collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);
        edits.into_iter().rev().for_each(|(bytes, new)| text.replace_range(bytes, new.as_str().unwrap()));
        self.set(name, text);
    }

    pub(crate) fn save(&self) {
        self.buffers.iter().for_each(|(name, text)| _ = self.project.write(name, text));
    }

    /// A hover is answered only once all diagnostics are up to date.
    pub(crate) fn settle(&mut self) {
        let nowhere = json!({ "textDocument": { "uri": "untitled:1" }, "position": { "line": 0, "character": 0 } });
        assert_eq!(self.request("textDocument/hover", nowhere).get("result"), Some(&Value::Null));
    }

    /// The result of a request with the cursor just after some text.
    #[track_caller]
    pub(crate) fn ask(&mut self, method: &str, name: &str, after: &str) -> Value {
        let text = &self.buffers[name];
        let before = &text[..text.find(after).unwrap_or_else(|| panic!("no {after:?} in {text}")) + after.len()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 }
        });
        let response = self.request(&format!("textDocument/{method}"), params);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    /// Runs the first quick fix whose title has some words.
    #[track_caller]
    pub(crate) fn fix(&mut self, name: &str, after: &str, title: &str) {
        let all = self.ask("codeAction", name, after);
        let chosen = all.as_array().unwrap().iter().find(|action| action["title"].as_str().unwrap().contains(title));
        self.request(
            "workspace/executeCommand",
            chosen.unwrap_or_else(|| panic!("no {title} in {all}"))["command"].clone(),
        );
        self.settle();
    }

    /// What a range of a file holds.
    pub(crate) fn text_in(&self, name: &str, range: &Value) -> String {
        let text = self.buffers.get(name).cloned().unwrap_or_else(|| self.project.read(name));
        text[bytes(&text, range)].to_owned()
    }

    /// The code of each diagnostic of a file, and the text that it underlines.
    pub(crate) fn marks(&self, name: &str) -> Vec<String> {
        let mark = |each: &Value| format!("{} {}", each["code"].as_str().unwrap(), self.text_in(name, &each["range"]));
        self.diagnostics.get(name).into_iter().flatten().map(mark).collect()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        output.read_line(&mut head).ok().filter(|&read| read > 0)?;
    }
    serde_json::from_reader(output.take(head.strip_prefix("Content-Length:")?.trim().parse().ok()?)).ok()
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + String::from_utf16(&text[start..].encode_utf16().take(character).collect::<Vec<_>>()).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}
