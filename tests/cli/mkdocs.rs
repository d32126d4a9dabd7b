//! MkDocs sites: their addresses, Python-Markdown's ids, and its indented blocks.

use proptest::{collection::vec, prelude::*, sample::select};

use crate::{
    pages::links,
    properties::config,
    support::{Project, SITE, follow_links},
};

const CONFIG: &str = "site_name: Relay
site_url: !ENV SITE_URL
markdown_extensions:
  - attr_list
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
";

fn project(config: &str, page: &str) -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{SITE}=docs'\n")).write("seps/sep-1.yaml", "sep: 1\n");
    project.write("mkdocs.yml", config).write("docs/a.md", page);
    project
}

fn statements(page: &str) -> Vec<String> {
    project(CONFIG, page).run("coverage /a --format json").exits(0).column("text")
}

#[test]
fn headings_have_python_markdowns_ids() {
    let page = "# 4.1. Größe & `max_age`\n\n#Tight\n\n## Keys\n\n## Keys\n\n## Mine { #keys_1 .wide }\n\n## 中文\n\n\
                ## :material-key: Signing ##\n\nText.\n{: #para }\n\n<h2>Raw</h2>\n";
    let project = project(CONFIG, page);
    let good =
        ["41-groe-max_age", "tight", "keys", "keys_1", "keys_2", "_1", "signing", "para"].map(|id| format!("/a/#{id}"));
    assert_eq!(links(&project, &good.each_ref().map(String::as_str)), ["ok"; 8]);
    assert_eq!(links(&project, &["/a/#keys-1", "/a/#mine", "/a/#raw", "/a/#Keys"]), ["no-anchor"; 4]);
}

/// The expected ids are those of a build with MkDocs 1.6 and Python-Markdown 3.11.
#[test]
fn headings_and_footnotes_have_the_ids_of_a_build() {
    let page = "## Map<K> keys\n\n## Close{#near}\n\n## In--out `a--b`\n\n  ## Shifted\n\n Under\n ---\n\n\
                ## Noted[^n]\n\nText.[^n]\n\n[^n]: A note.\n";
    let check = |extensions: &str, ids: &str, link: &str| {
        let project = project(&format!("markdown_extensions: [{extensions}]\n"), "");
        let paths: Vec<String> = ids.split(' ').map(|id| format!("/b/#{id}")).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        assert_eq!(links(project.write("docs/b.markdown", page), &paths), vec![link; paths.len()], "{ids}");
    };
    check("extra, smarty", "map-keys closenear inout-a-b noted fn:n fnref:n fnref2:n", "ok");
    check("extra, smarty", "mapk-keys near in-out-a-b shifted under fnref3:n", "no-anchor");
    check("attr_list", "in-out-a-b notedn", "ok");
    check("attr_list", "noted fn:n", "no-anchor");
}

#[test]
fn the_meaning_of_an_abbreviation_is_no_statement() {
    let page = "Keys MUST use TLS.\n*[TLS]: It MUST be new\n*[ID]:\n    It MUST differ\n\n ## Ids MUST be short\n";
    let texts = project("markdown_extensions: [abbr]\n", page).run("coverage /a --format json").column("text");
    assert_eq!(texts, ["Keys MUST use TLS.", "## Ids MUST be short"]);
}

#[test]
fn the_config_decides_how_ids_are_made() {
    let page = "## Größe - Zwei {#own}\n";
    let toc = |options: &str| format!("markdown_extensions:\n  toc:\n    {options}\n");
    for (config, id) in [
        ("site_name: R\n".to_owned(), "groe-zwei-own"),
        (toc("separator: _"), "groe_-_zwei_own"),
        (toc("slugify: !!python/name:markdown.extensions.toc.slugify_unicode ''"), "größe-zwei-own"),
        (toc("slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}"), "größe---zwei-own"),
    ] {
        assert_eq!(links(&project(&config, page), &[&format!("/a/#{id}")]), ["ok"], "{config}");
    }
}

#[test]
fn pages_are_where_the_built_site_has_them() {
    let config = "docs_dir: ./text/\nexclude_docs: |\n  notes/  # ours\nplugins:\n  - redirects:\n      redirect_maps:\n        old/index.md: b/README.md#b\n";
    let project = project(config, "");
    for name in ["a.md", "b/README.md", "notes/c.md"] {
        project.write(&format!("text/{name}"), "# B\n");
    }
    let paths = ["/a/", "/b/", "/b/index.html", "/old/", "/a.html", "/a.md", "/notes/c/"];
    for folder in [".", "text"] {
        project.write("sep-trace.toml", format!("spec = '{SITE}={folder}'\n"));
        assert_eq!(links(&project, &paths), ["ok", "ok", "ok", "redirected", "no-page", "no-page", "no-page"]);
    }
    project.append("mkdocs.yml", "use_directory_urls: !ENV [PRETTY, false]\n");
    assert_eq!(links(&project, &paths), ["no-page", "ok", "ok", "no-page", "ok", "no-page", "no-page"]);
}

