//! Specs that are published as HTML, and the HTML within Markdown.

use proptest::{collection::vec, prelude::*, sample::select};

use crate::{
    pages::links,
    properties::config,
    support::{Project, SITE, follow_links, tree},
};

const RULE: &str = "A lid MUST close within one second.";

fn project(page: &str) -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{SITE}=spec'\nallow_empty = true\n"));
    project.write("seps/sep-1.yaml", "sep: 1\n").write("spec/index.html", page);
    project
}

/// Each statement, after its link's path and anchor.
#[track_caller]
fn statements(project: &Project) -> Vec<String> {
    let listed = project.run("coverage / --format json").exits(0);
    let line = |(url, text): (String, String)| format!("{} {text}", url.strip_prefix(SITE).unwrap_or(&url));
    listed.column("url").into_iter().zip(listed.column("text")).map(line).collect()
}

/// The site's copies of the spec's pages.
#[track_caller]
fn copy_of_spec(project: &Project) -> String {
    project.run("build --allow-empty").exits(0);
    follow_links(&project.path("_site"));
    tree(&project.path("_site/spec")).into_values().map(|page| String::from_utf8(page).unwrap()).collect()
}

#[test]
fn each_generators_anchors_lead_to_its_sections() {
    let project = project(
        "<h2 id=own><span class=secno>1. </span>Own<a class=self-link href=#own></a></h2><p>One MUST be.\
         <section id=outer><span id=label></span><h2>Outer<a href=#outer>&para;</a></h2>\
           <section id=section-2.1><h3 id=name-inner>Inner</h3><p id=para>Two MUST be.<a href=#para>¶</a></section>\
           <p>Three MUST be.</section>\
         <h2><a name=old></a>Old</h2><p>Four MUST be, as <a href=#own>§ 1. Own</a> says.",
    );
    assert_eq!(
        statements(&project),
        [
            "/#own One MUST be.",
            "/#section-2.1 Two MUST be.",
            "/#outer Three MUST be.",
            "/#old Four MUST be, as § 1. Own says."
        ]
    );
    assert_eq!(links(&project, &["", "/#label", "/index.html#name-inner", "/#para"]), ["ok"; 4]);
    assert_eq!(links(&project, &["/#inner", "/other.html"]), ["no-anchor", "no-page"]);
}

#[test]
fn navigation_scripts_and_hidden_text_reach_neither_the_statements_nor_the_site() {
    let project = project(
        "<title>Lids</title><style>p::after { content: 'STRAY MUST' }</style><header>STRAY MUST</header>\
         <main><nav><p><span class=spec-secid>1</span>STRAY MUST</nav><div id=toc>STRAY MUST</div><script>f('</p><p>STRAY MUST')</script>\
         <p hidden>STRAY MUST<p onclick='STRAY()' style='color: STRAY'>A lid MUST<span style='display: none'> STRAY</span> \
         <a href='javascript:STRAY()'>close</a>.<!-- STRAY MUST --><div role=tabpanel hidden>A tab MUST count.</div>\
         <del><p>It MUST be struck.</p></del><pre><div>Code MUST not count.</div></pre></main><footer>STRAY MUST</footer>",
    );
    assert_eq!(statements(&project), ["/ A lid MUST close.", "/ A tab MUST count."]);
    let copy = copy_of_spec(&project);
    assert!(!copy.contains("STRAY") && !copy.contains("<p>.</p>"));
}

#[test]
fn a_sphinx_toctree_is_dropped_but_not_the_pages_that_one_file_holds_in_it() {
    let project = project(&format!(
        "<div class=toctree-wrapper><ul><li class=toctree-l1><a href=a.html>Lids MUST close</a></ul></div>\
         <div class=toctree-wrapper><section id=lids><h2>Lids</h2><p>{RULE}</section></div>"
    ));
    assert_eq!(statements(&project), [format!("/#lids {RULE}")]);
}

#[test]
fn sphinxs_copies_of_its_sources_are_not_pages() {
    let project = project(&format!("<p>{RULE}"));
    project.write("spec/_sources/index.rst.txt", format!("1. Lids\n\n   {RULE}\n"));
    assert_eq!(statements(&project), [format!("/ {RULE}")]);
}

