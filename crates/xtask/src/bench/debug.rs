//! The debugger: the time to its first state beside gdb's to `main`, and the cost of a step late in
//! a long run.

use crate::measure::measure;
use anyhow::{Context, Result, ensure};
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

const SESSIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../allpaths/tests/debug/sessions");
const LIMIT: Duration = Duration::from_secs(60);
const RUNS: usize = 11;
/// This many commands fit in a pipe.
const COMMANDS: u32 = 5000;

pub fn run(allpaths: &Path) -> Result<()> {
    println!("| Program | To the first state | CPU | gdb to `main` | CPU |\n|---|---|---|---|---|");
    for program in ["endless.c", "heap.c"] {
        let (source, folder) = (Path::new(SESSIONS).join(program), tempfile::tempdir()?);
        let binary = folder.path().join("program");
        ensure!(
            Command::new("gcc")
                .args(["-g", "-w", "-o"])
                .arg(&binary)
                .arg(&source)
                .status()?
                .success(),
            "gcc failed"
        );
        let own = medians(Command::new(allpaths).arg("debug").arg(&source), "phase:")?;
        let gdb = medians(
            Command::new("gdb").args(["-nx", "-batch", "-ex", "start"]).arg(&binary),
            ", main ()",
        )?;
        println!("| {program} | {own} | {gdb} |");
    }
    println!("\n| After | `step` | `back` | Peak memory |\n|---|---|---|---|");
    for steps in [10, 1_000_000] {
        let mut command = Command::new(allpaths);
        command.arg("debug").arg(Path::new(SESSIONS).join("endless.c"));
        let mut debugger = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        cpu_for(&mut debugger, &format!("step {steps}\n"))?;
        let step = cpu_for(&mut debugger, &"step\n".repeat(COMMANDS as usize))? / COMMANDS;
        let back = cpu_for(&mut debugger, &"back\n".repeat(COMMANDS as usize))? / COMMANDS;
        let status = fs::read_to_string(format!("/proc/{}/status", debugger.id()))?;
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .context("no peak in /proc")?
            .trim();
        println!("| {steps} steps | {step:.0?} | {back:.0?} | {peak} |");
        debugger.wait()?;
    }
    Ok(())
}

/// Wall and CPU time of a whole run, as two cells.
fn medians(command: &mut Command, expected: &str) -> Result<String> {
    let (mut walls, mut cpus) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let run = measure(command.stderr(Stdio::null()), LIMIT)?;
        ensure!(
            run.stdout.contains(expected),
            "{} did not get there",
            command.get_program().display()
        );
        walls.push(run.wall);
        cpus.push(run.cpu);
    }
    let [wall, cpu] = [walls, cpus].map(|mut times| *times.select_nth_unstable(RUNS / 2).1);
    Ok(format!("{} ms | {} ms", wall.as_millis(), cpu.as_millis()))
}

/// The CPU time that the debugger takes to obey the commands, each with its display.
fn cpu_for(debugger: &mut Child, commands: &str) -> Result<Duration> {
    let before = cpu_so_far(debugger)?;
    writeln!(debugger.stdin.as_mut().context("no input")?, "{commands}print 6 * 7")?;
    let mut lines = BufReader::new(debugger.stdout.as_mut().context("no output")?)
        .lines()
        .map_while(Result::ok);
    ensure!(
        lines
            .find(|line| line == "42" || line.starts_with("error"))
            .is_some_and(|line| line == "42"),
        "it failed"
    );
    Ok(cpu_so_far(debugger)? - before)
}

fn cpu_so_far(process: &Child) -> Result<Duration> {
    let of_thread = |thread: std::io::Result<fs::DirEntry>| {
        let statistics = fs::read_to_string(thread?.path().join("schedstat"))?;
        Ok(Duration::from_nanos(statistics.split(' ').next().unwrap_or_default().parse()?))
    };
    fs::read_dir(format!("/proc/{}/task", process.id()))?.map(of_thread).sum()
}
