//! The change report: which rules it names, what it says about a row, and where the site shows it.

use serde_json::{Value, json};

use crate::support::{Project, SITE, between, column, follow_links};

const DROP: &str = "A relay MUST drop stale frames.";
const DRAFT: &str = "spec/specification/draft/wire.mdx";

/// A committed project whose draft has `DROP` with a row and a pass, and then `more`.
fn committed(more: &str) -> Project {
    let project = Project::with_page("");
    project
        .append("sep-trace.toml", "results = 'sdk=results'\n")
        .write(DRAFT, format!("## Frames\n\n{DROP}\n\n{more}"));
    project.rows(&[("/specification/draft/wire#frames", DROP)]).results("s", &[("sep-1-c0", "SUCCESS")]);
    build(&project).commit();
    project
}

fn build(project: &Project) -> &Project {
    project.run("build --no-site").exits(0);
    project
}

fn diff(project: &Project) -> Value {
    build(project).run("diff HEAD --format json").exits(0).json()
}

#[test]
fn rules_without_a_row_are_changes_and_no_regressions() {
    let project = committed("Keys MUST rotate every day.\n\nA hub MUST count its peers.\n\nIds SHOULD be < 9.\n");
    project.replace(DRAFT, "MUST rotate", "SHOULD rotate").replace(DRAFT, "A hub MUST count its peers.", "");
    project.replace(DRAFT, "< 9", "> 9").append(DRAFT, "\n## Owls\n\nOwls MUST NOT hoot. Bats MAY.\n");
    let rules = diff(&project)["rules"].take();
    assert_eq!(column(&rules, "change"), ["changed", "changed", "removed", "added"]);
    let url = format!("{SITE}/specification/draft/wire#frames");
    assert_eq!(
        rules[1],
        json!({ "change": "changed", "revisions": ["draft"], "level": "SHOULD", "url": url, "checks": [],
            "text": "Keys SHOULD rotate every day.", "was": "Keys MUST rotate every day." })
    );
    assert_eq!(project.run("impact --since HEAD --format json").json()["rules"], rules);
    for command in ["diff HEAD", "impact --since HEAD"] {
        project.run(&format!("{command} --fail-on change")).exits(1);
        project.run(&format!("{command} --fail-on regression")).exits(0);
    }
    insta::assert_snapshot!(project.run("diff HEAD --format markdown").stdout);
}

#[test]
fn a_rule_that_only_moved_is_no_change_and_a_copy_is_one() {
    let project = committed("Keys MUST rotate every day.\n");
    project.replace(DRAFT, "Keys MUST rotate every day.", "");
    project.write("spec/specification/draft/keys.mdx", "- Keys **MUST** rotate\n  every day\n");
    build(&project).run("diff HEAD --fail-on change").exits(0).says("No change.");
    project.git("diff --numstat seps").says("1\t1\tseps/traceability.json");

    project.append(DRAFT, "\nKeys MUST rotate every day.\n");
    let rules = diff(&project)["rules"].take();
    assert_eq!(column(&rules, "url"), [format!("{SITE}/specification/draft/keys")]);
    project.run("diff HEAD").says("the spec has the same words in another place");
}

#[test]
fn a_new_revision_is_compared_with_the_draft_that_it_was_cut_from() {
    let project = committed("Keys MUST rotate every day.\n");
    project.append(DRAFT, "\nOwls MUST hoot.\n");
    project.write("spec/specification/2027-01-01/wire.mdx", project.read(DRAFT).replace("every day", "every week"));
    let report = diff(&project);
    assert_eq!(column(&report["newRevisions"], "cutFrom"), ["draft"]);
    let revisions: Vec<&Value> = report["rules"].as_array().unwrap().iter().map(|rule| &rule["revisions"]).collect();
    assert_eq!(json!(revisions), json!([["2027-01-01"], ["2027-01-01", "draft"]]));
    insta::assert_snapshot!(project.run("diff HEAD --fail-on regression").exits(0).stdout);
}

