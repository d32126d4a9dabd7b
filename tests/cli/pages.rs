//! How pages are read: anchors, links and statements.

use serde_json::json;

use crate::support::{Project, SITE, between, follow_links};

pub(crate) fn links(project: &Project, paths: &[&str]) -> Vec<String> {
    let rows: Vec<_> = paths.iter().map(|path| (*path, "It MUST be so.")).collect();
    crate::support::column(&json!(project.locate(&rows)), "link")
}

/// "LEVEL text" for each statement of a page.
fn statements(page: &str) -> Vec<String> {
    let run = Project::with_page(page).run("coverage /a --format json").exits(0);
    run.column("level").iter().zip(run.column("text")).map(|(level, text)| format!("{level} {text}")).collect()
}

#[test]
fn fenced_code_holds_no_heading_and_no_statement() {
    for fence in ["```", "~~~", "````", "    ```"] {
        let inner = if fence.starts_with(' ') { "    " } else { "" };
        let page =
            format!("## A\n\n{fence}\n{inner}## Fake\n{inner}<Note>\n{inner}It MUST not count.\n{fence}\n\n## B\n");
        assert_eq!(links(&Project::with_page(&page), &["/a#a", "/a#b", "/a#fake"]), ["ok", "ok", "no-anchor"]);
        assert_eq!(statements(&page), [""; 0]);
    }
}

#[test]
fn anchors_are_heading_slugs_and_explicit_ids() {
    let project = Project::with_page(
        "## The `ttl` field\n\n## Größe\n\n## Phase 2: Retry\n\n## Named {#mine}\n\n<a name=\"old\"></a>\n\n## Größe\n",
    );
    let good =
        ["/a#the-ttl-field", "/a#gr%C3%B6%C3%9Fe", "/a#größe-2", "/a#phase-2-retry", "/a#mine", "/a/#old", "/a?x=1"];
    assert_eq!(links(&project, &good), ["ok"; 7]);
    assert_eq!(links(&project, &["/a#%ZZ", "/a#named", "/a#Mine", "/a#phase-2:-retry"]), ["no-anchor"; 4]);
    project.run("check --all").says("did you mean #phase-2-retry?");
}

#[test]
fn mintlify_drops_emoji_from_an_id_and_keeps_other_symbols() {
    let project = Project::with_page("## A↔b™®©▶⏱ℹ️ 1\n\n## Done ✓★\n");
    assert_eq!(links(&project, &["/a#ab-1", "/a#done-✓★", "/a#done-"]), ["ok", "ok", "no-anchor"]);
    assert_eq!(links(project.write("spec/b.markdown", "Text."), &["/b"]), ["no-page"]);
}

#[test]
fn definitions_keep_their_nested_rules() {
    let page = "`key`:\n: REQUIRED. It has these members:\n\n    * `id`: It MUST differ.\n\n    It MAY be long.\n\n\
                `age`\n: It SHOULD be low.\n\n        Code MUST hide.\n\nText.\n:warning: It MUST end.\n";
    let project = Project::with_page("");
    let texts = project.write("spec/b.md", page).run("coverage /b --format json").column("text");
    assert_eq!(
        texts,
        ["REQUIRED.", "id: It MUST differ.", "It MAY be long.", "It SHOULD be low.", ":warning: It MUST end."]
    );
}

#[test]
fn a_folder_without_docs_json_follows_github() {
    let project = Project::with_page("");
    std::fs::remove_file(project.path("spec/docs.json")).unwrap();
    project.write("spec/my docs/b.md", "## A & B/c\n\n##### Deep\n\n## Deep\n\nIt MUST be so.");
    assert_eq!(
        links(&project, &["/my%20docs/b.md#a--bc", "/my docs/b.md#deep-1", "/my%20docs/b.md#deep-2"]),
        ["ok", "ok", "no-anchor"]
    );
}

#[test]
fn an_id_before_a_heading_has_that_headings_scope() {
    let project = Project::with_page("## A\n\nIt MUST be early.\n\n<div id=\"x\" />\n\n## B\n\nIt MUST be late.\n");
    let found = project.locate(&[("/a#x", "It MUST be late."), ("/a#x", "It MUST be early.")]);
    assert_eq!((&found[0]["quote"], &found[1]["quote"]), (&json!("exact"), &json!("moved")));
}

