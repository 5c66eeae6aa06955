//! The bounds of an array that lies in a struct or in another array (C17 6.5.6p8).
//!
//! An index into it is checked on the spot. A pointer into it gets a window, which follows the
//! pointer wherever it goes.

use super::{DeclRef, Family, Translated, Translator, Unit};
use crate::{
    checks::Check,
    link::Area,
    tree::{Expr, Node, Place, Repr},
};
use allpaths_ir::{CompareOp, RegionId};
use rucc_ast::{BinaryOp, UnaryOp};
use rucc_sema::{Const, Conversion, Eval, ExprId, ExprKind};
use rucc_types::{ArrayLen, TypeId, TypeKind};

/// The room that an inner array has.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// The array's own type, or that of the union around it.
    ty: TypeId,
    /// For a last member that may have been allocated longer: where a variable shows that it was
    /// not.
    only_in: Option<RegionId>,
}

/// What follows an object.
enum Follower {
    /// Another object, or the end of the block.
    Boundary,
    /// The rest of a union.
    Overlay,
    /// Whatever follows the struct of this type that a pointer leads to.
    ThatOf(TypeId),
}

impl Unit {
    fn follower(&self, object: ExprId) -> Follower {
        let ty = self.tast[object].ty;
        match self.tast[object].kind {
            ExprKind::Member { base, field }
                if let TypeKind::Record(record) = self.kind(self.tast[base].ty) =>
            {
                if self.is_union(self.tast[base].ty) {
                    return Follower::Overlay;
                }
                let is_last = field as usize + 1 == self.types.record_info(record).fields.len();
                if is_last { self.follower(base) } else { Follower::Boundary }
            }
            ExprKind::Subscript { base, index }
                if self.decayed(base).is_none() && self.literal(index) == Some(0) =>
            {
                Follower::ThatOf(ty)
            }
            ExprKind::Unary { op: UnaryOp::Deref, .. } => Follower::ThatOf(ty),
            _ => Follower::Boundary,
        }
    }

    /// The array that this pointer stands for.
    pub(super) fn decayed(&self, pointer: ExprId) -> Option<ExprId> {
        match self.tast[pointer].kind {
            ExprKind::Convert { kind: Conversion::ArrayDecay, operand } => Some(operand),
            _ => None,
        }
    }

    pub(super) fn is_row(&self, array: ExprId) -> bool {
        matches!(
            self.tast[array].kind,
            ExprKind::Subscript { .. } | ExprKind::Unary { op: UnaryOp::Deref, .. }
        )
    }

    /// Whether the variable's initialiser can hold a pointer with a window.
    pub fn may_point_into_arrays(&self, DeclRef(variable): DeclRef) -> bool {
        let decl = &self.tast[variable];
        decl.init.is_some()
            && !self.is_library
            && !self.is_x_file
            && self.has_family(decl.ty, |it| it == Family::Pointer)
    }

    /// The offset and the size of the inner array that a constant pointer points into.
    pub(super) fn constant_window(&self, pointer: ExprId) -> Option<[u64; 2]> {
        if self.pointee(self.tast[pointer].ty).is_some_and(|container| self.has_array(container)) {
            return None;
        }
        match self.tast[pointer].kind {
            ExprKind::Convert { kind: Conversion::ArrayDecay, operand } => {
                let is_member = matches!(self.tast[operand].kind, ExprKind::Member { .. });
                let is_inner = self.is_row(operand)
                    || (is_member && matches!(self.follower(operand), Follower::Boundary));
                let size = self.size(self.tast[operand].ty).filter(|size| is_inner && *size > 0)?;
                let start = Eval::new(&self.tast, &self.types, &self.target, &self.names)
                    .objects(true)
                    .initializer(pointer);
                if let Ok(Const::Address(start)) = start {
                    Some([start.offset as u64, size])
                } else {
                    None
                }
            }
            ExprKind::Unary { op: UnaryOp::AddrOf, operand } => match self.tast[operand].kind {
                ExprKind::Subscript { base, index } if !self.starts_matrix(base, index) => {
                    self.constant_window(base)
                }
                _ => None,
            },
            ExprKind::Cast(inner)
            | ExprKind::Convert { operand: inner, .. }
            | ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Sub, lhs: inner, .. } => {
                self.constant_window(inner)
            }
            _ => None,
        }
    }

    /// Whether the subscript is `m[0][0]`, whose address is how programs walk a whole matrix.
    pub(super) fn starts_matrix(&self, base: ExprId, index: ExprId) -> bool {
        let is_first = |row: ExprId| matches!(self.tast[row].kind, ExprKind::Subscript { index, .. } if self.literal(index) == Some(0));
        self.literal(index) == Some(0) && self.decayed(base).is_some_and(is_first)
    }

    fn has_array(&self, ty: TypeId) -> bool {
        match self.kind(ty) {
            TypeKind::Record(record) => {
                self.types.record_info(record).fields.iter().any(|field| self.has_array(field.ty))
            }
            kind => matches!(kind, TypeKind::Array { .. }),
        }
    }
}

