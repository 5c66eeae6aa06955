//! Floats. Few identities hold bit for bit; those here move comparisons out of conversions that are
//! exact.

use crate::FloatCompareOp::{self, Eq, Le, Lt, Unordered};
use crate::FloatUnaryOp::{Abs, Neg, Sqrt};
use crate::{CompareOp, Format, Node, Term, Terms, Width, concrete};

impl Terms {
    pub(super) fn rewrite_float(&mut self, node: Node, width: Width) -> Option<Term> {
        match node {
            Node::FloatCompare(op, format, a, b) => self.rewrite_float_compare(op, format, a, b),
            Node::FloatUnary(op, format, a) => match (op, *self.node(a)) {
                (Neg, Node::FloatUnary(Neg, _, inner)) => Some(inner),
                (Abs, Node::FloatUnary(Neg | Abs, _, inner)) => {
                    Some(self.float_unary(Abs, format, inner))
                }
                (Neg | Abs | Sqrt, _) => None,
                (_, Node::IntToFloat { .. }) => Some(a),
                _ => None,
            },
            Node::IntToFloat { signed, to, operand } => match *self.node(operand) {
                Node::ZeroExtend(inner) => Some(self.int_to_float(false, inner, to)),
                Node::SignExtend(inner) if signed => Some(self.int_to_float(true, inner, to)),
                _ => None,
            },
            Node::FloatToInt { signed, operand, .. } => {
                let (integer, was_signed) = self.exact_integer(operand)?;
                let needed =
                    self.significant_bits(integer, was_signed) + u32::from(signed && !was_signed);
                ((signed || !was_signed) && needed <= width.bits())
                    .then(|| self.resize(integer, width, was_signed))
            }
            Node::FloatToFloat { to, operand, .. } => {
                let (integer, signed) = self.exact_integer(operand)?;
                Some(self.int_to_float(signed, integer, to))
            }
            _ => None,
        }
    }

    /// The integer and its signedness, if the term is a conversion that never rounds.
    fn exact_integer(&self, term: Term) -> Option<(Term, bool)> {
        let Node::IntToFloat { signed, to, operand } = *self.node(term) else { return None };
        (self.significant_bits(operand, signed) <= to.precision()).then_some((operand, signed))
    }

    fn rewrite_float_compare(
        &mut self,
        op: FloatCompareOp,
        format: Format,
        a: Term,
        b: Term,
    ) -> Option<Term> {
        if [a, b]
            .iter()
            .any(|&term| self.as_constant(term).is_some_and(|bits| concrete::is_nan(format, bits)))
        {
            return Some(Term::from_bool(op == Unordered));
        }
        let is_number =
            |term| matches!(self.node(term), Node::Constant(_) | Node::IntToFloat { .. });
        match op {
            Unordered if is_number(a) && is_number(b) => return Some(Term::FALSE),
            Unordered if is_number(a) => return Some(self.float_compare(Unordered, format, b, b)),
            Unordered if is_number(b) => return Some(self.float_compare(Unordered, format, a, a)),
            Lt if a == b => return Some(Term::FALSE),
            Eq | Le if a == b => {
                let is_nan = self.float_compare(Unordered, format, a, a);
                return Some(self.not(is_nan));
            }
            _ => {}
        }
        if let Node::FloatToFloat { from, operand: x, .. } = *self.node(a)
            && let Node::FloatToFloat { from: other, operand: y, .. } = *self.node(b)
            && from == other
            && from < format
        {
            return Some(self.float_compare(op, from, x, y));
        }
        let ((x, signed), (y, other)) = (self.exact_integer(a)?, self.exact_integer(b)?);
        let op = match (op, signed) {
            (Lt, true) => CompareOp::SLt,
            (Lt, false) => CompareOp::ULt,
            (Le, true) => CompareOp::SLe,
            (Le, false) => CompareOp::ULe,
            _ => CompareOp::Eq,
        };
        (signed == other && self.width(x) == self.width(y)).then(|| self.compare(op, x, y))
    }
}
