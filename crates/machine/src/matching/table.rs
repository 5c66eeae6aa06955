//! The states that one proof attempt has seen at loop heads, and when it is worth looking among
//! them.
//!
//! Each head starts with some credit and earns more by closing paths. Without credit it is only
//! sampled, within a small share of all work. The sampling is random, so a cycle of any length is
//! still hit sooner or later.

use super::{Fingerprint, Fingerprinter, cycle::restart_cycle_watch, watch_for_cycle};
use crate::{
    ClosedLoop, Machine, Site, Step, Work,
    hangs::{ActiveLoop, Exits, Stretch, Traps},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const FIRST_CREDIT: Work = Work(500_000);
/// A closed path pays for this many more comparisons.
const REWARD: u64 = 200;
/// Heads without credit get one part in this many of all work.
const SAMPLING_SHARE: u64 = 200;
/// Growing one part at a time keeps the peak memory near the table's size.
const PARTS: usize = 64;

struct Head {
    /// The user's loop that this one is, or runs inside.
    reported_as: Option<Site>,
    /// Whether the loop has no way out. Found when a path first comes round it with an input.
    is_event_loop: Option<bool>,
    credit: Work,
    states: u64,
    closed_paths: u64,
}

pub(crate) struct Matcher {
    fingerprinter: Fingerprinter,
    seen: [FxHashSet<Fingerprint>; PARTS],
    heads: FxHashMap<Site, Head>,
    /// No sample is taken before the machine has done this much.
    next_sample: Work,
    /// The head without credit that was last passed over, and how many have been since a sample
    /// last hit.
    last_skipped: Option<Site>,
    skipped: u64,
    random: fastrand::Rng,
    /// Stays empty unless hangs are reported.
    pub traps: Traps,
}

impl Matcher {
    pub fn new() -> Matcher {
        Matcher {
            fingerprinter: Fingerprinter::default(),
            seen: std::array::from_fn(|_| FxHashSet::default()),
            heads: FxHashMap::default(),
            next_sample: Work::default(),
            last_skipped: None,
            skipped: 0,
            random: fastrand::Rng::with_seed(0),
            traps: Traps::default(),
        }
    }

    /// Whether the running path, which has just passed a loop head, is closed. If not, the caller
    /// must explore it.
    #[inline]
    pub fn closes(&mut self, machine: &mut Machine) -> Step<bool> {
        if machine.rules.reports_hangs {
            let head = ActiveLoop::just_entered(&machine.state.stack);
            machine.state.history.stretch.pass(head);
        }
        let is_first_pass = !machine.state.history.heads.is_repeat;
        if is_first_pass
            && self.last_skipped == Some(machine.state.stack.top().site())
            && machine.work() < self.next_sample
        {
            self.skipped += 1;
            restart_cycle_watch(&mut machine.state);
            return Ok(false);
        }
        self.look_up(machine)
    }

    fn look_up(&mut self, machine: &mut Machine) -> Step<bool> {
        let head = self
            .heads
            .entry(machine.state.stack.top().site())
            .or_insert_with(|| Head::new(machine));
        if watch_for_cycle(machine, &mut self.fingerprinter)? {
            head.states = head.states.max(1);
            head.closed_paths += 1;
            self.traps.escape(&machine.state);
            return Ok(true);
        }
        if machine.state.history.heads.is_repeat {
            return Ok(false);
        }
        let is_sample = head.credit == Work::default();
        if is_sample && machine.work() < self.next_sample {
            (self.last_skipped, self.skipped) =
                (Some(machine.state.stack.top().site()), self.skipped + 1);
            return Ok(false);
        }
        self.fingerprinter.describe_settled(machine);
        if self.fingerprinter.missed_a_block(machine) {
            machine.check_for_lost_block()?;
        }
        let (fingerprint, cost) =
            (self.fingerprinter.finish_and_retire(machine), self.fingerprinter.cost());
        if is_sample {
            self.next_sample = machine.work() + cost * self.random.u64(..2 * SAMPLING_SHARE);
        }
        let drift =
            if machine.rules.reports_hangs { machine.state.history.drift.end_round() } else { 0 };
        let fingerprint = Fingerprint(fingerprint.0 ^ u128::from(drift));
        let seen = &mut self.seen[fingerprint.0 as usize % PARTS];
        // A path that may be impossible cannot answer for others: its violations could be refuted,
        // and theirs not.
        let is_new = if machine.state.constraints.is_certain() {
            seen.insert(fingerprint)
        } else {
            !seen.contains(&fingerprint)
        };
        if is_new {
            head.states += 1;
            head.credit = head.credit - cost;
        } else {
            if self.fingerprinter.met_a_patch() {
                machine.check_for_lost_block()?;
            }
            head.closed_paths += 1;
            head.credit +=
                cost * (REWARD + if is_sample { std::mem::take(&mut self.skipped) } else { 0 });
            self.last_skipped = None;
        }
        if machine.rules.reports_hangs && (!is_new || machine.state.constraints.is_certain()) {
            if is_new && !head.is_reading_for_ever(machine) {
                self.traps.add(fingerprint);
            }
            self.traps.arrive(&machine.state, fingerprint, !is_new);
            let start = ActiveLoop::just_entered(&machine.state.stack);
            let history = &mut machine.state.history;
            (history.last_recorded, history.stretch) =
                (Some(fingerprint), Stretch::starting_at(start));
        } else if !machine.rules.reports_hangs {
            // From here on it also stands for the paths that it closes.
            machine.state.history.stretch.has_failed = false;
        }
        Ok(!is_new)
    }

    /// For when the waiting paths go elsewhere. A state whose fate was open must then close no path
    /// here.
    pub fn forget_open_states(&mut self) {
        for state in self.traps.forget() {
            self.seen[state.0 as usize % PARTS].remove(&state);
        }
    }

    pub fn states(&self) -> u64 {
        self.heads.values().map(|head| head.states).sum()
    }

    pub fn closed_loops(&self, machine: &Machine) -> Vec<ClosedLoop> {
        let mut loops = BTreeMap::new();
        for head in self.heads.values().filter(|head| head.closed_paths > 0) {
            let Some(site) = head.reported_as else { continue };
            let (position, function) = (
                machine.position_of(site),
                machine.program.function(site.function).name.to_string(),
            );
            let closed = loops.entry(position.clone()).or_insert(ClosedLoop {
                position,
                function,
                states: 0,
                closed_paths: 0,
                invariant: None,
                induction_depth: 0,
            });
            closed.states = closed.states.max(head.states);
            closed.closed_paths += head.closed_paths;
        }
        loops.into_values().collect()
    }
}

impl Head {
    /// Whether the running path has come round an event loop, so that there is no need to look for
    /// a way out.
    fn is_reading_for_ever(&mut self, machine: &Machine) -> bool {
        let (stack, stretch) = (&machine.state.stack, machine.state.history.stretch);
        let looping = ActiveLoop::just_entered(stack);
        let has_no_way_out =
            || !Exits::of(machine, stack, looping).has_way_out(true, &FxHashSet::default());
        stretch.has_read_input
            && stretch.start >= Some(looping)
            && *self.is_event_loop.get_or_insert_with(has_no_way_out)
    }

    fn new(machine: &Machine) -> Head {
        let reported_as = machine.state.stack.frames().find_map(|(frame, _)| {
            let function = machine.program.function(frame.function);
            let around = function
                .loops
                .iter()
                .rfind(|looping| (looping.head..=looping.end).contains(&frame.pc))?;
            (!function.is_library).then_some(Site { function: frame.function, pc: around.head })
        });
        Head { reported_as, is_event_loop: None, credit: FIRST_CREDIT, states: 0, closed_paths: 0 }
    }
}
