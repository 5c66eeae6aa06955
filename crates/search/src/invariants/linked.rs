//! Decides which classes get a summary node, so that lists and trees of any size have few shapes.

use crate::tuning;
use allpaths_ir::{ClassId, ObjectId};
use allpaths_machine::Machine;
use std::collections::BTreeMap;

/// Gives one to each class whose instances point to one another often enough.
pub(super) fn summarise_linked_classes(machine: &mut Machine, objects: &[ObjectId]) {
    let (heap, mut links) = (&machine.state.heap, BTreeMap::<ClassId, usize>::new());
    for object in objects.iter().filter_map(|id| heap.get(*id)) {
        let mut targets = object.slots().iter().filter_map(|slot| heap.get(slot.object()?));
        let is_linked =
            targets.any(|target| target.class == object.class && !std::ptr::eq(target, object));
        *links.entry(object.class).or_default() += usize::from(is_linked);
    }
    for (class, _) in links.into_iter().filter(|entry| entry.1 >= tuning::LEAST_LINKS) {
        machine.mode.summary_nodes.add_class(class);
    }
}
