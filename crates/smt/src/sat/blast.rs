//! Turns terms into circuits, once each.
//!
//! Some terms get free wires at first: array reads, opaque calls, and the operators whose circuits
//! are large. `refine` ties them down when a solution makes use of that freedom.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::gates::{Bit, Gates};
use super::ieee;
use super::words::{self, Word};
use crate::{BinaryOp, CompareOp, FloatBinaryOp, FloatUnaryOp, Node, Term, Terms};

/// An instance does not grow past this many variables, which take about 600 MB.
const MAX_SIZE: u64 = 1_500_000;
/// Smaller circuits are not worth a round of refinement.
const ABSTRACTION_SIZE: u64 = 1_000;

pub(super) struct Circuit {
    pub bits: Rc<[Bit]>,
    /// A simpler term that was blasted for this one: its value or, for a float remainder, a truth
    /// about it.
    pub lowered: Option<Term>,
    /// Whether the bits are not yet tied to the operands.
    pub is_free: bool,
    /// The variables that it added.
    pub size: u64,
}

/// The circuit became too large, or the solver was interrupted.
pub(super) struct Abandoned;

pub(super) struct Instance {
    pub gates: Gates,
    pub circuits: FxHashMap<Term, Circuit>,
    interrupt: Arc<AtomicBool>,
    abstraction: bool,
}

/// About how many gates the term's own operator takes.
pub(crate) fn estimated_size(terms: &Terms, term: Term) -> u64 {
    let bits = u64::from(terms.width(term).bits());
    let significant = |operand| u64::from(terms.unsigned_bits(operand));
    match *terms.node(term) {
        Node::Binary(BinaryOp::Mul, a, b) => match terms.as_constant(b) {
            Some(factor) => 3 * bits * u64::from((factor ^ factor << 1).count_ones() / 2),
            None => 2 * significant(a) * significant(b),
        },
        Node::Overflows(op, a, b) if op.wrapping() == BinaryOp::Mul => {
            2 * significant(a) * significant(b)
        }
        Node::Binary(BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem, a, b) => {
            3 * significant(a) * significant(b)
        }
        Node::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, ..) => 6 * bits,
        Node::Binary(..) | Node::Ite(..) | Node::Store(..) | Node::Select(..) | Node::Symbol(_) => {
            2 * bits
        }
        Node::Compare(_, a, _) | Node::Overflows(_, a, _) | Node::FloatCompare(_, _, a, _) => {
            2 * significant(a)
        }
        Node::FloatBinary(FloatBinaryOp::Add | FloatBinaryOp::Sub, ..) => 40 * bits,
        Node::FloatBinary(..) | Node::FloatUnary(FloatUnaryOp::Sqrt, ..) => 3 * bits * bits,
        Node::FloatUnary(FloatUnaryOp::Neg | FloatUnaryOp::Abs, ..) => 0,
        Node::FloatUnary(..)
        | Node::IntToFloat { .. }
        | Node::FloatToInt { .. }
        | Node::FloatToFloat { .. } => 12 * bits,
        _ => 0,
    }
}

impl Instance {
    pub fn new(interrupt: Arc<AtomicBool>, abstraction: bool) -> Instance {
        Instance {
            gates: Gates::new(interrupt.clone()),
            circuits: FxHashMap::default(),
            interrupt,
            abstraction,
        }
    }

    pub fn bits(&self, term: Term) -> Rc<[Bit]> {
        self.circuits[&term].bits.clone()
    }

