//! The contracts of a program, by the function that each belongs to.

use super::Graph;
use crate::ids::{ContractId, Definition, Linked};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::{hash::Hash, sync::Arc};
use xxhash_rust::xxh3::Xxh3;

#[derive(Clone)]
pub struct Contract {
    pub id: ContractId,
    pub name: Arc<str>,
    /// The function that the annotation became. In a `.x` file a contract can do without.
    pub sketch: Option<Definition>,
    /// What gives its parameters and its result.
    pub declaration: Definition,
    /// `None` if it is trusted.
    pub body: Option<Definition>,
    pub constant_pointees: Vec<bool>,
    pub is_axiom: bool,
    /// Whether the body can end without a `return`, so that a caller may not use its result.
    pub may_lack_result: bool,
    /// Whether a choice in its result is the same for the same arguments.
    pub is_repeatable: bool,
    /// The variables with static storage that the function can get at, through any number of calls.
    pub variables: Vec<Definition>,
}

/// What becomes of a loop with an invariant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Loops {
    /// The invariant stands for all of its rounds.
    #[default]
    Cut,
    /// It runs as written, and the invariant is only checked.
    Run,
}

#[derive(Default)]
pub struct Contracts {
    pub table: IndexMap<Linked, Contract, FxBuildHasher>,
    pub graph: Graph,
    /// Whether the contracts of other functions go unverified.
    pub are_assumed: bool,
}

impl Contracts {
    pub fn of(&self, function: &Linked) -> Option<&Contract> {
        self.table.get(function)
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub fn get(&self, id: ContractId) -> &Contract {
        &self.table[id.0]
    }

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

impl Contract {
    /// No verified caller runs what comes before and after it.
    pub fn is_main(&self) -> bool {
        &*self.name == "main"
    }
}
