//! Lvalues: where an object is, and reading and writing it.

use super::Translator;
use crate::{
    checks::{Assumption, Check},
    syntax::{Translated, unsupported},
    tree::{Bits, Expr, Node, Place, Repr, Storage},
};
use allpaths_ir::{BinaryOp, Checks, CompareOp};
use allpaths_machine::{Access, ViolationKind};
use rucc_ast::UnaryOp;
use rucc_sema::{Conversion, DeclId, DeclKind, ExprId, ExprKind, StorageDuration};
use rucc_types::{Qualifiers, TypeId, TypeKind};

/// Whether an lvalue is read or written, or only has its address taken, which may be one past its
/// array.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// With whether the object has to be of the type that a pointer to it has.
    Access {
        is_typed: bool,
    },
    Address,
}

impl Translator<'_> {
    pub(super) fn place(&mut self, id: ExprId) -> Translated<Place> {
        let (unit, expr) = (self.unit, self.unit.tast[id]);
        // Lists and queues reach their head's links through a pointer to a node that is not there.
        let is_link =
            unit.pointee(expr.ty).is_some() && matches!(expr.kind, ExprKind::Member { .. });
        let place = self.locate(
            id,
            Purpose::Access { is_typed: !is_link && !unit.may_alias_anything(expr.ty) },
        )?;
        if matches!(place, Place::Memory { .. })
            && unit.types.object_quals(expr.ty).has(Qualifiers::VOLATILE)
        {
            let at = self.location(unit.tast.expr_span(id));
            self.draft.linker.volatile_lines.write().insert((at.file, at.line));
        }
        Ok(place)
    }

    pub(super) fn address(&mut self, id: ExprId) -> Translated {
        let place = self.locate(id, Purpose::Address)?;
        Ok(self.address_of(place))
    }

    pub(super) fn address_of(&mut self, place: Place) -> Expr {
        match place {
            Place::Local(local) => self.draft.address_of(local),
            Place::Memory { address, offset, .. } => address.offset_by(offset.into()),
        }
    }

    fn locate(&mut self, id: ExprId, purpose: Purpose) -> Translated<Place> {
        let (unit, pointer) = (self.unit, self.draft.pointer());
        Ok(match unit.tast[id].kind {
            ExprKind::Decl(decl) => self.variable(decl)?,
            ExprKind::Str(literal) => {
                Place::at(unit.address_of_literal(self.draft.linker, literal))
            }
            ExprKind::CompoundLiteral(decl)
                if unit.tast[decl].duration != StorageDuration::Automatic =>
            {
                self.variable(decl)?
            }
            ExprKind::CompoundLiteral(decl) => {
                let local = self.local(decl);
                let initialised = self.initialise(decl, local)?;
                Place::at(self.draft.address_of(local).after(vec![initialised]))
            }
            ExprKind::Unary { op: UnaryOp::Deref, operand }
                if let ExprKind::Binary { op: rucc_ast::BinaryOp::Add, lhs, rhs } =
                    unit.tast[operand].kind
                    && let ExprKind::Convert { kind: Conversion::ArrayDecay, .. } =
                        unit.tast[lhs].kind =>
            {
                self.element(id, lhs, rhs, purpose)?
            }
            ExprKind::Unary { op: UnaryOp::Deref, operand } => {
                let place = Place::at(self.value(operand));
                match purpose {
                    Purpose::Access { is_typed } => self.accessed_as(place, operand, is_typed),
                    Purpose::Address => place,
                }
            }
            ExprKind::Unary { op: op @ (UnaryOp::Real | UnaryOp::Imag), operand } => {
                let whole = self.locate(operand, purpose)?;
                match unit.kind(unit.tast[operand].ty) {
                    TypeKind::Complex(part) if op == UnaryOp::Imag => {
                        whole.part(unit.size(part).unwrap_or(0), None)
                    }
                    _ => whole,
                }
            }
            ExprKind::Member { base, field } => self.member(base, field as usize, purpose)?,
            ExprKind::Subscript { base, index } => self.element(id, base, index, purpose)?,
            _ if matches!(self.repr_of(id), Repr::Aggregate(_)) => {
                Place::at(self.value(id).reinterpret(pointer))
            }
            _ => return unsupported("this lvalue"),
        })
    }

    fn variable(&mut self, decl: DeclId) -> Translated<Place> {
        if let Some(&local) = self.locals.get(&decl) {
            self.draft.body.locals[local.0].is_doubtful |= self.initialising == Some(local);
            return Ok(self.draft.place_of(local));
        }
        let declared = &self.unit.tast[decl];
        if declared.kind == DeclKind::Object && declared.duration == StorageDuration::Automatic {
            return unsupported("a nested function");
        }
        self.callees = None;
        let address = self.unit.address_of_global(self.draft.linker, decl);
        // A function that is defined raises its doubt when it is called.
        let is_settled = declared.kind == DeclKind::Function && address.as_constant().is_none();
        let weak = self.unit.weak_symbol(decl).filter(|_| !is_settled);
        let doubt = weak.and_then(|symbol| self.draft.linker.doubt_of_weak(&symbol));
        Ok(Place::at(address.after(self.draft.doubt(doubt))))
    }

    fn member(&mut self, base: ExprId, index: usize, purpose: Purpose) -> Translated<Place> {
        let unit = self.unit;
        let TypeKind::Record(record) = unit.kind(unit.tast[base].ty) else {
            unreachable!("only records have members")
        };
        let info = unit.types.record_info(record);
        if info.reverse {
            return unsupported("the `scalar_storage_order` attribute");
        }
        let field = &info.fields[index];
        let bits = field.bits.map(|count| Bits { start: field.bit, count });
        let whole = match purpose {
            Purpose::Access { .. } if unit.may_alias_anything(unit.tast[base].ty) => {
                self.locate(base, Purpose::Access { is_typed: false })?
            }
            _ => self.locate(base, purpose)?,
        };
        let Some(extent) = info.variable.as_ref().and_then(|layout| layout.offsets[index].as_ref())
        else {
            return Ok(whole.part(field.offset, bits));
        };
        let offset = self.extent(record, extent)?;
        Ok(Place::at(self.address_of(whole).binary(BinaryOp::Add, offset)).part(0, bits))
    }

    fn element(
        &mut self,
        id: ExprId,
        base: ExprId,
        index: ExprId,
        purpose: Purpose,
    ) -> Translated<Place> {
        let (unit, element, before) = (self.unit, self.unit.tast[id].ty, self.effects.mark());
        let array =
            unit.decayed(base).or(unit.pointee(unit.tast[base].ty).is_none().then_some(base));
        let mut start = match array {
            Some(array) if purpose == Purpose::Address && !unit.starts_matrix(base, index) => {
                Place::at(self.address_of_array(array)?)
            }
            Some(array) => self.locate(array, purpose)?,
            None => Place::at(self.value(base)),
        };
        let between = self.effects.mark();
        let mut count = self.value(index);
        count = count.after(self.relate(index, before, between).into_iter().collect());
        let Purpose::Access { is_typed } = purpose else {
            let start = self.address_of(start);
            return Ok(Place::at(self.advance(BinaryOp::Add, start, count, element)?));
        };
        let room = array.and_then(|array| self.room_of(array));
        if let Some(room) = room {
            count = self.bounded_index(&mut start, count, element, room)?;
        }
        let size = self.size_of(element)?;
        let checks = if self.may_wrap(&count, &size) { Checks::Scaling } else { Checks::None };
        let distance = count.convert(self.draft.size()).checked(BinaryOp::Mul, checks, size);
        let place = match (distance.as_constant(), start) {
            (Some(bytes), start) if bytes < 1 << 31 => start.part(bytes as u64, None),
            (_, Place::Memory { address, offset, .. }) => {
                Place::at(address.binary(BinaryOp::Add, distance)).part(offset.into(), None)
            }
            (_, Place::Local(_)) => unreachable!("arrays live in memory"),
        };
        Ok(if array.is_some() { place } else { self.accessed_as(place, base, is_typed) })
    }

    /// The pointer that an array decays to.
    pub(super) fn address_of_array(&mut self, array: ExprId) -> Translated {
        let start = self.address(array)?;
        let is_confined = self.checks_language() && !self.runs_of_rows.contains(&array);
        match self.room_of(array).filter(|_| is_confined) {
            Some(room) => self.confined(start, room),
            None => Ok(start),
        }
    }

    /// Whether the product of an index and an element's size can lose bits, and so seem to be in
    /// bounds.
    fn may_wrap(&self, count: &Expr, size: &Expr) -> bool {
        let is_wide = count.repr.width() >= size.repr.width();
        is_wide && self.checks_numbers() && size.as_constant().is_none_or(|size| size > 1)
    }

    /// Moves a pointer forwards or back by `count` elements.
    pub(super) fn advance(
        &mut self,
        op: BinaryOp,
        mut pointer: Expr,
        mut count: Expr,
        element: TypeId,
    ) -> Translated {
        let (size, repr, mut steps) = (self.size_of(element)?, pointer.repr, Vec::new());
        self.check_pointer_overflow(&mut steps, op, &mut pointer, &mut count, &size);
        let may_wrap = self.may_wrap(&count, &size) && !count.is_fixed();
        let count = count.convert(self.draft.size());
        let moved = match size.as_constant() {
            Some(size) if may_wrap => {
                Node::Advance(op, size as u64, Box::new([pointer, count])).of(repr)
            }
            _ => pointer.binary(op, count.binary(BinaryOp::Mul, size)),
        };
        Ok(moved.after(steps))
    }

    pub(super) fn read(&mut self, id: ExprId) -> Translated {
        let ty = self.unit.tast[id].ty;
        if matches!(self.unit.kind(ty), TypeKind::Record(_)) && self.unit.size(ty).is_none() {
            return unsupported("copying a struct of variable size");
        }
        let place = self.watched_place(id, Access::Read)?;
        self.effects.touched.push(id);
        if let Place::Memory { .. } = place {
            self.effects.reads += 1;
            if self.unit.types.object_quals(ty).has(Qualifiers::VOLATILE) {
                self.rely_on(Assumption::Volatile, id);
            }
        }
        if self.pragma(ViolationKind::INVALID_POINTER) == Some(false) {
            return Ok(self.load_unchecked(place, id));
        }
        Ok(self.load(place, id))
    }

    /// A `_Bool` in memory, whose byte must be 0 or 1 (C17 6.2.6.1p5).
    fn valid_truth(&mut self, place: Place) -> Expr {
        let mut steps = Vec::new();
        let byte = self.draft.keep(&mut steps, place.read(Repr::BYTE));
        steps.push(self.draft.check(byte.clone().compare_with(CompareOp::ULe, 1), Check::Bool));
        byte.convert(Repr::TRUTH).after(steps)
    }

    /// Reads an lvalue that has been located.
    pub(super) fn load(&mut self, place: Place, id: ExprId) -> Expr {
        let repr = self.repr_of(id);
        if repr != Repr::TRUTH
            || !self.checks_language()
            || !self.draft.linker.survey().may_be_invalid(self.unit, id)
        {
            return place.read(repr);
        }
        match place {
            Place::Memory { bits: None, .. } => self.valid_truth(place),
            Place::Local(local) if self.draft.body.locals[local.0].storage != Storage::Register => {
                self.valid_truth(place)
            }
            _ => place.read(repr),
        }
    }

    /// Names an input after the place in the user's code that receives it.
    pub(super) fn name_input(&self, value: &mut Expr, place: Option<&str>) {
        if let (Some(input), Some(place), false) = (value.input_mut(), place, self.unit.is_library)
        {
            input.name = place.into();
        }
    }

    /// A place that can be read and then written, with its address evaluated once.
    pub(super) fn stable_place(&mut self, steps: &mut Vec<Expr>, id: ExprId) -> Translated<Place> {
        Ok(match self.watched_place(id, Access::Write)? {
            Place::Memory { address, offset, bits } => {
                Place::Memory { address: Box::new(self.draft.share(steps, *address)), offset, bits }
            }
            Place::Local(local) => Place::Local(*self.assigned.push_mut(local)),
        })
    }
}