#[test]
fn notes_examples_and_informative_sections_are_not_normative() {
    let project = project(&format!(
        "<h2 id=a>Intro</h2><p><em>This section is not normative.</em><h3 id=b>Goals</h3><p>One MUST be.\
         <h2 id=c>Tips (Informative)</h2><p>Two MUST be.<h2 id=d>Rules</h2><p class=note>{RULE}\
         <div class=example><h4>Sample</h4><p>Three MUST be.</div><p>Four MUST be. <span class=issue>Five MUST be.</span>\
         <div class='admonition note'><p class=admonition-title>Note<p>Six MUST be.</div>\
         <section class=informative><h2>More</h2><p>Seven MUST be.\
           <section id=e class=normative><h3>Limits</h3><p>Eight MUST be.</section></section>"
    ));
    assert_eq!(statements(&project), ["/#d Four MUST be.", "/#d Six MUST be.", "/#e Eight MUST be."]);
    project.run("coverage /").says("6 in notes, examples and informative sections");
    assert_ne!(project.rows(&[("/#d", RULE)]).standings(), ["confirmed"]);
}

#[test]
fn a_rule_that_is_struck_out_or_declared_informative_is_no_statement() {
    for page in [
        "<del><p>Old.</p><p>RULE</p></del>",
        "<p style='text-decoration: line-through'>RULE</p>",
        "<p style='color: red;\n display: none'>RULE</p>",
        "<div class=note data-src=https://a.example/>RULE</div>",
        "<div role=doc-example>RULE</div>",
        "<h2>Annex A (informative) Lids</h2><p>RULE",
        "<h2>Lids</h2><p>This section and its subsections are informative only.<p>RULE",
    ] {
        let project = project(&format!("{}<h2 id=end>End</h2><p>It MUST end.", page.replace("RULE", RULE)));
        assert_eq!(statements(&project), ["/#end It MUST end."], "{page}");
    }
    let markdown = Project::with_page(&format!("<del><p>Old.</p><p>{RULE}</p></del>\n\nIt MUST end."));
    assert_eq!(statements(&markdown), ["/a It MUST end."]);
}

#[test]
fn the_lock_notices_a_caption_an_example_block_and_a_cited_document() {
    for (before, after) in [
        (
            "<table><caption>Rules</caption><tr><td>RULE</table>",
            "<table><caption>Removed</caption><tr><td>RULE</table>",
        ),
        ("<figure>RULE<figcaption>Rules</figure>", "<figure>RULE<figcaption><p>Rejected</figure>"),
        ("<p>RULE", "<fieldset><legend>Old lids</legend><p>RULE</fieldset>"),
        ("<p>RULE", "<div class=exampleblock><p>RULE</div>"),
        ("<p>RULE <a data-cite=RFC1>See</a>.", "<p>RULE <a data-cite=RFC2>See</a>."),
        ("<p>RULE [[RFC1|See]].", "<p>RULE [[RFC2|See]]."),
    ] {
        let page = |part: &str| format!("<script src=respec.js></script><h2 id=a>A</h2>{}", part.replace("RULE", RULE));
        let project = project(&page(before));
        project.rows(&[("/#a", RULE)]).run("build --no-site").exits(0);
        project.run("check").exits(0);
        project.write("spec/index.html", page(after)).run("check").exits(1).says("reading-changed");
    }
}

