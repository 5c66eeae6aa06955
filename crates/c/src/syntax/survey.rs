//! What the program's pointer conversions make possible.
//!
//! Without a conversion, a pointer is aligned and has its object's type. So a program pays for
//! those checks only on the types that it converts to.

use super::{Unit, aliasing::Family};
use rucc_ast::BinaryOp;
use rucc_sema::{Const, Conversion, ExprId, ExprKind};
use rucc_types::{RecordKind, TypeId, TypeKind};
use rustc_hash::FxHashSet;

/// What `malloc` guarantees.
pub const HEAP_ALIGNMENT: u64 = 16;

#[derive(Default)]
pub struct Survey {
    mistyped: FxHashSet<Family>,
    /// The types that hold a `_Bool`, and can be written as something else.
    exposed: FxHashSet<Family>,
    /// The structs that are allocated with their own size, or a multiple of it.
    allocated_exactly: FxHashSet<Family>,
    /// Those that a parameter is converted to, as in a callback.
    received: FxHashSet<Family>,
    /// Those that are laid over any other memory.
    overlaid: FxHashSet<Family>,
}

impl Survey {
    /// Whether a pointer to such a type can be misaligned, or point to an object of another type.
    pub fn may_be_mistyped(&self, family: &Family) -> bool {
        self.mistyped.contains(family)
    }

    pub fn exposes_bools(&self) -> bool {
        !self.exposed.is_empty()
    }

    /// Whether this `_Bool` can have been given another value than 0 or 1.
    pub fn may_be_invalid(&self, unit: &Unit, object: ExprId) -> bool {
        match unit.tast[object].kind {
            ExprKind::Member { base, .. } => self.may_be_invalid(unit, base),
            ExprKind::Subscript { base, .. } if let Some(array) = unit.decayed(base) => {
                self.may_be_invalid(unit, array)
            }
            ExprKind::Decl(variable) => {
                unit.has_family(unit.tast[variable].ty, |family| self.exposed.contains(&family))
            }
            _ => self.exposes_bools(),
        }
    }

    /// Whether such a struct can have room behind it, for its last member.
    pub fn may_be_longer(&self, record: &Family) -> bool {
        self.overlaid.contains(record)
            || (self.received.contains(record) && !self.allocated_exactly.contains(record))
    }

    pub fn add(&mut self, unit: &Unit) {
        let mut surveyor = Surveyor {
            survey: self,
            unit,
            seen: FxHashSet::default(),
            inert: FxHashSet::default(),
            parameters: FxHashSet::default(),
        };
        let tast = &unit.tast;
        surveyor
            .parameters
            .extend(tast.top_level().iter().flat_map(|function| &tast[tast[*function].params]));
        // An expression comes after its operands, so a call is met before its arguments.
        (0..tast.counts().exprs).rev().for_each(|id| surveyor.expression(ExprId::from_usize(id)));
        for (_, info) in unit.types.records().filter(|(_, info)| info.kind == RecordKind::Union) {
            for field in &info.fields {
                surveyor.expose(field.ty);
                unit.records_at_end(field.ty, &mut surveyor.survey.overlaid);
            }
        }
    }
}

struct Surveyor<'a> {
    survey: &'a mut Survey,
    unit: &'a Unit,
    /// The types whose members are known to be mistyped.
    seen: FxHashSet<TypeId>,
    /// Arguments through which no bad value is written.
    inert: FxHashSet<ExprId>,
    parameters: FxHashSet<rucc_sema::DeclId>,
}

