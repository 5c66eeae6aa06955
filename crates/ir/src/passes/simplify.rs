//! Removes instructions that influence nothing, and fuses pairs that front ends emit apart.

use crate::{
    CompareOp, Conversion, Function, Instr, Operand, Pc, Reg,
    analysis::needless_uses,
    facts::{Blocks, Liveness},
};
use allpaths_smt::concrete;
use fixedbitset::FixedBitSet;

/// Makes `while (1)` a loop with no exit.
pub(super) fn fold_constant_branches(function: &mut Function) {
    for pc in 0..function.code.len() {
        if let Instr::Branch { op, width, lhs, rhs, target } = function.code[pc]
            && let (Some(lhs), Some(rhs)) = (number(function, lhs), number(function, rhs))
        {
            let is_taken = concrete::compare(op, width, lhs.into(), rhs.into());
            function.code[pc] = if is_taken { Instr::Jump { target } } else { Instr::Nop };
        }
    }
}

pub(super) fn drop_needless_uses(function: &mut Function) {
    for pc in needless_uses(function) {
        function.code[pc.index()] = Instr::Nop;
    }
}

/// Drops a check of where a pointer points if its block has made it already, as in `p->x + p->y`.
pub(super) fn drop_repeated_pointer_checks(function: &mut Function) {
    // The test without its result, and its pointer.
    let question = |instr| match instr {
        Instr::IsAligned { pointer, alignment, .. } => {
            Some((Instr::IsAligned { dst: Reg(0), pointer, alignment }, pointer))
        }
        Instr::Avoids { pointer, region, .. } => {
            Some((Instr::Avoids { dst: Reg(0), pointer, region }, pointer))
        }
        _ => None,
    };
    if !function.code.iter().any(|instr| question(*instr).is_some()) {
        return;
    }
    let blocks = Blocks::of(function);
    for block in 0..blocks.count() {
        let mut passed = Vec::new();
        for pc in blocks.pcs(block) {
            let Some(result) = function.result_of(pc) else { continue };
            let is_checked = pc != blocks.last(block)
                && matches!(function.code[pc.index() + 1], Instr::Check { condition, .. }
                    if condition == result.into());
            match question(function.code[pc.index()]).filter(|_| is_checked) {
                Some(asked) if passed.contains(&asked) => {
                    // A front end reads such a result only in its check.
                    function.code[pc.index()..][..2].fill(Instr::Nop);
                }
                asked => passed.extend(asked),
            }
            passed.retain(|(_, pointer)| *pointer != result.into());
        }
    }
}

pub(super) fn fuse_and_drop_dead_code(function: &mut Function) {
    let liveness = Liveness::of(function);
    for block in 0..liveness.blocks.count() {
        let mut live = liveness.at_exit(function, block);
        let mut pcs = liveness.blocks.pcs(block).rev().peekable();
        while let Some(mut pc) = pcs.next() {
            let is_dead =
                function.result_of(pc).is_none_or(|result| !live.contains(result.index()));
            if is_dead && function.code[pc.index()].is_pure() {
                function.code[pc.index()] = Instr::Nop;
            }
            while let Some(&earlier) = pcs.peek() {
                if function.code[earlier.index()] == Instr::Nop
                    && function.code[pc.index()] != Instr::Nop
                {
                    // Slide up over the gap, so that the pair becomes adjacent.
                    function.code.swap(earlier.index(), pc.index());
                    function.locations.swap(earlier.index(), pc.index());
                } else if !fuse(function, earlier, pc, &live) {
                    break;
                }
                pc = earlier;
                pcs.next();
            }
            liveness.step_back(function, pc, &mut live);
        }
    }
}

/// Puts the work of both instructions into the first, if it computes a temporary that only the
/// second reads.
fn fuse(function: &mut Function, first: Pc, second: Pc, live_after: &FixedBitSet) -> bool {
    let Some(temporary) = function.result_of(first).filter(|reg| !live_after.contains(reg.index()))
    else {
        return false;
    };
    match function.code[second.index()] {
        Instr::Move { dst, src } if src == temporary.into() => redirect(function, first, dst),
        Instr::Branch { op: op @ (CompareOp::Eq | CompareOp::Ne), lhs, rhs, target, .. }
            if lhs == temporary.into() && number(function, rhs) == Some(0) =>
        {
            let Some(branch) = branch_on_result(function, first, op == CompareOp::Ne, target)
            else {
                return false;
            };
            function.code[first.index()] = branch;
        }
        _ => return false,
    }
    function.code[second.index()] = Instr::Nop;
    true
}

fn redirect(function: &mut Function, pc: Pc, dst: Reg) {
    match &mut function.code[pc.index()] {
        Instr::Call { site } => function.calls[site.index()].result = Some(dst),
        instr => *instr.dst_mut().expect("it has a result") = dst,
    }
}

/// One instruction that jumps if `result != 0` equals `when`.
fn branch_on_result(function: &mut Function, pc: Pc, when: bool, target: Pc) -> Option<Instr> {
    match function.code[pc.index()] {
        Instr::Input { input, .. } => Some(Instr::Choose { input, when, target }),
        Instr::Compare { op, width, lhs, rhs, .. } => {
            let (op, lhs, rhs) = if when { (op, lhs, rhs) } else { negated(op, lhs, rhs) };
            Some(Instr::Branch { op, width, lhs, rhs, target })
        }
        Instr::Convert { conversion: Conversion::Resize { from, to, .. }, src, .. }
            if from <= to && to.bits() <= 64 =>
        {
            function.constants.push(crate::Value::int(from, 0));
            let (op, rhs) =
                (if when { CompareOp::Ne } else { CompareOp::Eq }, function.constants.len() - 1);
            Some(Instr::Branch { op, width: from, lhs: src, rhs: Operand::constant(rhs), target })
        }
        _ => None,
    }
}

fn negated(op: CompareOp, lhs: Operand, rhs: Operand) -> (CompareOp, Operand, Operand) {
    match op {
        CompareOp::Eq => (CompareOp::Ne, lhs, rhs),
        CompareOp::Ne => (CompareOp::Eq, lhs, rhs),
        CompareOp::ULt => (CompareOp::ULe, rhs, lhs),
        CompareOp::ULe => (CompareOp::ULt, rhs, lhs),
        CompareOp::SLt => (CompareOp::SLe, rhs, lhs),
        CompareOp::SLe => (CompareOp::SLt, rhs, lhs),
    }
}

fn number(function: &Function, operand: Operand) -> Option<u64> {
    function.constants.get(operand.index()).filter(|_| operand.is_constant())?.as_number()
}
