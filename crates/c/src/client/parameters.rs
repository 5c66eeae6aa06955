//! What a caller passes for each parameter.

use super::{
    footprint::Footprints,
    names::Name,
    pairing::{Candidate, Kind, Length, Pairing, Pointee, pair},
    uses::Uses,
};
use crate::{
    ids::Definition,
    link::Linker,
    syntax::{DeclRef, TypeRef, Unit},
};
use allpaths_ir::{Scalar, Shape, TypeId};
use rucc_types::{Qualifiers, TypeKind};
use std::sync::Arc;

/// Names a type in every unit: a struct by its tag, or a pointer to bytes by its `typedef`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HandleType(Arc<str>);

pub struct Parameter {
    pub name: Arc<str>,
    pub ty: TypeId,
    pub role: Role,
    pub may_be_null: bool,
    /// Whether it points to `const`.
    pub is_constant: bool,
    /// The type that it is a pointer to, if a library could make handles of that.
    pub(super) handle: Option<HandleType>,
    /// The same if it is a pointer to such a pointer.
    pub(super) handle_behind: Option<HandleType>,
    pub(super) uses: Uses,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// Any number or struct.
    Value,
    /// One of an enum's constants, or if they are flags, any set of them.
    Constant {
        is_flags: bool,
        sentinel: Option<i128>,
    },
    /// A buffer gives it its value.
    Length {
        may_be_negative: bool,
    },
    Buffer {
        element: TypeId,
        length: Length,
        is_sure: bool,
    },
    /// With whether reading past its end is surely wrong.
    Text {
        is_sure: bool,
    },
    /// A pointer to one object. `is_data` says that a caller may put any values there.
    Object {
        pointee: TypeId,
        is_data: bool,
    },
    /// Memory with no type, as large as it is used.
    Raw,
    Callback,
    Stream,
    Handle(HandleType),
    /// The address of a variable that holds a handle.
    HandleVariable(HandleType),
    /// A new object that the function sets up.
    Unwritten {
        pointee: TypeId,
    },
}

impl Parameter {
    /// Their roles are those of a library with no handles, until [`assign_roles`] is called.
    pub(super) fn all_of(
        linker: &Linker,
        footprints: &Footprints,
        function: Definition,
    ) -> Vec<Parameter> {
        let unit = linker.unit(function.unit);
        let describe = |(index, decl): (usize, DeclRef)| {
            let (TypeRef(ty), name) = (unit.type_of(decl), unit.name(decl));
            let pointee =
                if let TypeKind::Pointer(it) = unit.written_kind(ty) { Some(it) } else { None };
            let is_constant =
                pointee.is_some_and(|it| unit.types.object_quals(it).has(Qualifiers::CONST));
            Parameter {
                name: if name.is_empty() { format!("argument{}", index + 1).into() } else { name },
                ty: unit.type_id(linker, ty),
                role: Role::Value,
                may_be_null: pointee.is_some()
                    && linker.policy.checks_all
                    && linker.expects_null(function, index),
                is_constant,
                handle: unit.handle_type(ty),
                handle_behind: pointee.filter(|_| !is_constant).and_then(|it| unit.handle_type(it)),
                uses: Uses::of(linker, footprints, function, index),
            }
        };
        unit.parameters(function.decl).enumerate().map(describe).collect()
    }

    pub fn pointee(&self, linker: &Linker) -> Option<TypeId> {
        if let Shape::Pointer(pointee) = linker.describe(self.ty).shape {
            Some(pointee)
        } else {
            None
        }
    }

    pub fn handle_type(&self) -> Option<&HandleType> {
        match &self.role {
            Role::Handle(ty) | Role::HandleVariable(ty) => Some(ty),
            _ => None,
        }
    }

    /// Whether the function may take memory with no type for something that has been set up before.
    pub fn expects_structure(&self, linker: &Linker) -> bool {
        let is_cast = self.uses.casts.iter().any(|it| linker.describe(*it).size != 1);
        (is_cast || self.uses.is_taken_as_number || self.handle.is_some()) && !self.is_output()
    }

    /// Whether the function fills what it points to, and reads nothing of it first.
    pub fn is_output(&self) -> bool {
        !self.uses.reads_first && self.uses.written() > 0
    }

    /// Whether the function only fills members of the one struct that it points to.
    pub fn is_one_output(&self) -> bool {
        let uses = &self.uses;
        self.is_output() && uses.written() < usize::MAX && !uses.is_indexed && uses.casts.is_empty()
    }

