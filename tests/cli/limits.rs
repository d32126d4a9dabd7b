//! Input past a limit is refused by name, within a cap on memory and processor time.

use crate::support::{BINARY, Project, Run};

fn capped(project: &Project) -> Run {
    let script = "ulimit -t 30 -d 1000000; exec \"$0\" build --allow-empty --results results";
    Run::of(project.write("results/.keep", "").command("bash").args(["-c", script, BINARY]))
}

fn citing_page() -> Project {
    let project = Project::with_page("Text.");
    project.rows(&[("/a", "It MUST be so, and ... so on.")]);
    project
}

#[test]
fn bombs_and_deep_nesting_are_refused_by_name() {
    let aliases = (1..10).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(10)));
    let deep = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    for (name, contents, cause) in [
        ("seps/sep-2.yaml", format!("a0: &a0 [x]\n{}", aliases.collect::<String>()), "limit"),
        ("seps/sep-2.yaml", deep("[", "]"), "limit"),
        ("seps/sep-2.yaml", format!("requirements:\n  - text: {}", "word ".repeat(2001)), "limit of 10000 characters"),
        ("sep-trace.toml", format!("title = {}", deep("[", "]")), "recurs"),
        ("results/checks.json", deep("[", "]"), "limit of 1000 levels"),
        (
            "results/checks.json",
            format!(r#"[{{"id": "a", "status": "INFO", "details": {}}}]"#, deep("[", "]")),
            "limit of 1000 levels",
        ),
        ("results/a.xml", deep("<testsuite>", "</testsuite>"), "limit of 1000 levels"),
        (
            "results/a.xml",
            r#"<!DOCTYPE a [<!ENTITY b SYSTEM "x.txt">]><testsuite name="&b;"/>"#.to_owned(),
            "declares entities",
        ),
        ("spec/a.mdx", deep("> ", ""), "limit of 100 levels"),
        ("spec/a.mdx", deep("<Note>\n", "</Note>\n"), "limit of 100 levels"),
        ("spec/a.mdx", deep("<b>", "</b>"), "limit of 100 levels"),
    ] {
        capped(citing_page().write(name, contents)).exits(1).says(name).says(cause);
    }
}

#[test]
fn a_file_over_its_size_is_refused_unread() {
    for (name, mebibytes) in [("seps/sep-2.yaml", 8), ("spec/a.mdx", 16), ("results/checks.json", 256)] {
        let project = citing_page();
        let file = std::fs::File::create(project.write(name, "").path(name)).unwrap();
        file.set_len((mebibytes << 20) + 1).unwrap();
        capped(&project).exits(1).says(name).says(&format!("over the limit of {mebibytes} MiB"));
    }
}

#[test]
fn monotonous_pages_below_the_limits_still_finish() {
    for unit in [
        "It MUST be so, and ",
        "It MUST be so. ",
        "- It MUST:\n  - so\n",
        "| It MUST | so |\n|-|-|\n",
        "## It MUST\n",
        "<a id=\"x\" ",
        "{/* */}",
        "( . ",
    ] {
        capped(citing_page().write("spec/a.mdx", unit.repeat(10_000))).exits(0);
    }
}
