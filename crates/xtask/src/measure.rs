//! What one run of a command costs.

use std::io::{Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use wait4::Wait4;

pub struct Measurement {
    /// `None` if the command was killed at the time limit.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub wall: Duration,
    /// User and system time, with that of every descendant that was waited for.
    pub cpu: Duration,
    /// The largest resident set of the command or any such descendant. Linux starts the count at
    /// this process's own peak, so keep large data out of this process.
    pub peak_bytes: u64,
}

/// Runs `command` without input, and kills its process group after `limit`.
pub fn measure(command: &mut Command, limit: Duration) -> Result<Measurement> {
    let mut output = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).process_group(0);
    let start = Instant::now();
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;

    let (group, (running, ended)) = (Pid::from_child(&child), mpsc::channel::<()>());
    let watchdog = std::thread::spawn(move || {
        ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout)
            && kill_process_group(group, Signal::KILL).is_ok()
    });
    let used = child.wait4()?;
    let wall = start.elapsed();
    drop(running);
    let was_killed = watchdog.join().expect("the watchdog does not panic");

    let mut stdout = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut stdout)?;
    Ok(Measurement {
        status: (!was_killed).then_some(used.status),
        stdout: String::from_utf8_lossy(&stdout).into_owned(),
        wall,
        cpu: used.rusage.utime + used.rusage.stime,
        peak_bytes: used.rusage.maxrss,
    })
}
