//! What is read from git: ranges, clones that lack a part, what hooks inherit, and entries that are no plain file.

use std::fs;

use crate::support::{BINARY, Project, Run};

const DAILY: &str = "Keys MUST rotate daily.";

/// A page, a row on it, and a manifest in which the row passes.
fn passing() -> Project {
    let project = Project::with_page(DAILY);
    project.rows(&[("/a", DAILY)]).results("keys", &[("sep-1-c0", "SUCCESS")]).built_rows("--results results");
    project.commit();
    project
}

fn regress(project: &Project) -> &Project {
    project.results("keys", &[("sep-1-c0", "FAILURE")]).run("build --no-site --results results").exits(0);
    project
}

fn clone(origin: &Project, flags: &str) -> Project {
    origin.git("config uploadpack.allowFilter true");
    let clone = Project::empty();
    let mut git = clone.command("git");
    Run::of(git.args(["clone", "-q", "--no-local"]).args(flags.split(' ')).arg(origin.path("")).arg(".")).exits(0);
    clone
}

/// Three tagged commits, of which the second and the third add a rule each, and a fourth rule on the disk.
fn growing() -> Project {
    let project = passing();
    project.git("tag one");
    project.append("spec/a.mdx", "\n\nIds MUST be unique.").commit().git("tag two");
    project.append("spec/a.mdx", "\n\nOwls MUST hoot twice.").commit().git("tag three");
    project.append("spec/a.mdx", "\n\nBats MUST sleep by day.");
    project
}

#[test]
fn a_range_compares_its_two_ends() {
    let project = growing();
    for range in ["one..two", "one...two"] {
        project.run(&format!("impact --since {range}")).exits(0).says("Ids MUST").omits("Owls").omits("Bats");
    }
    project.run("impact --since two..").exits(0).says("Owls MUST").omits("Ids").omits("Bats");
    project.git("checkout -qf one");
    project.run("impact --since ..two").exits(0).says("Ids MUST").omits("Owls");
    project.run("impact --since one..nine").exits(2).says("`one..nine` is neither a folder nor a git revision");
}

#[test]
fn gate_and_new_take_a_range_with_todays_rows() {
    let project = growing();
    project.run("gate 1 --since one..two --results results").exits(1).says("0 of 1 that the spec gained");
    project.run("new 2 --since one..two").exits(0).says("with 1 row");
    assert!(project.read("seps/sep-2.yaml").contains("Ids MUST be unique."));
    project
        .write("spec/a.mdx", "Nothing is left.")
        .run("impact --since one..two")
        .exits(0)
        .says("already have a row")
        .omits("without a row");
}

#[test]
fn a_range_that_has_diverged_starts_at_the_fork_point() {
    let project = growing();
    project.git("checkout -qf one");
    project.append("spec/a.mdx", " Cats MUST purr aloud.").commit().git("tag aside");
    project.run("impact --since three..aside").exits(0).says("where aside forked from three").says("Cats MUST");
}

#[test]
fn a_path_with_two_dots_is_no_range() {
    let project = growing();
    project.write("old/docs.json", "{}").write("old/a.mdx", DAILY);
    let run = |since| {
        let arguments = ["impact", "--config", "../sep-trace.toml", "--since", since];
        Run::of(project.command(BINARY).current_dir(project.path("seps")).args(arguments))
    };
    run("../old").exits(0).says("Bats MUST");
    run("../typo").exits(2).says("`../typo` is neither a folder");
}

#[test]
fn a_shallow_clone_says_what_to_fetch() {
    let project = passing();
    project.git("branch own");
    project.write("spec/a.mdx", "Keys age.").commit().git("branch base");
    project.git("checkout -q own");
    project.append("spec/a.mdx", "\n\nIds MUST be unique.").commit();
    let shallow = clone(&project, "--depth=1 --no-single-branch");
    for command in ["impact --since origin/base", "impact --since HEAD~1", "diff HEAD~1"] {
        shallow.run(command).exits(2).says("git fetch --unshallow");
    }
    shallow.git("fetch -q --unshallow");
    shallow.run("impact --since origin/base").exits(0).says("Ids MUST").omits("Keys");
}

