//! The command line: arguments and printing, with one file for each command.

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
    after_help = "Exit status: 0 done; 1 the input has errors, or what was asked for does not hold; 2 it could not run."
)]
enum Command {
    /// Validate and link the rows, write traceability.json and the site
    #[command(
        after_help = "Example:\n  sep-trace build --spec ../modelcontextprotocol --results typescript-sdk=results"
    )]
    Build(build::Args),
    /// Print what is wrong with the rows; write nothing
    #[command(after_help = "Example:\n  sep-trace check --spec ../modelcontextprotocol --baseline origin/main")]
    Check(check::Args),
    /// Go through the rows that need a decision
    #[command(after_help = "Example:\n  sep-trace review --spec ../modelcontextprotocol")]
    Review(review::Args),
    /// Repair rows in place, and record decisions on them
    #[command(after_help = "Example:\n  sep-trace fix --spec ../modelcontextprotocol --reworded --dry-run")]
    Fix(fix::Args),
    /// Draft a proposal's or a topic's file from the spec's own sentences
    #[command(after_help = "Example:\n  sep-trace new 2567 --spec ../modelcontextprotocol --since main")]
    New(new::Args),
    /// Show what a change to the spec does to the rows
    #[command(
        after_help = "Example:\n  sep-trace impact --spec ../modelcontextprotocol --since main --format markdown"
    )]
    Impact(impact::Args),
    /// List the spec's normative statements, and the rows that cover each
    #[command(
        after_help = "Example:\n  sep-trace coverage /specification/draft/server/tools --spec ../modelcontextprotocol"
    )]
    Coverage(coverage::Args),
    /// List the likeliest sentences for some words, or for each id without a row
    #[command(after_help = "Example:\n  sep-trace find validate the origin header --spec ../modelcontextprotocol")]
    Find(find::Args),
    /// Go through a proposal's or a topic's checklist; exit 0 only when it is met
    #[command(
        after_help = "Example:\n  sep-trace gate 2567 --spec ../modelcontextprotocol --results results --since main"
    )]
    Gate(gate::Args),
    /// Score results against each revision's requirement set, and say what is in the way
    #[command(after_help = "Example:\n  sep-trace score --results results --min 100")]
    Score(score::Args),
    /// Show the whole chain of one check, statement, proposal, topic or implementation
    #[command(
        after_help = "Example:\n  sep-trace show sep-2164-error-code --spec ../modelcontextprotocol --results results"
    )]
    Show(show::Args),
    /// Compare two manifests
    #[command(after_help = "Example:\n  sep-trace diff HEAD --format markdown --fail-on regression")]
    Diff(diff::Args),
    /// Copy a folder of results for publishing, without secrets, logs or details
    #[command(after_help = "Example:\n  sep-trace redact results public-results")]
    Redact(redact::Args),
    /// Serve the site on loopback, and rebuild it when an input changes
    #[command(after_help = "Example:\n  sep-trace serve --spec ../modelcontextprotocol --port 8080")]
    Serve(serve::Args),
    /// Be an editor's language server, on stdin and stdout
    #[command(after_help = "Example:\n  sep-trace lsp --spec ../modelcontextprotocol")]
    Lsp(lsp::Args),
    /// Be a coding agent's MCP server, on stdin and stdout
    #[command(after_help = "Example:\n  sep-trace mcp --spec ../modelcontextprotocol")]
    Mcp(mcp::Args),
    /// Write sep-trace.toml for the repository that it runs in
    #[command(after_help = "Example:\n  sep-trace init --github")]
    Init(init::Args),
    /// Print shell completions
    #[command(
        after_help = "Example:\n  sep-trace completions bash > ~/.local/share/bash-completion/completions/sep-trace"
    )]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

/// Whether what a command was asked to test holds.
type Holds = bool;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Markdown,
    Json,
}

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

/// Runs the command that the process's arguments name.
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

fn dispatch(command: Command) -> Result<Holds> {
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
