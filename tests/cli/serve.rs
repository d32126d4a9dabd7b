//! `serve` answers from the site alone, and only to loopback.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
    time::Duration,
};

use crate::support::{BINARY, Project, between};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(project: &Project) -> Self {
        let mut process =
            project.command(BINARY).args(["serve", "--port", "0"]).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = between(&line, "http://", "/").next().unwrap_or_default().to_owned();
        Self { process, address }
    }

    fn get(&self, path: &str, host: &str) -> String {
        let mut connection = TcpStream::connect(&self.address).unwrap();
        write!(connection, "GET {path} HTTP/1.0\r\nHost: {host}\r\n\r\n").unwrap();
        let mut answer = String::new();
        connection.read_to_string(&mut answer).unwrap();
        answer
    }

    #[track_caller]
    fn comes_to_show(&self, text: &str) {
        self.comes_to_show_at("/sep/35.html", text);
    }

    #[track_caller]
    fn comes_to_show_at(&self, path: &str, text: &str) {
        let shows =
            |_| self.get(path, "localhost").contains(text) || (std::thread::sleep(Duration::from_millis(50)), false).1;
        assert!((0..400).any(shows), "never showed {text:?}");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn it_serves_nothing_but_the_site() {
    let project = Project::example();
    let server = Server::start(&project);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert!(server.get("/?a=b", &server.address).contains("Relay Protocol coverage"));
    for path in ["/sep-trace.toml", "/../sep-trace.toml", "/%2e%2e/sep-trace.toml", "/seps/sep-42.yaml"] {
        assert!(server.get(path, "localhost").contains(" 404 "), "{path}");
    }
    assert!(server.get("/", "rebound.example").contains(" 403 "));
    assert!(!project.path("_site").exists());
}

#[test]
fn it_rebuilds_and_shows_errors_in_place_of_a_stale_page() {
    let project = Project::example();
    let server = Server::start(&project);
    project.replace("example/spec/seps/35-ping.md", "Answer pings", "Answer pongs");
    server.comes_to_show("Answer pongs");
    project.append("seps/sep-35.yaml", "sep: 36\n");
    server.comes_to_show("the key `sep` appears twice");
    project.replace("seps/sep-35.yaml", "sep: 36\n", "").replace(
        "sep-trace.toml",
        "Relay Protocol coverage",
        "Another title",
    );
    server.comes_to_show("Another title");

    // A folder that is replaced as a whole is still watched afterwards.
    std::fs::rename(project.path("seps"), project.path("old")).unwrap();
    server.comes_to_show("no such folder");
    project.copy(&project.path("old"), "seps");
    server.comes_to_show("Another title");
    project.replace("seps/sep-35.yaml", "from outside", "from afar");
    server.comes_to_show("from afar");
}

#[test]
fn it_shows_warnings_and_results_that_are_not_there() {
    let project = Project::example();
    let server = Server::start(&project);
    project.replace("seps/sep-35.yaml", "excluded:", "exluded:");
    server.comes_to_show("did you mean `excluded`?");
    project.replace("sep-trace.toml", "results/tiny-server", "results/tiny-srever");
    server.comes_to_show("tiny-srever: no such file");
}

#[test]
fn it_shows_a_mistyped_link_and_broken_front_matter_but_not_the_drift_that_it_started_with() {
    let project = Project::example();
    let server = Server::start(&project);
    assert!(!server.get("/sep/35.html", "localhost").contains("_warnings"));
    project.replace("seps/sep-35.yaml", "relay.example", "relay.exmple");
    server.comes_to_show("note[quote-unchecked]");
    project.replace("seps/sep-35.yaml", "exmple.org/seps/35-ping", "example.org/seps/35-pnig");
    server.comes_to_show("--&gt; seps/sep-35.yaml");
    server.comes_to_show("warning[quote-");
    let page = "example/spec/docs/specification/draft/errors.mdx";
    project.replace(page, "title:", "icon: [\ntitle:");
    server.comes_to_show("the front matter cannot be read: not valid YAML");
    project.replace(page, "\n---\n", "\n");
    server.comes_to_show("the front matter is not closed");
}

#[test]
fn it_follows_the_files_that_a_stylesheet_names_even_before_they_exist() {
    let project = Project::example();
    project.write("sep-trace.toml", format!("stylesheet = 'own.css'\n{}", project.read("sep-trace.toml")));
    project.write("own.css", "@import 'parts/more.css';").write("parts/more.css", "");
    let server = Server::start(&project);
    project.write("parts/more.css", "a { background: url(sky.png) }");
    server.comes_to_show("there is no file parts/sky.png");
    project.write("parts/sky.png", "sky");
    server.comes_to_show_at("/custom-2.png", "\r\n\r\nsky");
}

#[cfg(unix)]
#[test]
fn it_follows_a_folder_that_comes_back_and_a_linked_file() {
    let project = Project::example();
    std::fs::rename(project.path("seps/sep-35.yaml"), project.path("linked.yaml")).unwrap();
    std::os::unix::fs::symlink("../linked.yaml", project.path("seps/sep-35.yaml")).unwrap();
    let server = Server::start(&project);
    project.replace("linked.yaml", "from outside", "from afar");
    server.comes_to_show("from afar");

    std::fs::rename(project.path("example"), project.path("away")).unwrap();
    server.comes_to_show("no such folder");
    std::fs::rename(project.path("away"), project.path("example")).unwrap();
    server.comes_to_show("Answer pings");
    project.replace("example/spec/seps/35-ping.md", "Answer pings", "Answer pongs");
    server.comes_to_show("Answer pongs");
}
