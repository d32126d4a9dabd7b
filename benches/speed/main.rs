//! The benchmark. `docs/performance.md` has its method and its figures.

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
    /// The MCP data set. `tools/workload.py` lies beside it
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The command of upstream's CLI, without `traceability`
    #[arg(long, value_name = "COMMAND", requires = "duvet")]
    upstream: Option<String>,
    /// The command of duvet, without `report`
    #[arg(long, value_name = "COMMAND", requires = "upstream")]
    duvet: Option<String>,
    /// A clone of s2n-quic, to time beside duvet
    #[arg(long, value_name = "DIR", requires = "duvet")]
    s2n_quic: Option<PathBuf>,
    /// Also time each command on the real data, and at 1, 10 and 100 times the size
    #[arg(long)]
    growth: bool,
    /// Also time made-up inputs in shapes that are hard to keep linear
    #[arg(long)]
    shapes: bool,
    /// Keep the workloads in this folder, and use those that are there
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// `cargo bench` passes this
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
