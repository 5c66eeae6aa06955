//! Chains of comparisons, as sorting and indexing make them. SAT has to find transitivity anew for
//! every bit.
//!
//! Where the stated ranges show that nothing wraps, `a + 1 < b` is an edge `a - b <= -2` between
//! integers. The edges have a solution exactly if no cycle of them is negative, which Bellman and
//! Ford's relaxation finds out. It starts from the path's model, which most edges already satisfy.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Outcome;
use super::independence::Slice;
use crate::constraints::{Fact, Path};
use crate::evaluate::Source;
use crate::values::Values;
use crate::{BinaryOp, CompareOp, Node, Term, Terms, Width};

/// The vertex that stands for the number 0.
const ZERO: usize = 0;
const MAX_RELAXATIONS: u64 = 200_000;
/// How many times a disequality may be split into its two cases.
const MAX_SPLITS: u32 = 48;

/// A vertex plus a constant.
#[derive(Clone, Copy)]
struct Offset(usize, i128);

impl Offset {
    fn plus(self, constant: i128) -> Offset {
        Offset(self.0, self.1 + constant)
    }
}

struct Graph<'a> {
    terms: &'a Terms,
    path: &'a Path,
    /// A term, read as signed or not.
    vertices: FxHashMap<(Term, bool), usize>,
    /// For each vertex, its value in the model.
    start: Vec<i128>,
    /// `(u, c)` in `edges[v]` says `u <= v + c`.
    edges: Vec<Vec<(usize, i128)>>,
    distinct: Vec<(Offset, Offset)>,
    /// The facts that bounds were read from, which may lie outside the slice.
    stated: Vec<&'a Fact>,
    relaxations: u64,
    splits: u32,
}

/// The graph was too hard.
struct Undecided;

pub(super) fn decide(terms: &Terms, slice: &Slice, path: &Path, work: &mut u64) -> Option<Outcome> {
    let mut graph = Graph {
        terms,
        path,
        vertices: FxHashMap::default(),
        start: vec![0],
        edges: vec![Vec::new()],
        distinct: Vec::new(),
        stated: Vec::new(),
        relaxations: 0,
        splits: 0,
    };
    if slice.facts.iter().filter_map(|fact| graph.add(fact)).count() == 0 {
        return None;
    }
    let solution = graph.solve(graph.start.clone());
    *work += graph.relaxations + 20 * slice.facts.len() as u64;
    let Some(solution) = solution.ok()? else {
        return Some(Outcome::Unsat(slice.facts_with(graph.stated)));
    };
    let mut candidate = path.model.clone();
    for (&(term, _), &vertex) in &graph.vertices {
        if let Some(Source::Model(unknown)) =
            terms.source(term, |operand| terms.evaluate(operand, &path.model))
        {
            candidate.set(
                unknown,
                (solution[vertex] - solution[ZERO]) as u128 & terms.width(term).mask(),
            );
        }
    }
    slice.holds(terms, &candidate).then_some(Outcome::Sat(candidate))
}