#[test]
fn a_config_above_that_serves_another_folder_does_not_count() {
    assert_eq!(links(&project("docs_dir: guide\n", "## A\n\n## A\n"), &["/a.md#a-1"]), ["ok"]);
}

#[test]
fn a_broken_config_is_an_error_with_its_line() {
    project("site_name: R\nnav: [\n", "").run("check").exits(1).says("mkdocs.yml:");
    let project = project("site_name: R\ndocs_dir: ../docs\n", "");
    project.run(&format!("check --spec {SITE}=.")).exits(1).says("mkdocs.yml:2").says("outside the spec folder");
}

#[test]
fn fix_and_new_write_the_sites_addresses() {
    let project = project(CONFIG, "## Keys\n\n## Keys\n\nKeys MUST rotate. Ids MUST differ.\n");
    project.rows(&[("/a.md#keys-1", "Keys MUST rotate.")]).run("fix").exits(0);
    project.run("new 2 --spec-path a.md").exits(0);
    assert!(["seps/sep-1.yaml", "seps/sep-2.yaml"].iter().all(|file| project.read(file).contains("example/a/#keys_1")));
}

#[test]
fn an_older_commit_is_read_with_the_config_above_it() {
    let project = project(CONFIG, "!!! note\n\n    Keys MUST rotate.\n");
    project.commit().append("docs/a.md", "\nIds MUST differ.\n").run("new 2 --since HEAD").exits(0);
    let drafted = project.read("seps/sep-2.yaml");
    assert!(drafted.contains("Ids MUST") && !drafted.contains("Keys MUST"), "{drafted}");
}

const BLOCKS: &str = r#"# Blocks

!!! warning

    One MUST hold.

    ??? note "Two MUST **hold**"
        === "Tab"

            A relay MUST drop:

            - frames that are:
                - stale

            ```python title="relay.py"
            !!! note

                Code MUST hide.
            ```

Text.

    !!! note

        Indented code MUST hide.

