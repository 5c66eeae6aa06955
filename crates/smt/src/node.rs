//! What a term is made of.

use crate::{BinaryOp, CompareOp, FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Format, OverflowOp};

/// A term of a [`Terms`](crate::Terms) arena. Equal structure has an equal id, and operands have
/// smaller ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);

    #[inline]
    pub const fn index(self) -> u32 {
        self.0
    }

    #[inline]
    pub const fn from_index(index: u32) -> Term {
        Term(index)
    }

    #[inline]
    pub const fn from_bool(value: bool) -> Term {
        Term(value as u32)
    }
}

/// An unknown. Paths may use one id at different sorts, but within a path it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub u32);

/// An opaque function with its arguments; [`Terms::call`](crate::Terms::call) gives both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call(pub(crate) u32);

/// A term's operator and operands. The width of the result is kept beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(u128),
    Symbol(Symbol),
    /// A constant operand of a commutative operator is the second. `-x` is `0 - x`, and `x - 1` is
    /// `x + -1`.
    Binary(BinaryOp, Term, Term),
    /// Only `Eq`, `ULt` and `SLt`: the others are their negations.
    Compare(CompareOp, Term, Term),
    Overflows(OverflowOp, Term, Term),
    Not(Term),
    Ite(Term, Term, Term),
    /// The operand's bits from the given position up.
    Extract(Term, u32),
    /// High bits, then low bits.
    Concat(Term, Term),
    ZeroExtend(Term),
    SignExtend(Term),
    FloatBinary(FloatBinaryOp, Format, Term, Term),
    FloatUnary(FloatUnaryOp, Format, Term),
    FloatCompare(FloatCompareOp, Format, Term, Term),
    IntToFloat {
        signed: bool,
        to: Format,
        operand: Term,
    },
    FloatToInt {
        signed: bool,
        from: Format,
        operand: Term,
    },
    FloatToFloat {
        from: Format,
        to: Format,
        operand: Term,
    },
    ArraySymbol(Symbol),
    ConstantArray(Term),
    /// Array, index, value.
    Store(Term, Term, Term),
    /// Array, index.
    Select(Term, Term),
    Opaque(Call),
}

impl Node {
    /// The same operator on other operands, which `replace` sees in order. An opaque call is left
    /// as it is.
    #[inline]
    pub(crate) fn map(mut self, mut replace: impl FnMut(Term) -> Term) -> Node {
        match &mut self {
            Node::Constant(_) | Node::Symbol(_) | Node::ArraySymbol(_) | Node::Opaque(_) => {}
            Node::Not(a)
            | Node::Extract(a, _)
            | Node::ZeroExtend(a)
            | Node::SignExtend(a)
            | Node::FloatUnary(_, _, a)
            | Node::IntToFloat { operand: a, .. }
            | Node::FloatToInt { operand: a, .. }
            | Node::FloatToFloat { operand: a, .. }
            | Node::ConstantArray(a) => *a = replace(*a),
            Node::Binary(_, a, b)
            | Node::Compare(_, a, b)
            | Node::Overflows(_, a, b)
            | Node::Concat(a, b)
            | Node::FloatBinary(_, _, a, b)
            | Node::FloatCompare(_, _, a, b)
            | Node::Select(a, b) => (*a, *b) = (replace(*a), replace(*b)),
            Node::Ite(a, b, c) | Node::Store(a, b, c) => {
                (*a, *b, *c) = (replace(*a), replace(*b), replace(*c))
            }
        }
        self
    }

    /// The format in which the operator reads its operands, if they are floats.
    pub fn operand_format(self) -> Option<Format> {
        match self {
            Node::FloatBinary(_, format, ..)
            | Node::FloatUnary(_, format, _)
            | Node::FloatCompare(_, format, ..) => Some(format),
            Node::FloatToInt { from, .. } | Node::FloatToFloat { from, .. } => Some(from),
            _ => None,
        }
    }

    pub(crate) fn is_commutative(self) -> bool {
        match self {
            Node::Binary(op, ..) => op.is_commutative(),
            Node::Overflows(op, ..) => op.wrapping().is_commutative(),
            Node::Compare(op, ..) => op == CompareOp::Eq,
            Node::FloatCompare(op, ..) => {
                matches!(op, FloatCompareOp::Eq | FloatCompareOp::Unordered)
            }
            _ => false,
        }
    }
}
