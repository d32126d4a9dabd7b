//! The addresses and anchors of GitHub, of Mintlify, and of a site that is not known.

use serde_json::json;

use crate::{
    pages::links,
    support::{Project, SITE, column},
};

const REPOSITORY: &str = "https://github.com/example/relay/blob/main";

fn served_at(url: &str, page: &str) -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{url}=spec'\n")).write("seps/sep-1.yaml", "sep: 1\n");
    project.write("spec/a.md", page);
    project
}

fn on_github(page: &str, anchors: &[&str], key: &str) -> Vec<String> {
    let urls: Vec<String> = anchors.iter().map(|anchor| format!("{REPOSITORY}/a.md{anchor}")).collect();
    let rows: Vec<_> = urls.iter().map(|url| (url.as_str(), "It MUST be so.")).collect();
    column(&json!(served_at(REPOSITORY, page).locate(&rows)), key)
}

#[test]
fn github_takes_any_letter_case_its_prefix_and_lines() {
    let page = "## Intro\n\nText.\n\n## Übergabe Frames\n\nIt MUST be so.\n";
    let good =
        ["#Übergabe-Frames", "#user-content-übergabe-frames", "#top", "?plain=1#L7", "#L6", "#L3-L7", "#L7C1-L7C4"];
    assert_eq!(on_github(page, &good, "quote"), ["exact"; 7]);
    assert_eq!(on_github(page, &["#L3"], "quote"), ["moved"]);
    assert_eq!(on_github(page, &["#L0", "#L8", "#Lx", "#user-content-"], "link"), ["no-anchor"; 4]);
    assert_eq!(links(&served_at(SITE, page), &["/a.md#Intro", "/a.md#L7"]), ["no-anchor"; 2]);
}

#[test]
fn github_makes_ids_from_all_the_text_that_shows() {
    let page = "## Stale {#stale}\n\n## ![logo](l.png) ~~Old~~ x² नमस्ते\n";
    assert_eq!(on_github(page, &["#stale-stale", "#-old-x-नमस्ते", "#stale"], "link"), ["ok", "ok", "no-anchor"]);
    assert_eq!(links(&served_at(SITE, page), &["/a.md#stale"]), ["ok"]);
}

#[test]
fn mintlifys_components_have_anchors() {
    let project = Project::with_page(
        "## Version two\n\n<Update label=\"Version two\">\nA.\n</Update>\n\n<Accordion title=\"Keys & ids\">\nB.\n</Accordion>\n\n\
         <Accordion title=\"Keys & ids\" />\n\n<Tabs>\n<Tab title=\"Raw TCP\">\nC.\n</Tab>\n<Tab title=\"UDP\" id=\"own\" />\n</Tabs>\n\n\
         <ParamField body=\"maxAge\" />\n\n<Card title=\"Card\" />\n",
    );
    let good = ["/a#version-two-2", "/a#keys-and-ids", "/a#keys-and-ids-1", "/a#raw-tcp", "/a#own", "/a#param-max-age"];
    assert_eq!(links(&project, &good), ["ok"; 6]);
    assert_eq!(links(&project, &["/a#udp", "/a#card"]), ["no-anchor"; 2]);
}

#[test]
fn redirects_may_come_through_references_and_match_a_prefix() {
    let project = Project::with_page("## B\n");
    let list =
        json!([{ "$ref": "../one.json", "source": "/mine" }, { "source": "/old/rule-*", "destination": "/*#b" }]);
    project
        .write(
            "spec/docs.json",
            r#"{"navigation": {"$ref": "absent.json"}, "redirects": {"$ref": "./config/all.json"}}"#,
        )
        .write("spec/config/all.json", list.to_string())
        .write("spec/one.json", r#"{"source": "/theirs", "destination": "/a"}"#);
    assert_eq!(
        links(&project, &["/mine", "/old/rule-a", "/theirs", "/old/a"]),
        ["redirected", "redirected", "no-page", "no-page"]
    );
}

#[test]
fn a_reference_that_leads_nowhere_is_an_error() {
    let project = Project::with_page("");
    project.write("outside.json", "[]").write("spec/loop.json", r#"{"$ref": "loop.json"}"#);
    for (target, message) in
        [("absent.json", "docs.json:2"), ("../outside.json", "no JSON file"), ("loop.json", "circle")]
    {
        project.write("spec/docs.json", format!("{{\"redirects\":\n{{\"$ref\": \"{target}\"}}}}"));
        project.run("check").exits(1).says("invalid-spec").says(message);
    }
}

#[test]
fn on_another_site_a_written_link_has_the_form_of_the_rows() {
    for form in ["", "/", ".md", ".html"] {
        let project = served_at(SITE, "## Keys\n\nKeys MUST rotate.\n");
        project.write("spec/b.md", "## Ids\n\nIds MUST differ.\n");
        project.rows(&[(&format!("/a{form}#keys"), "Ids MUST differ.")]).run("fix").exits(0);
        assert!(project.read("seps/sep-1.yaml").contains(&format!("{SITE}/b{form}#ids")), "{form}");
        project.run("new 2 --spec-path a").exits(0);
        assert!(project.read("seps/sep-2.yaml").contains(&format!("url: {SITE}/a{form}#keys\n")), "{form}");
    }
}

#[test]
fn a_row_keeps_its_own_form_among_others() {
    let project = served_at(SITE, "## Keys\n\nKeys MUST rotate.\n");
    project.rows(&["/a/#no", "/a/#keys", "/gone.html"].map(|path| (path, "Keys MUST rotate."))).run("fix").exits(0);
    let urls = column(&json!(project.built_rows("")), "url");
    assert_eq!(urls, ["/a/#keys", "/a/#keys", "/a.html#keys"].map(|path| format!("{SITE}{path}")));
}
