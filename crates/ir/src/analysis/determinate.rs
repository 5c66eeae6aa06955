//! Finds the `Use` and `JumpIfUnwritten` instructions whose register holds a determinate value on
//! every way there.

use crate::{Function, Instr, Kind, Operand, Pc, facts::Blocks};
use fixedbitset::FixedBitSet;

pub(crate) fn needless_uses(function: &Function) -> Vec<Pc> {
    let is_use = |pc: &Pc| {
        matches!(function.code[pc.index()], Instr::Use { .. } | Instr::JumpIfUnwritten { .. })
    };
    if !function.pcs().any(|pc| is_use(&pc)) {
        return Vec::new();
    }
    let blocks = Blocks::of(function);
    // For each block, the registers that may be indeterminate at its entry. A handler knows
    // nothing.
    let mut doubtful = vec![FixedBitSet::with_capacity(function.registers); blocks.count()];
    for entry in function.handlers.iter().map(|handler| handler.target).chain([Pc(0)]) {
        doubtful[blocks.containing(entry)].insert_range(..);
    }
    loop {
        let (mut changed, mut needless) = (false, Vec::new());
        for block in 0..blocks.count() {
            let mut now = doubtful[block].clone();
            for pc in blocks.pcs(block) {
                if let Instr::Use { reg, .. } = function.code[pc.index()] {
                    needless.extend((!now.contains(reg.index())).then_some(pc));
                    now.remove(reg.index());
                } else if let Instr::JumpIfUnwritten { reg, .. } = function.code[pc.index()] {
                    needless.extend((!now.contains(reg.index())).then_some(pc));
                } else if let Some(result) = function.result_of(pc) {
                    now.set(result.index(), may_give_indeterminate(function, pc, &now));
                }
            }
            function.successors_of(blocks.last(block), |next| {
                let next = &mut doubtful[blocks.containing(next)];
                changed |= !now.is_subset(next);
                next.union_with(&now);
            });
        }
        if !changed {
            return needless;
        }
    }
}

fn may_give_indeterminate(function: &Function, pc: Pc, doubtful: &FixedBitSet) -> bool {
    let is_doubtful = |operand: Operand| match operand.reg() {
        Some(reg) => doubtful.contains(reg.index()),
        None => function.constants[operand.index()].kind() == Kind::Indeterminate,
    };
    match function.code[pc.index()] {
        Instr::Move { src, .. }
        | Instr::Convert { src, .. }
        | Instr::Widen { pointer: src, .. } => is_doubtful(src),
        Instr::Select { then, otherwise, .. } => is_doubtful(then) || is_doubtful(otherwise),
        Instr::Load { raw, .. } => raw,
        Instr::Call { .. } | Instr::GetSlot { .. } => true,
        _ => false,
    }
}
