//! A set of offsets in a block, described as a type lays its members out.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Region {
    Nowhere,
    Everywhere,
    /// The same region in each element of this size.
    Elements(u64, Box<Region>),
    /// A region in each of some ranges, counted from the start of the range.
    Members(Vec<(Range<u64>, Region)>),
}

impl Region {
    #[inline]
    pub(crate) fn contains(&self, offset: u64) -> bool {
        match self {
            Region::Nowhere => false,
            Region::Everywhere => true,
            Region::Elements(size, inner) => inner.contains(offset % size),
            Region::Members(members) => members.iter().any(|(range, inner)| {
                range.contains(&offset) && inner.contains(offset - range.start)
            }),
        }
    }
}
