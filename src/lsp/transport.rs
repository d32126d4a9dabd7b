//! Messages on stdin and stdout.
//!
//! lsp-server's own reader stops at the first broken message, and trusts any length. This one finds the next header.

use std::io::{self, BufRead, Read};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use crate::limits;

const LENGTH: &str = "content-length:";

/// A message, or the answer to one that cannot be read.
pub(super) type Received = Result<Message, Value>;

/// None when the client has gone.
pub(super) fn read(input: &mut impl BufRead) -> Option<Received> {
    let (mut length, mut line) = (None, Vec::new());
    let length = loop {
        line.clear();
        input.take(limits::RPC_BYTES).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a wrong length, the rest of a body stands before the next header.
        match (header.rsplit_once(LENGTH), length) {
            (Some((_, value)), _) => length = value.trim().parse::<u64>().ok(),
            (None, Some(length)) if header.trim().is_empty() => break length,
            _ => {}
        }
    };
    if length > limits::RPC_BYTES {
        let problem = format!("the message is over the limit of {} MiB", limits::RPC_BYTES >> 20);
        return Some(Err(refusal(&Value::Null, ErrorCode::InvalidRequest, &problem)));
    }
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|_| match serde_json::from_slice::<Value>(&body) {
        Ok(other) if other["method"].is_null() => refusal(&Value::Null, ErrorCode::InvalidRequest, "it has no method"),
        Ok(other) => refusal(&other["id"], ErrorCode::InvalidRequest, "its method is no text"),
        Err(cause) => refusal(&Value::Null, ErrorCode::ParseError, &cause.to_string()),
    }))
}

/// Its id may be null, which a `Response` cannot say.
fn refusal(id: &Value, code: ErrorCode, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } })
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub(super) fn send_refusal(refusal: &Value) -> io::Result<()> {
    let (body, mut output) = (refusal.to_string(), io::stdout().lock());
    io::Write::write_all(&mut output, format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    io::Write::flush(&mut output)
}
