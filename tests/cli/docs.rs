//! Keeps the manual and the schemas in step with the binary.

use std::{collections::BTreeSet, path::Path};

use serde_json::{Value, json};

use crate::support::{Project, ROOT, between, column, tree};

fn read(name: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

fn schema(name: &str) -> Value {
    serde_json::from_str(&read(&format!("schema/{name}.schema.json"))).unwrap()
}

fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|gap: char| !gap.is_ascii_lowercase() && gap != '-');
    words
        .filter(|word| word.starts_with("--") && !word.starts_with("---") && word.len() > 2 && *word != "--help")
        .collect()
}

#[test]
fn the_command_reference_has_each_command_and_flag() {
    let (project, manual) = (Project::empty(), read("docs/commands.md"));
    let help = project.run("--help").stdout;
    let listed =
        between(&help, "Commands:\n", "\n\n").next().unwrap().lines().filter_map(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|command| *command != "help").collect();
    assert_eq!(between(&manual, "\n## `", "`").collect::<Vec<_>>(), commands);

    let section = |heading: &str| manual.split(heading).nth(1).unwrap().split("\n## ").next().unwrap().to_owned();
    let inputs = section("## Inputs");
    for command in commands {
        let help = project.run(&format!("{command} -h")).says(&format!("Example:\n  sep-trace {command} ")).stdout;
        let own = section(&format!("## `{command}`"));
        let documented: BTreeSet<_> = flags(&own).into_iter().chain(flags(&inputs)).collect();
        assert!(
            flags(&help).is_subset(&documented) && flags(&own).is_subset(&flags(&help)),
            "{command}: {:?}",
            flags(&help)
        );
    }
    project.run("completions bash").exits(0).says("--allow-empty");
}

#[test]
fn the_findings_reference_has_each_code_at_its_level() {
    let log = Project::example().run("check --format sarif").json();
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    let expected: Vec<String> = rules
        .iter()
        .map(|rule| {
            format!("`{}` | {}", rule["id"].as_str().unwrap(), rule["defaultConfiguration"]["level"].as_str().unwrap())
        })
        .collect();
    let manual = read("docs/findings.md");
    let documented = manual
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| line.split(" | ").take(2).collect::<Vec<_>>().join(" | ")[2..].to_owned());
    assert_eq!(documented.collect::<Vec<_>>(), expected);
}

/// The keys of all `properties` in a schema.
fn described_keys(schema: &Value) -> BTreeSet<String> {
    let own = schema.get("properties").and_then(Value::as_object).into_iter().flat_map(|keys| keys.keys().cloned());
    let inner = schema.as_object().into_iter().flat_map(|object| object.values()).flat_map(described_keys);
    own.chain(inner).collect()
}

#[test]
fn the_manifest_schema_describes_what_is_written_and_no_more() {
    let project = Project::example();
    project.append(
        "seps/sep-27.yaml",
        "  - text: Unkeyed.\n  - {check: a, issue: x, text: A server SHOULD return at most 9 channels on one page.}\n",
    );
    project
        .append("example/baselines/tiny-server.yaml", "  - basics\n")
        .append("sep-trace.toml", "[[implementation]]\nname = 'none'\n");
    project.write("example/results/tiny-server/s-2026-01-01T00-00-00-000Z/log", "");
    let schema = schema("manifest");
    for flags in ["--compat", "--no-site"] {
        project.run(&format!("build --allow-empty {flags}")).exits(0);
        jsonschema::validate(&schema, &project.manifest()).unwrap();
    }
    let (written, manual) = (project.read("seps/traceability.json"), read("docs/manifest.md"));
    for key in described_keys(&schema) {
        assert!(written.contains(&format!("\"{key}\":")), "{key} is never written");
        assert!(manual.contains(&format!("`{key}`")), "{key} is not documented");
    }
    assert!(!jsonschema::is_valid(&schema, &serde_json::from_str(&written.replace("\"quote\"", "\"other\"")).unwrap()));
}

#[test]
fn the_config_schema_has_the_keys_that_are_read() {
    let (project, schema, manual) = (Project::example(), schema("config"), read("docs/config.md"));
    jsonschema::validate(&schema, &toml::from_str::<Value>(&project.read("sep-trace.toml")).unwrap()).unwrap();
    // The message about an unknown key lists the known ones.
    let known =
        |config: &str| project.write("sep-trace.toml", config).run("check --format json").column("message").remove(0);
    let messages = known("x = 1") + &known("[[implementation]]\nx = 1");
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
        between(&help, "the keys here are ", "\n").flat_map(|keys| keys.split(", ")).map(str::to_owned).collect();
    assert_eq!(described_keys(&schema("requirements")), named);
    assert!(named.iter().all(|key| read("docs/requirement-files.md").contains(&format!("`{key}`"))));
}

#[test]
fn links_in_the_manual_lead_somewhere() {
    let pages = tree(&Path::new(ROOT).join("docs"))
        .into_keys()
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"));
    for page in pages.chain(["README.md".to_owned()]) {
        for link in between(&read(&page), "](", ")").filter(|link| !link.starts_with("http") && !link.starts_with('#'))
        {
            assert!(
                Path::new(ROOT).join(&page).with_file_name(link.split('#').next().unwrap()).exists(),
                "{page}: {link}"
            );
        }
    }
}
