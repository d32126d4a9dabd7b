//! Examples of each syntax, and properties that hold for any text.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::{mask, mask_keeping_ids};

/// `§` stands for this, so that no scanner takes this file for a leak.
const RANDOM: &str = "Zq7x9Kp2Lm4Vw8Rt5Yb3Nc6Hd1Fg0JsA";

/// `«»` is around what must be masked.
const SECRETS: &[&str] = &[
    // Headers
    "bad header Authorization: Bearer «eyJhbGciOiJub25lIn0.§.§», want none",
    r#"{"authorization":"Bearer «hunter»","accept":"*/*"}"#,
    "[(b'authorization', b'Basic «dXNlcjpw»')]",
    "map[Authorization:«[Bearer opaque]» Accept:[*/*]]",
    r#"Header{"Authorization":«[]string{"DPoP opaque"}»}"#,
    "Authorization: «Custom otter9fig» was sent",
    r#"Authorization: Digest «username="a", response="b"» was sent"#,
    "Set-Cookie: «sid=otter; Path=/» was set",
    "Cookie: «a=1; b=otter»\nAccept: */*",
    "X-Api-Key: «my-key».",
    "Mcp-Session-Id: «otter»",
    "expected 'Bearer «test-token-17»' to be undefined",
    "sent Basic «dXNlcjpwYXNzd29yZA==» twice",
    r#"headers["x-auth-token"] = "«otter»""#,
    // JSON and printed objects
    r#"{"client_id":"app","client_secret":"«two words»","scope":"a"}"#,
    r#"{"user": "naïve", "password": "«a\"b»", "port": 1}"#,
    r#"body: "{\"access_token\":\"«a\\\"b»\",\"token_type\":\"Bearer\"}""#,
    r#"{\\\"refreshToken\\\":\\\"«otter»\\\"}"#,
    r#"{\u0022pwd\u0022:\u0022«otter»\u0022}"#,
    "{&quot;api_key&quot;:&quot;«otter»&quot;}",
    "{'client_secret': «['a', 'b]c']», 'a': 1}",
    r#"{"credentials": «{"user": "a", "word": "otter"}», "a": 1}"#,
    r#"{"password":«12345»,"a":1}"#,
    r#"Config { client_secret: «Some("a b")», port: 1 }"#,
    ":password => '«it''s»'",
    r#"setPassword("«otter»")"#,
    r#"cut off: {"id_token":"«otter»"#,
    "\"id_token\" :\r\n  \"«otter»\"",
    // Pairs
    r#"["Host", "a", "X-Token", "«otter»"]"#,
    r#"[{"name": "Cookie", "value": "«otter»"}, {"name": "Host", "value": "a"}]"#,
    r#"{"value": "«otter»", "key": "DB_PASSWORD"}"#,
    "- name: API_TOKEN\n  value: «otter»\n- name: PORT\n  value: 80",
    "(password, «otter9fig») and tokens[0]=«fig»",
    // XML
    "<key>Password</key><string>«otter»</string>",
    r#"<wsse:Password Type="text">«a b»</wsse:Password> was sent"#,
    "<secret>«<![CDATA[a<b]]>»</secret>",
    "<credentials>«<user>a</user><word>otter</word>»</credentials>",
    r#"<add key="ApiKey" value="«otter»"/><add key="a" value="b"/>"#,
    r#"<entry name="password">«otter»</entry>"#,
    "<name>password</name><value>«otter»</value>",
    "<login user='a' password='«otter»'/>",
    "&lt;token&gt;«otter»&lt;/token&gt;",
    // YAML, the environment and connection strings
    "db:\n  password: «correct horse and battery»\n  port: 1",
    "private_key: |\n  «first\n  second»\nnext: 1",
    "tokens:\n«- otter\n- fig»\nnext: 1",
    "wrong client_secret: «swordfish» was sent",
    "sent password: «a=b)!c»",
    "bad password: «my own otter9fig»",
    "GITHUB_TOKEN=«opaque» npm test",
    "export STRIPE_KEY=«otter» DB_PASS=«fig» PASSWORD_2=«a»",
    "Server=db;Password=«p(ä)ss; word!»;Port=1",
    "Driver=x;PWD=«{a;b}»;",
    "with password=«b» and token=«c»",
    // URLs and forms
    "POST grant_type=refresh_token&refresh_token=«a%26b»&client_id=app",
    r#"{"grant_type":"authorization_code","code":"«an-auth-code»"} got {"code":"invalid_grant"}"#,
    "GET /cb?code=«otter»&state=xyz&X-Amz-Signature=«fig»",
    "next=%2Fcb%3Faccess_token%3D«otter»",
    "%257B%2522password%2522%253A%2522«otter»%2522",
    "connect postgres://app:«p@s/s#?»@db:5432/x failed",
    r"redis:\/\/:«otter»@db",
    "open app:«otter»@tcp(db)/x",
    "clone https://«otter9fig»@host.example/a.git failed",
    // Command lines and prose
    "run --client-secret «otter» --port 1 --password '«a b»' -p «otter9fig»",
    "curl -u app:«otter» http://localhost",
    "the access token «otter9fig» has expired",
    "Invalid API key: «otter»",
    "test_auth[client_secret=«§»]",
    // No key
    "got «eyJhbGciOiJub25lIn0.§». Stopped",
    r"line\n«§»",
    "expected «§» in /tmp/run/«§»/out",
    "session «0474cb42-56f8-474e-afbb-890531bde533» and «5d41402abc4b2a76b9719d911017c592»",
    "key -----BEGIN RSA PRIVATE KEY-----«\nProc-Type: 4\nab\n»-----END RSA PRIVATE KEY----- is bad",
    "-----BEGIN PRIVATE KEY-----«\n§\nab»",
    "used «ghp_§», «xoxb-§» and «AKIAZQ7X9KP2LM4VW8RT» here",
];

