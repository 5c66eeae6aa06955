//! The map in which a path keeps what it knows. A copy shares everything, and a write copies one
//! branch of a trie.
//!
//! Nearly all paths know a handful of things, so a small map is a single list, and an empty one
//! allocates nothing.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

const LEAF_SIZE: usize = 8;
const BRANCH_BITS: u32 = 4;

#[derive(Clone, Debug, Default)]
pub(crate) enum PathMap<K, V> {
    #[default]
    Empty,
    Leaf(Rc<[(K, V)]>),
    Branch(Rc<[PathMap<K, V>; 1 << BRANCH_BITS]>),
}

fn slot(hash: u64, shift: u32) -> usize {
    (hash >> shift) as usize % (1 << BRANCH_BITS)
}

impl<K: Clone + Eq + Hash, V: Clone> PathMap<K, V> {
    pub fn is_empty(&self) -> bool {
        matches!(self, PathMap::Empty)
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        let (mut map, mut shift) = (self, 0);
        loop {
            match map {
                PathMap::Empty => return None,
                PathMap::Leaf(entries) => {
                    return entries.iter().find(|entry| entry.0 == *key).map(|entry| &entry.1);
                }
                PathMap::Branch(children) => {
                    map = &children[slot(FxBuildHasher.hash_one(key), shift)]
                }
            }
            shift += BRANCH_BITS;
        }
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.insert_below(0, key, value);
    }

    fn insert_below(&mut self, shift: u32, key: K, value: V) {
        match self {
            PathMap::Empty => *self = PathMap::Leaf(Rc::new([(key, value)])),
            PathMap::Branch(children) => {
                let child = &mut Rc::make_mut(children)[slot(FxBuildHasher.hash_one(&key), shift)];
                child.insert_below(shift + BRANCH_BITS, key, value);
            }
            PathMap::Leaf(entries) => {
                if let Some(position) = entries.iter().position(|entry| entry.0 == key) {
                    Rc::make_mut(entries)[position].1 = value;
                } else if entries.len() < LEAF_SIZE || shift == u64::BITS {
                    *entries = entries.iter().cloned().chain([(key, value)]).collect();
                } else {
                    let mut branch = PathMap::Branch(Rc::default());
                    for (key, value) in entries.iter().cloned().chain([(key, value)]) {
                        branch.insert_below(shift, key, value);
                    }
                    *self = branch;
                }
            }
        }
    }

    /// The entries, in an order that means nothing but is the same in every run.
    pub fn iter(&self) -> impl Iterator<Item = &(K, V)> {
        let mut pending: SmallVec<[&Self; 2]> = smallvec::smallvec![self];
        let leaves = std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    PathMap::Empty => {}
                    PathMap::Leaf(entries) => return Some(entries.iter()),
                    PathMap::Branch(children) => pending.extend(children.iter()),
                }
            }
        });
        leaves.flatten()
    }
}
