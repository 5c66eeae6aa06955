//! Says why the state is none of a sketch's outcomes, by the outcome that comes closest.

use crate::{
    Difference, Mismatch, Unlike,
    record::{Outcome, Spot, Trial, Witnessed},
    routes::routes,
};
use allpaths_machine::{Machine, State};
use allpaths_smt::{Constraints, Terms};
use rustc_hash::FxHashSet;

pub(crate) fn explain_trial(
    machine: &mut Machine,
    trial: Trial,
    failing: &Constraints,
) -> Mismatch {
    let Machine { terms, solver, .. } = machine;
    let mut failures = |outcome: &'_ Outcome| -> Vec<(Option<Spot>, Option<Unlike>)> {
        let failed = outcome
            .conditions
            .iter()
            .filter(|it| solver.example(terms, failing, it.condition.holds) == 0);
        let reason = |it: &Witnessed| match &it.condition.failure {
            Some((spot, unlike)) => (Some(*spot), Some(unlike.clone())),
            None => (it.hole_at, None),
        };
        failed.map(reason).collect()
    };
    // The bytes of one block count as one difference.
    let distance = |failures: &Vec<(Option<Spot>, Option<Unlike>)>| {
        let places = failures.iter().map(|(spot, unlike)| {
            (spot.map(|it| it.object), unlike.as_ref().map(std::mem::discriminant))
        });
        places.collect::<FxHashSet<_>>().len()
    };
    let Some(mut closest) = trial.outcomes.iter().map(&mut failures).min_by_key(distance) else {
        return trial.dead_end.unwrap_or(Mismatch::Assumption);
    };
    // A choice that the state has no value for is out of range for that reason alone.
    closest.sort_by_key(|(spot, unlike)| match unlike {
        Some(Unlike::Unmentioned) if has_route(terms, &trial.actual, *spot) => 0,
        Some(Unlike::Indeterminate) => 1,
        None if spot.is_some() => 2,
        Some(Unlike::Value { .. }) => 4,
        Some(_) => 3,
        None => 5,
    });
    let Some((Some(spot), unlike)) = closest.into_iter().next() else {
        return Mismatch::Assumption;
    };
    let route = [&trial.actual, &trial.start]
        .into_iter()
        .find_map(|state| routes(terms, state).into_iter().find(|(id, _)| *id == spot.object));
    let mut example = |term| solver.example(terms, failing, term) as u64;
    let sizes = if let Some(Unlike::TooSmall { room, needed }) = unlike {
        [room, needed].map(&mut example)
    } else {
        [0; 2]
    };
    let base = if let Some(Unlike::Value { base, .. }) = unlike { example(base) } else { 0 };
    Mismatch::Difference(Difference {
        base,
        object: spot.object,
        offset: spot.offset.map(example),
        route: route.map(|(_, route)| route),
        unlike: unlike.unwrap_or(Unlike::OutOfRange),
        sizes,
    })
}

fn has_route(terms: &Terms, state: &State, spot: Option<Spot>) -> bool {
    routes(terms, state).iter().any(|(id, _)| Some(*id) == spot.map(|spot| spot.object))
}