1. A step.

    !!! tip ""

        Three MUST [hold](b.md#b){ .button }.

-   :material-key:{ .big } &nbsp; Four MUST hold.

`max_age`
:   Five MUST
hold.

    Six MUST hold.

Other term

:   Seven MUST hold.
:   Eight MUST use `/tasks/{id}` and {"a": 1}.

/// note
Nine MUST hold.
///
"#;

#[test]
fn rules_in_indented_blocks_are_statements() {
    insta::assert_snapshot!(statements(BLOCKS).join("\n"), @r#"
    One MUST hold.
    Two MUST hold
    A relay MUST drop: frames that are: stale
    Three MUST hold.
    Four MUST hold.
    Five MUST hold.
    Six MUST hold.
    Seven MUST hold.
    Eight MUST use /tasks/{id} and {"a": 1}.
    Nine MUST hold.
    "#);
}

#[test]
fn the_width_of_a_marker_does_not_turn_prose_into_code() {
    let page = "  1.  One MUST hold.\n\n    - Two MUST hold.\n\n-     Three MUST hold.\n\n       Four MUST hold.\n\n\
                \x20       Code MUST hide.\n";
    assert_eq!(statements(page), ["One MUST hold.", "Two MUST hold.", "Three MUST hold.", "Four MUST hold."]);
}

#[test]
fn a_pipe_in_code_ends_no_cell() {
    let page = "| Type | Rule |\n|---|---|\n| `int|null` | It MUST be `a|b`. |\n\nIds MUST match `c|d`.\n";
    assert_eq!(statements(page), ["It MUST be a|b.", "Ids MUST match c|d."]);
}

#[test]
fn pymdowns_inline_markup_is_read_where_it_is_turned_on() {
    let page = "## The `#!json null` id\n\nIt ==MUST== be ^^at most^^ 2^31^ for H~2~O, or `a^b^` in [it](x~y~z).\n\n\
                It {--MUST--}{++SHOULD++} {~~wait~>stop~~}.{>>Or MUST NOT?<<}\n";
    let listed = |extensions: &str| {
        let listed = project(&format!("markdown_extensions: [{extensions}]\n"), page).run("coverage /a --format json");
        (listed.column("url").remove(0), listed.column("text"))
    };
    let (url, texts) = listed("pymdownx.inlinehilite, pymdownx.mark, pymdownx.caret, pymdownx.tilde, pymdownx.critic");
    assert_eq!(url, format!("{SITE}/a/#the-null-id"));
    assert_eq!(texts, ["It MUST be at most 2^31 for H2O, or a^b^ in it.", "It SHOULD stop."]);
    let kept = "It MUST be `a\nb` or `YQ==` or `Yg==`, below $2^n+2^m$, at https://a.example/~b/~c.";
    let project = project("markdown_extensions: [pymdownx.mark, pymdownx.caret, pymdownx.tilde]\n", kept);
    assert_eq!(project.run("coverage /a --format json").column("text"), [kept.replace('`', "").replace('\n', " ")]);
    let (url, texts) = listed("");
    assert_eq!(url, format!("{SITE}/a/#the-json-null-id"));
    assert!(texts[0].starts_with("It ==MUST== be ^^at most^^ 2^31^"), "{texts:?}");
}

#[test]
fn the_lock_notices_tabs_fenced_blocks_ticks_and_icons() {
    for (page, old, new) in [
        ("It MUST send:\n\n=== \"A\"\n\n    One.\n\n=== \"B\"\n\n    Two.\n", "Two", "Three"),
        ("It MUST send:\n\n!!! note\n\n    ```\n    one\n    ```\n", "one", "two"),
        ("/// tab | Servers\nText.\n\nIt MUST send.\n///\n", "Servers", "Clients"),
        ("/// tab | Servers\nIt MUST send.\n\n> A quote.\n///\n", "Servers", "Clients"),
        ("It MUST send:\n\n!!! note\n\n    A remark.\n\n1. One\n", "One", "Two"),
        ("/// admonition | Rules\n    type: note\n\nIt MUST send.\n///\n", "note", "example"),
        ("- [x] It MUST send.\n", "[x]", "[ ]"),
        ("| Rule | Hub |\n|-|-|\n| It MUST send. | :material-check: |\n", "check", "close"),
    ] {
        let project = project(CONFIG, &format!("{page}\nAn unrelated end.\n"));
        assert_eq!(project.rows(&[("/a/", "It MUST send")]).standings(), ["confirmed"], "{page}");
        assert_eq!(project.replace("docs/a.md", "unrelated", "other").standings(), ["confirmed"], "{page}");
        assert_eq!(project.replace("docs/a.md", old, new).standings(), ["changed"], "{page}");
    }
}

#[test]
fn a_fenced_block_ends_after_a_quote_or_a_definition() {
    let blocks = "/// tab | A\n> Keys MUST rotate\n///\n\n/// tab | B\nTerm\n:   Ids MUST differ\n///\n\n";
    assert_eq!(statements(&blocks.repeat(60)), ["Keys MUST rotate", "Ids MUST differ"].repeat(60));
}

#[test]
fn the_site_shows_the_blocks_and_each_rule_knows_its_line() {
    let project = project(CONFIG, BLOCKS);
    project
        .write("docs/b.md", "# B\n\n[Back](a.md#no)")
        .rows(&[("/b/", "Six MUST hold.")])
        .run("check")
        .says("docs/a.md:39)");
    project.run("build --allow-empty").exits(0);
    let html = project.read("_site/spec/a.html");
    for part in
        ["<p class=\"label title\">Warning</p>", "<p class=\"term\">Other term</p>", "relay.py", "href=\"b.html#b\""]
    {
        assert!(html.contains(part), "{part}");
    }
    assert!(project.read("_site/spec/b.html").contains("https://spec.example/a/#no"));
    follow_links(&project.path("_site"));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_rule_is_found_in_any_nest_of_blocks(nests in vec(vec(select(vec!["!!! note\n", "??? tip \"T\"\n\n", "=== \"T\"\n\n", "- item\n\n", "1. step\n\n", "Term\n:   meaning\n\n"]), 0..6), 1..12)) {
        let nest = |(at, openers): (usize, &Vec<&str>)| {
            let rule = format!("Rule {at} MUST hold.\n\n");
            let blocks = openers.iter().copied().chain([rule.as_str()]).enumerate();
            let lines = blocks.flat_map(|(depth, block)| block.split_inclusive('\n').map(move |line| "    ".repeat(depth) + line));
            lines.collect::<String>()
        };
        let expected: Vec<String> = (0..nests.len()).map(|at| format!("Rule {at} MUST hold.")).collect();
        prop_assert_eq!(statements(&nests.iter().enumerate().map(nest).collect::<String>()), expected);
    }
}
