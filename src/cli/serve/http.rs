//! Answers requests from the latest build.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::{SystemTime, UNIX_EPOCH},
};

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use tiny_http::{Header, Request, Response, Server};

use crate::site;

const RELOAD_SCRIPT: &str = include_str!("../../../site/reload.js");

pub(super) struct Served {
    pub(super) files: FxHashMap<String, Vec<u8>>,
    /// HTML that every page starts with.
    pub(super) warnings: String,
}

pub(super) struct Snapshot {
    /// Differs between builds, also of different runs, so that an open page knows when to reload.
    version: u128,
    /// Or the errors that stand in for every page.
    pub(super) site: Result<Served, String>,
}

impl Snapshot {
    pub(super) fn new(site: Result<Served, String>) -> Self {
        Self { version: SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos(), site }
    }

    fn answer(&self, path: &str) -> (u16, &'static str, Vec<u8>) {
        const HTML: &str = "text/html; charset=utf-8";
        const TEXT: &str = "text/plain; charset=utf-8";
        let name = if path.is_empty() || path.ends_with('/') { format!("{path}index.html") } else { path.to_owned() };
        let reloading = |status, page: &str| {
            let script = format!("<script src=\"/_reload.js\" data-version=\"{}\"></script></body>", self.version);
            let mut page = page.replacen("</body>", &script, 1);
            if let Some((start, site)) =
                page.find("<main").and_then(|at| Some(at + page[at..].find('>')? + 1)).zip(self.site.as_ref().ok())
            {
                page.insert_str(start, &site.warnings);
            }
            (status, HTML, page.into_bytes())
        };
        let media_type = match name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("json") => "application/json",
            Some("svg") => "image/svg+xml",
            Some("csv") => "text/csv; charset=utf-8",
            // Browsers tell pictures and fonts by their bytes.
            Some("png" | "jpg" | "jpeg" | "gif" | "webp" | "avif" | "ico" | "woff" | "woff2" | "ttf" | "otf") => {
                "application/octet-stream"
            }
            _ => TEXT,
        };
        match (name.as_str(), self.site.as_ref().map(|site| site.files.get(&name))) {
            ("_version", _) => (200, TEXT, self.version.to_string().into_bytes()),
            ("_reload.js", _) => (200, media_type, RELOAD_SCRIPT.into()),
            (_, Err(errors)) => reloading(500, &site::message_page("The build failed", errors)),
            (_, Ok(None)) => {
                reloading(404, &site::message_page("No such page", "The site has no page at this address."))
            }
            (_, Ok(Some(page))) if name.ends_with(".html") => reloading(200, &String::from_utf8_lossy(page)),
            (_, Ok(Some(bytes))) => (200, media_type, bytes.clone()),
        }
    }
}

pub(super) fn serve(server: &Server, current: &Mutex<Arc<Snapshot>>) {
    for request in server.incoming_requests() {
        let snapshot = Arc::clone(&current.lock().unwrap_or_else(PoisonError::into_inner));
        let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
        let (status, media_type, body) = if is_for_loopback(&request) {
            snapshot.answer(&percent_decode_str(path).decode_utf8_lossy())
        } else {
            (403, "text/plain", Vec::new())
        };
        let headers =
            [("Content-Type", media_type), ("Cache-Control", "no-store"), ("X-Content-Type-Options", "nosniff")];
        let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
        // A browser that has moved on is no concern of ours.
        let _ =
            request.respond(headers.fold(Response::from_data(body).with_status_code(status), Response::with_header));
    }
}

/// Another site's page can reach this server by pointing its own name at 127.0.0.1. Its requests carry that name.
fn is_for_loopback(request: &Request) -> bool {
    let hosts = request.headers().iter().filter(|header| header.field.equiv("Host"));
    hosts.into_iter().all(|host| matches!(host.value.as_str().split(':').next(), Some("127.0.0.1" | "localhost")))
}
