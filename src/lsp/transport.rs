//! Reads LSP messages from stdin and writes them to stdout.
//!
//! The reader of the `lsp-server` crate stops at the first broken message and trusts any length, so this module has its
//! own, which skips to the next header.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use crate::limits;

const LENGTH_HEADER: &str = "content-length:";

/// A message from the client, or the error response to send if it could not be parsed.
pub(super) type IncomingMessage = Result<Message, Value>;

/// Reads the next message. Returns `None` when the client has closed the connection.
pub(super) fn read(input: &mut impl BufRead) -> Option<IncomingMessage> {
    let (mut length, mut line) = (None, Vec::new());
    let length = loop {
        line.clear();
        input.take(limits::RPC_BYTES).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a wrong length, the next header follows the rest of the previous body on the same line.
        match (header.rsplit_once(LENGTH_HEADER), length) {
            (Some((_, value)), _) => length = value.trim().parse::<u64>().ok(),
            (None, Some(length)) if header.trim().is_empty() => break length,
            _ => {}
        }
    };
    if length > limits::RPC_BYTES {
        let problem = format!("the message is over the limit of {} MiB", limits::RPC_BYTES >> 20);
        return Some(Err(error_response(&Value::Null, ErrorCode::InvalidRequest, &problem)));
    }
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|_| match serde_json::from_slice::<Value>(&body) {
        Ok(json) if json["method"].is_null() => {
            error_response(&Value::Null, ErrorCode::InvalidRequest, "the message has no `method`")
        }
        Ok(json) => error_response(&json["id"], ErrorCode::InvalidRequest, "the message's `method` is not a string"),
        Err(cause) => error_response(&Value::Null, ErrorCode::ParseError, &cause.to_string()),
    }))
}

/// Builds an error response as plain JSON, because its id may be null and `lsp_server::Response` cannot express that.
fn error_response(id: &Value, code: ErrorCode, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } })
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub(super) fn send_error_response(error_response: &Value) -> io::Result<()> {
    let (body, mut output) = (error_response.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
