//! Logic gates as clauses in CaDiCaL. A gate folds constants, and one that exists already is not
//! made again.

use std::ops::Not;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;

/// A wire: a variable or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Bit(i32);

impl Bit {
    pub const ONE: Bit = Bit(1);
    pub const ZERO: Bit = Bit(-1);

    pub fn constant(value: bool) -> Bit {
        if value { Bit::ONE } else { Bit::ZERO }
    }

    pub fn is_constant(self) -> bool {
        self.0.abs() == 1
    }

    fn flipped_if(self, flip: bool) -> Bit {
        if flip { !self } else { self }
    }

    fn variable(self) -> Bit {
        Bit(self.0.abs())
    }
}

impl Not for Bit {
    type Output = Bit;

    fn not(self) -> Bit {
        Bit(-self.0)
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Gate {
    And(Bit, Bit),
    Xor(Bit, Bit),
    Choose(Bit, Bit, Bit),
    Majority(Bit, Bit, Bit),
}

/// Stops the search when asked, and counts its conflicts, which CaDiCaL's interface does not tell.
struct Monitor {
    interrupt: Arc<AtomicBool>,
    conflicts: u64,
}

impl cadical::Callbacks for Monitor {
    fn terminate(&mut self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, _clause: &[i32]) {
        self.conflicts += 1;
    }
}

pub(super) struct Gates {
    solver: cadical::Solver<Monitor>,
    variables: i32,
    known: FxHashMap<Gate, Bit>,
    conjunctions: FxHashMap<Vec<Bit>, Bit>,
}

impl Gates {
    pub fn new(interrupt: Arc<AtomicBool>) -> Gates {
        let mut solver = cadical::Solver::new();
        solver.set_callbacks(Some(Monitor { interrupt, conflicts: 0 }));
        solver.add_clause([Bit::ONE.0]);
        Gates {
            solver,
            variables: 1,
            known: FxHashMap::default(),
            conjunctions: FxHashMap::default(),
        }
    }

    pub fn size(&self) -> u64 {
        self.variables as u64
    }

    /// CaDiCaL tries true first, so a negated variable leans to 0, and models to small values.
    pub fn fresh(&mut self) -> Bit {
        self.variables += 1;
        Bit(-self.variables)
    }

    pub fn clause(&mut self, bits: &[Bit]) {
        self.solver.add_clause(bits.iter().map(|bit| bit.0));
    }

    /// Whether the assumptions can hold, if that is found within the limit, and the conflicts it
    /// took.
    pub fn solve(&mut self, assumptions: &[Bit], conflicts: u64) -> (Option<bool>, u64) {
        let limit = conflicts.try_into().unwrap_or(i32::MAX);
        self.solver.set_limit("conflicts", limit).expect("CaDiCaL has a conflict limit");
        let answer = self.solver.solve_with(assumptions.iter().map(|bit| bit.0));
        (
            answer,
            self.solver.get_callbacks().map_or(0, |monitor| std::mem::take(&mut monitor.conflicts)),
        )
    }

    /// Only between a satisfiable answer and the next clause.
    pub fn value(&self, bit: Bit) -> bool {
        self.solver.value(bit.variable().0).unwrap_or(false) == (bit.0 > 0)
    }

    /// Whether the last refutation used this assumption.
    pub fn was_needed(&self, assumption: Bit) -> bool {
        self.solver.failed(assumption.0)
    }

    fn gate(&mut self, gate: Gate) -> Bit {
        if let Some(&out) = self.known.get(&gate) {
            return out;
        }
        let out = self.fresh();
        let clauses: &[&[Bit]] = match gate {
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor(a, b) => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Gate::Choose(c, a, b) => {
                &[&[!out, !c, a], &[!out, c, b], &[out, !c, !a], &[out, c, !b]]
            }
            Gate::Majority(a, b, c) => &[
                &[!out, a, b],
                &[!out, a, c],
                &[!out, b, c],
                &[out, !a, !b],
                &[out, !a, !c],
                &[out, !b, !c],
            ],
        };
        clauses.iter().for_each(|clause| self.clause(clause));
        self.known.insert(gate, out);
        out
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (Bit::ZERO, _) | (_, Bit::ZERO) => Bit::ZERO,
            (Bit::ONE, other) | (other, Bit::ONE) => other,
            _ if a == b => a,
            _ if a == !b => Bit::ZERO,
            _ => self.gate(Gate::And(a.min(b), a.max(b))),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let (x, y) = (a.variable().min(b.variable()), a.variable().max(b.variable()));
        let plain = match x {
            _ if x == y => Bit::ZERO,
            Bit::ONE => !y,
            _ => self.gate(Gate::Xor(x, y)),
        };
        plain.flipped_if((a.0 < 0) != (b.0 < 0))
    }

    pub fn choose(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        match (condition, then, otherwise) {
            _ if then == otherwise => then,
            _ if condition.0 < 0 => self.choose(!condition, otherwise, then),
            (Bit::ONE, ..) => then,
            (_, Bit::ONE, _) => self.or(condition, otherwise),
            (_, Bit::ZERO, _) => self.and(!condition, otherwise),
            (.., Bit::ONE) => self.or(!condition, then),
            (.., Bit::ZERO) => self.and(condition, then),
            _ if then == !otherwise => self.xor(condition, otherwise),
            _ => self.gate(Gate::Choose(condition, then, otherwise)),
        }
    }

    pub fn majority(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        let mut inputs = [a, b, c];
        inputs.sort_unstable_by_key(|bit| bit.variable());
        match inputs {
            [Bit::ONE, a, b] => self.or(a, b),
            [Bit::ZERO, a, b] => self.and(a, b),
            [a, b, other] | [other, a, b] if a.variable() == b.variable() => {
                if a == b {
                    a
                } else {
                    other
                }
            }
            // Negating all inputs negates the output.
            [a, b, c] if a.0 < 0 => !self.gate(Gate::Majority(!a, !b, !c)),
            [a, b, c] => self.gate(Gate::Majority(a, b, c)),
        }
    }

    pub fn all(&mut self, mut bits: Vec<Bit>) -> Bit {
        bits.retain(|&bit| bit != Bit::ONE);
        bits.sort_unstable();
        bits.dedup();
        match bits[..] {
            _ if bits.contains(&Bit::ZERO) => return Bit::ZERO,
            [] => return Bit::ONE,
            [only] => return only,
            [a, b] => return self.and(a, b),
            _ if let Some(&out) = self.conjunctions.get(&bits) => return out,
            _ => {}
        }
        let out = self.fresh();
        bits.iter().for_each(|&bit| self.clause(&[!out, bit]));
        self.solver.add_clause(bits.iter().map(|bit| -bit.0).chain([out.0]));
        self.conjunctions.insert(bits, out);
        out
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(bits.into_iter().map(Bit::not).collect())
    }
}