    pub fn blast(&mut self, terms: &mut Terms, root: Term) -> Result<Rc<[Bit]>, Abandoned> {
        let mut pending = vec![(root, None)];
        while let Some((term, lowered)) = pending.pop() {
            if self.circuits.contains_key(&term) {
                continue;
            }
            if self.gates.size() > MAX_SIZE || self.interrupt.load(Ordering::Relaxed) {
                return Err(Abandoned);
            }
            let is_free = self.starts_free(terms, term);
            let lowered = if is_free { None } else { lowered.or_else(|| lower(terms, term)) };
            let mut needed = lowered
                .map_or_else(|| terms.operands(term), |lowered| smallvec::smallvec![lowered]);
            needed.retain(|operand| {
                !terms.is_array(*operand) && !self.circuits.contains_key(operand)
            });
            if !needed.is_empty() {
                pending.push((term, lowered));
                pending.extend(needed.into_iter().map(|operand| (operand, None)));
                continue;
            }
            let before = self.gates.size();
            let bits = match lowered {
                _ if is_free => (0..terms.width(term).bits()).map(|_| self.gates.fresh()).collect(),
                Some(lowered) => self.bits(lowered),
                None => self.operator(terms, term).into(),
            };
            self.circuits
                .insert(term, Circuit { bits, lowered, is_free, size: self.gates.size() - before });
        }
        Ok(self.bits(root))
    }

    fn starts_free(&self, terms: &Terms, term: Term) -> bool {
        match *terms.node(term) {
            Node::Symbol(_) | Node::Opaque(_) | Node::FloatBinary(FloatBinaryOp::Rem, ..) => true,
            Node::Select(array, _) => terms.as_symbol(array).is_some(),
            Node::Binary(_, _, b) if terms.as_constant(b).is_some() => false,
            _ => self.abstraction && estimated_size(terms, term) >= ABSTRACTION_SIZE,
        }
    }

    /// The circuit of an operator on bit-vectors whose operands have theirs.
    pub fn operator(&mut self, terms: &Terms, term: Term) -> Word {
        let (gates, width) = (&mut self.gates, terms.width(term));
        let of = |operand: Term| &self.circuits[&operand].bits[..];
        let length = width.bits() as usize;
        match *terms.node(term) {
            Node::Constant(value) => words::constant(width, value),
            Node::Binary(op, a, b) => gates.binary(op, of(a), of(b)),
            Node::Compare(CompareOp::Eq, a, b) => vec![gates.equal(of(a), of(b))],
            Node::Compare(op, a, b) => vec![gates.less(of(a), of(b), op == CompareOp::SLt)],
            Node::Overflows(op, a, b) => vec![gates.overflows(op, of(a), of(b))],
            Node::Not(a) => words::inverted(of(a)),
            Node::Ite(condition, a, b) => gates.choose_word(of(condition)[0], of(a), of(b)),
            Node::Extract(a, low) => of(a)[low as usize..][..length].to_vec(),
            Node::Concat(high, low) => [of(low), of(high)].concat(),
            Node::ZeroExtend(a) => words::extended(of(a), length, false),
            Node::SignExtend(a) => words::extended(of(a), length, true),
            node => unreachable!("{node:?} is free or lowered"),
        }
    }

    /// The terms with circuits that the roots depend on.
    pub fn cone(&self, terms: &Terms, roots: impl Iterator<Item = Term>) -> Vec<Term> {
        let (mut cone, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<Term> = roots.collect();
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                let circuit = self.circuits.get(&term);
                let lowered = circuit.and_then(|circuit| circuit.lowered);
                cone.extend(circuit.map(|_| term));
                pending.extend(lowered);
                // A lowered read has its operands in what it was lowered to, as far as they matter.
                if lowered.is_none() || !matches!(terms.node(term), Node::Select(..)) {
                    terms.for_each_operand(*terms.node(term), |operand| pending.push(operand));
                }
            }
        }
        cone
    }
}

/// The same value in simpler operators, for float operators and for reads of arrays that were
/// written.
pub(super) fn lower(terms: &mut Terms, term: Term) -> Option<Term> {
    let Node::Select(array, index) = *terms.node(term) else { return ieee::lower(terms, term) };
    let (condition, then, otherwise) = match *terms.node(array) {
        Node::ConstantArray(element) => return Some(element),
        Node::Store(before, at, value) => {
            (terms.compare(CompareOp::Eq, at, index), value, terms.select(before, index))
        }
        Node::Ite(condition, a, b) => (condition, terms.select(a, index), terms.select(b, index)),
        _ => return None,
    };
    Some(terms.ite(condition, then, otherwise))
}
