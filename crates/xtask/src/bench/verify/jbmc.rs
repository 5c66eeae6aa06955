//! Java tasks beside JBMC, which runs as its competition entry does: with a growing bound, until
//! one settles the task.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::race::{Bench, succeed};

const BOUNDS: [u32; 6] = [2, 6, 12, 21, 40, 100];
const FAILED: i32 = 10;

/// Check the assertions of SV-COMP's Java tasks, beside JBMC
#[derive(clap::Args)]
pub struct Args {
    /// Folders that each hold a Main.java
    #[arg(required = true)]
    tasks: Vec<PathBuf>,

    /// The folder with the tasks' Verifier class
    #[arg(long, value_name = "DIR")]
    common: PathBuf,

    #[arg(long, value_name = "PATH", default_value = "jbmc")]
    jbmc: PathBuf,

    /// JBMC's library models
    #[arg(long, value_name = "JAR")]
    models: PathBuf,
}

pub(super) fn run(bench: &Bench, args: &Args) -> Result<()> {
    let (mut logarithms, mut ours_total, mut theirs_total) = (0.0, Duration::ZERO, Duration::ZERO);
    for task in &args.tasks {
        let [ours] =
            bench.race([bench.verify(&[&args.common, task], &["--property", "valid-assert"])?])?;
        let (is_safe, theirs) = run_jbmc(bench, args, task)?;
        let agrees = ours.status.and_then(|status| status.code()) == Some(i32::from(!is_safe));
        ensure!(agrees, "{}: the verdicts differ:\n{}", task.display(), ours.stdout);
        logarithms += theirs.div_duration_f64(ours.cpu).ln();
        (ours_total, theirs_total) = (ours_total + ours.cpu, theirs_total + theirs);
    }
    let (count, speed) = (args.tasks.len(), (logarithms / args.tasks.len() as f64).exp());
    println!(
        "{count} tasks: {ours_total:.2?} against JBMC's {theirs_total:.2?}, {speed:.1} times as \
         fast (geometric mean)"
    );
    Ok(())
}

/// Whether the task is safe, and the CPU time of all the bounds that it took.
fn run_jbmc(bench: &Bench, args: &Args, task: &Path) -> Result<(bool, Duration)> {
    let classes = tempfile::tempdir()?;
    let sources = std::env::join_paths([task, &args.common])?;
    succeed(
        Command::new("javac")
            .arg("-d")
            .arg(classes.path())
            .arg("-sourcepath")
            .arg(sources)
            .arg(task.join("Main.java")),
    )?;
    // JBMC models the Verifier class itself.
    std::fs::remove_dir_all(classes.path().join("org/sosy_lab"))?;
    let classpath = std::env::join_paths([classes.path(), &args.models])?;
    let mut spent = Duration::ZERO;
    for (bound, is_complete) in BOUNDS.into_iter().flat_map(|bound| [(bound, false), (bound, true)])
    {
        let mut jbmc = Command::new(&args.jbmc);
        jbmc.args([
            "Main",
            "--throw-runtime-exceptions",
            "--disable-uncaught-exception-check",
            "--stop-on-fail",
        ]);
        jbmc.args([
            "--max-nondet-string-length",
            "100",
            "--unwind",
            &bound.to_string(),
            "--classpath",
        ])
        .arg(&classpath);
        jbmc.arg(if is_complete { "--unwinding-assertions" } else { "--no-unwinding-assertions" });
        let [turn] = bench.race([jbmc])?;
        spent += turn.cpu;
        match (turn.status.and_then(|status| status.code()), is_complete) {
            (Some(FAILED), false) => return Ok((false, spent)),
            (Some(0), true) => return Ok((true, spent)),
            (Some(0 | FAILED), _) => {}
            _ => break,
        }
    }
    bail!("{}: JBMC reached no verdict", task.display())
}
