//! `--trace`: shows on standard error what the searches log.

use crate::streams;
use log::{LevelFilter, Log, Metadata, Record};
use std::{io::Write, time::Instant};

struct Trace {
    start: Instant,
}

/// Each line begins with the seconds since `start`.
pub fn enable(start: Instant) {
    if log::set_logger(Box::leak(Box::new(Trace { start }))).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}

impl Log for Trace {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("allpaths")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let (seconds, message) =
                (self.start.elapsed().as_secs_f64(), record.args().to_string());
            let _ =
                writeln!(std::io::stderr(), "{seconds:7.3} s  {}", streams::printable(&message));
        }
    }

    fn flush(&self) {}
}