impl Surveyor<'_> {
    fn expression(&mut self, id: ExprId) {
        let (unit, expr) = (self.unit, self.unit.tast[id]);
        match expr.kind {
            ExprKind::Cast(operand) | ExprKind::Convert { kind: Conversion::Pointer, operand } => {
                self.conversion(id, operand)
            }
            ExprKind::VaArg { .. } if let Some(target) = unit.pointee(expr.ty) => {
                self.mistype(target)
            }
            ExprKind::Member { base, field } => {
                let record = unit.tast[base].ty;
                if let Some(target) = unit.pointee(expr.ty).filter(|_| unit.is_union(record)) {
                    self.mistype(target);
                }
                // The member of a packed struct may have its address taken.
                if let TypeKind::Record(members) = unit.kind(record)
                    && unit.types.record_info(members).fields[field as usize].align
                        < unit.alignment(expr.ty)
                {
                    self.mistype(expr.ty);
                }
            }
            ExprKind::Call { args, .. } => match (unit.called_name(id), &unit.tast[args]) {
                (Some("free" | "realloc"), [block, ..]) => _ = self.inert.insert(*block),
                (Some("memset"), [block, byte, _])
                    if matches!(unit.literal(*byte), Some(0 | 1)) =>
                {
                    self.inert.insert(*block);
                }
                (Some("memcpy" | "memmove"), [to, from, _])
                    if unit.point_to_one_family(*to, *from) =>
                {
                    self.inert.extend([to, from])
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn conversion(&mut self, id: ExprId, operand: ExprId) {
        let unit = self.unit;
        let Some(target) = unit.pointee(unit.tast[id].ty) else { return };
        let (source, origin) = (unit.pointee(unit.tast[operand].ty), unit.uncast(operand));
        let is_alike = |source| {
            unit.family(source) == unit.family(target)
                && unit.alignment(source) >= unit.alignment(target)
        };
        if source.is_some_and(is_alike)
            || self.inert.contains(&id)
            || unit.literal(origin).is_some()
        {
            return;
        }
        let records = match unit.tast[origin].kind {
            ExprKind::Call { .. } if self.allocates_whole(origin, target) => {
                &mut self.survey.allocated_exactly
            }
            ExprKind::Decl(variable) if self.parameters.contains(&variable) => {
                &mut self.survey.received
            }
            _ => &mut self.survey.overlaid,
        };
        unit.records_at_end(target, records);
        let is_fresh = matches!(unit.called_name(origin), Some("malloc" | "calloc" | "realloc"));
        if is_fresh && unit.alignment(target) <= HEAP_ALIGNMENT {
            return;
        }
        self.mistype(target);
        for ty in source.into_iter().chain([target]) {
            self.expose(ty);
            // A pointer can be replaced through its address.
            unit.pointee(ty).into_iter().for_each(|inner| self.mistype(inner));
        }
    }

    /// Whether one of the call's arguments is the size of the type, or a product with it, and none
    /// is a sum.
    fn allocates_whole(&self, call: ExprId, ty: TypeId) -> bool {
        let unit = self.unit;
        let ExprKind::Call { args, .. } = unit.tast[call].kind else { return false };
        let is_sum = |id: &ExprId| {
            matches!(unit.tast[unit.uncast(*id)].kind, ExprKind::Binary { op: BinaryOp::Add, .. })
        };
        let is_multiple =
            |id: &ExprId| unit.size(ty).is_some_and(|size| unit.has_factor(*id, size));
        let arguments = &unit.tast[args];
        arguments.iter().any(is_multiple)
            && (unit.called_name(call) == Some("calloc") || !arguments.iter().any(is_sum))
    }

    fn mistype(&mut self, ty: TypeId) {
        if self.seen.insert(ty) {
            self.unit.families_within(ty, &mut |family| _ = self.survey.mistyped.insert(family));
        }
    }

    fn expose(&mut self, ty: TypeId) {
        if self.unit.has_family(ty, |family| family == Family::Bool) {
            self.survey.exposed.insert(self.unit.family(ty));
        }
    }
}

impl Unit {
    fn point_to_one_family(&self, one: ExprId, other: ExprId) -> bool {
        let [one, other] = [one, other].map(|id| match self.tast[id].kind {
            ExprKind::Convert { kind: Conversion::Pointer, operand } => {
                self.pointee(self.tast[operand].ty).map(|ty| self.family(ty))
            }
            _ => None,
        });
        one == other && one.is_some_and(|family| family != Family::Pointer)
    }

    /// Adds the struct, and the one that it ends with, and so on.
    fn records_at_end(&self, ty: TypeId, records: &mut FxHashSet<Family>) {
        let TypeKind::Record(record) = self.kind(ty) else { return };
        records.insert(self.family(ty));
        if let Some(last) = self.types.record_info(record).fields.last() {
            self.records_at_end(last.ty, records);
        }
    }

    /// The expression under its casts and conversions.
    pub fn uncast(&self, id: ExprId) -> ExprId {
        match self.tast[id].kind {
            ExprKind::Cast(operand) | ExprKind::Convert { operand, .. } => self.uncast(operand),
            _ => id,
        }
    }

    pub fn literal(&self, id: ExprId) -> Option<i128> {
        let ExprKind::Const(constant) = self.tast[self.uncast(id)].kind else { return None };
        if let Const::Int(number) = self.tast[constant] { Some(number) } else { None }
    }

    /// Whether the expression is written as the number, or as a product with it.
    pub fn has_factor(&self, id: ExprId, factor: u64) -> bool {
        match self.tast[self.uncast(id)].kind {
            ExprKind::Binary { op: BinaryOp::Mul, lhs, rhs } => {
                self.has_factor(lhs, factor) || self.has_factor(rhs, factor)
            }
            _ => self.literal(id) == Some(factor.into()),
        }
    }

    /// The name of the function, if the expression calls one by name.
    pub fn called_name(&self, call: ExprId) -> Option<&str> {
        let ExprKind::Call { callee, .. } = self.tast[call].kind else { return None };
        let ExprKind::Decl(function) = self.tast[self.uncast(callee)].kind else { return None };
        Some(self.names.resolve(self.tast[function].name?).trim_start_matches("__builtin_"))
    }
}
