//! Times each command on the real data, and on inputs of 1, 10 and 100 times the base size.

use std::{io::Result, path::PathBuf};

use crate::{
    measure::{Cost, TimedCommand, rebuild_milliseconds, side_by_side},
    workloads::Workloads,
};

const COMMANDS: [(&str, &str); 15] = [
    ("`build`", "build"),
    ("`build`, every row reworded", "build --seps reworded --manifest reworded.json"),
    ("`build`, 2,000 JUnit cases a copy", "build --results junit.xml --manifest junit.json"),
    ("`build --history`, 500 commits", "build --history"),
    ("`check`", "check"),
    ("`review`, every row reworded", "review --seps reworded --format json"),
    ("`coverage`", "coverage"),
    ("`find`", "find header"),
    ("`find --undeclared`", "find --undeclared"),
    ("`fix --reworded --dry-run`", "fix --seps reworded --reworded --dry-run"),
    ("`new --since`", "new 9 --seps drafted --force --since older"),
    ("`impact`", "impact --since older"),
    ("`gate`", "gate 2575"),
    ("`show`", "show 2575"),
    ("`diff`", "diff HEAD~250"),
];

pub(crate) fn report(workloads: &Workloads) -> Result<()> {
    let folders: Vec<PathBuf> =
        [workloads.real(), workloads.distinct(1), workloads.distinct(10), workloads.distinct(100)]
            .into_iter()
            .collect::<Result<_>>()?;
    println!(
        "\n| Command | Real data | 1 | 10 | 100 | Time, 10 to 100 | Memory | Output |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    for (name, arguments) in COMMANDS {
        let costs =
            side_by_side(&folders.iter().map(|folder| TimedCommand::sep_trace(folder, arguments)).collect::<Vec<_>>())?;
        let growth = |of: fn(Cost) -> f64| {
            if of(costs[2]) > 0.0 { format!("{:.1}×", of(costs[3]) / of(costs[2])) } else { "–".to_owned() }
        };
        let times: String = costs.iter().map(|cost| format!(" {:.0} ms |", cost.milliseconds)).collect();
        println!(
            "| {name} |{times} {} | {} | {} |",
            growth(|cost| cost.milliseconds),
            growth(|cost| cost.megabytes),
            growth(|cost| cost.output_bytes)
        );
    }
    let rebuilds: Vec<f64> =
        folders.iter().map(|folder| rebuild_milliseconds(folder, "seps/sep-2575.yaml")).collect::<Result<_>>()?;
    let times: String = rebuilds.iter().map(|time| format!(" {time:.0} ms |")).collect();
    println!("| A rebuild under `serve` |{times} {:.1}× | – | – |", rebuilds[3] / rebuilds[2]);

    let costs = side_by_side(&[5, 50, 500].map(|implementations| {
        let flags: String =
            (0..implementations).map(|at| format!(" --results sdk-{at}=data/results/harness-examples")).collect();
        TimedCommand::sep_trace(&folders[0], &format!("build --manifest many.json {flags}"))
    }))?;
    let growth = |of: fn(Cost) -> f64| of(costs[2]) / of(costs[1]);
    let times: String = costs.iter().map(|cost| format!(" {:.0} ms |", cost.milliseconds)).collect();
    let ratios = [growth(|cost| cost.milliseconds), growth(|cost| cost.megabytes), growth(|cost| cost.output_bytes)];
    println!(
        "| `build`, 5 implementations a copy, real rows | – |{times} {:.1}× | {:.1}× | {:.1}× |",
        ratios[0], ratios[1], ratios[2]
    );
    Ok(())
}
