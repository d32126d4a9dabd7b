//! The HTTP server of `sep-trace serve`. It answers each request from the latest build, which is held in memory.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::{SystemTime, UNIX_EPOCH},
};

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use tiny_http::{Header, Request, Response, Server};

use crate::site;

const RELOAD_SCRIPT: &str = include_str!("../../../site/reload.js");

pub(super) struct BuiltSite {
    pub(super) files: FxHashMap<String, Vec<u8>>,
    /// The build's warnings as HTML, which is inserted at the top of every page.
    pub(super) warnings: String,
}

/// The result of one build, as the server hands it out.
pub(super) struct BuildResult {
    /// The time of the build. An open page reloads when this changes, even after the server restarts.
    version: u128,
    /// The site, or the error text to show in place of every page if the build failed.
    pub(super) site: Result<BuiltSite, String>,
}

impl BuildResult {
    pub(super) fn new(site: Result<BuiltSite, String>) -> Self {
        Self { version: SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos(), site }
    }

    /// Returns the status code, media type and body for a request path.
    fn answer(&self, path: &str) -> (u16, &'static str, Vec<u8>) {
        const HTML: &str = "text/html; charset=utf-8";
        const TEXT: &str = "text/plain; charset=utf-8";
        let name = if path.is_empty() || path.ends_with('/') { format!("{path}index.html") } else { path.to_owned() };
        let with_reload_script = |status, page: &str| {
            let script = format!(
                "<script src=\"/_reload.js\" data-version=\"{}\" data-status=\"{status}\"></script></body>",
                self.version
            );
            let mut page = page.replacen("</body>", &script, 1);
            if let Ok(site) = &self.site
                && let Some(main) = page.find("<main")
                && let Some(tag_end) = page[main..].find('>')
            {
                page.insert_str(main + tag_end + 1, &site.warnings);
            }
            (status, HTML, page.into_bytes())
        };
        let media_type = match name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("json") => "application/json",
            Some("xml") => "application/atom+xml",
            Some("svg") => "image/svg+xml",
            Some("csv") => "text/csv; charset=utf-8",
            // Browsers recognise images and fonts by their content.
            Some("png" | "jpg" | "jpeg" | "gif" | "webp" | "avif" | "ico" | "woff" | "woff2" | "ttf" | "otf") => {
                "application/octet-stream"
            }
            _ => TEXT,
        };
        match (name.as_str(), self.site.as_ref().map(|site| site.files.get(&name))) {
            ("_version", _) => (200, TEXT, self.version.to_string().into_bytes()),
            ("_reload.js", _) => (200, media_type, RELOAD_SCRIPT.into()),
            (_, Err(errors)) => with_reload_script(500, &site::message_page("The build failed", errors)),
            (_, Ok(None)) => {
                with_reload_script(404, &site::message_page("No such page", "The site has no page at this address."))
            }
            (_, Ok(Some(page))) if name.ends_with(".html") => with_reload_script(200, &String::from_utf8_lossy(page)),
            (_, Ok(Some(bytes))) => (200, media_type, bytes.clone()),
        }
    }
}

pub(super) fn serve(server: &Server, current: &Mutex<Arc<BuildResult>>) {
    for request in server.incoming_requests() {
        let build_result = Arc::clone(&current.lock().unwrap_or_else(PoisonError::into_inner));
        let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
        let (status, media_type, body) = if is_for_loopback(&request) {
            build_result.answer(&percent_decode_str(path).decode_utf8_lossy())
        } else {
            (403, "text/plain", Vec::new())
        };
        let headers =
            [("Content-Type", media_type), ("Cache-Control", "no-store"), ("X-Content-Type-Options", "nosniff")];
        let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
        // Sending fails if the browser has closed the connection, which does not matter.
        let _ =
            request.respond(headers.fold(Response::from_data(body).with_status_code(status), Response::with_header));
    }
}

/// Whether a request's `Host` header names this machine. This blocks DNS rebinding, in which another site points its
/// own name at 127.0.0.1 to read these pages.
fn is_for_loopback(request: &Request) -> bool {
    let hosts = request.headers().iter().filter(|header| header.field.equiv("Host"));
    hosts.into_iter().all(|host| matches!(host.value.as_str().split(':').next(), Some("127.0.0.1" | "localhost")))
}
