//! What `fix` repairs, and what it leaves for a person.

use crate::support::{Project, SITE};

const FILE: &str = "seps/sep-1.yaml";
const RULE: &str = "Keys MUST rotate daily.";

fn urls(project: &Project) -> Vec<String> {
    project.built_rows("").iter().map(|row| row["url"].as_str().unwrap().trim_start_matches(SITE).to_owned()).collect()
}

#[test]
fn it_prefers_the_cited_page_then_children_then_namesakes() {
    let places = ["old/keys", "old/keys/child", "new/keys", "other"];
    for from in 0..places.len() {
        let project = Project::with_page("");
        for place in &places[from..] {
            project.write(&format!("spec/{place}.mdx"), format!("## Here\n\n{RULE}"));
        }
        project.rows(&[("/old/keys#gone", RULE)]).run("fix").exits(0);
        assert_eq!(urls(&project), [format!("/{}#here", places[from])]);
    }
}

#[test]
fn it_prefers_prose_to_the_generated_schema_page_of_mcp() {
    let (project, draft) = (Project::with_page(""), "https://modelcontextprotocol.io/specification/draft");
    for page in ["schema", "tools"] {
        project.write(&format!("spec/specification/draft/{page}.mdx"), format!("## Here\n\n{RULE}"));
    }
    project.write("sep-trace.toml", "spec = 'spec'\n").rows(&[(&format!("{draft}/keys"), RULE)]).run("fix").exits(0);
    assert_eq!(urls(&project), [format!("{draft}/tools#here")]);
}

#[test]
fn it_never_guesses_between_equal_places() {
    let project = Project::with_page(&format!("## One\n\n{RULE}\n\n## Two\n\n{RULE}"));
    let before = project.rows(&[("/a#gone", RULE), ("/a#two-1", RULE)]).read(FILE);
    project.run("fix").exits(0).says("choose among").says("/a#one, ");
    assert_eq!(project.read(FILE), before.replace("#two-1", "#two"));
}

#[test]
fn pieces_get_the_section_that_holds_them_all() {
    let project = Project::with_page(
        "## Top\n\n### One\n\nKeys MUST rotate daily.\n\n### Two\n\nIds MUST be unique.\n\n## Else\n\nFrames MUST be short.",
    );
    project.rows(&[
        ("/x", "Keys MUST rotate daily. / Ids MUST be unique."),
        ("/x", "Keys MUST rotate daily. ... Frames MUST be short."),
    ]);
    project.run("fix").exits(0);
    assert_eq!(urls(&project), ["/a#top", "/a"]);
}

#[test]
fn a_section_whose_id_is_taken_is_linked_through_its_parent() {
    let project = Project::with_page(&format!("## Why\n\nText.\n\n## Rules\n\n### Why?\n\n{RULE}"));
    project.rows(&[("/a#why", RULE)]).run("fix").says("Repaired 1 row");
    assert_eq!(project.built_rows("")[0]["url"], format!("{SITE}/a#rules"));
}

