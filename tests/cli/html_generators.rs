//! The markup that documentation generators write for titles, tabs, boxes, footnotes and formulas.

use crate::support::{Project, SITE};

fn project(body: &str) -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", format!("spec = '{SITE}=spec'\n")).write("spec/index.html", body);
    project
}

fn statements(body: &str) -> Vec<String> {
    project(body).run("coverage / --format json").exits(0).column("text")
}

/// The standing of a row that quotes "It MUST send", after one word of its page has changed.
#[track_caller]
fn standing_after(body: &str, old: &str, new: &str) -> String {
    let project = project(body);
    assert_eq!(project.rows(&[("/", "It MUST send")]).standings(), ["confirmed"], "{body}");
    project.replace("spec/index.html", old, new).standings().remove(0)
}

#[test]
fn what_a_rule_introduces_is_locked_whatever_title_it_has() {
    for body in [
        "<p>It MUST send:<div class=highlight><span class=filename>a.json</span><pre>OLD</pre></div>",
        "<div class=paragraph><p>It MUST send:</div><div class=ulist><div class=title>Codes</div><ul><li>OLD</ul></div>",
        "<p>It MUST send:<div class='admonition note'><p class=admonition-title>Note<p>First.<p>OLD</div>",
        "<p>It MUST send:<p class=note>A remark.</p><ol><li>OLD</ol>",
        "<p>It MUST send:<div><p>First.<p>See <a href=https://other.example/OLD>this</a>.</div>",
        "<table><tr><td>ttl<td><p>It MUST send<ul><li>OLD</ul></table>",
    ] {
        let body = format!("{body}<p>Later text.");
        assert_eq!(standing_after(&body, "OLD", "NEW"), "changed", "{body}");
        assert_eq!(standing_after(&body, "Later", "Other"), "confirmed", "{body}");
    }
}

#[test]
fn the_title_and_the_kind_of_a_box_are_context() {
    for (body, old, new) in [
        (
            "<div class=sidebarblock><div><div class=title>Hubs</div><p>First.<p>It MUST send.</div></div>",
            "Hubs",
            "Edges",
        ),
        ("<aside class=topic><p class=topic-title>Hubs<p>It MUST send.</aside>", "Hubs", "Edges"),
        ("<p class=rubric>Hubs<p>First.<p>It MUST send.", "Hubs", "Edges"),
        ("<div class=versionadded><p>In 1.1.<p>It MUST send.</div>", "added", "removed"),
        ("<details class=tip><summary>Rules</summary><p>It MUST send.</details>", "tip", "failure"),
        ("<ul><li><input type=checkbox disabled checked> It MUST send.</ul>", " checked", ""),
        ("<table><tr><td>It MUST send.<td><span><svg><path d=M1></path></svg></span></table>", "M1", "M2"),
        ("<table><tr><td>It MUST send.<td><svg><title>A</title><path d=M0 /><path d=M1 /></svg></table>", "M1", "M2"),
        ("<table><tr><td><i class='fa fa-check' aria-hidden=true></i><td>It MUST send.</table>", "check", "times"),
    ] {
        assert_eq!(standing_after(body, old, new), "changed", "{body}");
    }
}

#[test]
fn a_rule_is_locked_with_the_title_of_its_own_tab() {
    for body in [
        "<div class=tabbed-labels><label for=a>Edges</label><label for=b>Hubs</label></div><div class=tabbed-content>\
         <div class=\"tabbed-block\"><p>Text.</div><div class=\"tabbed-block\"><p>It MUST send.</div></div>",
        "<label for=a>Edges</label><div class=tabbed-content><p>Text.</div>\
         <label for=b>Hubs</label><div class=tabbed-content><p>It MUST send.</div>",
        "<div role=tablist><button role=tab>Edges</button><button role=tab>Hubs</button></div>\
         <div role=tabpanel><ul role=tablist><li role=tab>Inner</ul><div role=tabpanel>Text.</div></div>\
         <div role=tabpanel hidden><p>It MUST send.</div>",
    ] {
        assert_eq!(standing_after(body, "Hubs", "Peers"), "changed", "{body}");
        assert_eq!(standing_after(body, "Edges", "Peers"), "confirmed", "{body}");
    }
}

#[test]
fn the_numbers_that_a_generator_adds_may_change() {
    for body in [
        "<h1>Hubs</h1><h2><span class=header-section-number>7</span> Rules</h2><p>It MUST send.",
        "<table><caption><span class=caption-number>Table 7 </span>Limits</caption><tr><td>It MUST send.</table>",
        "<p>It MUST send:<table><caption>Table 7: Limits</caption><tr><td>One</table>",
        "<p>It MUST send:<figure><pre>x</pre><figcaption>Figure 7: Frames</figcaption></figure>",
        "<div class=exampleblock><div class=title>Example 7. Hubs</div><p>It MUST send.</div>",
        "<p>It MUST send.<sup class=footnote><a href=#note>1</a></sup><div id=note><a href=#_footnoteref_1>7</a>. Always.</div>",
        "<title>Hubs — Relay 7 documentation</title><h1>Hubs</h1><p>It MUST send.<h1>Edges</h1>",
    ] {
        assert_eq!(standing_after(body, "7", "8"), "confirmed", "{body}");
    }
}

#[test]
fn a_rule_has_the_words_that_a_reader_sees() {
    for (body, expected) in [
        (
            "<div class='admonitionblock note'><table><tr><td class=icon><div class=title>Note</div>\
             <td class=content><p>It MUST send:<ul><li>hellos</ul></table></div>",
            "It MUST send: hellos",
        ),
        ("<div class='note custom-block'><p class=custom-block-title>NOTE<p>It MUST send.</div>", "It MUST send."),
        ("<div class=line-block><div class=line>It MUST</div><div class=line>send.</div></div>", "It MUST send."),
        ("<p>It MUST <span class=line-through>not</span> send.", "It MUST send."),
        ("<p class='hidden md:block'>It MUST send.<p class=hidden>It MUST hide.", "It MUST send."),
        (
            "<p>It MUST be <math><mfrac><msup><mn>2</mn><mi>n</mi></msup><msqrt><mi>k</mi></msqrt></mfrac></math>.",
            "It MUST be 2^n/√k.",
        ),
    ] {
        assert_eq!(statements(body), [expected], "{body}");
    }
}
