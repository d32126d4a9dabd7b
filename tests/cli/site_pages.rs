//! What each kind of page of the site says, and what it must not say.

use serde_json::json;

use crate::support::{BINARY, Project, Run, SITE, between, follow_links, tree};

fn page(project: &Project, name: &str) -> String {
    project.read(&format!("_site/{name}.html"))
}

/// A project with one confirmed row, `sep-1-c0`, and one implementation, `sdk`.
fn with_one_row() -> Project {
    let project = Project::with_page("Keys MUST rotate.");
    project.rows(&[("/a", "Keys MUST rotate.")]);
    project.append("sep-trace.toml", "[[implementation]]\nname = 'sdk'\nresults = 'results'\n");
    project
}

#[test]
fn no_path_of_the_build_machine_is_published_and_the_commands_still_run() {
    let (project, outside) = (Project::example(), Project::example());
    std::fs::remove_file(project.path("sep-trace.toml")).unwrap();
    let [spec, results, sets] =
        ["spec", "results/tiny-server", "requirements"].map(|name| outside.path(&format!("example/{name}")));
    let mut build = project.command(BINARY);
    build.args(["build", "--spec", &format!("https://relay.example.org={}", spec.display())]);
    build.arg("--seps").arg(project.path("seps").canonicalize().unwrap());
    Run::of(build.arg("--results").arg(&results).arg("--sets").arg(&sets)).exits(0);

    let folders = [&project, &outside].map(|each| each.path("").file_name().unwrap().to_str().unwrap().to_owned());
    for (name, bytes) in tree(&project.path("_site")) {
        assert!(!folders.iter().any(|folder| String::from_utf8_lossy(&bytes).contains(folder)), "{name}");
    }
    let html = page(&project, "undeclared");
    let command = htmlize::unescape(between(&html, ">sep-trace fix", "<").next().unwrap());
    assert!(command.contains("--seps seps") && html.contains("<code>SPEC</code>, <code>RESULTS</code>"), "{command}");
    let shell = || {
        let mut shell = project.command("bash");
        shell
            .args(["-c", &format!("\"$0\" fix{command}"), BINARY])
            .env("RESULTS", results.parent().unwrap())
            .env("SETS", &sets);
        shell
    };
    assert_ne!(Run::of(shell().env_remove("SPEC")).says("SPEC").status, 0);
    Run::of(shell().env("SPEC", &spec)).exits(0);
}

#[test]
fn the_matrix_of_a_revision_has_only_the_checks_of_that_revision() {
    let project = Project::with_page("Text.");
    for (revision, text) in [("2025-01-01", "Keys MUST rotate."), ("2026-01-01", "Owls MUST hoot at night.")] {
        project.write(&format!("spec/specification/{revision}/b.mdx"), text);
        project.write(&format!("requirements/{revision}.yaml"), format!("server: [of-{}]", &revision[..4]));
    }
    let [old, new] = [
        ("/specification/2025-01-01/b", "Keys MUST rotate."),
        ("/specification/2026-01-01/b", "Owls MUST hoot at night."),
    ];
    project.rows(&[old, new, new, new]).results("server-of-2025", &[("sep-1-c0", "SUCCESS")]);
    project.results("server-of-2026", &[("sep-1-c1", "SUCCESS")]);
    project.results("server-in-no-set", &[("sep-1-c2", "SUCCESS")]).run("build --results results").exits(0);
    let checks_on = |name: &str| {
        let html = page(&project, name);
        (0..4).filter(|number| html.contains(&format!(">sep-1-c{number}<"))).collect::<Vec<_>>()
    };
    for grouping in ["matrix", "matrix-scenarios"] {
        assert_eq!(checks_on(&format!("{grouping}-2025-01-01")), [0]);
        assert_eq!(checks_on(&format!("{grouping}-2026-01-01")), [1, 2, 3]);
    }
}