#[test]
fn a_respec_source_is_read_as_respec_would_show_it() {
    let project = project(
        "<script src='https://w3.example/respec-w3c' class=remove></script>\
         <section id=abstract><p>Lids MUST be nice.</section>\
         <section id=conformance><p>A [=box/lid=] MUST follow [[[#café-hinges]]] and <a href='#parts'></a> of [[!BOX]].</section>\
         <section><h2>Parts</h2><section id=café-hinges><h2>Hinges</h2></section>\
           <section><h2>3 Größen</h2><p>Its |size: long| MUST be {{Lid/size}}, in `[^mm^]` or [=inch|inches=].</section>\
           <section><h2>Parts</h2><p>It MUST fit.<pre>[[not]] [=this=]</pre></section></section>\
         <section class=appendix><h2>Paint</h2><p>See [[[#paint]]], which MUST dry.<div data-include=more.html></div></section>",
    );
    assert_eq!(
        statements(&project),
        [
            "/#conformance A lid MUST follow 2.1 Hinges and 2. Parts of [BOX].",
            "/#x3-gro-en Its size MUST be size, in [^mm^] or inches.",
            "/#parts-0 It MUST fit.",
            "/#paint See A. Paint, which MUST dry.",
        ]
    );
    let site = copy_of_spec(&project);
    assert!(site.contains("[[not]] [=this=]") && site.contains("Left out here: the file more.html"));
}

#[test]
fn a_footnote_is_read_with_its_sentence_and_is_no_part_of_it() {
    let project = project(&format!(
        "<p>{RULE}<sup id=fnref:1><a href=#fn:1>1</a></sup> It MAY click.\
         <div class=footnote><ol>\n<li id=fn:1><p>In summer. <a href=#fnref:1>&#8617;</a></ol></div>"
    ));
    assert_eq!(statements(&project), [format!("/ {RULE}"), "/ It MAY click.".to_owned()]);
    assert_eq!(project.rows(&[("/", RULE)]).standings(), ["confirmed"]);
    project.replace("spec/index.html", "summer", "winter").run("check").exits(1).says("winter");
}

#[test]
fn html_beside_a_markdown_spec_counts_only_if_a_row_links_it_or_include_names_it() {
    let project = project("<p>A box MUST open.");
    project.write("spec/README.md", "# Sources").write("spec/demo.html", format!("<p>{RULE}"));
    assert_eq!(statements(&project), ["/ A box MUST open.".to_owned(), format!("/demo.html {RULE}")]);

    project.write("spec/wire.md", "Keys MUST rotate.").write("spec/broken.html", b"\xff<script>");
    project.write("spec/wire.html", "<p>Keys MUST rust.");
    assert_eq!(statements(&project), ["/wire.md Keys MUST rotate."]);
    assert_eq!(
        project.rows(&[("/wire.html", "Keys MUST rotate."), ("/wire.md", RULE)]).standings(),
        ["confirmed", "gone"]
    );
    // A page that one row links does not change where another row is looked for.
    project.rows(&[("/demo.html", RULE), ("/", "A box MUST open."), ("/wire.md", RULE)]);
    assert_eq!(project.standings(), ["confirmed", "confirmed", "gone"]);

    project.rows(&[]).write("seps/sep-1.yaml", "sep: 1\n").append("sep-trace.toml", "include = 'index.html'\n");
    assert_eq!(statements(&project), ["/ A box MUST open."]);
}

#[test]
fn an_rfc_has_the_same_addresses_as_html() {
    let project = Project::empty();
    project.write("sep-trace.toml", "spec = 'https://www.rfc-editor.org/rfc=rfcs'\n");
    project
        .write("rfcs/rfc9999.html", format!("<section id=section-2><h2 id=name-lids>2. Lids</h2><p>{RULE}</section>"));
    let urls = [
        "https://datatracker.ietf.org/doc/html/rfc9999#section-2",
        "https://www.rfc-editor.org/rfc/rfc9999.html#name-lids",
    ];
    assert_eq!(project.rows(&urls.map(|url| (url, RULE))).standings(), ["confirmed"; 2]);
    assert_eq!(statements(&project), [format!("https://www.rfc-editor.org/rfc/rfc9999#section-2 {RULE}")]);
}

#[test]
fn a_row_that_links_a_format_that_is_not_read_is_unchecked() {
    let project = project("");
    std::fs::remove_file(project.path("spec/index.html")).unwrap();
    project.write("spec/lids.adoc", RULE).write("spec/index.bs", RULE);
    project.run("coverage /").exits(2).says("map the built HTML");
    project.rows(&[("/lids.adoc", RULE), ("/lids.html#close", RULE), ("/#close", RULE)]);
    assert_eq!(project.standings(), ["unchecked"; 3]);
    project.run("check").exits(0).says("does not read the format of lids.adoc").says("built HTML").omits("retire");
}

