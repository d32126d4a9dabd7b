//! How the action gets its binary: from a release, which a server on loopback plays, or else from cargo. Since a build
//! takes minutes, a script plays cargo, and has the real one load the package that it is given.

use std::{
    path::Path,
    sync::{Arc, Mutex},
};

use tiny_http::{Header, Response, Server};

use crate::{
    job::{Job, stand_in, write_script, yaml},
    support::{Project, ROOT, Run},
};

const RELEASE: &str = concat!("/acme/sep-trace/releases/download/v", env!("CARGO_PKG_VERSION"), "/");
const ARCHIVE: &str = "sep-trace-x86_64-unknown-linux-gnu.tar.gz";
const OWN: [(&str, &str); 2] = [("github.action_repository", "acme/sep-trace"), ("inputs.command", "check")];

/// A release of this checkout, and the cache of a repository that uses it.
struct GitHub {
    files: Project,
    server: Arc<Server>,
    requests: Arc<Mutex<usize>>,
}

impl GitHub {
    fn new() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let github = Self { files: Project::empty(), server: Arc::clone(&server), requests: Arc::default() };
        let (folder, requests) = (github.files.path("release"), Arc::clone(&github.requests));
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                *requests.lock().unwrap() += 1;
                let stored =
                    request.url().strip_prefix("/storage/").and_then(|name| std::fs::read(folder.join(name)).ok());
                // GitHub sends each download on to another address.
                let _ = match (request.url().strip_prefix(RELEASE), stored) {
                    (Some(name), _) => {
                        let location = Header::from_bytes("Location", format!("/storage/{name}")).unwrap();
                        request.respond(Response::empty(302).with_header(location))
                    }
                    (_, Some(bytes)) => request.respond(Response::from_data(bytes)),
                    _ => request.respond(Response::from_string("Not Found").with_status_code(404)),
                };
            }
        });
        github
    }

    fn release(&self, binary: &str) -> &Self {
        write_script(&self.files, "sep-trace", binary);
        let script = format!("mkdir -p release; tar -czf release/{ARCHIVE} sep-trace; bash \"$0\" release");
        let mut shell = self.files.command("bash");
        Run::of(shell.args(["-ec", &script]).arg(Path::new(ROOT).join("packaging/checksums.sh"))).exits(0);
        self
    }

    fn job(&self) -> Job {
        let mut job = Job::fresh(Project::example());
        job.set("GITHUB_SERVER_URL", format!("http://{}", self.server.server_addr()));
        job.set("no_proxy", "127.0.0.1");
        job.set("RUNNER_OS", "Linux");
        job.set("RUNNER_ARCH", "X64");
        write_script(&job.runner, "built", &stand_in());
        let load = format!("'{}' metadata --offline --no-deps --manifest-path source/Cargo.toml", env!("CARGO"));
        job.tool("cargo", &format!("{load} > ../compiled && cp ../built bin/sep-trace"));
        job
    }

    /// Goes through the action's steps until one fails. It returns that one's status, and all that was printed.
    fn run(&self, job: &Job, values: &[(&str, &str)]) -> Run {
        let mut whole = Run { status: 0, stdout: String::new(), stderr: String::new() };
        let mut is_hit = false;
        for step in yaml("action.yml")["runs"]["steps"].as_array().unwrap() {
            let holds = |condition| match condition {
                "steps.download.outputs.installed != 'true'" => !job.outputs().contains_key("installed"),
                "steps.cache.outputs.cache-hit != 'true'" => !is_hit,
                _ => panic!("{condition}"),
            };
            if whole.status != 0 || !step["if"].as_str().is_none_or(|all| all.split(" && ").all(holds)) {
                continue;
            }
            let cached = || format!("cache/{}", job.outputs()["key"]);
            match step["uses"].as_str().and_then(|uses| uses.split('@').next()) {
                Some("actions/cache/save") => self.files.copy(&job.runner.path("sep-trace/bin"), &cached()),
                Some("actions/cache/restore") if self.files.path(&cached()).exists() => {
                    is_hit = true;
                    job.runner.copy(&self.files.path(&cached()), "sep-trace/bin");
                    write_script(&job.runner, "sep-trace/bin/sep-trace", &job.runner.read("sep-trace/bin/sep-trace"));
                }
                Some(other) => assert_eq!(other, "actions/cache/restore"),
                None => {
                    let run = job.step("action.yml", step["name"].as_str().unwrap(), values);
                    whole = Run { status: run.status, stdout: whole.stdout + &run.all(), ..whole };
                }
            }
        }
        whole
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn has_compiled(job: &Job) -> bool {
    job.runner.path("compiled").exists()
}

/// Copies the action into a subfolder of the job's repository, which is a Cargo workspace.
fn vendor(job: &mut Job) {
    job.checkout.write("Cargo.toml", "[workspace]\n").commit();
    let manifest: toml::Table = crate::docs::read("Cargo.toml").parse().unwrap();
    let included = manifest["package"]["include"].as_array().unwrap().iter().map(|name| &name.as_str().unwrap()[1..]);
    for name in included.chain(["Cargo.toml", "Cargo.lock", "action"]) {
        job.checkout.copy(&Path::new(ROOT).join(name), &format!("tools/sep-trace/{name}"));
    }
    job.action_path = job.checkout.path("tools/sep-trace");
}

#[test]
fn the_released_binary_is_downloaded_once_and_nothing_is_compiled() {
    let github = GitHub::new();
    let job = github.release(&stand_in()).job();
    github.run(&job, &OWN).exits(1).says("::warning file=seps/sep-27.yaml");
    let requests = *github.requests.lock().unwrap();
    github.run(&job, &[OWN[0], ("inputs.command", "install")]).exits(0);
    assert!(!has_compiled(&job) && *github.requests.lock().unwrap() == requests);
    assert!(Path::new(job.runner.read("path").lines().next().unwrap()).join("sep-trace").exists());
}

#[test]
fn an_archive_with_another_checksum_is_not_unpacked() {
    let github = GitHub::new();
    let sums = github.release(&stand_in()).files.read("release/SHA256SUMS");
    github.release("echo another").files.write("release/SHA256SUMS", sums);
    let job = github.job();
    github.run(&job, &OWN).exits(1).says("does not have the checksum");
    assert!(!has_compiled(&job) && !job.runner.path("sep-trace/bin/sep-trace").exists());
    for name in [ARCHIVE, "SHA256SUMS"] {
        std::fs::remove_file(github.files.path("release").join(name)).unwrap();
        github.run(&job, &OWN).exits(1).says("::error::cannot download").says(name);
    }
}

#[test]
fn without_a_release_it_compiles_once_and_keeps_the_build_although_check_fails() {
    let github = GitHub::new();
    let (first, second) = (github.job(), github.job());
    github.run(&first, &OWN).exits(1).says("has no public release").says("::warning file=seps/sep-27.yaml");
    github.run(&second, &OWN).exits(1).says("::warning file=seps/sep-27.yaml");
    assert!(has_compiled(&first) && !has_compiled(&second));
}

#[test]
fn it_compiles_where_the_release_has_no_binary_that_fits() {
    let compiles = |binary: &str, system: &str, values: &[(&str, &str)], reason| {
        let github = GitHub::new();
        let mut job = github.release(binary).job();
        job.set("RUNNER_OS", system);
        github.run(&job, &[values, &[("inputs.command", "install")]].concat()).exits(0).says(reason);
        assert!(has_compiled(&job), "{reason}");
    };
    compiles("exit 127", "Linux", &OWN[..1], "does not run on this system");
    compiles("", "macOS", &OWN[..1], "has no sep-trace-x86_64-apple-darwin.tar.gz");
    compiles("", "Other", &OWN[..1], "no binary is released for Other");
    compiles("", "Linux", &[OWN[0], ("inputs.compile", "true")], "`compile` is true");
    compiles("", "Linux", &[], "names no `repository`");
}

#[test]
fn a_vendored_copy_takes_the_release_only_while_it_has_its_sources() {
    let github = GitHub::new();
    github.release(&stand_in());
    let compiles_after = |name: &str, edit: fn(String) -> String| {
        let mut job = github.job();
        vendor(&mut job);
        let file = format!("tools/sep-trace/{name}");
        job.checkout.write(&file, edit(job.checkout.read(&file)));
        github.run(&job, &[("inputs.repository", "acme/sep-trace"), ("inputs.command", "install")]).exits(0);
        has_compiled(&job)
    };
    assert!(!compiles_after("README.md", |text| text + "More.\n"));
    assert!(!compiles_after("Cargo.toml", |text| text.replace('\n', "\r\n")));
    for name in ["src/main.rs", "Cargo.lock", "schema/config.schema.json"] {
        assert!(compiles_after(name, |text| text + "\n"), "{name}");
    }
}

#[test]
fn the_package_loads_inside_a_callers_workspace() {
    let mut job = Job::fresh(Project::empty());
    vendor(&mut job);
    let mut cargo = job.checkout.command(env!("CARGO"));
    Run::of(cargo.args(["metadata", "--offline", "--no-deps"]).current_dir(&job.action_path)).exits(0);
}
