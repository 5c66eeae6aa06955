//! Sets through division, right shifts and float operators.
//!
//! Cut each operand at zero, the infinities and its change of sign, and these operators are
//! monotone on every segment. So the extremes of a result are at the corners, and bisection finds
//! exactly which operands give a result. Both only call the concrete operator, and so get rounding
//! right for free.

use smallvec::SmallVec;

use super::{Interval, Values};
use crate::{BinaryOp, FloatBinaryOp, FloatCompareOp, Format, Node, Term, Terms, Width};

/// How bits are read when they are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Unsigned,
    Signed,
    /// IEEE's total order, from negative NaNs through -0 and +0 to positive NaNs.
    Float,
}

impl Order {
    pub fn of_integers(signed: bool) -> Order {
        if signed { Order::Signed } else { Order::Unsigned }
    }

    /// A number that sorts, as unsigned, as the value does in this order.
    pub fn key(self, width: Width, value: u128) -> u128 {
        match self {
            Order::Unsigned => value,
            Order::Float if value >= width.sign_bit() => value ^ width.mask(),
            _ => value ^ width.sign_bit(),
        }
    }

    pub fn value(self, width: Width, key: u128) -> u128 {
        match self {
            Order::Float if key < width.sign_bit() => key ^ width.mask(),
            Order::Float => key ^ width.sign_bit(),
            _ => self.key(width, key),
        }
    }

    pub fn keys(self, width: Width, values: &Values) -> Values {
        map_halves(width, values, |value| self.key(width, value))
    }

    pub fn values(self, width: Width, keys: &Values) -> Values {
        map_halves(width, keys, |key| self.value(width, key))
    }
}

/// The image under a function that shifts or reflects each half of the range.
fn map_halves(width: Width, values: &Values, map: impl Fn(u128) -> u128) -> Values {
    let sign = width.sign_bit();
    let halves = values
        .intervals()
        .flat_map(|(low, high)| [(low, high.min(sign - 1)), (low.max(sign), high)]);
    let ends = halves.filter(|(low, high)| low <= high).map(|(low, high)| (map(low), map(high)));
    ends.map(|(a, b)| (a.min(b), a.max(b))).collect()
}

type Segments = SmallVec<[Interval; 10]>;

/// An operator that is monotone in each operand, on each segment.
pub(crate) struct Monotone<'a> {
    terms: &'a Terms,
    node: Node,
    width: Width,
    order: Order,
    segments: Segments,
}

impl<'a> Monotone<'a> {
    pub fn new(terms: &'a Terms, term: Term) -> Option<Monotone<'a>> {
        let (node, width) = (*terms.node(term), terms.width(term));
        let (order, segments) = match node {
            Node::Binary(BinaryOp::UDiv | BinaryOp::LShr, ..) => {
                (Order::Unsigned, integer_segments(width))
            }
            Node::Binary(BinaryOp::SDiv | BinaryOp::AShr, ..) => {
                (Order::Signed, integer_segments(width))
            }
            Node::IntToFloat { operand, .. } => {
                (Order::Float, integer_segments(terms.width(operand)))
            }
            Node::FloatToInt { signed, from, .. } => {
                (Order::of_integers(signed), float_segments(from)?)
            }
            Node::FloatBinary(FloatBinaryOp::Rem, ..)
            | Node::FloatCompare(FloatCompareOp::Eq, ..) => return None,
            Node::FloatCompare(_, format, ..) => (Order::Unsigned, float_segments(format)?),
            Node::FloatBinary(_, from, ..)
            | Node::FloatUnary(_, from, _)
            | Node::FloatToFloat { from, .. } => (Order::Float, float_segments(from)?),
            _ => return None,
        };
        Some(Monotone { terms, node, width, order, segments })
    }

    fn key(&self, value: impl Fn(Term) -> u128) -> u128 {
        self.order
            .key(self.width, self.terms.apply(self.node, self.width, value).expect("an operator"))
    }

    /// A superset of the results, given the first and the last operand with their values. They may
    /// be one term.
    pub fn image(&self, (a, a_values): (Term, &Values), (b, b_values): (Term, &Values)) -> Values {
        let hulls = |values: &Values| -> Segments {
            self.segments.iter().filter_map(|&segment| values.hull_within(segment)).collect()
        };
        let b_hulls = if a == b { smallvec::smallvec![(0, 0)] } else { hulls(b_values) };
        let mut keys = Segments::new();
        for x in hulls(a_values) {
            for &y in &b_hulls {
                let (mut least, mut greatest) = (u128::MAX, 0);
                for &x in &[x.0, x.1][usize::from(x.0 == x.1)..] {
                    for &y in &[y.0, y.1][usize::from(y.0 == y.1)..] {
                        let key = self.key(|operand| if operand == a { x } else { y });
                        (least, greatest) = (least.min(key), greatest.max(key));
                    }
                }
                if keys.last() != Some(&(least, greatest)) {
                    keys.push((least, greatest));
                }
            }
        }
        self.order.values(self.width, &keys.into_iter().collect())
    }

    /// Exactly the values of `operand` that give a result in `target`.
    pub fn preimage(&self, operand: Term, other: impl Fn(Term) -> u128, target: &Values) -> Values {
        let key = |x| self.key(|term| if term == operand { x } else { other(term) });
        let target = self.order.keys(self.width, target);
        let mut found = Segments::new();
        for &(first, last) in &self.segments {
            // A falling segment rises in the complement of the keys.
            let ends = (key(first), key(last));
            let flip = if ends.0 <= ends.1 { 0 } else { u128::MAX };
            let (least, greatest) = (ends.0 ^ flip, ends.1 ^ flip);
            let first_above =
                |bound: u128| partition_point(first, last, |x| key(x) ^ flip <= bound);
            for (low, high) in target.intervals() {
                let (low, high) = if flip == 0 { (low, high) } else { (!high, !low) };
                if low <= greatest && least <= high {
                    let start = if low <= least { first } else { first_above(low - 1) };
                    found
                        .push((start, if greatest <= high { last } else { first_above(high) - 1 }));
                }
            }
        }
        found.into_iter().collect()
    }
}

/// The first value that fails the test, which `low` passes and `high` fails.
fn partition_point(mut low: u128, mut high: u128, passes: impl Fn(u128) -> bool) -> u128 {
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        *(if passes(middle) { &mut low } else { &mut high }) = middle;
    }
    high
}

/// The least value and -1 stand alone, since their quotient overflows.
fn integer_segments(width: Width) -> Segments {
    let (sign, ones) = (width.sign_bit(), width.mask());
    let segments = [(0, 0), (1, sign - 1), (sign, sign), (sign + 1, ones - 1), (ones, ones)];
    segments.into_iter().filter(|(low, high)| low <= high).collect()
}

/// `None` for the extended format, where invalid encodings lie between the numbers.
fn float_segments(format: Format) -> Option<Segments> {
    let (sign, infinity) = (format.width().sign_bit(), format.infinity());
    let quiet = infinity | format.quiet_bit();
    let positive = [
        (0, 0),
        (1, infinity - 1),
        (infinity, infinity),
        (infinity + 1, quiet - 1),
        (quiet, sign - 1),
    ];
    let negative = positive.map(|(low, high)| (sign | low, sign | high));
    (format != Format::Extended).then(|| positive.into_iter().chain(negative).collect())
}
