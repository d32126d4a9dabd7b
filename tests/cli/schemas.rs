//! Keeps the JSON Schemas in step with what the binary reads and writes.

use std::{collections::BTreeSet, error::Error};

use jsonschema::{Retrieve, Uri, Validator};
use serde_json::{Value, json};

use crate::{
    docs::read,
    support::{LOCK, Project, SITE, between, column},
};

fn schema(name: &str) -> Value {
    serde_json::from_str(&read(&format!("schema/{name}.schema.json"))).unwrap()
}

/// Finds the schema that a `$ref` names beside the others.
struct SchemaFolder;

impl Retrieve for SchemaFolder {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        Ok(serde_json::from_str(&read(&format!("schema{}", uri.path())))?)
    }
}

fn validator(schema: &Value) -> Validator {
    jsonschema::options().with_base_uri("file:///").with_retriever(SchemaFolder).build(schema).unwrap()
}

/// The JSON pointer of each object in a value.
fn objects(value: &Value) -> Vec<String> {
    let under = |key: &str, inner| {
        let step = key.replace('~', "~0").replace('/', "~1");
        objects(inner).into_iter().map(move |rest| format!("/{step}{rest}"))
    };
    match value {
        Value::Object(map) => map.iter().flat_map(|(key, inner)| under(key, inner)).chain([String::new()]).collect(),
        Value::Array(items) => items.iter().enumerate().flat_map(|(at, inner)| under(&at.to_string(), inner)).collect(),
        _ => Vec::new(),
    }
}

/// The keys of all `properties` in a schema.
fn described_keys(schema: &Value) -> BTreeSet<String> {
    let own = schema.get("properties").and_then(Value::as_object).into_iter().flat_map(|keys| keys.keys().cloned());
    let inner = schema.as_object().into_iter().flat_map(|object| object.values()).flat_map(described_keys);
    own.chain(inner).collect()
}

/// Each output is valid, no object in it takes an unknown key, and each described key is in some output.
#[track_caller]
fn describes_exactly(schema: &Value, outputs: &[Value]) {
    let whole = validator(schema);
    for output in outputs {
        whole.validate(output).unwrap();
        for object in objects(output) {
            let mut extended = output.clone();
            extended.pointer_mut(&object).unwrap()["unknown"] = json!([]);
            assert!(!whole.is_valid(&extended), "the object at {object:?} takes an unknown key");
        }
    }
    for properties in objects(schema).iter().filter(|pointer| pointer.ends_with("/properties")) {
        for key in schema.pointer(properties).unwrap().as_object().unwrap().keys() {
            let mut forbidding = schema.clone();
            forbidding.pointer_mut(properties).unwrap()[key] = json!(false);
            let forbidding = validator(&forbidding);
            assert!(outputs.iter().any(|output| !forbidding.is_valid(output)), "{properties}/{key} is never written");
        }
    }
}

/// A topic with a row on one rule, and a citation of each of two.
fn numbered_and_cited() -> Project {
    let project = Project::with_page(
        "## Requirement 1\n\nKeys MUST rotate daily.\n\n## Requirement 2\n\nClients and servers MUST use new ids.",
    );
    let cite = |text| format!("//= {SITE}/a\n//# {text}\n");
    project
        .append("sep-trace.toml", "code = 'code'\n")
        .write("code/a.rs", cite("Keys MUST rotate daily.") + &cite("Clients and servers MUST use new ids."))
        .write(
            "seps/keys.yaml",
            format!("topic: keys\nspec_url: {SITE}/a\nrequirements: [{{check: k, text: Keys MUST rotate daily.}}]"),
        );
    project
}

/// Two rows whose passes are in doubt, because the revision that they ran for has another heading.
fn with_other_revision() -> Project {
    let (project, rules) = (Project::with_page(""), ["Keys MUST rotate daily.", "Ids MUST be unique."]);
    for revision in ["draft", "2026-01-01"] {
        project.write(
            &format!("spec/specification/{revision}/a.mdx"),
            format!("## In {revision}\n\n{}", rules.join("\n\n")),
        );
    }
    project.append("sep-trace.toml", "[[implementation]]\nname = 'a'\nresults = 'results'\nrevisions = '2026-01-01'\n");
    project.results("server-a", &[("sep-1-c0", "SUCCESS"), ("sep-1-c1", "SUCCESS")]);
    project.rows(&rules.map(|rule| ("/specification/draft/a", rule))).standings();
    project
}

