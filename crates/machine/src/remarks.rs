//! What a machine's paths have met that a report must mention.

use crate::{Checks, Site, accepted::Accepted};
use std::collections::BTreeSet;

pub struct Remarks {
    /// What a proof has to take for granted, as sentences for the report.
    pub assumptions: BTreeSet<String>,
    /// The program's own assumptions at which a path has ended.
    pub blocking_assumptions: BTreeSet<Site>,
    pub accepted: Accepted,
    pub(crate) has_discarded_paths: bool,
}

impl Remarks {
    pub(crate) fn new(checks: Checks) -> Remarks {
        Remarks {
            assumptions: BTreeSet::new(),
            blocking_assumptions: BTreeSet::new(),
            accepted: Accepted::new(checks),
            has_discarded_paths: false,
        }
    }
}
