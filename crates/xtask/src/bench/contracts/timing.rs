//! How long and how often each command runs.

use std::time::Duration;

pub const LIMIT: Duration = Duration::from_secs(300);
/// A short time is the least of so many runs.
pub const RUNS: usize = 3;
