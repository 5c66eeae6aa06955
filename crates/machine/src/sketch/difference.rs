//! Says why the state is none of a sketch's outcomes, by the outcome that comes closest.

use super::{
    Trial,
    compare::Spot,
    witness::{Outcome, Witnessed},
};
use crate::{
    Heap, Machine, Object, Site, Stack, Storage, Violation,
    memory::{Bytes, Fill, PatchSource},
};
use allpaths_ir::{ObjectId, Value};
use allpaths_smt::{Constraints, Term, Terms};
use rustc_hash::FxHashSet;

pub enum Mismatch {
    Difference(Difference),
    /// The sketch goes no further than this on any path.
    Condition(Site),
    Fault(Violation, Site),
    /// What a path of the sketch assumes does not hold.
    Assumption,
}

pub struct Difference {
    pub object: ObjectId,
    /// Of the value that differs. `None` if the object itself does.
    pub offset: Option<u64>,
    /// `None` if nothing leads to the object, or ever did.
    pub route: Option<Route>,
    pub unlike: Unlike,
    /// For a block that is too small: its bytes from the pointer on, and those of the sketch's.
    pub sizes: [u64; 2],
    /// For a value that differs: where the sketch's block starts in the object.
    pub base: u64,
}

/// A way to an object: from a variable, through pointers.
#[derive(Clone)]
pub struct Route {
    pub root: ObjectId,
    pub pointers: Vec<Hop>,
}

#[derive(Clone, Copy)]
pub struct Hop {
    /// Where the pointer lies in the object before, and where it points in the next.
    pub at: u64,
    pub offset: u64,
}

/// What the state has, against what the sketch has.
#[derive(Clone)]
pub enum Unlike {
    /// With the sketch's block, and where it starts in the state's.
    Value {
        expected: Object,
        base: Term,
    },
    /// A value that the sketch's choice cannot have.
    OutOfRange,
    Indeterminate,
    NoBlock,
    Dangling,
    Elsewhere,
    NotOnHeap,
    NotNew,
    ReadOnly,
    Global,
    Overlaps,
    TooSmall {
        room: Term,
        needed: Term,
    },
    Unmentioned,
    Freed,
    NotFreed,
}

impl Machine<'_> {
    pub(super) fn explain_trial(&mut self, trial: Trial, failing: &Constraints) -> Mismatch {
        let Machine { terms, solver, state, .. } = self;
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
        let Some(mut closest) = trial.outcomes.iter().map(&mut failures).min_by_key(distance)
        else {
            return trial.dead_end.unwrap_or(Mismatch::Assumption);
        };
        // A choice that the state has no value for is out of range for that reason alone.
        closest.sort_by_key(|(spot, unlike)| match unlike {
            Some(Unlike::Unmentioned) if has_route(terms, &trial.actual, &state.stack, *spot) => 0,
            Some(Unlike::Indeterminate) => 1,
            None if spot.is_some() => 2,
            Some(Unlike::Value { .. }) => 4,
            Some(_) => 3,
            None => 5,
        });
        let Some((Some(spot), unlike)) = closest.into_iter().next() else {
            return Mismatch::Assumption;
        };
        let route = [&trial.actual, &trial.start].into_iter().find_map(|heap| {
            routes(terms, heap, &state.stack).into_iter().find(|(id, _)| *id == spot.object)
        });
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
}

fn has_route(terms: &Terms, heap: &Heap, stack: &Stack, spot: Option<Spot>) -> bool {
    routes(terms, heap, stack).iter().any(|(id, _)| Some(*id) == spot.map(|spot| spot.object))
}

/// The objects that pointers at known offsets lead to, first from the innermost frame's blocks, and
/// then from the other variables. The order does not depend on the ids of allocated objects.
pub(super) fn routes(terms: &Terms, heap: &Heap, stack: &Stack) -> Vec<(ObjectId, Route)> {
    let innermost = Storage::Stack { depth: stack.depth() as u32 };
    let (own, outer): (Vec<_>, Vec<_>) =
        stack.blocks().partition(|id| heap.get(*id).is_some_and(|it| it.storage == innermost));
    let (mut found, mut seen) = (Vec::<(ObjectId, Route)>::new(), FxHashSet::default());
    for roots in [own, heap.written_globals().map(|(id, _)| id).collect(), outer] {
        let mut next = found.len();
        found.extend(
            roots
                .into_iter()
                .filter(|id| seen.insert(*id))
                .map(|root| (root, Route { root, pointers: Vec::new() })),
        );
        while let Some((id, route)) = found.get(next).cloned() {
            for (offset, pointer) in heap
                .get(id)
                .and_then(Object::bytes)
                .map(|it| pointers(terms, it))
                .unwrap_or_default()
            {
                if let Some(target) = pointer.object().filter(|target| seen.insert(*target)) {
                    let step = Hop {
                        at: offset,
                        offset: if pointer.is_concrete() {
                            pointer.width().signed(pointer.bits().into()) as u64
                        } else {
                            0
                        },
                    };
                    found.push((
                        target,
                        Route { pointers: [&route.pointers[..], &[step]].concat(), ..route },
                    ));
                }
            }
            next += 1;
        }
    }
    found
}

/// By offset. One at an unknown offset comes last.
fn pointers(terms: &Terms, bytes: &Bytes) -> Vec<(u64, Value)> {
    let (mut found, mut layers) = (Vec::new(), vec![bytes]);
    let mut seen = FxHashSet::default();
    while let Some(layer) = layers.pop() {
        found.extend(layer.pointers().map(|(offset, pointer, _)| (offset, pointer)));
        if let Fill::Patch(patch) = &layer.fill
            && patch.holds.pointers
            && seen.insert(std::ptr::from_ref(layer))
        {
            layers.push(&patch.under);
            match &patch.source {
                PatchSource::Value(value) => found.push((
                    terms.as_constant(patch.offset).map_or(u64::MAX, |it| it as u64),
                    *value,
                )),
                PatchSource::Copy { from, .. } => layers.push(from),
                PatchSource::Repeat(_) => {}
            }
        }
    }
    found.sort_by_key(|(offset, _)| *offset);
    found
}
