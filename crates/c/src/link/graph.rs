//! Which names each function and variable mentions. That bounds what a function can get at, and
//! what its result rests on.
//!
//! All definitions of one name share a node, whatever their files and scopes. That can only add
//! edges.

use crate::ids::Definition;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

#[derive(Default)]
pub struct Graph {
    pub nodes: IndexMap<Arc<str>, Node, FxBuildHasher>,
    /// Constructors and destructors, which run unmentioned. All nodes, if names do not tell what is
    /// called.
    pub roots: Vec<usize>,
    pub is_tangled: bool,
}

#[derive(Default)]
pub struct Node {
    /// A digest of each definition.
    pub bodies: Vec<u128>,
    /// The same for what a caller knows of it, apart from the annotation.
    pub interfaces: Vec<u128>,
    pub mentions: Vec<usize>,
    pub sketches: Vec<usize>,
    pub variables: Vec<Definition>,
    /// Whether it has a definition that is not a function with a contract.
    pub is_entered: bool,
}

impl Graph {
    /// Follows contracts always, and bodies where `enters` says so.
    pub fn reach(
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