#[test]
fn a_partial_clone_says_what_to_fetch() {
    let project = passing();
    regress(project.append("spec/a.mdx", "\n\nIds MUST be unique.")).commit();
    for (filter, status) in [("--filter=blob:none", 1), ("--filter=tree:0", 2)] {
        let partial = clone(&project, filter);
        for command in ["diff HEAD~1", "check --baseline HEAD~1", "impact --since HEAD~1"] {
            partial.run(command).exits(status).says("git fetch --refetch --no-filter").omits("as empty");
        }
        partial.git("fetch -q --refetch --no-filter");
        partial.run("diff HEAD~1 --fail-on regression").exits(1).says("1 regression");
        partial.run("impact --since HEAD~1").exits(0).says("Ids MUST");
    }
}

#[test]
fn a_manifest_is_followed_to_where_it_was() {
    let moved = passing();
    fs::create_dir(moved.path("src")).unwrap();
    moved.git("mv seps src/seps");
    regress(&moved).run("diff HEAD --fail-on regression").exits(1).says("so HEAD:seps/traceability.json is used");

    let renamed = passing();
    regress(&renamed).git("mv seps/traceability.json rows.json");
    renamed.run("diff HEAD --manifest rows.json --fail-on regression").exits(1).says("1 regression");
}

#[test]
fn of_two_moved_manifests_none_is_guessed() {
    let project = passing();
    project.write("copy.json", project.read("seps/traceability.json")).commit().git("rm -q copy.json");
    project.git("mv seps/traceability.json rows.json");
    project.run("diff HEAD --manifest rows.json").exits(2).says("HEAD:copy.json or HEAD:seps/traceability.json");
}

#[test]
fn a_commit_without_a_manifest_of_this_project_is_empty() {
    let project = passing();
    project.git("mv seps/traceability.json other-project.json");
    project.commit().built_rows("");
    project.run("diff HEAD").exits(0).says("an empty manifest is used");
}

#[test]
fn what_a_hook_inherits_changes_nothing() {
    let (project, other) = (growing(), passing());
    let expected = ["impact --since one", "diff HEAD"].map(|command| (command, project.run(command).exits(0).all()));
    for (name, value) in [
        ("GIT_DIR", ".git".into()),
        ("GIT_DIR", project.path(".git")),
        ("GIT_DIR", other.path(".git")),
        ("GIT_WORK_TREE", ".".into()),
        ("GIT_INDEX_FILE", ".git/index".into()),
        ("GIT_OBJECT_DIRECTORY", other.path(".git/objects")),
        ("GIT_ICASE_PATHSPECS", "1".into()),
    ] {
        for (command, expected) in &expected {
            let run = Run::of(project.command(BINARY).args(command.split(' ')).env(name, &value));
            assert_eq!(run.all(), *expected, "{name}");
        }
    }
}

#[test]
fn a_submodule_is_read_at_the_commit_that_was_pinned() {
    let project = passing();
    project.write("spec/ext/b.mdx", "Ids MUST be unique.");
    let commit_inside =
        || ["init -q", "add -A", "commit -qm step"].map(|step| project.git(&format!("-C spec/ext {step}")));
    commit_inside();
    project.commit().run("impact --since HEAD").exits(0).omits("Ids MUST");
    project.append("spec/ext/b.mdx", "\n\nOwls MUST hoot twice.");
    commit_inside();
    project.commit().run("impact --since HEAD~1").exits(0).says("Owls MUST").omits("Ids MUST");

    let without = clone(&project, "--no-recurse-submodules");
    without.run("impact --since HEAD").exits(0).says("affects no row");
    without.run("impact --since HEAD~1").exits(1).says("git submodule update --init");
}

