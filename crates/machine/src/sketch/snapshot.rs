//! Copies of all blocks, kept as objects of the state. So matching, merging and generalising cover
//! them like the rest.

use super::difference::routes;
use crate::{Blank, Machine, Object, Step, Stop, Storage};
use allpaths_ir::{ClassId, InputInfo, InputSource, ObjectId, Scalar, Value, Width};
use rustc_hash::FxHashSet;
use std::rc::Rc;

impl Machine<'_> {
    /// Gives an object of this class with two slots for each other: the object, and its copy if it
    /// can change.
    pub fn take_snapshot(&mut self, class: ClassId) -> Value {
        if self.trial.is_none() {
            self.state.collect_garbage(self.rules.leaks);
        }
        let (heap, mut slots) = (self.state.heap.clone(), Vec::new());
        for (id, object) in heap.allocated().chain(heap.written_globals()) {
            let copy = object.bytes().filter(|_| !object.is_read_only).map(|_| {
                let identity = Value::indeterminate(Width::W64);
                self.allocate(Object {
                    class,
                    storage: Storage::Managed,
                    is_read_only: true,
                    identity,
                    ..object.clone()
                })
            });
            let null = Value::int(self.rules.pointer_width, 0);
            slots.extend([self.pointer_to(id), copy.map_or(null, |copy| self.pointer_to(copy))]);
        }
        let id = self.allocate(Object::with_slots(class, slots.into()));
        self.pointer_to(id)
    }

    /// Puts the snapshot's blocks back. Gives the objects that it knows.
    pub(super) fn restore(&mut self, snapshot: Value) -> Step<FxHashSet<ObjectId>> {
        let snapshot = snapshot
            .object()
            .ok_or_else(|| Stop::unsupported("a jump into a loop that has an invariant"))?;
        if self.object(snapshot)?.is_vague() {
            return Err(Stop::unsupported("a snapshot was summarised"));
        }
        let (slots, mut old) = (self.object(snapshot)?.slots().to_vec(), FxHashSet::default());
        for pair in slots.chunks(2) {
            let id = self.referent(pair[0])?;
            old.insert(id);
            if let Some(copy) = pair[1].object() {
                let copy = self.object(copy)?.clone();
                self.state.heap.restore(id, &copy);
            }
        }
        let written = self
            .state
            .heap
            .written_globals()
            .filter(|(id, it)| it.bytes().is_some() && !old.contains(id));
        for id in written.map(|(id, _)| id).collect::<Vec<_>>() {
            self.state.heap.restore(id, self.program.load_image(self.language, id.index())?);
        }
        Ok(old)
    }

    /// Makes an input of every indeterminate byte that the running frame's blocks and the globals
    /// lead to.
    pub fn fill_gaps_with_inputs(&mut self) -> Step<()> {
        for (id, _) in routes(&self.terms, &self.state.heap, &self.state.stack) {
            let object = self.object(id)?.clone();
            // A concrete run must read the same inputs, so only a block whose size is always known
            // can be passed over.
            let is_variable = id.is_global() || matches!(object.storage, Storage::Stack { .. });
            let Some(bytes) = object.bytes().filter(|bytes| !is_variable || bytes.has_gaps())
            else {
                continue;
            };
            let name = format!("the rest of {}", self.language.class_name(object.class)).into();
            let info = InputInfo {
                name,
                scalar: Scalar::Unsigned(Width::W8),
                source: InputSource::Indeterminate,
            };
            let source = self.allocate(Object::block(
                object.class,
                Storage::Managed,
                object.length,
                Blank::Zero,
            ));
            self.fill_with_input(source, &info)?;
            let source = self.bytes(source)?.clone();
            *self.bytes_mut(id)? = Rc::new(self.without_gaps(bytes, &source)?);
        }
        Ok(())
    }
}
