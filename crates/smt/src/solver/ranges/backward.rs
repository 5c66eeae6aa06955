//! The ranges of operands, from that of their result and each other's.

use smallvec::SmallVec;

use super::Ranges;
use super::forward::{exact, float_equals, limits, low_bits, simplified, span, sum};
use super::range::{Bits, Clash, Range};
use crate::values::monotone::Order;
use crate::values::{Values, preimage};
use crate::{BinaryOp, CompareOp, FloatCompareOp, Format, Node, OverflowOp, Term, Terms, Width};

/// A term with values that it must be among, and bits that it must have.
type Narrowing = (Term, Option<Values>, Bits);
type Narrowings = SmallVec<[Narrowing; 3]>;

fn to_values(term: Term, values: Option<Values>) -> Narrowing {
    (term, values, Bits::default())
}

impl Ranges {
    pub(super) fn backward(&mut self, terms: &Terms, term: Term) -> Result<(), Clash> {
        let mut narrowings = self.rules(terms, term);
        narrowings.extend(self.only_unknown_operand(terms, term));
        narrowings.into_iter().try_for_each(|(operand, values, bits)| {
            self.constrain(terms, operand, values.as_ref(), bits)
        })
    }

    fn only_unknown_operand(&self, terms: &Terms, term: Term) -> Option<Narrowing> {
        let mut unknown = terms
            .operands(term)
            .into_iter()
            .filter(|&a| self.range(a).values.as_single().is_none());
        let operand = unknown.next().filter(|&operand| unknown.all(|other| other == operand))?;
        let result = simplified(&self.range(term).values, terms.width(term));
        Some(to_values(
            operand,
            preimage(terms, term, operand, |other| self.range(other).values.bounds().0, &result),
        ))
    }

    fn rules(&self, terms: &Terms, term: Term) -> Narrowings {
        let (width, Range { values, bits }) = (terms.width(term), self.range(term));
        let of = |operand| self.range(operand);
        let both = |a, b, rule: &dyn Fn(Term, Term) -> Narrowing| {
            Narrowings::from_iter([rule(a, b), rule(b, a)])
        };
        let is_true = values.as_single() == Some(1);
        match *terms.node(term) {
            Node::Binary(BinaryOp::Add, a, b) => both(a, b, &|x, y| {
                (
                    x,
                    Some(sum(values, &of(y).values, width, true)),
                    low_bits(BinaryOp::Sub, *bits, of(y).bits),
                )
            }),
            Node::Binary(BinaryOp::Sub, a, b) => Narrowings::from_iter([
                (
                    a,
                    Some(sum(values, &of(b).values, width, false)),
                    low_bits(BinaryOp::Add, *bits, of(b).bits),
                ),
                (
                    b,
                    Some(sum(&of(a).values, values, width, true)),
                    low_bits(BinaryOp::Sub, of(a).bits, *bits),
                ),
            ]),
            Node::Binary(BinaryOp::Mul, a, b) => both(a, b, &|x, y| {
                to_values(x, factor(&of(x).values, &of(y).values, values, width))
            }),
            Node::Binary(BinaryOp::And, a, b) => both(a, b, &|x, y| {
                (x, None, Bits { zeros: bits.zeros & of(y).bits.ones, ones: bits.ones })
            }),
            Node::Binary(BinaryOp::Or, a, b) => both(a, b, &|x, y| {
                (x, None, Bits { zeros: bits.zeros, ones: bits.ones & of(y).bits.zeros })
            }),
            Node::Binary(BinaryOp::Xor, a, b) => {
                both(a, b, &|x, y| (x, None, bits.xor(of(y).bits)))
            }
            Node::Not(a) => Narrowings::from_iter([(a, None, bits.inverted())]),
            Node::ZeroExtend(a) | Node::SignExtend(a) => Narrowings::from_iter([(a, None, *bits)]),
            Node::Extract(a, low) => {
                Narrowings::from_iter([(a, None, bits.map(|bits| bits << low))])
            }
            Node::Concat(high, low) => Narrowings::from_iter([
                (high, None, bits.map(|bits| bits >> terms.width(low).bits())),
                (low, None, *bits),
            ]),
            Node::Ite(condition, then, otherwise) => {
                let is_possible = |holds, arm| {
                    of(condition).values.contains(holds) && !values.is_disjoint(&of(arm).values)
                };
                let (holds, arm) = match (is_possible(1, then), is_possible(0, otherwise)) {
                    (true, true) => return Narrowings::new(),
                    (true, false) => (1, then),
                    (false, _) => (0, otherwise),
                };
                Narrowings::from_iter([
                    to_values(condition, Some(Values::single(holds))),
                    (arm, Some(values.clone()), *bits),
                ])
            }
            Node::Overflows(op, a, b) if !values.contains(1) => {
                self.without_overflow(terms, term, op, a, b)
            }
            Node::FloatCompare(_, Format::Extended, ..) => Narrowings::new(),
            Node::Compare(CompareOp::Eq, a, b) if is_true => {
                both(a, b, &|x, y| (x, Some(of(y).values.clone()), of(y).bits))
            }
            Node::FloatCompare(FloatCompareOp::Eq, format, a, b) if is_true => {
                both(a, b, &|x, y| to_values(x, Some(float_equals(&of(y).values, format))))
            }
            Node::Compare(CompareOp::Eq, ..) | Node::FloatCompare(FloatCompareOp::Eq, ..) => {
                Narrowings::new()
            }
            Node::Compare(op, a, b) if is_true => self.ordered(terms.width(a), op, a, b, 1),
            Node::Compare(op, a, b) if !values.contains(1) => {
                self.ordered(terms.width(a), op, b, a, 0)
            }
            Node::FloatCompare(_, format, a, b) if a != b => {
                both(a, b, &|x, y| to_values(x, self.against_extremes(terms, term, format, x, y)))
            }
            _ => Narrowings::new(),
        }
    }

