//! Confirms the final summaries, with a solver of its own and none of the bookkeeping that found
//! them.

use crate::{
    hangs::Widening,
    invariants::{Generaliser, Origin},
};
use allpaths_ir::Value;
use allpaths_machine::{Gap, Machine, Reason, Stretch};
use allpaths_proof::{
    BEFORE_CALL, Edge, General, Graph, LEAST_FINAL_CONFLICTS, is_meant_to_be_endless,
    rule_out_hangs, rule_out_stack_overflow,
};
use allpaths_smt::{Constraints, Solver};

/// Whether each arrival from an explored version agrees with its summary's fixed leaves and
/// satisfies its facts.
pub(crate) fn covers_all_arrivals(generaliser: &Generaliser, machine: &mut Machine) -> bool {
    let mut solver = Solver::default();
    solver.set_interrupt(machine.setup().interrupt.clone());
    solver.external.clone_from(&machine.solver.external);
    generaliser.candidates.iter().all(|summary| {
        let facts = summary.guesses.facts();
        summary.arrivals.iter().filter(|arrival| !generaliser.is_stale(arrival.origin)).all(
            |arrival| {
                let leaves =
                    summary.shape.leaves.iter().zip(&summary.variables).zip(&arrival.leaves);
                let agrees = leaves.into_iter().all(|((first, variable), own)| {
                    variable.is_some() || first.value.with_object(None) == *own
                });
                let atoms = arrival.atoms(machine, &summary.guesses.atoms);
                let mut conditions: Vec<_> =
                    facts.iter().map(|fact| fact.condition(&mut machine.terms, &atoms)).collect();
                conditions.extend(&summary.inherited);
                agrees
                    && conditions.into_iter().all(|condition| {
                        let fails = machine.terms.not(condition);
                        !solver.is_possible(&mut machine.terms, &arrival.constraints, fails)
                    })
            },
        )
    })
}

pub(crate) fn rule_out_endless_runs(
    generaliser: &Generaliser,
    machine: &mut Machine,
    has_hulls: bool,
) -> Result<bool, Gap> {
    machine.set_conflict_budget(machine.solver.effort().max(LEAST_FINAL_CONFLICTS));
    let callers: Vec<_> = generaliser.callers().collect();
    rule_out_stack_overflow(machine, &generaliser.recursion, &callers)
        .map_err(|call| machine.gap_at(Reason::UnboundedRecursion, call))?;
    if !machine.reports_hangs() {
        return Ok(false);
    }
    let (mut nodes, mut edges) = (Vec::new(), Vec::new());
    let mut add = |origin: Option<Origin>,
                   to,
                   stretch: Stretch,
                   leaves: &[Value],
                   constraints: &Constraints| {
        if let Some(from) = origin
            && !stretch.has_failed
            && !generaliser.is_stale(origin)
        {
            let (id, from, constraints) =
                (edges.len(), from.candidate as usize, constraints.clone());
            edges.push(Edge { id, from, to, stretch, leaves: leaves.into(), constraints });
        }
    };
    for (index, candidate) in generaliser.candidates.iter().enumerate() {
        let mut start = candidate.first.clone();
        start.constraints = candidate.constraints.clone();
        nodes.push(General {
            start,
            shape: candidate.shape.clone(),
            variables: candidate.variables.clone(),
            leaves: candidate.leaves.clone(),
            block_symbols: candidate.changed_blocks().collect(),
        });
        let is_call = generaliser.recursion.wrapped_by(candidate.site().function).is_some();
        if !(is_call && candidate.site().pc == BEFORE_CALL) {
            for arrival in &candidate.arrivals {
                add(
                    arrival.origin,
                    (!is_call).then_some(index),
                    arrival.stretch,
                    &arrival.leaves,
                    &arrival.constraints,
                );
            }
        }
    }
    for (origin, stretch, constraints) in &generaliser.departures {
        add(*origin, None, *stretch, &[], constraints);
    }
    let is_intended = |machine: &mut Machine, node: usize, looping| {
        is_meant_to_be_endless(
            machine,
            &generaliser.candidates[node].first,
            looping,
            Widening::default(),
        ) == Some(true)
    };
    rule_out_hangs(&Graph::new(&nodes, edges), machine, has_hulls, is_intended)
        .map_err(|looping| looping.doubt(machine))
}
