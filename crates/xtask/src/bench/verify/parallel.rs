//! One search with many paths, shared out.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::race::{Bench, LIMIT, ONLY_MATCHING, workload};
use crate::measure::measure;

fn search(bench: &Bench, flags: &[&str]) -> Command {
    let mut command = Command::new(bench.allpaths);
    command
        .arg("verify")
        .arg(workload("InsertionSort"))
        .args(ONLY_MATCHING)
        .args(["--timeout", "120"])
        .args(flags);
    command
}

pub fn threads(bench: &Bench) -> Result<()> {
    let mut fastest = [Duration::MAX; 2];
    for _ in 0..bench.turns.max(1) {
        for (jobs, fastest) in ["1", "2"].into_iter().zip(&mut fastest) {
            let turn = measure(&mut search(bench, &["--jobs", jobs]), LIMIT)?;
            ensure!(
                turn.status.is_some_and(|status| status.success()),
                "not SAFE:\n{}",
                turn.stdout
            );
            *fastest = turn.wall.min(*fastest);
        }
    }
    let [one, two] = fastest;
    println!("| Wall time | One thread | Two | Speed-up, at least 1.7 |\n|---|---|---|---|");
    println!("| InsertionSort | {one:.2?} | {two:.2?} | {:.2} |\n", one.div_duration_f64(two));
    Ok(())
}
