//! Puts two paths that have met into one, so that a program with a million paths needs far fewer.

mod merge;
mod order;
mod shape;

pub(crate) use merge::{Merge, Merging, merge_all};
pub(crate) use order::Agenda;
pub(crate) use shape::{Leaf, Shape, Shaper};
