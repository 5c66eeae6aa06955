//! `setjmp` and `longjmp`, as a handler and a throw.
//!
//! Each run of a function that calls `setjmp` allocates a token. A buffer holds that token, the
//! number of the call, and the value to return. `longjmp` throws the buffer, and each handler
//! passes it on unless the token is its own.
//!
//! A local that is not `volatile`, and that has changed since the `setjmp`, has no value after the
//! jump (C17 7.13.2.1p3). Each has a word with a bit for each `setjmp` that it has changed since,
//! and with the sign for a value that is lost.

use super::{Landing, Lowering};
use crate::{
    checks::Check,
    ids::Class,
    tree::{Expr, LocalId, Storage},
};
use allpaths_ir::{BinaryOp, Checks, CompareOp, Handler, Instr, Operand, Pc, Reg, Width};

const SITE_OFFSET: u32 = 8;
const VALUE_OFFSET: u32 = 12;
const LOST_BIT: u64 = 63;

impl Lowering<'_> {
    pub(super) fn prepare_landing(&mut self) {
        if self.body.calls_setjmp {
            let (token, value) = (self.builder.reg(), self.builder.reg());
            let (class, size) =
                (self.linker.class(Class::From("setjmp")), self.builder.int(self.pointer_width, 1));
            self.emit(Instr::Allocate { dst: token, class, size });
            let (mut changes, src) = (Vec::new(), self.builder.int(Width::W64, 0));
            for local in &self.body.locals {
                // gcc keeps a variable in memory once its address is taken, and there it survives.
                let word = (local.may_be_clobbered && local.storage == Storage::Register)
                    .then(|| self.builder.reg());
                word.into_iter().for_each(|dst| self.emit(Instr::Move { dst, src }));
                changes.push(word);
            }
            self.landing = Some(Landing {
                token,
                value,
                start: self.builder.here(),
                sites: Vec::new(),
                changes,
            });
        }
    }

    pub(super) fn changes_of(&self, local: LocalId) -> Option<Reg> {
        self.landing.as_ref()?.changes[local.0]
    }

    pub(super) fn note_change(&mut self, local: LocalId) {
        if let Some(dst) = self.changes_of(local) {
            let src = self.builder.int(Width::W64, (1 << LOST_BIT) - 1);
            self.emit(Instr::Move { dst, src });
        }
    }

    pub(super) fn check_not_clobbered(&mut self, local: LocalId) {
        let (Some(word), Some(variable)) =
            (self.changes_of(local), &self.body.locals[local.0].variable)
        else {
            return;
        };
        let (mark, lhs) = (self.temporaries_in_use, self.builder.int(Width::W64, 0));
        let is_kept = |dst| Instr::Compare {
            op: CompareOp::SLe,
            width: Width::W64,
            dst,
            lhs,
            rhs: word.into(),
        };
        let (condition, check) = (
            self.result(mark, is_kept),
            self.linker.check(Check::Clobbered(variable.name.clone())),
        );
        self.emit(Instr::Check { condition, check });
        self.temporaries_in_use = mark;
    }

    fn on_word(&mut self, op: BinaryOp, dst: Reg, lhs: Reg, rhs: Operand) {
        self.emit(Instr::Binary {
            op,
            width: Width::W64,
            checks: Checks::None,
            dst,
            lhs: lhs.into(),
            rhs,
        });
    }

    /// Marks the locals that have changed since that call to `setjmp` as lost, and goes on after
    /// it.
    fn resume(&mut self, number: u64, changes: &[Option<Reg>], target: Pc) {
        let lost = self.temporary();
        let [shift, sign] = [LOST_BIT - number % LOST_BIT, 1 << LOST_BIT]
            .map(|bits| self.builder.int(Width::W64, bits));
        for &word in changes.iter().flatten() {
            self.on_word(BinaryOp::Shl, lost, word, shift);
            self.on_word(BinaryOp::And, lost, lost, sign);
            self.on_word(BinaryOp::Or, word, word, lost.into());
        }
        self.builder.jump(target);
    }

    pub(super) fn set_jump(&mut self, buffer: &Expr) -> Operand {
        let (buffer, resume) = (self.value(buffer), self.builder.label());
        let landing = self.landing.as_mut().expect("the function is marked");
        let (token, dst, number) = (landing.token, landing.value, landing.sites.len() as u64);
        landing.sites.push((number, resume));
        let (words, others) =
            (landing.changes.clone(), self.builder.int(Width::W64, !(1 << (number % LOST_BIT))));
        words
            .into_iter()
            .flatten()
            .for_each(|word| self.on_word(BinaryOp::And, word, word, others));
        let (site, src) = (self.builder.int(Width::W32, number), self.builder.int(Width::W32, 0));
        self.store(buffer, 0, self.pointer_width, token.into());
        self.store(buffer, SITE_OFFSET, Width::W32, site);
        self.emit(Instr::Move { dst, src });
        self.builder.bind(resume);
        dst.into()
    }

    pub(super) fn long_jump(&mut self, operands: &[Expr; 2]) {
        let [buffer, value] = self.values(operands);
        self.store(buffer, VALUE_OFFSET, Width::W32, value);
        self.emit(Instr::Throw { exception: buffer });
    }

    pub(super) fn land(&mut self) {
        let Some(Landing { token, value, start, sites, changes }) = self.landing.take() else {
            return;
        };
        let (exception, field, pass_on) =
            (self.builder.reg(), self.builder.reg(), self.builder.label());
        let load = |dst, width, offset| Instr::Load {
            dst,
            width,
            raw: false,
            pointer: exception.into(),
            offset,
        };
        let (width, target) = (self.pointer_width, self.builder.here());
        self.builder.handler(Handler { covers: start..target, catches: None, exception, target });
        self.emit(load(field, width, 0));
        self.emit(Instr::Branch {
            op: CompareOp::Ne,
            width,
            lhs: field.into(),
            rhs: token.into(),
            target: pass_on,
        });
        self.emit(load(value, Width::W32, VALUE_OFFSET));
        self.emit(load(field, Width::W32, SITE_OFFSET));
        let stubs: Vec<_> = sites.iter().map(|site| (site.0, self.builder.label())).collect();
        self.builder.switch(Width::W32, field.into(), stubs.clone(), pass_on);
        for ((number, target), (_, stub)) in sites.into_iter().zip(stubs) {
            self.builder.bind(stub);
            self.resume(number, &changes, target);
        }
        self.builder.bind(pass_on);
        self.emit(Instr::Throw { exception: exception.into() });
    }
}
