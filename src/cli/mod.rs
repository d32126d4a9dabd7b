//! The command line. Each command has a module that declares its flags, calls the library and prints the result.

mod build;
mod check;
mod coverage;
mod diff;
mod find;
mod fix;
mod gate;
mod impact;
mod init;
mod inputs;
mod lsp;
mod mcp;
mod new;
mod output;
mod progress;
mod redact;
mod review;
mod score;
mod serve;
mod show;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::error::{Error, Result};

/// Traces a protocol's requirements from the spec's sentence to each implementation's test result
#[derive(Parser)]
#[command(name = "sep-trace", version, max_term_width = 120)]
#[command(
    after_help = "Exit status:\n  0  success\n  1  the input has errors, or a condition that you asked to check is not met\n  2  the command could not run"
)]
enum Command {
    /// Match rows with the spec and test results, and write traceability.json and the site
    #[command(
        after_help = "Example:\n  sep-trace build --spec ../modelcontextprotocol --results typescript-sdk=results"
    )]
    Build(build::Args),
    /// Report problems, such as rows that no longer match the spec
    #[command(after_help = "Example:\n  sep-trace check --spec ../modelcontextprotocol --baseline origin/main")]
    Check(check::Args),
    /// Decide, one row at a time, what to do where a row and the spec differ
    #[command(after_help = "Example:\n  sep-trace review --spec ../modelcontextprotocol")]
    Review(review::Args),
    /// Update the rows' links and quotes, and record decisions in the lock
    #[command(after_help = "Example:\n  sep-trace fix --spec ../modelcontextprotocol --reworded --dry-run")]
    Fix(fix::Args),
    /// Draft a requirement file for a proposal or a topic from the spec's sentences
    #[command(after_help = "Example:\n  sep-trace new 2567 --spec ../modelcontextprotocol --since main")]
    New(new::Args),
    /// Show which rows a change to the spec affects
    #[command(
        after_help = "Example:\n  sep-trace impact --spec ../modelcontextprotocol --since main --format markdown"
    )]
    Impact(impact::Args),
    /// List the spec's MUST, SHOULD and MAY statements, and the rows that cover each
    #[command(
        after_help = "Example:\n  sep-trace coverage /specification/draft/server/tools --spec ../modelcontextprotocol"
    )]
    Coverage(coverage::Args),
    /// Search the spec for some words, or for the rule of each check without a row
    #[command(after_help = "Example:\n  sep-trace find validate the origin header --spec ../modelcontextprotocol")]
    Find(find::Args),
    /// Check a proposal or a topic against the checklist for becoming Final
    #[command(
        after_help = "Example:\n  sep-trace gate 2567 --spec ../modelcontextprotocol --results results --since main"
    )]
    Gate(gate::Args),
    /// Count the required scenarios that each implementation passes, and list the others
    #[command(after_help = "Example:\n  sep-trace score --results results --min 100")]
    Score(score::Args),
    /// Show the details of one check, statement, proposal, topic or implementation
    #[command(
        after_help = "Example:\n  sep-trace show sep-2164-error-code --spec ../modelcontextprotocol --results results"
    )]
    Show(show::Args),
    /// Compare two versions of traceability.json, and list regressions and fixes
    #[command(after_help = "Example:\n  sep-trace diff HEAD --format markdown --fail-on regression")]
    Diff(diff::Args),
    /// Copy a folder of results for publishing, without secrets, logs or details
    #[command(after_help = "Example:\n  sep-trace redact results public-results")]
    Redact(redact::Args),
    /// Serve the site on localhost, and rebuild it when an input changes
    #[command(after_help = "Example:\n  sep-trace serve --spec ../modelcontextprotocol --port 8080")]
    Serve(serve::Args),
    /// Run a language server for an editor, on stdin and stdout
    #[command(after_help = "Example:\n  sep-trace lsp --spec ../modelcontextprotocol")]
    Lsp(lsp::Args),
    /// Run an MCP server for a coding agent, on stdin and stdout
    #[command(after_help = "Example:\n  sep-trace mcp --spec ../modelcontextprotocol")]
    Mcp(mcp::Args),
    /// Write a sep-trace.toml for the current repository
    #[command(after_help = "Example:\n  sep-trace init --github")]
    Init(init::Args),
    /// Print shell completions
    #[command(
        after_help = "Example:\n  sep-trace completions bash > ~/.local/share/bash-completion/completions/sep-trace"
    )]
    Completions {
        /// The shell to print completions for
        shell: clap_complete::Shell,
    },
}

/// The outcome of a command that ran to its end: `true` gives exit status 0, and `false` gives 1.
type Succeeded = bool;

/// The values of `--format` for a command that can print Markdown.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Markdown,
    Json,
}

/// The values of `--format` for a command that cannot print Markdown.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
enum PlainFormat {
    Human,
    Json,
}

impl From<PlainFormat> for Format {
    fn from(format: PlainFormat) -> Self {
        if format == PlainFormat::Json { Self::Json } else { Self::Human }
    }
}

/// Parses the command line, runs the command and returns its exit status.
pub fn run() -> ExitCode {
    match dispatch(Command::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            output::say(&output::describe(&error));
            if matches!(error, Error::CannotRun(_)) { ExitCode::from(2) } else { ExitCode::FAILURE }
        }
    }
}

fn dispatch(command: Command) -> Result<Succeeded> {
    match command {
        Command::Build(args) => build::run(args),
        Command::Check(args) => check::run(args),
        Command::Review(args) => review::run(args),
        Command::Fix(args) => fix::run(args),
        Command::New(args) => new::run(args),
        Command::Impact(args) => impact::run(args),
        Command::Coverage(args) => coverage::run(args),
        Command::Find(args) => find::run(args),
        Command::Gate(args) => gate::run(args),
        Command::Score(args) => score::run(args),
        Command::Show(args) => show::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Redact(args) => redact::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Lsp(args) => Ok(lsp::run(args)),
        Command::Mcp(args) => mcp::run(args),
        Command::Init(args) => init::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "sep-trace", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| true)
        }
    }
}
