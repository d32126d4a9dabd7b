//! No credential in a run's results reaches an output, and the rest of its message does.

use serde_json::{Value, json};

use crate::{
    results::declaring,
    support::{Project, TIME, tree},
};

const SECRET: &str = "Zq7x9Kp2Lm4Vw8Rt5Yb3Nc6Hd1Fg0JsA";

/// `«»` is around what must be masked, and `§` stands for `SECRET`, so that no scanner takes this file for a leak.
const MESSAGES: [&str; 51] = [
    "bad header Authorization: Bearer «eyJhbGciOiJub25lIn0.§.§», want none",
    "got «eyJhbGciOiJub25lIn0.§». Stopped",
    r"line\n«eyJhbGciOiJub25lIn0.§.§»",
    r#"{"authorization":"Bearer «hunter»","accept":"*/*"}"#,
    "[(b'authorization', b'Basic «dXNlcjpw»')]",
    "map[Authorization:[Bearer «opaque»] Accept:[*/*]]",
    r#"Header{"Authorization":[]string{"DPoP «opaque»"}}"#,
    "Proxy-Authorization: «§» was sent",
    "Authorization: Custom «§» was sent",
    r#"Authorization: Digest «username="a", response="§"» was sent"#,
    "expected 'Bearer «test-token-17»' to be undefined",
    "sent Basic «dXNlcjpwYXNzd29yZA==» twice",
    "Set-Cookie: «sid=§; Path=/» was set",
    r#"{"client_id":"app","client_secret":"«two words»","scope":"a"}"#,
    r#"{"password": "«a\"b\\»", "user": "naïve"}"#,
    r#"body: "{\"access_token\":\"«a\\\"§»\",\"token_type\":\"Bearer\"}""#,
    r#"{\\\"refreshToken\\\":\\\"«§»\\\"}"#,
    "{&quot;api_key&quot;:&quot;«§»&quot;}",
    "{'client_secret': ['«§»'], 'a': 1}",
    r#"Config { client_secret: Some("«§»") }"#,
    "{ token: '«opaque»' }",
    r#"cut off: {"id_token":"«§»"#,
    "POST grant_type=refresh_token&refresh_token=«§»&client_id=app",
    r#"{"grant_type":"authorization_code","code":"«an-auth-code»"} got {"code":"invalid_grant"}"#,
    "GET /cb?code=«§»&state=xyz",
    "next=%2Fcb%3Faccess_token%3D«§»",
    "GITHUB_TOKEN=«opaque» npm test",
    "Server=db;Password=«p(ä)ss!»;Port=1",
    "X-Api-Key: «my-key».",
    "wrong client_secret: «swordfish»",
    "code_verifier = «§~a»",
    "Invalid token: «§»",
    "the access token «§» has expired",
    "run --client-secret «s3cr3t» --port 1",
    "test_auth[client_secret=«§»]",
    "client_secret\u{1b}[0m: \u{1b}[32m'«§»'",
    "connect postgres://app:«p@ss»@db:5432/x failed",
    "clone https://«§»@host.example/a.git failed",
    "key -----BEGIN RSA PRIVATE KEY-----«\nProc-Type: 4\n§\n»-----END RSA PRIVATE KEY----- is bad",
    r"-----BEGIN PRIVATE KEY-----«\n§\n§»… is bad",
    r#"{"kty":"EC","x":"public","d":"«§»"}"#,
    "used «ghp_§» here",
    "used «github_pat_§» here",
    "used «glpat-§» here",
    "used «xoxb-§» here",
    "used «AKIAZQ7X9KP2LM4VW8RT» here",
    "used «AIza§» here",
    "used «sk_live_§» here",
    "used «sk-ant-§» here",
    "used «npm_§» here",
    "password=«b» and token=«c»",
];

