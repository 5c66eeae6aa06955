//! Sets of bit-vectors, as unions of intervals.
//!
//! Every comparison with a constant, signed, unsigned or of floats, is such a set, and so are their
//! conjunctions and negations. A set has one representation, which state matching relies on.

pub(crate) mod monotone;
mod preimage;

use smallvec::SmallVec;

pub(crate) use preimage::preimage;

use crate::{Format, Term, Terms, Width};

/// The least and the greatest member.
pub(crate) type Interval = (u128, u128);

const NOTHING: Interval = (1, 0);

/// Intervals in ascending order, with gaps between them.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Values(SmallVec<[Interval; 2]>);

impl Clone for Values {
    fn clone(&self) -> Values {
        Values(SmallVec::from_slice(&self.0))
    }
}

impl FromIterator<Interval> for Values {
    /// The union of the intervals, of which some may be empty.
    fn from_iter<I: IntoIterator<Item = Interval>>(intervals: I) -> Values {
        let mut sorted: SmallVec<[Interval; 8]> = SmallVec::new();
        intervals
            .into_iter()
            .filter(|(low, high)| low <= high)
            .for_each(|interval| sorted.push(interval));
        sorted.sort_unstable();
        let mut union = Values::default();
        for &(low, high) in &sorted {
            match union.0.last_mut() {
                Some(last) if low.saturating_sub(1) <= last.1 => last.1 = last.1.max(high),
                _ => union.0.push((low, high)),
            }
        }
        union
    }
}

/// The values from `low` up to `high` modulo the width, as two intervals of which one may be empty.
pub(crate) fn wrap(width: Width, low: u128, high: u128) -> [Interval; 2] {
    if high.wrapping_sub(low) >= width.mask() {
        return [(0, width.mask()), NOTHING];
    }
    let (low, high) = (low & width.mask(), high & width.mask());
    if low <= high { [(low, high), NOTHING] } else { [(0, high), (low, width.mask())] }
}

impl Values {
    /// Empty if `low > high`.
    pub fn between(low: u128, high: u128) -> Values {
        Values(SmallVec::from_buf_and_len([(low, high); 2], usize::from(low <= high)))
    }

    /// The integers from `low` to `high`, modulo the width. Empty if `low > high`.
    pub fn between_signed(width: Width, low: i128, high: i128) -> Values {
        match wrap(width, low as u128, high as u128) {
            _ if low > high => Values::default(),
            [only, NOTHING] => Values::between(only.0, only.1),
            both => Values(both.into()),
        }
    }

    pub fn single(value: u128) -> Values {
        Values::between(value, value)
    }

    pub fn full(width: Width) -> Values {
        Values::between(0, width.mask())
    }

    /// The NaNs of a format without redundant encodings.
    pub fn nans(format: Format) -> Values {
        let (sign, first) = (format.width().sign_bit(), format.infinity() + 1);
        Values::from_iter([(first, sign - 1), (sign | first, format.width().mask())])
    }

    pub fn intervals(
        &self,
    ) -> impl DoubleEndedIterator<Item = Interval> + ExactSizeIterator + Clone {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self, width: Width) -> bool {
        self.0[..] == [(0, width.mask())]
    }

    pub fn as_single(&self) -> Option<u128> {
        match self.0[..] {
            [(low, high)] if low == high => Some(low),
            _ => None,
        }
    }

    /// How many members there are, up to `u128::MAX`.
    pub fn count(&self) -> u128 {
        self.intervals()
            .fold(0, |count, (low, high)| count.saturating_add(high - low).saturating_add(1))
    }

    pub fn contains(&self, value: u128) -> bool {
        self.covers((value, value))
    }

    fn covers(&self, (low, high): Interval) -> bool {
        self.0.get(self.0.partition_point(|own| own.1 < high)).is_some_and(|own| own.0 <= low)
    }

    pub fn is_subset(&self, other: &Values) -> bool {
        self.intervals().all(|interval| other.covers(interval))
    }

    pub fn is_disjoint(&self, other: &Values) -> bool {
        other.intervals().all(|interval| self.hull_within(interval).is_none())
    }