#[cfg(unix)]
#[test]
fn links_are_read_from_git_as_from_the_disk() {
    let project = passing();
    project.write("spec/.shared/q.mdx", "Ids MUST be unique.").write("outside/o.mdx", "Owls MUST hoot twice.");
    for (link, target) in [
        ("q.mdx", ".shared/q.mdx"),
        ("chain.mdx", "folder/q.mdx"),
        ("back.mdx", "../spec/q.mdx"),
        ("folder", ".shared"),
        (".shared/up", ".."),
        ("here", "."),
        ("circle.mdx", "circle.mdx"),
        ("nowhere.mdx", "gone.mdx"),
        ("out.mdx", "../outside/o.mdx"),
        ("out", "../outside"),
    ] {
        std::os::unix::fs::symlink(target, project.path("spec").join(link)).unwrap();
    }
    let rows = ["/q", "/chain", "/back", "/folder/q", "/folder/up/q", "/here/q", "/out", "/out/o"];
    project.rows(&rows.map(|path| (path, "Ids MUST be unique."))).commit();
    project.run("impact --since HEAD").exits(0).says("affects no row, and changes no MUST");
    project.write("spec/.shared/q.mdx", "Ids MAY be unique.").run("impact --since HEAD").says("sep-1-c3");
}

#[cfg(unix)]
#[test]
fn a_manifest_that_was_a_link_is_followed() {
    let project = passing();
    project.git("mv seps/traceability.json stored.json");
    std::os::unix::fs::symlink("../stored.json", project.path("seps/traceability.json")).unwrap();
    project.commit().run("diff HEAD --fail-on change").exits(0).omits("is used instead");
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_compared_as_git_has_it() {
    let project = passing();
    project.write("spec/far/b.mdx", "Ids MUST differ.").rows(&[("/a", DAILY), ("/far/b", "Ids MUST differ.")]).commit();
    project.git("sparse-checkout set --no-cone /* !/spec/far/");
    assert!(!project.path("spec/far").exists());
    project.run("impact --since HEAD --fail-on change").exits(0);
    project.replace("spec/a.mdx", "MUST", "MAY").write("spec/new.mdx", "Owls MUST hoot.");
    project.run("impact --since HEAD").says("sep-1-c0").says("Owls MUST hoot.").omits("sep-1-c1");

    project.git("sparse-checkout disable");
    project
        .commit()
        .replace("spec/far/b.mdx", "MUST", "MAY")
        .commit()
        .git("sparse-checkout set --no-cone /* !/spec/far/");
    project.run("impact --since HEAD~ --fail-on regression").exits(1).says("sep-1-c1").says("MAY");
}

#[test]
fn a_row_on_a_page_outside_a_sparse_checkout_is_unchecked() {
    let project = passing();
    project.write("spec/far/b.mdx", "Ids MUST differ.").rows(&[("/a", DAILY), ("/far/b", "Ids MUST differ.")]);
    project.run("build --no-site --results results").exits(0);
    project.commit().git("sparse-checkout set --no-cone /* !/spec/far/");
    project.run("check").says("sparse checkout leaves out spec/far/b.mdx").omits("quote-gone").omits("--retire");
    project.run("build --no-site --results results").exits(0);
    assert_eq!(project.manifest()["seps"]["1"]["requirements"][1]["spec"]["standing"], "unchecked");

    project.git("sparse-checkout disable");
    project.git("rm -q spec/far/b.mdx");
    project.run("check").exits(1).says("quote-gone");
}

#[test]
fn a_sparse_partial_clone_needs_only_the_left_out_files_that_changed() {
    let origin = passing();
    origin.write("spec/far/b.mdx", "Ids MUST differ.").commit().append("spec/far/b.mdx", " Always.").commit();
    let project = clone(&origin, "--filter=blob:none --no-checkout");
    project.git("sparse-checkout set --no-cone /* !/spec/far/");
    project.git("checkout -q");
    project.run("impact --since HEAD --fail-on change").exits(0);
    project.run("impact --since HEAD~").exits(1).says("far/b.mdx").says("git fetch --refetch");
}

#[cfg(unix)]
#[test]
fn a_link_that_git_wrote_as_a_plain_file_is_still_followed() {
    let origin = passing();
    std::os::unix::fs::symlink("a.mdx", origin.path("spec/b.mdx")).unwrap();
    let project = clone(origin.rows(&[("/b", DAILY)]).commit(), "-c core.symlinks=false");
    assert_eq!(project.read("spec/b.mdx"), "a.mdx");
    project.run("impact --since HEAD --fail-on change").exits(0);
    project
        .replace("spec/a.mdx", "MUST", "MAY")
        .run("impact --since HEAD --fail-on regression")
        .exits(1)
        .says("sep-1-c0");
}
