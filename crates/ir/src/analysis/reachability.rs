//! Which instructions can lead to which, and what follows from that about loops.

use crate::{Function, Pc};
use std::ops::RangeInclusive;

impl Function {
    /// The code of the loop with this head, and of the loops that begin inside it and end after it,
    /// as `goto` can make.
    pub fn extent_of_loop(&self, head: Pc) -> RangeInclusive<Pc> {
        let later = self.loops.iter().filter(|looping| looping.head >= head);
        head..=later
            .fold(head, |end, looping| if looping.head <= end { end.max(looping.end) } else { end })
    }

    /// Whether the instruction is a call whose result is not used, and every later instruction
    /// comes only after it and does nothing but return.
    pub fn ends_with_call(&self, call: Pc) -> bool {
        let mut is_passed_over = false;
        self.pcs()
            .take(call.index())
            .for_each(|pc| self.jumps_of(pc, |target| is_passed_over |= target > call));
        let reachable = self.reachable();
        let mut later = self.code.iter().zip(reachable).skip(call.index() + 1);
        !is_passed_over && later.all(|(instr, is_reachable)| !is_reachable || instr.only_winds_up())
    }

    /// For each instruction, whether some way from the entry leads there.
    pub(crate) fn reachable(&self) -> Vec<bool> {
        let mut seen = vec![false; self.code.len()];
        let mut pending = vec![Pc(0)];
        while let Some(pc) = pending.pop() {
            if !std::mem::replace(&mut seen[pc.index()], true) {
                self.successors_of(pc, |next| pending.push(next));
                pending.extend(self.handlers_of(pc).map(|handler| handler.target));
            }
        }
        seen
    }
}
