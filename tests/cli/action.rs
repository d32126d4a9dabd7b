//! Runs the shell steps of the action and of the reusable workflow, as they stand in their files, on a scratch
//! repository. What only GitHub can do (artifacts, the cache, the PR, Pages) is done here by copying files.

use std::path::Path;

use crate::{
    job::Job,
    support::{Project, Run},
};

const IMPLEMENTATIONS: [&str; 3] = ["modern-server", "dual-era-server", "tiny-server"];
const BASICS: &str = "example/results/modern-server/server-basics-2026-09-14T06-00-00-000Z/checks.json";

impl Job {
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

    fn action(&self, inputs: &[(&str, &str)]) -> Run {
        self.step("action.yml", "Run sep-trace", inputs)
    }

    fn build(&self, fix: &str) -> Run {
        self.action(&[
            ("inputs.artifacts", ".sep-trace/results"),
            ("inputs.out", ".sep-trace/site"),
            ("inputs.fix", fix),
        ])
    }
}

/// What a refresh proposed, once it is merged into `repository`.
struct Refresh {
    outcome: [String; 2],
    files: String,
    body: String,
    log: String,
}

fn refresh(repository: &Project, results: &Project, names: &[&str], source: &str, fix: &str) -> Refresh {
    const WORKFLOW: &str = ".github/workflows/refresh.yml";
    let (build, propose) = (Job::on(repository), Job::on(repository));
    build.download(results, names, source);
    let log = build.build(fix).exits(0).says(" file=seps/sep-27.yaml").stdout;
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
        log,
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
    assert!(first.body.contains("This is the first manifest.") && first.log.contains("::warning file="));
    for source in ["v1", "v2"] {
        let same = run(source, "false");
        assert!(!same.log.contains("::warning"), "known drift is only a notice");
        assert_eq!((same.outcome, same.files), (["false"; 2].map(String::from), String::new()));
    }

    results.replace(BASICS, "SUCCESS", "FAILURE");
    let worse = run("v3", "true");
    assert_eq!(
        (&worse.outcome, worse.files.as_str()),
        (&["true"; 2].map(String::from), " M seps/sep-27.yaml\n M seps/traceability.json\n")
    );
    assert!(
        worse.body.contains("modern-server went from pass to fail") && worse.body.contains("`v1` → `v3`"),
        "{}",
        worse.body
    );
}

#[test]
fn a_change_of_the_spec_alone_gets_a_proposal() {
    let (repository, results) = (committed(), committed());
    refresh(&repository, &results, &IMPLEMENTATIONS, "v1", "false");
    repository.append("example/spec/docs/specification/draft/errors.mdx", "\n## Owls\n\nOwls MUST hoot.\n").commit();
    let proposal = refresh(&repository, &results, &IMPLEMENTATIONS, "v1", "false");
    assert_eq!(
        (proposal.outcome, &*proposal.files),
        (["true", "false"].map(String::from), " M seps/traceability.json\n")
    );
    assert!(proposal.body.contains("Owls MUST hoot."));
}

#[test]
fn the_report_links_the_site_on_github_pages() {
    for (repository, url) in
        [("Relay/Suite", "https://relay.github.io/Suite"), ("Relay/Relay.github.io", "https://relay.github.io/")]
    {
        let job = Job::on(&committed());
        job.step(".github/workflows/refresh.yml", "Work out the site's address", &[("github.repository", repository)])
            .exits(0);
        assert_eq!(job.outputs()["url"], url);
        job.checkout.replace(BASICS, "SUCCESS", "FAILURE");
        job.action(&[("inputs.site-url", url)]).exits(0);
        assert!(job.runner.read("summary").contains(&format!("{}/changes.html", url.trim_end_matches('/'))));
    }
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
    let of_build = ["command", "config", "spec", "results", "artifacts", "sets", "leg", "fail-on", "fix", "out"];
    let others =
        [("baseline", "check"), ("name", "score"), ("revision", "score"), ("min", "score"), ("since", "impact")];
    for (input, command) in of_build.map(|input| (input, "build")).into_iter().chain(others) {
        let job = Job::on(&repository);
        let run =
            job.action(&[(&format!("inputs.{input}"), hostile), ("inputs.command", command)]).omits("\n::error::x");
        // Windows has no folder of such a name.
        assert_eq!(run.status == 0, input == "fix" || (input == "out" && cfg!(unix)), "{input}: {}", run.all());
        assert!(!job.checkout.path("owned").exists());
    }
    assert!(refresh(&repository, &repository, &IMPLEMENTATIONS, hostile, "false").files.is_empty());
}

