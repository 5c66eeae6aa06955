//! `--solver COMMAND`: runs an SMT-LIB 2 solver, once for each query.
//!
//! The script and the reply are files, so a solver that reads or writes nothing blocks no one.

use allpaths_frontend::Supervision;
use allpaths_machine::ExternalSolver;
use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process_group, prlimit};
use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    os::unix::process::CommandExt,
    process::{Command, Stdio},
    sync::{Arc, RwLock, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

const POLL: Duration = Duration::from_millis(2);
const LONGEST_REPLY: u64 = 16 << 20;
const TRIAL_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Solver {
    pub command: String,
    words: Vec<String>,
    supervision: Arc<Supervision>,
    /// Held for reading while a process runs.
    running: RwLock<()>,
}

impl Solver {
    /// Tries the command on two easy queries, which also shows whether it wants a file's name.
    pub fn start(
        command: &str,
        supervision: Arc<Supervision>,
        time_limit: Duration,
    ) -> Result<Solver> {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        let words = words.with_context(|| format!("--solver: `{command}` is not a command"))?;
        let mut solver =
            Solver { command: command.to_owned(), words, supervision, running: RwLock::default() };
        let deadline = Instant::now() + TRIAL_PATIENCE.min(time_limit);
        let Some(complaint) = solver.trial(deadline)? else { return Ok(solver) };
        solver.words.push("/dev/stdin".to_owned());
        if solver.trial(deadline)?.is_some() {
            bail!("`{command}` does not answer as an SMT-LIB 2 solver does: {complaint}");
        }
        Ok(solver)
    }

    /// What is wrong with its answers, if anything is.
    fn trial(&self, deadline: Instant) -> Result<Option<String>> {
        for (square, expected) in [("#x09", "sat"), ("#x02", "unsat")] {
            let script = format!(
                "(set-logic QF_BV)\n(declare-const x (_ BitVec 8))\n(assert (= (bvmul x x) \
                 {square}))\n(check-sat)\n(exit)\n"
            );
            let reply = self
                .reply(&script, deadline)
                .with_context(|| format!("cannot run `{}`", self.command))?;
            let reply = reply.with_context(|| {
                format!("`{}` did not finish a trivial query in time", self.command)
            })?;
            let answer = reply
                .lines()
                .map(str::trim)
                .find(|line| !matches!(*line, "" | "success"))
                .unwrap_or_default();
            if answer != expected {
                let answer: String = answer.chars().take(100).collect();
                return Ok(Some(format!("it printed {answer:?} where {expected:?} is right")));
            }
        }
        Ok(None)
    }

    /// `None` if it had to be killed.
    fn reply(&self, script: &str, deadline: Instant) -> io::Result<Option<String>> {
        let _running = self.running.read();
        if self.supervision.interrupt.load(Relaxed) {
            return Ok(None);
        }
        let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(script.as_bytes())?;
        input.rewind()?;
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .stdin(input)
            .stdout(output.try_clone()?)
            .stderr(Stdio::null());
        let mut child = command.process_group(0).spawn()?;
        let group = Pid::from_child(&child);
        // Ends it even if this process is killed first.
        let seconds = Some(4 * deadline.saturating_duration_since(Instant::now()).as_secs() + 4);
        let _ = prlimit(Some(group), Resource::Cpu, Rlimit { current: seconds, maximum: seconds });
        self.supervision.children.during(child.id(), || {
            while matches!(child.try_wait(), Ok(None)) {
                if Instant::now() >= deadline
                    || self.supervision.interrupt.load(Relaxed)
                    || is_too_long(&output)
                {
                    let _ = kill_process_group(group, Signal::KILL);
                    child.wait()?;
                    return if is_too_long(&output) {
                        beginning(&mut output).map(Some)
                    } else {
                        Ok(None)
                    };
                }
                std::thread::sleep(POLL);
            }
            beginning(&mut output).map(Some)
        })
    }

    /// Returns once no process is left. The interrupt must have been set.
    pub fn wait_until_idle(&self) {
        drop(self.running.write());
    }
}

fn is_too_long(output: &File) -> bool {
    output.metadata().is_ok_and(|metadata| metadata.len() > LONGEST_REPLY)
}

fn beginning(output: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    output.rewind()?;
    output.take(LONGEST_REPLY).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl ExternalSolver for Solver {
    fn run(&self, script: &str, time_limit: Duration) -> Option<String> {
        self.reply(script, Instant::now() + time_limit).ok()?
    }
}
