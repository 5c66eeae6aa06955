//! Four million states, beside SPIN's compiled breadth-first search. Compiling that is not timed.

use std::process::Command;

use anyhow::{Result, ensure};

use super::race::{Bench, ONLY_MATCHING, succeed, workload};

pub(super) fn run(bench: &Bench) -> Result<()> {
    let (program, scratch) = (workload("TwoCounters"), tempfile::tempdir()?);
    succeed(
        Command::new("spin").arg("-a").arg(program.join("counters.pml")).current_dir(&scratch),
    )?;
    succeed(
        Command::new("gcc")
            .args(["-O2", "-DBFS", "-DSAFETY", "-o", "pan", "pan.c"])
            .current_dir(&scratch),
    )?;
    let mut pan = Command::new(scratch.path().join("pan"));
    pan.current_dir(&scratch);
    let [matching, default, spin] = bench.race_to_success([
        bench.verify(&[&program], &ONLY_MATCHING)?,
        bench.verify(&[&program], &[])?,
        pan,
    ])?;
    ensure!(
        spin.stdout.contains("4000000 states, stored"),
        "SPIN searched other states:\n{}",
        spin.stdout
    );
    ensure!(
        matching.stdout.contains("4,000,000 states"),
        "allpaths searched other states:\n{}",
        matching.stdout
    );
    println!("| Two counters | CPU | Peak memory |\n|---|---|---|");
    for (name, turn) in
        [("SPIN", spin), ("allpaths, matching alone", matching), ("allpaths", default)]
    {
        println!("| {name} | {:.2?} | {} MB |", turn.cpu, turn.peak_bytes / 1_000_000);
    }
    println!();
    Ok(())
}
