//! The arguments of one call, while they are being made.

use crate::{
    client::{Parameter, Role},
    ids::{Argument, Class, Extent, Spelling},
    tree::LocalId,
};
use allpaths_ir::TypeId;
use std::sync::Arc;

pub(super) struct Arguments<'p> {
    pub parameters: &'p [Parameter],
    pub locals: Vec<LocalId>,
    pub spellings: Vec<Spelling>,
    /// For each parameter that is a length, a local with its value once a buffer has made that.
    pub lengths: Vec<Option<LocalId>>,
    /// Each parameter that is given one of the caller's own handles, with its slot.
    pub slots: Vec<(usize, usize)>,
    /// What a proof takes for granted about them.
    pub sentences: Vec<String>,
}

/// How many buffers have this parameter for their length.
pub(super) fn sharers(parameters: &[Parameter], index: usize) -> usize {
    let has_it = |it: &&Parameter| match it.role {
        Role::Buffer { length, .. } => length.parameters().any(|it| it == index),
        _ => false,
    };
    parameters.iter().filter(has_it).count()
}

pub(super) fn argument(
    name: &str,
    parameter: &Arc<str>,
    ty: Option<TypeId>,
    extent: Extent,
) -> Class {
    Class::Argument(Argument { name: name.into(), parameter: parameter.clone(), ty, extent })
}
