//! No credential in a run's results reaches an output, and the rest of its message does.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    real_data,
    results::{declaring, verdicts},
    support::{Project, TIME, tree},
};

const SECRET: &str = "Zq7x9Kp2Lm4Vw8Rt5Yb3Nc6Hd1Fg0JsA";

/// `«»` is around what must be masked, and `§` stands for `SECRET`, so that no scanner takes this file for a leak.
/// The unit tests of `src/results/secrets` have each syntax.
const MESSAGES: [&str; 8] = [
    "bad header Authorization: Bearer «eyJhbGciOiJub25lIn0.§.§», want none",
    r#"body: "{\"access_token\":\"«otter»\",\"token_type\":\"Bearer\"}""#,
    "sent [('x-auth-token', '«otter»')] and <secret>«a & b»</secret>",
    "client_secret\u{1b}[0m: \u{1b}[32m'«otter»'",
    "connect mysql://app:«p@s/s»@db:3306/x failed",
    "expected «§» to be absent",
    "Bearer token missing",
    "client_secret: required",
];

/// Each message as a run writes it, and as every output must have it.
pub(crate) fn examples() -> impl Iterator<Item = (String, String)> {
    MESSAGES.into_iter().map(|message| {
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

#[test]
fn a_test_joins_its_check_though_the_id_is_masked_in_its_name() {
    let project = declaring(&["rotates-weekly", "sep-1-c0", "in-property"]);
    project.write(
        "results/a.xml",
        "<testsuite><testcase name='client_secret: rotates-weekly'><failure/></testcase>\
        <testcase name='test[password=otter9fig-sep-1-c0]'/>\
        <testcase name='a'><property name='token' value='in-property'/></testcase></testsuite>",
    );
    assert_eq!(verdicts(&project), ["fail", "pass", "pass"]);
    project.run("show sep-1-c0 --results results").says("test[password=[masked]]").omits("otter");

    std::fs::rename(project.path("results"), project.path("original")).unwrap();
    project.run("redact original results").exits(0);
    assert_eq!(verdicts(&project), ["fail", "pass", "pass"]);
    assert!(!project.read("results/a.xml").contains("otter"));
}

/// Every id, name, description, message and reference in the real results.
fn real_texts() -> BTreeSet<String> {
    let mut texts = BTreeSet::new();
    let in_xml =
        regex::bytes::RegexBuilder::new(r#"(?:name|message)="([^"]*)"|<(?:failure|error|skipped)[^>]*>([^<]*)"#)
            .unicode(false)
            .build()
            .unwrap();
    let files =
        ["results", "runs", "controls", "junit"].into_iter().flat_map(|name| tree(&real_data::data().join(name)));
    for (name, bytes) in files {
        if name.ends_with("checks.json") {
            for check in serde_json::from_slice::<Vec<Value>>(&bytes).unwrap() {
                let references = check["specReferences"].as_array().into_iter().flatten();
                let own = ["id", "name", "description", "errorMessage"].map(|key| &check[key]);
                let values = references.flat_map(|each| [&each["id"], &each["url"]]).chain(own);
                texts.extend(values.filter_map(Value::as_str).map(str::to_owned));
            }
        } else {
            let written = in_xml.captures_iter(&bytes).map(|found| found.extract::<1>().1[0]);
            texts.extend(written.map(|text| htmlize::unescape(String::from_utf8_lossy(text)).into_owned()));
        }
    }
    texts.into_iter().map(|text| anstream::adapter::strip_str(text.trim()).to_string()).collect()
}

#[test]
#[ignore = "needs the MCP data"]
fn a_real_message_loses_nothing_but_a_random_id() {
    let (project, texts) = (Project::empty(), real_texts());
    let check = |text| json!({ "id": "a", "status": "FAILURE", "errorMessage": text });
    project.write("results/s/checks.json", texts.iter().map(check).collect::<Value>().to_string());
    project.run("redact results copy").exits(0);
    let copy: Vec<Value> = serde_json::from_str(&project.read("copy/s/checks.json")).unwrap();
    assert!(texts.len() > 1500 && copy.len() == texts.len());

    let random_id = regex::bytes::Regex::new(r"(?-u)(\d{13,}_)?(\[masked\]|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})|\b[a-zA-Z]{2}[A-Z]\w{3}\d\w-\w{6}\d\w{5}\b").unwrap();
    for (text, check) in texts.iter().zip(copy) {
        let without_ids = |text: &str| String::from_utf8(random_id.replace_all(text.as_bytes(), b"ID").into()).unwrap();
        let (expected, kept) =
            (without_ids(text), without_ids(check["errorMessage"].as_str().unwrap_or_default().trim()));
        let is_cut = text.len() > 2000 && expected.starts_with(kept.trim_end_matches('…'));
        assert!(kept == expected || is_cut, "{text}\n{kept}");
    }
}

#[test]
fn the_working_directory_is_not_published_with_a_test() {
    let project = Project::empty();
    let here = project.path("").canonicalize().unwrap().join("");
    let here = here.to_str().unwrap().trim_start_matches(r"\\?\");
    project.write("seps/sep-1.yaml", "requirements: [{check: sep-1-a, text: A MUST b.}]");
    let failure = format!("<failure message='cannot open {here}fixture.json'/>");
    project.write(
        "junit.xml",
        format!("<testsuite><testcase classname='{here}a.js' name='sep-1-a'>{failure}</testcase></testsuite>"),
    );
    project.run("build --results junit.xml").exits(0);
    let published: String = tree(&project.path("_site")).values().map(|file| String::from_utf8_lossy(file)).collect();
    assert!(published.contains("cannot open fixture.json") && published.contains("a.js::sep-1-a"));
    assert!(!published.contains(here));
}
