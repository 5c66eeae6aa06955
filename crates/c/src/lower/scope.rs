//! Where locals live, and for how long (C17 6.2.4p6).
//!
//! A scope's blocks are allocated on every way into it, a jump's included, and released on every
//! way out. A function that calls `setjmp` can be entered anywhere, so all of its locals live as
//! long as it does.

use super::Lowering;
use crate::{
    ids::{Class, Guard, Native},
    tree::{Expr, Label, Local, LocalId, Repr, ScopeId, Storage},
};
use allpaths_ir::{Instr, Operand, Place, Reg, Width};

impl<'a> Lowering<'a> {
    pub(super) fn prologue(&mut self) {
        let scopes = if self.body.calls_setjmp { self.body.scopes.len() } else { 1 };
        (0..scopes).for_each(|scope| self.begin_lives(ScopeId(scope)));
        for (index, local) in self.body.locals[..self.body.parameters].iter().enumerate() {
            let (to, from) = (self.homes[index].into(), Reg::at(index).into());
            match (local.storage, local.repr.width()) {
                (Storage::Block(_), Some(width)) => self.store(to, 0, width, from),
                (Storage::Block(size), None) => {
                    let size = self.builder.int(self.pointer_width, size);
                    self.emit(Instr::CopyBytes { to, from, size });
                }
                _ => {}
            }
        }
    }