    /// Whether it is a size that no buffer bounds.
    pub fn is_free_size(&self, linker: &Linker) -> bool {
        let is_size_type = self.kind(linker) == Kind::Integer { is_size_type: true };
        self.role == Role::Value && is_size_type
    }

    fn kind(&self, linker: &Linker) -> Kind {
        let is_wide_integer = |ty: TypeId| {
            matches!(
                linker.describe(ty).shape,
                Shape::Scalar(Scalar::Signed(_) | Scalar::Unsigned(_))
            )
        };
        let Some(pointee) = self.pointee(linker).filter(|_| self.role == Role::Value) else {
            let described = linker.describe(self.ty);
            let is_byte = matches!(described.shape, Shape::Scalar(Scalar::Character { .. }));
            if !is_wide_integer(self.ty) && !is_byte {
                return Kind::Other;
            }
            return Kind::Integer {
                is_size_type: Name::new(described.name.trim_end_matches("_t")).is_length(),
            };
        };
        Kind::Pointer(match linker.describe(pointee).shape {
            _ if linker.is_function_type(pointee) || is_stream(linker, pointee) => {
                return Kind::Other;
            }
            Shape::Opaque => Pointee::Void,
            Shape::Scalar(Scalar::Character { .. }) if self.uses.is_c_string => Pointee::CString,
            Shape::Scalar(Scalar::Character { .. }) => Pointee::Bytes,
            _ if self.uses.is_indexed => Pointee::Indexed,
            // What is used with `*` and `->` alone is one object, whatever stands beside it.
            _ if self.uses.reads_first || self.uses.written() > 0 => {
                Pointee::Single { is_integer: is_wide_integer(pointee) && self.uses.reads_first }
            }
            _ => Pointee::Unindexed,
        })
    }

    /// The role of a parameter that is paired with no other.
    fn lone_role(
        &self,
        linker: &Linker,
        has_number: bool,
        is_data: &impl Fn(&Parameter) -> bool,
    ) -> Role {
        let mut pointee = match &linker.describe(self.ty).shape {
            Shape::Pointer(pointee) => *pointee,
            Shape::Enum { members, .. } if !members.is_empty() => return self.constant(members),
            _ => return Role::Value,
        };
        if linker.is_function_type(pointee) {
            return Role::Callback;
        }
        if is_stream(linker, pointee) {
            return Role::Stream;
        }
        if matches!(linker.describe(pointee).shape, Shape::Opaque) {
            // What it sets up there may be only the start, as with an allocator's memory.
            let only = self.only_cast(linker).filter(|_| !self.is_output());
            let Some(only) = only else { return Role::Raw };
            pointee = only;
        }
        let described = linker.describe(pointee);
        match described.shape {
            Shape::Scalar(Scalar::Character { .. }) => {
                let is_plain_char = described.name.trim_start_matches("const ") == "char";
                if self.uses.is_c_string || (is_plain_char && self.handle.is_none()) {
                    return Role::Text { is_sure: self.uses.is_c_string || !has_number };
                }
                Role::Raw
            }

            Shape::Record(_) => {
                Role::Object { pointee, is_data: is_numbers(linker, pointee) && is_data(self) }
            }
            _ => Role::Object { pointee, is_data: is_numbers(linker, pointee) },
        }
    }

    /// The one type of object that a `void *` is used as.
    fn only_cast(&self, linker: &Linker) -> Option<TypeId> {
        let name = |ty: &TypeId| linker.describe(*ty).name.trim_start_matches("const ").to_owned();
        let (first, others) = self.uses.casts.split_first()?;
        let is_object = linker.describe(*first).size > 1 || self.uses.is_c_string;
        (is_object && !self.uses.is_indexed && others.iter().all(|it| name(it) == name(first)))
            .then_some(*first)
    }

    fn constant(&self, members: &[(Arc<str>, i128)]) -> Role {
        let (last, value) = &members[members.len() - 1];
        let is_largest = members.iter().filter(|it| it.1 >= *value).count() == 1;
        let is_sentinel = is_largest && members.len() > 1 && Name::new(last).is_sentinel();
        let are_bits = members.iter().all(|it| it.1.count_ones() <= 1) && *value >= 4;
        Role::Constant {
            is_flags: are_bits || self.uses.is_masked,
            sentinel: is_sentinel.then_some(*value),
        }
    }
}

