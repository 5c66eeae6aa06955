//! The fast strategy: measure each gap between needed elements with questions that are as likely to
//! go either way.
//!
//! A sweep walks from the end to the start, since later elements tend to depend on earlier ones.
//! Before the cursor lies a *gap* of elements that can go, then one that is needed. Deleting `g`
//! elements asks "is the gap at least `g` long?". A histogram of the recent gaps' magnitudes picks
//! the `g` that splits the odds evenly, and bisection finds the rest. So a gap costs about as many
//! calls as its length has bits of surprise: log(n/k) among scattered elements, and one call inside
//! a block that must stay whole.
//!
//! A gap ends when deleting one more element gives a candidate that was rejected, so the oracle
//! need not be monotonic: once that holds for every element of the same sequence, the sequence is
//! 1-minimal.

use core::ops::Range;

/// A gap's magnitude is the number of bits in its length: 0, 1, 2 for 2..4, 3 for 4..8, and so on.
const MAGNITUDES: usize = usize::BITS as usize + 1;

/// The weight of any magnitude before a gap was seen.
const PRIOR: u32 = 64;
/// Needed elements come in blocks more often than at any one distance.
const PRIOR_OF_NO_GAP: u32 = 4 * PRIOR;
/// The weight of "nothing before the cursor is needed".
const PRIOR_OF_EVERYTHING: u32 = 3 * PRIOR;
/// The weight that a gap adds to its magnitude.
const OBSERVATION: u16 = 256;
/// Each gap takes one part in this many from the weight of the earlier ones.
const MEMORY: u16 = 32;

fn magnitude(gap: usize) -> usize {
    (usize::BITS - gap.leading_zeros()) as usize
}

#[derive(Clone, Debug)]
pub(crate) struct Fast {
    len: usize,
    /// This sweep has kept the elements from here on.
    cursor: usize,
    /// How much of the current gap is deleted already.
    deleted: usize,
    /// The shortest length that the current gap is known not to have.
    too_long: Option<usize>,
    /// How many elements were found to be needed since the sequence last changed.
    confirmed: usize,
    seen: [u16; MAGNITUDES],
}

impl Fast {
    pub(crate) fn new(len: usize) -> Self {
        Self { len, cursor: len, deleted: 0, too_long: None, confirmed: 0, seen: [0; MAGNITUDES] }
    }

    pub(crate) fn cut(&self) -> Option<Range<usize>> {
        (self.confirmed < self.len)
            .then(|| self.cursor - (self.guess() - self.deleted)..self.cursor)
    }

    pub(crate) fn accept(&mut self, cut: Range<usize>) {
        self.len -= cut.len();
        self.cursor = cut.start;
        self.deleted += cut.len();
        self.confirmed = 0;
        self.close_gap_if_measured();
    }

    pub(crate) fn reject(&mut self, cut: Range<usize>) {
        self.too_long = Some(self.deleted + cut.len());
        self.close_gap_if_measured();
    }

    fn close_gap_if_measured(&mut self) {
        if self.too_long.is_some_and(|too_long| too_long - self.deleted == 1) {
            self.seen.iter_mut().for_each(|weight| *weight -= *weight / MEMORY);
            self.seen[magnitude(self.deleted)] += OBSERVATION;
            self.cursor -= 1;
            self.confirmed += 1;
            (self.deleted, self.too_long) = (0, None);
        }
        if self.cursor == 0 {
            // The next sweep checks what this one kept, most of which is needed still.
            let mut seen = [0; MAGNITUDES];
            seen[0] = OBSERVATION * MEMORY;
            *self = Self { confirmed: self.confirmed, seen, ..Self::new(self.len) };
        }
    }

    /// The gap length to ask about. Powers of two are preferred, because they keep fixed-size
    /// records aligned.
    fn guess(&self) -> usize {
        let everything = self.deleted + self.cursor;
        let bound = self.too_long.unwrap_or(everything);
        let (lowest, highest) = (magnitude(self.deleted), magnitude(bound - 1));
        if lowest == highest && self.too_long.is_some() {
            return self.deleted + (1 << (bound - self.deleted - 1).ilog2());
        }

        let mut total: u32 = (lowest..=highest).map(|magnitude| self.weight(magnitude)).sum();
        if self.too_long.is_none() {
            total += PRIOR_OF_EVERYTHING
                + self.seen[highest + 1..].iter().copied().map(u32::from).sum::<u32>();
        }
        let mut below = 0;
        for magnitude in lowest..highest {
            below += self.weight(magnitude);
            let is_last_choice = self.too_long.is_some() && magnitude + 1 == highest;
            // Going on to the next magnitude would overshoot the middle by more than this falls
            // short of it.
            if is_last_choice || 2 * below + self.weight(magnitude + 1) >= total {
                return 1 << magnitude;
            }
        }
        everything
    }

    fn weight(&self, magnitude: usize) -> u32 {
        u32::from(self.seen[magnitude]) + if magnitude == 0 { PRIOR_OF_NO_GAP } else { PRIOR }
    }
}
