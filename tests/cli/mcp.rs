//! The MCP server. `tests/clients` has the official SDK's client drive it too.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Stdio},
};

use serde_json::{Value, json};

use crate::support::{BINARY, Project, column, tree};

const PAGE: &str = "example/spec/docs/specification/draft/transport.mdx";

struct Agent {
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Agent {
    fn start(project: &Project, flags: &[&str]) -> Self {
        Self::start_in(project, "", flags)
    }

    fn start_in(project: &Project, folder: &str, flags: &[&str]) -> Self {
        let mut server = project
            .command(BINARY)
            .current_dir(project.path(folder))
            .arg("mcp")
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut agent = Self { output: BufReader::new(server.stdout.take().unwrap()), server };
        let client = json!({ "name": "test", "version": "1" });
        agent.request(
            "initialize",
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client }),
        );
        agent.send(br#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
        agent
    }

    fn send(&mut self, line: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string().as_bytes());
        let mut answers = (&mut self.output).lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        answers.find(|answer| answer["id"] == 1).unwrap()
    }

    fn tools(&mut self) -> Value {
        self.request("tools/list", json!({}))["result"]["tools"].take()
    }

    /// A page, or what the tool says is wrong.
    fn call(&mut self, name: &str, arguments: Value) -> Result<Value, String> {
        let mut result = self.request("tools/call", json!({ "name": name, "arguments": arguments }))["result"].take();
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(result["structuredContent"].take()) }
    }

    #[track_caller]
    fn refuses(&mut self, name: &str, arguments: Value, why: &str) {
        let said = self.call(name, arguments).unwrap_err();
        assert!(said.contains(why), "{said}");
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
fn each_tool_gives_the_json_of_its_command_as_its_schema_says() {
    let project = Project::example();
    project.commit().replace(PAGE, "MUST", "SHOULD");
    let mut agent = Agent::start(&project, &["--allow-edits"]);
    let tools = agent.tools();
    let calls = [
        ("check", json!({})),
        ("check --only quote-gone --baseline HEAD", json!({ "only": ["quote-gone"], "baseline": "HEAD" })),
        ("find cursor --in /specification/draft", json!({ "words": "cursor", "in": "/specification/draft" })),
        ("find --undeclared", json!({ "undeclared": true })),
        ("coverage /specification/draft", json!({ "prefix": "/specification/draft" })),
        ("show 42", json!({ "name": "42" })),
        ("score tiny-server --revision draft", json!({ "name": "tiny-server", "revision": "draft" })),
        (
            "gate 42 --reference tiny-server --since HEAD",
            json!({ "name": "42", "reference": "tiny-server", "since": "HEAD" }),
        ),
        ("impact --since HEAD", json!({ "since": "HEAD" })),
        ("review", json!({})),
        ("fix --dry-run", json!({ "dryRun": true })),
    ];
    for (command, arguments) in calls {
        let name = command.split(' ').next().unwrap();
        let tool = tools.as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap();
        jsonschema::validate(&tool["inputSchema"], &arguments).unwrap();
        let page = agent.call(name, arguments).unwrap();
        jsonschema::validate(&tool["outputSchema"], &page).unwrap();
        assert_eq!(page["result"], project.run(&format!("{command} --format json")).json(), "{command}");
    }
}

#[test]
fn a_long_answer_comes_in_pages_of_one_state() {
    let project = Project::with_page(&(0..400).map(|at| format!("Relay {at} MUST answer.\n\n")).collect::<String>());
    let mut agent = Agent::start(&project, &[]);
    let mut pages = vec![agent.call("coverage", json!({})).unwrap()];
    while let Some(cursor) = pages[pages.len() - 1]["nextCursor"].as_str() {
        pages.push(agent.call("coverage", json!({ "cursor": cursor })).unwrap());
    }
    assert!(
        pages.len() > 2
            && pages.iter().all(|page| page["pages"] == pages.len() && page["result"].to_string().len() <= 16_002)
    );
    let joined: Value = pages.iter().flat_map(|page| page["result"].as_array().unwrap().clone()).collect();
    assert_eq!(joined, project.run("coverage --format json").json());

    project.replace("spec/a.mdx", "Relay 0 MUST answer.", "");
    agent.refuses("coverage", json!({ "cursor": pages[0]["nextCursor"] }), "has changed");
}

#[test]
fn it_edits_only_when_allowed_and_then_as_fix_does() {
    let [project, by_command] = [Project::example(), Project::example()];
    let before = tree(&project.path(""));
    let mut agent = Agent::start(&project, &[]);
    assert_eq!(
        column(&agent.tools(), "name"),
        ["check", "find", "coverage", "show", "score", "gate", "impact", "review"]
    );
    let row = agent.call("review", json!({})).unwrap()["result"][0].take();
    assert_eq!(agent.call("review", json!({ "name": row["row"] })).unwrap()["result"], json!([row]));
    let (name, at) = (row["row"].as_str().unwrap(), row["candidates"][0]["id"].as_str().unwrap());
    let decision = json!({ "decision": "accept", "name": name, "at": [at] });
    agent.refuses("fix", decision.clone(), "--allow-edits");
    agent.refuses("gate", json!({ "name": "42", "complete": true }), "unknown field `complete`");

    let mut agent = Agent::start(&project, &["--allow-edits"]);
    agent.refuses("fix", json!({ "decision": "repair", "name": name }), "unknown variant");
    agent.refuses("fix", json!({ "name": name }), "pass both");
    assert_eq!(tree(&project.path("")), before);
    agent.call("fix", decision).unwrap();
    by_command.run(&format!("fix --accept {name} --at {at}")).exits(0);
    assert!(tree(&project.path("")) == tree(&by_command.path("")) && tree(&project.path("")) != before);
}

#[test]
fn paths_stay_inside_the_project() {
    let (project, other) = (Project::example(), Project::example());
    project.copy(&project.path("example/spec"), "older");
    let mut agent = Agent::start(&project, &[]);
    assert_eq!(agent.call("impact", json!({ "since": "older" })).unwrap()["result"]["rows"], json!([]));

    let beside = format!("older/../../{}", other.path("").file_name().unwrap().display());
    let outside = [other.path("").display().to_string(), beside].into_iter();
    #[cfg(unix)]
    let outside =
        outside.chain(std::os::unix::fs::symlink(other.path(""), project.path("link")).map(|()| "link".into()));
    for folder in outside {
        agent.refuses("impact", json!({ "since": format!("{folder}/example/spec") }), "outside the project");
        agent.refuses("gate", json!({ "name": "42", "since": format!("{folder}/absent") }), "outside the project");
        for revision in ["", "HEAD:"] {
            let baseline = format!("{revision}{folder}/seps/traceability.json");
            agent.refuses("check", json!({ "baseline": baseline }), "outside the project");
        }
    }
}

#[test]
fn it_follows_the_disk_outlives_what_is_broken_and_ends_with_its_client() {
    let project = Project::example();
    let mut agent = Agent::start(&project, &[]);
    project.append("seps/sep-35.yaml", "sep: 36\n");
    agent.refuses("show", json!({ "name": "42" }), "the key `sep` appears twice");
    assert_eq!(
        column(&agent.call("check", json!({ "file": "sep-35.yaml" })).unwrap()["result"], "code"),
        ["invalid-yaml"]
    );
    project.replace("seps/sep-35.yaml", "sep: 36\n", "").append("sep-trace.toml", "[[");
    assert_eq!(column(&agent.call("check", json!({})).unwrap()["result"], "code"), ["invalid-config"]);
    project.write("sep-trace.toml", "");
    assert!(agent.call("check", json!({})).unwrap()["notes"][0].as_str().unwrap().starts_with("No quote was checked"));

    [&b"{\"a\":"[..], b"\xff\xfe", b"[]", b"{}"].iter().for_each(|line| agent.send(line));
    agent.refuses("show", json!({ "name": 42 }), "invalid arguments");
    assert_eq!(agent.request("tools/call", json!({ "name": "build" }))["error"]["code"], -32602);
    drop(agent.server.stdin.take());
    assert_eq!(agent.server.wait().unwrap().code(), Some(0));
}

#[test]
fn paths_start_from_the_config_and_flags_from_where_the_server_started() {
    let project = Project::example();
    project.copy(&project.path("example/spec"), "older");
    project.write("example/suite.ts", "check('sep-27-retry-after');").commit();
    let flags = "--config=../sep-trace.toml --spec=https://relay.example.org=spec --results=sdk=results/tiny-server --sets=requirements --code=*.ts";
    let mut agent = Agent::start_in(&project, "example", &flags.split(' ').collect::<Vec<_>>());
    let mut result = |tool, arguments| agent.call(tool, arguments).unwrap()["result"].take();
    for baseline in ["seps/traceability.json", "HEAD", "HEAD:seps/traceability.json"] {
        let found = result("check", json!({ "baseline": baseline, "only": ["keyword-changed"] }));
        assert_eq!(column(&found, "level"), ["note"], "{baseline}");
    }
    for file in ["sep-27.yaml", "./seps/sep-27.yaml", project.path("seps/sep-27.yaml").to_str().unwrap()] {
        let found = result("check", json!({ "file": file, "only": ["keyword-changed"] }));
        assert_eq!(column(&found, "file"), ["seps/sep-27.yaml"]);
    }
    assert_eq!(result("impact", json!({ "since": "older" }))["rows"], json!([]));
    assert_eq!(result("score", json!({}))[0]["implementation"], "sdk");
    assert!(result("show", json!({ "name": "sep-27-retry-after" })).to_string().contains("example/suite.ts"));
}
