//! Shows what covering the states does not: that the stack holds each recursion, and that no loop
//! hangs. Both rest on the paths that the checker itself has run.

use super::cover::Cover;
use crate::{
    Caller, Merging,
    depth::rule_out_stack_overflow,
    hangs::{Graph, rule_out_hangs},
    limits::LEAST_FINAL_CONFLICTS,
};
use allpaths_machine::{Gap, Machine, Reason};

/// Tells whether it is known of some loop only that the inputs have a say in its exit.
pub(super) fn rule_out_endless_runs(machine: &mut Machine, cover: Cover) -> Result<bool, Gap> {
    let Cover { method, states, recursion, callers, edges, .. } = cover;
    machine.set_conflict_budget(method.conflict_budget.max(LEAST_FINAL_CONFLICTS));
    let callers: Vec<&Caller> = callers.iter().map(|(caller, _)| caller).collect();
    if let Err(call) = rule_out_stack_overflow(machine, &recursion, &callers) {
        return Err(machine.gap_at(Reason::UnboundedRecursion, call));
    }
    if !machine.reports_hangs() {
        return Ok(false);
    }
    let has_hulls = method.merging == Some(Merging::Hull);
    rule_out_hangs(&Graph::new(&states, edges), machine, has_hulls)
        .map_err(|looping| looping.doubt(machine))
}