#[test]
fn rules_that_only_one_manifest_records_are_not_listed() {
    let project = committed("");
    project.write("spec/specification/2026-01-01/wire.mdx", "Keys MUST rotate every day.");
    build(&project).commit().rows(&[
        ("/specification/draft/wire#frames", DROP),
        ("/specification/2026-01-01/wire", "Keys MUST rotate every day."),
    ]);
    let report = diff(&project);
    assert_eq!((&report["rules"], &report["newRevisions"]), (&json!([]), &json!([])));

    let mut older = project.manifest();
    older.as_object_mut().unwrap().remove("statements");
    project.write("older.json", older.to_string());
    project.run("diff older.json --fail-on change").exits(1).says("old manifest does not record them").omits("MUST");
}

#[test]
fn a_changed_rule_comes_with_its_words_commit_source_and_a_command_that_works() {
    let project = committed("");
    project.append("sep-trace.toml", "code = 'suite'\n").write("suite/a.ts", "\ncheck('sep-1-c0');\n");
    project.git("remote add origin https://user:hunter2@github.com/relay/spec.git");
    project.replace(DRAFT, "MUST drop", "SHOULD drop").git("commit -qam Relax");
    let commit = project.git("rev-parse HEAD").stdout;
    let report = build(&project).run("diff HEAD --format markdown");
    let report = report
        .says("A relay <del>MUST</del> <ins>SHOULD</ins> drop stale frames.")
        .says(&format!("(<https://github.com/relay/spec/commit/{}>)", commit.trim()))
        .says(": Relax")
        .says("The check is at `suite/a.ts:2`")
        .omits("hunter2")
        .omits("Weakened rules");
    let command = report.stdout.split('`').find_map(|code| code.strip_prefix("sep-trace fix --accept")).unwrap();
    project.run(&format!("fix --accept{command}")).exits(0);
    assert_eq!(project.standings(), ["confirmed"]);
}

#[test]
fn a_project_that_has_moved_on_lends_no_details() {
    let project = committed("");
    build(project.replace(DRAFT, "MUST drop", "SHOULD drop")).replace(DRAFT, "SHOULD drop", "MAY drop");
    project.run("diff HEAD").exits(0).says("{+SHOULD+}").omits("MAY").omits("--accept");
    project.write("seps/sep-1.yaml", "[").run("diff HEAD").exits(0).says("{+SHOULD+}").says("could not be loaded");
}

#[test]
fn rows_that_share_a_change_are_one_item_with_one_command() {
    let project = committed("Keys MUST rotate every day.\n");
    project.rows(&[DROP, "Keys MUST rotate every day."].map(|text| ("/specification/draft/wire", text)));
    build(&project).commit().replace(DRAFT, "## Frames", "## Gateways");
    let mut command = String::new();
    for compare in ["diff HEAD", "impact --since HEAD"] {
        let report =
            build(&project).run(compare).says("around 2 quotes").says("{+heading: Gateways+}").says("sep-1-c1").stdout;
        let commands: Vec<&str> = report.split('`').filter(|code| code.starts_with("sep-trace fix")).collect();
        assert_eq!(commands.len(), 1, "{report}");
        command = commands[0].replace("sep-trace ", "");
    }
    project.run(&command).exits(0);
    assert_eq!(project.standings(), ["confirmed"; 2]);
}

#[test]
fn failures_are_grouped_by_message_and_link_the_site() {
    let project = committed("");
    let failure = |id, message| json!({ "id": id, "status": "FAILURE", "errorMessage": message });
    let checks = json!([failure("sep-1-c0", "timed out"), failure("b", "timed out"), failure("c", "bad <b>frame")]);
    project.write("results/s-2030-01-01T00-00-00-000Z/checks.json", checks.to_string());
    build(&project).results("s", &[("sep-1-c0", "SUCCESS")]);
    insta::assert_snapshot!(project.run("diff HEAD --format markdown --site-url https://site.example/x").stdout);
    project.run("diff HEAD --site-url site").exits(2).says("must start with https://");
}

