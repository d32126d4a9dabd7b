//! Large inputs of awkward shapes: nothing is repeated for each row, and no change is missed because of that.

use serde_json::json;

use crate::{
    pages::links,
    support::{LOCK, Project, SITE, column},
};

fn rules(count: usize) -> Vec<String> {
    (0..count).map(|at| format!("A relay MUST count each frame of the kind number {at}.")).collect()
}

fn quoting(rules: &[String], gap: &str) -> Project {
    let project = Project::with_page(&rules.join(gap));
    project.rows(&rules.iter().map(|rule| ("/a", rule.as_str())).collect::<Vec<_>>());
    project
}

#[test]
fn any_change_to_a_very_long_paragraph_needs_a_decision() {
    let rules = rules(200);
    let project = quoting(&rules[..3], " ");
    let page = format!("{} See [the format](https://formats.example/v1).", rules.join(" "));
    assert_eq!(project.write("spec/a.mdx", &page).standings(), ["confirmed"; 3]);
    assert!(!project.read(LOCK).contains("number 100"));
    assert_eq!(project.write("spec/a.mdx", page.replace(". A", ".\nA")).standings(), ["confirmed"; 3]);
    for (old, new) in [("number 100", "number 1000"), ("/v1", "/v2")] {
        assert_eq!(project.write("spec/a.mdx", page.replace(old, new)).standings(), ["changed"; 3]);
    }
}

#[test]
fn a_very_long_paragraph_in_a_version_1_lock_needs_a_decision_only_if_it_changed() {
    let rules = rules(200);
    let (project, page) = (quoting(&rules[..1], " "), rules.join(" "));
    let entry = format!("name = 'sep-1-c0'\nquote = '{}'\nreading = ['{page}']\nurl = '{SITE}/a'\n", rules[0]);
    project.write(LOCK, format!("version = 1\n[[row]]\n{entry}"));
    assert_eq!(project.write("spec/a.mdx", page.replace("number 100", "number 1000")).standings(), ["changed"]);
    // The first of these builds replaces the entry with one that has the paragraph's digest.
    assert_eq!([project.write("spec/a.mdx", &page).standings(), project.standings()], [["confirmed"]; 2]);
}

#[test]
fn only_the_first_rows_of_a_very_common_id_repeat_its_runs() {
    let rules = rules(30);
    let project = quoting(&rules, "\n\n");
    let row = |rule: &String| format!("  - check: sep-1-all\n    text: {rule}\n    url: {SITE}/a\n");
    project.write("seps/sep-1.yaml", format!("sep: 1\nrequirements:\n{}", rules.iter().map(row).collect::<String>()));
    project.append("sep-trace.toml", "results = 'sdk=results'\n");
    for at in 0..25 {
        project.results(&format!("s{at}"), &[("sep-1-all", "SUCCESS")]);
    }
    let rows = project.built_rows("");
    assert_eq!(rows.iter().take_while(|row| row["runs"].is_object() && row["scenarios"].is_array()).count(), 21);
    assert!(rows[29].get("runs").is_none() && rows[29]["results"] == json!({ "sdk": "pass" }));

    let rows = project.commit().results("s7", &[("sep-1-all", "FAILURE")]).built_rows("");
    assert!(rows.iter().all(|row| row["violations"] == json!({ "sdk": "fail" })));
    project.run("diff HEAD").says("30 regressions").says("s7").omits("s8");
}

#[test]
fn a_missing_verdict_that_the_manifest_leaves_out_is_still_compared() {
    let project = quoting(&rules(1), "");
    let folders: Vec<String> = (0..13).map(|at| format!("r{at}")).collect();
    project.append("sep-trace.toml", &format!("results = {folders:?}\n"));
    for name in &folders {
        project.write(&format!("{name}/s/checks.json"), json!([{ "id": name, "status": "SUCCESS" }]).to_string());
    }
    project.built_rows("");
    assert_eq!(project.manifest()["undeclared"][0]["results"], json!({ "r0": "pass" }));
    project.run("build").exits(0);
    assert_eq!(project.read("_site/traceability.csv").matches("missing").count(), 13, "only the row has them");
    project.commit().write("r1/t/checks.json", r#"[{"id": "r0", "status": "FAILURE"}]"#).built_rows("");
    project.run("diff HEAD").says("1 regression").says("r1");
}

#[test]
fn the_first_redirect_that_matches_applies_whatever_its_pattern() {
    let project = Project::with_page("");
    let sources =
        [("/x/y/:rest*", "/a"), ("/x/:one", "/a"), ("/x/y/z", "/no"), ("/x/w", "/no"), ("/v/u", "/a"), ("/v*", "/no")];
    let redirects = sources.map(|(source, destination)| json!({ "source": source, "destination": destination }));
    project.write("spec/docs.json", json!({ "redirects": redirects }).to_string());
    let expected = ["redirected", "redirected", "redirected", "no-page"];
    assert_eq!(links(&project, &["/x/y/z", "/x/w", "/v/u", "/v/t"]), expected);
}

#[test]
fn fix_leaves_a_link_that_another_row_still_shares_and_mends_the_others() {
    let rules = ["Keys MUST rotate daily.", "Owls MUST hoot twice.", "Hubs MUST count peers.", "Ids MUST be short."];
    let project = Project::with_page(&format!(
        "## One\n\n{}\n\n## Two\n\n{}",
        rules[1],
        [rules[0], rules[2], rules[3]].join("\n\n")
    ));
    let urls = [format!("&kept {SITE}/a#one"), "*kept".to_owned(), format!("&moved {SITE}/a#one"), "*moved".to_owned()];
    let row = |at: usize| format!("  - check: sep-1-c{at}\n    text: {}\n    url: {}\n", rules[at], urls[at]);
    project.write("seps/sep-1.yaml", format!("sep: 1\nrequirements:\n{}", (0..4).map(row).collect::<String>()));
    project.run("fix").says("YAML anchor");
    let expected = ["one", "one", "two", "two"].map(|anchor| format!("{SITE}/a#{anchor}"));
    assert_eq!(column(&project.built_rows("").into(), "url"), expected);
}