#[test]
fn the_matrix_grows_with_its_input_when_each_implementation_has_ids_of_its_own() {
    let matrix_bytes = |implementations: usize| {
        let project = Project::with_page("Text.");
        let mut command = "build --allow-empty".to_owned();
        for sdk in 0..implementations {
            let checks: Vec<_> = (0..8).map(|at| json!({"id": format!("{sdk}-{at}"), "status": "SUCCESS"})).collect();
            project.write(&format!("sdk-{sdk}/s/checks.json"), json!(checks).to_string());
            command += &format!(" --results sdk-{sdk}");
        }
        project.rows(&[("/a", "Text.")]).run(&command).exits(0);
        let files = tree(&project.path("_site"));
        files.iter().filter(|(name, _)| name.starts_with("matrix")).map(|(_, bytes)| bytes.len()).sum::<usize>()
    };
    assert!(matrix_bytes(120) < 11 * matrix_bytes(12));
}

#[test]
fn a_failure_without_a_row_shows_its_references_and_is_offered_sentences() {
    let project = with_one_row();
    let references = json!([{"id": "Keys", "url": format!("{SITE}/a")}]);
    let check =
        |id, status| json!({"id": id, "status": status, "description": "Keys rotate", "specReferences": references});
    project.write("results/s/checks.json", json!([check("bad", "FAILURE"), check("good", "SUCCESS")]).to_string());
    project.run("build").exits(0);
    let html = page(&project, "implementation/sdk");
    assert!(html.contains(&format!("<a href=\"{SITE}/a\">Keys</a>")) && html.contains("it tests is not known"));
    let html = page(&project, "undeclared");
    assert!(html.contains("--adopt bad") && !html.contains("--adopt good") && html.contains("--retire good"));
}

#[test]
fn a_claimed_revision_without_a_requirement_set_says_why_it_has_no_score() {
    let project = with_one_row();
    project.append("sep-trace.toml", "revisions = '2025-01-01'").results("server-a", &[("sep-1-c0", "FAILURE")]);
    project.run("build").exits(0);
    assert!(page(&project, "index").contains("the project has no requirement set"));
    project.write("requirements/2026-01-01.yaml", "server: [a]").run("build").exits(0);
    assert!(page(&project, "index").contains("no score for 2025-01-01: no requirement set"));
    assert!(page(&project, "implementation/sdk").contains("There is no score for 2025-01-01, because"));
}

#[test]
fn a_scores_bar_has_the_colours_of_its_scenarios() {
    let project = with_one_row();
    project.append("sep-trace.toml", "baselines = 'known.yaml'").write("known.yaml", "server: [b]");
    project.write("requirements/draft.yaml", "server: [a, b]").results("server-a", &[("sep-1-c0", "SKIPPED")]);
    project.results("server-b", &[("other", "FAILURE")]).run("build").exits(0);
    let html = page(&project, "implementation/sdk");
    assert_eq!(between(&html, "<rect class=\"", "\"").collect::<Vec<_>>(), ["excused", "untestable"]);
    assert!(html.contains("verdict excused\">failed") && html.contains("verdict untestable\">passed no check"));
    assert!(!page(&project, "index").contains("verdict fail"));
}

#[test]
fn the_queue_says_what_was_not_checked() {
    let project = Project::empty();
    project.rows(&[("/a", "Keys MUST rotate.")]).run("build --allow-empty").exits(0);
    assert!(page(&project, "drift").contains("Nothing was checked, because this build had no spec"));
    assert!(page(&project, "undeclared").contains("This build had no test results"));

    let project = Project::with_page("Keys MUST rotate.");
    project.rows(&[("/a", "Keys MUST rotate.")]);
    project.append("seps/sep-1.yaml", "  - {check: far, text: Owls MUST hoot., url: 'https://elsewhere.example/'}\n");
    project.run("build --allow-empty").exits(0);
    assert!(page(&project, "drift").contains("1 row could not be compared with the spec"));
}

