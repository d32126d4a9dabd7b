//! The lists of a MkDocs site are read as its build shows them.
//!
//! Each expected HTML is what Python-Markdown 3.11 makes of the Markdown beside it, without the spaces between tags.

use crate::support::{Project, SITE};

fn from_source(extensions: &str, markdown: &str) -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{SITE}=spec'\n")).write("spec/docs/a.md", markdown);
    project.write("spec/mkdocs.yml", format!("markdown_extensions: [{extensions}]\n"));
    project
}

fn from_build(html: &str) -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{SITE}=spec'\n"));
    project.write("spec/a/index.html", format!("<meta name=generator content=mkdocs-1.6.1><main>{html}</main>"));
    project
}

#[track_caller]
fn assert_statements(extensions: &str, markdown: &str, html: &str, expected: &[&str]) {
    let statements = |project: Project| project.run("coverage /a --format json").exits(0).column("text");
    assert_eq!(statements(from_source(extensions, markdown)), expected, "from the source");
    assert_eq!(statements(from_build(html)), expected, "from the build");
}

#[test]
fn four_spaces_nest_an_item_and_fewer_do_not() {
    assert_statements(
        "",
        "A hub MUST drop:\n\n- frames that are:\n    1. stale\n    - empty\n* noise\n",
        "<p>A hub MUST drop:</p><ul><li>frames that are:<ol><li>stale</li><li>empty</li></ol></li><li>noise</li></ul>",
        &[
            "A hub MUST drop: frames that are: stale",
            "A hub MUST drop: frames that are: empty",
            "A hub MUST drop: noise",
        ],
    );
    assert_statements(
        "",
        "A hub MUST drop:\n\n1. frames that are:\n   - stale\n2. noise\n",
        "<p>A hub MUST drop:</p><ol><li>frames that are:</li><li>stale</li><li>noise</li></ol>",
        &["A hub MUST drop: frames that are:", "A hub MUST drop: stale", "A hub MUST drop: noise"],
    );
}

#[test]
fn a_list_or_a_table_cannot_start_in_a_paragraph() {
    assert_statements(
        "",
        "A hub MUST drop:\n- noise\n\n## Ids\n- Ids MUST differ.\n\n<!-- lint -->\n- Keys MUST rotate.\n\n1) Tags MUST match.\n",
        "<p>A hub MUST drop:\n- noise</p><h2>Ids</h2><ul><li>Ids MUST differ.</li></ul><!-- lint -->\
         <ul><li>Keys MUST rotate.</li></ul><p>1) Tags MUST match.</p>",
        &["A hub MUST drop: - noise", "Ids MUST differ.", "Keys MUST rotate.", "1) Tags MUST match."],
    );
    let table = "Ids MUST fit\n| Id |\n|---|\n| a |";
    assert_statements("", table, &format!("<p>{table}</p>"), &[&table.replace('\n', " ")]);
}

#[test]
fn a_paragraph_with_too_little_indentation_ends_the_list() {
    assert_statements(
        "",
        "- Ids MUST differ.\n\n  Keys MUST rotate.\n- Tags MUST match.\n\n    Code MUST hide.\n",
        "<ul><li>Ids MUST differ.</li></ul><p>Keys MUST rotate.\n- Tags MUST match.</p><pre><code>Code MUST hide.</code></pre>",
        &["Ids MUST differ.", "Keys MUST rotate.", "- Tags MUST match."],
    );
}

#[test]
fn a_block_quote_has_the_same_lists_as_a_page() {
    assert_statements(
        "",
        "> A hub MUST drop:\n>\n> - frames that are:\n>   - stale\n- noise\n",
        "<blockquote><p>A hub MUST drop:</p><ul><li>frames that are:</li><li>stale</li><li>noise</li></ul></blockquote>",
        &["A hub MUST drop: frames that are:", "A hub MUST drop: stale", "A hub MUST drop: noise"],
    );
}

#[test]
fn a_tab_may_follow_a_marker() {
    let html = "<ul><li>A hub MUST drop:<ul><li>noise</li></ul></li></ul>";
    assert_statements("", "*\tA hub MUST drop:\n\t*\tnoise\n", html, &["A hub MUST drop: noise"]);
}

#[test]
fn a_footnote_holds_the_blocks_under_it() {
    assert_statements(
        "footnotes",
        "Text.[^1]\n\n[^1]:\n    Note.\n\n    A hub MUST drop:\n\n    - noise\n",
        "<p>Text.</p><div class=footnote><ol><li><p>Note.</p><p>A hub MUST drop:</p><ul><li>noise</li></ul></li></ol></div>",
        &["A hub MUST drop: noise"],
    );
}

#[test]
fn a_lead_in_does_not_reach_into_the_next_tab() {
    assert_statements(
        "",
        "=== \"A\"\n\n    A hub MUST drop:\n\n=== \"B\"\n\n    - noise\n",
        "<div class=tabbed-content><div class=tabbed-block><p>A hub MUST drop:</p></div>\
         <div class=tabbed-block><ul><li>noise</li></ul></div></div>",
        &["A hub MUST drop:"],
    );
}

#[test]
fn extensions_change_what_a_list_is() {
    assert_statements(
        "sane_lists",
        "A hub MUST drop:\n\n1. frames\n- noise\n",
        "<p>A hub MUST drop:</p><ol><li>frames\n- noise</li></ol>",
        &["A hub MUST drop: frames - noise"],
    );
    assert_statements(
        "mdx_truly_sane_lists",
        "A hub MUST drop:\n\n- frames that are:\n  - stale\n",
        "<p>A hub MUST drop:</p><ul><li>frames that are:<ul><li>stale</li></ul></li></ul>",
        &["A hub MUST drop: frames that are: stale"],
    );
    let noise = ["A hub MUST drop: noise"];
    let html = |list| format!("<p>A hub MUST drop:</p><{list}><li>noise</li></{list}>");
    assert_statements("mdx_breakless_lists", "A hub MUST drop:\n- noise\n", &html("ul"), &noise);
    assert_statements("pymdownx.fancylists", "A hub MUST drop:\n\n1) noise\n", &html("ol"), &noise);
}

#[test]
fn an_item_is_locked_with_the_items_that_were_meant_to_nest_under_it() {
    let items = ["A hub MUST drop:", "stale frames", "If a peer is new:", "It MUST be greeted."];
    let markdown = format!("1. {}\n   - {}\n2. {}\n   - {}\n", items[0], items[1], items[2], items[3]);
    let html = format!("<ol><li>{}</li></ol>", items.join("</li><li>"));
    for (project, page) in [(from_source("", &markdown), "spec/docs/a.md"), (from_build(&html), "spec/a/index.html")] {
        assert_eq!(project.rows(&[("/a/", items[0]), ("/a/", items[3])]).standings(), ["confirmed"; 2]);
        assert_eq!(project.replace(page, "is new", "is old").standings(), ["confirmed", "changed"]);
        assert_eq!(project.replace(page, "stale", "fresh").standings(), ["changed"; 2]);
    }
}