#[test]
fn what_is_cut_from_the_pr_is_on_the_site() {
    let project = committed("");
    let rules: String =
        (0..1500).map(|n| format!("\nSender {n} MUST sign each frame that it sends to a hub.\n")).collect();
    project.append(DRAFT, &rules).run("build").exits(0);
    let body = project.run("diff HEAD --format markdown --site-url https://site.example").says("1500 rules added");
    assert!(body.says("https://site.example/changes.html").says(" more\n").stdout.len() < 65_536);
    let rules_on = |page: &str| project.read(&format!("_site/{page}.html")).matches("MUST sign each frame").count();
    let counts = ["changes", "changes.2", "changes.3", "changes.4"].map(rules_on);
    assert!(counts.iter().sum::<usize>() == 1500 && counts.iter().all(|&count| count <= 500), "{counts:?}");
    let overview = project.read("_site/index.html");
    assert!(overview.contains("1500 rules added") && overview.contains("and 1496 more"));
}

#[test]
fn a_long_history_is_split_and_the_feeds_links_still_reach_each_entry() {
    let project = committed("");
    build(project.append(DRAFT, "\nOwls MUST hoot.\n")).commit();
    let rules: String = (0..700).map(|n| format!("\nSender {n} MUST sign each frame.\n")).collect();
    build(project.append(DRAFT, &rules)).commit().run("build --history").exits(0);
    follow_links(&project.path("_site"));
    let [first, second, feed] =
        ["history.html", "history.2.html", "history.xml"].map(|name| project.read(&format!("_site/{name}")));
    assert!(!first.contains("Owls") && second.contains("Owls"));
    assert_eq!(first.matches("MUST sign").count() + second.matches("MUST sign").count(), 700);
    let anchors: Vec<&str> = between(&feed, "history.html#", "\"").collect();
    assert!(anchors.len() == 2 && anchors.iter().all(|anchor| first.contains(&format!("id=\"{anchor}\""))));
    assert!(feed.contains("and 650 more"));
}

#[test]
fn the_history_is_newest_first_and_the_feed_has_what_is_committed() {
    let project = committed("");
    for rule in ["Owls MUST hoot.", "Bats MUST send `<b>` & wait."] {
        build(project.append(DRAFT, &format!("\n{rule}\n"))).commit();
    }
    project.append(DRAFT, "\nCats MUST nap.\n").run("build --history").exits(0);
    let page = project.read("_site/history.html");
    let places = ["Cats MUST", "Bats MUST send &lt;b&gt; &amp; wait", "Owls MUST"].map(|text| page.find(text).unwrap());
    assert!(places.is_sorted() && !page.contains("stale frames"));

    let feed = project.read("_site/history.xml");
    let mut reader = quick_xml::Reader::from_str(&feed);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    let entries: Vec<&str> = feed.split("<entry>").skip(1).collect();
    // An entry's content is HTML inside XML, so the spec's text is escaped twice.
    assert!(
        matches!(entries[..], [new, old] if new.contains("&amp;lt;b&amp;gt; &amp;amp; wait") && old.contains("Owls"))
    );
}

#[test]
fn the_trend_does_not_break_at_a_manifest_without_the_references_name() {
    let project = committed("");
    project.run("build --no-site --compat").exits(0);
    project.commit().run("build --history").exits(0);
    let page = project.read("_site/index.html");
    assert!(page.contains("<polyline") && !page.contains("became the reference"));
}

#[test]
fn an_authors_remark_does_not_hide_the_commit_that_removed_a_quote() {
    let project = Project::with_page("Hubs MUST count their peers. Owls hoot.");
    project.rows(&[("/a", "Hubs MUST count their peers. [So a hub never reports zero, and no relay has to ask.]")]);
    project.commit().write("spec/a.mdx", "Owls hoot.").git("commit -qam Forget");
    project.run("review").says(": Forget");
}

#[test]
fn mcps_tutorials_are_not_its_spec() {
    for (site, counts_tutorials) in [("https://modelcontextprotocol.io", false), (SITE, true)] {
        let project = committed("");
        project.write("spec/docs/tutorial.mdx", "Owls MUST hoot.").write("spec/extensions/x.mdx", "Bats MUST hang.");
        let report = project.run(&format!("impact --since HEAD --spec {site}=spec")).says("Bats MUST").stdout;
        assert_eq!(report.contains("Owls MUST"), counts_tutorials, "{report}");
    }
}
