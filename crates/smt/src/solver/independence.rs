//! Only the facts that are connected to a question, through the symbols they share, can change its
//! answer. The path's model goes on satisfying the others.

use rustc_hash::FxHashSet;

use crate::constraints::{Fact, Link, Path, links};
use crate::sat::estimated_size;
use crate::{BinaryOp, Model, Node, Term, Terms};

/// The facts connected to the roots, nearest first, and no more than about `limit`.
pub(super) fn connected(terms: &mut Terms, path: &Path, roots: &[Term], limit: usize) -> Vec<Fact> {
    let mut facts: Vec<Fact> = Vec::new();
    let (mut seen_links, mut seen_facts) = (FxHashSet::default(), FxHashSet::default());
    let mut queue = roots.to_vec();
    let mut next = 0;
    while let Some(&term) = queue.get(next) {
        next += 1;
        let own = path.fact(terms, term);
        facts.extend(own.filter(|fact| seen_facts.insert(fact.term)).cloned());
        for link in links(terms, term).filter(|&link| seen_links.insert(link)) {
            let domain = if let Link::Symbol(symbol) = link { path.domain(symbol) } else { None };
            for fact in domain
                .into_iter()
                .chain(path.uses(link))
                .filter(|fact| seen_facts.insert(fact.term))
            {
                if facts.len() >= limit {
                    return facts;
                }
                facts.push(fact.clone());
                queue.push(fact.term);
            }
        }
    }
    facts
}

/// Facts that can be decided apart from the rest of their path.
pub(super) struct Slice {
    pub facts: Vec<Fact>,
    /// The scalar symbols, or `None` if there are other unknowns too.
    pub symbols: Option<Vec<Term>>,
    /// How many terms they are made of.
    pub size: u64,
    /// About how large their circuit would be.
    pub gates: u64,
    /// Whether there is float arithmetic, or a product or quotient of unknowns.
    pub is_nonlinear: bool,
}

impl Slice {
    pub fn new(terms: &Terms, facts: Vec<Fact>) -> Slice {
        let (mut symbols, mut size, mut gates) = (Some(Vec::new()), 0, 0);
        let mut is_nonlinear = false;
        terms.visit(facts.iter().map(|fact| fact.term), |term| {
            match (terms.node(term), &mut symbols) {
                (Node::Symbol(_), Some(symbols)) => symbols.push(term),
                (Node::ArraySymbol(_) | Node::Opaque(_), _) => symbols = None,
                (Node::FloatBinary(..) | Node::FloatUnary(..), _) => is_nonlinear = true,
                (Node::Binary(BinaryOp::Mul | BinaryOp::UDiv | BinaryOp::SDiv, _, b), _) => {
                    is_nonlinear |= terms.as_constant(*b).is_none()
                }
                _ => {}
            }
            size += 1;
            gates += estimated_size(terms, term);
            true
        });
        Slice { facts, symbols, size, gates, is_nonlinear }
    }

    /// Its facts, and those of the others that it lacks.
    pub fn facts_with<'f>(&self, others: impl IntoIterator<Item = &'f Fact>) -> Vec<Fact> {
        let mut seen: FxHashSet<Term> = self.facts.iter().map(|fact| fact.term).collect();
        let added = others.into_iter().filter(|fact| seen.insert(fact.term));
        self.facts.iter().cloned().chain(added.cloned()).collect()
    }

    pub fn holds(&self, terms: &Terms, model: &Model) -> bool {
        self.facts.iter().all(|fact| fact.holds(terms, model))
    }
}
