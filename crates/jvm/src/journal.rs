//! What the entry's caller notes of a concrete run. The notes drive a stack of expressions, from
//! which `spelling` writes the run down as Java.

use crate::{
    classes::{Class, Member},
    client::Invocation,
    descriptor::Name,
};
use std::sync::Arc;

pub(crate) enum Note {
    /// Pushes this text.
    Literal(Name),
    /// Pushes the number, the string or the array of numbers that was read last.
    Input {
        name: Name,
        ty: Name,
    },
    /// Pushes the enum's constant whose ordinal was read last.
    Constant(&'static Class),
    Class(Name),
    /// Takes an array whose length was read last, and pushes it. Its elements come later.
    Array {
        name: Name,
        element: Name,
    },
    ElementStart,
    /// Takes an array and an index, and pops that element.
    ElementEnd,
    /// Casts the top to this descriptor.
    Cast(Name),
    /// Turns the array on top into a list.
    List,
    /// For this interface. Pops the result of each method that has one.
    Implementation(Name, Vec<Member>),
    /// Pops the arguments and any receiver.
    Invoke(Arc<Invocation>),
    /// Pushes the top again, as a variable of about this name.
    Again(Name),
    /// Pops a call.
    Statement,
    /// The last statement has thrown.
    Rejected,
}
