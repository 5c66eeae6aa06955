//! Checks what a function's declarations promise of its pointers.

use super::Translator;
use crate::{
    checks::Check,
    ids::{Linked, Native},
    syntax::{DeclRef, Promise},
    tree::{Expr, Repr},
};
use rucc_sema::DeclId;

impl Translator<'_> {
    fn promise(&self, function: DeclId) -> Option<Promise> {
        self.unit
            .promises
            .of(self.unit.tast[function].name?)
            .filter(|_| self.checks_language())
            .cloned()
    }

    /// Checks the arguments of a call by name. The library's models check their own.
    pub(super) fn check_arguments(
        &mut self,
        function: Option<DeclId>,
        callee: Option<&Linked>,
        arguments: &mut [Expr],
    ) {
        let linker = &self.draft.linker;
        let is_own = callee.is_some_and(|it| {
            linker.users_body(it).is_some()
                || matches!(it, Linked::Stub(_))
                || linker.is_harmless(&linker.name_of(it))
        });
        let Some(function) = function.filter(|_| is_own) else { return };
        let Some(promise) = self.promise(function) else { return };
        for (index, argument) in arguments.iter_mut().enumerate() {
            if matches!(argument.repr, Repr::Pointer(_)) && promise.forbids_null(index) {
                let mut steps = Vec::new();
                let pointer =
                    self.draft.share(&mut steps, std::mem::replace(argument, Expr::NOTHING));
                steps.push(self.check_not_null(pointer.clone(), function, index));
                *argument = pointer.after(steps);
            }
        }
    }

    fn check_not_null(&mut self, pointer: Expr, function: DeclId, index: usize) -> Expr {
        let (name, position) = (self.unit.name(DeclRef(function)), index + 1);
        let message =
            format!("argument {position} of `{name}` is null, which its declaration rules out");
        self.draft.check(pointer.convert(Repr::TRUTH), Check::Promise(message.into()))
    }

    /// Checks the arguments again as the function begins, since a call through a pointer sees no
    /// promise.
    pub(super) fn check_promises(&mut self, code: &mut Vec<Expr>, function: DeclId) {
        let (unit, tast) = (self.unit, &self.unit.tast);
        let Some(promise) = self.promise(function) else { return };
        self.never_returns_null = promise.never_returns_null;
        // The entry may take them for granted.
        if self
            .draft
            .linker
            .verified
            .is_some_and(|entry| entry.unit == unit.id && entry.decl.0 == function)
        {
            return;
        }
        for (index, &parameter) in tast[tast[function].params].iter().enumerate() {
            if !promise.forbids_null(index) || unit.pointee(tast[parameter].ty).is_none() {
                continue;
            }
            let pointer = self.draft.read(self.locals[&parameter]);
            code.push(self.check_not_null(pointer.clone(), function, index));
            let element = unit.pointee(tast[parameter].ty).and_then(|element| unit.size(element));
            let size = match (promise.long_enough.get(&index), tast.adjusted_from(parameter)) {
                (Some(_), Some(array)) => self.size_of(array).ok(),
                (Some(length), None) => length.zip(element).map(|(length, each)| {
                    self.draft.size().constant(u128::from(length) * u128::from(each))
                }),
                (None, _) => None,
            };
            if let Some(size) = size {
                code.push(self.draft.native(
                    Native::CheckReadable,
                    vec![pointer, size],
                    Repr::Void,
                ));
            }
        }
    }

    pub(super) fn checked_result(&mut self, value: Expr) -> Expr {
        if !self.never_returns_null {
            return value;
        }
        let (mut steps, message) = (
            Vec::new(),
            format!(
                "`{}` returns null, and has the attribute `returns_nonnull`",
                self.draft.body.name
            ),
        );
        let value = self.draft.share(&mut steps, value);
        steps.push(
            self.draft.check(value.clone().convert(Repr::TRUTH), Check::Promise(message.into())),
        );
        value.after(steps)
    }
}
