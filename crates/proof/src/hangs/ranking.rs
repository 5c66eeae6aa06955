//! Lexicographic ranking by single leaves: a leaf that only ever moves one way can move only so
//! often. The order of the leaves is found greedily, as by Alias, Darte, Feautrier and Gonnord,
//! "Multi-dimensional rankings" (2010).

use super::graph::{Edge, Graph, Name};
use allpaths_ir::CompareOp;
use allpaths_machine::Machine;
use allpaths_smt::Term;

/// Narrows the edges to where each candidate that moves only one way stands still. That can make
/// another such a one.
pub(super) fn drop_advancing_edges(
    machine: &mut Machine,
    graph: &Graph,
    edges: &mut Vec<Edge>,
    candidates: &[Name],
) {
    let mut candidates = candidates.to_vec();
    loop {
        let untried = candidates.len();
        candidates.retain(|name| {
            let steps: Option<Vec<_>> =
                edges.iter().map(|edge| graph.step(machine, edge, *name)).collect();
            let Some(steps) = steps.filter(|steps| moves_one_way(machine, edges, steps)) else {
                return true;
            };
            let mut steps = steps.into_iter();
            edges.retain_mut(|edge| {
                let [before, after] = steps.next().expect("one for each edge");
                let stands_still = machine.terms.compare(CompareOp::Eq, before, after);
                machine.solver.assume(&mut machine.terms, &mut edge.constraints, stands_still)
            });
            false
        });
        if candidates.len() == untried {
            return;
        }
    }
}

/// `steps` has a leaf's value before and after each edge.
fn moves_one_way(machine: &mut Machine, edges: &[Edge], steps: &[[Term; 2]]) -> bool {
    let mut ways =
        [CompareOp::SLt, CompareOp::ULt].into_iter().flat_map(|order| [(order, 0), (order, 1)]);
    ways.any(|(order, side)| {
        edges.iter().zip(steps).all(|(edge, step)| {
            let goes_back = machine.terms.compare(order, step[side], step[1 - side]);
            !machine.solver.is_possible(&mut machine.terms, &edge.constraints, goes_back)
        })
    })
}