#[test]
fn the_manifest_schema_describes_what_is_written_and_no_more() {
    let project = Project::example();
    project.append(
        "seps/sep-27.yaml",
        "  - text: Unkeyed.\n  - {check: a, issue: x, text: Every page except the final 2 MUST carry a nextCursor field.}\n  \
         - {excluded: Unseen., issue: x, url: 'https://else.example', revisions: draft, text: It MUST be so.}\n  \
- {excluded: Cut., text: MUST carry a `nextCursor` field}\n",
    );
    project
        .append("example/baselines/tiny-server.yaml", "  - basics\n  - other\n")
        .write(
            "example/results/tiny-server/server-other-2026-01-01T00-00-00-000Z/checks.json",
            r#"[{"id": "x", "status": "FAILURE"}]"#,
        )
        .write(
            "example/results/tiny-server/more/checks.json",
            r#"[{"id": "y", "status": "FAILURE"}, {"id": "log", "status": "INFO"}]"#,
        )
        .append("sep-trace.toml", "[[implementation]]\nname = 'none'\nlegs = 'server'\n");
    project.write("example/results/tiny-server/s-2026-01-01T00-00-00-000Z/log", "");
    project.write(
        "code/a.rs",
        format!("//= {SITE}\n//= type=todo\n//= reason=Later.\n//= tracking-issue=1\n//# Words.\n"),
    );
    // A paraphrase that was confirmed, and whose link then came to miss its sentence.
    let paraphrase = "  - {check: p, text: Each page except the final one MUST carry a nextCursor field., url: LINK}\n";
    let paging = "https://relay.example.org/specification/draft/channels#paging";
    let rows = project.read("seps/sep-27.yaml");
    project
        .write("seps/sep-27.yaml", rows.clone() + &paraphrase.replace("LINK", paging))
        .run("fix --confirm p")
        .exits(0);
    project.write("seps/sep-27.yaml", rows + &paraphrase.replace("LINK", &paging.replace("paging", "nowhere")));
    let manifests = ["--compat", "--no-site"].map(|flags| {
        project.run(&format!("build --allow-empty --code code {flags}")).exits(0);
        project.manifest()
    });
    let (schema, manual) = (schema("manifest"), read("docs/manifest.md"));
    let tested = Project::with_page("Keys MUST rotate.");
    tested
        .write("a.py", format!("#= {SITE}/specification/draft/a\n#= type=test\n#% Keys MUST rotate.\ndef test_keys():"))
        .write("r.xml", "<testsuite><testcase classname='a' name='test_keys'><failure/></testcase></testsuite>");
    tested.run("build --no-site --code a.py --results r.xml").exits(0);
    describes_exactly(&schema, &[&manifests[..], &[with_other_revision().manifest(), tested.manifest()]].concat());
    for key in described_keys(&schema) {
        assert!(manual.contains(&format!("`{key}`")), "{key} is not documented");
    }
}

#[test]
fn the_gate_schema_describes_what_is_written_and_no_more() {
    let project = Project::example();
    project.commit().append("example/spec/docs/specification/draft/transport.mdx", "\nIt **MUST** close when idle.\n");
    let plain = [("35", 0), ("1", 0), ("99", 1), ("42", 1), ("42 --since HEAD", 1), ("27 --reference tiny-server", 1)]
        .map(|(arguments, status)| project.run(&format!("gate {arguments} --format json")).exits(status).json());
    assert_eq!(column(&json!(plain[..3]), "outcome"), ["met", "exempt", "not-met"]);
    let topic = numbered_and_cited().run("gate keys --format json").exits(1).json();
    describes_exactly(&schema("gate"), &[&plain[..], &[topic]].concat());
}

#[test]
fn the_impact_schema_describes_what_is_written_and_no_more() {
    // A row's quote, and its section before and after the change: one for each effect.
    let changes = [
        ("Keys SHOULD rotate daily.", None, "Keys MUST rotate daily."),
        ("Clients MUST wait 5 seconds first.", None, "Clients MUST wait 9 seconds first."),
        ("Owls MUST hoot twice.", None, "Text."),
        ("A relay MUST drop stale frames.", None, "Every relay MUST drop stale frames."),
        ("Senders MUST sign each message.", None, "Senders MUST sign each message except pings."),
        ("Ids MUST be unique.", None, "## 9. S5\n\nIds MUST be unique."),
        ("Proxies MUST keep headers.", Some("Text."), "Proxies MUST keep headers. Caches SHOULD expire."),
    ];
    let page = |sections: [&str; 7]| {
        sections.iter().enumerate().map(|(at, text)| format!("## S{at}\n\n{text}\n\n")).collect::<String>()
    };
    let project = Project::with_page(&page(changes.map(|(quote, before, _)| before.unwrap_or(quote))));
    let paths: Vec<String> = (0..changes.len()).map(|at| format!("/a#s{at}")).collect();
    project.rows(&paths.iter().zip(changes).map(|(path, (quote, ..))| (path.as_str(), quote)).collect::<Vec<_>>());
    let impact = || project.run("impact --since HEAD --format json").exits(0).json();
    project.commit();
    let unchanged = impact();
    project.write("spec/a.mdx", page(changes.map(|(.., after)| after)));
    let (changed, schema) = (impact(), schema("impact"));
    assert_eq!(json!(column(&changed["rows"], "effect")), schema["$defs"]["row"]["properties"]["effect"]["enum"]);
    project.write("spec/specification/draft/a.mdx", "Keys MUST rotate.");
    describes_exactly(&schema, &[unchanged, changed, impact()]);
}

