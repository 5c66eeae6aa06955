//! Finds what is reachable, for garbage collection and for leak checks.

use super::{Bytes, Contents, Fill, Heap, Object, PatchSource};
use crate::{Leaks, State};
use allpaths_ir::{ObjectId, Value};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The allocated objects that the globals and some other roots lead to.
#[derive(Default)]
pub(crate) struct Reach {
    is_reached: Vec<bool>,
    pending: Vec<ObjectId>,
    /// Patches share what lies under them.
    seen_layers: FxHashSet<*const Bytes>,
    work: usize,
    /// Whether it met an object whose pointers it did not follow.
    pub is_partial: bool,
}

impl Reach {
    pub fn from(heap: &Heap, roots: impl Iterator<Item = ObjectId>) -> Reach {
        Reach::through(heap, roots, |_| true)
    }

    /// Follows only the pointers of the objects that `is_open` accepts.
    pub fn through(
        heap: &Heap,
        roots: impl Iterator<Item = ObjectId>,
        is_open: impl Fn(&Object) -> bool,
    ) -> Reach {
        let mut reach = Reach::default();
        let scan = |reach: &mut Reach, object| {
            if is_open(object) { reach.scan(object) } else { reach.is_partial = true }
        };
        roots.for_each(|root| reach.add(root));
        heap.written_globals().for_each(|(_, global)| scan(&mut reach, global));
        while let Some(id) = reach.pending.pop() {
            scan(&mut reach, heap.get(id).expect("nothing points to a collected object"));
        }
        reach
    }

    pub fn contains(&self, id: ObjectId) -> bool {
        id.is_global() || self.is_reached.get(id.index()) == Some(&true)
    }

    fn add(&mut self, id: ObjectId) {
        self.work += 1;
        if !self.contains(id) {
            self.is_reached.resize(self.is_reached.len().max(id.index() + 1), false);
            self.is_reached[id.index()] = true;
            self.pending.push(id);
        }
    }

    fn scan(&mut self, object: &Object) {
        match &object.contents {
            Contents::Slots(slots) | Contents::View(Some(slots)) => {
                slots.iter().filter_map(|slot| slot.object()).for_each(|id| self.add(id))
            }
            Contents::Alike(row) => {
                row.and_then(Value::object).into_iter().for_each(|id| self.add(id))
            }
            Contents::Bytes(bytes) => self.scan_bytes(bytes),
            Contents::View(None) | Contents::Ended(_) => {}
        }
    }

    fn scan_bytes(&mut self, top: &Bytes) {
        let mut layers = smallvec::SmallVec::<[&Bytes; 4]>::from_slice(&[top]);
        while let Some(bytes) = layers.pop() {
            for (_, page) in bytes.pages() {
                self.work += 1;
                page.values().filter_map(|value| value.object()).for_each(|id| self.add(id));
            }
            let Fill::Patch(patch) = &bytes.fill else { continue };
            let source = match &patch.source {
                PatchSource::Value(value) | PatchSource::Repeat(value) => {
                    value.object().into_iter().for_each(|id| self.add(id));
                    None
                }
                PatchSource::Copy { from, .. } => Some(from),
            };
            let unseen = source
                .into_iter()
                .chain([&patch.under])
                .filter(|layer| self.seen_layers.insert(Rc::as_ptr(layer)));
            layers.extend(unseen.map(|layer| &**layer));
        }
    }
}

impl State {
    /// Drops what no register leads to. Under leak checks a lost block stays, so that it can be
    /// reported.
    pub(crate) fn collect_garbage(&mut self, leaks: Leaks) {
        let registers = self
            .stack
            .frames()
            .flat_map(|(_, registers)| registers)
            .filter_map(|value| value.object());
        let leakable = self
            .heap
            .allocated()
            .filter(|(_, object)| leaks != Leaks::Ignored && object.can_leak());
        let kept = self
            .stack
            .blocks()
            .chain(self.heap.exposed().iter().copied())
            .chain(leakable.map(|(id, _)| id));
        let reach = Reach::from(&self.heap, registers.chain(kept));
        self.heap.sweep(reach.work + self.stack.depth(), |id| reach.contains(id));
    }
}
