//! Processes that a test leaves outside its process group, as `timeout`, `setsid` and daemons do.
//!
//! On Linux this process adopts them when their parent dies. The kernel hands them to the main
//! thread, while the tests are children of the workers, so the main thread's new children are
//! exactly the orphans. Elsewhere none are found.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

pub(crate) struct Orphans {
    /// The children from before the first test, such as a shell's `>(tee log)`. The lock keeps one
    /// thread from killing by an id that another has reaped.
    inherited: Mutex<Vec<Pid>>,
}

pub(crate) struct KillOnDrop<'a>(&'a Orphans);

impl Orphans {
    pub(super) fn adopt() -> Self {
        // Where this is refused, killing the process group is all that can be done.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self { inherited: Mutex::new(main_threads_children()) }
    }

    /// Kills the orphans of the run that had this `TMPDIR`, and spares those that a running test
    /// may need.
    pub(super) fn kill_those_using(&self, scratch: &Path) {
        let marker = [b"TMPDIR=", scratch.as_os_str().as_bytes()].concat();
        self.kill(|orphan| {
            let environment =
                fs::read(format!("/proc/{}/environ", orphan.as_raw_pid())).unwrap_or_default();
            environment.split(|&byte| byte == 0).any(|variable| variable == marker)
        });
    }

    pub(crate) fn killed_on_drop(&self) -> KillOnDrop<'_> {
        KillOnDrop(self)
    }

    /// Reaps the dead and kills the `doomed`, whose children are then orphans in turn.
    fn kill(&self, doomed: impl Fn(Pid) -> bool) {
        let inherited = self.inherited.lock().unwrap_or_else(PoisonError::into_inner);
        let reap = |orphan: Pid| {
            let is_killed = doomed(orphan) && kill_process(orphan, Signal::KILL).is_ok();
            let options = if is_killed { WaitOptions::empty() } else { WaitOptions::NOHANG };
            matches!(waitpid(Some(orphan), options), Ok(Some(_)))
        };
        while main_threads_children()
            .into_iter()
            .filter(|child| !inherited.contains(child) && reap(*child))
            .count()
            > 0
        {}
    }
}

impl Drop for KillOnDrop<'_> {
    fn drop(&mut self) {
        self.0.kill(|_| true);
    }
}

fn main_threads_children() -> Vec<Pid> {
    let list = fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id()))
        .unwrap_or_default();
    list.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}
