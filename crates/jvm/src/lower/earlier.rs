//! Under `--entry`, notices where the call reads a field that earlier calls may have changed.
//!
//! Each field of the user's has an age in the slot after it. When the call reads an old field that
//! other code can change, a summary makes it hold any value. An exact search goes on with the first
//! call's, and gives up the proof.

use super::{
    Lowering,
    conditions::{Relation, Sides, Test},
};
use crate::{
    classes::{Change, Class, Code, Field, Linked, Member, UNCONSTRUCTED, opcodes},
    program::Native,
};
use allpaths_ir::{Instr, Operand, Width};
use cafebabe::bytecode::Opcode;

/// Other calls may come between one phase and the next. A field's age is the phase in which it was
/// last written.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    Initialisation,
    Construction,
    Call,
}

const PHASE: Member = Member::new("allpaths/model/Earlier", "phase", "I");

impl Lowering<'_> {
    /// Gives the phase before, for [`Self::resume_phase`].
    pub(super) fn enter_phase(&mut self, phase: Phase) -> Linked<Option<Operand>> {
        if !self.program.classes.has_ages {
            return Ok(None);
        }
        self.get_static(PHASE)?;
        let ([src], dst) = (self.pop()?, self.builder.reg());
        self.builder.emit(Instr::Move { dst, src });
        self.push_int(phase as i32);
        self.put_static(PHASE)?;
        Ok(Some(dst.into()))
    }

    pub(super) fn resume_phase(&mut self, before: Option<Operand>) -> Linked<()> {
        let Some(before) = before else { return Ok(()) };
        self.push(before, Width::W32);
        self.put_static(PHASE)
    }

    fn can_change(&self, field: &Field) -> Linked<bool> {
        Ok(field.has_age && self.program.classes.change_of(field)? != Change::None)
    }

    /// Comes before a read of a field of the object on top of the stack.
    pub(super) fn check_age(&mut self, field: &'static Field) -> Linked<()> {
        let can_change = self.can_change(field)?;
        if !field.has_age || (field.is_static() && !can_change) || self.is_entry_a_getter() {
            return Ok(());
        }
        let current = self.builder.label();
        self.duplicate(1, 0)?;
        self.get_slot(field.slot + 1, "I")?;
        if can_change {
            self.get_static(PHASE)?;
        } else {
            self.push_int(0);
        }
        self.jump_if(Test(Relation::Ge, Sides::Integers(Width::W32)), current)?;
        self.duplicate(1, 0)?;
        self.call_native(Native::Earlier(field), 1, field.member.descriptor)?;
        let ([value], object) = (self.pop()?, self.top()?.operand);
        self.builder.emit(Instr::SetSlot { object, slot: field.slot, value });
        self.set_age(object, field)?;
        self.builder.bind(current);
        Ok(())
    }

    /// Whether this is the entry method, and it returns a field without looking at it.
    fn is_entry_a_getter(&self) -> bool {
        let Code::Bytecode(code, _) = self.program.entry.code else { return false };
        let is_getter = matches!(
            opcodes(code),
            [(_, Opcode::Aload(0)), (_, Opcode::Getfield(_)), (_, Opcode::Areturn)]
                | [(_, Opcode::Getstatic(_)), (_, Opcode::Areturn)]
        );
        is_getter && self.member == self.program.entry.member
    }

    fn set_age(&mut self, object: Operand, field: &Field) -> Linked<()> {
        // The register must outlive the instructions that find the age.
        self.push(object, Width::W32);
        self.get_static(PHASE)?;
        self.pop().map(|[object, value]| {
            self.builder.emit(Instr::SetSlot { object, slot: field.slot + 1, value })
        })
    }

    /// Comes after a write.
    pub(super) fn renew(&mut self, object: Operand, field: &Field) -> Linked<()> {
        if self.can_change(field)? { self.set_age(object, field) } else { Ok(()) }
    }

    /// For the new object on top of the stack.
    pub(super) fn renew_all(&mut self, class: &'static Class) -> Linked<()> {
        let object = self.top()?.operand;
        class.instance_fields().try_for_each(|field| self.renew(object, field))
    }

    /// Makes the new object on top of the stack stand for any of its class.
    pub(super) fn mark_unconstructed(&mut self, class: &'static Class) -> Linked<()> {
        let (object, value) =
            (self.top()?.operand, self.builder.int(Width::W32, UNCONSTRUCTED as u64));
        for field in class.instance_fields().filter(|field| field.has_age) {
            self.builder.emit(Instr::SetSlot { object, slot: field.slot + 1, value });
        }
        Ok(())
    }
}
