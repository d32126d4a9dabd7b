//! Runs the shell steps of the action and of the reusable workflow, as they stand in their files, on a scratch
//! repository. What only GitHub can do (artifacts, the cache, the PR, Pages) is done here by copying files.

use std::{collections::BTreeMap, path::Path};

use serde_json::Value;

use crate::support::{BINARY, Project, ROOT, Run, tree};

const IMPLEMENTATIONS: [&str; 3] = ["modern-server", "dual-era-server", "tiny-server"];
const BASICS: &str = "example/results/modern-server/server-basics-2026-09-14T06-00-00-000Z/checks.json";

/// One job: a checkout, and the runner's files beside it.
pub(crate) struct Job {
    pub(crate) checkout: Project,
    runner: Project,
}

impl Job {
    fn on(repository: &Project) -> Self {
        let checkout = Project::empty();
        Run::of(checkout.command("git").args(["clone", "-q"]).arg(repository.path("")).arg(".")).exits(0);
        Self::within(checkout)
    }

    pub(crate) fn within(checkout: Project) -> Self {
        let runner = Project::empty();
        runner
            .write("output", "")
            .write("summary", "")
            .write("sep-trace/bin/sep-trace", format!("#!/bin/sh\nexec '{BINARY}' \"$@\"\n"));
        Run::of(runner.command("chmod").args(["+x", "sep-trace/bin/sep-trace"])).exits(0);
        Self { checkout, runner }
    }

    /// `values` gives each `${{ expression }}` in the step's `env`; an input falls back to its default.
    pub(crate) fn step(&self, file: &str, name: &str, values: &[(&str, &str)]) -> Run {
        let document: Value =
            serde_saphyr::from_str(&std::fs::read_to_string(Path::new(ROOT).join(file)).unwrap()).unwrap();
        let jobs = document["jobs"].as_object().into_iter().flat_map(|jobs| jobs.values()).chain([&document["runs"]]);
        let step = jobs.filter_map(|job| job["steps"].as_array()).flatten().find(|step| step["name"] == name).unwrap();
        let script = step["run"].as_str().unwrap();
        assert!(!script.contains("${{"), "inputs reach the shell through `env` alone");

        let mut shell = self.checkout.command("bash");
        for (variable, template) in step["env"].as_object().into_iter().flatten() {
            let expression = template.as_str().unwrap().trim_matches(['$', '{', '}', ' ']);
            let given = values.iter().find(|(known, _)| *known == expression).map(|(_, value)| *value);
            shell.env(
                variable,
                given
                    .or(document["inputs"][expression.trim_start_matches("inputs.")]["default"].as_str())
                    .unwrap_or_default(),
            );
        }
        let files = [("RUNNER_TEMP", ""), ("GITHUB_OUTPUT", "output"), ("GITHUB_STEP_SUMMARY", "summary")];
        shell.envs(files.map(|(variable, name)| (variable, self.runner.path(name))));
        shell.env("GITHUB_ACTION_PATH", Path::new(ROOT).join(file).parent().unwrap());
        Run::of(shell.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]))
    }

    pub(crate) fn outputs(&self) -> BTreeMap<String, String> {
        self.runner
            .read("output")
            .lines()
            .map(|line| line.split_once('=').unwrap())
            .map(|(key, value)| (key.into(), value.into()))
            .collect()
    }

    /// Uploads each implementation's results, and unpacks them as `download-artifact` does: a lone one flat.
    fn download(&self, results: &Project, names: &[&str], source: &str) {
        for name in names {
            let tester = Job::on(results);
            tester.checkout.copy(&results.path(&format!("example/results/{name}")), "results");
            tester
                .step(
                    "upload/action.yml",
                    "Copy what sep-trace reads",
                    &[("inputs.name", name), ("inputs.source", source)],
                )
                .exits(0);
            let folder = if names.len() == 1 { String::new() } else { format!("sep-trace-results-{name}") };
            self.checkout.copy(Path::new(&tester.outputs()["folder"]), &format!(".sep-trace/results/{folder}"));
        }
    }

    fn build(&self, fix: &str) -> Run {
        self.step(
            "action.yml",
            "Run sep-trace",
            &[("inputs.artifacts", ".sep-trace/results"), ("inputs.out", ".sep-trace/site"), ("inputs.fix", fix)],
        )
    }
}

/// What a refresh proposed, once it is merged into `repository`.
struct Refresh {
    outcome: [String; 2],
    files: String,
    body: String,
}

fn refresh(repository: &Project, results: &Project, names: &[&str], source: &str, fix: &str) -> Refresh {
    const WORKFLOW: &str = ".github/workflows/refresh.yml";
    let (build, propose) = (Job::on(repository), Job::on(repository));
    build.download(results, names, source);
    build.build(fix).exits(0).says("::warning file=seps/sep-27.yaml");
    assert!(build.checkout.path(".sep-trace/site/index.html").exists());
    let outputs = build.outputs();
    let values = [
        ("steps.sep-trace.outputs.changed", &*outputs["changed"]),
        ("steps.sep-trace.outputs.report", &outputs["report"]),
    ];
    build.step(WORKFLOW, "Make the proposal", &values).exits(0);

    propose.runner.copy(&build.runner.path("proposal"), "proposal");
    propose.step(WORKFLOW, "Apply the proposal", &[]).exits(0);
    let body = propose.runner.read("proposal/body.md");
    assert_eq!(body, build.runner.read("summary"));
    repository.copy(&propose.checkout.path("seps"), "seps");
    repository.commit();
    Refresh {
        outcome: ["changed", "regressed"].map(|key| outputs[key].clone()),
        files: propose.checkout.git("status --short").stdout,
        body,
    }
}

