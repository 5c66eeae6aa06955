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
    /// Makes a value that has waited for its first use.
    Maker(Wanted),
    /// Makes an object in one of its ways.
    Way(Wanted, usize),
    /// One step in the history of an object, or else of the statics.
    EarlierCall(Option<Wanted>, usize),
    /// Resolved only when it is first called.
    Method(Member),
    /// Initialises a class, unless that has been done.
    Initialiser(ClassId),
    /// Uses a member by its number, with a receiver and an array of boxed arguments.
    Reflected { class: ClassId, member: usize, has_arguments: bool },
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
    Placeholder(Wanted),
}

/// A value that the entry's caller makes from inputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Wanted {
    pub name: Name,
    /// With its type arguments.
    pub ty: Name,
    pub kind: Kind,
    /// How many objects or calls wait for it, apart from the entry.
    pub depth: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Argument,
    /// That of the entry.
    Receiver,
    /// A constructor's argument that is the user's object. It may be null, since otherwise no list
    /// would end.
    Link,
    /// Of an array. It waits for its first read in every search, and not only in the debugger.
    Element,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum TypeKey {
    /// What a variable with this descriptor holds.
    Variable(Name),
    /// What an object of this class holds.
    Contents(ClassId),
}
