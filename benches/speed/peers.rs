//! Compares sep-trace's time and memory with those of `conformance traceability` and duvet.

use std::{io::Result, path::Path};

use crate::{
    measure::{TimedCommand, side_by_side},
    workloads::Workloads,
};

pub(crate) fn compare(workloads: &Workloads, upstream: &str, duvet: &str, s2n_quic: Option<&Path>) -> Result<()> {
    let upstream = |folder| TimedCommand::peer(folder, &format!("{upstream} traceability --results results"), &[]);
    let compat = |folder| TimedCommand::sep_trace(folder, "build --results results --compat --no-site");
    let (small, large) = (workloads.standard("results", 1)?, workloads.standard("results", 1000)?);
    let mut pairs = vec![
        ("`results 1`, `--compat --no-site`".to_owned(), "upstream", [compat(&small), upstream(&small)]),
        (
            "The main job, with the site".to_owned(),
            "upstream on `results 1`",
            [TimedCommand::sep_trace(&workloads.real()?, "build"), upstream(&small)],
        ),
        ("`results 1000`, `--compat --no-site`".to_owned(), "upstream", [compat(&large), upstream(&large)]),
    ];
    for copies in [1, 10, 100] {
        let folder = workloads.standard("spec", copies)?;
        let ours =
            TimedCommand::sep_trace(&folder.join("sep-trace"), "build --spec https://spec.example=spec --allow-empty");
        let theirs =
            TimedCommand::peer(&folder.join("duvet"), &format!("{duvet} report"), &["out", ".duvet/requirements"]);
        pairs.push((format!("`spec {copies}`, with the site"), "duvet", [ours, theirs]));
    }
    if let Some(clone) = s2n_quic {
        let folder = workloads.citing(clone)?;
        let report = "report --spec-pattern specs/**/*.toml --source-pattern quic/**/*.rs --html out/report.html";
        let jobs = [
            TimedCommand::sep_trace(&folder, "build"),
            TimedCommand::peer(&folder, &format!("{duvet} {report}"), &["out"]),
        ];
        pairs.push(("s2n-quic, with the site".to_owned(), "duvet", jobs));
    }

    println!(
        "| Work | Peer | Its time | sep-trace | Times as fast | Its memory | sep-trace |\n|---|---|--:|--:|--:|--:|--:|"
    );
    for (work, peer, jobs) in pairs {
        let costs = side_by_side(&jobs)?;
        let (ours, theirs) = (costs[0], costs[1]);
        println!(
            "| {work} | {peer} | {:.0} ms | {:.0} ms | {:.1} | {:.0} MB | {:.0} MB |",
            theirs.milliseconds,
            ours.milliseconds,
            theirs.milliseconds / ours.milliseconds,
            theirs.megabytes,
            ours.megabytes
        );
    }
    Ok(())
}
