//! Counts the stack that a real run would use.
//!
//! How large a frame is depends on the compiler. So there are two sums: a run overflows if the
//! least that its frames need is too much, and there is no proof once the most that they may need
//! is.

use super::context::Machine;
use crate::{Fault, Reason, Step};
use allpaths_ir::{CompareOp, FrameSize, Value, Width};

impl Machine<'_> {
    /// In bytes, unless the stack is taken never to run out.
    pub fn stack_limit(&self) -> Option<u32> {
        self.stack_limit
    }

    /// The most bytes that the running path's frames may take.
    pub fn stack_used(&self) -> u32 {
        self.state.stack.used().most
    }

    /// To be called before a frame or a block of this size is added.
    pub(super) fn check_stack(&mut self, added: FrameSize) -> Step<()> {
        let Some(limit) = self.stack_limit else { return Ok(()) };
        let (before, after) = (self.state.stack.used(), self.state.stack.used() + added);
        if before.most <= limit && after.most > limit {
            self.leave_gap(Reason::StackMayOverflow);
        }
        // Only the step across the limit faults, so that a language can still run the code that
        // reports it.
        if before.least <= limit && after.least > limit {
            return Err(Fault::StackOverflow { limit }.into());
        }
        Ok(())
    }

    /// Checks a block that the running frame is about to allocate, and gives what it adds to the
    /// stack.
    pub(super) fn check_stack_for_block(&mut self, size: Value) -> Step<FrameSize> {
        // A model's own variables are not those of the real library.
        let Some(limit) = self.stack_limit.filter(|_| !self.function().is_library) else {
            return Ok(FrameSize::default());
        };
        let narrow = |bytes: u128| u32::try_from(bytes).unwrap_or(u32::MAX);
        let added = match size.as_number() {
            Some(bytes) => FrameSize { least: narrow(bytes.into()), most: narrow(bytes.into()) },
            None => {
                let size = self.resize(size, Width::W64, false)?;
                let room = limit.saturating_sub(self.state.stack.used().least);
                if self.holds(CompareOp::ULt, Value::int(Width::W64, room.into()), size)? {
                    return Err(Fault::StackOverflow { limit }.into());
                }
                let (least, most) = self.bounds(size)?.unsigned;
                FrameSize {
                    least: narrow(least),
                    most: self.tighten(size, narrow(most).min(room), limit)?,
                }
            }
        };
        self.check_stack(added).map(|()| added)
    }

    /// Halves a bound on a size for as long as it stays one, and is large enough to matter.
    fn tighten(&mut self, size: Value, mut bound: u32, limit: u32) -> Step<u32> {
        while bound > limit / 16 {
            let is_larger =
                self.compare(CompareOp::ULt, Value::int(Width::W64, (bound / 2).into()), size)?;
            if self.is_possible(is_larger)? {
                break;
            }
            bound /= 2;
        }
        Ok(bound)
    }
}
