//! And, or, exclusive or, and shifts. Those that only move or clear bits become slices, which fuse.

use crate::BinaryOp::{self, AShr, And, LShr, Mul, Or, Shl, Xor};
use crate::{CompareOp, FloatCompareOp, Node, Term, Terms, Width, concrete};

impl Terms {
    pub(super) fn are_opposite(&self, a: Term, b: Term) -> bool {
        self.negated(a) == Some(b) || self.negated(b) == Some(a)
    }

    pub(super) fn rewrite_bitwise(&mut self, op: BinaryOp, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        if let Some(constant) = self.as_constant(b) {
            return self.bitwise_with_constant(op, a, constant);
        }
        if a == b {
            return Some(if op == Xor { self.constant(width, 0) } else { a });
        }
        if self.are_opposite(a, b) {
            return Some(self.constant(width, if op == And { 0 } else { u128::MAX }));
        }
        self.bitwise_ordered(op, a, b).or_else(|| self.bitwise_ordered(op, b, a))
    }

    fn bitwise_with_constant(&mut self, op: BinaryOp, a: Term, constant: u128) -> Option<Term> {
        let width = self.width(a);
        let ones = |count: u32| u128::MAX.checked_shr(128 - count).unwrap_or(0);
        let possible = ones(self.unsigned_bits(a)) & !ones(self.trailing_zeros(a));
        Some(match op {
            Or | Xor if constant == 0 => a,
            Xor if constant == width.mask() => self.not(a),
            And if possible & !constant == 0 => a,
            And if possible & constant == 0 => self.constant(width, 0),
            Or if possible & !constant == 0 => self.constant(width, constant),
            And if constant & constant.wrapping_add(1) == 0 => {
                let kept = self.resize(a, Width::new(constant.count_ones()), false);
                self.resize(kept, width, false)
            }
            _ => {
                let (inner, first) = self.split_constant(op, a)?;
                self.binary_with(op, inner, concrete::binary(op, width, first, constant))
            }
        })
    }

    /// The rules that tell their two operands apart.
    fn bitwise_ordered(&mut self, op: BinaryOp, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        match (*self.node(a), *self.node(b)) {
            (Node::Not(x), _) if op == Xor => {
                let plain = self.binary(Xor, x, b);
                return Some(self.not(plain));
            }
            (Node::Binary(inner, x, y), _) if x == b || y == b => match (op, inner) {
                (Xor, Xor) => return Some(if x == b { y } else { x }),
                (And, And) | (Or, Or) => return Some(a),
                (And, Or) | (Or, And) => return Some(b),
                _ => {}
            },
            (Node::ZeroExtend(x), Node::ZeroExtend(y)) if self.width(x) == self.width(y) => {
                let narrow = self.binary(op, x, y);
                return Some(self.resize(narrow, width, false));
            }
            _ => {}
        }
        if width == Width::W1 {
            return self.join_comparisons(op, a, b);
        }
        let boundary = self.trailing_zeros(a);
        if op != And && (1..width.bits()).contains(&boundary) && self.unsigned_bits(b) <= boundary {
            let high = self.extract(a, boundary, Width::new(width.bits() - boundary));
            let low = self.extract(b, 0, Width::new(boundary));
            return Some(self.concat(high, low));
        }
        None
    }

    /// Two comparisons of the same operands, as three-way comparisons leave them.
    fn join_comparisons(&mut self, op: BinaryOp, a: Term, b: Term) -> Option<Term> {
        // By De Morgan, `a and b` is the negation of a disjunction.
        let flip = match op {
            Or => false,
            And => true,
            _ => return None,
        };
        let signed = |term| self.negated(term).map_or((term, !flip), |inner| (inner, flip));
        let ((first, first_holds), (second, second_holds)) = (signed(a), signed(b));
        let either = match (*self.node(first), *self.node(second)) {
            (Node::Compare(less, x, y), Node::Compare(other, u, v))
                if less != CompareOp::Eq
                    && ((u, v) == (y, x) && other == less
                        || is_equation(other, (x, y), (u, v))) =>
            {
                match (first_holds, second_holds) {
                    (true, true) if other == less => self.compare(CompareOp::Ne, x, y),
                    (true, true) => {
                        let greater = self.compare(less, y, x);
                        self.not(greater)
                    }
                    (true, false) => self.not(second),
                    (false, true) => self.not(first),
                    (false, false) => Term::TRUE,
                }
            }
            (
                Node::FloatCompare(FloatCompareOp::Lt, format, x, y),
                Node::FloatCompare(other, _, u, v),
            ) if (u, v) == (y, x) || (u, v) == (x, y) && other != FloatCompareOp::Lt => {
                let exclusive = other != FloatCompareOp::Le || u == y;
                match (first_holds, second_holds) {
                    (true, true) if other == FloatCompareOp::Eq => {
                        self.float_compare(FloatCompareOp::Le, format, x, y)
                    }
                    (true, false) if exclusive => self.not(second),
                    (false, true) if exclusive => self.not(first),
                    (false, false) if exclusive => Term::TRUE,
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(if flip { self.not(either) } else { either })
    }

    pub(super) fn rewrite_shift(&mut self, op: BinaryOp, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        if self.as_constant(a) == Some(0) {
            return Some(a);
        }
        if op == AShr && self.is_non_negative(a) {
            return Some(self.binary(LShr, a, b));
        }
        let distance =
            self.as_constant(b)?.min(u128::from(width.bits() - u32::from(op == AShr))) as u32;
        Some(match op {
            _ if distance == width.bits() => self.constant(width, 0),
            Shl => self.binary_with(Mul, a, 1 << distance),
            _ => {
                let (whole, low) = self
                    .exactly_shifted(a, distance)
                    .map_or((a, distance), |quotient| (quotient, 0));
                let kept = self.extract(whole, low, Width::new(width.bits() - distance));
                self.resize(kept, width, op == AShr)
            }
        })
    }
}

fn is_equation(op: CompareOp, (x, y): (Term, Term), operands: (Term, Term)) -> bool {
    op == CompareOp::Eq && (operands == (x, y) || operands == (y, x))
}