impl Translator<'_> {
    /// `None` if only its block bounds the array.
    pub(super) fn room_of(&mut self, array: ExprId) -> Option<Room> {
        let (unit, ty) = (self.unit, self.unit.tast[array].ty);
        let length = match unit.kind(ty) {
            _ if !self.checks_language() => return None,
            TypeKind::Array { len: ArrayLen::Fixed(length @ 1..), .. } => length,
            TypeKind::Array { len: ArrayLen::Variable(_), .. } => u64::MAX,
            _ => return None,
        };
        let bounded = match unit.tast[array].kind {
            ExprKind::Subscript { .. } => return Some(Room { ty, only_in: None }),
            ExprKind::Unary { op: UnaryOp::Deref, .. } if length > 1 => {
                return Some(Room { ty, only_in: None });
            }
            // Programs read a whole union through one of its members.
            ExprKind::Member { base, .. } if unit.is_union(unit.tast[base].ty) => base,
            ExprKind::Member { .. } => array,
            _ => return None,
        };
        let only_in = match unit.follower(bounded) {
            Follower::Boundary => None,
            Follower::Overlay => return None,
            Follower::ThatOf(_) if bounded != array => return None,
            // One element is how older code spells a flexible array, and an outer struct may add
            // the room for it.
            Follower::ThatOf(record) if length == 1 => {
                Some(self.draft.linker.area(Area::MadeOf(unit.family(record))))
            }
            Follower::ThatOf(record) => {
                let (linker, family) = (self.draft.linker, unit.family(record));
                linker.survey().may_be_longer(&family).then(|| linker.area(Area::Holding(family)))
            }
        };
        Some(Room { ty: unit.tast[bounded].ty, only_in })
    }

    /// The address of an array, with access to its room only.
    pub(super) fn confined(&mut self, start: Expr, room: Room) -> Translated {
        let (size, mut steps) = (self.size_of(room.ty)?, Vec::new());
        let narrow = |start: Expr| {
            let repr = start.repr;
            Node::Narrow(Box::new([start, size])).of(repr)
        };
        let Some(region) = room.only_in else { return Ok(narrow(start)) };
        let start = self.draft.share(&mut steps, start);
        let may_be_longer = Node::Avoids(Box::new(start.clone()), region).of(Repr::TRUTH);
        Ok(may_be_longer.choose(start.clone(), narrow(start)).after(steps))
    }

    /// Checks an index into the array at `start`, whose elements are of the type.
    pub(super) fn bounded_index(
        &mut self,
        start: &mut Place,
        index: Expr,
        element: TypeId,
        room: Room,
    ) -> Translated {
        if room.only_in.is_some() {
            let address = self.address_of(start.clone());
            *start = Place::at(self.confined(address, room)?);
            return Ok(index);
        }
        let mut steps = Vec::new();
        let index = self.draft.share(&mut steps, index);
        let (length, check) =
            match (self.unit.kind(room.ty), self.unit.size(room.ty), self.unit.size(element)) {
                (TypeKind::Array { len: ArrayLen::Fixed(length), .. }, ..) => {
                    (constant_like(&index, length), Check::Index(length))
                }
                (TypeKind::Array { len: ArrayLen::Variable(array), .. }, ..) => (
                    self.value(self.unit.tast.vla_size(array)).convert(self.draft.size()),
                    Check::VariableIndex,
                ),
                (_, Some(union), Some(each @ 1..)) => {
                    (constant_like(&index, union / each), Check::Index(union / each))
                }
                _ => return Ok(index.after(steps)),
            };
        let is_inside = index.clone().convert(length.repr).compare(CompareOp::ULt, length);
        steps.push(self.draft.check(is_inside, check));
        Ok(index.after(steps))
    }

    /// A pointer that is converted to `ty`. If that is a struct around its array, as with
    /// `container_of`, it is free again.
    pub(super) fn released(&mut self, pointer: Expr, ty: TypeId) -> Expr {
        let unit = self.unit;
        let container = unit.pointee(ty).filter(|container| {
            self.checks_language() && !pointer.is_fixed() && unit.has_array(*container)
        });
        let Some(size) = container.and_then(|container| unit.size(container)) else {
            return pointer;
        };
        Node::Widen(Box::new([pointer, self.draft.size().constant(size.into())]))
            .of(self.draft.pointer())
    }

    /// Notes the rows that a call such as `memmove(rows[i], rows[i + 1], n * sizeof rows[0])` takes
    /// several of.
    pub(super) fn note_runs_of_rows(&mut self, name: &str, arguments: &[ExprId]) {
        let unit = self.unit;
        if !matches!(
            name,
            "memcpy" | "memmove" | "memset" | "memcmp" | "fread" | "fwrite" | "qsort" | "bsearch"
        ) {
            return;
        }
        for &argument in arguments {
            let mut row = unit.uncast(argument);
            if let ExprKind::Unary { op: UnaryOp::AddrOf, operand } = unit.tast[row].kind
                && let ExprKind::Subscript { base, .. } = unit.tast[operand].kind
            {
                row = unit.uncast(base);
            }
            let ExprKind::Subscript { base, .. } = unit.tast[row].kind else { continue };
            let sizes = [row, unit.uncast(base)].map(|array| unit.size(unit.tast[array].ty));
            let counts_rows = |size: Option<u64>| {
                size.is_none_or(|size| arguments.iter().any(|id| unit.has_factor(*id, size)))
            };
            if counts_rows(sizes[0]) || (unit.decayed(base).is_some() && counts_rows(sizes[1])) {
                self.runs_of_rows.push(row);
            }
        }
    }
}

/// The length, at the index's own width if it fits there. A negative index is then above it.
fn constant_like(index: &Expr, length: u64) -> Expr {
    let fits = index.repr.width().is_some_and(|width| u128::from(length) <= width.mask() >> 1);
    if fits { index.repr } else { Repr::unsigned(allpaths_ir::Width::W64) }.constant(length.into())
}
