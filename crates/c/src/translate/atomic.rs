//! The atomic builtins. With one thread they are plain reads and writes.

use super::Translator;
use crate::{
    syntax::{Translated, unsupported},
    tree::{Expr, Repr},
};
use allpaths_ir::{BinaryOp, CompareOp};
use rucc_sema::{AtomicOp, ExprList, Rmw};

impl Translator<'_> {
    pub(super) fn atomic(&mut self, op: AtomicOp, arguments: ExprList) -> Translated {
        let (unit, mut steps) = (self.unit, Vec::new());
        let ids = &unit.tast[arguments];
        let Some(&first) = ids.first() else { return Ok(Expr::NOTHING) };
        let repr = match unit.pointee(unit.tast[first].ty).map(|object| unit.repr(object)) {
            _ if op == AtomicOp::TestAndSet => Repr::BYTE,
            Some(Repr::Void) => Repr::BYTE,
            Some(repr) if repr.width().is_some() => repr,
            _ => return unsupported("an atomic operation on an aggregate"),
        };
        let mut operands = Vec::new();
        for &id in ids {
            let value = self.value(id);
            operands.push(self.draft.keep(&mut steps, value));
        }
        let operand = |index: usize| operands[index].clone();
        let store = |value: Expr| operand(0).store(value.convert(repr));
        if op == AtomicOp::Store {
            return Ok(store(operand(1)).after(steps));
        }
        let old = self.draft.keep(&mut steps, operand(0).load(repr));
        let equals = |expected: Expr| {
            let bits = Repr::unsigned(repr.width().expect("it is a scalar"));
            old.clone()
                .reinterpret(bits)
                .compare(CompareOp::Eq, expected.convert(repr).reinterpret(bits))
        };
        let (effect, result) = match op {
            AtomicOp::Load | AtomicOp::Store | AtomicOp::Fence | AtomicOp::SignalFence => {
                (Expr::NOTHING, old)
            }
            AtomicOp::LoadInto => (operand(1).store(old), Expr::NOTHING),
            AtomicOp::Exchange => (store(operand(1)), old),
            AtomicOp::ExchangeInto => (store(operand(1)), operand(2).store(old)),
            AtomicOp::TestAndSet => (store(repr.constant(1)), old),
            AtomicOp::SwapBool => (equals(operand(1)).then(store(operand(2))), equals(operand(1))),
            AtomicOp::SwapValue => (equals(operand(1)).then(store(operand(2))), old),
            AtomicOp::CompareExchange => {
                let matches = self.draft.keep(&mut steps, equals(operand(1).load(repr)));
                (matches.clone().choose(store(operand(2)), operand(1).store(old)), matches)
            }
            AtomicOp::Fetch(how) => {
                (store(combine(how, old.clone(), operand(1).convert(repr))), old)
            }
            AtomicOp::Update(how) => {
                (Expr::NOTHING, store(combine(how, old, operand(1).convert(repr))))
            }
        };
        steps.push(effect);
        Ok(result.after(steps))
    }
}

/// Wraps, even for a signed type (C17 7.17.7.5p3).
fn combine(how: Rmw, old: Expr, operand: Expr) -> Expr {
    match how {
        Rmw::Add => old.binary(BinaryOp::Add, operand),
        Rmw::Sub => old.binary(BinaryOp::Sub, operand),
        Rmw::And => old.binary(BinaryOp::And, operand),
        Rmw::Nand => old.binary(BinaryOp::And, operand).binary_with(BinaryOp::Xor, u128::MAX),
        Rmw::Or => old.binary(BinaryOp::Or, operand),
        Rmw::Xor => old.binary(BinaryOp::Xor, operand),
    }
}