#[test]
fn a_link_that_no_spec_covers_is_not_verified() {
    let project = Project::with_page("It MUST be so.");
    let found = project.locate(&[(".org/a", "It MUST be so."), ("/a", "It MUST be so.")]);
    assert_eq!(
        found[0],
        json!({ "standing": "unchecked", "link": "external", "quote": "unchecked", "found": [], "revisions": [] })
    );
    project.run("build --allow-empty").says("1 of 2");
}

#[test]
fn the_longest_prefix_wins() {
    let project = Project::with_page("");
    project
        .write("spec/ext/b.mdx", "Other words.")
        .write("ext/b.md", "It MUST be so.")
        .rows(&[("/ext/b.md", "It MUST be so.")]);
    let rows = project.built_rows(&format!("--spec {SITE}=spec --spec {SITE}/ext=ext"));
    assert_eq!(rows[0]["spec"]["quote"], "exact");
}

#[test]
fn markdown_inside_components_is_read() {
    assert_eq!(
        statements("<Note>\nRelays **MUST** log [drops][d].\n</Note>\n\n[d]: /d\n"),
        ["MUST Relays MUST log drops."]
    );
    let nested = "<Steps>\n  <Step\n    title=\"a > b\"\n    icon={{ a: 1 }}\n  >\n    One **MUST** go.\n  </Step>\n</Steps>\n\n\
                  - A bullet\n  <Warning>Two **SHOULD** go.</Warning>\n\n<details>\n<summary>x</summary>\nThree **MAY** go.\n</details>\n\n\
                  > <Note>\n> Four **MUST** <Term>stay</Term> whole.\n> </Note>\n";
    assert_eq!(
        statements(nested),
        ["MUST One MUST go.", "SHOULD Two SHOULD go.", "MAY Three MAY go.", "MUST Four MUST stay whole."]
    );
}

#[test]
fn what_readers_do_not_see_is_no_text() {
    let page = "---\ntitle: It MUST hide\nkey: two\n---\n\nexport const a = () => {\n\n  return 'It MUST hide'\n}\n\n\
                {/* It MUST\n\nhide */}\n\n<!-- It MUST hide -->\n\n<script>if (a<b) It MUST hide</script>\n\n~~It MUST hide.~~\n\n\
                The key words MUST, SHOULD and MAY are to be interpreted as in RFC 2119.\n\nIt { /* x */ }MAY show `{/*` too.";
    assert_eq!(statements(page), ["MAY It MAY show {/* too."]);
    assert_eq!(links(&Project::with_page(page), &["/a#key-two"]), ["no-anchor"]);
}

