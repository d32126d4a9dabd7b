//! Benchmarks sep-trace. `docs/performance.md` describes the method and has the results.

#![allow(clippy::print_stdout)]

mod growth;
mod measure;
mod peers;
mod shapes;
mod workloads;

use std::{io::Result, path::PathBuf};

use clap::Parser;

/// Times sep-trace beside its peers, and each of its commands as the input grows
#[derive(Parser)]
struct Args {
    /// The MCP data set. Its parent folder must contain `tools/workload.py`
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The command that runs MCP's conformance CLI, without its `traceability` subcommand
    #[arg(long, value_name = "COMMAND", requires = "duvet")]
    upstream: Option<String>,
    /// The command that runs duvet, without its `report` subcommand
    #[arg(long, value_name = "COMMAND", requires = "upstream")]
    duvet: Option<String>,
    /// A clone of s2n-quic, to time beside duvet
    #[arg(long, value_name = "DIR", requires = "duvet")]
    s2n_quic: Option<PathBuf>,
    /// Also time each command on the real data, and at 1, 10 and 100 times the size
    #[arg(long)]
    growth: bool,
    /// Also time generated inputs that tend to cause quadratic running time
    #[arg(long)]
    shapes: bool,
    /// Keep the workloads in this folder, and reuse any that already exist there
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Ignored; `cargo bench` always passes this flag
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let scratch = tempfile::tempdir()?;
    let folder = std::path::absolute(args.keep.as_deref().unwrap_or(scratch.path()))?;
    let workloads = workloads::Workloads { data: args.data.canonicalize()?, folder };
    if let Some((upstream, duvet)) = args.upstream.zip(args.duvet) {
        peers::compare(&workloads, &upstream, &duvet, args.s2n_quic.as_deref())?;
    }
    if args.growth {
        growth::report(&workloads)?;
    }
    if args.shapes {
        shapes::report(&workloads)?;
    }
    Ok(())
}
