//! The places that jumps and handlers lead to, and the shape of the operand stack at each.

use super::{Join, Walk, jumps, moved};
use crate::{classes::Linked, descriptor::REFERENCE};
use allpaths_ir::{Handler, Instr, Pc, Width};
use cafebabe::{
    attributes::{CodeData, StackMapEntry, VerificationType},
    bytecode::Opcode,
};

impl Walk<'_> {
    pub(super) fn find_joins(&mut self, code: &'static CodeData<'static>) -> Linked<()> {
        for (offset, opcode) in self.opcodes {
            jumps(opcode)
                .into_iter()
                .try_for_each(|by| self.add_join(moved(*offset, by)).map(drop))?;
        }
        self.subroutine_returns()
            .into_iter()
            .try_for_each(|offset| self.add_join(offset).map(drop))?;
        for entry in &code.exception_table {
            let join = self.add_join(entry.handler_pc.into())?;
            join.shape = Some(vec![REFERENCE]);
            let target = join.label;
            let [start, end] = [entry.start_pc, entry.end_pc].map(usize::from);
            if !self.is_instruction(start) || !(self.is_instruction(end) || end == code.code.len())
            {
                return Err(self.lowering.malformed("a handler covers part of an instruction"));
            }
            let builder = &mut self.lowering.builder;
            let [start, end] = [start, end]
                .map(|at| *self.boundaries.entry(at).or_insert_with(|| builder.label()));
            let catches = entry.catch_type.as_deref().map(|class| self.lowering.class_id(class));
            let exception = self.lowering.temporary(0);
            self.lowering.builder.handler(Handler {
                covers: start..end,
                catches,
                exception,
                target,
            });
        }
        Ok(())
    }

    fn is_instruction(&self, offset: usize) -> bool {
        self.opcodes.binary_search_by_key(&offset, |(at, _)| *at).is_ok()
    }

    fn add_join(&mut self, offset: usize) -> Linked<&mut Join> {
        if !self.is_instruction(offset) {
            return Err(self.lowering.malformed("a jump leads to no instruction"));
        }
        let builder = &mut self.lowering.builder;
        let join = self.joins.entry(offset).or_insert_with(|| Join {
            label: builder.label(),
            arrivals: 0,
            shape: None,
        });
        join.arrivals += 1;
        Ok(join)
    }

    /// The instructions that follow a `jsr`.
    pub(super) fn subroutine_returns(&self) -> Vec<usize> {
        self.opcodes
            .windows(2)
            .filter(|pair| matches!(pair[0].1, Opcode::Jsr(_)))
            .map(|pair| pair[1].0)
            .collect()
    }

    /// Gives the shape at joins that only a later jump leads to (JVMS 4.7.4).
    pub(super) fn read_stack_map(&mut self, frames: &[StackMapEntry<'_>]) {
        let mut least = 0;
        for frame in frames {
            let (delta, stack) = match frame {
                StackMapEntry::SameLocals1StackItem { offset_delta, stack } => {
                    (offset_delta, std::slice::from_ref(stack))
                }
                StackMapEntry::FullFrame { offset_delta, stack, .. } => (offset_delta, &stack[..]),
                StackMapEntry::Same { offset_delta }
                | StackMapEntry::Chop { offset_delta, .. }
                | StackMapEntry::Append { offset_delta, .. } => (offset_delta, &[][..]),
            };
            let width = |entry: &VerificationType<'_>| match entry {
                VerificationType::Long | VerificationType::Double => Width::W64,
                _ => Width::W32,
            };
            let offset = least + usize::from(*delta);
            self.joins
                .entry(offset)
                .and_modify(|join| join.shape = Some(stack.iter().map(width).collect()));
            least = offset + 1;
        }
    }

    /// Prepares for the instruction at `offset`, and tells whether control joins there.
    pub(super) fn arrive(&mut self, offset: usize) -> Linked<bool> {
        self.lowering.held.clear();
        let is_join = self.joins.get(&offset).is_some_and(|join| join.arrivals > 0);
        if is_join {
            if self.falls_through {
                self.lowering.settle(0)?;
                self.label(offset)?;
            }
            let join = self.joins.get_mut(&offset).expect("it was found above");
            self.lowering.builder.bind(join.label);
            for (_, head) in self.inner_heads.get(&offset).into_iter().flatten().rev() {
                self.lowering.builder.emit(Instr::Nop);
                self.lowering.builder.bind(*head);
            }
            self.lowering.stack.clear();
            for (index, width) in join.shape.get_or_insert_default().iter().enumerate() {
                let reg = self.lowering.temporary(index);
                self.lowering.push(reg, *width);
            }
            self.falls_through = true;
        }
        self.mark(offset);
        Ok(is_join)
    }

    /// The label of a join, for a jump with the stack as it is now.
    pub(super) fn label(&mut self, offset: usize) -> Linked<Pc> {
        let shape: Vec<_> = self.lowering.stack.iter().map(|entry| entry.width).collect();
        let join = self.joins.get_mut(&offset).expect("every jump's target is a join");
        if *join.shape.get_or_insert_with(|| shape.clone()) != shape {
            return Err(self
                .lowering
                .malformed("the operand stack differs between two ways to one place"));
        }
        let from = self.opcodes[self.next.saturating_sub(1)].0;
        let inner = self
            .inner_heads
            .get(&offset)
            .into_iter()
            .flatten()
            .find(|(end, _)| (offset..=*end).contains(&from));
        Ok(inner.map_or(join.label, |(_, head)| *head))
    }
}
