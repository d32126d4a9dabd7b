//! The workflow that `init` writes, the one for a spec's repository, and the pre-commit hook.

use serde_json::{Value, json};

use crate::{
    job::{Job, yaml},
    support::{BINARY, Project, Run, tree},
};

const REFRESH: &str = ".github/workflows/refresh.yml";
const IMPACT: &str = ".github/workflows/impact.yml";

#[test]
fn init_writes_a_config_that_builds_and_overwrites_nothing() {
    let project = Project::empty();
    project.write("src/seps/sep-1.yaml", "sep: 1\n").write("spec/docs/specification/draft/a.mdx", "Text.");
    project.results("go \"sdk\"/s", &[("sep-1-a", "SUCCESS")]).results("rust-sdk/s", &[("sep-1-a", "SUCCESS")]);
    project.run("init").exits(0);
    insta::assert_snapshot!(project.read("sep-trace.toml"));
    project.run("build").exits(0).says("rust-sdk");

    project
        .append("sep-trace.toml", "# mine\n")
        .run("init --github --action some/where@abc")
        .exits(0)
        .says("Kept sep-trace.toml");
    let workflow = project.read(".github/workflows/sep-trace.yml");
    assert!(workflow.contains("uses: some/where/upload@abc") && workflow.contains("- \"rust-sdk\""));
    let before = tree(&project.path(""));
    project.run("init --github").exits(1).says("never overwrites");
    assert!(tree(&project.path("")) == before && project.read("sep-trace.toml").ends_with("# mine\n"));
}

/// A repository `suite` with this `spec` in its config, beside a checkout `relay` whose pages are in `docs`.
fn beside_a_spec(spec: &str) -> Project {
    let project = Project::empty();
    project.write("suite/sep-trace.toml", format!("spec = {spec}\n[[implementation]]\nname = 'sdk'\n"));
    project.write("suite/own/a.md", "Text.").write("relay/docs/a.md", "Text.");
    project.git("init -q suite");
    project.git("init -q relay");
    project.git("-C relay remote add origin https://me:secret@github.com/acme/relay.git");
    project
}

/// What the written workflow passes to the reusable one beside `fix`, and whether it asks to name the spec.
fn spec_inputs(project: &Project) -> (Value, bool) {
    let mut init = project.command(BINARY);
    Run::of(init.current_dir(project.path("suite")).args(["init", "--github"])).exits(0);
    let written = project.read("suite/.github/workflows/sep-trace.yml");
    let mut job = serde_saphyr::from_str::<Value>(&written).unwrap()["jobs"]["refresh"].take();
    assert_eq!(job["secrets"], json!({ "token": "${{ secrets.SEP_TRACE_TOKEN }}" }));
    let with = job["with"].as_object_mut().unwrap();
    assert!(with.keys().all(|input| yaml(REFRESH)["on"]["workflow_call"]["inputs"].get(input).is_some()));
    with.remove("fix");
    (job["with"].take(), written.contains("EDIT: say which repository"))
}

#[test]
fn init_keeps_the_spec_that_the_config_names() {
    let (url, mcp) = ("https://relay.example", "modelcontextprotocol/modelcontextprotocol");
    let cases = [
        ("'https://relay.example=own'", json!({}), false),
        ("'../modelcontextprotocol'", json!({ "spec-repository": mcp }), false),
        ("[]", json!({ "spec-repository": mcp }), true),
        ("'https://relay.example=../relay'", json!({ "spec-repository": "acme/relay", "spec-url": url }), false),
        ("'https://relay.example=../absent'", json!({ "spec-repository": "OWNER/SPEC", "spec-url": url }), true),
        ("'https://relay.example=../relay/docs'", json!({ "clone": "acme/relay ../relay\n" }), false),
        (
            "['spec', 'https://relay.example=own', 'https://github.com/acme/auth/blob/v2=../auth']",
            json!({ "clone": format!("{mcp} spec\nacme/auth@v2 ../auth\n") }),
            false,
        ),
    ];
    for (spec, inputs, is_guess) in cases {
        assert_eq!(spec_inputs(&beside_a_spec(spec)), (inputs, is_guess), "{spec}");
    }
}

#[test]
fn init_takes_a_submodule_at_its_pinned_commit() {
    let project = beside_a_spec("'https://relay.example=pinned/docs'");
    let steps = ["-C relay add -A", "-C relay commit -qm one"];
    let add = ["-C suite -c protocol.file.allow=always submodule -q add ../relay pinned", "-C suite commit -qm one"];
    steps.iter().chain(&add).for_each(|step| drop(project.git(step)));
    assert_eq!(spec_inputs(&project), (json!({ "submodules": true }), false));
}

#[test]
fn a_cloned_spec_is_at_its_ref_and_stays_out_of_the_proposal() {
    let server = Project::empty();
    server.write("acme/relay/a.md", "Old.");
    let git = |arguments: &str| drop(server.git(&format!("-C acme/relay {arguments}")));
    ["init -q", "add -A", "commit -qm one", "branch v1"].into_iter().for_each(git);
    server.write("acme/relay/a.md", "New.");
    git("commit -qam two");

    let mut job = Job::on(Project::empty().commit());
    job.set("GITHUB_SERVER_URL", server.path(""));
    let lines = "acme/relay ./the spec\n\nacme/relay@v1 specs/old\n";
    job.step(REFRESH, "Clone the spec's repositories", &[("inputs.clone", lines)]).exits(0);
    assert_eq!(["the spec/a.md", "specs/old/a.md"].map(|page| job.checkout.read(page)), ["New.", "Old."]);
    assert_eq!(job.checkout.git("status --short").stdout, "");
}

