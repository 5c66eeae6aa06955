//! `--shard` and `merge`: how evenly a search is split, and whether splitting keeps every verdict.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::race::{Bench, LIMIT, ONLY_MATCHING, workload};
use crate::measure::{Measurement, measure};

const SHARDS: usize = 8;

/// Check that test programs keep their verdicts when they are sharded
#[derive(clap::Args)]
pub struct Args {
    /// Folders of programs whose first line is `// expect: ...`
    #[arg(required = true)]
    folders: Vec<PathBuf>,

    /// How many ways to split each
    #[arg(long, value_delimiter = ',', default_value = "2,8,64")]
    ways: Vec<usize>,
}

pub fn balance(bench: &Bench) -> Result<()> {
    let (program, flags) =
        (workload("InsertionSort"), [&ONLY_MATCHING[..], &["--timeout", "120"]].concat());
    let [whole] = bench.race_to_success([bench.verify(&[&program], &flags)?])?;
    let mut times = Vec::new();
    let merged = merged(bench, &program, &flags, SHARDS, |shard| {
        let [fastest] = bench.race([shard])?;
        times.push(fastest.cpu);
        Ok(fastest)
    })?;
    ensure!(merged == "SAFE", "the shards give {merged}");
    let (slowest, all) =
        (times.iter().max().copied().unwrap_or_default(), times.iter().sum::<Duration>());
    let share = slowest.div_duration_f64(whole.cpu);
    println!(
        "| CPU | Whole | All {SHARDS} shards | The slowest | Its share, at most 0.25 \
         |\n|---|---|---|---|---|"
    );
    println!("| InsertionSort | {:.2?} | {all:.2?} | {slowest:.2?} | {share:.2} |\n", whole.cpu);
    Ok(())
}

pub fn verdicts(bench: &Bench, args: &Args) -> Result<()> {
    let (mut programs, mut changed) = (0, 0);
    for file in
        args.folders.iter().flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name())
    {
        let file = file?.into_path();
        let program = match file.parent() {
            Some(folder) if file.ends_with("Main.java") => folder,
            _ if file.extension().is_some_and(|extension| extension == "c") => &file,
            _ => continue,
        };
        let source = String::from_utf8_lossy(&std::fs::read(&file)?).into_owned();
        let expected = match source.split_whitespace().take(4).collect::<Vec<_>>()[..] {
            ["//", "expect:", "safe", ..] => "SAFE".to_owned(),
            ["//", "expect:", "violation", kind] => {
                format!("VIOLATION: {}", kind.trim_start_matches('/'))
            }
            ["//", "expect:", "unknown", ..] => "UNKNOWN".to_owned(),
            _ => continue,
        };
        let flags = source
            .lines()
            .filter_map(|line| line.strip_prefix("// flags:"))
            .flat_map(str::split_whitespace);
        let flags: Vec<_> = flags.collect();
        programs += 1;
        for &count in &args.ways {
            let verdict =
                merged(bench, program, &flags, count, |mut shard| measure(&mut shard, LIMIT))?;
            if !verdict.starts_with(&expected) {
                println!(
                    "{}, {count} ways: expected {expected}, but got {verdict}",
                    program.display()
                );
                changed += 1;
            }
        }
    }
    println!("{programs} programs, split {:?} ways: {changed} verdicts changed", args.ways);
    ensure!(programs > 0 && changed == 0, "sharding must keep every verdict");
    Ok(())
}

/// The last line of `merge`, once `run` has run each shard.
fn merged(
    bench: &Bench,
    program: &Path,
    flags: &[&str],
    count: usize,
    mut run: impl FnMut(Command) -> Result<Measurement>,
) -> Result<String> {
    let (results, mut merge) = (tempfile::tempdir()?, Command::new(bench.allpaths));
    merge.arg("merge");
    for number in 1..=count {
        let mut shard = Command::new(bench.allpaths);
        shard.arg("verify").arg(program).args(flags).args([
            "--json",
            "--shard",
            &format!("{number}/{count}"),
        ]);
        let result = results.path().join(format!("{number}.json"));
        std::fs::write(&result, run(shard)?.stdout)?;
        merge.arg(result);
    }
    Ok(measure(&mut merge, LIMIT)?.stdout.lines().last().unwrap_or("an error").to_owned())
}