impl Graph<'_> {
    /// Adds the fact, if it is about a comparison.
    fn add(&mut self, fact: &Fact) -> Option<()> {
        let Node::Compare(op, a, b) = *self.terms.node(fact.term) else { return None };
        let (a, b) = (self.offset(a, op != CompareOp::ULt)?, self.offset(b, op != CompareOp::ULt)?);
        match (op, fact.values.contains(1)) {
            (CompareOp::Eq, true) => {
                [(a, b), (b, a)].into_iter().for_each(|(a, b)| self.at_most(a, b))
            }
            (CompareOp::Eq, false) => self.distinct.push((a, b)),
            (_, true) => self.at_most(a.plus(1), b),
            (_, false) => self.at_most(b, a),
        }
        Some(())
    }

    fn at_most(&mut self, a: Offset, b: Offset) {
        self.edges[b.0].push((a.0, b.1 - a.1));
    }

    fn bounds(&mut self, term: Term, signed: bool) -> Option<(i128, i128)> {
        let width = Some(self.terms.width(term)).filter(|&width| width <= Width::W64)?;
        let fact = self.path.fact(self.terms, term);
        self.stated.extend(fact);
        let values = match (fact, self.terms.as_constant(term)) {
            (Some(fact), _) => &*fact.values,
            (_, Some(value)) => &Values::single(value),
            _ => &Values::full(width),
        };
        Some(if signed {
            values.signed_bounds(width)
        } else {
            (values.bounds().0 as i128, values.bounds().1 as i128)
        })
    }

    /// The term's value as an integer.
    fn offset(&mut self, term: Term, signed: bool) -> Option<Offset> {
        let (width, (low, high)) = (self.terms.width(term), self.bounds(term, signed)?);
        let (turn, half) = (1i128 << width.bits(), width.sign_bit() as i128);
        match *self.terms.node(term) {
            _ if low == high => return Some(Offset(ZERO, low)),
            Node::ZeroExtend(inner) => return self.offset(inner, false),
            Node::SignExtend(inner) if signed => return self.offset(inner, true),
            _ if !signed && high < half => return self.offset(term, true),
            _ if !signed && low >= half => return Some(self.offset(term, true)?.plus(turn)),
            Node::Binary(BinaryOp::Add, inner, constant)
                if let Some(constant) = self.terms.as_constant(constant) =>
            {
                let (low, high) = self.bounds(inner, signed)?;
                let turns = |value: i128| {
                    (value + constant as i128 + if signed { half } else { 0 }).div_euclid(turn)
                };
                if turns(low) == turns(high) {
                    return Some(
                        self.offset(inner, signed)?.plus(constant as i128 - turns(low) * turn),
                    );
                }
            }
            _ => {}
        }
        let next = self.start.len();
        let vertex = *self.vertices.entry((term, signed)).or_insert(next);
        if vertex == next {
            let value = self.terms.evaluate(term, &self.path.model);
            self.start.push(if signed { width.signed(value) } else { value as i128 });
            self.edges.push(vec![(ZERO, -low)]);
            self.edges[ZERO].push((vertex, high));
        }
        Some(Offset(vertex, 0))
    }

    fn solve(&mut self, mut values: Vec<i128>) -> Result<Option<Vec<i128>>, Undecided> {
        if !self.relax(&mut values)? {
            return Ok(None);
        }
        let value = |offset: &Offset| values[offset.0] + offset.1;
        let Some(&(a, b)) = self.distinct.iter().find(|(a, b)| value(a) == value(b)) else {
            return Ok(Some(values));
        };
        self.splits += 1;
        if self.splits > MAX_SPLITS {
            return Err(Undecided);
        }
        for (less, greater) in [(a, b), (b, a)] {
            self.at_most(less.plus(1), greater);
            let solution = self.solve(values.clone())?;
            self.edges[greater.0].pop();
            if solution.is_some() {
                return Ok(solution);
            }
        }
        Ok(None)
    }

    /// Lowers values until every edge holds. False if a cycle would lower them for ever.
    fn relax(&mut self, values: &mut [i128]) -> Result<bool, Undecided> {
        let count = values.len();
        let mut queue: VecDeque<usize> = (0..count).collect();
        let (mut queued, mut chain) = (vec![true; count], vec![0; count]);
        while let Some(from) = queue.pop_front() {
            queued[from] = false;
            self.relaxations += self.edges[from].len() as u64;
            if self.relaxations > MAX_RELAXATIONS {
                return Err(Undecided);
            }
            for &(to, weight) in &self.edges[from] {
                if values[from] + weight < values[to] {
                    (values[to], chain[to]) = (values[from] + weight, chain[from] + 1);
                    if chain[to] >= count {
                        return Ok(false);
                    }
                    if !std::mem::replace(&mut queued[to], true) {
                        queue.push_back(to);
                    }
                }
            }
        }
        Ok(true)
    }
}
