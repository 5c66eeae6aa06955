//! Builds the graph of mentions, and finds in it the variables that each contract covers.

use crate::{
    ids::{Definition, Linked},
    link::{Contract, Graph, Linker},
};
use rustc_hash::FxHashSet;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_128;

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
}