    /// The least and greatest of the members that lie in the interval.
    pub fn hull_within(&self, (low, high): Interval) -> Option<Interval> {
        let inside = self.0.get(
            self.0.partition_point(|own| own.1 < low)..self.0.partition_point(|own| own.0 <= high),
        )?;
        Some((inside.first()?.0.max(low), inside.last()?.1.min(high)))
            .filter(|(low, high)| low <= high)
    }

    /// The set must not be empty, here and for the other bounds and choices of a member.
    pub fn bounds(&self) -> Interval {
        (self.0[0].0, self.0[self.0.len() - 1].1)
    }

    pub fn signed_bounds(&self, width: Width) -> (i128, i128) {
        let ((least, greatest), sign) = (self.bounds(), width.sign_bit());
        if greatest < sign || least >= sign {
            return (width.signed(least), width.signed(greatest));
        }
        let negative = self.0.partition_point(|own| own.1 < sign);
        let (low, high) = if self.0[negative].0 < sign {
            (sign, sign - 1)
        } else {
            (self.0[negative].0, self.0[negative - 1].1)
        };
        (width.signed(low), width.signed(high))
    }

    /// The hulls of the members without and with the sign bit.
    pub fn halves(&self, width: Width) -> [Option<Interval>; 2] {
        [(0, width.sign_bit() - 1), (width.sign_bit(), width.mask())]
            .map(|half| self.hull_within(half))
    }

    /// The member that is closest to `value`, going up or down and wrapping around.
    pub fn nearest(&self, width: Width, value: u128) -> u128 {
        let next = self.0.partition_point(|own| own.1 < value);
        let above = self.0.get(next).map_or(self.0[0].0, |own| own.0.max(value));
        let below = self.0[next.checked_sub(1).unwrap_or(self.0.len() - 1)].1;
        let distance = |from: u128, to: u128| to.wrapping_sub(from) & width.mask();
        if distance(value, above) <= distance(below, value) { above } else { below }
    }

    pub fn intersection(&self, other: &Values) -> Values {
        let mut common = Values::default();
        let (mut ours, mut theirs) = (&self.0[..], &other.0[..]);
        while let (Some(a), Some(b)) = (ours.first(), theirs.first()) {
            let (low, high) = (a.0.max(b.0), a.1.min(b.1));
            if low <= high {
                common.0.push((low, high));
            }
            if a.1 < b.1 { ours = &ours[1..] } else { theirs = &theirs[1..] }
        }
        common
    }

    pub fn union(&self, other: &Values) -> Values {
        self.intervals().chain(other.intervals()).collect()
    }

    pub fn complement(&self, width: Width) -> Values {
        let mut gaps = Values::default();
        let mut start = Some(0);
        for (low, high) in self.intervals() {
            gaps.0.extend(start.filter(|&start| start < low).map(|start| (start, low - 1)));
            start = (high < width.mask()).then(|| high + 1);
        }
        gaps.0.extend(start.map(|start| (start, width.mask())));
        gaps
    }

    /// Each member plus `offset`.
    pub fn shifted(&self, width: Width, offset: u128) -> Values {
        let shift = |(low, high): Interval| {
            wrap(width, low.wrapping_add(offset), high.wrapping_add(offset))
        };
        self.intervals().flat_map(shift).collect()
    }

    /// Each member subtracted from `minuend`.
    pub fn subtracted_from(&self, width: Width, minuend: u128) -> Values {
        let reflect = |(low, high): Interval| {
            wrap(width, minuend.wrapping_sub(high), minuend.wrapping_sub(low))
        };
        self.intervals().flat_map(reflect).collect()
    }

    pub fn sign_extended(&self, from: Width, to: Width) -> Values {
        self.shifted(from, from.sign_bit()).shifted(to, from.sign_bit().wrapping_neg())
    }

    /// The condition that `term` is a member.
    pub fn condition(&self, terms: &mut Terms, term: Term) -> Term {
        let width = terms.width(term);
        let gaps = self.complement(width);
        if width == Width::W1
            && let Some(value) = self.as_single()
        {
            return if value == 1 { term } else { terms.not(term) };
        }
        let negate = gaps.0.len() < self.0.len();
        let any = (if negate { &gaps } else { self }).intervals().fold(
            Term::FALSE,
            |any, (low, high)| {
                let inside = terms.within(term, low, high);
                terms.or(any, inside)
            },
        );
        if negate { terms.not(any) } else { any }
    }
}
