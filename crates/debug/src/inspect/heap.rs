//! Which heap objects to show, and as what. A block from `malloc` takes the type of the first
//! pointer to it.

use super::{Form, Inspector, Item};
use allpaths_frontend::Dialect;
use allpaths_ir::ObjectId;
use allpaths_machine::Storage;
use std::{
    collections::{BTreeMap, VecDeque},
    rc::Rc,
};

/// The search from the variables stops here, so that a step costs the same whatever the size of the
/// heap.
const MOST_OBJECTS: usize = 64;
const MOST_FRAMES: usize = 16;

impl Inspector<'_, '_> {
    /// `heap:N` is the N-th. They are in the order of allocation, as far as ids are not used again.
    pub fn heap(&mut self) -> Rc<[Item]> {
        if self.heap.is_none() {
            self.heap = Some(self.survey());
        }
        self.heap.clone().unwrap_or_default()
    }

    fn survey(&mut self) -> Rc<[Item]> {
        let frames: Vec<_> = self.frames().take(MOST_FRAMES).collect();
        let mut variables: Vec<_> = frames.iter().flat_map(|frame| self.variables(frame)).collect();
        variables.extend(self.statics_in_view(frames.first()));
        let returned = frames.first().and_then(|frame| self.returned(frame));
        let mut waiting: VecDeque<_> =
            returned.into_iter().chain(variables.into_iter().map(|each| each.item)).collect();
        let mut found = BTreeMap::<ObjectId, Item>::new();
        while let Some(item) = waiting.pop_front() {
            for cell in self.cells(&item).cells {
                let Form::Pointer(pointee) = &cell.item.ty.form else { continue };
                let Some(id) = self.read(&cell.item).ok().and_then(|pointer| pointer.object())
                else {
                    continue;
                };
                let is_new = found
                    .get(&id)
                    .is_none_or(|known| &*known.ty.name == "char[]" && pointee.size > 1);
                if is_new
                    && found.len() < MOST_OBJECTS
                    && self.is_on_heap(id)
                    && self.java_literal(id).is_none()
                {
                    let whole = self.whole(id, Some(pointee));
                    if found
                        .insert(id, whole.clone())
                        .is_none_or(|known| known.ty.name != whole.ty.name)
                    {
                        waiting.push_back(whole);
                    }
                }
            }
        }
        // A C block matters when nothing points to it, too, unless it only served to make an
        // argument.
        let heap = &self.point.state.heap;
        for (id, block) in
            heap.allocated().take(if self.dialect == Dialect::C { 4 * MOST_OBJECTS } else { 0 })
        {
            let matters = block.storage == Storage::Heap
                || self.machine.language.class_type(block.class).is_some();
            if matters
                && found.len() < MOST_OBJECTS
                && self.is_on_heap(id)
                && !found.contains_key(&id)
            {
                found.insert(id, self.whole(id, None));
            }
        }
        found.into_values().collect()
    }

    fn is_on_heap(&self, id: ObjectId) -> bool {
        let object = self.point.state.heap.get(id).filter(|_| !id.is_global());
        object.is_some_and(|object| matches!(object.storage, Storage::Heap | Storage::Managed))
    }
}
