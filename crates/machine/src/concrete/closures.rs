//! Compiles a loop into chains of closures, one closure for each instruction.
//!
//! A closure has its operator and width as constants, reads its operands from a table that needs no
//! bounds check, and ends by jumping to the next. A chain runs from a place that is jumped to, up
//! to the next such place.

use super::{
    chain::{Chain, Exit, Link, Slot},
    operators,
    specialised::{binary, branch, convert, float_binary, get_element, load, set_element, store},
};
use crate::state::HeadFilter;
use allpaths_ir::{Function, FunctionId, Instr, Loop, Operand, Pc, Value};

pub(super) struct Compiler<'f> {
    id: FunctionId,
    function: &'f Function,
    /// What each slot stands for.
    pub operands: Vec<Operand>,
}

impl<'f> Compiler<'f> {
    /// Bounds the stack where the last call of a closure is not made a jump.
    pub const LONGEST_CHAIN: u32 = 48;

    pub fn new(id: FunctionId, function: &'f Function) -> Compiler<'f> {
        Compiler { id, function, operands: Vec::new() }
    }

    /// For each instruction of the loop, the chain that begins there.
    pub fn chains(&mut self, nest: &Loop) -> Vec<Option<Chain>> {
        let mut is_target = vec![false; self.function.code.len() + 1];
        for pc in (nest.head.0..=nest.end.0).map(Pc) {
            self.function.jumps_of(pc, |target| is_target[target.index()] = true);
        }
        let ends_chain = |pc: u32| pc > nest.end.0 || is_target[pc as usize];
        let (mut chains, mut next_start) = (Vec::new(), nest.head.0);
        for start in nest.head.0..=nest.end.0 {
            // A run begins just after a head, so that instruction is in two chains.
            let follows_head = start > 0
                && matches!(self.function.code[start as usize - 1], Instr::LoopHead { .. });
            chains.push((start == next_start || follows_head).then(|| {
                let limit = start + Self::LONGEST_CHAIN;
                let end = (start + 1..limit).find(|pc| ends_chain(*pc)).unwrap_or(limit);
                next_start = if start == next_start { end } else { next_start };
                self.chain(start, end)
            }));
        }
        chains
    }

    fn chain(&mut self, start: u32, end: u32) -> Chain {
        let exit_before = |pc: u32| Exit { steps: pc - start, next: Pc(pc) };
        (start..end).rev().fold(leaves_by(exit_before(end)), |rest, pc| {
            let before = exit_before(pc);
            self.link(self.function.code[pc as usize], Link { before, rest })
                .unwrap_or_else(|| leaves_by(before))
        })
    }

    /// `None` once the slots are used up.
    fn slot(&mut self, operand: impl Into<Operand>) -> Option<Slot> {
        let operand = operand.into();
        let known = self.operands.iter().position(|other| *other == operand);
        let slot = u8::try_from(known.unwrap_or(self.operands.len())).ok()?;
        self.operands.extend(known.is_none().then_some(operand));
        Some(Slot(slot))
    }

    fn link(&mut self, instr: Instr, link: Link) -> Option<Chain> {
        match instr {
            Instr::Nop => Some(link.rest),
            Instr::Jump { target } => {
                Some(leaves_by(Exit { steps: link.before.steps + 1, next: target }))
            }
            Instr::LoopHead { id } => {
                let head = HeadFilter::bit(self.id, id);
                link.does(move |c| c.heads.skip_bit(head).then_some(()))
            }
            Instr::Branch { op, width, lhs, rhs, target } => {
                branch(link, op, width, [self.slot(lhs)?, self.slot(rhs)?], target)
            }
            Instr::Switch { width, value, table } => {
                let (value, before) = (self.slot(value)?, link.before);
                Some(Box::new(move |c| {
                    let Some(value) = c.get(value).as_number_of(width) else { return before };
                    let next = c.function.switches[table.index()].target(value);
                    c.function.note_branch_to(next);
                    Exit { steps: before.steps + 1, next }
                }))
            }
            Instr::Use { reg, .. } | Instr::JumpIfUnwritten { reg, .. } => {
                let reg = self.slot(reg)?;
                link.does(move |c| operators::is_determinate(c.get(reg)).then_some(()))
            }
            Instr::Assume { condition } | Instr::Check { condition, .. } => {
                let condition = self.slot(condition)?;
                link.does(move |c| (c.get(condition) == Value::TRUE).then_some(()))
            }
            _ => self.computation(instr, link),
        }
    }

    fn computation(&mut self, instr: Instr, link: Link) -> Option<Chain> {
        match instr {
            Instr::Move { dst, src } => {
                let (dst, src) = (self.slot(dst)?, self.slot(src)?);
                link.does(move |c| c.set(dst, c.get(src)))
            }
            Instr::Binary { op, width, checks, dst, lhs, rhs } => {
                binary(link, op, width, checks, [self.slot(dst)?, self.slot(lhs)?, self.slot(rhs)?])
            }
            Instr::Compare { op, width, dst, lhs, rhs } => {
                let (dst, lhs, rhs) = (self.slot(dst)?, self.slot(lhs)?, self.slot(rhs)?);
                link.does(move |c| {
                    c.set(dst, Value::bool(c.objects.compare(op, width, c.get(lhs), c.get(rhs))?))
                })
            }
            Instr::Select { dst, condition, then, otherwise } => {
                let (dst, condition) = (self.slot(dst)?, self.slot(condition)?);
                let (then, otherwise) = (self.slot(then)?, self.slot(otherwise)?);
                link.does(move |c| {
                    c.set(dst, operators::select(c.get(condition), c.get(then), c.get(otherwise))?)
                })
            }
            Instr::FloatBinary { op, format, dst, lhs, rhs } => {
                float_binary(link, op, format, [self.slot(dst)?, self.slot(lhs)?, self.slot(rhs)?])
            }
            Instr::FloatUnary { op, format, dst, src } => {
                let (dst, src) = (self.slot(dst)?, self.slot(src)?);
                link.does(move |c| c.set(dst, operators::float_unary(op, format, c.get(src))?))
            }
            Instr::FloatCompare { op, format, dst, lhs, rhs } => {
                let (dst, lhs, rhs) = (self.slot(dst)?, self.slot(lhs)?, self.slot(rhs)?);
                link.does(move |c| {
                    c.set(
                        dst,
                        Value::bool(operators::float_compare(op, format, c.get(lhs), c.get(rhs))?),
                    )
                })
            }
            Instr::Convert { conversion, dst, src } => {
                convert(link, conversion, self.slot(dst)?, self.slot(src)?)
            }
            _ => self.access(instr, link),
        }
    }

    fn access(&mut self, instr: Instr, link: Link) -> Option<Chain> {
        match instr {
            Instr::Load { dst, width, pointer, offset, .. } => {
                load(link, width, self.slot(dst)?, self.slot(pointer)?, offset)
            }
            Instr::Store { width, pointer, offset, value } => {
                store(link, width, self.slot(pointer)?, offset, self.slot(value)?)
            }
            Instr::Narrow { dst, pointer, size } => {
                let (dst, pointer, size) = (self.slot(dst)?, self.slot(pointer)?, self.slot(size)?);
                link.does(move |c| c.set(dst, c.objects.narrow(c.get(pointer), c.get(size))?))
            }
            Instr::Widen { dst, pointer, size } => {
                let (dst, pointer, size) = (self.slot(dst)?, self.slot(pointer)?, self.slot(size)?);
                link.does(move |c| c.set(dst, c.objects.widen(c.get(pointer), c.get(size))?))
            }
            Instr::IsAligned { dst, pointer, alignment } => {
                let (dst, pointer) = (self.slot(dst)?, self.slot(pointer)?);
                link.does(move |c| c.set(dst, c.objects.is_aligned(c.get(pointer), alignment)?))
            }
            Instr::Avoids { dst, pointer, region } => {
                let (dst, pointer) = (self.slot(dst)?, self.slot(pointer)?);
                link.does(move |c| c.set(dst, c.objects.avoids(c.get(pointer), region)?))
            }
            Instr::GetElement { dst, width, signed, array, index } => get_element(
                link,
                width,
                signed,
                [self.slot(dst)?, self.slot(array)?, self.slot(index)?],
            ),
            Instr::SetElement { width, array, index, value } => {
                set_element(link, width, [self.slot(array)?, self.slot(index)?, self.slot(value)?])
            }
            Instr::GetSlot { dst, object, slot } => {
                let (dst, object) = (self.slot(dst)?, self.slot(object)?);
                link.does(move |c| c.set(dst, c.objects.slot(c.get(object), slot)?))
            }
            Instr::SetSlot { object, slot, value } => {
                let (object, value) = (self.slot(object)?, self.slot(value)?);
                link.does(move |c| c.objects.set_slot(c.get(object), slot, c.get(value)))
            }
            Instr::Length { dst, array } => {
                let (dst, array) = (self.slot(dst)?, self.slot(array)?);
                link.does(move |c| c.set(dst, c.objects.length(c.get(array))?))
            }
            _ => None,
        }
    }
}

fn leaves_by(exit: Exit) -> Chain {
    Box::new(move |_| exit)
}