const PROSE: &[&str] = &[
    "Bearer token missing",
    "access_token is required",
    "client_secret: required",
    "password: must be at least 8 characters",
    "Authorization: Bearer header was not sent",
    "Expected Authorization: Bearer <token>",
    "Missing authorization: client did not retry",
    r#"WWW-Authenticate: Bearer realm="mcp", error="invalid_token""#,
    r#"Bearer resource_metadata="https://a.example/.well-known/x""#,
    "invalid_token: The access token expired",
    "failed to fetch token: connection refused (os error 111)",
    "Expected grant_type=urn:ietf:params:oauth:grant-type:jwt-bearer, got authorization_code",
    "Client used HTTP Basic authentication (client_secret_basic) for the token endpoint",
    r#"{"token_type":"Bearer","token_endpoint":"http://localhost:1/token","access_token":null,"client_secret":""}"#,
    r#"{"progressToken":"progress-test-1","code":-32600,"key":"a/b","maxTokens":100}"#,
    r#"{"grant_types":["refresh_token","client_credentials"],"kind":"password","next":"a"}"#,
    "Unexpected token: '}' at 1:2",
    "assert token == expected",
    "cursor eyJwYWdlIjoyfQ was not opaque",
    "PrivateKeyJwtAuthenticationTest.signs",
    "ssh://git@host.example/a and http://localhost:3000/@scope/a",
    "expected -----BEGIN PRIVATE KEY----- but got nothing",
    "Authorization: sep-1932-server-reject-401",
    "DPoP ES256 proofs, Bearer RFC6750",
    "secret::tests::rotates at src/secret.rs:12:5",
    "x86_64-unknown-linux-gnu/server-ping-2026-09-14T06-00-00-000Z",
    "https://github.com/a/b/blob/5d41402abc4b2a76b9719d911017c5925d41402a/docs/a.md",
    "TestSep2567ServerIgnoresSessionId, XMLHttpRequestUpload, TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
];

/// Checks `«»` examples, and reports all that are wrong at once.
fn assert_masks(examples: &[&str], mask: fn(&str) -> std::borrow::Cow<str>) {
    let mut wrong = String::new();
    for example in examples {
        let parts = example.split(['«', '»']).enumerate();
        let expected: String = parts.map(|(at, part)| if at % 2 == 0 { part } else { "[masked]" }).collect();
        for text in [&example.replace(['«', '»'], "").replace('§', RANDOM), &expected] {
            if mask(text) != expected {
                wrong += &format!("\n{text:?}\n  gives {:?}", mask(text));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_whole_value_goes_in_any_syntax_and_masking_twice_changes_nothing() {
    assert_masks(SECRETS, mask);
}

#[test]
fn talk_about_credentials_stays() {
    assert_masks(PROSE, mask);
}

#[test]
fn a_name_for_a_copy_keeps_what_could_be_an_id() {
    let names = [
        "rejects a bad token: wif-assertion-expired",
        "client_secret: rotates weekly",
        "test_login[password=«otter»]",
        "test_login[password=«otter9fig»-sep-1-c0]",
        "test_login[«§»]",
        "TestAuth/token=SessionHeader",
    ];
    assert_masks(&names, mask_keeping_ids);
}

/// A search that started again at each key would not finish.
#[test]
fn a_long_monotonous_text_is_searched_once() {
    for unit in [
        "key:",
        "token: a ",
        "secret=(",
        "<token>a",
        "a://b:",
        "'token',",
        "key='",
        "'token'> ",
        "token ",
        "name=pwd value ",
        "\\",
    ] {
        let text = unit.repeat(30_000) + " " + RANDOM;
        assert!(!mask(&text).contains(RANDOM), "{unit}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(2000) })]

    #[test]
    fn a_random_word_goes_from_any_mix_of_syntax(
        before in r#"(password|token|key|name|value|Bearer|-u|://|%22|%C3|&quot;|\\u00e9|[ \n"'`:=,;&<>/\\(\[{}@|é-]){0,14}"#,
        word in "([A-Z][a-z][0-9]){11}",
    ) {
        let text = format!("{before} {word}");
        prop_assert!(!mask(&text).contains(&word) && !mask_keeping_ids(&text).contains(&word));
        mask(&before);
    }
}
