//! Confirms the final summaries, with a solver of its own and none of the bookkeeping that found
//! them.

use super::Generaliser;
use crate::Machine;
use allpaths_smt::Solver;

/// Whether each arrival from an explored version agrees with its summary's fixed leaves and
/// satisfies its facts.
pub(super) fn covers_all_arrivals(generaliser: &Generaliser, machine: &mut Machine) -> bool {
    let mut solver = Solver::default();
    solver.set_interrupt(machine.interrupt.clone());
    solver.external.clone_from(&machine.solver.external);
    generaliser.summaries.iter().all(|summary| {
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
