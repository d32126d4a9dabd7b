//! Creates the benchmark's inputs, each in its own folder.

use std::{
    fmt::Write as _,
    fs,
    io::{Error, Result, Write as _},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::measure::SEP_TRACE;

const MAIN_JOB: [&str; 5] =
    ["typescript-sdk-2.0.0", "python-sdk-2.0.0", "python-sdk-1.29.0", "harness-examples", "sessionless-dual-era"];
const SETS: &str = "sets = 'data/conformance/requirements'\n";
const COMMITS: usize = 500;
const CASES_PER_COPY: usize = 2_000;

pub(crate) struct Workloads {
    pub(crate) data: PathBuf,
    pub(crate) folder: PathBuf,
}

impl Workloads {
    pub(crate) fn get_or_create(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let folder = self.folder.join(name);
        if !folder.exists() {
            make(&folder)?;
        }
        Ok(folder)
    }

    /// Generates a workload with `tools/workload.py`, and returns its folder.
    pub(crate) fn standard(&self, kind: &str, copies: usize) -> Result<PathBuf> {
        self.get_or_create(&format!("{kind}-{copies}"), |folder| {
            run(Command::new("python3")
                .arg(self.data.join("../tools/workload.py"))
                .args([kind, &copies.to_string()])
                .arg(folder))
        })
    }

    /// Sets up a project with MCP's real requirement files and spec, and the results of five implementations.
    pub(crate) fn real(&self) -> Result<PathBuf> {
        self.get_or_create("real", |folder| {
            copy(&self.data.join("conformance/src/seps"), &folder.join("seps"), |_, line| line.to_owned())?;
            run(Command::new("ln").arg("-s").arg(&self.data).arg("data").current_dir(folder))?;
            run(Command::new("ln").args(["-s", "data/history/after-2567", "older"]).current_dir(folder))?;
            let results = MAIN_JOB.map(|name| format!("data/results/{name}"));
            fs::write(folder.join("sep-trace.toml"), format!("spec = 'data/spec'\nresults = {results:?}\n{SETS}"))?;
            add_derived_inputs(folder, 1)
        })
    }

    /// Clones a project that uses duvet, and runs `init` and `build` in it once.
    pub(crate) fn citing(&self, clone: &Path) -> Result<PathBuf> {
        self.get_or_create("citing", |folder| {
            run(Command::new("git").arg("clone").args([clone, folder]))?;
            ["init", "build"]
                .iter()
                .try_for_each(|command| run(Command::new(SEP_TRACE).arg(command).current_dir(folder)))
        })
    }

    /// Generates the `spec` workload, and changes the long words in each copy so that no sentence appears in two
    /// copies.
    pub(crate) fn distinct(&self, copies: usize) -> Result<PathBuf> {
        self.get_or_create(&format!("distinct-{copies}"), |folder| {
            let from = self.standard("spec", copies)?.join("sep-trace");
            // A page's copy number is in its folder name, `cN`. A SEP's is its number divided by 10,000.
            let on_page = |name: &str, line: &str| {
                if line.starts_with('#') { line.to_owned() } else { salted(line, number_in(name)) }
            };
            copy(&from.join("spec"), &folder.join("spec"), on_page)?;
            copy(&from.join("spec"), &folder.join("older"), |name, line| {
                on_page(name, line).replacen("**MUST NOT**", "**SHOULD NOT**", 1)
            })?;
            copy(&from.join("seps"), &folder.join("seps"), |name, line| {
                if line.contains(" text: ") { salted(line, number_in(name) / 10_000) } else { line.to_owned() }
            })?;
            // The comparison with duvet may have left a lock and a manifest there, which have the words without the salt.
            for stale in ["lock", "json"].map(|extension| folder.join("seps/traceability").with_extension(extension)) {
                if stale.exists() {
                    fs::remove_file(stale)?;
                }
            }
            fs::write(folder.join("sep-trace.toml"), "spec = 'https://spec.example=spec'\nresults = 'checks.json'\n")?;
            let checks: Vec<_> =
                check_ids(folder)?.iter().map(|id| serde_json::json!({ "id": id, "status": "SUCCESS" })).collect();
            fs::write(folder.join("checks.json"), serde_json::to_vec(&checks)?)?;
            add_derived_inputs(folder, copies)
        })
    }
}

fn run(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    if output.status.success() {
        Ok(())
    } else {
        Err(Error::other(String::from_utf8_lossy(&output.stderr).into_owned()))
    }
}

/// Copies a folder, passing each line through `change` together with its file's path relative to `from`.
fn copy(from: &Path, to: &Path, change: impl Fn(&str, &str) -> String) -> Result<()> {
    for file in walkdir::WalkDir::new(from).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(from).map_err(Error::other)?;
        let text: String = fs::read_to_string(file.path())?
            .split_inclusive('\n')
            .map(|line| change(&name.to_string_lossy(), line))
            .collect();
        fs::create_dir_all(to.join(name).with_file_name(""))?;
        fs::write(to.join(name), text)?;
    }
    Ok(())
}