    fn locals_of(
        &self,
        scope: ScopeId,
    ) -> impl DoubleEndedIterator<Item = (LocalId, &'a Local)> + use<'a> {
        let body = self.body;
        body.scopes[scope.0].locals.iter().map(|id| (*id, &body.locals[id.0]))
    }

    fn begin_lives(&mut self, scope: ScopeId) {
        for (id, local) in self.locals_of(scope) {
            match local.storage {
                Storage::Block(size) => {
                    let size = self.builder.int(self.pointer_width, size);
                    self.allocate(id, size);
                }
                _ if self.needs_clearing(id) => self.clear(id),
                _ => {}
            }
        }
    }

    /// Whether a local's register could be read while it still holds another's value.
    fn needs_clearing(&self, id: LocalId) -> bool {
        let local = &self.body.locals[id.0];
        id.0 >= self.body.parameters
            && (local.is_doubtful || local.storage == Storage::VariableLength)
    }

    fn clear(&mut self, local: LocalId) {
        let src = self.indeterminate(self.width(self.body.locals[local.0].repr));
        self.emit(Instr::Move { dst: self.homes[local.0], src });
    }

    fn allocate(&mut self, id: LocalId, size: Operand) {
        let local = &self.body.locals[id.0];
        let variable = local.variable.as_ref().map(|variable| (variable.name.clone(), variable.ty));
        let class = self.linker.class(Class::Local { variable, alignment: local.alignment });
        self.emit(Instr::Allocate { dst: self.homes[id.0], class, size });
    }

    pub(super) fn allocate_array(&mut self, local: LocalId, size: &Expr) {
        let size = self.value(size);
        self.emit(Instr::Release { pointer: self.homes[local.0] });
        self.allocate(local, size);
    }

    pub(super) fn alloca(&mut self, size: &Expr) -> Operand {
        let (mark, size, class) =
            (self.temporaries_in_use, self.value(size), self.linker.class(Class::From("alloca")));
        self.result(mark, |dst| Instr::Allocate { dst, class, size })
    }

    pub(super) fn forget(&mut self, id: LocalId) {
        let local = &self.body.locals[id.0];
        match local.storage {
            Storage::Register => self.clear(id),
            // Where unwritten memory is an input, what the block holds is as good as any other.
            Storage::Block(size) if self.body.has_gotos && self.linker.policy.checks_all => {
                let (byte, size) =
                    (self.indeterminate(Width::W8), self.builder.int(self.pointer_width, size));
                self.emit(Instr::FillBytes { to: self.homes[id.0].into(), byte, size });
            }
            _ => {}
        }
    }

    pub(super) fn set_read_only(&mut self, id: LocalId, is_read_only: bool) {
        let local = &self.body.locals[id.0];
        if local.is_constant && local.storage != Storage::Register {
            let guard = self.linker.native(Native::Guard(Guard::SetReadOnly(is_read_only)));
            self.builder.call(guard, &[self.homes[id.0].into()], None);
        }
    }

    pub(super) fn declare(&mut self, id: LocalId) {
        self.set_read_only(id, true);
        let (local, home) = (&self.body.locals[id.0], self.homes[id.0]);
        let Some(variable) = &local.variable else { return };
        let place = if local.storage == Storage::Register {
            Place::Register(home)
        } else {
            Place::Block(home)
        };
        let may_hold_pointer = match local.repr {
            Repr::Int { width, signed } => {
                width == self.pointer_width && (!signed || width == Width::W64)
            }
            repr => !matches!(repr, Repr::Float(_)),
        };
        let declared = self.builder.declare(variable.name.clone(), variable.ty, place);
        self.in_view.push(declared);
        let declared = self.builder.variable_mut(declared);
        declared.is_parameter = id.0 < self.body.parameters;
        declared.is_pinned = local.may_hold_descriptor
            || (may_hold_pointer && !self.body.is_library && self.linker.can_leak());
    }

    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, in_view) = (std::mem::replace(&mut self.scope, scope), self.in_view.len());
        self.enter(scope);
        let result = inside(self);
        self.leave(scope);
        self.in_view.drain(in_view..).for_each(|variable| self.builder.end_scope(variable));
        self.scope = outer;
        result
    }

    fn enter(&mut self, scope: ScopeId) {
        if !self.body.calls_setjmp {
            self.begin_lives(scope);
        }
    }

    fn leave(&mut self, scope: ScopeId) {
        self.clean_up(scope);
        for (id, local) in self.locals_of(scope).rev() {
            if local.storage != Storage::Register && !self.body.calls_setjmp {
                self.emit(Instr::Release { pointer: self.homes[id.0] });
            }
        }
    }

    fn clean_up(&mut self, scope: ScopeId) {
        self.locals_of(scope)
            .rev()
            .filter_map(|(_, local)| local.cleanup.as_ref())
            .for_each(|call| self.effect(call));
    }

    /// Whether leaving the scope takes no instruction.
    pub(super) fn is_free_to_leave(&self, scope: ScopeId) -> bool {
        self.locals_of(scope).all(|(_, local)| local.storage == Storage::Register)
    }

    /// The scope and those around it, from the innermost.
    fn enclosing(&self, scope: ScopeId) -> Vec<ScopeId> {
        std::iter::successors(Some(scope), |scope| self.body.scopes[scope.0].parent).collect()
    }

    /// The scopes that a jump leaves and those that it enters, each from the innermost.
    fn crossing(&self, label: Label) -> (Vec<ScopeId>, Vec<ScopeId>) {
        let (mut left, mut entered) =
            (self.enclosing(self.scope), self.enclosing(self.body.labels[label.0]));
        while left.last().is_some_and(|outermost| entered.last() == Some(outermost)) {
            left.pop();
            entered.pop();
        }
        (left, entered)
    }

    pub(super) fn is_plain_jump(&self, label: Label) -> bool {
        let (left, entered) = self.crossing(label);
        left.into_iter().chain(entered).all(|scope| self.body.scopes[scope.0].locals.is_empty())
    }

    pub(super) fn go_to(&mut self, label: Label) {
        let (left, entered) = self.crossing(label);
        left.into_iter().for_each(|scope| self.leave(scope));
        entered.into_iter().rev().for_each(|scope| self.enter(scope));
        self.builder.jump(self.labels[label.0]);
    }

    /// The frame's blocks end with it.
    pub(super) fn give_back(&mut self, value: Option<&Expr>) {
        let value = value.map(|value| self.value(value));
        self.enclosing(self.scope).into_iter().for_each(|scope| self.clean_up(scope));
        self.emit(Instr::Return { value });
    }
}