    /// `low + gap <= high`.
    fn ordered(&self, width: Width, op: CompareOp, low: Term, high: Term, gap: i128) -> Narrowings {
        let signed = op == CompareOp::SLt;
        let [Some(x), Some(y)] =
            [low, high].map(|term| span(&self.range(term).values, width, signed))
        else {
            return Narrowings::new();
        };
        let (greatest, least) = (y.1.saturating_sub(gap), x.0.saturating_add(gap));
        let mut narrowings = Narrowings::new();
        if greatest < x.1 {
            narrowings.push(to_values(low, Some(Values::between_signed(width, x.0, greatest))));
        }
        if least > y.0 {
            narrowings.push(to_values(high, Some(Values::between_signed(width, least, y.1))));
        }
        narrowings
    }

    /// What an ordering of floats allows `operand` to be with any value of `other`, it allows with
    /// an extreme one.
    fn against_extremes(
        &self,
        terms: &Terms,
        term: Term,
        format: Format,
        operand: Term,
        other: Term,
    ) -> Option<Values> {
        let (width, others, nans) =
            (format.width(), &self.range(other).values, Values::nans(format));
        let keys = Order::Float.keys(width, &others.intersection(&nans.complement(width)));
        let ends = keys.hull_within((0, u128::MAX)).into_iter().flat_map(<[u128; 2]>::from);
        let nan = (!others.is_disjoint(&nans)).then_some(format.default_nan());
        let mut extremes = ends.map(|key| Order::Float.value(width, key)).chain(nan);
        extremes.try_fold(Values::default(), |allowed, extreme| {
            Some(allowed.union(&preimage(
                terms,
                term,
                operand,
                |_| extreme,
                &self.range(term).values,
            )?))
        })
    }

    /// A result that did not overflow is the exact one, and bounds the operands as integers.
    fn without_overflow(
        &self,
        terms: &Terms,
        check: Term,
        op: OverflowOp,
        a: Term,
        b: Term,
    ) -> Narrowings {
        let (width, signed) = (terms.width(a), op.is_signed());
        let Some(&result) = self.results.get(&check).filter(|_| width < Width::W128) else {
            return Narrowings::new();
        };
        let (least, greatest) = limits(width, signed);
        let narrowing = |term, op, x, y| {
            let span = exact(op, &self.range(x).values, &self.range(y).values, width, signed);
            let floor = if op == BinaryOp::Mul && x == y { 0 } else { least };
            to_values(
                term,
                span.map(|(low, high)| {
                    Values::between_signed(width, low.max(floor), high.min(greatest))
                }),
            )
        };
        let mut narrowings = Narrowings::from_iter([narrowing(result, op.wrapping(), a, b)]);
        match op.wrapping() {
            BinaryOp::Add => narrowings.extend([
                narrowing(a, BinaryOp::Sub, result, b),
                narrowing(b, BinaryOp::Sub, result, a),
            ]),
            BinaryOp::Sub => narrowings.extend([
                narrowing(a, BinaryOp::Add, result, b),
                narrowing(b, BinaryOp::Sub, a, result),
            ]),
            _ => {}
        }
        narrowings
    }
}

/// The values of `x` if `x * y` is in `product`, when `y` is one positive number and nothing wraps.
fn factor(x: &Values, y: &Values, product: &Values, width: Width) -> Option<Values> {
    let divisor = Some(width.signed(y.as_single()?)).filter(|&divisor| divisor > 0)?;
    let ((low, high), (least, greatest)) =
        (exact(BinaryOp::Mul, x, y, width, true)?, limits(width, true));
    let (first, last) = span(product, width, true).filter(|_| least <= low && high <= greatest)?;
    let first = first.div_euclid(divisor) + i128::from(first.rem_euclid(divisor) != 0);
    Some(Values::between_signed(width, first, last.div_euclid(divisor)))
}
