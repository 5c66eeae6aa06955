//! What may turn an UNKNOWN into a verdict, when a limit has stopped the search.

use crate::{
    limits::Limit,
    outcome::{Evidence, Location},
};

pub(super) fn advice(evidence: &Evidence, limit: Option<Limit>) -> Vec<String> {
    let more = match limit {
        Some(Limit::Time(_)) | None => "a longer --timeout",
        Some(Limit::Memory(_)) => "more --memory",
        Some(Limit::Signal) => return Vec::new(),
    };
    let mut lines = vec!["What may help:".to_owned()];
    if let Some(length @ 1..) = evidence.proved_length {
        lines.push(format!("  --max-length {length}, if no input is longer than that"));
    }
    // Java has no invariants.
    let spots = &evidence.hot_spots;
    let mut in_c =
        spots.iter().filter(|spot| spot.position.file.extension().is_none_or(|it| it != "java"));
    if let Some(looping) = in_c.find_map(|spot| spot.looping.clone()) {
        lines.push(format!("  an invariant for the loop at {}", Location::from(looping)));
    }
    if let Some(function) = spots.iter().find_map(|spot| spot.function.as_ref()) {
        lines.push(format!("  --stub {function}, if the rest does not depend on what it does"));
    }
    lines.push(format!("  {more}, or assumptions that narrow the inputs"));
    lines
}