const PROSE: [&str; 24] = [
    "Bearer token missing",
    "access_token is required",
    "client_secret: required",
    "Authorization: Bearer header was not sent",
    "Expected Authorization: Bearer <token>",
    "Missing authorization: client did not retry",
    r#"WWW-Authenticate: Bearer realm="mcp", error="invalid_token""#,
    r#"Bearer resource_metadata="https://a.example/.well-known/x""#,
    "invalid_token: The access token expired",
    "Expected grant_type=urn:ietf:params:oauth:grant-type:jwt-bearer, got authorization_code",
    "Client used HTTP Basic authentication (client_secret_basic) for the token endpoint",
    r#"{"token_type":"Bearer","token_endpoint":"http://localhost:1/token","access_token":null,"client_secret":""}"#,
    r#"{"progressToken":"progress-test-1","code":-32600,"key":"a/b"}"#,
    "Unexpected token: '}' at 1:2",
    "assert token == expected",
    "cursor eyJwYWdlIjoyfQ was not opaque",
    "PrivateKeyJwtAuthenticationTest.signs",
    "task-status-notification-is-sent-2",
    "ssh://git@host.example/a and http://localhost:3000/@scope/a",
    "expected -----BEGIN PRIVATE KEY----- but got nothing",
    "rejects a bad token: wif-assertion-expired",
    "Authorization: sep-1932-server-reject-401",
    "DPoP ES256 proofs, Bearer RFC6750",
    "secret::tests::rotates",
];

/// Each message as a run writes it, and as every output must have it.
pub(crate) fn examples() -> impl Iterator<Item = (String, String)> {
    MESSAGES.into_iter().chain(PROSE).map(|message| {
        let parts = message.split(['«', '»']).enumerate();
        let masked: String = parts.map(|(at, part)| if at % 2 == 0 { part } else { "[masked]" }).collect();
        let written = message.replace(['«', '»'], "").replace('§', SECRET);
        (written, anstream::adapter::strip_str(&masked).to_string())
    })
}

pub(crate) fn failing_with(project: &Project, message: &str) {
    let checks = json!([{ "id": "sep-1-a", "status": "FAILURE", "errorMessage": message }]);
    project.write(&format!("results/s-{TIME}/checks.json"), checks.to_string());
}

#[test]
fn a_secret_is_masked_and_the_rest_of_the_message_stays() {
    let project = declaring(&["sep-1-a"]);
    for (written, masked) in examples() {
        for message in [&written, &masked] {
            failing_with(&project, message);
            project.run("show sep-1-a --results results").says(&format!("fail: {masked}\n"));
        }
    }
}

#[test]
fn a_secret_is_masked_before_its_message_is_cut() {
    let project = declaring(&["sep-1-a"]);
    failing_with(&project, &format!("{} https://app:{SECRET}@host.example", "x".repeat(1975)));
    project.run("show sep-1-a --results results --format json").says("app:[masked]").omits(&SECRET[..4]);
}

#[test]
fn no_output_holds_a_secret_from_a_message_a_name_or_a_reference() {
    let project = declaring(&["sep-1-a"]);
    project.built_rows("");
    project.commit();
    let leak = format!("token={SECRET}");
    let check = |id| -> Value {
        json!({ "id": id, "status": "FAILURE", "name": leak, "description": leak, "errorMessage": leak,
            "specReferences": [{ "id": leak, "url": format!("https://a.example/?{leak}") }] })
    };
    project.write(&format!("results/s-{TIME}/checks.json"), json!([check("sep-1-a"), check("sep-1-b")]).to_string());
    project.write(
        "results/a.xml",
        format!(
            "<testsuite name='sep-1-a {leak}'><error/><testcase classname='{leak}' name='test[{leak}]'>\
            <failure message='Failed'>{leak}</failure></testcase></testsuite>"
        ),
    );
    project.run("build --results results").exits(0).omits(SECRET);
    project.run("show sep-1-a --results results").says("test[token=[masked]]");
    for command in ["show sep-1-a --format json", "show sep-1-b", "gate 1", "check", "review"] {
        project.run(&format!("{command} --results results")).omits(SECRET);
    }
    project.run("diff HEAD").omits(SECRET);
    for (name, bytes) in tree(&project.path("_site")).into_iter().chain(tree(&project.path("seps"))) {
        assert!(!String::from_utf8_lossy(&bytes).contains(SECRET), "{name}");
    }
    project.write("results/checks.json", json!([leak]).to_string());
    project.run("check --results results").exits(1).says("not a list of checks").omits(SECRET);
}