#[test]
fn the_schemas_of_findings_and_decisions_describe_what_is_written_and_no_more() {
    let project = Project::example();
    project.commit().replace(
        "example/spec/docs/specification/draft/transport.mdx",
        "**MUST** answer",
        "**MAY** answer",
    );
    let json = |arguments: &str| project.commit().run(&format!("{arguments} --format json")).json();
    let cited = numbered_and_cited();
    let of_cited = |arguments: &str| cited.run(&format!("{arguments} --format json")).json();
    describes_exactly(&schema("check"), &[json("check")]);
    let revised = with_other_revision();
    let shared = Project::with_page("Clients and servers MUST rotate keys.");
    let of_shared = |arguments: &str| shared.run(&format!("{arguments} --format json")).json();
    let uncovered = [json("review --uncovered"), of_cited("review --uncovered"), of_shared("review --uncovered")];
    shared.rows(&[("/a", "Clients and servers SHOULD rotate keys."); 2]);
    let queues = [json("review"), revised.run("review --format json").json(), of_shared("review")];
    describes_exactly(&schema("review"), &[queues, uncovered].concat());
    describes_exactly(
        &schema("show"),
        &[
            ["42", "27", "origin-checked", "tiny-server"].map(|name| json(&format!("show {name}"))).to_vec(),
            vec![of_cited("show k"), of_cited("show code/a.rs:1")],
        ]
        .concat(),
    );
    describes_exactly(&schema("coverage"), &[json("coverage"), of_cited("coverage"), of_shared("coverage")]);
    describes_exactly(&schema("find"), &[json("find cursor"), json("find --undeclared")]);
    describes_exactly(
        &schema("score"),
        &[json("score"), crate::score::with_one_cause().run("score --format json").json()],
    );
    describes_exactly(&schema("fix"), &[json("fix"), json("fix --retire sep-27-cursor-lifetime")]);
    project.append(
        "example/spec/docs/specification/draft/errors.mdx",
        "\nEvery page except the final one **MUST** carry a `nextCursor` field.\n",
    );
    project.run("fix --confirm sep-27-next-cursor").exits(0);
    let apart = Project::with_page("> Keys MUST rotate.\n\n## B\n\nIds MUST differ.");
    apart.rows(&[("/a", "Keys MUST rotate. / Ids MUST differ.")]).standings();
    let before = revised.read(LOCK);
    revised.run("fix --confirm sep-1-c0 --revision 2026-01-01").exits(0);
    revised.write(LOCK, format!("<<<<<<<\n{before}=======\n{}>>>>>>>\n", revised.read(LOCK))).run("fix").exits(0);
    let locks = [project, apart, revised].map(|each| toml::from_str(&each.read("seps/traceability.lock")).unwrap());
    cited.run("fix").exits(0);
    cited.run("fix --retire code/a.rs:1").exits(0);
    let of_citations = toml::from_str(&cited.read("seps/traceability.lock")).unwrap();
    describes_exactly(&schema("lock"), &[&locks[..], &[of_citations]].concat());
}

#[test]
fn the_config_schema_has_the_keys_that_are_read() {
    let (project, schema, manual) = (Project::example(), schema("config"), read("docs/config.md"));
    jsonschema::validate(&schema, &toml::from_str::<Value>(&project.read("sep-trace.toml")).unwrap()).unwrap();
    // The message about an unknown key lists the known ones.
    let known =
        |config: &str| project.write("sep-trace.toml", config).run("check --format json").column("message").remove(0);
    let messages = known("x = 1")
        + &known("[proposals]\nx = 1")
        + &known("[controls]\nx = 1")
        + &known("[[citation_pattern]]\nx = 1")
        + &known("[[implementation]]\nx = 1")
        + &known("[[implementation]]\n[[implementation.run]]\nx = 1");
    let accepted: BTreeSet<String> =
        messages.split('`').skip(1).step_by(2).filter(|key| *key != "x").map(str::to_owned).collect();
    assert_eq!(described_keys(&schema), accepted);
    assert!(accepted.iter().all(|key| manual.contains(&format!("`{key}`"))));

    let log = Project::example().run("check --format sarif").json();
    let rules = log["runs"][0]["tool"]["driver"]["rules"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|rule| rule["defaultConfiguration"]["level"] != "error");
    assert_eq!(schema["properties"]["levels"]["propertyNames"]["enum"], json!(column(&rules.cloned().collect(), "id")));
}

#[test]
fn the_requirement_schema_has_the_keys_that_are_read() {
    let project = Project::empty();
    let help = project.write("seps/sep-1.yaml", "zzzzzzzz: 1\nrequirements: [{zzzzzzzz: 1}]").run("check").stdout;
    let named: BTreeSet<String> =
        between(&help, "the valid keys here are ", "\n").flat_map(|keys| keys.split(", ")).map(str::to_owned).collect();
    assert_eq!(described_keys(&schema("requirements")), named);
    assert!(named.iter().all(|key| read("docs/requirement-files.md").contains(&format!("`{key}`"))));
}
