//! Two states have one fingerprint exactly when the program cannot tell them apart.

use crate::input;
use allpaths_ir::{CompareOp, Reg, Value, Width};
use allpaths_machine::{Fingerprint, Fingerprinter};
use allpaths_toy::{NODE, Toy};
use fastrand::Rng;
use std::collections::BTreeMap;

/// The first register is live at the entry.
const READS_A_GRAPH: &str = "fn main(root: i32) { assert(root.0); }";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Slot {
    Number(u64),
    Node(usize),
    Symbol(usize),
}

/// Node 0 is the root. Each symbol has an upper bound.
#[derive(Clone, Debug)]
struct Graph {
    nodes: Vec<[Slot; 2]>,
    bounds: [u64; 2],
}

impl Graph {
    /// They are small, so that many are alike.
    fn random(random: &mut Rng) -> Graph {
        let count = random.usize(1..4);
        let mut slot = || match random.u8(..4) {
            0 => Slot::Number(random.u64(..2)),
            1 => Slot::Symbol(random.usize(..2)),
            _ => Slot::Node(random.usize(..count)),
        };
        let nodes = (0..count).map(|_| [slot(), slot()]).collect();
        Graph { nodes, bounds: [random.u64(8..10), random.u64(8..10)] }
    }

    /// What a program could find out, with nodes and symbols numbered as it meets them.
    fn as_seen(&self) -> String {
        let (mut nodes, mut symbols, mut seen) = (vec![0], Vec::new(), String::new());
        let number = |met: &mut Vec<usize>, new: usize| {
            met.iter().position(|old| *old == new).unwrap_or_else(|| {
                met.push(new);
                met.len() - 1
            })
        };
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            for slot in self.nodes[node] {
                seen += &match slot {
                    Slot::Number(value) => format!("{value} "),
                    Slot::Node(target) => format!("node{} ", number(&mut nodes, target)),
                    Slot::Symbol(symbol) => {
                        format!("symbol{}<{} ", number(&mut symbols, symbol), self.bounds[symbol])
                    }
                };
            }
            next += 1;
        }
        seen
    }

    /// Builds it in a random order.
    fn fingerprint(&self, toy: &Toy, random: &mut Rng) -> Fingerprint {
        let mut machine = toy.machine();
        let mut symbols = [(); 2].map(|()| input(&mut machine, Width::W32));
        random.shuffle(&mut symbols);
        for (symbol, bound) in symbols.into_iter().zip(self.bounds) {
            let is_below = machine.compare_with(CompareOp::ULt, symbol, bound).unwrap();
            machine.assume(is_below).unwrap();
        }
        let mut ids: Vec<_> =
            (0..self.nodes.len() + 2).map(|_| machine.allocate_instance(NODE).unwrap()).collect();
        random.shuffle(&mut ids);
        for (id, slots) in ids.iter().zip(&self.nodes) {
            for (index, slot) in (0..).zip(slots) {
                let value = match *slot {
                    Slot::Number(number) => Value::int(Width::W32, number),
                    Slot::Node(target) => machine.pointer_to(ids[target]),
                    Slot::Symbol(symbol) => symbols[symbol],
                };
                machine.set_slot(machine.pointer_to(*id), index, value).unwrap();
            }
        }
        let root = machine.pointer_to(ids[0]);
        machine.state.stack.set(Reg(0), root);
        Fingerprinter::default().of(&mut machine)
    }
}

#[test]
fn fingerprints_are_equal_exactly_for_graphs_that_look_alike() {
    let (toy, mut random) = (Toy::new(READS_A_GRAPH), Rng::with_seed(1));
    let (mut by_look, mut by_fingerprint) = (BTreeMap::new(), BTreeMap::new());
    const GRAPHS: usize = 3_000;
    for _ in 0..GRAPHS {
        let graph = Graph::random(&mut random);
        let (look, fingerprint) = (graph.as_seen(), graph.fingerprint(&toy, &mut random));
        assert_eq!(*by_look.entry(look.clone()).or_insert(fingerprint), fingerprint, "{graph:?}");
        assert_eq!(*by_fingerprint.entry(fingerprint).or_insert(look.clone()), look);
    }
    assert!((100..GRAPHS / 2).contains(&by_look.len()), "some are alike, and many are not");
}
