//! Builds operator nodes, and folds those whose operands are known.
//!
//! An operation that would fail its check is never folded, so that it fails where a path reaches
//! it.

use super::{Expr, Node, Place, Repr};
use allpaths_ir::{
    BinaryOp, Checks, CompareOp, FloatBinaryOp, FloatCompareOp, FloatUnaryOp, OverflowOp,
};
use allpaths_smt::concrete;

impl Repr {
    /// The constant with the low bits of `bits`.
    pub fn constant(self, bits: u128) -> Expr {
        Node::Constant(self.width().map_or(bits, |width| bits & width.mask())).of(self)
    }
}

impl Expr {
    pub fn truth(holds: bool) -> Expr {
        Repr::TRUTH.constant(holds.into())
    }

    /// A wrapping operation.
    pub fn binary(self, op: BinaryOp, rhs: Expr) -> Expr {
        self.checked(op, Checks::None, rhs)
    }

    pub fn binary_with(self, op: BinaryOp, constant: u128) -> Expr {
        let rhs = self.repr.constant(constant);
        self.binary(op, rhs)
    }

    pub fn checked(self, op: BinaryOp, checks: Checks, rhs: Expr) -> Expr {
        let repr = self.repr;
        let checks = if may_fail(op, checks, &self, &rhs) { checks } else { Checks::None };
        match (&self.node, op, rhs.as_constant(), repr.width()) {
            (&Node::Constant(lhs), _, Some(rhs), Some(width)) if checks == Checks::None => {
                repr.constant(concrete::binary(op, width, lhs, rhs))
            }
            (&Node::Global(object, offset), BinaryOp::Add, Some(further), _)
                if checks == Checks::None =>
            {
                Node::Global(object, offset.wrapping_add(further as u64)).of(repr)
            }
            (
                _,
                BinaryOp::Add | BinaryOp::Sub | BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr,
                Some(0),
                _,
            ) if checks == Checks::None => self,
            (_, BinaryOp::Mul | BinaryOp::SDiv, Some(1), _) => self,
            _ => Node::Binary(op, checks, Box::new([self, rhs])).of(repr),
        }
    }

    /// A pointer that many bytes further.
    pub fn offset_by(self, bytes: u64) -> Expr {
        self.binary_with(BinaryOp::Add, bytes.into())
    }

    pub fn compare(self, op: CompareOp, rhs: Expr) -> Expr {
        match (self.as_constant(), rhs.as_constant(), self.repr.width()) {
            (Some(lhs), Some(rhs), Some(width)) => {
                Expr::truth(concrete::compare(op, width, lhs, rhs))
            }
            _ => Node::Compare(op, Box::new([self, rhs])).of(Repr::TRUTH),
        }
    }

    pub fn compare_with(self, op: CompareOp, constant: u128) -> Expr {
        let rhs = self.repr.constant(constant);
        self.compare(op, rhs)
    }

    pub fn overflows(self, op: OverflowOp, rhs: Expr) -> Expr {
        Node::Overflows(op, Box::new([self, rhs])).of(Repr::TRUTH)
    }

    pub fn float_binary(self, op: FloatBinaryOp, rhs: Expr) -> Expr {
        let repr = self.repr;
        Node::FloatBinary(op, Box::new([self, rhs])).of(repr)
    }

    pub fn float_unary(self, op: FloatUnaryOp) -> Expr {
        let repr = self.repr;
        Node::FloatUnary(op, Box::new(self)).of(repr)
    }

    pub fn float_compare(self, op: FloatCompareOp, rhs: Expr) -> Expr {
        Node::FloatCompare(op, Box::new([self, rhs])).of(Repr::TRUTH)
    }

    pub fn negated(self) -> Expr {
        match self.node {
            Node::Constant(bits) => Expr::truth(bits == 0),
            Node::Not(inner) => *inner,
            _ => Node::Not(Box::new(self)).of(Repr::TRUTH),
        }
    }

    pub fn choose(self, then: Expr, otherwise: Expr) -> Expr {
        let repr = then.repr;
        Node::Conditional(Box::new([self, then, otherwise])).of(repr)
    }

    pub fn and(self, rhs: Expr) -> Expr {
        self.choose(rhs, Expr::truth(false))
    }

    pub fn or(self, rhs: Expr) -> Expr {
        self.choose(Expr::truth(true), rhs)
    }

    /// Evaluates `effect` if this holds.
    pub fn then(self, effect: Expr) -> Expr {
        self.choose(effect.convert(Repr::Void), Expr::NOTHING)
    }

