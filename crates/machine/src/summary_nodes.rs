//! A *summary node* stands for any number of objects of one class, such as the nodes of a list or a
//! tree, by what holds for each of them. The idea is that of Chase, Wegman and Zadeck, "Analysis of
//! pointers and structures" (1990).
//!
//! It lists the *variants* that such an object can have: which slots point where, and the range of
//! each number. These objects point only to one another and to globals.
//!
//! The lists grow as paths write. So they support a proof only if all of its paths ran without
//! that.

use crate::{Step, Stop};
use allpaths_ir::{ClassId, ObjectId, Width};
use rustc_hash::FxHashMap;

const MOST_VARIANTS: usize = 32;

/// A range that has grown this often jumps to its limits.
const CAREFUL_WIDENINGS: u32 = 3;

#[derive(Clone, Default)]
pub struct SummaryNodes {
    classes: FxHashMap<ClassId, Vec<Variant>>,
    pub has_grown: bool,
}

pub(crate) type Variant = Vec<Member>;

#[derive(Clone, Copy)]
pub(crate) enum Member {
    /// A null pointer too. The range is signed.
    Number {
        width: Width,
        range: (i128, i128),
        widenings: u32,
    },
    Node(ClassId),
    Global(ObjectId),
}

impl Member {
    fn is_like(&self, other: &Member) -> bool {
        match (self, other) {
            (Member::Number { width, .. }, Member::Number { width: other, .. }) => width == other,
            (Member::Node(class), Member::Node(other)) => class == other,
            (Member::Global(id), Member::Global(other)) => id == other,
            _ => false,
        }
    }

    /// True if it did not cover the other yet.
    fn widen(&mut self, other: &Member) -> bool {
        let (
            Member::Number { width, range, widenings },
            &Member::Number { range: (low, high), .. },
        ) = (self, other)
        else {
            return false;
        };
        let (old, least) = (*range, width.signed(width.sign_bit()));
        let jumps_to_limits = *widenings >= CAREFUL_WIDENINGS;
        if low < old.0 {
            range.0 = if !jumps_to_limits { low } else { [0, least][usize::from(low < 0)] };
        }
        if high > old.1 {
            range.1 = if jumps_to_limits { -least - 1 } else { high };
        }
        *widenings += u32::from(*range != old);
        *range != old
    }
}

impl SummaryNodes {
    pub fn classes(&self) -> usize {
        self.classes.len()
    }

    pub fn summarises(&self, class: ClassId) -> bool {
        self.classes.contains_key(&class)
    }

    pub fn add_class(&mut self, class: ClassId) {
        self.variants(class);
    }

    pub(crate) fn variants(&mut self, class: ClassId) -> &mut Vec<Variant> {
        self.has_grown |= !self.summarises(class);
        self.classes.entry(class).or_default()
    }

    pub(crate) fn admit(&mut self, class: ClassId, new: Variant) -> Step<()> {
        let variants = self.variants(class);
        let is_like =
            |known: &&mut Variant| known.iter().zip(&new).all(|(known, new)| known.is_like(new));
        let is_full = variants.len() == MOST_VARIANTS;
        self.has_grown |= match variants.iter_mut().find(is_like) {
            Some(known) => known
                .iter_mut()
                .zip(&new)
                .fold(false, |has_grown, (known, new)| known.widen(new) | has_grown),
            None if is_full => return Err(unsummarisable()),
            None => {
                variants.push(new);
                true
            }
        };
        Ok(())
    }
}

pub(crate) fn unsummarisable() -> Box<Stop> {
    Stop::unsupported("a linked structure holds objects that cannot be summarised")
}
