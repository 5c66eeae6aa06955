//! Finds a way from a variable to each object, so that a message can name it.

use crate::{Route, mismatch::Hop};
use allpaths_ir::{ObjectId, Value};
use allpaths_machine::{Bytes, Fill, Object, PatchSource, Roots, State, Storage};
use allpaths_smt::Terms;
use rustc_hash::FxHashSet;

/// The objects that pointers at known offsets lead to, first from the innermost frame's blocks, and
/// then from the other variables. The order does not depend on the ids of allocated objects.
pub(crate) fn routes(terms: &Terms, state: &State) -> Vec<(ObjectId, Route)> {
    // Code with a contract keeps its variables in blocks, and a number names no object.
    let Roots { frames: _, stack_blocks, exposed: _, globals } = state.roots();
    let (heap, stack) = (&state.heap, &state.stack);
    let innermost = Storage::Stack { depth: stack.depth() as u32 };
    let (own, outer): (Vec<_>, Vec<_>) =
        stack_blocks.partition(|id| heap.get(*id).is_some_and(|it| it.storage == innermost));
    let (mut found, mut seen) = (Vec::<(ObjectId, Route)>::new(), FxHashSet::default());
    for roots in [own, globals.map(|(id, _)| id).collect(), outer] {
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
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    bytes.visit_layers(|layer| {
        found.extend(layer.pointers().map(|(offset, pointer, _)| (offset, pointer)));
        let Fill::Patch(patch) = &layer.fill else { return false };
        if !patch.holds.pointers || !seen.insert(std::ptr::from_ref(layer)) {
            return false;
        }
        if let PatchSource::Value(value) = patch.source {
            let offset = terms.as_constant(patch.offset).map_or(u64::MAX, |offset| offset as u64);
            found.push((offset, value));
        }
        true
    });
    found.sort_by_key(|(offset, _)| *offset);
    found
}