fn number_in(name: &str) -> usize {
    name.split(|gap: char| !gap.is_ascii_digit()).find_map(|digits| digits.parse().ok()).unwrap_or(0)
}

/// Appends two letters that identify `copy` to each long word in `line`.
fn salted(line: &str, copy: usize) -> String {
    let salt: String = [copy / 26, copy % 26].map(|letter| char::from(b'a' + letter as u8)).iter().collect();
    let salt_word = |piece: &str| {
        let (word, gap) = piece.split_at(piece.trim_end_matches(|gap: char| !gap.is_alphabetic()).len());
        if word.len() >= 6 && word.ends_with(char::is_lowercase) {
            format!("{word}{salt}{gap}")
        } else {
            piece.to_owned()
        }
    };
    line.split_inclusive(|gap: char| !gap.is_alphabetic()).map(salt_word).collect()
}

fn check_ids(folder: &Path) -> Result<Vec<String>> {
    let mut ids = Vec::new();
    for file in fs::read_dir(folder.join("seps"))? {
        ids.extend(
            fs::read_to_string(file?.path())?
                .lines()
                .filter_map(|line| line.strip_prefix("  - check: "))
                .map(str::to_owned),
        );
    }
    Ok(ids)
}

/// Adds the reworded rows, the JUnit report and the manifest's history.
fn add_derived_inputs(folder: &Path, copies: usize) -> Result<()> {
    let reword = |_: &str, line: &str| match line
        .split_once(" text: ")
        .and_then(|(key, text)| Some((key, text.split_once(' ')?)))
    {
        Some((key, (first, rest))) => format!("{key} text: {first} likewise {rest}"),
        None => line.to_owned(),
    };
    copy(&folder.join("seps"), &folder.join("reworded"), reword)?;

    let ids = check_ids(folder)?;
    let mut report = String::from("<testsuite>\n");
    for (at, id) in ids.iter().cycle().take(copies * CASES_PER_COPY).enumerate() {
        let name = if at % 10 == 0 { id.replace('-', "_") } else { "something_else".to_owned() };
        let _ = writeln!(report, "<testcase classname=\"tests.module\" name=\"test_{name}_case_{at}\" time=\"0.01\"/>");
    }
    fs::write(folder.join("junit.xml"), report + "</testsuite>\n")?;

    run(Command::new(SEP_TRACE).args(["build", "--no-site"]).current_dir(folder))?;
    commit_history(folder)
}

/// Creates a git history for the manifest, in which each commit has one more passing check than the one before.
fn commit_history(folder: &Path) -> Result<()> {
    let manifest = fs::read_to_string(folder.join("seps/traceability.json"))?;
    run(Command::new("git").args(["init", "-q", "-b", "main"]).current_dir(folder))?;
    let mut import =
        Command::new("git").args(["fast-import", "--quiet"]).current_dir(folder).stdin(Stdio::piped()).spawn()?;
    let mut stream = import.stdin.take().ok_or(Error::other("no stdin"))?;
    for commit in 1..=COMMITS {
        let version = manifest.replacen("\"pass\"", "\"fail\"", COMMITS - commit).replacen(
            "\"source\": null",
            &format!("\"source\": \"{commit}\""),
            1,
        );
        let time = 1_700_000_000 + commit * 86_400;
        writeln!(stream, "commit refs/heads/main\ncommitter Benchmark <benchmark@example.org> {time} +0000\ndata 0")?;
        writeln!(stream, "M 100644 inline seps/traceability.json\ndata {}\n{version}", version.len())?;
    }
    drop(stream);
    import.wait().map(drop)
}
