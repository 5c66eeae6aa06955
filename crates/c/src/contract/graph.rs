//! Which names each function and variable mentions. That bounds what a function can get at, and
//! what its result rests on.
//!
//! All definitions of one name share a node, whatever their files and scopes. That can only add
//! edges.

use super::Contract;
use crate::link::{Definition, Linked, Linker};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::{hash::Hash, sync::Arc};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

#[derive(Default)]
pub struct Graph {
    nodes: IndexMap<Arc<str>, Node, FxBuildHasher>,
    /// Constructors and destructors, which run unmentioned. All nodes, if names do not tell what is
    /// called.
    roots: Vec<usize>,
    is_tangled: bool,
}

#[derive(Default)]
struct Node {
    /// A digest of each definition.
    bodies: Vec<u128>,
    /// The same for what a caller knows of it, apart from the annotation.
    interfaces: Vec<u128>,
    mentions: Vec<usize>,
    sketches: Vec<usize>,
    variables: Vec<Definition>,
    /// Whether it has a definition that is not a function with a contract.
    is_entered: bool,
}

impl Graph {
    /// Also fills in the variables of each contract.
    pub fn new(linker: &Linker, contracts: &mut [Contract]) -> Graph {
        let (units, mut graph) = (Vec::from_iter(linker.user_units()), Graph::default());
        let replaced: FxHashSet<_> =
            contracts.iter().filter_map(|contract| contract.body).collect();
        let parts =
            units.iter().flat_map(|unit| unit.parts().into_iter().map(move |part| (unit, part)));
        let parts: Vec<_> =
            parts.map(|(unit, part)| (graph.index_of(unit.name(part.decl)), unit, part)).collect();
        let own: Vec<_> =
            contracts.iter().map(|contract| graph.index_of(contract.name.clone())).collect();
        for (index, unit, part) in parts {
            let mentions: Vec<_> =
                part.mentions.iter().filter_map(|name| graph.nodes.get_index_of(*name)).collect();
            let node = &mut graph.nodes[index];
            node.mentions.extend(mentions);
            node.bodies.push(part.digest);
            node.interfaces.push(part.head);
            node.is_entered |= !replaced.contains(&Definition { unit: unit.id, decl: part.decl });
            if let (true, Linked::Defined(variable)) =
                (part.is_variable, unit.linked(linker, part.decl))
            {
                node.variables.push(variable);
            }
        }
        for (contract, index) in contracts.iter().zip(&own) {
            let sketch =
                contract.sketch.map(|it| graph.index_of(linker.name_of(&Linked::Defined(it))));
            graph.nodes[*index].sketches.extend(sketch);
        }
        graph.is_tangled = units.iter().any(|unit| unit.is_tangled());
        let hooks = units.iter().flat_map(|unit| unit.hooks().map(|(decl, _)| unit.name(decl)));
        graph.roots = match graph.is_tangled {
            true => (0..graph.nodes.len()).collect(),
            false => hooks.filter_map(|name| graph.nodes.get_index_of(&name)).collect(),
        };
        let reached = graph.variables_reached();
        for (contract, index) in contracts.iter_mut().zip(own) {
            contract.variables =
                reached[index].iter().flat_map(|at| &graph.nodes[*at].variables).copied().collect();
            let variables = Vec::from_iter(
                reached[index].iter().map(|at| graph.nodes.get_index(*at).map(|it| it.0)),
            );
            let Contract {
                is_axiom, may_lack_result, is_repeatable, constant_pointees, body, ..
            } = &*contract;
            let facts = (
                is_axiom,
                may_lack_result,
                is_repeatable,
                constant_pointees,
                body.is_some(),
                variables,
            );
            let interface = xxh3_128(format!("{facts:?}").as_bytes());
            graph.nodes[index].interfaces.push(interface);
        }
        graph
    }

    fn index_of(&mut self, name: Arc<str>) -> usize {
        let entry = self.nodes.entry(name);
        let index = entry.index();
        entry.or_default();
        index
    }

    /// For each node, the nodes with variables that it leads to.
    fn variables_reached(&self) -> Vec<Vec<usize>> {
        let (mut mentioned_by, mut reached) =
            (vec![Vec::new(); self.nodes.len()], vec![Vec::new(); self.nodes.len()]);
        for (index, node) in self.nodes.values().enumerate() {
            node.mentions
                .iter()
                .chain(&node.sketches)
                .for_each(|other| mentioned_by[*other].push(index));
        }
        let everywhere = self.reach(self.roots.clone(), |_| true);
        for variable in
            (0..self.nodes.len()).filter(|index| !self.nodes[*index].variables.is_empty())
        {
            let mut pending = if everywhere.contains(&variable) {
                (0..self.nodes.len()).collect()
            } else {
                vec![variable]
            };
            while let Some(index) = pending.pop() {
                if reached[index].last() != Some(&variable) {
                    reached[index].push(variable);
                    pending.extend_from_slice(&mentioned_by[index]);
                }
            }
        }
        reached
    }

    /// Follows contracts always, and bodies where `enters` says so.
    fn reach(
        &self,
        mut pending: Vec<usize>,
        enters: impl Fn(usize) -> bool,
    ) -> indexmap::IndexSet<usize, FxBuildHasher> {
        let mut reached = indexmap::IndexSet::default();
        while let Some(index) = pending.pop() {
            if reached.insert(index) {
                let node = &self.nodes[index];
                pending.extend(
                    node.sketches.iter().chain(node.mentions.iter().filter(|_| enters(index))),
                );
            }
        }
        reached
    }
}

impl super::Contracts {
    /// Feeds all that the verification of the function can depend on: its own tokens, those of what
    /// it steps into, and the contracts of the rest.
    pub fn feed_dependencies(&self, function: &str, digest: &mut Xxh3) {
        let graph = &self.graph;
        let own = graph.nodes.get_index_of(function);
        let enters =
            |index: usize| Some(index) == own || graph.nodes[index].is_entered || graph.is_tangled;
        for index in graph.reach(graph.roots.iter().copied().chain(own).collect(), enters) {
            let (name, node) = graph.nodes.get_index(index).expect("an edge leads to a node");
            (name, &node.interfaces, enters(index).then_some(&node.bodies)).hash(digest);
        }
    }

    /// Whether a body can lead to a call of a function, through any number of others.
    pub fn leads_to(&self, body: &str, function: &str) -> bool {
        let (Some(from), Some(to)) =
            (self.graph.nodes.get(body), self.graph.nodes.get_index_of(function))
        else {
            return false;
        };
        let callees = [&from.mentions[..], &from.sketches].concat();
        self.graph.is_tangled || self.graph.reach(callees, |_| true).contains(&to)
    }

    /// The names that verifying these functions can lead to.
    pub fn names_reached<'a>(
        &self,
        functions: impl Iterator<Item = &'a str>,
    ) -> FxHashSet<Arc<str>> {
        let graph = &self.graph;
        let roots = functions
            .filter_map(|name| graph.nodes.get_index_of(name))
            .chain(graph.roots.iter().copied());
        let reached = graph.reach(roots.collect(), |_| true).into_iter();
        reached.filter_map(|index| Some(graph.nodes.get_index(index)?.0.clone())).collect()
    }
}
