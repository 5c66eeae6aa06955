//! The bounds of an array that lies in a struct or in another array (C17 6.5.6p8).
//!
//! An index into it is checked on the spot. A pointer into it gets a window, which follows the
//! pointer wherever it goes.

use super::Translator;
use crate::{
    checks::Check,
    syntax::{Area, Follower, Translated},
    tree::{Expr, Node, Place, Repr},
};
use allpaths_ir::{CompareOp, RegionId};
use rucc_ast::UnaryOp;
use rucc_sema::{ExprId, ExprKind};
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

impl Translator<'_> {
    /// `None` if only its block bounds the array.
    pub(super) fn room_of(&mut self, array: ExprId) -> Option<Room> {
        let (unit, ty) = (self.unit, self.unit.tast[array].ty);
        let length = match unit.kind(ty) {
            _ if !self.checks_numbers() => return None,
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
