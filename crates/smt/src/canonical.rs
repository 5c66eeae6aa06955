//! Writes terms and constraints as words, with symbols numbered in the order in which they first
//! occur.
//!
//! The words can be read back in only one way, so equal output means equal terms up to that
//! renaming. The converse is only an aim: where order is free, it follows structure and the numbers
//! already given.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::constraints::Fact;
use crate::{Constraints, Node, Symbol, Term, Terms};

const BACK_REFERENCE: u64 = 0;

#[derive(Default)]
pub struct Canonical {
    symbols: Vec<Symbol>,
    numbers: FxHashMap<Symbol, u32>,
    written: FxHashMap<Term, u32>,
    pending: Vec<Term>,
}

impl Canonical {
    #[inline]
    pub fn reset(&mut self) {
        if !self.written.is_empty() {
            self.symbols.clear();
            self.numbers.clear();
            self.written.clear();
        }
    }

    /// The symbols seen since the last reset, in order.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The symbol's new name; those not yet seen sort last.
    fn number(&self, symbol: Symbol) -> u32 {
        self.numbers.get(&symbol).copied().unwrap_or(u32::MAX)
    }

    pub fn term(&mut self, terms: &Terms, term: Term, out: &mut Vec<u64>) {
        self.pending.push(term);
        while let Some(term) = self.pending.pop() {
            let position = self.written.len() as u32;
            match self.written.entry(term) {
                Entry::Occupied(earlier) => {
                    out.push(BACK_REFERENCE | u64::from(*earlier.get()) << 32);
                    continue;
                }
                Entry::Vacant(first) => first.insert(position),
            };
            self.operator(terms, term, out);
            let mut operands = terms.operands(term);
            if terms.node(term).is_commutative() {
                operands.sort_by_key(|&operand| {
                    let glance = terms.glance(operand);
                    (glance.shape, self.number(glance.newest))
                });
            }
            self.pending.extend(operands.into_iter().rev());
        }
    }

    /// Everything about the term but its operands, whose count follows from it.
    fn operator(&mut self, terms: &Terms, term: Term, out: &mut Vec<u64>) {
        let (node, width) = (*terms.node(term), terms.width(term));
        let (tag, variant, detail) = match node {
            Node::Constant(_) => (1, 0, 0),
            Node::Symbol(symbol) => (2, 0, self.name(symbol)),
            Node::ArraySymbol(symbol) => (3, 0, self.name(symbol)),
            Node::Binary(op, ..) => (4, op as u8, 0),
            Node::Compare(op, ..) => (5, op as u8, 0),
            Node::Overflows(op, ..) => (6, op as u8, 0),
            Node::Not(_) => (7, 0, 0),
            Node::Ite(..) => (8, 0, 0),
            Node::Extract(_, low) => (9, 0, low),
            Node::Concat(..) => (10, 0, 0),
            Node::ZeroExtend(_) => (11, 0, 0),
            Node::SignExtend(_) => (12, 0, 0),
            // Formats follow from the widths.
            Node::FloatBinary(op, ..) => (13, op as u8, 0),
            Node::FloatUnary(op, ..) => (14, op as u8, 0),
            Node::FloatCompare(op, ..) => (15, op as u8, 0),
            Node::IntToFloat { signed, .. } => (16, signed.into(), 0),
            Node::FloatToInt { signed, .. } => (17, signed.into(), 0),
            Node::FloatToFloat { .. } => (18, 0, 0),
            Node::ConstantArray(_) => (19, 0, 0),
            Node::Store(..) => (20, 0, 0),
            Node::Select(..) => (21, 0, 0),
            Node::Opaque(call) => (22, 0, terms.call(call).1.len() as u32),
        };
        out.push(
            tag | u64::from(variant) << 8 | u64::from(width.bits()) << 16 | u64::from(detail) << 32,
        );
        match node {
            Node::Constant(value) => write_value(terms, term, value, out),
            Node::Opaque(call) => {
                let name = terms.call(call).0;
                out.push(name.len() as u64);
                out.extend(name.bytes().map(u64::from));
            }
            _ => {}
        }
    }

    fn name(&mut self, symbol: Symbol) -> u32 {
        *self.numbers.entry(symbol).or_insert_with(|| {
            self.symbols.push(symbol);
            self.symbols.len() as u32 - 1
        })
    }

    /// Writes all active constraints.
    pub fn constraints(
        &mut self,
        terms: &mut Terms,
        constraints: &Constraints,
        out: &mut Vec<u64>,
    ) {
        if !constraints.is_empty() {
            let path = constraints.path();
            let mut relations: Vec<&Fact> = path.relations().collect();
            relations.sort_by_cached_key(|fact| {
                (self.relation_key(terms, fact.term), &fact.values, fact.term)
            });
            relations.into_iter().for_each(|fact| self.fact(terms, fact, out));

            let mut domains: SmallVec<[_; 8]> = path.domains().collect();
            domains.sort_unstable_by_key(|(symbol, fact)| {
                (self.number(*symbol), &fact.values, *symbol)
            });
            domains.into_iter().for_each(|(_, fact)| self.fact(terms, fact, out));
        }
        // No fact has an empty set.
        out.push(0);
    }

    /// A relation's structure and, operand by operand, the names of its symbols.
    fn relation_key(&self, terms: &mut Terms, term: Term) -> impl Ord + use<> {
        let (node, shape, operands) =
            (*terms.node(term), terms.glance(term).shape, terms.operands(term));
        let names = |operand| {
            let mut names: SmallVec<[u32; 4]> =
                terms.symbols(operand).iter().map(|&s| self.number(s)).collect();
            names.sort_unstable();
            names
        };
        let mut operands: SmallVec<[_; 2]> = operands.into_iter().map(names).collect();
        if node.is_commutative() {
            operands.sort_unstable();
        }
        (shape, operands)
    }

    fn fact(&mut self, terms: &Terms, fact: &Fact, out: &mut Vec<u64>) {
        let values = &fact.values;
        out.push(values.intervals().len() as u64);
        self.term(terms, fact.term, out);
        values
            .intervals()
            .flat_map(<[u128; 2]>::from)
            .for_each(|end| write_value(terms, fact.term, end, out));
    }
}

/// A value of the term's width.
fn write_value(terms: &Terms, term: Term, value: u128, out: &mut Vec<u64>) {
    out.push(value as u64);
    if terms.width(term).bits() > 64 {
        out.push((value >> 64) as u64);
    }
}
