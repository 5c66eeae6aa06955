//! What a function does with one parameter, itself and in the functions that it passes it to.

use super::footprint::{Footprints, written_by};
use crate::{
    ids::Definition,
    link::Linker,
    syntax::{DeclRef, Unit},
};
use allpaths_ir::TypeId;
use rucc_ast::{BinaryOp, UnaryOp};
use rucc_diag::Span;
use rucc_sema::{Conversion, DeclId, ExprId, ExprKind};
use rustc_hash::FxHashSet;

/// The library's functions that read an argument up to its terminator.
const STRING_READERS: &[&str] = &[
    "atoi",
    "atol",
    "fputs",
    "puts",
    "sscanf",
    "strcasecmp",
    "strcat",
    "strchr",
    "strcmp",
    "strcpy",
    "strcspn",
    "strdup",
    "strlen",
    "strpbrk",
    "strrchr",
    "strspn",
    "strstr",
    "strtod",
    "strtol",
    "strtoul",
];
/// Those that write their first argument, and do not read it.
const FILLERS: &[&str] =
    &["bzero", "memcpy", "memmove", "memset", "snprintf", "sprintf", "strcpy", "strncpy"];
/// Beyond this many functions, a use says little about the parameter.
const MOST_FUNCTIONS: usize = 200;

#[derive(Default)]
pub(super) struct Uses {
    /// What it is converted to point to.
    pub casts: Vec<TypeId>,
    pub is_taken_as_number: bool,
    /// Whether it is subscripted, or moved.
    pub is_indexed: bool,
    /// Whether it is moved back, as to a header that an allocator has put before it.
    pub looks_behind: bool,
    pub is_c_string: bool,
    /// Whether a number is compared so as to tell if it is negative.
    pub tests_sign: bool,
    pub is_masked: bool,
    /// Whether a member of what it points to is read before anything is assigned to it, in the
    /// order of the text.
    pub reads_first: bool,
    written_members: FxHashSet<u32>,
    is_wholly_written: bool,
}

struct Walk<'a> {
    linker: &'a Linker,
    footprints: &'a Footprints,
    visited: FxHashSet<(Definition, usize)>,
    uses: Uses,
}

/// A part of what the parameter points to.
#[derive(Clone, Copy)]
enum Part {
    Whole,
    Member(u32),
}

impl Uses {
    pub fn of(
        linker: &Linker,
        footprints: &Footprints,
        function: Definition,
        index: usize,
    ) -> Uses {
        let mut walk =
            Walk { linker, footprints, visited: FxHashSet::default(), uses: Uses::default() };
        walk.function(function, index);
        walk.uses
    }

    /// How many members it assigns to.
    pub fn written(&self) -> usize {
        if self.is_wholly_written { usize::MAX } else { self.written_members.len() }
    }

    fn read(&mut self, part: Part) {
        let is_written = matches!(part, Part::Member(it) if self.written_members.contains(&it));
        self.reads_first |= !is_written && !self.is_wholly_written;
    }

    fn write(&mut self, part: Part) {
        match part {
            Part::Whole => self.is_wholly_written = true,
            Part::Member(member) => _ = self.written_members.insert(member),
        }
    }
}