#[test]
fn check_annotates_and_fails_on_new_drift_alone() {
    let job = Job::on(&committed());
    let check = || job.action(&[("inputs.command", "check"), ("inputs.baseline", "HEAD")]);
    check().exits(0).says("::notice file=seps/sep-27.yaml");
    assert_eq!(job.outputs()["regressed"], "false");
    job.checkout.replace("seps/sep-35.yaml", "MUST", "MAY");
    check().exits(1).says("::warning file=seps/sep-35.yaml,line=6");
    assert!(
        job.outputs()["regressed"] == "true" && job.runner.read("summary").contains("`keyword-changed`: 1 warning")
    );
}

#[test]
fn a_comparison_that_cannot_run_fails_the_step_and_sets_no_output() {
    let (broken, uncommitted) = (Job::on(&committed()), Job::within(Project::example()));
    let manifest = broken.checkout.read("seps/traceability.json");
    broken.checkout.write("seps/traceability.json", "<<<<<<< ours").commit().write("seps/traceability.json", manifest);
    uncommitted.checkout.git("init -q");
    for (job, status, cause) in [(broken, 1, "HEAD:seps/traceability.json"), (uncommitted, 2, "nor a git revision")] {
        job.action(&[]).exits(status).says(cause).says("::error::sep-trace could not run");
        assert!(job.outputs().is_empty() && job.runner.read("summary").is_empty());
    }
}

#[test]
fn a_build_can_fail_on_a_regression_after_its_summary() {
    let job = Job::on(&committed());
    job.action(&[("inputs.fail-on", "regression")]).exits(0);
    job.checkout.replace(BASICS, "SUCCESS", "FAILURE");
    job.action(&[]).exits(0);
    job.action(&[("inputs.fail-on", "regression")]).exits(1);
    assert!(job.outputs()["regressed"] == "true" && job.runner.read("summary").contains("from pass to fail"));
}

#[test]
fn a_condition_of_another_command_is_refused() {
    let job = Job::on(&committed());
    job.action(&[("inputs.min", "100")]).exits(2).says("`min` is only for the command score");
    job.action(&[("inputs.command", "check"), ("inputs.fail-on", "change")]).exits(2).says("`fail-on` is only for");
    job.action(&[("inputs.command", "impact")]).exits(2).says("needs `since`");
}

#[test]
fn score_needs_only_the_harness_and_results_and_writes_the_summary_even_when_it_fails() {
    let sdk = |status| {
        let project = Project::empty();
        let set = "sdk/node_modules/@modelcontextprotocol/conformance/requirements/2026-03-01.yaml";
        project.write(set, "server: [ping, tools]\nclient: [initialize]\n");
        project.results("server-ping", &[("ping", "SUCCESS")]).results("server-tools", &[("tools-list", status)]);
        project.copy(&project.path("results"), "sdk/.out/2026-03-01");
        Job::within(project)
    };
    let inputs = [
        ("inputs.command", "score"),
        ("inputs.working-directory", "sdk"),
        ("inputs.results", "my-sdk=.out\r\n"),
        ("inputs.revision", "2026-03-01"),
        ("inputs.leg", "server"),
        ("inputs.min", "100"),
    ];
    for (status, exit, share) in [("SUCCESS", 0, "2 of 2"), ("FAILURE", 1, "1 of 2")] {
        let job = sdk(status);
        job.action(&inputs).exits(exit).says(share);
        let (summary, outputs) = (job.runner.read("summary"), job.outputs());
        assert!(summary.contains("my-sdk") && summary.contains(share), "{summary}");
        assert_eq!((summary.contains("tools-list"), outputs["regressed"] == "true"), (exit == 1, exit == 1));
        assert_eq!(std::fs::read_to_string(&outputs["report"]).unwrap(), summary);
    }
    sdk("FAILURE").action(&inputs[..5]).exits(0);
    let unreadable = sdk("PASSED");
    unreadable.action(&inputs[..5]).exits(1).says("could not run");
    assert!(unreadable.outputs().is_empty());
}

#[test]
fn impact_tells_a_broken_row_from_a_new_rule() {
    let job = Job::on(&committed());
    let impact = |fail_on, status| {
        job.action(&[("inputs.command", "impact"), ("inputs.since", "HEAD"), ("inputs.fail-on", fail_on)])
            .exits(status);
        ["changed", "regressed"].map(|key| job.outputs()[key] == "true")
    };
    let page = "example/spec/docs/specification/draft/transport.mdx";
    assert_eq!(impact("change", 0), [false, false]);
    job.checkout.append(page, "\n## Logs\n\nA relay MUST log each drop.\n");
    assert_eq!([impact("regression", 0), impact("change", 1)], [[true, false]; 2]);
    job.checkout.replace(page, "**MUST** answer", "**SHOULD** answer");
    assert_eq!([impact("", 0), impact("regression", 1)], [[true, true]; 2]);
}
