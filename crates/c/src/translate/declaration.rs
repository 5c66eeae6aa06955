//! Local variables, their initialisers, and the lengths of variable-length arrays.

use super::Translator;
use crate::{
    checks::{Assumption, Check},
    syntax::{DeclRef, Translated, Unit, unsupported},
    tree::{Bits, Expr, LocalId, Node, Place, Repr, Storage, Variable},
};
use allpaths_ir::{BinaryOp, CompareOp, OverflowOp};
use rucc_sema::{DeclId, DeclKind, ExprId, InitEntry, StorageDuration};
use rucc_types::{ArrayLen, Qualifiers, TypeId, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

impl Translator<'_> {
    pub(super) fn declaration(&mut self, code: &mut Vec<Expr>, id: DeclId) {
        let decl = &self.unit.tast[id];
        if decl.kind != DeclKind::Object || decl.duration != StorageDuration::Automatic {
            return self.evaluate_lengths(code, decl.ty);
        }
        let at = self.begin(code, self.unit.tast.decl_span(id));
        let mut steps = Vec::new();
        self.evaluate_lengths(&mut steps, decl.ty);
        let local = self.local(id);
        if self.unit.size(decl.ty).is_none() {
            self.draft.body.locals[local.0].storage = Storage::VariableLength;
            let size = self.full(|this| {
                let size = this.size_to_allocate(decl.ty);
                this.or_stop(size, this.draft.size())
            });
            steps.push(Node::Allocate(local, Box::new(size)).effect());
        }
        self.draft.body.locals[local.0].is_doubtful |= decl.init.is_none();
        self.initialising = Some(local);
        steps.push(Node::Unprotect(local).effect());
        steps.push(self.full(|this| {
            let initialised = this.initialise(id, local);
            this.or_stop(initialised, Repr::Void)
        }));
        self.initialising = None;
        code.push(Node::Declare(local).effect().after(steps).located(at));
        if let Some(cleanup) = decl.cleanup {
            let (callee, address) =
                (self.unit.link(self.draft.linker, cleanup), self.draft.address_of(local));
            let call = self.full(|this| this.draft.call(&callee, vec![address], Repr::Void));
            self.draft.body.locals[local.0].cleanup = Some(call.located(at));
        }
    }

    /// The local for a declaration or a compound literal, which lives as long as the enclosing
    /// block.
    pub(super) fn local(&mut self, id: DeclId) -> LocalId {
        let local = self.draft.local_in(self.block, self.unit.repr(self.unit.tast[id].ty));
        self.name_local(id, local);
        local
    }

    pub(super) fn name_local(&mut self, id: DeclId, local: LocalId) {
        let (unit, decl) = (self.unit, &self.unit.tast[id]);
        let ty = self.draft.linker.type_id(unit.id, unit.type_of(DeclRef(id)));
        let (qualifiers, is_checked) = (unit.types.object_quals(decl.ty), self.checks_language());
        let may_hold_descriptor = !unit.is_library
            && self.draft.linker.follows_descriptors()
            && unit.repr(decl.ty) == Repr::INT
            && unit.may_hold_descriptor(id);
        let named = &mut self.draft.body.locals[local.0];
        named.variable = Some(Variable {
            name: unit.name(DeclRef(id)),
            ty,
            size: unit.size(decl.ty).unwrap_or(0),
        });
        named.may_hold_descriptor = may_hold_descriptor;
        named.alignment = unit.alignment_of(DeclRef(id));
        named.is_constant = is_checked && qualifiers.has(Qualifiers::CONST);
        named.may_be_clobbered = is_checked && !qualifiers.has(Qualifiers::VOLATILE);
        self.locals.insert(id, local);
    }

    /// What happens each time that control passes the declaration (C17 6.2.4p6).
    pub(super) fn initialise(&mut self, id: DeclId, local: LocalId) -> Translated {
        let tast = &self.unit.tast;
        let (repr, place) = (self.unit.repr(tast[id].ty), self.draft.place_of(local));
        let Some(entries) = tast[id].init.map(|list| &tast[list]) else {
            return Ok(Node::Forget(local).effect());
        };
        let (calls_before, mut steps) = (self.effects.calls, Vec::new());
        let is_whole = matches!(entries, [entry]
            if self.repr_of(entry.value) == repr && !entry.is_bit_field());
        match repr {
            _ if is_whole => {
                self.note_origin_of(id, entries[0].value);
                let value = self.value(entries[0].value);
                let mut value = self.copied_to(&place, value);
                self.name_input(&mut value, Some(&self.unit.name(DeclRef(id))));
                return Ok(self.draft.assign(place, value));
            }
            Repr::Aggregate(_) => {
                let (address, size) = (self.draft.address_of(local), self.size_of(tast[id].ty)?);
                steps.push(Node::Fill(Box::new([address, Repr::BYTE.constant(0), size])).effect());
            }
            scalar => {
                let value =
                    entries.first().map_or(scalar.constant(0), |entry| self.value(entry.value));
                return Ok(place.assign(value.convert(scalar)));
            }
        }
        // The entries of `[0 ... 9] = f()` share one evaluation.
        let (entries, mut shared) =
            (self.unit.in_member_order(entries), FxHashMap::<ExprId, Option<Expr>>::default());
        let mut seen = FxHashSet::default();
        shared.extend(
            entries
                .iter()
                .filter(|entry| !seen.insert(entry.value))
                .map(|entry| (entry.value, None)),
        );
        for entry in entries {
            if entry.reverse {
                return unsupported("the `scalar_storage_order` attribute");
            }
            let bits = entry
                .is_bit_field()
                .then_some(Bits { start: entry.bit_offset, count: entry.bit_width });
            let member = place.clone().part(entry.offset, bits);
            let value = match shared.get_mut(&entry.value) {
                Some(Some(value)) => value.clone(),
                Some(first) => {
                    let value = self.value(entry.value);
                    first.insert(self.draft.keep(&mut steps, value)).clone()
                }
                None => {
                    let value = self.value(entry.value);
                    self.copied_to(&member, value)
                }
            };
            steps.push(self.draft.assign(member, value));
        }
        if self.effects.calls > calls_before + 1 {
            self.rely_on(Assumption::Order, tast[tast[id].init.expect("it has entries")][0].value);
        }
        Ok(Expr::NOTHING.after(steps))
    }

    /// Evaluates the lengths in a variably modified type, unless a typedef has done so (C17 6.8p3).
    pub(super) fn evaluate_lengths(&mut self, code: &mut Vec<Expr>, ty: TypeId) {
        match self.unit.kind(ty) {
            TypeKind::Pointer(inner) if !matches!(self.unit.kind(inner), TypeKind::Record(_)) => {
                self.evaluate_lengths(code, inner);
            }
            TypeKind::Record(record) if self.unit.types.record_info(record).variable.is_some() => {
                self.unit
                    .types
                    .record_info(record)
                    .fields
                    .iter()
                    .for_each(|field| self.evaluate_lengths(code, field.ty));
            }
            TypeKind::Array { elem, len } => {
                self.evaluate_lengths(code, elem);
                let ArrayLen::Variable(array) = len else { return };
                let length = self.unit.tast.vla_size(array);
                if !self.evaluated.contains_key(&length) {
                    let value = self.full(|this| this.value(length));
                    let local = self.draft.local_in(self.block, value.repr);
                    code.push(Place::Local(local).assign(value));
                    self.evaluated.insert(length, local);
                }
            }
            _ => {}
        }
    }

    /// The size of a variable-length array.
    fn size_to_allocate(&mut self, ty: TypeId) -> Translated {
        let TypeKind::Array { elem, len: ArrayLen::Variable(array) } = self.unit.kind(ty) else {
            return self.size_of(ty);
        };
        let (size, mut steps) = (self.draft.size(), Vec::new());
        let element = self.size_to_allocate(elem)?;
        let element = self.draft.keep(&mut steps, element);
        let length = self.value(self.unit.tast.vla_size(array));
        let less = if length.repr.is_signed() { CompareOp::SLt } else { CompareOp::ULt };
        let is_positive = length.repr.constant(0).compare(less, length.clone());
        let (count, largest) =
            (length.clone().convert(size), self.draft.linker.pointer_width.mask() >> 1);
        let is_short = count
            .clone()
            .compare_with(CompareOp::ULe, largest / element.as_constant().unwrap_or(1).max(1));
        let fits = if element.is_fixed() {
            is_short
        } else {
            is_short.and(count.overflows(OverflowOp::SMul, element.clone()).negated())
        };
        let bytes = length
            .convert(size)
            .binary(BinaryOp::Mul, element)
            .after(vec![Node::Assume(Box::new(fits)).effect()]);
        let otherwise = if self.draft.linker.policy.checks_all {
            self.draft.fail(Check::Length, size)
        } else {
            size.constant(0)
        };
        Ok(is_positive.choose(bytes, otherwise).after(steps))
    }
}

impl Unit {
    /// The entries as gcc evaluates them: by their members, whatever the designators say, and
    /// without those overridden.
    fn in_member_order(&self, entries: &[InitEntry]) -> Vec<InitEntry> {
        let bits = |entry: &InitEntry| {
            let start = 8 * u128::from(entry.offset) + u128::from(entry.bit_offset);
            let whole = 8 * u128::from(self.size(self.tast[entry.value].ty).unwrap_or(0));
            start..start + if entry.is_bit_field() { entry.bit_width.into() } else { whole }
        };
        let mut kept = BTreeMap::new();
        for (index, entry) in entries.iter().enumerate() {
            let new = bits(entry);
            let within = (new.start, 0)..(new.end, 0);
            kept.extract_if(within, |_, old| bits(old).end <= new.end).for_each(drop);
            kept.insert((new.start, index), *entry);
        }
        kept.into_values().collect()
    }
}
