//! Runs commands in turns, and keeps the fastest turn of each.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::measure::{Measurement, measure};
use crate::repository::root;

pub const LIMIT: Duration = Duration::from_secs(120);
/// Leaves exact matching to work alone, where an invariant would make the benchmark trivial.
pub const ONLY_MATCHING: [&str; 2] = ["--without", "generalising,merging,guessing"];

pub struct Bench<'a> {
    pub allpaths: &'a Path,
    pub turns: usize,
}

pub fn workload(name: &str) -> PathBuf {
    root().join("benchmarks").join(name)
}

pub fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

pub fn ratio(first: &Measurement, second: &Measurement) -> f64 {
    first.cpu.div_duration_f64(second.cpu)
}

impl Bench<'_> {
    /// A `verify` command whose javac output is cached.
    pub fn verify(&self, inputs: &[&Path], flags: &[&str]) -> Result<Command> {
        let command = || {
            let mut command = Command::new(self.allpaths);
            command.arg("verify").args(inputs).args(["--jobs", "1"]).args(flags);
            command
        };
        command().args(["--entry", "NoSuchClass.noSuchMethod"]).output()?;
        Ok(command())
    }

    /// Each command's fastest turn.
    pub fn race<const N: usize>(&self, mut commands: [Command; N]) -> Result<[Measurement; N]> {
        let mut fastest = [const { None::<Measurement> }; N];
        for _ in 0..self.turns.max(1) {
            for (command, fastest) in commands.iter_mut().zip(&mut fastest) {
                let turn = measure(command, LIMIT)?;
                ensure!(turn.status.is_some(), "{command:?} did not finish");
                *fastest = fastest.take().into_iter().chain([turn]).min_by_key(|turn| turn.cpu);
            }
        }
        Ok(fastest.map(|turn| turn.expect("each had a turn")))
    }

    /// The same, where each must succeed: for `verify`, say SAFE.
    pub fn race_to_success<const N: usize>(
        &self,
        commands: [Command; N],
    ) -> Result<[Measurement; N]> {
        let fastest = self.race(commands)?;
        for turn in &fastest {
            ensure!(
                turn.status.is_some_and(|status| status.success()),
                "a command failed:\n{}",
                turn.stdout
            );
        }
        Ok(fastest)
    }
}
