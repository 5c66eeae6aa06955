//! Decides which objects go into the pool, so that lists and trees of any size have few shapes.

use crate::{Machine, Step, joining::Shaper};
use allpaths_ir::{ClassId, ObjectId};
use std::collections::BTreeMap;

const LEAST_LINKS: usize = 4;

/// Has the pool take each class whose instances point to one another often enough.
pub(super) fn pool_chained_classes(machine: &mut Machine, objects: &[ObjectId]) {
    let (heap, mut links) = (&machine.state.heap, BTreeMap::<ClassId, usize>::new());
    for object in objects.iter().filter_map(|id| heap.get(*id)) {
        let mut targets = object.slots().iter().filter_map(|slot| heap.get(slot.object()?));
        let is_linked =
            targets.any(|target| target.class == object.class && !std::ptr::eq(target, object));
        *links.entry(object.class).or_default() += usize::from(is_linked);
    }
    for (class, _) in links.into_iter().filter(|entry| entry.1 >= LEAST_LINKS) {
        machine.pool.take(class);
    }
}

/// Leaves the running path with nothing but unread views of the classes that the pool takes.
pub(super) fn fold(machine: &mut Machine, shaper: &mut Shaper) -> Step<()> {
    if machine.pool.classes() == 0 {
        return Ok(());
    }
    shaper.of(machine);
    machine.fold(shaper.objects())
}
