//! Finds the secrets that are known by their shape: private keys, passwords in URLs, tokens and random words.

use std::ops::Range;

use super::words::{self, runs};

/// How the tokens of GitHub, GitLab, Slack, AWS, Google, Stripe, npm, PyPI and Hugging Face start.
#[rustfmt::skip]
const TOKEN_PREFIXES: [&str; 25] = [
    "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxa-", "xoxb-", "xoxp-", "xoxs-", "xapp-", "AKIA",
    "ASIA", "AIza", "GOCSPX-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "sk-", "npm_", "hf_", "pypi-Ag",
];
const SHORTEST_TOKEN: usize = 20;
/// What comes before a commit's hash in a link to a repository.
const COMMIT_PATHS: [&str; 3] = ["/blob/", "/tree/", "/commit/"];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    private_keys(text, &mut spans);
    url_credentials(text, &mut spans);
    web_tokens(text, &mut spans);
    for run in runs(text, 0..text.len(), |byte| byte.is_ascii_alphanumeric() || b"_-+/".contains(&byte)) {
        if run.len() >= words::RANDOM_CHARS {
            random_words(text, without_escape(text, run), &mut spans);
        }
    }
    spans
}

/// The body of a PEM block, also when the message ends before the block does.
fn private_keys(text: &str, spans: &mut Vec<Range<usize>>) {
    for (at, heading) in ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"].iter().flat_map(|end| text.match_indices(end)) {
        let (start, label) = (at + heading.len(), text[..at].rsplit('-').next().unwrap_or_default());
        let end = text[start..].find("-----").map_or(text.len(), |length| start + length);
        let has_body = text[end..].starts_with("-----END") || text[start..].starts_with(['\r', '\n']);
        if label.starts_with("BEGIN") && has_body {
            spans.push(start..end);
        }
    }
}

/// The password in `scheme://user:password@host`, and a token in the place of the user.
fn url_credentials(text: &str, spans: &mut Vec<Range<usize>>) {
    let ends_url = |character: char| character.is_whitespace() || character == '"';
    for (at, mark) in text.match_indices("://") {
        let start = at + mark.len();
        let url = text[start..].split("://").next().and_then(|rest| rest.split(ends_url).next()).unwrap_or_default();
        let Some((credentials, _)) = url.rsplit_once('@') else { continue };
        let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
        let is_host = user.contains('.') || user == "localhost" || user.starts_with('[') || password.ends_with('/');
        let is_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        if user.contains(['/', '?', '#']) || (is_host && is_port) {
            continue;
        }
        spans.push(start + credentials.len() - password.len()..start + credentials.len());
        if password.is_empty() && !words::is_plain(user) {
            spans.push(start..start + user.len());
        }
    }
    // Go's MySQL driver has no scheme: `user:password@tcp(host)/db`.
    for (end, _) in text.match_indices("@tcp(") {
        let word = text[..end].rsplit(|character| ends_url(character) || character == '(').next().unwrap_or_default();
        spans.extend(word.split_once(':').map(|(_, password)| end - password.len()..end));
    }
}

/// A JSON Web Token. Without a dot, `eyJ` starts other JSON in base64, such as a cursor.
fn web_tokens(text: &str, spans: &mut Vec<Range<usize>>) {
    for run in runs(text, 0..text.len(), |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)) {
        let word = text[run.clone()].trim_end_matches('.');
        if let Some(start) = word.find("eyJ")
            && word[start..].split_once('.').is_some_and(|(header, _)| words::is_jumbled(header))
        {
            spans.push(run.start + start..run.start + word.len());
        }
    }
}

/// Leaves out the `n` of `\n` or the `3D` of `%3D` at the start of a run.
fn without_escape(text: &str, run: Range<usize>) -> Range<usize> {
    match &text.as_bytes()[run.start.saturating_sub(1)..] {
        [b'\\', b'n' | b'r' | b't', ..] => run.start + 1..run.end,
        [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => run.start + 2..run.end,
        _ => run,
    }
}

/// Masks what is random in a run of base64's characters. A run may also be a path or a name with a random part.
fn random_words(text: &str, run: Range<usize>, spans: &mut Vec<Range<usize>>) {
    let word = &text[run.clone()];
    let has_prefix = TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix));
    if has_prefix && word.len() >= SHORTEST_TOKEN && !words::is_plain(word) {
        return spans.push(run);
    }
    let pieces = runs(text, run.clone(), |byte| byte.is_ascii_alphanumeric());
    let is_odd = |piece: &Range<usize>| {
        let piece = &text[piece.clone()];
        words::oddness(piece) >= 20 || (piece.len() >= 4 && piece.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let odd: Vec<Range<usize>> = pieces.filter(is_odd).collect();
    let (Some(first), Some(last)) = (odd.first(), odd.last()) else { return };
    let is_secret = |span: &Range<usize>| {
        // A link to a commit or a file of a repository must keep working.
        let is_commit = span.len() == 40 && COMMIT_PATHS.iter().any(|path| text[..span.start].ends_with(path));
        !is_commit && words::is_long_and_random(&text[span.clone()])
    };
    let is_link = COMMIT_PATHS.iter().any(|path| word.contains(path));
    // Names with many abbreviations have short pieces, and random text seldom has only those.
    let has_long_piece = odd.iter().any(|piece| piece.len() >= 7 && words::is_jumbled(&text[piece.clone()]));
    let core = first.start..last.end;
    if !is_link && is_secret(&core) && (has_long_piece || odd.len() == 1) {
        spans.push(core);
    } else if has_long_piece && !is_link && is_secret(&run) {
        spans.push(run);
    } else {
        spans.extend(odd.into_iter().filter(is_secret));
        let hex = runs(text, run, |byte| byte.is_ascii_hexdigit() || byte == b'-');
        spans.extend(hex.filter(|span| span.len() >= 32 && is_secret(span)));
    }
}
