//! Floating arithmetic as the build does it: with the x87's excess precision, with fused products,
//! and with its NaNs.
//!
//! An operation whose rounding is in doubt becomes a call of a [`Rounding`], which rules out a
//! proof if the result is not exact. What uses the result takes that call off again if it settles
//! the doubt. So `x = a / b` surely rounds at `-O0`, and `a / b < c` surely does not. Any use that
//! is not known here keeps the doubt.

use super::Translator;
use crate::{
    build::{Arithmetic, Excess, Floats, Nans},
    ids::{EXCESS, FUSED, Native, Rounding},
    tree::{Expr, Node, Repr},
};
use allpaths_ir::{Callee, FloatBinaryOp, FloatUnaryOp, Format};
use allpaths_smt::concrete::float_to_float;

const WIDE: Repr = Repr::Float(Format::Extended);
/// Beside an operand that nests deeper, a value may have to leave the x87's eight registers.
const DEEPEST_NEIGHBOUR: usize = 5;

impl Translator<'_> {
    fn floats(&self) -> Floats {
        if self.checks_language() { self.unit.floats } else { Floats::default() }
    }

    fn rounding(&mut self, rounding: Rounding, arguments: Vec<Expr>, format: Format) -> Expr {
        self.draft.native(Native::Rounding(rounding), arguments, Repr::Float(format))
    }

    fn rounding_of<'e>(&self, value: &'e Expr) -> Option<(Rounding, &'e [Expr])> {
        let Node::Call(Callee::Native(id), arguments) = &value.node else { return None };
        let Native::Rounding(rounding) = self.draft.linker.natives[id.index()] else { return None };
        Some((rounding, arguments))
    }

    fn excess(&mut self, wide: Expr, format: Format, is_in_register: bool) -> Expr {
        if format == Format::Extended {
            return wide;
        }
        let is_in_register = is_in_register && self.floats().excess != Excess::Anywhere;
        self.rounding(Rounding::Excess { format, is_in_register }, vec![wide], format)
    }

    /// All the bits of a value that is surely still in a register of the x87.
    fn in_register<'e>(&self, value: &'e Expr) -> Option<&'e Expr> {
        let (Rounding::Excess { is_in_register: true, .. }, [wide]) = self.rounding_of(value)?
        else {
            return None;
        };
        Some(wide)
    }

    /// Whether it changes nothing that another expression could read.
    pub(super) fn only_reads(&self, value: &Expr) -> bool {
        let operands = self.rounding_of(value).map(|it| it.1).or(value.operands());
        operands.is_some_and(|operands| operands.iter().all(|operand| self.only_reads(operand)))
    }

    /// Two operands, in the extended format if either surely keeps its excess precision while the
    /// other is evaluated.
    fn side_by_side(&self, [lhs, rhs]: [Expr; 2]) -> [Expr; 2] {
        let kept = |own: &Expr, other: &Expr| {
            let leaves_room = self.only_reads(other)
                && depth(self.in_register(other).unwrap_or(other)) <= DEEPEST_NEIGHBOUR;
            self.in_register(own).filter(|_| leaves_room).cloned()
        };
        match (kept(&lhs, &rhs), kept(&rhs, &lhs)) {
            (None, None) => [lhs, rhs],
            (left, right) => [
                left.unwrap_or_else(|| lhs.convert(WIDE)),
                right.unwrap_or_else(|| rhs.convert(WIDE)),
            ],
        }
    }

    /// A value that goes into no sum.
    pub(super) fn unfused(&mut self, value: Expr) -> Expr {
        let Some((Rounding::Operation(op, format, arithmetic), [rhs, lhs])) =
            self.rounding_of(&value)
        else {
            return value;
        };
        let arithmetic = Arithmetic { may_fuse: false, ..arithmetic };
        Expr { at: value.at, ..self.operation(op, format, arithmetic, [lhs.clone(), rhs.clone()]) }
    }

    fn operation(
        &mut self,
        op: FloatBinaryOp,
        format: Format,
        arithmetic: Arithmetic,
        [lhs, rhs]: [Expr; 2],
    ) -> Expr {
        if arithmetic == Arithmetic::default() {
            return lhs.float_binary(op, rhs);
        }
        self.rounding(Rounding::Operation(op, format, arithmetic), vec![rhs, lhs], format)
    }

    pub(super) fn float_operation(
        &mut self,
        op: FloatBinaryOp,
        format: Format,
        mut operands: [Expr; 2],
    ) -> Expr {
        let floats = self.floats();
        let is_folded = floats.excess != Excess::Standard && operands.iter().all(is_constant);
        if floats.excess != Excess::Nowhere && !is_folded {
            let [lhs, rhs] = self.side_by_side(operands).map(|operand| operand.convert(WIDE));
            return self.excess(lhs.float_binary(op, rhs), format, true);
        }
        if matches!(op, FloatBinaryOp::Mul | FloatBinaryOp::Div) {
            operands = operands.map(|operand| self.unfused(operand));
        }
        let mut arithmetic = floats.arithmetic(format);
        arithmetic.may_fuse &= op == FloatBinaryOp::Mul && !is_folded;
        self.operation(op, format, arithmetic, operands)
    }

    pub(super) fn compared(&mut self, operands: [Expr; 2]) -> [Expr; 2] {
        self.side_by_side(operands).map(|operand| self.unfused(operand))
    }

    /// A negation or an absolute value, which rounds nothing.
    pub(super) fn with_sign(&mut self, op: FloatUnaryOp, value: Expr) -> Expr {
        match self.rounding_of(&value) {
            Some((rounding @ Rounding::Excess { format, .. }, [wide])) => {
                self.rounding(rounding, vec![wide.clone().float_unary(op)], format)
            }
            _ => value.float_unary(op),
        }
    }

    /// A value that becomes an integer.
    pub(super) fn truncated(&mut self, value: Expr) -> Expr {
        self.in_register(&value).cloned().unwrap_or_else(|| self.unfused(value))
    }

    pub(super) fn convert_to_float(&mut self, value: Expr, to: Format) -> Expr {
        let (floats, repr) = (self.floats(), Repr::Float(to));
        match (value.repr, self.rounding_of(&value)) {
            (from, _) if from == repr => value,
            // gcc may do the whole operation in the narrower type, and then has nothing left to
            // round.
            (_, Some((Rounding::Excess { format, is_in_register }, [wide])))
                if is_in_register || to.width() < format.width() =>
            {
                self.excess(wide.clone(), to, to.width() > format.width())
            }
            (Repr::Int { width, signed }, _)
                if floats.excess != Excess::Nowhere && width.bits() > to.precision() =>
            {
                if is_constant(&value) {
                    return value.convert(repr);
                }
                let is_one_load =
                    (signed || width.bits() < 64) && floats.excess == Excess::InExpressions;
                self.excess(value.convert(WIDE), to, is_one_load)
            }
            (Repr::Float(_), _) if floats.arithmetic(to).nans == Nans::Riscv => {
                self.rounding(Rounding::Result(to, Nans::Riscv), vec![value.convert(repr)], to)
            }
            _ => value.convert(repr),
        }
    }

    /// A value that is assigned.
    pub(super) fn stored(&self, mut value: Expr) -> Expr {
        if matches!(self.floats().excess, Excess::InExpressions | Excess::Standard) {
            self.round_now(&mut value);
        }
        value
    }

    /// An argument of a function, which has a name if it is an intrinsic. gcc makes instructions of
    /// some of those.
    pub(super) fn passed(&self, intrinsic: &str, value: Expr) -> Expr {
        let is_inlined =
            ["copysign", "fabs", "finite", "isinf"].iter().any(|name| intrinsic.contains(name));
        if is_inlined && self.floats().excess != Excess::Standard {
            value
        } else {
            self.stored(value)
        }
    }

    fn round_now(&self, value: &mut Expr) {
        if let Some((Rounding::Excess { format, .. }, [wide])) = self.rounding_of(value) {
            *value = Expr { at: value.at, ..rounded(wide.clone(), format) };
            return;
        }
        match &mut value.node {
            Node::Conditional(parts) => parts[1..].iter_mut().for_each(|side| self.round_now(side)),
            Node::Sequence(steps) => {
                steps.last_mut().into_iter().for_each(|last| self.round_now(last))
            }
            _ => {}
        }
    }

    /// The result of a cast that the source spells out.
    pub(super) fn after_cast(&self, value: Expr) -> Expr {
        if self.floats().excess == Excess::Standard { self.stored(value) } else { value }
    }

    /// A constant, with any excess precision that it has.
    pub(super) fn float_constant(&mut self, value: Expr) -> Expr {
        let (Excess::Standard, Repr::Float(format), Some(bits)) =
            (self.floats().excess, value.repr, value.as_constant())
        else {
            return value;
        };
        let (candidates, exact) = (
            self.unit.wide_constants.of(format, bits),
            float_to_float(format, Format::Extended, bits),
        );
        match candidates.iter().find(|wide| **wide != exact) {
            Some(&wide) => self.excess(WIDE.constant(wide), format, candidates.len() == 1),
            None => value,
        }
    }

    /// Unless it follows the standard, gcc makes an instruction of `fabs` that does not round.
    pub(super) fn inlined_fabs(&mut self, name: &str, arguments: &[Expr]) -> Option<Expr> {
        let ("fabs" | "fabsf", [value]) = (name, arguments) else { return None };
        self.in_register(value).filter(|_| self.floats().excess == Excess::InExpressions)?;
        Some(self.with_sign(FloatUnaryOp::Abs, value.clone()))
    }

    /// The result of a function of `math.h`.
    pub(super) fn after_mathematics(&mut self, name: &str, value: Expr) -> Expr {
        let Repr::Float(format) = value.repr else { return value };
        let floats = self.floats();
        if floats.excess == Excess::Anywhere && matches!(name, "sqrt" | "sqrtf") {
            return self.doubted(EXCESS, value);
        }
        // These only move bits.
        if floats.arithmetic(format).nans == Nans::X86
            || name.starts_with("fabs")
            || name.starts_with("copysign")
        {
            return value;
        }
        self.rounding(Rounding::Result(format, Nans::Any), vec![value], format)
    }

    /// A product or a quotient of complex numbers, which the library's model computes as x86-64
    /// does.
    pub(super) fn after_complex_product(&mut self, format: Format, value: Expr) -> Expr {
        match self.floats() {
            floats if floats.arithmetic(format).may_fuse => self.doubted(FUSED, value),
            floats if floats.excess != Excess::Nowhere && format != Format::Extended => {
                self.doubted(EXCESS, value)
            }
            _ => value,
        }
    }

    fn doubted(&mut self, reason: &str, value: Expr) -> Expr {
        value.after(self.draft.doubt(Some(reason.into())))
    }
}

/// Whether the compiler computes it, in its own type.
fn is_constant(value: &Expr) -> bool {
    match &value.node {
        Node::Constant(_) => true,
        Node::Convert(inner) | Node::FloatUnary(_, inner) => is_constant(inner),
        Node::FloatBinary(_, pair) => pair.iter().all(is_constant),
        _ => false,
    }
}

fn depth(value: &Expr) -> usize {
    let deepest = value.operands().unwrap_or_default().iter().map(depth).max().unwrap_or(0);
    deepest + usize::from(matches!(value.node, Node::FloatBinary(..)))
}

/// One operation on two `float`s gives the same whether it is rounded once or twice, and the solver
/// prefers once.
fn rounded(wide: Expr, format: Format) -> Expr {
    if let (Node::FloatBinary(op, pair), Format::Single) = (&wide.node, format)
        && let [Node::Convert(lhs), Node::Convert(rhs)] = [&pair[0].node, &pair[1].node]
        && [lhs.repr, rhs.repr] == [Repr::Float(format); 2]
    {
        return lhs.clone().float_binary(*op, (**rhs).clone());
    }
    wide.convert(Repr::Float(format))
}
