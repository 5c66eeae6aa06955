//! Reads a model off a SAT solution, and finds where the solution used a freedom that the terms do
//! not have.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::blast::{Abandoned, Instance, lower};
use super::gates::Bit;
use super::{ieee, words};
use crate::evaluate::Source;
use crate::model::Unknown;
use crate::{FloatBinaryOp, Model, Node, Term, Terms, Width};

pub(super) enum Lemma {
    /// Two applications of one function agree if their operands do.
    Congruence(Term, Term),
    /// An operator gets its circuit.
    Definition(Term),
    /// An operator that has no circuit gives this result on these operands.
    Point(Term, [u128; 2], u128),
}

/// What must have one value.
#[derive(PartialEq, Eq, Hash)]
enum Application {
    Unknown(Unknown),
    Operator(Node, Width, SmallVec<[(Width, u128); 2]>),
}

impl Instance {
    /// Writes the solution's values for the cone into `model`, and returns lemmas that the solution
    /// breaks.
    pub fn read(&self, terms: &Terms, cone: &[Term], model: &mut Model) -> Vec<Lemma> {
        let value = |term: Term| self.gates.word_value(&self.circuits[&term].bits);
        let (mut congruences, mut wrong) = (Vec::new(), Vec::new());
        let mut applications = FxHashMap::default();
        for &term in cone.iter().filter(|term| self.circuits[term].is_free) {
            let (node, width, result) = (*terms.node(term), terms.width(term), value(term));
            let application = match terms.source(term, value) {
                Some(Source::Model(unknown)) => Application::Unknown(unknown),
                _ => {
                    let right =
                        terms.apply(node, width, value).expect("other free terms are operators");
                    match node {
                        _ if right == result => {}
                        Node::FloatBinary(FloatBinaryOp::Rem, _, a, b)
                            if self.circuits[&term].lowered.is_some() =>
                        {
                            wrong.push(Lemma::Point(term, [value(a), value(b)], right));
                        }
                        _ => wrong.push(Lemma::Definition(term)),
                    }
                    let operands = terms
                        .operands(term)
                        .into_iter()
                        .map(|a| (terms.width(a), value(a)))
                        .collect();
                    Application::Operator(node.map(|_| Term::FALSE), width, operands)
                }
            };
            match applications.entry(application) {
                Entry::Vacant(first) => {
                    if let Application::Unknown(unknown) = first.key() {
                        model.set(unknown.clone(), result);
                    }
                    first.insert((term, result));
                }
                Entry::Occupied(first) if first.get().1 != result => {
                    congruences.push(Lemma::Congruence(first.get().0, term));
                }
                Entry::Occupied(_) => {}
            }
        }
        // Congruence is cheap, and may be all that a proof needs.
        if congruences.is_empty() { wrong } else { congruences }
    }

    pub fn learn(&mut self, terms: &mut Terms, lemma: Lemma) -> Result<(), Abandoned> {
        match lemma {
            Lemma::Congruence(a, b) => {
                let [x, y] = [a, b].map(|term| self.operand_bits(terms, term));
                let same_operands = self.gates.equal(&x, &y);
                self.tie(same_operands, &self.bits(a), &self.bits(b));
            }
            Lemma::Point(term, operands, result) => {
                let width = terms.width(term);
                let point = operands.map(|value| words::constant(width, value)).concat();
                let at_point = self.gates.equal(&self.operand_bits(terms, term), &point);
                self.tie(at_point, &self.bits(term), &words::constant(width, result));
            }
            Lemma::Definition(term) => self.define(terms, term)?,
        }
        Ok(())
    }

    fn define(&mut self, terms: &mut Terms, term: Term) -> Result<(), Abandoned> {
        let truth = ieee::remainder_bounds(terms, term);
        let lowered = truth.or_else(|| lower(terms, term));
        let before = self.gates.size();
        let bits = match lowered {
            Some(lowered) => self.blast(terms, lowered)?,
            None => self.operator(terms, term).into(),
        };
        match truth {
            Some(_) => self.gates.clause(&bits),
            None => self.tie(Bit::ONE, &self.bits(term), &bits),
        }
        let circuit = self.circuits.get_mut(&term).expect("only blasted terms are defined");
        (circuit.lowered, circuit.is_free) = (lowered, truth.is_some());
        if lowered.is_none() {
            circuit.size += self.gates.size() - before;
        }
        Ok(())
    }

    fn operand_bits(&self, terms: &Terms, term: Term) -> Vec<Bit> {
        let scalars = terms.operands(term).into_iter().filter(|&operand| !terms.is_array(operand));
        scalars.flat_map(|operand| self.circuits[&operand].bits.iter().copied()).collect()
    }

    fn tie(&mut self, condition: Bit, a: &[Bit], b: &[Bit]) {
        for (&a, &b) in a.iter().zip(b) {
            self.gates.clause(&[!condition, !a, b]);
            self.gates.clause(&[!condition, a, !b]);
        }
    }
}