#[test]
fn a_pr_gets_one_comment_and_only_once_it_touches_a_row() {
    let calls = |changed, known: &str| {
        let mut job = Job::within(Project::empty());
        job.checkout.write("report.md", "The report.\n").write("known", known).write("calls", "");
        job.tool("gh", r#"if [ "$2" = --paginate ]; then cat known; else echo "$4 $5 $7" >> calls; fi"#);
        job.set("GITHUB_REPOSITORY", "acme/relay");
        let values = [("github.event.pull_request.number", "7"), ("needs.impact.outputs.changed", changed)];
        job.step(IMPACT, "Comment on the PR", &values).exits(0);
        assert_eq!(job.checkout.read("body.md"), "<!-- sep-trace impact -->\n\nThe report.\n");
        job.checkout.read("calls")
    };
    assert_eq!(calls("false", ""), "");
    assert_eq!(calls("true", ""), "POST repos/acme/relay/issues/7/comments body=@body.md\n");
    assert_eq!(calls("false", "11\n12\n"), "PATCH repos/acme/relay/issues/comments/12 body=@body.md\n");
}

#[test]
fn each_pre_commit_hook_stops_new_drift_alone() {
    for hook in yaml(".pre-commit-hooks.yaml").as_array().unwrap() {
        let entry = hook["entry"].as_str().unwrap().strip_prefix("sep-trace ").unwrap();
        let (command, project) = (format!("{entry} {}", hook["args"][0].as_str().unwrap()), Project::example());
        project.commit().run(&command).exits(0);
        project.replace("seps/sep-35.yaml", "MUST", "MAY").run(&command).exits(1).says("keyword-changed");
    }
}

#[test]
fn github_is_given_paths_from_the_top_of_the_repository() {
    let project = Project::with_page("## Other\n\nA relay MUST drop stale frames.\n");
    project.rows(&[("/a#frames", "A relay MUST drop stale frames.")]).commit();
    project.write("ci/sep-trace.toml", "seps = '../seps'\nspec = 'https://spec.example=../spec'\n");
    let in_folder = |arguments: &str| {
        let mut check = project.command(BINARY);
        Run::of(check.current_dir(project.path("ci")).args(arguments.split(' ')))
    };
    let from_top = |arguments: &str| project.run(&format!("{arguments} --config ./ci/sep-trace.toml"));
    for run in [&in_folder as &dyn Fn(&str) -> _, &from_top] {
        run("check --format github").says("::warning file=seps/sep-1.yaml,line=4,");
        let result = &run("check --format sarif").json()["runs"][0]["results"][0];
        let region = json!({ "startLine": 4, "startColumn": 11, "endLine": 4, "endColumn": 44 });
        let place = json!({ "artifactLocation": { "uri": "seps/sep-1.yaml" }, "region": region });
        assert_eq!(result["locations"][0]["physicalLocation"], place);
    }
}

#[test]
fn sarif_has_what_code_scanning_requires_and_an_alert_outlives_an_edit_above_it() {
    let project = Project::example();
    let run = || project.run("check --format sarif").json()["runs"][0].take();
    let before = run();
    for rule in before["tool"]["driver"]["rules"].as_array().unwrap() {
        for key in ["shortDescription", "fullDescription", "help"] {
            assert!((1..=1024).contains(&rule[key]["text"].as_str().unwrap().len()), "{rule}");
        }
    }
    project.write("seps/sep-27.yaml", format!("# A new line.\n{}", project.read("seps/sep-27.yaml")));
    let (before, after) = (&before["results"][0], &run()["results"][0]);
    assert!(before["partialFingerprints"]["primaryLocationLineHash"].is_string());
    assert!(before["partialFingerprints"] == after["partialFingerprints"] && before["locations"] != after["locations"]);
}

#[cfg(unix)]
#[test]
fn a_prerelease_becomes_the_latest_release_neither_on_github_nor_on_npm() {
    for (version, is_prerelease) in [("1.0.0", false), ("1.0.0-rc.1", true), ("1.0.0+a-b", false)] {
        let mut job = Job::fresh(Project::empty());
        job.set("GITHUB_REF_NAME", format!("v{version}"));
        job.checkout.write("packaging/checksums.sh", "");
        ["node", "tar", "jq"].iter().for_each(|tool| job.tool(tool, ""));
        job.tool("gh", "echo gh \"$@\"");
        job.tool("npm", "[ \"$1\" = view ] || echo npm \"$@\"");
        let printed = |step| job.step(".github/workflows/release.yml", step, &[]).exits(0).stdout;
        assert_eq!(printed("Create the release").contains("--prerelease"), is_prerelease);
        let published = printed("Publish the tarballs");
        assert_eq!(published.matches("npm publish").count(), 4);
        assert_eq!(published.matches("--tag next").count(), if is_prerelease { 4 } else { 0 });
    }
}
