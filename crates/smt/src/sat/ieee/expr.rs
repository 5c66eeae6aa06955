//! Terms with Rust's operators, so that the float circuits read like the algorithms they are.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

use crate::{BinaryOp, CompareOp, Term, Terms, Width};

#[derive(Clone, Copy)]
pub(super) struct Expr<'a> {
    terms: &'a RefCell<&'a mut Terms>,
    pub term: Term,
}

/// An expression, or a number that takes the width of the other operand.
pub(super) trait Operand<'a> {
    fn beside(self, other: Expr<'a>) -> Expr<'a>;
}

impl<'a> Operand<'a> for Expr<'a> {
    fn beside(self, _: Expr<'a>) -> Expr<'a> {
        self
    }
}

impl<'a> Operand<'a> for u128 {
    fn beside(self, other: Expr<'a>) -> Expr<'a> {
        other.constant(other.width(), self)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident),*) => {$(
        impl<'a, B: Operand<'a>> $name<B> for Expr<'a> {
            type Output = Expr<'a>;

            fn $method(self, other: B) -> Expr<'a> {
                let other = other.beside(self);
                self.make(|terms| terms.binary(BinaryOp::$op, self.term, other.term))
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Sub, Mul mul Mul);
operators!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
operators!(Shl shl Shl, Shr shr LShr);

impl Not for Expr<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.make(|terms| terms.not(self.term))
    }
}

impl<'a> Expr<'a> {
    pub fn new(terms: &'a RefCell<&'a mut Terms>, term: Term) -> Self {
        Expr { terms, term }
    }

    fn make(self, build: impl FnOnce(&mut Terms) -> Term) -> Self {
        Expr { term: build(&mut self.terms.borrow_mut()), ..self }
    }

    pub fn width(self) -> u32 {
        self.terms.borrow().width(self.term).bits()
    }

    pub fn constant(self, width: u32, value: u128) -> Self {
        self.make(|terms| terms.constant(Width::new(width), value))
    }

    fn compare(self, op: CompareOp, other: impl Operand<'a>) -> Self {
        let other = other.beside(self);
        self.make(|terms| terms.compare(op, self.term, other.term))
    }

    pub fn equals(self, other: impl Operand<'a>) -> Self {
        self.compare(CompareOp::Eq, other)
    }

    pub fn below(self, other: impl Operand<'a>) -> Self {
        self.compare(CompareOp::ULt, other)
    }

    pub fn below_signed(self, other: impl Operand<'a>) -> Self {
        self.compare(CompareOp::SLt, other)
    }

    pub fn any(self) -> Self {
        !self.equals(0)
    }

    /// `then` if this truth value holds.
    pub fn choose(self, then: impl Operand<'a>, otherwise: Self) -> Self {
        let then = then.beside(otherwise);
        self.make(|terms| terms.ite(self.term, then.term, otherwise.term))
    }

    pub fn slice(self, low: u32, count: u32) -> Self {
        self.make(|terms| terms.extract(self.term, low, Width::new(count)))
    }

    pub fn top(self, count: u32) -> Self {
        self.slice(self.width() - count, count)
    }

    /// These bits above `low`.
    pub fn join(self, low: Self) -> Self {
        self.make(|terms| terms.concat(self.term, low.term))
    }

    /// Truncates, or extends with zeros.
    pub fn resized(self, width: u32) -> Self {
        self.make(|terms| terms.resize(self.term, Width::new(width), false))
    }

    /// Appends zeros until it is at least this wide.
    pub fn padded(self, width: u32) -> Self {
        if width <= self.width() { self } else { self.join(self.constant(width - self.width(), 0)) }
    }

    pub fn negated_if(self, negate: Self) -> Self {
        negate.choose(!self + 1, self)
    }
}