#[test]
fn markup_that_would_hide_the_rest_of_a_page_is_an_error() {
    for (page, message) in [
        ("<p>One.\n<!-- old <p>It MUST be.</p>", "comment is never closed"),
        ("<p>One.\n<script>f()<p>It MUST be.", "never closed with `</script>`"),
        ("<p>One.\n<a href=\"x>It MUST be.</a>", "tag is never closed"),
        (&format!("<p>One.\n{}", "<div>".repeat(100_000)), "limit of 100 levels"),
    ] {
        project(page).run("coverage /").says(message).says("spec/index.html:2:");
    }
}

#[test]
fn end_tags_that_html_lets_go_may_be_missing() {
    let repeated = |item: &str| item.repeat(120);
    let body = format!(
        "<p>A lid MUST:<ul>{}</ul><dl>{}</dl><table>{}</table>",
        repeated("<li><p>close"),
        repeated("<dt>Size<dd><p>It MUST fit."),
        repeated("<tr><th>Key<td><p>It MAY turn.")
    );
    for project in [project(&body), Project::with_page(&body)] {
        let listed = statements(&project);
        assert_eq!(listed.len(), 360);
        assert!(listed[119].ends_with(" A lid MUST: close"));
    }
}

#[test]
fn tabs_on_one_line_have_statements_of_their_own() {
    let tabs = r#"<Tabs><Tab title="Tin">It MUST shine</Tab><Tab title="Oak">It MUST creak</Tab></Tabs>"#;
    for page in [tabs.to_owned(), format!("- Lids: {tabs}")] {
        assert_eq!(statements(&Project::with_page(&page)), ["/a It MUST shine", "/a It MUST creak"]);
    }
}

#[test]
fn the_sites_copy_keeps_what_changes_a_pages_meaning() {
    let body = "<table><tr><th colspan=2>Lid<tr><td rowspan=2>Tin<td>It MUST shine.<tr><td>It MAY rust.</table>\n\n\
                <ol start=3 type=a><li>Open.</ol>\n\n<ol type='\"x'><li>Shut.</ol>\n\n<div><svg><text>Wheel</text></svg></div>\n\n\
                <p><img src='data:x' alt='A hinge'></p>\n\n";
    for project in [project(body), Project::with_page(body)] {
        let site = copy_of_spec(&project);
        let kept = ["<th colspan=\"2\">", "<td rowspan=\"2\">", "<ol start=\"3\" type=\"a\">", "<ol start=\"1\">"];
        for part in kept.into_iter().chain(["Left out here: a picture", "<span class=\"image\">A hinge"]) {
            assert!(site.contains(part), "{part}");
        }
    }
    let project = Project::with_page("import Sizes from '/snippets/sizes.mdx'\n\nIt MUST fit.\n\n<Sizes />");
    assert!(copy_of_spec(&project).contains("Left out here: the component Sizes"));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_rule_after_any_tags_is_found_and_the_site_builds(tags in vec(select(&TAGS[..]), 0..40), is_respec: bool) {
        let script = if is_respec { "<script src=respec.js></script>" } else { "" };
        let project = project(&format!("{script}<article>{}</table></table></table></article><p>{RULE}", tags.concat()));
        if tags.iter().filter(|tag| tag.starts_with("<table")).count() <= 3 {
            prop_assert!(statements(&project).last().is_some_and(|last| last.ends_with(RULE)));
        }
        copy_of_spec(&project);
    }
}

#[rustfmt::skip]
const TAGS: [&str; 32] = [
    "<section>", "<section id=conformance>", "</section>", "<h2>", "<h4 id=a>", "</h2>", "<p>", "</p>", "<ul>", "</ul>", "<li>",
    "<dl>", "<dt>", "<dd>", "<table>", "<tr>", "<td>", "<pre>", "</pre>", "<b>", "</b>", "<del>", "<a href=#a>", "</a>",
    "<div class=note>", "<span class=issue>", "</div>", "<br>", "<svg></svg>", "It MUST be: ", "é ", "[[[#a]]]",
];
