//! The operand stack at the time of lowering, and the choice of temporaries.

use super::{Entry, Lowering};
use crate::classes::Linked;
use allpaths_ir::{Instr, Operand, Reg, Value, Width};

impl Lowering<'_> {
    pub(super) fn push(&mut self, operand: impl Into<Operand>, width: Width) {
        self.stack.push(Entry { operand: operand.into(), width });
    }

    pub(super) fn push_value(&mut self, value: Value) {
        let operand = self.builder.constant(value);
        self.push(operand, value.width());
    }

    pub(super) fn push_int(&mut self, number: i32) {
        self.push_value(Value::int(Width::W32, number as u64));
    }

    /// Pushes the register for an instruction's result. It may be one of that instruction's
    /// operands.
    pub(super) fn push_result(&mut self, width: Width) -> Reg {
        self.held.clear();
        let reg = self.free_temporary();
        self.push(reg, width);
        reg
    }

    /// A register for an intermediate value, until the next result is pushed.
    pub(super) fn scratch(&mut self) -> Reg {
        let reg = self.free_temporary();
        self.held.push(reg.into());
        reg
    }

    /// Emits an instruction whose result is intermediate.
    pub(super) fn compute(&mut self, instr: impl FnOnce(Reg) -> Instr) -> Operand {
        let dst = self.scratch();
        self.builder.emit(instr(dst));
        dst.into()
    }

    /// Emits an instruction, and pushes its result.
    pub(super) fn produce(&mut self, width: Width, instr: impl FnOnce(Reg) -> Instr) {
        let dst = self.push_result(width);
        self.builder.emit(instr(dst));
    }

    fn free_temporary(&mut self) -> Reg {
        let mut index = self.stack.len();
        loop {
            let reg = self.temporary(index);
            if !self.held.contains(&reg.into())
                && !self.stack.iter().any(|entry| entry.operand == reg.into())
            {
                return reg;
            }
            index += 1;
        }
    }

    pub(super) fn temporary(&mut self, index: usize) -> Reg {
        while self.temporaries.len() <= index {
            self.temporaries.push(self.builder.reg());
        }
        self.temporaries[index]
    }

    /// Where the top `count` entries start.
    pub(super) fn below(&self, count: usize) -> Linked<usize> {
        self.stack
            .len()
            .checked_sub(count)
            .ok_or_else(|| self.malformed("the operand stack underflows"))
    }

    pub(super) fn top(&self) -> Linked<Entry> {
        Ok(self.stack[self.below(1)?])
    }

    /// The deepest first.
    pub(super) fn pop_many(&mut self, count: usize) -> Linked<Vec<Operand>> {
        let operands: Vec<_> =
            self.stack.drain(self.below(count)?..).map(|entry| entry.operand).collect();
        self.held.extend(&operands);
        Ok(operands)
    }

    pub(super) fn pop<const COUNT: usize>(&mut self) -> Linked<[Operand; COUNT]> {
        let operands = self.pop_many(COUNT)?;
        Ok(std::array::from_fn(|index| operands[index]))
    }

    /// Pushes the entry at `index` again.
    pub(super) fn push_copy(&mut self, index: usize) {
        self.stack.push(self.stack[index]);
    }

    /// Drops the entries from `index` up, but for the top one.
    pub(super) fn keep_top_at(&mut self, index: usize) {
        self.stack.drain(index..self.stack.len() - 1);
    }

    /// Where the top `words` start, as the JVM counts: a `long` or a `double` has two.
    pub(super) fn below_words(&self, words: u32) -> Linked<usize> {
        let (mut count, mut taken) = (0, 0);
        while taken < words {
            count += 1;
            taken += self.stack[self.below(count)?].width.bits() / 32;
        }
        self.below(count)
    }

    /// Copies the top `words`, and puts the copy below `under` more.
    pub(super) fn duplicate(&mut self, words: u32, under: u32) -> Linked<()> {
        let (copy, at) =
            (self.stack[self.below_words(words)?..].to_vec(), self.below_words(words + under)?);
        self.stack.splice(at..at, copy);
        Ok(())
    }

    /// Keeps the value of a register that is about to be written, for the entries that name it.
    pub(super) fn preserve(&mut self, reg: Reg) {
        if self.stack.iter().any(|entry| entry.operand == reg.into()) {
            let copy = self.compute(|dst| Instr::Move { dst, src: reg.into() });
            self.stack
                .iter_mut()
                .filter(|entry| entry.operand == reg.into())
                .for_each(|entry| entry.operand = copy);
        }
    }

    /// Moves the entries below the top `spared` to their fixed registers.
    pub(super) fn settle(&mut self, spared: usize) -> Linked<()> {
        for index in 0..self.below(spared)? {
            let dst = self.temporary(index);
            if self.stack[index].operand != dst.into() {
                self.preserve(dst);
                self.builder.emit(Instr::Move { dst, src: self.stack[index].operand });
                self.stack[index].operand = dst.into();
            }
        }
        Ok(())
    }
}