    pub fn reinterpret(self, repr: Repr) -> Expr {
        match self.node {
            _ if self.repr == repr => self,
            _ if self.is_fixed() => Expr { repr, ..self },
            Node::Reinterpret(inner) => inner.reinterpret(repr),
            _ => Node::Reinterpret(Box::new(self)).of(repr),
        }
    }

    /// Converts as a cast does, with no check.
    pub fn convert(self, to: Repr) -> Expr {
        let from = self.repr;
        let (Some(from_width), Some(to_width)) = (from.width(), to.width()) else {
            return match (from, to) {
                _ if from == to => self,
                (_, Repr::Void) => Expr::NOTHING.after(vec![self]),
                (Repr::Aggregate(_), Repr::Aggregate(_)) => self.reinterpret(to),
                _ => Node::Indeterminate.of(to).after(vec![self]),
            };
        };
        let has_float = matches!(from, Repr::Float(_)) || matches!(to, Repr::Float(_));
        match self.node {
            _ if from == to => self,
            _ if to == Repr::TRUTH => self.into_truth(),
            Node::Constant(bits) if !has_float && from.is_signed() => {
                to.constant(from_width.signed(bits) as u128)
            }
            Node::Constant(bits) if !has_float => to.constant(bits),
            _ if !has_float && from_width == to_width => self.reinterpret(to),
            Node::Convert(inner) if !has_float && inner.repr == Repr::TRUTH => inner.convert(to),
            // gcc extends a pointer's sign.
            _ if matches!(from, Repr::Pointer(_)) => {
                self.reinterpret(Repr::signed(from_width)).convert(to)
            }
            _ => Node::Convert(Box::new(self)).of(to),
        }
    }

    fn into_truth(self) -> Expr {
        let is_int = |repr| matches!(repr, Repr::Int { .. });
        match (self.repr, self.node) {
            (repr, Node::Convert(inner))
                if is_int(repr) && is_int(inner.repr) && inner.repr.width() <= repr.width() =>
            {
                inner.convert(Repr::TRUTH)
            }
            (repr @ Repr::Float(_), node) => Expr { node, repr, ..self }
                .float_compare(FloatCompareOp::Eq, repr.constant(0))
                .negated(),
            (repr, node) => Expr { node, repr, ..self }.compare_with(CompareOp::Ne, 0),
        }
    }

    pub fn load(self, repr: Repr) -> Expr {
        Place::at(self).read(repr)
    }

    pub fn store(self, value: Expr) -> Expr {
        Place::at(self).assign(value)
    }
}

/// Whether the checks can fail, for all that is known of the operands.
fn may_fail(op: BinaryOp, checks: Checks, lhs: &Expr, rhs: &Expr) -> bool {
    let Some(width) = lhs.repr.width().filter(|_| checks != Checks::None) else { return false };
    let checks_overflow = matches!(checks, Checks::Overflow | Checks::Scaling);
    let overflows = |op| match (lhs.as_constant(), rhs.as_constant()) {
        (Some(lhs), Some(rhs)) => concrete::overflows(op, width, lhs, rhs),
        _ => {
            let (lhs, rhs) = (significant_bits(lhs), significant_bits(rhs));
            (if op == OverflowOp::SMul { lhs + rhs } else { lhs.max(rhs) + 1 }) > width.bits()
        }
    };
    match op {
        BinaryOp::Add => checks_overflow && overflows(OverflowOp::SAdd),
        BinaryOp::Sub => checks_overflow && overflows(OverflowOp::SSub),
        BinaryOp::Mul => checks_overflow && overflows(OverflowOp::SMul),
        BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem => rhs
            .as_constant()
            .is_none_or(|divisor| divisor == 0 || (checks_overflow && divisor == width.mask())),
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => rhs.as_constant().is_none_or(|count| {
            let fits = |bits: u128| {
                u128::from(bits.checked_ilog2().unwrap_or(0)) + count + 1 < width.bits().into()
            };
            count >= width.bits().into()
                || (op == BinaryOp::Shl && checks_overflow && !lhs.as_constant().is_some_and(fits))
        }),
        BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => false,
    }
}

/// How many bits, the sign among them, are enough for every value of a signed expression.
fn significant_bits(expr: &Expr) -> u32 {
    let Some(width) = expr.repr.width() else { return u128::BITS };
    match &expr.node {
        Node::Constant(bits) => {
            let number = width.signed(*bits);
            1 + u128::BITS - (number ^ number >> 127).leading_zeros()
        }
        Node::Convert(inner) => match inner.repr {
            Repr::Int { width: narrow, signed } if narrow < width => {
                narrow.bits() + u32::from(!signed)
            }
            _ => width.bits(),
        },
        _ => width.bits(),
    }
}