fn committed() -> Project {
    let project = Project::example();
    project.commit();
    project
}

#[test]
fn each_change_gets_a_proposal_and_nothing_else_does() {
    let (repository, results) = (Project::example(), committed());
    std::fs::remove_file(repository.path("seps/traceability.json")).unwrap();
    let run = |source, fix| refresh(repository.commit(), &results, &IMPLEMENTATIONS, source, fix);

    let first = run("v1", "false");
    assert_eq!(
        (&first.outcome, first.files.as_str()),
        (&["true", "false"].map(String::from), "?? seps/traceability.json\n")
    );
    assert!(first.body.contains("This is the first manifest."));
    for source in ["v1", "v2"] {
        let same = run(source, "false");
        assert_eq!((same.outcome, same.files), (["false"; 2].map(String::from), String::new()));
    }

    results.replace(BASICS, "SUCCESS", "FAILURE");
    let worse = run("v3", "true");
    assert_eq!(
        (&worse.outcome, worse.files.as_str()),
        (&["true"; 2].map(String::from), " M seps/sep-27.yaml\n M seps/traceability.json\n")
    );
    assert!(worse.body.contains("modern-server pass → fail") && worse.body.contains("`v1` → `v3`"), "{}", worse.body);
}

#[test]
fn a_lone_artifact_keeps_its_name_and_source() {
    let repository = Project::example();
    let config = repository.read("sep-trace.toml");
    repository.write(
        "sep-trace.toml",
        format!("{}[[implementation]]\nname = 'tiny-server'\n", config.split("[[").next().unwrap()),
    );
    let lone = refresh(repository.commit(), &committed(), &["tiny-server"], "tiny@7", "false");
    assert_eq!(
        repository.manifest()["implementations"],
        serde_json::json!([{ "name": "tiny-server", "source": "tiny@7" }])
    );
    assert_eq!(lone.outcome[1], "false");
}

#[test]
fn a_missing_or_mislabelled_artifact_fails_loudly() {
    let repository = committed();
    for (names, missing) in [
        (&IMPLEMENTATIONS[2..], "modern-server, dual-era-server"),
        (&IMPLEMENTATIONS[..2], "tiny-server"),
        (&[], "modern-server"),
    ] {
        let job = Job::on(&repository);
        job.download(&repository, names, "v1");
        job.build("false").exits(1).says(&format!("there are no results for {missing}"));
        job.checkout.git("diff --exit-code");
    }
    let job = Job::on(&repository);
    job.download(&repository, &IMPLEMENTATIONS, "v1");
    job.checkout.write(".sep-trace/results/sep-trace-results-tiny-server/sep-trace-results.txt", "modern-server\n");
    job.build("false").exits(1).says("its label names `modern-server`");
}

#[test]
fn a_hostile_input_value_stays_a_value() {
    let repository = committed();
    let hostile = "$(touch owned); `touch owned` \"' * --check\n::error::x";
    for input in ["command", "config", "spec", "results", "artifacts", "baseline", "fix", "out"] {
        let job = Job::on(&repository);
        let command = if input == "baseline" { "check" } else { "build" };
        let run = job
            .step("action.yml", "Run sep-trace", &[(&format!("inputs.{input}"), hostile), ("inputs.command", command)])
            .omits("\n::error::x");
        assert_eq!(run.status == 0, matches!(input, "fix" | "out"), "{input}: {}", run.all());
        assert!(!job.checkout.path("owned").exists());
    }
    assert!(refresh(&repository, &repository, &IMPLEMENTATIONS, hostile, "false").files.is_empty());
}

#[test]
fn check_annotates_and_fails_on_new_drift_alone() {
    let job = Job::on(&committed());
    let check = || job.step("action.yml", "Run sep-trace", &[("inputs.command", "check"), ("inputs.baseline", "HEAD")]);
    check().exits(0).says("::notice file=seps/sep-27.yaml");
    assert_eq!(job.outputs()["regressed"], "false");
    job.checkout.replace("seps/sep-35.yaml", "MUST", "MAY");
    check().exits(1).says("::warning file=seps/sep-35.yaml,line=6");
    assert!(
        job.outputs()["regressed"] == "true" && job.runner.read("summary").contains("`keyword-changed`: 1 warning")
    );
}

#[test]
fn the_cache_key_is_a_hash() {
    let job = Job::on(&committed());
    job.step("action.yml", "Identify this version of sep-trace", &[]).exits(0);
    assert!(job.outputs()["hash"].len() >= 40);
}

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
    project.run("init --github").exits(1).says("overwrites nothing");
    assert!(tree(&project.path("")) == before && project.read("sep-trace.toml").ends_with("# mine\n"));
}
