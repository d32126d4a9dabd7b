//! Writes the data that `site.js` loads on demand. Each part is a script that dispatches its data in an event, because a
//! browser does not load JSON from `file://`.

use std::io;

use serde::Serialize;

use super::SiteContext;
use crate::error::Result;

/// A JSON formatter that escapes `<`, so that no text in the data can be mistaken for an HTML tag.
struct TagEscapingFormatter;

impl serde_json::ser::Formatter for TagEscapingFormatter {
    fn write_string_fragment<W: ?Sized + io::Write>(&mut self, writer: &mut W, text: &str) -> io::Result<()> {
        let mut parts = text.split('<');
        writer.write_all(parts.next().unwrap_or_default().as_bytes())?;
        parts.try_for_each(|part| write!(writer, r"\u003c{part}"))
    }
}

/// Writes `FOLDER/PART.js`.
pub(super) fn write_part(site: &SiteContext, folder: &str, part: usize, data: &impl Serialize) -> Result<()> {
    let mut script = Vec::from(*b"dispatchEvent(new CustomEvent(\"part\",{detail:");
    // Writing to memory cannot fail.
    let _ = (part, data).serialize(&mut serde_json::Serializer::with_formatter(&mut script, TagEscapingFormatter));
    script.extend(b"}))\n");
    (site.sink)(&format!("{folder}/{part}.js"), &script)
}
