//! RFCs and Internet-Drafts as text: their layout, addresses and anchors.

use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::{Value, json};

use crate::{
    properties::config,
    support::{Project, between, column, follow_links},
};

const RFC: &str = "https://www.rfc-editor.org/rfc/rfc9990";

/// `<break>` is where a page may end.
const TEXT: &str = r#"

Internet Engineering Task Force (IETF)                         A. Author
Request for Comments: 9990                                      May 2031


                           The Relay Protocol

Abstract

   This document defines relays.

Status of This Memo

   This is an Internet Standards Track document.

Table of Contents

   1.  Introduction  . . . . . . . . . . . . . . . . . . . . . . . .   2
   2.  Frames  . . . . . . . . . . . . . . . . . . . . . . . . . . .   2
<break>
1.  Introduction

   The key words "MUST", "SHOULD", and "MAY" in this document are to be
   interpreted as described in [RFC2119].  Frames are in Section 2.

2.  Frames

   A relay that has accepted a frame and cannot deliver that frame MUST
<cut>   NOT acknowledge it.  The relay SHOULD limit its rate of sending ACK-
   only frames, for the client- and server-side reasons given in Section
   2. They apply to all.

2.1.  Handling of Frames That Are Stale, Empty, or Otherwise of No Use
      to Anybody

   A relay MUST drop:

   o  frames that are stale, which are those that it has held for longer
<cut>      than a minute;

   o  frames that are:

      1.  empty, or
      2.  unsigned.
<break>
   Hop Count:  The number of relays so far.  It MUST be less than the
      limit.

   token
         The token MUST be opaque.

      |  Note: A relay MAY count the frames that it drops, so that its
      |  operator can see them.

   +======+=================+==================+
   | Type | Sender          | Receiver         |
   +======+=================+==================+
   | 0x01 | It MUST sign    | It MAY check the |
   |      | the frame.      | signature.       |
   +------+-----------------+------------------+

                      Table 1: Frame Types

   Each frame has the following form:

     frame = type length *OCTET  ; a sender MUST pad this

     Ping Frame {
       Type (i) = 0x01,
     }

                      Figure 1: Frame Format

Appendix A.  Examples

A.1.  Ping

   A relay SHOULD answer a ping.

Acknowledgments

   Thanks to all.
"#;

const PAGE_BREAK: &str = "\n\nAuthor                       Standards Track                    [Page 1]\n\u{c}\n\
                          RFC 9990                         Relays                         May 2031\n\n\n";

fn unpaginated() -> String {
    TEXT.replace("<break>", "").replace("<cut>", "")
}

fn paginated() -> String {
    let parts: Vec<String> = TEXT.replace("<break>\n", "<cut>").split("<cut>").map(str::to_owned).collect();
    let page = |(at, part): (usize, &String)| part.clone() + &PAGE_BREAK.replace("Page 1", &format!("Page {}", at + 1));
    parts.iter().enumerate().map(page).collect()
}

fn project(text: &str) -> Project {
    let project = Project::empty();
    project.write("sep-trace.toml", "spec = 'https://=specs'\n").write("seps/sep-1.yaml", "sep: 1\n");
    project.write("specs/www.rfc-editor.org/rfc/rfc9990.txt", text);
    project
}

fn statements(project: &Project) -> Vec<String> {
    let run = project.run("coverage rfc9990 --format json").exits(0);
    run.column("url")
        .iter()
        .zip(run.column("text"))
        .map(|(url, text)| format!("{} {text}", &url[RFC.len()..]))
        .collect()
}

fn in_rfc(project: &Project, rows: &[(&str, &str)], key: &str) -> Vec<String> {
    let urls: Vec<String> = rows.iter().map(|(anchor, _)| format!("{RFC}{anchor}")).collect();
    let rows: Vec<_> = urls.iter().zip(rows).map(|(url, (_, text))| (url.as_str(), *text)).collect();
    column(&Value::from(project.locate(&rows)), key)
}

