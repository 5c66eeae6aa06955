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
        (self.functions, self.globals, self.natives, self.checks, self.classes, self.assumptions) =
            Default::default();
        self.contracts.run = Default::default();
        (self.contracts.run.verified, self.contracts.run.loops) = (Some(entry), loops);
        self.function(Callable::Start(entry))
    }

    pub fn type_of(&mut self, definition: Definition) -> TypeId {
        self.type_id(definition.unit, self.units[definition.unit.0].type_of(definition.decl))
    }

    pub fn describe(&mut self, id: TypeId) -> Arc<Type> {
        if !self.described.contains_key(&id) {
            let (unit, ty) = self.types[id.index()];
            let described = self.unit(unit).describe(self, ty);
            self.described.insert(id, described.into());
        }
        self.described[&id].clone()
    }

    /// The location of code that has no source.
    pub fn nowhere(&mut self) -> Location {
        Location { file: self.file(library::DIRECTORY), line: 0, column: 0 }
    }

    pub fn function(&mut self, callable: Callable) -> FunctionId {
        FunctionId::at(self.functions.insert_full(callable).0)
    }

    pub fn global(&mut self, global: Global) -> ObjectId {
        ObjectId::global(self.globals.insert_full(global).0)
    }

    pub fn native(&mut self, native: Native) -> Callee {
        Callee::Native(NativeId::at(self.natives.insert_full(native).0))
    }

    pub fn check(&mut self, check: Check) -> CheckId {
        CheckId::at(self.checks.insert_full(check).0)
    }

    pub fn class(&mut self, class: Class) -> ClassId {
        ClassId::at(self.classes.insert_full(class).0)
    }

    pub fn area(&mut self, area: Area) -> RegionId {
        RegionId::at(self.areas.insert_full(area).0)
    }

    pub fn file(&mut self, name: &str) -> FileId {
        FileId::at(self.files.insert_full(name.into()).0)
    }

    pub fn type_id(&mut self, unit: UnitId, ty: TypeRef) -> TypeId {
        TypeId::at(self.types.insert_full((unit, ty)).0)
    }
}
