//! The ids of all that the engine asks about.
//!
//! Everything gets its id when translated code first mentions it, so what no path reaches costs
//! nothing.

use super::{Linker, Loops};
use crate::{
    checks::Check,
    ids::{Callable, Class, Definition, Global, Native},
    library,
    syntax::{Area, TypeRef, UnitId},
};
use allpaths_ir::{
    Callee, CheckId, ClassId, FileId, FunctionId, Location, NativeId, ObjectId, RegionId, Type,
    TypeId,
};
use std::sync::Arc;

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

    #[inline]
    pub fn class_of(&self, id: ClassId) -> &Class {
        &self.classes[id.index()]
    }

    /// The source type of such a block, if it has one.
    pub fn class_type(&self, id: ClassId) -> Option<TypeId> {
        match self.class_of(id) {
            Class::Global(Global::Variable(variable)) => Some(self.type_of(*variable)),
            Class::Local { variable, .. } => variable.as_ref().map(|(_, ty)| *ty),
            Class::Argument(argument) => argument.ty,
            _ => None,
        }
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