#[test]
fn redirected_links_are_replaced() {
    let project = Project::with_page(&format!("## B\n\n{RULE}"));
    project
        .write("spec/docs.json", r#"{"redirects": [{"source": "/old", "destination": "/a"}]}"#)
        .rows(&[("/old#b", RULE)])
        .run("fix")
        .exits(0);
    assert_eq!(urls(&project), ["/a#b"]);
}

#[test]
fn a_changed_rule_waits_for_accept() {
    let project = Project::with_page("The relay MUST drop stale frames. A sender MUST sign each frame twice.");
    project.rows(&[
        ("/a", "A relay MUST drop stale frames [UDP variant]"),
        ("/a", "A sender SHOULD sign each frame twice [on HTTP]."),
    ]);
    let texts = || crate::support::column(&project.built_rows("").into(), "text");
    project.run("fix").says("Repaired 0 rows");
    project.run("fix --reworded").says("Repaired 1 row").says("sep-trace fix --accept sep-1-c1");
    assert_eq!(
        texts(),
        ["The relay MUST drop stale frames. [UDP variant]", "A sender SHOULD sign each frame twice [on HTTP]."]
    );
    project.run("fix --accept sep-1-c2").exits(2).says("did you mean");
    project.run("fix --accept sep-1-c1").exits(0);
    assert_eq!(texts()[1], "A sender MUST sign each frame twice. [on HTTP]");
    project.run("check").exits(0);
}

#[test]
fn rewording_loses_no_words_of_the_authors_and_no_part_of_the_rule() {
    let project =
        Project::with_page("The relay MUST sign each frame. Each request MUST carry the usual fields in its header.");
    project.rows(&[
        ("/a", "A relay MUST sign [on stdio] every frame."),
        ("/a", "Each request MUST carry the usual fields in its header: version, vendor, locale."),
    ]);
    project.run("fix --reworded").says("matches only part of the quote").says("--confirm sep-1-c1");
    project.run("fix --accept sep-1-c1").exits(1).says("`--at`");
    let texts = crate::support::column(&project.built_rows("").into(), "text");
    assert_eq!(texts[0], "The relay MUST sign each frame. [on stdio]");
    assert!(texts[1].ends_with("locale."));
}

#[test]
fn pin_moves_draft_links_to_a_revision_that_has_the_quote() {
    let project = Project::example();
    project.run("fix --pin 2027-01-01").exits(2).says("it has: 2026-03-01");
    project.run("fix --pin 2026-03-01").exits(0).says("not pinned");
    assert_eq!(project.read("seps/sep-27.yaml").matches("specification/2026-03-01/channels#").count(), 4);
    assert_eq!(project.run("check --format json").column("code"), ["vacuous-check"]);
}

#[test]
fn a_dry_run_prints_a_patch_that_applies() {
    let (dry, real) = (Project::example(), Project::example());
    dry.commit().write("fix.patch", dry.run("fix --reworded --dry-run").exits(0).stdout);
    dry.git("diff --exit-code");
    dry.git("apply fix.patch");
    real.run("fix --reworded").exits(0);
    assert_eq!(dry.read("seps/sep-27.yaml"), real.read("seps/sep-27.yaml"));
}

#[test]
fn a_value_that_other_rows_share_is_left() {
    let project = Project::with_page(&format!("## One\n\n{RULE}\n\n## Two\n\nIds MUST be unique."));
    let file = format!(
        "sep: 1\nrequirements:\n  - {{check: a, text: {RULE}, url: &u '{SITE}/a#two'}}\n  - {{check: b, text: Ids MUST be unique., url: *u}}\n"
    );
    project.write(FILE, &file).run("fix").exits(0).says("change it by hand");
    assert_eq!(project.read(FILE), file);

    let free = |anchor: &str| format!("  - {{check: c, text: {RULE}, url: '{SITE}/a#{anchor}'}}\n").repeat(2000);
    project.write(FILE, file.clone() + &free("two")).run("fix").exits(0).says("Repaired 2000 rows").says("by hand");
    assert_eq!(project.read(FILE), file + &free("one"));
}

#[test]
fn blank_urls_and_merges_get_a_value_of_their_own() {
    let project = Project::with_page(&format!("## One\n\n{RULE}"));
    let rows = ["url:", "url: ''", "url: ~", "<<: {url: 'https://spec.example/x'}"]
        .map(|url| format!("  - {url} # why\n    check: a\n    text: {RULE}\n"));
    project
        .write(FILE, format!("sep: 1\nspec_url: {SITE}/x\nrequirements:\n{}", rows.concat()))
        .run("fix")
        .says("Repaired 4 rows");
    assert_eq!(urls(&project), ["/a#one"; 4]);
    assert_eq!(project.read(FILE).matches(" # why\n").count(), 4);
}
