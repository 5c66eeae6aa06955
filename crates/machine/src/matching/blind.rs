//! Leaves one part out of the canonical state, so that the tests can show that they would notice.
//! Only in debug builds.

use super::Place;
use std::sync::LazyLock;

#[inline(always)]
pub(super) fn is_blind_to(part: &str) -> bool {
    static PART: LazyLock<Option<String>> =
        LazyLock::new(|| std::env::var("ALLPATHS_TEST_BLIND_TO").ok());
    cfg!(debug_assertions) && PART.as_deref() == Some(part)
}

#[inline(always)]
pub(super) fn overlooks(place: Place) -> bool {
    is_blind_to(match place {
        Place::Register { above: 0, .. } => "registers",
        Place::Register { .. } => "callers",
        Place::Slot(id, _) if id.is_global() => "statics",
        Place::Slot(..) => "fields",
        Place::Length(_) => "lengths",
        _ => "other values",
    })
}