#[test]
fn statements_in_lists_tables_and_generated_html() {
    let page = "A relay MUST:\n\n- drop frames that are:\n  - stale\n  - empty\n- log. It MAY also count, e.g. by kind.\n\n\
                It MUST be interpreted as text, MUST NOT be empty and SHOULD be short.\n\n\
                It MUST NOT leak, for these reasons:\n\n- Tokens MAY be stolen.\n\n\
                | Field | Rule |\n|---|---|\n| id | REQUIRED. Unique. |\n\n\
                <div class=\"c\"><p>An id SHOULD be &lt; 2<sup>53</sup>.</p><pre>It MUST hide</pre></div>\n";
    insta::assert_snapshot!(statements(page).join("\n"), @"
    MUST A relay MUST: drop frames that are: stale
    MUST A relay MUST: drop frames that are: empty
    MUST A relay MUST: log.
    MAY It MAY also count, e.g. by kind.
    MUST It MUST be interpreted as text, MUST NOT be empty and SHOULD be short.
    MUST It MUST NOT leak, for these reasons:
    MAY Tokens MAY be stolen.
    MUST REQUIRED. Unique.
    SHOULD An id SHOULD be < 2^53.
    ");
}

#[test]
fn each_sentence_knows_its_line() {
    let project = Project::with_page(
        "---\ntitle: A\n---\n<Note>\n  One.\n  Two.\n  It MUST be here.\n</Note>\n<p>x\nOne.\nIt MUST be there.</p>",
    );
    project
        .rows(&[("/a#no", "It MUST be here."), ("/a#no", "It MUST be there.")])
        .run("check")
        .says("spec/a.mdx:7)")
        .says("spec/a.mdx:11)");
}

#[test]
fn redirects_are_followed_and_loops_end() {
    let project = Project::with_page("## B\n\nIt MUST be so.");
    let redirects = [
        ("/x", "/y"),
        ("/y", "/x"),
        ("/old/:slug*", "/older/:slug*"),
        ("/older/:page", "/:page"),
        ("/up/:slug*", "/up/up/:slug*"),
        ("/out", "https://else.example"),
    ];
    project.write(
        "spec/docs.json",
        json!({ "redirects": redirects.map(|(from, to)| json!({ "source": from, "destination": to })) }).to_string(),
    );
    assert_eq!(
        links(&project, &["/x", "/up/a", "/old/a#b", "/old/a#c", "/out"]),
        ["no-page", "no-page", "redirected", "no-anchor", "external"]
    );
    project
        .write("spec/docs.json", "{\n\"redirects\": 1}")
        .run("check")
        .exits(1)
        .says("invalid-spec")
        .says("spec/docs.json:2");
}

#[test]
fn no_url_leaves_the_spec_folder() {
    let project = Project::with_page("");
    project.write("secret.mdx", "It MUST be so.");
    let paths = ["/../secret", "/%2e%2e/secret", "/x/..%2F..%2Fsecret", "/..\\secret", "/../a"];
    assert_eq!(links(&project, &paths), ["no-page"; 5]);
    project.run("check").exits(1).says("quote-gone").omits("secret.mdx");
}

/// The page as the site shows it.
fn shown(page: &str) -> String {
    let project = Project::with_page(page);
    project.rows(&[("/a", "It MUST be so.")]).run("build --allow-empty").exits(0);
    follow_links(&project.path("_site"));
    between(&project.read("_site/spec/a.html"), "<article class=\"prose\">", "</article>").collect()
}

#[test]
fn struck_out_text_shows_and_is_no_part_of_a_rule() {
    let page = "It MUST ~~NOT `ever`\nagain~~ be so.\n\n<del>\n\nTwo MUST go.\n\n- Three MUST go.\n\n</del>\n\nFour MAY stay.\n";
    assert_eq!(statements(page), ["MUST It MUST be so.", "MAY Four MAY stay."]);
    let html = shown(page);
    assert!(
        html.contains("<del>NOT <code>ever</code> again</del>") && html.contains("<del><p>Two MUST go.</p>"),
        "{html}"
    );

    let project = Project::with_page(page);
    assert_eq!(project.rows(&[("/a", "It MUST be so.")]).standings(), ["confirmed"]);
    assert_eq!(project.replace("spec/a.mdx", "`ever`", "2<sup>3</sup>").standings(), ["confirmed"]);
}

#[test]
fn footnotes_tasks_fields_and_titles_read_like_the_source() {
    let page = "It MUST be so.[^why]\n\n- [x] Done\n- [ ] Open\n\n[^why]: Because.\n\n\
                <ParamField query=\"limit\" type=\"number\" default={20} required>\n  A page's size.\n</ParamField>\n\n\
                <ResponseField name=\"next\" required={false} />\n\n\
                <Frame caption=\"A relay\">\n  Picture.\n</Frame>\n\n```json Sample request lines icon=\"x\"\n{}\n```\n";
    assert_eq!(statements(page), ["MUST It MUST be so."]);
    let html = shown(page);
    for part in [
        "<sup><a href=\"#_note:1\">[1]</a></sup>",
        "<li id=\"_note:1\"><p>Because.</p>",
        "disabled checked> Done",
        "disabled> Open",
        "<strong>limit</strong> · number · required · default: 20</p>",
        "<strong>next</strong></p>",
        "<p>Picture.</p><p class=\"caption\">A relay</p>",
        "<p class=\"term\">Sample request</p><pre>",
    ] {
        assert!(html.contains(part), "no {part} in {html}");
    }
}

#[test]
fn a_diagram_is_folded_and_links_the_live_page() {
    let html = shown("## Flow\n\n```mermaid\ngraph TD\n```\n\n```\nplain\n```\n");
    assert!(html.contains("<a href=\"https://spec.example/a#flow\">"), "{html}");
    assert!(html.contains("</summary><pre><code>graph TD\n</code></pre></details></div><pre>"), "{html}");
}
