//! A finished proof as a graph: its summaries are the nodes, and the stretches between them the
//! edges.

use super::{Generaliser, Origin, summary::Summary};
use crate::{
    Machine, State,
    hangs::{ActiveLoop, Stretch},
    matching::Place,
};
use allpaths_ir::{ClassId, ObjectId, Reg, Value};
use allpaths_smt::{Constraints, Term};
use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};
use rustc_hash::FxHashMap;

/// Names a leaf in a way that means the same in other summaries.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Name {
    Register {
        depth: usize,
        reg: Reg,
    },
    Global(ObjectId, u64),
    /// In the n-th object of its class that the walk met.
    Allocated {
        class: ClassId,
        ordinal: usize,
        member: u64,
    },
}

/// A path from a summary that has ended without coming to another.
pub(super) struct Departure {
    origin: Option<Origin>,
    stretch: Stretch,
    constraints: Constraints,
}

impl Departure {
    pub fn of(state: &State) -> Departure {
        Departure {
            origin: state.history.origin,
            stretch: state.history.stretch,
            constraints: state.constraints.clone(),
        }
    }
}

#[derive(Clone)]
pub(super) struct Edge<'g> {
    /// Its place among all edges.
    pub id: usize,
    pub from: usize,
    /// `None` if the path has ended, or returned from a summarised call.
    pub to: Option<usize>,
    pub stretch: Stretch,
    pub leaves: &'g [Value],
    pub constraints: Constraints,
}

pub(super) struct Graph<'g> {
    pub summaries: &'g [Summary],
    /// Those on which no request fails.
    pub edges: Vec<Edge<'g>>,
    names: Vec<std::cell::OnceCell<FxHashMap<Name, usize>>>,
}

impl<'g> Graph<'g> {
    pub fn of(generaliser: &'g Generaliser) -> Graph<'g> {
        let mut edges = Vec::new();
        let mut add =
            |origin: Option<Origin>, to, stretch: Stretch, leaves, constraints: &Constraints| {
                if let Some(origin) =
                    origin.filter(|_| !stretch.has_failed && !generaliser.is_stale(origin))
                {
                    let (id, from, constraints) =
                        (edges.len(), origin.summary as usize, constraints.clone());
                    edges.push(Edge { id, from, to, stretch, leaves, constraints });
                }
            };
        for (index, summary) in generaliser.summaries.iter().enumerate() {
            let is_call = generaliser.recursion.wrapped_by(summary.site().function).is_some();
            // A caller goes on after its call, so the call's start is on no way round a loop, and
            // on no way out.
            if !(is_call && summary.site().pc == super::recursion::BEFORE_CALL) {
                for arrival in &summary.arrivals {
                    let to = (!is_call).then_some(index);
                    add(
                        arrival.origin,
                        to,
                        arrival.stretch,
                        &arrival.leaves[..],
                        &arrival.constraints,
                    );
                }
            }
        }
        for departure in &generaliser.departures {
            add(departure.origin, None, departure.stretch, &[], &departure.constraints);
        }
        Graph {
            summaries: &generaliser.summaries,
            edges,
            names: vec![Default::default(); generaliser.summaries.len()],
        }
    }

    pub fn loop_of(&self, node: usize) -> ActiveLoop {
        ActiveLoop::just_entered(&self.summaries[node].first.stack)
    }

    /// The index of each leaf of a summary.
    pub fn names(&self, node: usize) -> &FxHashMap<Name, usize> {
        self.names[node].get_or_init(|| leaves_by_name(&self.summaries[node]))
    }

    /// A leaf before and after an edge, if both ends have it.
    pub fn values(&self, edge: &Edge, name: Name) -> Option<[Value; 2]> {
        let before = self.summaries[edge.from].leaves[*self.names(edge.from).get(&name)?];
        let after = edge.leaves[*self.names(edge.to?).get(&name)?];
        (before.width() == after.width()).then_some([before, after])
    }

    pub fn step(&self, machine: &mut Machine, edge: &Edge, name: Name) -> Option<[Term; 2]> {
        Some(self.values(edge, name)?.map(|value| machine.number_term(value)))
    }
}

/// The edges that lie on cycles, by strongly connected component.
pub(super) fn cyclic_components(edges: Vec<Edge>) -> Vec<Vec<Edge>> {
    let ends = edges.iter().filter_map(|edge| Some((edge.from, edge.to?)));
    let nodes = kosaraju_scc(&DiGraphMap::<_, ()>::from_edges(ends));
    let component_of: FxHashMap<_, _> = (0..nodes.len())
        .flat_map(|index| nodes[index].iter().map(move |node| (*node, index)))
        .collect();
    let mut components: Vec<Vec<Edge>> = nodes.iter().map(|_| Vec::new()).collect();
    for edge in edges
        .into_iter()
        .filter(|edge| edge.to.is_some_and(|to| component_of[&edge.from] == component_of[&to]))
    {
        components[component_of[&edge.from]].push(edge);
    }
    components.retain(|edges| !edges.is_empty());
    components
}

fn leaves_by_name(summary: &Summary) -> FxHashMap<Name, usize> {
    let mut objects = FxHashMap::<ClassId, Vec<ObjectId>>::default();
    let mut name = |place: Place| {
        let (id, member) = match place {
            Place::Register { above, reg } => {
                return Some(Name::Register {
                    depth: summary.first.stack.depth() - above as usize,
                    reg,
                });
            }
            _ => place.member()?,
        };
        if id.is_global() {
            return Some(Name::Global(id, member));
        }
        let class = summary.first.heap.get(id)?.class;
        let alike = objects.entry(class).or_default();
        let ordinal = alike.iter().position(|other| *other == id).unwrap_or(alike.len());
        alike.extend((ordinal == alike.len()).then_some(id));
        Some(Name::Allocated { class, ordinal, member })
    };
    summary
        .shape
        .leaves
        .iter()
        .enumerate()
        .filter_map(|(index, leaf)| Some((name(leaf.place)?, index)))
        .collect()
}
