//! `restrict` on a parameter (C17 6.7.3.1): what is changed while the function runs, and is
//! accessed through that pointer, may be accessed through no other.
//!
//! Nothing is recorded unless the pointer shares its block with another parameter, or with a
//! variable that the function names. Then each access of the function's marks its bytes in a
//! ledger.

use super::{Translator, Watch};
use crate::{
    checks::Check,
    ids::{Class, Guard, Marks, Native},
    syntax::{DeclRef, Translated},
    tree::{Expr, Place, Repr},
};
use allpaths_machine::{Access, ViolationKind};
use rucc_ast::{BinaryOp, UnaryOp};
use rucc_sema::{Conversion, DeclId, ExprId, ExprKind, StorageDuration};
use rucc_types::Qualifiers;

impl Translator<'_> {
    fn pointer_parameters(&self, function: DeclId) -> Vec<DeclId> {
        let (unit, tast) = (self.unit, &self.unit.tast);
        tast[tast[function].params]
            .iter()
            .copied()
            .filter(|id| unit.pointee(tast[*id].ty).is_some())
            .collect()
    }

    pub(super) fn prepare_restrictions(&mut self, function: DeclId) {
        let (unit, pointers, pointer) =
            (self.unit, self.pointer_parameters(function), self.draft.pointer());
        if !self.checks_language() || !self.draft.linker.is_checked(ViolationKind::RESTRICT) {
            return;
        }
        for &parameter in pointers
            .iter()
            .filter(|id| unit.types.quals(unit.tast[**id].ty).has(Qualifiers::RESTRICT))
        {
            let [first, ledger] = [(); 2].map(|()| self.draft.temporary(pointer));
            self.restrictions.watches.push(Watch { parameter, first, ledger });
        }
        if !self.restrictions.watches.is_empty() {
            self.restrictions.is_active = Some(self.draft.temporary(Repr::TRUTH));
            self.restrictions
                .origins
                .extend(pointers.iter().map(|&parameter| (parameter, Some(parameter))));
        }
    }

    /// The code that makes the ledgers as the function begins. It needs the body to have been
    /// translated.
    pub(super) fn open_ledgers(&mut self, function: DeclId) -> Vec<Expr> {
        let Some(is_active) = self.restrictions.is_active else { return Vec::new() };
        let (unit, pointer) = (self.unit, self.draft.pointer());
        let is_constant = |id: DeclId| {
            unit.pointee(unit.tast[id].ty)
                .is_some_and(|ty| unit.types.object_quals(ty).has(Qualifiers::CONST))
        };
        let mut code = vec![Place::Local(is_active).assign(Expr::truth(false))];
        for Watch { parameter, first, ledger } in self.restrictions.watches.clone() {
            let mut others = self.pointer_parameters(function);
            others.retain(|&other| {
                other != parameter && !(is_constant(other) && is_constant(parameter))
            });
            let mut pointers: Vec<_> = [parameter]
                .iter()
                .chain(&others)
                .map(|id| self.draft.read(self.locals[id]))
                .collect();
            pointers.extend(
                self.restrictions
                    .globals
                    .iter()
                    .map(|id| unit.address_of_global(self.draft.linker, *id)),
            );
            code.push(Place::Local(first).assign(pointers[0].clone()));
            let open = Guard::OpenLedger(self.draft.linker.class(Class::From("restrict")));
            code.push(Place::Local(ledger).assign(self.draft.native(
                Native::Guard(open),
                pointers,
                pointer,
            )));
            code.push(
                self.draft
                    .read(ledger)
                    .convert(Repr::TRUTH)
                    .then(Place::Local(is_active).assign(Expr::truth(true))),
            );
        }
        code
    }

    /// The place of an lvalue, whose access is entered in the ledgers.
    pub(super) fn watched_place(&mut self, id: ExprId, access: Access) -> Translated<Place> {
        let place = self.place(id)?;
        let (Some(is_active), Place::Memory { address, offset, bits }) =
            (self.restrictions.is_active, place.clone())
        else {
            return Ok(place);
        };
        let (origin, mut steps) = (self.origin_of_object(id), Vec::new());
        if let Some(variable) =
            origin.filter(|id| self.unit.tast[*id].duration != StorageDuration::Automatic)
            && !self.restrictions.globals.contains(&variable)
        {
            self.restrictions.globals.push(variable);
        }
        let address = self.draft.share(&mut steps, *address);
        let size = bits
            .map_or(self.repr_of(id).size(), |bits| u64::from(bits.start + bits.count).div_ceil(8));
        let entries =
            self.enter_in_ledgers(address.clone().offset_by(offset.into()), |parameter| {
                origin.map(|origin| Marks {
                    size,
                    is_own: origin == parameter,
                    is_write: access == Access::Write,
                })
            });
        steps.push(self.draft.read(is_active).then(entries));
        Ok(Place::Memory { address: Box::new(address.after(steps)), offset, bits })
    }

    /// Gives up on a path that passes a pointer into a shared block to a function of the program's.
    pub(super) fn watch_arguments(&mut self, arguments: &mut [Expr]) {
        let Some(is_active) = self.restrictions.is_active else { return };
        for argument in
            arguments.iter_mut().filter(|argument| matches!(argument.repr, Repr::Pointer(_)))
        {
            let mut steps = Vec::new();
            let pointer = self.draft.share(&mut steps, std::mem::replace(argument, Expr::NOTHING));
            let entries = self.enter_in_ledgers(pointer.clone(), |_| None);
            steps.push(self.draft.read(is_active).then(entries));
            *argument = pointer.after(steps);
        }
    }

    fn enter_in_ledgers(&mut self, address: Expr, marks: impl Fn(DeclId) -> Option<Marks>) -> Expr {
        let mut steps = Vec::new();
        for Watch { parameter, first, ledger } in self.restrictions.watches.clone() {
            let arguments = vec![self.draft.read(ledger), self.draft.read(first), address.clone()];
            let is_fine = self.draft.native(
                Native::Guard(Guard::Enter(marks(parameter))),
                arguments,
                Repr::TRUTH,
            );
            steps.push(
                self.draft.check(is_fine, Check::Restrict(self.unit.name(DeclRef(parameter)))),
            );
        }
        Expr::NOTHING.after(steps)
    }

    pub(super) fn note_origin(&mut self, lhs: ExprId, rhs: ExprId) {
        if let ExprKind::Decl(variable) = self.unit.tast[lhs].kind {
            self.note_origin_of(variable, rhs);
        }
    }

    pub(super) fn note_origin_of(&mut self, variable: DeclId, value: ExprId) {
        if self.restrictions.is_active.is_some() && self.unit.literal(value).is_none() {
            let origin = self.origin_of_pointer(value);
            let known = self.restrictions.origins.entry(variable).or_insert(origin);
            known.take_if(|known| Some(*known) != origin);
        }
    }

    fn origin_of_object(&self, object: ExprId) -> Option<DeclId> {
        match self.unit.tast[object].kind {
            ExprKind::Decl(variable) => Some(variable),
            ExprKind::Member { base, .. } => self.origin_of_object(base),
            ExprKind::Subscript { base: pointer, .. }
            | ExprKind::Unary { op: UnaryOp::Deref, operand: pointer } => {
                self.origin_of_pointer(pointer)
            }
            _ => None,
        }
    }

    fn origin_of_pointer(&self, pointer: ExprId) -> Option<DeclId> {
        use UnaryOp::*;
        match self.unit.tast[pointer].kind {
            ExprKind::Decl(variable) => *self.restrictions.origins.get(&variable)?,
            ExprKind::Convert { kind: Conversion::ArrayDecay, operand }
            | ExprKind::Unary { op: AddrOf, operand } => self.origin_of_object(operand),
            ExprKind::Convert { operand, .. }
            | ExprKind::Cast(operand)
            | ExprKind::Unary { op: PreInc | PreDec | PostInc | PostDec, operand }
            | ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Sub, lhs: operand, .. } => {
                self.origin_of_pointer(operand)
            }
            _ => None,
        }
    }
}
