//! The lock notices changes above and around a rule, and one change is one decision.

use crate::support::{LOCK, Project, SITE};

const RULE: &str = "A hub MUST sign each hello.";

/// The standing of a row that was locked on one page, after the page changed and `fix` ran.
fn standing_after(before: &str, after: &str) -> String {
    let project = Project::with_page(&before.replace("RULE", RULE));
    assert_eq!(project.rows(&[("/a", RULE)]).standings(), ["confirmed"], "{before}");
    project.write("spec/a.mdx", after.replace("RULE", RULE)).run("fix").exits(0);
    project.standings().remove(0)
}

#[test]
fn a_change_of_context_needs_a_decision() {
    let table = |who| format!("| Who | Rule |\n|-|-|\n| {who} | Nothing. |\n| | RULE |");
    let linked = |url| format!("RULE See [the format]({url}).");
    let pairs = [
        ("---\ntitle: Hubs\n---\n\nRULE".to_owned(), "---\ntitle: Edges\n---\n\nRULE".to_owned()),
        ("## `from`\n\n###### Use\n\nRULE".into(), "## `From`\n\n###### Use\n\nRULE".into()),
        ("## Now\n\nRULE\n\n## Dropped ideas\n\nNone.".into(), "## Now\n\nNo.\n\n## Dropped ideas\n\nRULE".into()),
        ("<Note>\n\nRULE\n\n</Note>".into(), "<Warning>\n\nRULE\n\n</Warning>".into()),
        ("RULE".into(), "<Accordion title=\"Before v2\">\n\nRULE\n\n</Accordion>".into()),
        ("In strict mode:\n\nRULE".into(), "In any mode:\n\nRULE".into()),
        (table("Hub"), table("Edge")),
        (linked("https://formats.example/v1"), linked("https://formats.example/v2")),
    ];
    for (before, after) in pairs {
        assert_eq!(standing_after(&before, &after), "changed", "{after}");
    }
}

#[test]
fn a_change_of_form_needs_none() {
    let linked = |url| format!("RULE See [the format]({url}).");
    let pairs = [
        ("## Hub rules\n\n### Hellos\n\nRULE".to_owned(), "# 3. Hub Rules\n\n## 3.1. Hellos:\n\nRULE".to_owned()),
        ("---\ntitle: Hubs\n---\n\nRULE".into(), "# Hubs\n\nRULE".into()),
        ("## Other\n\nText.\n\n## Hellos\n\nRULE".into(), "## Renamed\n\nMore text.\n\n## Hellos\n\nRULE".into()),
        (
            linked("https://www.rfc-editor.org/rfc/rfc7515.html"),
            linked("https://datatracker.ietf.org/doc/html/rfc7515"),
        ),
        (linked("/b#old"), linked(&format!("{SITE}/c#new"))),
    ];
    for (before, after) in pairs {
        assert_eq!(standing_after(&before, &after), "confirmed", "{after}");
    }
}

#[test]
fn a_rule_that_ends_in_a_colon_is_locked_with_the_whole_block_after_it() {
    let tabs = "<Tabs>\n<Tab title=\"A\">\nOne.\n</Tab>\n<Tab title=\"B\">\nTwo.\n</Tab>\n</Tabs>";
    let project = Project::with_page(&format!("A hub MUST send:\n\n{tabs}\n\nLater text."));
    assert_eq!(project.rows(&[("/a", "A hub MUST send:")]).standings(), ["confirmed"]);
    assert_eq!(project.replace("spec/a.mdx", "Later", "Other").standings(), ["confirmed"]);
    assert_eq!(project.replace("spec/a.mdx", "Two", "Three").standings(), ["changed"]);
}

#[test]
fn what_a_rule_introduces_ends_with_its_own_box() {
    let steps = "<Step title=\"A\">\n\nA hub MUST send:\n\n<Note>Figure 2.</Note>\n\n</Step>\n<Step title=\"B\">\nLater.\n</Step>";
    let project = Project::with_page(&format!("{steps}\n\n- Last."));
    assert_eq!(project.rows(&[("/a", "A hub MUST send:")]).standings(), ["confirmed"]);
    project.replace("spec/a.mdx", "Later", "Other").replace("spec/a.mdx", "Last", "End");
    assert_eq!(project.standings(), ["confirmed"]);
    assert_eq!(project.replace("spec/a.mdx", "Figure 2", "Figure 5").standings(), ["changed"]);
}

#[test]
fn the_kind_of_a_mkdocs_admonition_is_context() {
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{SITE}=spec'\n")).write("spec/mkdocs.yml", "site_name: A\n");
    project.write("spec/docs/a.md", format!("!!! note \"Hellos\"\n\n    {RULE}\n")).rows(&[("/a/", RULE)]);
    assert_eq!(project.standings(), ["confirmed"]);
    assert_eq!(project.replace("spec/docs/a.md", "note", "example").standings(), ["changed"]);
}

#[test]
fn one_command_confirms_the_rows_that_share_a_change_and_no_other() {
    let rules = [RULE, "A hub MUST log each hello.", "A hub MUST drop old hellos.", "A hub MUST count its peers."];
    let project = Project::with_page(&format!(
        "## Hubs\n\n{}\n\n### More\n\n{}\n\n{}\n\n{}",
        rules[0], rules[1], rules[2], rules[3]
    ));
    project.rows(&rules.map(|rule| ("/a", rule))).standings();
    project.replace("spec/a.mdx", "## Hubs", "## Hub duties").append("spec/a.mdx", " Tests are exempt.");

    let findings = project.run("check").exits(1).says("2 other rows have the same change");
    insta::assert_snapshot!(findings.all());
    let queue = project.run("review --format json").exits(0).json();
    let command = queue[0]["group"]["command"].as_str().unwrap().strip_prefix("sep-trace ").unwrap().to_owned();

    // The command names the change, so it is refused once the spec has changed again.
    project.replace("spec/a.mdx", "duties", "options").run(&command).exits(1);
    project.replace("spec/a.mdx", "options", "duties").run(&command).exits(0);
    assert_eq!(project.standings(), ["confirmed", "confirmed", "confirmed", "changed"]);
}

#[test]
fn the_lock_stores_a_shared_paragraph_and_a_shared_list_once() {
    let rules: Vec<String> = (0..40).map(|kind| format!("A hub MUST sign each hello of kind {kind}.")).collect();
    let bullets: String = (0..40).map(|field| format!("- the field number {field}\n")).collect();
    let project = Project::with_page(&format!("{}\n\nA hub MUST send:\n\n{bullets}", rules.join(" ")));
    let rows = rules.iter().map(String::as_str).chain(["A hub MUST send:"; 40]).map(|rule| ("/a", rule));
    project.rows(&rows.collect::<Vec<_>>()).standings();
    let lock = project.read(LOCK);
    assert_eq!((lock.matches("kind 0. A hub").count(), lock.matches("field number 7").count()), (1, 1));
    project.run("check").exits(0);
}
