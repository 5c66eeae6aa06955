//! What the ids of functions, globals and types stand for.

use crate::{classes::Member, descriptor::Name};
use allpaths_ir::{ClassId, Value};
use allpaths_machine::Site;
use std::sync::Arc;

/// What a function is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    /// Makes the inputs and calls the entry method.
    Entry,
    /// Ends a test whose assumptions have failed.
    AbortedTest,
    Maker(Placeholder),
    /// Resolved only when it is first called.
    Method(Member),
    /// Initialises a class, unless that has been done.
    Initialiser(ClassId),
    /// Uses a member by its number, with a receiver and an array of boxed arguments.
    Reflected {
        class: ClassId,
        member: usize,
        has_arguments: bool,
    },
    /// Takes the calls of a method that the user has replaced.
    Stub(Member),
    /// `toString`, `hashCode` or `equals` of a record.
    Record(Member),
}

impl Body {
    pub fn method(self) -> Option<Member> {
        if let Body::Method(member) = self { Some(member) } else { None }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Global {
    Statics(ClassId),
    /// The `Class` object.
    Mirror(ClassId),
    Literal(Arc<[u16]>),
    /// The array of a literal.
    Units(Arc<[u16]>),
    /// A box that `valueOf` shares.
    Boxed(ClassId, Value),
    /// The only instance of a lambda that captures nothing.
    Singleton(ClassId),
    /// A `byte[]`.
    Bytes(Arc<[u8]>),
    /// An `Object[]` that describes these frames.
    Trace(Arc<[Site]>),
    /// An `Object[]`.
    Constants(Arc<[Value]>),
    Placeholder(Placeholder),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Placeholder {
    pub name: Name,
    pub ty: Name,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Argument,
    /// A constructor's argument that is the user's object. It may be null, since otherwise no list
    /// would end.
    Link,
    /// Of an array. It waits for its first read in every search, and not only in the debugger.
    Element,
}

impl Placeholder {
    pub(crate) fn element(name: Name, ty: Name) -> Placeholder {
        Placeholder { name, ty, kind: Kind::Element }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum TypeKey {
    /// What a variable with this descriptor holds.
    Variable(Name),
    /// What an object of this class holds.
    Contents(ClassId),
}