#[test]
fn a_proposals_page_has_all_that_its_gate_lists() {
    let project = Project::example();
    project.write(
        "example/spec/seps/77-owls.md",
        "# SEP-77: Owls\n\n- **Status**: Draft\n- **Type**: Standards Track\n\n## Specification\n\nOwls MUST hoot.\n\n## Security Implications\n\nBats MUST sleep.\n",
    );
    project.write("seps/sep-77.yaml", "sep: 77\n").run("build").exits(0);
    follow_links(&project.path("_site"));
    assert_eq!(project.run("gate 77 --format json").json()["elsewhere"][0]["text"], "Bats MUST sleep.");
    assert!(page(&project, "sep/77").contains("Bats <b>MUST</b> sleep."));

    let mut listed = 0;
    for number in [27, 35, 42] {
        let (gate, html) =
            (project.run(&format!("gate {number} --format json")).json(), page(&project, &format!("sep/{number}")));
        let remarks: String = between(&html, "<div class=\"remarks\">", "</div>").collect();
        let rows: usize =
            ["drift", "retired", "unproven", "onlyWarns"].map(|key| gate[key].as_array().unwrap().len()).iter().sum();
        assert_eq!(remarks.matches("<a class=\"id\"").count(), rows);
        listed += rows;
    }
    assert!(listed > 0);
}

#[test]
fn the_revision_switch_follows_redirects_both_ways() {
    let project = Project::with_page("Text.");
    let redirect = json!({"source": "/specification/draft/old", "destination": "/specification/draft/new"});
    project.write("spec/docs.json", json!({"redirects": [redirect]}).to_string());
    for name in ["2025-01-01/first", "2025-01-01/old", "2025-01-01/removed", "draft/first", "draft/new"] {
        project.write(&format!("spec/specification/{name}.mdx"), format!("Page {name} MUST load."));
    }
    project.rows(&[
        ("/specification/2025-01-01/first", "Page 2025-01-01/first MUST load."),
        ("/specification/draft/first", "Page draft/first MUST load."),
    ]);
    project.run("build --allow-empty").exits(0);
    let tabs = |name: &str| between(&page(&project, name), "aria-label=\"Revision\">", "</nav>").collect::<String>();
    for name in ["spec/2025-01-01-old", "spec/draft-new"] {
        let tabs = tabs(name);
        assert!(tabs.contains("draft-new.html") && tabs.contains("2025-01-01-old.html") && !tabs.contains("no such"));
    }
    assert!(tabs("spec/2025-01-01-removed").contains("no such page"));
}

#[test]
fn the_overview_counts_an_implementation_as_passing_only_when_all_that_it_claims_was_scored() {
    let project = with_one_row();
    let answer = || {
        project.run("build").exits(0);
        between(&page(&project, "index"), "<a href=\"#conformance\">", "<").collect::<String>()
    };
    project.write("requirements/2026-01-01.yaml", "server: [a]").results("server-a", &[("sep-1-c0", "SUCCESS")]);
    assert_eq!(answer(), "1");
    project.write("requirements/2026-01-01.yaml", "server: [a]\nclient: [not-run]");
    assert_eq!(answer(), "0");
    project.write("requirements/2026-01-01.yaml", "server: [a]");
    project.append("sep-trace.toml", "revisions = ['2025-01-01', '2026-01-01']");
    assert_eq!(answer(), "0");
}

#[test]
fn an_older_revision_links_to_the_row_that_the_newest_offers_and_shares_its_search_entry() {
    let project = Project::with_page("Text.");
    project.write("spec/specification/2025-01-01/b.mdx", "Keys MUST rotate.\n\nOwls MUST hoot.\n\nBats MUST nap.");
    project.write("spec/specification/draft/b.mdx", "Keys MUST rotate.\n\nOwls MUST hoot.");
    let rule = "Keys MUST rotate.";
    project.rows(&[("/specification/2025-01-01/b", rule), ("/specification/draft/b", rule)]);
    project.run("build --allow-empty").exits(0);
    follow_links(&project.path("_site"));
    let [old, new] = ["spec/2025-01-01-b", "spec/draft-b"].map(|name| page(&project, name));
    let offers = |html: &str, text| between(html, "<pre class=\"copy\">", "</pre>").any(|row| row.contains(text));
    assert!(offers(&new, "Owls") && offers(&old, "Bats") && !offers(&old, "Owls") && old.contains("draft-b.html#s-"));
    let index = project.read("_site/search/0.js");
    assert!(index.matches("Owls").count() == 1 && index.contains("\"also\":[\"2025-01-01\"]"));
}

#[test]
fn the_overview_names_the_reference() {
    let project = Project::example();
    project.run("build").exits(0);
    assert!(page(&project, "index").contains("modern-server</a> <span class=\"tag\">reference"));
}