#[test]
fn statements_come_from_prose_lists_definitions_notes_and_tables() {
    insta::assert_snapshot!(statements(&project(&unpaginated())).join("\n"), @"
    #section-2 A relay that has accepted a frame and cannot deliver that frame MUST NOT acknowledge it.
    #section-2 The relay SHOULD limit its rate of sending ACK-only frames, for the client- and server-side reasons given in Section 2.
    #section-2.1 A relay MUST drop: frames that are stale, which are those that it has held for longer than a minute;
    #section-2.1 A relay MUST drop: frames that are: empty, or
    #section-2.1 A relay MUST drop: frames that are: unsigned.
    #section-2.1 It MUST be less than the limit.
    #section-2.1 The token MUST be opaque.
    #section-2.1 Note: A relay MAY count the frames that it drops, so that its operator can see them.
    #section-2.1 It MUST sign the frame.
    #section-2.1 It MAY check the signature.
    #appendix-A.1 A relay SHOULD answer a ping.
    ");
}

#[test]
fn a_rule_in_an_unnumbered_appendix_links_that_appendix() {
    let text = "1.  References\n\n   None.\n\nAppendix A.  Keys\n\n   Keys MUST rotate.\n\nTest Vectors\n\n   They MUST match.\n";
    let generated = project(text);
    assert_eq!(statements(&generated), ["#appendix-A Keys MUST rotate.", "#name-test-vectors They MUST match."]);
    let rows = generated.locate(&[(&format!("{RFC}#appendix-B"), "They MUST match.")]);
    assert_eq!(column(&rows.into(), "link"), ["ok"]);

    // Before xml2rfc 3, such a line within an appendix was only a subheading.
    let old = format!("Request for Comments: 2000\n\n{text}");
    assert_eq!(statements(&project(&old))[1], "#appendix-A They MUST match.");
    assert_eq!(statements(&project(&old.replace("Appendix A.  ", "")))[0], "#name-keys Keys MUST rotate.");
}

#[test]
fn page_breaks_and_the_way_of_saving_change_nothing() {
    let read = |text: &str| project(text).run("coverage rfc9990 --format json").exits(0).stdout;
    let (whole, paginated) = (read(&unpaginated()), paginated());
    assert_eq!(read(&paginated), whole);
    assert_eq!(read(&format!("\u{feff}{}", paginated.replace('\n', "\r\n"))), whole);
    assert_eq!(read(&paginated.replace("\u{c}\n", "\u{c}")), whole);
    assert_eq!(read(&paginated.replace('\u{c}', "")), whole);
}

#[test]
fn a_sentence_knows_its_line_after_a_page_break_and_in_a_table() {
    let text = paginated();
    let line = |words: &str| text.lines().position(|line| line.contains(words)).unwrap() + 1;
    let (project, url) = (project(&text), format!("{RFC}#section-1"));
    project
        .rows(&[(&url, "The token MUST be opaque."), (&url, "It MAY check the signature.")])
        .run("check")
        .says(&format!("rfc9990.txt:{})", line("The token")))
        .says(&format!("rfc9990.txt:{})", line("It MAY check")));
}

#[test]
fn every_usual_address_reaches_the_rfc_and_one_that_is_not_there_is_external() {
    let urls = [
        "https://rfc-editor.org/rfc/rfc9990.html",
        "http://www.rfc-editor.org/rfc/rfc9990.txt",
        "https://www.rfc-editor.org/info/rfc9990/",
        "https://datatracker.ietf.org/doc/html/rfc9990",
        "https://datatracker.ietf.org/doc/RFC9990/",
        "https://tools.ietf.org/html/rfc09990",
        "https://www.ietf.org/archive/id/draft-a-relay-02.html",
        "https://datatracker.ietf.org/doc/draft-a-relay/02/",
        "https://datatracker.ietf.org/doc/html/draft-a-relay",
        "https://www.rfc-editor.org/rfc/rfc999",
        "https://datatracker.ietf.org/doc/html/draft-a-relay-03",
        "https://www.rfc-editor.org/errata/rfc9990",
        "https://else.example/rfc/rfc9990",
    ]
    .map(|url| format!("{url}#appendix-A.1"));
    let rows: Vec<_> = urls.iter().map(|url| (url.as_str(), "A relay SHOULD answer a ping.")).collect();
    let project = project(&unpaginated());
    project.write("specs/tools.ietf.org/id/draft-a-relay-02.txt", unpaginated());
    project.write("specs/tools.ietf.org/id/draft-a-relay-01.txt", "Nothing yet.\n");
    project.write("flat/rfc9990.txt", unpaginated()).write("flat/draft-a-relay-02.txt", unpaginated());
    for spec in ["https://=specs", "https://datatracker.ietf.org/doc/html=flat", "https://www.rfc-editor.org=flat"] {
        project.write("sep-trace.toml", format!("spec = '{spec}'\n"));
        let quotes = column(&project.locate(&rows).into(), "quote");
        assert_eq!(quotes, [["exact"; 9].as_slice(), &["unchecked"; 4]].concat(), "{spec}");
    }
}

#[test]
fn anchors_name_sections_paragraphs_figures_and_pages() {
    let project = project(&paginated());
    let quotes = |anchors: &[&str], text, key| {
        in_rfc(&project, &anchors.iter().map(|&anchor| (anchor, text)).collect::<Vec<_>>(), key)
    };
    let rule = "The token MUST be opaque.";
    let good = ["", "#section-2", "#2.1", "#section-2.1-3", "#section-2.1-2.2.1", "#figure-1", "#table-1", "#page-5"];
    assert_eq!(quotes(&good, rule, "quote"), ["exact"; 8]);
    assert_eq!(quotes(&["#name-handling-of-frames-that-are", "#name-frame-format"], rule, "quote"), ["exact"; 2]);
    let elsewhere = ["#section-1", "#A", "#section-A.1", "#name-ping", "#abstract", "#name-acknowledgments"];
    assert_eq!(quotes(&elsewhere, rule, "link"), ["ok"; 6]);
    assert_eq!(quotes(&elsewhere, rule, "quote"), ["moved"; 6]);
    let dead = ["#section-3", "#section-2.2", "#section-1-9", "#section-2-x", "#page-9", "#name-frame"];
    assert_eq!(quotes(&dead, rule, "link"), ["no-anchor"; 6]);
}

#[test]
fn a_quote_may_carry_the_layout_of_the_text() {
    let rows = [
        ("#2", "The relay SHOULD limit its rate of sending ACK-\nonly frames"),
        ("#2.1", "A relay MUST drop:\n\no  frames that are stale"),
        ("#2.1", "+======+========+\n| Type | Sender | Receiver |\n+======+========+\n| 0x01 |"),
        ("#2.1", "Ping Frame {\n  Type (i) = 0x01,\n}"),
    ];
    assert_eq!(in_rfc(&project(&paginated()), &rows, "quote"), ["exact"; 4]);
    assert_ne!(in_rfc(&project(&paginated()), &[("#1", rows[3].1)], "standing"), ["confirmed"]);
}

#[test]
fn a_term_and_an_announced_figure_are_part_of_a_reading() {
    let rows = [("#2.1", "It MUST be less than the limit."), ("#2.1", "Each frame has the following form:")];
    let project = project(&unpaginated());
    assert_eq!(in_rfc(&project, &rows, "standing"), ["confirmed"; 2]);
    let file = "specs/www.rfc-editor.org/rfc/rfc9990.txt";
    assert_eq!(project.write(file, paginated()).standings(), ["confirmed"; 2]);
    assert_eq!(project.replace(file, "Hop Count", "Age").replace(file, "= 0x01", "= 0x02").standings(), ["changed"; 2]);
}

#[test]
fn a_quote_is_looked_for_in_no_other_rfc() {
    let project = project(&unpaginated());
    project.write("specs/www.rfc-editor.org/rfc/rfc99901.txt", "1.  Keys\n\n   Keys MUST rotate weekly.\n");
    assert_eq!(in_rfc(&project, &[("#section-1", "Keys MUST rotate weekly.")], "quote"), ["gone"]);
    project.run("check").says("no sentence in rfc9990 matches this quote");
    project.run("coverage rfc9990").omits("Keys");
}

#[test]
fn a_written_link_keeps_the_host_that_the_row_uses() {
    let (project, url) = (project(&unpaginated()), "https://datatracker.ietf.org/doc/html/rfc9990");
    project.rows(&[(&format!("{url}#2"), "A relay SHOULD answer a ping.")]).run("fix").exits(0);
    assert!(project.read("seps/sep-1.yaml").contains(&format!("{url}#appendix-A.1")));
    project.run(&format!("new 2 --spec-url {url}.html#section-2")).exits(0);
    let drafted = project.read("seps/sep-2.yaml");
    assert!(drafted.contains(&format!(" url: {url}.html#section-2.1\n")) && !drafted.contains("rfc-editor"));
}

#[test]
fn other_text_files_beside_markdown_are_no_pages() {
    let project = Project::with_page("It MUST be so.");
    for name in ["LICENSE.txt", "requirements.txt", "draft-notes.txt", "rfcs.txt"] {
        project.write(&format!("spec/{name}"), "You MUST keep this notice.");
    }
    assert_eq!(project.run("coverage / --format json").column("text"), ["It MUST be so."]);
}

#[test]
fn duvets_folder_also_serves_other_hosts() {
    let project = project(&unpaginated());
    project.write("specs/spec.example/v1/frames.txt", "1.  Keys\n\n   Keys MUST rotate.\n");
    project.write("specs/github.com/o/r/blob/main/keys.md", "## Keys\n\nKeys MUST rotate.\n");
    let urls = ["/v1/frames#section-1", "https://github.com/o/r/blob/main/keys.md#L3", "/v1/other"];
    let found = project.locate(&urls.map(|url| (url, "Keys MUST rotate.")));
    assert_eq!(column(&json!(found), "quote"), ["exact", "exact", "unchecked"]);
}

#[test]
fn an_edited_draft_has_an_impact() {
    let project = project(&unpaginated());
    project.rows(&[(&format!("{RFC}#A.1"), "A relay SHOULD answer a ping.")]).commit();
    project.replace("specs/www.rfc-editor.org/rfc/rfc9990.txt", "SHOULD answer a", "MUST answer a");
    project.run("impact --since HEAD").says("sep-1-c0");
    project.commit().run("review").says("step");
}

#[test]
fn the_site_shows_an_rfc_as_prose() {
    let project = project(&paginated());
    project.rows(&[(RFC, "The token MUST be opaque.")]).run("build --allow-empty").exits(0);
    let html = project.read("_site/spec/rfc9990.html");
    for part in ["<h1>RFC 9990: The Relay Protocol</h1>", "No Use to Anybody</h3>", "<ol start=\"1\">", "<blockquote>"]
    {
        assert!(html.contains(part), "{part}");
    }
    assert!(html.contains("<a href=\"#section-2\">Section 2</a>") && html.contains("<p class=\"term\">Hop Count:</p>"));
    let figures: Vec<_> = between(&html, "tabindex=\"0\"><code>", "</code>").collect();
    assert_eq!(
        figures,
        ["frame = type length *OCTET  ; a sender MUST pad this\n\nPing Frame {\n  Type (i) = 0x01,\n}\n"]
    );
    assert!(["[Page", "May 2031", "Standards Track", ". . ."].iter().all(|part| !html.contains(part)));
    follow_links(&project.path("_site"));
}

#[test]
fn an_early_rfc_has_centred_headings_and_no_margin() {
    let text = "RFC:  9990\n\n                 RELAYS\n\n                 1.  INTRODUCTION\n\n1.1 Scope\n\n\
                A relay takes these steps, and it  MUST  take  them  in  the order in which\n\n\
                \x20                                                               [Page 1]\n\u{c}\n\
                May 1981\n                                                        Relays\n\n\
                they stand here.\n\n2. The relay then sends the frame on.\n\n\
                APPENDIX A:  Limits\n\nIt SHOULD be quick.\n";
    assert_eq!(
        statements(&project(text)),
        [
            "#section-1.1 A relay takes these steps, and it MUST take them in the order in which they stand here.",
            "#appendix-A It SHOULD be quick."
        ]
    );
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_layout_around_a_rule_hides_it(lines in vec((0..12_usize, select(TEXT.lines().chain(PAGE_BREAK.lines()).collect::<Vec<_>>())), 0..200)) {
        let rule = |(at, run): (usize, &[(usize, &str)])| {
            let lines: String = run.iter().map(|(indent, line)| format!("{:indent$}{}\n", "", line.trim_start_matches(' '))).collect();
            format!("{lines}\n   Rule {at} MUST hold.\n\n")
        };
        let found = statements(&project(&lines.chunks(10).enumerate().map(rule).collect::<String>())).join("\n");
        for at in 0..lines.chunks(10).len() {
            prop_assert!(found.contains(&format!("Rule {at} MUST hold.")), "{at}: {found}");
        }
    }
}
