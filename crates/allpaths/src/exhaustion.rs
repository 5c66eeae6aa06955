//! Turns an allocation that fails, as under `ulimit -v`, into the verdict of a memory limit.
//!
//! An allocator can neither unwind nor report. So the thread that ran out waits, while the one that
//! keeps the limits reports with memory that was set aside.

use std::{
    io::Write,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

const RESERVE_BYTES: usize = 16 << 20;
/// How long a thread waits to be noticed, and then for the reports to be written.
const NOTICE: Duration = Duration::from_secs(2);
const REPORTING: Duration = Duration::from_secs(60);
const UNKNOWN: i32 = 3;

static RESERVE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static HAS_RUN_OUT: AtomicBool = AtomicBool::new(false);
static IS_NOTICED: AtomicBool = AtomicBool::new(false);

/// The memory is never touched, so it only takes addresses.
pub fn set_memory_aside() {
    let reserve = Vec::with_capacity(RESERVE_BYTES);
    *RESERVE.lock().expect("nothing panics with the lock") = reserve;
}

/// For the allocator of the `allpaths` executable alone.
pub fn out_of_memory() -> ! {
    if let Ok(mut reserve) = RESERVE.try_lock() {
        *reserve = Vec::new();
    }
    HAS_RUN_OUT.store(true, Relaxed);
    std::thread::sleep(NOTICE);
    if IS_NOTICED.load(Relaxed) {
        std::thread::sleep(REPORTING);
    }
    let _ = std::io::stderr().write_all(b"UNKNOWN: the system has no more memory for allpaths\n");
    std::process::exit(UNKNOWN)
}

/// Whether a thread has run out. If so, the caller must report and end the process.
pub fn notice() -> bool {
    let has_run_out = HAS_RUN_OUT.load(Relaxed);
    IS_NOTICED.store(has_run_out, Relaxed);
    has_run_out
}
