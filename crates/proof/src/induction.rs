//! k-induction: a general state need only be safe after `k` rounds in which nothing went wrong. It
//! is from Sheeran, Singh and Stålmarck, "Checking safety properties using induction and a
//! SAT-solver" (2000).
//!
//! At its first head, a path is covered as usual, and also goes on as it is for `k` more stretches
//! between heads. A real run either fails within that many of the start, or was at a head, and so
//! in a general state, `k` stretches before it failed. So the earlier stretches from a general
//! state may take the program's assertions, overflow checks and bounds for granted.

use allpaths_machine::ViolationKind;

/// Where a path is within those stretches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Induction {
    heads_passed: u32,
    /// Whether it began at a general state, and not at the program's entry.
    is_step: bool,
}

pub enum AtHead {
    IsCoveredAndGoesOn,
    GoesOn,
    Ends,
}

impl Induction {
    pub const STEP: Induction = Induction { heads_passed: 0, is_step: true };

    pub fn pass_head(&mut self, depth: u32) -> AtHead {
        self.heads_passed += 1;
        match self.heads_passed {
            1 => AtHead::IsCoveredAndGoesOn,
            passed if passed <= depth => AtHead::GoesOn,
            _ => AtHead::Ends,
        }
    }

    /// Only checks that fork, so that the runs which pass them go on. One for a leak or a contract
    /// can fail for a whole general state though no run does.
    pub fn assumes(self, check: ViolationKind, depth: u32) -> bool {
        self.is_step
            && self.heads_passed < depth
            && [ViolationKind::ASSERTION, ViolationKind::OVERFLOW, ViolationKind::OUT_OF_BOUNDS]
                .contains(&check)
    }
}
