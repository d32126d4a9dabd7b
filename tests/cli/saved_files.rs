//! Files and folders as editors, Windows and other tools leave them.

use crate::support::{Project, tree};

type Saver = fn(&str) -> Vec<u8>;

const SAVERS: [(&str, Saver); 4] = [
    ("byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("PowerShell", |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    }),
    ("UTF-16BE", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
];

fn outputs(project: &Project) -> impl PartialEq + use<> {
    (project.run("check").exits(1).all(), project.run("build").exits(0).all(), tree(&project.path("_site")))
}

#[test]
fn every_input_reads_the_same_however_it_was_saved() {
    let clean = Project::example();
    let expected = outputs(&clean);
    clean.run("fix --reworded").exits(0);
    for (name, save) in SAVERS {
        let project = Project::example();
        for (file, bytes) in tree(&project.path("")) {
            project.write(&file, save(std::str::from_utf8(&bytes).unwrap()));
        }
        project.run("build --check").exits(0);
        assert!(outputs(&project) == expected, "{name}");
        project.run("fix --reworded").exits(0);
        assert_eq!(
            std::fs::read(project.path("seps/sep-27.yaml")).unwrap(),
            save(&clean.read("seps/sep-27.yaml")),
            "{name}"
        );
    }
}

#[test]
fn pages_may_end_their_lines_in_a_bare_carriage_return() {
    let project = Project::example();
    for (file, bytes) in tree(&project.path("example/spec")) {
        project.write(&format!("example/spec/{file}"), String::from_utf8(bytes).unwrap().replace('\n', "\r"));
    }
    assert!(outputs(&project) == outputs(&Project::example()));
}

#[test]
fn a_syntax_error_names_the_slip_behind_it() {
    for (file, text, cause) in [
        ("seps/sep-1.yaml", "sep:\u{a0}1\nspec_url: x\n", "line 1 has a no-break space"),
        ("sep-trace.toml", "\ntitle =\u{a0}'x'\n", "line 2 has a no-break space"),
        ("seps/sep-1.yaml", "requirements:\n  - text: It MUST drop: frames\n", "put quotes around"),
    ] {
        Project::with_page("Text.").write(file, text).run("check").exits(1).says(cause);
    }
}

#[test]
fn text_in_another_encoding_is_refused_by_line() {
    let project = Project::with_page("Text.");
    project
        .write("seps/sep-1.yaml", b"sep: 1\n# Gr\xf6\xdfe\n")
        .run("check")
        .exits(1)
        .says("sep-1.yaml:2:5")
        .says("save it as UTF-8");
}

#[test]
fn clutter_in_a_checkout_is_not_read() {
    let project = Project::example();
    for name in [
        "example/spec/docs/node_modules/x/a.md",
        "example/spec/.git/a.md",
        "seps/._sep-27.yaml",
        "example/spec/docs/specification/draft/.#a.mdx",
    ] {
        project.write(name, b"It MUST \xff");
    }
    assert!(outputs(&project) == outputs(&Project::example()));
}

#[cfg(unix)]
#[test]
fn links_work_inside_a_folder_and_never_lead_out() {
    let project = Project::example();
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, project.path(name)).unwrap();
    let moved = |name: &str, to: &str| std::fs::rename(project.path(name), project.path(to)).unwrap();
    moved("example/spec", "the spec");
    link("../the spec", "example/spec");
    moved("seps/sep-27.yaml", "kept.yaml");
    link("../kept.yaml", "seps/sep-27.yaml");
    link("..", "the spec/docs/specification/loop");
    link(".", "example/results/tiny-server/loop");
    project.run("build --check").exits(0);
    project.run("fix").says("Repaired 1 row");
    assert!(project.path("seps/sep-27.yaml").is_symlink());

    project.write("secret/checks.json", "SECRET").write("secret/a.mdx", "SECRET MUST stay.");
    link("../../../secret", "example/results/tiny-server/out");
    link("../../../secret/checks.json", "example/results/tiny-server/checks.json");
    link("../../../../secret/a.mdx", "the spec/docs/specification/draft/leak.mdx");
    project.run("build").exits(0).says("the link leads out of its folder");
    assert!(tree(&project.path("_site")).values().all(|bytes| !String::from_utf8_lossy(bytes).contains("SECRET")));
    project.run("gate 35 --reference tiny-server").exits(1).says("some result files were not read");

    link("nowhere.yaml", "seps/sep-9.yaml");
    project.run("build").exits(1).says("the link leads nowhere");
}
