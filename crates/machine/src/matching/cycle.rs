//! Finds the cycle of a path that has stopped forking and reading input, for a tiny share of its
//! work.
//!
//! It takes baby steps and giant steps: remember `m` consecutive heads, then look at every `m`-th
//! of the next `m * m`. That meets any cycle of up to `m * m` heads. Then wait, and try again with
//! twice the `m`.

use super::{Fingerprint, Fingerprinter};
use crate::{
    Machine, Reason, State, Step, Stop,
    hangs::{ActiveLoop, Exits, NO_WAY_OUT, is_meant_to_be_endless},
};
use rustc_hash::FxHashMap;

/// Most loops end before the first look.
const FIRST_WAIT: u32 = 1000;
/// Heads to wait for each nanosecond of looking, which keeps looking near one part in a hundred.
const WAIT_PER_WORK: u64 = 10;

#[derive(Default)]
pub(crate) struct CycleWatch {
    stride: u32,
    looks: u32,
    /// Heads passed since the first look of this round.
    heads: u64,
    remembered: FxHashMap<Fingerprint, u64>,
    lap: Option<Lap>,
}

/// One more time round a cycle, to find the loop that it belongs to: the outermost one whose head
/// it passes.
struct Lap {
    heads_left: u64,
    outermost: ActiveLoop,
}

/// Called at the first head after a fork or an input.
#[inline]
pub(super) fn restart_cycle_watch(state: &mut State) {
    state.cycle_watch = None;
    state.history.heads.to_skip = FIRST_WAIT;
}

/// Called at each loop head that the machine pauses at. True if the path repeats for ever, and that
/// is no violation.
pub(crate) fn watch_for_cycle(
    machine: &mut Machine,
    fingerprinter: &mut Fingerprinter,
) -> Step<bool> {
    if !machine.state.history.heads.is_repeat {
        restart_cycle_watch(&mut machine.state);
        return Ok(false);
    }
    let mut watch = machine.state.cycle_watch.take().unwrap_or_default();
    let here = ActiveLoop::just_entered(&machine.state.stack);
    if let Some(lap) = &mut watch.lap {
        lap.outermost = lap.outermost.min(here);
        lap.heads_left -= 1;
        if lap.heads_left == 0 {
            return judge(machine, lap.outermost).map(|()| true);
        }
    } else if let Some(length) = watch.look(machine, fingerprinter) {
        // The state has come back only as far as it is reachable.
        machine.check_for_lost_block()?;
        if !machine.rules.reports_hangs {
            return Ok(true);
        }
        watch.lap = Some(Lap { heads_left: length, outermost: here });
        machine.state.history.heads.to_skip = 0;
    }
    machine.state.cycle_watch = Some(watch);
    Ok(false)
}

impl CycleWatch {
    /// The number of heads since this state was last seen, if it was.
    fn look(&mut self, machine: &mut Machine, fingerprinter: &mut Fingerprinter) -> Option<u64> {
        let (fingerprint, stride) = (fingerprinter.of(machine), self.stride.max(1));
        if let Some(earlier) = self.remembered.get(&fingerprint) {
            return Some(self.heads - earlier);
        }
        self.looks += 1;
        if self.looks <= stride {
            self.remembered.insert(fingerprint, self.heads);
        }
        let to_skip = if self.looks < stride {
            0
        } else if self.looks < 2 * stride {
            stride - 1
        } else {
            *self = CycleWatch { stride: 2 * stride, ..CycleWatch::default() };
            (fingerprinter.cost().0 * WAIT_PER_WORK * u64::from(self.stride))
                .try_into()
                .unwrap_or(u32::MAX)
        };
        self.heads += u64::from(to_skip) + 1;
        machine.state.history.heads.to_skip = to_skip;
        None
    }
}

/// The running path goes round this loop for ever, and reads no input.
fn judge(machine: &mut Machine, looping: ActiveLoop) -> Step<()> {
    let state = machine.state.clone();
    if machine.language.may_be_interrupted(&state) {
        return Ok(());
    }
    let message = match Exits::of(machine, &state.stack, looping).is_empty() {
        false => "the loop comes back to the same state without reading an input, so it never ends",
        true => match is_meant_to_be_endless(machine, &state, looping) {
            Some(true) => return Ok(()),
            Some(false) => NO_WAY_OUT,
            None => return Err(Stop::Abandoned(Reason::MayHang).into()),
        },
    };
    let hang = looping.hang(machine, message);
    if machine.accepts(&hang, false) { Ok(()) } else { Err(hang.into()) }
}