impl Walk<'_> {
    fn function(&mut self, function: Definition, index: usize) {
        let unit = self.linker.unit(function.unit);
        let Some(DeclRef(parameter)) = unit.parameters(function.decl).nth(index) else { return };
        if self.visited.len() >= MOST_FUNCTIONS || !self.visited.insert((function, index)) {
            return;
        }
        for id in evaluated(unit, self.footprints.of(function).expressions()) {
            self.note_access(unit, parameter, unit.tast[id].kind);
            self.note_operation(unit, parameter, id);
        }
    }

    fn note_access(&mut self, unit: &Unit, parameter: DeclId, kind: ExprKind) {
        let (lvalue, is_read) = match kind {
            ExprKind::Convert { kind: Conversion::Lvalue, operand } => (operand, true),
            ExprKind::Assign { op: None, lhs, .. } => (lhs, false),
            // The address of a member mostly goes to a function that fills it.
            ExprKind::Unary { op: UnaryOp::AddrOf, operand } => (operand, false),
            _ if let Some(stepped) = written_by(kind) => (stepped, true),
            _ => return,
        };
        match part_of(unit, parameter, lvalue) {
            Some(part) if is_read => self.uses.read(part),
            Some(part) => self.uses.write(part),
            None => {}
        }
    }

    fn note_operation(&mut self, unit: &Unit, parameter: DeclId, id: ExprId) {
        let (is_it, uses) = (|id| is_parameter(unit, parameter, id), &mut self.uses);
        match unit.tast[id].kind {
            ExprKind::Cast(operand) | ExprKind::Convert { kind: Conversion::Pointer, operand }
                if is_it(operand) =>
            {
                let ty = unit.tast[id].ty;
                let pointee = unit.pointee(ty).filter(|it| !rucc_types::is_void(&unit.types, *it));
                uses.casts.extend(pointee.map(|it| unit.type_id(self.linker, it)));
                uses.is_taken_as_number |= matches!(unit.kind(ty), rucc_types::TypeKind::Int(_));
            }
            ExprKind::Subscript { base, .. } => uses.is_indexed |= is_it(base),
            ExprKind::Binary { op, lhs, rhs } if is_it(lhs) => match op {
                BinaryOp::Add => uses.is_indexed = true,
                BinaryOp::Sub => {
                    (uses.is_indexed, uses.looks_behind) =
                        (true, uses.looks_behind || unit.pointee(unit.tast[rhs].ty).is_none())
                }
                BinaryOp::BitAnd => uses.is_masked = true,
                BinaryOp::Lt | BinaryOp::Ge => uses.tests_sign |= unit.literal(rhs) == Some(0),
                BinaryOp::Eq | BinaryOp::Ne => {
                    uses.tests_sign |= matches!(
                        unit.tast[unit.uncast(rhs)].kind,
                        ExprKind::Unary { op: UnaryOp::Minus, .. }
                    )
                }
                _ => {}
            },
            ExprKind::Call { callee, args } => {
                let name = unit.called_name(id).unwrap_or("");
                let linked = unit.function_named_by(callee).map(|it| unit.link(self.linker, it));
                let body = linked.and_then(|it| self.linker.users_body(&it));
                for (index, argument) in unit.tast[args].iter().enumerate() {
                    match array_in(unit, parameter, *argument) {
                        Some(array) if index == 0 && FILLERS.contains(&name) => uses.write(array),
                        Some(array) => uses.read(array),
                        None => {}
                    }
                }
                for (index, _) in unit.tast[args].iter().enumerate().filter(|it| is_it(*it.1)) {
                    match body {
                        Some(body) => self.function(body, index),
                        None if index == 0 && FILLERS.contains(&name) => {
                            self.uses.write(Part::Whole)
                        }
                        None => self.uses.is_c_string |= STRING_READERS.contains(&name),
                    }
                }
            }
            kind => uses.is_indexed |= written_by(kind).is_some_and(is_it),
        }
    }
}

/// Leaves out the operands of `sizeof`, which come before its constant and lie within it.
fn evaluated(unit: &Unit, all: impl DoubleEndedIterator<Item = ExprId>) -> Vec<ExprId> {
    let (mut kept, mut constant) = (Vec::new(), None::<Span>);
    for id in all.rev() {
        let span = unit.tast.expr_span(id);
        if !constant.is_some_and(|outer| outer.lo < span.lo && span.hi <= outer.hi) {
            constant = matches!(unit.tast[id].kind, ExprKind::Const(_)).then_some(span);
            kept.push(id);
        }
    }
    kept.reverse();
    kept
}

fn is_parameter(unit: &Unit, parameter: DeclId, id: ExprId) -> bool {
    matches!(unit.tast[unit.uncast(id)].kind, ExprKind::Decl(it) if it == parameter)
}

fn part_of(unit: &Unit, parameter: DeclId, lvalue: ExprId) -> Option<Part> {
    match unit.tast[lvalue].kind {
        ExprKind::Unary { op: UnaryOp::Deref, operand } => {
            is_parameter(unit, parameter, operand).then_some(Part::Whole)
        }
        ExprKind::Member { base, field } => match part_of(unit, parameter, base)? {
            Part::Whole => Some(Part::Member(field)),
            outer => Some(outer),
        },
        ExprKind::Subscript { base, .. } => array_in(unit, parameter, base),
        _ => None,
    }
}

/// The member that is an array, if the expression points to the start of one.
fn array_in(unit: &Unit, parameter: DeclId, pointer: ExprId) -> Option<Part> {
    let array = unit.uncast(pointer);
    let is_array = rucc_types::is_array(&unit.types, unit.tast[array].ty);
    part_of(unit, parameter, array).filter(|_| is_array)
}
