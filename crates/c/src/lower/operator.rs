//! The operators, most of which take one instruction.

use super::Lowering;
use crate::tree::{Demands, Expr, Node, Repr};
use allpaths_ir::{BinaryOp, Checks, CompareOp, Conversion, Format, Instr, Operand, Width};

impl Lowering<'_> {
    /// Lowers an operator, with `operand` for each of its operands.
    pub(super) fn operator(
        &mut self,
        expr: &Expr,
        operand: fn(&mut Self, &Expr) -> Operand,
    ) -> Operand {
        let mark = self.temporaries_in_use;
        let operands = expr.operands().expect("every other node has been handled");
        let from = operands[0].repr;
        let (width, lhs) = (self.width(from), operand(self, &operands[0]));
        let rhs = match operands.get(1) {
            Some(second) => operand(self, second),
            None => self.builder.int(Width::W1, 0),
        };
        match expr.node {
            Node::Demand(_, demands) => return self.demand(lhs, demands),
            Node::Advance(op, size, _) => return self.advance(op, lhs, rhs, size),
            _ => {}
        }
        self.result(mark, |dst| match expr.node {
            Node::Narrow(_) => Instr::Narrow { dst, pointer: lhs, size: rhs },
            Node::Widen(_) => Instr::Widen { dst, pointer: lhs, size: rhs },
            Node::Avoids(_, region) => Instr::Avoids { dst, pointer: lhs, region },
            Node::Binary(op, checks, _) => Instr::Binary { op, width, checks, dst, lhs, rhs },
            Node::Compare(op, _) => Instr::Compare { op, width, dst, lhs, rhs },
            Node::Not(_) => Instr::Compare { op: CompareOp::Eq, width, dst, lhs, rhs },
            Node::Overflows(op, _) => Instr::Overflows { op, width, dst, lhs, rhs },
            Node::FloatBinary(op, _) => {
                Instr::FloatBinary { op, format: format(from), dst, lhs, rhs }
            }
            Node::FloatCompare(op, _) => {
                Instr::FloatCompare { op, format: format(from), dst, lhs, rhs }
            }
            Node::FloatUnary(op, _) => {
                Instr::FloatUnary { op, format: format(from), dst, src: lhs }
            }
            Node::Convert(_) => {
                Instr::Convert { conversion: conversion(from, expr.repr), dst, src: lhs }
            }
            _ => unreachable!("{:?} is no operator", expr.node),
        })
    }

    fn demand(&mut self, pointer: Operand, demands: Demands) -> Operand {
        let (mark, dst) = (self.temporaries_in_use, self.temporary());
        if let Some((region, check)) = demands.forbidden {
            self.emit(Instr::Avoids { dst, pointer, region });
            self.emit(Instr::Check { condition: dst.into(), check });
        }
        if let Some((alignment, check)) = demands.alignment {
            self.emit(Instr::IsAligned { dst, pointer, alignment });
            self.emit(Instr::Check { condition: dst.into(), check });
        }
        self.temporaries_in_use = mark;
        pointer
    }

    fn advance(&mut self, op: BinaryOp, pointer: Operand, count: Operand, size: u64) -> Operand {
        let (width, dst, scratch, done) =
            (self.pointer_width, self.temporary(), self.temporary(), self.builder.label());
        let most = (width.mask() >> 1) as u64 / size;
        let [size, shift, span, zero] =
            [size, most, 2 * most, 0].map(|number| self.builder.int(width, number));
        let binary =
            |op, dst, lhs, rhs| Instr::Binary { op, width, checks: Checks::None, dst, lhs, rhs };
        self.emit(binary(BinaryOp::Mul, dst, count, size));
        self.emit(binary(op, dst, pointer, dst.into()));
        self.emit(binary(BinaryOp::Add, scratch, count, shift));
        self.emit(Instr::Branch {
            op: CompareOp::ULe,
            width,
            lhs: scratch.into(),
            rhs: span,
            target: done,
        });
        self.emit(Instr::Narrow { dst, pointer: dst.into(), size: zero });
        self.builder.bind(done);
        dst.into()
    }
}

fn format(repr: Repr) -> Format {
    let Repr::Float(format) = repr else { unreachable!("{repr:?} is not floating") };
    format
}

fn conversion(from: Repr, to: Repr) -> Conversion {
    let width = |repr: Repr| repr.width().expect("only scalars are converted");
    match (from, to) {
        (Repr::Float(from), Repr::Float(to)) => Conversion::FloatToFloat { from, to },
        (Repr::Float(from), _) => {
            Conversion::FloatToInt { from, to: width(to), signed: to.is_signed() }
        }
        (_, Repr::Float(to)) => {
            Conversion::IntToFloat { from: width(from), to, signed: from.is_signed() }
        }
        _ => Conversion::Resize { from: width(from), to: width(to), signed: from.is_signed() },
    }
}
