//! Gives the code its final positions: drops what never runs, and puts a loop head on every cycle.
//!
//! Every cycle has an edge that does not go forward, so heads at the targets of those edges cut
//! them all, whether the source wrote a loop, a `goto` or a handler.

use crate::{Function, Instr, Loop, LoopId, Optimise, Pc};

pub(super) fn lay_out(function: &mut Function, optimise: Optimise) {
    let reachable = function.reachable();
    let loop_ends = loop_ends(function, &reachable);
    let (old_code, old_locations) =
        (std::mem::take(&mut function.code), std::mem::take(&mut function.locations));
    let mut new_pcs = Vec::with_capacity(old_code.len() + 1);
    for (pc, (&instr, &location)) in old_code.iter().zip(&old_locations).enumerate() {
        let here = Pc::at(function.code.len());
        new_pcs.push(here);
        if let Some(end) = loop_ends[pc].filter(|_| !function.has_short_loops) {
            function.code.push(Instr::LoopHead { id: LoopId::at(function.loops.len()) });
            function.locations.push(location);
            let mut later = old_code.iter().zip(&reachable).skip(end.index() + 1);
            let is_last = later.all(|(instr, is_reachable)| !is_reachable && instr.only_winds_up());
            function.loops.push(Loop { head: here, end, is_last });
        }
        let is_needless = instr == Instr::Nop || instr == Instr::Jump { target: Pc::at(pc + 1) };
        if optimise == Optimise::No || (reachable[pc] && !is_needless) {
            function.code.push(instr);
            function.locations.push(location);
        }
    }
    new_pcs.push(Pc::at(function.code.len()));
    function.relocate(|pc| new_pcs[pc.index()]);
    for looping in &mut function.loops {
        looping.end = Pc(new_pcs[looping.end.index() + 1].0 - 1);
    }
    let end = Pc::at(function.code.len());
    function.handlers.retain(|handler| handler.target < end && !handler.covers.is_empty());
    function.statements.retain(|start| *start < end);
    function.statements.dedup();
}

/// For each instruction that is a loop's head, the last one that goes back to it.
fn loop_ends(function: &Function, reachable: &[bool]) -> Vec<Option<Pc>> {
    let mut ends = vec![None; function.code.len()];
    for pc in function.pcs().filter(|pc| reachable[pc.index()]) {
        let mut note = |target: Pc| {
            if target <= pc {
                ends[target.index()] = Some(pc);
            }
        };
        function.jumps_of(pc, &mut note);
        function.handlers_of(pc).for_each(|handler| note(handler.target));
    }
    ends
}
