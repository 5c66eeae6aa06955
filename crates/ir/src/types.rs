//! Source types, as far as showing a value needs them. Execution never reads them.

use crate::{Scalar, TypeId};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Type {
    /// As the source would write it: `int *`, `struct range`, `String[]`.
    pub name: Arc<str>,
    /// In bytes.
    pub size: u64,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// `void`, a function, an incomplete type.
    Opaque,
    Scalar(Scalar),
    Enum {
        scalar: Scalar,
        members: Vec<(Arc<str>, i128)>,
    },
    /// A pointer or a reference.
    Pointer(TypeId),
    Array {
        element: TypeId,
        length: Option<u64>,
    },
    /// A struct, a union or a class.
    Record(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Arc<str>,
    pub ty: TypeId,
    /// The offset in bytes within a block, or the index of the slot within an object.
    pub offset: u64,
    /// For a bit-field, its bits counted from `offset`.
    pub bits: Option<std::ops::Range<u32>>,
}
