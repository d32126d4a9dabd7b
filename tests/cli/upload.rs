//! `redact`, and the upload action's step that runs it. A copy must read as the original does, and hold no more.

use std::{collections::BTreeMap, path::Path};

use serde_json::{Value, json};

use crate::{
    job::{Job, yaml},
    junit::{ENDINGS, RUNNERS, ending},
    real_data,
    results::declaring,
    secrets::examples,
    support::{Project, Run, TIME, tree},
};

fn step(job: &Job, inputs: &[(&str, &str)]) -> Run {
    let inputs = [inputs, &[("inputs.name", "sdk")]].concat();
    job.step("upload/action.yml", "Copy what sep-trace reads", &inputs)
}

/// Unpacks the artifact into its own folder under `artifacts/`, and returns its files.
fn upload(job: &Job, inputs: &[(&str, &str)]) -> BTreeMap<String, String> {
    step(job, inputs).exits(0);
    let outputs = job.outputs();
    let copy = Path::new(&outputs["folder"]);
    job.checkout.copy(copy, &format!("artifacts/{}", outputs["artifact"]));
    tree(copy).into_iter().map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

/// The manifest and the site, which has the messages.
fn built(project: &Project, results: &str) -> BTreeMap<String, String> {
    project.run(&format!("build --allow-empty --results sdk={results}")).exits(0);
    let files = tree(&project.path("_site")).into_iter().chain(tree(&project.path("seps")));
    // Commands on the pages name the results. Of an id's many descriptions the first in the alphabet is shown, and
    // masking the event ids in the real results can change which that is.
    let flags = regex::Regex::new("--results [^<]*|Received SSE [^<\"]*").unwrap();
    files.map(|(name, bytes)| (name, flags.replace_all(&String::from_utf8(bytes).unwrap(), "").into_owned())).collect()
}

#[track_caller]
fn assert_reads_the_same(job: &Job, path: &str) {
    let _ = std::fs::remove_dir_all(job.checkout.path("artifacts"));
    upload(job, &[("inputs.path", path)]);
    let [original, copy] = [path, "artifacts/sep-trace-results-sdk"].map(|results| built(&job.checkout, results));
    assert!(original.keys().eq(copy.keys()));
    original.iter().for_each(|(name, text)| assert_eq!(text, &copy[name], "{name}"));
}

#[test]
fn only_what_is_read_is_published_and_the_folder_stays_as_it_was() {
    let job = Job::within(Project::empty());
    let checks = json!([
        { "id": "a", "name": "A", "description": "token=x1", "status": "FAILURE", "errorMessage": "why", "timestamp": "t",
          "specReferences": [{ "id": "S", "url": "https://a.example", "note": "UNREAD" }],
          "details": { "untestable": true, "observed": "UNREAD", "body": "UNREAD" }, "logs": ["UNREAD"] },
        { "id": "b", "status": "SUCCESS", "errorMessage": { "UNREAD": 1 }, "details": { "a": "UNREAD" } },
    ]);
    let report = "<?UNREAD?><testsuite hostname='UNREAD'><!-- UNREAD --><properties><property value='UNREAD'/></properties>UNREAD\
        <testcase name='a' file='a.py' line='UNREAD'><properties><property name='password' value='UNREAD'/></properties>\
        <failure message='why' type='UNREAD'>UNREAD</failure><rerunFailure message='UNREAD'><x>UNREAD</x></rerunFailure>\
        <log at='UNREAD'>UNREAD</log><system-out><![CDATA[</system-out>UNREAD]]></system-out></testcase>\
        <system-err>UNREAD</system-err></testsuite>";
    job.checkout.write("results/s/checks.json", checks.to_string()).write("results/r.xml", report);
    for other in
        ["s/stdout.txt", ".env", "coverage.xml", "nunit.xml", "node_modules/a/checks.json", "sep-trace-results.txt"]
    {
        let root = if other == "nunit.xml" { "test-run" } else { "coverage" };
        job.checkout.write(&format!("results/{other}"), format!("<{root}>UNREAD</{root}>"));
    }
    let before = tree(&job.checkout.path("results"));
    let files = upload(&job, &[("inputs.source", "https://app:UNREAD@a.example\nUNREAD")]);

    assert_eq!(tree(&job.checkout.path("results")), before);
    assert_eq!(files.keys().collect::<Vec<_>>(), ["nunit.xml", "r.xml", "s/checks.json", "sep-trace-results.txt"]);
    assert!(files.values().all(|text| !text.contains("UNREAD")), "{files:?}");
    assert_eq!(
        serde_json::from_str::<Value>(&files["s/checks.json"]).unwrap(),
        json!([
            { "id": "a", "name": "NotObserved", "description": "token=[masked]", "status": "FAILURE", "errorMessage": "why",
              "specReferences": [{ "id": "S", "url": "https://a.example" }] },
            { "id": "b", "status": "SUCCESS" },
        ])
    );
}

#[test]
fn the_copy_is_masked_as_sep_trace_masks() {
    let job = Job::within(Project::empty());
    let check = |(written, _)| json!({ "id": "a", "status": "FAILURE", "errorMessage": written });
    job.checkout.write("results/s/checks.json", examples().map(check).collect::<Value>().to_string());
    let copy: Vec<Value> = serde_json::from_str(&upload(&job, &[])["s/checks.json"]).unwrap();
    assert_eq!(copy.len(), examples().count());
    copy.iter().zip(examples()).for_each(|(check, (_, masked))| assert_eq!(check["errorMessage"], masked));
}

#[test]
fn the_copy_gives_the_same_manifest_and_site() {
    let escaped = |text: String| text.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&apos;");
    let reports = ENDINGS.into_iter().map(|(written, ..)| ending(written));
    let reports =
        reports.chain(RUNNERS.map(|(root, suite, _)| format!("<testsuites name='{root}'>{suite}</testsuites>")));
    let reports = reports.chain(examples().flat_map(|(written, _)| {
        let text = escaped(written);
        [format!("><failure>{text}</failure>"), format!("classname='{text}'><error message='{text}'/>")]
            .map(|written| ending(&written))
    }));
    let named = reports.enumerate().map(|(at, report)| {
        (
            format!("sep-1-a{at}"),
            report.replace("sep-1-a", &format!("sep-1-a{at}")).replace("Sep1A", &format!("Sep1A{at}")),
        )
    });
    let (ids, reports): (Vec<String>, Vec<String>) = named.unzip();
    let job = Job::within(declaring(&ids.iter().map(String::as_str).collect::<Vec<_>>()));
    for (id, report) in ids.iter().zip(reports) {
        job.checkout.write(&format!("results/{id}.xml"), report);
    }
    let checks = "\u{feff}[{\"id\": \"sep-1-a0\", \"status\": \"WARNING\", \"errorMessage\": \"cut \\ud83d\",\r\n\"details\": {\"observed\": false}}]";
    job.checkout
        .write(
            &format!("results/auth/dpop-{TIME}/checks.json"),
            checks.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        )
        .results(".hidden/server-s", &[("sep-1-a1", "FAILURE")])
        .write(
            "results/spaced/checks.json",
            r#"[{"id": "sep-1-a2", "status": "FAILURE", "errorMessage": " Not testable: a"}]"#,
        )
        .write(&format!("results/server-crashed-{TIME}/logs/out.txt"), "log");
    std::fs::create_dir(job.checkout.path(&format!("results/empty-{TIME}"))).unwrap();
    assert_reads_the_same(&job, "results");
    job.checkout.run("check --results artifacts").says("server:crashed").says("client:empty");
}

#[test]
fn a_dot_folder_a_windows_path_and_a_single_run_are_found() {
    let job = Job::within(declaring(&["a"]));
    let run = format!(".out/my-results/server-s-{TIME}");
    job.checkout.write(&format!("{run}/checks.json"), r#"[{"id": "a", "status": "FAILURE"}]"#);
    assert_reads_the_same(&job, &run);
    job.checkout.write(".out/my-results/12:30.xml", "<testsuite/>");
    let files = upload(&job, &[("inputs.path", r".\.out\my-results\")]);
    assert!(files.contains_key(&format!("server-s-{TIME}/checks.json")) && files.contains_key("12%3a30.xml"));
}

#[test]
fn a_broken_file_stays_an_error_and_shows_nothing_of_itself() {
    for (name, broken) in [
        ("checks.json", r#"[{"id": "UNREAD", "status": "SUCC"#),
        ("checks.json", r#"[{"id": "a", "status": "UNREAD"}]"#),
        ("checks.json", r#"[{"status": "SUCCESS", "name": "UNREAD"}]"#),
        ("checks.json", r#"{"UNREAD": []}"#),
        ("checks.json", ""),
        ("a.xml", "<testsuite><testcase name='UNREAD'>"),
        ("a.xml", "<testsuite><testcase name='UNREAD"),
        ("a.xml", "<testsuite><UNREAD></testsuite>"),
        ("a.xml", "<testsuite><testcase name=UNREAD/></testsuite>"),
        ("a.xml", "<testsuite><testcase status='UNREAD' status='passed'/></testsuite>"),
        ("a.xml", "<testsuite/><UNREAD/>"),
        ("a.xml", "<!DOCTYPE a [<!ENTITY b 'UNREAD'>]><testsuite/>"),
        ("a.xml", ""),
    ] {
        let job = Job::within(declaring(&["a"]));
        job.checkout.write(&format!("results/s/{name}"), broken);
        step(&job, &[]).exits(0).says("the copy has a broken file in its place").omits("UNREAD");
        assert!(upload(&job, &[]).values().all(|text| !text.contains("UNREAD")), "{broken}");
        for results in ["results", "artifacts"] {
            job.checkout.run(&format!("check --results {results}")).exits(1).says("invalid-results").says(name);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_inside_the_folder() {
    let job = Job::within(Project::empty());
    let link = |to: &str, name: &str| std::os::unix::fs::symlink(to, job.checkout.path(name)).unwrap();
    job.checkout.write("results/a/checks.json", "[]").write("other/checks.json", "[]");
    link("a", "results/b");
    link("..", "results/a/up");
    link("../other/checks.json", "results/log.txt");
    assert_eq!(
        upload(&job, &[]).keys().collect::<Vec<_>>(),
        ["a/checks.json", "b/checks.json", "sep-trace-results.txt"]
    );
    link("../other", "results/out");
    step(&job, &[]).exits(1).says("leads out of its folder");
}

#[test]
fn an_implementation_uploads_once_for_each_revision() {
    let job = Job::within(declaring(&["a", "b"]));
    job.checkout.write("sep-trace.toml", "[[implementation]]\nname = 'sdk'\n[[implementation]]\nname = 'sd'\n");
    for (revision, id) in [("2025-11-25", "a"), ("2026-07-28", "b")] {
        job.checkout.results("server-s", &[(id, "SUCCESS")]);
        let files = upload(&job, &[("inputs.revision", revision)]);
        assert!(files.contains_key(&format!("{revision}/server-s-{TIME}/checks.json")));
        assert_eq!(job.outputs()["artifact"], format!("sep-trace-results-sdk--{revision}"));
    }
    let rows = job.checkout.built_rows("--artifacts artifacts");
    assert!(rows.iter().all(|row| row["results"]["sdk"] == "pass"), "{rows:?}");
    job.checkout.write("artifacts/sep-trace-results-sdk--2025-11-25/sep-trace-results.txt", "sd\n");
    job.checkout.run("build --artifacts artifacts").exits(1).says("its label names `sd`");
}

#[test]
fn an_input_that_cannot_name_an_artifact_is_refused() {
    let job = Job::within(Project::empty());
    job.checkout.write("a.xml", "");
    for (input, value) in [("name", "a\nfolder=b"), ("name", ""), ("revision", "../a"), ("path", "a.xml")] {
        step(&job, &[(&format!("inputs.{input}"), value)]).exits(1).says(&format!("::error::`{input}` must be"));
    }
    assert!(job.outputs().is_empty());
    step(&job, &[]).exits(0).says("holds no results");
}

#[test]
fn the_upload_action_installs_sep_trace_as_the_main_action_does() {
    let install_steps =
        |file| yaml(file)["runs"]["steps"].as_array().unwrap()[..4].iter().cloned().collect::<Value>().to_string();
    assert_eq!(install_steps("upload/action.yml").replace("/../action/", "/action/"), install_steps("action.yml"));
    let mut job = Job::fresh(Project::empty());
    for (variable, value) in [("GITHUB_SERVER_URL", ""), ("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")] {
        job.set(variable, value);
    }
    job.step("upload/action.yml", "Download sep-trace", &[("inputs.compile", "true")]).exits(0).says("from source");
}

#[test]
fn a_crash_or_an_unread_report_closes_the_gate_of_the_copy_too() {
    let newer = TIME.replace("2026", "2027");
    for (name, contents, status, said) in [
        ("coverage.xml", "<coverage/>", 0, "The gate is met"),
        (&format!("s-{newer}/logs/out.txt"), "", 1, "left no results"),
        (&format!("s-{newer}/junit.xml"), "<testsuite><testcase name='b'/></testsuite>", 1, "left no results"),
        ("unit.trx", "<TestRun/>", 1, "Visual Studio"),
        ("go.log", r#"{"Action":"fail"}"#, 1, "gotestsum"),
    ] {
        let project = Project::with_page("It MUST hold.");
        project.rows(&[("/a", "It MUST hold.")]).results("s", &[("sep-1-c0", "SUCCESS")]);
        project.write(&format!("results/{name}"), contents).run("redact results copy").exits(0);
        let [original, copy] = ["results", "copy"]
            .map(|folder| project.run(&format!("gate 1 --complete --results sdk={folder}")).exits(status).says(said));
        assert_eq!(original.stdout, copy.stdout);
    }
}

#[test]
fn the_copy_keeps_a_folders_name_that_gives_the_scenario_or_the_revision() {
    let project = Project::empty();
    project.results("draft/auth/dpop", &[("a", "SUCCESS")]);
    let run = format!("auth/dpop-{TIME}");
    for (at, (from, kept)) in [("", "draft/"), ("/auth", ""), (&format!("/{run}"), "")].into_iter().enumerate() {
        project.run(&format!("redact results/draft{from} copy{at}")).exits(0);
        assert!(project.path(&format!("copy{at}/{kept}{run}/checks.json")).exists(), "{from}");
    }
}

#[test]
fn redact_changes_neither_the_results_nor_a_folder_that_is_in_use() {
    let project = Project::empty();
    project.results("s", &[("a", "SUCCESS")]).write("mine/notes.txt", "mine");
    let before = tree(&project.path(""));
    for (arguments, said) in [
        ("results results", "inside the results"),
        ("results mine/../results/copy", "inside the results"),
        ("results mine", "not an empty folder"),
        ("results mine/notes.txt", "not an empty folder"),
        ("results .", "not an empty folder"),
        ("absent copy", "no such folder"),
    ] {
        project.run(&format!("redact {arguments}")).exits(2).says(said);
        assert_eq!(tree(&project.path("")), before);
    }
    std::fs::create_dir(project.path("empty")).unwrap();
    project.run("redact results empty").exits(0).says("Wrote 1 file to empty.");
}

#[test]
#[ignore = "needs the MCP data"]
fn the_real_results_read_the_same_from_their_copy() {
    let job = Job::within(Project::empty());
    job.checkout.copy(&real_data::data().join("conformance/src/seps"), "seps");
    for folder in ["results", "runs", "controls", "junit"] {
        job.checkout.copy(&real_data::data().join(folder), folder);
        assert_reads_the_same(&job, folder);
    }
}
