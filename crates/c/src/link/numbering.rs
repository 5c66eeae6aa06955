//! The ids of all that the engine asks about.
//!
//! Everything gets its id when translated code first mentions it, so what no path reaches costs
//! nothing.

use super::{Definition, Linked, Linker, UnitId};
use crate::{
    arbitrary::Placeholder,
    checks::Check,
    contract::{ContractId, Loops},
    library::{self, Native, Word},
    syntax::{Family, TypeRef},
    tree::Signature,
};
use allpaths_ir::{
    Callee, CheckId, ClassId, FileId, FunctionId, Location, NativeId, ObjectId, RegionId, Type,
    TypeId,
};
use std::sync::Arc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Callable {
    /// Sets the program up and calls this function.
    Start(Definition),
    Defined(Definition),
    /// The same for a call with an argument that has no value. Only this copy tests its parameters
    /// where it uses them.
    Wary(Definition),
    /// Stands between a call through a pointer and a target with another signature.
    Adapter(Linked, Arc<Signature>),
    Maker(Placeholder),
    /// What a call to a function with a contract runs, and the two halves of that contract.
    StandIn(ContractId),
    Setup(ContractId),
    Abstract(ContractId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    Variable(Definition),
    Function(Linked),
    Literal(Arc<[u8]>),
    /// A variable that is declared and never defined.
    Undefined(Arc<str>),
    Word(Word),
    /// What the resolver of this `ifunc` has returned.
    Resolved(Definition),
    /// The last calls to functions whose results repeat.
    Calls,
    Placeholder(Placeholder),
}

/// What a block is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Class {
    Global(Global),
    Local {
        variable: Option<(Arc<str>, TypeId)>,
        alignment: u64,
    },
    /// Made by this function of the library.
    From(&'static str),
    /// Made by `aligned_alloc` or its kin.
    Aligned(u64),
    /// What a parameter of the entry function points to.
    Argument(Arc<str>, Option<TypeId>),
    /// A string that the library has made, and that the program may not free.
    Library(Arc<str>),
    /// Memory of the caller's, as a setup describes it.
    Clump,
    /// What is remembered in order to check a contract.
    Snapshot,
}

/// A part of a variable, by its type. Other blocks have no type, and so no such part.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Area {
    /// What may not be accessed as a type of this family, which has members of those.
    Forbidding { family: Family, members: Vec<Family> },
    /// What lies in a struct of this family.
    Holding(Family),
    /// All of a variable that is a struct of this family, or an array of them.
    MadeOf(Family),
}

impl Linker {
    /// Forgets what has been numbered for one entry, so that the next costs no more and means the
    /// same as if it were first.
    pub fn start_at(&mut self, entry: Definition, loops: Loops) -> FunctionId {
        (self.functions, self.globals, self.natives, self.checks, self.classes) =
            Default::default();
        (self.learned, self.trace) = Default::default();
        (self.verified, self.loops) = (Some(entry), loops);
        self.function(Callable::Start(entry))
    }

    pub fn type_of(&self, definition: Definition) -> TypeId {
        self.type_id(definition.unit, self.unit(definition.unit).type_of(definition.decl))
    }

    pub fn describe(&self, id: TypeId) -> &Arc<Type> {
        let (unit, ty) = self.types[id.index()];
        self.types.value(id.index()).get_or_init(|| self.unit(unit).describe(self, ty).into())
    }

    /// The location of code that has no source.
    pub fn nowhere(&self) -> Location {
        Location { file: self.file(library::DIRECTORY), line: 0, column: 0 }
    }

    pub fn function(&self, callable: Callable) -> FunctionId {
        FunctionId::at(self.functions.intern(callable))
    }

    pub fn global(&self, global: Global) -> ObjectId {
        ObjectId::global(self.globals.intern(global))
    }

    pub fn native(&self, native: Native) -> Callee {
        Callee::Native(NativeId::at(self.natives.intern(native)))
    }

    pub fn check(&self, check: Check) -> CheckId {
        CheckId::at(self.checks.intern(check))
    }

    pub fn class(&self, class: Class) -> ClassId {
        ClassId::at(self.classes.intern(class))
    }

    pub fn area(&self, area: Area) -> RegionId {
        RegionId::at(self.areas.intern(area))
    }

    pub fn file(&self, name: &str) -> FileId {
        FileId::at(self.files.intern(name.into()))
    }

    pub fn type_id(&self, unit: UnitId, ty: TypeRef) -> TypeId {
        TypeId::at(self.types.intern((unit, ty)))
    }
}