/// Gives a role to each parameter that is no handle. `is_data` tells whether callers fill in the
/// struct that one points to.
pub(super) fn assign_roles(
    linker: &Linker,
    function: Definition,
    parameters: &mut [Parameter],
    is_data: impl Fn(&Parameter) -> bool,
) {
    let unit = linker.unit(function.unit);
    let promise = unit.tast[function.decl.0].name.and_then(|name| unit.promises.of(name));
    let candidate = |it: &Parameter| Candidate {
        name: Name::new(&it.name),
        kind: it.kind(linker),
        element: it.pointee(linker).map(|ty| linker.describe(ty).size.max(1)),
    };
    let candidates: Vec<_> = parameters.iter().map(candidate).collect();
    let pairings = pair(&candidates, promise);
    for (index, pairing) in pairings.into_iter().enumerate() {
        let (Some(Pairing { length, is_sure }), Some(element)) =
            (pairing, parameters[index].pointee(linker))
        else {
            continue;
        };
        // Memory that is taken for a struct, as an allocator's is, has a least size of its own.
        let is_record = |ty: &TypeId| matches!(linker.describe(*ty).shape, Shape::Record(_));
        let is_carved = !is_record(&element) && parameters[index].uses.casts.iter().any(is_record);
        let uses = &parameters[index].uses;
        let is_sure = is_sure && !is_carved && !uses.is_c_string && !uses.looks_behind;
        parameters[index].role = Role::Buffer { element, length, is_sure };
        for other in length.parameters() {
            let other = &mut parameters[other];
            let is_signed =
                matches!(linker.describe(other.ty).shape, Shape::Scalar(it) if it.is_signed());
            other.role = Role::Length { may_be_negative: is_signed && other.uses.tests_sign };
        }
    }
    let is_number = |(parameter, candidate): (&Parameter, &Candidate)| {
        parameter.role == Role::Value && matches!(candidate.kind, Kind::Integer { .. })
    };
    let has_number = parameters.iter().zip(&candidates).any(is_number);
    for parameter in parameters.iter_mut().filter(|it| it.role == Role::Value) {
        parameter.role = parameter.lone_role(linker, has_number, &is_data);
    }
}

fn is_stream(linker: &Linker, ty: TypeId) -> bool {
    matches!(&*linker.describe(ty).name, "FILE" | "struct _IO_FILE")
}

/// Whether the type is a number, or a struct of them with no array.
fn is_numbers(linker: &Linker, ty: TypeId) -> bool {
    match &linker.describe(ty).shape {
        Shape::Scalar(_) | Shape::Enum { .. } => true,
        Shape::Record(fields) => {
            !linker.is_union_type(ty) && fields.iter().all(|field| is_numbers(linker, field.ty))
        }
        _ => false,
    }
}

impl Unit {
    pub(super) fn handle_type(&self, ty: rucc_types::TypeId) -> Option<HandleType> {
        match self.kind(self.pointee(ty)?) {
            TypeKind::Record(record) => {
                let info = self.types.record_info(record);
                let members = info.fields.iter().filter_map(|field| field.name);
                let names: Vec<_> = info.tag.map_or_else(|| members.collect(), |tag| vec![tag]);
                let names: Vec<_> =
                    names.into_iter().map(|name| self.names.resolve(name)).collect();
                Some(HandleType(names.join(" ").into())).filter(|it| &*it.0 != "_IO_FILE")
            }
            TypeKind::Void | TypeKind::Int(_) => match self.types.kind(ty) {
                TypeKind::Typedef { name, .. } => Some(self.handle_named(name)),
                _ => None,
            },
            _ => None,
        }
    }

    /// That of a function's result.
    pub(super) fn returned_handle_type(&self, function: DeclRef) -> Option<HandleType> {
        let TypeRef(result) = self.result_type(function)?;
        let mut spellings = self.tast.spellings().iter();
        let spelled = spellings.find(|it| it.0 == function.0 && self.pointee(it.2).is_some());
        let is_itself = |it: &&(_, _, _)| self.pointee(it.2) == self.pointee(result);
        self.handle_type(result).or_else(|| Some(self.handle_named(spelled.filter(is_itself)?.1)))
    }

    fn handle_named(&self, name: rucc_base::Symbol) -> HandleType {
        HandleType(format!("typedef {}", self.names.resolve(name)).into())
    }
}
