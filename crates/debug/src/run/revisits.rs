//! The states seen at loop heads. A path that comes to one of them again has nothing new to show.
//!
//! A loop that neither splits nor reads input is soon looked at more and more rarely, and
//! remembered only at powers of two. That still finds every cycle, as Brent's method does, while a
//! long run stays fast and small.

use super::{End, PathId, point::Trail};
use allpaths_machine::{Fingerprint, Fingerprinter, Machine};
use rustc_hash::FxHashMap;

/// This many heads after a split or an input are all remembered.
const REMEMBERED_HEADS: u64 = 256;

/// A state, and how many inputs were read if they are concrete: then what comes next depends on
/// that too.
type Key = (Fingerprint, u32);

pub struct Revisits {
    fingerprinter: Fingerprinter,
    has_concrete_inputs: bool,
    seen: FxHashMap<Key, (PathId, u64)>,
    /// Each key with the session's step that added it.
    log: Vec<(u64, Key)>,
    /// The session's step that is being made.
    pub now: u64,
}

impl Revisits {
    pub fn new(has_concrete_inputs: bool) -> Revisits {
        let (fingerprinter, seen, log) = Default::default();
        Revisits { fingerprinter, has_concrete_inputs, seen, log, now: 0 }
    }

    /// Counts a loop head, and tells whether to compare there.
    pub fn is_due(&self, trail: &mut Trail) -> bool {
        trail.quiet_heads += 1;
        trail.quiet_heads <= REMEMBERED_HEADS
            || trail.quiet_heads.is_multiple_of(1 << (trail.quiet_heads.ilog2() / 2))
    }

    pub fn compare(&mut self, machine: &mut Machine, trail: &Trail) -> Option<End> {
        let position = if self.has_concrete_inputs { machine.state.history.inputs } else { 0 };
        let key = (self.fingerprinter.of(machine), position);
        if let Some(&(path, step)) = self.seen.get(&key) {
            return Some(End::Matched(path, step));
        }
        if trail.quiet_heads <= REMEMBERED_HEADS || trail.quiet_heads.is_power_of_two() {
            self.seen.insert(key, (trail.path, trail.steps));
            self.log.push((self.now, key));
        }
        None
    }

    pub fn forget_after(&mut self, step: u64) {
        while let Some((_, key)) = self.log.pop_if(|entry| entry.0 > step) {
            self.seen.remove(&key);
        }
    }
}
