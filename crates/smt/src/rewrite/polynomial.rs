//! Multiplies terms out, to decide identities such as `(x + 1) * (x - 1) == x * x - 1` that no SAT
//! solver can.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Sum;
use crate::concrete::odd_inverse;
use crate::{BinaryOp, Node, Term, Terms, Width};

const MAX_MONOMIALS: usize = 64;
const MAX_DEGREE: usize = 16;
const MAX_MULTIPLES: usize = 100;
const MONOMIAL_WORK: u64 = 20;

/// Factors in ascending order.
type Monomial = SmallVec<[Term; 4]>;
type Polynomial = BTreeMap<Monomial, u128>;

/// The terms that have been multiplied out.
#[derive(Default)]
pub(crate) struct Polynomials(FxHashMap<Term, Rc<Polynomial>>);

fn add_monomial(sum: &mut Polynomial, monomial: Monomial, coefficient: u128, width: Width) {
    let total = sum.remove(&monomial).unwrap_or(0).wrapping_add(coefficient) & width.mask();
    if total != 0 {
        sum.insert(monomial, total);
    }
}

/// `None` if the result is too large to keep.
fn combine(op: BinaryOp, a: &Polynomial, b: &Polynomial, width: Width) -> Option<Polynomial> {
    if op == BinaryOp::Mul && a.len() * b.len() > 4 * MAX_MONOMIALS {
        return None;
    }
    let mut result = if op == BinaryOp::Mul { Polynomial::new() } else { a.clone() };
    for (right, &coefficient) in b {
        match op {
            BinaryOp::Add => add_monomial(&mut result, right.clone(), coefficient, width),
            BinaryOp::Sub => {
                add_monomial(&mut result, right.clone(), coefficient.wrapping_neg(), width)
            }
            _ => {
                for (left, &factor) in a {
                    let mut product: Monomial = left.iter().chain(right).copied().collect();
                    product.sort_unstable();
                    add_monomial(&mut result, product, factor.wrapping_mul(coefficient), width);
                }
            }
        }
    }
    (result.len() <= MAX_MONOMIALS && result.keys().all(|monomial| monomial.len() <= MAX_DEGREE))
        .then_some(result)
}

/// Cancels leading monomials with the rows that lead with them, as far as their coefficients
/// divide.
fn reduce(
    mut rest: Polynomial,
    rows: &BTreeMap<Monomial, Polynomial>,
    width: Width,
    work: &mut u64,
) -> Polynomial {
    while let Some((lead, &coefficient)) = rest.last_key_value()
        && let Some(row) = rows.get(lead)
        && let zeros = row[lead].trailing_zeros()
        && zeros <= coefficient.trailing_zeros()
    {
        // Of the factors that cancel it, the small one is likeliest to cancel the rest too.
        let [own, other] =
            [coefficient, row[lead]].map(|bits| (width.signed(bits) >> zeros) as u128);
        let times = own.wrapping_mul(odd_inverse(other)).wrapping_neg();
        *work += MONOMIAL_WORK * row.len() as u64;
        for (monomial, coefficient) in row {
            add_monomial(&mut rest, monomial.clone(), coefficient.wrapping_mul(times), width);
        }
    }
    rest
}

impl Terms {
    /// Whether the goal is a sum of the `zeros`, each times a constant and at most one of the
    /// goal's factors.
    pub(crate) fn is_combination(&mut self, goal: Term, zeros: &[Term], work: &mut u64) -> bool {
        let (width, goal) = (self.width(goal), self.expand(goal));
        let zeros: Vec<Term> =
            zeros.iter().copied().filter(|zero| self.width(*zero) == width).collect();
        let zeros: Vec<_> = zeros.into_iter().map(|zero| self.expand(zero)).collect();
        let factors: BTreeSet<Monomial> = goal
            .keys()
            .flatten()
            .map(|factor| smallvec::smallvec![*factor])
            .chain([Monomial::new()])
            .collect();
        let multiples = factors.into_iter().flat_map(|factor| {
            let factor = Polynomial::from([(factor, 1)]);
            zeros.iter().filter_map(move |zero| combine(BinaryOp::Mul, zero, &factor, width))
        });
        let mut rows = BTreeMap::new();
        for mut multiple in multiples.take(MAX_MULTIPLES) {
            // A row that is left with a known lead has fewer trailing zeros there, and displaces
            // the old one.
            loop {
                let row = reduce(multiple, &rows, width, work);
                let Some(lead) = row.keys().next_back().cloned() else { break };
                let Some(displaced) = rows.insert(lead, row) else { break };
                multiple = displaced;
            }
        }
        reduce(Polynomial::clone(&goal), &rows, width, work).is_empty()
    }

    /// `a - b`, if multiplying out leaves it linear.
    pub(super) fn linear_difference(&mut self, a: Term, b: Term) -> Option<Sum> {
        let mut sum = Sum::zero(self.width(a));
        for (monomial, coefficient) in
            combine(BinaryOp::Sub, &self.expand(a), &self.expand(b), sum.width)?
        {
            match monomial[..] {
                [] => sum.constant = coefficient,
                [part] if !self.glance(part).has_product => sum.parts.push((part, coefficient)),
                _ => return None,
            }
        }
        Some(sum)
    }

    fn expand(&mut self, term: Term) -> Rc<Polynomial> {
        let width = self.width(term);
        let mut pending = vec![term];
        while let Some(&next) = pending.last() {
            let known = &self.polynomials.0;
            if known.contains_key(&next) {
                pending.pop();
                continue;
            }
            let expanded = match *self.node(next) {
                Node::Constant(0) => Some(Polynomial::new()),
                Node::Constant(value) => Some(Polynomial::from([(Monomial::new(), value)])),
                Node::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), a, b) => {
                    let (Some(a), Some(b)) = (known.get(&a), known.get(&b)) else {
                        pending.extend([a, b]);
                        continue;
                    };
                    combine(op, a, b, width)
                }
                _ => None,
            };
            let expanded =
                expanded.unwrap_or_else(|| Polynomial::from([(smallvec::smallvec![next], 1)]));
            self.polynomials.0.insert(next, Rc::new(expanded));
        }
        self.polynomials.0[&term].clone()
    }
}
